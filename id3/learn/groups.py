"""Splits of categories into two groups.

Categories are put in order by their share of one label, and that order is cut like a number. With
two labels the best of all groupings is among those cuts. With more, each of the node's three
heaviest labels gives an order. So the cost is that of a few sorts.
"""

from collections.abc import Iterator
from functools import reduce

import attrs
import numpy as np

from id3.arrays import Bools, Floats, Ints, owners, runs_of, stably_sorted
from id3.learn.counting import Cells, Front, cells
from id3.learn.offers import NO_OFFER, Judge, Offers
from id3.learn.sweep import cut_cells
from id3.tree.counts import TIE

_ORDERS = 3
_SHARE_STEPS = 2**24  # shares are compared at this resolution, and equal ones go by value


@attrs.frozen(eq=False)
class Census:
    """The categories that occur in each segment, in order of value."""

    cells: Cells
    category: Ints  # (cells,)
    starts: Ints  # (categories,) the first cell of each
    segment: Ints  # (categories,)
    weight: Ints  # (categories,)


@attrs.frozen(eq=False)
class Grouping:
    """A way to divide each segment's categories."""

    gain: Floats  # (segments,)
    information: Floats  # (segments,)
    upper: Bools  # (categories,) which group each is in


def group_offers(judge: Judge, codes: Ints, width: int) -> Offers:
    """Score the best grouping of each of some categorical features, at every node."""
    census = census_of(judge.front, codes, width)
    best = best_grouping(judge, census)
    shape = (len(codes), -1)
    gain = best.gain.reshape(shape)
    starts, categories = runs_of(census.segment)
    free = np.maximum(categories - 1.0, 1).reshape(shape)
    naming = free + np.log2(1 - np.exp2(-free))  # k categories can be divided 2**(k - 1) - 1 ways
    if least := max(judge.least_weight, 2 * (1 - TIE) * judge.config.charge):
        # Categories that are all rare, as an id's are, can be grouped to fit any labels.
        gain[(np.maximum.reduceat(census.weight, starts) < least).reshape(shape)] = NO_OFFER
    return Offers(gain, best.information.reshape(shape), naming)


def census_of(front: Front, codes: Ints, width: int) -> Census:
    found = cells(front, codes, width)
    starts, sizes = runs_of(found.segment * width + found.code)
    weight = np.add.reduceat(found.weight, starts)
    return Census(found, owners(sizes), starts, found.segment.take(starts), weight)


def best_grouping(judge: Judge, census: Census) -> Grouping:
    """The best cut of any order; the earliest order's, where they tie."""

    def better(old: Grouping, new: Grouping) -> Grouping:
        wins = new.gain > old.gain + TIE
        return Grouping(
            np.where(wins, new.gain, old.gain),
            np.where(wins, new.information, old.information),
            np.where(wins.take(census.segment), new.upper, old.upper),
        )

    return reduce(better, (_cut_by(judge, census, label) for label in _heaviest(judge.front)))


def _heaviest(front: Front) -> Iterator[Ints]:
    """For each order, the label that each node sorts by. A node of two labels needs only one."""
    spans = front.level.spans
    by_weight = front.pair_ranks.take(np.lexsort((-front.level.pair_weights, owners(spans))))
    for order in range(_ORDERS if front.classes > 2 else 1):
        yield by_weight.take(front.firsts + order * (spans > 2))


def _cut_by(judge: Judge, census: Census, label: Ints) -> Grouping:
    """Sort each segment's categories by their share of its node's `label`, and cut there."""
    found, segments = census.cells, int(census.segment[-1]) + 1
    wanted = found.label == np.tile(label, segments // len(label)).take(found.segment)
    share = np.add.reduceat(found.weight * wanted, census.starts) / census.weight
    keys = census.segment * np.int64(2 * _SHARE_STEPS) + (share * _SHARE_STEPS + 0.5).astype(int)
    _, order = stably_sorted(keys, segments * 2 * _SHARE_STEPS)
    rank = np.empty(len(order), np.intp)
    rank[order] = np.arange(len(order))
    ranks, moved = stably_sorted(rank.take(census.category), len(rank))
    reordered = Cells(found.segment, ranks, found.label.take(moved), found.weight.take(moved))
    cuts = cut_cells(judge, reordered, np.append(ranks[1:] != ranks[:-1], True))
    upper = rank > ranks.take(cuts.item[0]).take(census.segment)
    return Grouping(cuts.gain[0], cuts.information[0], upper)
