"""A column as ranks into its distinct values, checked and in order."""

from collections.abc import Callable
from enum import Enum
from typing import Any

import attrs
import numpy as np

from id3.arrays import Ints, narrowest
from id3.data.table import ABSENT, CodedColumn, Column, NumberColumn
from id3.errors import ColumnError, DataError, DataTypeError
from id3.tree.values import as_float, label_order, mixed_pair, normalise_cell, normalise_label
from id3.wording import short_repr


@attrs.frozen(eq=False)
class RankedColumn:
    """A column whose row `i` holds `values[codes[i]]`; the code `len(values)` is missing.

    The values are distinct, ascending and all in use: an array of numbers, or a list.
    """

    codes: Ints
    values: Any
    has_missing: bool


def ranked_cells(column: Column, what: str, rows: Ints | None) -> RankedColumn:
    """The cells of `rows`, or of all rows. `what` names the column in errors."""
    if isinstance(column, NumberColumn):
        return _ranked_numbers(column.array if rows is None else column.array[rows])
    return _ranked(column, what, rows, normalise_cell)


def ranked_labels(column: Column, what: str, rows: Ints | None) -> RankedColumn:
    """The same for labels, whose values come as a list and keep their types."""
    column = coded_numbers(column) if isinstance(column, NumberColumn) else column
    return _ranked(column, what, rows, normalise_label)


def coded_numbers(column: NumberColumn) -> CodedColumn:
    """Numbers as codes into their distinct values."""
    found = _ranked_numbers(column.array)
    return CodedColumn(found.codes, (*found.values.tolist(), None))


def _ranked_numbers(array: Any) -> RankedColumn:
    array = np.ascontiguousarray(array, np.float64 if array.dtype.kind == "f" else None)
    if len(array) > 1000 and (found := _ranked_small_integers(array)):
        return found
    has_missing = array.dtype.kind == "f" and bool((missing := np.isnan(array)).any())
    present = (~missing).nonzero()[0] if has_missing else slice(None)
    order = array[present].argsort()
    ascending = array[present].take(order)
    new = np.empty(len(ascending), bool)
    new[:1] = True
    np.not_equal(ascending[1:], ascending[:-1], out=new[1:])
    values = ascending.compress(new)
    new[:1] = False
    codes = np.full(len(array), len(values), narrowest(len(values)))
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
    if len(types) > 1 and (mix := mixed_pair(present)):
        first, odd = (next(code for code in cells if cells[code] is cell) for cell in mix)
        raise DataTypeError(
            f"{what} mixes types: {place(first)} has {short_repr(mix[0])} and {place(odd)} has "
            f"{short_repr(mix[1])}; convert them to one type"
        )
    if read is normalise_label and types == {int, float}:
        present = list(map(as_float, present))
        cells = dict(zip(cells, present, strict=True))
    enums = present and isinstance(present[0], Enum)
    values = sorted(set(present), key=label_order if enums else None)
    rank = dict(zip([*values, None], range(len(values) + 1), strict=True))
    lookup = np.zeros(len(column.values), narrowest(len(values)))
    lookup[list(cells)] = list(map(rank.__getitem__, cells.values()))
    return RankedColumn(lookup.take(codes), values, len(present) < len(cells))
