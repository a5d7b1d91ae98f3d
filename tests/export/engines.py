"""Real engines, each behind the same two calls.

`export(tree)` gives the tree in the engine's form. `score(jobs)` takes pairs of that and a case,
and gives for each a list of answers, one for each row. The label is None where a row is refused.
"""

import importlib.util
import json
import os
import pickle
import re
import shutil
import sqlite3
import subprocess
import sys
from collections.abc import Callable
from contextlib import closing, contextmanager
from datetime import UTC, date, datetime, timedelta
from functools import partial
from itertools import starmap
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import id3
from id3.export.sql import OUTPUTS
from id3.tree.traverse import labels_of
from id3.tree.values import normalise_cell
from tests.export.probes import Answer, named

HERE = Path(__file__).parent
TABLE = "order"  # a keyword
ZONE = "Asia/Kathmandu"  # of each session, which no answer may depend on


class Engine(NamedTuple):
    export: Callable
    score: Callable
    select: Callable | None = None  # of SQL engines


def needs(absent, *, module=None, program=None):
    if program and not shutil.which(program):
        absent(f"needs {program} on the PATH")
    if module and not importlib.util.find_spec(module):
        absent(f"needs the Python package {module}")


def each(score):
    return lambda jobs: [score(*job) for job in jobs]


def arrow(case):
    """A case's rows as a table, after a column that numbers them."""
    columns = {"position": pa.array(range(len(case.rows)))}
    for name in case.rows[0]:
        cells = [row[name] for row in case.rows]
        if any(isinstance(cell, datetime) for cell in cells):
            cells = [_in_utc(_as_datetime(cell)) for cell in cells]
        column = pa.array(cells, case.types.get(name))
        columns[name] = column.cast(pa.string()) if column.type == pa.null() else column
    return pa.table(columns)


def _as_datetime(cell):
    return datetime(cell.year, cell.month, cell.day) if type(cell) is date else cell


def _in_utc(cell):
    return cell.astimezone(UTC) if cell and cell.tzinfo else cell


def iso(time, at):
    """A time as text, spelt in one of several ways by its row's number."""
    if type(time) is date:
        return time.isoformat()
    text = time.isoformat("T "[at % 2])
    if at % 3 == 0:
        text = re.sub(r"(\.\d+?)0+\b", r"\1", text)  # no needless zeros
        text = re.sub(r"(?<=[T ]\d\d:\d\d):00(?!\.)", "", text)
    return text.replace("+00:00", "Z") if at % 5 < 3 else text


def with_iso_times(rows):
    return [
        {name: iso(cell, at) if isinstance(cell, date) else cell for name, cell in row.items()}
        for at, row in enumerate(rows)
    ]


def quoted(name):
    return '"' + name.replace('"', '""') + '"'


def sql_engine(dialect, select, table=TABLE, scores_every=1, most_nodes=1000):
    """`select(query, table, rows)` gives the names and the rows of a query's result.

    The query for the label alone is run for every case, and that for all outputs for one case in
    `scores_every`, if its tree has at most `most_nodes`: some engines plan a long query slowly.
    """

    def export(tree):
        return tree, id3.to_sql(tree, table=table, dialect=dialect)

    def added(query, data, case):
        names, rows = select(query, data, case.rows)
        assert [row[0] for row in rows] == list(range(data.num_rows))
        return names[data.num_columns :], [row[data.num_columns :] for row in rows]

    def score(at, job):
        (tree, query), case = job
        data = arrow(case)
        names, labels = added(query, data, case)
        assert names == ["prediction"]
        scoring = partial(id3.to_sql, tree, table=table, dialect=dialect, outputs=OUTPUTS)
        if dialect in case.labels_only:
            with pytest.raises(id3.ExportError):
                scoring()
        if dialect in case.labels_only or at % scores_every or id3.size(tree).nodes > most_nodes:
            return [Answer(*row) for row in labels]
        names, rows = added(scoring(), data, case)
        classes = list(map(named, labels_of(tree)))
        assert names == ["prediction", *(f"probability({c})" for c in classes), "node", "reason"]
        assert repr([tuple(row[:1]) for row in rows]) == repr(list(map(tuple, labels)))
        return [
            Answer(label, dict(zip(classes, shares, strict=True)), node, reason)
            for label, *shares, node, reason in rows
        ]

    return Engine(export, lambda jobs: list(starmap(score, enumerate(jobs))), select)


def fetched(cursor):
    return [column[0] for column in cursor.description], cursor.fetchall()


def _rows(table):
    """Without their times, which Python may not be able to hold in the session's zone."""
    nothing = [None] * table.num_rows
    columns = (nothing if pa.types.is_temporal(c.type) else c.to_pylist() for c in table.columns)
    return list(zip(*columns, strict=True))


@contextmanager
def sqlite(absent, folder):
    def select(query, data, rows):
        with closing(sqlite3.connect(":memory:")) as db:
            db.execute(
                f"CREATE TABLE {quoted(TABLE)} ({', '.join(map(quoted, data.column_names))})"
            )
            db.executemany(
                f"INSERT INTO {quoted(TABLE)} VALUES ({', '.join('?' * data.num_columns)})",
                (
                    [at, *map(normalise_cell, row.values())]
                    for at, row in enumerate(with_iso_times(rows))
                ),
            )
            return fetched(db.execute(f"SELECT * FROM (SELECT * FROM ({query}))"))

    yield sql_engine("sqlite", select, f"main.{TABLE}", most_nodes=15_000)


@contextmanager
def duckdb(absent, folder):
    """Reads Parquet, whose statistics leave out NaN and mislead DuckDB's optimiser."""
    needs(absent, module="duckdb")
    import duckdb

    def select(query, data, rows):
        pq.write_table(data, folder / "rows.parquet")
        db.read_parquet(str(folder / "rows.parquet")).create_view(TABLE)
        result = db.sql(query).to_arrow_table()
        return result.column_names, _rows(result)

    with duckdb.connect(config={"threads": 1}) as db:
        db.execute(f"SET TimeZone = '{ZONE}'")
        yield sql_engine("duckdb", select, ("memory", "main", TABLE))


@contextmanager
def postgres(absent, folder):
    needs(absent, module="psycopg")
    if "ID3_TEST_POSTGRES" not in os.environ:
        absent("needs ID3_TEST_POSTGRES, the connection string of a server; see .ci/engines")
    import psycopg

    types = {"string": "text", "double": "float8", "float": "float4", "int64": "int8"}
    types |= {"date32[day]": "date", "timestamp[us]": "timestamp"}
    types |= {"timestamp[us, tz=UTC]": "timestamptz"}

    def select(query, data, rows):
        declared = (
            f"{quoted(f.name)} {types.get(str(f.type), str(f.type).replace('128', ''))}"
            for f in data.schema
        )
        with db.transaction(force_rollback=True), db.cursor() as cursor:
            cursor.execute(f"CREATE TEMPORARY TABLE {quoted(TABLE)} ({', '.join(declared)})")
            with cursor.copy(f"COPY {quoted(TABLE)} FROM STDIN") as copy:
                for row in data.to_pylist():
                    copy.write_row(list(row.values()))
            return fetched(cursor.execute(query))

    with psycopg.connect(os.environ["ID3_TEST_POSTGRES"]) as db:
        db.execute(f"SET TimeZone = '{ZONE}'")
        db.execute("SET jit = off")  # compiling a large tree takes far longer than running it
        yield sql_engine("postgres", select, f"pg_temp.{TABLE}")


@contextmanager
def spark(absent, folder):
    needs(absent, module="pyspark", program="java")
    from pyspark.sql import SparkSession

    def select(query, data, rows):
        path = folder / f"{len(list(folder.iterdir()))}.parquet"
        pq.write_table(data.rename_columns([f"c{at}" for at in range(data.num_columns)]), path)
        session.read.parquet(str(path)).toDF(*data.column_names).createOrReplaceTempView(TABLE)
        result = session.sql(query)
        return result.columns, _rows(result.toArrow())

    options = {
        "spark.master": "local[1]",
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.log.level": "OFF",
        "spark.sql.session.timeZone": ZONE,
        "spark.sql.warehouse.dir": str(folder / "warehouse"),
    }
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        session = SparkSession.builder.config(map=options).getOrCreate()
    with session:
        yield sql_engine("spark", select, scores_every=7, most_nodes=500)


def pmml_engine(module):
    @contextmanager
    def start(absent, folder):
        needs(absent, module=module, program="java")

        def score(jobs):
            given = [
                (document, [_as_float64(row) for row in with_iso_times(case.rows)])
                for document, case in jobs
            ]
            (folder / "jobs").write_bytes(pickle.dumps(given))
            command = [sys.executable, HERE / "pmml_readers.py", module, folder / "jobs"]
            subprocess.run(command, check=True)
            return [
                list(starmap(Answer, rows)) for rows in pickle.loads((folder / "jobs").read_bytes())
            ]

        yield Engine(id3.to_pmml, score)

    return start


def _as_float64(row):
    kept = (str, bool, type(None))
    return {name: cell if isinstance(cell, kept) else float(cell) for name, cell in row.items()}


@contextmanager
def onnx(absent, folder):
    needs(absent, module="onnxruntime")
    import onnx
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1

    def score(model, case):
        onnx.checker.check_model(model, full_check=True)
        session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
        about = session.get_modelmeta().custom_metadata_map
        feed = {}
        for column in session.get_inputs():
            cells = [row[column.name] for row in case.rows]
            if column.type == "tensor(string)":
                feed[column.name] = np.array(
                    [about["missing"] if c is None else c for c in cells], object
                )
            elif column.name in (times := json.loads(about["times"])):
                start = datetime.fromisoformat(times[column.name].split("microseconds since ")[1])
                feed[column.name] = np.array([_microseconds(c, start) for c in cells], np.float64)
            else:
                feed[column.name] = np.array(cells, np.float64)
        labels, table = (output.tolist() for output in session.run(None, feed))
        classes = json.loads(about["labels"])
        return [
            Answer(label, dict(zip(classes, shares, strict=True)))
            for label, shares in zip(labels, table, strict=True)
        ]

    yield Engine(id3.to_onnx, each(score))


def _microseconds(cell, start):
    return cell and (_as_datetime(normalise_cell(cell)) - start) // timedelta(microseconds=1)


def python_module(source):
    module = ModuleType("exported")
    exec(source.encode(), vars(module))
    return module


@contextmanager
def python(absent, folder):
    def score(source, case):
        module = python_module(source)
        functions = module.predict, module.probabilities, module.node, module.reason
        return [Answer(*(function(row) for function in functions)) for row in case.rows]

    yield Engine(id3.to_python, each(score))


@contextmanager
def node(absent, folder):
    needs(absent, program="node")

    def score(jobs):
        given = []
        for at, (source, case) in enumerate(jobs):
            (folder / f"{at}.mjs").write_text(source, encoding="utf-8")
            rows = with_iso_times(case.rows)
            given.append([{name: _tagged(cell) for name, cell in row.items()} for row in rows])
        done = subprocess.run(
            ["node", HERE / "score.mjs", folder],
            input=json.dumps(given).encode(),
            stdout=subprocess.PIPE,
            env=os.environ | {"TZ": ZONE},
            check=True,
        )
        return [list(map(_from_javascript, rows)) for rows in json.loads(done.stdout)]

    yield Engine(id3.to_javascript, score)


def _from_javascript(answer):
    if answer is None:
        return Answer(None)
    kind, label, shares, node, reason = answer
    read = {"string": str, "boolean": "true".__eq__, "number": float, "bigint": int}[kind]
    return Answer(read(label), {read(key): share for key, share in shares.items()}, node, reason)


def _tagged(cell):
    """A cell in a form that JSON carries exactly."""
    if cell is None or isinstance(cell, str | bool):
        return cell
    if isinstance(cell, int) and abs(cell) >= 2**53:
        return ["bigint", str(cell)]
    return ["number", json.dumps(float(cell))]


ENGINES = {
    "python": python,
    "sqlite": sqlite,
    "duckdb": duckdb,
    "onnx": onnx,
    "node": node,
    "postgres": postgres,
    "pypmml": pmml_engine("pypmml"),
    "jpmml": pmml_engine("jpmml_evaluator"),
    "spark": spark,
}
