"""Columns that are named as weights or given kinds, and notices, whichever way the rows come."""

import pickle
import warnings
from collections import defaultdict

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import id3
from tests.files.tools import LOANS, read
from tests.samples import WEATHER_CSV

NAMES = ["sky", "n", "play"]
ROWS = [("sun", 3, "no"), ("sun", 1, "yes"), ("rain", 2, "yes"), ("fog", 0, "no")]
WEIGHTS = [row[1] for row in ROWS]
COLUMNS = dict(zip(NAMES, map(list, zip(*ROWS, strict=True)), strict=True))
FILE = read("\n".join(",".join(map(str, row)) for row in [NAMES, *ROWS]))
FORMS = {
    "tuples": (ROWS, NAMES),
    "dicts": ([dict(zip(NAMES, row, strict=True)) for row in ROWS], None),
    "columns": (COLUMNS, None),
    "pandas": (pd.DataFrame(COLUMNS), None),
    "polars": (pl.DataFrame(COLUMNS), None),
    "arrow": (pa.table(COLUMNS), None),
    "file": (FILE, None),
}
each_form = pytest.mark.parametrize(("rows", "names"), FORMS.values(), ids=FORMS)


@each_form
def test_a_name_stands_for_the_weights_in_that_column_which_is_then_ignored(rows, names):
    by_value = {"weights": WEIGHTS, "kinds": {"n": "ignore"}}
    tree = id3.fit(rows, names, weights="n")
    assert tree == id3.fit(ROWS, NAMES, **by_value)
    assert tree.counts == {"no": 3, "yes": 3}
    assert tree == id3.fit(rows, names, weights="n", kinds="categorical")
    assert list(id3.gains(rows, names, weights="n")) == ["sky"]
    assert id3.evaluate(tree, rows, weights="n").accuracy == 5 / 6
    assert id3.prune_reduced_error(tree, rows, weights="n") == tree
    assert id3.cross_validate(rows, names, weights="n", folds=3) == id3.cross_validate(
        ROWS, NAMES, folds=3, **by_value
    )


@pytest.mark.parametrize("rows", [COLUMNS, FILE])
def test_the_weights_need_not_be_among_the_names(rows):
    expected = id3.fit(COLUMNS, ["sky"], label="play", weights=WEIGHTS)
    assert id3.fit(rows, ["sky"], label="play", weights="n") == expected
    assert (
        id3.fit(rows, ["sky", "n"], labels=COLUMNS["play"], weights="n").counts == expected.counts
    )


@each_form
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"weights": "w"}, "there is no column 'w'"),
        ({"weights": "play", "label": "play"}, "'play' is the label, so it cannot be"),
        ({"weights": "n", "label": "n"}, "'n' is the label, so it cannot be"),
        ({"kinds": {"play": "ignore"}}, "'play' is the label, so it cannot be"),
        ({"weights": "n", "kinds": {"n": "numeric"}}, "'n' is given two kinds"),
        ({"weights": "sky"}, "weight.*'sun'"),
        ({"kinds": defaultdict(str)}, "a kind must be one of"),
    ],
)
def test_roles_that_cannot_be_met_are_refused(rows, names, arguments, message):
    with pytest.raises(id3.ID3Error, match=message):
        id3.fit(rows, names, **arguments)


@each_form
def test_a_defaultdict_gives_the_kind_of_the_other_columns(rows, names):
    kinds = defaultdict(lambda: "ignore", n="categorical")
    assert id3.fit(rows, names, kinds=kinds).schema.kinds == ("ignore", "categorical")
    assert list(kinds) == ["n"]


def test_the_column_that_is_read_as_the_label_is_the_one_that_is_learnt():
    text, names = "y,x\n1.10,5\n1.1,\n", ["x", "y"]
    assert list(id3.fit(read(text), names).counts) == ["1.1", "1.10"]


TREE = id3.fit(FILE, weights="n")


@pytest.mark.parametrize(
    "call",
    [
        lambda file: id3.fit(file),
        lambda file: id3.gains(file),
        lambda file: id3.cross_validate(file, folds=3),
        lambda file: id3.evaluate(TREE, file),
        lambda file: id3.prune_reduced_error(TREE, file),
        lambda file: id3.predict_many(TREE, file),
    ],
)
def test_each_notice_is_a_warning_once_a_call_from_the_callers_line(call):
    with pytest.warns(id3.DataWarning) as caught:
        call(read("Days\nsky,n,play\nsun,1,no\nSun,2,no\nsun,3,no\nrain,4,yes\n"))
    copies = [pickle.loads(pickle.dumps(each.message)) for each in caught]
    assert [(each.topic, each.column) for each in copies] == [("titles", None), ("spelling", "sky")]
    assert str(copies[0]) == "skipped 1 row above line 2, starting with 'Days'"
    assert {(each.filename, each.lineno) for each in caught} == {
        (__file__, call.__code__.co_firstlineno)
    }


def test_clean_files_give_no_warning():
    with warnings.catch_warnings(record=True, action="always") as caught:
        for file in id3.read_csv(WEATHER_CSV), read(LOANS):
            id3.evaluate(id3.fit(file), file)
    assert caught == []
