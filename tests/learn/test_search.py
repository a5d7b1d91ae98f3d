"""The search for the best tree within `max_leaves`."""

import math
import random
from collections import Counter
from datetime import date, timedelta
from functools import cache
from itertools import combinations, product

import attrs
import numpy as np
import pytest
from hypothesis import given, settings, strategies as st
from sklearn.model_selection import GridSearchCV

import id3
from id3 import ROBUST, Config, IsMissing, Split, Threshold
from id3.learn.search import explore
from id3.sklearn import ID3Classifier
from tests.learn.cases import (
    ANY_WEIGHT,
    assert_row_order_does_not_matter,
    configs,
    noisy_table,
    weighted,
)

budgeted = st.builds(attrs.evolve, configs, max_leaves=st.integers(1, 6))
fewer = settings(max_examples=settings().max_examples // 2)


def small(leaves, **changes):
    return attrs.evolve(ROBUST, max_leaves=leaves, **changes)


def shape(tree):
    return [(n.label, isinstance(n, Split) and (n.feature, n.test)) for n in id3.walk(tree)]


@pytest.fixture(autouse=True)
def _less_work(monkeypatch):
    """Laws hold for any amount of work, and this much still exhausts a tiny table."""
    monkeypatch.setattr(explore, "_WORK", 20_000_000)


class Objective:
    """The manual's objective in plain Python, for rows without weights."""

    def __init__(self, rows, names, config, costs=None):
        self.config, self.size, self.stakes = config, len(rows), costs or {}
        totals = Counter(row[-1] for row in rows)
        stakes = [self.stakes.get(row[-1], 1) for row in rows]
        self.mistake = sum(x * x for x in stakes) / sum(stakes)
        self.evenness = 1
        self.evenness = min(1, 2 * self.errors(totals) / (sum(stakes) / self.mistake)) ** 2
        self.charges = {}
        for name, *cells in zip(names[:-1], *rows, strict=False):
            cuts = max(len(set(cells)) - 1, 1)
            is_number = any(type(cell) is float for cell in cells)
            nats = math.log(cuts) / 10 if is_number else math.log(2**cuts - 1) / 2
            self.charges[name] = nats * config.charge

    def errors(self, counts):
        staked = [n * self.stakes.get(label, 1) for label, n in counts.items()]
        return self.evenness * (sum(staked) - max(staked)) / self.mistake

    def leaf(self, counts):
        rows = sum(counts.values())
        log_loss = sum(n * math.log(rows / n) for n in counts.values())
        price = self.config.parsimony * 1.6 * math.log(self.size / rows)
        return self.errors(counts) + log_loss + price

    def tree(self, tree):
        nodes = list(id3.walk(tree))
        return sum(
            self.charges[n.feature] if isinstance(n, Split) else self.leaf(n.counts) for n in nodes
        )

    def pruned(self, tree, leaves):
        """The cost of a tree's best pruning."""
        ways = [self.leaf(tree.counts)]
        for left in range(1, leaves) if isinstance(tree, Split) else ():
            below = map(self.pruned, tree.children, (left, leaves - left))
            ways.append(self.charges[tree.feature] + sum(below))
        return min(ways)


def groups_of(cells):
    """Each set of values that a two-way test can send left."""
    values = sorted({cell for cell in cells if cell is not None})
    if not any(type(value) is float for value in values):
        return [{*g} for n in range(len(values)) for g in combinations(values, n + 1)]
    return [{*values[:n], *gap} for n in range(len(values) + 1) for gap in ([], [None])]


def least_of_all_trees(rows, names, config, objective):
    @cache
    def least(rows, leaves, depth):
        ways = [objective.leaf(Counter(row[-1] for row in rows))]
        for at, name in enumerate(names[:-1]) if depth != config.max_depth else ():
            for group, share in product(groups_of([row[at] for row in rows]), range(1, leaves)):
                left, right = (tuple(r for r in rows if (r[at] in group) == x) for x in (1, 0))
                if min(len(left), len(right)) >= max(config.min_leaf, 1):
                    below = least(left, share, depth + 1) + least(right, leaves - share, depth + 1)
                    ways.append(objective.charges[name] + below)
        return min(ways)

    return least(tuple(rows), config.max_leaves, 0)


TINY_ROW = st.tuples(
    st.sampled_from([1.5, 2.5, 4.0, 7.0, None]),
    st.sampled_from(["a", "b", "c", None]),
    st.sampled_from("xy"),
    st.sampled_from("pqr"),
)


@given(
    st.lists(st.tuples(TINY_ROW, st.sampled_from([1, 2, 9])), min_size=4, max_size=12),
    st.builds(
        Config,
        max_leaves=st.integers(1, 5),
        max_depth=st.sampled_from([None, None, 1, 2, 3]),
        min_leaf=st.sampled_from([0, 0, 2, 4]),
        parsimony=st.sampled_from([0, 1]),
        charge=st.booleans(),
    ),
    st.sampled_from([1, 3]),
)
def test_on_a_tiny_table_the_search_equals_enumeration(drawn, config, cost):
    rows, names = [row for row, times in drawn for _ in range(times)], "nwfy"
    costs = {rows[0][-1]: cost}
    objective = Objective(rows, names, config, costs)
    found = objective.tree(id3.fit(rows, [*names], costs=costs, config=config))
    assert found == pytest.approx(least_of_all_trees(rows, names, config, objective), abs=1e-6)


@given(weighted(weight=ANY_WEIGHT), budgeted, st.sampled_from([None, "balanced"]))
def test_limits_are_kept_and_counts_are_those_of_the_rows(case, config, costs):
    rows, names, repeats = case
    tree = id3.fit(rows, names, repeats=repeats, costs=costs, config=config)
    nodes, repeats = list(id3.walk(tree)), repeats or [1] * len(rows)
    assert id3.size(tree).leaves <= config.max_leaves
    assert config.max_depth is None or id3.size(tree).depth <= config.max_depth
    assert all(len(node.children) == 2 for node in nodes if isinstance(node, Split))
    least = config.min_leaf * (sum(repeats) if config.min_leaf < 1 else 1)
    assert all(sum(node.counts.values()) >= least * (1 - 1e-8) for node in nodes[1:])
    reached = [Counter() for _ in nodes]
    for row, times, node in zip(
        rows, repeats, id3.node_ids(tree, [r[:-1] for r in rows]), strict=True
    ):
        reached[node][row[-1]] += times
    for node, counts in zip(nodes, reached, strict=True):
        assert counts == ({} if isinstance(node, Split) else pytest.approx(dict(node.counts)))
    assert id3.to_json(id3.from_json(id3.to_json(tree))) == id3.to_json(tree)
    assert id3.decide(tree, costs) == tree


@fewer
@given(
    weighted(weight=ANY_WEIGHT),
    st.sampled_from(["weights", "repeats"]),
    budgeted,
    st.randoms(use_true_random=False),
)
def test_row_order_does_not_matter(case, role, config, random):
    assert_row_order_does_not_matter(case, role, config, random)


@fewer
@given(weighted(weight=st.integers(0, 4)), budgeted)
def test_repeats_equal_copies(case, config):
    rows, names, repeats = case
    copies = [r for r, n in zip(rows, repeats or [1] * len(rows), strict=True) for _ in range(n)]
    expected = id3.to_json(id3.fit(copies, names, config=config))
    assert id3.to_json(id3.fit(rows, names, repeats=repeats, config=config)) == expected


@fewer
@given(weighted(), budgeted, st.sampled_from([1e-40, 0.1, 3, 7e30]))
def test_the_scale_of_weights_does_not_matter(case, config, scale):
    rows, names, weights = case
    scaled = [weight * scale for weight in weights or [1] * len(rows)]
    first, second = (id3.fit(rows, names, weights=w, config=config) for w in (weights, scaled))
    assert shape(first) == shape(second)


@pytest.mark.parametrize("monotone", [None, {"e": 1, "f": 1}])
@pytest.mark.parametrize("config", [small(9), Config(max_leaves=12)])
def test_a_search_that_runs_out_of_work_keeps_those_laws(config, monotone):
    rows, names = noisy_table(1, 600)
    draw = random.Random(0)
    weights, repeats = ([draw.choice(x) for _ in rows] for x in ([0.1, 0.2, 0.3], [1, 2, 3]))

    def fitted(order, scale=1, repeats=None):
        chosen, own = [rows[at] for at in order], [weights[at] * scale for at in order]
        return id3.fit(
            chosen, names, weights=own, repeats=repeats, monotone=monotone, config=config
        )

    copies = [at for at, times in enumerate(repeats) for _ in range(times)]
    tree = fitted(copies)
    assert id3.to_json(fitted(draw.sample(copies, len(copies)))) == id3.to_json(tree)
    assert shape(fitted(range(len(rows)), 7e-9, repeats)) == shape(tree)


@pytest.mark.parametrize("work", [0, 5_000_000])
@pytest.mark.parametrize("seed", range(4))
def test_it_is_never_worse_than_the_pruned_greedy_tree(monkeypatch, seed, work):
    monkeypatch.setattr(explore, "_WORK", work)
    rows, names = noisy_table(seed, 300)
    rows, names = [(a, b, f, g, y) for a, b, _, _, _, f, g, y in rows], [*"abfgy"]
    objective = Objective(rows, names, ROBUST)
    greedy = id3.fit(rows, names, config=attrs.evolve(ROBUST, parsimony=0))
    found = objective.tree(id3.fit(rows, names, config=small(6)))
    assert found <= objective.pruned(greedy, 6) + 1e-6


def test_a_budget_past_the_search_gets_the_greedy_tree():
    rows = [row[-3:] for row in noisy_table(0, 1000)[0]]
    assert id3.size(id3.fit(rows, config=Config(max_leaves=100))).leaves in (99, 100)
    assert id3.evaluate(id3.fit(rows, config=Config(max_leaves=10**30)), rows).accuracy == 1


def test_it_finds_features_that_tell_only_together():
    draw = random.Random(0)
    cells = [[draw.choice("ab") for _ in range(8)] for _ in range(400)]
    rows = [(*row, row[2] == row[5]) for row in cells]
    greedy = id3.prune_to_leaves(id3.fit(rows), 4)
    assert id3.evaluate(greedy, rows).accuracy < 0.8
    for config in small(4), Config(max_leaves=4), small(50):
        tree = id3.fit(rows, config=config)
        assert (id3.size(tree).leaves, id3.evaluate(tree, rows).accuracy) == (4, 1)


@pytest.mark.parametrize(
    ("cells", "kinds", "test"),
    [
        ([1, 2, 6, 7], None, Threshold(4)),
        ([None, 2, 6, 7], None, Threshold(4, 0)),
        ([None, None, 6, 7], None, IsMissing()),
        ([0, 0, 1, 1], None, Threshold(0.5)),
        (
            [date(2024, 1, 1) + timedelta(n) for n in (0, 1, 5, 6)],
            None,
            Threshold(date(2024, 1, 4)),
        ),
        ([*"adbc"], None, id3.Categories([[*"ad"], [*"bc"]])),
        ([*"SSLL"], {"x": [*"TSLX"]}, id3.Categories([[*"TS"], [*"LX"]])),
    ],
)
def test_each_kind_of_column_is_written_as_growth_writes_it(cells, kinds, test):
    """Neither `x` nor `z` gains alone, so it is the search that writes these tests."""
    rows = [
        (decoy, cell, z, (at < 2) == (z == "p"))
        for at, cell in enumerate(cells)
        for z in "pq"
        for decoy in ("u", "v", "u" if (at < 2) == (z == "p") else "v")
    ]
    tree = id3.fit(rows, [*"dxzy"], kinds=kinds, config=Config(max_leaves=4))
    assert id3.evaluate(tree, rows).accuracy == 1
    assert {n.test for n in id3.walk(tree) if isinstance(n, Split) and n.feature == "x"} == {test}


def test_min_gain_binds_the_search():
    rows = [(a, b, a == b) for a in "pq" for b in "pq"]
    assert id3.size(id3.fit(rows, config=Config(max_leaves=4))).leaves == 4
    assert id3.size(id3.fit(rows, config=Config(max_leaves=4, min_gain=0.1))).leaves == 1


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_any_parsimony_has_a_finite_price():
    rows, names = noisy_table(0, 100)
    tree = id3.fit(rows, names, weights=[0.1] * 100, config=small(4, parsimony=1e308))
    assert id3.size(tree).leaves == 1


def test_ids_are_not_grouped_to_fit_the_labels():
    rows = [(f"id{at}", at % 10, (at % 10 > 4) != (at % 13 == 0)) for at in range(200)]
    assert id3.fit(rows, ["id", "x", "y"], config=Config(max_leaves=2)).feature == "x"


def test_a_wide_table_of_many_classes():
    draw = np.random.default_rng(0)
    cells = draw.integers(0, 2, (600, 80))
    labels = cells[:, 70:76] @ 2 ** np.arange(6)
    tree = id3.fit(cells, labels=labels, config=small(64))
    assert id3.evaluate(tree, cells, labels=labels).accuracy == 1


CELL = st.sampled_from([0.5, 1.0, 2.0, 3.0, None])


@given(
    st.lists(
        st.tuples(
            st.tuples(CELL, CELL, st.sampled_from("abc"), st.sampled_from("pqr")),
            ANY_WEIGHT | st.integers(1, 30),
        ),
        min_size=6,
        max_size=25,
    ),
    budgeted,
)
def test_a_constrained_tree_has_no_reversal(drawn, config):
    rows, repeats = zip(*drawn, strict=True)
    monotone = {"u": rows[0][-1], "v": rows[1][-1]}
    tree = id3.fit(rows, [*"uvwy"], repeats=repeats, monotone=monotone, config=config)
    assert [id3.reversal(tree, *pair) for pair in monotone.items()] == [None, None]


@pytest.mark.parametrize("seed", range(3))
def test_the_search_itself_keeps_directions_and_beats_growth(monkeypatch, seed):
    monkeypatch.setattr("id3.learn.search.trees.pruned_to_obey", lambda tree, _: tree)
    rows, names = noisy_table(seed, 500)
    rows, names = [(a, b, f, g, y) for a, b, _, _, _, f, g, y in rows], [*"abfgy"]
    monotone, config = {"f": 1, "g": 2}, Config(max_leaves=8)
    tree = id3.fit(rows, names, monotone=monotone, config=config)
    assert [id3.reversal(tree, *pair) for pair in monotone.items()] == [None, None]
    greedy = id3.fit(rows, names, monotone=monotone, config=Config(group=True))
    objective = Objective(rows, names, config)
    assert objective.tree(tree) < objective.pruned(greedy, 8)


def test_progress_rises_to_one():
    shares = []
    id3.fit(*noisy_table(0, 300), config=small(8), progress=shares.append)
    assert shares == sorted(shares)
    assert shares[-1] == 1
    assert len({share for share in shares if 0.5 < share < 1}) > 5


@pytest.mark.parametrize("bad", [0, -1, 2.5, True, "8"])
def test_a_bad_budget_is_refused(bad):
    with pytest.raises(id3.OptionError, match="max_leaves must be an int, 1 or more"):
        Config(max_leaves=bad)
    with pytest.raises(id3.OptionError, match="max_leaves must be an int, 1 or more"):
        id3.validation_curve([(0, "a"), (1, "b")], max_leaves=[2, bad], folds=2)


@pytest.mark.parametrize("bad", [8, [], None, range(1, 10**12)])
def test_a_curve_needs_a_list_of_budgets(bad):
    with pytest.raises(id3.OptionError, match="must list 1 to 1,000 budgets"):
        id3.validation_curve([(0, "a"), (1, "b")], max_leaves=bad, folds=2)


def test_a_curve_agrees_with_each_budget_alone_and_searches_once_a_fold(monkeypatch):
    draw = random.Random(0)
    cells = [(draw.randrange(4), draw.choice("abc")) for _ in range(300)]
    rows = [(x, c, draw.random() < (x + 1) / 5 * (1 - 0.6 * (c == "b"))) for x, c in cells]
    options = {"folds": 3, "seed": 2, "costs": {True: 2}, "monotone": {"x0": True}}
    alone = {n: id3.cross_validate(rows, config=small(n), **options) for n in (1, 2, 4)}
    searches = []
    monkeypatch.setattr(
        "id3.learn.search.trees.explore", lambda *a: searches.append(a) or explore.explore(*a)
    )
    curve = id3.validation_curve(rows, max_leaves=[4, 1, 2, 2], config=ROBUST, **options)
    assert (list(curve.items()), len(searches)) == (list(alone.items()), 3)
    assert str(curve).split("\n")[0].split() == [
        "max",
        "leaves",
        "leaves",
        "accuracy",
        "AUC",
        "mean",
        "cost",
    ]


def test_the_classifier_takes_a_budget():
    cells = np.random.default_rng(0).integers(0, 3, (120, 3))
    labels = (cells[:, 0] > 0) == (cells[:, 1] > 1)
    grid = GridSearchCV(ID3Classifier(ROBUST), {"max_leaves": np.array([2, 4])}, cv=2)
    tree = grid.fit(cells, labels).best_estimator_.tree_
    assert shape(tree) == shape(id3.fit(cells, labels=labels, config=small(4)))
