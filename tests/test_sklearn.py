"""The scikit-learn classifier, in scikit-learn's own machinery."""

import attrs
import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.base import clone
from sklearn.datasets import load_iris
from sklearn.ensemble import BaggingClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

import id3
from id3.sklearn import ID3Classifier
from tests.learn.cases import noisy_table

ROWS, NAMES = noisy_table(0, 200)
FRAME = pd.DataFrame(ROWS, columns=NAMES)
X, Y = FRAME.iloc[:, :-1], FRAME["y"]


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
@pytest.mark.parametrize("config", [None, id3.ROBUST])
def test_check_estimator(config):
    results = check_estimator(ID3Classifier(config))
    assert sum(result["status"] == "passed" for result in results) > 50


@pytest.mark.parametrize("config", [id3.TEXTBOOK, id3.ROBUST])
def test_it_learns_what_fit_learns(config):
    expected = id3.fit(ROWS, NAMES, config=config)
    cells = [row[:-1] for row in ROWS]
    assert ID3Classifier(config).fit(X, Y).tree_ == expected
    for data in X, pl.from_pandas(X), cells, X.to_numpy():
        model = ID3Classifier(config).fit(data, list(Y))
        assert model.tree_ == id3.fit(data, labels=list(Y), config=config)
        assert tuple(model.predict(data)) == id3.predict_many(expected, cells)
        shares = [list(id3.probabilities(expected, row).values()) for row in cells]
        assert model.predict_proba(data).tolist() == shares
        assert model.feature_importances_.tolist() == list(id3.importances(expected).values())


def test_parameters_replace_the_presets_fields():
    assert set(attrs.fields_dict(id3.Config)) < set(ID3Classifier().get_params())
    model = clone(ID3Classifier(id3.ROBUST, max_depth=2, group=False, kinds={"c": "ignore"}))
    config = attrs.evolve(id3.ROBUST, max_depth=2, group=False)
    assert model.fit(X, Y).tree_ == id3.fit(FRAME, kinds={"c": "ignore"}, config=config)


def test_class_weights_multiply_sample_weights():
    each = np.arange(len(Y)) % 3
    model = ID3Classifier(class_weight={0: 5}).fit(X, Y, sample_weight=each)
    assert model.tree_ == id3.fit(FRAME, weights=each * np.where(Y == 0, 5, 1))
    balanced = ID3Classifier(class_weight="balanced").fit(X, Y).tree_.counts
    assert list(balanced.values()) == pytest.approx([len(Y) / 3] * 3)


def test_in_pipelines_searches_and_ensembles():
    iris = load_iris(return_X_y=True)
    search = GridSearchCV(ID3Classifier(), {"max_depth": np.arange(3)})
    assert search.fit(*iris).best_params_ == {"max_depth": 2}
    assert make_pipeline(StandardScaler(), ID3Classifier()).fit(*iris).score(*iris) == 1
    assert BaggingClassifier(ID3Classifier(), random_state=0).fit(*iris).score(*iris) > 0.97
    text = X[["a", "b"]].fillna("none"), list(X["a"] == "a")
    assert BaggingClassifier(ID3Classifier(), random_state=0).fit(*text).score(*text) == 1


def test_columns_in_another_order_are_refused():
    with pytest.raises(ValueError, match="feature names should match"):
        ID3Classifier().fit(X, Y).predict(X.iloc[:, ::-1])


def test_mistakes_say_what_to_do():
    with pytest.raises(id3.OptionError, match="config must be a Config"):
        ID3Classifier("gini").fit(X, Y)
    with pytest.raises(id3.TreeError, match="pass its `tree_`"):
        id3.to_text(ID3Classifier().fit(X, Y))
