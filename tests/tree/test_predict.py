"""The routing rule, one row at a time and in batches."""

import dataclasses
import datetime
import math
import re
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from typing import NamedTuple

import attrs
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, strategies as st

import id3
from id3 import Between, Categories, IsMissing, Leaf, OneOf, Split, Threshold
from id3.score import compiled
from id3.strategies import rows as rows_for, trees
from id3.tree.routing import branches, fallback
from tests.learn.cases import configs, noisy_table, weighted
from tests.samples import WEATHER_TREE


def in_a_batch(tree, row, **options):
    return id3.predict_many(tree, [row], **options)[0]


both_ways = pytest.mark.parametrize("predict", [id3.predict, in_a_batch])


def stump(test):
    return Split("x", test, [Leaf(f"child {at}") for at in range(test.arity)], label="split")


@both_ways
@pytest.mark.parametrize(
    ("test", "cell", "answer", "known"),
    [
        (Categories([["a"], ["b", None]]), "b", "child 1", True),
        (Categories([["a"], ["b", None]]), math.nan, "child 1", True),
        (Categories([["a"], ["b", None]]), pd.NA, "child 1", True),
        (Categories([["a"], ["b"]]), None, "split", False),
        (Categories([["a"], ["b"]]), "A", "split", False),
        (Categories([["?"], ["??"]]), "???", "split", False),
        (Categories([["a"], ["b"]]), np.str_("b"), "child 1", True),
        (Categories([["a"], ["b"]]), Enum("E", {"A": "b"}).A, "child 1", True),
        (Categories([["a"], ["b"]], 1), "c", "child 1", False),
        (Categories([["a"], ["b"]], 0), None, "child 0", False),
        (Categories([[0], [1]]), 1.0, "child 1", True),
        (Categories([[0], [1]]), True, "child 1", True),
        (Categories([[False], [True]]), np.True_, "child 1", True),
        (Categories([[0.1], [2**60 + 1]]), Decimal("0.1"), "child 0", True),
        (Categories([[0.1], [2**60 + 1]]), Decimal(2**60 + 1), "child 1", True),
        (Categories([[0.1], [2**60 + 1]]), 2**60, "split", False),
        (Categories([[None], []], 1), "any type", "child 1", False),
        (Threshold(2), 2, "child 0", True),
        (Threshold(2), math.nextafter(2, 3), "child 1", True),
        (Threshold(2), Fraction(5, 2), "child 1", True),
        (Threshold(2), -math.inf, "child 0", True),
        (Threshold(2), Decimal("Infinity"), "child 1", True),
        (Threshold(2), 10**400, "child 1", True),
        (Threshold(2), -(10**400), "child 0", True),
        (Threshold(2**53), 2**53 + 1, "child 0", True),
        (Threshold(0.1), np.float32(0.1), "child 1", True),
        (Threshold(2), None, "split", False),
        (Threshold(2), Decimal("sNaN"), "split", False),
        (Threshold(2, 0), np.float64("nan"), "child 0", True),
        (Threshold(2, 1), None, "child 1", True),
        (IsMissing(), None, "child 0", True),
        (IsMissing(), "", "child 1", True),
        (IsMissing(), 0, "child 1", True),
    ],
)
def test_routing(predict, test, cell, answer, known):
    assert predict(stump(test), {"x": cell}) == answer
    if known:
        assert predict(stump(test), {"x": cell}, strict=True) == answer
    else:
        with pytest.raises(id3.UnknownValueError, match=r"column 'x': .* does not know"):
            predict(stump(test), {"x": cell}, strict=True)


@both_ways
@pytest.mark.parametrize(
    ("test", "cell", "message"),
    [
        (Threshold(2), "1", "got '1', but the tree knows numbers"),
        (Categories([[0], [1]], 0), "1", "got '1', but the tree knows numbers"),
        (Categories([[False], [True]]), "True", "got 'True', but the tree knows bools"),
        (Categories([["1"], ["2"]]), 1, "got 1, but the tree knows text"),
        (Categories([["TRUE"], ["maybe"]]), True, "got True, but the tree knows text"),
        (IsMissing(), [1], r"\[1\] is a list"),
        (Threshold(2), 1j, "1j is a complex"),
        (Threshold(2), np.timedelta64(1, "D"), ".* is a timedelta64"),
        (
            Threshold(2),
            datetime.date(2020, 1, 1),
            "got datetime.date.*, but the tree knows numbers",
        ),
        (IsMissing(), pd.Timedelta(1), ".* is a Timedelta"),
        (Threshold(datetime.date(2020, 1, 1)), 18262.0, "got 18262.0, but the tree knows dates"),
        (Threshold(datetime.date(2020, 1, 1)), "2020-01-01", ".* but the tree knows dates"),
        (Threshold(pd.Timestamp(0)), pd.Timestamp(0, tz="UTC"), ".* knows times without a zone"),
        (Threshold(pd.Timestamp(0, tz="UTC")), pd.Timestamp(0), ".* knows times with a zone"),
        (Categories([[1]]), datetime.date(2020, 1, 1), ".* but the tree knows numbers"),
        (IsMissing(), type("Interval", (), {})(), ".* is a Interval"),
        (Threshold(2), np.array([1]), ".* is a ndarray"),
    ],
)
def test_a_cell_of_the_wrong_type_is_an_error_only_on_the_path(predict, test, cell, message):
    with pytest.raises(id3.DataTypeError, match=f"column 'x': {message}"):
        predict(stump(test), {"x": cell})
    guarded = Split("gate", IsMissing(), [Leaf("early"), stump(test)])
    assert (
        predict(guarded, {"gate": None, "x": cell}) == predict(guarded, {"gate": None}) == "early"
    )


class Named(NamedTuple):
    windy: str
    outlook: str


@dataclasses.dataclass
class Data:
    windy: str
    outlook: str


@attrs.frozen
class Attrs:
    windy: str
    outlook: str


def database_row():
    connection = sqlite3.connect(":memory:")
    connection.row_factory = sqlite3.Row
    row = connection.execute("select 'TRUE' as windy, 'rainy' as outlook").fetchone()
    connection.close()
    return row


@both_ways
@pytest.mark.parametrize(
    "row",
    [
        ("rainy", None, None, "TRUE"),
        ["rainy", None, None, "TRUE"],
        type("Tuple", (tuple,), {})(["rainy", None, None, "TRUE"]),
        np.array(["rainy", "", "", "TRUE"]),
        pd.Series(["rainy", "", "", "TRUE"]),
        pd.Series({"windy": "TRUE", "outlook": "rainy"}),
        {"windy": "TRUE", "outlook": "rainy", "extra": object()},
        Named("TRUE", "rainy"),
        Data("TRUE", "rainy"),
        Attrs("TRUE", "rainy"),
        database_row(),
        np.array([("TRUE", "rainy")], [("windy", "U9"), ("outlook", "U9")])[0],
    ],
)
def test_forms_of_a_row(predict, row):
    assert predict(WEATHER_TREE, row) == "no"


@both_ways
@pytest.mark.parametrize(
    ("tree", "row", "error", "message"),
    [
        (
            WEATHER_TREE,
            ("a",) * 5,
            ValueError,
            "5 values, but the tree has 4 .* leave the label out",
        ),
        (WEATHER_TREE, ("a",) * 3, ValueError, r"3 values, but the tree has 4 .*'windy'\)$"),
        (WEATHER_TREE, {"outlook": "rainy"}, KeyError, "the row has no 'windy'"),
        (WEATHER_TREE, pd.DataFrame({"outlook": ["a"]}), TypeError, "use id3.predict_many"),
        (WEATHER_TREE, "abcd", TypeError, "a row must be a tuple"),
        (WEATHER_TREE, {"a", "b", "c", "d"}, TypeError, "a row must be a tuple"),
        (WEATHER_TREE, re.match("(a)(b)(c)", "abc"), TypeError, "a row must be a tuple"),
        (stump(IsMissing()), (1,), TypeError, "reads rows by name only"),
    ],
)
def test_bad_rows(predict, tree, row, error, message):
    with pytest.raises(error, match=message) as caught:
        predict(tree, row)
    assert isinstance(caught.value, id3.ID3Error)


def test_a_batch_names_its_first_bad_row():
    rows = [{"x": 1}] * 20000 + [{"x": None}, {"x": "one"}, {}]
    with pytest.raises(id3.DataTypeError, match=r"^row 20001: column 'x'"):
        id3.predict_many(stump(Threshold(2)), rows)
    with pytest.raises(id3.UnknownValueError, match=r"^row 20000: .* missing values"):
        id3.predict_many(stump(Threshold(2)), rows, strict=True)


def test_batches_that_are_empty_or_mixed():
    assert id3.predict_many(WEATHER_TREE, []) == id3.predict_many(WEATHER_TREE, np.array([])) == ()
    mixed = [
        ("overcast", "", "", ""),
        {"outlook": "sunny", "humidity": "high"},
        Data("TRUE", "rainy"),
    ]
    assert id3.predict_many(WEATHER_TREE, mixed) == ("yes", "no", "no")
    assert id3.predict_many(Leaf(1), [{}, {"a": 1}]) == (1, 1)


@given(trees(), st.data())
def test_predict_many_equals_predict(tree, data):
    rows = data.draw(st.lists(rows_for(tree), max_size=8))
    expected = [(type(label), label) for label in (id3.predict(tree, row) for row in rows)]
    assert [(type(label), label) for label in id3.predict_many(tree, rows)] == expected


@given(weighted(), configs)
def test_predict_many_equals_predict_on_learnt_trees(case, config):
    rows, names, _ = case
    tree, cells = id3.fit(rows[::2], names, config=config), [row[:-1] for row in rows]
    assert id3.predict_many(tree, cells) == tuple(id3.predict(tree, row) for row in cells)


def test_moves_may_be_searched_instead_of_tabulated(monkeypatch):
    monkeypatch.setattr(compiled, "_MOST_TABULATED", 0)
    rows, names = noisy_table(0, 2000)
    tree, cells = id3.fit(rows[:500], names), [row[:-1] for row in rows]
    assert id3.predict_many(tree, cells) == tuple(id3.predict(tree, row) for row in cells)


def test_one_tree_serves_many_threads():
    rows, names = noisy_table(0, 1000)
    cells = [row[:-1] for row in rows]

    def use(tree):
        one_by_one = [id3.predict(tree, row) for row in cells[:50]]
        return id3.predict_many(tree, cells), one_by_one, hash(tree), id3.to_json(tree)

    expected = use(id3.fit(rows, names))
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(use, [id3.fit(rows, names)] * 16)) == [expected] * 16


def meets(cell, condition):
    if cell is None:
        return condition.missing
    if isinstance(condition, Between):
        low, high = condition.low, condition.high
        cell = cell if isinstance(cell, datetime.date) else float(cell)
        return (low is None or cell > low) and (high is None or cell <= high)
    return (cell in condition.values) == isinstance(condition, OneOf)


@given(trees(), st.data())
def test_conditions_describe_the_routing_rule(tree, data):
    row = data.draw(rows_for(tree))
    for split in (node for node in id3.walk(tree) if isinstance(node, Split)):
        ways = {**dict(enumerate(branches(split.test))), None: fallback(split.test)}
        cell = row[split.feature]
        assert [way for way, c in ways.items() if c and meets(cell, c)] == [split.test.route(cell)]


def test_probabilities():
    def at(outlook, **options):
        return id3.probabilities(WEATHER_TREE, {"outlook": outlook}, **options)

    assert list(at("overcast").items()) == [("no", 0), ("yes", 1)]
    assert at("fog") == {"no": 5 / 14, "yes": 9 / 14}
    assert at("overcast", smoothing=1) == {"no": 1 / 6, "yes": 5 / 6}
    assert id3.probabilities(stump(IsMissing()), {"x": 1}, smoothing=1) == {"child 1": 1}
    with pytest.raises(id3.UnknownValueError):
        at("fog", strict=True)
    for bad in -1, math.inf, "1":
        with pytest.raises(id3.OptionError, match="smoothing must be"):
            at("overcast", smoothing=bad)


def test_a_node_without_counts_is_certain_however_much_is_smoothed():
    tree = Split("x", IsMissing(), [Leaf("a"), Leaf("b")], counts={"a": 1, "b": 3})
    assert id3.probabilities(tree, {"x": None}, smoothing=1) == {"a": 1, "b": 0}
