"""The tests that a split can make. Their `route` methods are the routing rule.

`route(cell)` names a child, or gives None where the split itself answers. `knows(cell)` is false
for a value that the test does not mention. Both take cells as `plain` gives them.
"""

import math
from collections.abc import Iterable, Mapping
from functools import partial
from operator import is_not
from typing import Any, TypeAlias, final

import attrs

from id3.errors import DataError, DataTypeError, TreeError
from id3.tree.schema import listed
from id3.tree.values import Cell, as_float, brief, cell_order, family, odd_one, plain, whole


class _Indexed:
    __slots__ = ("_children", "_family")  # derived from the fields, so not among them
    _children: Mapping[Cell, int]
    _family: str | type | None


@final
@attrs.frozen(init=False)
class Categories(_Indexed):
    """Child `i` takes the values in `groups[i]`, where None stands for missing.

    The child `otherwise`, if given, also takes whatever no group names. Only its group may be
    empty.

    >>> Categories([["sunny"], ["rainy", None]]).route("rainy")
    1
    """

    groups: tuple[tuple[Cell, ...], ...]
    otherwise: int | None

    def __init__(self, groups: Iterable[Iterable[object]], otherwise: int | None = None) -> None:
        given = [_categories(group) for group in listed(groups, "groups")]
        present = [value for group in given for value in group if value is not None]
        if mix := odd_one(present):
            raise TreeError(
                f"the categories of a test must be of one type, but it has {brief(mix[0])} "
                f"and {brief(mix[1])}"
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
                    raise TreeError(f"{brief(value)} is in two groups; keep it in one")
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
        if cell is not None and self._family and (type(cell) is str) != (self._family == "text"):
            raise mismatch(cell, self._family)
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

    >>> Threshold(2.5).route(3)
    1
    """

    value: float
    missing: int | None

    def __init__(self, value: float, missing: int | None = None) -> None:
        number: Any = value if type(value) is float else _plain(value)
        number = as_float(number) if type(number) is int else number
        if type(number) is not float or not math.isfinite(number):
            raise TreeError(f"a threshold must be a finite number, but got {brief(value)}")
        _check_child(missing, "missing", 2)
        object.__setattr__(self, "value", number + 0.0)  # -0.0 and 0.0 are one threshold
        object.__setattr__(self, "missing", missing)

    @property
    def arity(self) -> int:
        """The number of children."""
        return 2

    def route(self, cell: Cell) -> int | None:
        """The child that takes `cell`, or None where the split answers."""
        if type(cell) is not float:
            if cell is None:
                return self.missing
            if isinstance(cell, str):
                raise mismatch(cell, "numbers")
            cell = as_float(cell)
        return 0 if cell <= self.value else 1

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


def trusted_categories(groups: tuple[tuple[Cell, ...], ...], otherwise: int | None) -> Categories:
    """A test from groups that are already in their stored form, built without checks."""
    return _fill(object.__new__(Categories), groups, otherwise)


def _fill(test: Categories, groups: tuple[tuple[Cell, ...], ...], rest: int | None) -> Categories:
    children = {value: child for child, group in enumerate(groups) for value in group}
    present = next(filter(_is_present, children), None)
    object.__setattr__(test, "groups", groups)
    object.__setattr__(test, "otherwise", rest)
    object.__setattr__(test, "_children", children)
    object.__setattr__(test, "_family", None if present is None else family(present))
    return test


_is_present = partial(is_not, None)


def _categories(group: Iterable[object]) -> list[Cell]:
    return [whole(_plain(value)) for value in listed(group, "each group")]


def _plain(value: object) -> Cell:
    if isinstance(value, float) and math.isnan(value):
        raise TreeError("a test cannot hold NaN; in a group, write None for missing")
    try:
        return plain(value)
    except DataError as error:
        raise TreeError(f"in a test, {error}") from None


def _check_child(child: object, name: str, arity: int) -> None:
    if child is not None and not (type(child) is int and 0 <= child < arity):
        raise TreeError(
            f"`{name}` must be None or a child's index, 0 to {arity - 1}, but is {brief(child)}"
        )


def mismatch(cell: Cell, known: object) -> DataTypeError:
    """The error for a cell that is not of the `known` family."""
    return DataTypeError(
        f"got {brief(cell)}, but the tree knows {known} here; convert the value to that type"
    )
