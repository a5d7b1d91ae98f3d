"""A Parquet file as sheets. Its columns have types, so they are read as a frame's are."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import IO, Any, cast

import attrs
import numpy as np

from id3.data.source import as_table
from id3.data.table import CodedColumn, OnDemand, coded
from id3.errors import DataError, ID3Error, missing_extra
from id3.files.layout import SAMPLE_ROWS, Layout, declared_layout
from id3.files.options import FileOptions
from id3.files.sheet import Sheet
from id3.wording import short_repr

_FOR_TEXT = "encoding separator header names quotes keep_case skip_lines keep_rows sheet"


def open_parquet(file: IO[bytes], options: FileOptions) -> Any:
    """A Parquet file, of which only the description is read yet."""
    options.refuse("a Parquet file", "decimal", *_FOR_TEXT.split())
    try:
        import pyarrow.parquet
    except ImportError:
        raise missing_extra("Reading Parquet", "parquet") from None
    with _reading():
        return pyarrow.parquet.ParquetFile(file, buffer_size=1 << 16, pre_buffer=False)


def parquet_layout(file: Any, options: FileOptions) -> Layout:
    """The layout of a file. The index of a pandas frame is left out, as it is of the frame."""
    with _reading():
        schema = file.schema_arrow
        index = (schema.pandas_metadata or {}).get("index_columns", ())
        first = next(file.iter_batches(SAMPLE_ROWS, use_threads=False), None)
        sample = [
            _texts(first.column(at)).values if first and "string" in str(field.type) else ()
            for at, field in enumerate(schema)
        ]
    if not schema.names:
        raise DataError("the Parquet file has no columns")
    return attrs.evolve(
        declared_layout("parquet", 1, schema.names, [], options),
        sample=tuple(sample),
        kinds={at: "ignore" for at, name in enumerate(schema.names) if name in index},
    )


def parquet_sheets(file: Any, layout: Layout, cells: int | None) -> Iterator[Sheet]:
    """The rows, about so many cells at a time or all at once. A row's number is its line."""
    done = 0
    with _reading():
        if cells is None or not file.metadata.num_rows:
            batches = iter([file.read(use_threads=False)])
        else:
            batches = file.iter_batches(max(1, cells // len(layout.names)), use_threads=False)
    while True:
        with _reading():
            if (batch := next(batches, None)) is None:
                return
            batch.validate(full=True)
        yield _sheet(batch, layout, done)
        done += batch.num_rows


def _sheet(batch: Any, layout: Layout, done: int) -> Sheet:
    texts = OnDemand(batch.num_columns, cache(lambda at: _texts(batch.column(at))))
    lines = np.arange(done, done + batch.num_rows) + 1
    stored = as_table(batch).kept().columns
    return Sheet(layout, lines, cast("Sequence[CodedColumn]", texts), stored=stored)


def _texts(array: Any) -> CodedColumn:
    """A column as text, in which missing is blank."""
    import pyarrow as pa

    with _reading():
        try:
            texts = array.cast(pa.large_string()).fill_null("").to_pylist()
        except pa.ArrowException:  # lists, records, bytes and the like
            texts = ["" if value is None else str(value) for value in array.to_pylist()]
    column = coded(texts)
    if pa.types.is_boolean(array.type):
        return CodedColumn(column.codes, tuple(map(str.upper, column.values)))
    return column


@contextmanager
def _reading() -> Iterator[None]:
    """Take any failure of the library as damage."""
    try:
        yield
    except ID3Error:
        raise
    except Exception as error:
        raise DataError(f"the Parquet file cannot be read: {short_repr(str(error))}") from None
