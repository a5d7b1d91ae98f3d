"""The rows that proofs give, and the questions that they refuse."""

import math
import re
from decimal import Decimal

import numpy as np
import pytest

import id3
from id3 import Between, Categories, IsMissing, Leaf, NoneOf, OneOf, Range, Schema, Split, Threshold
from id3.strategies import Answer
from tests.reason.small_world import BIG, MOST, NEXT
from tests.samples import WEATHER_TREE, chain

NO, YES = Leaf("no"), Leaf("yes")
FLAG = Categories([[False], [True]])


def above(bound, feature="x"):
    return Split(feature, Threshold(bound, missing=0), [NO, YES])


def unless(values, tree=YES):
    return Split("x", Categories([[*values, None], []], otherwise=1), [NO, tree])


def only_within(low, high):
    return Split("x", Threshold(high, missing=1), [above(low), NO])


@pytest.mark.parametrize(
    ("tree", "cell"),
    [
        (above(17.5), 18),
        (above(18), 19),
        (above(2.45), 2.5),
        (above(0.0015), 0.0016),
        (above(MOST), math.inf),
        (only_within(0, 17.5), 17),
        (only_within(17.25, 17.5), 17.5),
        (only_within(1, NEXT), NEXT),
        (only_within(-1e300, -1e299), -1e299),
        (unless([0, 1]), 2),
        (unless([False]), True),
        (unless(["other"]), "other 2"),
        (unless([BIG], only_within(BIG - 1, BIG)), BIG + 1),
        (unless([math.inf], above(MOST)), 2**1025),
        (unless([-MOST], Split("x", Threshold(-MOST), [YES, NO])), -math.inf),
        (Split("x", Categories([[True]]), [above(0.5)], label="no"), 1),
        (Split("x", IsMissing(), [YES, NO]), None),
    ],
)
def test_the_value_that_a_witness_has(tree, cell):
    found = id3.witness(tree, "yes")["x"]
    assert (found, type(found)) == (cell, type(cell))


@pytest.mark.parametrize(
    "tree", [unless([NEXT], only_within(1, NEXT)), unless([False, True]), only_within(2, 2)]
)
def test_a_leaf_that_no_value_reaches_has_no_witness(tree):
    assert id3.witness(tree, "yes") is None


def test_known_values_are_preferred_to_unseen_ones_and_those_to_missing_ones():
    def tree(last):
        groups = Categories([[None], [], ["p"]], otherwise=1)
        return Split("x", groups, [YES, YES, last])

    assert id3.witness(tree(YES), "yes") == id3.difference(tree(YES), NO) == {"x": "p"}
    assert id3.witness(tree(NO), "yes") == id3.difference(tree(NO), NO) == {"x": "other"}


@pytest.mark.parametrize(
    ("constraint", "cell"),
    [
        (Range(below=18), 17.9),
        (Range(at_most=18), 18),
        (Range(at_least=18, below=19), 18),
        (Range(above=18, at_least=-math.inf), 19),
        (Range(at_least=math.inf), math.inf),
        (Between(18, 65), 65),
        (range(19), 18),
        (range(10**15, 0, -10), 20),
        ([1, 2, 30], 30),
        ({1, 30}, 30),
        (np.array([1, 2, 30]), 30),
        (np.float64(30), 30),
        (Decimal("17.75"), 17.75),
        (OneOf((30, 1)), 30),
        (NoneOf((18,)), 19),
    ],
)
def test_constraints_that_a_row_meets(constraint, cell):
    assert id3.witness(above(17.5), "yes", where={"x": constraint}) == {"x": cell}


@pytest.mark.parametrize(
    "constraint", [range(18), Range(at_most=17.5, missing=True), None, math.nan, {17.5, None}]
)
def test_constraints_that_no_row_meets(constraint):
    assert id3.witness(above(17.5), "yes", where={"x": constraint}) is None


def test_features_that_no_split_tests_are_missing_unless_they_are_constrained():
    tree = Leaf("yes", schema=Schema(["a", "b", "c", "d"], ["categorical"] * 3 + ["numeric"]))
    where = {"b": NoneOf(("p",)), "c": Answer.NO, "d": Range(below=0)}
    assert id3.witness(tree, "yes", where=where) == {"a": None, "b": "other", "c": 3, "d": -1}


@pytest.mark.parametrize(
    ("where", "error", "message"),
    [
        ({"aeg": 1}, id3.ColumnError, "names 'aeg', which the tree does not have; did you mean"),
        ({0: 1}, id3.ColumnError, "it has ('age', 'job', 'owner')"),
        ([("age", 1)], id3.OptionError, "`where` must map feature names to constraints"),
        ({"age": "17"}, id3.DataTypeError, "got '17', but the tree knows numbers"),
        ({"age": True}, id3.DataTypeError, "got True, but the tree knows numbers"),
        ({"job": {"p", 1}}, id3.DataTypeError, "got 1, but the tree knows text"),
        ({"owner": "True"}, id3.DataTypeError, "but the tree knows bools"),
        ({"job": Range(below=3)}, id3.DataTypeError, "Range(below=3) holds numbers"),
        ({"owner": range(2)}, id3.DataTypeError, "range(0, 2) holds numbers"),
        ({"age": lambda age: age < 18}, id3.DataTypeError, "is a function"),
        ({"age": Range(below="18")}, id3.DataTypeError, "a bound must be a number, not '18'"),
        ({"age": Between(math.nan, 1)}, id3.DataTypeError, "a bound must be a number, not nan"),
        ({"age": (18, 65)}, id3.OptionError, "(18, 65) could be two values or two bounds"),
        ({"age": [None, 18]}, id3.OptionError, "could be two values or two bounds"),
        ({"age": slice(0, 18)}, id3.OptionError, "is no constraint; give a set of values"),
        ({"age": {"below": 18}}, id3.OptionError, "is no constraint"),
        ({"age": range(10**30)}, id3.OptionError, "too long; use id3.Range"),
        ({"job": NoneOf("student")}, id3.OptionError, "values must be a tuple"),
        ({"job": NoneOf((None,))}, id3.OptionError, "say missing="),
        ({"age": set()}, id3.OptionError, "no value meets set()"),
        ({"age": range(18, 0)}, id3.OptionError, "no value meets"),
        ({"age": Between(65, 18, missing=True)}, id3.OptionError, "no value meets"),
        ({"age": Range(above=1, below=NEXT)}, id3.OptionError, "no value meets"),
        ({"age": Range(above=math.inf)}, id3.OptionError, "no value meets"),
        ({"age": Range(below=-math.inf)}, id3.OptionError, "no value meets"),
        ({"owner": NoneOf((False, True))}, id3.OptionError, "no value meets"),
    ],
)
def test_a_mistaken_constraint_is_an_error_and_no_proof(where, error, message):
    jobs = Split("job", Categories([["p"], ["q"]]), [NO, above(17.5, "age")])
    with pytest.raises(error, match=re.escape(message)):
        id3.witness(Split("owner", FLAG, [NO, jobs]), "yes", where=where)


@pytest.mark.parametrize(
    ("own", "asked"), [(1, True), (True, 1), (1, "1"), (Answer.YES, "YES"), (2, Answer.YES)]
)
def test_labels_of_different_types_are_never_the_same(own, asked):
    with pytest.raises(id3.DataTypeError, match="is not of the type of the tree's labels"):
        id3.witness(Leaf(own), asked)
    with pytest.raises(id3.DataTypeError, match="is not of the type of the tree's labels"):
        id3.counterfactual(Leaf(own), {}, asked)
    assert id3.difference(Leaf(own), Leaf(asked)) == {}


def test_a_misspelt_label_is_an_error_where_the_tree_knows_its_training_labels():
    with pytest.raises(id3.OptionError, match=re.escape("'Yes'; use one of ('no', 'yes')")):
        id3.witness(WEATHER_TREE, "Yes")
    assert id3.witness(Leaf(False, counts={False: 2}), True) is None
    assert id3.witness(NO, "yes") is None


def test_changes_keep_the_type_of_each_trees_labels():
    assert id3.difference(Leaf(1), Leaf(1.0)) is None
    assert str(id3.differences(Leaf(1), Leaf("1"))) == "always 1 -> '1'"
    old, new = (Split("x", FLAG, map(Leaf, labels), label=2) for labels in ([1, 2], [2.0, 1.0]))
    assert str(id3.differences(old, new)).splitlines() == [
        "if x = False then 1 -> 2.0",
        "if x = True then 2 -> 1.0",
    ]


def test_a_difference_suits_both_schemas():
    a = Split("x", Threshold(0), [NO, YES], schema=Schema(["x", "u"], ["numeric"] * 2))
    b = Split("y", FLAG, [NO, YES], schema=Schema(["y", "x"], ["categorical", "ignore"]))
    assert id3.difference(a, b) == {"x": 0, "u": None, "y": True}
    with pytest.raises(id3.DataTypeError, match="by name only"):
        id3.differences(a, b)[0].matches((0, 1))
    assert id3.differences(WEATHER_TREE, NO)[0].matches(("overcast", "hot", "high", "TRUE"))


def test_bools_are_0_and_1_beside_numbers():
    flags = Split("x", FLAG, [NO, YES], label="no")
    assert id3.difference(flags, Split("x", Categories([[1]]), [YES], label="no")) is None
    assert id3.difference(flags, above(0.5)) == {"x": 0.6}


def test_a_numeric_feature_holds_any_number_even_if_only_bools_are_named():
    test, schema = Categories([[False], [True, None]]), Schema(["x"], ["numeric"])
    tree = Split("x", test, [NO, NO], label="yes", schema=schema)
    assert id3.witness(tree, "yes") == id3.difference(tree, NO) == {"x": 2}
    assert [rule.label for rule in id3.rules(tree) if rule.matches([0.5])] == ["yes"]


@pytest.mark.parametrize(
    ("tree", "constraint", "cell"),
    [
        (above(BIG - 1), Range(below=BIG + 1), BIG),
        (only_within(0, BIG + 4), Range(above=BIG + 3), BIG + 4),
        (only_within(0, BIG + 4), Range(at_least=BIG + 3, at_most=BIG + 5), BIG + 4),
        (above(0), Range(above=10**400), math.inf),
    ],
)
def test_a_bound_between_two_floats_shuts_out_no_float_that_meets_it(tree, constraint, cell):
    assert id3.witness(tree, "yes", where={"x": constraint}) == {"x": cell}


def test_a_feature_cannot_be_text_and_numbers():
    with pytest.raises(id3.DataTypeError, match=r"'x' is tested as text \('1'\) .* numbers \(1\)"):
        id3.difference(unless(["1"]), unless([1]))


@pytest.mark.parametrize(
    "call",
    [
        id3.rules,
        lambda tree: id3.explain(tree, {}),
        lambda tree: id3.difference(NO, tree),
        lambda tree: id3.differences(tree, NO),
        lambda tree: id3.witness(tree, "yes"),
        lambda tree: id3.counterfactual(tree, {}, "yes"),
    ],
)
def test_only_trees_are_taken(call):
    with pytest.raises(id3.TreeError, match="expected a tree"):
        call("model.json")


def test_a_counterfactual_keeps_all_else_and_leaves_its_input_alone():
    row = {"id": b"7", "x": np.int64(3)}
    assert id3.counterfactual(above(17.5), row, "yes", fixed="id") == {"id": b"7", "x": 18}
    assert id3.counterfactual(above(17.5), row, "no") == row == {"id": b"7", "x": 3}


def test_a_counterfactual_goes_to_a_near_value():
    assert id3.counterfactual(chain(50), (30.4,), "odd")["x"] in (29, 31)
    assert id3.counterfactual(only_within(10, 20), {"x": 0}, "yes") == {"x": 11}
    assert id3.counterfactual(only_within(10, 20), {"x": 99}, "yes") == {"x": 20}
    codes = Split("x", Categories([[1, 5, 9]]), [YES], label="no")
    assert id3.counterfactual(codes, {"x": 6}, "yes") == {"x": 5}


def test_a_category_is_made_up_only_to_save_a_change():
    both = Split("y", FLAG, [NO, YES], label="no")
    tree = Split("x", Categories([["p"], ["q"]]), [NO, both], label="yes")
    row = {"x": "p", "y": False}
    assert id3.counterfactual(tree, row, "yes", unseen=True) == {"x": "other", "y": False}
    assert id3.counterfactual(tree, row, "yes") == {"x": "q", "y": True}
    assert id3.counterfactual(tree, {"x": "p", "y": True}, "yes") == {"x": "q", "y": True}


@pytest.mark.parametrize(
    ("row", "fixed", "error", "message"),
    [
        ({"x": 1, "y": False}, ["z"], id3.ColumnError, "`fixed` names 'z'"),
        ({"x": 1, "y": False}, {"x": 2}, id3.OptionError, "must be a list of feature names"),
        ({"y": False}, [], id3.ColumnError, "the row has no 'x'"),
        ({"x": "1", "y": False}, [], id3.DataTypeError, "got '1', but the tree knows numbers"),
        ({"x": 1, "y": 2}, [], id3.DataTypeError, "got 2, but the tree knows bools"),
    ],
)
def test_a_counterfactual_checks_the_whole_question(row, fixed, error, message):
    with pytest.raises(error, match=message):
        id3.counterfactual(Split("y", FLAG, [NO, above(0)]), row, "yes", fixed=fixed)


def test_an_int_label_that_no_float_equals_stays_itself_among_floats():
    tree = Split("x", Threshold(0, 0), [Leaf(n, counts={n: 1}) for n in (0.5, BIG + 1)])
    assert [change.old for change in id3.differences(tree, Leaf(0.5))] == [BIG + 1]
    assert id3.witness(tree, BIG + 1) == {"x": 1}
    assert str(BIG + 1) in id3.to_mermaid(tree)


@pytest.mark.parametrize("render", [id3.to_text, id3.to_html, lambda tree: str(id3.rules(tree))])
def test_an_integer_of_more_digits_than_python_prints_is_shown_in_hexadecimal(render):
    assert hex(10**5000) in render(unless([10**5000]))


def test_a_misspelling_cannot_pass_for_a_proof():
    guarded = Split("windy", id3.IsMissing(), [Leaf("no"), WEATHER_TREE])
    with pytest.raises(id3.OptionError, match="not trained on the label 'Yes'"):
        id3.witness(guarded, "Yes")
    with pytest.raises(id3.OptionError, match="does not know 'True'; did you mean 'TRUE'"):
        id3.witness(guarded, "no", where={"outlook": "rainy", "windy": "True"})
