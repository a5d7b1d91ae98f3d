"""What explanations and rules say, word for word."""

import pickle
import subprocess
import sys

import attrs
import pytest

import id3
from id3 import Between, Categories, IsMissing, Leaf, NoneOf, OneOf, Split, Threshold
from id3.reason.rules import reasons
from tests.samples import WEATHER_TREE

A, B = Leaf("a"), Leaf("b")
SUNNY = ("sunny", "hot", "high", "FALSE")


def test_an_explanation_is_a_frozen_value_however_the_row_is_given():
    explanation = id3.explain(WEATHER_TREE, SUNNY)
    by_name = id3.explain(WEATHER_TREE, {"outlook": "sunny", "humidity": "high"})
    assert {explanation, by_name, pickle.loads(pickle.dumps(explanation))} == {explanation}
    assert explanation.steps[0] == id3.Step(
        "outlook", "sunny", OneOf(("sunny",)), {"no": 3, "yes": 2}, known=True, fallback=False
    )
    with pytest.raises(attrs.exceptions.FrozenInstanceError):
        explanation.label = "yes"


@pytest.mark.parametrize(
    ("test", "cell", "words"),
    [
        (Threshold(2.5), 2, "x is 2, so x <= 2.5\n-> a"),
        (Threshold(2.5, 1), float("nan"), "x is missing, so x > 2.5 or missing\n-> b"),
        (IsMissing(), None, "x is missing\n-> a"),
        (Categories([["p"], ["q", "r"]]), "q", "x is q, so x in {q, r}\n-> b"),
        (
            Categories([["p"], ["q"]]),
            "\x1b[2J",
            "x is '\\x1b[2J', which this split does not know, so it answers itself\n-> a",
        ),
        (
            Categories([["p"], ["q"]], otherwise=1),
            "r",
            "x is r, which this split does not know, so it takes the branch for others\n-> b",
        ),
    ],
)
def test_the_words_of_a_step(test, cell, words):
    assert str(id3.explain(Split("x", test, [A, B]), {"x": cell})) == words


def test_the_rules_of_the_weather_tree():
    assert str(id3.rules(WEATHER_TREE)).splitlines() == [
        "if outlook = overcast then yes  [support 4, confidence 100%]",
        "if outlook = rainy and windy = FALSE then yes  [support 3, confidence 100%]",
        "if outlook = rainy and windy = TRUE then no  [support 2, confidence 100%]",
        "if outlook = sunny and humidity = high then no  [support 3, confidence 100%]",
        "if outlook = sunny and humidity = normal then yes  [support 2, confidence 100%]",
        "if outlook = rainy and (windy not in {FALSE, TRUE}, or missing) then yes"
        "  [fallback, confidence 60%]",
        "if outlook = sunny and (humidity not in {high, normal}, or missing) then no"
        "  [fallback, confidence 60%]",
        "if outlook not in {overcast, rainy, sunny}, or missing then yes"
        "  [fallback, confidence 64.3%]",
    ]


def test_each_node_that_can_answer_has_a_reason_though_it_is_shared():
    inner = Split("y", Threshold(1, missing=0), [A, A])
    assert reasons(Split("x", Threshold(0), [inner, inner])) == {
        0: "x is missing",
        2: "x <= 0 and (y <= 1 or missing)",
        3: "x <= 0 and y > 1",
        5: "x > 0 and (y <= 1 or missing)",
        6: "x > 0 and y > 1",
    }
    assert reasons(A) == {0: "always"}


def test_ids_print_on_request():
    assert f"{id3.explain(WEATHER_TREE, SUNNY):#}".splitlines() == [
        "#5 outlook = sunny  [no 3, yes 2]",
        "#6 humidity = high  [no 3]",
        "#6 -> no  [no 3]",
    ]
    rules = id3.rules(WEATHER_TREE)
    assert f"{rules:#}".splitlines() == [f"#{rule.node} {rule}" for rule in rules]


def test_conditions_on_one_feature_are_merged_and_unreachable_leaves_have_no_rule():
    unreachable = Split("age", Threshold(10), [Leaf("never"), B])
    tree = Split("age", Threshold(18), [A, Split("age", Threshold(65), [unreachable, A])])
    assert str(id3.rules(tree)).splitlines() == [
        "if age <= 18 then a",
        "if 18 < age <= 65 then b",
        "if age > 65 then a",
        "if age is missing then a  [fallback]",
    ]


def test_an_interval_with_a_hole_takes_two_conditions():
    tree = Split("x", Categories([[1, 9], []], 1), [A, Split("x", Threshold(5), [A, B])])
    assert id3.rules(tree)[1].conditions == (("x", Between(None, 5)), ("x", NoneOf((1,))))


def test_a_bool_has_no_third_value():
    tree = Split("x", Categories([[False], [True]]), [A, B])
    assert str(id3.rules(tree)[-1]) == "if x is missing then a  [fallback]"


def test_a_test_that_all_rows_pass_is_no_condition():
    assert str(id3.rules(Split("x", Categories([[]], 0), [A]))) == "always a"


def test_only_certainty_prints_as_certain():
    leaf = Leaf("a", counts={"a": 99_999, "b": 1})
    assert str(id3.rules(leaf)) == "always a  [support 100000, confidence 99.9%]"


def test_rules_survive_pickling_and_still_read_positional_rows():
    rules = pickle.loads(pickle.dumps(id3.rules(WEATHER_TREE)))
    assert rules == id3.rules(WEATHER_TREE)
    assert [rule.label for rule in rules if rule.matches(SUNNY)] == ["no"]


@pytest.mark.parametrize(
    ("row", "error", "message"),
    [
        ({"outlook": 1}, id3.DataTypeError, "column 'outlook': got 1, but the tree knows text"),
        ({"outlook": b"x"}, id3.DataTypeError, "column 'outlook': b'x' is a bytes"),
        ({}, id3.ColumnError, "the row has no 'outlook'"),
        (("sunny",), id3.DataError, "the row has 1 values"),
    ],
)
def test_a_rule_refuses_the_rows_that_predict_refuses(row, error, message):
    with pytest.raises(error, match=message):
        id3.rules(WEATHER_TREE)[0].matches(row)


def test_reasoning_does_not_import_numpy():
    program = (
        "import id3, sys; id3.explain, id3.rules, id3.difference, id3.witness;"
        "assert 'numpy' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
