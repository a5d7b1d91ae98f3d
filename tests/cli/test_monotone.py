"""`--monotone` on the command line."""

import json

import pytest

import id3

FALLING = "Debt,a=b,y\n" + "".join(f"{at},{at % 3},{int(at < 10)}\n" for at in range(20))


def test_the_tree_is_the_one_that_python_gives(run):
    done = run("fit - -o - --monotone Debt=1 --monotone a=b=0", FALLING)
    rows = [(at, at % 3, int(at < 10)) for at in range(20)]
    expected = id3.fit(rows, ["Debt", "a=b", "y"], monotone={"Debt": 1, "a=b": 0})
    assert id3.from_json(done.stdout) == expected != id3.fit(rows, ["Debt", "a=b", "y"])


def test_cross_validation_keeps_the_direction(run):
    free, held = (
        json.loads(run(f"cv - --json --folds 2 --ignore a=b --monotone Debt={y}", FALLING).stdout)
        for y in (0, 1)
    )
    assert held["accuracy"] == 0.5 < free["accuracy"]


@pytest.mark.parametrize(
    ("options", "status", "message"),
    [
        ("--monotone Debt", 2, "expected NAME=LABEL"),
        ("--monotone Dept=1", 2, "the file's columns are 'Debt'"),
        ("--monotone Debt=2", 2, "but the labels are 0, 1"),
        ("--monotone Debt=0 --monotone Debt=1", 2, "gives column 'Debt' two labels"),
        ("--monotone Debt=0 --categorical Debt", 2, "have no order"),
    ],
)
def test_the_cause_is_named(run, options, status, message):
    assert message in run(f"fit - {options}", FALLING, status=status).stderr


def test_a_lone_leaf_is_put_down_to_the_direction(run):
    done = run("fit - --monotone Debt=1 --ignore a=b", FALLING)
    assert "the rows run against --monotone" in done.stderr
