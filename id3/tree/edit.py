"""Swapping one subtree for another."""

import math
from bisect import bisect_right
from collections.abc import Iterator, Mapping

import attrs

from id3.errors import OptionError
from id3.tree.costs import cheapest_label, is_set_on_purpose
from id3.tree.counts import TIE, check_labels, checked_counts
from id3.tree.features import domains_of
from id3.tree.nodes import Split, Tree, check_tree
from id3.tree.traverse import child_ids
from id3.tree.values import L
from id3.wording import checked_int


def replace(tree: Tree[L], node_id: int, subtree: Tree[L]) -> Tree[L]:
    """A tree with `subtree` in place of the node whose id, its place in `walk`, is `node_id`.

    The nodes above lose the old node's counts and gain the new one's, and their labels follow.
    Where either has no counts, the same rows still pass through them, so they stay as they are.
    A leaf without counts is an override.

    >>> id3.predict(replace(weather, 2, id3.Leaf("no")), {"outlook": "rainy"})
    'no'
    """
    check_tree(tree)
    check_tree(subtree)
    path = list(_path_to(tree, checked_int("node_id", node_id, 0)))
    check_labels([tree.label, subtree.label])
    old = path[-1][0].children[path[-1][1]] if path else tree
    costs = tree.schema.costs if tree.schema else {}
    edited = attrs.evolve(subtree, schema=tree.schema or (None if path else subtree.schema))
    for split, at in reversed(path):
        counts, label = split.counts, split.label
        if counts and old.counts and subtree.counts:
            counts = _exchanged(counts, old.counts, subtree.counts)
            label = label if is_set_on_purpose(split, costs) else cheapest_label(counts, costs)
        children = (*split.children[:at], edited, *split.children[at + 1 :])
        edited = attrs.evolve(split, children=children, label=label, counts=counts)
    for domain in domains_of(edited).values():
        _ = domain.type  # which refuses a feature that is now tested as two types
    return edited


def _path_to(tree: Tree[L], node_id: int) -> Iterator[tuple[Split[L], int]]:
    """Each split above a node, from the root down, with the child that leads to the node."""
    children = child_ids(tree)
    if node_id >= len(children):
        raise OptionError(f"node_id is {node_id}, but the tree's ids are 0 to {len(children) - 1}")
    node, here = tree, 0
    while here != node_id and isinstance(node, Split):
        at = bisect_right(children[here], node_id) - 1
        yield node, at
        node, here = node.children[at], children[here][at]


def _exchanged(
    counts: Mapping[L, float], lost: Mapping[L, float], gained: Mapping[L, float]
) -> Mapping[L, float]:
    """Counts with one part swapped. What only rounding leaves of a label is nothing."""

    def weight(label: L) -> float:
        had, loses, gains = (each.get(label, 0) for each in (counts, lost, gained))
        if loses == gains:
            return had
        return gains if had - loses <= had * TIE else math.fsum([had, -loses, gains])

    return checked_counts({label: weight(label) for label in {*counts, *gained}})
