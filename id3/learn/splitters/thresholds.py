"""A threshold on a number."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import attrs
import numpy as np

from id3.arrays import (
    Bools,
    Floats,
    Ints,
)
from id3.learn.bounds import Bounds, features_cut
from id3.learn.factory import NodeFactory
from id3.learn.histogram import (
    ColumnLayout,
    Histograms,
    UnitHistogram,
)
from id3.learn.scoring import Scoring
from id3.learn.splitters.splits import Branching, SplitScores, joined
from id3.learn.sweep import SweepPlan, best_cuts, by_label, cut_histogram, unit_plan
from id3.tree.counts import TIE
from id3.tree.routing import IsMissing, Test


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
    gain, information, naming, low, high, *highest = joined(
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
