"""Pruning to a budget of leaves, exactly.

This is a knapsack on a tree. Going up, each node learns the fewest errors that it can make with
each number of leaves. Coming down, each split shares its leaves out as was best.
"""

from typing import Any

import attrs
import numpy as np

from id3.learn.prune import collapsed, rebuilt, training_errors
from id3.table.columns import Floats
from id3.tree.counts import TIE
from id3.tree.nodes import Leaf, Split, Tree
from id3.tree.options import checked_int
from id3.tree.traverse import Recursion, fold, run, size
from id3.tree.values import L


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
    menu = fold(tree, _leaf_menu, lambda split, below: _split_menu(split, below, budget))
    fewest = int((menu.errors <= menu.errors.min() * (1 + TIE)).argmax())
    [pruned] = run(_pruned(menu, fewest))
    return pruned  # type: ignore[no-any-return]


@attrs.frozen(eq=False)
class _Menu:
    """The fewest errors of a node, or of some siblings, by spare leaves: those beyond one each."""

    errors: Floats  # infinite where no pruning has that many
    node: Tree[Any] | None  # None for siblings
    parts: "tuple[_Menu, ...]" = ()  # a node's children together, or the siblings' two halves


def _leaf_menu(node: Tree[Any]) -> _Menu:
    return _Menu(np.array([training_errors(node)]), node)


def _split_menu(split: Split[Any], children: tuple[_Menu, ...], budget: int) -> _Menu:
    if len(children) > budget:
        return _leaf_menu(split)
    together = _together(children, budget - len(children) + 1)
    errors = np.concatenate([np.full(len(children) - 1, np.inf), together.errors])
    errors[0] = training_errors(split)
    return _Menu(errors, split, (together,))


def _together(siblings: tuple[_Menu, ...], room: int) -> _Menu:
    """Siblings that share fewer than `room` spare leaves, joined by halves."""
    if len(siblings) == 1:
        return attrs.evolve(siblings[0], errors=siblings[0].errors[:room])
    middle = len(siblings) // 2
    halves = _together(siblings[:middle], room), _together(siblings[middle:], room)
    short, long = sorted((half.errors for half in halves), key=len)
    if len(short) == 1:
        return _Menu(long + short[0], None, halves)
    best = np.full(len(short) + len(long) - 1, np.inf)
    for spare, errors in enumerate(short.tolist()):
        window = best[spare : spare + len(long)]
        np.minimum(window, long + errors, out=window)
    return _Menu(best[:room], None, halves)


def _pruned(menu: _Menu, spare: int) -> Recursion[list[Any]]:
    """The pruned subtrees of a menu's node or siblings."""
    node = menu.node
    if node is None:
        left, right = (half.errors for half in menu.parts)
        shares = np.arange(max(0, spare - len(right) + 1), min(spare + 1, len(left)))
        share = int(shares[(left[shares] + right[spare - shares]).argmin()])
        first = yield _pruned(menu.parts[0], share)
        return [*first, *(yield _pruned(menu.parts[1], spare - share))]
    if not spare or isinstance(node, Leaf):
        return [collapsed(node)]
    return [rebuilt(node, (yield _pruned(menu.parts[0], spare - len(node.children) + 1)))]
