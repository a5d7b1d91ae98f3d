"""Which feature each node splits on. Arrays are of shape (features, nodes), unless they say."""

import attrs
import numpy as np

from id3.arrays import Bools, Floats, Ints
from id3.learn.candidates import Candidates
from id3.learn.groups import group_offers
from id3.learn.multiway import multiway_offers
from id3.learn.offers import Judge
from id3.learn.thresholds import row_ruler, threshold_offers
from id3.tree.counts import TIE

_LARGE_NODE = 1 / 128  # of all the training weight; a smaller node must pay more than its charge
_GROUPING_SLACK = 2  # bits of its charge that a grouping in a larger node may leave unpaid


@attrs.frozen(eq=False)
class Memory:
    """How well each feature has done, from 0 to 1."""

    standing: Floats  # at each node's ancestors
    hindsight: Floats  # (features, 1) in an earlier tree

    def of(self, nodes: Ints) -> "Memory":
        return Memory(self.standing.take(nodes, axis=1), self.hindsight)


@attrs.frozen(eq=False)
class Choices:
    """What each node of a level has chosen."""

    splits: Bools  # (nodes,) whether it splits at all; if not, the rest means nothing
    feature: Ints  # (nodes,)
    column: Ints  # (nodes,) the feature's column, or its twin
    low: Ints  # (nodes,) for a threshold, the column's codes on either side of it
    high: Ints  # (nodes,)
    memory: Memory | None  # what the node's children inherit


def choose(judge: Judge, candidates: Candidates, memory: Memory | None) -> Choices:
    """Give each node its best feature; of those that tie, the first."""
    config, totals = judge.config, judge.front.totals
    gains, informations, namings, lows, highs = _all_offers(judge, candidates)
    nodes = np.arange(len(totals))
    columns = _better_twins(candidates, gains, lows) if candidates.has_twins else None
    of_features = candidates.column if columns is None else (columns, nodes)

    merit = gains[of_features]
    eligible = merit >= config.min_gain - TIE
    if config.charge:
        merit -= namings[candidates.column] / totals
        eligible &= merit + _slack(judge, candidates) / totals >= -TIE
    if memory:
        credit = np.maximum(memory.standing, memory.hindsight) * (config.memory / totals)
        memory = _updated(memory, merit * eligible, least=2 * config.memory / totals)
        merit += credit
    if config.criterion == "gain_ratio":
        average = (merit * eligible).sum(axis=0) / np.maximum(eligible.sum(axis=0), 1)
        eligible &= merit >= average - TIE
        merit = np.where(merit > 0, merit / np.maximum(informations[of_features], TIE), merit)

    merit[~eligible] = -np.inf
    best = merit.max(axis=0)
    feature = (merit >= best - TIE).argmax(axis=0)
    column = candidates.column.take(feature) if columns is None else columns[feature, nodes]
    chosen = column, nodes
    return Choices(best > -np.inf, feature, column, lows[chosen], highs[chosen], memory)


def _all_offers(judge: Judge, candidates: Candidates) -> tuple[Floats, Floats, Floats, Ints, Ints]:
    """The fields of `Offers` for all columns together, each of shape (columns, nodes)."""
    codes = candidates.of_rows(judge.front.level.rows)
    shape = len(codes), len(judge.front.sizes)
    gain, information, naming = np.empty(shape), np.empty(shape), np.empty(shape)
    low, high = np.empty(shape, codes.dtype), np.empty(shape, codes.dtype)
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
        naming[block], low[block], high[block] = offers.naming, offers.low, offers.high
    return gain, information, naming, low, high


def _better_twins(candidates: Candidates, gains: Floats, lows: Ints) -> Ints:
    """The column that speaks for each feature: on a tie, the lower threshold, then missing left."""
    right, left = candidates.column, candidates.twin
    lead = gains[left] - gains[right]
    goes_left = (lead > TIE) | ((lead >= -TIE) & (lows[left] <= lows[right]))
    return np.where(goes_left, left[:, None], right[:, None])


def _slack(judge: Judge, candidates: Candidates) -> Floats:
    """The bits by which a split may fall short of its charge, or if negative must exceed it.

    The smaller a node, the more there are of its size, and the more of them gain by chance. In a
    large one, a grouping that gains little may still uncover an interaction.
    """
    by_size = np.log2(judge.front.totals) - np.log2(judge.training_weight * _LARGE_NODE)
    return np.minimum(by_size, _GROUPING_SLACK * ~candidates.numeric[:, None])  # type: ignore[no-any-return]


def _updated(memory: Memory, gain: Floats, least: Floats) -> Memory:
    """Blend in each feature's gain as a share of the best, or of `least` if all are slight."""
    share = np.maximum(gain, 0) / np.maximum(gain.max(axis=0), least)
    return Memory((memory.standing + share) / 2, memory.hindsight)
