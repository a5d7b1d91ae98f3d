"""From codes back to values: the leaves and tests of one tree, with equal ones shared."""

from __future__ import annotations

import math
import struct
from collections.abc import Callable, Mapping
from typing import Any, TypeAlias, TypeVar

import attrs
import numpy as np

from id3.data.encode import TrainingSet
from id3.learn.histogram import LabelTotals
from id3.recursion import Recursion, run
from id3.tree.costs import cheapest_label
from id3.tree.counts import majority
from id3.tree.frozen_map import FrozenMap
from id3.tree.nodes import Leaf, Split, Tree, unchecked_leaf, unchecked_split
from id3.tree.routing import Categories, Test, Threshold, unchecked_categories
from id3.tree.times import DAY, time_at
from id3.tree.values import int_if_whole, place_of

_PAIR = struct.Struct("dd")  # a label's code and its weight
_TIME_UNITS = DAY, DAY // 24, 60_000_000, 1_000_000, 1000, 1

T = TypeVar("T")

_ThresholdCodes: TypeAlias = tuple[int, int, int, int | None]
"""A feature, the ranks of its values on either side, and the child for missing cells."""

_CategoryCodes: TypeAlias = tuple[int, tuple[Any, ...], int | None]
"""A feature; for each child a code, or a tuple of them; and the child for other values."""


class _Made(dict[Any, T]):
    """Parts by what they are made from. Each is made when it is first asked for."""

    def __init__(self, make: Callable[[TrainingSet, Any], T], data: TrainingSet) -> None:
        self._make, self._data = make, data

    def __missing__(self, key: Any) -> T:
        made = self[key] = self._make(self._data, key)
        return made


@attrs.frozen(eq=False)
class NodeFactory:
    """The parts of one tree's nodes, by their codes."""

    names: tuple[str, ...]  # of the features
    leaf: Mapping[bytes, Leaf[Any]]
    threshold: Mapping[_ThresholdCodes, Threshold]
    categories: Mapping[_CategoryCodes, Test]

    def leaves(self, totals: LabelTotals) -> list[Leaf[Any]]:
        """Each node as a leaf. Its pairs' bytes are a key that is quick to cut out and look up."""
        pairs = np.empty((len(totals.labels), 2))
        pairs[:, 0], pairs[:, 1] = totals.labels, totals.weights
        packed, ends = pairs.tobytes(), (totals.spans.cumsum() * _PAIR.size).tolist()
        leaf = self.leaf
        return [leaf[packed[start:end]] for start, end in zip([0, *ends], ends, strict=False)]


def node_factory(data: TrainingSet) -> NodeFactory:
    names = tuple([feature.name for feature in data.features])
    return NodeFactory(names, _Made(_leaf, data), _Made(_threshold, data), _Made(_categories, data))


def _leaf(data: TrainingSet, packed: bytes) -> Leaf[Any]:
    classes, schema, weights = data.classes, data.schema, {}
    for code, weight in _PAIR.iter_unpack(packed):
        weights[label := classes[int(code)]] = int_if_whole(weight)
    if len(weights) > 1 or schema.costs:
        label = cheapest_label(weights, schema.costs)
    return unchecked_leaf(label, FrozenMap(weights), schema)


def _threshold(data: TrainingSet, codes: _ThresholdCodes) -> Threshold:
    feature, low, high, missing = codes
    name, values = data.features[feature].name, data.features[feature].values
    below, above, holds = values.item(low), values.item(high), data.schema.columns[name].type
    if holds == "dates" or holds == "timestamps" or holds == "instants":
        return Threshold(time_at(_time_between(below, above), holds), missing)
    return Threshold(threshold_between(below, above), missing)


def _time_between(low: float, high: float) -> float:
    """A time with `low <= t < high`: the midpoint, cut to the longest unit that keeps it so."""
    middle = (int(low) + int(high)) // 2
    rounded = (float(middle - middle % unit) for unit in _TIME_UNITS)
    return next((time for time in rounded if low <= time < high), low)


def threshold_between(low: float, high: float) -> float:
    """A finite number with `low <= t < high`: the midpoint to 15 digits, where that will do."""
    middle = (low + high) / 2 if math.isfinite(low + high) else low / 2 + high / 2
    rounded = float(f"{middle:.15g}")
    if math.isfinite(rounded) and low <= rounded < high:
        return rounded
    return low if math.isfinite(low) else math.nextafter(high, -math.inf)


def _categories(data: TrainingSet, codes: _CategoryCodes) -> Test:
    feature, groups, otherwise = codes
    if data.schema.columns[data.features[feature].name].type == "flags":
        return Threshold(0.5, otherwise)
    value, others = data.features[feature].values.__getitem__, data.features[feature].others
    if isinstance(groups[0], int):
        if others is None:
            return unchecked_categories(tuple(zip(map(value, groups))), otherwise)
        groups = tuple(zip(groups))
    if others is not None:
        otherwise = next((at for at, group in enumerate(groups) if others in group), otherwise)
        groups = tuple([code for code in group if code != others] for group in groups)
    return unchecked_categories(tuple(tuple(map(value, group)) for group in groups), otherwise)


def with_levels(tree: Tree[Any], route_unknown: bool) -> Tree[Any]:
    """A grown tree, with each threshold on ordered categories written as two groups of levels.

    A group holds every level that can reach it, so one that training lacked follows its neighbours.
    """
    columns = tree.schema.columns if tree.schema else {}
    spans = {name: range(len(info.order)) for name, info in columns.items() if info.order}

    def written(node: Tree[Any], spans: Mapping[str, range]) -> Recursion[Tree[Any]]:
        if not isinstance(node, Split):
            return node
        test, name, below = node.test, node.feature, [spans] * len(node.children)
        if name in spans and isinstance(test, Threshold):
            cut = int(place_of(test.value)) + 1
            halves = range(spans[name].start, cut), range(cut, spans[name].stop)
            below = [{**spans, name: half} for half in halves]
            groups: list[list[object]] = [[columns[name].order[at] for at in h] for h in halves]
            if columns[name].gaps and test.missing is not None:
                groups[test.missing].append(None)
            weights = {at: sum(child.counts.values()) for at, child in enumerate(node.children)}
            test = Categories(groups, majority(weights) if route_unknown else None)
        children = []
        for child, own in zip(node.children, below, strict=True):
            children.append((yield written(child, own)))
        return unchecked_split(name, test, tuple(children), node.label, node.counts, node.schema)

    return run(written(tree, spans)) if spans else tree
