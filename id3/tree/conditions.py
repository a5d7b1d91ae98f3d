"""The cells that take each way out of a split, as data.

`Test.route` runs the routing rule; this module describes it, once, for everything that prints,
reasons about or exports a tree. A law in the tests holds the two together.
"""

from typing import TypeAlias, assert_never, final

import attrs

from id3.tree.routing import Categories, IsMissing, Test, Threshold
from id3.tree.values import Cell, Value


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
    """A number with `low < x <= high`, or a missing cell if `missing`. None is no bound."""

    low: float | None
    high: float | None
    missing: bool = False


Condition: TypeAlias = OneOf | NoneOf | Between


def branches(test: Test) -> tuple[Condition, ...]:
    """For each child, the cells that go to it. No cell meets two of these."""
    match test:
        case Categories():
            return tuple(
                _outside(test, but=child)
                if child == test.otherwise
                else OneOf(_present(group), None in group)
                for child, group in enumerate(test.groups)
            )
        case Threshold():
            return (
                Between(None, test.value, test.missing == 0),
                Between(test.value, None, test.missing == 1),
            )
        case IsMissing():
            return OneOf((), missing=True), NoneOf(())
    assert_never(test)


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


def _present(cells: tuple[Cell, ...]) -> tuple[Value, ...]:
    return tuple(cell for cell in cells if cell is not None)
