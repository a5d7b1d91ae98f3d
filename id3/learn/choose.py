"""Which feature each node splits on."""

import attrs
import numpy as np

from id3.learn.candidates import Candidates
from id3.learn.groups import best_groupings
from id3.learn.multiway import multiway_offers
from id3.learn.offers import Judge
from id3.learn.thresholds import row_ruler, threshold_offers
from id3.table.columns import Bools, Floats, Ints
from id3.tree.counts import TIE


@attrs.frozen(eq=False)
class Board:
    """Every column's offers, of shape (columns, nodes), and the column that speaks for each feature."""

    gain: Floats
    information: Floats
    low: Ints
    high: Ints
    column: Ints  # (features, nodes)


@attrs.frozen(eq=False)
class Choices:
    """Arrays of shape (nodes,)."""

    splits: Bools  # whether the node splits at all
    feature: Ints
    column: Ints
    low: Ints  # for a threshold, the column's codes on either side of it
    high: Ints


def choose(judge: Judge, candidates: Candidates) -> Choices:
    gain, information, low, high = all_offers(judge, candidates)
    nodes = np.arange(gain.shape[1])
    ratio = judge.config.criterion == "gain_ratio"
    first = candidates.column_of
    merit = gain.take(first, axis=0)
    if ratio:
        spread = information.take(first, axis=0)
    left = None
    if len(candidates.twins):
        a, b = first.take(candidates.twinned), candidates.twins
        lead = gain[b] - gain[a]
        left = np.zeros(merit.shape, bool)
        left[candidates.twinned] = use = (lead > TIE) | ((lead >= -TIE) & (low[b] <= low[a]))
        merit[candidates.twinned] = np.where(use, gain[b], gain[a])
        if ratio:
            spread[candidates.twinned] = np.where(use, information[b], information[a])
    least = judge.config.min_gain - TIE
    if ratio:
        eligible = merit >= least
        average = (merit * eligible).sum(axis=0) / np.maximum(eligible.sum(axis=0), 1)
        merit = np.where(
            eligible & (merit >= average - TIE), merit / np.maximum(spread, TIE), -np.inf
        )
        best = merit.max(axis=0)
        splits = best > -np.inf
        floor = best - TIE
    else:
        best = merit.max(axis=0)
        splits = best >= least
        floor = np.maximum(best - TIE, least)
    feature = (merit >= floor).argmax(axis=0)
    column = first.take(feature)
    if left is not None:
        twin_of = first.copy()
        twin_of[candidates.twinned] = candidates.twins
        column = np.where(left[feature, nodes], twin_of.take(feature), column)
    return Choices(splits, feature, column, low[column, nodes], high[column, nodes])


def all_offers(judge: Judge, candidates: Candidates):
    rows = judge.front.level.rows
    codes = candidates.of_rows(rows)
    shape = (len(codes), len(judge.front.sizes))
    gain, information = np.empty(shape), np.empty(shape)
    low, high = np.zeros(shape, codes.dtype), np.zeros(shape, codes.dtype)
    ruler = []

    def get_ruler():
        if not ruler:
            ruler.append(row_ruler(judge))
        return ruler[0]

    for block in candidates.blocks(len(rows)):
        width = candidates.widths[block.stop - 1]
        if block.start >= candidates.categorical:
            offers = threshold_offers(judge, codes[block], width, get_ruler)
            low[block], high[block] = offers.low, offers.high
        elif judge.config.group:
            offers = best_groupings(judge, codes[block], width).offers
        else:
            offers = multiway_offers(judge, codes[block], width)
        gain[block] = offers.gain
        if offers.information is not None:
            information[block] = offers.information
    return gain, information, low, high
