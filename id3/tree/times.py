"""Dates and times on one line of numbers: the microseconds since 1970 began.

A time with a zone is an *instant*, and counts from that moment in UTC. A date, or a *timestamp*
without a zone, counts from that moment on its own clock. So the two cannot be compared.
"""

import math
from datetime import UTC, date, datetime, timedelta
from typing import Literal, TypeAlias, get_args

TimeType: TypeAlias = Literal["dates", "timestamps", "instants"]
TIME_TYPES: tuple[TimeType, ...] = get_args(TimeType)

DAY = 86_400_000_000
_EPOCH, _UTC_EPOCH = datetime(1970, 1, 1), datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)


def time_type(time: date) -> TimeType:
    """Which of the three a date or a datetime is."""
    if not isinstance(time, datetime):
        return "dates"
    return "timestamps" if time.utcoffset() is None else "instants"


def microseconds(time: date) -> float:
    """Where a time stands on the line. A date stands at its start."""
    if not isinstance(time, datetime):
        return float((time.toordinal() - _EPOCH.toordinal()) * DAY)
    return float((time - (_EPOCH if time.utcoffset() is None else _UTC_EPOCH)) // _MICROSECOND)


def last_microsecond(time: date) -> float:
    """The last place on the line that is not after a time: for a date, the end of its day."""
    if isinstance(time, datetime):
        return microseconds(time)
    next_day = microseconds(time) + DAY
    return min(next_day - 1, math.nextafter(next_day, -math.inf))


def time_at(place: float, type: TimeType) -> date:
    """The time at a place on the line; of dates, the one whose day holds it."""
    epoch = _UTC_EPOCH if type == "instants" else _EPOCH
    time = epoch + min(math.floor(place), _LAST) * _MICROSECOND
    return time.date() if type == "dates" else time


def iso_text(place: float, type: TimeType) -> str:
    """The text that stands for a time where times are categories. Midnight is just its date."""
    return str(time_at(place, type if type == "instants" or place % DAY else "dates"))


_LAST = (datetime.max - _EPOCH) // _MICROSECOND  # as a float, this is just past the calendar's end
FIRST_PLACE, LAST_PLACE = microseconds(datetime.min), float(_LAST)
