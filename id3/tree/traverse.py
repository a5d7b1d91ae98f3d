"""Whole-tree computations that work at any depth."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar, overload

import attrs

from id3.tree.nodes import Leaf, Split, Tree, cached, check_tree, walk
from id3.tree.routing import Test
from id3.tree.values import L, as_float, label_order

R = TypeVar("R")


@overload
def fold(  # a leaf may become a leaf and a split a split, and both are trees
    tree: Tree[L],
    on_leaf: Callable[[Leaf[L]], Tree[R]],
    on_split: Callable[[Split[L], tuple[Tree[R], ...]], Tree[R]],
) -> Tree[R]: ...
@overload
def fold(
    tree: Tree[L],
    on_leaf: Callable[[Leaf[L]], R],
    on_split: Callable[[Split[L], tuple[R, ...]], R],
) -> R: ...
def fold(
    tree: Tree[L],
    on_leaf: Callable[[Leaf[L]], Any],
    on_split: Callable[[Split[L], tuple[Any, ...]], Any],
) -> Any:
    """Reduce a tree from the leaves up, left to right. `on_split` gets its children's results.

    >>> fold(Leaf("yes"), lambda leaf: 1, lambda split, results: sum(results))
    1
    """
    check_tree(tree)
    mirrored, stack = [], [tree]
    while stack:
        mirrored.append(node := stack.pop())
        if isinstance(node, Split):
            stack += node.children
    results: list[Any] = []
    for node in reversed(mirrored):
        if isinstance(node, Split):
            first = -len(node.children)
            results[first:] = [on_split(node, tuple(results[first:]))]
        else:
            results.append(on_leaf(node))
    return results[0]


def levels(tree: Tree[L]) -> Iterator[list[Tree[L]]]:
    """The nodes of each depth, left to right, from the root down."""
    check_tree(tree)
    level = [tree]
    while level:
        yield level
        level = [child for node in level if isinstance(node, Split) for child in node.children]


@attrs.frozen
class Size:
    """How large a tree is. A lone leaf has depth 0."""

    nodes: int
    leaves: int
    depth: int


def size(tree: Tree[L]) -> Size:
    """Count a tree's nodes and leaves, and measure its depth.

    >>> size(Leaf("yes"))
    Size(nodes=1, leaves=1, depth=0)
    """
    nodes = leaves = rows = 0
    for level in levels(tree):
        nodes += len(level)
        leaves += sum(isinstance(node, Leaf) for node in level)
        rows += 1
    return Size(nodes, leaves, rows - 1)


def child_ids(tree: Tree[L]) -> Sequence[tuple[int, ...]]:
    """The ids of each node's children, by its own id. A node's id is its place in `walk`."""
    return cached(tree, _child_ids)


def _child_ids(tree: Tree[L]) -> Sequence[tuple[int, ...]]:
    found: list[tuple[int, ...]] = []
    roots: list[int] = []  # of the subtrees after the node in hand, the nearest last
    for at, node in reversed(list(enumerate(walk(tree)))):
        found.append(tuple([roots.pop() for _ in node.children]) if type(node) is Split else ())
        roots.append(at)
    return found[::-1]


def labels_of(tree: Tree[L]) -> tuple[L, ...]:
    """Every label that a tree gives or counts, in label order.

    Among floats, an int is given as the float that equals it, if there is one.
    """
    return cached(tree, _labels)


def _labels(tree: Tree[L]) -> tuple[L, ...]:
    found = typed_labels(tree)
    floats = any(kind is float for kind, _ in found)
    labels: set[Any] = {
        as_float(label) if floats and as_float(label) == label else label for _, label in found
    }
    return tuple(sorted(labels, key=label_order))


def typed_labels(tree: Tree[Any]) -> set[tuple[type, Any]]:
    """Each label with its type, from one look at each counts, however many nodes share it."""
    nodes = list(walk(tree))
    labels = [node.label for node in nodes]
    for counts in {id(node.counts): node.counts for node in nodes}.values():
        labels += counts
    return set(zip(map(type, labels), labels, strict=True))


def tests_of(tree: Tree[L]) -> dict[str, list[Test]]:
    """The distinct tests of each feature that a tree uses: in the schema's order, else by name."""
    found: dict[str, dict[int, Test]] = {}
    for node in walk(tree):
        if isinstance(node, Split):
            found.setdefault(node.feature, {})[id(node.test)] = node.test
    names = sorted(found) if tree.schema is None else tree.schema.names
    return {name: list(dict.fromkeys(found[name].values())) for name in names if name in found}
