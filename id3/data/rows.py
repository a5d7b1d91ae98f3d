"""Python rows into a table: tuples, lists, mappings and records, and those of a cursor."""

from collections.abc import Iterable, Mapping, Sequence
from functools import reduce
from itertools import chain
from operator import attrgetter, itemgetter
from typing import Any

from id3.data.table import ABSENT, Column, DataTable, column, feature_column, joined, with_times
from id3.errors import DataError, DataTypeError
from id3.tree.rows import by_name
from id3.wording import short_repr

_CELLS_AT_ONCE = 40_000  # a block this size stays in cache while it is read column by column


def from_rows(given: Iterable[Any], names: Sequence[str] | None) -> DataTable:
    """Rows as a table. `names` serves only to read positional rows that stand among named ones."""
    rows = given if isinstance(given, list | tuple) else list(map(_as_it_is_now, given))
    types = set(map(type, rows))
    if types <= {tuple, list}:
        return _positional(rows, None)
    if types == {dict}:
        return _named(rows)
    if all(issubclass(kind, Sequence) and hasattr(kind, "_fields") for kind in types):
        fields, *others = set(map(attrgetter("_fields"), rows))
        if not others:
            return _positional(rows, fields)
    views = [_view(row, at) for at, row in enumerate(rows)]
    if all(view is None for view in views):
        return _positional(rows, None)
    names = names or tuple(next(view for view in views if view is not None))
    for at, view in enumerate(views):
        if view is None:
            _check_width(rows[at], at, len(names))
            views[at] = dict(zip(names, rows[at], strict=True))
    return _named(views)


def from_cursor(cursor: Any) -> DataTable:
    """The rows that a DB-API cursor has left, under the names in its query."""
    if cursor.description is None:
        raise DataError("the cursor has no result; execute a query that returns rows first")
    names, rows = tuple(each[0] for each in cursor.description), cursor.fetchall()
    try:
        named = bool(rows) and by_name(rows[0]) is not None
    except DataTypeError:
        if len(names) > 1:
            raise
        return _positional(list(zip(rows)), names)  # its row factory gives the bare cell
    if named and not isinstance(rows[0], Sequence):
        return from_rows(rows, names)  # its row factory makes mappings or records
    return _positional(rows, names)


def _as_it_is_now(row: Any) -> Any:
    """A row that stays as it is, though its iterator may refill the object for the next."""
    if isinstance(row, tuple) or hasattr(type(row), "_fields"):
        return row
    try:
        named = by_name(row)
    except DataTypeError:
        return row  # to be refused with its number
    return tuple(row) if named is None else dict(named)


def _view(row: object, at: int) -> Any:
    try:
        return by_name(row)
    except DataTypeError as error:
        raise DataTypeError(f"row {at}: {error}") from None


def _named(rows: Sequence[Mapping[Any, Any]]) -> DataTable:
    """Mappings as a table with every key that any of them has."""
    keys = tuple(rows[0])
    if len(keys) > 1 and set(map(type, rows)) == {dict} and set(map(len, rows)) == {len(keys)}:
        try:
            return _positional(list(map(itemgetter(*keys), rows)), keys)
        except KeyError:
            pass  # the rows differ in their keys
    keys = tuple(dict.fromkeys(chain.from_iterable(rows)))
    return _positional([[row.get(key, ABSENT) for key in keys] for row in rows], keys)


def _positional(rows: Sequence[Sequence[Any]], names: tuple[str, ...] | None) -> DataTable:
    width = len(rows[0]) if rows else 0
    if set(map(len, rows)) - {width}:
        for at, row in enumerate(rows):
            _check_width(row, at, width)
    step = max(256, _CELLS_AT_ONCE // max(width, 1))
    parts: list[list[Column]] = [[] for _ in range(width)]
    for start in range(0, len(rows), step):
        cells: list[Any] = reduce(list.__iadd__, rows[start : start + step], [])
        for at, part in enumerate(parts):
            part.append((feature_column if at < width - 1 else column)(cells[at::width]))
    return DataTable(names, tuple(with_times(joined(part)) for part in parts), len(rows))


def _check_width(row: Sequence[Any], at: int, width: int) -> None:
    if len(row) != width:
        raise DataError(
            f"row {at} has {len(row)} values where {width} are expected: {short_repr(row)}; "
            "write None for a missing value"
        )
