"""The search for the best tree of a few leaves: extend, weigh, choose, and repeat.

Dynamic programming gives the best tree among the tests tried so far, and also each node's *regret*:
how much worse the best tree through that node is. The search tries more tests where regret is low
and few have been tried, and finishes the new branches greedily. It ends when there is nothing left
to try, which makes it exact on a tiny table, or when it has done a fixed amount of work.
"""

import math
from collections.abc import Iterator, Sequence
from typing import TypeAlias

import numpy as np

from id3.arrays import Floats
from id3.learn.grow import Progress
from id3.learn.search.frontier import Frontier, SearchNode
from id3.learn.search.graph import Plan, best_plan, least_around, least_below

_WORK, _PASSES = 100_000_000, 6  # a search may count so many cells, or so many times the table's
_FIRST_BREADTH, _WIDENING = 8, 0.12  # a round extends so many nodes, and more for each edge
_WEARINESS = 0.03  # how much the tests already tried at a node count against it, beside its regret
_GENEROSITY = 0.7  # a child's share of the cost, to this power, is its share of the leaves

Task: TypeAlias = tuple[SearchNode, int]  # try a node's next test, for a subtree of so many leaves


def explore(frontier: Frontier, sizes: Sequence[int], progress: Progress) -> list[Plan | None]:
    """The best tree that the search finds within each number of leaves."""
    leaves, most_work = max(sizes), max(_WORK, _PASSES * frontier.pool.bins.size)
    tasks = [(frontier.root(), leaves)]
    while True:
        # Extend
        while tasks:
            frontier.score([node for node, _ in tasks], most_work)
            tasks = [below for task in tasks for below in _extended(frontier, *task)]
            progress(min(frontier.work / most_work, 1))

        # Weigh
        graph = frontier.graph()
        below = least_below(graph, leaves)
        frontier.work += len(frontier.edges) * leaves**2

        # Choose
        if frontier.work < most_work:
            regret = below + least_around(graph, below, sizes)[::-1]
            tasks = _most_promising(frontier, regret, most_work)
        if not tasks:
            return [best_plan(graph, below, size) for size in sizes]


def _extended(frontier: Frontier, node: SearchNode, leaves: int) -> Iterator[Task]:
    """Try a node's next test, and share its leaves among the new children by their costs."""
    children = frontier.try_next(node)
    together = sum(child.cost for child in children)
    for child in children:
        share = min(math.ceil(leaves * (child.cost / together) ** _GENEROSITY), leaves - 1)
        if share > 1 and child.is_open and child.scores is None:
            yield child, share


def _most_promising(frontier: Frontier, regret: Floats, most_work: int) -> list[Task]:
    """The nodes at which to try more, given their regret for each number of splits below them."""
    nodes, edges = list(frontier.nodes.values()), len(frontier.edges)
    tried = np.array([len(node.tried) // 2 for node in nodes])
    regret[0] = np.inf
    regret[1, tried > 0] = np.inf  # for two leaves, the first test that was tried is the best
    regret[:, [not node.is_open for node in nodes]] = np.inf
    leaves = len(regret) - regret[::-1].argmin(axis=0)
    scale = np.sqrt([node.cost * nodes[0].cost for node in nodes])  # of what more tests may gain
    doubt = regret.min(axis=0) / scale + _WEARINESS * np.log1p(tried)
    affordable = 1 + edges * (most_work - frontier.work) // frontier.work // 2
    breadth = min(_FIRST_BREADTH + int(_WIDENING * edges), affordable, np.isfinite(doubt).sum())
    chosen = doubt.argsort(kind="stable")[:breadth].tolist()
    return [(nodes[at], leaves.item(at)) for at in chosen for _ in range(1 + tried[at] // 3)]
