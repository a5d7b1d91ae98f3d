"""The dates and times that lie between two places on the line of microseconds.

Unlike numbers they are discrete, and the calendar ends, so there may be none.
"""

import math
from collections.abc import Iterator
from datetime import UTC, date, datetime, timedelta, timezone
from itertools import takewhile

from id3.tree.times import (
    DAY,
    FIRST_PLACE,
    LAST_PLACE,
    TimeType,
    last_microsecond,
    microseconds,
    time_at,
)

_SECOND = 1_000_000
_UNITS = (DAY, 3600 * _SECOND, 60 * _SECOND, _SECOND, 1000, 1)
_FIRST, _LAST = int(FIRST_PLACE), int(LAST_PLACE) - 1


def moments(
    low: float | None, high: float | None, type: TimeType, *, rising: bool = False
) -> Iterator[int]:
    """Every day or microsecond with `low < x <= high`: the latest first, unless `rising`."""
    return _multiples(DAY if type == "dates" else 1, low, high, type, rising=rising)


def round_moments(
    low: float | None, high: float | None, type: TimeType, *, rising: bool
) -> Iterator[int]:
    """The same, but first those as round as the bound: 12:30 suggests whole minutes."""
    bound = (low if rising else high) or 0.0
    after = max(bound + 1, math.nextafter(bound, math.inf))
    for unit in _UNITS[: 1 if type == "dates" else None]:
        if type == "dates" or unit <= _SECOND or not (bound % unit and after % unit):
            yield from _multiples(unit, low, high, type, rising=rising)


def _multiples(
    unit: int, low: float | None, high: float | None, type: TimeType, *, rising: bool
) -> Iterator[int]:
    beyond = DAY - 1 if type == "instants" else 0  # a zone can take a time past the calendar in UTC
    first = _FIRST - beyond
    last = _LAST + beyond if high is None else min(_LAST + beyond, math.floor(high))
    if low is not None:
        first = max(first, math.floor(low) + 1)
    run = range(first + -first % unit, last + 1, unit)
    if low is None:
        return iter(run if rising else reversed(run))
    # Far from 1970, several microseconds are one float, which may be the bound itself.
    if rising:
        return (moment for moment in run if float(moment) > low)
    return takewhile(lambda moment: float(moment) > low, reversed(run))


def moment_of(time: date) -> int:
    """The microsecond of a time, exactly, where its place on the line may be rounded."""
    if not isinstance(time, datetime):
        return int(microseconds(time))
    epoch = datetime(1970, 1, 1, tzinfo=None if time.utcoffset() is None else UTC)
    return (time - epoch) // timedelta(microseconds=1)


def time_of(moment: float, type: TimeType) -> date:
    """The time at a moment. An instant past the calendar in UTC gets a zone that brings it back."""
    inside = min(max(int(moment), _FIRST), _LAST)
    time = time_at(inside, type)
    if type != "instants" or float(inside) == float(moment) or not isinstance(time, datetime):
        return time
    return time.replace(tzinfo=timezone(timedelta(microseconds=max(inside - int(moment), 1 - DAY))))


def bound_at(limit: float, type: TimeType) -> date:
    """The bound whose `limit_of` is `limit`. Without a zone, the end of a day is its date."""
    day = time_at(limit, "dates")
    return day if type != "instants" and last_microsecond(day) == limit else time_at(limit, type)


def just_before(place: float) -> float:
    """The place of the latest time that is earlier than the one at `place`."""
    return min(place - 1, math.nextafter(place, -math.inf))
