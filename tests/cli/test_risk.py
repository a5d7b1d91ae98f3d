"""Costs, repeats, segments, node ids and scores on the command line."""

import csv
import json
import sqlite3

import pandas as pd
import pytest

import id3
from tests.samples import WEATHER_TREE

FLAGS = "x,y,n\na,0,95\na,1,5\nb,0,80\nb,1,20\n"


@pytest.mark.parametrize(
    ("option", "costs"),
    [
        ("1=10", {1: 10}),
        ("1=5,0=0.5", {1: 5, 0: 0.5}),
        ("'1->0=30' --costs 0=3", {(1, 0): 30, 0: 3}),
        ("balanced", "balanced"),
    ],
)
def test_costs_and_repeats_give_the_tree_that_python_gives(run, option, costs):
    tree = id3.from_json(run(f"fit - -o - --robust --repeats n --costs {option}", FLAGS).stdout)
    assert [child.label for child in tree.children] == [0, 1]
    assert tree.schema.costs == id3.decide(tree, costs).schema.costs


@pytest.mark.parametrize(
    ("option", "message"),
    [("1", "is not LABEL=COST"), ("1=-2", "is not LABEL=COST"), ("2=5", "the labels are 0, 1")],
)
def test_bad_costs_are_named(run, option, message):
    assert message in run(f"fit - --repeats n --costs {option}", FLAGS, status=2).stderr


def test_reports_have_the_ranking_and_the_cost(run):
    run("fit - -o m.json --repeats n --costs 1=10", FLAGS)
    report = json.loads(run("evaluate m.json - --repeats n --json", FLAGS).stdout)
    assert (report["rows"], report["cost"]) == (200, (80 + 50) / 200)
    assert report["auc"] == pytest.approx((20 * 95 + (20 * 80 + 5 * 95) / 2) / (25 * 175))
    assert "mean cost" in run("cv weather.csv --folds 2 --costs no=2").stdout
    assert "20%" in run("show m.json --rate 1").stdout.replace(".0%", "%")


def test_segments(run):
    assert run("segments weather.json").stdout == f"{id3.segments(WEATHER_TREE)}\n"
    report = json.loads(run("segments weather.json weather.csv --rate yes --json").stdout)
    assert report["of"] == "yes"
    first = report["segments"][0]
    assert (first["node"], first["rows"], first["actual_rate"]) == (1, 4, 1)


def test_predict_and_sql_give_the_same_node_and_reason(run):
    written = run("predict weather.json weather.csv --node --reason").stdout
    header, *rows = csv.reader(written.splitlines())
    assert header[-3:] == ["prediction", "node", "reason"]
    assert rows[0][-3:] == ["no", "6", "outlook = sunny and humidity = high"]
    db = sqlite3.connect(":memory:")
    db.execute("CREATE TABLE days (outlook, temperature, humidity, windy)")
    db.executemany("INSERT INTO days VALUES (?, ?, ?, ?)", [row[:4] for row in rows])
    found = db.execute(
        run("export weather.json --as sql --table days --outputs node,reason --prefix id3_").stdout
    )
    assert [column[0] for column in found.description[-2:]] == ["id3_node", "id3_reason"]
    assert [[str(row[-2]), row[-1]] for row in found] == [row[-2:] for row in rows]
    db.close()


def test_probabilities_beside_parquet_cells_have_their_decimal_point(run):
    run("fit - -o m.json --max-depth 0", "x;y\n0,5;a\n1,5;b\n")
    pd.DataFrame({"x": [0.5]}).to_parquet("rows.parquet")
    assert run("predict m.json rows.parquet --probabilities").stdout.endswith("0.5,a,0.5,0.5\n")
