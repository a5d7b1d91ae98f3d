"""Pruning to the least cost, from a tree's own counts."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from statistics import NormalDist
from typing import TypeAlias

from id3.prune.loss import Losses, fold_prunable, losses_of, per_answer, rebuilt
from id3.tree.counts import TIE
from id3.tree.nodes import Leaf, Split, Tree, unchecked_leaf, walk
from id3.tree.routing import fallback
from id3.tree.traverse import fold
from id3.tree.values import L
from id3.wording import check_confidence

Costed: TypeAlias = tuple[Tree[L], float]  # a subtree and its errors
_Priced: TypeAlias = tuple[Tree[L], float, float]  # and the least cost there in errors and in nats

_ERROR_PRICE = 0.68  # of a leaf in pure noise, for each unit of the logarithm of the rows
_LOG_LOSS_PRICE = 2.2  # of any leaf in nats, beside the logarithm of its share of the rows


def simplify(tree: Tree[L]) -> Tree[L]:
    """Make a leaf of each subtree that gives one label to every row, unknown values included.

    >>> simplify(Split("x", id3.IsMissing(), [Leaf("yes"), Leaf("yes")]))
    Leaf('yes')
    """

    def on_split(split: Split[L], children: tuple[Tree[L], ...]) -> Tree[L]:
        label = children[0].label
        alike = all(isinstance(child, Leaf) and child.label == label for child in children)
        counted = {bool(node.counts) for node in (split, *children)}  # an override stays apart
        if alike and len(counted) == 1 and (split.label == label or fallback(split.test) is None):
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
    z, losses = -NormalDist().inv_cdf(confidence), losses_of(tree)

    def feared(node: Tree[L]) -> float:
        return _upper_limit(losses.at_stake(node), losses.errors(node), confidence, z)

    return _cheapest(tree, losses, feared)


def prune_for_noise(tree: Tree[L], parsimony: float) -> Tree[L]:
    """Keep each split that pays for its leaves, either in errors or in log loss.

    In errors, a leaf's price grows with the noise: the share of the root's errors that a hard
    pessimistic pruning leaves. So clean data keeps its small leaves. In log loss, the price grows
    as the leaf's share of the rows falls. So a split stays where it moves the probabilities of many
    rows, though it changes no label.
    """
    losses = losses_of(tree)
    leaves = (node for node in walk(pessimistically(tree)[0]) if isinstance(node, Leaf))
    noise = math.fsum(map(losses.errors, leaves)) / (losses.errors(tree) or 1)
    rows, stake = losses.rows(tree), max(losses.at_stake(tree), 1)
    in_errors = parsimony * _ERROR_PRICE * math.sqrt(noise) * math.log(stake)

    @per_answer
    def costs(node: Tree[L]) -> tuple[float, float]:
        in_nats = parsimony * (_LOG_LOSS_PRICE + math.log(rows / losses.rows(node)))
        return losses.errors(node) + in_errors, losses.log_loss(node) + in_nats

    def on_split(split: Split[L], leaf: Leaf[L] | None, below: Sequence[_Priced[L]]) -> _Priced[L]:
        children, errors, nats = zip(*below, strict=True)
        as_split, as_leaf = (math.fsum(errors), math.fsum(nats)), costs(split)
        if leaf and all(a <= b * (1 + TIE) for a, b in zip(as_leaf, as_split, strict=True)):
            return leaf, *as_leaf
        return rebuilt(split, children), min(as_leaf[0], as_split[0]), min(as_leaf[1], as_split[1])

    return fold_prunable(tree, losses.costs, lambda leaf: (leaf, *costs(leaf)), on_split)[0]


def _cheapest(tree: Tree[L], losses: Losses, cost: Callable[[Tree[L]], float]) -> Costed[L]:
    """The smallest pruning whose leaves cost the least."""
    cost = per_answer(cost)

    def on_leaf(leaf: Leaf[L]) -> Costed[L]:
        return leaf, cost(leaf) if leaf.counts else 0

    def on_split(split: Split[L], leaf: Leaf[L] | None, below: Sequence[Costed[L]]) -> Costed[L]:
        return cheaper(split, leaf and (leaf, cost(leaf)), below)

    return fold_prunable(tree, losses.costs, on_leaf, on_split)


def _upper_limit(total: float, wrong: float, confidence: float, z: float) -> float:
    """The errors that `total` rows could hide, as Weka's J48 estimates them.

    The limit is exact where none were seen, Wilson's with a continuity correction from one error
    on, and a straight line between the two.
    """
    if not total:
        return 0
    if wrong < 1:
        none: float = total * (1 - confidence ** (1 / total))
        return none + wrong * (_upper_limit(total, 1, confidence, z) - none) if wrong else none
    if wrong + 0.5 >= total:
        return total
    rate = (wrong + 0.5) / total
    margin = z * math.sqrt(rate * (1 - rate) / total + (z / (2 * total)) ** 2)
    return total * (rate + z * z / (2 * total) + margin) / (1 + z * z / total)


def cheaper(
    split: Split[L], as_leaf: Costed[L] | None, below: Sequence[Costed[L]], own_answers: float = 0
) -> Costed[L]:
    """The leaf that may take a split's place, unless the split over these children costs less."""
    as_split = math.fsum([own_answers, *(cost for _, cost in below)])
    if as_leaf and as_leaf[1] <= as_split * (1 + TIE):
        return as_leaf
    return rebuilt(split, [child for child, _ in below]), as_split
