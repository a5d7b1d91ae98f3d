"""`replace` and `recount` keep counts true."""

from collections import Counter

import attrs
import pytest
from hypothesis import given, strategies as st

import id3
from id3 import Leaf, Split, Threshold, strategies
from id3.tree.counts import majority, summed
from id3.tree.predict import follow
from tests.reason import small_world
from tests.reason.small_world import all_rows, names
from tests.samples import WEATHER_TREE, chain


def passed(tree, row):
    """The ids of the nodes on a row's path."""
    return {0, *(step.node for step in id3.explain(tree, row).steps)}


def splits(tree):
    return [(node.feature, node.test) for node in id3.walk(tree) if isinstance(node, Split)]


@given(
    small_world.trees(counts=True, schema=True),
    small_world.trees(counts=True, max_splits=2),
    names,
    st.data(),
)
def test_a_replaced_subtree_answers_its_rows_and_counts_still_add_up(tree, subtree, names, data):
    at = data.draw(st.integers(0, id3.size(tree).nodes - 1))
    edited = id3.replace(tree, at, subtree)
    assert edited.schema == tree.schema
    assert list(id3.walk(edited))[at] == attrs.evolve(subtree, schema=tree.schema)
    for row in all_rows(names):
        if at in passed(tree, row):
            assert id3.predict(edited, row) == id3.predict(subtree, row)
        elif isinstance(end := follow(tree, row)[-1], Leaf):
            assert follow(edited, row)[-1] is end
    for node in id3.walk(edited):
        if isinstance(node, Split):
            total = summed(child.counts for child in node.children)
            assert dict(node.counts) == pytest.approx(dict(total))


def test_the_labels_above_follow_the_new_counts_and_the_costs():
    heavy = Leaf("no", counts={"no": 8})
    edited = id3.replace(WEATHER_TREE, 2, heavy)
    assert (edited.label, edited.counts) == ("no", {"no": 11, "yes": 6})
    assert id3.replace(id3.decide(WEATHER_TREE, {"yes": 2}), 2, heavy).label == "yes"


def test_a_leaf_without_counts_is_an_override_whose_rows_still_count_above():
    edited = id3.replace(WEATHER_TREE, 2, Leaf("no"))
    assert edited == id3.override(WEATHER_TREE, "no", where={"outlook": "rainy"})
    assert edited.counts == WEATHER_TREE.counts


@pytest.mark.parametrize(
    ("at", "subtree", "message"),
    [
        (8, Leaf("no"), "ids are 0 to 7"),
        (-1, Leaf("no"), "0 or more"),
        (0, Leaf(1), "one type"),
        (1, "no", "expected a tree"),
        (1, Split("rain", id3.IsMissing(), [Leaf("no")] * 2), "schema lacks"),
        (1, Split("windy", Threshold(1), [Leaf("no")] * 2), "one type"),
    ],
)
def test_a_subtree_that_does_not_fit_is_refused(at, subtree, message):
    with pytest.raises(id3.ID3Error, match=message):
        id3.replace(WEATHER_TREE, at, subtree)


@pytest.mark.parametrize(
    "config", [id3.TEXTBOOK, id3.ROBUST, attrs.evolve(id3.ROBUST, parsimony=0)]
)
@given(strategies.tables(), st.data())
def test_recounting_the_training_rows_gives_the_same_tree(config, table, data):
    size = len(table.rows)
    amounts = st.lists(st.sampled_from([1, 0.1, 0.7, 3]), min_size=size, max_size=size)
    weighing = {role: data.draw(st.none() | amounts) for role in ("weights", "repeats")}
    costs = data.draw(st.sampled_from([None, "balanced"]))
    tree = id3.fit(*table, kinds=table.kinds, config=config, costs=costs, **weighing)
    again = id3.recount(tree, *table, **weighing)
    assert id3.to_json(again) == id3.to_json(tree)


@given(small_world.trees(), names, st.data())
def test_each_node_counts_the_rows_that_reach_it_or_else_answers_as_before(tree, names, data):
    labelled = st.tuples(st.sampled_from(all_rows(names)), st.sampled_from(small_world.LABELS))
    rows, labels = zip(*data.draw(st.lists(labelled, min_size=1)), strict=True)
    again, paths = id3.recount(tree, rows, labels=labels), [passed(tree, row) for row in rows]
    assert splits(again) == splits(tree)
    for at, (old, new) in enumerate(zip(id3.walk(tree), id3.walk(again), strict=True)):
        if seen := Counter(label for label, path in zip(labels, paths, strict=True) if at in path):
            assert (new.counts, new.label) == (seen, majority(new.counts))
        else:
            assert new.label == old.label
            assert id3.probabilities(Leaf(new.label, counts=new.counts), {}) == (
                id3.probabilities(Leaf(old.label, counts=old.counts), {})
            )
            assert 1 + sum(new.counts.values()) == 1
    assert "override" not in str(again)
    assert id3.from_json(id3.to_json(again)) == again
    assert id3.size(id3.prune_to_leaves(id3.decide(again, None), 1)).leaves == 1


def test_a_node_that_no_row_reaches_prints_as_empty_and_is_refilled_later():
    few = id3.recount(WEATHER_TREE, [("sunny", "hot", "high", "FALSE", "no")])
    assert "|-- outlook = overcast -> yes  [yes 0]" in str(few)
    assert id3.size(id3.prune_pessimistic(few)).leaves == 1
    later = id3.recount(few, [("overcast", "hot", "high", "FALSE", "no")])
    assert later.children[0].label == "no"


def test_the_rows_of_an_override_count_only_above_it():
    tree = id3.override(WEATHER_TREE, "no", where={"outlook": "overcast"})
    again = id3.recount(tree, [("overcast", "hot", "high", "FALSE", "yes")], weights=[4])
    assert (again.counts, again.children[0].counts) == ({"yes": 4}, {})
    assert (again.children[0].label, again.schema.weight_scale) == ("no", 4)


def test_edits_work_at_depth_10_000():
    tree = id3.replace(chain(10_000), 20_000, Leaf("odd"))
    assert id3.predict(tree, {"x": 10_000}) == "odd"
    again = id3.recount(tree, [{"x": 10_000}], labels=["odd"])
    assert again.counts == {"odd": 1}


def test_rules_and_segments_account_for_every_recounted_row():
    rows = [("foggy", "hot", "high", "TRUE", "no")] * 3 + [("sunny", "hot", "high", "TRUE", "no")]
    again = id3.recount(WEATHER_TREE, rows)
    assert {rule.node: rule.support for rule in id3.rules(again) if rule.support} == {0: 3, 6: 1}
    assert "[fallback, support 3, confidence 100%]" in str(id3.rules(again))
    assert [line.share for line in id3.segments(again)][:3] == [0.75, 0.25, 0]
