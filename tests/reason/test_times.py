"""Dates, timestamps and instants in explanations, rules and proofs."""

import re
from datetime import UTC, date, datetime, timedelta, timezone

import numpy as np
import pytest
from hypothesis import given, strategies as st

import id3
from id3 import Between, Leaf, NoneOf, Range, Split, Threshold, strategies
from tests.reason.small_world import DAY, END, LEAP, NOON, TICK, ZONED
from tests.reason.test_laws import check_differences

NO, YES = Leaf("no"), Leaf("yes")
MIDNIGHT, HOUR = datetime(2024, 2, 29), timedelta(hours=1)


def after(bound):
    return Split("x", Threshold(bound, missing=0), [NO, YES])


def only_within(low, high):
    return Split("x", Threshold(high, missing=1), [after(low), NO])


def same(found, cell):
    return (found, type(found)) == (cell, type(cell))


def test_rules_and_explanations_hold_dates_and_print_them():
    tree = only_within(LEAP, date(2024, 6, 30))
    rule = id3.rules(tree)[1]
    assert rule.conditions == (("x", Between(LEAP, date(2024, 6, 30))),)
    assert str(rule) == "if 2024-02-29 < x <= 2024-06-30 then yes"
    assert rule.matches({"x": datetime(2024, 6, 30, 23, 59)})
    assert not rule.matches({"x": np.datetime64("2024-02-29T18:00")})
    assert str(id3.explain(after(NOON), {"x": LEAP + DAY})) == (
        "x is 2024-03-01, so x > 2024-02-29 12:00:00\n-> yes"
    )
    for cell in (3, "2024-03-01", ZONED):
        with pytest.raises(id3.DataTypeError, match="the tree knows dates"):
            rule.matches({"x": cell})


@pytest.mark.parametrize(
    ("tree", "cell"),
    [
        (after(LEAP), LEAP + DAY),
        (after(NOON), NOON + HOUR),
        (after(ZONED), ZONED + HOUR),
        (after(datetime(2024, 1, 1, 9, 30)), datetime(2024, 1, 1, 9, 31)),
        (after(datetime(2024, 1, 1, 9, 30, 0, 123)), datetime(2024, 1, 1, 9, 30, 1)),
        (after(date.max - DAY), date.max),
        (after(datetime(9999, 12, 31, 23, 59, 59)), datetime(9999, 12, 31, 23, 59, 59, 1000)),
        (only_within(NOON, NOON + TICK), NOON + TICK),
        (only_within(NOON, LEAP), MIDNIGHT + 23 * HOUR),
        (Split("x", Threshold(date.min), [YES, NO], label="no"), date.min),
    ],
)
def test_a_witness_is_a_round_time_of_the_trees_type(tree, cell):
    found = id3.witness(tree, "yes")["x"]
    assert id3.predict(tree, {"x": found}) == "yes"
    assert same(found, cell)


def test_the_calendar_ends_but_a_zone_reaches_past_it():
    assert id3.witness(after(date.max), "yes") is None
    assert id3.witness(after(datetime.max), "yes") is None
    assert id3.predict(after(END), id3.witness(after(END), "yes")) == "yes"


@pytest.mark.parametrize(
    ("cut", "constraint", "cell"),
    [
        (LEAP, Range(at_least=date(2025, 1, 1)), date(2025, 1, 1)),
        (LEAP, Range(below=date(2025, 1, 1)), date(2024, 12, 31)),
        (LEAP, Range(at_most=LEAP), None),
        (LEAP, Range(below=LEAP + DAY), None),
        (LEAP, Between(LEAP - DAY, LEAP + DAY), LEAP + DAY),
        (LEAP, LEAP, None),
        (LEAP, NOON, None),
        (LEAP, {LEAP, LEAP + DAY}, LEAP + DAY),
        (LEAP, np.datetime64("2024-03-01T00:00"), LEAP + DAY),
        (LEAP, NoneOf((LEAP + DAY,)), LEAP + 2 * DAY),
        (LEAP, Range(above=NOON + DAY, below=NOON + DAY + 2 * HOUR), NOON + DAY + HOUR),
        (date.max - DAY, NoneOf((date.max,)), None),
        (NOON, LEAP, NOON + HOUR),
        (NOON, datetime(2500, 1, 1) + TICK, datetime(2500, 1, 1) + TICK),
        (NOON, LEAP - DAY, None),
        (NOON, LEAP + DAY, MIDNIGHT + DAY),
        (NOON, Range(below=NOON + TICK), None),
        (NOON, Range(at_most=NOON + TICK), NOON + TICK),
        (ZONED, NOON.replace(tzinfo=timezone(HOUR)), None),
        (ZONED, NOON.replace(tzinfo=timezone(-HOUR)), ZONED + HOUR),
    ],
)
def test_constraints_on_times(cut, constraint, cell):
    row = id3.witness(after(cut), "yes", where={"x": constraint})
    assert row is None if cell is None else same(row["x"], cell)


@pytest.mark.parametrize(
    ("cut", "constraint", "message"),
    [
        (LEAP, "2024-02-29", "got '2024-02-29', but the tree knows dates"),
        (LEAP, Range(below="2024-02-29"), "a bound must be a date or a datetime"),
        (LEAP, Range(below=2024), "got 2024, but the tree knows dates"),
        (LEAP, range(2024), "holds numbers, but the tree knows dates"),
        (LEAP, ZONED, "but the tree knows dates"),
        (ZONED, Range(below=LEAP), "but the tree knows times with a zone"),
        (1, Range(below=LEAP), "but the tree knows numbers"),
        (LEAP, (LEAP, LEAP + DAY), "could be two values or two bounds"),
        (LEAP, Range(above=LEAP, below=LEAP + DAY), "no value meets"),
        (NOON, Range(above=NOON, below=NOON + TICK, missing=True), "no value meets"),
        (LEAP, Range(above=date.max), "no value meets"),
        (LEAP, Range(below=date.min), "no value meets"),
    ],
)
def test_a_mistaken_constraint_on_times_is_an_error(cut, constraint, message):
    with pytest.raises(id3.ID3Error, match=re.escape(message)):
        id3.witness(after(cut), "yes", where={"x": constraint})


def test_a_tree_on_dates_against_one_on_timestamps():
    assert id3.difference(after(LEAP), after(MIDNIGHT + DAY - TICK)) is None
    assert str(id3.differences(after(LEAP), after(NOON))) == (
        "if 2024-02-29 12:00:00 < x <= 2024-02-29 then no -> yes"
    )
    with pytest.raises(id3.DataTypeError, match="give the column one type"):
        id3.difference(after(LEAP), after(ZONED))


@given(st.data())
def test_differences_between_dates_and_timestamps_are_exact(data):
    last = MIDNIGHT + DAY - TICK
    values = [LEAP - DAY, LEAP], [MIDNIGHT, NOON, last]
    labels = st.sampled_from("ab")
    a, b = (data.draw(strategies.trees(features={"x": each}, labels=labels)) for each in values)
    cells = [MIDNIGHT - TICK, MIDNIGHT, LEAP, NOON, last, last + TICK, None]
    check_differences(a, b, [{"x": cell} for cell in cells])


def test_a_counterfactual_goes_to_a_near_time():
    tree = only_within(LEAP, date(2024, 6, 30))
    assert id3.counterfactual(tree, {"x": date(2020, 1, 1)}, "yes") == {"x": LEAP + DAY}
    assert id3.counterfactual(tree, {"x": datetime(2030, 1, 1)}, "yes") == {"x": date(2024, 6, 30)}
    late = {"x": datetime(2030, 1, 1, tzinfo=UTC)}
    assert id3.counterfactual(after(ZONED), late, "no") == {"x": ZONED}
    ends = Split("x", Threshold(LEAP), [YES, after(date(2024, 6, 30))])
    deep = Split("x", Threshold(date(2024, 5, 1)), [ends, Split("x", ends.test, [NO, ends])])
    assert id3.counterfactual(deep, {"x": date(2024, 6, 1)}, "yes") == {"x": date(2024, 7, 1)}
