"""Dates and times give one tree and one answer, whichever library holds them."""

from datetime import UTC, date, datetime, timedelta, timezone
from zoneinfo import ZoneInfo

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given, settings, strategies as st

import id3

BERLIN = ZoneInfo("Europe/Berlin")


def in_zone(cells, zone):
    return [cell and cell.astimezone(zone) for cell in cells]


def instants(cells):
    return pd.Series(in_zone(cells, UTC), dtype="datetime64[us, UTC]")


def arrow_backed(array):
    return pd.Series(pd.arrays.ArrowExtensionArray(array))


ANY_TIMES = {
    "list": list,
    "objects": lambda cells: pd.Series(cells, dtype=object),
    "NaN for gaps": lambda cells: [np.nan if cell is None else cell for cell in cells],
    "Timestamps": lambda cells: list(map(pd.Timestamp, cells)),
    "polars": pl.Series,
    "arrow": pa.array,
    "arrow dictionary": lambda cells: pa.array(cells).dictionary_encode(),
    "pandas arrow": lambda cells: arrow_backed(pa.array(cells)),
}
NAIVE = {
    **ANY_TIMES,
    "numpy": lambda cells: np.array(cells, "M8[us]"),
    "numpy scalars": lambda cells: list(np.array(cells, "M8[ns]")),
    "masked": lambda cells: np.ma.array(
        np.array([cell or date.min for cell in cells], "M8[us]"), mask=[not cell for cell in cells]
    ),
    "pandas": lambda cells: pd.Series(np.array(cells, "M8[ns]")),
    "pandas ordered": lambda cells: pd.Categorical(np.array(cells, "M8[us]"), ordered=True),
    "polars ns": lambda cells: pl.Series(np.array(cells, "M8[ns]")),
}
FORMS = {
    "dates": {
        **NAIVE,
        "numpy days": lambda cells: np.array(cells, "M8[D]"),
        "numpy day scalars": lambda cells: list(np.array(cells, "M8[D]")),
        "arrow date64": lambda cells: pa.array(cells, pa.date64()),
        "pandas category": lambda cells: pd.Series(cells, dtype="category"),
    },
    "timestamps": NAIVE,
    "instants": {
        **ANY_TIMES,
        "Berlin": lambda cells: in_zone(cells, BERLIN),
        "an offset": lambda cells: in_zone(cells, timezone(timedelta(hours=-7))),
        "pandas": lambda cells: instants(cells).dt.tz_convert(BERLIN),
        "pandas Timestamps": lambda cells: instants(cells).dt.tz_convert(BERLIN).tolist(),
        "pandas category": lambda cells: instants(cells).dt.tz_convert(BERLIN).astype("category"),
        "polars Berlin": lambda cells: pl.Series(cells).dt.convert_time_zone(BERLIN.key),
        "arrow Berlin": lambda cells: pa.array(cells, pa.timestamp("ns", BERLIN.key)),
        "arrow Berlin dictionary": lambda cells: pa.array(
            cells, pa.timestamp("ns", BERLIN.key)
        ).dictionary_encode(),
    },
}
MOMENTS = st.datetimes(datetime(1900, 1, 1), datetime(2200, 1, 1)).map(lambda t: t.replace(fold=0))
SUMMER_ENDS = datetime(2024, 10, 27, 1, tzinfo=UTC)  # in Berlin, 03:00 becomes 02:00
TIMES = {
    "dates": MOMENTS.map(datetime.date),
    "timestamps": MOMENTS.filter(lambda time: time.hour),
    "instants": MOMENTS.map(lambda time: time.replace(tzinfo=UTC))
    | st.integers(-3, 3).map(lambda halves: SUMMER_ENDS + halves * timedelta(minutes=30)),
}


def outcome(call, *args):
    try:
        return call(*args, strict=True)
    except id3.UnknownValueError:
        return None


@pytest.mark.parametrize("kind", FORMS)
@settings(max_examples=25)
@given(data=st.data(), copies=st.sampled_from([1, 30]))
def test_every_form_gives_the_same_tree_and_answers(kind, data, copies):
    some = st.tuples(TIMES[kind], st.lists(st.none() | TIMES[kind], min_size=1, max_size=6))
    cells, unseen = ([*rest, first] for first, rest in (data.draw(some), data.draw(some)))
    labels = data.draw(st.lists(st.sampled_from("pq"), min_size=len(cells), max_size=len(cells)))
    cells, labels, unseen = cells * copies, labels * copies, (cells + unseen) * copies
    tree = id3.fit(zip(cells, labels, strict=True), ["t"])
    assert tree.schema.columns["t"].type == kind
    answers = tuple(id3.predict(tree, [cell]) for cell in unseen)
    known = None not in [outcome(id3.predict, tree, [cell]) for cell in unseen]
    for form, make in FORMS[kind].items():
        assert id3.to_json(id3.fit({"t": make(cells)}, labels=labels)) == id3.to_json(tree), form
        column = make(unseen)
        assert id3.predict_many(tree, {"t": column}) == answers, form
        assert outcome(id3.predict_many, tree, {"t": column}) == (answers if known else None), form
        if not isinstance(column, pa.Array | np.ma.MaskedArray):
            assert tuple(id3.predict(tree, [cell]) for cell in column) == answers, form


@pytest.mark.parametrize("form", FORMS["instants"])
@pytest.mark.parametrize("copies", [1, 200])
def test_the_hour_that_repeats_is_two_hours(form, copies):
    half = timedelta(minutes=30)
    cells = [SUMMER_ENDS - half, SUMMER_ENDS + half] * copies
    assert {time.strftime("%H:%M") for time in in_zone(cells, BERLIN)} == {"02:30"}
    rows, labels = {"t": FORMS["instants"][form](cells)}, ("summer", "winter") * copies
    tree = id3.fit(rows, labels=labels)
    assert cells[0] <= tree.test.value < cells[1]
    assert id3.predict_many(tree, rows) == labels


@pytest.mark.parametrize("copies", [1, 200])
def test_times_with_and_without_a_zone_do_not_mix(copies):
    zoned = [SUMMER_ENDS + timedelta(days) for days in range(2 * copies)]
    naive, labels = [time.replace(tzinfo=None) for time in zoned], ["p", "q"] * copies
    for mixed in naive[:-1] + zoned[-1:], zoned[:-1] + naive[-1:], [*zoned[1:], date.min]:
        with pytest.raises(id3.DataTypeError, match="give all times a zone, or none"):
            id3.fit({"t": mixed}, labels=labels)
    for learnt, asked in (zoned, naive), (naive, zoned):
        tree = id3.fit({"t": learnt}, labels=labels)
        with pytest.raises(id3.DataTypeError, match="zone"):
            id3.predict(tree, asked[:1])
        for make in ANY_TIMES.values():
            with pytest.raises(id3.DataTypeError, match=r"row 0: column 't'.* zone"):
                id3.predict_many(tree, {"t": make(asked)})


def test_long_rows_may_hold_times_gaps_and_strays():
    times = [datetime(2024, 1, 1) + timedelta(hours=hours) for hours in range(30_000)]
    cells, labels = [None] * 25_000 + times, ["gap"] * 25_000 + ["p", *["q"] * 29_999]
    tree = id3.fit(zip(cells, labels, strict=True), ["t"])
    assert tree == id3.fit({"t": np.array(cells, "M8[us]")}, labels=labels)
    with pytest.raises(id3.DataTypeError, match="row 30000: column 't': got 'soon'"):
        id3.predict_many(tree, list(zip([*times, "soon"])))


def test_a_timestamp_counts_as_its_day_against_a_date():
    tree = id3.fit([(date(2024, 1, 1), "old"), (date(2024, 1, 2), "new")], ["t"])
    assert tree.test.value == date(2024, 1, 1)
    cells = [datetime(2024, 1, 1, 23, 59, 59, 999_999), datetime(2024, 1, 2)]
    for make in NAIVE.values():
        assert id3.predict_many(tree, {"t": make(cells)}) == ("old", "new")


@pytest.mark.parametrize("start", ["1969-12-31T23:59:59", "2024-05-06T07:08:09"])
def test_nanoseconds_are_dropped_alike(start):
    cells = np.datetime64(start, "ns") + np.array([999, 1000, 1999, 2000], "timedelta64[ns]")
    tree = id3.fit({"t": cells.astype("M8[us]")}, labels=["p", "q", "q", "r"])
    for make in list, pd.Series, pl.Series, pa.array, lambda cells: pd.Series(cells).tolist():
        assert id3.fit({"t": make(cells)}, labels=["p", "q", "q", "r"]) == tree
        assert id3.predict_many(tree, {"t": make(cells)}) == ("p", "q", "q", "r")


def test_the_ends_of_the_calendar():
    for ends in [date.min, date.max], [datetime.min, datetime.max]:
        for make in list, pa.array, pl.Series:
            rows = {"t": make(ends * 50)}
            tree = id3.fit(rows, labels=["p", "q"] * 50)
            assert id3.predict_many(tree, rows) == ("p", "q") * 50
            assert [id3.predict(tree, [end]) for end in ends] == ["p", "q"]
    with pytest.raises(id3.DataError, match="outside the years 1 to 9999"):
        id3.fit({"t": np.array(["10000-01-01"], "M8[D]")}, labels=["p"])


def test_times_from_a_database():
    day, time = "DATE '2024-01-01' + n::INT", "TIMESTAMP '2024-01-01 12:00' + to_days(n)"
    query = f"SELECT {day} AS d, {time} AS t, n > 1 AS y FROM range(4) r(n)"
    tree = id3.fit(duckdb.sql(query))
    assert tree == id3.fit(duckdb.connect().execute(query))
    assert [info.type for info in tree.schema.columns.values()] == ["dates", "timestamps"]


@pytest.mark.parametrize(
    "make", [pd.Series, list, pd.Categorical, pa.array, lambda p: arrow_backed(pa.array(p))]
)
def test_periods_are_refused(make):
    with pytest.raises(id3.DataTypeError, match=r"(?i)column 't'.*period.*convert it"):
        id3.fit({"t": make(pd.period_range("2024-01", periods=2, freq="M"))}, labels=["p", "q"])


@pytest.mark.parametrize("form", NAIVE)
def test_a_date_is_no_label_and_as_a_category_is_its_text(form):
    days = NAIVE[form]([date(2024, 1, 1), date(2024, 1, 2)] * 50)
    with pytest.raises(id3.DataTypeError, match="convert it to text"):
        id3.fit([[1], [2]] * 50, labels=days)
    tree = id3.fit({"t": days}, labels=["p", "q"] * 50, kinds="categorical")
    assert id3.to_dict(tree) == {"t": {"2024-01-01": "p", "2024-01-02": "q"}}
    assert id3.predict(tree, [date(2024, 1, 2)]) == id3.predict(tree, ["2024-01-02"]) == "q"
    assert id3.predict_many(tree, {"t": days}, strict=True) == ("p", "q") * 50
