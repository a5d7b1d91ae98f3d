"""What marks an override, and what that means for the nodes around it.

An override is a leaf without counts in a tree that has some. The splits that were added to lead
rows to it are its guards. Each has the counts of the subtree that it was put above, and where
several branches need that subtree, each has a copy of it, counts included.
"""

import math
from collections.abc import Sequence
from typing import Any

from id3.tree.counts import TIE, has_counts
from id3.tree.nodes import Leaf, Split, Tree, cached, walk
from id3.tree.routing import Categories
from id3.tree.traverse import child_ids, fold


def is_override(node: Tree[Any], tree: Tree[Any]) -> bool:
    """Whether one of a tree's nodes is an override."""
    return type(node) is Leaf and not node.counts and cached(tree, has_counts)


def takes_any_value(split: Split[Any], tree: Tree[Any]) -> bool:
    """Whether a split sets some categories apart from all others, on the way to an override.

    Those others need no names, so none of them is an unknown value.
    """
    return _is_some_against_all(split) and id(split) in cached(tree, _above_overrides)


def _is_some_against_all(split: Split[Any]) -> bool:
    test = split.test
    if type(test) is not Categories or test.otherwise is None:
        return False
    return test.arity == 2 and not test.groups[test.otherwise]


def _above_overrides(tree: Tree[Any]) -> frozenset[int]:
    """The identities of the splits that have an override below them."""
    found: set[int] = set()

    def on_split(split: Split[Any], below: tuple[bool, ...]) -> bool:
        if above := any(below):
            found.add(id(split))
        return above

    fold(tree, lambda leaf: is_override(leaf, tree), on_split)
    return frozenset(found)


def portions(tree: Tree[Any]) -> Sequence[float]:
    """By node id, the part of its counts that a node stands for: 1, but copies share theirs."""
    return cached(tree, _portions)


def _portions(tree: Tree[Any]) -> Sequence[float]:
    nodes = list(walk(tree))
    found = [1.0] * len(nodes)
    if all(node.counts for node in nodes):
        return found
    weights = [math.fsum(node.counts.values()) for node in nodes]
    for at, children in enumerate(child_ids(tree)):
        below = math.fsum([weights[child] for child in children])
        part = weights[at] / below if 0 < weights[at] < below * (1 - TIE) else 1
        for child in children:
            found[child] = found[at] * part
    return found
