"""Sets of one feature's cells: conditions in a form that can be intersected."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from functools import reduce
from itertools import chain, count, takewhile
from typing import Any, NamedTuple, TypeAlias, assert_never

from id3.reason.moments import bound_at, moment_of, moments
from id3.tree.features import Domain
from id3.tree.routing import Between, Condition, NoneOf, OneOf
from id3.tree.times import TIME_TYPES, TimeType, time_type
from id3.tree.values import Cell, Value, as_float, limit_of

Layers: TypeAlias = tuple[frozenset[Value], ...]


class CellSet(NamedTuple):
    """The values `among`, with `low < x <= high`, and not `barred`; and perhaps a missing cell.

    None sets no limit. `among` is sorted, and already holds nothing beyond the bounds. `barred` is
    a union of a few sets, so that barring one more value does not copy all the others. Wherever
    `intersection` gives an `among` that is None or not empty, the set does have a present value.

    In a set of times, values are microseconds and bounds are places on their line, and `time`
    says what lies there. With "dates" it is whole days only.
    """

    among: Sequence[Any] | None = None
    low: float | None = None
    high: float | None = None
    barred: Layers = ()
    missing: bool = False
    time: TimeType | None = None


ANYTHING = CellSet(missing=True)
ONLY_MISSING = CellSet((), missing=True)
_BOOLS = CellSet((False, True), missing=True)
_TIMES: dict[object, CellSet] = {time: CellSet(missing=True, time=time) for time in TIME_TYPES}


def all_cells(domain: Domain) -> CellSet:
    """Every cell that a feature can have."""
    return _BOOLS if domain.type == "bools" else _TIMES.get(domain.type, ANYTHING)


def cell_set(condition: Condition) -> CellSet:
    """The cells that meet a condition whose values are sorted."""
    match condition:
        case OneOf():
            return CellSet(condition.values, missing=condition.missing)
        case NoneOf():
            barred = (frozenset(condition.values),) if condition.values else ()
            return CellSet(barred=barred, missing=condition.missing)
        case Between():
            low, high = condition.low, condition.high
            if not isinstance(low, date) and not isinstance(high, date):
                return CellSet(None, low, high, (), condition.missing)
            first, last = (at if at is None else limit_of(at) for at in (low, high))
            return CellSet(None, first, last, (), condition.missing, finest_time((low, high)))
    assert_never(condition)


def finest_time(values: Iterable[object]) -> TimeType | None:
    """The type of the times among `values`, where dates beside timestamps count as timestamps."""
    return reduce(_finer, (time_type(value) for value in values if isinstance(value, date)), None)


def _finer(a: TimeType | None, b: TimeType | None) -> TimeType | None:
    return b or a if a is None or a == "dates" else a


def conditions_of(cells: CellSet) -> tuple[Condition, ...]:
    """The condition that says `cells`; two, for an interval with holes."""
    if cells.among is not None:
        return (OneOf(tuple(members(cells)), cells.missing),)
    interval = Between(cells.low, cells.high, cells.missing)
    if time := cells.time:
        low, high = (at if at is None else bound_at(at, time) for at in (cells.low, cells.high))
        interval = Between(low, high, cells.missing)
    if not cells.barred and (cells.low is not None or cells.high is not None):
        return (interval,)
    holes = {v for v in chain(*cells.barred) if _within(v, cells.low, cells.high)}
    outside = NoneOf(tuple(sorted(holes)), cells.missing)
    if cells.low is None and cells.high is None:
        return (outside,)
    return (interval, outside) if holes else (interval,)


def holds(cells: CellSet, cell: Cell) -> bool:
    """Whether `cell`, which is of the feature's type, is in the set."""
    if cell is None:
        return cells.missing
    if isinstance(cell, date):
        cell = moment_of(cell)
    if cells.among is None:
        return _within(cell, cells.low, cells.high) and not _is_barred(cell, cells.barred)
    return _is_among(cell, cells.among) and not _is_barred(cell, cells.barred)


def has_present(cells: CellSet) -> bool:
    """Whether the set has more than the missing cell."""
    return cells.among is None or len(cells.among) > 0


def members(cells: CellSet) -> Iterator[Value]:
    """The present values of a set that lists them, in order."""
    return (value for value in cells.among or () if not _is_barred(value, cells.barred))


def intersection(a: CellSet, b: CellSet) -> CellSet | None:
    """The cells that are in both sets, or None if there are none."""
    missing, time = a.missing and b.missing, _finer(a.time, b.time) if b.time else a.time
    low = a.low if b.low is None else b.low if a.low is None else max(a.low, b.low)
    high = a.high if b.high is None else b.high if a.high is None else min(a.high, b.high)
    if a.among is None and b.among is None:
        both = CellSet(None, low, high, _merged(a.barred, b.barred), missing, time)
        if time:
            if any(not _is_barred(moment, both.barred) for moment in moments(low, high, time)):
                return both
        elif low is None or high is None or (low < high and _has_number(both)):
            return both
    else:
        among, barred = _clipped(_common(a.among, b.among), low, high), a.barred + b.barred
        if barred and len(among) <= sum(map(len, barred)):  # a longer list must have a survivor
            among, barred = tuple(v for v in among if not _is_barred(v, barred)), ()
        if among:
            return CellSet(among, None, None, barred and _merged(a.barred, b.barred), missing, time)
    return ONLY_MISSING if missing else None


def numbers(cells: CellSet) -> Iterator[float]:
    """Every number of a set that does not list its values, however awkward.

    Bounds compare floats but categories compare exactly, so the integers that round to a barred
    float are still in the set.
    """
    low, high = cells.low, cells.high
    top = math.inf if high is None else high
    whole = 2**1025 if top == math.inf else -(2**1025) if top == -math.inf else math.floor(top)
    for run in (_floats_down_from(top), count(whole, -1), count(whole + 1)):
        for number in takewhile(lambda n: _within(n, low, high), run):
            if not _is_barred(number, cells.barred):
                yield number


def _floats_down_from(number: float) -> Iterator[float]:
    yield number
    while number > -math.inf:
        yield (number := math.nextafter(number, -math.inf))


def _has_number(cells: CellSet) -> bool:
    return not cells.barred or next(numbers(cells), None) is not None


def _within(value: Any, low: float | None, high: float | None) -> bool:
    return (low is None or low < as_float(value)) and (high is None or as_float(value) <= high)


def _is_among(value: Value, among: Sequence[Any]) -> bool:
    at = bisect_left(among, value)
    return at < len(among) and bool(among[at] == value)


def _is_barred(value: Value, barred: Layers) -> bool:
    return bool(barred) and any(value in layer for layer in barred)


def _common(a: Sequence[Any] | None, b: Sequence[Any] | None) -> Sequence[Any]:
    """The values in both lists, of which one may be absent. The cost is that of the shorter."""
    if a is None or b is None:
        return a or b or ()
    few, many = (a, b) if len(a) < len(b) else (b, a)
    return tuple([value for value in few if _is_among(value, many)])


def _clipped(among: Sequence[Any], low: float | None, high: float | None) -> Sequence[Any]:
    start = 0 if low is None else bisect_right(among, low, key=as_float)
    return among[start : None if high is None else bisect_right(among, high, key=as_float)]


def _merged(a: Layers, b: Layers) -> Layers:
    """The union, as sets that each are over twice the size of the next."""
    if not (a and b):
        return a or b
    layers: list[frozenset[Value]] = []
    for layer in sorted(a + b, key=len, reverse=True):
        while layers and len(layers[-1]) <= 2 * len(layer):
            layer = layers.pop() | layer
        layers.append(layer)
    return tuple(layers)
