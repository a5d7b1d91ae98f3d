"""Columns that a file stores with their types, as Parquet does. Each is used as a frame's is."""

import attrs
import numpy as np

from id3.arrays import Floats
from id3.data.ranks import coded_numbers
from id3.data.table import CodedColumn, Column, NumberColumn
from id3.errors import DataError
from id3.files.sheet import Sheet
from id3.files.values import missing_numbers
from id3.tree.features import Domain
from id3.tree.schema import Kind
from id3.tree.times import TIME_TYPES
from id3.tree.values import ValueType, normalise_cell, value_type
from id3.wording import short_repr


def stored_to_learn(sheet: Sheet, at: int, kind: Kind | None) -> Column | None:
    """A stored column, unless the `kind` that it is given has to be read from its text."""
    column = _stored(sheet, at)
    holds = None if column is None or kind is None else _holds(column)
    by_text = holds in TIME_TYPES if kind == "categorical" else holds == "text"
    return None if by_text else column


def stored_for_tree(sheet: Sheet, at: int, known: Domain) -> Column | None:
    """A stored column, unless it has to be read from its text to be what the tree knows."""
    if (column := _stored(sheet, at)) is None:
        return None
    holds = _holds(column)
    if holds == "text" and (known.type not in ("text", None) or known.info.order):
        return None
    if holds in TIME_TYPES and known.type == "text":
        return None
    if known.info.unit == "%" and holds == "numbers":
        numbers = column.array if isinstance(column, NumberColumn) else _floats(column)
        if (large := np.abs(numbers) > 1).any():
            raise DataError(
                f"line {sheet.lines[large.argmax()]}, column {short_repr(known.name)}: the tree "
                f"knows percentages here, so {numbers[large.argmax()]:g} is ambiguous. Store 12% "
                "as 0.12, or as text"
            )
    return column


def _floats(column: CodedColumn) -> Floats:
    return np.array(column.values, np.float64)[column.codes]


def stored_label(sheet: Sheet, at: int, known: ValueType | type | None) -> Column | None:
    """A stored column of labels, unless they are dates or not of the type that is `known`."""
    column = _stored(sheet, at)
    holds = None if column is None else _holds(column)
    return None if holds in TIME_TYPES or known not in (None, holds) else column


def _stored(sheet: Sheet, at: int) -> Column | None:
    """A stored column, with gaps for the user's markers."""
    if sheet.stored is None:
        return None
    column, markers = sheet.stored[at], sheet.layout.options.missing
    if not markers:
        return column
    numbers = missing_numbers(sheet.layout)
    if isinstance(column, NumberColumn):
        gaps = sheet.cells(at).holding([""]) if column.time else np.isin(column.array, numbers)
        if not gaps.any():
            return column
        if column.array.dtype.kind == "f":
            return attrs.evolve(column, array=np.where(gaps, np.nan, column.array))
        column = coded_numbers(column)
    gone = {*markers, *numbers}
    values = tuple(None if v in gone and type(v) is not bool else v for v in column.values)
    return attrs.evolve(
        column, values=values, order=tuple(v for v in column.order if v not in gone)
    )


def _holds(column: Column) -> ValueType | None:
    if isinstance(column, NumberColumn):
        return column.time or "numbers"
    cells = (cell for cell in map(normalise_cell, column.values) if cell is not None)
    return next(map(value_type, cells), None)
