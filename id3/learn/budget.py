"""Pruning to a budget of leaves, exactly.

This is a knapsack on a tree. Going up, each node learns the fewest errors that it can make with
each number of leaves. Coming down, each split shares its leaves out as was best.
"""

from typing import Any

import attrs
import numpy as np

from id3.errors import OptionError
from id3.learn.prune import collapsed, rebuilt, training_errors
from id3.table.columns import Floats
from id3.tree.counts import TIE
from id3.tree.nodes import Leaf, Split, Tree
from id3.tree.traverse import Recursion, fold, run, size
from id3.tree.values import L, brief


def prune_to_leaves(tree: Tree[L], leaves: int) -> Tree[L]:
    """The pruning with at most `leaves` leaves that makes the fewest training errors.

    Of those that tie it is the smallest. A tree that is within the budget stays as it is.

    >>> id3.size(prune_to_leaves(weather, 4)).leaves
    4
    """
    if type(leaves) is not int or leaves < 1:
        raise OptionError(f"leaves must be an int, 1 or more, but is {brief(leaves)}")
    if size(tree).leaves <= leaves:
        return tree
    menu = fold(tree, _leaf_menu, lambda split, below: _split_menu(split, below, leaves))
    fewest = int((menu.errors <= menu.errors.min() * (1 + TIE)).argmax())
    return run(_pruned(menu, fewest))  # type: ignore[no-any-return]


@attrs.frozen(eq=False)
class _Menu:
    """Arrays of errors, indexed by spare leaves: those beyond one for each subtree."""

    node: Tree[Any]
    errors: Floats  # infinite where no pruning has that many leaves
    children: "tuple[_Menu, ...]" = ()
    prefixes: tuple[Floats, ...] = ()  # of the first i children together


def _leaf_menu(leaf: Leaf[Any]) -> _Menu:
    return _Menu(leaf, np.array([training_errors(leaf)]))


def _split_menu(split: Split[Any], children: tuple[_Menu, ...], budget: int) -> _Menu:
    alone = training_errors(split)
    room = budget - len(children) + 1
    if room < 1:
        return _Menu(split, np.array([alone]))
    prefixes = [np.zeros(1)]
    for child in children:
        prefixes.append(_together(prefixes[-1], child.errors, room))
    errors = np.concatenate([np.full(len(children) - 1, np.inf), prefixes.pop()])
    errors[0] = alone
    return _Menu(split, errors, children, tuple(prefixes))


def _together(one: Floats, other: Floats, room: int) -> Floats:
    """The fewest errors of two sets of subtrees that share their spare leaves."""
    short, long = sorted((one[:room], other[:room]), key=len)
    if len(short) == 1:
        return long + short[0]  # type: ignore[no-any-return]
    best = np.full(len(short) + len(long) - 1, np.inf)
    for spare, errors in enumerate(short.tolist()):
        window = best[spare : spare + len(long)]
        np.minimum(window, long + errors, out=window)
    return best[:room]


def _pruned(menu: _Menu, spare: int) -> Recursion[Any]:
    if not spare or not isinstance(menu.node, Split):
        return collapsed(menu.node)
    spare -= len(menu.children) - 1
    children = []
    for child, before in zip(menu.children[::-1], menu.prefixes[::-1], strict=True):
        shares = np.arange(max(0, spare - len(before) + 1), min(spare + 1, len(child.errors)))
        share = int(shares[(child.errors[shares] + before[spare - shares]).argmin()])
        children.append((yield _pruned(child, share)))
        spare -= share
    return rebuilt(menu.node, children[::-1])
