"""Another program's decisions, unfolded into a tree.

A decision may send cells in ways that no one test can, and several may lead to the same place. So
one can become several splits, and what follows it may be copied. A copy leaves out whatever its
path has settled.
"""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

import attrs

from id3.errors import FormatError
from id3.importers.piecewise import Piecewise
from id3.reason.cell_sets import (
    ANYTHING,
    CellSet,
    cell_set,
    holds,
    intersection,
    members,
)
from id3.recursion import Recursion, run
from id3.tree.counts import NO_COUNTS, TIE, majority, summed
from id3.tree.nodes import Leaf, Split, Tree, unchecked_leaf, unchecked_split
from id3.tree.routing import Categories, IsMissing, Test, Threshold, branches
from id3.tree.schema import Schema, time_columns
from id3.tree.times import FIRST_PLACE, LAST_PLACE, TimeType, time_at
from id3.tree.values import limit_of
from id3.wording import short_repr

MOST_COPIES = 200_000


@attrs.frozen(eq=False, repr=False)
class Decision:
    """Where each cell of a column leads. `answer` has the label and counts here, if known.

    In a column of times, cuts are places on their line.
    """

    column: str
    ways: "Piecewise[Destination]"
    answer: Leaf[Any] | None = None


Destination: TypeAlias = Decision | Leaf[Any] | None
"""None is where the other program gives no answer, so that any will do."""


def unfolded(root: Destination, schema: Schema) -> Tree[Any]:
    """The tree that leads each row where the decisions do. The leaves have `schema` already."""
    tree = run(_Unfolding(schema).tree(root))
    if tree is None:
        raise FormatError("the model gives no row an answer")
    return tree


class _Unfolding:
    def __init__(self, schema: Schema) -> None:
        self._schema, self._times = schema, time_columns(schema)
        self._reaching: dict[str, CellSet] = {}  # the cells that the path in hand lets through
        self._seen: set[int] = set()
        self._copies = 0

    def tree(self, place: Destination) -> Recursion[Tree[Any] | None]:
        self._count(place)
        return self._tree(place)

    def _count(self, place: Destination) -> None:
        self._copies += isinstance(place, Decision) and id(place) in self._seen
        self._seen.add(id(place))
        if self._copies > MOST_COPIES:
            raise FormatError(
                "a split here tests one column, and to say with such splits what this model says "
                f"takes over {MOST_COPIES:,} copies of its tests; write it without surrogate "
                "splits or predicates of several fields"
            )

    def _tree(self, place: Destination) -> Recursion[Tree[Any] | None]:
        if not isinstance(place, Decision):
            return place
        column = place.column
        cells = self._reaching.get(column, ANYTHING)
        ways = _within(place.ways, cells)
        ends = (*ways.intervals, *ways.named.values(), ways.missing if cells.missing else None)
        distinct = list({id(end): end for end in ends if end is not None}.values())
        if len(distinct) < 2:
            return (yield self.tree(distinct[0])) if distinct else None
        test, places = _first_test(ways, cells.missing)
        children = []
        for condition, then in zip(branches(test), places, strict=True):
            child = None
            if narrowed := intersection(cells, cell_set(condition)):
                self._reaching[column] = narrowed
                child = yield (self.tree(then) if then else self._tree(Decision(column, ways)))
            children.append(child)
        self._reaching[column] = cells
        return self._split(column, test, children, place.answer)

    def _split(
        self, column: str, test: Test, found: list[Tree[Any] | None], answer: Leaf[Any] | None
    ) -> Tree[Any] | None:
        answering = [child for child in found if child is not None]
        if len(answering) < 2:
            return answering[0] if answering else None
        blank = unchecked_leaf((answer or answering[0]).label, NO_COUNTS, self._schema)
        children = [child or blank for child in found]
        if isinstance(test, Threshold) and column in self._times:
            test = _on_calendar(test, column, self._times[column])
        if shorter := _without_own_answer(column, test, children, answer):
            test, children, answer = shorter
        if answer is not None:
            label, counts = answer.label, answer.counts
        else:
            parts = [child.counts for child in answering]
            counts = summed(parts) if all(parts) else NO_COUNTS
            label = majority(counts) if counts else blank.label
        return unchecked_split(column, test, tuple(children), label, counts, self._schema)


def _within(ways: Piecewise[Destination], cells: CellSet) -> Piecewise[Destination]:
    """The ways that some present cells can take to an answer, and the way of the missing cell."""
    if cells.among is not None and (ways.cuts or len(cells.among) <= len(ways.named)):
        listed = {value: end for value in members(cells) if (end := ways.at(value))}
        return Piecewise(ways.missing, (None,), (), listed)
    named = {value: end for value, end in ways.named.items() if end and holds(cells, value)}
    if cells.among is not None and not cells.among:
        return Piecewise(ways.missing, (None,))
    first = 0 if cells.low is None else bisect_right(ways.cuts, cells.low)
    last = len(ways.cuts) if cells.high is None else bisect_left(ways.cuts, cells.high)
    kept = [at for at in range(first, last + 1) if ways.intervals[at]] or [last]
    intervals = tuple(ways.intervals[at] for at in kept)
    return Piecewise(ways.missing, intervals, tuple(ways.cuts[at] for at in kept[:-1]), named)


def _first_test(ways: Piecewise[Destination], gaps: bool) -> tuple[Test, list[Destination]]:
    """A test, and where each child leads: None for one that needs more tests of this column."""
    named = {v: end for v, end in ways.named.items() if not ways.cuts or end is not ways.around(v)}
    missing = ways.missing if gaps else None
    is_apart = missing is not None and not any(missing is end for end in ways.intervals)
    if named:
        return _categories(ways, named | {None: missing} if is_apart else named)
    if is_apart:
        return IsMissing(), [missing, None]
    middle = len(ways.cuts) // 2
    sides = ways.intervals[: middle + 1], ways.intervals[middle + 1 :]
    taking = (at for at, side in enumerate(sides) if any(ways.missing is end for end in side))
    test = Threshold(ways.cuts[middle], next(taking, None))
    return test, [side[0] if len(side) == 1 else None for side in sides]


def _categories(
    ways: Piecewise[Destination], named: Mapping[Any, Destination]
) -> tuple[Test, list[Destination]]:
    groups: dict[int, list[Any]] = {}
    for value, end in named.items():
        groups.setdefault(id(end), []).append(value)
    rest = None if ways.cuts else ways.intervals[0]
    last = groups.pop(id(rest), [])
    places = [named[group[0]] for group in groups.values()]
    if rest is None and not ways.cuts:
        return Categories(groups.values()), places
    return Categories([*groups.values(), last], otherwise=len(groups)), [*places, rest]


def _without_own_answer(
    column: str, test: Test, children: list[Tree[Any]], answer: Leaf[Any] | None
) -> tuple[Test, list[Tree[Any]], Leaf[Any]] | None:
    """The split without a leaf that only repeats it, for the cells that it can answer itself."""
    if isinstance(test, Categories) and test.otherwise is not None and not test.groups[-1]:
        *others, own = children
        if isinstance(own, Leaf) and (own is answer or _has_counts_of(own, others)):
            return Categories(test.groups[:-1]), others, own
    if isinstance(test, IsMissing):
        own, below = children
        if (
            isinstance(own, Leaf)
            and isinstance(below, Split)
            and (below.feature, type(below.test)) == (column, Threshold)
            and below.test.route(None) is None
            and (own is answer or _has_counts_of(own, [below]))
        ):
            return below.test, list(below.children), own
    return None


def _has_counts_of(leaf: Leaf[Any], others: Sequence[Tree[Any]]) -> bool:
    total = summed(other.counts for other in others)
    return (
        bool(total)
        and total.keys() == leaf.counts.keys()
        and all(math.isclose(total[label], n, rel_tol=TIE) for label, n in leaf.counts.items())
    )


def _on_calendar(test: Threshold, column: str, time: TimeType) -> Threshold:
    """A threshold on the line of times as a date where it ends a day, and else as a time."""
    place = limit_of(test.value)
    forms: list[TimeType] = ["instants"] if time == "instants" else ["dates", "timestamps"]
    if FIRST_PLACE <= place <= LAST_PLACE:
        for form in forms:
            if limit_of(bound := time_at(place, form)) == place:
                return Threshold(bound, test.missing)
    raise FormatError(f"{short_repr(column)} is cut at {place!r} microseconds, which is no time")
