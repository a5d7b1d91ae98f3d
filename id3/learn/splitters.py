"""Each kind of split: how to score it from counts, send rows down it, and write it as a test.

A *splitter* takes a level's histograms, and finds the best split of each of its features at every
node. Each feature has exactly one splitter, and `splitters_for` gives them in the order of their
columns. So a new kind of split is a splitter and its `Splits`, which take the place of another in
`splitters_for`; and, if no test can say it yet, a new `Test` in `tree/routing.py`.

`Splits` cover every node of a level. For a node that chose another kind, they get the first feature
and the code 0, and what they give is not used.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import reduce
from typing import Any, NamedTuple, Protocol, TypeAlias

import attrs
import numpy as np

from id3.arrays import (
    Bools,
    Floats,
    Ints,
    concatenated,
    narrowest,
    owners,
    places,
    runs_of,
    stably_sorted,
)
from id3.learn.bounds import Bounds, features_cut
from id3.learn.config import Config
from id3.learn.factory import NodeFactory
from id3.learn.histogram import (
    ColumnLayout,
    Counts,
    DenseHistogram,
    Histogram,
    Histograms,
    LabelTotals,
    UnitHistogram,
)
from id3.learn.scoring import NO_SPLIT, Scoring
from id3.learn.sweep import SweepPlan, best_cuts, by_label, cut_histogram, unit_plan
from id3.tree.counts import TIE
from id3.tree.routing import IsMissing, Test


class Branching(NamedTuple):
    """Some nodes that have been split, and what their rows have shown."""

    nodes: Ints
    features: Iterable[int]
    taken: Iterable[tuple[int, ...]]  # the branches that have rows, and so are children
    others: Iterable[int | None]  # the child for values that the test does not know


class Splits(Protocol):
    """One whole split for each node of a level, all of one kind."""

    @property
    def column(self) -> Ints:
        """(nodes,) The column that each reads."""

    def branches(self, codes: Ints, sizes: Ints) -> Ints:
        """The branch of each row, given the nodes' rows in turn, as codes of those columns."""

    def tests(self, made: Branching, make: NodeFactory) -> Iterator[Test]:
        """The tests of some of the nodes."""


@attrs.frozen(eq=False)
class SplitScores:
    """The best split of some features at each node, as arrays of shape (features, nodes)."""

    gain: Floats
    information: Floats  # the entropy of the children's weights, for gain ratio
    naming: Floats  # the bits that name this split among those tried, for the charge
    pick: Callable[[Ints], Splits]  # the splits, given for each node a feature's place among these


Splitter: TypeAlias = Callable[[Histograms, Scoring, Bounds], SplitScores]


def splitters_for(layout: ColumnLayout, config: Config) -> Sequence[Splitter]:
    """The splitters that share out the features, in the order of their columns."""
    categorical = [best_groupings if config.group else multiway_splits] * bool(layout.categorical)
    return categorical + [best_thresholds] * (len(layout.features) > layout.categorical)


def _joined(blocks: Iterable[Sequence[Any]]) -> list[Any]:
    """Each of the blocks' results, for all their columns together."""
    return list(map(concatenated, zip(*blocks, strict=True)))


# One child for each category


@attrs.frozen(eq=False)
class MultiwaySplits:
    column: Ints

    def branches(self, codes: Ints, sizes: Ints) -> Ints:
        return codes

    def tests(self, made: Branching, make: NodeFactory) -> Iterator[Test]:
        return map(make.categories.__getitem__, zip(*made[1:], strict=False))


def multiway_splits(histograms: Histograms, scoring: Scoring, bounds: Bounds) -> SplitScores:
    totals = histograms.totals
    blocks = (_score_multiway(counts, totals, scoring, bounds) for counts in histograms.categorical)
    gain, information = _joined(blocks)
    return SplitScores(gain, information, np.zeros(gain.shape), MultiwaySplits)


def _score_multiway(
    counts: Counts, totals: LabelTotals, scoring: Scoring, bounds: Bounds
) -> tuple[Floats, Floats]:
    impurity, weight = scoring.impurity, totals.node_weights
    weights, over_labels, over_children = _sums(counts, len(totals))
    children = over_labels(weights)
    remainder = over_children(impurity.mass(children, over_labels(impurity.term(weights))))
    terms = np.add.reduceat(impurity.term(totals.weights), totals.firsts)
    gain: Floats = (impurity.mass(weight, terms) - remainder) / weight
    present = children > 0
    refused = over_children(present) < 2
    if scoring.least_weight:
        refused |= over_children(present & (children < scoring.least_weight)) > 0
    if bounds.directions:
        refused |= bounds.broken_by_categories(counts.sparse(), totals)
    gain[refused] = NO_SPLIT
    if scoring.config.criterion != "gain_ratio":
        return gain, np.zeros(gain.shape)
    return gain, (impurity.x_log_x(weight) - over_children(impurity.x_log_x(children))) / weight


_Sum: TypeAlias = Callable[[Ints], Ints]


def _sums(counts: Counts, nodes: int) -> tuple[Ints, _Sum, _Sum]:
    """The weights, how to sum them over labels, and how to sum the results to (columns, nodes)."""
    if isinstance(counts, DenseHistogram):
        return counts.counts, lambda x: x.sum(axis=2), lambda x: x.sum(axis=1)
    child_starts, _ = runs_of(counts.segment * counts.width + counts.code)
    segment_starts, _ = runs_of(counts.segment.take(child_starts))
    return (
        counts.weight,
        lambda x: np.add.reduceat(x, child_starts),
        lambda x: np.add.reduceat(x, segment_starts).reshape(-1, nodes),
    )


# Two groups of categories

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
    gain, information, sizes, codes, upper = _joined(blocks)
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


# A threshold on a number


@attrs.frozen(eq=False)
class ThresholdSplits:
    column: Ints
    low: Ints  # (nodes,) the codes on either side of the cut
    high: Ints
    missing: Ints | None = None  # (nodes,) the branch of missing cells, or -1 if a node has none
    apart: Bools | None = None  # (nodes,) whether the cut parts those from all other cells

    def branches(self, codes: Ints, sizes: Ints) -> Ints:
        above = codes > self.low.repeat(sizes)
        return above if self.apart is None else above ^ self.apart.repeat(sizes)  # missing first

    def tests(self, made: Branching, make: NodeFactory) -> Iterator[Test]:
        low, high = ((codes.take(made.nodes) - 1).tolist() for codes in (self.low, self.high))
        cuts = zip(made.features, low, high, made.others, strict=False)
        if self.missing is None or self.apart is None:
            return map(make.threshold.__getitem__, cuts)
        sides = self.missing.take(made.nodes).tolist(), self.apart.take(made.nodes).tolist()
        return (
            IsMissing() if apart else make.threshold[cut if missing < 0 else (*cut[:3], missing)]
            for cut, missing, apart in zip(cuts, *sides, strict=True)
        )


def best_thresholds(histograms: Histograms, scoring: Scoring, bounds: Bounds) -> SplitScores:
    """Cut each number where it gains most, with its missing cells on the better side.

    The cut just before missing cells that go right is `IsMissing`.
    """
    layout, nodes = histograms.layout, np.arange(len(histograms.totals))
    gain, information, naming, low, high, *highest = _joined(
        _cut_numbers(histograms, scoring, bounds)
    )

    def cut(column: Ints) -> ThresholdSplits:
        return ThresholdSplits(column + layout.categorical, low[column, nodes], high[column, nodes])

    if not len(layout.twins):
        return SplitScores(gain, information, naming, cut)
    better = _better_twins(layout, gain, low)

    def cut_with_missing(place: Ints) -> ThresholdSplits:
        column, missing = better[place, nodes], layout.missing.take(place + layout.categorical)
        splits, goes_right = cut(column), column == place
        branch = np.where(highest[0][place, nodes] == missing, goes_right, -1)
        return attrs.evolve(splits, missing=branch, apart=goes_right & (splits.high == missing))

    naming = naming[: len(better)]
    return SplitScores(gain[better, nodes], information[better, nodes], naming, cut_with_missing)


def _better_twins(layout: ColumnLayout, gain: Floats, low: Ints) -> Ints:
    """The column that speaks for each feature: on a tie, the lower threshold, then missing left."""
    features = len(layout.features) - layout.categorical
    right, left = layout.twins - layout.categorical, np.arange(features, len(gain))
    lead = gain[left] - gain[right]
    goes_left = (lead > TIE) | ((lead >= -TIE) & (low[left] <= low[right]))
    better = np.arange(features)[:, None].repeat(gain.shape[1], axis=1)
    better[right] = np.where(goes_left, left[:, None], right[:, None])
    return better


def _cut_numbers(histograms: Histograms, scoring: Scoring, bounds: Bounds) -> Iterator[list[Any]]:
    """For each block: scores, the codes on either side of the cut, and with twins the highest."""
    totals, first = histograms.totals, histograms.layout.categorical
    plan: SweepPlan | None = None
    for counts in histograms.numeric:
        if isinstance(counts, UnitHistogram) and not bounds.directions:
            plan, values, width = plan or unit_plan(totals, scoring), counts.value, counts.width
            boundaries = _boundaries(values.ravel(), values.ravel() & (width - 1))
            cuts = best_cuts(plan, by_label(counts.label, totals.classes), boundaries, scoring)
        else:
            sparse = counts.sparse()
            values, width = sparse.segment * sparse.width + sparse.code, sparse.width
            boundaries = _boundaries(values, sparse.code)
            if bounds.directions:
                features = features_cut(sparse, first, histograms.layout, len(totals))
                boundaries &= bounds.allowed_cuts(sparse, totals, features)
            cuts = cut_histogram(sparse, boundaries, totals, scoring)
        first += cuts.gain.size // len(totals)
        items = [cuts.item, cuts.item + 1]
        if len(histograms.layout.twins):
            items.append(np.tile(cuts.sizes, len(cuts.item)).cumsum() - 1)
        codes = [values.take(item, mode="clip") % width for item in items]
        shape = -1, len(totals)
        yield [each.reshape(shape) for each in (cuts.gain, cuts.information, cuts.naming, *codes)]


def _boundaries(values: Ints, codes: Ints) -> Bools:
    """Where a threshold can stand: after a count of present cells, and before another value."""
    boundaries: Bools = codes != 0
    boundaries[:-1] &= values[1:] != values[:-1]
    return boundaries
