"""The open rows, divided among the nodes of a level: the seam between rows and choices."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Protocol

import attrs
import numpy as np

from id3.arrays import Ints, runs_of, stably_sorted
from id3.learn.counting import CodeMatrix, count
from id3.learn.histogram import Histograms, LabelTotals, Origins
from id3.learn.select import Choices

_BATCH_ROWS = 120_000  # about as many open rows as stay in cache


class Partition(Protocol):
    """All that `grow` asks of rows, wherever they are kept."""

    @property
    def size(self) -> int:
        """How many rows there are."""

    @property
    def totals(self) -> LabelTotals:
        """The weight of each label in each node."""

    def only(self, nodes: Ints) -> "Partition":
        """Some of the nodes, in order."""

    def histograms(self) -> Histograms:
        """The counts of every column in every node."""

    def split(self, choices: Choices) -> tuple["Partition", Origins]:
        """The children of the nodes that split, and where each came from."""

    def batches(self) -> Sequence[tuple[slice, "Partition"]]:
        """Stretches of nodes that are best grown together, each with its rows."""


@attrs.frozen(eq=False)
class RowPartition:
    """A partition of rows in memory.

    Rows are grouped by node, then by label, and within a label run from light to heavy. So every
    sum of weights adds the same floats in the same order, whatever order the rows came in.
    """

    matrix: CodeMatrix
    rows: Ints  # (rows,) positions in the matrix
    pair_sizes: Ints  # (pairs,) how many rows each label has in each node
    totals: LabelTotals

    @property
    def size(self) -> int:
        return len(self.rows)

    def only(self, nodes: Ints) -> "RowPartition":
        if len(nodes) == len(self.totals):
            return self
        kept = np.zeros(len(self.totals), bool)
        kept[nodes] = True
        pairs = kept.repeat(self.totals.spans)
        rows = self.rows.compress(pairs.repeat(self.pair_sizes))
        return RowPartition(
            self.matrix, rows, self.pair_sizes[pairs], self.totals.only(kept, pairs)
        )

    def histograms(self) -> Histograms:
        return count(self.matrix, self.rows, self.totals, self.pair_sizes)

    def split(self, choices: Choices) -> tuple["RowPartition", Origins]:
        codes, rows, sizes = self.matrix.codes, self.rows, self._node_sizes()
        cells = codes.take(rows * codes.shape[1] + choices.column.repeat(sizes))
        branch = choices.branches(cells, sizes)
        width = 2 if branch.dtype == bool else int(branch.max()) + 1
        keys = np.arange(0, len(sizes) * width, width).repeat(sizes) + branch
        if np.count_nonzero(choices.splitting) < len(sizes):
            kept = choices.splitting.repeat(sizes)
            rows, keys = rows.compress(kept), keys.compress(kept)
        children, child_keys = _grouped(self.matrix, rows, keys, len(sizes) * width)
        return children, Origins(parent := child_keys // width, child_keys - parent * width)

    def batches(self) -> list[tuple[slice, "RowPartition"]]:
        if self.size <= _BATCH_ROWS:
            return [(slice(None), self)]
        spans, sizes = self.totals.spans, self._node_sizes()
        open_ends = np.append(0, (sizes * (spans > 1)).cumsum())  # (nodes + 1,), as are the next
        pair_ends, row_ends = np.append(0, spans.cumsum()), np.append(0, sizes.cumsum())
        even = np.linspace(0, open_ends[-1], open_ends[-1] // _BATCH_ROWS + 2)[:-1]
        batches = []
        for first, last in pairwise(np.unique([*open_ends.searchsorted(even), len(spans)])):
            nodes, pairs = slice(first, last), slice(pair_ends[first], pair_ends[last])
            rows = self.rows[row_ends[first] : row_ends[last]].copy()  # a view would keep them all
            totals = self.totals.only(nodes, pairs)
            batches.append((nodes, RowPartition(self.matrix, rows, self.pair_sizes[pairs], totals)))
        return batches

    def _node_sizes(self) -> Ints:
        if self.matrix.data.weights.mass is None:
            return self.totals.node_weights
        return np.add.reduceat(self.pair_sizes, self.totals.firsts)


def one_node(matrix: CodeMatrix, rows: Ints | None = None) -> RowPartition:
    """The level of one node, which holds some rows, or all."""
    rows = np.arange(len(matrix.codes)) if rows is None else rows
    if (weights := matrix.data.weights.mass) is not None:
        rows = rows.take(weights.take(rows).argsort())
    return _grouped(matrix, rows, np.zeros(len(rows), np.intp), 1)[0]


def _grouped(matrix: CodeMatrix, rows: Ints, keys: Ints, bound: int) -> tuple[RowPartition, Ints]:
    """The level that has a node for each distinct key, all below `bound`; and each node's key."""
    data, classes = matrix.data, len(matrix.data.classes)
    pair_keys, order = stably_sorted(keys * classes + data.labels.take(rows), bound * classes)
    rows = rows.take(order)
    starts, sizes = runs_of(pair_keys)
    weights = (
        sizes
        if data.weights.mass is None
        else np.add.reduceat(data.weights.mass.take(rows), starts)
    )
    pair_keys = pair_keys.take(starts)
    node_keys = pair_keys // classes
    firsts, spans = runs_of(node_keys)
    totals = LabelTotals(spans, pair_keys - node_keys * classes, weights)
    return RowPartition(matrix, rows, sizes, totals), node_keys.take(firsts)
