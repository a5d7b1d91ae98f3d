"""The one door through which every kind of data becomes a table."""

import os
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence, Set, Sized
from typing import Any

from id3.data.columns import column
from id3.data.frames import from_frame, from_series
from id3.data.rows import from_rows
from id3.data.table import Column, DataTable, OnDemand, Source
from id3.errors import DataError, DataTypeError
from id3.tree.nodes import Tree
from id3.wording import short_repr


def as_table(
    rows: object, names: Sequence[str] | None = None, tree: Tree[Any] | None = None
) -> DataTable:
    """Data as a table, with the names that it brings. A `Source` is read as `tree` knows it."""
    if isinstance(rows, DataTable):
        return rows
    if isinstance(rows, Source):
        return rows.table(tree)
    table = from_frame(rows) if type(rows) is not list else None
    if table is None and isinstance(rows, Mapping):
        table = _from_columns(rows)
    if table is None:
        if isinstance(rows, str | bytes) or not isinstance(rows, Iterable):
            hint = "; for a file, use id3.read_csv" if isinstance(rows, str | os.PathLike) else ""
            raise DataTypeError(
                f"expected rows, a frame or an array, but got {short_repr(rows)}{hint}"
            )
        table = from_rows(rows, names)
    if table.names is not None:
        check_distinct(table.names)
    return table


def as_column(cells: object, what: str) -> Column:
    """A series, an array or a list as a column. `what` names it in errors."""
    if (found := from_series(cells, what)) is not None:
        return found
    if (frame := from_frame(cells)) is not None:
        if len(frame.columns) != 1:
            raise DataError(f"{what} must be one column, but has {len(frame.columns)}")
        return frame.columns[0]
    return column(list(_cells(cells, what)))


def _cells(cells: object, what: str) -> Any:
    """A column's cells in a form that has a length."""
    if isinstance(cells, str | bytes | Mapping | Set) or not isinstance(cells, Iterable):
        raise DataTypeError(f"{what} must hold one value for each row, but got {short_repr(cells)}")
    return cells if isinstance(cells, Sized) else list(cells)


def check_distinct(names: Sequence[str], hint: str = "") -> None:
    """Refuse two columns of one name."""
    if len(set(names)) < len(names):
        [(name, times)] = Counter(names).most_common(1)
        raise DataError(
            f"{times} columns are named {short_repr(name)}{hint or '; rename all but one'}"
        )


def _from_columns(given: Mapping[Any, Any]) -> DataTable:
    places = [f"column {short_repr(name)}" for name in given]
    columns = list(map(_cells, given.values(), places))
    lengths = dict(zip(given, map(len, columns), strict=True))
    if len(set(lengths.values())) > 1:
        raise DataError(
            f"columns must be of one length, but their lengths are {short_repr(lengths)}"
        )
    read = OnDemand(len(columns), lambda at: as_column(columns[at], places[at]))
    return DataTable(tuple(given), read, max(lengths.values(), default=0))
