"""`reversal` against enumeration."""

from datetime import date
from itertools import combinations

import pytest
from hypothesis import given, settings

import id3
from id3 import Categories, IsMissing, Leaf, Split, Threshold, strategies
from id3.tree.features import domains_of
from id3.tree.traverse import labels_of
from tests.reason import small_world
from tests.reason.small_world import BIG, FEATURES


def rate(tree, row, label):
    return id3.probabilities(tree, row).get(label, 0)


def leaf(bad, ok=1):
    return Leaf("bad", counts={"bad": bad, "ok": ok})


def check_against_enumeration(tree, feature, values, rows):
    for label in labels_of(tree):
        found = id3.reversal(tree, feature, label)
        lines = ([rate(tree, row | {feature: x}, label) for x in values] for row in rows)
        assert (found is not None) == any(a > b for line in lines for a, b in combinations(line, 2))
        if found:
            lower, higher = found
            assert [name for name in lower if lower[name] != higher[name]] == [feature]
            place = values.index if isinstance(values[0], str) else lambda x: x
            assert place(lower[feature]) < place(higher[feature])
            assert rate(tree, lower, label) > rate(tree, higher, label)


@settings(max_examples=max(300, settings().max_examples))
@given(small_world.trees(), small_world.names)
def test_reversal_agrees_with_enumeration(tree, names):
    for feature in set(domains_of(tree)) - {"word"}:
        others = small_world.all_rows([name for name in names if name != feature])
        check_against_enumeration(tree, feature, FEATURES[feature][1], others)


SIZES = ("S", "M", "L", "XL")


@given(strategies.trees(features={"size": strategies.Levels(SIZES), "count": (0, 1, 3)}))
def test_levels_rise_in_their_own_order(tree):
    check_against_enumeration(tree, "size", SIZES, small_world.all_rows(["count"]))


@pytest.mark.parametrize(
    ("test", "lower", "higher"),
    [
        (Threshold(17.5), 17, 18),
        (Threshold(date(2024, 2, 29)), date(2024, 2, 29), date(2024, 3, 1)),
        (Categories([[False], [True]]), False, True),
        (Categories([["FALSE"], ["TRUE"]]), "FALSE", "TRUE"),
    ],
)
def test_the_rows_hold_values_that_a_person_would_choose(test, lower, higher):
    tree = Split("x", test, [leaf(3), leaf(2)])
    assert id3.reversal(tree, "x", "bad") == ({"x": lower}, {"x": higher})
    assert id3.reversal(tree, "x", "ok") is None


def test_a_row_that_a_split_answers_itself_counts():
    def by_job(own):
        return Split("job", Categories([["a"], ["b"]]), [leaf(1), leaf(1)], counts=own.counts)

    tree = Split("debt", Threshold(5), [by_job(leaf(9)), by_job(leaf(1))])
    lower, higher = id3.reversal(tree, "debt", "bad")
    assert lower["job"] == higher["job"] == "other"


def test_a_gap_in_the_feature_itself_does_not_count():
    rising = Split("x", Threshold(0, missing=0), [leaf(1), leaf(2)])
    for gap in leaf(0), leaf(9):
        assert id3.reversal(Split("x", IsMissing(), [gap, rising]), "x", "bad") is None


def test_the_slightest_fall_is_found():
    tree = Split("x", Threshold(0), [leaf(10**12 + 1, 10**12), leaf(1, 1)])
    assert id3.reversal(tree, "x", "bad")


def test_an_int_that_rounds_to_a_threshold_is_below_it():
    named = Split("x", Categories([[BIG + 1], []], otherwise=1), [leaf(3), leaf(1)])
    lower, _ = id3.reversal(Split("x", Threshold(BIG), [named, leaf(2)]), "x", "bad")
    assert lower == {"x": BIG + 1}


def test_deep_and_wide_trees_are_proved():
    chain = leaf(5000)
    for at in reversed(range(5000)):
        chain = Split("x", Threshold(at), [leaf(at), chain])
    assert id3.reversal(chain, "x", "bad") is None
    shops = Categories([[f"shop {at}"] for at in range(5000)], otherwise=0)
    sides = [Split("shop", shops, [leaf(at + more) for at in range(5000)]) for more in (0, 1)]
    assert id3.reversal(Split("x", Threshold(0), sides), "x", "bad") is None


def test_mistakes_are_named():
    tree = id3.fit([(1, "a", "ok"), (2, "b", "bad")], ["debt", "job", "loan"])
    with pytest.raises(id3.ColumnError, match="did you mean 'debt'"):
        id3.reversal(tree, "dept", "bad")
    with pytest.raises(id3.OptionError, match="label 'Bad'"):
        id3.reversal(tree, "debt", "Bad")
    with pytest.raises(id3.OptionError, match="'job' holds categories that have no order"):
        id3.reversal(tree, "job", "bad")
    with pytest.raises(id3.TreeError):
        id3.reversal(None, "debt", "bad")
