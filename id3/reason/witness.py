"""Rows that get a given label: any within constraints, or the nearest to a given row."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Mapping
from datetime import date, datetime
from typing import Any

from id3.errors import OptionError
from id3.reason.cell_sets import CellSet, all_cells, holds, intersection
from id3.reason.constraints import check_feature, checked_label, constrained, named_values, reusable
from id3.reason.moments import moment_of
from id3.reason.regions import Region, answering, cheapest, tree_choices
from id3.reason.sample import MISSING, UNSEEN, example, example_row, nearest_level, oddness
from id3.tree.features import Domain, domains_of
from id3.tree.nodes import Tree
from id3.tree.rows import Row, cell_of, checked_cell, in_column, named_cells
from id3.tree.values import Cell, L, as_float, place_of, wrong_type
from id3.wording import short_repr

# A counterfactual has the fewest changes, then the fewest made-up values, then the least distance.
_CHANGE, _MADE_UP, _ALL_THRESHOLDS = 2**120, 2**80, 2**40


def witness(
    tree: Tree[L], label: L, *, where: Mapping[str, object] | None = None
) -> dict[str, Cell] | None:
    """A row that meets `where` and gets `label`, or None, which proves that there is none.

    `where` maps a feature to a value (None is missing), a set of values, a `Range` of numbers or
    dates, a Python `range` of whole numbers, or a `Condition`. Other features may hold anything.

    >>> id3.witness(weather, "no", where={"outlook": {"overcast", "sunny"}})
    {'outlook': 'sunny', 'temperature': None, 'humidity': 'high', 'windy': 'FALSE'}
    >>> id3.witness(weather, "no", where={"outlook": "overcast"}) is None
    True
    """
    domains = domains_of(tree)
    allowed = constrained({} if where is None else where, domains)
    region = Region(domains, allowed)
    found = _reach(tree, label, region, lambda name, cells: oddness(cells, domains[name]))
    return None if found is None else example_row(allowed | found, domains)


def counterfactual(
    tree: Tree[L],
    row: Row,
    label: L,
    *,
    fixed: Iterable[str] = (),
    where: Mapping[str, object] | None = None,
    unseen: bool = False,
) -> dict[str, Any] | None:
    """`row` with the fewest features changed so that it gets `label`; None if no change does it.

    The result meets `where`, which is as in `witness`. Features in `fixed` keep their values, none
    becomes missing, a flag becomes only 0 or 1, and a category only one that the tree or `where`
    names. With `unseen=True`, a category is made up where that saves a change.

    >>> id3.counterfactual(weather, ("sunny", "hot", "high", "FALSE"), "yes", fixed=["outlook"])
    {'outlook': 'sunny', 'temperature': 'hot', 'humidity': 'normal', 'windy': 'FALSE'}
    """
    domains = domains_of(tree)
    given = named_cells(row, tree.schema)
    where = reusable({} if where is None else where)
    allowed = constrained(where, domains)
    asked = (name for name, domain in domains.items() if domain.tested or name in allowed)
    now = {name: _cell(given, name, domains[name]) for name in asked}
    bools = {
        name: _bools_by_word(domains[name]) for name in now if now[name] != cell_of(given, name)
    }
    held = _fixed_names(fixed, {**domains, **given})

    def price(name: str, cells: CellSet) -> int | None:
        if holds(cells, now[name]):
            return 0
        odd = oddness(cells, domains[name])
        if name in held or odd >= MISSING or (odd == UNSEEN and not unseen):
            return None
        return _CHANGE + odd * _MADE_UP + _distance(now[name], cells, domains[name])

    start = {name: CellSet(sorted(map(str, each))) for name, each in bools.items()}
    for name, cells in allowed.items():
        cells = _with_own_time(cells, now[name], where[name], domains[name])
        start[name] = intersection(start.get(name, cells), cells) or CellSet(among=())
    found = _reach(tree, label, Region(domains, start), price)
    if found is None or any(price(name, cells) is None for name, cells in start.items()):
        return None
    changed = dict(given)
    for name, cells in (start | found).items():
        if not holds(cells, now[name]):
            cell = example(cells, domains[name], near=now[name])
            changed[name] = bools[name][cell] if name in bools else cell
    return changed


def _with_own_time(cells: CellSet, own: Cell, constraint: object, domain: Domain) -> CellSet:
    """A few times stand for each day that is listed. A row's own, on such a day, is one more."""
    if cells.among and isinstance(own, datetime) and own.date() in named_values(domain, constraint):
        return cells._replace(among=sorted({*cells.among, moment_of(own)}))
    return cells


def _bools_by_word(domain: Domain) -> Mapping[Cell, bool]:
    return {domain.spelt(flag): flag for flag in (False, True)}


def _reach(
    tree: Tree[L], label: L, region: Region, price: Callable[[str, CellSet], int | None]
) -> dict[str, CellSet] | None:
    """The cheapest part of `region` that gets `label`."""
    wanted = checked_label(tree, label)
    return cheapest(
        tree, tree_choices(), region, lambda place: bool(answering(place).label == wanted), price
    )


def _cell(row: Mapping[str, Any], name: str, domain: Domain) -> Cell:
    """A cell, checked even off the row's own path, as a change may lead to any split."""
    cell = checked_cell(domain.spelt(cell_of(row, name)), name, domain.type)
    if not holds(all_cells(domain), cell):
        raise in_column(name, wrong_type(cell, "bools"))
    return cell


def _fixed_names(fixed: Iterable[str], features: Mapping[Any, object]) -> set[str]:
    if not isinstance(fixed, Iterable) or isinstance(fixed, Mapping):
        raise OptionError(f"`fixed` must be a list of feature names, but is {short_repr(fixed)}")
    names = [fixed] if isinstance(fixed, str) else list(fixed)
    known = dict.fromkeys(name for name in features if isinstance(name, str))
    for name in names:
        check_feature(name, known, "fixed")
    return set(names)


def _distance(cell: Cell, cells: CellSet, domain: Domain) -> int:
    """The share of a feature's thresholds or levels that a cell must cross to get into `cells`."""
    if cell in (order := domain.info.order):
        level = nearest_level(cells, domain, cell)
        return _ALL_THRESHOLDS * (level[0] if level else len(order)) // max(1, len(order) - 1)
    if not domain.thresholds or not isinstance(cell, int | float | date):
        return 0
    cuts, among = domain.thresholds, cells.among
    if among:
        first, last = (bisect_left(cuts, as_float(among[end])) for end in (0, -1))
    else:
        first = 0 if cells.low is None else bisect_left(cuts, cells.low) + 1
        last = len(cuts) if cells.high is None else bisect_left(cuts, cells.high)
    at = bisect_left(cuts, place_of(cell))
    return max(0, first - at, at - last) * _ALL_THRESHOLDS // len(cuts)
