"""What a schema says of a column: flags, levels, gaps, and words that spell bools."""

import re

import attrs
import pandas as pd
import pytest
from hypothesis import given, strategies as st

import id3
from id3 import (
    Categories,
    IsMissing,
    Leaf,
    NoneOf,
    OneOf,
    Range,
    Schema,
    Split,
    Threshold,
    strategies,
)
from id3.tree.predict import follow
from id3.tree.schema import ColumnInfo
from id3.tree.text import Phrasing
from id3.tree.traverse import labels_of
from tests.reason import small_world
from tests.reason.small_world import all_rows, names
from tests.reason.test_laws import check_differences

NO, YES = Leaf("no", counts={"no": 3}), Leaf("yes", counts={"yes": 1})
LABELS = st.sampled_from(("no", "yes"))
SIZES = ("XS", "S", "M", "L", "XL")
HEAVIEST = "(unless stated, a missing value takes the heaviest branch)"
STOPS = "(unless stated, a missing value gets the answer of the split that tests it)"


def described(tree, **columns):
    kinds = ["categorical" if info.order else "numeric" for info in columns.values()]
    return attrs.evolve(tree, schema=Schema(columns, kinds, columns=columns))


def with_info(tree, **fields):
    columns = {name: attrs.evolve(info, **fields) for name, info in tree.schema.columns.items()}
    return attrs.evolve(tree, schema=attrs.evolve(tree.schema, columns=columns))


def test_a_flag_becomes_0_or_1():
    tree = id3.fit([(0, "approve"), (1, "decline")], names=["defaults", "decision"])
    assert id3.counterfactual(tree, [0], "decline") == {"defaults": 1}
    assert id3.counterfactual(tree, [5], "approve") == {"defaults": 0}
    assert id3.witness(tree, "decline", where={"defaults": range(-5, 9)}) == {"defaults": 1}
    assert id3.witness(tree, "approve", where={"defaults": range(-5, 9)}) == {"defaults": 0}
    assert id3.witness(tree, "decline", where={"defaults": Range(above=1)}) == {"defaults": 2}


flag_trees = strategies.trees(features=dict.fromkeys("xy", (-1, 0, 0.5, 1, 3)), labels=LABELS).map(
    lambda tree: described(tree, x=ColumnInfo(type="flags"), y=ColumnInfo(type="flags"))
)


def pairs(*cells):
    return [{"x": x, "y": y} for x in cells for y in cells]


@given(flag_trees, flag_trees)
def test_examples_keep_flags_at_0_or_1_where_that_will_do_and_proofs_cover_all_numbers(a, b):
    everything = pairs(-2, -1, -0.5, 0, 0.2, 0.5, 0.7, 1, 2, 3, 4, None)
    check_differences(a, b, everything)
    if any(id3.predict(a, row) != id3.predict(b, row) for row in pairs(0, 1, None)):
        assert id3.difference(a, b) in pairs(0, 1, None)
    for label in labels_of(a):
        found = id3.witness(a, label)
        assert (found is None) == all(id3.predict(a, row) != label for row in everything)
        assert (found in pairs(0, 1, None)) == any(
            id3.predict(a, row) == label for row in pairs(0, 1, None)
        )
        reaching = [row for row in pairs(0, 1) if id3.predict(a, row) == label]
        assert id3.counterfactual(a, (0, 0), label) in (reaching or [None])


@pytest.mark.parametrize(
    ("condition", "words"),
    [
        (OneOf(("M", "S", "XS")), "size <= M"),
        (OneOf(("L", "XL"), True), "size >= L or missing"),
        (OneOf(("L", "M")), "M <= size <= L"),
        (OneOf(("XL",)), "size = XL"),
        (OneOf(("L", "S")), "size in {L, S}"),
        (OneOf(("XL", "XXL")), "size in {XL, XXL}"),
        (NoneOf(("L", "XL"), True), "size <= M or unseen or missing"),
        (NoneOf(("M",)), "size != M"),
    ],
)
def test_levels_in_words(condition, words):
    assert Phrasing({"size": SIZES}).words("size", condition) == words


@given(st.sets(st.sampled_from(SIZES), min_size=1), st.sampled_from((OneOf, NoneOf)))
def test_a_run_of_levels_reads_as_just_those_levels(named, form):
    words = Phrasing({"x": SIZES}).words("x", form(tuple(sorted(named))))
    if "<=" in words or ">=" in words:
        places = {level: at for at, level in enumerate(SIZES)}
        run = words.removesuffix(" or unseen")
        met = {level for level, at in places.items() if eval(run, {**places, "x": at})}
        assert met == (named if form is OneOf else set(SIZES) - named)
        assert (run != words) == (form is NoneOf)


def sized():
    rows = [("XS", "no"), ("S", "no"), ("L", "yes"), ("L", "yes"), ("XL", "maybe")]
    return id3.fit(rows, names=["size", "fits"], kinds={"size": SIZES})


def test_rules_pictures_and_constraints_know_the_order():
    tree = sized()
    assert [rule.reason for rule in id3.rules(tree)[:3]] == ["size <= M", "size = L", "size = XL"]
    assert "size >= L" in str(tree)
    assert "size is XL, so size >= L" in str(id3.explain(tree, ["XL"]))
    assert "&gt;= L" in id3.to_dot(tree)
    assert id3.witness(tree, "no", where={"size": Range(above="M")}) is None
    assert id3.witness(tree, "no", where={"size": Range(at_least="S", below="XL")}) == {"size": "S"}
    with pytest.raises(id3.OptionError, match="a bound must be one of its levels, 'XS', 'S'"):
        id3.witness(tree, "no", where={"size": Range(at_most="m")})
    with pytest.raises(id3.OptionError, match="no value meets"):
        id3.witness(tree, "no", where={"size": Range(above="XL", missing=True)})


@given(strategies.trees(features={"x": strategies.Levels(SIZES)}, labels=LABELS), st.data())
def test_a_counterfactual_goes_to_the_nearest_level(tree, data):
    start = data.draw(st.sampled_from(range(len(SIZES))))
    for label in labels_of(tree):
        steps = {
            x: abs(at - start) for at, x in enumerate(SIZES) if id3.predict(tree, [x]) == label
        }
        row = id3.counterfactual(tree, [SIZES[start]], label, unseen=False)
        assert (row and steps[row["x"]]) == min(steps.values(), default=None)


@pytest.fixture
def both_readings(tmp_path):
    path = tmp_path / "days.csv"
    path.write_text("windy,play\nTRUE,FALSE\nFALSE,TRUE\nFALSE,TRUE\n")
    return id3.fit(id3.read_csv(path)), id3.fit(pd.read_csv(path))


def test_a_table_read_as_words_and_as_bools_gives_no_difference(both_readings):
    words, bools = both_readings
    assert (words.label, bools.label) == ("TRUE", True)
    assert id3.difference(words, bools) is id3.difference(bools, words) is None
    assert str(id3.differences(words, Leaf(True))) == "if windy = TRUE then FALSE -> True"
    assert id3.difference(words, Leaf(1)) is not None


def test_bools_stand_for_their_words_as_in_predict(both_readings):
    words, _ = both_readings
    assert id3.explain(words, [True]) == id3.explain(words, ["TRUE"])
    assert [rule.label for rule in id3.rules(words) if rule.matches([True])] == ["FALSE"]
    assert id3.witness(words, True, where={"windy": True}) is None
    assert id3.witness(words, False, where={"windy": {True, False}}) == {"windy": "TRUE"}
    assert id3.counterfactual(words, [True], "TRUE")["windy"] is False
    assert id3.counterfactual(words, ["TRUE"], "TRUE") == {"windy": "FALSE"}


@given(
    strategies.trees(features={"x": ("FALSE", "TRUE"), "y": (1, 2)}, labels=LABELS),
    strategies.trees(features={"x": (False, True), "y": (1, 2)}, labels=LABELS),
)
def test_differences_between_words_and_bools_are_exact(words, bools):
    bools = Split("x", Categories([[False], []], otherwise=1), [bools, bools])
    rows = [{"x": x, "y": y} for x in (False, True, None) for y in (0, 1, 1.5, 2, 3, None)]
    check_differences(words, bools, rows)


def cut(missing, gaps=False):
    return described(Split("x", Threshold(5, missing), [NO, YES]), x=ColumnInfo(gaps=gaps))


def test_gaps_that_training_never_had_are_left_to_one_line():
    tree = cut(0)
    assert str(tree).splitlines()[1:] == [
        "|-- x <= 5 -> no  [no 3]",
        "`-- x > 5 -> yes  [yes 1]",
        HEAVIEST,
    ]
    assert id3.to_text(tree, max_depth=0) == "label  [no 3, yes 1] ..."
    rules = id3.rules(tree)
    assert (rules[0].reason, str(rules).splitlines()[2:]) == ("x <= 5", [HEAVIEST])
    assert rules[0].matches([None])
    assert str(id3.differences(tree, YES)) == f"if x <= 5 then no -> yes\n{HEAVIEST}"
    assert str(id3.differences(tree, NO)) == "if x > 5 then yes -> no"
    assert str(id3.explain(tree, [2]).steps[0]) == "x is 2, so x <= 5  [no 3]"
    assert str(id3.explain(tree, [None]).steps[0]) == (
        "x is missing, as it never was in training, so it takes the heaviest branch, x <= 5  [no 3]"
    )
    for picture in (id3.to_dot, id3.to_html, id3.to_mermaid):
        text = re.sub(r"<br/?>", " ", picture(tree))
        assert HEAVIEST[1:-1] in text
        assert "or missing" not in text


def test_rules_for_such_gaps_alone_are_kept_but_not_printed():
    tree = cut(None)
    assert len(id3.rules(tree)) == 3
    assert str(id3.rules(tree)).splitlines()[2:] == [STOPS]
    assert "missing" not in str(tree)


@pytest.mark.parametrize(
    "tree",
    [
        cut(0, gaps=True),
        cut(0, gaps=None),
        cut(1),
        described(Split("x", Threshold(5, 0), [Leaf("a"), Leaf("b")]), x=ColumnInfo(gaps=False)),
        described(Split("x", Threshold(9), [cut(0), YES]), x=ColumnInfo(gaps=False)),
        described(Split("x", IsMissing(), [NO, cut(0)]), x=ColumnInfo(gaps=False)),
    ],
    ids=["had gaps", "not known", "lighter", "no counts", "some stop", "tested for gaps"],
)
def test_gaps_are_stated_where_the_line_would_not_be_true(tree):
    assert "or missing" in str(tree)
    assert "unless stated" not in f"{tree}{id3.rules(tree)}"


@given(small_world.trees(counts=True, schema=True), names)
def test_what_the_line_says_is_true_of_every_gap_that_the_words_leave_out(tree, names):
    tree = with_info(tree, gaps=False)
    lines = id3.to_text(tree).splitlines()
    for row in all_rows(names):
        why = id3.explain(tree, row)
        for split, step in zip(follow(tree, row), why.steps, strict=False):
            if step.value is None and lines[-1] == HEAVIEST:
                assert not step.fallback
            if (
                step.value is None
                and not step.fallback
                and not re.search("missing|anything", lines[step.node])
            ):
                heaviest = max(sum(child.counts.values()) for child in split.children)
                assert sum(step.counts.values()) == pytest.approx(heaviest)
                assert lines[-1] == HEAVIEST
    printed = str(id3.rules(tree)).splitlines()
    for rule in id3.rules(tree):
        assert str(rule) in printed or (rule.fallback and printed[-1] == STOPS)


@given(strategies.tables(), st.sampled_from((id3.Config(), id3.ROBUST)))
def test_a_tree_learnt_without_gaps_never_says_or_missing(table, config):
    if rows := [row for row in table.rows if None not in row]:
        tree = id3.fit(rows * 4, table.names, kinds=table.kinds, config=config)
        assert not re.search("(or|is) missing", f"{id3.to_text(tree)}{id3.rules(tree)}")


@given(strategies.trees(schema=True), st.data())
def test_an_explanation_is_known_where_strict_accepts_the_row(tree, data):
    tree = with_info(tree, gaps=False)
    row = data.draw(strategies.rows(tree))
    if id3.explain(tree, row).known:
        id3.predict(tree, row, strict=True)
    else:
        with pytest.raises(id3.UnknownValueError):
            id3.predict(tree, row, strict=True)
