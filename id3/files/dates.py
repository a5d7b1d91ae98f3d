"""Dates and times as people write them: 2024-01-05, 5.1.2024 14:30, 1/5/24 and Jan 5, 2024.

Texts that differ only in their digits have one *shape*. Each shape is parsed once, and the digits
of all its texts are then read together.
"""

import re
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

import attrs
import numpy as np
from numpy.typing import NDArray

from id3.arrays import Bools, Floats
from id3.data.table import coded
from id3.files.notation import readings
from id3.tree.schema import DATE_ORDERS, DateOrder
from id3.tree.times import DAY, FIRST_PLACE, LAST_PLACE

_Integers: TypeAlias = NDArray[np.int64]

_MONTH_NAMES = (
    "january february march april may june july august september october november december",
    "januar februar märz april mai juni juli august september oktober november dezember",
    "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
    "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
)
_MONTHS = {"mrz": 3} | {
    name[:letters]: month
    for names in _MONTH_NAMES
    for month, name in enumerate(names.split(), 1)
    for letters in (3, 4, len(name))
    if name[:letters] != "jui"
}
_FIELD = r"0{4}|00?|[^\W\d_]{3,10}"
_BETWEEN = r"(?:st|nd|rd|th)?(?:[-/年月]|\. ?|\.?, ?| (?:de |of )?|(?<!0)|(?!0))"
_SHAPE = re.compile(
    rf"""(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,?[ ])?
    (?P<first>{_FIELD})(?P<left>{_BETWEEN.replace(" ", "[ ]")})
    (?P<second>{_FIELD})(?P<right>{_BETWEEN.replace(" ", "[ ]")})
    (?P<third>0{{4}}|00?)[.日]?
    (?:(?:[T_:]|,?[ ]+(?:at[ ])?)
        (?P<hour>00?):(?P<minute>00)(?::(?P<seconds>00)(?:[.,](?P<fraction>0{{1,6}})0*)?)?
        [ ]?(?:(?P<half>[ap])\.?m\.?)?
        [ ]?(?P<zone>Z|[A-Z]{{2,5}})?
        (?:(?P<sign>[-+])(?P<zone_hour>00?)(?::?(?P<zone_minute>00))?(?:[ ][A-Z]{{2,5}})?)?
    )?""",
    re.I | re.X,
)
_TO_SHAPE = str.maketrans("123456789\u00a0\u202f", "000000000  ")
_LONGEST = 80
_FIRST_SHORT_YEAR = 69  # two digits from here on are of the 1900s, as POSIX has it


@attrs.frozen(eq=False)
class ParsedTimes:
    """What each of some texts may be as a time."""

    places: Mapping[DateOrder, Floats]  # on the line of times, or NaN, if dates have this order
    needs_order: Bools  # whether its spelling leaves the order open
    zoned: Bools
    short_year: Bools
    like_version: Bools  # as 1.2.10 is

    @property
    def valid(self) -> Bools:
        """Whether each is a time in some order."""
        return np.asarray(~np.isnan(list(self.places.values())).all(axis=0))

    @property
    def orders(self) -> list[DateOrder]:
        """The orders in which the most texts are times."""
        faults = {order: np.isnan(places).sum() for order, places in self.places.items()}
        return [order for order in faults if faults[order] == min(faults.values())]


def looks_like_time(text: str) -> bool:
    """Whether text has the shape of a date, though the calendar may have no such day."""
    return _parsed(text.translate(_TO_SHAPE)) is not None


def is_figure(text: str) -> bool:
    """Whether text is a number or a date, as a column's name seldom is."""
    return bool(readings(text)) or looks_like_time(text)


def parse_times(texts: Sequence[str], given: DateOrder | None = None) -> ParsedTimes:
    """Trimmed texts as times. Only a `given` order makes 24 the year in 24-Jan-05.

    >>> parse_times(["25/01/2024", "1 Feb 2024"]).orders, parse_times(["01/02/2024"]).orders
    (['dmy'], ['dmy', 'mdy'])
    """
    places = {order: np.full(len(texts), np.nan) for order in DATE_ORDERS}
    found = ParsedTimes(places, *np.zeros((4, len(texts)), bool))
    shapes = "\0".join(texts).translate(_TO_SHAPE).split("\0")
    if len(shapes) != len(texts):
        shapes = [text.translate(_TO_SHAPE) for text in texts]
    alike, cells = coded(shapes), np.array(texts, object)
    for code, shape in enumerate(map(_parsed, alike.values)):
        if shape is not None:
            rows = (alike.codes == code).nonzero()[0]
            letters = cells[rows].astype(f"U{len(shape.string)}").view(np.int32)
            _read_shape(shape, letters.reshape(len(rows), -1), given, found, rows)
    return found


def _parsed(shape: str) -> re.Match[str] | None:
    """A shape's fields, if one is a month's name or else one mark stands between them."""
    found = _SHAPE.fullmatch(shape) if len(shape) <= _LONGEST else None
    if found is None or not _orders(found):
        return None
    marks = found["left"].strip(), found["right"].strip()
    in_digits = (found["first"] + found["second"]).isdigit()
    return found if not in_digits or "".join(marks) in ("--", "//", "..", "年月") else None


def _orders(shape: re.Match[str]) -> list[DateOrder]:
    """The orders that the widths of a shape's fields allow."""

    def fits(part: str, field: str) -> bool:
        if part == "y":
            return field in ("00", "0000")
        return field in ("0", "00") or (part == "m" and field.lower() in _MONTHS)

    fields = shape.group("first", "second", "third")
    return [order for order in DATE_ORDERS if all(map(fits, order, fields))]


def _read_shape(
    shape: re.Match[str], letters: Any, given: DateOrder | None, into: ParsedTimes, rows: Any
) -> None:
    """Fill in the `rows` whose texts, as `letters` of shape (rows, length), have this shape."""

    def number(field: str) -> _Integers:
        text = shape[field] or ""
        if not text.isdigit():
            return np.full(len(rows), _MONTHS.get(text.lower(), 0), np.int64)
        digits = letters[:, slice(*shape.span(field))] - ord("0")
        return np.asarray(digits @ 10 ** np.arange(len(text), dtype=np.int64)[::-1])

    fields = shape.group("first", "second", "third")
    orders, short = _orders(shape), "0000" not in fields
    named = not "".join(fields).isdigit()
    settled = (named and not (short and given == "ymd" in orders)) or fields[0] == "0000"
    clock, on_clock = _clock(shape, number)
    numbers = [number(field) for field in ("first", "second", "third")]
    for order in orders[:1] if settled else orders:
        year, month, day = (numbers[order.index(part)] for part in "ymd")
        if short:
            year = year + np.where(year < _FIRST_SHORT_YEAR, 2000, 1900)
        days, in_calendar = _days(year, month, day)
        places = days * DAY + clock
        valid = on_clock & in_calendar & (places >= FIRST_PLACE) & (places <= LAST_PLACE)
        for each in DATE_ORDERS if settled else [order]:
            into.places[each][rows] = np.where(valid, places, np.nan)
    into.needs_order[rows] = not settled
    into.zoned[rows] = bool(shape["zone"] or shape["sign"])
    into.short_year[rows] = short
    into.like_version[rows] = shape.string in ("0.0.00", "0.00.00", "00.0.00")


def _days(year: _Integers, month: _Integers, day: _Integers) -> tuple[_Integers, Bools]:
    """The days since 1970 began, and whether the calendar has each date."""
    months = (year - 1970) * 12 + month - 1
    start, end = (
        each.astype("datetime64[M]").astype("datetime64[D]").view(np.int64)
        for each in (months, months + 1)
    )
    days = start + day - 1
    return days, (month >= 1) & (month <= 12) & (day >= 1) & (days < end)


def _clock(shape: re.Match[str], number: Any) -> tuple[_Integers, Bools]:
    """The microseconds since midnight, in UTC if there is a zone, and whether a clock shows it."""
    hour, minute, seconds = number("hour"), number("minute"), number("seconds")
    valid = (hour < 24) & (minute < 60) & (seconds < 60) & (number("zone_hour") < 24)
    if shape["half"]:
        valid &= hour <= 12
        hour = hour % 12 + 12 * (shape["half"].lower() == "p")
    if (shape["zone"] or "Z").upper() not in ("Z", "UTC", "GMT"):  # CST is three zones
        valid[:] = False
    ahead = (number("zone_hour") * 60 + number("zone_minute")) * (-1 if shape["sign"] == "-" else 1)
    fraction = number("fraction") * 10 ** (6 - len(shape["fraction"] or ""))
    return ((hour * 60 + minute - ahead) * 60 + seconds) * 10**6 + fraction, valid


def proven_order(texts: Sequence[str]) -> DateOrder | None:
    """The one order in which these texts are dates, if there is only one."""
    orders = parse_times(texts).orders
    return orders[0] if len(orders) == 1 else None
