"""Directions that a tree must keep: as a feature rises, the probability of a label never falls.

Two rows that differ in one feature part at a cut of that feature. So it is enough that, at each
such cut, no node on the lower side gives the label a higher probability than any on the upper.
That is said of splits as well as leaves, so it covers the rows that a split answers itself, and
it survives any pruning.

`directed` checks what the user asked for. `bounds.py` keeps it while a tree grows, and
`pruned_to_obey` imposes it on a tree that was found in any other way.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

import attrs
import numpy as np

from id3.data.encode import Feature, TrainingSet
from id3.errors import OptionError
from id3.prune.loss import rebuilt
from id3.reason.constraints import check_feature
from id3.reason.reversal import no_order
from id3.tree.costs import label_finder
from id3.tree.nodes import Leaf, Split, Tree, unchecked_leaf
from id3.tree.predict import shares
from id3.tree.routing import IsMissing
from id3.tree.traverse import fold
from id3.wording import short_repr

Monotone: TypeAlias = Mapping[str, Any]
"""For each feature, the label whose probability must not fall as the feature rises."""


@attrs.frozen
class Direction:
    """One label, and the features whose rise must not lower its probability."""

    label: Any
    code: int  # its place in `TrainingSet.classes`
    names: tuple[str, ...]
    features: tuple[int, ...]  # their places in `TrainingSet.features`; all are `numeric`


def directed(data: TrainingSet, monotone: object) -> tuple[TrainingSet, tuple[Direction, ...]]:
    """The data with each constrained feature cut by thresholds, and the checked constraints."""
    if monotone is None:
        return data, ()
    if not isinstance(monotone, Mapping):
        raise OptionError(
            'monotone must map features to the labels that they make likelier, as in {"debt": '
            f'"bad"}}, but is {short_repr(monotone)}'
        )
    codes, known = {}, label_finder(data.classes, "`monotone` names")
    for name, label in monotone.items():
        check_feature(name, data.schema.names, "monotone")
        codes[name] = data.classes.index(known(label))
    features: dict[int, list[int]] = {}
    for at, feature in enumerate(data.features):
        if feature.name in codes and feature.missing:  # else it has no value to cut
            data = data if feature.numeric else _with_flag_ordered(data, at)
            features.setdefault(codes[feature.name], []).append(at)
    return data, tuple(
        Direction(data.classes[code], code, tuple(data.features[at].name for at in own), (*own,))
        for code, own in sorted(features.items())
    )


def _with_flag_ordered(data: TrainingSet, at: int) -> TrainingSet:
    """Flags and bools are counted as categories, but have an order. Other categories have none."""
    feature, schema = data.features[at], data.schema
    info, values = schema.columns[feature.name], feature.values[:-1]
    if info.type != "flags":
        if [str(value).lower() for value in values] not in (["false"], ["true"], ["false", "true"]):
            raise no_order(feature.name)
        info = attrs.evolve(info, order=(False, True) if info.type == "bools" else values)
        schema = attrs.evolve(schema, columns={**schema.columns, feature.name: info})
        values = [*map(info.order.index, values)]
    cut = Feature(feature.name, True, np.array(values, float), feature.missing, feature.has_missing)
    features = (*data.features[:at], cut, *data.features[at + 1 :])
    return attrs.evolve(data, schema=schema, features=features)


def pruned_to_obey(tree: Tree[Any], directions: Sequence[Direction]) -> Tree[Any]:
    """A pruning that keeps the directions however it is pruned further.

    A tree that obeys comes back equal. As in all that the learner writes, a split of a constrained
    feature must be `IsMissing`, or have two children with the lower values first.
    """
    for direction in directions:
        tree = _obeying(tree, direction)
    return tree


class _Spread(NamedTuple):
    """A subtree, and the least and most probability that any of its nodes gives one label."""

    tree: Tree[Any]
    least: float
    most: float


def _obeying(tree: Tree[Any], direction: Direction) -> Tree[Any]:
    def rate(node: Tree[Any]) -> float:
        return shares(node).get(direction.label, 0.0)

    def alone(node: Tree[Any]) -> _Spread:
        leaf = node if type(node) is Leaf else unchecked_leaf(node.label, node.counts, node.schema)
        return _Spread(leaf, own := rate(node), own)

    def joined(split: Split[Any], below: Sequence[_Spread]) -> _Spread:
        children, least, most = zip(*below, strict=True)
        return _Spread(rebuilt(split, children), min(own := rate(split), *least), max(own, *most))

    def within(subtree: Tree[Any], low: float, high: float) -> _Spread:
        def trimmed(split: Split[Any], below: Sequence[_Spread]) -> _Spread:
            fits = all(low <= each.least and each.most <= high for each in below)
            return joined(split, below) if fits else alone(split)

        return fold(subtree, alone, trimmed)

    def on_split(split: Split[Any], below: Sequence[_Spread]) -> _Spread:
        if split.feature not in direction.names or isinstance(split.test, IsMissing):
            return joined(split, below)
        lower, upper = below
        if lower.most <= upper.least:
            return joined(split, below)
        low, high = rate(lower.tree), rate(upper.tree)
        if low > high:
            return alone(split)
        border = (max(low, upper.least) + min(high, lower.most)) / 2
        return joined(split, [within(lower.tree, 0, border), within(upper.tree, border, 1)])

    return fold(tree, alone, on_split).tree
