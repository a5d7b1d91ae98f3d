"""What a schema says of its training: it survives every stored form, and leaks nothing."""

# ruff: noqa: E501 (whole messages stand one a line)

import json
import math
import pickle
from datetime import UTC, date, datetime, timedelta, timezone

import attrs
import numpy as np
import pandas as pd
import polars as pl
import pytest
from click.testing import CliRunner
from hypothesis import example, given, strategies as st

import id3
from id3 import Categories, ColumnInfo, FileInfo, IsMissing, Leaf, Schema, Split, Threshold
from id3.cli import main
from id3.sklearn import ID3Classifier
from id3.tree.records import reduced
from id3.tree.schema import COLUMN_TYPES, DATE_ORDERS, KINDS
from id3.tree.times import DAY, time_at, time_type
from tests.codecs.fuzz import Call
from tests.codecs.support import EVERY_KEY, Play, exactly, questions
from tests.codecs.test_json import VALIDATOR, edited, refusal

SAFE_FORMS = [(id3.to_json, id3.from_json), (id3.to_pickle, id3.from_pickle)]
FORMS = [*SAFE_FORMS, (pickle.dumps, pickle.loads)]
each_safe_form = pytest.mark.parametrize(("write", "read"), SAFE_FORMS)

TEXT = st.text(max_size=3)
FLOATS = st.floats(allow_nan=False)
AMOUNTS = st.floats(0, allow_infinity=False) | st.integers(0, 2**70)
ORDERS = st.one_of(
    st.lists(level, unique=True, max_size=3)
    for level in (TEXT, st.booleans(), st.integers() | FLOATS)
)
COLUMNS = st.builds(
    ColumnInfo,
    type=st.sampled_from((None, *COLUMN_TYPES)),
    gaps=st.none() | st.booleans(),
    order=ORDERS,
    date_order=st.sampled_from((None, *DATE_ORDERS)),
    unit=st.none() | TEXT,
)
FILES = st.builds(
    FileInfo,
    encoding=st.just("utf-8") | TEXT,
    separator=st.none() | TEXT,
    quotes=st.booleans(),
    header=st.booleans(),
    label_place=st.sampled_from((None, 0, 1)),
    decimal=st.sampled_from((None, ".", ",")),
    keep_case=st.booleans(),
    missing=st.lists(TEXT, max_size=2),
)
LABELS = st.sampled_from((TEXT, st.booleans(), st.integers(), FLOATS, st.sampled_from(Play)))
TIMES = st.dates() | st.datetimes() | st.datetimes(timezones=st.just(UTC))


@st.composite
def described_trees(draw):
    """Trees that test every column of a schema in which any field may be set."""
    label = draw(LABELS)
    columns = draw(st.dictionaries(TEXT, COLUMNS, min_size=1, max_size=3))
    schema = Schema(
        columns,
        [draw(st.sampled_from(KINDS)) for _ in columns],
        draw(st.none() | st.just("label")),
        columns,
        draw(st.none() | FILES),
        draw(st.dictionaries(st.tuples(label, st.none() | label), AMOUNTS, max_size=3)),
        draw(AMOUNTS.filter(bool)),
    )
    return questions([(name, IsMissing()) for name in columns], schema, (draw(label), draw(label)))


def on_x(*bounds, **info):
    schema = Schema(["x"], ["numeric"], columns={"x": ColumnInfo(**info)})
    return questions([("x", Threshold(bound)) for bound in bounds], schema)


def with_costs(labels, costs):
    return questions([("x", IsMissing())], Schema(["x"], ["numeric"], costs=costs), labels)


@given(described_trees())
def test_every_field_survives_every_form(tree):
    for write, read in SAFE_FORMS:
        assert exactly(read(write(tree), label_type=type(tree.label))) == exactly(tree)
    assert exactly(pickle.loads(pickle.dumps(tree))) == exactly(tree)
    alone = pickle.loads(pickle.dumps(tree.schema))
    assert exactly(attrs.evolve(tree, schema=alone)) == exactly(tree)
    VALIDATOR.validate(json.loads(id3.to_json(tree)))


@given(TIMES)
@example(date.min)
@example(date.max)
@example(datetime.min)
@example(datetime.max)
@example(datetime.max.replace(tzinfo=UTC))
@example(datetime(1, 1, 1, 1, tzinfo=timezone(timedelta(hours=1))))
def test_a_threshold_on_any_time_survives_every_form(time):
    tree = on_x(time, type=time_type(time))
    for write, read in FORMS:
        loaded = read(write(tree))
        assert exactly(loaded) == exactly(tree)
        assert loaded.test.route(time) == 0


def test_a_place_just_before_a_midnight_is_in_the_day_before():
    assert time_at(-0.5, "dates") == time_at(-DAY, "dates") == date(1969, 12, 31)


@pytest.mark.parametrize("said", [None, *COLUMN_TYPES])
@pytest.mark.parametrize("bound", [2.0, date(2024, 1, 1), datetime(2024, 1, 1, tzinfo=UTC)])
def test_a_threshold_keeps_its_type_whatever_the_schema_says(said, bound):
    tree = on_x(bound, type=said)
    assert all(read(write(tree)) == tree for write, read in FORMS)


@given(st.dates(), st.datetimes(), st.datetimes())
@example(date.max, datetime.min, datetime.max)
def test_dates_among_timestamps_route_alike_after_json(day, time, cell):
    tree = on_x(day, time)
    loaded = id3.from_json(id3.to_json(tree))
    end = datetime.combine(day, datetime.max.time())
    for each in cell, end, day, day + timedelta(day < date.max):
        assert loaded.test.route(each) == tree.test.route(each)


@pytest.mark.parametrize(
    ("tree", "message"),
    [
        (attrs.evolve(on_x(date.min), schema=None), "JSON needs a schema to say that 'x' holds dates"),
        (on_x(date.min, 1), "'x' has thresholds on dates and on numbers"),
        (on_x(datetime.min, datetime(1, 1, 1, tzinfo=UTC)), "on instants and on timestamps"),
    ],
)  # fmt: skip
def test_thresholds_that_json_cannot_tell_apart_need_a_pickle(tree, message):
    with pytest.raises(id3.ExportError, match=message):
        id3.to_json(tree)
    assert exactly(id3.from_pickle(id3.to_pickle(tree))) == exactly(tree)


@each_safe_form
def test_enum_labels_that_only_the_costs_name_are_stored_by_name(write, read):
    stored = write(with_costs([Play.YES] * 2, {(Play.NO, Play.YES): 5}))
    assert read(stored).schema.costs == {("NO", "YES"): 5}
    assert read(stored, label_type=Play).schema.costs == {(Play.NO, Play.YES): 5}
    with pytest.raises(id3.FormatError, match="the label 'MAYBE' names no member of Play"):
        read(write(with_costs(["YES", "NO"], {("MAYBE", None): 5})), label_type=Play)


@each_safe_form
@pytest.mark.parametrize(("own", "other"), [(int, float), (float, int)])
def test_the_labels_in_costs_take_the_type_of_the_nodes(write, read, own, other):
    labels = own(0), own(1)
    loaded = read(write(with_costs(labels, {(other(1), None): 5})))
    assert exactly(loaded) == exactly(with_costs(labels, {(own(1), None): 5}))


@each_safe_form
def test_a_cost_for_a_fraction_cannot_stand_among_int_labels(write, read):
    with pytest.raises(id3.ExportError, match=r"no int equals 0\.5"):
        write(with_costs((0, 1), {(0.5, None): 5}))


@pytest.mark.parametrize("label", [1, True, 1.5, Play.YES])
def test_labels_of_another_type_need_other_costs(label):
    leaf = Leaf("bad", schema=Schema([], [], costs={("bad", None): 5}))
    with pytest.raises(id3.TreeError, match="'bad'"):
        attrs.evolve(leaf, label=label)
    relabelled = attrs.evolve(leaf, label=label, schema=attrs.evolve(leaf.schema, costs=None))
    for write, read in SAFE_FORMS:
        assert read(write(relabelled), label_type=type(label)) == relabelled


def test_amounts_may_be_numpy_numbers():
    schema = Schema(
        [], [], costs={(np.int64(1), None): np.float32(2)}, weight_scale=np.float64(0.5)
    )
    assert repr((schema.costs, schema.weight_scale)) == "({(1, None): 2}, 0.5)"


NAMES = [f"secret{n}" for n in range(8)]


def leaks(tree):
    """For each form, whether it holds any of `NAMES`."""
    return {
        b"secret" in data
        for data in (id3.to_json(tree).encode(), id3.to_pickle(tree), pickle.dumps(tree))
    }


def people(kind):
    """A frame in which `age` tells the label, and `name` is an ordered id."""
    ages = {"age": [20, 60] * 4}
    if kind == "polars":
        return pl.DataFrame({"name": pl.Series(NAMES, dtype=pl.Enum(NAMES)), **ages})
    return pd.DataFrame({"name": pd.Categorical(NAMES, ordered=True), **ages})


@pytest.mark.filterwarnings("ignore::id3.DataWarning")
@pytest.mark.parametrize("kind", ["pandas", "polars"])
def test_no_value_of_an_untested_column_is_stored(kind):
    model = ID3Classifier().fit(people(kind), ["no", "yes"] * 4)
    assert model.tree_.schema.columns["name"].order == tuple(NAMES)
    assert leaks(model.tree_) == {False}
    assert b"secret" not in (data := pickle.dumps(model))
    assert pickle.loads(data).predict(people(kind)).tolist() == ["no", "yes"] * 4


@pytest.mark.filterwarnings("ignore::id3.DataWarning")
def test_no_value_is_stored_once_pruning_has_removed_a_columns_tests():
    tree = id3.fit(people("pandas"), labels=["no", "yes"] * 3 + ["no", "odd"])
    pruned = id3.prune_to_leaves(tree, 2)
    assert (leaks(tree), pruned.feature, leaks(pruned)) == ({True}, "age", {False})


def test_an_untested_column_keeps_only_its_type_and_gaps():
    info = ColumnInfo(type="text", gaps=True, order=NAMES, date_order="dmy", unit="secret")
    schema = Schema(["name", "x"], ["categorical"] * 2, columns={"name": info})
    tree = Split("x", Categories([["a"]]), [Leaf("no")], schema=schema)
    for write, read in FORMS:
        assert read(write(tree)).schema.columns["name"] == ColumnInfo(type="text", gaps=True)


# Faults that the JSON Schema finds as well.
OF_FORM = [
    ("version", 1, "$.schema.features[0]: the key 'date_order' does not belong here"),
    ("schema.scale", 1, "$.schema: the key 'scale' does not belong here"),
    ("schema.features.0.gaps", None, "$.schema.features[0].gaps: expected true or false, but got null"),
    ("schema.features.2.gaps", 0, "$.schema.features[2].gaps: expected true or false, but got 0"),
    ("schema.features.0.date_order", "ydm", "$.schema.features[0].date_order: expected one of ['dmy', 'mdy', 'ymd'], but got 'ydm'"),
    ("schema.features.3.order", "SML", "$.schema.features[3].order: expected an array, but got 'SML'"),
    ("schema.features.3.order.1", "S", "$.schema.features[3]: an order must list different values of one type, but is ['S', 'S', 'L']"),
    ("schema.features.3.order.1", None, "$.schema.features[3]: an order must list different values of one type, but is ['S', None, 'L']"),
    ("schema.file", None, "$.schema.file: expected an object, but got null"),
    ("schema.file.path", "x", "$.schema.file: the key 'path' does not belong here"),
    ("schema.file.decimal", ";", "$.schema.file.decimal: expected one of ['.', ','], but got ';'"),
    ("schema.file.missing.0", 1, "$.schema.file.missing[0]: expected a string, but got 1"),
    ("schema.file.label_place", -1, "$.schema: `label_place` must be 0 to 9, but is -1"),
    ("schema.costs.0", ["no", 1], "$.schema.costs[0]: expected [actual, predicted, cost], but got an array"),
    ("schema.costs.0.0", None, "$.schema.costs[0]: expected a string, but got null"),
    ("schema.costs.0.1", 1, "$.schema.costs[0]: expected a string, but got 1"),
    ("schema.costs.0.2", -1, "$.schema: a cost must be a finite number, 0 or more, but is -1.0"),
    ("schema.weight_scale", 0, "$.schema: `weight_scale` must be above 0, but is 0"),
    ("schema.weight_scale", "1", "$.schema.weight_scale: expected a finite number, but got '1'"),
]  # fmt: skip

OF_MEANING = [
    ("schema.features.3.order.1", 1, "$.schema.features[3]: an order must list different values of one type, but is ['S', 1, 'L']"),
    ("schema.file.label_place", 10, "$.schema: `label_place` must be 0 to 9, but is 10"),
    ("schema.costs.0.0", "no", "$.schema.costs[1]: the cost of ('no', 'no') is given twice"),
    *(("nodes.0.test.value", days, "$.nodes[0].test.value: a threshold on dates must be whole days, within the years 1 to 9999") for days in (0.5, -719_163, 2_932_897, 1e308)),
    *(("nodes.2.test.value", place, "$.nodes[2].test.value: a threshold on timestamps must be whole microseconds, within the years 1 to 9999") for place in (-0.5, -7e16, 3e17)),
]  # fmt: skip


@pytest.mark.parametrize(("path", "new", "message"), OF_FORM + OF_MEANING)
def test_a_fault_in_json_is_named_with_its_path(path, new, message):
    text = edited(path, new, EVERY_KEY)
    assert refusal(text) == message
    assert VALIDATOR.is_valid(json.loads(text)) == ((path, new, message) in OF_MEANING)


@pytest.mark.parametrize(
    ("table", "new", "message"),
    [
        (0, 1, "its tables do not fit together"),
        (1, (), "its tables do not fit together"),
        (4, ("x", "dates", 1.0, None), "a threshold on dates must be whole days"),
        (4, ("x", "instants", math.nan, None), "must be whole microseconds"),
        (6, (), "its tables do not fit together"),
        (6, (None, None, None, None, 10**18, "a"), "its tables do not fit together"),
        (6, (None, None, None, None, -1), "its tables do not fit together"),
        (6, ("time", None, None, None, 0), "a column's type must be"),
        (6, (None, 1, None, None, 0), "`gaps` must be bool or None, but is 1"),
        (7, ("utf-8",), "its tables do not fit together"),
        (7, ("utf-8", ",", True, True, 0, ".", False, 1), "a missing marker must be str"),
        (8, (), "its tables do not fit together"),
        (8, (1, "no", None), "its tables do not fit together"),
        (8, (math.inf,), "`weight_scale` must be a finite number"),
        (8, (1, 7, None, 1), "labels such as 'no', but its schema has costs for 7"),
    ],
)
def test_damaged_tables_are_refused(table, new, message):
    arguments = list(reduced(on_x(1))[1])
    arguments[table] = new
    with pytest.raises(id3.FormatError, match=message):
        id3.from_pickle(pickle.dumps(Call(*arguments)))


ODD_ENCODINGS = ["", "\0", "\ud800", "../os", "\x1b[2J", "zlib", "rot13", "idna", "punycode", "undefined", "unicode_escape", "utf-32"]  # fmt: skip
ODD_SEPARATORS = ["", "\0", "\ud800", "\n", '"', "\\", "(a*)*b", "\x1b", "1"]


@pytest.mark.parametrize(
    "file",
    [FileInfo(encoding=each) for each in ODD_ENCODINGS] + [FileInfo(separator=each) for each in ODD_SEPARATORS],
    ids=lambda file: ascii((file.encoding, file.separator)),
)  # fmt: skip
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_model_with_an_odd_notation_gives_the_right_answers_or_a_message(
    tmp_path, file, encoding
):
    model, rows = tmp_path / "model.json", tmp_path / "rows.csv"
    schema = Schema(["x", "town"], ["numeric", "categorical"], file=file)
    id3.save(questions([("x", Threshold(2))], schema), model)
    rows.write_text("x,town\n1,Köln\n3,Bonn\n", encoding=encoding)
    result = CliRunner().invoke(main, ["predict", str(model), str(rows)], catch_exceptions=False)
    if result.exit_code:
        assert result.stderr.startswith("Error: ")
        assert result.stderr.replace("\n", "").isprintable()
    else:
        assert [line.split(",")[-1] for line in result.stdout.splitlines()[-2:]] == ["yes", "no"]
