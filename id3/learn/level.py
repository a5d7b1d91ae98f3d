"""The nodes of one depth, with their rows.

A *pair* is a node and a label that occurs in it. Rows are grouped by node, then by pair, and
within a pair run from light to heavy. So every sum of weights adds the same floats in the same
order, whatever order the rows came in.
"""

from itertools import pairwise

import attrs
import numpy as np

from id3.arrays import Bools, Ints, runs_of, stably_sorted
from id3.data.encode import TrainingSet

_BATCH_ROWS = 120_000  # nodes are handled in batches of about this size, which stay in cache


@attrs.frozen(eq=False)
class Level:
    rows: Ints  # (rows,) positions in the training data
    pair_sizes: Ints  # (pairs,) how many rows each pair has
    pair_labels: Ints  # (pairs,)
    pair_weights: Ints  # (pairs,) floats if the rows have weights
    spans: Ints  # (nodes,) how many pairs each node has

    def only(self, nodes: Bools) -> "Level":
        """The level without the other nodes."""
        pairs = nodes.repeat(self.spans)
        return Level(
            self.rows.compress(pairs.repeat(self.pair_sizes)),
            self.pair_sizes.compress(pairs),
            self.pair_labels.compress(pairs),
            self.pair_weights.compress(pairs),
            self.spans.compress(nodes),
        )


def root(data: TrainingSet, rows: Ints) -> Level:
    """The level of one node, which holds `rows`."""
    if data.weights is not None:
        rows = rows.take(data.weights.take(rows).argsort())
    return grouped(data, rows, np.zeros(len(rows), np.intp), 1)[0]


def grouped(data: TrainingSet, rows: Ints, keys: Ints, bound: int) -> tuple[Level, Ints]:
    """The level that has a node for each distinct key, all below `bound`; and each node's key."""
    classes = len(data.classes)
    pair_keys, order = stably_sorted(keys * classes + data.labels.take(rows), bound * classes)
    rows = rows.take(order)
    starts, sizes = runs_of(pair_keys)
    weights = sizes if data.weights is None else np.add.reduceat(data.weights.take(rows), starts)
    pair_keys = pair_keys.take(starts)
    node_keys = pair_keys // classes
    firsts, spans = runs_of(node_keys)
    labels = pair_keys - node_keys * classes
    return Level(rows, sizes, labels, weights, spans), node_keys.take(firsts)


def impure_batches(level: Level) -> list[tuple[Ints, Level]]:
    """The nodes whose labels disagree, in batches: their places in `level`, and their rows."""
    impure = level.spans > 1
    places = impure.nonzero()[0]
    if not len(places):
        return []
    level = level if len(places) == len(impure) else level.only(impure)
    if len(level.rows) <= _BATCH_ROWS:
        return [(places, level)]
    pair_ends = np.append(0, level.spans.cumsum())  # (nodes + 1,)
    row_ends = np.append(0, level.pair_sizes.cumsum()).take(pair_ends)  # (nodes + 1,)
    even_cuts = np.linspace(0, len(level.rows), len(level.rows) // _BATCH_ROWS + 2)
    batches = []
    for first, last in pairwise(np.unique(row_ends.searchsorted(even_cuts))):
        pairs = slice(pair_ends[first], pair_ends[last])
        batch = Level(
            level.rows[row_ends[first] : row_ends[last]].copy(),  # a view would hold all the rows
            level.pair_sizes[pairs],
            level.pair_labels[pairs],
            level.pair_weights[pairs],
            level.spans[first:last],
        )
        batches.append((places[first:last], batch))
    return batches
