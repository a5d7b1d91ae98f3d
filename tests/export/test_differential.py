"""Every target, on its real engine, answers every row as `id3.predict` does."""

import re
from datetime import datetime

import pytest

import id3
from id3 import Leaf, Split, Threshold
from id3.export.dialects import DIALECTS
from tests.export import cases
from tests.export.engines import ENGINES, TABLE, arrow
from tests.samples import ROOT, chain

SUITES = ["shapes", "large", "texts", "numbers", "ordered", "generated", "bundled", "reference"]


@pytest.fixture(scope="module", params=ENGINES)
def target(request, absent, tmp_path_factory):
    with ENGINES[request.param](absent, tmp_path_factory.mktemp(request.param)) as engine:
        yield request.param, engine


@pytest.mark.parametrize("suite", SUITES)
def test_no_row_differs(target, suite, request):
    name, engine = target
    folder = [request.getfixturevalue("data_folder")] if suite == "reference" else []
    jobs = []
    for case in getattr(cases, suite)(*folder):
        if name in case.refused_by:
            with pytest.raises(id3.ExportError):
                engine.export(case.tree)
        elif name not in case.not_for:
            jobs.append((engine.export(case.tree), case))
    assert jobs
    found = differing(name, engine, jobs)
    assert not found, "\n".join(f"{case}: {rows[0]}" for case, rows in found.items())


def test_a_threshold_that_is_one_float_out_is_noticed(target):
    name, engine = target
    right, wrong = (Split("x", Threshold(x), [Leaf("a"), Leaf("b")]) for x in (1.0, 1 + 2**-52))
    found = differing(name, engine, [(engine.export(wrong), cases.Case("stump", right))])
    misled = [row for row, got, expected in found["stump"] if got.label != expected.label]
    assert misled == [{"x": 1 + 2**-52}]


@pytest.mark.parametrize("target", ["sqlite", "node", *sorted(cases.PMML)], indirect=True)
def test_text_is_read_as_a_time_only_if_it_is_one_of_the_right_kind(target):
    _, engine = target
    junk = ["", "n/a", "now", "29/02/2024", "2024-2-9", "2023-02-29", "2024-04-31", "20240229"]
    junk += ["2024-02-29T24:00", "2024-02-29  12:00", "2024-02-29T12:00:001", "12:00", "2460000.5"]
    naive = [*junk, "2024-02-29T12:00Z", "2024-02-29 12:00:00.5+01:00"]
    zoned = [*junk, *(f"{text}Z" for text in junk), "2024-02-29", "2024-02-29T12:00:00.5"]
    trials = [(cases.DAY, naive), (cases.NOON, naive), (cases.INSTANT, zoned)]
    trials += [(cases.DAY, [20240229]), (cases.NOON, ["2024-02-29T12:00:00.000000999"])]
    trials += [(cases.INSTANT, ["2024-03-31T03:00:00.000000999+02:00"])]
    given = [cases.Case("", cases.ladder([time]), [{"x": x} for x in xs]) for time, xs in trials]
    scored = engine.score([(engine.export(case.tree), case) for case in given])
    found = [answer for answers in scored for answer in answers]
    assert [answer.label for answer in found] == [None] * (len(found) - 2) + [0, 0]
    for _, shares, node, reason in found[:-2]:
        assert {*(shares or {}).values(), node, reason} == {None}


@pytest.mark.parametrize("target", sorted(cases.SQL), indirect=True)
def test_a_select_list_gives_the_outputs_in_the_order_asked_for(target):
    name, engine = target
    case = cases.Case("", cases.decided(2))
    listed = id3.to_sql(
        case.tree, dialect=name, outputs=("reason", "probabilities", "node"), prefix="it's `a` "
    )
    query = f"SELECT position, {listed} FROM {DIALECTS[name].name(TABLE)}"
    names, rows = engine.select(query, arrow(case), case.rows)
    labels = ["l0", "l1", "new"]
    added = ["reason", *(f"probability({label})" for label in labels), "node"]
    assert names[1:] == [f"it's `a` {each}" for each in added]
    assert [tuple(row[1:]) for row in rows] == [
        (reason, *(shares.get(label, 0) for label in labels), node)
        for _, shares, node, reason in case.answers
    ]


@pytest.mark.parametrize("target", ["duckdb", "postgres", "spark"], indirect=True)
def test_sql_does_not_add_or_drop_a_zone_by_that_of_the_session(target):
    name, engine = target
    pairs = [(cases.INSTANT, cases.DAY), (cases.INSTANT, cases.NOON)]
    if name != "spark":  # whose usual type for times without a zone is the one for instants
        pairs += [(cell, time) for time, cell in pairs]
    for time, cell in pairs:
        tree = cases.ladder([time])
        with pytest.raises(Exception, match=r"must hold times with|with time zone\[\]"):
            engine.score([(engine.export(tree), cases.Case("", tree, [{"x": cell}]))])


@pytest.mark.parametrize("target", ["spark"], indirect=True)
def test_spark_reads_its_usual_timestamps_on_the_clock_that_it_shows(target):
    from pyspark.sql import SparkSession

    rows = "VALUES (TIMESTAMP '2024-02-29 23:59:59'), (TIMESTAMP '2024-03-01 00:00:01') AS t(x)"
    for time in (cases.DAY, datetime(2024, 3, 1)):
        query = f"SELECT {id3.to_sql(cases.ladder([time]), dialect='spark')} FROM {rows}"
        assert [row[0] for row in SparkSession.active().sql(query).collect()] == [0, 1]


@pytest.mark.parametrize("target", ["spark"], indirect=True)
@pytest.mark.parametrize("depth", [2, 300], ids=["compiled", "interpreted"])
def test_the_manual_scores_a_spark_frame(target, depth):
    from pyspark.sql import SparkSession

    page = (ROOT / "docs" / "deployment.md").read_text(encoding="utf-8")
    [example] = re.findall(r"```py\n(from pyspark.*?)```", page, re.DOTALL)
    tree, cells = chain(depth), [None, float("nan"), 0.5, 0.6, 299.0]
    frame = SparkSession.active().range(1).selectExpr(f"explode(array({_doubles(cells)})) AS x")
    exec(example, names := {"id3": id3, "tree": tree, "frame": frame})
    found = [row["prediction"] for row in names["scored"].collect()]
    assert found == [id3.predict(tree, [cell]) for cell in cells]


def _doubles(cells):
    return ", ".join("NULL" if cell is None else f"double('{cell}')" for cell in cells)


def differing(name, engine, jobs):
    """For each case that has any, its rows with a wrong answer."""
    found = {}
    for (_, case), answers in zip(jobs, engine.score(jobs), strict=True):
        for row, got, expected in zip(case.rows, answers, case.answers, strict=True):
            if not agree(name, got, expected):
                found.setdefault(case.name, []).append((row, got, expected))
    return found


def agree(name, got, expected):
    (label, shares, node, reason), (right_label, right_shares, *_) = got, expected
    if shares is not None:  # then the target says all that it can
        right_node = None if name == "onnx" else expected.node
        right_reason = None if name in {"onnx", *cases.PMML} else expected.reason
        if (node, type(node), reason) != (right_node, type(right_node), right_reason):
            return False
    # SQLite has no bools, and JavaScript has one type for ints and floats.
    stands_for = {"sqlite": {bool: int}, "node": {int: type(label)}}.get(name, {})
    right_type = stands_for.get(type(right_label), type(right_label))
    if label != right_label or type(label) is not right_type:
        return False
    if name == "jpmml":  # it divides the probabilities by their sum, which may not be exactly 1
        right_shares = pytest.approx(right_shares, rel=1e-14, abs=0)
    return shares is None or {k: p for k, p in shares.items() if p != 0} == right_shares
