"""However people save the mixed sample, it gives the clean file's tree."""

import csv
import io
import json
import unicodedata

import attrs
import pytest
from hypothesis import given, strategies as st

import id3
from tests.files.tools import LOANS, LOANS_CSV, cells, read
from tests.samples import WEATHER_CSV, WEATHER_TREE, reference_set

HEADER, *ROWS = csv.reader(io.StringIO(LOANS))
TYPED = [
    (int(age), int(income) if income else None, float(debt), *rest)
    for age, income, debt, *rest in ROWS
]


def saved(rows=(HEADER, *ROWS), **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n"} | dialect).writerows(rows)
    return text.getvalue()


def with_numbers(thousands, point, **dialect):
    rows = [
        [
            age,
            income and f"{int(income):_}".replace("_", thousands),
            debt.replace(".", point),
            *rest,
        ]
        for age, income, debt, *rest in ROWS
    ]
    return saved([HEADER, *rows], **dialect)


VARIANTS = {
    "clean": LOANS,
    "semicolons": saved(delimiter=";"),
    "tabs": saved(delimiter="\t"),
    "bars": saved(delimiter="|"),
    "a separator hint": "sep=:\n" + saved(delimiter=":"),
    "a byte-order mark": "\ufeff" + saved(quoting=csv.QUOTE_ALL),
    "crlf": saved(lineterminator="\r\n"),
    "cr": saved(lineterminator="\r"),
    "doubled line ends": saved(lineterminator="\r\r\n"),
    "no last line end": LOANS.rstrip(),
    "a DOS end of file": LOANS + "\x1a",
    "blank rows": "\n \n" + LOANS.replace("\n2", "\n\n  \n2") + "\n\n",
    "separator-only rows": LOANS.replace("\n2", "\n,,,,,,,\n, ,\n2") + ",,,,,,,\n",
    "trailing separators": saved().replace("\n", ",\n"),
    "trailing separators below the header": saved([HEADER, *([*row, ""] for row in ROWS)]),
    "a trailing separator in the header": saved([[*HEADER, ""], *ROWS]),
    "an empty first column": saved([["", *row] for row in (HEADER, *ROWS)]),
    "a pandas index": saved([["", *HEADER], *([at, *row] for at, row in enumerate(ROWS))]),
    "a title": "Loans, by applicant\n\n" + LOANS,
    "a padded title": "Loans,,,,,,,\nExported:,2024,,,,,,\n,,,,,,,\n" + LOANS,
    "a title above semicolons": "Loans, all\nNorth, South\n" + with_numbers("", ",", delimiter=";"),
    "comments": "# one\n# a, b, c, d, e\n" + LOANS,
    "group names": "person,,,place,,,,\n" + LOANS,
    "padding": LOANS.replace(",", " \u00a0,\t "),
    "padded quotes": saved(quoting=csv.QUOTE_ALL).replace(",", " , "),
    "decimal commas": with_numbers("", ",", delimiter=";"),
    "quoted decimal commas": with_numbers("", ","),
    "thousands commas": with_numbers(",", "."),
    "thousands points": with_numbers(".", ",", delimiter=";"),
    "thousands spaces": with_numbers("\u202f", ",", delimiter="\t"),
    "thousands apostrophes": with_numbers("'", "."),
    "question marks": LOANS.replace(",,", ",?,"),
    "NA": LOANS.replace(",,", ",NA,"),
    "decomposed accents": unicodedata.normalize("NFD", LOANS),
    "one decomposed accent": LOANS.replace("ü", "u\u0308", 1),
    "one no-break space": LOANS.replace("o P", "o\u00a0P", 1),
    "full-width characters": LOANS.replace("rent", "ｒｅｎｔ", 1).replace("0.14", "０．１４"),
    "letter case": LOANS.replace("Leeds", "LEEDS", 2).replace(",no,", ",No,", 3),
    "letter case in labels": LOANS.replace("approve", "Approve", 1),
}


@pytest.fixture(scope="module")
def tree():
    return id3.fit(TYPED, HEADER)


def without_file(tree):
    return attrs.evolve(tree, schema=attrs.evolve(tree.schema, file=None))


@pytest.mark.parametrize("name", VARIANTS)
def test_a_variant_gives_the_tree_of_the_typed_rows_and_its_answers(name, tree):
    file = read(VARIANTS[name])
    learnt = id3.fit(file)
    assert id3.to_json(without_file(learnt)) == id3.to_json(tree)
    assert id3.predict_many(tree, file, strict=True) == tuple(row[-1] for row in ROWS)
    assert id3.evaluate(tree, file).accuracy == 1


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-be"])
def test_other_encodings_are_refused_until_named(encoding, tree):
    with pytest.raises(id3.DataError, match=r"^line [12] .*--encoding"):
        id3.fit(read(LOANS.encode(encoding)))
    assert id3.fit(read(LOANS.encode(encoding), encoding=encoding)) == tree


def test_a_newcomer_fits_the_weather_and_predicts():
    tree = id3.fit(id3.read_csv(str(WEATHER_CSV)))
    assert tree == WEATHER_TREE
    assert id3.predict(tree, {"outlook": "sunny", "humidity": "high", "windy": "FALSE"}) == "no"


def test_gains_and_cross_validation_take_a_file():
    file = id3.read_csv(LOANS_CSV)
    assert id3.gains(file) == id3.gains(TYPED, HEADER)
    assert id3.cross_validate(file, folds=3) == id3.cross_validate(TYPED, HEADER, folds=3)


_CODES = st.text(",;\t|\"\n' ab", max_size=4).map(lambda text: f"<{text}>")
_NUMBERS = st.floats(allow_nan=False, allow_infinity=False) | st.integers(-(2**70), 2**70)


@given(
    st.lists(st.tuples(_CODES, _NUMBERS | st.none(), st.just(0.5)), min_size=1),
    st.sampled_from(",;\t"),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_what_the_csv_module_writes_is_read_back(rows, separator, end, quoting):
    text = saved([("t", "n", "h"), *rows], delimiter=separator, lineterminator=end, quoting=quoting)
    found = cells(text, keep_rows=True)
    assert found["n"] == [number for _, number, _ in rows]
    assert [" ".join(t.split()) for t in found["t"]] == [" ".join(t.split()) for t, _, _ in rows]


def test_reference_sets_give_the_trees_of_their_typed_rows(data_folder):
    for name in json.loads((data_folder / "datasets.json").read_text()):
        rows, header = reference_set(data_folder, name)
        kinds = None
        if name == "breast-cancer":  # its grades, 1 to 3, are categories
            rows = [(*row[:5], int(row[5]), *row[6:]) for row in rows]
            kinds = {"deg-malig": "categorical"}
        file = id3.read_csv(data_folder / f"{name}.csv")
        assert file.notices == ()
        assert id3.fit(file, kinds=kinds) == id3.fit(rows, header, kinds=kinds), name
