"""Dates and times, for targets that read them as text or compare them exactly."""

import math
from datetime import date, datetime

from id3.tree.times import DAY, time_at, time_type
from id3.tree.values import limit_of

_LEAP_YEAR = r"\d\d(?:0[48]|[2468][048]|[13579][26])|(?:[02468][048]|[13579][26])00"
_NO_SUCH_DAY = rf"\d{{4}}-(?:02-3|(?:0[469]|11)-31)|(?!{_LEAP_YEAR})\d{{4}}-02-29"

# ISO 8601, as regular expressions that Java and JavaScript read alike.
ISO_DAY = rf"(?!{_NO_SUCH_DAY})(\d{{4}})-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])"
ISO_CLOCK = r"[T ]([01]\d|2[0-3]):([0-5]\d)(?::([0-5]\d)(?:\.(\d{1,6})\d*)?)?"
ISO_ZONE = r"(?:Z|(([+-])[0-2]\d)(?::?([0-5]\d))?)"  # signed hours, their sign, and minutes


def last_time(bound: date) -> date:
    """The latest time that `predict` finds `<= bound`.

    That is `bound` itself within 285 years of 1970. Further off, several microseconds share a
    float64, and a target that tells them apart must be given the last of them.
    """
    limit = limit_of(bound)
    place = int(limit + math.ulp(limit))
    while float(place) > limit:
        place -= 1
    if isinstance(bound, datetime):
        return time_at(place, time_type(bound))
    return bound if place % DAY == DAY - 1 else time_at(place, "timestamps")
