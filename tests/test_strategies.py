"""The strategies draw what they promise, and shrink to something plain."""

import importlib
import math
import sys
from datetime import UTC, date, datetime, timedelta

import pytest
from hypothesis import Phase, find, given, settings, strategies as st

import id3
from id3 import Categories, IsMissing, Leaf, Schema, Split, Threshold, strategies
from id3.tree.routing import tested_type as type_of_test
from id3.tree.schema import column_info
from id3.tree.times import TIME_TYPES
from id3.tree.traverse import tests_of as used_tests
from tests.samples import WEATHER_TREE, chain


def drawn(strategy, count=300):
    found = []
    run = settings(max_examples=count, phases=[Phase.generate])
    run(given(strategy)(lambda value: found.append(value)))()
    return found


@given(strategies.tables(min_rows=3, max_rows=9))
def test_tables_can_be_learnt(table):
    assert 3 <= len(table.rows) <= 9
    tree = id3.fit(*table, kinds=table.kinds)
    assert {name: tree.schema.columns[name].order for name in table.kinds} == table.kinds
    assert (*tree.schema.names, tree.schema.label) == table.names


@given(strategies.consistent_tables())
def test_consistent_tables_give_equal_rows_one_label(table):
    assert len(set(table.rows)) == len({row[:-1] for row in table.rows})


def test_tables_have_every_type_of_cell_and_label():
    rows = [row for table in drawn(strategies.tables()) for row in table.rows]
    assert {type(row[0]) for row in rows} == {str, bool, int, float, date, datetime, type(None)}
    assert {type(row[-1]) for row in rows} == {str, bool, int, float, strategies.Answer}


def test_trees_have_every_kind_of_test_with_and_without_counts_and_schema():
    trees = drawn(strategies.trees())
    tests = [test for tree in trees for each in used_tests(tree).values() for test in each]
    categories = [test for test in tests if isinstance(test, Categories)]
    assert {type(test) for test in tests} == {Categories, Threshold, IsMissing}
    assert {test.missing for test in tests if isinstance(test, Threshold)} == {None, 0, 1}
    assert len({(test.otherwise is None, test.knows(None)) for test in categories}) == 4
    assert len({(tree.schema is None, not tree.counts) for tree in trees}) == 4


@given(
    strategies.trees(
        features={"label": [1, 2]}, labels=st.just("same"), max_splits=2, counts=True, schema=True
    )
)
def test_trees_follow_their_options(tree):
    assert (tree.schema.names, tree.schema.label) == (("label",), "label_")
    assert list(tree.counts) == ["same"]
    assert sum(isinstance(node, Split) for node in id3.walk(tree)) <= 2


def test_examples_shrink_to_plain_ones():
    assert find(strategies.trees(), lambda tree: True) == Leaf("no")
    assert find(strategies.tables(), lambda table: True) == ((("a", "no"),), ("a", "label"))
    assert find(strategies.rows(WEATHER_TREE), lambda row: True)["outlook"] == "overcast"


def test_rows_reach_every_leaf_and_fallback():
    rows = drawn(strategies.rows(WEATHER_TREE))
    assert all(any(map(rule.matches, rows)) for rule in id3.rules(WEATHER_TREE))
    assert {row["outlook"] for row in rows} == {"overcast", "rainy", "sunny", "other", None}


def test_rows_lie_on_both_sides_of_every_threshold_however_deep():
    cells = {row["x"] for row in drawn(strategies.rows(chain(30)))}
    cuts = [at + 0.5 for at in range(30)]
    assert cells >= {*cuts, *(math.nextafter(cut, math.inf) for cut in cuts)}
    assert cells >= {None, -math.inf, math.inf}


@pytest.mark.parametrize(
    ("cut", "step"),
    [
        (date(2024, 2, 29), timedelta(days=1)),
        (datetime(2024, 2, 29, 12), timedelta(microseconds=1)),
        (datetime(2024, 2, 29, 12, tzinfo=UTC), timedelta(microseconds=1)),
    ],
)
def test_rows_lie_on_and_just_after_a_time(cut, step):
    tree = Split("x", Threshold(cut), [Leaf("a"), Leaf("b")])
    cells = {row["x"] for row in drawn(strategies.rows(tree), 50)}
    assert cells >= {cut, cut + step, None}
    assert {type(cell) for cell in cells} == {type(cut), type(None)}


def test_trees_with_times_or_levels_have_a_schema_that_says_so():
    found = set()
    for tree in drawn(strategies.trees()):
        for name, tests in used_tests(tree).items():
            if time := {type_of_test(test) for test in tests} & set(TIME_TYPES):
                assert {tree.schema.columns[name].type} == time
            found |= {"levels"} if column_info(tree.schema, name).order else time
    assert found == {*TIME_TYPES, "levels"}


@given(strategies.trees(schema=False))
def test_a_tree_without_a_schema_can_be_stored(tree):
    assert tree.schema is None
    assert id3.to_json(tree)


def test_rows_may_have_thousands_of_features():
    schema = Schema([f"x{at}" for at in range(3000)], ["numeric"] * 3000)
    tree = Split("x7", Threshold(0), [Leaf("a"), Leaf("b")], schema=schema)
    rows = drawn(strategies.rows(tree), 100)
    assert {(len(row), id3.predict(tree, row)) for row in rows} == {(3000, "a"), (3000, "b")}


@pytest.mark.parametrize(
    ("strategy", "message"),
    [
        (strategies.tables(min_rows=5, max_rows=4), "max_rows must be an int, 5 or more, but is 4"),
        (strategies.trees(features={"x": [1, "a"]}), "'x' needs a list of present values"),
        (strategies.trees(features={"x": [None]}), "'x' needs a list of present values"),
        (strategies.trees(features={"x": [math.nan]}), "'x' needs a list of present values"),
        (strategies.tables(features={"x": 3}), "'x' needs a list of present values"),
        (strategies.tables(features=["x"]), "features must map names to lists of values"),
        (strategies.trees(features={1: [1, 2]}), "features must map names to lists of values"),
        (strategies.trees(labels=["no", "yes"]), "labels must be a strategy"),
    ],
)
def test_bad_options_are_named(strategy, message):
    with pytest.raises(id3.OptionError, match=message):
        drawn(strategy)


def test_the_values_of_a_feature_are_read_as_cells_are():
    trees = drawn(strategies.trees(features={"x": list(strategies.Answer)}), 100)
    tests = [getattr(node, "test", None) for tree in trees for node in id3.walk(tree)]
    assert {test.value for test in tests if isinstance(test, Threshold)} == {1, 2, 3}


def test_without_hypothesis_the_import_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "hypothesis", None)
    monkeypatch.delitem(sys.modules, "id3.strategies")
    with pytest.raises(id3.MissingDependencyError, match='needs the "hypothesis" extra'):
        importlib.import_module("id3.strategies")
