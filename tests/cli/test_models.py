"""`id3 show`, `id3 diff` and `id3 export`."""

import ast
import json
import shutil

import pytest

import id3
from tests.samples import WEATHER_TREE


def as_written(result):
    return result if isinstance(result, bytes) else (result.removesuffix("\n") + "\n").encode()


@pytest.mark.parametrize("form", ["text", "dot", "mermaid", "svg", "png", "html"])
def test_show_gives_what_python_gives(run, form, absent):
    if form in ("svg", "png") and not shutil.which("dot"):
        absent("needs Graphviz")
    expected = getattr(id3, f"to_{form}")(WEATHER_TREE, max_depth=1)
    assert run(f"show weather.json --as {form} --max-depth 1").stdout_bytes == as_written(expected)


def test_show_text_rules_and_a_highlighted_row(run, folder):
    assert run("show weather.json").stdout == id3.to_text(WEATHER_TREE) + "\n"
    assert run("show weather.json --as rules").stdout == f"{id3.rules(WEATHER_TREE)}\n"
    run("show weather.json -o tree.HTML --highlight outlook=overcast")
    row = {"outlook": "overcast"}
    assert (folder / "tree.HTML").read_bytes() == as_written(id3.to_html(WEATHER_TREE, row=row))


@pytest.mark.parametrize("form", ["sql", "pmml", "onnx", "python", "javascript"])
def test_export_gives_what_python_gives(run, form):
    expected = getattr(id3, f"to_{form}")(WEATHER_TREE)
    assert run(f"export weather.json --as {form}").stdout_bytes == as_written(expected)


def test_export_sql_with_options(run, folder):
    run("export weather.json -o q.sql --table days --dialect spark")
    expected = id3.to_sql(WEATHER_TREE, table="days", dialect="spark")
    assert (folder / "q.sql").read_bytes() == as_written(expected)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("export weather.json", "name a form with --as"),
        ("export weather.json --as pmml --table t", "go with --as sql"),
        ("show weather.json --as rules --max-depth 0", "does not go with"),
        ("show weather.json --highlight outlook=overcast", "goes with --as html"),
        ("show weather.csv", "Error: weather.csv: "),
        ("diff weather.json absent.json", "absent.json: No such file"),
        ("diff weather.json weather.csv", "Error: weather.csv: "),
    ],
)
def test_a_mistake_gets_a_message_and_status_2(run, arguments, message):
    assert message in run(arguments, status=2).stderr


def test_diff_has_status_1_only_where_trees_differ(run):
    id3.save(id3.Leaf("yes"), "leaf.json")
    assert run("diff weather.json weather.json").stdout == ""
    assert json.loads(run("diff leaf.json leaf.json --json").stdout)["differ"] is False
    expected = id3.differences(WEATHER_TREE, id3.Leaf("yes"))
    assert run("diff weather.json leaf.json", status=1).stdout == f"{expected}\n"
    report = json.loads(run("diff weather.json leaf.json --json", status=1).stdout)
    assert id3.predict(WEATHER_TREE, report["example"]) == "no"
    change = {"conditions": ["outlook = sunny", "humidity = high"], "old": "no", "new": "yes"}
    assert change in report["changes"]


def test_diff_stops_at_a_limit_and_says_so(run):
    id3.save(id3.Leaf("yes"), "leaf.json")
    result = run("diff weather.json leaf.json --limit 2", status=1)
    assert result.stdout == f"{id3.differences(WEATHER_TREE, id3.Leaf('yes'), limit=2)}\n"
    assert result.stderr.startswith("The trees differ.\nNote: there are more regions")
    assert "more" not in run("diff weather.json leaf.json --limit 3", status=1).stderr
    for limit, listed, complete in (1, 1, False), (0, 3, True):
        arguments = f"diff weather.json leaf.json --json --limit {limit}"
        report = json.loads(run(arguments, status=1).stdout)
        assert (len(report["changes"]), report["complete"]) == (listed, complete)


def test_diff_counts_the_rows_of_a_file(run):
    id3.save(id3.Leaf("yes"), "leaf.json")
    arguments = "diff weather.json leaf.json --data"
    expected = id3.differences(WEATHER_TREE, id3.Leaf("yes"), rows=id3.read_csv("weather.csv"))
    assert run(f"{arguments} weather.csv", status=1).stdout == f"{expected}\n"
    cut = run(f"{arguments} weather.csv --limit 1", status=1)
    assert cut.stdout.splitlines() == str(expected).splitlines()[:2]
    assert "1 smaller region left out" in cut.stderr
    report = json.loads(run(f"{arguments} weather.csv --json --limit 1", status=1).stdout)
    assert [report[key] for key in ("rows", "mends", "breaks", "complete")] == [5, 0, 5, False]
    assert report["changes"][0]["rows"] == 3
    unlabelled = "outlook,humidity,windy\n{},high,TRUE\n"
    result = run(f"{arguments} -", unlabelled.format("sunny"), status=1)
    assert result.stdout.startswith("1 row (100%) in 1 region\n")
    assert run(f"{arguments} -", unlabelled.format("overcast")).stdout == ""
    refusal = run("diff weather.json leaf.json --label play", status=2)
    assert "--label goes with --data" in refusal.stderr


def test_show_prints_the_nested_dict(run):
    assert ast.literal_eval(run("show weather.json --as dict").stdout) == id3.to_dict(WEATHER_TREE)
    assert "--as dict" in run("show weather.json --as dict --max-depth 1", status=2).stderr


def test_import_reads_pmml(run, folder):
    run("export weather.json -o weather.pmml")
    run("import weather.pmml -o back.json")
    run("diff weather.json back.json")
    piped = run("import -", (folder / "weather.pmml").read_bytes())
    assert piped.stdout == (folder / "back.json").read_text()
    assert "expected PMML" in run("import weather.csv -o back.json", status=2).stderr
    assert "would overwrite" in run("import weather.pmml -o weather.pmml", status=2).stderr
    run("diff weather.json back.json")
