"""What a user asks of a proof. A mistake here must be an error, or None would prove nothing."""

import math
import sys
from collections.abc import Callable, Collection, Iterable, Mapping
from datetime import date
from difflib import get_close_matches
from enum import Enum
from operator import le, lt
from typing import Any, final

import attrs

from id3.errors import ColumnError, DataTypeError, OptionError
from id3.reason.cell_sets import CellSet, all_cells, cell_set, intersection
from id3.tree.features import Domain, Domains
from id3.tree.nodes import Tree, walk
from id3.tree.routing import Between, NoneOf, OneOf
from id3.tree.rows import checked_cell, in_column
from id3.tree.traverse import labels_of
from id3.tree.values import (
    as_float,
    int_if_whole,
    label_type,
    normalise_label,
    value_type,
    wrong_type,
)
from id3.wording import short_repr


@final
@attrs.frozen(kw_only=True)
class Range:
    """All numbers within the given bounds, fractions too; with `missing`, also a missing cell.

    >>> under_age, working_age = Range(below=18), Range(at_least=18, at_most=65)
    """

    above: float | date | None = None
    at_least: float | date | None = None
    below: float | date | None = None
    at_most: float | date | None = None
    missing: bool = False

    def __repr__(self) -> str:
        given = attrs.asdict(self, filter=lambda field, value: value is not field.default)
        return f"Range({', '.join(f'{name}={value!r}' for name, value in given.items())})"


def checked_label(tree: Tree[Any], label: object) -> Any:
    """A label as the tree would give it. One that cannot be meant is an error."""
    wanted, labels = normalise_label(label), labels_of(tree)
    if label_type(wanted) != label_type(labels[0]):
        raise DataTypeError(
            f"the label {short_repr(label)} is not of the type of the tree's labels, "
            f"{short_repr(labels)}; give it as the tree does"
        )
    unheard_of = not isinstance(wanted, bool | Enum) and wanted not in labels
    if unheard_of and any(node.counts for node in walk(tree)):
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


def constrained(where: object, domains: Domains) -> dict[str, CellSet]:
    """The cells that `where` allows for each feature that it names. None of the sets is empty."""
    if not isinstance(where, Mapping):
        raise OptionError(
            f"`where` must map feature names to constraints, but is {short_repr(where)}"
        )
    allowed = {}
    for name, constraint in where.items():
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
    if isinstance(constraint, range | Between | Range) and domain.type in ("text", "bools"):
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
            return _interval(name, span)
        case Range():
            return _interval(name, constraint)
        case OneOf() | NoneOf():
            listed = _listed(name, constraint.values, domain)
            if listed.missing:
                raise OptionError(
                    f"column {short_repr(name)}: say missing=, not None among the values"
                )
            return cell_set(attrs.evolve(constraint, values=listed.values))
    return cell_set(_listed(name, _as_values(name, constraint, domain), domain))


def _as_values(name: str, constraint: object, domain: Domain) -> tuple[object, ...]:
    """One value or many, as a tuple. A pair of numbers is refused, as it may be meant as bounds."""
    if isinstance(constraint, Mapping | slice):
        raise OptionError(
            f"column {short_repr(name)}: {short_repr(constraint)} is no constraint; {_FORMS}"
        )
    scalar = isinstance(constraint, str | bytes | Enum) or getattr(constraint, "shape", None) == ()
    if scalar or not isinstance(constraint, Iterable):
        return (constraint,)
    values = tuple(constraint)
    pair = len(values) == 2 and not isinstance(constraint, set | frozenset)
    if pair and domain.type != "text" and "numbers" in [_type_of(name, v) for v in values]:
        raise OptionError(
            f"column {short_repr(name)}: {short_repr(constraint)} could be two values or two "
            f"bounds; {_FORMS}"
        )
    return values


_FORMS = "give a set of values, or bounds such as id3.Range(at_least=18, below=65)"


def _type_of(name: str, value: object) -> object:
    return label_type(checked_cell(value, name))


def _listed(name: str, values: Iterable[object], domain: Domain) -> OneOf:
    """The condition that allows just these values, which must be of the feature's type."""
    if isinstance(values, str | bytes) or not isinstance(values, Iterable):
        raise OptionError(
            f"column {short_repr(name)}: values must be a tuple, but got {short_repr(values)}"
        )
    cells = [checked_cell(value, name) for value in values]
    present: list[Any] = [cell for cell in cells if cell is not None]
    for cell in present:
        if value_type(cell) != (known := domain.type or value_type(present[0])):
            raise in_column(name, wrong_type(cell, known))
    if domain.type == "text":
        _check_spelling(name, set(present).difference(domain.categories), domain)
    return OneOf(tuple(sorted(set(map(int_if_whole, present)))), len(present) < len(cells))


def _check_spelling(name: str, unseen: Collection[object], domain: Domain) -> None:
    """Refuse a word that is a known category but for its case or padding."""
    spellings = (
        {str(known).strip().casefold(): known for known in domain.categories} if unseen else {}
    )
    for word in sorted(map(str, unseen)):
        if len(folded := word.strip().casefold()) > 2 and folded in spellings:
            raise OptionError(
                f"column {short_repr(name)}: the tree does not know {short_repr(word)}; "
                f"did you mean {short_repr(spellings[folded])}?"
            )


def _interval(name: str, span: Range) -> CellSet:
    """Numbers compare as floats, so `x < 18` is `x <= the float below 18`."""
    above, at_least, below, at_most = (
        None if given is None else _bound(name, given)
        for given in (span.above, span.at_least, span.below, span.at_most)
    )
    lows = [] if above is None else [_last_float(le, above)]
    if at_least is not None and as_float(at_least) > -math.inf:
        lows.append(_last_float(lt, as_float(at_least)))
    highs = [] if below is None else [_last_float(lt, below)]
    if at_most is not None:
        highs.append(as_float(at_most))
    low, high = max(lows, default=None), min(highs, default=math.inf)
    if below == -math.inf or (low is not None and low >= high):
        return CellSet(among=())
    return CellSet(None, low, None if high == math.inf else high, (), bool(span.missing))


def _last_float(compares: Callable[[float, float], bool], bound: float) -> float:
    """The greatest float that is `lt` or `le` a bound, which may be an integer between floats."""
    near = as_float(bound)
    return near if compares(near, bound) else math.nextafter(near, -math.inf)


def _bound(name: str, given: object) -> float:
    number = checked_cell(given, name)
    if number is None or isinstance(number, str | bool | date):
        raise DataTypeError(
            f"column {short_repr(name)}: a bound must be a number, not {short_repr(given)}"
        )
    return number
