"""From codes back to values: the leaves and tests of one tree, with equal ones shared."""

import math
import struct
from collections.abc import Callable
from functools import cache, partial
from typing import Any

import attrs
import numpy as np

from id3.data.encode import TrainingSet
from id3.learn.histogram import LabelTotals
from id3.tree.counts import majority
from id3.tree.frozen_map import FrozenMap
from id3.tree.nodes import Leaf, unchecked_leaf
from id3.tree.routing import Categories, Threshold, unchecked_categories
from id3.tree.values import int_if_whole

_PAIR = struct.Struct("dd")  # a label's code and its weight


@attrs.frozen(eq=False)
class NodeFactory:
    """Makers of a node's parts, each of which remembers what it has made."""

    names: tuple[str, ...]  # of the features
    leaf: Callable[[bytes], Leaf[Any]]
    threshold: Callable[[int, int, int, int | None], Threshold]
    categories: Callable[[int, tuple[Any, ...], int | None], Categories]

    def leaves(self, totals: LabelTotals) -> list[Leaf[Any]]:
        """Each node as a leaf. Its pairs' bytes are a key that is quick to cut out and look up."""
        pairs = np.empty((len(totals.labels), 2))
        pairs[:, 0], pairs[:, 1] = totals.labels, totals.weights
        packed, ends = pairs.tobytes(), (totals.spans.cumsum() * _PAIR.size).tolist()
        leaf = self.leaf
        return [leaf(packed[start:end]) for start, end in zip([0, *ends], ends, strict=False)]


def node_factory(data: TrainingSet) -> NodeFactory:
    return NodeFactory(
        tuple(feature.name for feature in data.features),
        cache(partial(_leaf, data)),
        cache(partial(_threshold, data)),
        cache(partial(_categories, data)),
    )


def _leaf(data: TrainingSet, packed: bytes) -> Leaf[Any]:
    classes, pairs = data.classes, _PAIR.iter_unpack(packed)
    weights = {classes[int(label)]: int_if_whole(weight) for label, weight in pairs}
    return unchecked_leaf(majority(weights), FrozenMap(weights), data.schema)


def _threshold(
    data: TrainingSet, feature: int, low: int, high: int, missing: int | None
) -> Threshold:
    values = data.features[feature].values
    return Threshold(threshold_between(values.item(low), values.item(high)), missing)


def threshold_between(low: float, high: float) -> float:
    """A finite number with `low <= t < high`: the midpoint to 15 digits, where that will do."""
    middle = (low + high) / 2 if math.isfinite(low + high) else low / 2 + high / 2
    rounded = float(f"{middle:.15g}")
    if math.isfinite(rounded) and low <= rounded < high:
        return rounded
    return low if math.isfinite(low) else math.nextafter(high, -math.inf)


def _categories(
    data: TrainingSet, feature: int, groups: tuple[Any, ...], otherwise: int | None
) -> Categories:
    """Each of `groups` is a tuple of codes, or a lone code."""
    value = data.features[feature].values.__getitem__
    if isinstance(groups[0], int):
        return unchecked_categories(tuple(zip(map(value, groups))), otherwise)
    return unchecked_categories(tuple(tuple(map(value, group)) for group in groups), otherwise)
