"""Choosing from a set of cells: the one that a person would give, or those that a test should."""

import math
from collections.abc import Iterator, Mapping
from datetime import date
from functools import partial
from itertools import chain, count, islice
from operator import itemgetter
from typing import Any, cast

from id3.reason.cell_sets import CellSet, all_cells, cell_set, has_present, holds, members, numbers
from id3.reason.moments import moments, round_moments, time_of
from id3.tree.features import Domain, Domains
from id3.tree.routing import NoneOf
from id3.tree.times import DAY, TimeType, microseconds
from id3.tree.values import Cell, Value, as_float, int_if_whole, place_of

ORDINARY, UNSEEN, MISSING = range(3)
NO_FLAG = 2**20  # a flag that is neither 0 nor 1 is odder than all else in a row together
_ENDS = 50
_SOME_DAY = microseconds(date(2000, 1, 1))


def oddness(cells: CellSet, domain: Domain) -> int:
    """How odd the best example must be: `ORDINARY`, `UNSEEN`, `MISSING` or `NO_FLAG`."""
    if not has_present(cells):
        return MISSING
    if _is_flag(domain) and not any(holds(cells, flag) for flag in (0, 1)):
        return MISSING if cells.missing else NO_FLAG
    if (
        cells.among is not None
        or domain.numeric
        or (cells.low, cells.high) != (None, None)
        or sum(map(len, cells.barred)) < len(domain.categories)
    ):
        return ORDINARY
    return ORDINARY if any(holds(cells, value) for value in _known(domain)) else UNSEEN


def _is_flag(domain: Domain) -> bool:
    return domain.info.type == "flags" and domain.type == "numbers"


def _known(domain: Domain) -> tuple[Value, ...]:
    """The values to offer first: those of a flag, or the categories, which may be in order."""
    if domain.numeric:
        return (0, 1) if _is_flag(domain) else ()
    return domain.info.order + domain.categories


def nearest_level(cells: CellSet, domain: Domain, near: Cell) -> tuple[int, Value] | None:
    """How many steps from `near` the nearest level of a set is, and that level; if it has one."""
    order = domain.info.order
    start = order.index(near) if near in order else 0
    held = ((abs(at - start), level) for at, level in enumerate(order) if holds(cells, level))
    return min(held, key=itemgetter(0), default=None)


def example_row(region: Mapping[str, CellSet], domains: Domains) -> dict[str, Cell]:
    """A row of a region. A feature that nothing tests or constrains is left missing."""
    return {
        name: example(region.get(name, all_cells(domain)), domain)
        if domain.tested or name in region
        else None
        for name, domain in domains.items()
    }


def example(cells: CellSet, domain: Domain, near: Cell = None) -> Cell:
    """A known category or a round number if there is one; of ordered values, one near `near`."""
    if oddness(cells, domain) == MISSING:
        return None
    if level := nearest_level(cells, domain, near):
        return level[1]
    if cells.time:
        moment = example_moment(cells, cells.time, domain, near)
        return time_of(
            moment, "dates" if domain.type == "dates" and not moment % DAY else cells.time
        )
    listed: Iterator[Any] = (value for value in _known(domain) if holds(cells, value))
    if cells.among is not None and not (_is_flag(domain) and oddness(cells, domain) == ORDINARY):
        listed = members(cells)
    if domain.type == "numbers" and isinstance(near, int | float):
        found = min(listed, key=partial(_gap, near), default=None)
    else:
        found = next(listed, None)
    if found is None:
        return unlisted(cells, domain, near)
    return int(found) if type(found) is bool and domain.type == "numbers" else found


def example_moment(cells: CellSet, time: TimeType, domain: Domain, near: Cell = None) -> float:
    """The place of a round time just inside the bound nearer to `near`, else the upper one."""
    low, high = cells.low, cells.high
    candidates: Iterator[Any]
    if cells.among is not None:
        candidates = members(cells)
    elif low is None and high is None:
        start = domain.thresholds[0] if domain.thresholds else _SOME_DAY
        candidates = chain(
            round_moments(None, start, time, rising=False), moments(None, None, time)
        )
    else:
        earlier = low is not None and isinstance(near, date) and place_of(near) <= low
        candidates = round_moments(low, high, time, rising=earlier or high is None)
    return cast(float, next(moment for moment in candidates if holds(cells, moment)))


def _gap(a: float, b: Any) -> float:
    return abs(as_float(a) - as_float(b))


def unlisted(cells: CellSet, domain: Domain, near: Cell = None) -> Value:
    """A made-up value of a set that does not list its values."""
    candidates: Iterator[Value]
    if domain.type == "text" or any(type(next(iter(layer))) is str for layer in cells.barred):
        candidates = chain(["other"], (f"other {n}" for n in count(2)))
    else:
        candidates = chain(_round_numbers(cells, domain, near), numbers(cells))
    return _whole_if_short(next(value for value in candidates if holds(cells, value)))


def _whole_if_short(value: Value) -> Value:
    """`18.0` as `18`, while `1e300` stays as it is."""
    return int_if_whole(value) if isinstance(value, float) and abs(value) < 1e15 else value


def _round_numbers(cells: CellSet, domain: Domain, near: Cell) -> Iterator[float]:
    """Numbers to try first: just inside the bound that is nearer to `near`, else the upper one."""
    low = None if cells.low == -math.inf else cells.low
    below = low is not None and isinstance(near, int | float) and near <= low
    bound, inwards = (low, 1) if below or cells.high is None else (cells.high, -1)
    if bound is None:
        yield from _beside(domain.thresholds[0], -1) if domain.thresholds else ()
        yield from count(0)
    elif math.isfinite(bound):
        yield from _beside(bound, inwards)


def _beside(bound: float, inwards: int) -> Iterator[float]:
    """Numbers close to `bound`, with ever more decimals. A bound like 17.5 suggests whole ones."""
    wholes = abs(math.remainder(bound, 0.5)) <= math.ulp(bound)
    reach = max(abs(bound) / 5, 1 if wholes else 0)
    for decimals in range(324):
        rounded = round(bound, decimals)
        for number in (rounded, round(rounded + inwards * 10.0**-decimals, decimals)):
            if abs(number - bound) <= reach:
                yield number + 0.0


def telling_cells(cells: CellSet, domain: Domain) -> list[Cell]:
    """The cells of a set that are worth trying, the plainest first."""
    if not domain.tested and not domain.numeric and cells == all_cells(domain):
        return [None]  # nothing tells its type
    found: list[Cell] = [example(cells, domain), *_some_members(cells)]
    low = domain.thresholds[:1] if cells.low is None else (cells.low,)
    high = domain.thresholds[-1:] if cells.high is None else (cells.high,)
    if cells.time:
        found += [time for cut in low + high for time in _times_beside(cut, cells.time)]
    elif cells.among is None:
        known = (*domain.categories, *domain.info.order)
        found += [*known, unlisted(cell_set(NoneOf(known)), domain)]
        if domain.numeric or cells.low is not None or cells.high is not None:
            found += [x for cut in low + high for x in (cut, math.nextafter(cut, math.inf))]
            found += [-math.inf, math.inf]
    return [cell for cell in dict.fromkeys([*found, None]) if holds(cells, cell)]


def _times_beside(cut: float, type: TimeType) -> list[date]:
    """The last time that is not after a threshold, and the next one if the calendar has it."""
    after = islice(moments(cut, None, type, rising=True), 1)
    return [time_of(moment, type) for moment in (next(moments(None, cut, type)), *after)]


def _some_members(cells: CellSet) -> Iterator[Cell]:
    """The values that a set lists; of a long range, those at its ends."""
    if isinstance(among := cells.among, range) and len(among) > 2 * _ENDS:
        cells = cells._replace(among=(*among[:_ENDS], *among[-_ENDS:]))
    listed: Iterator[Any] = members(cells)
    return (time_of(moment, cells.time) for moment in listed) if cells.time else listed
