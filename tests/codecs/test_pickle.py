"""Plain pickles, and the reader that trusts none."""

import os
import pickle
import pickletools
import subprocess
import sys

import pytest
from hypothesis import given

import id3
from id3 import Categories, Leaf, Split, strategies
from id3.tree.records import reduced
from tests.codecs.fuzz import Call, rebuilt
from tests.codecs.support import Play, each_tree, exactly, fan
from tests.samples import ROOT, WEATHER_TREE, chain

RESTORE = b"cid3.tree.records\nrestore\n"
GOOD = pickle.dumps(Leaf("a"), 2)


@given(strategies.trees())
def test_a_tree_comes_back_with_its_types(tree):
    assert exactly(pickle.loads(pickle.dumps(tree))) == exactly(tree)
    data = id3.to_pickle(tree)
    assert exactly(id3.from_pickle(data, label_type=type(tree.label))) == exactly(tree)
    assert exactly(pickle.loads(data)) == exactly(id3.from_pickle(data))


@given(strategies.trees())
def test_equal_trees_give_the_same_bytes_however_their_parts_are_shared(tree):
    data = id3.to_pickle(tree)
    assert id3.to_pickle(rebuilt(tree)) == data == id3.to_pickle(id3.from_json(id3.to_json(tree)))


@each_tree
@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_from_pickle_reads_plain_pickles(tree, protocol):
    data = pickle.dumps(tree, protocol)
    assert exactly(id3.from_pickle(data)) == exactly(tree)
    assert id3.from_pickle(bytearray(pickletools.optimize(data))) == tree


def test_equal_tests_of_different_types_stay_apart():
    flags = Split("flag", Categories([[False], [True]]), [Leaf("a"), Leaf("b")])
    tree = Split("flag", Categories([[0], [1]]), [flags, Leaf("b")])
    assert exactly(pickle.loads(pickle.dumps(tree))) == exactly(tree)


def test_a_plain_pickle_names_one_function():
    opcodes = pickletools.genops(pickle.dumps(WEATHER_TREE, 2))
    named = [argument for opcode, argument, _ in opcodes if opcode.name == "GLOBAL"]
    assert named == ["id3.tree.records restore"]


def test_a_deep_tree_comes_back_from_another_process():
    tree = chain(10_000)
    echo = "import pickle, sys; pickle.dump(pickle.load(sys.stdin.buffer), sys.stdout.buffer)"
    data = subprocess.check_output(
        [sys.executable, "-c", echo], input=id3.to_pickle(tree), cwd=ROOT
    )
    loaded = id3.from_pickle(data)
    assert loaded == tree
    assert all(node.schema is loaded.schema for node in id3.walk(loaded))


def test_a_plain_pickle_keeps_enum_labels_and_so_is_not_safe():
    data = pickle.dumps(fan("ab", [Play.YES, Play.NO]))
    assert pickle.loads(data).label is Play.YES
    with pytest.raises(id3.FormatError, match="store it with to_pickle"):
        id3.from_pickle(data)


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_no_other_callable_runs(tmp_path, protocol):
    class MakesAFolder:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "made"),)

    for payload in MakesAFolder(), Call(1, (), (MakesAFolder(),), (0,), (), (0, 0, None)):
        with pytest.raises(id3.FormatError, match=r"it names '\w+\.mkdir'"):
            id3.from_pickle(pickle.dumps(payload, protocol))
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("text", "expected the bytes of a pickle, but got a str"),
        (b"", "damaged or cut short by byte 0"),
        (GOOD[:-1], "damaged or cut short"),
        (GOOD + GOOD, "other data follows its end"),
        (GOOD[:-1] + b"N.", "it goes on after building a tree"),
        (pickle.dumps(1), "no tree has the opcode STOP"),
        (pickle.dumps([Leaf("a")]), "no tree has the opcode EMPTY_LIST"),
        (pickle.dumps(WEATHER_TREE.schema), "it names 'id3.tree.schema.Schema'"),
        (RESTORE + b"Nb.", "opcode BUILD"),
        (b"\x82\x01.", "opcode EXT1"),
        (b"Px\n.", "opcode PERSID"),
        (b"NNR.", "opcode REDUCE"),
        (GOOD[: GOOD.rindex(b"R")] + b"NR.", "opcode REDUCE"),
        (b"N" + id3.to_pickle(Leaf("a")), "opcode REDUCE"),
        (RESTORE + b")R.", "its call has no tables"),
        (RESTORE + b"\x85.", "its tuples nest"),
        (b")" + b"\x85" * 10_000 + b".", "its tuples nest"),
        (b"N\x85q\x00h\x00.", "opcode BINGET"),
        (b"Nr\xff\xff\xff\x7f.", "its memo is out of order"),
        (b"h\x05.", "damaged or cut short"),
        (b"\x8d" + b"\xff" * 7 + b"\x0f.", "damaged or cut short"),
        (b"N\x93.", "it names ''"),
    ],
    ids=lambda value: repr(value)[-30:],
)
def test_other_bytes_are_refused(data, message):
    with pytest.raises(id3.FormatError) as caught:
        id3.from_pickle(data)
    assert message in str(caught.value)


@pytest.mark.parametrize(
    ("table", "new", "message"),
    [
        (0, 0, "a version is a whole number"),
        (1, ("play", "outlook", "categorical"), "its tables do not fit together"),
        (4, ("wind", "is_missing"), "tests 'wind', which the schema lacks"),
        (4, (1, "is_missing"), "a split's feature must be a column's name"),
        (2, ("yes", 1), "labels of a tree must be of one type"),
        (2, ("yes", None), "a label is missing"),
        (3, (1, 7, 1), "labels of a tree must be of one type"),
        (3, (1, "yes", -1), "must be a finite number"),
        (3, (10**18, "yes", 1), "its tables do not fit together"),
        (4, ("windy", "near"), "'near' is not a kind of test"),
        (4, ("windy", "categories", 10**18, 0), "its tables do not fit together"),
        (5, (0, -1, None), "its tables do not fit together"),
        (5, (0, 0, None, 0), "its tables do not fit together"),
        (5, (0, 0, 0), "node 0 needs 3 children, but has only 0"),
    ],
)
def test_damaged_tables_are_refused(table, new, message):
    arguments = list(reduced(WEATHER_TREE)[1])
    arguments[table] = new
    with pytest.raises(id3.FormatError, match=message):
        id3.from_pickle(pickle.dumps(Call(*arguments)))


@pytest.mark.parametrize("read", [id3.from_pickle, pickle.loads])
@pytest.mark.parametrize("rest", [("text",), ((),), ((), {"new": []}, (), ())], ids=repr)
def test_a_newer_version_is_named_whatever_it_holds(read, rest):
    with pytest.raises(id3.FormatError, match=r"in version 3 of the format.*upgrade typed-id3"):
        read(pickle.dumps(Call(3, *rest)))


@pytest.mark.parametrize("version", [True, 1.0, "1"])
def test_a_version_is_an_int(version):
    _, *tables = reduced(WEATHER_TREE)[1]
    with pytest.raises(id3.FormatError, match="a version is a whole number"):
        pickle.loads(pickle.dumps(Call(version, *tables)))
