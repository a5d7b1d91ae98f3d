"""The types of labels, alike in JSON and in pickles."""

import enum

import pytest

import id3
from id3 import Leaf
from tests.codecs.support import Play, exactly, fan

pytestmark = pytest.mark.parametrize(
    ("write", "read"), [(id3.to_json, id3.from_json), (id3.to_pickle, id3.from_pickle)]
)


def test_enum_labels_are_stored_by_name(write, read):
    stored = write(fan("ab", [Play.YES, Play.NO]))
    assert list(read(stored).counts) == ["NO", "YES"]
    assert read(stored).label == "YES"
    assert list(read(stored, label_type=Play).counts) == [Play.YES, Play.NO]


def test_a_member_that_was_renamed_is_found_by_its_alias(write, read):
    assert read(write(Leaf("NEVER")), label_type=Play) == Leaf(Play.NO)


def test_enums_that_are_also_ints_or_text_keep_their_names(write, read):
    for kind in enum.IntEnum("Level", "LOW HIGH"), enum.StrEnum("Level", "LOW HIGH"):
        assert read(write(Leaf(kind.HIGH))).label == "HIGH"
        assert read(write(Leaf(kind.HIGH)), label_type=kind).label is kind.HIGH


def test_ints_among_floats_become_floats(write, read):
    assert exactly(read(write(fan("ab", [1, 2.5])))) == exactly(fan("ab", [1.0, 2.5]))
    with pytest.raises(id3.ExportError, match="no float equals 9007199254740993"):
        write(fan("ab", [2**53 + 1, 2.5]))


@pytest.mark.parametrize(
    ("tree", "label_type", "message"),
    [
        (Leaf(True), int, "label_type is int, but .* such as True; pass label_type=bool"),
        (Leaf(1), float, "pass label_type=int"),
        (Leaf(1), Play, "pass label_type=int"),
        (Leaf("1"), int, "pass label_type=str"),
        (Leaf("NO", counts={"no": 1}), Play, "the label 'no' names no member of Play"),
        (fan("ab", ["NO", "NEVER"]), Play, "'NEVER' and 'NO' are one member of Play"),
    ],
)
def test_label_type_is_checked(write, read, tree, label_type, message):
    with pytest.raises(id3.FormatError, match=message):
        read(write(tree), label_type=label_type)


@pytest.mark.parametrize("label_type", ["str", list, [], str | int])
def test_label_type_is_a_type_of_labels(write, read, label_type):
    with pytest.raises(id3.OptionError, match="must be str, bool, int, float or an Enum"):
        read(write(Leaf("a")), label_type=label_type)


def test_only_trees_are_written(write, read):
    with pytest.raises(id3.TreeError, match="expected a tree"):
        write({"outlook": {}})
