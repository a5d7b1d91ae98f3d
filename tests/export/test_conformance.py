"""The conformance set is true to `id3.predict`, complete, and passed by its JavaScript reader."""

import json
import subprocess
from datetime import date, datetime

import pytest

import id3
from id3.tree.predict import follow
from id3.tree.routing import ways_out
from id3.tree.times import TIME_TYPES
from tests.export.engines import needs
from tests.samples import ROOT

FOLDER = ROOT / "docs" / "conformance"


def spelt_out(pairs):
    if pairs.keys() == {"date"}:
        return date.fromisoformat(pairs["date"])
    if pairs.keys() in ({"timestamp"}, {"instant"}):
        return datetime.fromisoformat(*pairs.values())
    if pairs.keys() != {"number"}:
        return pairs
    return (int if pairs["number"].lstrip("-").isdigit() else float)(pairs["number"])


CASES = json.loads((FOLDER / "cases.json").read_bytes(), object_hook=spelt_out)
LOADABLE = [case for case in CASES if not case.get("refused")]


def answer(tree, row):
    try:
        label = id3.predict(tree, row)
    except id3.ColumnError:
        return {"error": "absent"}
    except id3.DataTypeError:
        return {"error": "type"}
    try:
        id3.predict(tree, row, strict=True)
        unknown = False
    except id3.UnknownValueError:
        unknown = True
    shares = [[each, share] for each, share in id3.probabilities(tree, row).items() if share]
    return {"label": label, "probabilities": shares, "unknown": unknown}


@pytest.mark.parametrize("case", LOADABLE, ids=lambda case: case["tree"])
def test_the_answers_are_those_of_predict(case):
    tree = id3.load(FOLDER / case["tree"])
    text = (FOLDER / case["tree"]).read_text(encoding="utf-8")
    assert id3.to_json(tree) == text.replace('"version": 1,', '"version": 2,')
    for expected in case["rows"]:
        assert repr({"row": expected["row"], **answer(tree, expected["row"])}) == repr(expected)


def test_every_tree_has_a_case_and_the_refused_one_is_refused():
    assert {FOLDER / case["tree"] for case in CASES} == set((FOLDER / "trees").iterdir())
    (refused,) = (case for case in CASES if case.get("refused"))
    with pytest.raises(id3.FormatError, match="version"):
        id3.load(FOLDER / refused["tree"])


def test_the_trees_have_both_versions_and_every_type_that_a_threshold_cuts():
    documents = [json.loads((FOLDER / case["tree"]).read_bytes()) for case in LOADABLE]
    assert {document["version"] for document in documents} == {1, 2}
    features = [each for d in documents if d["schema"] for each in d["schema"]["features"]]
    assert {each.get("type") for each in features} >= {*TIME_TYPES, "numbers", "flags", None}


def test_rows_take_every_kind_of_way_out_of_a_split():
    taken = set()
    for case in LOADABLE:
        tree = id3.load(FOLDER / case["tree"])
        for row in (each["row"] for each in case["rows"] if "error" not in each):
            for split in (node for node in follow(tree, row) if isinstance(node, id3.Split)):
                cell = row[split.feature] if row[split.feature] == row[split.feature] else None
                child = split.test.route(cell)
                way = next(way for way, to in ways_out(split.test) if to == child)
                kinds = (type(split.test).__name__, type(way).__name__)
                taken.add((*kinds, "split" if child is None else "child", cell is None))
    assert taken == {
        *(("Categories", "OneOf", "child", missing) for missing in (False, True)),
        *(("Categories", "NoneOf", to, m) for to in ("child", "split") for m in (False, True)),
        *(("Threshold", "Between", "child", missing) for missing in (False, True)),
        ("Threshold", "OneOf", "split", True),
        ("IsMissing", "OneOf", "child", True),
        ("IsMissing", "NoneOf", "child", False),
    }


def test_the_javascript_reader_passes(absent):
    needs(absent, program="node")
    done = subprocess.run(["node", FOLDER / "check.mjs"], capture_output=True, text=True)
    total = sum(len(case["rows"]) for case in CASES)
    assert (done.stderr, done.stdout) == ("", f"{total} rows passed\n")
