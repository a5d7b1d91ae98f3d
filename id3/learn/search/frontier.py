"""The nodes that the search has reached: scoring their tests, and trying them one by one."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TypeAlias

import attrs
import numpy as np

from id3.arrays import Bools, Floats, Ints
from id3.learn.scoring import Scoring, x_log_x
from id3.learn.search.graph import SearchGraph
from id3.learn.search.objective import Objective
from id3.learn.search.pool import Pool, RowSet
from id3.tree.counts import TIE

# Work is counted in cells: one feature of one row. All else is put in those terms.
_NODE_WORK, _EDGE_WORK = 15_000, 10_000
_TEST_WORK = 6  # for each label, at each node
_BATCH_WORK = 3_000_000
_SAME_FEATURE = 0.5  # what is left of a test's appeal when another of its feature is tried
_MARGIN = 1 + 1e-6  # kept on each side of a border, so that rounding decides nothing

OddsRanges: TypeAlias = tuple[tuple[float, float], ...]  # the least and most, for each direction


@attrs.define(eq=False)
class SearchNode:
    """Some rows at some depth, and what has been tried there."""

    number: int
    rows: RowSet
    depth: int
    ranges: OddsRanges  # that the nodes below must keep to, as in `bounds`
    cost: float  # as a leaf
    is_open: bool  # whether there may be more to try
    scores: TestScores | None = None
    tried: dict[RowSet, float] = attrs.Factory(dict)  # each child, and the charge that led to it


@attrs.frozen(eq=False)
class TestScores:
    """What each test would do at one node."""

    appeal: Floats  # (tests,) positive for those that are allowed and still to be tried
    costs: Floats  # (2, tests) of its children as leaves
    odds: Floats  # (directions, 2, tests) that its children give each direction's label


@attrs.define(eq=False)
class Frontier:
    """The one thing in a search that changes: its nodes and edges so far, and their work."""

    pool: Pool
    objective: Objective
    scoring: Scoring
    charges: Floats  # (tests,)
    max_depth: int
    nodes: dict[tuple[RowSet, int, OddsRanges], SearchNode] = attrs.Factory(dict)
    edges: list[tuple[int, int, int, int, int]] = attrs.Factory(list)
    work: int = 0

    def root(self) -> SearchNode:
        """The node of all rows."""
        totals: Ints = np.bincount(self.pool.labels, self.pool.weights, self.pool.classes)
        any_odds = ((0.0, np.inf),) * len(self.scoring.directions)
        return self._node(self.pool.all_rows, 0, any_odds, float(self.objective.leaves(totals)))

    def graph(self) -> SearchGraph:
        """All that has been tried, as arrays."""
        edges = np.array(self.edges, np.intp).reshape(-1, 5)
        parent, left, right, test, depth = edges.take(edges[:, 4].argsort(kind="stable"), 0).T
        leaf = np.array([node.cost for node in self.nodes.values()])
        return SearchGraph(leaf, parent, left, right, test, self.charges.take(test), depth)

    def score(self, nodes: Sequence[SearchNode], most_work: int) -> None:
        """Find what every test would do at each of the nodes that are new, while work is left."""
        new = [node for node in dict.fromkeys(nodes) if node.scores is None]
        for batch in self._batches(new, most_work):
            counts = self.pool.count([node.rows for node in batch])
            costs, odds = self.objective.leaves(counts), self._odds(counts)
            allowed = _is_allowed(counts, self.scoring) & self._obeys(odds, batch)
            stump = costs.sum(axis=0) + self.charges
            worst = (stump * allowed).max(axis=1, keepdims=True)
            appeal = (worst + 1 - stump) * allowed
            for at, node in enumerate(batch):
                node.scores = TestScores(appeal[at], costs[:, at], odds[:, :, at])

    def try_next(self, node: SearchNode) -> list[SearchNode]:
        """Add a node's most appealing test to the graph. The result is its children, if any."""
        if (scores := node.scores) is None or not node.is_open:
            return []
        pool, appeal = self.pool, scores.appeal
        while appeal[test := int(appeal.argmax())]:
            appeal[test], left = 0, node.rows & pool.lefts[test]
            if self.charges[test] < node.tried.get(left, np.inf):  # else it is a test in disguise
                break
        else:
            node.is_open = False
            return []
        node.is_open = node.depth + 1 < self.max_depth  # the last split of a path needs no search
        self.work += _EDGE_WORK
        appeal[pool.owner == pool.owner[test]] *= _SAME_FEATURE
        halves = left, node.rows ^ left
        node.tried.update(dict.fromkeys(halves, self.charges.item(test)))
        ranges = self._ranges_below(node, test, scores.odds[:, :, test].tolist())
        children = [
            self._node(halves[side], node.depth + 1, ranges[side], scores.costs.item(side, test))
            for side in (0, 1)
        ]
        self.edges.append((node.number, children[0].number, children[1].number, test, node.depth))
        return children

    def _node(self, rows: RowSet, depth: int, ranges: OddsRanges, cost: float) -> SearchNode:
        if (node := self.nodes.get(key := (rows, depth, ranges))) is None:
            node = self.nodes[key] = SearchNode(len(self.nodes), *key, cost, depth < self.max_depth)
        return node

    def _batches(self, nodes: Sequence[SearchNode], most_work: int) -> Iterator[list[SearchNode]]:
        """As many nodes at a time as are quick to score together. Their work is counted here."""
        pool, batch, start = self.pool, [], self.work
        by_label = _TEST_WORK * len(pool.owner) + sum(x.left.size for x in pool.features) // 32
        each = _NODE_WORK + pool.classes * by_label + len(pool.labels) // 4
        for node in nodes:
            if self.work >= most_work:
                break
            batch.append(node)
            self.work += each + node.rows.bit_count() * len(pool.features)
            if self.work - start >= _BATCH_WORK:
                yield batch
                batch, start = [], self.work
        if batch:
            yield batch

    def _odds(self, counts: Floats) -> Floats:
        """Each direction's odds, to seven digits, so that equal ones are equal however summed."""
        odds = np.empty((len(self.scoring.directions), *counts.shape[1:]), np.float32)
        for own, direction in zip(odds, self.scoring.directions, strict=True):
            with np.errstate(all="ignore"):
                own[:] = counts[direction.code] / np.delete(counts, direction.code, 0).sum(axis=0)
        return odds.astype(np.float64)

    def _obeys(self, odds: Floats, nodes: Sequence[SearchNode]) -> Bools:
        """Whether each test keeps to each node's ranges, and raises the odds if it must."""
        obeys = np.ones(odds.shape[2:], bool)
        for at, (left, right) in enumerate(odds):
            low, high = np.array([node.ranges[at] for node in nodes]).T[..., None]
            obeys &= (low <= np.minimum(left, right)) & (np.maximum(left, right) <= high)
            obeys &= (left * _MARGIN**4 <= right) | ~self.pool.rising[at]
        return obeys

    def _ranges_below(
        self, node: SearchNode, test: int, odds: list[list[float]]
    ) -> tuple[OddsRanges, OddsRanges]:
        """A cut of a constrained feature sets a border between its children's odds."""
        lower, upper = list(node.ranges), list(node.ranges)
        for at, ((low, high), (left, right)) in enumerate(zip(node.ranges, odds, strict=True)):
            if self.pool.rising[at, test] and (border := (left * right) ** 0.5) >= 0:  # not NaN
                lower[at], upper[at] = (low, border / _MARGIN), (border * _MARGIN, high)
        return tuple(lower), tuple(upper)


def _is_allowed(counts: Floats, scoring: Scoring) -> Bools:
    """Whether each test at each node has mixed labels to split, and meets the config's limits."""
    weights, totals = counts.sum(axis=0), counts[..., :1].sum(axis=1)
    lighter, mixed = weights.min(axis=0), np.count_nonzero(totals, axis=0) > 1
    allowed: Bools = mixed & (lighter > 0) & (lighter >= scoring.least_weight)
    if least := scoring.config.min_gain:
        impurity, weight = attrs.evolve(scoring.impurity, x_log_x=x_log_x), totals.sum(axis=0)
        before = impurity.mass(weight, impurity.term(totals).sum(axis=0))
        after = impurity.mass(weights, impurity.term(counts).sum(axis=0)).sum(axis=0)
        allowed &= (before - after) / weight >= least - TIE
    return allowed
