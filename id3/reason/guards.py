"""The rows that meet a `where`, as questions that a tree can ask."""

import math
from collections.abc import Iterator
from datetime import date
from itertools import product
from typing import NamedTuple, TypeAlias

import attrs

from id3.errors import OptionError
from id3.reason.cell_sets import CellSet, cell_set, members
from id3.reason.constraints import constrained, named_values, reusable
from id3.reason.moments import just_before
from id3.tree.features import Domain, Domains
from id3.tree.routing import Categories, IsMissing, Test, Threshold, branch
from id3.tree.times import FIRST_PLACE, LAST_PLACE, TimeType, time_at
from id3.tree.values import Cell, limit_of, place_of
from id3.wording import short_repr

_MOST_LISTED = 100_000  # whole numbers of a `range`, which a test must name one by one


class Guard(NamedTuple):
    """A two-way test of a feature, whose child `inside` takes the rows that may be meant."""

    feature: str
    test: Test
    inside: int

    def cells(self, *, inside: bool) -> CellSet:
        """The cells that pass this guard, or those that do not."""
        return cell_set(branch(self.test, self.inside if inside else 1 - self.inside))


Guards: TypeAlias = tuple[Guard, ...]


def guards_for(where: object, domains: Domains) -> Iterator[Guards]:
    """Runs of guards. A row meets `where` if it passes all the guards of one run.

    There is one run, unless `where` lists times, which a test can only tell apart by thresholds.
    """
    where = reusable(where)
    typed = {name: _typed(domain) for name, domain in domains.items()}
    allowed = constrained(where, typed)
    choices = [
        _for_times(typed[name], where[name], allowed[name], time)
        if (time := allowed[name].time)
        else [_for_values(name, allowed[name])]
        for name in domains
        if name in allowed
    ]
    return (sum(runs, ()) for runs in product(*choices))


def _typed(domain: Domain) -> Domain:
    """A new test must suit a column's training values, even where no test shows their type."""
    if domain.types or (known := domain.info.type) is None:
        return domain
    return attrs.evolve(domain, types=frozenset({"numbers" if known == "flags" else known}))


def _for_values(name: str, cells: CellSet) -> Guards:
    if cells.among is not None and len(cells.among) > _MOST_LISTED and type(cells.among) is range:
        raise OptionError(f"column {short_repr(name)}: that range is too long; use id3.Range")
    if cells.among is not None:
        return _listing(name, [*members(cells)], listed_inside=True, missing=cells.missing)
    if cells.high == -math.inf:
        return _listing(name, [-math.inf], listed_inside=True, missing=cells.missing)
    barred: list[Cell] = [value for layer in cells.barred for value in layer]
    low = cells.low
    if low == -math.inf:  # which no threshold can be
        barred, low = [low], None
    outside = _listing(name, barred, listed_inside=False, missing=cells.missing) if barred else ()
    return (*outside, *_between(name, low, cells.high, missing=cells.missing or bool(barred)))


def _listing(name: str, values: list[Cell], *, listed_inside: bool, missing: bool) -> Guards:
    """Some values against all others. Missing cells are inside if `missing`."""
    if not values:
        return (Guard(name, IsMissing(), 0),)
    named = [*values, None] if missing == listed_inside else values
    return (Guard(name, Categories([named, []], otherwise=1), 0 if listed_inside else 1),)


def _between(
    name: str, low: float | date | None, high: float | date | None, *, missing: bool
) -> Guards:
    """The guards of `low < x <= high`. Missing cells are inside if `missing`."""
    found = tuple(
        Guard(name, Threshold(bound, inside if missing else 1 - inside), inside)
        for bound, inside in ((low, 1), (high, 0))
        if bound is not None
    )
    return found if found or missing else (Guard(name, IsMissing(), 1),)


def _for_times(domain: Domain, constraint: object, cells: CellSet, time: TimeType) -> list[Guards]:
    """A run of guards for each stretch of time. A date that is listed stands for all of its day."""
    if domain.type == "dates" and time != "dates":
        raise OptionError(
            f"column {short_repr(domain.name)} holds dates, so a test cannot tell times of day "
            f"apart; give dates, not {short_repr(constraint)}"
        )
    spans = [(cells.low, cells.high)]
    if cells.among is not None or cells.barred:
        spans = _stretches(named_values(domain, constraint), listed=cells.among is not None)

    def bound(place: float | None) -> date | None:
        if place is not None and FIRST_PLACE <= place <= LAST_PLACE:
            return time_at(place, time)
        if place is not None and time == "instants":  # of which some lie past the calendar
            raise OptionError(
                f"column {short_repr(domain.name)}: a test can only cut the years 1 to 9999 in UTC"
            )
        return None

    runs = [
        _between(domain.name, bound(low), bound(high), missing=cells.missing)
        for low, high in spans
        if time == "instants" or high is None or high >= FIRST_PLACE
    ]
    return runs or [(Guard(domain.name, IsMissing(), 0),)] * cells.missing


def _stretches(times: tuple[Cell, ...], *, listed: bool) -> list[tuple[float | None, float | None]]:
    """The spans `low < x <= high` of some times, with neighbours joined; or those between them."""
    edges: list[float] = []
    for low, high in sorted(
        (just_before(place_of(time)), limit_of(time)) for time in times if isinstance(time, date)
    ):
        if edges and low <= edges[-1]:
            edges[-1] = max(edges[-1], high)
        else:
            edges += low, high
    bounds = edges if listed else [None, *edges, None]
    return list(zip(bounds[::2], bounds[1::2], strict=True))
