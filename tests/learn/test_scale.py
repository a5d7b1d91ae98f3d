"""Large tables, on which the learner takes paths that small ones never reach."""

import random
import tracemalloc
from collections import Counter

import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier

import id3
from id3 import Config, Threshold
from id3.arrays import stably_sorted
from tests.benchmarks import workloads
from tests.learn.oracle import oracle


@pytest.mark.parametrize("widths", [(3, 4), (2, 2, 3), (2, 2, 2, 2), (3, 17)], ids=str)
@pytest.mark.parametrize("kinds", ["categorical", "numeric"])
def test_many_rows_of_few_values_equal_the_oracle(widths, kinds):
    draw, names = random.Random(0), [*"abcd"[: len(widths)], "y"]
    cells = ([draw.randrange(width) for width in widths] for _ in range(6000))
    rows = [(*row, (row[0] + 2 * row[-1] + draw.randrange(2)) % 3) for row in cells]
    distinct = Counter(rows)
    expected = oracle(list(distinct), names, list(distinct.values()), kinds=kinds)
    assert id3.fit(rows, names, kinds=kinds) == expected


def test_three_labels_along_many_values():
    tree = id3.fit([(at, (at >= 1000) + (at >= 2000)) for at in range(5000)])
    assert (tree.test, tree.children[0].test) == (Threshold(1999.5), Threshold(999.5))


@pytest.mark.parametrize("weight", [None, 2])
def test_many_nodes_values_and_classes_at_once(weight):
    """Each group is a node. The first has 257 labels, and each other has two of its own."""
    rows = [("0", at, -1 - at) for at in range(257)]
    for group in range(1, 300):
        rows += [(f"{group:03}", 1000 * group + at, 2 * group + (at > 40)) for at in range(120)]
    weights = weight and [weight] * len(rows)
    tree = id3.fit(rows, repeats=weights, config=Config(max_depth=2))
    expected = [127.5, *(1000 * group + 40.5 for group in range(1, 300))]
    assert [child.test for child in tree.children] == list(map(Threshold, expected))


@pytest.mark.parametrize("size", [255, 256, 1000])
def test_sorting_is_stable_for_keys_of_any_width(size):
    draw = np.random.default_rng(0)
    for bits in range(1, 63):
        for bound in 2**bits - 1, 2**bits:
            keys = draw.choice([0, bound // 2, bound - 1], size)
            ordered, order = stably_sorted(keys, bound)
            assert order.tolist() == keys.argsort(kind="stable").tolist()
            assert ordered.tolist() == sorted(keys.tolist())


@pytest.mark.parametrize("weight", [None, 0.5])
@pytest.mark.parametrize("features", [6, 8])
def test_features_that_are_counted_together_give_the_oracles_tree(features, weight):
    work = workloads.categorical(6000, features=features, classes=3)
    rows = np.column_stack([work.cells % 3, work.labels]).tolist()
    case = rows, [*work.kinds, "y"], weight and [weight] * len(rows)
    config = Config(max_depth=2)
    tree = id3.fit(case[0], case[1], repeats=case[2], kinds="categorical", config=config)
    assert tree == oracle(*case, config, kinds="categorical")


@pytest.mark.parametrize("criterion", ["gain", "gini"])
@pytest.mark.parametrize("make", [workloads.numeric, workloads.few_integers])
def test_the_top_of_a_numeric_tree_is_scikit_learns(make, criterion):
    work = make(130_000)
    work = work._replace(cells=work.cells[:, :10].astype(np.float32))  # which is how it compares
    ours = id3.fit(work.cells, labels=work.labels, config=Config(max_depth=4, criterion=criterion))
    theirs = DecisionTreeClassifier(criterion=criterion.replace("gain", "entropy"), max_depth=4)
    nodes = theirs.fit(work.cells, work.labels).tree_
    assert [sum(node.counts.values()) for node in id3.walk(ours)] == nodes.n_node_samples.tolist()


@pytest.mark.parametrize(
    "make",
    [
        lambda: workloads.numeric(30_000),
        lambda: workloads.categorical(30_000, classes=1000, widest=15_000),
    ],
)
def test_a_fit_needs_at_most_five_times_its_input(make):
    work = make()
    tracemalloc.start()
    tree = id3.fit(work.cells, labels=work.labels, kinds=work.kinds)
    kept, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert id3.size(tree).nodes > 1000
    assert peak - kept < 5 * 8 * work.cells.size
