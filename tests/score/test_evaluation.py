"""Evaluation and cross-validation, against scikit-learn's metrics."""

import pickle

import attrs
import numpy as np
import pytest
from hypothesis import given, settings, strategies as st
from sklearn import metrics

import id3
from id3.data.labelled import labelled_rows
from id3.learn.validation import _dealt
from id3.strategies import tables
from tests.learn.cases import configs, noisy_table, weighted
from tests.samples import WEATHER, WEATHER_NAMES, WEATHER_TREE


@pytest.mark.filterwarnings("ignore::UserWarning")
@settings(max_examples=50)
@given(weighted(tables(labels=st.sampled_from("abcd")), st.sampled_from([1, 2, 0.3])))
def test_measures_equal_scikit_learns(case):
    rows, names, weights = case
    tree = id3.fit(rows[::3], names)
    result = id3.evaluate(tree, rows, weights=weights)
    pair = [row[-1] for row in rows], [id3.predict(tree, row[:-1]) for row in rows]
    same = {"sample_weight": weights}
    assert result.accuracy == pytest.approx(metrics.accuracy_score(*pair, **same))
    assert result.balanced_accuracy == pytest.approx(metrics.balanced_accuracy_score(*pair, **same))
    guesses = ([label] * len(rows) for label in result.labels)
    assert result.baseline == pytest.approx(
        max(metrics.accuracy_score(pair[0], g, **same) for g in guesses)
    )
    matrix = [result.confusion.get((a, p), 0) for a in result.labels for p in result.labels]
    assert matrix == pytest.approx(metrics.confusion_matrix(*pair, **same).ravel())
    report = metrics.classification_report(*pair, **same, output_dict=True, zero_division=0)
    ours = {**result.per_class, "macro avg": result.macro, "weighted avg": result.weighted}
    for name, scores in ours.items():
        assert attrs.astuple(scores) == pytest.approx(tuple(report[name].values()))
    assert result.rows == len(rows)
    assert result.unknown == sum(not id3.explain(tree, row[:-1]).known for row in rows)


def test_results_are_frozen_values():
    for make in lambda: id3.evaluate(WEATHER_TREE, WEATHER), lambda: id3.cross_validate(WEATHER):
        assert {make(), pickle.loads(pickle.dumps(make()))} == {make()}


def test_many_labels_print_their_commonest_mistakes():
    report = str(id3.evaluate(id3.Leaf(0), [(at,) for at in [*range(30), 7]]))
    assert "commonest mistakes\nactual  predicted  weight\n7               0       2\n" in report


def test_finding_the_label():
    cells, labels = [row[:-1] for row in WEATHER], [row[-1] for row in WEATHER]
    dicts = [dict(zip([*WEATHER_NAMES[:-1], "truth"], row, strict=True)) for row in WEATHER]
    unnamed, bare = id3.fit(WEATHER, WEATHER_NAMES[:-1]), attrs.evolve(WEATHER_TREE, schema=None)
    for result in (
        id3.evaluate(WEATHER_TREE, cells, labels=labels),
        id3.evaluate(WEATHER_TREE, dicts, label="truth"),
        id3.evaluate(unnamed, dicts),
        id3.evaluate(bare, dicts),
        id3.evaluate(bare, WEATHER, WEATHER_NAMES),
    ):
        assert result == id3.evaluate(WEATHER_TREE, WEATHER)
    for tree, rows, message in [
        (WEATHER_TREE, dicts, "there is no column 'play'"),
        (WEATHER_TREE, cells, "4 values, but the tree has 4 features.* the label comes after"),
        (
            WEATHER_TREE,
            [(*cells[0], 1)],
            "labels such as 1, but the tree gives labels such as 'yes'",
        ),
        (unnamed, [{"outlook": "sunny"}], "the last column, 'outlook', is a feature"),
        (bare, WEATHER, "positional rows need `names`"),
    ]:
        with pytest.raises(id3.DataError, match=message):
            id3.evaluate(tree, rows)


@settings(max_examples=50)
@given(weighted(tables(min_rows=3), st.sampled_from([1, 2, 0.5])), configs, st.integers(0, 9))
def test_each_fold_is_what_fit_and_evaluate_give(case, config, seed):
    rows, names, weights = case
    weights = weights or [1] * len(rows)
    result = id3.cross_validate(rows, names, weights=weights, folds=3, seed=seed, config=config)
    schema = id3.fit(rows, names).schema
    kinds = dict(zip(names, schema.kinds, strict=False))
    fold_of = _dealt(labelled_rows(rows, names, None, None, None, None).labels, 3, seed)
    for fold in range(3):
        held_out = [weight * (fold == at) for weight, at in zip(weights, fold_of, strict=True)]
        rest = [weight - part for weight, part in zip(weights, held_out, strict=True)]
        tree = id3.fit(rows, names, weights=rest, kinds=kinds, config=config)
        if tree.schema.columns != schema.columns:  # types, like kinds, are inferred from all rows
            continue
        assert result.folds[fold] == id3.evaluate(tree, rows, weights=held_out)
        assert result.sizes[fold] == id3.size(tree)
    right = sum(fold.accuracy * fold.macro.support for fold in result.folds)
    assert result.accuracy == pytest.approx(right / sum(weights))
    assert result.pooled.unknown == sum(fold.unknown for fold in result.folds)


def test_folds_are_stratified_and_follow_the_seed():
    rows, names = noisy_table(0, 203)
    done = []
    result = id3.cross_validate(rows, names, folds=4, progress=done.append)
    assert done == [0.25, 0.5, 0.75, 1]
    for label in result.pooled.labels:
        supports = [fold.per_class[label].support for fold in result.folds]
        assert max(supports) - min(supports) <= 1
    assert result == id3.cross_validate(rows, names, folds=4, seed=0)
    assert result != id3.cross_validate(rows, names, folds=4, seed=1)
    junk = [(*rows[0][:-1], None), *rows]
    assert result == id3.cross_validate(junk, names, folds=4, weights=[0] + [1] * 203)


@pytest.mark.parametrize("bad", [{"folds": 1}, {"folds": 15}, {"folds": 2.0}, {"seed": None}])
def test_bad_options(bad):
    with pytest.raises(id3.OptionError, match=f"{next(iter(bad))} must be an int"):
        id3.cross_validate(WEATHER, **bad)


def test_errors_count_rows_without_weight_too():
    with pytest.raises(id3.DataTypeError, match=r"^row 2: column 'outlook'"):
        id3.evaluate(WEATHER_TREE, [*WEATHER[:2], (7, "", "", "", "no")], weights=[0, 0, 1])


def test_options_may_be_numpy_scalars():
    three = np.int64(3)
    assert id3.cross_validate(WEATHER, folds=three, seed=three) == id3.cross_validate(
        WEATHER, folds=3, seed=3
    )
    assert id3.prune_to_leaves(WEATHER_TREE, three) == id3.prune_to_leaves(WEATHER_TREE, 3)
    assert id3.probabilities(WEATHER_TREE, WEATHER[2][:-1], smoothing=three)["no"] == 0.3
