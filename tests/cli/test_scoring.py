"""`id3 predict`, `id3 evaluate` and `id3 explain`."""

import csv
import functools
import io
import json
import random
import tracemalloc

import pytest

import id3
from id3 import Categories, Leaf, Split, Threshold
from id3.files import sheet
from id3.files.reader import read_parts
from tests.samples import WEATHER, WEATHER_NAMES, WEATHER_TREE

DAYS = "outlook,humidity,windy\nSunny,high,FALSE\nfog,high,TRUE\nrainy,high,\n"


def test_predict_writes_the_rows_with_their_labels_and_counts_the_unknown(run):
    result = run("predict weather.json -", DAYS)
    assert result.stdout == (
        "outlook,humidity,windy,prediction\n"
        "Sunny,high,FALSE,no\nfog,high,TRUE,yes\nrainy,high,,yes\n"
    )
    assert result.stderr == (
        "Note: column 'outlook': 'Sunny' (line 2) is read as 'sunny'; to keep them apart, use "
        "--keep-case (in Python, keep_case=True)\n"
        "Note: 2 of 3 rows met a value that a split does not know, and got its best answer; "
        "first on line 3, column 'outlook': 'fog'\n"
    )


def test_predict_is_strict_on_request(run):
    result = run("predict weather.json - --strict --skip-lines 3", DAYS, status=2)
    assert "line 4, column 'windy': a missing cell is unknown" in result.stderr


@pytest.mark.parametrize(
    ("options", "text", "expected"),
    [
        ("--only-predictions", "x,z\n1,a\n", "prediction\np\n"),
        ("", "x,prediction\n1,a\n", "x,prediction,prediction_\n1,a,p\n"),
        ("", ",x\n0,1\n", ",x,prediction\n0,1,p\n"),
        ("", "x,z\n", "x,z,prediction\n"),
        ("--no-header", "1\n9\n", "1,p\n9,q\n"),
        ("--names z,x", "9,1\n", "z,x,prediction\n9,1,p\n"),
        (
            "--probabilities",
            "x;z\n1,5;a\n",
            "x;z;prediction;probability(p);probability(q)\n1,5;a;p;0,75;0,25\n",
        ),
    ],
)
def test_the_shape_of_predictions(run, options, text, expected):
    leaves = [Leaf("p", counts={"p": 3, "q": 1}), Leaf("q", counts={"q": 1})]
    id3.save(Split("x", Threshold(5), leaves, schema=id3.Schema(["x"], ["numeric"])), "m.json")
    assert run(f"predict m.json - {options}", text).stdout == expected


FORMULAS = ["=1+1", "+A1", "-A1", "-e5", "- e5", "-1-2", "@SUM(A1)", "=cmd|'/c x'!A0", "＝A1"]
INERT = ["-1", "+", "-", "+1.5", "-1,5", "-1e-9", "-5%", "+/-", "<=50K", 'a "b", c', "a\nb", "a;=b"]


@pytest.mark.parametrize("text", FORMULAS + INERT)
def test_formulas_are_written_as_text_in_cells_headers_and_labels(run, text):
    id3.save(Leaf(text), "m.json")
    file = io.StringIO()
    csv.writer(file).writerows([[text, "b"], [text, "c"]])
    written = run("predict m.json - --separator , --keep-rows", file.getvalue()).stdout
    safe = f"'{text}" if text in FORMULAS else text
    assert list(csv.reader(io.StringIO(written))) == [[safe, "b", "prediction"], [safe, "c", safe]]
    assert ";=" not in written.replace('"a;=b"', "")


def cut_at(monkeypatch, rows):
    monkeypatch.setattr(sheet, "_MOST_ROWS", rows)
    monkeypatch.setattr("id3.cli.rows.read_parts", functools.partial(read_parts, cells=1))


@pytest.mark.parametrize("rows", [1, 7, 500])
def test_answers_do_not_depend_on_where_the_file_is_cut(run, monkeypatch, rows):
    by_number = Split("n", Threshold(100), [Leaf("low"), Leaf("high")])
    id3.save(Split("t", Categories([["red"], ["01"]]), [by_number, Leaf("code")]), "m.json")
    rng = random.Random(0)
    numbers, texts = ["1,5", "1.234", "2,345", "?", "007"], ["red", "RED", "01", "1", '"a\nb"']
    text = "n;t\n" + "".join(f"{rng.choice(numbers)};{rng.choice(texts)}\n" for _ in range(1100))
    whole = run("predict m.json -", text)
    cut_at(monkeypatch, rows)
    parts = run("predict m.json -", text)
    assert "1.234;RED;high\n" in whole.stdout
    assert parts.stdout == whole.stdout
    assert parts.stderr.splitlines()[-1] == whole.stderr.splitlines()[-1]


def test_predict_needs_no_more_memory_for_a_longer_file(run, monkeypatch, folder):
    cut_at(monkeypatch, 500)

    def peak(rows):
        lines = (f"sunny,high,TRUE,row {n}\n" for n in range(rows))
        (folder / "long.csv").write_text("outlook,humidity,windy,id\n" + "".join(lines))
        tracemalloc.start()
        try:
            run("predict weather.json long.csv -o out.csv")
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak(1)  # the imports
    assert peak(40_000) < 1.3 * peak(8_000)


def test_evaluate(run):
    expected = id3.evaluate(WEATHER_TREE, WEATHER, label=None)
    assert run("evaluate weather.json weather.csv").stdout == f"{expected}\n"
    text = "Truth,outlook,humidity,windy\nno,sunny,high,TRUE\nyes.,overcast,high,TRUE\n"
    result = run("evaluate weather.json - --label truth --json", text)
    report = json.loads(result.stdout)
    assert (report["rows"], report["accuracy"]) == (2, 0.5)
    assert {"actual": "yes.", "predicted": "yes", "rows": 1} in report["confusion"]
    assert "the label 'yes.' (line 3) is not among the tree's: 'no', 'yes'" in result.stderr


def test_explain_one_row(run):
    expected = id3.explain(WEATHER_TREE, {"outlook": "sunny", "humidity": "high"})
    command = "explain weather.json Outlook=SUNNY humidity=high temperature=hot"
    assert run(command).stdout == f"{expected}\n"


def test_explain_reads_values_as_the_tree_does(run):
    inner = Split("n", Threshold(5), [Leaf(0), Leaf(1)])
    id3.save(Split("a=b", Categories([["<=5"]]), [inner]), "m.json")
    for text, value in [("7", 7), ("1,5", 1.5), ("", None), ("inf", "inf")]:
        report = json.loads(run(f"explain m.json a=b=<=5 n={text} --json").stdout)
        assert repr([step["value"] for step in report["steps"]]) == repr(["<=5", value])
    assert "Error: column 'n': 'x' is not a number" in run("explain m.json n=x", status=2).stderr


def test_explain_the_rows_of_a_file(run):
    rows = [dict(zip(WEATHER_NAMES, row, strict=True)) for row in WEATHER]
    texts = [
        f"Row {at} (line {at + 1})\n{id3.explain(WEATHER_TREE, row)}\n"
        for at, row in enumerate(rows, 1)
    ]
    assert run("explain weather.json weather.csv").stdout == "\n".join(texts)
    assert run("explain weather.json weather.csv --row 3").stdout == texts[2]
    lines = run("explain weather.json weather.csv --json").stdout.splitlines()
    assert [json.loads(line)["label"] for line in lines] == [row["play"] for row in rows]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("outlook=sunny", "this row needs 'humidity' too"),
        ("sky=blue", "the tree's features are 'outlook'"),
        ("outlook=sunny Outlook=rainy", "given twice"),
        ("outlook=overcast --row 1", "--row goes with a FILE"),
        ("weather.csv --row 15", "there is no row 15; the file has 14"),
    ],
)
def test_a_mistake_in_explain_gets_a_message(run, arguments, message):
    assert message in run(f"explain weather.json {arguments}", status=2).stderr


WEIGHED = (
    "outlook,humidity,windy,play,N\nsunny,high,TRUE,no,3\n"
    "sunny,high,TRUE,,x\nsunny,high,TRUE,yes,1\n"
)


def test_evaluate_weighs_the_rows_that_it_keeps(run):
    result = run("evaluate weather.json - --weights n --skip-unlabelled --json", WEIGHED)
    assert json.loads(result.stdout)["accuracy"] == 0.75


@pytest.mark.parametrize(
    ("name", "weight", "message"),
    [
        ("n", "-1", "line 2, column 'N': a weight must be a finite number, 0 or more, but is '-1'"),
        ("n", "", "but is missing"),
        ("n", "lots", "but is 'lots'"),
        ("Play", "3", "'Play' is the label"),
        ("w", "3", "there is no column 'w'"),
    ],
)
def test_evaluate_refuses_bad_weights(run, name, weight, message):
    command = f"evaluate weather.json - --weights {name} --skip-unlabelled"
    assert message in run(command, WEIGHED.replace("3", weight), status=2).stderr


@pytest.mark.parametrize("command", ["predict", "explain"])
def test_each_column_that_is_respelt_is_told_once_however_late(run, monkeypatch, command):
    cut_at(monkeypatch, 1)
    text = "outlook,humidity,windy\nsunny,high,\nSunny,high,\nsunny,HIGH,\nSUNNY,high,\n"
    said = run(f"{command} weather.json -", text).stderr
    assert [line.split("'")[3] for line in said.splitlines()] == ["Sunny", "HIGH"]


def test_case_is_never_folded_in_silence(run):
    said = run("explain weather.json outlook=Overcast").stderr
    assert "'Overcast' is read as 'overcast'; to keep them apart, use --keep-case" in said
    text = "outlook,humidity,windy,play\nsunny,high,TRUE,NO\n"
    assert "'NO' (line 2) is read as 'no'" in run("evaluate weather.json -", text).stderr


def test_training_rows_get_the_same_answers_if_keep_case_is_forgotten(run):
    text = "a,b,y\nred,one,p\nRed,one,q\nred,two,q\nblue,One,r\nblue,two,r\n"
    run("fit - --keep-case -o m.json", text)
    assert run("predict m.json -", text).stdout == run("predict m.json - --keep-case", text).stdout
