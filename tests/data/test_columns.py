"""What a tree keeps of its columns: an order, flags, gaps, and words for bools."""

import io
from enum import Enum

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import id3

LEVELS = ["S", "M", "L", "XL"]
Size = Enum("Size", {level: level for level in LEVELS})


def ordered(cells):
    return pd.Series(pd.Categorical(cells, LEVELS, ordered=True))


def in_polars(cells):
    return pl.Series(cells, dtype=pl.Enum(LEVELS))


ORDERED = {
    "pandas": (ordered, None),
    "polars": (in_polars, None),
    "arrow": (lambda cells: pa.array(ordered(cells)), None),
    "arrow from polars": (lambda cells: pa.chunked_array(in_polars(cells)), None),
    "pandas arrow": (
        lambda cells: pd.Series(pd.arrays.ArrowExtensionArray(pa.array(ordered(cells)))),
        None,
    ),
    "a list of levels": (list, {"size": LEVELS}),
    "an Enum of levels": (lambda cells: [cell and Size(cell) for cell in cells], {"size": Size}),
    "levels over a dtype's": (
        lambda cells: pd.Categorical(cells, sorted(LEVELS), ordered=True),
        {"size": LEVELS},
    ),
}


def answers(tree, cells, **options):
    """The answers for one column's cells, which must be the same alone and in a batch."""
    alone = [id3.predict(tree, [cell], **options) for cell in cells]
    assert list(id3.predict_many(tree, list(zip(cells)), **options)) == alone
    return alone


@pytest.mark.parametrize(("make", "kinds"), ORDERED.values(), ids=ORDERED)
@pytest.mark.parametrize("config", [id3.TEXTBOOK, id3.ROBUST], ids=["textbook", "robust"])
@pytest.mark.parametrize("gaps", [[], [None]], ids=["full", "gaps"])
def test_a_level_that_training_lacked_follows_its_neighbours(make, kinds, config, gaps):
    cells = ["L", "S", "M", *gaps] * 20
    labels = ["yes" if cell == "L" else "no" for cell in cells]
    tree = id3.fit({"size": make(cells)}, labels=labels, kinds=kinds, config=config)
    expected = id3.fit({"size": cells}, labels=labels, kinds={"size": LEVELS}, config=config)
    assert id3.to_json(tree) == id3.to_json(expected)
    assert tree.schema.columns["size"].order == tuple(LEVELS)
    assert answers(tree, LEVELS, strict=True) == ["no", "no", "yes", "yes"]
    assert id3.predict_many(tree, {"size": make(LEVELS)}) == ("no", "no", "yes", "yes")


@pytest.mark.parametrize(
    "make",
    [pd.DataFrame, lambda columns: pa.table(pd.DataFrame(columns))],
    ids=["pandas", "arrow"],
)
def test_bins_are_in_order(make):
    def binned(ages):
        return make({"age": pd.cut(ages, [0, 5, 10, 50, 100])})

    tree = id3.fit(binned([1, 7, 20]), labels=["young", "young", "old"])
    assert tree.test.groups == (("(0, 5]", "(5, 10]"), ("(10, 50]", "(50, 100]"))
    assert id3.predict_many(tree, binned([99, 2])) == ("old", "young")
    assert id3.predict(tree, [pd.Interval(50, 100)]) == "old"


@pytest.mark.parametrize("levels", [[30, 10, 20], [2.5, 1.0, 2.0], [True, False]], ids=str)
def test_levels_need_not_be_text(levels):
    cells, labels = levels[:2], ["p", "q"]
    tree = id3.fit({"x": pd.Categorical(cells, levels, ordered=True)}, labels=labels)
    assert tree == id3.fit({"x": np.array(cells)}, labels=labels, kinds={"x": levels})
    assert answers(tree, levels) == ["p", "q", "q"][: len(levels)]


def test_a_value_outside_the_levels():
    with pytest.raises(id3.DataError, match="'XS', which is not among its levels"):
        id3.fit([("XS", "p")], kinds={"x0": LEVELS})
    tree = id3.fit([("S", "p"), ("L", "q")], kinds={"x0": LEVELS})
    with pytest.raises(id3.UnknownValueError):
        id3.predict_many(tree, [["XS"]], strict=True)


@pytest.mark.parametrize(
    "make", [list, np.array, np.float32, pd.array, pd.Series, pl.Series, pa.array]
)
@pytest.mark.parametrize("config", [id3.TEXTBOOK, id3.ROBUST], ids=["textbook", "robust"])
def test_larger_numbers_go_with_1_and_smaller_with_0(make, config):
    labels = ["approve", "approve", "decline"] * 20
    tree = id3.fit({"defaults": make([0, 0, 1] * 20)}, labels=labels, config=config)
    expected = ("approve", "approve", "decline", "decline", "decline")
    assert tuple(answers(tree, [-1, 0, 1, 2, 5])) == expected
    assert id3.predict_many(tree, {"defaults": make([-1, 0, 1, 2, 5])}) == expected
    assert answers(tree, [False, True]) == ["approve", "decline"]


def test_the_fish_table_gives_its_nested_dict():
    rows = [[1, 1, "yes"], [1, 1, "yes"], [1, 0, "no"], [0, 1, "no"], [0, 1, "no"]]
    names = ["no surfacing", "flippers", "fish"]
    for data in rows, pd.DataFrame(rows, columns=names):
        assert id3.to_dict(id3.fit(data, names)) == {
            "no surfacing": {0: "no", 1: {"flippers": {0: "no", 1: "yes"}}}
        }


@pytest.mark.parametrize(
    "cells",
    [[1.5, 7.5], [0, 1], ["a", "b"], list(pd.date_range("2024-01-01", periods=2).date)],
    ids=["numbers", "flags", "text", "dates"],
)
@pytest.mark.parametrize("config", [id3.TEXTBOOK, id3.ROBUST], ids=["textbook", "robust"])
def test_a_gap_is_unknown_where_training_had_none(cells, config):
    labels = ["p", "q"] * 20
    tree = id3.fit({"x": cells * 20}, labels=labels, config=config)
    with pytest.raises(id3.UnknownValueError, match="missing values"):
        id3.predict(tree, [None], strict=True)
    for gaps in [None] * 2, np.full(2, np.nan), pa.nulls(2), pl.Series(cells).clear(2):
        with pytest.raises(id3.UnknownValueError, match=r"row 0.*missing values"):
            id3.predict_many(tree, {"x": gaps}, strict=True)
        assert id3.evaluate(tree, {"x": gaps}, labels=["p", "q"]).unknown == 2
    with_gaps = id3.fit({"x": [*cells, None] * 20}, labels=["p", "q", "q"] * 20, config=config)
    assert answers(with_gaps, [None], strict=True) == ["q"]


@pytest.mark.parametrize("words", [("TRUE", "FALSE"), ("true", "false"), ("True", "False")])
@pytest.mark.parametrize("gap", ["", ",a,{0}\n"], ids=["full", "gaps"])
@pytest.mark.parametrize("read", [pd.read_csv, pl.read_csv], ids=["pandas", "polars"])
def test_a_tree_from_a_file_of_true_and_false_reads_bools(words, gap, read):
    text = ("windy,x,play\n{0},a,{1}\n{1},a,{0}\n{1},b,{1}\n" + gap).format(*words).encode()
    file, frame = id3.read_csv(io.BytesIO(text)), read(io.BytesIO(text))
    tree = id3.fit(file)
    assert frame["windy"][0] in [True]
    assert id3.predict_many(tree, frame, strict=True) == id3.predict_many(tree, file)
    assert id3.predict(tree, {"windy": np.True_, "x": "a"}, strict=True) == words[1]
    assert id3.evaluate(tree, frame) == id3.evaluate(tree, file)
    assert id3.prune_reduced_error(tree, frame) == id3.prune_reduced_error(tree, file)
