"""An override holds in its region and nowhere else, and outlasts whatever is done to the tree."""

import math
import pickle
import sqlite3
from datetime import date, datetime

import pytest
from hypothesis import assume, given, strategies as st

import id3
from id3 import Leaf, NoneOf, Range, strategies
from id3.tree.predict import follow
from tests.reason import small_world
from tests.reason.small_world import all_rows, cells, names
from tests.reason.test_laws import constraints, typed
from tests.samples import ROOT, WEATHER_TREE, chain

LOANS = id3.read_csv(ROOT / "docs" / "examples" / "applicants.csv")
CUSTOMERS = id3.read_csv(ROOT / "docs" / "examples" / "customers.csv")
MINORS = {"age": Range(below=18)}


@st.composite
def wheres(draw, tree):
    """A `where` on a tree's features, and the test of whether a row meets it."""
    drawn = {}
    for name in typed(tree):
        kind = draw(st.integers(0, 4))
        if kind == 1:
            barred = draw(st.sets(st.sampled_from(cells(name)[:-1]), max_size=1))
            missing = draw(st.booleans())
            bars = barred if missing else {*barred, None}
            drawn[name] = NoneOf(tuple(barred), missing), lambda cell, bars=bars: cell not in bars
        elif kind == 2 and name == "count":
            drawn[name] = Range(above=0, at_most=3), lambda cell: cell is not None and 0 < cell <= 3
        elif kind:
            drawn[name] = draw(constraints(name))
    where = {name: constraint for name, (constraint, _) in drawn.items()}
    assume(not any("days=-1" in repr(each) for each in where.values()))  # past the year 9999
    return where, lambda row: all(test(row[name]) for name, (_, test) in drawn.items())


@given(small_world.trees(), names, st.sampled_from(["no", "refer"]), st.data())
def test_exactly_the_rows_of_the_region_get_the_label(tree, names, label, data):
    where, meets = data.draw(wheres(tree))
    edited = id3.override(tree, label, where=where)
    changes, rows = id3.differences(tree, edited), all_rows(names)
    for row in rows:
        before, after = follow(tree, row)[-1], follow(edited, row)[-1]
        if meets(row):
            assert (after.label, after.counts, type(after)) == (label, {}, Leaf)
        else:
            assert (after.label, after.counts) == (before.label, before.counts)
            assert not any(change.matches(row) for change in changes)
    assert id3.predict_many(edited, rows) == tuple(id3.predict(edited, row) for row in rows)
    assert id3.from_json(id3.to_json(edited)) == edited
    if where.keys() <= set(typed(edited)):
        for other in {node.label for node in id3.walk(edited)} - {label}:
            assert id3.witness(edited, other, where=where) is None
        assert id3.size(id3.override(edited, label, where=where)).nodes <= id3.size(edited).nodes


@given(small_world.trees(counts=True), names, st.data())
def test_an_override_outlasts_pruning_deciding_and_recounting(tree, names, data):
    where, meets = data.draw(wheres(tree))
    edited, rows = id3.override(tree, "refer", where=where), all_rows(names)
    if isinstance(edited, Leaf):
        return
    some = data.draw(st.lists(st.sampled_from(rows), min_size=1, max_size=6))
    held_out = {"rows": some, "labels": ["yes"] * len(some)}
    for later in (
        id3.simplify(edited),
        id3.prune_pessimistic(edited, confidence=0.001),
        id3.prune_reduced_error(edited, **held_out),
        id3.decide(edited, "balanced"),
        id3.recount(edited, **held_out),
        id3.prune_pessimistic(id3.recount(edited, **held_out)),
        pickle.loads(pickle.dumps(edited)),
    ):
        assert [id3.explain(later, row).override for row in rows] == list(map(meets, rows))
        assert all(id3.predict(later, row) == "refer" for row in rows if meets(row))


@pytest.mark.parametrize(
    ("where", "added"),
    [
        ({"outlook": "overcast"}, 0),
        ({"outlook": "rainy"}, -2),
        ({"outlook": "rainy", "windy": "FALSE"}, 0),
        ({"outlook": "overcast", "windy": "TRUE"}, 2),
        ({"outlook": "sunny", "temperature": "hot", "humidity": "normal"}, 2),
        ({"temperature": "hot"}, 2),
        ({"temperature": None}, 2),
        ({"outlook": "foggy"}, 2),
        ({"windy": "TRUE"}, 1),
        ({}, -7),
    ],
)
def test_few_nodes_are_added(where, added):
    edited = id3.override(WEATHER_TREE, "no", where=where)
    assert id3.size(edited).nodes == id3.size(WEATHER_TREE).nodes + added
    assert edited.schema == WEATHER_TREE.schema


def test_an_override_says_so_wherever_it_is_shown():
    tree = id3.override(id3.fit(LOANS), "decline", where=MINORS)
    minor = {"age": 17.5, "income": 47000, "job": "employed"}
    assert "|-- age < 18 -> decline  [override]\n`-- age >= 18 or missing  [" in str(tree)
    assert str(id3.explain(tree, minor)) == "age is 17.5, so age < 18\n-> decline  [override]"
    assert str(id3.rules(tree)[0]) == "if age < 18 then decline  [override]"
    assert {line.rule: line.rows for line in id3.segments(tree, LOANS)}["age < 18  [override]"] == 6
    for draw in id3.to_dot, id3.to_mermaid, id3.to_html:
        assert draw(tree).count("override") == draw(id3.fit(LOANS)).count("override") + 1
    assert id3.probabilities(tree, minor) == {"approve": 0, "decline": 1}
    assert "override" not in str(id3.from_dict(id3.to_dict(WEATHER_TREE)))


def test_copies_of_a_subtree_count_its_rows_once():
    learnt = id3.fit(CUSTOMERS, config=id3.Config(max_depth=2))
    untested = [name for name, share in id3.importances(learnt).items() if not share]
    tree = id3.override(learnt, "stays", where=dict.fromkeys(untested[:2]))
    assert id3.size(tree).nodes == 2 * id3.size(learnt).nodes + 3
    assert tree.counts == learnt.counts
    assert sum(rule.support for rule in id3.rules(tree)) == 600
    assert dict(id3.importances(tree)) == pytest.approx(dict(id3.importances(learnt)))
    lifts = [
        {round(line.lift, 9) for line in id3.segments(t) if line.share} for t in (tree, learnt)
    ]
    assert lifts[0] == lifts[1]


def test_a_split_that_loses_a_child_to_an_override_keeps_what_the_others_gain():
    shares = id3.importances(id3.override(WEATHER_TREE, "no", where={"outlook": "rainy"}))
    sunny = 5 * id3.entropy(["no"] * 3 + ["yes"] * 2)
    whole = 9 * id3.entropy(["no"] * 3 + ["yes"] * 6)
    assert (shares["humidity"], shares["windy"]) == (pytest.approx(sunny / whole), 0)


def test_the_values_that_a_guard_does_not_name_are_not_unknown():
    tree = id3.override(WEATHER_TREE, "no", where={"temperature": "hot"})
    row = {"outlook": "overcast", "temperature": "mild"}
    assert id3.predict(tree, row, strict=True) == "yes"
    assert id3.predict_many(tree, [row], strict=True) == ("yes",)
    assert id3.explain(tree, row).known
    with pytest.raises(id3.UnknownValueError, match="foggy"):
        id3.predict_many(tree, [row | {"outlook": "foggy"}], strict=True)


@pytest.mark.parametrize(
    ("where", "inside", "outside"),
    [
        (range(18), [0, 17, 17.0], [17.5, 18, -1, None]),
        (Range(above=-math.inf), [-1e308, math.inf], [-math.inf, None]),
        (Range(above=-math.inf, at_most=3), [-1e308, 3], [-math.inf, 4, None]),
        (Range(at_most=-math.inf), [-math.inf], [-1e308, None]),
        (Range(at_least=math.inf, missing=True), [math.inf, None], [1e308]),
        (Range(), [0, math.inf], [None]),
    ],
)
def test_numbers_at_the_edges(where, inside, outside):
    tree = id3.override(id3.fit([(1, "a"), (50, "b")], ["x"]), "z", where={"x": where})
    assert [x for x in inside + outside if id3.predict(tree, [x]) == "z"] == inside


def test_a_date_stands_for_all_of_its_day():
    times = [datetime(2024, 3, day, hour) for day in range(1, 6) for hour in (0, 23)]
    learnt = id3.fit([(time, "a" if time.day < 3 else "b") for time in times], ["at"])
    days = {date(2024, 3, day) for day in (1, 2, 4)}
    for where in days, iter(sorted(days)):
        tree = id3.from_json(id3.to_json(id3.override(learnt, "z", where={"at": where})))
        overridden = [id3.predict(tree, [time]) == "z" for time in times]
        assert overridden == [time.date() in days for time in times]
    with pytest.raises(id3.OptionError, match="whole date"):
        id3.witness(learnt, "a", where={"at": NoneOf(tuple(days))})


def test_a_column_that_was_ignored_can_be_asked_about():
    rows = [(7, date(2024, 1, 1), "a", "no"), (8, date(2024, 1, 2), "b", "yes")]
    kinds = {"id": "ignore", "day": "ignore"}
    learnt = id3.fit(rows, ["id", "day", "x", "y"], kinds=kinds)
    for where in {"id": {8, 9, 10}}, {"day": Range(above=date(2024, 1, 1))}:
        tree = id3.from_json(id3.to_json(id3.override(learnt, "no", where=where)))
        assert id3.predict_many(tree, [row[:-1] for row in rows]) == ("no", "no")
        assert id3.predict(tree, (6, date(2023, 1, 1), "b")) == "yes"


@given(st.data())
def test_exports_give_an_override_and_its_new_label(data):
    where = {"age": Range(at_least=18, below=21), "job": "student"}
    tree = id3.override(id3.fit(LOANS), "refer", where=where)
    row, module = data.draw(strategies.rows(tree)), {}
    exec(id3.to_python(tree), module)
    assert module["predict"](row) == id3.predict(tree, row)
    assert module["probabilities"](row) == id3.probabilities(tree, row)
    database = sqlite3.connect(":memory:")
    query = f"SELECT {id3.to_sql(tree)} FROM (SELECT :age age, :income income, :job job)"
    assert database.execute(query, row).fetchone() == (id3.predict(tree, row),)
    database.close()


@pytest.mark.parametrize(
    ("label", "where", "message"),
    [
        ("Decline", MINORS, "did you mean 'decline'"),
        ("declin", MINORS, "did you mean 'decline'"),
        (0, MINORS, "not of the type"),
        ("decline", {"Age": 1}, "did you mean 'age'"),
        ("decline", {"job": 1}, "job"),
        ("decline", {"age": range(10**9)}, "too long"),
        ("decline", None, "must map"),
    ],
)
def test_a_slip_is_refused(label, where, message):
    tree = id3.fit(LOANS, config=id3.Config(max_depth=1))
    with pytest.raises(id3.ID3Error, match=message):
        id3.override(tree, label, where=where)


def test_a_column_of_dates_cannot_be_cut_at_noon():
    tree = id3.fit([(date(2024, 1, 1), "a"), (date(2024, 1, 9), "b")], ["day"])
    with pytest.raises(id3.OptionError, match="give dates"):
        id3.override(tree, "a", where={"day": Range(below=datetime(2024, 1, 7, 12))})


def test_an_override_works_at_depth_10_000():
    tree = id3.override(chain(10_000), "odd", where={"x": Range(at_least=9_000, below=9_010)})
    assert [id3.predict(tree, {"x": x}) for x in (8_998, 9_000, 9_010)] == ["even", "odd", "even"]
    assert id3.size(tree).nodes <= 20_005


@pytest.mark.parametrize("word", ["No", "NO", " no", "Yes", "y", "Y "])
def test_a_short_word_is_checked_for_its_spelling_too(word):
    tree = id3.fit([("no", "approve"), ("yes", "decline"), ("Y", "decline")], ["smoker"])
    for ask in id3.witness, id3.override:
        with pytest.raises(id3.OptionError, match="did you mean"):
            ask(tree, "approve", where={"smoker": word})


def test_a_guard_written_by_hand_works_as_an_override():
    learnt = id3.fit(LOANS)
    test = id3.Threshold(17, missing=0)
    tree = id3.Split("age", test, [Leaf("decline"), learnt], schema=learnt.schema)
    assert id3.importances(tree) == id3.importances(learnt)
    for later in (
        id3.simplify(tree),
        id3.prune_pessimistic(tree, confidence=0.001),
        id3.prune_to_leaves(tree, 2),
        id3.prune_reduced_error(tree, LOANS),
        id3.recount(tree, LOANS),
    ):
        assert (later.test, later.children[0].counts) == (test, {})
