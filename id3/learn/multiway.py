"""Splits with one child for each category."""

from collections.abc import Callable

import numpy as np

from id3.arrays import Floats, Ints, runs_of
from id3.learn.counting import cells, grid
from id3.learn.offers import NO_OFFER, Judge, Offers

_Sum = Callable[[Ints], Ints]


def multiway_offers(judge: Judge, codes: Ints, width: int) -> Offers:
    """Score the split by each of some categorical features, at every node."""
    front, impurity = judge.front, judge.impurity
    counts, over_labels, over_children = _counts(judge, codes, width)
    children = over_labels(counts)
    remainder = over_children(impurity.mass(children, over_labels(impurity.term(counts))))
    terms = np.add.reduceat(impurity.term(front.level.pair_weights), front.firsts)
    gain: Floats = (impurity.mass(front.totals, terms) - remainder) / front.totals
    present = children > 0
    refused = over_children(present) < 2
    if judge.config.min_leaf:
        refused |= over_children(present & (children < judge.least_weight)) > 0
    gain[refused] = NO_OFFER
    if judge.config.criterion != "gain_ratio":
        return Offers(gain)
    spread = impurity.x_log_x(front.totals) - over_children(impurity.x_log_x(children))
    return Offers(gain, spread / front.totals)


def _counts(judge: Judge, codes: Ints, width: int) -> tuple[Ints, _Sum, _Sum]:
    """The counts, how to sum them over labels, and how to sum the results to (features, nodes).

    A full grid is the faster, until it is mostly zeros.
    """
    front = judge.front
    if front.grid_size(width) <= 5 * len(front.node):
        return grid(front, codes, width), lambda x: x.sum(axis=2), lambda x: x.sum(axis=1)
    found = cells(front, codes, width)
    child_starts, _ = runs_of(found.segment * width + found.code)
    segment_starts, _ = runs_of(found.segment.take(child_starts))
    return (
        found.weight,
        lambda x: np.add.reduceat(x, child_starts),
        lambda x: np.add.reduceat(x, segment_starts).reshape(len(codes), -1),
    )
