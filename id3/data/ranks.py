"""A column as ranks into its distinct values, checked and in order."""

from collections.abc import Callable
from datetime import date, datetime
from enum import Enum
from typing import Any

import attrs
import numpy as np

from id3.arrays import Ints, narrowest
from id3.data.table import ABSENT, CodedColumn, Column, NumberColumn
from id3.errors import ColumnError, DataError, DataTypeError
from id3.tree.times import TimeType, microseconds, time_at, time_type
from id3.tree.values import (
    as_float,
    label_order,
    label_type,
    mixed_pair,
    normalise_cell,
    normalise_label,
    widest_type,
)
from id3.wording import short_repr


@attrs.frozen(eq=False)
class RankedColumn:
    """A column whose row `i` holds `values[codes[i]]`; the code `len(values)` is missing.

    The values are distinct, ascending and all in use: an array of numbers, or a list.
    """

    codes: Ints
    values: Any
    has_missing: bool
    time: TimeType | None = None  # if the numbers stand for times


def ranked_cells(column: Column, what: str, rows: Ints | None) -> RankedColumn:
    """The cells of `rows`, or of all rows. `what` names the column in errors."""
    if isinstance(column, NumberColumn):
        found = _ranked_numbers(column.array if rows is None else column.array[rows])
        return attrs.evolve(found, time=column.time) if column.time else found
    return _ranked(column, what, rows, normalise_cell)


def ranked_labels(column: Column, what: str, rows: Ints | None) -> RankedColumn:
    """The same for labels, whose values come as a list and keep their types."""
    column = coded_numbers(column) if isinstance(column, NumberColumn) else column
    return _ranked(column, what, rows, normalise_label)


def coded_numbers(column: NumberColumn) -> CodedColumn:
    """Numbers as codes into their distinct values."""
    found = _ranked_numbers(column.array)
    values = found.values.tolist()
    if column.time:
        values = [time_at(place, column.time) for place in values]
    return CodedColumn(found.codes, (*values, None))


def _ranked_numbers(array: Any) -> RankedColumn:
    array = np.ascontiguousarray(array, np.float64 if array.dtype.kind == "f" else None)
    if len(array) > 1000 and (found := _ranked_small_integers(array)):
        return found
    has_missing = array.dtype.kind == "f" and bool(np.count_nonzero(missing := np.isnan(array)))
    present = (~missing).nonzero()[0] if has_missing else slice(None)
    order = array[present].argsort()
    ascending = array[present].take(order)
    new = np.empty(len(ascending), bool)
    new[:1] = True
    np.not_equal(ascending[1:], ascending[:-1], out=new[1:])
    values = ascending.compress(new)
    new[:1] = False
    codes = np.empty(len(array), narrowest(len(values)))
    codes.fill(len(values))
    codes[present[order] if has_missing else order] = new.cumsum()  # type: ignore[index]
    return RankedColumn(codes, values, has_missing)


def _ranked_small_integers(array: Any) -> RankedColumn | None:
    """Whole numbers in a narrow range are ranked by counting them, which needs no sort."""
    low, high = array.min().item(), array.max().item()
    if not (-(2**31) < low <= high < 2**31 and high - low < len(array) and low == int(low)):
        return None
    integers = array.astype(np.intp, copy=False)
    if array.dtype.kind == "f" and (integers != array).any():
        return None
    offsets = integers - int(low) if low else integers
    used = np.zeros(int(high - low) + 1, bool)
    used[offsets] = True
    values = (used.nonzero()[0] + int(low)).astype(array.dtype)
    if len(values) == len(used):
        return RankedColumn(offsets.astype(narrowest(len(values))), values, False)
    return RankedColumn(
        (used.cumsum() - 1).astype(narrowest(len(values))).take(offsets), values, False
    )


def _ranked(
    column: CodedColumn, what: str, rows: Ints | None, read: Callable[[Any], Any]
) -> RankedColumn:
    codes = column.codes if rows is None else column.codes[rows]

    def place(code: int) -> str:
        at = int((codes == code).argmax())
        return f"row {at if rows is None else rows[at]}"

    cells: dict[int, Any] = {}
    for code in np.bincount(codes).nonzero()[0].tolist():
        value = column.values[code]
        if value is ABSENT:
            raise ColumnError(f"{place(code)} lacks {what}; give it a value, or None for missing")
        try:
            cells[code] = value if type(value) is str else read(value)
        except DataError as error:
            raise type(error)(f"{place(code)}, {what}: {error}") from None
    present = [cell for cell in cells.values() if cell is not None]
    types = set(map(type, present))
    if (len(types) > 1 or datetime in types) and (mix := mixed_pair(present, _column_type)):
        first, odd = (next(code for code in cells if cells[code] is cell) for cell in mix)
        zones = all(isinstance(cell, date) for cell in mix)
        remedy = "give all times a zone, or none" if zones else "convert them to one type"
        raise DataTypeError(
            f"{what} mixes types: {place(first)} has {short_repr(mix[0])} and {place(odd)} has "
            f"{short_repr(mix[1])}; {remedy}"
        )
    if read is normalise_label and types == {int, float}:
        present = list(map(as_float, present))
        cells = dict(zip(cells, present, strict=True))
    if present and isinstance(present[0], date):
        places = np.full(len(column.values), np.nan)
        places[list(cells)] = [np.nan if at is None else microseconds(at) for at in cells.values()]
        return attrs.evolve(_ranked_numbers(places.take(codes)), time=time_type(present[0]))
    enums = present and isinstance(present[0], Enum)
    values = sorted(set(present), key=label_order if enums else None)
    rank = dict(zip([*values, None], range(len(values) + 1), strict=True))
    lookup = np.zeros(len(column.values), narrowest(len(values)))
    lookup[list(cells)] = list(map(rank.__getitem__, cells.values()))
    return RankedColumn(lookup.take(codes), values, len(present) < len(cells))


def _column_type(cell: object) -> object:
    """What a cell may share a column with. Dates and timestamps may, but instants stand apart."""
    return widest_type(time_type(cell)) if isinstance(cell, date) else label_type(cell)
