"""What holds of every fit."""

import copy
import os
import subprocess
import sys
from collections import Counter, defaultdict

import attrs
import pytest
from hypothesis import given, settings, strategies as st

import id3
from id3 import Categories, Split
from id3.learn import counting, partition
from id3.strategies import consistent_tables, rows as rows_for, tables
from tests.learn.cases import (
    ANY_WEIGHT,
    assert_row_order_does_not_matter,
    configs,
    growth_configs,
    noisy_table,
    weighted,
)
from tests.learn.oracle import oracle
from tests.samples import ROOT


def splits(tree):
    return [node for node in id3.walk(tree) if isinstance(node, Split)]


@given(weighted(consistent_tables(), ANY_WEIGHT), st.sampled_from(["gain", "gain_ratio", "gini"]))
def test_consistent_rows_are_all_classified_rightly(case, criterion):
    rows, names, weights = case
    tree = id3.fit(rows, names, weights=weights, config=id3.Config(criterion=criterion))
    assert [id3.predict(tree, row[:-1], strict=True) for row in rows] == [row[-1] for row in rows]


@given(weighted())
def test_inconsistent_rows_reach_the_best_possible_accuracy(case):
    rows, names, weights = case
    labels_by_cells = defaultdict(Counter)
    for row, weight in zip(rows, weights or [1] * len(rows), strict=True):
        labels_by_cells[row[:-1]][row[-1]] += weight
    best = sum(max(counts.values()) for counts in labels_by_cells.values())
    accuracy = id3.evaluate(id3.fit(rows, names, repeats=weights), rows, repeats=weights).accuracy
    assert accuracy == pytest.approx(best / sum(c.total() for c in labels_by_cells.values()))


@given(weighted(), st.sampled_from([None, "categorical"]))
def test_the_default_tree_is_the_textbook_recursions(case, kinds):
    rows, names, weights = case
    expected = oracle(rows, names, weights, kinds=kinds)
    assert id3.fit(rows, names, repeats=weights, kinds=kinds) == expected


@settings(max_examples=max(400, settings().max_examples))
@given(weighted(), growth_configs)
def test_every_configuration_equals_the_oracle(case, config):
    rows, names, weights = case
    assert id3.fit(rows, names, repeats=weights, config=config) == oracle(*case, config)


UNPRUNED = attrs.evolve(id3.ROBUST, parsimony=0, hindsight=0)
CONFIGS = [
    id3.TEXTBOOK,
    UNPRUNED,
    id3.Config(criterion="gain_ratio"),
    id3.Config(criterion="gini", min_leaf=3, group=True),
]


@pytest.mark.parametrize("config", CONFIGS)
@pytest.mark.parametrize(("classes", "weigh"), [(2, False), (5, False), (3, True)])
def test_larger_tables_equal_the_oracle_however_the_work_is_cut(
    monkeypatch, config, classes, weigh
):
    rows, names = noisy_table(classes, 160, classes)
    weights = [(0.5, 1, 2.25)[at % 3] for at in range(len(rows))] if weigh else None
    expected = oracle(rows, names, weights, config)
    assert id3.fit(rows, names, repeats=weights, config=config) == expected
    monkeypatch.setattr(partition, "_BATCH_ROWS", 20)
    monkeypatch.setattr(counting, "_CELLS_AT_ONCE", 50)
    assert id3.fit(rows, names, repeats=weights, config=config) == expected


@pytest.mark.parametrize("config", CONFIGS)
@pytest.mark.parametrize("classes", [2, 5, 300])
def test_many_copies_of_each_row_take_the_fast_paths_to_the_same_tree(config, classes):
    rows, names = noisy_table(1, 1000 if classes > 256 else 300, classes)
    rows = [(*row[:-1], at % classes) for at, row in enumerate(rows)] if classes > 256 else rows
    by_weight = id3.fit(rows, names, repeats=[16] * len(rows), config=config)
    assert id3.fit(rows * 16, names, config=config) == by_weight


@given(
    weighted(weight=ANY_WEIGHT),
    st.sampled_from(["weights", "repeats"]),
    configs,
    st.randoms(use_true_random=False),
)
def test_row_order_does_not_matter(case, role, config, random):
    assert_row_order_does_not_matter(case, role, config, random)


def test_the_hash_seed_does_not_matter():
    program = (
        "import id3; from tests.learn.cases import noisy_table\n"
        "for c in id3.TEXTBOOK, id3.ROBUST:\n"
        "    print(id3.to_json(id3.fit(*noisy_table(0, 200), config=c)))"
    )
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", program], cwd=ROOT, env={**os.environ, "PYTHONHASHSEED": seed}
        )
        for seed in "12"
    )
    assert first == second


@given(weighted(weight=st.integers(0, 4)), configs)
def test_repeats_equal_copies(case, config):
    rows, names, weights = case
    copies = [
        row for row, n in zip(rows, weights or [1] * len(rows), strict=True) for _ in range(n)
    ]
    expected = id3.to_json(id3.fit(copies, names, config=config))
    assert id3.to_json(id3.fit(rows, names, repeats=weights, config=config)) == expected


@given(weighted(), configs)
def test_inputs_are_unchanged(case, config):
    arguments = [list(map(list, case[0])), list(case[1]), case[2], {case[1][0]: "categorical"}]
    before = copy.deepcopy(arguments)
    rows, names, weights, kinds = arguments
    id3.fit(rows, names, repeats=weights, kinds=kinds, config=config)
    assert arguments == before


@given(weighted(weight=ANY_WEIGHT), configs)
def test_a_parents_counts_are_the_sum_of_its_childrens(case, config):
    rows, names, weights = case
    tree = id3.fit(rows, names, repeats=weights, config=config)
    assert sum(tree.counts.values()) == pytest.approx(sum(weights or [len(rows)]), rel=1e-12, abs=0)
    for split in splits(tree):
        together = Counter()
        for child in split.children:
            assert child.counts
            assert child.schema is tree.schema
            together.update(child.counts)
        assert dict(split.counts) == pytest.approx(dict(together), rel=1e-12, abs=0)


@given(weighted())
def test_a_categorical_feature_is_used_once_a_path(case):
    for split in splits(id3.fit(case[0], case[1], repeats=case[2])):
        below = [node.feature for child in split.children for node in splits(child)]
        assert not (isinstance(split.test, Categories) and split.feature in below)


@given(tables(), configs, st.data())
def test_every_prediction_is_a_training_label(table, config, data):
    tree = id3.fit(*table, config=config)
    label = id3.predict(tree, data.draw(rows_for(tree)))
    assert (type(label), label) in {(type(row[-1]), row[-1]) for row in table.rows}


@given(weighted(), growth_configs)
def test_limits_hold(case, config):
    tree = id3.fit(case[0], case[1], repeats=case[2], config=config)
    assert config.max_depth is None or id3.size(tree).depth <= config.max_depth
    least = config.min_leaf * (sum(tree.counts.values()) if config.min_leaf < 1 else 1) - 1e-6
    for split in splits(tree):
        assert all(sum(child.counts.values()) >= least for child in split.children)


@given(weighted(), configs)
def test_progress_ends_at_one(case, config):
    shares = []
    id3.fit(case[0], case[1], repeats=case[2], config=config, progress=shares.append)
    assert (shares, shares[-1]) == (sorted(shares), 1)
