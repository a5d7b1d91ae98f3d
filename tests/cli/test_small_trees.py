"""`--max-leaves` on `id3 fit` and `id3 cv`."""

import json

import pytest

import id3


def test_fit(run):
    tree = id3.fit(id3.read_csv("weather.csv"), config=id3.Config(max_leaves=3))
    assert run("fit weather.csv --max-leaves 3").stdout == f"{tree}\n"
    assert "one leaf" not in run("fit weather.csv --max-leaves 1").stderr


def test_cv_of_one_budget_and_of_several(run):
    rows, command = id3.read_csv("weather.csv"), "cv weather.csv --folds 2 --max-leaves"
    one = id3.cross_validate(rows, folds=2, config=id3.Config(max_leaves=3))
    assert run(f"{command} 3").stdout == f"{one}\n"
    curve = id3.validation_curve(rows, folds=2, max_leaves=[1, 2, 4])
    assert run(f"{command} 1-2,4").stdout == f"{curve}\n"
    budgets = json.loads(run(f"{command} 1-2,4 --json").stdout)["budgets"]
    assert {x["max_leaves"]: x["auc"] for x in budgets} == {n: x.auc for n, x in curve.items()}


@pytest.mark.parametrize("bad", ["0", "9-2", "many", "1-5000"])
def test_bad_budgets(run, bad):
    assert "is not a number of leaves" in run(f"cv weather.csv --max-leaves {bad}", status=2).stderr
