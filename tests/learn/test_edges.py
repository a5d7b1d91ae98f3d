"""The rules at their edges: ties, near ties, and the point where a charge is just paid."""

import pytest

import id3
from id3 import Categories, Config, Threshold

GROUP = Config(group=True)


def grouped(weights):
    """The root's test, given each category's weight of each label."""
    rows = [(value, label) for value, each in weights.items() for label in range(len(each))]
    return id3.fit(rows, repeats=[weights[v][label] for v, label in rows], config=GROUP).test


@pytest.mark.parametrize(("extra", "threshold"), [(0, 2.5), (1e-10, 2.5), (1e-7, 3.5)])
def test_the_lowest_of_tied_thresholds_wins(extra, threshold):
    rows = [(2, "a"), (3, "b"), (4, "a")]
    assert id3.fit(rows, repeats=[1, 1, 1 + extra]).test == Threshold(threshold)


@pytest.mark.parametrize(("extra", "side"), [(0, 0), (1e-10, 0), (1e-7, 1)])
def test_missing_rows_go_left_on_a_tie(extra, side):
    rows = [(2, "a"), (4, "b"), (None, "a"), (None, "b")]
    assert id3.fit(rows, repeats=[1, 1, 1, 1 + extra]).test == Threshold(3, side)


def test_close_shares_are_told_apart():
    close = {"a": (5001, 4999), "b": (4999, 5001), "c": (5002, 4998)}
    assert grouped(close) == Categories([["a", "c"], ["b"]])


def test_shares_that_differ_by_rounding_go_by_value():
    equal = {"a": (1, 1), "b": (1 - 1e-12, 1), "c": (1 + 1e-11, 1)}
    assert grouped(equal) == Categories([["a"], ["b", "c"]])


def test_the_first_cut_of_the_first_order_wins_a_tie():
    pure = {"a": (1, 0, 0), "b": (0, 1, 0), "c": (0, 0, 1)}
    assert grouped(pure) == Categories([["a", "c"], ["b"]])  # by the share of label 0: b, c, a


@pytest.mark.parametrize(("rest", "leaves"), [(508, 5), (509, 2)])
def test_a_split_without_gain_needs_a_128th_of_the_weight_under_the_charge(rest, leaves):
    xor = [("in", a, b, str(a == b)) for a in "pq" for b in "pq"]
    rows, weights = [*xor, ("out", "p", "p", "other")], [1, 1, 1, 1, rest]
    assert id3.size(id3.fit(rows, repeats=weights, config=Config(charge=True))).leaves == leaves
