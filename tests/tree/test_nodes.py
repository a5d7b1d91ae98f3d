"""Trees as values."""

import copy
import datetime
import math
import pickle
import sys
from decimal import Decimal
from enum import Enum, Flag

import attrs
import numpy as np
import pytest
from hypothesis import given

import id3
from id3 import Categories, IsMissing, Leaf, Schema, Split, Threshold
from id3.strategies import Answer, trees
from id3.tree.nodes import cached
from id3.tree.schema import fresh_name
from id3.tree.traverse import labels_of, tests_of as feature_tests
from tests.codecs.support import doubling
from tests.samples import WEATHER_TREE, chain

TWO = [Leaf("a"), Leaf("b")]
Access = Flag("Access", ["READ", "WRITE"])


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: Leaf(None), "a label is missing"),
        (lambda: Leaf(math.nan), "a label is missing"),
        (lambda: Leaf(["a"]), "is a list"),
        (lambda: Leaf(Access.READ | Access.WRITE), "not a named member"),
        (lambda: Leaf("a", counts={1: 2}), "must be of one type"),
        (lambda: Leaf("a", counts={"a": 1, 1: 2}), "must be of one type"),
        (lambda: Leaf("a", counts={None: 2}), "a label is missing"),
        (lambda: Leaf("a", counts={"a": -1}), "finite number, 0 or more"),
        (lambda: Leaf("a", counts={"a": math.nan}), "finite number, 0 or more"),
        (lambda: Leaf("a", counts={"a": math.inf}), "finite number, 0 or more"),
        (lambda: Leaf("a", counts={"a": True}), "finite number, 0 or more"),
        (lambda: Leaf("a", counts={"a": 1e308, "b": 1e308}), "finite total"),
        (lambda: Leaf("a", counts=[("a", 1)]), "must map each label"),
        (lambda: Leaf("a", schema=["x"]), "must be a Schema"),
        (lambda: Split(0, IsMissing(), TWO), "must be a column's name"),
        (lambda: Split("x", "<= 1", TWO), "a test is a Categories"),
        (lambda: Split("x", Threshold(1), TWO * 2), "needs 2 children, but got 4"),
        (lambda: Split("x", Categories([["a"]]), TWO), "needs 1 children, but got 2"),
        (lambda: Split("x", IsMissing(), ["a", "b"]), "expected a tree"),
        (lambda: Split("x", IsMissing(), [Leaf(1), Leaf(True)]), "must be of one type"),
        (lambda: Leaf(Answer.NO, counts={Access.READ: 1}), "must be of one type"),
        (lambda: Split("x", IsMissing(), Leaf("a")), "children must be a tuple"),
        (lambda: Split("x", IsMissing(), TWO, label=1), "must be of one type"),
        (lambda: Split("x", IsMissing(), TWO, counts={1: 1}), "must be of one type"),
        (
            lambda: Split("x", IsMissing(), TWO, schema=Schema([], [])),
            "'x', which the schema lacks",
        ),
        (
            lambda: attrs.evolve(WEATHER_TREE, schema=Schema(["outlook"], ["ignore"])),
            "schema lacks",
        ),
        (lambda: Categories([]), "at least one group"),
        (lambda: Categories(["ab", "c"]), "each group must be a tuple"),
        (lambda: Categories([["a"], []]), "group 1 is empty"),
        (lambda: Categories([[1], [1.0]]), "1 is in two groups"),
        (lambda: Categories([[None], [None]]), "None is in two groups"),
        (lambda: Categories([[1], [True]]), "must be of one type"),
        (lambda: Categories([[math.nan]]), "cannot hold NaN"),
        (lambda: Categories([[b"a"]]), "is a bytes"),
        (lambda: Categories([["a"]], otherwise=1), "0 to 0, but is 1"),
        (lambda: Threshold(math.nan), "finite number"),
        (lambda: Threshold(10**400), "finite number"),
        (lambda: Threshold("1"), "finite number"),
        (lambda: Threshold(True), "finite number"),
        (lambda: Threshold(1, missing=-1), "0 to 1, but is -1"),
        (lambda: Threshold(1, missing=True), "0 to 1, but is True"),
        (lambda: Schema(["a", "a"], ["numeric"] * 2), "2 columns are named 'a'"),
        (lambda: Schema(["a"], ["numeric"], "a"), "2 columns are named 'a'"),
        (lambda: Schema([1], ["numeric"]), "must be text"),
        (lambda: Schema(["a"], []), "1 names but 0 kinds"),
        (lambda: Schema(["a"], ["date"]), "kind must be one of"),
        (lambda: Schema(["a"], np.array([["numeric"]])), "kind must be one of"),
    ],
)
def test_an_ill_formed_node_cannot_be_built(build, message):
    with pytest.raises(id3.TreeError, match=message):
        build()


def test_nodes_are_deeply_immutable():
    counts, children, group = {"a": 1}, list(TWO), ["p"]
    split = Split("x", Categories([group, ["q"]]), children, counts=counts)
    before = repr(split)
    counts["b"], children[0], group[0] = 5, Leaf("c"), "z"
    assert repr(split) == before
    for value, field in (split, "label"), (TWO[0], "label"), (split.test, "groups"):
        with pytest.raises(attrs.exceptions.FrozenInstanceError):
            setattr(value, field, None)
    with pytest.raises(TypeError):
        split.counts["a"] = 2


def test_values_are_stored_in_one_form():
    leaf = Leaf(np.str_("b"), counts={"b": np.float32(2), "c": 0, "a": Decimal("0.5")})
    assert repr(leaf) == "Leaf('b', counts={'a': 0.5, 'b': 2})"
    assert repr(Categories([[None, 2.0, np.int8(1), 2, -0.0]]).groups) == "((0, 1, 2, None),)"
    assert Categories([[Enum("E", {"A": "a"}).A]]) == Categories([["a"]])
    assert repr((Threshold(-0.0).value, Threshold(1).value, Leaf(-0.0).label)) == "(0.0, 1.0, 0.0)"
    assert list(Leaf(Answer.NO, counts=dict.fromkeys(reversed(Answer), 1)).counts) == list(Answer)


def test_a_splits_defaults():
    three = Categories([["p"], ["q"], ["r"]])
    assert Split("x", three, [Leaf("a"), Leaf("b"), Leaf("b")]).label == "b"
    assert Split("x", IsMissing(), TWO[::-1]).label == "a"
    heavy, light = Leaf("a", counts={"a": 5, "b": 1}), Leaf("b", counts={"b": 1})
    weighed = Split("x", three, [heavy, light, light])
    assert (weighed.label, weighed.counts) == ("a", {"a": 5, "b": 3})
    partly = Split("x", three, [heavy, light, Leaf("b")])
    assert (partly.label, partly.counts) == ("b", {})


def test_only_the_schema_of_the_root_counts():
    bare = id3.fold(
        WEATHER_TREE,
        lambda leaf: attrs.evolve(leaf, schema=None),
        lambda split, children: attrs.evolve(split, children=children, schema=None),
    )
    assert bare != WEATHER_TREE
    assert {attrs.evolve(bare, schema=WEATHER_TREE.schema)} == {WEATHER_TREE}


@pytest.mark.parametrize(
    "change",
    [
        {"feature": "y"},
        {"test": Threshold(2)},
        {"label": "b"},
        {"counts": {"a": 1}},
        {"children": TWO[::-1]},
    ],
)
def test_every_field_counts_in_equality(change):
    split = Split("x", Threshold(1), TWO)
    assert attrs.evolve(split, **change) != split != Leaf("a") != "a"
    assert hash(attrs.evolve(split, **change)) != hash(split)


@given(trees(labels=id3.strategies.st.sampled_from("abc")))
def test_repr_builds_an_equal_tree(tree):
    public = {name: getattr(id3, name) for name in id3.__all__}
    again = eval(repr(tree), {**vars(id3), "inf": math.inf, "datetime": datetime, **public})
    assert (again, hash(again)) == (tree, hash(tree))


def test_repr_of_a_split_that_was_denied_counts():
    split = Split("x", IsMissing(), [Leaf("a", counts={"a": 1})] * 2, counts={})
    assert eval(repr(split)) == split


def test_repr_says_nothing_twice_and_nothing_idle():
    assert repr(WEATHER_TREE).count("schema=") == repr(chain(3)).count("schema=") == 1
    assert "counts" not in repr(Split("x", IsMissing(), TWO))


def test_a_schema_is_checked_once_against_each_shared_subtree():
    schema = Schema(["x"], ["numeric"])
    assert Split("x", IsMissing(), [doubling(100)] * 2, schema=schema).schema is schema


def test_what_is_remembered_is_derived_once():
    tree = Leaf("a")
    first = cached(tree, id3.size)
    assert cached(tree, id3.to_text) == "label -> a"
    assert cached(tree, id3.size) is first


def test_an_unused_name():
    assert [fresh_name(name, {"a", "a_"}) for name in "ab"] == ["a__", "b"]


@given(trees())
def test_walk_fold_and_size_agree_with_plain_recursion(tree):
    def nodes(node):
        return [node, *(each for child in getattr(node, "children", ()) for each in nodes(child))]

    def depth(node):
        return max((depth(child) + 1 for child in getattr(node, "children", ())), default=0)

    expected = list(map(id, nodes(tree)))
    assert list(map(id, id3.walk(tree))) == expected
    folded = id3.fold(
        tree, lambda n: [id(n)], lambda n, parts: [id(n), *(x for p in parts for x in p)]
    )
    assert folded == expected
    leaves = sum(isinstance(node, Leaf) for node in nodes(tree))
    assert id3.size(tree) == id3.Size(len(expected), leaves, depth(tree))


def test_labels_and_tests_of_a_tree():
    tree = Split(
        "y", Threshold(1), [Leaf(2, counts={3: 1}), Split("x", IsMissing(), [Leaf(0.5)] * 2)]
    )
    assert repr(labels_of(tree)) == "(0.5, 2.0, 3.0)"
    assert repr(labels_of(Leaf(2, counts={3: 1}))) == "(2, 3)"
    assert labels_of(Leaf(0.5, counts={2**53 + 1: 1})) == (0.5, 2**53 + 1)
    assert list(feature_tests(tree).items()) == [("x", [IsMissing()]), ("y", [Threshold(1)])]
    assert list(feature_tests(WEATHER_TREE)) == ["outlook", "humidity", "windy"]


def test_everything_works_at_depth_10_000():
    limit, tree, twin = sys.getrecursionlimit(), chain(10_000), chain(10_000)
    assert (tree, hash(tree)) == (twin, hash(twin))
    assert tree != chain(9_999)
    assert copy.deepcopy(tree) == copy.copy(tree) == pickle.loads(pickle.dumps(tree)) == twin
    assert repr(tree).count("Split(") == 10_000
    assert id3.size(tree) == id3.Size(20_001, 10_001, 10_000)
    assert id3.fold(tree, lambda leaf: 0, lambda split, below: max(below) + 1) == 10_000
    assert id3.predict(tree, [9_999]) == id3.predict_many(tree, [[9_999]])[0] == "odd"
    assert len(id3.to_text(tree)) < 250 * 20_001
    assert len(str(tree).splitlines()) <= 61
    assert sys.getrecursionlimit() == limit


@pytest.mark.parametrize(
    "call",
    [
        id3.size,
        id3.to_text,
        lambda x: list(id3.walk(x)),
        lambda x: id3.fold(x, id, max),
        lambda x: id3.predict(x, {}),
        lambda x: id3.predict_many(x, []),
        lambda x: id3.evaluate(x, [(1,)]),
    ],
)
def test_something_else_in_place_of_a_tree(call):
    with pytest.raises(id3.TreeError, match="expected a tree"):
        call({"outlook": {"sunny": "no"}})


def test_parts_and_errors_can_be_pickled():
    for part in WEATHER_TREE.test, WEATHER_TREE.schema, WEATHER_TREE.counts, Threshold(1, 0):
        assert pickle.loads(pickle.dumps(part)) == copy.deepcopy(part) == part
    assert pickle.loads(pickle.dumps(WEATHER_TREE.test)).route("rainy") == 1
    for name in (name for name in id3.__all__ if name.endswith("Error")):
        error = pickle.loads(pickle.dumps(getattr(id3, name)("why")))
        assert (type(error).__name__, str(error)) == (name, "why")
        assert isinstance(error, id3.ID3Error)
