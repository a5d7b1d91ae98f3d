"""Each proof agrees with trying every row."""

import math
from functools import cache
from operator import ge, gt, le, lt

import attrs
import pytest
from hypothesis import given, strategies as st

import id3
from id3 import Categories, Leaf, Range, Split, strategies
from id3.reason.rules import reasons
from id3.tree.features import domains_of
from id3.tree.predict import follow
from id3.tree.traverse import labels_of, tests_of as splits_of
from tests.reason import small_world
from tests.reason.small_world import FEATURES, all_rows, cells, names


@given(strategies.trees(), st.data())
def test_an_explanation_agrees_with_predict(tree, data):
    row = data.draw(strategies.rows(tree))
    explanation = id3.explain(tree, row)
    assert explanation.label is id3.predict(tree, row)
    assert explanation.counts == follow(tree, row)[-1].counts
    assert all(step.value == row[step.feature] for step in explanation.steps)
    nodes = list(id3.walk(tree))
    passed = [0, *(step.node for step in explanation.steps if not step.fallback)]
    assert all(nodes[at] is node for at, node in zip(passed, follow(tree, row), strict=True))
    assert [rule.node for rule in id3.rules(tree) if rule.matches(row)] == [explanation.node]
    path = tuple((step.feature, step.condition) for step in explanation.steps)
    assert id3.Rule(path, "any", {}, 0, 1, False).matches(row)
    if explanation.known:
        assert id3.predict(tree, row, strict=True) is explanation.label
    else:
        with pytest.raises(id3.UnknownValueError):
            id3.predict(tree, row, strict=True)


@given(small_world.trees(), names)
def test_exactly_one_rule_matches_each_row_and_each_rule_matches_some(tree, names):
    rules, used = id3.rules(tree), set()
    for row in all_rows(names):
        [at] = [at for at, rule in enumerate(rules) if rule.matches(row)]
        node = follow(tree, row)[-1]
        assert (rules[at].label, rules[at].counts) == (node.label, node.counts)
        assert list(id3.walk(tree))[rules[at].node] is node
        assert rules[at].fallback == isinstance(node, Split)
        assert rules[at].confidence == id3.probabilities(tree, row)[node.label]
        used.add(at)
    assert len(used) == len(rules) == len(reasons(tree))


@given(strategies.trees(), st.data())
def test_exactly_one_rule_matches_awkward_rows(tree, data):
    row = data.draw(strategies.rows(tree))
    assert [rule.label for rule in id3.rules(tree) if rule.matches(row)] == [id3.predict(tree, row)]


@given(strategies.tables())
def test_the_supports_of_a_learnt_tree_count_its_rows(table):
    for rule in id3.rules(id3.fit(*table)):
        assert rule.support == sum(rule.matches(row[:-1]) for row in table.rows)


def check_differences(a, b, rows):
    changes, used = id3.differences(a, b), set()
    for row in rows:
        old, new = id3.predict(a, row), id3.predict(b, row)
        matching = [change for change in changes if change.matches(row)]
        assert [(c.old, c.new) for c in matching] == ([] if old == new else [(old, new)])
        used.update(matching)
    assert len(used) == len(changes)
    row = id3.difference(a, b)
    assert (row is None) == (not changes)
    assert row is None or id3.predict(a, row) != id3.predict(b, row)


@given(small_world.trees(), small_world.trees(), names)
def test_differences_are_exactly_the_rows_that_differ(a, b, names):
    check_differences(a, b, all_rows(names))


@given(small_world.trees(), small_world.trees(max_splits=3), names, st.data())
def test_a_graft_deep_in_a_tree_is_found_unless_no_row_reaches_it(tree, graft, names, data):
    def grafted(node):
        if isinstance(node, Leaf):
            return attrs.evolve(graft, schema=None)
        at = data.draw(st.integers(0, len(node.children) - 1))
        children = [grafted(c) if i == at else c for i, c in enumerate(node.children)]
        return attrs.evolve(node, children=children)

    check_differences(tree, grafted(tree), all_rows(names))


@st.composite
def wide_trees(draw, values):
    """Trees on one feature, with enough ways for them to be looked up."""
    label = st.sampled_from("ab")
    tree = Leaf(draw(label))
    for value in values:
        leaf, kind = Leaf(draw(label)), draw(st.integers(0, 1 if isinstance(value, str) else 3))
        if kind == 1:
            tree = Split("x", Categories([[value], []], otherwise=1), [leaf, tree])
        elif kind > 1:
            tree = Split("x", id3.Threshold(value, missing=0), [tree, leaf])
    return tree


@given(st.data(), st.booleans())
def test_differences_of_wide_trees_are_exact(data, text):
    values = list("abcdefghijklmnopqrstuvwx") if text else list(range(16))
    between = ["zzz"] if text else [value - 0.5 for value in range(17)]
    a, b = data.draw(wide_trees(values)), data.draw(wide_trees(values))
    check_differences(a, b, [{"x": cell} for cell in (*values, *between, None)])


@st.composite
def constraints(draw, name):
    """A constraint that some cell meets, and the test of whether a cell does."""
    chosen = draw(st.sets(st.sampled_from(cells(name)), min_size=1))
    if name not in ("count", "tight", "day", "time", "instant") or draw(st.booleans()):
        return chosen, chosen.__contains__
    bound = draw(st.sampled_from(FEATURES[name][0][:2]))
    word, test = draw(st.sampled_from(list(BOUNDS.items())))
    missing = draw(st.booleans())
    constraint = Range(**{word: bound}, missing=missing)
    return constraint, lambda cell: missing if cell is None else test(cell, bound)


BOUNDS = {"above": gt, "at_least": ge, "below": lt, "at_most": le}


def typed(tree):
    """The features whose type a tree shows."""
    return [name for name, domain in domains_of(tree).items() if domain.type]


@given(small_world.trees(), names, st.data())
def test_there_is_a_witness_exactly_where_some_row_is_one(tree, names, data):
    chosen = [name for name in typed(tree) if data.draw(st.booleans())]
    drawn = {name: data.draw(constraints(name)) for name in chosen}

    def allowed(row):
        return all(test(row[name]) for name, (_, test) in drawn.items())

    possible = {id3.predict(tree, row) for row in all_rows(names) if allowed(row)}
    for label in labels_of(tree):
        row = id3.witness(tree, label, where={name: drawn[name][0] for name in drawn})
        assert (row is not None) == (label in possible)
        assert row is None or (allowed(row) and id3.predict(tree, row) == label)


@given(strategies.trees())
def test_the_conditions_of_any_rule_have_a_witness_of_its_label(tree):
    for rule in id3.rules(tree):
        where = dict(reversed(rule.conditions))  # of an interval with holes, the interval
        row = id3.witness(tree, rule.label, where=where)
        assert id3.predict(tree, row) == rule.label
        assert rule.matches(row) or len(where) < len(rule.conditions)


def is_ordinary(tree, name, cell):
    """Whether a split names this cell, or its feature is a bool or has a threshold."""
    tests = splits_of(tree).get(name, ())
    named = [value for test in tests for group in getattr(test, "groups", ()) for value in group]
    bools = any(isinstance(value, bool) for value in named)
    return cell in named or bools or any(isinstance(test, id3.Threshold) for test in tests)


@pytest.mark.parametrize("unseen", [True, False])
@given(small_world.trees(), names, st.data())
def test_a_counterfactual_changes_the_fewest_features(unseen, tree, names, data):
    rows = all_rows(names)
    start = data.draw(st.sampled_from(rows))
    fixed = data.draw(st.sets(st.sampled_from(names), max_size=1))

    @cache
    def may_become(name, cell):
        return cell is not None and name not in fixed and (unseen or is_ordinary(tree, name, cell))

    def changes(row):
        changed = [name for name in names if row[name] != start[name]]
        return len(changed) if all(may_become(name, row[name]) for name in changed) else math.inf

    for label in labels_of(tree):
        costs = [changes(row) for row in rows if id3.predict(tree, row) == label]
        row = id3.counterfactual(tree, start, label, fixed=fixed, unseen=unseen)
        assert (math.inf if row is None else changes(row)) == min(costs, default=math.inf)
        assert row is None or (id3.predict(tree, row) == label and changes(row) < math.inf)
