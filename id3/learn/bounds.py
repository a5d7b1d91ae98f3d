"""The bounds that keep a growing tree monotone, and the splits that stay within them.

A cut of a constrained feature must raise its label's odds. It then sets a border between its two
children's odds, which nothing below either may cross. Odds, unlike probabilities, are as precise
for a label that is nearly certain as for one that is rare.
"""

from collections.abc import Iterator, Sequence

import attrs
import numpy as np

from id3.arrays import Bools, Floats, Ints, runs_of
from id3.learn.histogram import ColumnLayout, Histogram, LabelTotals
from id3.learn.monotone import Direction
from id3.learn.sweep import sides_of
from id3.tree.counts import TIE
from id3.tree.routing import Test, Threshold

_MARGIN = 1 + TIE  # kept on each side of a border, so that rounding decides nothing


@attrs.frozen(eq=False)
class Bounds:
    """The least and most odds that a node below each of a level's may give each named label."""

    directions: Sequence[Direction]
    totals: LabelTotals
    low: Floats  # (directions, nodes)
    high: Floats

    def only(self, nodes: Ints | slice) -> "Bounds":
        """The bounds of some of the nodes, in order."""
        if not self.directions:
            return self
        kept = np.zeros(len(self.totals), bool)
        kept[nodes] = True
        totals = self.totals.only(kept, kept.repeat(self.totals.spans))
        return Bounds(self.directions, totals, self.low[:, nodes], self.high[:, nodes])

    def below(
        self, children: LabelTotals, parent: Ints, features: Sequence[str], tests: Sequence[Test]
    ) -> "Bounds":
        """The bounds of the children of the nodes that split, given each one's feature and test."""
        if not self.directions:
            return self
        low, high = self.low.take(parent, axis=1), self.high.take(parent, axis=1)
        firsts, _ = runs_of(parent)
        room = np.sqrt(children.node_weights)  # the heavier side has more splits to come
        cuts = np.array([isinstance(test, Threshold) for test in tests])
        for at, direction in enumerate(self.directions):
            lower = firsts[cuts & [feature in direction.names for feature in features]]
            odds = _odds(*_weights(children, direction))
            share = room[lower] / (room[lower] + room[lower + 1])
            with np.errstate(invalid="ignore"):  # 0 and infinity have no border, and need none
                border = odds[lower] ** (1 - share) * odds[lower + 1] ** share
            high[at, lower] = np.fmin(high[at, lower], border / _MARGIN)
            low[at, lower + 1] = np.fmax(low[at, lower + 1], border * _MARGIN)
        return Bounds(self.directions, children, low, high)

    def broken_by_categories(self, counts: Histogram, scored: LabelTotals) -> Bools:
        """(columns, nodes) Whether one child for each category would leave the bounds."""
        children, _ = runs_of(counts.segment * counts.width + counts.code)
        segment = counts.segment.take(children)
        node, within = segment % len(scored), np.ones(len(children), bool)
        for at, *weights in self._named_and_others(counts, scored):
            odds = _odds(*(np.add.reduceat(each, children) for each in weights))
            within &= (self.low[at].take(node) <= odds) & (odds <= self.high[at].take(node))
        return ~np.logical_and.reduceat(within, runs_of(segment)[0]).reshape(-1, len(scored))

    def allowed_cuts(
        self, counts: Histogram, scored: LabelTotals, feature: Ints | None = None
    ) -> Bools:
        """Whether a cut after each count obeys. For thresholds, `feature` says of what."""
        _, sizes = runs_of(counts.segment)
        node, allowed = np.arange(len(sizes)) % len(scored), np.ones(len(counts.segment), bool)
        for at, *weights in self._named_and_others(counts, scored):
            direction = self.directions[at]
            named, others = (
                sides_of(sizes, total.take(node), each)
                for total, each in zip(_weights(self.totals, direction), weights, strict=True)
            )
            below, above = _odds(named.below, others.below), _odds(named.above, others.above)
            allowed &= np.minimum(below, above) >= self.low[at].take(node).repeat(sizes)
            allowed &= np.maximum(below, above) <= self.high[at].take(node).repeat(sizes)
            if feature is not None:
                allowed &= (above / _MARGIN >= below) | ~np.isin(feature, direction.features)
        return allowed

    def _named_and_others(
        self, counts: Histogram, scored: LabelTotals
    ) -> Iterator[tuple[int, Ints, Ints]]:
        """For each direction, each count's weight of its label and of others, never amplified."""
        pair = scored.firsts.take(counts.segment % len(scored)) + counts.label
        weight = counts.weight
        if weight.dtype.kind == "f":
            weight = weight * (self.totals.weights / scored.weights).take(pair)
        for at, direction in enumerate(self.directions):
            named = weight * (scored.labels == direction.code).take(pair)
            yield at, named, weight - named


def root_bounds(directions: Sequence[Direction], root: LabelTotals) -> Bounds:
    """The bounds of a root, which allow any odds."""
    shape = len(directions), 1
    return Bounds(directions, root, np.zeros(shape), np.full(shape, np.inf))


def features_cut(counts: Histogram, first: int, layout: ColumnLayout, nodes: int) -> Ints:
    """The feature that a cut after each count is a threshold of; -1 where it sets gaps apart.

    `first` is the column that the counts begin with.
    """
    columns = np.append(np.arange(len(layout.features)), layout.twins)
    column = columns[first:].take(counts.segment // nodes)
    apart = np.roll(counts.code, -1) == layout.missing.take(column)
    return np.where(apart, -1, layout.features.take(column))


def _weights(totals: LabelTotals, direction: Direction) -> tuple[Ints, Ints]:
    """Each node's weight of a direction's label, and of all others."""
    named = totals.weights * (totals.labels == direction.code)
    others = totals.weights - named
    return np.add.reduceat(named, totals.firsts), np.add.reduceat(others, totals.firsts)


def _odds(named: Ints, others: Ints) -> Floats:
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        return named / others
