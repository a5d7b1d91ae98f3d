"""The best place to cut ordered items in two, for many segments at once.

An item is one count of a histogram: some rows of one value and label. Moving an item across a cut
changes the sum over labels by a step that depends only on how much of its own label has crossed
before it. So the steps are worked out label by label, put back in the items' order, and added up.
That scores every cut at once, whatever the number of classes.

For the labels a b a, the cuts give the sides a | b a and a b | a. The first `a` takes the label's
counts from 0 | 2 to 1 | 1, and the second on to 2 | 0, wherever the `b` stands. So those two steps
serve every column that has these labels in any order.

Steps are fixed-point integers. Their running sum is exact, so no segment inherits rounding from
the one before it, and ties stay ties.
"""

from __future__ import annotations

from collections.abc import Callable

import attrs
import numpy as np

from id3.arrays import Bools, Floats, Ints, runs_of, starts_of
from id3.learn.histogram import Histogram, LabelTotals
from id3.learn.scoring import TINY, Impurity, Scoring
from id3.tree.counts import TIE

_BIT = 2**54  # one bit of gain, in fixed point


@attrs.frozen(eq=False)
class Sides:
    """Runs of items, and how a cut after each item divides the weight of its run."""

    sizes: Ints  # (runs,)
    ends: Ints  # (runs,)
    node_totals: Ints  # (runs,) the weight of the node that the run is in
    totals: Ints  # (runs,)
    below: Ints  # (items,) up to and with the item
    above: Ints  # (items,)


def sides_of(sizes: Ints, node_totals: Ints, weights: Ints | None) -> Sides:
    """Weigh both sides of every cut. Without `weights`, each item weighs 1."""
    ends = sizes.cumsum()
    if weights is None:
        above = ends.repeat(sizes) - np.arange(1, ends[-1] + 1)
        return Sides(sizes, ends, node_totals, sizes, sizes.repeat(sizes) - above, above)
    fractional = weights.dtype.kind == "f"
    if fractional:  # scale each node to 2**60 or so, and add up integers, which cannot drift
        shift = 60 - np.frexp(node_totals)[1]
        shifts = shift.repeat(sizes)
        weights = np.rint(np.ldexp(weights, shifts)).astype(np.int64)
    below = _running(weights, sizes)
    totals = below.take(ends - 1)
    above = totals.repeat(sizes) - below
    if fractional:
        totals = np.ldexp(totals, -shift)
        below, above = np.ldexp(below, -shifts), np.ldexp(above, -shifts)
    return Sides(sizes, ends, node_totals, totals, below, above)


@attrs.frozen(eq=False)
class SweepPlan:
    """What is the same for every order that some items may be put in."""

    sizes: Ints  # (segments,)
    starts: Ints  # (segments,)
    allowed: Bools  # (items,) whether a cut after this place leaves both sides enough weight
    spread: Ints  # (items,) minus the entropy of the two sides' weights
    gains: Callable[[Ints], Ints]  # from `by_label` of some orders to one bit + each cut's gain


def _plan(segments: Sides, pairs: Sides, scoring: Scoring) -> SweepPlan:
    """`segments` has the items by segment, and `pairs` has them by label, then segment."""
    if scoring.least_weight:
        allowed = np.minimum(segments.below, segments.above) >= scoring.least_weight
    else:
        allowed = np.empty(len(segments.below), bool)
        allowed.fill(True)
    allowed[segments.ends - 1] = False
    starts = segments.ends - segments.sizes
    spread = _spread(scoring.impurity, segments)
    if scoring.impurity.gini:
        return SweepPlan(segments.sizes, starts, allowed, spread, _gini_gains(segments, pairs))
    steps, offset = _steps(_spread(scoring.impurity, pairs)), _BIT - spread

    def gains(order: Ints) -> Ints:
        sums = _in_item_order(steps, order)
        sums.cumsum(axis=1, out=sums)
        sums += offset
        return sums

    return SweepPlan(segments.sizes, starts, allowed, spread, gains)


def by_label(labels: Ints, classes: int) -> Ints:
    """For labels of shape (orders, items), each order's flat positions, stably sorted by label."""
    orders, items = labels.shape
    if classes == 2 and labels.size > 4096:
        second = labels.astype(bool)
        halves = [half.ravel().nonzero()[0].reshape(orders, -1) for half in (~second, second)]
        return np.concatenate(halves, axis=1)
    narrow = labels.astype(np.uint8 if classes <= 256 else np.min_scalar_type(classes))
    order: Ints = narrow.argsort(axis=1, kind="stable")
    if orders > 1:
        order += np.arange(0, labels.size, items)[:, None]
    return order


@attrs.frozen(eq=False)
class Cuts:
    """The best cut of each order in each segment: the first, among those that tie."""

    gain: Floats  # (orders, segments)
    information: Floats  # the entropy of the two sides, if gain ratio needs to know
    item: Ints  # the flat position of the last item below the cut
    naming: Floats  # the bits that name one of the allowed cuts, if the charge needs to know
    sizes: Ints  # (segments,) how many items each has


def best_cuts(plan: SweepPlan, order: Ints, boundaries: Bools, scoring: Scoring) -> Cuts:
    """`boundaries`, for each order's items in turn, is true where a cut may follow the item."""
    starts = plan.starts
    scores = plan.gains(order)
    allowed = boundaries.reshape(scores.shape) & plan.allowed
    scores *= allowed
    best = np.maximum.reduceat(scores, starts, axis=1)
    tied = (scores >= (best - int(TIE * _BIT)).repeat(plan.sizes, axis=1)).ravel().nonzero()[0]
    offsets = np.arange(0, scores.size, scores.shape[1])[:, None]
    item = tied.take(tied.searchsorted(offsets + starts))
    information = naming = np.zeros(best.shape)
    if scoring.config.criterion == "gain_ratio":
        information = plan.spread.take(item - offsets) / -_BIT
    if scoring.config.charge:
        naming = np.log2(np.maximum(np.add.reduceat(allowed, starts, axis=1), 1))
    gain = (best - _BIT) / _BIT  # scores are one bit too high, so a masked 0 gives -1: NO_SPLIT
    return Cuts(gain, information, item, naming, plan.sizes)


def cut_histogram(
    counts: Histogram, boundaries: Bools, totals: LabelTotals, scoring: Scoring
) -> Cuts:
    """The best cuts of counts as they are ordered. The results have the shape (1, segments)."""
    _, sizes = runs_of(counts.segment)
    weights = np.tile(totals.node_weights, len(sizes) // len(totals))
    order = by_label(counts.label[None], totals.classes)
    segment = counts.segment.take(order[0])
    pair_starts, pair_sizes = runs_of(segment * totals.classes + counts.label.take(order[0]))
    pair_nodes = weights.take(segment.take(pair_starts))
    pairs = sides_of(pair_sizes, pair_nodes, counts.weight.take(order[0]))
    plan = _plan(sides_of(sizes, weights, counts.weight), pairs, scoring)
    return best_cuts(plan, order, boundaries, scoring)


def unit_plan(totals: LabelTotals, scoring: Scoring) -> SweepPlan:
    """The plan that all columns share where each item weighs 1."""
    order, weights = totals.ranks.argsort(kind="stable"), totals.node_weights
    pairs = sides_of(totals.weights.take(order), weights.repeat(totals.spans).take(order), None)
    return _plan(sides_of(weights, weights, None), pairs, scoring)


def _spread(impurity: Impurity, runs: Sides) -> Ints:
    """How each cut changes the sum of x log x, over the node's weight. It is 0 at a run's end."""
    change = impurity.x_log_x(runs.below)
    change += impurity.x_log_x(runs.above)
    change -= impurity.x_log_x(runs.totals).repeat(runs.sizes)
    change *= (_BIT / runs.node_totals).repeat(runs.sizes)
    return change.astype(np.int64)


def _gini_gains(segments: Sides, pairs: Sides) -> Callable[[Ints], Ints]:
    """Gini divides each side's squares by that side's weight, so each has its own running sum."""
    pair_node = pairs.node_totals.repeat(pairs.sizes)
    firsts = starts_of(pairs.sizes)
    whole = (np.square(pairs.totals / pairs.node_totals) * 2**62).astype(np.int64)
    left = (np.square(pairs.below / pair_node) * 2**62).astype(np.int64)
    right = (np.square(pairs.above / pair_node) * 2**62).astype(np.int64)
    rises, falls = _steps(left), -_steps(right)
    rises[firsts], falls[firsts] = left[firsts], whole - right[firsts]
    node = segments.node_totals.repeat(segments.sizes)
    below, above = (np.maximum(side / node, TINY**0.5) for side in (segments.below, segments.above))
    lasts = segments.ends - 1

    def gains(order: Ints) -> Ints:
        gained = _running(_in_item_order(rises, order), segments.sizes)
        lost = _running(_in_item_order(falls, order), segments.sizes)
        before = lost.take(lasts, axis=1).repeat(segments.sizes, axis=1)
        gain = (gained / below + (before - lost) / above - before) / 2**62
        gain = gain.clip(0, 2 * np.minimum(below, above))  # its bounds, which rounding may cross
        return ((gain + 1) * _BIT).astype(np.int64)  # type: ignore[no-any-return]

    return gains


def _steps(levels: Ints) -> Ints:
    steps = levels.copy()
    steps[1:] -= levels[:-1]
    return steps


def _in_item_order(steps: Ints, order: Ints) -> Ints:
    placed = np.empty(order.shape, np.int64)
    placed.ravel()[order] = steps
    return placed


def _running(values: Ints, sizes: Ints) -> Ints:
    """Running sums along the last axis that start again with each run. Overflow cancels out."""
    sums, starts = values.cumsum(axis=-1), starts_of(sizes)
    before = sums.take(starts, axis=-1) - values.take(starts, axis=-1)
    sums -= before.repeat(sizes, axis=-1)
    return sums
