"""What a user asks of a proof. A mistake here must be an error, or None would prove nothing."""

import math
import sys
from bisect import bisect_left
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from datetime import date
from difflib import get_close_matches
from enum import Enum
from itertools import pairwise
from operator import ge, gt, le, lt
from typing import Any, final

import attrs

from id3.errors import ColumnError, DataTypeError, OptionError
from id3.reason.bool_words import label_words
from id3.reason.cell_sets import CellSet, all_cells, cell_set, finest_time, intersection
from id3.reason.moments import just_before, moment_of
from id3.reason.sample import example_moment
from id3.tree.counts import has_counts
from id3.tree.features import Domain, Domains
from id3.tree.nodes import Tree
from id3.tree.routing import Between, NoneOf, OneOf
from id3.tree.rows import checked_cell, in_column
from id3.tree.times import TIME_TYPES
from id3.tree.traverse import labels_of
from id3.tree.values import (
    Cell,
    Value,
    as_float,
    int_if_whole,
    label_type,
    limit_of,
    normalise_label,
    place_of,
    value_type,
    wrong_type,
)
from id3.wording import format_list, short_repr


@final
@attrs.frozen(kw_only=True)
class Range:
    """All numbers, times or levels within the given bounds; with `missing`, also a missing cell.

    Numbers include fractions. Against a bound that is a date, a time counts as its day.

    >>> under_age, working_age = Range(below=18), Range(at_least=18, at_most=65)
    """

    above: float | date | str | None = None
    at_least: float | date | str | None = None
    below: float | date | str | None = None
    at_most: float | date | str | None = None
    missing: bool = False

    def __repr__(self) -> str:
        given = attrs.asdict(self, filter=lambda field, value: value is not field.default)
        return f"Range({', '.join(f'{name}={value!r}' for name, value in given.items())})"


def label_of_type(tree: Tree[Any], label: object) -> Any:
    """A label as the tree would give it, which must be of the type of the tree's own."""
    wanted, labels = normalise_label(label), labels_of(tree)
    if type(wanted) is bool and (words := label_words(tree)):
        return next((word for word in words if words[word] is wanted), str(wanted))
    if label_type(wanted) != label_type(labels[0]):
        raise DataTypeError(
            f"the label {short_repr(label)} is not of the type of the tree's labels, "
            f"{short_repr(labels)}; give it as the tree does"
        )
    return wanted


def checked_label(tree: Tree[Any], label: object) -> Any:
    """A label as the tree would give it. One that cannot be meant is an error."""
    wanted, labels = label_of_type(tree, label), labels_of(tree)
    is_closed = isinstance(normalise_label(label), bool | Enum)  # so it cannot be misspelt
    if not is_closed and wanted not in labels and has_counts(tree):
        raise OptionError(
            f"the tree was not trained on the label {short_repr(label)}; use one of "
            f"{short_repr(labels)}"
        )
    return wanted


def check_feature(name: object, features: Collection[str], option: str) -> None:
    """Refuse a name, given in `option`, that is not among `features`."""
    if not isinstance(name, str) or name not in features:
        close = get_close_matches(str(name), features, n=1)
        hint = (
            f"did you mean {short_repr(close[0])}?"
            if close
            else f"it has {short_repr(tuple(features))}"
        )
        raise ColumnError(
            f"`{option}` names {short_repr(name)}, which the tree does not have; {hint}"
        )


def reusable(where: object) -> Mapping[str, object]:
    """A `where` whose constraints can be read more than once."""
    if not isinstance(where, Mapping):
        raise OptionError(
            f"`where` must map feature names to constraints, but is {short_repr(where)}"
        )
    return {name: tuple(c) if isinstance(c, Iterator) else c for name, c in where.items()}


def constrained(where: object, domains: Domains) -> dict[str, CellSet]:
    """The cells that `where` allows for each feature that it names. None of the sets is empty."""
    allowed = {}
    for name, constraint in reusable(where).items():
        check_feature(name, domains, "where")
        cells = intersection(all_cells(domains[name]), _allowed(name, constraint, domains[name]))
        if cells is None:
            raise OptionError(
                f"column {short_repr(name)}: no value meets {short_repr(constraint)}, so there is "
                f"nothing to prove; widen it"
            )
        allowed[name] = cells
    return allowed


def _allowed(name: str, constraint: object, domain: Domain) -> CellSet:
    if isinstance(constraint, Range) and domain.info.order and domain.type == "text":
        return _levels_within(name, constraint, domain.info.order)
    bounded = isinstance(constraint, range | Between | Range)
    if (bounded and domain.type in ("text", "bools")) or (
        isinstance(constraint, range) and domain.type in TIME_TYPES
    ):
        raise DataTypeError(
            f"column {short_repr(name)}: {short_repr(constraint)} holds numbers, but the tree "
            f"knows {domain.type} here; give a value or a set of values"
        )
    match constraint:
        case range():
            if constraint[sys.maxsize :]:
                raise OptionError(
                    f"column {short_repr(name)}: that range is too long; use id3.Range"
                )
            return CellSet(constraint if constraint.step > 0 else constraint[::-1])
        case Between():
            span = Range(above=constraint.low, at_most=constraint.high, missing=constraint.missing)
            return _interval(name, span, domain)
        case Range():
            return _interval(name, constraint, domain)
        case OneOf() | NoneOf():
            listed, missing = _listed(name, constraint.values, domain)
            if missing:
                raise OptionError(
                    f"column {short_repr(name)}: say missing=, not None among the values"
                )
            return _cells(attrs.evolve(constraint, values=listed), domain)
    values = _as_values(name, constraint, domain)
    listed, missing = _listed(name, values, domain)
    return _cells(OneOf(listed, missing), domain)


def named_values(domain: Domain, constraint: object) -> tuple[Cell, ...]:
    """The present values that a constraint lists, as those that it allows or those that it bars."""
    if isinstance(constraint, OneOf | NoneOf):
        return _listed(domain.name, constraint.values, domain)[0]
    return _listed(domain.name, _as_values(domain.name, constraint, domain), domain)[0]


def _cells(condition: OneOf | NoneOf, domain: Domain) -> CellSet:
    """The cells that meet a condition, whose values may be in any order, and may be times."""
    values: Sequence[Any] = condition.values
    time = finest_time(values)
    if time and isinstance(condition, OneOf):
        values = [place for value in values for place in _places(value, domain)]
    elif domain.type == "timestamps" and date in map(type, values):
        raise OptionError(
            f"column {short_repr(domain.name)} holds times of day, so NoneOf cannot leave out a "
            "whole date; use an id3.Range before it, and another after it"
        )
    elif time:
        values = list(map(moment_of, values))
    return cell_set(attrs.evolve(condition, values=tuple(sorted(set(values)))))._replace(time=time)


def _places(time: date, domain: Domain) -> list[float]:
    """Where a time stands. A date stands for all of its day: one time in each part that is cut."""
    start, end = place_of(time), limit_of(time)
    cuts = domain.thresholds[
        bisect_left(domain.thresholds, start) : bisect_left(domain.thresholds, end)
    ]
    parts = (CellSet(None, low, high) for low, high in pairwise((*cuts, end)))
    return [moment_of(time), *(example_moment(part, "timestamps", domain, time) for part in parts)]


def _as_values(name: str, constraint: object, domain: Domain) -> tuple[object, ...]:
    """One value or many, as a tuple. A pair of numbers or times is refused: it may mean bounds."""
    if isinstance(constraint, Mapping | slice):
        raise OptionError(
            f"column {short_repr(name)}: {short_repr(constraint)} is no constraint; {_FORMS}"
        )
    scalar = isinstance(constraint, str | bytes | Enum) or getattr(constraint, "shape", None) == ()
    if scalar or not isinstance(constraint, Iterable):
        return (constraint,)
    values = tuple(constraint)
    pair = len(values) == 2 and not isinstance(constraint, set | frozenset)
    if pair and domain.type != "text" and any(_may_be_bound(name, value) for value in values):
        raise OptionError(
            f"column {short_repr(name)}: {short_repr(constraint)} could be two values or two "
            f"bounds; {_FORMS}"
        )
    return values


_FORMS = "give a set of values, or bounds such as id3.Range(at_least=18, below=65)"


def _may_be_bound(name: str, value: object) -> bool:
    return not isinstance(checked_cell(value, name), str | bool | None)


def _listed(name: str, values: Iterable[object], domain: Domain) -> tuple[tuple[Any, ...], bool]:
    """The present values, which must be of the feature's type, and whether one was missing."""
    if isinstance(values, str | bytes) or not isinstance(values, Iterable):
        raise OptionError(
            f"column {short_repr(name)}: values must be a tuple, but got {short_repr(values)}"
        )
    cells = [domain.spelt(checked_cell(value, name)) for value in values]
    present: list[Any] = [cell for cell in cells if cell is not None]
    _check_types(name, present, domain)
    if domain.type == "text":
        _check_spelling(name, set(present).difference(domain.categories), domain)
    return tuple(map(int_if_whole, present)), len(present) < len(cells)


def _check_types(name: str, cells: Sequence[Any], domain: Domain) -> None:
    """Refuse a cell of another type than the feature's. Only dates and timestamps go together."""
    for cell in cells:
        known = domain.type or value_type(cells[0])
        if isinstance(cell, date):
            checked_cell(cell, name, known)
        elif value_type(cell) != known:
            raise in_column(name, wrong_type(cell, known))


def _check_spelling(name: str, unseen: Collection[object], domain: Domain) -> None:
    """Refuse a word that is a known category but for its case or padding."""
    spellings = (
        {str(known).strip().casefold(): known for known in domain.categories} if unseen else {}
    )
    for word in sorted(map(str, unseen)):
        if (folded := word.strip().casefold()) in spellings:
            raise OptionError(
                f"column {short_repr(name)}: the tree does not know {short_repr(word)}; "
                f"did you mean {short_repr(spellings[folded])}?"
            )


def _interval(name: str, span: Range, domain: Domain) -> CellSet:
    given = span.above, span.at_least, span.below, span.at_most
    bounds = [None if bound is None else _bound(name, bound, domain) for bound in given]
    _check_types(name, [bound for bound in bounds if bound is not None], domain)
    time = finest_time(bounds)
    cells = (_times_within if time else _numbers_within)(*bounds)._replace(time=time)
    if intersection(all_cells(domain), cells) is None:
        return CellSet(among=())
    return cells._replace(missing=bool(span.missing))


def _levels_within(name: str, span: Range, order: tuple[Value, ...]) -> CellSet:
    bounds = {gt: span.above, ge: span.at_least, lt: span.below, le: span.at_most}
    within = set(range(len(order)))
    for compares, given in bounds.items():
        if given is None:
            continue
        if (level := checked_cell(given, name)) not in order:
            raise OptionError(
                f"column {short_repr(name)}: a bound must be one of its levels, "
                f"{format_list(order)}, but is {short_repr(given)}"
            )
        bound = order.index(level)
        within = {at for at in within if compares(at, bound)}
    return CellSet(sorted(order[at] for at in within), missing=bool(span.missing and within))


def _times_within(*bounds: Any) -> CellSet:
    above, at_least, below, at_most = bounds
    lows = [limit_of(above)] if above else []
    lows += [just_before(place_of(at_least))] if at_least else []
    highs = [just_before(place_of(below))] if below else []
    highs += [limit_of(at_most)] if at_most else []
    return CellSet(None, max(lows, default=None), min(highs, default=None))


def _numbers_within(*bounds: Any) -> CellSet:
    """Numbers compare as floats, so `x < 18` is `x <= the float below 18`."""
    above, at_least, below, at_most = bounds
    lows = [] if above is None else [_last_float(le, above)]
    if at_least is not None and as_float(at_least) > -math.inf:
        lows.append(_last_float(lt, as_float(at_least)))
    highs = [] if below is None else [_last_float(lt, below)]
    if at_most is not None:
        highs.append(as_float(at_most))
    low, high = max(lows, default=None), min(highs, default=math.inf)
    if below == -math.inf or (low is not None and low >= high):
        return CellSet(among=())
    return CellSet(None, low, None if high == math.inf else high)


def _last_float(compares: Callable[[float, float], bool], bound: float) -> float:
    """The greatest float that is `lt` or `le` a bound, which may be an integer between floats."""
    near = as_float(bound)
    return near if compares(near, bound) else math.nextafter(near, -math.inf)


def _bound(name: str, given: object, domain: Domain) -> Cell:
    if not _may_be_bound(name, given):
        wanted = "a date or a datetime" if domain.type in TIME_TYPES else "a number"
        raise DataTypeError(
            f"column {short_repr(name)}: a bound must be {wanted}, not {short_repr(given)}"
        )
    return checked_cell(given, name)
