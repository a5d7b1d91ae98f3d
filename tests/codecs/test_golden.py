"""Files in version 1 of each format. They must load for ever, so never write them again."""

import pickle
from pathlib import Path

import attrs
import pandas as pd
import pytest
from sklearn.base import clone

import id3
from id3.sklearn import ID3Classifier
from tests.codecs.support import TREES, exactly
from tests.samples import ROOT

GOLDEN = Path(__file__).with_name("golden")

each_tree = pytest.mark.parametrize("name", TREES)


@each_tree
def test_json(name):
    path = GOLDEN / f"{name}.json"
    assert exactly(id3.load(path)) == exactly(TREES[name])
    assert id3.to_json(TREES[name]) == path.read_text(encoding="utf-8")


@each_tree
def test_pickle(name):
    data = (GOLDEN / f"{name}.pickle").read_bytes()
    assert exactly(id3.from_pickle(data)) == exactly(pickle.loads(data)) == exactly(TREES[name])
    assert id3.to_pickle(TREES[name]) == data


def test_config():
    config = pickle.loads((GOLDEN / "config.pickle").read_bytes())
    assert config == attrs.evolve(id3.ROBUST, max_depth=5, min_leaf=2)
    assert attrs.evolve(config, max_depth=None, min_leaf=0) == id3.ROBUST


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
def test_classifier():
    model = pickle.loads((GOLDEN / "classifier.pickle").read_bytes())
    frame = pd.read_csv(ROOT / "docs" / "examples" / "customers.csv")
    X, y = frame.drop(columns="outcome"), frame["outcome"]
    assert (model.predict(X) == y).sum() == 499
    assert model.predict_proba(X[1:3])[:, 0].tolist() == [34 / 590, 83 / 123]
    given = {"max_depth": 3, "kinds": {"plan": "ignore"}, "class_weight": {"stays": 2}}
    fresh = type(model)(id3.ROBUST, **given)
    assert model.get_params() == fresh.get_params()
    assert clone(model).fit(X, y).tree_ == fresh.fit(X, y).tree_


def test_a_pickle_gets_the_default_of_each_field_that_it_lacks():
    config, model = id3.Config.__new__(id3.Config), ID3Classifier.__new__(ID3Classifier)
    config.__setstate__({"max_depth": 2})
    model.__setstate__({"max_depth": 2})
    assert config == id3.Config(max_depth=2)
    assert clone(model).get_params() == ID3Classifier(max_depth=2).get_params()
