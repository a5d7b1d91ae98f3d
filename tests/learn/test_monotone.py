"""Trees that keep a direction."""

import math
from collections import Counter

import attrs
import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

import id3
from id3 import Split
from id3.learn import counting, grow, partition
from id3.learn.monotone import directed, pruned_to_obey
from id3.sklearn import ID3Classifier
from id3.strategies import tables
from id3.tree.routing import Threshold
from tests.learn.cases import ANY_WEIGHT, WEIGHTS, configs, encoded, noisy_table

NOISY = {"d": 1, "e": 1, "f": 0}  # bools, and numbers with gaps


@st.composite
def cases(draw, weight=WEIGHTS):
    """Rows, and the keywords with which to fit them under some constraints."""
    rows, names = table = draw(tables(min_rows=4))
    role = draw(st.sampled_from([None, "weights", "repeats"]))
    weights = draw(st.lists(weight.filter(bool), min_size=len(rows), max_size=len(rows)))
    label = st.sampled_from([row[-1] for row in rows])
    monotone = {
        name: draw(label)
        for at, name in enumerate(names[:-1])
        if name in table.kinds or not any(isinstance(row[at], str) for row in rows)
    }
    keywords = {"names": names, "kinds": table.kinds, "monotone": monotone, "config": draw(configs)}
    keywords["costs"] = draw(st.sampled_from([None, "balanced"]))
    return rows, keywords | ({role: weights} if role else {})


def obeys(tree, monotone):
    return not any(id3.reversal(tree, *each) for each in monotone.items())


def pruned_at_random(tree, draw):
    def on_split(split, children):
        if draw.random() < 0.2:
            return id3.Leaf(split.label, counts=split.counts, schema=split.schema)
        return attrs.evolve(split, children=children)

    return id3.fold(tree, lambda leaf: leaf, on_split)


@settings(max_examples=max(200, settings().max_examples))
@given(cases(ANY_WEIGHT), st.randoms())
def test_a_constrained_tree_has_no_reversal_however_it_is_pruned(case, draw):
    rows, keywords = case
    tree = id3.fit(rows, **keywords)
    assert obeys(tree, keywords["monotone"])
    assert obeys(pruned_at_random(tree, draw), keywords["monotone"])


@given(cases(ANY_WEIGHT), st.randoms())
def test_the_order_of_rows_and_of_constraints_changes_no_byte(case, draw):
    rows, keywords = case
    order = draw.sample(range(len(rows)), len(rows))
    moved = {"monotone": dict(reversed(keywords["monotone"].items()))}
    moved |= {k: [keywords[k][at] for at in order] for k in ("weights", "repeats") if k in keywords}
    again = id3.fit([rows[at] for at in order], **keywords | moved)
    assert id3.to_json(again) == id3.to_json(id3.fit(rows, **keywords))


def mass(labels):
    return -sum(n * math.log2(n / len(labels)) for n in Counter(labels).values())


def odds(rows):
    named = sum(row[-1] == 1 for row in rows)
    return named / (len(rows) - named) if named < len(rows) else math.inf


def obeying_splits(rows, low, high):
    """Each allowed split's rows, where x must raise the label 1, z is free and c is a category."""
    splits = [(False, [[row for row in rows if row[2] == c] for c in "abc"])]
    for at in 0, 1:
        gaps = [row for row in rows if row[at] is None]
        present = [row for row in rows if row[at] is not None]
        splits.append((False, [gaps, present]))
        for cut in sorted({row[at] for row in present})[:-1]:
            left, right = ([r for r in present if (r[at] > cut) == side] for side in (False, True))
            splits += [(at == 0, [left + gaps, right]), (at == 0, [left, right + gaps])]
    for rising, sides in splits:
        each = [odds(side) for side in sides if side]
        within = len(each) > 1 and low <= min(each) and max(each) <= high
        if within and (not rising or each[0] < each[1] or not any(each)):
            yield sides


NUMBER = st.none() | st.integers(0, 4)
ROWS = st.lists(st.tuples(NUMBER, NUMBER, st.sampled_from("abc"), st.integers(0, 2)), max_size=40)


@given(ROWS)
def test_each_node_takes_its_best_split_that_obeys(rows):
    rows = [*rows, (2, 2, "a", 1)]
    stack = [(id3.fit(rows, ["x", "z", "c", "y"], monotone={"x": 1}), rows, 0, math.inf)]
    while stack:
        node, here, low, high = stack.pop()
        left = [sum(mass([r[-1] for r in s]) for s in x) for x in obeying_splits(here, low, high)]
        assert isinstance(node, Split) == (len(node.counts) > 1 and bool(left))
        if isinstance(node, Split):
            at, bounds = "xzc".index(node.feature), [(low, high)] * len(node.children)
            sides = [[r for r in here if node.test.route(r[at]) == k] for k in range(len(bounds))]
            assert sum(mass([r[-1] for r in side]) for side in sides) == pytest.approx(min(left))
            if at == 0 and isinstance(node.test, Threshold):
                share = 1 / (1 + math.sqrt(len(sides[1]) / len(sides[0])))
                border = odds(sides[0]) ** (1 - share) * odds(sides[1]) ** share
                bounds = (
                    (low, min(high, border * (1 - 1e-9))),
                    (max(low, border * (1 + 1e-9)), high),
                )
            stack += [
                (*each, *own) for *each, own in zip(node.children, sides, bounds, strict=True)
            ]


CONFIGS = [id3.TEXTBOOK, id3.ROBUST, id3.Config(criterion="gini", min_leaf=3, group=True)]


@pytest.mark.parametrize("config", CONFIGS)
@pytest.mark.parametrize("classes", [2, 4])
def test_bounds_alone_keep_the_direction_however_the_work_is_cut(monkeypatch, config, classes):
    rows, names = noisy_table(classes, 600, classes)
    rows = [(*row[:-1], 1 if row[3] and row[4] else row[-1]) for row in rows]
    keywords = {"names": names, "config": config, "monotone": NOISY}
    tree = id3.fit(rows, **keywords)
    assert isinstance(tree, Split)
    assert not obeys(id3.fit(rows, names), NOISY)
    prunings = id3.prune_pessimistic(tree), id3.prune_to_leaves(tree, 9), id3.simplify(tree)
    held_out = id3.prune_reduced_error(tree, noisy_table(9, 300, classes)[0])
    assert all(obeys(each, NOISY) for each in (tree, held_out, *prunings))
    assert id3.fit(rows * 3, **keywords) == id3.fit(rows, repeats=[3] * 600, **keywords)
    scaled = id3.fit(rows, weights=[0.1] * 600, **keywords)
    cells = [row[:-1] for row in rows]
    assert id3.node_ids(scaled, cells) == id3.node_ids(tree, cells)
    monkeypatch.setattr(grow, "pruned_to_obey", lambda tree, _: tree)
    monkeypatch.setattr(partition, "_BATCH_ROWS", 20)
    monkeypatch.setattr(counting, "_CELLS_AT_ONCE", 50)
    assert id3.fit(rows, **keywords) == tree


def test_a_faint_label_is_bounded_by_its_true_weight():
    rows = [(0, 0, "ok"), (0, 1, "ok"), (0, 1, "bad"), (1, 0, "ok"), (1, 0, "bad"), (1, 1, "bad")]
    weights = [1, 1, 1e-9, 1, 1, 1]
    tree = id3.fit(rows, ["x", "z", "y"], weights=weights, monotone={"x": "bad"})
    assert (tree.feature, id3.size(tree).leaves) == ("x", 4)


@pytest.mark.parametrize("seed", range(5))
def test_any_learnt_tree_can_be_pruned_to_obey(seed):
    rows, names = noisy_table(seed, 300, 2)
    monotone = {"e": 1, "f": 0, "g": 1}
    _, directions = directed(encoded(rows, names), monotone)
    pruned = pruned_to_obey(id3.fit(rows, names), directions)
    assert obeys(pruned, monotone)
    assert isinstance(pruned, Split)
    assert pruned_to_obey(pruned, directions) == pruned


@pytest.mark.parametrize("values", [(0, 1), (False, True), ("FALSE", "TRUE"), (0, 7)])
@pytest.mark.parametrize("gaps", [[], [(None, "ok")]])
def test_flags_and_bools_rise(values, gaps):
    rows = [(values[0], "ok"), (values[1], "bad"), *gaps]
    tree = id3.fit(rows, ["x", "y"], monotone={"x": "bad"})
    assert [id3.predict(tree, [x]) for x in values] == ["ok", "bad"]
    assert id3.from_json(id3.to_json(tree)) == tree
    against = id3.fit(rows, ["x", "y"], monotone={"x": "ok"})
    assert id3.reversal(against, "x", "ok") is None


def test_cross_validation_and_the_classifier_take_constraints():
    rows = [(at, "bad" if at < 10 else "ok") for at in range(20)]
    result = id3.cross_validate(rows, ["debt", "loan"], folds=2, monotone={"debt": "bad"})
    assert [each.leaves for each in result.sizes] == [1, 1]
    X, y = np.arange(20)[:, None], [row[1] for row in rows]
    assert id3.size(ID3Classifier(monotone={"x0": "bad"}).fit(X, y).tree_).leaves == 1
    assert id3.size(ID3Classifier(monotone={"x0": "ok"}).fit(X, y).tree_).leaves == 2


@pytest.mark.parametrize(
    ("monotone", "message"),
    [
        ({"dept": "bad"}, "did you mean 'debt'"),
        ({"debt": "Bad"}, "`monotone` names 'Bad', but the labels are 'bad', 'ok'"),
        ({"debt": 1}, "`monotone` names 1, but the labels are"),
        ({"job": "bad"}, "'job' holds categories that have no order"),
        (["debt"], "monotone must map features to"),
    ],
)
def test_mistakes_are_named(monotone, message):
    with pytest.raises(id3.ID3Error, match=message):
        id3.fit([(1, "a", "ok"), (2, "b", "bad")], ["debt", "job", "loan"], monotone=monotone)
