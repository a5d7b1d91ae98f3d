"""Learning says what is odd about the data, once a call, and nothing about ordinary data."""

import io
import warnings
from datetime import date, timedelta

import pandas as pd
import polars as pl
import pytest
from sklearn import datasets
from sklearn.pipeline import make_pipeline

import id3
from id3.sklearn import ID3Classifier

ROWS = range(24)
Y = ["pq"[n % 2] for n in ROWS]
SCATTERED = [n * 7919 % 10007 for n in ROWS]
DAYS = [date(2024, 1, 13) + timedelta(31 * n) for n in ROWS]

FORMS = {
    "columns": lambda columns: columns,
    "records": lambda columns: pd.DataFrame(columns).to_dict("records"),
    "pandas": pd.DataFrame,
    "polars": pl.DataFrame,
    "file": lambda columns: id3.read_csv(io.BytesIO(pl.DataFrame(columns).write_csv().encode())),
}


def heard(call, *args, **options):
    with warnings.catch_warnings(record=True, action="always") as caught:
        call(*args, **options)
    return [each.message for each in caught if each.category is id3.DataWarning]


def topics(rows, **options):
    return [(each.topic, each.column) for each in heard(id3.fit, rows, **options)]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({"code": [f"k{n}" for n in ROWS]}, [("id", "code")]),
        ({"n": [100 + n * 5 % 24 for n in ROWS]}, [("id", "n")]),
        *(
            ({name: SCATTERED}, [("id", name)])
            for name in ["RESPID", "userId", "caseid", "Order No.", "AccountNumber", "row_key"]
        ),
        *(({name: SCATTERED}, []) for name in ["income", "PAID", "amount_paid", "bid", "casino"]),
        ({"id": [n // 2 for n in ROWS]}, []),
        ({"id": [n + (n == 5) / 2 for n in ROWS]}, []),
        ({"t": ["a", "NA", "b"] * 8, "u": ["?", "c"] * 12}, [("marker", None)]),
        ({"region": ["EU", "NA", "AS"] * 8}, []),
        ({"x": [1, 2] * 12, "y": [n / 7 for n in ROWS]}, [("continuous-label", "y")]),
        ({"x": [1, 2] * 12, "y": [f"{n}.50" for n in ROWS]}, [("continuous-label", "y")]),
        ({"x": [1, 2] * 12, "y": [f"k{n}" for n in ROWS]}, [("classes", "y")]),
        ({"x": [1, 2] * 12, "y": ["p"] * 24}, [("classes", "y")]),
    ],
)
def test_every_form_of_data_gets_the_same_notices(form, columns, expected):
    assert topics(FORMS[form]({**columns, "y": columns.get("y", Y)})) == expected


def test_many_numbered_classes_are_not_continuous():
    assert topics({"x": [1, 2] * 60, "y": list(range(30)) * 4}) == []


@pytest.mark.parametrize("kind", ["numeric", "categorical", "ignore"])
def test_a_column_that_was_given_a_kind_is_no_id(kind):
    assert topics({"id": ROWS, "y": Y}, kinds={"id": kind}) == []


@pytest.mark.parametrize(
    "style",
    ["%Y-%m-%d", "%Y-%m-%dT%H:%M:%SZ", "%d.%m.%Y", "%m/%d/%y %H:%M", "%d %b %Y", "%B %d, %Y"],
)
def test_dates_as_text_are_to_be_converted(style):
    columns = {"day": [day.strftime(style) for day in DAYS], "y": Y}
    assert topics(columns) == [("dates-as-text", "day")]
    assert topics(columns, kinds="categorical") == []


def test_dates_and_versions_get_no_notice():
    assert topics({"day_id": DAYS, "version": ["1.2.3", "1.10.0", "2.0.1"] * 8, "y": Y}) == []


def test_advice_suits_the_form_of_the_data():
    columns = {"RESPID": SCATTERED, "t": ["a", "NA"] * 12, "y": Y}
    in_memory = " ".join(map(str, heard(id3.fit, columns)))
    in_a_file = " ".join(map(str, heard(id3.fit, FORMS["file"](columns))))
    assert "'ignore'}" in in_memory
    assert "replace it with None" in in_memory
    assert "--" not in in_memory
    assert "--ignore RESPID" in in_a_file
    assert "--missing NA" in in_a_file


@pytest.mark.parametrize("call", [id3.fit, id3.gains, id3.cross_validate])
def test_a_notice_comes_once_a_call_from_the_callers_line(call):
    with pytest.warns(id3.DataWarning) as caught:
        call({"n": ROWS, "y": Y})
    assert [each.filename for each in caught] == [__file__]


def test_scoring_repeats_no_notice():
    columns = {"n": ROWS, "y": Y}
    tree = id3.fit(columns)
    assert heard(id3.evaluate, tree, columns) == heard(id3.predict_many, tree, columns) == []


def test_each_fit_of_a_classifier_gives_its_notice_in_a_pipeline_too():
    frame = pd.DataFrame({"searched_id": SCATTERED})
    for model in ID3Classifier(), make_pipeline(ID3Classifier()), make_pipeline(ID3Classifier()):
        assert [each.column for each in heard(model.fit, frame, Y)] == ["searched_id"]


@pytest.mark.parametrize("name", ["iris", "wine", "breast_cancer", "digits"])
def test_bundled_data_gets_no_notice(name):
    assert topics(getattr(datasets, f"load_{name}")(as_frame=True).frame) == []


def test_reference_data_gets_no_notice(data_folder):
    stump = id3.Config(max_depth=0)
    found = {
        path.name: topics(pd.read_csv(path), config=stump) for path in data_folder.rglob("*.csv")
    }
    assert found
    assert {name: said for name, said in found.items() if said} == {}


@pytest.mark.parametrize("use", [id3.evaluate, id3.segments, id3.prune_reduced_error, id3.recount])
def test_a_label_that_the_tree_lacks_is_told_in_every_form(use):
    tree = id3.fit({"x": [1, 2], "y": ["bad", "ok"]})
    frame = pd.DataFrame({"x": [1, 2, 2], "y": ["late", "ok", "paid"]})
    files = frame.to_csv(index=False).encode(), frame.to_parquet()
    for rows in frame, frame.to_dict("records"), *(id3.read_csv(io.BytesIO(f)) for f in files):
        with pytest.warns(id3.DataWarning, match="'late' .*is not among the tree's") as caught:
            use(tree, rows)
        assert [(each.message.topic, each.message.column) for each in caught] == [
            ("new-label", "y")
        ]
