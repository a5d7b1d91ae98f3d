"""The nested dicts of tutorials."""

import json
from collections import OrderedDict

import numpy as np
import pytest
from hypothesis import given, strategies as st

import id3
from id3 import Categories, IsMissing, Leaf, Schema, Split, Threshold
from tests.codecs.support import Play, exactly
from tests.samples import WEATHER, WEATHER_NAMES, WEATHER_TREE, text_rows

WEATHER_DICT = {
    "outlook": {
        "sunny": {"humidity": {"high": "no", "normal": "yes"}},
        "overcast": "yes",
        "rainy": {"windy": {"TRUE": "no", "FALSE": "yes"}},
    }
}
VALUES = st.sampled_from([st.text(), st.booleans(), st.integers(), st.floats(allow_nan=False)])


def nested_dicts(labels):
    def splits(subtrees):
        branches = VALUES.flatmap(
            lambda values: st.dictionaries(values | st.none(), subtrees, min_size=1, max_size=4)
        )
        return st.dictionaries(st.text(), branches, min_size=1, max_size=1)

    return st.recursive(labels, splits, max_leaves=10)


@given(VALUES.flatmap(nested_dicts))
def test_a_nested_dict_comes_back(nested):
    tree = id3.from_dict(nested)
    assert id3.to_dict(tree) == nested
    assert exactly(id3.from_dict(id3.to_dict(tree))) == exactly(tree)


def test_the_weather_tree_both_ways():
    assert id3.to_dict(WEATHER_TREE) == WEATHER_DICT
    tree = id3.from_dict(WEATHER_DICT, WEATHER_NAMES)
    assert tree.test == WEATHER_TREE.test
    assert all(node.schema is tree.schema for node in id3.walk(tree))
    assert [id3.predict(tree, row[:-1]) for row in WEATHER] == [row[-1] for row in WEATHER]


def test_the_fish_of_the_tutorials():
    rows = [(1, 1, "yes"), (1, 1, "yes"), (1, 0, "no"), (0, 1, "no"), (0, 1, "no")]
    nested = id3.to_dict(id3.fit(rows, ["no surfacing", "flippers"]))
    assert repr(nested) == "{'no surfacing': {0: 'no', 1: {'flippers': {0: 'no', 1: 'yes'}}}}"


def test_the_trees_of_wekas_id3(data_folder):
    paths = sorted(data_folder.glob("*.weka-id3.json"))
    assert len(paths) == 8
    for path in paths:
        names, rows = text_rows(data_folder / path.name.replace("weka-id3.json", "csv"))
        expected = json.loads(path.read_text())
        assert id3.to_dict(id3.fit(rows, names)) == expected, path.name
        assert id3.to_dict(id3.from_dict(expected, names)) == expected


@pytest.mark.parametrize(
    ("names", "features", "label"),
    [
        (["a", "x"], ("a", "x"), None),
        (iter(["a", "x", "y"]), ("a", "x"), "y"),
        (Schema(["x", "y"], ["categorical"] * 2), ("x", "y"), None),
    ],
)
def test_the_last_name_is_the_labels_unless_it_is_tested(names, features, label):
    schema = id3.from_dict({"x": {1: "a"}}, names).schema
    assert (schema.names, schema.label) == (features, label)


def test_a_lone_label_needs_no_columns():
    assert id3.from_dict("a", []) == Leaf("a", schema=Schema([], []))


def test_none_is_missing_and_comes_last():
    tree = id3.from_dict({"x": {None: "gap", "b": "b", "a": "b"}})
    assert tree.test.groups == (("a",), ("b",), (None,))
    assert [id3.predict(tree, {"x": cell}) for cell in (None, "new")] == ["gap", "b"]


def test_values_of_other_libraries_become_built_ins():
    nested = OrderedDict(x={np.int64(1): np.str_("a"), np.float64(2): {"y": {np.True_: "b"}}})
    assert repr(id3.to_dict(id3.from_dict(nested))) == "{'x': {1: 'a', 2: {'y': {True: 'b'}}}}"
    assert id3.to_dict(id3.from_dict({"x": {1: Play.NO}})) == {"x": {1: Play.NO}}


def test_a_dict_may_be_used_twice():
    twice = {"y": {0: "a", 1: "b"}}
    assert id3.to_dict(id3.from_dict({"x": {0: twice, 1: twice}})) == {"x": {0: twice, 1: twice}}


def deep(depth, last):
    for _ in range(depth):
        last = {"x": {0: "a", 1: last}}
    return last


def test_depth_is_no_obstacle():
    tree = id3.from_dict(deep(10_000, "b"), ["x"])
    assert id3.size(tree).depth == 10_000
    assert id3.from_dict(id3.to_dict(tree), ["x"]) == tree


@pytest.mark.parametrize(
    ("test", "problem"),
    [
        (Threshold(1.5), r"has the test Threshold\(value=1.5"),
        (IsMissing(), "has the test IsMissing"),
        (Categories([[1], [2]], otherwise=0), "has a child for all other values"),
        (Categories([[1], [2, None]]), "groups several categories"),
    ],
)
def test_a_tree_that_the_form_cannot_hold_is_refused(test, problem):
    with pytest.raises(id3.ExportError, match=f"a split on 'x' {problem}.*use to_json"):
        id3.to_dict(Split("x", test, [Leaf("a"), Leaf("b")]))


CYCLE = {"x": {}}
CYCLE["x"][1] = {"y": {2: CYCLE}}


@pytest.mark.parametrize(
    ("nested", "message"),
    [
        ({}, "nested: a split has one key, its feature's name, but this has 0"),
        ({"x": {1: {"a": 1, "b": 2}}}, "nested['x'][1]: a split has one key"),
        ({0: {1: "a"}}, "nested: a feature's name must be text, but got a value of type int"),
        ({"x": "a"}, "nested: 'x' must lead to a dict from its values to subtrees"),
        ({"x": {}}, "nested: 'x' must lead to a dict"),
        ({"x": {(1, 2): "a"}}, "nested: a category must be one value"),
        ({"x": {1: "a", "b": "b"}}, "nested: the categories of a test must be of one type"),
        ({"x": {1: "a", 2: 0}}, "nested: the labels of a tree must be of one type"),
        ({"x": {1: None}}, "nested['x'][1]: in a node, a label is missing"),
        ({"z": {1: "a"}}, "nested: a split tests 'z', which the schema lacks"),
        (["a"], "nested: a subtree is a dict or a label, but got a value of type list"),
        (CYCLE, "nested['x'][1]['y'][2]: this dict is inside itself"),
        (deep(7, {}), "nested..." + "['x'][1]" * 6 + ": a split has one key"),
    ],
    ids=lambda value: value[-30:] if isinstance(value, str) else "",
)
def test_a_fault_is_named_with_its_place(nested, message):
    with pytest.raises(id3.FormatError) as caught:
        id3.from_dict(nested, ["x", "y", "label"])
    assert str(caught.value).startswith(message)
