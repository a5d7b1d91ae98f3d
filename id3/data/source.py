"""The one way in: any data gives a table, and a source gives its label and notices too."""

import os
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence, Set, Sized
from typing import Any, Protocol, TypeAlias

import attrs

from id3.data.frames import from_frame, from_series
from id3.data.notices import Notice as Notice, warn as warn
from id3.data.roles import Roles
from id3.data.rows import from_rows
from id3.data.table import Column, DataTable, OnDemand, column, with_times
from id3.errors import DataError, DataTypeError
from id3.tree.nodes import Tree
from id3.tree.rows import Row, check_distinct as check_distinct, is_pydantic
from id3.tree.schema import ColumnInfo, FileInfo
from id3.wording import short_repr


@attrs.frozen(eq=False)
class SourceTable:
    """What a source gives.

    A source that needs the label or the weights in order to read its cells hands them back here.
    For any other, they are looked up in the table.
    """

    table: DataTable
    label: str | None = None  # its column's name in the table
    weight_columns: Mapping[str, Column] = attrs.field(factory=dict)  # keyed as in `Roles`
    notices: tuple[Notice, ...] = ()
    file: FileInfo | None = None  # how a file was written, for the schema
    columns: Mapping[str, ColumnInfo] = attrs.field(factory=dict)  # their date orders and units


class Source(ABC):
    """Data that is read only when its use is known, such as a file."""

    @abstractmethod
    def read(self, roles: Roles, tree: Tree[Any] | None) -> SourceTable:
        """The cells as the types, spellings and names that `tree` knows; without one, inferred."""


class Frame(Protocol):
    """A table of another library, whether it is in memory or yet to be computed."""

    @property
    def columns(self) -> object: ...


class _ArrowStream(Protocol):
    def __arrow_c_stream__(self, requested_schema: Any = ..., /) -> object: ...


class _Cursor(Protocol):
    def fetchall(self) -> Iterable[object]: ...


ColumnValues: TypeAlias = Iterable[object] | Frame
"""One value for each row: a list, an array, a series, or a frame of one column."""

Rows: TypeAlias = Iterable[Row] | Mapping[str, object] | Frame | _ArrowStream | _Cursor | Source
"""Many rows, in any of the forms that are taken."""


def read_rows(rows: Rows, roles: Roles, tree: Tree[Any] | None) -> SourceTable:
    """Any data as a table, with the names that it brings. Each notice becomes a warning."""
    if not isinstance(rows, Source):
        return SourceTable(as_table(rows, roles.names))
    found = rows.read(roles, tree)
    warn(found.notices)
    return found


def as_table(rows: object, names: Sequence[str] | None = None) -> DataTable:
    """Data in memory as a table. `names` is for positional rows that stand among named ones."""
    if isinstance(rows, DataTable):
        return rows
    table = from_frame(rows) if type(rows) is not list else None
    if table is None and isinstance(rows, Mapping):
        table = _from_columns(rows)
    if table is None:
        if isinstance(rows, str | bytes) or is_pydantic(rows) or not isinstance(rows, Iterable):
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
    return with_times(column(list(_cells(cells, what))))


def _cells(cells: object, what: str) -> Any:
    """A column's cells in a form that has a length."""
    if isinstance(cells, str | bytes | Mapping | Set) or not isinstance(cells, Iterable):
        raise DataTypeError(f"{what} must hold one value for each row, but got {short_repr(cells)}")
    return cells if isinstance(cells, Sized) else list(cells)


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
