"""Files read as the types and spellings of a tree."""

import enum

import pytest

import id3
from id3 import Categories, IsMissing, Leaf, Schema, Split, Threshold
from id3.data.roles import Roles
from tests.files.tools import cells, columns, one_column, read
from tests.samples import WEATHER, WEATHER_CSV, WEATHER_TREE


def stump(*values, labels=None):
    leaves = map(Leaf, labels or map(str, range(len(values))))
    return Split("x", Categories([[value] for value in values]), leaves)


NUMERIC = Split("x", Threshold(5), [Leaf("p"), Leaf("q")])
GAPS = Split("x", IsMissing(), [Leaf("p"), Leaf("q")], schema=Schema(["x"], ["numeric"]))


@pytest.mark.parametrize(
    ("tree", "texts", "values"),
    [
        (stump("2", "more"), ["2", "4", "NA", ""], ["2", "4", "NA", None]),
        (stump("007", "7"), ["7", "007"], ["7", "007"]),
        (stump(1, 2), ["01", "2.0", "?"], [1, 2, None]),
        (NUMERIC, ["007", "1,5", "NA"], [7, 1.5, None]),
        (NUMERIC, ["", "?"], [None, None]),
        (GAPS, ["?", "1"], [None, 1]),
        (stump(False, True), ["TRUE", "no", "1", "NA"], [True, False, True, None]),
        (
            stump("Sunny", "no"),
            ["SUNNY", "sunny", "NO", "", "Fog"],
            ["Sunny", "Sunny", "no", None, "Fog"],
        ),
        (stump("a", "Bb"), ["A", "bb"], ["A", "bb"]),
        (stump("red", "RED", "blue"), ["RED", "Red", "BLUE"], ["RED", "Red", "BLUE"]),
        (stump("e\u0301", " padded "), ["é", "padded"], ["e\u0301", " padded "]),
        (stump("", "a"), ["", "a"], ["", "a"]),
    ],
)
def test_cells_are_read_as_the_tree_knows_them(tree, texts, values):
    assert repr(cells(one_column(texts), tree)["x"]).replace(".0", "") == repr(values)


def test_case_is_kept_on_request():
    assert cells(one_column(["SUNNY"]), stump("sunny"), keep_case=True) == {"x": ["SUNNY"]}


@pytest.mark.parametrize(
    ("tree", "text", "fault"),
    [
        (NUMERIC, "many", "is not a number, but the tree knows numbers here"),
        (NUMERIC, "1,234", "is ambiguous"),
        (stump(False, True), "maybe", "is not true or false"),
    ],
)
def test_a_cell_of_another_type_is_refused(tree, text, fault):
    with pytest.raises(id3.DataError, match=f"^line 3, column 'x': '{text}' {fault}"):
        id3.predict_many(tree, read(one_column(["1", text])))


def test_headers_match_in_any_order_case_and_spacing_and_other_columns_are_not_read():
    file = read("WINDY,note,Out look,humidity_,Play\nfalse,1,Rainy,high,\n")
    assert id3.predict_many(WEATHER_TREE, file, strict=True) == ("yes",)


def test_an_exact_header_comes_first_and_a_doubtful_one_matches_nothing():
    assert cells("X,x\n1,2\n", NUMERIC) == {"x": [2]}
    with pytest.raises(id3.ColumnError, match="needs a column 'x'"):
        cells("X,x_\n1,2\n", NUMERIC)


def test_absent_columns_are_named():
    with pytest.raises(id3.ColumnError) as raised:
        id3.predict_many(WEATHER_TREE, read("outlook,temperature\novercast,hot\n"))
    assert str(raised.value) == (
        "the tree needs the columns 'humidity', 'windy', but the file has 'outlook', 'temperature'"
    )
    with pytest.raises(id3.ColumnError, match="--no-header"):
        id3.predict_many(WEATHER_TREE, read("sunny,hot,high,TRUE\n"))


def test_without_a_header_columns_are_in_the_order_of_training():
    def file(rows):
        return read("\n".join(map(",".join, rows)), header=False)

    labels = tuple(row[-1] for row in WEATHER)
    label_first = file((row[-1], *row[:-1]) for row in WEATHER)
    assert id3.predict_many(WEATHER_TREE, file(row[:-1] for row in WEATHER)) == labels
    assert id3.evaluate(WEATHER_TREE, file(WEATHER)).accuracy == 1
    assert id3.evaluate(WEATHER_TREE, label_first, label="x0").accuracy == 1
    assert id3.predict_many(id3.fit(label_first, label="x0"), label_first) == labels
    with pytest.raises(id3.DataError, match="the file has 2 columns and no header"):
        id3.predict_many(WEATHER_TREE, file([("sunny", "hot")]))


def test_no_rows_and_no_tests():
    assert id3.predict_many(NUMERIC, read("x,y\n")) == ()
    assert id3.predict_many(Leaf("p"), read("x\n1\n2\n")) == ("p", "p")


def true_labels(tree, texts):
    text = "x,y\n" + "".join(f"a,{text}\n" for text in texts)
    return columns(read(text).read(Roles(labelled=True), tree).table)["y"]


def test_true_labels_take_the_type_and_spelling_of_the_tree():
    assert true_labels(stump("a", "b", labels=[False, True]), ["true", "0"]) == [True, False]
    assert repr(true_labels(stump("a", "b", labels=[0, 1]), ["1.0", "2"])) == "[1, 2]"
    assert true_labels(stump("a", "b", labels=["0", "x"]), ["0"]) == ["0"]
    found = true_labels(stump("a", "b", labels=["no", "yes"]), ["YES", "Maybe", "maybe", "maybe"])
    assert found == ["yes", "maybe", "maybe", "maybe"]


def test_enum_labels_are_read_by_member_name():
    play = enum.Enum("Play", {"YES": "y", "NO": "n"})
    tree = stump("a", "b", labels=[play.YES, play.NO])
    assert id3.evaluate(tree, read("x,y\na,yes\nb,NO\n")).accuracy == 1
    with pytest.raises(id3.DataError, match="line 2, column 'y': 'y' names no member of Play"):
        id3.evaluate(tree, read("x,y\na,y\n"))


def test_the_label_is_found_or_asked_for():
    renamed = read(WEATHER_CSV.read_text().replace("play", "Truth"))
    assert id3.evaluate(WEATHER_TREE, renamed, label="truth").accuracy == 1
    with pytest.raises(id3.ColumnError, match="no column 'play' with the true labels"):
        id3.evaluate(WEATHER_TREE, renamed)
    with pytest.raises(id3.ColumnError, match="the tree tests 'x', so that cannot be the label"):
        id3.evaluate(NUMERIC, read("y,x\np,1\n"))
    with pytest.raises(id3.DataError, match="line 3 has no label"):
        id3.evaluate(NUMERIC, read("x,y\n1,p\n2,\n"))
    with pytest.raises(id3.DataError, match="no rows"):
        id3.evaluate(NUMERIC, read("x,y\n"))
