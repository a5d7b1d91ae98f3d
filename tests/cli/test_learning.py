"""`id3 fit`, `id3 cv` and `id3 gains`."""

import json

import attrs
import pytest

import id3
from tests.files.tools import LOANS
from tests.samples import WEATHER, WEATHER_NAMES, WEATHER_TREE


def test_fit_prints_the_tree_and_saves_it(run):
    result = run("fit weather.csv -o new.json")
    assert result.stdout == f"{WEATHER_TREE}\n"
    assert id3.load("new.json") == WEATHER_TREE
    assert result.stderr.endswith("Saved the tree to new.json.\n")


def test_fit_says_what_it_read(run):
    assert run("fit - --ignore ZIP", "Loans\n" + LOANS.replace("Leeds", "", 1)).stderr == (
        "Note: skipped 1 row above line 2, starting with 'Loans'\n"
        "Read 40 rows.\n"
        "  label: decision (approve, decline, refer)\n"
        "  categorical: city, housing, guarantor\n"
        "  numeric: age, income, debt ratio\n"
        "  ignored: zip\n"
        "  missing cells: 2 in income, 1 in city\n"
    )


def test_fit_reports_as_json(run):
    report = json.loads(run("fit weather.csv --json").stdout)
    assert report.pop("columns")[0] == {"name": "outlook", "kind": "categorical", "missing": 0}
    assert report == {
        "rows": 14,
        "label": "play",
        "classes": ["no", "yes"],
        "nodes": 8,
        "leaves": 5,
        "depth": 2,
    }


@pytest.mark.parametrize(
    ("options", "arguments"),
    [
        ("--label Housing", {"label": "housing"}),
        (
            "--ignore age,debt_ratio --ignore city",
            {"kinds": dict.fromkeys(["age", "debt ratio", "city"], "ignore")},
        ),
        ("--numeric zip --categorical age", {"kinds": {"zip": "numeric", "age": "categorical"}}),
        ("--all-categorical", {"kinds": "categorical"}),
        (
            "--all-categorical --numeric age",
            {"kinds": dict.fromkeys(["income", "debt ratio"], "categorical")},
        ),
        ("--categorical decision", {}),
        ("--robust", {"config": id3.ROBUST}),
        (
            "--robust --no-group --min-leaf 3",
            {"config": attrs.evolve(id3.ROBUST, group=False, min_leaf=3)},
        ),
        ("--robust --no-prune", {"config": attrs.evolve(id3.ROBUST, confidence=None, parsimony=0)}),
        ("--max-depth 1 --criterion gini", {"config": id3.Config(max_depth=1, criterion="gini")}),
        ("--group --confidence 0.25", {"config": id3.Config(group=True, confidence=0.25)}),
    ],
)
def test_options_give_the_tree_that_python_gives(run, options, arguments):
    tree = id3.fit(id3.read_csv("loans.csv"), **arguments)
    assert id3.from_json(run(f"fit loans.csv -o - {options}").stdout) == tree


def test_every_field_of_config_has_an_option_with_help():
    from id3.cli.learning import fit

    helped = {parameter.name for parameter in fit.params if getattr(parameter, "help", "")}
    assert set(attrs.fields_dict(id3.Config)) <= helped


def test_file_options_reach_the_reader(run):
    data = 'junk\n"é\t1.234\tyes\n"é\tgap\tYes\njunk\nz\t2\t\n'.encode("cp1252")
    options = (
        "--encoding cp1252 --separator tab --no-quotes --decimal , --missing gap --keep-case "
        "--names 'a, b,c' --skip-lines 1,4-4 --skip-unlabelled"
    )
    tree = id3.from_json(run(f"fit - -o - {options}", data).stdout)
    assert tree == id3.fit([('"é', 1234, "yes"), ('"é', None, "Yes")], ["a", "b", "c"])


@pytest.mark.parametrize(("text", "weight"), [("3", 3), ("1 000", 1000)])
def test_a_column_of_weights(run, text, weight):
    tree = id3.from_json(run("fit - -o - --weights N", f"n,x,y\n{text},a,p\n1,b,q\n").stdout)
    assert (tree.feature, tree.counts) == ("x", {"p": weight, "q": 1})


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--label nope", "there is no column 'nope'"),
        ("--ignore decision", "'decision' is the label"),
        ("--ignore age --numeric age", "two kinds"),
        ("--weights income", "line 9, column 'income': a weight must be"),
        ("--skip-lines 3-1", "is not a line or a range"),
        ("--skip-lines x", "is not a line or a range"),
        ("--max-depth -1", "max_depth must be"),
        ("--no-prune --confidence 0.1", "contradicts"),
        ("--encoding nope", "'nope' is not a text encoding"),
        ("-o nowhere/m.json", "nowhere/m.json: No such file"),
    ],
)
def test_a_mistake_gets_a_message(run, options, message):
    result = run(f"fit loans.csv {options}", status=2)
    assert message in result.stderr
    assert not result.stdout


def test_gains(run):
    assert run("gains weather.csv").stdout == f"{id3.gains(WEATHER, WEATHER_NAMES)}\n"
    report = json.loads(run("gains weather.csv --json").stdout)
    assert round(report["entropy"], 4) == 0.9403
    assert {each["name"]: round(each["gain"], 4) for each in report["features"]} == {
        "outlook": 0.2467,
        "humidity": 0.1518,
        "windy": 0.0481,
        "temperature": 0.0292,
    }


def test_cv(run):
    expected = id3.cross_validate(id3.read_csv("loans.csv"), folds=4, seed=3, config=id3.ROBUST)
    command = "cv loans.csv --folds 4 --seed 3 --robust"
    assert run(command).stdout == f"{expected}\n"
    report = json.loads(run(f"{command} --json").stdout)
    assert (report["accuracy"], report["pooled"]["rows"]) == (expected.accuracy, 40)
    assert [fold["leaves"] for fold in report["folds"]] == [size.leaves for size in expected.sizes]


def test_hindsight_is_set_by_its_option_and_kept_by_no_prune(run, monkeypatch):
    configs, fit = [], id3.fit
    monkeypatch.setattr(id3, "fit", lambda *a, **k: configs.append(k["config"]) or fit(*a, **k))
    for options in ["--robust --hindsight 0", "--robust --no-prune", "--memory 2 --hindsight 50"]:
        run(f"fit weather.csv {options}")
    assert [config.hindsight for config in configs] == [0, id3.ROBUST.hindsight, 50]


NOISE = "x,y\n" + "".join(f"{n},{'q' if n % 7 == 3 else 'p'}\n" for n in range(30))


@pytest.mark.parametrize(
    ("options", "text", "notice"),
    [
        ("--robust", NOISE, "no split did clearly better than chance"),
        ("--min-leaf 20", NOISE, "no split was allowed"),
        ("", "x,y\na,p\na,q\n", "no column tells the rows apart"),
        ("--robust --no-prune --no-charge", NOISE, None),
        ("--max-depth 0", NOISE, None),
        ("--robust", "x,y\na,p\nb,p\n", None),
    ],
)
def test_a_tree_of_one_leaf_is_explained(run, options, text, notice):
    said = run(f"fit - {options}", text).stderr
    assert f"one leaf, so it always answers 'p': {notice}" in said if notice else "leaf" not in said


def test_the_reference_sets_raise_no_alarm(run, data_folder):
    for path in data_folder.glob("*.csv"):
        assert "as a category" not in run(f"fit {path} --max-depth 0").stderr


def test_gains_steps_work_through_every_node(run):
    steps = run("gains weather.csv --steps").stdout.split("== ")[1:]
    assert [(step.splitlines()[0], step.strip().splitlines()[-1]) for step in steps] == [
        ("all rows", "-> split on outlook"),
        ("outlook = overcast", "-> yes"),
        ("outlook = rainy", "-> split on windy"),
        ("outlook = rainy and windy = FALSE", "-> yes"),
        ("outlook = rainy and windy = TRUE", "-> no"),
        ("outlook = sunny", "-> split on humidity"),
        ("outlook = sunny and humidity = high", "-> no"),
        ("outlook = sunny and humidity = normal", "-> yes"),
    ]
    assert run("gains weather.csv").stdout in steps[0]
    assert "humidity        0.0000  0.9710" in steps[5]
    assert "--json" in run("gains weather.csv --steps --json", status=2).stderr


def test_gains_steps_count_the_rows_of_each_node_of_any_table(run):
    table = "n,day,size,y\n1,2024-01-01,S,a\n,2024-01-02,L,b\n3,,M,a\n4,2024-01-04,,b\n"
    table += "4,2024-01-04,,a\n2,2024-01-09,L,a\n7,2024-01-01,S,b\n"
    steps = run("gains - --steps --ordered size=S,M,L", table).stdout.split("== ")[1:]
    tree = run("fit - --ordered size=S,M,L", table).stdout
    counts = [step.splitlines()[1].partition("[")[2] for step in steps]
    assert counts == [line.partition("[")[2] for line in tree.splitlines() if "[" in line]
