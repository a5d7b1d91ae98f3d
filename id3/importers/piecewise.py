"""Functions of one column's cell that are given piece by piece.

Other programs encode, fill and round a cell before they test it. Each of those steps is such a
function, and so is the test, so composing them tells where each raw cell goes.
"""

import math
from bisect import bisect_left
from collections.abc import Callable, Mapping, Sequence
from enum import Enum, auto
from typing import Any, Generic, TypeAlias, TypeVar

import attrs
import numpy as np

from id3.tree.values import Value, as_float

T = TypeVar("T")
R = TypeVar("R")

MOST_LISTED = 100
"""A test names each known category of a column that has no more. Of others, only those it must."""

_PAST_FLOAT32 = 2.0**128  # where the next float32 would be, after the greatest


class Outcome(Enum):
    """What a step may make of a cell, other than a value."""

    UNCHANGED = auto()
    REJECTED = auto()  # the other program gives no answer for the row


@attrs.frozen(eq=False)
class Piecewise(Generic[T]):
    """A result for the missing cell, for each `named` value, and for all other values.

    Those are in `intervals`, of which each but the last ends with one of the `cuts`.
    """

    missing: T
    intervals: tuple[T, ...]
    cuts: tuple[float, ...] = ()
    named: Mapping[Any, T] = attrs.Factory(dict)

    def at(self, cell: Value | None) -> T:
        """The result for one cell."""
        if cell is None:
            return self.missing
        return self.named[cell] if cell in self.named else self.around(cell)

    def around(self, value: Any) -> T:
        """The result for the interval that holds a value, even if the value is named."""
        return self.intervals[bisect_left(self.cuts, as_float(value)) if self.cuts else 0]

    def map(self, function: Callable[[T], R]) -> "Piecewise[R]":
        """The same pieces, with `function` of each result."""
        named = {value: function(result) for value, result in self.named.items()}
        return _joined(function(self.missing), [*map(function, self.intervals)], self.cuts, named)


Encoding: TypeAlias = Piecewise[Value | Outcome | None]
"""From a raw cell to what a model sees in its place."""

IDENTITY: Encoding = Piecewise(None, (Outcome.UNCHANGED,))


def constant(result: T) -> Piecewise[T]:
    """One result for every cell."""
    return Piecewise(result, (result,))


def at_most(bound: float, low: T, high: T, missing: T) -> Piecewise[T]:
    """`low` for numbers up to `bound`, which may be infinite, and `high` for the others."""
    if math.isfinite(bound):
        return Piecewise(missing, (low, high), (bound,))
    return (
        Piecewise(missing, (low,)) if bound > 0 else Piecewise(missing, (high,), (), {bound: low})
    )


def combined(
    function: Callable[[Any, Any], R], first: Piecewise[Any], second: Piecewise[Any]
) -> Piecewise[R]:
    """`function` of the two results for each cell."""
    cuts = sorted({*first.cuts, *second.cuts})
    intervals = [function(first.around(end), second.around(end)) for end in (*cuts, math.inf)]
    named = {v: function(first.at(v), second.at(v)) for v in (*first.named, *second.named)}
    return _joined(function(first.missing, second.missing), intervals, cuts, named)


def folded(function: Callable[[T, T], T], parts: Sequence[Piecewise[T]]) -> Piecewise[T]:
    """Some parts, combined by an associative function. By halves, so that many cost little."""
    if len(parts) == 1:
        return parts[0]
    half = len(parts) // 2
    return combined(function, folded(function, parts[:half]), folded(function, parts[half:]))


def composed(first: Encoding, then: Piecewise[Any], *, rounded: bool = False) -> Piecewise[Any]:
    """`then` of what `first` gives; with `rounded`, an unchanged cell becomes a float32."""

    def result(given: Any, if_unchanged: Any) -> Any:
        if isinstance(given, Outcome):
            return if_unchanged if given is Outcome.UNCHANGED else given
        found = then.at(given)
        return given if found is Outcome.UNCHANGED else found

    if Outcome.UNCHANGED not in (*first.intervals, *first.named.values()):
        return first.map(lambda given: result(given, None))
    return combined(result, first, _before_rounding(then) if rounded else then)


def _joined(
    missing: T, intervals: Sequence[T], cuts: Sequence[float], named: Mapping[Any, T]
) -> Piecewise[T]:
    """A function without the cuts that have one result on both sides."""
    kept = [at for at in range(len(cuts)) if intervals[at] is not intervals[at + 1]]
    results = (*(intervals[at] for at in kept), intervals[-1])
    return Piecewise(missing, results, tuple(cuts[at] for at in kept), named)


def nearest_float32(number: float) -> float:
    """A number as a float32 holds it."""
    with np.errstate(over="ignore"):
        return float(np.float32(as_float(number)))


def as_float32(encoding: Encoding) -> Encoding:
    """An encoding with the numbers that it gives in place of cells rounded to float32."""

    def rounded(given: Any) -> Any:
        return given if given is None or isinstance(given, Outcome) else nearest_float32(given)

    return encoding.map(rounded)


def _before_rounding(function: Piecewise[T]) -> Piecewise[T]:
    """The function of a float64 that gives what this one gives for the nearest float32."""
    ends = [*function.cuts]
    for value in function.named:  # many float64s round to it, so it becomes an interval
        ends += [value, math.nextafter(value, -math.inf)]
    cuts = sorted({_last_rounding_to_at_most(end) for end in ends if end < math.inf})
    intervals = [function.at(nearest_float32(end)) for end in (*cuts, math.inf)]
    return _joined(function.missing, intervals, cuts, {})


def _last_rounding_to_at_most(bound: float) -> float:
    with np.errstate(over="ignore"):
        below = np.float32(bound)
        if float(below) > bound:
            below = np.nextafter(below, np.float32(-np.inf))
        above = np.nextafter(below, np.float32(np.inf))
    middle = (max(float(below), -_PAST_FLOAT32) + min(float(above), _PAST_FLOAT32)) / 2
    return middle if nearest_float32(middle) <= bound else math.nextafter(middle, -math.inf)
