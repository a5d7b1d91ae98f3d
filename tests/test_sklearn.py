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


def test_columns_in_another_order_are_read_by_name():
    model = ID3Classifier().fit(X, Y)
    assert model.predict_proba(X.iloc[:, ::-1]).tolist() == model.predict_proba(X).tolist()


def test_names_on_one_side_only():
    nameless, named = ID3Classifier().fit(X.to_numpy(), Y), ID3Classifier().fit(X, Y)
    with pytest.warns(UserWarning, match="fitted without feature names"):
        assert nameless.predict(X).tolist() == named.predict(X).tolist()
    with pytest.warns(UserWarning, match="does not have valid feature names"):
        assert named.predict(row[:-1] for row in ROWS).tolist() == named.predict(X).tolist()
    with pytest.raises(id3.ColumnError, match="there is no column 'x0'"):
        nameless.predict(X.to_dict("records"))
    assert not hasattr(named.fit(X.to_numpy(), Y), "feature_names_in_")


def test_a_mask_makes_cells_missing():
    cells = np.ma.array([[5.0], [5.0], [6.0]], mask=[[1], [0], [0]])
    model = ID3Classifier().fit(cells, [0, 1, 1])
    assert model.tree_ == id3.fit([(None, 0), (5, 1), (6, 1)])
    assert model.predict(cells).tolist() == [0, 1, 1]
    with pytest.raises(id3.DataError, match="row 0 has the weight"):
        model.fit(cells, [0, 1, 1], sample_weight=cells[:, 0])


@pytest.mark.parametrize(
    "y",
    [
        pd.Series([2**60 + 1, 2**60, 7], dtype="Int64", name="y"),
        pd.Series([True, False, True], dtype="boolean"),
        pd.Series([3, 1, 2], dtype="category"),
        pd.Series(pd.Categorical(["b", "a", "c"], ["c", "b", "a", "d"], ordered=True)),
        pd.Series([1, 2, 3], dtype="int8[pyarrow]"),
        pd.array([1, 2, 3], dtype="UInt8"),
        pl.Series("y", ["b", "a", "c"], pl.Categorical),
        np.ma.array([1, 2, 3]),
    ],
    ids=lambda y: str(y.dtype),
)
def test_labels_keep_their_type(y):
    cells = [[1], [2], [3]]
    model = ID3Classifier().fit(cells, y)
    assert id3.to_json(model.tree_) == id3.to_json(id3.fit(cells, labels=y))
    assert repr(tuple(model.predict(cells).tolist())) == repr(id3.predict_many(model.tree_, cells))


@pytest.mark.parametrize(
    "y", [pd.Series([1, None], dtype="Int64"), np.ma.array([1, 2], mask=[0, 1])]
)
def test_a_missing_label_is_refused(y):
    with pytest.raises(id3.DataError, match="row 1, the label: a label is missing"):
        ID3Classifier().fit([[1], [2]], y)


def test_dates_and_ordered_categories():
    days, y = pd.date_range("2024-01-01", periods=4), [0, 0, 1, 1]
    for cells in pd.DataFrame({"x0": days}), np.c_[days], [[day] for day in days.date]:
        model = ID3Classifier().fit(cells, y)
        assert model.tree_ == id3.fit({"x0": days}, labels=y)
        assert model.predict(cells).tolist() == y
    levels = ["S", "M", "L", "XL"]
    sizes = pd.DataFrame({"size": levels}, dtype=pd.CategoricalDtype(levels, ordered=True))
    assert ID3Classifier().fit(sizes[:3], y[:3]).predict(sizes).tolist() == y
    model = clone(ID3Classifier(kinds={"x0": levels}))
    assert model.fit(np.c_[levels[:3]], y[:3]).predict([["XL"]]).tolist() == [1]


def test_mistakes_say_what_to_do():
    with pytest.raises(id3.OptionError, match="config must be a Config"):
        ID3Classifier("gini").fit(X, Y)
    with pytest.raises(id3.TreeError, match="pass its `tree_`"):
        id3.to_text(ID3Classifier().fit(X, Y))
