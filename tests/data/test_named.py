"""Whatever has field names is read by name: database rows, models, cursors and Arrow streams."""

import sqlite3
import subprocess
import sys
from contextlib import closing

import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import id3
from id3.sklearn import ID3Classifier

NAMES = ("a", "b", "y")
ROWS = [(1, 9, "low"), (2, 1, "low"), (None, 5, "low"), (8, 8, "high"), (9, 2, "high")]
LABELS = tuple(row[-1] for row in ROWS)
TREE = id3.fit(ROWS, NAMES)
TABLE = "WITH t(a, b, y) AS (VALUES {})".format(", ".join(map(str, ROWS)).replace("None", "NULL"))


class Stream:
    """A table of a library that offers nothing but Arrow's interface."""

    def __init__(self, table):
        self.__arrow_c_stream__ = table.__arrow_c_stream__


@pytest.fixture
def sqlite():
    with closing(sqlite3.connect(":memory:")) as connection:
        yield connection


@pytest.fixture
def alchemy():
    engine = pytest.importorskip("sqlalchemy").create_engine("sqlite://")
    with engine.connect() as connection:
        yield connection
    engine.dispose()


def models(frame):
    fields = dict.fromkeys(frame.columns, (int | str | None, ...))
    model = pytest.importorskip("pydantic").create_model("Applicant", **fields)
    return [model(**row) for row in frame.to_dicts()]


def with_factory(connection, factory):
    connection.row_factory = factory
    return connection


def as_dict(cursor, row):
    return {each[0]: cell for each, cell in zip(cursor.description, row, strict=True)}


def arrow(query):
    return pa.table(duckdb.sql(query))


FORMS = {
    "sqlite cursor": lambda get, query: get("sqlite").execute(query),
    "sqlite cursor of rows": lambda get, query: with_factory(get("sqlite"), sqlite3.Row).execute(
        query
    ),
    "sqlite cursor of dicts": lambda get, query: with_factory(get("sqlite"), as_dict).execute(
        query
    ),
    "sqlite rows": lambda get, query: FORMS["sqlite cursor of rows"](get, query).fetchall(),
    "alchemy result": lambda get, query: get("alchemy").exec_driver_sql(query),
    "alchemy rows": lambda get, query: get("alchemy").exec_driver_sql(query).all(),
    "alchemy mappings": lambda get, query: get("alchemy").exec_driver_sql(query).mappings(),
    "duckdb relation": lambda get, query: duckdb.sql(query),
    "duckdb cursor": lambda get, query: duckdb.connect().execute(query),
    "arrow reader": lambda get, query: arrow(query).to_reader(max_chunksize=2),
    "arrow stream": lambda get, query: Stream(arrow(query)),
    "polars lazy": lambda get, query: pl.from_arrow(arrow(query)).lazy(),
    "dicts": lambda get, query: arrow(query).to_pylist(),
    "columns": lambda get, query: arrow(query).to_pydict(),
    "named tuples": lambda get, query: list(arrow(query).to_pandas().itertuples(index=False)),
    "structured": lambda get, query: arrow(query).to_pandas().to_records(index=False),
    "pydantic": lambda get, query: models(pl.from_arrow(arrow(query))),
    "pydantic iterator": lambda get, query: iter(models(pl.from_arrow(arrow(query)))),
}


@pytest.fixture
def select(request, form):
    return lambda what: FORMS[form](request.getfixturevalue, f"{TABLE} SELECT {what} FROM t")


@pytest.mark.parametrize("form", FORMS)
def test_tables_are_read_by_name(select):
    assert id3.fit(select("a, b, y")) == TREE
    assert id3.predict_many(TREE, select("b, a")) == LABELS
    assert id3.evaluate(TREE, select("y, b, a")) == id3.evaluate(TREE, ROWS)
    assert id3.gains(select("a, b, y")) == id3.gains(ROWS, NAMES)
    assert id3.cross_validate(select("*"), folds=2) == id3.cross_validate(ROWS, NAMES, folds=2)
    assert id3.prune_reduced_error(TREE, select("y, b, a")) == TREE


@pytest.mark.parametrize("form", FORMS)
def test_the_classifier_reads_them_by_name(select):
    model = ID3Classifier().fit(select("a, b"), LABELS)
    assert (model.feature_names_in_.tolist(), model.n_features_in_) == (["a", "b"], 2)
    assert tuple(model.predict(select("b, y, a"))) == LABELS
    with pytest.raises(id3.ColumnError, match="there is no column 'a'"):
        model.predict(select("b, a AS c"))


@pytest.mark.parametrize("form", ["sqlite rows", "alchemy rows", "pydantic"])
def test_one_row_is_read_by_name(select):
    rows = select("b, a")
    assert tuple(id3.predict(TREE, row) for row in rows) == LABELS
    assert id3.explain(TREE, rows[0]) == id3.explain(TREE, {"b": 9, "a": 1})
    assert id3.predict_many(TREE, [*rows, *select("a, b")]) == LABELS * 2


@pytest.mark.parametrize("form", ["sqlite cursor", "sqlite rows", "alchemy result", "alchemy rows"])
def test_two_columns_of_one_name_are_refused(select, form):
    with pytest.raises(id3.DataError, match="2 columns are named 'a'"):
        id3.predict_many(TREE, select("a, b AS a"))
    if form.endswith("rows"):
        with pytest.raises(id3.DataError, match="2 columns are named 'a'"):
            id3.predict(TREE, select("a, b AS a")[0])


def test_the_items_of_a_series_are_rows():
    records = [dict(zip(NAMES, row, strict=True)) for row in ROWS]
    assert id3.fit(pd.Series(records)) == id3.fit(pl.Series(records)) == TREE


def test_cursors_without_rows(sqlite):
    nothing = f"{TABLE} SELECT * FROM t WHERE a > 9"
    assert id3.predict_many(TREE, sqlite.execute(nothing)) == ()
    assert id3.predict_many(TREE, duckdb.sql(nothing)) == ()
    with pytest.raises(id3.DataError, match="there are no rows"):
        id3.fit(sqlite.execute(nothing))
    with pytest.raises(id3.DataError, match="execute a query"):
        id3.predict_many(TREE, sqlite.cursor())


def test_a_query_of_one_column_gives_labels(sqlite):
    bare = with_factory(sqlite.cursor(), lambda cursor, row: row[0])
    for run in sqlite.execute, bare.execute, duckdb.sql:
        labels = run(f"{TABLE} SELECT y FROM t")
        assert id3.fit([row[:2] for row in ROWS], NAMES, labels=labels) == TREE


def test_a_model_gives_the_fields_that_it_dumps():
    pydantic = pytest.importorskip("pydantic")

    class Box(pydantic.BaseModel, extra="allow"):
        shape: str

        @pydantic.computed_field
        def a(self) -> int:
            return len(self.shape)

    boxes = [Box(shape="o", b=1), Box(shape="rectangle", b=2)]
    assert id3.fit(boxes, label="b") == id3.fit([box.model_dump() for box in boxes], label="b")
    assert [id3.predict(TREE, box) for box in boxes] == ["low", "high"]
    with pytest.raises(id3.DataTypeError, match="expected rows"):
        id3.predict_many(TREE, boxes[0])


@pytest.mark.parametrize("dtype", [pl.String, pl.Categorical, pl.Enum(["q", "p", "r"])], ids=str)
def test_text_from_polars_through_arrow(dtype):
    frame = pl.DataFrame({"x": ["p", "q", None, "r"], "y": ["p", "q", "q", "q"]}).cast(dtype)
    for rows in frame, pl.concat([frame, frame[::-1]], rechunk=False):
        for other in pa.table(rows), rows.to_arrow(), Stream(rows):
            assert id3.to_json(id3.fit(other)) == id3.to_json(id3.fit(rows))


def test_without_pyarrow_a_relation_is_read_and_a_stream_says_what_it_needs():
    program = (
        "import sys; sys.modules['pyarrow'] = None; import duckdb, id3\n"
        f"print(id3.fit(duckdb.sql({TABLE + ' FROM t'!r})).feature)\n"
        "print({'pandas', 'polars', 'pydantic', 'sqlalchemy'} & set(sys.modules))\n"
        "id3.fit(type('Stream', (), {'__arrow_c_stream__': None})())"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.stdout.split() == ["a", "set()"]
    assert done.stderr.endswith(
        "reading a Stream needs pyarrow; run: python -m pip install pyarrow\n"
    )
