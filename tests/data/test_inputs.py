"""The same data gives an equal tree whichever way it came."""

import dataclasses
import datetime
import math
from collections import namedtuple
from decimal import Decimal
from enum import StrEnum

import attrs
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given, strategies as st

import id3
from id3.data import rows as row_reader
from id3.strategies import tables
from tests.learn.cases import noisy_table
from tests.samples import WEATHER, WEATHER_NAMES, WEATHER_TREE


def columns(rows, names):
    return dict(zip(names, map(list, zip(*rows, strict=True)), strict=True))


def records(make):
    return lambda rows, names: [kind(*row) for kind in [make(names)] for row in rows]


def polars_frame(rows, names):
    """polars knows zones by name only, so it gets its instants in UTC."""
    table = pa.table(columns(rows, names))
    types = [pa.timestamp("us", "UTC") if getattr(t, "tz", None) else t for t in table.schema.types]
    return pl.from_arrow(table.cast(pa.schema(zip(names, types, strict=True))))


def chunked(rows, names):
    whole = pa.table(columns(rows, names))
    return pa.concat_tables([whole.slice(0, 1), whole.slice(1)])


FORMS = {
    "dicts": lambda rows, names: [dict(zip(names, row, strict=True)) for row in rows],
    "iterator": lambda rows, names: (dict(zip(names, row, strict=True)) for row in rows),
    "named tuples": records(lambda names: namedtuple("Row", names)),
    "dataclasses": records(lambda names: dataclasses.make_dataclass("Row", names)),
    "attrs": records(lambda names: attrs.make_class("Row", list(names))),
    "columns": columns,
    "pandas": lambda rows, names: pd.DataFrame(columns(rows, names)),
    "pandas objects": lambda rows, names: pd.DataFrame(list(rows), columns=names, dtype=object),
    "pandas nullable": lambda rows, names: pd.DataFrame(
        {name: pd.array(cells) for name, cells in columns(rows, names).items()}
    ),
    "pandas arrow": lambda rows, names: chunked(rows, names).to_pandas(types_mapper=pd.ArrowDtype),
    "structured": lambda rows, names: np.array(list(rows), [(name, object) for name in names]),
    "polars": polars_frame,
    "polars lazy": lambda rows, names: polars_frame(rows, names).lazy(),
    "arrow": chunked,
    "arrow batch": lambda rows, names: pa.record_batch(columns(rows, names)),
}
PLAIN_TABLES = st.sampled_from([("a", "b"), (False, True), (0, 1, 2), (0.5, 1.0)]).flatmap(
    lambda labels: tables(labels=st.sampled_from(labels))
)


@given(PLAIN_TABLES)
def test_every_form_gives_the_same_tree_and_answers(table):
    tree = id3.fit(*table)
    answers = id3.predict_many(tree, [row[:-1] for row in table.rows])
    for form, make in FORMS.items():
        assert id3.to_json(id3.fit(make(*table))) == id3.to_json(tree), form
        assert id3.predict_many(tree, make(*table)) == answers, form


@pytest.mark.parametrize("make", FORMS.values(), ids=FORMS)
def test_every_function_takes_every_form(make):
    rows, names = noisy_table(0, 60)
    tree = id3.fit(rows, names)
    assert id3.gains(make(rows, names)) == id3.gains(rows, names)
    assert id3.cross_validate(make(rows, names), folds=3) == id3.cross_validate(
        rows, names, folds=3
    )
    backwards = [row[::-1] for row in rows], names[::-1]
    assert id3.evaluate(tree, make(*backwards)) == id3.evaluate(tree, rows)


@pytest.mark.parametrize(
    "dtype", ["int8", "uint8", "int64", "uint64", "float16", "float32", "float64", "O"]
)
@pytest.mark.parametrize("scale", [1, 3, 0.5])
def test_arrays(dtype, scale):
    draw = np.random.default_rng(0)
    array = ((draw.integers(0, 6, (1500, 3)) + np.array([0, 1, 0])) * scale).astype(dtype)
    array[:, 2] = array[:, 2].astype(int)
    rows = [(Decimal(a), Decimal(b), y) for a, b, y in array.tolist()]
    assert id3.to_json(id3.fit(array)) == id3.to_json(id3.fit(rows))
    assert id3.predict_many(id3.fit(rows), array[:, :2]) == id3.predict_many(
        id3.fit(rows), [row[:2] for row in rows]
    )


def test_other_arrays():
    assert id3.fit(np.array(WEATHER), WEATHER_NAMES) == WEATHER_TREE
    assert id3.fit(pd.DataFrame(list(WEATHER)), WEATHER_NAMES) == WEATHER_TREE
    assert id3.fit(np.fromiter(WEATHER, object), WEATHER_NAMES) == WEATHER_TREE
    assert id3.fit(np.array([[True, False], [False, True]])) == id3.fit(
        [(True, False), (False, True)]
    )
    masked = np.ma.array([[5, 0], [5, 1]], mask=[[1, 0], [0, 0]])
    assert id3.fit(masked) == id3.fit([(None, 0), (5, 1)])


@pytest.mark.parametrize(
    "cells",
    [
        [1, 2, 2.5, None, Decimal(3), np.int8(7), math.nan],
        [None, None, "a", "b", np.str_("a"), pd.NA, *map(str, range(300))],
        [2**60 + 1, 2**60 + 2, 0.5, 1.5, 2**70, None],
        [2**60 + 1, 2**60 + 2] * 128 + [0.5, 1.5] * 128,
    ],
)
def test_blocks_of_rows_may_differ_in_their_types(monkeypatch, cells):
    monkeypatch.setattr(row_reader, "_CELLS_AT_ONCE", 1)
    for spread in cells, [cell for cell in cells[:7] for _ in range(256)]:
        present = [cell for cell in spread if not pd.isna(cell)]
        tree = id3.fit([(cell, at) for at, cell in enumerate(spread)], kinds="categorical")
        assert {value for (value,) in tree.test.groups} - {None} == set(present)


@pytest.mark.parametrize(
    "frame",
    [
        pd.DataFrame({"x": pd.Categorical([10, 20, None], [30, 20, 10]), "y": ["a", "b", "c"]}),
        pa.table({"x": pa.array([10, 20, None]).dictionary_encode(), "y": ["a", "b", "c"]}),
    ],
)
def test_a_categorical_dtype_makes_a_column_categorical(frame):
    assert id3.fit(frame).test.groups == ((10,), (20,), (None,))
    assert id3.fit(frame, kinds="numeric").schema.kinds == ("numeric",)


def test_other_dtypes():
    shared = pl.DataFrame(columns(WEATHER, WEATHER_NAMES)).cast(pl.Categorical)
    assert id3.fit(shared) == WEATHER_TREE
    assert id3.fit(pd.DataFrame(columns(WEATHER, WEATHER_NAMES), dtype="category")) == WEATHER_TREE
    bins = pd.DataFrame({"x": pd.cut([1, 9], [0, 5, 10]), "y": ["a", "b"]})
    assert id3.fit(bins).test.groups == (("(0, 5]",), ("(5, 10]",))
    decimals = {"x": [Decimal("0.1"), Decimal("0.2")], "y": ["a", "b"]}
    for make in pa.table, pl.DataFrame, pd.DataFrame:
        assert id3.fit(make(decimals)).test.value == 0.15
    huge = {"x": [2**60, 2**60 + 1, None], "y": ["a", "b", "c"]}
    for frame in (
        pa.table(huge),
        pl.DataFrame(huge),
        pd.DataFrame({**huge, "x": pd.array(huge["x"])}),
    ):
        assert id3.fit(frame, kinds="categorical").test.groups == ((2**60,), (2**60 + 1,), (None,))


@pytest.mark.parametrize("make", [pd.DataFrame, pl.DataFrame, pa.table, dict])
def test_durations_are_refused_unless_unused(make):
    waits = [datetime.timedelta(days) for days in (1, 2)]
    frame = make(
        {"wait": pd.Series(waits) if make is dict else waits, "x": ["p", "q"], "y": [0, 1]}
    )
    with pytest.raises(id3.DataTypeError, match=r"column 'wait' has the dtype .* kind 'ignore'"):
        id3.fit(frame)
    tree = id3.fit(frame, kinds={"wait": "ignore"})
    assert tree.schema.kinds == ("ignore", "categorical")
    assert id3.predict_many(tree, frame) == (0, 1)


def test_ways_to_give_the_label():
    frame = pd.DataFrame(columns(WEATHER, WEATHER_NAMES))
    cells, labels = [row[:-1] for row in WEATHER], [row[-1] for row in WEATHER]
    first = [(row[-1], *row[:-1]) for row in WEATHER], ("play", *WEATHER_NAMES[:-1])
    for tree in (
        id3.fit(frame, label="play"),
        id3.fit(frame, WEATHER_NAMES),
        id3.fit(frame, WEATHER_NAMES[:-1]),
        id3.fit(frame.assign(extra=1), WEATHER_NAMES[:-1], label="play"),
        id3.fit(frame[list(first[1])], WEATHER_NAMES),
        id3.fit(frame.iloc[:, :-1], labels=frame["play"]),
        id3.fit(frame, WEATHER_NAMES[:-1], labels=frame["play"]),
        id3.fit(*first, label="play"),
        id3.fit(WEATHER, WEATHER_NAMES[:-1], label="play"),
        id3.fit(cells, WEATHER_NAMES, labels=iter(labels)),
        id3.fit(cells, WEATHER_NAMES, labels=frame[["play"]]),
    ):
        assert tree == WEATHER_TREE
    assert id3.fit(WEATHER, WEATHER_NAMES[:-1]).schema.label is None
    assert id3.fit(WEATHER).schema == id3.fit(cells, labels=labels).schema
    assert id3.fit(WEATHER).schema.names == ("x0", "x1", "x2", "x3")
    assert id3.fit(WEATHER, label="x0").schema.names == ("x1", "x2", "x3", "x4")


def test_kinds_are_inferred_from_the_rows_that_have_weight():
    rows = [("a", True, 0, 0, None, "y"), ("b", False, 1.0, 2, None, "n"), (1, 2, 3, "4", 5, None)]
    schema = id3.fit(rows, weights=[1, 1, 0]).schema
    assert schema.kinds == ("categorical", "categorical", "numeric", "numeric", "categorical")
    assert [schema.columns[name].type for name in ("x2", "x3")] == ["flags", "numbers"]
    assert id3.fit([(False, "a"), (True, "b")], kinds="numeric").test == id3.Threshold(0.5)


def test_ints_among_float_labels_become_floats():
    for labels in [1, 2.5], [Decimal(1), 2.5], np.array([1, 2.5], object):
        assert repr(id3.fit([("a",), ("b",)], labels=labels).counts) == "{1.0: 1, 2.5: 1}"


Word = StrEnum("Word", ["a"])
ROWS = [("a", "x"), ("b", "y")]
FRAME = pd.DataFrame({"a": [1], "b": [1], "c": [1]})


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"rows": "weather.csv"}, "for a file, use id3.read_csv"),
        ({"rows": 5}, "expected rows, a frame or an array, but got 5$"),
        ({"rows": ["ab", "cd"]}, "row 0: a row must be a tuple"),
        ({"rows": [()]}, "the rows are empty"),
        ({"rows": [*ROWS, ("c",)]}, "row 2 has 1 values where 2 are expected"),
        ({"rows": [{"a": 1, "y": 1}, (1,)]}, "row 1 has 1 values where 2 are expected"),
        ({"rows": [{"a": 1, "y": 1}, {"b": 1, "y": 1}], "label": "y"}, "row 1 lacks column 'a'"),
        ({"rows": [{0: 1, 1: 1}]}, "must be text"),
        (
            {"rows": [(1, "x"), (True, "y")]},
            "column 'x0' mixes types: row 0 has 1 and row 1 has True",
        ),
        ({"rows": [("1", "x"), (1, "y")]}, "mixes types: row 0 has '1' and row 1 has 1"),
        ({"rows": [("a", "x"), (["b"], "y")]}, r"row 1, column 'x0': \['b'\] is a list"),
        ({"rows": [("a", 0), ("b", False)]}, "the label mixes types"),
        ({"rows": [("a", "a"), ("b", Word.a)]}, "the label mixes types"),
        ({"rows": [("a", "x"), ("b", None)]}, "row 1, the label: a label is missing"),
        ({"rows": [(0, 1.0), (0, 1.0), (0, math.nan)], "weights": [0, 1, 1]}, "row 2, the label"),
        ({"rows": np.zeros(3)}, "must have two dimensions"),
        ({"rows": {"a": [1], "y": [1, 2]}}, "columns must be of one length"),
        ({"rows": {"a": "x", "y": "z"}}, "column 'a' must hold one value for each row"),
        ({"rows": FRAME.set_axis(["a", "a", "y"], axis=1)}, "2 columns are named 'a'"),
        ({"rows": FRAME, "label": "z"}, "there is no column 'z'; the columns are"),
        ({"rows": FRAME, "names": ["a", "z", "c"]}, "there is no column 'z'"),
        ({"rows": FRAME, "names": ["a", "c"]}, "say which is the label"),
        ({"names": "ab"}, "`names` must be a list"),
        ({"names": [0, 1]}, "to pass labels, write labels="),
        ({"names": ["x", "y"] * 3}, "to pass labels, write labels="),
        ({"label": FRAME["c"]}, "to pass the labels, write labels="),
        ({"rows": FRAME, "labels": FRAME["c"]}, "'c', which would then predict itself"),
        ({"names": ["a", "a"]}, "2 columns are named 'a'"),
        ({"names": ["a", "b", "c"]}, "3 names, but each row has 2 values"),
        ({"names": ["a"], "labels": [0, 1]}, "1 names, but each row has 2 values"),
        ({"label": "x1", "labels": [0, 1]}, "not both"),
        ({"labels": [0]}, "2 rows, but `labels` has 1 values"),
        ({"labels": "xy"}, "`labels` must hold one value for each row"),
        ({"labels": np.zeros((2, 2))}, "`labels` must have one dimension"),
        ({"labels": FRAME}, "`labels` must be one column"),
        ({"kinds": "text"}, "a kind must be one of"),
        ({"kinds": {"z": "numeric"}}, "`kinds` names 'z', but the features are"),
        ({"kinds": "numeric"}, "column 'x0' is to be numeric, but holds the text 'a'"),
        ({"weights": [1]}, "`weights` has 1 values"),
        ({"weights": [1, -1]}, "row 1 has the weight -1,"),
        ({"weights": [math.inf, 1]}, "row 0 has the weight inf,"),
        ({"weights": [1, 1e-300]}, "row 1 has the weight 1e-300, but .* from 1e-150"),
        ({"weights": [1, None]}, "row 1 has the weight"),
        ({"weights": ["1", "2"]}, "row 0 has the weight '1'"),
        ({"weights": [0, 0]}, "all weights are zero"),
    ],
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises(id3.ID3Error, match=message) as caught:
        id3.fit(**{"rows": ROWS, **arguments})
    assert isinstance(caught.value, ValueError)


@pytest.mark.parametrize("kind", [list, dict])
def test_an_iterator_may_refill_one_row(kind):
    def refilled():
        row = kind()
        for cells in WEATHER:
            row.__init__(cells if kind is list else zip(WEATHER_NAMES, cells, strict=True))
            yield row

    assert id3.fit(refilled(), WEATHER_NAMES) == WEATHER_TREE
    with pytest.raises(id3.DataTypeError, match="row 1: a row must be a tuple"):
        id3.fit(iter([("a", 1), "b1"]))


def test_a_frames_rows_are_read_as_the_frame_is():
    frame = pd.DataFrame([["n", 5, 2, 0], ["y", 5, 9, 0]]).drop(columns=0)
    for cells in frame, frame.apply(pd.cut, bins=[-1, 5, 10]):
        tree = id3.fit(cells, labels=["n", "y"])
        assert [id3.predict(tree, row) for _, row in cells.iterrows()] == ["n", "y"]


@pytest.mark.parametrize("dropped", [None, 2.5])
def test_a_row_without_weight_has_no_say_in_the_labels_type(dropped):
    tree = id3.fit([("a", 1), ("b", 2), ("c", dropped)], weights=[1, 1, 0])
    assert repr(tree.counts) == "{1: 1, 2: 1}"


def test_rarer_arrow_and_polars_types():
    def chunk(start):
        return pa.DictionaryArray.from_arrays(
            pa.array(range(100), pa.int8()), [None, *map(str, range(start, start + 99))]
        )

    for make, cells in [
        (pa.table, pa.chunked_array([chunk(0), chunk(100)])),
        (pa.table, pa.array([Decimal("0.1"), Decimal(2)], pa.decimal32(3, 1))),
        (pl.DataFrame, pl.Series([1, 2**100], dtype=pl.UInt128)),
    ]:
        rows, labels = (
            zip(pa.array(cells).to_pylist() if make is pa.table else cells),
            range(len(cells)),
        )
        assert id3.fit(make({"x0": cells}), labels=labels) == id3.fit(rows, labels=labels)


@pytest.mark.parametrize("last", [127, 128, -128, -129, 2**40])
def test_a_large_array_of_small_codes_keeps_every_value(last):
    cells = np.zeros((30_000, 4), np.int64)
    cells[:15_000, 2], cells[-1, 2] = 5, last
    tree = id3.fit(cells, labels=cells[:, 2], kinds="categorical")
    assert id3.to_dict(tree) == {"x2": {0: 0, 5: 5, last: last}}
    assert id3.predict_many(tree, cells) == tuple(cells[:, 2])
