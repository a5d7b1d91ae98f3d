"""Pruning from a tree's own counts: pure functions from a tree to a smaller one."""

import math
from collections.abc import Callable, Mapping, Sequence
from statistics import NormalDist
from typing import TypeAlias

from id3.errors import TreeError
from id3.tree.counts import TIE
from id3.tree.nodes import Leaf, Split, Tree, unchecked_leaf, unchecked_split, walk
from id3.tree.records import memoised
from id3.tree.routing import fallback
from id3.tree.traverse import fold
from id3.tree.values import L
from id3.wording import check_confidence

Costed: TypeAlias = tuple[Tree[L], float]  # a subtree and its errors


def simplify(tree: Tree[L]) -> Tree[L]:
    """Make a leaf of each subtree that gives one label to every row, unknown values included.

    >>> simplify(Split("x", id3.IsMissing(), [Leaf("yes"), Leaf("yes")]))
    Leaf('yes')
    """

    def on_split(split: Split[L], children: tuple[Tree[L], ...]) -> Tree[L]:
        label = children[0].label
        alike = all(isinstance(child, Leaf) and child.label == label for child in children)
        if alike and (split.label == label or fallback(split.test) is None):
            return unchecked_leaf(label, split.counts, split.schema)
        return rebuilt(split, children)

    return fold(tree, lambda leaf: leaf, on_split)


def prune_pessimistic(tree: Tree[L], *, confidence: float = 0.25) -> Tree[L]:
    """Collapse each split that is not expected to make fewer errors than a leaf in its place.

    A leaf's errors are taken at the upper confidence limit of its training error rate, so a small
    leaf is trusted little. A lower `confidence` prunes more.

    >>> id3.size(prune_pessimistic(weather, confidence=0.01)).leaves
    1
    """
    check_confidence(confidence)
    return pessimistically(tree, confidence)[0]


def pessimistically(tree: Tree[L], confidence: float = 0.05) -> Costed[L]:
    """The pessimistic pruning, by default a hard one, and the errors that it fears."""
    z = -NormalDist().inv_cdf(confidence)

    def feared(node: Tree[L]) -> float:
        wrong = training_errors(node)
        return _upper_limit(wrong + node.counts.get(node.label, 0), wrong, confidence, z)

    return _cheapest(tree, feared)


def prune_for_noise(tree: Tree[L], parsimony: float) -> Tree[L]:
    """The pruning with the fewest training errors, once each leaf costs some errors too.

    The price is the noise's standard deviation times the logarithm of the training weight. So clean
    data keeps its small leaves, and noisy data loses all that chance could have made. The noise is
    the error rate that a hard pessimistic pruning leaves.
    """
    leaves = (node for node in walk(pessimistically(tree)[0]) if isinstance(node, Leaf))
    noise = math.fsum(map(training_errors, leaves)) / training_weight(tree)
    price = parsimony * math.sqrt(noise) * math.log(max(training_weight(tree), 1))
    return _cheapest(tree, lambda node: training_errors(node) + price)[0]


def _cheapest(tree: Tree[L], cost: Callable[[Tree[L]], float]) -> Costed[L]:
    """The smallest pruning whose leaves cost the least."""
    cost = memoised(cost, key=lambda node: (id(node.counts), node.label))

    def on_leaf(leaf: Leaf[L]) -> Costed[L]:
        return leaf, cost(leaf)

    return fold(tree, on_leaf, lambda split, below: cheaper(split, cost(split), below))


def _upper_limit(total: float, wrong: float, confidence: float, z: float) -> float:
    """The errors that `total` rows could hide, as C4.5 estimates them.

    The limit is exact where none were seen, Wilson's with a continuity correction from one error
    on, and a straight line between the two.
    """
    if wrong < 1:
        none: float = total * (1 - confidence ** (1 / total))
        return none + wrong * (_upper_limit(total, 1, confidence, z) - none) if wrong else none
    if wrong + 0.5 >= total:
        return total
    rate = (wrong + 0.5) / total
    margin = z * math.sqrt(rate * (1 - rate) / total + (z / (2 * total)) ** 2)
    return total * (rate + z * z / (2 * total) + margin) / (1 + z * z / total)


def cheaper(
    split: Split[L], as_leaf: float, below: Sequence[Costed[L]], own_answers: float = 0
) -> Costed[L]:
    """A leaf in a split's place, unless the split over these children makes fewer errors."""
    as_split = math.fsum([own_answers, *(errors for _, errors in below)])
    if as_leaf <= as_split * (1 + TIE):
        return collapsed(split), as_leaf
    return rebuilt(split, [child for child, _ in below]), as_split


def _counts(node: Tree[L]) -> Mapping[L, float]:
    """A node's counts, which it must have."""
    if not node.counts:
        raise TreeError("this needs training counts at every node, as in a tree from id3.fit")
    return node.counts


def training_weight(node: Tree[L]) -> float:
    """The training weight that reached a node."""
    return math.fsum(_counts(node).values())


def training_errors(node: Tree[L]) -> float:
    """The training weight that a node's label gets wrong."""
    return math.fsum(w for label, w in _counts(node).items() if label != node.label)


def collapsed(node: Tree[L]) -> Leaf[L]:
    """A leaf in the place of a node."""
    return unchecked_leaf(node.label, node.counts, node.schema)


def rebuilt(split: Split[L], children: Sequence[Tree[L]]) -> Split[L]:
    """A split over pruned children."""
    return unchecked_split(
        split.feature, split.test, tuple(children), split.label, split.counts, split.schema
    )
