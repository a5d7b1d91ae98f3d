"""Arrays and frames into a table, column by column: NumPy, pandas, polars and Arrow.

Each library encodes its own text, several times faster than a common layer over them would.
None of them is imported until one of its objects arrives.
"""

from collections.abc import Callable
from functools import cache
from importlib.util import find_spec
from inspect import iscoroutinefunction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from id3.data.rows import from_cursor
from id3.data.table import (
    CodedColumn,
    Column,
    DataTable,
    NumberColumn,
    OnDemand,
    column,
    concatenated,
    time_column,
    with_times,
)
from id3.errors import DataError, DataTypeError, MissingDependencyError
from id3.tree.rows import column_names

_CELLS_AT_ONCE = 50_000  # about as many as stay in cache


def from_frame(frame: Any) -> DataTable | None:
    """An array, a frame, an Arrow stream or a cursor as a table; None for anything else."""
    if isinstance(frame, np.ndarray):
        return _from_array(frame)
    if _is(frame, "pandas", "DataFrame"):
        return _table(column_names(list(frame.columns)), frame.shape, lambda at: frame.iloc[:, at])
    if _is(frame, "polars", "LazyFrame"):
        return from_frame(frame.collect())
    if _is(frame, "polars", "DataFrame"):
        return _table(tuple(frame.columns), frame.shape, frame.to_series)
    if _is(frame, "pyarrow", "Table", "RecordBatch"):
        return _table(tuple(frame.column_names), frame.shape, frame.column)
    is_stream = hasattr(frame, "__arrow_c_stream__") and not _is_series(frame)
    if is_stream and find_spec("pyarrow"):
        import pyarrow as pa

        return from_frame(pa.RecordBatchReader.from_stream(frame).read_all())
    if _is_cursor(frame):  # a DuckDB relation is one too
        return from_cursor(frame)
    if is_stream:
        raise MissingDependencyError(
            f"reading a {type(frame).__name__} needs pyarrow; run: python -m pip install pyarrow"
        )
    return None


def _is_series(thing: object) -> bool:
    """These are Arrow streams too, but their items are the rows."""
    return any(
        _is(thing, name, "Series", "ChunkedArray") for name in ("pandas", "polars", "pyarrow")
    )


def _is_cursor(thing: Any) -> bool:
    fetch = getattr(thing, "fetchall", None)
    return callable(fetch) and not iscoroutinefunction(fetch) and hasattr(thing, "description")


def from_series(series: Any, what: str) -> Column | None:
    """A one-dimensional array or a series as a column; None for anything else."""
    if isinstance(series, np.ndarray):
        if series.ndim != 1:
            raise DataError(f"{what} must have one dimension, but its shape is {series.shape}")
        found = _numpy(series, what)
    elif _is(series, "pandas", "Series", "Index", "ExtensionArray"):
        found = _pandas(series, what)
    elif _is(series, "polars", "Series"):
        found = _polars(series, what)
    elif _is(series, "pyarrow", "Array", "ChunkedArray"):
        found = _arrow(series, what)
    else:
        return None
    if found is None:
        dtype = series.dtype if hasattr(series, "dtype") else series.type
        raise DataTypeError(
            f"{what} has the dtype {dtype}, but a tree can use only text, numbers, bools and "
            "dates; convert it, drop it, or give it the kind 'ignore'"
        )
    return found


def _is(thing: object, library: str, *classes: str) -> bool:
    return any(
        base.__name__ in classes and base.__module__.partition(".")[0] == library
        for base in type(thing).__mro__
    )


def _table(names: tuple[str, ...] | None, shape: Any, series: Callable[[int], Any]) -> DataTable:
    def read(at: int) -> Any:
        return from_series(series(at), f"column {names[at] if names else at!r}")

    return DataTable(names, OnDemand(shape[1], read), shape[0])


def _from_array(array: NDArray[Any]) -> DataTable | None:
    if array.ndim == 1 and (names := array.dtype.names):
        return _table(names, (len(array), len(names)), lambda at: array[names[at]])
    if array.ndim == 1 and (array.dtype == object or not array.size):
        return None  # its items are the rows
    if array.ndim != 2:
        raise DataError(
            f"an array of rows must have two dimensions, but its shape is {array.shape}; "
            "use reshape(-1, 1) for one column, or reshape(1, -1) for one row"
        )
    grid = array if np.ma.isMaskedArray(array) else np.asarray(array)
    if type(grid) is np.ndarray and grid.dtype.kind == "i" and grid.size > _CELLS_AT_ONCE:
        narrow = cache(lambda: _narrow_columns(grid))
        return _table(None, grid.shape, lambda at: narrow()[at])
    return _table(None, grid.shape, lambda at: grid[:, at])


def _narrow_columns(grid: NDArray[Any]) -> NDArray[Any]:
    """The columns of a table of small codes, in one pass over it and not one for each column."""
    columns, step = np.empty(grid.shape[::-1], np.int8), _CELLS_AT_ONCE // grid.shape[1] + 1
    for start in range(0, len(grid), step):
        block = grid[start : start + step]
        if not -128 <= block.min() <= block.max() < 128:
            return grid.T
        columns[:, start : start + step] = block.astype(np.int8).T
    return columns


def _numpy(array: NDArray[Any], what: str) -> Column | None:
    if array.dtype.kind not in "biufMOUT":
        return None
    if array.dtype.kind == "M":
        return time_column(np.ma.filled(array, np.datetime64("NaT", "s")), what)
    if array.dtype.kind in "OUT" or np.ma.isMaskedArray(array):
        return with_times(column(array.tolist()))
    if array.dtype.kind == "b":
        return CodedColumn(array.astype(np.uint8), (False, True))
    return NumberColumn(array)


def _pandas(series: Any, what: str) -> Column | None:
    import pandas as pd

    dtype = series.dtype
    if isinstance(dtype, np.dtype):
        return _numpy(series.to_numpy(), what)
    if isinstance(dtype, pd.ArrowDtype):
        return _arrow(pd.array(series).__arrow_array__(), what)
    if isinstance(dtype, pd.DatetimeTZDtype):
        return time_column(pd.DatetimeIndex(series).tz_convert(None).to_numpy(), what, zoned=True)
    if dtype.kind == "f":
        return NumberColumn(series.to_numpy(np.float64, na_value=np.nan))
    categorical = isinstance(dtype, pd.CategoricalDtype)
    if not (categorical or dtype.kind in "biu" or isinstance(dtype, pd.StringDtype)):
        return None
    codes, values = series.factorize()  # -1 is missing
    order = tuple(dtype.categories.tolist()) if categorical and dtype.ordered else ()
    return CodedColumn(codes + 1, (None, *values.tolist()), categorical, order)


def _polars(series: Any, what: str) -> Column | None:
    import polars as pl

    dtype = series.dtype
    if dtype.is_float() or (
        dtype.is_integer() and "128" not in str(dtype) and not series.has_nulls()
    ):
        return _numpy(series.to_numpy(), what)
    if dtype in (pl.Date, pl.Datetime):
        return time_column(series.to_numpy(), what, zoned=bool(getattr(dtype, "time_zone", None)))
    if dtype in (pl.String, pl.Categorical, pl.Enum):
        text = series.cast(pl.String)
        values = text.unique().drop_nulls()
        codes = text.cast(pl.Enum(values)).to_physical().cast(pl.Int32).fill_null(len(values))
        order = tuple(dtype.categories) if dtype == pl.Enum else ()
        return CodedColumn(codes.to_numpy(), (*values.to_list(), None), dtype != pl.String, order)
    if dtype.is_numeric() or dtype in (pl.Boolean, pl.Null, pl.Object):
        return column(series.to_list())
    return None


def _arrow(array: Any, what: str) -> Column | None:
    import pyarrow as pa

    kind = array.type
    if pa.types.is_floating(kind) or (pa.types.is_integer(kind) and not array.null_count):
        return _numpy(array.to_numpy(zero_copy_only=False), what)
    if pa.types.is_date(kind) or pa.types.is_timestamp(kind):
        times = array.cast(pa.date32()) if pa.types.is_date(kind) else array
        zoned = bool(getattr(kind, "tz", None))
        return time_column(times.to_numpy(zero_copy_only=False), what, zoned=zoned)
    held = kind.value_type if pa.types.is_dictionary(kind) else kind
    if pa.types.is_temporal(kind) or pa.types.is_nested(held):
        return None
    if (
        pa.types.is_null(kind)
        or pa.types.is_decimal(kind)
        or isinstance(kind, pa.BaseExtensionType)
    ):
        return column(_arrow_values(array))
    if not pa.types.is_dictionary(kind):
        encoded = array.dictionary_encode()  # all chunks then share one dictionary
        chunked = isinstance(encoded, pa.ChunkedArray)
        return _arrow_codes(encoded.combine_chunks() if chunked else encoded)
    chunks = getattr(array, "chunks", [array]) or [array.combine_chunks()]
    found = concatenated(list(map(_arrow_codes, chunks)))
    levels = dict.fromkeys(found.values if kind.ordered else ())
    return CodedColumn(found.codes, found.values, True, tuple(x for x in levels if x is not None))


def _arrow_codes(array: Any) -> CodedColumn:
    values = _arrow_values(array.dictionary)
    codes = array.indices.cast("int32").fill_null(len(values))
    return CodedColumn(codes.to_numpy(), (*values, None))


def _arrow_values(array: Any) -> list[Any]:
    """Arrow would give pandas' periods and intervals as the bare numbers that store them."""
    of_pandas = getattr(array.type, "extension_name", "").startswith("pandas.")
    return list(array.to_pandas() if of_pandas else array.to_pylist())
