"""A typed user's program that passes the frames and series of other libraries."""

# mypy: disable-error-code="import-untyped"

from typing import Any, assert_type

import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa

import id3
from id3 import Tree

columns = {"outlook": ["sunny", "overcast"], "n": [2, 1], "play": ["no", "yes"]}
in_pandas, in_polars, in_arrow = pd.DataFrame(columns), pl.DataFrame(columns), pa.table(columns)

tree = assert_type(id3.fit(in_polars, weights="n"), Tree[Any])
assert_type(id3.fit(in_polars.lazy()), Tree[Any])
id3.fit(in_pandas)
id3.fit(in_arrow, weights=in_arrow["n"])
id3.fit(in_pandas[["outlook"]], labels=in_pandas["play"], weights=in_pandas["n"])
id3.fit(in_polars.drop("play"), labels=in_polars["play"], weights=in_polars["n"])
id3.gains(in_polars.drop("play"), labels=in_polars.select("play"))
id3.evaluate(tree, in_pandas)
id3.predict_many(tree, in_arrow)
id3.predict_many(tree, in_polars.lazy())
id3.predict_many(tree, in_polars.iter_rows(named=True))
id3.predict_many(tree, {"outlook": in_polars["outlook"]})
id3.predict(tree, in_pandas.iloc[0])
id3.predict(tree, in_polars.row(0, named=True))
id3.predict_many(tree, in_arrow.to_reader())
assert_type(id3.fit(duckdb.from_arrow(in_arrow)), Tree[Any])
assert_type(id3.evaluate(tree, duckdb.execute("FROM in_arrow")), id3.Evaluation[Any])
