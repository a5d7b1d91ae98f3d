"""What a pruner weighs: each node as a leaf, with its label and its losses, counted in rows."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

import attrs

from id3.errors import TreeError
from id3.tree.costs import cost_of, is_set_on_purpose, total_cost
from id3.tree.nodes import Leaf, Split, Tree, check_tree, unchecked_leaf, unchecked_split, walk
from id3.tree.records import memoised
from id3.tree.schema import CostTable
from id3.tree.traverse import fold
from id3.tree.values import L

R = TypeVar("R")


@attrs.frozen(eq=False)
class Losses:
    """The losses of one tree's nodes. The scale of its weights or of its costs changes none."""

    costs: CostTable
    row: float  # the weight that counts as one row
    stakes: Mapping[Any, float]  # with costs, the most that one row of each label can cost
    mistake: float  # the weight times cost that counts as one mistake

    def rows(self, node: Tree[Any]) -> float:
        """How many rows reached a node."""
        return training_weight(node) / self.row

    def errors(self, node: Tree[Any]) -> float:
        """How many mistakes a node's label makes."""
        return total_cost(node.counts, node.label, self.costs) / self.mistake

    def at_stake(self, node: Tree[Any]) -> float:
        """How many mistakes could be made at a node. Without costs, these are its rows."""
        stakes = [n * self.stakes.get(label, 1) for label, n in node.counts.items()]
        return math.fsum(stakes) / self.mistake

    def log_loss(self, node: Tree[Any]) -> float:
        """The log loss of a node's probabilities on its rows, in nats."""
        total = math.log(training_weight(node))
        return math.fsum([n * (total - math.log(n)) for n in node.counts.values()]) / self.row


def losses_of(tree: Tree[Any]) -> Losses:
    """A cost is a weight on a label, so costs are scaled to their effective size as weights are."""
    check_tree(tree)
    counts = next((node.counts for node in walk(tree) if node.counts), None)
    if counts is None:
        raise _no_counts()
    costs, row = (tree.schema.costs, tree.schema.weight_scale) if tree.schema else ({}, 1)
    stakes = {actual: cost_of(actual, None, costs) for actual, _ in costs}
    for (actual, _), cost in costs.items():
        stakes[actual] = max(stakes[actual], cost)
    masses = [(n / row * stakes.get(label, 1), stakes.get(label, 1)) for label, n in counts.items()]
    total = math.fsum(mass for mass, _ in masses)
    usual = math.fsum(mass / total * stake for mass, stake in masses) if costs and total else 1
    return Losses(costs, row, stakes, row * usual)


def training_weight(node: Tree[L]) -> float:
    """The training weight that reached a node."""
    if not node.counts:
        raise _no_counts()
    return math.fsum(node.counts.values())


def _no_counts() -> TreeError:
    return TreeError("this needs training counts, as in a tree from id3.fit")


def per_answer(measure: Callable[[Tree[Any]], R]) -> Callable[[Tree[Any]], R]:
    """`measure`, taken once for all the nodes that share their counts and label."""
    return memoised(measure, key=lambda node: (id(node.counts), node.label))


class _Folded(NamedTuple, Generic[R]):
    result: R
    kept: frozenset[
        Any
    ]  # the labels below that were set on purpose; None for a leaf without counts


def fold_prunable(
    tree: Tree[L],
    costs: CostTable,
    on_leaf: Callable[[Leaf[L]], R],
    on_split: Callable[[Split[L], Leaf[L] | None, Sequence[R]], R],
) -> R:
    """As `fold`, but `on_split` also gets the leaf that may take the split's place, if any may.

    Rows whose label was set on purpose keep it, so that leaf has their label. There is none where
    they have several, or where a node without counts has been put among nodes that have some.
    """
    counted = any(node.counts for node in walk(tree))
    on_purpose = per_answer(lambda node: counted and is_set_on_purpose(node, costs))

    def leaf_step(leaf: Leaf[L]) -> _Folded[R]:
        kept = [leaf.label if leaf.counts else None] if on_purpose(leaf) else ()
        return _Folded(on_leaf(leaf), frozenset(kept))

    def split_step(split: Split[L], below: tuple[_Folded[R], ...]) -> _Folded[R]:
        results, labels = zip(*below, strict=True)
        kept: frozenset[Any] = frozenset().union(
            *labels, [None] if counted and not split.counts else ()
        )
        leaf = None
        if len(kept) <= 1 and None not in kept:
            leaf = unchecked_leaf(next(iter(kept), split.label), split.counts, split.schema)
        return _Folded(on_split(split, leaf, results), kept)

    return fold(tree, leaf_step, split_step).result


def rebuilt(split: Split[L], children: Sequence[Tree[L]]) -> Split[L]:
    """A split over pruned children."""
    return unchecked_split(
        split.feature, split.test, tuple(children), split.label, split.counts, split.schema
    )
