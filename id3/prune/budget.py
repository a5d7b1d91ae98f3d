"""Pruning to a budget of leaves, exactly.

This is a knapsack on a tree. Going up, each node learns the fewest errors that it can make with
each number of leaves. Coming down, each split shares its leaves out as was best.
"""

from typing import Any

import attrs
import numpy as np

from id3.arrays import Floats
from id3.prune.cost import collapsed, rebuilt, training_errors
from id3.recursion import Recursion, run
from id3.tree.counts import TIE
from id3.tree.nodes import Leaf, Split, Tree
from id3.tree.traverse import fold, size
from id3.tree.values import L
from id3.wording import checked_int


def prune_to_leaves(tree: Tree[L], leaves: int) -> Tree[L]:
    """The pruning with at most `leaves` leaves that makes the fewest training errors.

    Of those that tie it is the smallest. A tree that is within the budget stays as it is. The
    time grows with the nodes, and at worst with the nodes times the budget.

    >>> id3.size(prune_to_leaves(weather, 4)).leaves
    4
    """
    budget = checked_int("leaves", leaves, 1)
    if size(tree).leaves <= budget:
        return tree
    table = fold(tree, _of_leaf, lambda split, below: _of_split(split, below, budget))
    fewest = int((table.errors <= table.errors.min() * (1 + TIE)).argmax())
    [pruned] = run(_pruned(table, fewest))
    return pruned  # type: ignore[no-any-return]


@attrs.frozen(eq=False)
class _ErrorsByLeaves:
    """The fewest errors of a node, or of some siblings, by spare leaves: those beyond one each."""

    errors: Floats  # infinite where no pruning has that many
    node: Tree[Any] | None  # None for siblings
    parts: "tuple[_ErrorsByLeaves, ...]" = ()  # its children together, or the siblings' halves


def _of_leaf(node: Tree[Any]) -> _ErrorsByLeaves:
    return _ErrorsByLeaves(np.array([training_errors(node)]), node)


def _of_split(
    split: Split[Any], children: tuple[_ErrorsByLeaves, ...], budget: int
) -> _ErrorsByLeaves:
    if len(children) > budget:
        return _of_leaf(split)
    together = _together(children, budget - len(children) + 1)
    errors = np.concatenate([np.full(len(children) - 1, np.inf), together.errors])
    errors[0] = training_errors(split)
    return _ErrorsByLeaves(errors, split, (together,))


def _together(siblings: tuple[_ErrorsByLeaves, ...], room: int) -> _ErrorsByLeaves:
    """Siblings that share fewer than `room` spare leaves, joined by halves."""
    if len(siblings) == 1:
        return attrs.evolve(siblings[0], errors=siblings[0].errors[:room])
    middle = len(siblings) // 2
    halves = _together(siblings[:middle], room), _together(siblings[middle:], room)
    short, long = sorted((half.errors for half in halves), key=len)
    if len(short) == 1:
        return _ErrorsByLeaves(long + short[0], None, halves)
    best = np.full(len(short) + len(long) - 1, np.inf)
    for spare, errors in enumerate(short.tolist()):
        window = best[spare : spare + len(long)]
        np.minimum(window, long + errors, out=window)
    return _ErrorsByLeaves(best[:room], None, halves)


def _pruned(table: _ErrorsByLeaves, spare: int) -> Recursion[list[Any]]:
    """The pruned subtrees of a table's node or siblings."""
    node = table.node
    if node is None:
        left, right = (half.errors for half in table.parts)
        shares = np.arange(max(0, spare - len(right) + 1), min(spare + 1, len(left)))
        share = int(shares[(left[shares] + right[spare - shares]).argmin()])
        first = yield _pruned(table.parts[0], share)
        return [*first, *(yield _pruned(table.parts[1], spare - share))]
    if not spare or isinstance(node, Leaf):
        return [collapsed(node)]
    return [rebuilt(node, (yield _pruned(table.parts[0], spare - len(node.children) + 1)))]
