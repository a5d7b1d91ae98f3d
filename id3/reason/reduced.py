"""Trees in a reduced form that is quick to compare.

A run of splits on one feature becomes one split, whose ways are looked up and not tried in turn.
Equal subtrees become one object, and a split whose ways all lead to the same place is dropped.
"""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from functools import cached_property
from typing import Any, TypeAlias

import attrs

from id3.reason.cell_sets import ONLY_MISSING, CellSet, holds, members
from id3.reason.moments import moment_of
from id3.reason.regions import Choice, Place, Region, answering, ends, tree_choices
from id3.recursion import Recursion, run
from id3.tree.features import Domains
from id3.tree.nodes import Split, Tree
from id3.tree.values import Cell, as_float, label_type

_FEW = 8  # so many ways are tried sooner than looked up


@attrs.frozen(eq=False)
class ReducedLeaf:
    """The end of the rows that get `label`."""

    label: Any
    size: int = 0


@attrs.frozen(eq=False, slots=False, repr=False)
class ReducedSplit:
    """Ways that share out all cells of `feature`. `size` counts the forks from here down."""

    feature: str
    ways: "tuple[tuple[CellSet, Reduced], ...]"
    size: int

    def ways_near(self, cells: CellSet) -> "Sequence[tuple[CellSet, Reduced]]":
        """In order, every way that may take one of `cells`, and few others."""
        if len(self.ways) <= max(_FEW, len(cells.among or ())):
            return self.ways
        if cells.among is None and cells.low is None and cells.high is None:
            return self.ways
        return [self.ways[at] for at in sorted(set(self._index.near(cells)))]

    def way_of(self, cell: Cell) -> "tuple[CellSet, Reduced]":
        """The way that takes a cell. One that the feature cannot have goes as a missing one."""
        point = moment_of(cell) if isinstance(cell, date) else cell
        near = self.ways_near(ONLY_MISSING if cell is None else CellSet((point,)))
        return next((way for way in near if holds(way[0], cell)), None) or self.way_of(None)

    @cached_property
    def _index(self) -> "_SetIndex":
        return _SetIndex([cells for cells, _ in self.ways])


Reduced: TypeAlias = ReducedLeaf | ReducedSplit


def reduced(trees: Iterable[Tree[Any]], domains: Domains) -> list[Reduced]:
    """The reduced form of each tree. Parts that the trees have alike are one object."""
    made: dict[object, Reduced] = {}
    choice, region = tree_choices(), Region(domains)

    def ways_out(split: Split[Any]) -> list[tuple[CellSet, Place[Any]]]:
        def on_same_feature(place: Any) -> Choice[Any] | None:
            same = isinstance(place, Split) and place.feature == split.feature
            return choice(place) if same else None

        return [(region.cells(split.feature), end) for end in ends(split, on_same_feature, region)]

    def answer(place: Place[Any]) -> Reduced:
        label = answering(place).label
        key = label_type(label), label  # as True == 1
        return made.get(key) or made.setdefault(key, ReducedLeaf(label))

    def reduce(place: Place[Any]) -> Recursion[Reduced]:
        if not isinstance(place, Split):
            return answer(place)
        ways = []
        for cells, end in ways_out(place):
            ways.append((cells, (yield reduce(end)) if isinstance(end, Split) else answer(end)))
        if all(target is ways[0][1] for _, target in ways):
            return ways[0][1]
        fork = ReducedSplit(place.feature, tuple(ways), 1 + sum(target.size for _, target in ways))
        return made.setdefault((fork.feature, fork.ways), fork)

    return [run(reduce(tree)) for tree in trees]


class _SetIndex:
    """Which of some disjoint sets of cells lie near a value or an interval."""

    def __init__(self, sets: Sequence[CellSet]) -> None:
        self._missing = [at for at, cells in enumerate(sets) if cells.missing]
        points = sorted((_key(v), at) for at, cells in enumerate(sets) for v in members(cells))
        self._points, self._point_sets = [key for key, _ in points], [at for _, at in points]
        # Two sets that do not list their values are parted by a threshold, so these do not overlap.
        spans = sorted((*_span(cells), at) for at, cells in enumerate(sets) if cells.among is None)
        self._lows, self._highs = [span[0] for span in spans], [span[1] for span in spans]
        self._span_sets = [span[2] for span in spans]

    def near(self, cells: CellSet) -> Iterator[int]:
        """The positions of the sets that may share a cell with `cells`, some more than once."""
        if cells.missing:
            yield from self._missing
        if cells.among is None:
            yield from self._between(*_span(cells))
        for key in map(_key, members(cells)):
            yield from self._between(key, key)

    def _between(self, low: Any, high: Any) -> list[int]:
        points = slice(bisect_left(self._points, low), bisect_right(self._points, high))
        spans = slice(None)
        if not isinstance(low, str):
            spans = slice(bisect_left(self._highs, low), bisect_right(self._lows, high))
        return self._point_sets[points] + self._span_sets[spans]


def _key(value: Any) -> Any:
    return value if isinstance(value, str) else as_float(value)


def _span(cells: CellSet) -> tuple[float, float]:
    """The least and the greatest float between the bounds."""
    low = -math.inf if cells.low is None else math.nextafter(cells.low, math.inf)
    return low, math.inf if cells.high is None else cells.high
