"""Large tables, on which the learner takes paths that small ones never reach."""

import tracemalloc

import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier

import id3
from tests.benchmarks import workloads
from tests.learn.oracle import oracle


def fit(work, **options):
    return id3.fit(work.cells, labels=work.labels, kinds=work.kinds, **options)


@pytest.mark.parametrize("weight", [None, 0.5])
@pytest.mark.parametrize("features", [6, 8])
def test_features_that_are_counted_together_give_the_oracles_tree(features, weight):
    work = workloads.categorical(6000, features=features, classes=3)
    rows = np.column_stack([work.cells % 3, work.labels]).tolist()
    case = rows, [*work.kinds, "y"], weight and [weight] * len(rows)
    config = id3.Config(max_depth=2)
    tree = id3.fit(case[0], case[1], weights=case[2], kinds="categorical", config=config)
    assert tree == oracle(*case, config, kinds="categorical")


@pytest.mark.parametrize("criterion", ["gain", "gini"])
@pytest.mark.parametrize("make", [workloads.numeric, workloads.few_integers])
def test_the_top_of_a_numeric_tree_is_scikit_learns(make, criterion):
    work = make(130_000)
    work = work._replace(cells=work.cells[:, :10].astype(np.float32))  # which is how it compares
    ours = id3.fit(
        work.cells, labels=work.labels, config=id3.Config(max_depth=4, criterion=criterion)
    )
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
    tree = fit(work)
    kept, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert id3.size(tree).nodes > 1000
    assert peak - kept < 5 * 8 * work.cells.size
