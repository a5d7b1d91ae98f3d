"""What a cell and a label may be, and how each is ordered."""

import math
from collections.abc import Callable, Iterable
from datetime import date, datetime
from enum import Enum
from functools import lru_cache
from numbers import Complex, Number, Real
from typing import Any, Literal, TypeAlias, TypeVar

from id3.errors import DataError, DataTypeError
from id3.tree.times import TimeType, last_microsecond, microseconds, time_type
from id3.wording import short_repr

Value: TypeAlias = str | int | float | bool
Cell: TypeAlias = Value | date | None  # None is "missing"
ValueType: TypeAlias = Literal["text", "numbers", "bools", TimeType]

L = TypeVar("L")  # the type of a tree's labels


def normalise_cell(cell: Any) -> Cell:
    """The built-in value of a cell: None for NaN and `pd.NA`, an Enum's value, and so on."""
    kind = type(cell)
    if kind is float:
        return None if cell != cell else cell
    if kind is str or kind is int or kind is bool or kind is date or cell is None:
        return cell  # type: ignore[no-any-return]
    if isinstance(cell, Enum):
        return normalise_cell(cell.value)
    if isinstance(cell, str):
        return str.__str__(cell)
    if kind.__name__ in ("NAType", "NaTType", "MaskedConstant"):
        return None
    if kind.__name__ == "Interval" and kind.__module__.startswith("pandas"):  # a bin of pd.cut
        return str(cell)
    if isinstance(cell, datetime):  # pandas' has nanoseconds too, which are dropped
        return cell if kind is datetime else datetime.combine(cell.date(), cell.timetz())
    if isinstance(cell, date):
        return date(cell.year, cell.month, cell.day)
    if kind.__module__ == "numpy":
        if kind.__name__ == "datetime64":
            time = cell.item() if cell.dtype.str.endswith("[D]") else cell.astype("M8[us]").item()
            if not isinstance(time, int):  # as it is beyond the year 9999
                return normalise_cell(time)
        if getattr(cell, "shape", None) == () and cell.dtype.kind in "biuf":
            return normalise_cell(float(cell) if cell.dtype.kind == "f" else cell.item())
    elif isinstance(cell, float):
        return normalise_cell(float(cell))
    elif isinstance(cell, Real) or (isinstance(cell, Number) and not isinstance(cell, Complex)):
        return _normalise_number(cell)
    raise DataTypeError(
        f"{short_repr(cell)} is a {kind.__name__}, but a value must be text, a number, a bool, a "
        f"date or missing; convert it to one of those"
    )


def _normalise_number(number: Any) -> int | float | None:
    """A Decimal, Fraction or int subclass as an int where it is whole, else as a float."""
    if hasattr(number, "is_nan") and number.is_nan():  # float() refuses Decimal's signalling NaN
        return None
    near = as_float(number)
    if math.isfinite(near) and number == int(number):
        return int(number)
    return near


def as_float(number: float) -> float:
    """The nearest float64, which for a vast integer is infinite."""
    try:
        return float(number)
    except OverflowError:
        return math.inf if number > 0 else -math.inf


NORMALISERS = normalise_cell, _normalise_number, as_float
"""Exported Python modules carry the source of these, so they use only the standard library."""


def normalise_value(cell: object) -> Value | None:
    """The same for a label or a category, which cannot be a date."""
    if isinstance(value := normalise_cell(cell), date):
        raise DataTypeError(
            f"{short_repr(cell)} is a date, and only a threshold can test one; to make it a label "
            "or a category, convert it to text"
        )
    return value


def place_of(cell: float | date) -> float:
    """Where a number or a time stands on the line that thresholds cut."""
    return microseconds(cell) if isinstance(cell, date) else as_float(cell)


def limit_of(bound: float | date) -> float:
    """The last place on that line that is `<= bound`. A date takes in all of its day."""
    return last_microsecond(bound) if isinstance(bound, date) else as_float(bound)


def int_if_whole(value: L) -> L | int:
    """A whole float as an int, so that `1.0` and `1` are stored alike; anything else as it is."""
    return int(value) if isinstance(value, float) and value.is_integer() else value


def normalise_label(label: Any) -> Any:
    """A label as it is stored: a built-in value, or an Enum member."""
    if isinstance(label, Enum):
        if label not in _ranks(type(label)):
            raise DataTypeError(f"the label {label!r} is not a named member of its Enum")
        return label
    value = normalise_value(label)
    if value is None:
        raise DataError("a label is missing; give it a value, or leave its row out")
    return value + 0.0 if type(value) is float else value  # -0.0 and 0.0 are one label


def value_type(value: Value | date) -> ValueType:
    """What a stored value may be mixed with in one column."""
    return time_type(value) if isinstance(value, date) else _VALUE_TYPES[type(value)]


def widest_type(known: ValueType) -> ValueType:
    """The type that holds all that can be compared with these: a bool is 0 or 1, a date a time."""
    return "numbers" if known == "bools" else "timestamps" if known == "dates" else known


_VALUE_TYPES: dict[type, ValueType] = {str: "text", int: "numbers", float: "numbers", bool: "bools"}


def label_type(label: object) -> ValueType | type:
    """What a stored label may be mixed with: values of its type, or members of its own Enum."""
    return _VALUE_TYPES.get(type(label)) or type(label)


def check_type(cell: Cell, known: ValueType | None) -> None:
    """Refuse a cell that cannot be compared with values of the `known` type."""
    if cell is not None and known and widest_type(value_type(cell)) != widest_type(known):
        raise wrong_type(cell, known)


def wrong_type(cell: Cell, known: ValueType) -> DataTypeError:
    """The error for a cell that is not of the `known` type."""
    words = {"timestamps": "times without a zone", "instants": "times with a zone"}
    return DataTypeError(
        f"got {short_repr(cell)}, but the tree knows {words.get(known, known)} here; convert the "
        "value to that type"
    )


def mixed_pair(
    values: Iterable[L], type_of: Callable[[L], object] = label_type
) -> tuple[L, L] | None:
    """The first value and the first of another type, or None where all are of one type."""
    firsts: dict[object, L] = {}
    for value in values:
        firsts.setdefault(type_of(value), value)
        if len(firsts) > 1:
            first, odd = firsts.values()
            return first, odd
    return None


def label_order(label: Any) -> Any:
    """The sort key of labels: Enum members as they were defined, others by value."""
    return _ranks(type(label))[label] if isinstance(label, Enum) else label


@lru_cache(maxsize=64)
def _ranks(enum: type[Enum]) -> dict[Enum, int]:
    return {member: rank for rank, member in enumerate(dict.fromkeys(enum.__members__.values()))}


def cell_order(cell: Cell) -> tuple[bool, Any]:
    """The sort key of one column's cells: by value, text by code point, missing last."""
    return cell is None, cell
