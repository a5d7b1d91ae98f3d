"""Where two trees give different labels."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any, Generic, TypeAlias, cast, final

import attrs

from id3.reason.bool_words import label_words, with_bools_of
from id3.reason.cell_sets import intersection
from id3.reason.reduced import Reduced, ReducedSplit, reduced
from id3.reason.regions import Choice, Region, cheapest, ends
from id3.reason.rules import Clause, clause_context, describer, gaps_footnote
from id3.reason.sample import example_row, oddness
from id3.tree.features import Domains, joint_domains
from id3.tree.nodes import L_co, Tree
from id3.tree.text import phrasing
from id3.tree.traverse import labels_of
from id3.tree.values import Cell, L, int_if_whole, label_type
from id3.wording import format_percent, format_quantity, format_value, format_weight

_Pair: TypeAlias = tuple[Reduced, Reduced]  # where the same rows are in each tree


@final
@attrs.frozen
class Change(Clause, Generic[L_co]):
    """Rows that meet all `conditions` got `old` and get `new`; `matches(row)` tries one.

    Of the rows given to `differences`, the region holds `rows`, by weight, which are a `share` of
    all. It `mends` those whose label is `new`, and `breaks` those whose label is `old`.
    """

    old: L_co
    new: L_co
    rows: float | None = attrs.field(default=None, eq=False)
    share: float | None = attrs.field(default=None, eq=False)
    mends: float | None = attrs.field(default=None, eq=False)
    breaks: float | None = attrs.field(default=None, eq=False)

    def __str__(self) -> str:
        old, new = format_value(self.old), format_value(self.new)
        if old == new:  # as for 1 and "1"
            old, new = repr(self.old), repr(self.new)
        words = f"{self._premise()} {old} -> {new}"
        return words if self.rows is None else f"{words}  [{_tally([self])}]"


@final
class Changes(tuple[Change[L_co], ...]):
    """A tuple of changes that prints one to a line; if they hold rows, after their `summary`."""

    __slots__ = ()

    @property
    def summary(self) -> str:
        """How many rows these regions hold, mend and break; empty where no rows were given."""
        if not self or self[0].rows is None:
            return ""
        return _tally(self, f" in {format_quantity(len(self), 'region')}")

    def __str__(self) -> str:
        return "\n".join(filter(None, [self.summary, *map(str, self), *gaps_footnote(self)]))


def total(changes: Iterable[Change[Any]], field: str) -> float:
    """The sum of one figure of some changes that have it."""
    return int_if_whole(math.fsum(getattr(change, field) for change in changes))


def _tally(changes: Sequence[Change[Any]], place: str = "") -> str:
    rows, share = total(changes, "rows"), round(total(changes, "share"), 12)
    words = (
        f"{format_weight(rows)} {'row' if rows == 1 else 'rows'} ({format_percent(share)}){place}"
    )
    if changes[0].mends is None:
        return words
    mends, breaks = (format_weight(total(changes, field)) for field in ("mends", "breaks"))
    return f"{words}; mends {mends}, breaks {breaks}"


def difference(a: Tree[Any], b: Tree[Any]) -> dict[str, Cell] | None:
    """A row to which two trees give different labels, or None, which proves that there is none.

    >>> id3.difference(weather, id3.Leaf("yes"))
    {'outlook': 'rainy', 'temperature': None, 'humidity': 'high', 'windy': 'TRUE'}
    >>> id3.difference(weather, weather) is None
    True
    """
    (first, second), domains = _comparable(a, b)
    region = Region(domains)
    found = cheapest(
        (first, second),
        partial(_choice, region),
        region,
        wanted=lambda pair: pair[0] is not pair[1],
        price=lambda feature, cells: oddness(cells, domains[feature]),
    )
    return None if found is None else example_row(found, domains)


class TreePair(Generic[L]):
    """Two trees, ready to say where they differ: everywhere, or around one row."""

    def __init__(self, old: Tree[L], new: Tree[L]) -> None:
        (first, second), self._domains = _comparable(old, new)
        self._roots = first, second
        self._was, self._now = _label_reader(old), _label_reader(new)
        self._words = (label_words(old), label_words(new))
        orders = {tree.schema.names: tree.schema for tree in (old, new) if tree.schema}
        schema = next(iter(orders.values())) if len(orders) == 1 else None  # for positional rows
        self._context = clause_context(schema, phrasing(old, new), self._domains)
        self._around = Region(self._domains)
        self._describe_around = describer(self._around, self._domains)

    def changes(self) -> Iterator[Change[L]]:
        """Each region in which the labels differ, as it is found."""
        region = Region(self._domains)
        describe = describer(region, self._domains)
        for a, b in ends(self._roots, partial(_choice, region), region):
            if a is not b:
                yield Change(describe(), self._was(a), self._now(b), context=self._context)

    def change_of(self, labels: tuple[L, L], *readers: Callable[[str], Cell]) -> Change[L] | None:
        """The one of `changes` that holds a row, given its label and its cells for each tree."""
        if self._are_alike(*labels):
            return None
        region, pair = self._around, list(self._roots)
        region.narrowed.clear()
        while (side := _next_side(*pair)) is not None:
            fork = cast(ReducedSplit, pair[side])
            cell = readers[side](fork.feature)
            if type(cell) is str and self._domains[fork.feature].type == "bools":
                cell = cell.lower() == "true"
            cells, pair[side] = fork.way_of(cell)
            # Each tree reads a file in its own spellings, so the two may have no cell in common.
            region.narrowed[fork.feature] = intersection(region.cells(fork.feature), cells) or cells
        return Change(self._describe_around(), *labels, context=self._context)

    def _are_alike(self, old: Any, new: Any) -> bool:
        if type(new) is bool:
            old = self._words[0].get(old, old)
        elif type(old) is bool:
            new = self._words[1].get(new, new)
        return label_type(old) == label_type(new) and bool(old == new)


def _comparable(a: Tree[Any], b: Tree[Any]) -> tuple[list[Reduced], Domains]:
    """The reduced forms of two trees, and the features of the rows that both can read."""
    trees = with_bools_of(b, a), with_bools_of(a, b)
    domains = joint_domains(*trees)
    return reduced(trees, domains), domains


def _next_side(a: Reduced, b: Reduced) -> int | None:
    """Which of two places forks next: the larger, which keeps trees of like shape in step."""
    if a is b or not (a.size or b.size):
        return None
    return 0 if a.size >= b.size else 1


def _choice(region: Region, pair: _Pair) -> Choice[_Pair] | None:
    a, b = pair
    if (side := _next_side(a, b)) is None:
        return None
    fork = cast(ReducedSplit, pair[side])
    ways = fork.ways_near(region.cells(fork.feature))
    return fork.feature, ((cells, (a, to) if side else (to, b)) for cells, to in ways)


def _label_reader(tree: Tree[L]) -> Callable[[Any], L]:
    """Reads a reduced leaf as this tree gives it: one stands for 1 and 1.0, or True and TRUE."""
    own: dict[Any, L] = {label: label for label in labels_of(tree)}
    own |= {flag: word for word, flag in label_words(tree).items()}
    return lambda answer: own[answer.label]
