"""The types that are inferred for learning."""

import math
import warnings

import pytest
from hypothesis import given, strategies as st

import id3
from id3.files.notation import MARKERS, Notation
from tests.files.tools import cells, one_column, read, refusal


@pytest.mark.parametrize(
    ("texts", "values"),
    [
        (["1", "-2.5", "+3", "1e3", ".5", "5."], [1, -2.5, 3, 1000, 0.5, 5]),
        (["1", "?", "NA", "n/a", "None", "-", "#N/A", "nan", ""], [1, *[None] * 8]),
        (["1", "inf", "-Infinity"], [1, math.inf, -math.inf]),
        (["1,5", "1.234", "2,345"], [1.5, 1234, 2.345]),
        (["1.5", "1.234", "2,345"], [1.5, 1.234, 2345]),
        (["1,234,567", "1,234", "12,34,567"], [1234567, 1234, 1234567]),
        (["1 234", "1'234", "\u22125", "１２"], [1234, 1234, -5, 12]),
        (["1,5", "2.5"], [1.5, 2.5]),
        (["9007199254740993", "1"], [2**53 + 1, 1]),
        (["01234", "10115"], None),
        (["None", "NA", "?", "red"], None),
        (["NA", "None"], None),
        (["yes", "no", "TRUE", "FALSE"], None),
        (["2", "4", "more"] * 2, None),
        (["1_0", "2_0"], None),
        (["10²", "10³"], None),
        (["inf", "-inf"], None),
        (["10.0.0.1", "10.0.0.2", "192.168.100.200"], None),
        (["36 months", "60 months"] * 4, None),
        (["a", "A", "Aa", "AA", "a1b2c", "A1B2C"], None),
        (["red", "Red", "RED", "Red"], ["Red"] * 4),
        (["NO", "no", "Yes", "yes"], ["no", "no", "yes", "yes"]),
        (["Straße", "STRASSE", "Straße"], ["Straße"] * 3),
        (["a  b", "a\u00a0b", "a b"], ["a b"] * 3),
    ],
)
def test_a_column_is_read(texts, values):
    assert cells(one_column(texts))["x"] == (values or texts)


def test_case_can_be_kept_while_unicode_forms_still_merge():
    text = one_column(["red", "Red", "ｒｅｄ"])
    assert cells(text, keep_case=True)["x"] == ["red", "Red", "red"]


@pytest.mark.parametrize(
    ("text", "separator", "point", "comma"),
    [("1.234", ";", 1.234, 1234), ("1,234", ";", 1234, 1.234), ("1,234", ",", 1234, 1.234)],
)
def test_an_ambiguous_number_needs_the_decimal_mark(text, separator, point, comma):
    file = one_column(["950", text], separator)
    assert refusal(file) == (
        f"line 3, column 'x': '{text}' is ambiguous. For {point}, use --decimal . (in Python, "
        f"decimal='.'); for {comma}, use --decimal , (in Python, decimal=',')"
    )
    assert cells(file, decimal=".")["x"] == [950, point]
    assert cells(file, decimal=",")["x"] == [950, comma]


def test_between_commas_a_point_is_a_decimal_point():
    assert cells('x,ticked\n1.234,"1,2"\n5.678,"2,3"\n') == {
        "x": [1.234, 5.678],
        "ticked": ["1,2", "2,3"],
    }


@pytest.mark.parametrize("late", [["2,5"], [f"{n},5" for n in range(500)]])
def test_a_late_change_of_decimal_mark_is_refused(late):
    message = refusal(one_column(["1.5"] * 1200 + late))
    assert message.startswith(f"line 1202, column 'x': '{late[0]}' is not a number where the")


@given(
    st.lists(st.text("0123456789.,e+-_ naif?", max_size=6).map(str.strip), max_size=3),
    st.sampled_from([".", ",", None]),
    st.booleans(),
)
def test_the_quick_way_through_numbers_agrees_with_the_careful_one(texts, mark, proven):
    notation = Notation(mark, proven or mark == ",")
    for text in texts:
        if (quick := notation.read_plain([text])) is not None:
            assert math.isnan(quick[0]) if text in MARKERS else notation.read(text) == (quick[0],)


STRAY = one_column(["31", "45", "un known", "27"])


def test_a_stray_word_is_refused_with_its_line_and_the_ways_out():
    assert refusal(STRAY) == (
        "line 4, column 'x': 'un known' is not a number, but this is a column of numbers. Correct "
        "it; if it means missing, use --missing 'un known' (in Python, missing=['un known']); if "
        "the column holds categories, use --categorical x (in Python, kinds={'x': 'categorical'})"
    )
    assert cells(STRAY, missing="un known")["x"] == [31, 45, None, 27]


@pytest.mark.parametrize("kinds", [{"x": "categorical"}, {" X": "ignore"}, "categorical"])
def test_a_declared_column_is_not_refused_for_a_stray_word(kinds):
    assert id3.fit(read(STRAY), kinds=kinds).schema.kinds != ("numeric",)


def test_a_common_word_among_many_numbers_is_still_a_stray():
    assert "'absent' is not a number" in refusal(
        one_column([*map(str, range(20))] + ["absent"] * 30)
    )


@pytest.mark.parametrize("form", ["{} kg", "({})", "{}-", "${}k", "'{}", '="{}"'])
def test_amounts_do_not_silently_become_categories(form):
    file = one_column([form.format(n) for n in range(1, 9)])
    assert "looks like an amount" in refusal(file)
    assert cells(file, kinds="categorical")["x"][0] == form.format(1)


def test_declared_kinds():
    assert cells(one_column(["007", "08"]), kinds={"x": "numeric"})["x"] == [7, 8]
    assert cells(one_column(["1", "?", "3"]), kinds="categorical")["x"] == [1, None, 3]
    assert cells(one_column(["1.1", "1.10"]), kinds="categorical")["x"] == ["1.1", "1.10"]
    assert "line 2, column 'x': 'a' is not" in refusal(one_column("ab"), kinds={"x": "numeric"})
    with pytest.raises(id3.ColumnError, match="there is no column 'z'; the file has 'x', 'y'"):
        id3.fit(read(STRAY), kinds={"z": "ignore"})


@pytest.mark.parametrize("other", ["2.5", "1 000"])
def test_a_numeric_marker_matches_however_it_is_written(other):
    assert cells(one_column(["-999", "-999.0", other]), missing=["-999"])["x"][:2] == [None, None]


@pytest.mark.parametrize(
    ("texts", "labels"),
    [
        (["0", "1"], [0, 1]),
        (["0.0", "1.5"], [0.0, 1.5]),
        (["-1", "+1"], None),
        (["01", "02"], None),
        (["1.10", "1.1"], None),
        (["TRUE", "FALSE"], None),
        (["+", "-"], None),
        (["1", "2", "3", "other"], None),
    ],
)
def test_labels_are_given_back_as_they_were_typed(texts, labels):
    file = read("x,y\n" + "".join(f"{at},{text}\n" for at, text in enumerate(texts)))
    predicted = id3.predict_many(id3.fit(file), file)
    assert repr(list(predicted)) == repr(labels or texts)


def test_the_label_may_be_any_column_or_come_apart():
    file = read("My Label,x\np,1\nq,\n")
    assert id3.fit(file, label="my_label").schema == id3.Schema(["x"], ["numeric"], "my_label")
    assert id3.fit(file, labels=[1, 2]).schema.names == ("My Label", "x")


def notices(header, rows, **options):
    with warnings.catch_warnings(record=True, action="always") as caught:
        id3.fit(read("\n".join([header, *rows]), **options))
    return [str(each.message) for each in caught]


@pytest.mark.parametrize(
    ("header", "row", "notice"),
    [
        ("day,y", lambda n: f"D{n},{n % 2}", "column 'day' looks like an id"),
        ("n,y", lambda n: f"{n},{n % 2}", "column 'n' looks like an id"),
        ("userId,y", lambda n: f"{n * n},{n % 2}", "column 'userId' looks like an id"),
        ("income,y", lambda n: f"{n * n},{n % 2}", None),
        ("x,y", lambda n: f"{n % 2},{n / 7}", "the label 'y' looks continuous"),
        ("x,y", lambda n: f"{n % 2},p", "the label 'y' has one class"),
        ("x,y", lambda n: f"{n % 2},p{n}", "the label 'y' has a class for almost every row"),
        ("x,y", lambda n: f"{n % 2},{n % 3 if n != 5 else 'l'}", "the label 'y' is numbers but"),
        ("x,y", lambda n: f"{n % 15:02},{n % 2}", "column 'x' has many numbers"),
        (
            "x,y",
            lambda n: f"{'2024-01-' if n % 2 else 'w'}{n % 24:02},{n % 2}",
            "column 'x' has many dates",
        ),
        ("x,y", lambda n: f"high{'.' * (n == 4)},{n % 2}", "column 'x': 'high.' (line 6) and"),
        ("x,y", lambda n: f"a,{n % 2 if n else ''}", "skipped 1 row without a label"),
    ],
)
def test_what_is_pointed_out(header, row, notice):
    found = notices(header, map(row, range(30)), skip_unlabelled=True)
    assert [text[: len(notice or "")] for text in found] == ([notice] if notice else [])


@pytest.mark.parametrize(
    ("rows", "notice"),
    [
        (
            "1,M,p 2,NA,q 3,F,p",
            "'NA' is read as a category in 't'. If it means missing, use --missing NA",
        ),
        ("1,a,p 2,b,NA", "missing=['NA']), with --skip-unlabelled for the label"),
        ("1,?,p 2,NA,NA", "'?' is read as a category in 't'"),
        ("1,?,p 2,NA,NA", "; likewise 'NA'"),
        ("1,a,p None,None,q", "'None' is read as a category in 't'"),
        ("1,EU,p NA,NA,q 3,AS,p", "'NA' is read as a category in 't'"),
        ("1,EU,p 2,NA,q 3,AS,p", None),
        ("1,a,none NA,None,q 3,-,p", None),
        ("1,a,p NA,b,q", None),
    ],
)
def test_a_marker_that_stays_a_category_is_pointed_out_once(rows, notice):
    found = notices("n,t,y", rows.split())
    assert [notice in text for text in found] == ([True] if notice else [])


def test_the_errors_of_a_spreadsheet_do_not_make_numbers_categories():
    assert "'#DIV/0!' is not a number" in refusal(one_column(["1.5", "#DIV/0!", "#VALUE!", "2"]))


def test_codes_that_a_spreadsheet_protects_stay_text():
    texts = [f"'{n:02}" for n in range(5, 15)]
    assert cells(one_column(texts))["x"] == texts
