"""Which feature each node splits on. Arrays here have a row for each feature, unless they say."""

import attrs
import numpy as np

from id3.learn.candidates import Candidates
from id3.learn.groups import group_offers
from id3.learn.multiway import multiway_offers
from id3.learn.offers import Judge
from id3.learn.thresholds import row_ruler, threshold_offers
from id3.table.columns import Bools, Floats, Ints
from id3.tree.counts import TIE


@attrs.frozen(eq=False)
class Choices:
    """What each node of a level has chosen."""

    splits: Bools  # (nodes,) whether it splits at all; if not, the rest means nothing
    feature: Ints  # (nodes,)
    column: Ints  # (nodes,) the feature's column, or its twin
    low: Ints  # (nodes,) for a threshold, the column's codes on either side of it
    high: Ints  # (nodes,)
    standing: Floats | None  # (features, nodes) what the node's children inherit


def choose(judge: Judge, candidates: Candidates, standing: Floats | None) -> Choices:
    """Give each node its best feature; of those that tie, the first.

    `standing`, from 0 to 1, is how well each feature did at each node's ancestors.
    """
    config = judge.config
    gains, informations, namings, lows, highs = _all_offers(judge, candidates)
    nodes = np.arange(gains.shape[1])
    if candidates.has_twins:
        columns = _better_twins(candidates, gains, lows)
        index: tuple[Ints, ...] = columns, nodes
    else:
        index = (candidates.column,)
    gain = gains[index]
    if config.charge:
        gain -= namings[candidates.column] / judge.front.totals
    eligible = gain >= config.min_gain - TIE
    merit = gain if standing is None else gain + standing * (config.memory / judge.front.totals)
    if config.criterion == "gain_ratio":
        average = (merit * eligible).sum(axis=0) / np.maximum(eligible.sum(axis=0), 1)
        eligible &= merit >= average - TIE
        merit = merit.clip(0) / np.maximum(informations[index], TIE)
    best = (merit * eligible).max(axis=0)
    winners = eligible & (merit >= best - TIE)
    feature = winners.argmax(axis=0)
    column = columns[feature, nodes] if candidates.has_twins else candidates.column.take(feature)
    if standing is not None:
        standing = (standing + (gain > TIE) * gain / np.maximum(gain.max(axis=0), TIE)) / 2
    chosen = column, nodes
    return Choices(winners[feature, nodes], feature, column, lows[chosen], highs[chosen], standing)


def _all_offers(judge: Judge, candidates: Candidates) -> tuple[Floats, Floats, Floats, Ints, Ints]:
    """The fields of `Offers` for all columns together."""
    codes = candidates.of_rows(judge.front.level.rows)
    shape = len(codes), len(judge.front.sizes)
    gain, information, naming = np.empty((3, *shape))
    low, high = np.empty((2, *shape), codes.dtype)
    categorical_offers = group_offers if judge.config.group else multiway_offers
    ruler = None
    for block in candidates.blocks(codes.shape[1]):
        width = candidates.widths[block.stop - 1]
        if block.start < candidates.categorical:
            offers = categorical_offers(judge, codes[block], width)
        else:
            ruler = ruler or row_ruler(judge, width)
            offers = threshold_offers(judge, codes[block], width, ruler)
        gain[block], information[block] = offers.gain, offers.information
        naming[block] = offers.naming
        low[block], high[block] = offers.low, offers.high
    return gain, information, naming, low, high


def _better_twins(candidates: Candidates, gains: Floats, lows: Ints) -> Ints:
    """The column that speaks for each feature: on a tie, the lower threshold, then missing left."""
    right, left = candidates.column, candidates.twin
    lead = gains[left] - gains[right]
    goes_left = (lead > TIE) | ((lead >= -TIE) & (lows[left] <= lows[right]))
    return np.where(goes_left, left[:, None], right[:, None])
