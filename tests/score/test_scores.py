"""Probabilities, node ids and segments for many rows, and the measures of a ranking."""

import io
import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, strategies as st
from sklearn import metrics

import id3
from id3.strategies import rows as rows_for, trees
from id3.tree.predict import follow
from tests.learn.cases import noisy_table
from tests.samples import WEATHER, WEATHER_CSV, WEATHER_NAMES, WEATHER_TREE, chain


@given(trees(), st.data(), st.sampled_from([0, 1]))
def test_a_batch_gives_what_single_rows_give(tree, data, smoothing):
    rows, nodes = data.draw(st.lists(rows_for(tree), max_size=6)), list(id3.walk(tree))
    found = id3.probabilities_many(tree, rows, smoothing=smoothing)
    assert found == tuple(id3.probabilities(tree, row, smoothing=smoothing) for row in rows)
    ids = id3.node_ids(tree, rows)
    assert ids == tuple(id3.explain(tree, row).node for row in rows)
    assert all(nodes[at] is follow(tree, row)[-1] for at, row in zip(ids, rows, strict=True))


def test_ids_of_shared_leaves_in_a_deep_tree():
    assert id3.node_ids(chain(3000), [[0], [2], [2999], [3000], [None]]) == (1, 5, 5999, 6000, 0)


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize("weigh", [False, True])
@pytest.mark.parametrize("config", [id3.TEXTBOOK, id3.ROBUST])
def test_the_measures_are_scikit_learns(classes, weigh, config):
    tree, (rows, _) = (
        id3.fit(*noisy_table(0, 400, classes), config=config),
        noisy_table(1, 400, classes),
    )
    weights = np.random.default_rng(0).uniform(0.1, 3, len(rows)) if weigh else None
    cells, y = [row[:-1] for row in rows], np.array([row[-1] for row in rows])
    p = np.array([list(each.values()) for each in id3.probabilities_many(tree, cells)])
    p, given = p[:, 1] if classes == 2 else p, {"sample_weight": weights}
    result = id3.evaluate(tree, rows, weights=weights, costs={0: 5, (1, 0): 2})
    assert result.auc == pytest.approx(metrics.roc_auc_score(y, p, multi_class="ovr", **given))
    assert result.log_loss == pytest.approx(metrics.log_loss(y, p, **given))
    if classes == 2:
        assert result.brier == pytest.approx(metrics.brier_score_loss(y, p, **given))
    else:  # which scikit-learn gives only from 1.7 on
        squares = np.square(p - np.eye(classes)[y]).sum(axis=1)
        assert result.brier == pytest.approx(np.average(squares, weights=weights))
    costs = 1 - np.eye(classes)
    costs[0] *= 5
    costs[1, 0] = 2
    confusion = metrics.confusion_matrix(y, id3.predict_many(tree, cells), **given)
    assert result.cost == pytest.approx((confusion * costs).sum() / confusion.sum())


def test_measures_that_do_not_apply_are_none():
    result = id3.evaluate(WEATHER_TREE, WEATHER[:2])
    assert (result.auc, result.cost, result.log_loss, result.brier) == (None, None, 0, 0)
    assert "AUC" not in str(result)


def test_cross_validation_reports_them_too():
    result = id3.cross_validate(*noisy_table(0, 300, 2), folds=3, costs={0: 4}, config=id3.ROBUST)
    assert result.auc == pytest.approx(np.mean([fold.auc for fold in result.folds]))
    for name in "log_loss", "brier", "cost":
        parts = [getattr(fold, name) * fold.rows for fold in result.folds]
        assert getattr(result.pooled, name) == pytest.approx(sum(parts) / 300)
    assert all(word in str(result) for word in ("AUC", "log loss", "Brier score", "mean cost"))


@pytest.mark.parametrize("config", [id3.Config(max_depth=2), id3.ROBUST])
def test_segments_agree_with_the_rows_that_reach_them(config):
    tree, (rows, names) = id3.fit(*noisy_table(0, 400), config=config), noisy_table(1, 300)
    frame = pd.DataFrame(rows, columns=names)
    reached = (frame["y"] == 2).groupby(list(id3.node_ids(tree, frame)))
    table = id3.segments(tree, frame, rate=2)
    assert math.fsum(line.share for line in table) == pytest.approx(1)
    assert math.fsum(line.share * line.lift for line in table) == pytest.approx(1)
    assert {line.node: line.rows for line in table if line.rows} == dict(reached.size())
    assert {line.node: line.actual_rate for line in table if line.rows} == dict(reached.mean())
    assert {(line.node, line.rule) for line in table} == {
        (r.node, r.reason) for r in id3.rules(tree)
    }
    rates = [line.rate for line in table if line.share]
    assert rates == sorted(rates, reverse=True)


def test_segments_take_rows_with_and_without_labels_in_any_form():
    frame = pd.DataFrame(WEATHER, columns=WEATHER_NAMES)
    bare = frame.drop(columns="play")
    labelled = id3.segments(WEATHER_TREE, frame)
    assert labelled.of == "no"
    assert all(line.actual_rate == line.rate for line in labelled if line.rows)
    for rows in WEATHER, iter(WEATHER), id3.read_csv(WEATHER_CSV):
        assert id3.segments(WEATHER_TREE, rows) == labelled
    assert id3.segments(WEATHER_TREE, bare, labels=frame["play"]) == labelled
    file = id3.read_csv(io.BytesIO(bare.to_csv(index=False).encode()))
    pending = [bare.assign(play=gap) for gap in (None, math.nan, pd.NA)]  # no outcome is in yet
    blank = id3.read_csv(io.BytesIO(pending[0].to_csv(index=False).encode()))
    for rows in bare, bare.to_numpy(), file, *pending, blank:
        found = [(line.actual_share, line.actual_rate) for line in id3.segments(WEATHER_TREE, rows)]
        assert found == [(line.share, None) for line in labelled]


def test_segments_name_their_mistakes():
    with pytest.raises(id3.OptionError, match="not trained on the label 'maybe'"):
        id3.segments(WEATHER_TREE, rate="maybe")
    with pytest.raises(id3.OptionError, match="need rows"):
        id3.segments(WEATHER_TREE, label="play")
    with pytest.raises(id3.TreeError, match="need training counts"):
        id3.segments(id3.Leaf("yes"))


@pytest.mark.parametrize("scale", [1e-7, 1, 1000])
def test_smoothing_adds_rows_at_any_scale_of_weights(scale):
    tree = id3.fit([(0, "a"), (1, "b")], weights=[scale, scale])
    assert id3.probabilities(tree, [0], smoothing=1)["a"] == pytest.approx(2 / 3)


@pytest.mark.parametrize("call", [id3.predict_many, id3.probabilities_many, id3.node_ids])
def test_a_batch_warns_once_of_unknown_values(call, recwarn):
    call(WEATHER_TREE, [{"outlook": "overcast"}])
    assert not recwarn
    call(WEATHER_TREE, [{"outlook": outlook} for outlook in ("overcast", "fog", "hail")])
    [heard] = recwarn
    assert (heard.message.topic, heard.filename) == ("unknown", __file__)
    assert str(heard.message).startswith("2 of 3 rows met a value that a split does not know")
