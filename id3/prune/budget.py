"""Pruning to a budget of leaves, exactly.

This is a knapsack on a tree. Going up, each node learns the fewest errors that it can make with
each number of leaves. Coming down, each split shares its leaves out as was best.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import attrs
import numpy as np

from id3.arrays import Floats
from id3.errors import OptionError
from id3.prune.loss import fold_prunable, losses_of, per_answer, rebuilt
from id3.recursion import Recursion, run
from id3.tree.counts import TIE
from id3.tree.nodes import Leaf, Split, Tree, walk
from id3.tree.traverse import size
from id3.tree.values import L
from id3.wording import checked_int, format_quantity

_RANKING = 1e-7  # what all the log loss weighs beside all the errors: enough to settle ties


def prune_to_leaves(tree: Tree[L], leaves: int) -> Tree[L]:
    """The pruning with at most `leaves` leaves that makes the fewest training errors.

    Spare leaves go to the ranking: of the prunings that tie, it has the least log loss. A tree that
    is within the budget stays as it is. The time grows at worst with the nodes times the budget.

    >>> id3.size(prune_to_leaves(weather, 4)).leaves
    4
    """
    budget = checked_int("leaves", leaves, 1)
    if size(tree).leaves <= budget:
        return tree
    losses = losses_of(tree)
    top = next(node for node in walk(tree) if node.counts)
    per_nat = _RANKING * losses.at_stake(top) / (losses.log_loss(top) or 1)

    def cost(node: Tree[L]) -> float:
        return losses.errors(node) + per_nat * losses.log_loss(node) if node.counts else 0.0

    [pruned] = cheapest_prunings(tree, [budget], cost, lambda _: 0)
    return pruned


def cheapest_prunings(
    tree: Tree[L],
    budgets: Sequence[int],
    leaf_cost: Callable[[Tree[L]], float],
    split_cost: Callable[[Split[L]], float],
) -> list[Tree[L]]:
    """For each budget of leaves, the smallest of the prunings within it that cost the least."""
    most = max(budgets)
    alone = per_answer(lambda node: np.array([leaf_cost(node)]))

    def on_split(
        split: Split[L], leaf: Leaf[L] | None, children: Sequence[_ErrorsByLeaves]
    ) -> _ErrorsByLeaves:
        as_leaf = np.array([np.inf]) if leaf is None else alone(leaf)
        if len(children) > most:
            return _ErrorsByLeaves(as_leaf, leaf=leaf)
        together = _together(children, most - len(children) + 1)
        too_few = np.full(len(children) - 1, np.inf)
        errors = np.concatenate([too_few, together.errors + split_cost(split)])
        if leaf is not None:
            errors[0] = as_leaf[0]
        return _ErrorsByLeaves(errors, split, leaf, (together,))

    table = fold_prunable(
        tree, losses_of(tree).costs, lambda leaf: _ErrorsByLeaves(alone(leaf), leaf=leaf), on_split
    )

    def within(budget: int) -> Tree[L]:
        if (least := table.errors[:budget].min()) == np.inf:
            raise OptionError(
                f"no pruning to {format_quantity(budget, 'leaf', 'leaves')} keeps the labels that "
                "were set on purpose; allow more leaves"
            )
        [pruned] = run(_pruned(table, int((table.errors <= least * (1 + TIE * 1e-5)).argmax())))
        return pruned  # type: ignore[no-any-return]

    return list(map(within, budgets))


@attrs.frozen(eq=False)
class _ErrorsByLeaves:
    """The fewest errors of a node, or of some siblings, by spare leaves: those beyond one each."""

    errors: Floats  # infinite where no pruning has that many
    split: Split[Any] | None = None  # the node, if it may stay a split
    leaf: Leaf[Any] | None = None  # the node, if it may be a leaf
    parts: tuple[_ErrorsByLeaves, ...] = ()  # its children together, or the siblings' halves


def _together(siblings: Sequence[_ErrorsByLeaves], room: int) -> _ErrorsByLeaves:
    """Siblings that share fewer than `room` spare leaves, joined by halves."""
    if len(siblings) == 1:
        return attrs.evolve(siblings[0], errors=siblings[0].errors[:room])
    middle = len(siblings) // 2
    halves = _together(siblings[:middle], room), _together(siblings[middle:], room)
    short, long = sorted((half.errors for half in halves), key=len)
    if len(short) == 1:
        return _ErrorsByLeaves(long + short[0], parts=halves)
    best = np.full(len(short) + len(long) - 1, np.inf)
    for spare, errors in enumerate(short.tolist()):
        window = best[spare : spare + len(long)]
        np.minimum(window, long + errors, out=window)
    return _ErrorsByLeaves(best[:room], parts=halves)


def _pruned(table: _ErrorsByLeaves, spare: int) -> Recursion[list[Any]]:
    """The pruned subtrees of a table's node or siblings."""
    if table.leaf is not None and not spare:
        return [table.leaf]
    if (split := table.split) is None:
        left, right = (half.errors for half in table.parts)
        shares = np.arange(max(0, spare - len(right) + 1), min(spare + 1, len(left)))
        share = int(shares[(left[shares] + right[spare - shares]).argmin()])
        first = yield _pruned(table.parts[0], share)
        return [*first, *(yield _pruned(table.parts[1], spare - share))]
    return [rebuilt(split, (yield _pruned(table.parts[0], spare - len(split.children) + 1)))]
