"""Files in version 1 of each format. They must load for ever, so never write them again."""

import pickle
from pathlib import Path

import pytest

import id3
from tests.codecs.support import TREES, exactly

GOLDEN = Path(__file__).with_name("golden")

pytestmark = pytest.mark.parametrize("name", TREES)


def test_json(name):
    path = GOLDEN / f"{name}.json"
    assert exactly(id3.load(path)) == exactly(TREES[name])
    assert id3.to_json(TREES[name]) == path.read_text(encoding="utf-8")


def test_pickle(name):
    data = (GOLDEN / f"{name}.pickle").read_bytes()
    assert exactly(id3.from_pickle(data)) == exactly(pickle.loads(data)) == exactly(TREES[name])
    assert id3.to_pickle(TREES[name]) == data
