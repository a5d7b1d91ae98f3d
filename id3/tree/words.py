"""Values, counts and conditions in words, alike in every text and picture."""

from collections.abc import Mapping, Sequence
from enum import Enum
from typing import Any

from id3.tree.conditions import Between, Condition, NoneOf, OneOf
from id3.tree.values import Value


def shown(value: object) -> str:
    """A name, value or label on one line. Text is quoted where it could be misread or do harm."""
    if value is None:
        return "missing"
    if isinstance(value, Enum):
        return shown(value.name)
    if isinstance(value, str):
        bare = value.isprintable() and value == value.strip() and ", " not in value
        return value if bare and value not in ("", "missing") else repr(value)
    return integer(value) if type(value) is int else repr(value)


def integer(number: int) -> str:
    """An int in digits; in hexadecimal where Python would decline to write or read so many."""
    return str(number) if number.bit_length() < 2000 else hex(number)


def amount(weight: float) -> str:
    """A weight: in full where it is whole, else to six digits."""
    return f"{weight:.0f}" if weight == int(weight) and weight < 1e15 else f"{weight:.6g}"


def counted(number: int, noun: str, plural: str = "") -> str:
    """A number of things, as in `1 node` or `1,024 nodes`."""
    return f"1 {noun}" if number == 1 else f"{number:,} {plural or noun + 's'}"


def tally(counts: Mapping[Any, float]) -> str:
    """Counts, as in `no 5, yes 9`."""
    return ", ".join(f"{shown(label)} {amount(weight)}" for label, weight in counts.items())


def phrase(feature: str, condition: Condition) -> str:
    """A condition on a feature, as in `outlook = sunny` or `18 < age <= 65 or missing`."""
    name = shown(feature)
    match condition:
        case OneOf(values=()):
            return f"{name} is missing" if condition.missing else f"{name} in {{}}"
        case NoneOf(values=()) | Between(low=None, high=None):
            return f"{name} is {'anything' if condition.missing else 'present'}"
        case OneOf():
            words = f"{name} {_listing('=', 'in', condition.values)}"
        case NoneOf():
            words = f"{name} {_listing('!=', 'not in', condition.values)}"
        case Between(low=None):
            words = f"{name} <= {_bound(condition.high)}"
        case Between(high=None):
            words = f"{name} > {_bound(condition.low)}"
        case Between():
            words = f"{_bound(condition.low)} < {name} <= {_bound(condition.high)}"
    comma = "," if isinstance(condition, NoneOf) else ""  # or it could be read as "neither"
    return f"{words}{comma} or missing" if condition.missing else words


def grid(rows: Sequence[Sequence[str]]) -> str:
    """Rows of cells in aligned columns: the first to the left, the others to the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]).rstrip()
        for row in rows
    )


def _listing(one: str, many: str, values: tuple[Value, ...]) -> str:
    listed = ", ".join(map(shown, values))
    return f"{one} {listed}" if len(values) == 1 else f"{many} {{{listed}}}"


def _bound(number: float | None) -> str:
    return repr(number).removesuffix(".0")
