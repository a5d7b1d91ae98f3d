"""Files in each version of each format. They must load for ever, so never write them again."""

import json
import pickle
from pathlib import Path

import attrs
import pandas as pd
import pytest
from sklearn.base import clone

import id3
from id3.sklearn import ID3Classifier
from tests.codecs.support import EVERY_KEY, TREES, VERSION_1_TREES, exactly
from tests.codecs.test_json import SCHEMA, VALIDATOR
from tests.samples import ROOT

GOLDEN = Path(__file__).with_name("golden")
VERSION_2 = GOLDEN / "version-2"

each_file = pytest.mark.parametrize(
    ("folder", "name"),
    [(GOLDEN, name) for name in VERSION_1_TREES] + [(VERSION_2, name) for name in TREES],
    ids=lambda value: getattr(value, "name", value),
)


@each_file
def test_json(folder, name):
    path = folder / f"{name}.json"
    assert exactly(id3.load(path)) == exactly(TREES[name])
    VALIDATOR.validate(json.loads(path.read_bytes()))


@each_file
def test_pickle(folder, name):
    data = (folder / f"{name}.pickle").read_bytes()
    assert exactly(id3.from_pickle(data)) == exactly(pickle.loads(data)) == exactly(TREES[name])


@pytest.mark.parametrize("name", TREES)
def test_the_writers_give_the_bytes_of_version_2(name):
    assert id3.to_json(TREES[name]).encode() == (VERSION_2 / f"{name}.json").read_bytes()
    assert id3.to_pickle(TREES[name]) == (VERSION_2 / f"{name}.pickle").read_bytes()


def test_the_files_use_every_key_of_a_schema():
    schema = json.loads((VERSION_2 / "every-key.json").read_bytes())["schema"]
    keys = {name: set(part.get("properties", ())) for name, part in SCHEMA["$defs"].items()}
    assert set(schema) == keys["schema"]
    assert set(schema["file"]) == keys["file"] == set(attrs.fields_dict(id3.FileInfo))
    used = set().union(*schema["features"])
    assert used == keys["feature"] == {"name", "kind", *attrs.fields_dict(id3.ColumnInfo)}


@pytest.mark.parametrize(
    ("folder", "tree"), [(GOLDEN, TREES["weather"]), (VERSION_2, EVERY_KEY)], ids=["1", "2"]
)
def test_schema(folder, tree):
    schema = pickle.loads((folder / "schema.pickle").read_bytes())
    assert exactly(attrs.evolve(tree, schema=schema)) == exactly(tree)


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
