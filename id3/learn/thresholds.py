"""Splits of a number at a threshold.

Codes count from 1 here. Missing cells have the highest code, so that they go right, and the cut
just before them is `IsMissing`. A feature that has any is tried again with the code 0 for them, so
that they go left.
"""

import numpy as np

from id3.arrays import Bools, Ints, key_type
from id3.learn.counting import cells
from id3.learn.offers import Judge, Offers
from id3.learn.sweep import Cuts, Ruler, best_cuts, by_label, cut_cells, ruler_for, sides


def threshold_offers(judge: Judge, codes: Ints, width: int, ruler: Ruler | None) -> Offers:
    """Find the best threshold of each of some numeric features, at every node.

    With a `ruler` the rows are swept one by one. Without, those of one value are counted first.
    """
    front = judge.front
    if ruler:
        cuts, values, scale = _cut_rows(judge, codes, width, ruler)
    else:
        found = cells(front, codes, width)
        values, scale = found.segment * width + found.code, width
        cuts = cut_cells(judge, found, _gaps(values, found.code))
    shape = (len(codes), -1)
    low = values.take(cuts.item) % scale
    high = values.take(cuts.item + 1, mode="clip") % scale
    naming = 0 if cuts.tried is None else np.log2(np.maximum(cuts.tried, 1)).reshape(shape)
    gain, information = cuts.gain.reshape(shape), cuts.information.reshape(shape)
    return Offers(gain, information, naming, low.reshape(shape), high.reshape(shape))


def row_ruler(judge: Judge, width: int) -> Ruler | None:
    """The ruler that all features share where each row weighs 1, unless counting is quicker."""
    front = judge.front
    if front.weights is not None or front.grid_size(width) * 4 + 1000 <= len(front.node):
        return None
    order = front.pair_ranks.argsort(kind="stable")
    node_totals = front.totals.repeat(front.level.spans).take(order)
    pairs = sides(front.level.pair_sizes.take(order), node_totals, None)
    return ruler_for(judge, sides(front.sizes, front.totals, None), pairs)


def _cut_rows(judge: Judge, codes: Ints, width: int, ruler: Ruler) -> tuple[Cuts, Ints, int]:
    """Sort rows by node and value. Each key carries its row's label in its low bits."""
    front = judge.front
    label_bits, code_bits = (front.classes - 1).bit_length(), (width - 1).bit_length()
    keys: Ints = codes.astype(key_type(len(front.sizes) << (code_bits + label_bits)))
    keys <<= label_bits
    keys |= (front.node << (code_bits + label_bits) | front.label).astype(keys.dtype)
    keys.sort(axis=1)
    order = by_label(keys & ((1 << label_bits) - 1), front.classes)
    keys >>= label_bits
    gaps = _gaps(keys.ravel(), keys.ravel() & ((1 << code_bits) - 1)).reshape(keys.shape)
    return best_cuts(judge, ruler, order, gaps), keys, 1 << code_bits


def _gaps(values: Ints, codes: Ints) -> Bools:
    """Where a threshold can stand: after an item that is not missing, and before another value."""
    gaps: Bools = codes != 0
    gaps[:-1] &= values[1:] != values[:-1]
    return gaps
