"""The tests that the search may ask, and the rows in the form that it counts.

A feature's tests cut its values into *bins*, whose values no test tells apart. Rows that agree in
their label and in every bin become one, and stand in sorted order. So the search sees the same
table whatever the order of the rows, and whether they were copied or had `repeats`.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, islice
from typing import Any, TypeAlias

import attrs
import numpy as np

from id3.arrays import Bools, Floats, Ints, narrowest, owners
from id3.learn.bounds import root_bounds
from id3.learn.monotone import Direction
from id3.learn.partition import RowPartition
from id3.learn.scoring import Scoring
from id3.learn.select import choose
from id3.learn.splitters import splitters_for
from id3.learn.splitters.groups import GroupSplits
from id3.learn.splitters.splits import Splits, SplitScores
from id3.learn.splitters.thresholds import ThresholdSplits
from id3.tree.counts import TIE

_QUANTILES = 8  # thresholds for each number
_FEW_CATEGORIES = 5  # up to this many are grouped in every way
_LONE_CATEGORIES = 16  # of more, the heaviest are each set against the rest
_GREEDY_LEVELS = 5  # at whose nodes the best features add their best splits
_BEST_AT_NODE = 6
_MOST_FEATURES = 48  # of more, those that gain the most at any of those nodes are kept

RowSet: TypeAlias = int  # bit `i` is set if the pool's row `i` is in the set


@attrs.frozen(eq=False)
class FeatureTests:
    """All the tests of one feature."""

    feature: int
    bin_of: Ints  # (codes,)
    left: Bools  # (bins, tests) whether a test sends a bin left


@attrs.frozen(eq=False)
class Pool:
    """Two-way tests, numbered feature by feature, and the distinct rows."""

    features: Sequence[FeatureTests]
    owner: Ints  # (tests,) the place of each in `features`
    bins: Ints  # (features, rows)
    labels: Ints  # (rows,)
    weights: Floats  # (rows,)
    classes: int
    lefts: Sequence[RowSet]  # (tests,) the rows that each sends left
    rising: Bools  # (directions, tests) whether a test must raise the odds of a direction's label

    @property
    def all_rows(self) -> RowSet:
        return (1 << len(self.labels)) - 1

    def count(self, row_sets: Sequence[RowSet]) -> Floats:
        """What each test sends each way, of shape (labels, 2, row sets, tests)."""
        each = [_members(row_set, len(self.labels)) for row_set in row_sets]
        rows, sizes = np.concatenate(each), np.array(list(map(len, each)))
        pairs, weights = self.classes * len(each), self.weights.take(rows)
        pair = self.labels.take(rows) * len(each) + owners(sizes)
        sides = []
        for tests, bins in zip(self.features, self.bins, strict=True):
            keys = np.multiply(bins.take(rows), pairs, dtype=np.intp) + pair
            histogram = np.bincount(keys, weights, len(tests.left) * pairs).reshape(-1, pairs)
            sides.append(histogram.T @ np.array([tests.left, ~tests.left], np.float64))
        counts: Ints = np.concatenate(sides, axis=2).reshape(2, self.classes, len(each), -1)
        return counts.swapaxes(0, 1)

    def goes_left(self, test: int) -> tuple[int, Bools]:
        """A test's feature, and for each of its codes whether it goes left."""
        tests = self.features[place := self.owner.item(test)]
        return tests.feature, tests.left[tests.bin_of, test - self.owner.searchsorted(place)]


def _members(row_set: RowSet, rows: int) -> Ints:
    packed = np.frombuffer(row_set.to_bytes(rows // 8 + 1, "little"), np.uint8)
    return np.unpackbits(packed, bitorder="little").view(bool).nonzero()[0]


def _row_set(chosen: Bools) -> RowSet:
    return int.from_bytes(np.packbits(chosen, bitorder="little").tobytes(), "little")


def pool_for(root: RowPartition, scoring: Scoring) -> Pool | None:
    """Tests that cover each feature evenly, and those that greedy growth finds. None if none."""
    data, rows = root.matrix.data, root.rows
    mass = np.ones(len(rows)) if data.weights.mass is None else data.weights.mass.take(rows)
    gains, found = _greedy_tests(root, scoring)
    features, bins = [], []
    for at in sorted((-gains).argsort(kind="stable")[:_MOST_FEATURES].tolist()):
        feature, codes = data.features[at], data.codes[at].take(rows)
        weights: Ints = np.bincount(codes, mass, feature.missing + 1)
        if np.count_nonzero(weights) > 1:
            bin_of, left = (_thresholds if feature.numeric else _groupings)(weights, found[at])
            features.append(FeatureTests(at, bin_of.astype(narrowest(len(left))), left))
            bins.append(features[-1].bin_of.take(codes))
    if not features:
        return None
    labels = data.labels.take(rows).astype(narrowest(len(data.classes)))
    table, weights = _distinct(np.array([*bins, labels]), mass)
    lefts = [
        _row_set(left.take(column))
        for tests, column in zip(features, table, strict=False)
        for left in tests.left.T
    ]
    owner = owners(np.array([tests.left.shape[1] for tests in features]))
    labels = table[-1].astype(np.intp)
    rising = np.array([_rising(features, each) for each in scoring.directions])
    return Pool(features, owner, table[:-1], labels, weights, len(data.classes), lefts, rising)


def _rising(features: Sequence[FeatureTests], direction: Direction) -> Bools:
    """Which tests are thresholds of a direction's features. Those send the lowest bin left."""
    return np.concatenate([x.left[0] & (x.feature in direction.features) for x in features])


def _distinct(table: Ints, weights: Floats) -> tuple[Ints, Floats]:
    """The distinct rows of a table of shape (columns, rows) in order, and the weight of each."""
    order = np.lexsort(table)
    table = table.take(order, axis=1)
    starts = np.append(True, (table[:, 1:] != table[:, :-1]).any(axis=0)).nonzero()[0]
    return table.take(starts, axis=1), np.add.reduceat(weights.take(order), starts)


def _thresholds(weights: Floats, found: Iterable[int]) -> tuple[Ints, Bools]:
    """A number's bins and tests, given the weight of each code and some codes to cut after.

    Missing cells have the last code and bin. They go either way at each cut, or go alone.
    """
    present = weights[:-1].nonzero()[0]
    even = present
    if len(present) > _QUANTILES + 1:
        below = weights.take(present).cumsum()
        shares = np.arange(1, _QUANTILES + 1) / (_QUANTILES + 1) * (1 - TIE)
        even = present.take(below.searchsorted(below[-1] * shares))
    lows = sorted(low for low in {*even.tolist(), *found} if low < present[-1])
    bin_of = np.append(np.searchsorted(lows, np.arange(len(weights) - 1)), len(lows) + 1)
    bins = np.arange(len(lows) + 2)[:, None]
    left, missing = bins <= np.arange(len(lows)), bins == len(lows) + 1
    return bin_of, np.hstack([missing, left | missing, left]) if weights[-1] else left


def _groupings(weights: Floats, found: Iterable[tuple[int, ...]]) -> tuple[Ints, Bools]:
    """A category's bins and tests, given the weight of each code and some groups of codes."""
    present = weights.nonzero()[0].tolist()
    if len(present) <= _FEW_CATEGORIES:
        groups = [g for size in range(1, len(present)) for g in combinations(present[1:], size)]
    else:
        heaviest = (-np.rint(weights / weights.sum() / TIE)).argsort(kind="stable")
        groups = [*zip(heaviest[: min(_LONE_CATEGORIES, len(present))].tolist()), *sorted(found)]
    left = np.zeros((len(weights), len(groups)), bool)
    for test, group in enumerate(groups):
        left[list(group), test] = True
    left, bin_of = np.unique(left, axis=0, return_inverse=True)
    return bin_of.ravel(), left


def _greedy_tests(root: RowPartition, scoring: Scoring) -> tuple[Floats, dict[int, set[Any]]]:
    """Each feature's most gain in the first levels of a greedy tree, and its best splits there."""
    layout = root.matrix.layout
    most, found = np.zeros(len(layout.features)), defaultdict[int, set[Any]](set)
    for level, kinds in islice(_greedy_levels(root, scoring), _GREEDY_LEVELS):
        share = level.totals.node_weights / scoring.training_weight
        gains = np.rint(np.concatenate([kind.gain for kind in kinds]) * share / TIE)
        most = np.maximum(most, gains.max(axis=1))
        ranks = (-gains).argsort(axis=0, kind="stable").argsort(axis=0)
        best = (ranks < _BEST_AT_NODE) & (gains > 0)  # (columns, nodes)
        places = [(kind, place) for kind in kinds for place in range(len(kind.gain))]
        for column in np.flatnonzero(best.any(axis=1)).tolist():
            kind, place = places[column]
            splits, nodes = kind.pick(np.full(len(share), place)), best[column].nonzero()[0]
            found[layout.features.item(column)].update(_left(splits, at) for at in nodes.tolist())
    return most.take(layout.column), found


def _greedy_levels(
    level: RowPartition, scoring: Scoring
) -> Iterator[tuple[RowPartition, list[SplitScores]]]:
    """The impure nodes of each level of a tree that is grown by gain, and their splits' scores."""
    config = attrs.evolve(scoring.config, criterion="gain", group=True, memory=0)
    scoring, free = attrs.evolve(scoring, config=config), root_bounds((), level.totals)
    splitters = splitters_for(level.matrix.layout, config)
    while splitters and len(impure := level.totals.impure()):
        level = level.only(impure)
        histograms = level.histograms()
        yield level, [splitter(histograms, scoring, free) for splitter in splitters]
        if not (choices := choose(level.histograms(), scoring, np.zeros((0, len(impure))), free)):
            return
        level, _ = level.split(choices)


def _left(splits: Splits, node: int) -> int | tuple[int, ...]:
    """The last code that one node's threshold sends left, or the codes of its first group."""
    if isinstance(splits, ThresholdSplits):
        return int(splits.low[node]) - 1
    assert isinstance(splits, GroupSplits)
    return tuple(splits.codes[splits.ends[2 * node] : splits.ends[2 * node + 1]].tolist())
