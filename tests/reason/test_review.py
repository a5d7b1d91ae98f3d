"""Differences on real rows, and `where` in counterfactuals, drawn rows and gains."""

import math
from datetime import date, datetime

import pytest
from hypothesis import assume, given, strategies as st

import id3
from id3 import Categories, Leaf, Range, Split, strategies
from id3.reason import regions
from id3.tree.traverse import labels_of
from tests.codecs.support import doubling
from tests.reason import small_world
from tests.reason.small_world import LABELS, all_rows, names
from tests.reason.test_laws import is_ordinary
from tests.reason.test_override import LOANS, wheres
from tests.reason.test_scale import balanced, some_leaves
from tests.samples import WEATHER_CSV, WEATHER_TREE


@given(small_world.trees(), small_world.trees(), names, st.data())
def test_the_changes_on_rows_are_the_regions_that_hold_some(a, b, names, data):
    labelled = st.tuples(
        st.sampled_from(all_rows(names)), st.sampled_from(LABELS), st.integers(0, 3)
    )
    drawn = [*data.draw(st.lists(labelled)), *((row, "no", 1) for row in all_rows(names)[::2])]
    rows, labels, repeats = zip(*drawn, strict=True)
    expected = {}
    for change in id3.differences(a, b):
        held = [label for row, label, n in drawn if change.matches(row) for _ in range(n)]
        if held:
            share = len(held) / sum(repeats)
            expected[change] = len(held), share, held.count(change.new), held.count(change.old)
    found = id3.differences(a, b, rows=iter(rows), labels=iter(labels), repeats=repeats)
    assert {c: (c.rows, c.share, c.mends, c.breaks) for c in found} == expected
    assert [c.rows for c in found] == sorted((each[0] for each in expected.values()), reverse=True)


def test_labels_are_used_where_the_rows_have_them():
    new, row = Leaf("yes"), ("sunny", "hot", "high", "TRUE")
    for old, other in (WEATHER_TREE, new), (new, WEATHER_TREE):
        [change] = id3.differences(old, other, rows=[row, row])
        assert (change.rows, change.share, change.mends, change.breaks) == (2, 1, None, None)
        [change] = id3.differences(old, other, rows=[(*row, change.new)])
        assert (change.mends, change.breaks) == (1, 0)
    assert str(id3.differences(WEATHER_TREE, new, rows=id3.read_csv(WEATHER_CSV))) == (
        "5 rows (35.7%) in 2 regions; mends 0, breaks 5\n"
        "if outlook = sunny and humidity = high then no -> yes  [3 rows (21.4%); mends 0, breaks "
        "3]\nif outlook = rainy and windy = TRUE then no -> yes  [2 rows (14.3%); mends 0, breaks "
        "2]"
    )
    with pytest.raises(id3.OptionError, match="needs rows"):
        id3.differences(WEATHER_TREE, new, labels=["no"])


def test_a_tree_on_words_is_compared_with_one_on_bools():
    words = id3.fit([("TRUE", "TRUE"), ("FALSE", "FALSE")], ["x", "y"])
    bools = id3.fit([(True, True), (False, True)], ["x", "y"])
    [change] = id3.differences(words, bools, rows=[(True, True), (False, True)])
    assert (change.old, change.new, change.rows, change.mends) == ("FALSE", True, 1, 1)


def test_a_limit_ends_the_search_among_millions_of_regions(monkeypatch):
    calls, meet = [], regions.intersection
    monkeypatch.setattr(regions, "intersection", lambda a, b: calls.append(None) or meet(a, b))
    a, b = (balanced(name, some_leaves(5000)) for name in "xy")
    assert len(id3.differences(a, b, limit=100)) == 100
    assert len(calls) < 10 * 10_000
    [change] = id3.differences(a, Leaf("d"), rows=[{"x": 7}, {"x": 7.25}])
    assert (change.reason, change.rows) == ("6.5 < x <= 7.5", 2)


@given(small_world.trees(), names, st.data())
def test_drawn_rows_meet_where(tree, names, data):
    where, meets = data.draw(wheres(tree))
    for _ in range(3):
        assert meets(data.draw(strategies.rows(tree, where=where)))


def test_drawn_rows_reach_every_leaf_of_a_region_and_vary_an_untested_feature():
    seen = set()

    @given(
        strategies.rows(WEATHER_TREE, where={"outlook": "sunny", "temperature": {"hot", "cool"}})
    )
    def collect(row):
        seen.add((id3.explain(WEATHER_TREE, row).node, row["temperature"]))

    collect()
    assert seen == {(node, word) for node in (5, 6, 7) for word in ("hot", "cool")}


@given(strategies.rows(id3.fit(LOANS), where={"age": range(10**15)}))
def test_rows_are_drawn_from_a_long_range(row):
    assert row["age"] in range(10**15)


@given(small_world.trees(), names, st.data())
def test_a_counterfactual_within_bounds_changes_the_fewest_features(tree, names, data):
    where, meets = data.draw(wheres(tree))
    rows = all_rows(names)
    start = data.draw(st.sampled_from(rows))

    def changes(row):
        changed = [name for name in names if row[name] != start[name]]
        return len(changed) if all(row[name] is not None for name in changed) else math.inf

    for label in labels_of(tree):
        costs = [changes(row) for row in rows if meets(row) and id3.predict(tree, row) == label]
        row = id3.counterfactual(tree, start, label, where=where, unseen=True)
        assert (math.inf if row is None else changes(row)) == min(costs, default=math.inf)
        assert row is None or (meets(row) and id3.predict(tree, row) == label)


@given(small_world.trees(schema=False), names, st.data())
def test_a_counterfactual_makes_up_no_category_by_default(tree, names, data):
    start = data.draw(st.sampled_from(all_rows(names)))
    for label in labels_of(tree):
        row = id3.counterfactual(tree, start, label) or start
        assert all(row[n] == start[n] or is_ordinary(tree, n, row[n]) for n in names)


def test_age_can_only_rise():
    tree = id3.fit([(20, "yes"), (30, "no"), (40, "no"), (60, "yes"), (61, "yes")], ["age"])
    assert id3.counterfactual(tree, [30], "yes") == {"age": 25}
    assert id3.counterfactual(tree, [30], "yes", where={"age": Range(at_least=30)}) == {"age": 51}
    assert id3.counterfactual(tree, [30], "yes", where={"age": range(30, 50)}) is None


def test_a_time_on_a_listed_day_need_not_change():
    tree = id3.fit([(datetime(2024, 1, 1, 9), "a"), (datetime(2024, 1, 5, 9), "b")], ["at"])
    row = {"at": datetime(2024, 1, 1, 15)}
    assert id3.counterfactual(tree, row, "a", where={"at": date(2024, 1, 1)}) == row


@given(strategies.tables(), st.data())
def test_gains_where_are_those_of_the_rows_that_meet_it(table, data):
    at = data.draw(st.integers(0, len(table.names) - 2))
    column = [row[at] for row in table.rows]
    values = data.draw(st.sets(st.sampled_from(column), min_size=1))
    kept = [row for row in table.rows if row[at] in values]
    times = [cell for cell in column if type(cell) is datetime]
    assume(not times or any(time.hour for time in times))  # else they are a column of dates
    found = id3.gains(*table, kinds=table.kinds, where={table.names[at]: values})
    expected = id3.gains(kept, table.names, kinds=table.kinds)
    assert found.counts == expected.counts
    assert [g.gain for g in found.values()] == pytest.approx([g.gain for g in expected.values()])


def test_gains_below_sunny_are_the_textbooks():
    weather = id3.read_csv(WEATHER_CSV)
    found = id3.gains(weather, where={"outlook": "sunny"})
    expected = {"outlook": 0, "temperature": 0.571, "humidity": 0.971, "windy": 0.02}
    assert {name: round(each.gain, 3) for name, each in found.items()} == expected
    with pytest.raises(id3.OptionError, match="did you mean 'sunny'"):
        id3.gains(weather, where={"outlook": "Sunny"})
    with pytest.raises(id3.DataError, match="no row meets"):
        id3.gains(weather, where={"outlook": "foggy"})


def test_the_working_speaks_of_gaps_only_where_there_were_some():
    rows = [(1, 1, "a"), (2, None, "a"), (3, 3, "b")]
    lines = str(id3.gains(rows, ["whole", "gappy"])).split("\n")
    assert [line.split()[0] for line in lines if "or missing" in line] == ["gappy"]


@given(st.dictionaries(st.text(), st.integers(0, 9)).filter(lambda counts: any(counts.values())))
def test_the_entropy_of_counts_is_that_of_their_labels(counts):
    labels = [at for at, count in enumerate(counts.values()) for _ in range(count)]
    assert id3.entropy(counts) == pytest.approx(id3.entropy(labels))


@pytest.mark.parametrize("count", [-1, math.nan, "9", None])
def test_a_count_is_a_number(count):
    with pytest.raises(id3.OptionError, match="the count of 'yes'"):
        id3.entropy({"yes": count, "no": 5})


@pytest.mark.parametrize(
    "use",
    [
        *(id3.size, hash, id3.rules, id3.simplify, id3.to_text, id3.to_sql, id3.to_html),
        lambda tree: tree == doubling(40),
        lambda tree: list(id3.walk(tree)),
        lambda tree: id3.predict_many(tree, [{"x": 0}]),
        lambda tree: id3.difference(tree, Leaf("a")),
        lambda tree: id3.override(tree, "b", where={"x": 0}),
        lambda tree: id3.replace(Split("x", Categories([[0]]), [Leaf("a")]), 1, tree),
    ],
)
def test_40_levels_of_shared_children_are_refused_at_once(use):
    tree = doubling(40)
    assert id3.predict(tree, {"x": 0}) == "a"
    assert repr(tree) == str(tree) == "<a tree of over 50,000,000 nodes>"
    with pytest.raises(id3.TreeError, match="several splits share"):
        use(tree)
