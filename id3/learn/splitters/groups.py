"""Two groups of categories."""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce
from typing import TypeAlias

import attrs
import numpy as np

from id3.arrays import (
    Bools,
    Floats,
    Ints,
    narrowest,
    owners,
    places,
    runs_of,
    stably_sorted,
)
from id3.learn.bounds import Bounds
from id3.learn.factory import NodeFactory
from id3.learn.histogram import (
    Histogram,
    Histograms,
    LabelTotals,
)
from id3.learn.scoring import NO_SPLIT, Scoring
from id3.learn.splitters.splits import Branching, SplitScores, joined
from id3.learn.sweep import cut_histogram
from id3.tree.counts import TIE
from id3.tree.routing import Test

_ORDERS = 3
_SHARE_STEPS = 2**24  # shares are compared at this resolution, and equal ones go by value


@attrs.frozen(eq=False)
class GroupSplits:
    column: Ints
    codes: Ints  # (categories,) those that occur in each node: its first group, then its second
    ends: Ints  # (2 * nodes + 1,) where the groups start and end

    def branches(self, codes: Ints, sizes: Ints) -> Ints:
        width = int(self.codes.max()) + 1
        node, second = np.divmod(owners(np.diff(self.ends)), 2)
        keys = np.arange(0, len(sizes) * width, width).repeat(sizes) + codes
        return np.isin(keys, (node * width + self.codes)[second == 1])

    def tests(self, made: Branching, make: NodeFactory) -> Iterator[Test]:
        codes, ends = tuple(self.codes.tolist()), self.ends.tolist()
        for node, feature, others in zip(
            made.nodes.tolist(), made.features, made.others, strict=False
        ):
            start, middle, end = ends[2 * node : 2 * node + 3]
            yield make.categories[feature, (codes[start:middle], codes[middle:end]), others]


def best_groupings(histograms: Histograms, scoring: Scoring, bounds: Bounds) -> SplitScores:
    """Put categories in order by their share of one label, and cut that order like a number.

    With two labels the best of all groupings is among those cuts. With more, each of the node's
    three heaviest labels gives an order. So the cost is that of a few sorts.
    """
    totals, nodes = histograms.totals, len(histograms.totals)
    labels = list(_sorting_labels(totals))
    blocks = (
        _group(counts.sparse(), labels, totals, scoring, bounds)
        for counts in histograms.categorical
    )
    gain, information, sizes, codes, upper = joined(blocks)
    free = np.maximum(sizes - 1.0, 1)
    naming = free + np.log2(1 - np.exp2(-free))  # k categories can be divided 2**(k - 1) - 1 ways

    def pick(column: Ints) -> GroupSplits:
        segment = column * nodes + np.arange(nodes)
        size = sizes.take(segment)
        first = (sizes.cumsum().take(segment) - size).repeat(size)
        category = first + places(size)
        group = 2 * owners(size) + (upper.take(category) != upper.take(first))
        ends = np.bincount(group + 1, minlength=2 * nodes + 1).cumsum()
        return GroupSplits(column, codes.take(category.take(group.argsort(kind="stable"))), ends)

    shape = (-1, nodes)
    return SplitScores(gain.reshape(shape), information.reshape(shape), naming.reshape(shape), pick)


@attrs.frozen(eq=False)
class CategoryTotals:
    """The categories that occur in each segment of a histogram, in order of value."""

    category: Ints  # (counts,)
    starts: Ints  # (categories,) the first count of each
    segment: Ints  # (categories,)
    weight: Ints  # (categories,)


_Grouping: TypeAlias = tuple[Floats, Floats, Bools]  # gain, information, each category's group


def _group(
    counts: Histogram, labels: list[Ints], totals: LabelTotals, scoring: Scoring, bounds: Bounds
) -> tuple[Floats, Floats, Ints, Ints, Bools]:
    """Each segment's gain, information and number of categories; each category's code and group."""
    starts, sizes = runs_of(counts.segment * counts.width + counts.code)
    weight = np.add.reduceat(counts.weight, starts)
    categories = CategoryTotals(owners(sizes), starts, counts.segment.take(starts), weight)

    def better(old: _Grouping, new: _Grouping) -> _Grouping:
        wins = new[0] > old[0] + TIE
        upper = np.where(wins.take(categories.segment), new[2], old[2])
        return np.where(wins, new[0], old[0]), np.where(wins, new[1], old[1]), upper

    cuts = (_cut_by_share(counts, categories, label, totals, scoring, bounds) for label in labels)
    gain, information, upper = reduce(better, cuts)
    firsts, spans = runs_of(categories.segment)
    if least := max(scoring.least_weight, 2 * scoring.row * (1 - TIE) * scoring.config.charge):
        # Categories that are all rare, as an id's are, can be grouped to fit any labels.
        gain[np.maximum.reduceat(weight, firsts) < least] = NO_SPLIT
    codes = counts.code.take(starts).astype(narrowest(counts.width))
    return gain, information, spans, codes, upper


def _sorting_labels(totals: LabelTotals) -> Iterator[Ints]:
    """For each order, the label that each node sorts by. A node of two labels needs only one."""
    by_weight = totals.ranks.take(np.lexsort((-totals.weights, owners(totals.spans))))
    for order in range(_ORDERS if totals.classes > 2 else 1):
        yield by_weight.take(totals.firsts + order * (totals.spans > 2))


def _cut_by_share(
    counts: Histogram,
    categories: CategoryTotals,
    label: Ints,
    totals: LabelTotals,
    scoring: Scoring,
    bounds: Bounds,
) -> _Grouping:
    """Sort each segment's categories by their share of its node's `label`, and cut there."""
    segments = int(categories.segment[-1]) + 1
    wanted = counts.label == np.tile(label, segments // len(label)).take(counts.segment)
    share = np.add.reduceat(counts.weight * wanted, categories.starts) / categories.weight
    steps = (share * _SHARE_STEPS + 0.5).astype(int)
    keys = categories.segment * np.int64(2 * _SHARE_STEPS) + steps
    _, order = stably_sorted(keys, segments * 2 * _SHARE_STEPS)
    rank = np.empty(len(order), np.intp)
    rank[order] = np.arange(len(order))
    ranks, moved = stably_sorted(rank.take(categories.category), len(rank))
    by_share = Histogram(
        len(rank), counts.segment, ranks, counts.label.take(moved), counts.weight.take(moved)
    )
    boundaries = np.append(ranks[1:] != ranks[:-1], True)
    if bounds.directions:
        boundaries &= bounds.allowed_cuts(by_share, totals)
    cuts = cut_histogram(by_share, boundaries, totals, scoring)
    upper = rank > ranks.take(cuts.item[0]).take(categories.segment)
    return cuts.gain[0], cuts.information[0], upper
