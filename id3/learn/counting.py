"""A table in memory: its codes, laid out for counting, and the histograms of some of its rows."""

from __future__ import annotations

from collections.abc import Iterator

import attrs
import numpy as np

from id3.arrays import Floats, Ints, key_type, narrowest, owners, runs_of, stably_sorted
from id3.data.encode import TrainingSet
from id3.learn.histogram import (
    ColumnLayout,
    Counts,
    DenseHistogram,
    Histograms,
    LabelTotals,
    UnitHistogram,
    histogram_of,
)

_CELLS_AT_ONCE = 100_000  # about as many as stay in cache while they are counted and scored
_MOST_DENSE = 5  # counts for each row; past this, most are zero


@attrs.frozen(eq=False)
class CodeMatrix:
    """Training data that is ready for any number of fits, on any of its rows."""

    data: TrainingSet
    layout: ColumnLayout
    codes: Ints  # (rows, columns); a row's codes lie together, since rows are read in no order


def code_matrix(data: TrainingSet) -> CodeMatrix:
    """Lay the codes out as `ColumnLayout` says. Columns of like width are put side by side."""
    width = [each.numeric + each.missing + each.has_missing for each in data.features]
    order = sorted(range(len(width)), key=lambda at: (data.features[at].numeric, width[at]))
    features = [data.features[at] for at in order]
    twins = [column for column, each in enumerate(features) if each.numeric and each.has_missing]
    layout = ColumnLayout(
        features=np.array(order, np.intp),
        column=np.array(order, np.intp).argsort(),
        categorical=sum(not each.numeric for each in features),
        twins=np.array(twins, np.intp),
        missing=np.array([each.numeric + each.missing for each in features], np.intp),
        widths=[*(width[at] for at in order), *(width[order[column]] - 1 for column in twins)],
    )
    sources = [*order, *(order[column] for column in twins)]
    codes = np.empty((len(data.labels), len(sources)), narrowest(max(width, default=0)))
    missing = layout.missing.take(layout.twins)[:, None]
    step = _rows_at_once(len(sources))
    for start in range(0, len(codes), step):
        block = data.codes[sources, start : start + step].astype(codes.dtype, copy=False)
        block[layout.categorical :] += 1
        if twins:
            block[len(order) :] *= block[len(order) :] != missing
        codes[start : start + step] = block.T
    return CodeMatrix(data, layout, codes)


def _rows_at_once(columns: int) -> int:
    """How many rows of codes to turn over at a time, so that they stay in cache."""
    return max(64, _CELLS_AT_ONCE // max(columns, 1))


@attrs.frozen(eq=False)
class RowIndex:
    """What the counting of any column needs to know of each row."""

    nodes: int
    classes: int
    node: Ints  # (rows,)
    label: Ints  # (rows,) as numbered in its node
    place: Ints  # (rows,) in a flat array of shape (labels, nodes)
    weights: Floats | None  # (rows,)

    def dense_size(self, width: int) -> int:
        """How many counts a column of `width` codes has, zeros included."""
        return width * self.classes * self.nodes


def count(matrix: CodeMatrix, rows: Ints, totals: LabelTotals, pair_sizes: Ints) -> Histograms:
    """The histograms of rows that are grouped by pair. Each is counted when it is asked for."""
    layout, weights, pair_node = matrix.layout, matrix.data.weights.mass, owners(totals.spans)
    index = RowIndex(
        nodes=len(totals),
        classes=totals.classes,
        node=pair_node.repeat(pair_sizes),
        label=totals.ranks.repeat(pair_sizes),
        place=(totals.ranks * len(totals) + pair_node).repeat(pair_sizes),
        weights=None if weights is None else weights.take(rows),
    )
    codes, step = _by_column(matrix.codes, rows), max(1, _CELLS_AT_ONCE // len(rows))

    def blocks(first: int, last: int, length: int) -> Iterator[tuple[Ints, int]]:
        for start in range(first, last, length):
            block = slice(start, min(start + length, last))
            yield codes[block], max(layout.widths[block])

    categorical = blocks(0, layout.categorical, step + step % 2)  # these can be counted in twos
    numeric = blocks(layout.categorical, len(codes), step)
    return Histograms(
        totals,
        layout,
        (_counts(index, *block) for block in categorical),
        (_numeric_counts(index, *block) for block in numeric),
    )


def _by_column(codes: Ints, rows: Ints) -> Ints:
    """The codes of some rows, of shape (columns, rows)."""
    if len(rows) <= (step := _rows_at_once(codes.shape[1])):
        return codes.take(rows, axis=0).T.copy()
    turned = np.empty((codes.shape[1], len(rows)), codes.dtype)
    for start in range(0, len(rows), step):
        turned[:, start : start + step] = codes.take(rows[start : start + step], axis=0).T
    return turned


def _numeric_counts(index: RowIndex, codes: Ints, width: int) -> Counts | UnitHistogram:
    """Where each row weighs 1 and values seldom repeat, sorting the rows beats counting them."""
    if index.weights is not None or index.dense_size(width) * 4 + 1000 <= len(index.node):
        return _counts(index, codes, width)
    label_bits, code_bits = (index.classes - 1).bit_length(), (width - 1).bit_length()
    keys: Ints = codes.astype(key_type(index.nodes << (code_bits + label_bits)))
    keys <<= label_bits
    keys |= (index.node << (code_bits + label_bits) | index.label).astype(keys.dtype)
    keys.sort(axis=1)
    label = keys & ((1 << label_bits) - 1)
    keys >>= label_bits
    return UnitHistogram(1 << code_bits, keys, label)


def _counts(index: RowIndex, codes: Ints, width: int) -> Counts:
    """Memory grows with the rows, and not with nodes x codes x labels."""
    size = index.dense_size(width)
    if size <= _MOST_DENSE * len(index.node):
        return DenseHistogram(_dense(index, codes, width))
    base = index.node * (width * index.classes) + index.label
    keys = _keys(codes, index.classes, base, size, key_type(len(codes) * size))
    if index.weights is None:
        keys.sort()
        starts, weight = runs_of(keys)
    else:
        keys, order = stably_sorted(keys, len(codes) * size)
        starts, _ = runs_of(keys)
        weight = np.add.reduceat(np.tile(index.weights, len(codes)).take(order), starts)
    return histogram_of(keys.take(starts), weight, width, index.classes)


def _dense(index: RowIndex, codes: Ints, width: int) -> Ints:
    shape = index.classes, index.nodes
    if len(codes) % 2 == 0 and index.dense_size(width**2) * 4 + 2000 < len(index.node):
        # While rows far outnumber counts, two columns are counted as one, and then summed apart.
        both = codes[::2].astype(narrowest(width**2)) * width + codes[1::2]
        joint = _dense(index, both, width**2).reshape(-1, width, width, *shape)
        counts = np.stack([joint.sum(axis=2), joint.sum(axis=1)], axis=1)
    else:
        size, weights = index.dense_size(width), index.weights
        keys = _keys(codes, index.dense_size(1), index.place, size, np.intp)
        counts = np.zeros(len(codes) * size, np.intp if weights is None else np.float64)
        np.add.at(counts, keys, 1 if weights is None else np.tile(weights, len(codes)))
    return counts.reshape(len(codes), width, *shape)


def _keys(codes: Ints, stride: int, base: Ints, size: int, dtype: type) -> Ints:
    """Each cell's place in a flat array that has `size` counts for each column."""
    keys: Ints = codes.astype(dtype)
    keys *= stride
    keys += base.astype(dtype, copy=False)
    if len(codes) > 1:
        keys += np.arange(0, len(codes) * size, size, dtype=dtype)[:, None]
    return keys.ravel()
