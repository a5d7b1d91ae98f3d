"""PMML's predicates, which are true, false or unknown, as decisions on raw columns."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, TypeAlias
from xml.etree.ElementTree import Element

import attrs

from id3.errors import FormatError
from id3.importers.decisions import Decision, Destination
from id3.importers.piecewise import Piecewise, folded
from id3.importers.pmml_fields import PmmlFields
from id3.importers.pmml_inputs import beyond
from id3.importers.pmml_values import (
    NUMBER_TYPES,
    array_values,
    contents,
    number,
    option,
    required,
    typed,
    unheld,
)
from id3.tree.nodes import Leaf
from id3.wording import short_repr

MOST_NESTING = 6

Truth: TypeAlias = Any  # True, False, None for unknown, or `Outcome.REJECTED`
_TRUTHS = (True, False, None)


def _unless_rejected(operator: Callable[[Truth, Truth], Truth]) -> Callable[[Truth, Truth], Truth]:
    return lambda a, b: a if a not in _TRUTHS else b if b not in _TRUTHS else operator(a, b)


_CONNECTIVES = {
    "and": _unless_rejected(lambda a, b: False if False in (a, b) else a and b),
    "or": _unless_rejected(lambda a, b: a or b or (None if None in (a, b) else False)),
    "xor": _unless_rejected(lambda a, b: None if None in (a, b) else a != b),
    "surrogate": _unless_rejected(lambda a, b: b if a is None else a),
}
_ORDERINGS = ("lessThan", "lessOrEqual", "greaterThan", "greaterOrEqual")
_OPERATORS = (*_ORDERINGS, "equal", "notEqual", "isMissing", "isNotMissing")


@attrs.frozen
class ColumnPredicate:
    """The truth for each cell of one raw column."""

    column: str
    truth: Piecewise[Truth]


@attrs.frozen
class CompoundPredicate:
    """Predicates that are not all of one column, and what joins them."""

    connective: Callable[[Truth, Truth], Truth]
    terms: "Sequence[Predicate]"


Predicate: TypeAlias = bool | ColumnPredicate | CompoundPredicate


def read_predicate(element: Element, fields: PmmlFields, depth: int = 0) -> Predicate:
    """The predicate that an element states."""
    if element.tag in ("True", "False"):
        return element.tag == "True"
    if element.tag == "CompoundPredicate":
        return _compound(element, fields, depth + 1)
    if element.tag not in ("SimplePredicate", "SimpleSetPredicate"):
        raise FormatError(f"the PMML has a <{element.tag:.80}> where a predicate should be")
    field = fields.get(required(element, "field"))
    if element.tag == "SimpleSetPredicate":
        if (array := element.find("Array")) is None:
            raise FormatError("the PMML has a <SimpleSetPredicate> without an <Array>")
        inside = option(element, "booleanOperator", ("isIn", "isNotIn")) == "isIn"
        return ColumnPredicate(
            field.column, field.among(array_values(array, field.data_type), inside, None)
        )
    operator = option(element, "operator", _OPERATORS)
    if operator.endswith("Missing"):
        truth = field.then(Piecewise(operator == "isMissing", (operator != "isMissing",)))
    elif operator not in _ORDERINGS:
        value = typed(required(element, "value"), field.data_type)
        truth = field.among([value], operator == "equal", None)
    elif field.data_type in NUMBER_TYPES:
        bound = number(required(element, "value"), field.data_type)
        above = beyond(bound, inclusive=operator in ("lessThan", "greaterOrEqual"))
        wanted = operator.startswith("greater")
        truth = field.then(above.map(lambda found: None if found is None else found == wanted))
    else:
        raise unheld(f"{operator} on the {field.data_type} field {short_repr(field.column)}")
    return ColumnPredicate(field.column, truth)


def _compound(element: Element, fields: PmmlFields, depth: int) -> Predicate:
    if depth > MOST_NESTING:
        raise FormatError(f"predicates may nest {MOST_NESTING} deep, and these nest deeper")
    connective = _CONNECTIVES[option(element, "booleanOperator", _CONNECTIVES)]
    terms = [read_predicate(term, fields, depth) for term in contents(element)]
    if not terms:
        raise FormatError("the PMML has an empty <CompoundPredicate>")
    simple = [term for term in terms if isinstance(term, ColumnPredicate)]
    if len(simple) < len(terms) or len({term.column for term in simple}) > 1:
        return CompoundPredicate(connective, terms)
    return ColumnPredicate(simple[0].column, folded(connective, [term.truth for term in simple]))


def first_true(
    cases: Sequence[tuple[Predicate, Destination]],
    otherwise: Destination,
    unknown: Mapping[None, Destination],
    answer: Leaf[Any] | None,
) -> Destination:
    """Where the first true predicate leads. `answer` is for all the rows that come here.

    `unknown[None]` is where an unknown predicate leads; without it, one counts as false.
    """
    rest = otherwise
    for start, run in reversed(list(_runs(cases))):
        own = None if start else answer
        predicate, end = run[0]
        if isinstance(predicate, ColumnPredicate):
            rest = Decision(predicate.column, _ways(run, rest, unknown), own)
        else:
            rest = _decided(predicate, {True: end, False: rest, None: rest, **unknown}, own)
    return rest


def _runs(cases: Sequence[tuple[Predicate, Destination]]) -> Iterator[tuple[int, Sequence[Any]]]:
    """The cases in runs that one test can tell apart, each with the place of its first."""
    start, column, cuts, names = 0, None, set[float](), False
    for at, (predicate, _) in enumerate(cases):
        if isinstance(predicate, ColumnPredicate):
            own_cuts, own_names = set(predicate.truth.cuts), bool(predicate.truth.named)
            cuts, names = cuts | own_cuts, names or own_names
            if predicate.column == column and len(cuts) + names <= 1:
                continue
            column, cuts, names = predicate.column, own_cuts, own_names
        else:
            column = None
        if at:
            yield start, cases[start:at]
        start = at
    if cases:
        yield start, cases[start:]


def _ways(
    run: Sequence[tuple[ColumnPredicate, Destination]],
    rest: Destination,
    unknown: Mapping[None, Destination],
) -> Piecewise[Destination]:
    ways = []
    for predicate, end in run:
        ends: dict[Truth, Any] = {True: end, False: False, None: False, **unknown}
        ways.append(predicate.truth.map(ends.get))
    first = folded(lambda one, next_one: next_one if one is False else one, ways)
    return first.map(lambda end: rest if end is False else end)


def _decided(
    predicate: Predicate, ends: Mapping[Truth, Destination], answer: Leaf[Any] | None
) -> Destination:
    """The decisions that lead to the end for a predicate's truth."""
    if isinstance(predicate, bool) or ends[True] is ends[False] is ends[None]:
        return ends[predicate is True]
    if isinstance(predicate, ColumnPredicate):
        return Decision(predicate.column, predicate.truth.map(ends.get), answer)
    join = predicate.connective
    for term in reversed(predicate.terms[1:]):  # `ends` is by the truth of the terms before it
        ends = {
            so_far: _decided(term, {truth: ends[join(so_far, truth)] for truth in _TRUTHS}, answer)
            for so_far in _TRUTHS
        }
    return _decided(predicate.terms[0], ends, answer)
