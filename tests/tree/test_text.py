"""Trees as text."""

import pytest

import id3
from id3 import Between, Categories, IsMissing, Leaf, NoneOf, OneOf, Schema, Split, Threshold
from id3.strategies import Answer
from id3.tree.text import format_condition
from id3.wording import format_counts, format_percent, format_quantity, format_value, format_weight
from tests.samples import WEATHER_TREE, chain


def test_a_small_tree_prints_whole():
    assert str(WEATHER_TREE) == id3.to_text(WEATHER_TREE)
    assert id3.to_text(WEATHER_TREE).splitlines() == [
        "play  [no 5, yes 9]",
        "|-- outlook = overcast -> yes  [yes 4]",
        "|-- outlook = rainy  [no 2, yes 3]",
        "|   |-- windy = FALSE -> yes  [yes 3]",
        "|   `-- windy = TRUE -> no  [no 2]",
        "`-- outlook = sunny  [no 3, yes 2]",
        "    |-- humidity = high -> no  [no 3]",
        "    `-- humidity = normal -> yes  [yes 2]",
    ]


def test_a_cut_off_and_a_tree_without_counts():
    inner = Split("y", IsMissing(), [Leaf(1), Leaf(2)])
    tree = Split("x", Threshold(2), [Leaf(0), inner])
    assert id3.to_text(tree, max_depth=1) == "label\n|-- x <= 2 -> 0\n`-- x > 2 ..."
    assert id3.to_text(tree, max_depth=0) == "label ..."
    for bad in -1, True:
        with pytest.raises(id3.OptionError, match="max_depth must be"):
            id3.to_text(tree, max_depth=bad)


def test_a_label_without_a_name():
    assert str(Leaf("a", schema=Schema([], []))) == "label -> a"


@pytest.mark.parametrize(("width", "lines"), [(57, 60), (58, 59)])
def test_a_level_is_shown_whole_or_not_at_all(width, lines):
    children = [Split("y", IsMissing(), [Leaf(0), Leaf(1)]), *[Leaf(0)] * (width - 1)]
    text = str(Split("x", Categories(zip(range(width))), children)).splitlines()
    assert sum(not line.startswith("(") for line in text) == lines
    assert text[1].endswith("...") == (width == 58)


def test_the_first_level_is_shown_even_where_it_does_not_fit():
    inner = Split("y", IsMissing(), [Leaf(0), Leaf(1)])
    lines = str(Split("x", Categories(zip(range(99))), [inner] * 99)).splitlines()
    assert lines[1:-1] == [f"|-- x = {at} ..." for at in range(59)]


def test_a_large_tree_is_cut_short():
    assert str(chain(100)).splitlines()[-1] == "(59 of 201 nodes shown; 101 leaves, depth 100)"
    assert "(depth 100) `-- x > 99.5" in id3.to_text(chain(100))
    wide = Split("x" * 500, Categories(zip(range(1000))), [Leaf(0)] * 1000)
    *lines, last = str(wide).splitlines()
    assert (len(lines), max(map(len, lines))) == (60, 160)
    assert last == "(60 of 1,001 nodes shown; 1,000 leaves, depth 1)"


@pytest.mark.parametrize(
    ("value", "text"),
    [
        ("晴れ day", "晴れ day"),
        (None, "missing"),
        ("missing", "'missing'"),
        ("", "''"),
        (" a", "' a'"),
        ("a, b", "'a, b'"),
        ("a\nb", r"'a\nb'"),
        ("\x1b[2J", r"'\x1b[2J'"),
        ("\u202eab", r"'\u202eab'"),
        (Answer.YES, "YES"),
        (1.0, "1.0"),
    ],
)
def test_text_cannot_pass_for_something_else(value, text):
    assert format_value(value) == text


@pytest.mark.parametrize(
    ("condition", "text"),
    [
        (OneOf(("a", "b"), True), "x in {a, b} or missing"),
        (OneOf((), True), "x is missing"),
        (OneOf(()), "x in {}"),
        (NoneOf(("a",)), "x != a"),
        (NoneOf(("a",), True), "x != a, or missing"),
        (NoneOf((1, 2)), "x not in {1, 2}"),
        (NoneOf(()), "x is present"),
        (Between(None, None, True), "x is anything"),
        (Between(18.0, 65.5), "18 < x <= 65.5"),
    ],
)
def test_conditions_in_words(condition, text):
    assert format_condition("x", condition) == text


def test_things_are_counted_in_words():
    assert [format_quantity(n, "node") for n in (0, 1, 1024)] == [
        "0 nodes",
        "1 node",
        "1,024 nodes",
    ]
    assert format_quantity(2, "leaf", "leaves") == "2 leaves"


def test_amounts():
    assert [format_weight(x) for x in (12345678.0, 1 / 3, 1e20)] == [
        "12345678",
        "0.333333",
        "1e+20",
    ]


def test_a_label_cannot_run_into_its_count():
    assert format_counts({"no": 5, "yes": 9}) == "no 5, yes 9"
    assert format_counts({0: 7004, 1: 388}) == "0: 7004, 1: 388"
    assert format_counts({"none": 2, "type 1": 3}) == "none: 2, type 1: 3"


def test_only_none_and_all_are_0_and_100_percent():
    shares = (0, 1e-9, 0.1, 0.172, 1 - 1e-9, 1)
    assert list(map(format_percent, shares)) == ["0%", "<0.1%", "10%", "17.2%", "99.9%", "100%"]
