"""One child for each category."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TypeAlias

import attrs
import numpy as np

from id3.arrays import (
    Floats,
    Ints,
    runs_of,
)
from id3.learn.bounds import Bounds
from id3.learn.factory import NodeFactory
from id3.learn.histogram import (
    Counts,
    DenseHistogram,
    Histograms,
    LabelTotals,
)
from id3.learn.scoring import NO_SPLIT, Scoring
from id3.learn.splitters.splits import Branching, SplitScores, joined
from id3.tree.routing import Test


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
    gain, information = joined(blocks)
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
