"""One column's texts as dates or times."""

from collections.abc import Sequence
from datetime import date
from itertools import compress

import numpy as np

from id3.arrays import Bools
from id3.data.table import NumberColumn
from id3.files.dates import ParsedTimes, looks_like_time, parse_times, proven_order
from id3.files.layout import Layout
from id3.files.notation import MARKERS
from id3.files.options import categorical, date_order, marking
from id3.files.sheet import TextColumn
from id3.tree.schema import DateOrder
from id3.tree.times import DAY, TimeType, microseconds, time_at

_PROBE = 20
_USUAL = microseconds(date(1600, 1, 1)), microseconds(date(2400, 1, 1))
# Programs differ on the century of these years, when they have two digits.
_DISPUTED = microseconds(date(2050, 1, 1)), microseconds(date(2069, 1, 1))


def settled_order(layout: Layout, at: int) -> DateOrder | None:
    """The order of a column's dates that the user, the file or the tree has named."""
    return layout.options.date_order or layout.date_orders.get(at)


def likely_times(cells: TextColumn, order: DateOrder | None) -> ParsedTimes | None:
    """A column as times, if most of its texts are times of our era, and not versions or codes."""
    if not any(map(looks_like_time, cells.texts[:_PROBE])):
        return None
    times = parse_times(cells.texts, order)
    places = times.places[times.orders[0]]
    valid, usual = times.valid, (places >= _USUAL[0]) & (places < _USUAL[1])
    words = [text for text in compress(cells.texts, ~valid) if text not in MARKERS]
    if times.like_version.any() and (words or not (order or cells.are_many(valid.sum()))):
        return None
    if not valid.any():  # a time that cannot be read is an error, and not a category
        return times if all(":" in text and looks_like_time(text) for text in words) else None
    return (
        times if usual.sum() >= valid.sum() / 2 and cells.are_strays(words, valid.sum()) else None
    )


def borrowed_order(times: ParsedTimes, layout: Layout) -> DateOrder | None:
    """For a column that allows several orders, the one that the file's other columns prove."""
    if len(times.orders) == 1 or not times.needs_order.any():
        return None
    dated = (texts for texts in layout.sample if any(map(looks_like_time, texts[:_PROBE])))
    proven = {proven_order(texts) for texts in dated} - {None}
    return proven.pop() if len(proven) == 1 and proven <= set(times.orders) else None


def as_times(
    cells: TextColumn, times: ParsedTimes, order: DateOrder | None, known: TimeType | None
) -> tuple[NumberColumn, DateOrder | None]:
    """A column that has to be times, and the order of its dates if that matters and is certain.

    Where a tree has a `known` type for it, each cell is read without regard to the others.
    """

    def refuse(faulty: Bools, complaint: str) -> None:
        if faulty.any():
            way_out = (
                "" if known else f"; if the column holds categories, {categorical(cells.name)}"
            )
            cells.refuse(list(compress(cells.texts, faulty)), lambda _: complaint + way_out)

    present = np.array([text not in MARKERS for text in cells.texts], bool)
    if words := list(compress(cells.texts, present & ~times.valid)):
        cells.refuse(words, lambda text: _not_a_time(text, cells.name, known))
    orders: Sequence[DateOrder] = (
        [order] if order else list(times.places) if known else times.orders
    )
    readings = np.array([times.places[each] for each in orders])
    places = np.fmin.reduce(readings) if known else readings[0]
    refuse(
        present & np.isnan(places),
        f"is no date in the order {orders[0]}. Write all dates alike, or {date_order()}",
    )
    if (unclear := np.fmax.reduce(readings) > np.fmin.reduce(readings)).any():
        first = cells.texts.index(cells.first(list(compress(cells.texts, unclear)))[1])
        choices = (
            f"{time_at(place, 'dates')}, {date_order(each)}"
            for each, place in zip(orders, readings[:, first], strict=True)
            if place == place
        )
        refuse(unclear, f"is ambiguous. For {'; for '.join(choices)}")
    refuse(
        times.short_year & (places >= _DISPUTED[0]) & (places < _DISPUTED[1]),
        "may be in either of two centuries. Write its year with four digits",
    )
    zoned = known == "instants" if known else bool(times.zoned[present.argmax()])
    others = "the times that the tree knows" if known else "the times above it"
    refuse(
        present & (times.zoned != zoned),
        f"has {'no' if zoned else 'a'} time zone, unlike {others}. Give all times a zone, or none",
    )
    has_clock = known == "timestamps" or (places[present] % DAY).any()
    type: TimeType = "instants" if zoned else "timestamps" if has_clock else "dates"
    certain = len(orders) == 1 and times.needs_order.any()
    return NumberColumn(places[cells.codes], type), orders[0] if certain else None


def _not_a_time(text: str, name: str, known: TimeType | None) -> str:
    whose = "the tree knows dates here" if known else "this is a column of dates"
    form = ", and write a zone as in +01:00" if looks_like_time(text) and ":" in text else ""
    fault = f"is not a date, but {whose}. Correct it{form}; if it means missing, {marking(text)}"
    return fault if known else f"{fault}; if the column holds categories, {categorical(name)}"
