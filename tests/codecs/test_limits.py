"""The stated limits: exact, alike in writing and reading, and quick to refuse."""

import math
import pickle

import pytest

import id3
from id3 import Leaf, Schema
from id3.codecs.limits import LIMITS
from tests.codecs.support import EVERY_KEY, capped, fan
from tests.samples import ROOT, WEATHER_TREE

JSON = id3.to_json, id3.from_json
PICKLE = id3.to_pickle, id3.from_pickle
NESTED = id3.to_dict, id3.from_dict
WIDE_TEXT = Leaf("天" * 100)
ONE_HASH = 2**53, 2**53 + 2**61 - 1
IN_COSTS = Leaf(0, schema=Schema([], [], costs={ONE_HASH: 1}))
AMOUNTS = [
    ("classes", IN_COSTS, 3, [JSON, PICKLE]),
    ("bits in an integer", IN_COSTS, 62, [JSON, PICKLE]),
    ("integers with one hash", IN_COSTS, 2, [JSON, PICKLE]),
    ("counts and categories", EVERY_KEY, 6 + 6 + 4, [PICKLE]),  # categories, levels and costs
    ("levels of depth", WEATHER_TREE, 2, [JSON, PICKLE, NESTED]),
    ("nodes", WEATHER_TREE, 8, [JSON, PICKLE, NESTED]),
    ("features", WEATHER_TREE, 4, [JSON, PICKLE]),
    ("classes", Leaf("a", counts={"b": 1, "c": 1}), 3, [JSON, PICKLE]),
    ("counts and categories", WEATHER_TREE, 18, [PICKLE]),
    ("bits in an integer", fan([1 - 2**2048, 2**60], "ab"), 2048, [JSON, PICKLE]),
    (
        "integers with one hash",
        fan([*ONE_HASH, 2**59, 2**60, math.inf], "abcde"),
        2,
        [JSON, PICKLE],
    ),
    ("bytes", WIDE_TEXT, len(id3.to_pickle(WIDE_TEXT)), [PICKLE]),
    ("bytes", WEATHER_TREE, len(id3.to_json(WEATHER_TREE)), [JSON]),
]


@pytest.mark.parametrize(
    ("what", "tree", "amount", "write", "read"),
    [(what, tree, amount, *codec) for what, tree, amount, codecs in AMOUNTS for codec in codecs],
)
def test_a_limit_is_inclusive_in_writing_and_reading(monkeypatch, what, tree, amount, write, read):
    monkeypatch.setitem(LIMITS, what, amount)
    stored = write(tree)
    assert write(read(stored)) == stored
    monkeypatch.setitem(LIMITS, what, amount - 1)
    with pytest.raises(id3.ExportError, match=f"at most {amount - 1:,} {what}"):
        write(tree)
    with pytest.raises(id3.FormatError, match=f"at most {amount - 1:,} {what}"):
        read(stored)


def test_the_size_of_json_is_that_of_its_file(monkeypatch):
    monkeypatch.setitem(LIMITS, "bytes", len(id3.to_json(WIDE_TEXT).encode()) - 1)
    with pytest.raises(id3.ExportError, match="bytes"):
        id3.to_json(WIDE_TEXT)


def test_a_shared_dict_is_as_deep_as_its_deepest_use(monkeypatch):
    shared = {"y": {0: {"z": {0: "a"}}}}
    nested = {"x": {0: shared, 1: {"w": {0: shared}}, 2: {"w": {0: "a"}}}}
    monkeypatch.setitem(LIMITS, "levels of depth", 4)
    assert id3.size(id3.from_dict(nested)).depth == 4
    monkeypatch.setitem(LIMITS, "levels of depth", 3)
    with pytest.raises(id3.FormatError, match="at most 3 levels of depth"):
        id3.from_dict(nested)


def test_a_dict_is_not_followed_past_the_limit_of_depth(monkeypatch):
    monkeypatch.setitem(LIMITS, "levels of depth", 1)
    with pytest.raises(id3.FormatError, match="at most 1 levels of depth"):
        id3.from_dict({"x": {0: {"ill-formed, but never opened": None}}})


def test_a_plain_pickle_has_no_limits():
    assert pickle.loads(pickle.dumps(Leaf(10**5000))).label == 10**5000


def test_the_manual_states_the_limits():
    page = (ROOT / "docs" / "format.md").read_text(encoding="utf-8")
    assert all(f"| {what} | {most:,} |" in page for what, most in LIMITS.items())


def test_past_the_real_limits_refusal_needs_little_time_and_memory(tmp_path):
    with (tmp_path / "vast.json").open("wb") as file:
        file.truncate(2**33)  # a hole, which takes no room
    program = f"""
        import pickle, id3
        from tests.codecs.fuzz import Call
        from tests.codecs.support import doubling

        def refused(call, argument):
            try:
                call(argument)
            except id3.ID3Error as error:
                print(str(error).split("at most ")[1].split(", and")[0])

        def document(nodes, schema="null"):
            head = '"format": "typed-id3", "version": 1, "label_type": "integer"'
            return '{{%s, "schema": %s, "nodes": [%s]}}' % (head, schema, nodes)

        def pickled(*tables):
            return pickle.dumps(Call(1, (), *(tuple(iter(table)) for table in tables)))

        leaf = '{{"label":0,"counts":[]}}'
        split = '{{"feature":"x","test":{{"kind":"is_missing"}},"label":0,"counts":[]}},'
        refused(id3.load, {str(tmp_path / "vast.json")!r})
        refused(id3.from_json, document((leaf + ",") * 10_000_000 + leaf))
        refused(id3.from_json, document(split * 200_001 + (leaf + ",") * 200_001 + leaf))
        refused(id3.from_json, document(leaf, '{{"label":null,"features":[%s0]}}' % ("0," * 10**6)))
        refused(id3.from_json, document('{{"label":{{"number":"%s"}},"counts":[]}}' % ("9" * 10**7)))

        # Small inputs that stand for vast trees.
        refused(id3.to_json, doubling(100))
        refused(id3.to_json, id3.Split("x", id3.Categories([n] for n in range(2000)), [id3.Leaf("a" * 10**6)] * 2000))
        nested = "a"
        for _ in range(100):
            nested = {{"x": {{0: nested, 1: nested}}}}
        refused(id3.from_dict, nested)
        refused(id3.from_pickle, pickled(("a" * 10**6,) * 2000, (0,), (), (0, 0, None)))
        counts = (10_001, *(n for label in range(10_001) for n in (label, 1)))
        nodes = (0, 0, 0, 0, 0, None) * 5000 + (0, 0, None)
        refused(id3.from_pickle, pickled((0,), counts, ("x", "is_missing"), nodes))
        alike = [n * (2**61 - 1) for n in range(1, 50_000)]
        test = ("x", "categories", 1, len(alike), *alike, None)
        refused(id3.from_pickle, pickled((0,), (0,), test, (0, 0, 0, 0, 0, None)))
        refused(id3.from_json, document(",".join(leaf.replace("0", '{{"number":"%d"}}' % n) for n in alike)))
    """  # noqa: E501
    assert capped(program, megabytes=1000, seconds=30).splitlines() == [
        "1,073,741,824 bytes",
        "10,000,000 nodes",
        "200,000 levels of depth",
        "1,000,000 features",
        "2,048 bits in an integer",
        "10,000,000 nodes",
        "1,073,741,824 bytes",
        "10,000,000 nodes",
        "1,073,741,824 bytes",
        "100,000,000 counts and categories",
        "100 integers with one hash",
        "100 integers with one hash",
    ]
