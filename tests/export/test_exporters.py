"""What the exporters write and refuse, as far as no outside engine is needed to see it."""

import math
import random
import sqlite3
import struct
import sys
from functools import partial
from xml.etree import ElementTree

import numpy as np
import onnxruntime
import pytest

import id3
from id3 import Categories, Leaf, Schema, Split, Threshold
from id3.export import onnx
from id3.export.dialects import DIALECTS
from id3.export.outline import outline
from id3.export.sql import OUTPUTS
from tests.export import cases
from tests.export.cases import bushy, fan, zigzag
from tests.samples import WEATHER_TREE, chain

EXPORTERS = {
    **{name: partial(id3.to_sql, table="t", dialect=name) for name in DIALECTS},
    "pypmml": id3.to_pmml,
    "onnx": id3.to_onnx,
    "python": id3.to_python,
    "node": id3.to_javascript,
}


@pytest.mark.parametrize("target", EXPORTERS)
def test_only_what_a_target_cannot_hold_is_refused(target):
    for case in cases.texts() + cases.numbers():
        if target in case.refused_by:
            with pytest.raises(id3.ExportError):
                EXPORTERS[target](case.tree)
        else:
            assert EXPORTERS[target](case.tree)


@pytest.mark.parametrize("target", EXPORTERS)
def test_output_grows_as_the_tree_does(target):
    def classes(count):
        return fan("c", [f"c{at:04}" for at in range(count)])

    for make in (chain, zigzag, classes):
        small, large = (len(EXPORTERS[target](make(size))) for size in (70, 350))
        assert large < 5.5 * small


@pytest.mark.parametrize("target", EXPORTERS)
def test_something_else_is_not_taken_for_a_tree(target):
    with pytest.raises(id3.TreeError, match="expected a tree"):
        EXPORTERS[target]({"outlook": {"sunny": "no"}})


@pytest.mark.parametrize("target", EXPORTERS)
def test_an_int_label_that_would_change_among_floats_is_refused(target):
    with pytest.raises(id3.ExportError, match="cannot hold the label 9007199254740993"):
        EXPORTERS[target](fan("c", ["a"], [0.5, 2**53 + 1]))


@pytest.mark.parametrize(
    ("export", "tree", "message"),
    [
        (
            id3.to_sql,
            Split(
                "Age",
                Threshold(1),
                [Leaf(0), Leaf(1)],
                schema=Schema(["age", "Age"], ["numeric"] * 2),
            ),
            "'age' and 'Age' are one name in SQLite; rename one of these features and fit again",
        ),
        (
            id3.to_pmml,
            fan("c", ["a\x01"]),
            "PMML cannot hold the character U+0001, which is in 'a\\x01'; "
            "take it out of the data and fit again",
        ),
        (
            id3.to_onnx,
            fan("id", [2**53 + 1]),
            "ONNX reads 'id' as float64, which cannot hold the category 9007199254740993; "
            "convert that column to text and fit again",
        ),
        (
            id3.to_onnx,
            chain(601),
            "a path of this tree takes 1,202 comparisons in ONNX, and more than 1,200 can crash "
            "onnxruntime; prune the tree, or limit its depth",
        ),
    ],
    ids=["case", "character", "category", "depth"],
)
def test_a_refusal_says_why(export, tree, message):
    with pytest.raises(id3.ExportError) as caught:
        export(tree)
    assert str(caught.value) == message


def test_nesting_follows_the_logarithm_of_the_leaves():
    assert [outline(tree).nesting for tree in (Leaf(1), chain(3000), bushy(8))] == [0, 1, 8]


@pytest.mark.parametrize("table", ["", "a..b", (), ("a", 1), 3])
def test_a_table_must_be_a_name(table):
    with pytest.raises(id3.OptionError, match="table must be a name"):
        id3.to_sql(WEATHER_TREE, table=table)


@pytest.mark.parametrize("dialect", ["mysql", None, ["sqlite"]])
def test_a_dialect_must_be_known(dialect):
    with pytest.raises(id3.OptionError, match="dialect must be one of"):
        id3.to_sql(WEATHER_TREE, dialect=dialect)


@pytest.mark.parametrize("outputs", [(), "label", ("node", "node"), None, {"node"}, [["node"]]])
def test_outputs_must_be_known_and_in_an_order(outputs):
    with pytest.raises(id3.OptionError, match="outputs must be one or more of"):
        id3.to_sql(WEATHER_TREE, outputs=outputs)


def test_a_prefix_must_be_text():
    with pytest.raises(id3.OptionError, match="prefix must be text"):
        id3.to_sql(WEATHER_TREE, prefix=None)


@pytest.mark.parametrize("table", ["t", None])
@pytest.mark.parametrize(
    "schema",
    [Schema(["c", "Node"], ["categorical"] * 2), Schema(["c"], ["categorical"], label="Node")],
)
def test_a_prefix_mends_a_clash_with_a_feature_or_the_label(schema, table):
    export = partial(id3.to_sql, fan("c", ["a"], schema=schema), table=table, outputs=OUTPUTS)
    with pytest.raises(id3.ExportError, match=r"'node' would clash .* 'Node' in SQLite.* prefix"):
        export()
    assert "AS `tree_node`" in export(prefix="tree_")
    assert "AS node" in export(dialect="postgres")


@pytest.mark.parametrize(
    ("labels", "options"),
    [(["Yes", "yes"], {}), (["no", "yes"], {"dialect": "postgres", "prefix": "p" * 55})],
)
def test_added_columns_must_differ_for_the_engine(labels, options):
    with pytest.raises(id3.ExportError, match=r"are one name in .* prefix"):
        id3.to_sql(fan("c", ["a"], labels), outputs="probabilities", **options)


@pytest.mark.parametrize("dialect", DIALECTS)
def test_a_query_of_several_outputs_routes_once(dialect):
    query = id3.to_sql(fan("c", ["needle"]), table="t", dialect=dialect, outputs=OUTPUTS)
    assert query.count("= 'needle'") == 1


@pytest.mark.parametrize(("output", "value"), [("node", 1), ("reason", "c = a")])
def test_one_column_without_a_table_is_a_bare_expression(output, value):
    expression = id3.to_sql(fan("c", ["a"]), outputs=[output], prefix="unused")
    assert scalar(f"SELECT ({expression}) FROM (SELECT 'a' AS c)") == value


def scalar(query, *cells):
    db = sqlite3.connect(":memory:")
    try:
        return db.execute(query, cells).fetchone()[-1]
    finally:
        db.close()


def test_a_table_name_stays_a_name():
    query = id3.to_sql(fan("x", [1]), table=["a.`b`; --"])
    assert scalar(f'WITH "a.`b`; --" AS (SELECT 1 AS x) {query}') == "l1"


def test_the_bare_expression_serves_a_feature_named_prediction():
    expression = id3.to_sql(fan("prediction", ["a"]))
    assert scalar(f"SELECT {expression} FROM (SELECT 'a' AS prediction)") == "l1"


def test_sqlite_notices_a_misspelt_column():
    with pytest.raises(sqlite3.OperationalError, match="no such column: colour"):
        scalar(f"SELECT {id3.to_sql(fan('colour', ['red']))} FROM (SELECT 'red' AS color)")


@pytest.mark.parametrize(
    ("tree", "cell"),
    [(chain(1), ""), (chain(1), "n/a"), (fan("x", ["1"]), 1), (fan("x", [True]), "true")],
)
def test_sqlite_gives_no_answer_for_a_cell_of_the_wrong_type(tree, cell):
    assert scalar(f"SELECT {id3.to_sql(tree)} FROM (SELECT ? AS x)", cell) is None


def test_sqlite_reads_every_number_as_it_was_meant():
    chance = random.Random(0)
    numbers = [struct.unpack("d", chance.randbytes(8))[0] for _ in range(5000)]
    numbers += [round(chance.uniform(0, 100), 11) for _ in range(5000)]
    numbers += [2.0**power for power in range(-1074, 1024)]
    db, literal = sqlite3.connect(":memory:"), DIALECTS["sqlite"].literal
    for number in filter(math.isfinite, numbers):
        assert db.execute(f"SELECT {literal(number)}").fetchone() == (number,)
    db.close()


def test_categories_with_one_answer_share_a_condition():
    assert id3.to_sql(fan("c", [*"abc"], [0, 1, 2, 1]), dialect="duckdb") == (
        """CASE\n  WHEN "c" IN ('a', 'c') THEN 1\n  WHEN "c" = 'b' THEN 2\n  ELSE 0\nEND"""
    )


def test_pmml_keeps_the_shape_and_counts_of_an_ordinary_tree():
    nodes = ElementTree.fromstring(id3.to_pmml(WEATHER_TREE)).findall(".//{*}Node")
    assert [(n.get("score"), n.get("recordCount"), len(n.findall("{*}Node"))) for n in nodes] == [
        (node.label, str(sum(node.counts.values())), len(getattr(node, "children", ())))
        for node in id3.walk(WEATHER_TREE)
    ]


@pytest.mark.parametrize("depth", [10, 100])
def test_every_pmml_node_has_an_id_of_its_own(depth):
    tree = zigzag(depth)
    nodes = ElementTree.fromstring(id3.to_pmml(tree)).findall(".//{*}Node")
    ids, ours = [node.get("id") for node in nodes], list(id3.walk(tree))
    assert len(set(ids)) == len(ids)
    assert [node.get("score") for node in nodes] == [
        ours[int(each.removesuffix("-list"))].label for each in ids
    ]
    assert depth > 64 or ids == list(map(str, range(len(ours))))


def test_pmml_fields_have_distinct_names():
    tree = Split("prediction", Categories([["a"], ["b"]]), [fan("label", ["a"]), Leaf("l0")])
    root = ElementTree.fromstring(id3.to_pmml(tree))
    fields = root.findall(".//{*}DataField") + root.findall(".//{*}OutputField")
    assert [field.get("name") for field in fields] == [
        *("label", "prediction", "label_", "prediction_", "probability(l0)", "probability(l1)"),
        "node",
    ]


def test_onnx_takes_no_rows():
    session = onnxruntime.InferenceSession(id3.to_onnx(chain(2)))
    assert [each.shape for each in session.run(None, {"x": np.zeros(0)})] == [(0,), (0, 2)]


def test_onnx_refuses_more_answers_than_it_can_tell_apart(monkeypatch):
    monkeypatch.setattr(onnx, "_MOST_ANSWERS", 2)
    with pytest.raises(id3.ExportError, match="3 different answers"):
        id3.to_onnx(fan("c", ["a", "b"]))


def test_onnx_names_its_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "onnx", None)
    with pytest.raises(id3.MissingDependencyError, match='to_onnx needs the "onnx" extra'):
        id3.to_onnx(WEATHER_TREE)
