"""The trees that the search has seen, as one graph, and the best of them for every size.

A *node* is a set of rows at a depth, and is shared by all the paths that lead to it. An *edge* is a
test that has been tried at a node, and leads to two more. Any choice of one edge or none at each
node is a tree. Tables here have the shape (splits, nodes): row `s` is for at most `s` splits.
"""

from collections.abc import Sequence
from typing import NamedTuple

import attrs
import numpy as np

from id3.arrays import Floats, Ints
from id3.recursion import Recursion, run


class Plan(NamedTuple):
    """A split, by its test's number in the pool. None is a leaf."""

    test: int
    left: "Plan | None"
    right: "Plan | None"


@attrs.frozen(eq=False)
class SearchGraph:
    """Nodes and edges by number. Node 0 is the root."""

    leaf: Floats  # (nodes,) the cost of each as a leaf
    parent: Ints  # (edges,) as are the rest, all in order of depth
    left: Ints
    right: Ints
    test: Ints
    charge: Floats
    depth: Ints  # of the parent

    def levels(self) -> list[slice]:
        """The edges at each depth."""
        ends = np.bincount(self.depth).cumsum().tolist()
        return list(map(slice, [0, *ends], ends))


def least_below(graph: SearchGraph, leaves: int) -> Floats:
    """The cost of each node's best subtree. This is a knapsack, from the deepest edges up."""
    below = np.tile(graph.leaf, (leaves, 1))
    for edges in reversed(graph.levels()):
        left, right = below.take(graph.left[edges], 1), below.take(graph.right[edges], 1)
        _lower(below, graph.parent[edges], _joined(left, right) + graph.charge[edges])
    return below


def least_around(graph: SearchGraph, below: Floats, sizes: Sequence[int]) -> Floats:
    """The least cost of the rest of a tree that holds each node, less that of the best tree.

    A tree of a smaller size than the largest counts as having used some splits already.
    """
    around = np.full(below.shape, np.inf)
    for leaves in sizes:
        around[len(below) - leaves, 0] = -below[leaves - 1, 0]
    for edges in graph.levels():
        above = around.take(graph.parent[edges], 1) + graph.charge[edges]
        for child, sibling in (graph.left, graph.right), (graph.right, graph.left):
            _lower(around, child[edges], _joined(above, below.take(sibling[edges], 1)))
    return around


def _joined(first: Floats, second: Floats) -> Floats:
    """The least cost of two parts and the split that joins them, for each number of splits."""
    joined = np.full(first.shape, np.inf)
    for splits in range(1, len(joined)):
        np.minimum(joined[splits:], first[splits - 1] + second[:-splits], out=joined[splits:])
    return joined


def _lower(table: Floats, nodes: Ints, costs: Floats) -> None:
    """Lower some columns of a table to `costs`, where those are less. A node may come twice."""
    places = np.arange(0, table.size, table.shape[1])[:, None] + nodes
    np.minimum.at(table.ravel(), places.ravel(), costs.ravel())


def best_plan(graph: SearchGraph, below: Floats, leaves: int) -> Plan | None:
    """The best tree. Of those that tie, it is the smallest, and then the first that was found."""

    def best(node: int, most: int) -> Recursion[Plan | None]:
        if not (splits := int((below[:, node] == below[most, node]).argmax())):
            return None
        edges = (graph.parent == node).nonzero()[0]
        left, right = graph.left.take(edges), graph.right.take(edges)
        costs = below[:splits, left] + below[:splits, right][::-1] + graph.charge.take(edges)
        at, on_left = divmod(int(costs.T.argmin()), splits)
        first = yield best(left.item(at), on_left)
        second = yield best(right.item(at), splits - 1 - on_left)
        return Plan(graph.test.item(edges[at]), first, second)

    return run(best(0, leaves - 1))
