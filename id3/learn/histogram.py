"""Counts: all that choosing a split may know of the rows.

A *pair* is a node and a label that occurs in it. Each node numbers its own labels from 0, so a
thousand classes cost little where few meet. A *segment* is one column in one node, and is numbered
`column * nodes + node`. Counts are ints, or floats where the rows have weights.
"""

from collections.abc import Iterable
from functools import cached_property
from typing import Any, TypeAlias

import attrs
import numpy as np

from id3.arrays import Bools, Ints, owners, runs_of, starts_of


@attrs.frozen(eq=False, slots=False)
class LabelTotals:
    """The weight of each label in each node of a level."""

    spans: Ints  # (nodes,) how many pairs each node has
    labels: Ints  # (pairs,) codes into the training labels
    weights: Ints  # (pairs,) floats if the rows have weights

    def __len__(self) -> int:
        return len(self.spans)

    @cached_property
    def firsts(self) -> Ints:
        """(nodes,) The first pair of each node."""
        return starts_of(self.spans)

    @cached_property
    def node_weights(self) -> Ints:
        """(nodes,) The weight of each node."""
        return np.add.reduceat(self.weights, self.firsts)

    @cached_property
    def ranks(self) -> Ints:
        """(pairs,) Each label's number in its node."""
        return np.arange(len(self.labels)) - self.firsts.repeat(self.spans)

    @cached_property
    def classes(self) -> int:
        """The most labels in any node."""
        return int(np.maximum.reduce(self.spans))

    def impure(self) -> Ints:
        """The nodes whose labels disagree."""
        return (self.spans > 1).nonzero()[0]

    def only(self, nodes: Bools | slice, pairs: Bools | slice) -> "LabelTotals":
        """The totals of some nodes, which have these pairs."""
        return LabelTotals(self.spans[nodes], self.labels[pairs], self.weights[pairs])


@attrs.frozen(eq=False)
class Histogram:
    """The counts of some columns that are not zero, ordered by segment, code and label."""

    width: int  # the codes are below this
    segment: Ints  # (counts,)
    code: Ints  # (counts,)
    label: Ints  # (counts,) as numbered in the node
    weight: Ints  # (counts,)

    def sparse(self) -> "Histogram":
        return self


def histogram_of(keys: Ints, weight: Ints, width: int, classes: int) -> Histogram:
    """Counts at ascending places in a flat array of shape (segments, codes, labels)."""
    labelless = keys // classes
    segment = labelless // width
    return Histogram(
        width, segment, labelless - segment * width, keys - labelless * classes, weight
    )


@attrs.frozen(eq=False)
class DenseHistogram:
    """All counts of some columns, zeros too. This is the faster form while few are zero.

    Nodes come last, so that sums over the other axes run along long, contiguous stretches.
    """

    counts: Ints  # (columns, codes, labels, nodes)

    def sparse(self) -> Histogram:
        _, width, classes, _ = self.counts.shape
        counts = self.counts.transpose(0, 3, 1, 2).ravel()
        keys = (counts > 0).nonzero()[0]
        return histogram_of(keys, counts.take(keys), width, classes)


@attrs.frozen(eq=False)
class UnitHistogram:
    """Counts of 1, in order of node, code and label: for numbers that hardly repeat.

    Every column then has the same weights in the same places, so most of a sweep is shared.
    """

    width: int  # a power of 2 that the codes are below
    value: Ints  # (columns, counts) `node * width + code`
    label: Ints  # (columns, counts)

    def sparse(self) -> Histogram:
        node, code = np.divmod(self.value.astype(np.intp), self.width)
        segment = node + np.arange(len(node))[:, None] * (node[0, -1] + 1)
        classes = int(self.label.max()) + 1
        keys = ((segment * self.width + code) * classes + self.label).ravel()
        starts, weight = runs_of(keys)
        return histogram_of(keys.take(starts), weight, self.width, classes)


Counts: TypeAlias = Histogram | DenseHistogram


@attrs.frozen(eq=False)
class ColumnLayout:
    """The columns that are counted: the categorical features, the numeric ones, then their twins.

    A category's code is its rank. A number's is its rank plus 1, and missing cells have the highest
    code, so that they go right of every threshold. A numeric feature that has any also has a *twin*
    column, in which they have the code 0 and go left.
    """

    features: Ints  # (features,) the feature in each of the first columns
    column: Ints  # (features,) the column of each feature
    categorical: int  # how many features are
    twins: Ints  # (twins,) the column that each twin copies
    missing: Ints  # (features,) the code of a missing cell in each of the first columns
    widths: list[int]  # (columns,) each column's codes are below this


@attrs.frozen(eq=False)
class Histograms:
    """The counts of every column in every node of a level, some adjacent columns at a time.

    They may be counted as they are asked for, so each of the two can be read only once.
    """

    totals: LabelTotals
    layout: ColumnLayout
    categorical: Iterable[Counts]
    numeric: Iterable[Counts | UnitHistogram]


_FAINTEST = 1e-5


def amplified(histograms: Histograms) -> Histograms:
    """Counts in which the labels beside a node's heaviest hold at least a small share of it.

    Were they lighter, every split would gain next to nothing, and all would tie.
    """
    totals, nodes = histograms.totals, len(histograms.totals)
    heaviest = np.maximum.reduceat(totals.weights, totals.firsts)
    light = totals.weights < heaviest.repeat(totals.spans) / 2
    rest = np.add.reduceat(totals.weights * light, totals.firsts)
    faint = (totals.node_weights < 1.25 * heaviest) & (rest < _FAINTEST * heaviest)
    if not faint.any():
        return histograms
    boost = _FAINTEST * heaviest / np.where(faint, rest, _FAINTEST * heaviest)
    by_pair, factors = (
        np.where(light, boost.repeat(totals.spans), 1),
        np.ones((totals.classes, nodes)),
    )
    factors[totals.ranks, owners(totals.spans)] = by_pair

    def scaled(counts: Any) -> Histogram:
        sparse: Histogram = counts.sparse()
        weight = sparse.weight * factors[sparse.label, sparse.segment % nodes]
        return attrs.evolve(sparse, weight=weight)

    return Histograms(
        attrs.evolve(totals, weights=totals.weights * by_pair),
        histograms.layout,
        map(scaled, histograms.categorical),
        map(scaled, histograms.numeric),
    )


@attrs.frozen(eq=False)
class Origins:
    """Where each node of a level came from. Each branch that some row takes becomes a child."""

    parent: Ints  # (nodes,) ascending
    branch: Ints  # (nodes,)
