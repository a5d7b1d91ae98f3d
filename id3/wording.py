"""Values, numbers and tables as text, alike in every message, report and picture.

The checks of numeric options are here too, as they are little more than their messages.
"""

import sys
from collections.abc import Callable, Mapping, Sequence
from datetime import date
from enum import Enum
from numbers import Integral, Real
from typing import Any

from id3.errors import OptionError

NO_WEIGHT = 1e-170  # far below any row, and above the counts of a node that no row reaches


def short_repr(value: object) -> str:
    """A value's repr, short enough for a message."""
    if isinstance(value, int) and value.bit_length() > 200:
        return f"an integer of {value.bit_length()} bits"
    text = repr(value)
    return text if len(text) <= 80 else f"{text[:77]}..."


def format_value(value: object) -> str:
    """A name, value or label on one line. Text is quoted where it could be misread or do harm."""
    if value is None:
        return "missing"
    if isinstance(value, Enum):
        return format_value(value.name)
    if isinstance(value, date):
        return str(value)
    if isinstance(value, str):
        bare = value.isprintable() and value == value.strip() and ", " not in value
        return value if bare and value not in ("", "missing") else repr(value)
    return format_integer(value) if type(value) is int else repr(value)


def format_integer(number: int) -> str:
    """An int in digits; in hexadecimal where Python would decline to write or read so many."""
    return str(number) if number.bit_length() < 2000 else hex(number)


def format_weight(weight: float) -> str:
    """A weight: in full where it is whole, else to six digits. Far less than any row is 0."""
    if weight < NO_WEIGHT:
        return "0"
    return f"{weight:.0f}" if weight == int(weight) and weight < 1e15 else f"{weight:.6g}"


def format_quantity(number: int, noun: str, plural: str = "") -> str:
    """A number of things, as in `1 node` or `1,024 nodes`."""
    return f"1 {noun}" if number == 1 else f"{number:,} {plural or noun + 's'}"


def format_counts(counts: Mapping[Any, float]) -> str:
    """Counts, as in `no 5, yes 9`; or `0: 5, 1: 9`, where a label could run into its count."""
    labels = list(map(format_value, counts))
    joint = ": " if any(label[-1].isdigit() for label in labels) else " "
    return ", ".join(map(joint.join, zip(labels, map(format_weight, counts.values()), strict=True)))


def format_percent(share: float) -> str:
    """A share, to one decimal. Only all is 100%, and only none is 0%."""
    if 0 < share < 0.0005:
        return "<0.1%"
    return f"{min(share, 0.999) if share < 1 else 1:.1%}".replace(".0%", "%")


def format_table(rows: Sequence[Sequence[str]]) -> str:
    """Rows of cells in aligned columns: the first to the left, the others to the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]).rstrip()
        for row in rows
    )


def format_list(
    values: Sequence[object], most: int = 12, word: Callable[[object], str] = short_repr
) -> str:
    """Some values, for a message."""
    more = f" and {len(values) - most:,} more" if len(values) > most else ""
    return ", ".join(map(word, values[:most])) + more


def checked_int(name: str, value: object, least: int) -> int:
    """A whole number that is not below `least`."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise OptionError(f"{name} must be an int, {least} or more, but is {short_repr(value)}")
    return int(value)


def check_amount(name: str, value: float) -> None:
    """Refuse all but a finite number, 0 or more."""
    is_number = isinstance(value, Real) and not isinstance(value, bool)
    if not (is_number and 0 <= value <= sys.float_info.max):
        raise OptionError(f"{name} must be a finite number, 0 or more, but is {short_repr(value)}")


def check_depth(max_depth: object) -> None:
    """Refuse a depth cut-off that is not one."""
    if max_depth is not None:
        checked_int("max_depth", max_depth, 0)


def check_confidence(confidence: float) -> None:
    """Refuse a pruning level that is not one."""
    check_amount("confidence", confidence)
    if not 0 < confidence <= 0.5:
        raise OptionError(
            f"confidence must be above 0 and at most 0.5, but is {short_repr(confidence)}"
        )
