"""The routing rule: the tests that a split can make, and the cells that take each way out of one.

`route(cell)` names a child, or gives None where the split itself answers. `knows(cell)` is false
for a value that the test does not mention. Both take cells as `normalise_cell` gives them.

`ways_out` states the same rule as data, for everything that prints, reasons about or exports a
tree. A law in the tests holds the two together.
"""

import math
from collections.abc import Callable, Iterable, Mapping
from datetime import date
from functools import partial
from operator import is_not
from typing import Any, TypeAlias, TypeVar, assert_never, cast, final

import attrs

from id3.errors import DataError, TreeError
from id3.tree.schema import as_tuple
from id3.tree.times import FIRST_PLACE, LAST_PLACE, time_at, time_type
from id3.tree.values import (
    Cell,
    Value,
    ValueType,
    as_float,
    cell_order,
    check_type,
    int_if_whole,
    limit_of,
    mixed_pair,
    normalise_cell,
    normalise_value,
    place_of,
    value_type,
)
from id3.wording import short_repr

T = TypeVar("T")

Category: TypeAlias = Value | None


class _WithLookup:
    __slots__ = ("_children", "_type")  # derived from the fields, so not among them
    _children: Mapping[Cell, int]
    _type: ValueType | None


@final
@attrs.frozen(init=False)
class Categories(_WithLookup):
    """Child `i` takes the values in `groups[i]`, where None stands for missing.

    The child `otherwise`, if given, also takes whatever no group names. Only its group may be
    empty.

    >>> Categories([["sunny"], ["rainy", None]]).route("rainy")
    1
    """

    groups: tuple[tuple[Category, ...], ...]
    otherwise: int | None

    def __init__(self, groups: Iterable[Iterable[object]], otherwise: int | None = None) -> None:
        given = [_categories(group) for group in as_tuple(groups, "groups")]
        present = [value for group in given for value in group if value is not None]
        if mix := mixed_pair(present):
            raise TreeError(
                f"the categories of a test must be of one type, but it has {short_repr(mix[0])} "
                f"and {short_repr(mix[1])}"
            )
        if not given:
            raise TreeError("a Categories test needs at least one group")
        _check_child(otherwise, "otherwise", len(given))
        children: dict[Cell, int] = {}
        for child, group in enumerate(given):
            if not group and child != otherwise:
                raise TreeError(f"group {child} is empty, so no row could reach its child")
            for value in group:
                if children.setdefault(value, child) != child:
                    raise TreeError(f"{short_repr(value)} is in two groups; keep it in one")
        ordered = tuple(tuple(sorted(set(group), key=cell_order)) for group in given)
        _fill(self, ordered, otherwise)

    @property
    def arity(self) -> int:
        """The number of children."""
        return len(self.groups)

    def route(self, cell: Cell) -> int | None:
        """The child that takes `cell`, or None where the split answers."""
        child = self._children.get(cell)
        if child is not None:
            return child
        check_type(cell, self._type)
        return self.otherwise

    def knows(self, cell: Cell) -> bool:
        """Whether a group names `cell`."""
        return cell in self._children

    def __reduce__(self) -> tuple[Any, ...]:
        return Categories, (self.groups, self.otherwise)


@final
@attrs.frozen(init=False)
class Threshold:
    """Child 0 takes `x <= value`, child 1 takes `x > value`, and `missing` takes missing cells.

    `value` is a number, a date or a datetime. Against a date, a time counts as its day.

    >>> Threshold(2.5).route(3)
    1
    """

    value: float | date
    missing: int | None

    def __init__(self, value: float | date, missing: int | None = None) -> None:
        bound: Any = value if type(value) is float else _bound(value)
        if type(bound) is float and not math.isfinite(bound := bound + 0.0):  # -0.0 is 0.0
            raise _no_bound(value)
        _check_child(missing, "missing", 2)
        object.__setattr__(self, "value", bound)
        object.__setattr__(self, "missing", missing)

    @property
    def arity(self) -> int:
        """The number of children."""
        return 2

    def route(self, cell: Cell) -> int | None:
        """The child that takes `cell`, or None where the split answers."""
        if type(cell) is float and type(self.value) is float:
            return 0 if cell <= self.value else 1
        if cell is None:
            return self.missing
        check_type(cell, value_type(self.value))
        return 0 if place_of(cast(float, cell)) <= limit_of(self.value) else 1

    def knows(self, cell: Cell) -> bool:
        """Whether `cell` has a child."""
        return cell is not None or self.missing is not None


@final
@attrs.frozen
class IsMissing:
    """Child 0 takes missing cells, and child 1 takes all others."""

    @property
    def arity(self) -> int:
        """The number of children."""
        return 2

    def route(self, cell: Cell) -> int | None:
        """The child that takes `cell`."""
        return 0 if cell is None else 1

    def knows(self, cell: Cell) -> bool:
        """Always true: every cell is missing or present."""
        return True


Test: TypeAlias = Categories | Threshold | IsMissing


def tested_type(test: Test) -> ValueType | None:
    """The type of the values that a test holds; None if it only asks whether a cell is missing."""
    if isinstance(test, Categories):
        return test._type
    return value_type(test.value) if isinstance(test, Threshold) else None


def unchecked_categories(
    groups: tuple[tuple[Category, ...], ...], otherwise: int | None
) -> Categories:
    """A test from groups that are already in their stored form, built without checks."""
    return _fill(object.__new__(Categories), groups, otherwise)


def _fill(
    test: Categories, groups: tuple[tuple[Category, ...], ...], rest: int | None
) -> Categories:
    children = {value: child for child, group in enumerate(groups) for value in group}
    present = next(filter(_is_present, children), None)
    object.__setattr__(test, "groups", groups)
    object.__setattr__(test, "otherwise", rest)
    object.__setattr__(test, "_children", children)
    object.__setattr__(test, "_type", None if present is None else value_type(present))
    return test


_is_present = partial(is_not, None)


def _categories(group: Iterable[object]) -> list[Category]:
    cells = as_tuple(group, "each group")
    return [int_if_whole(_normalised(value, normalise_value)) for value in cells]


def _bound(value: object) -> float | date:
    """A number as a float, and a time as it comes back from its place on the line."""
    cell = _normalised(value, normalise_cell)
    if isinstance(cell, date) and FIRST_PLACE <= (place := place_of(cell)) <= LAST_PLACE:
        return time_at(place, time_type(cell))
    if isinstance(cell, int | float) and not isinstance(cell, bool):
        return as_float(cell)
    raise _no_bound(value)


def _no_bound(value: object) -> TreeError:
    return TreeError(f"a threshold must be a finite number or a date, but got {short_repr(value)}")


def _normalised(value: object, normalise: Callable[[object], T]) -> T:
    if isinstance(value, float) and math.isnan(value):
        raise TreeError("a test cannot hold NaN; in a group, write None for missing")
    try:
        return normalise(value)
    except DataError as error:
        raise TreeError(f"in a test, {error}") from None


def _check_child(child: object, name: str, arity: int) -> None:
    if child is not None and not (type(child) is int and 0 <= child < arity):
        raise TreeError(
            f"`{name}` must be None or a child's index, 0 to {arity - 1}, but is "
            f"{short_repr(child)}"
        )


@final
@attrs.frozen
class OneOf:
    """A cell among `values`, or a missing one if `missing`."""

    values: tuple[Value, ...]
    missing: bool = False


@final
@attrs.frozen
class NoneOf:
    """A present cell that is not among `values`, or a missing one if `missing`."""

    values: tuple[Value, ...]
    missing: bool = False


@final
@attrs.frozen
class Between:
    """A number or time with `low < x <= high`, or a missing cell if `missing`. None is no bound."""

    low: float | date | None
    high: float | date | None
    missing: bool = False


Condition: TypeAlias = OneOf | NoneOf | Between


def branch(test: Test, child: int) -> Condition:
    """The cells that go to one child."""
    match test:
        case Categories():
            if child == test.otherwise:
                return _outside(test, but=child)
            return OneOf(_present(test.groups[child]), None in test.groups[child])
        case Threshold():
            low, high = (test.value, None) if child else (None, test.value)
            return Between(low, high, test.missing == child)
        case IsMissing():
            return NoneOf(()) if child else OneOf((), missing=True)
    assert_never(test)


def branches(test: Test) -> list[Condition]:
    """For each child, the cells that go to it. No cell meets two of these."""
    return [branch(test, child) for child in range(test.arity)]


def fallback(test: Test) -> Condition | None:
    """The cells that go to no child, which the split answers itself; None if there are none."""
    if isinstance(test, Categories) and test.otherwise is None:
        return _outside(test, but=None)
    if isinstance(test, Threshold) and test.missing is None:
        return OneOf((), missing=True)
    return None


def ways_out(test: Test) -> list[tuple[Condition, int | None]]:
    """Each condition with its child, or None where the split answers. A cell meets exactly one."""
    ways: list[tuple[Condition, int | None]] = [(way, at) for at, way in enumerate(branches(test))]
    unrouted = fallback(test)
    return ways if unrouted is None else [*ways, (unrouted, None)]


def _outside(test: Categories, but: int | None) -> NoneOf:
    """The cells that no group names, leaving the group `but` out of account."""
    named = tuple(cell for child, group in enumerate(test.groups) if child != but for cell in group)
    return NoneOf(tuple(sorted(_present(named))), None not in named)


def _present(cells: tuple[Category, ...]) -> tuple[Value, ...]:
    return tuple(cell for cell in cells if cell is not None)
