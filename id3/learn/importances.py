"""What the splits of a tree gain, from its counts."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

import attrs

from id3.prune.loss import losses_of, training_weight
from id3.tree.frozen_map import FrozenMap
from id3.tree.nodes import Split, Tree, walk
from id3.tree.overrides import portions
from id3.tree.traverse import child_ids, tests_of


@attrs.frozen
class Gain:
    """What splitting all rows on one feature tells of their labels, in bits."""

    gain: float  # the entropy of the labels, less the remainder
    ratio: float  # the gain over the split information, or 0 where that is 0
    remainder: float  # the children's entropies, weighted by their shares
    split_information: float  # the entropy of those shares
    stump: Tree[Any] = attrs.field(repr=False)  # the split; a leaf if there is nothing to split


def importances(tree: Tree[Any]) -> Mapping[str, float]:
    """Each feature's share of all the information that a tree's splits gain, in column order.

    >>> {name: round(share, 2) for name, share in importances(weather).items()}
    {'outlook': 0.26, 'temperature': 0.0, 'humidity': 0.37, 'windy': 0.37}
    """
    losses_of(tree)  # which needs some counts
    gained: defaultdict[str, list[float]] = defaultdict(list)
    parts, children = portions(tree), child_ids(tree)
    for at, node in enumerate(walk(tree)):
        if isinstance(node, Split) and node.counts:
            gained[node.feature].append(parts[children[at][0]] * _information(node))
    names = tests_of(tree) if tree.schema is None else tree.schema.names
    bits = {name: math.fsum(gained[name]) for name in names}
    total = math.fsum(bits.values()) or 1
    return FrozenMap((name, each / total) for name, each in bits.items())


def _information(split: Split[Any]) -> float:
    """What a split gains in all, on the rows that its children count: an override counts none."""
    counted = [child.counts for child in split.children if child.counts]
    together: defaultdict[Any, float] = defaultdict(float)
    for counts in counted:
        for label, weight in counts.items():
            together[label] += weight
    before, *after = (math.fsum(c.values()) * bits(c.values()) for c in (together, *counted))
    gain = before - math.fsum(after)
    return gain if gain > 1e-15 * sum(together.values()) else 0.0  # not the rounding of equal sums


def gain_of(node: Tree[Any]) -> Gain:
    children = node.children if isinstance(node, Split) else (node,)
    weights = list(map(training_weight, children))
    masses = (w * bits(child.counts.values()) for w, child in zip(weights, children, strict=True))
    remainder = math.fsum(masses) / math.fsum(weights)
    gain = bits(node.counts.values()) - remainder
    gain = gain if gain > 1e-15 else 0.0  # not the rounding of two equal sums
    information = bits(weights)
    return Gain(gain, gain / information if information else 0.0, remainder, information, node)


def bits(weights: Iterable[float]) -> float:
    """The entropy of a distribution."""
    total = math.fsum(weights := list(weights))
    return math.fsum(w / total * (math.log2(total) - math.log2(w)) for w in weights)
