"""The region of rows that reach a node: for each feature, the cells that the path lets through.

Rules and proofs all go down a tree while they narrow one `Region`. A way whose cells leave the
region empty is taken by no row, and is skipped.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, Generic, NamedTuple, TypeAlias, TypeVar

from id3.reason.cell_sets import CellSet, all_cells, cell_set, intersection
from id3.tree.features import Domains
from id3.tree.nodes import Leaf, Split, Tree
from id3.tree.routing import Test, ways_out
from id3.tree.traverse import child_ids
from id3.tree.values import L

S = TypeVar("S")  # a place in a search

Trail: TypeAlias = "tuple[str, CellSet, Trail] | None"
"""The narrowings that led to a region, the last first. Keeping it costs no copy."""

Choice: TypeAlias = tuple[str, Iterable[tuple[CellSet, S]]]
"""A feature, and for each way on: the cells that take it, and the place it leads to."""


class Region:
    """The rows that a search has come down to. It changes as the search moves."""

    def __init__(self, domains: Domains, start: Mapping[str, CellSet] | None = None) -> None:
        self._whole = {name: all_cells(domain) for name, domain in domains.items()} | dict(
            start or {}
        )
        self.narrowed: dict[str, CellSet] = {}  # the features tested so far, in the order first met
        self.trail: Trail = None

    def cells(self, feature: str) -> CellSet:
        """The cells of `feature` that these rows have."""
        return self.narrowed.get(feature) or self._whole[feature]

    def narrowing(self, feature: str, ways: Iterable[tuple[CellSet, S]]) -> Iterator[S]:
        """The place behind each way that a row can take, with the region narrowed to those rows."""
        before, trail, first = self.cells(feature), self.trail, feature not in self.narrowed
        for cells, place in ways:
            if (after := intersection(before, cells)) is not None:
                self.narrowed[feature], self.trail = after, (feature, after, trail)
                yield place
        self.narrowed[feature], self.trail = before, trail
        if first:
            del self.narrowed[feature]


def replayed(trail: Trail) -> dict[str, CellSet]:
    """What `Region.narrowed` was at the end of a trail."""
    steps = []
    while trail is not None:
        feature, cells, trail = trail
        steps.append((feature, cells))
    return dict(reversed(steps))


def ends(start: S, choice: Callable[[S], Choice[S] | None], region: Region) -> Iterator[S]:
    """Each reachable place that offers no choice, with `region` narrowed to the rows there."""
    stack = [iter([start])]
    while stack:
        for place in stack[-1]:
            if (offered := choice(place)) is None:
                yield place
            else:
                stack.append(region.narrowing(*offered))
                break
        else:
            stack.pop()


def cheapest(
    start: S,
    choice: Callable[[S], Choice[S] | None],
    region: Region,
    wanted: Callable[[S], bool],
    price: Callable[[str, CellSet], int | None],
) -> dict[str, CellSet] | None:
    """The narrowed features at the first wanted end of the least total price; None if none is.

    `price` must not fall as a feature's cells narrow, and gives None to rule them out.
    """
    least: int | None = None
    best: Trail = None

    def priced(step: tuple[S, int]) -> Choice[tuple[S, int]] | None:
        place, total = step
        if (offered := choice(place)) is None:
            return None
        return offered[0], affordable(*offered, total)

    def affordable(
        feature: str, ways: Iterable[tuple[CellSet, S]], total: int
    ) -> Iterator[tuple[CellSet, tuple[S, int]]]:
        before = region.cells(feature)
        others = total - (price(feature, before) or 0)
        for cells, place in ways:
            after = intersection(before, cells)
            own = None if after is None else price(feature, after)
            if own is not None and (least is None or others + own < least):
                yield cells, (place, others + own)

    for place, total in ends((start, 0), priced, region):
        if wanted(place):
            least, best = total, region.trail
            if not least:
                break
    return None if least is None else replayed(best)


class Fallback(NamedTuple, Generic[L]):
    """The end of the rows that a split answers itself."""

    split: Split[L]


Place: TypeAlias = Leaf[L] | Split[L] | Fallback[L]


def answering(place: Place[L]) -> Tree[L]:
    """The node whose label and counts the rows that end here get."""
    return place.split if isinstance(place, Fallback) else place


def _cells_by_way() -> Callable[[Test], list[CellSet]]:
    """A function from a test to the cells of each way out of it. Learnt trees share their tests."""
    by_test: dict[int, list[CellSet]] = {}

    def cells_of(test: Test) -> list[CellSet]:
        if id(test) not in by_test:
            by_test[id(test)] = [cell_set(condition) for condition, _ in ways_out(test)]
        return by_test[id(test)]

    return cells_of


def tree_choices() -> Callable[[Any], Choice[Any] | None]:
    """The choices of a tree's own nodes: each split's children, then its fallback."""
    cells_of = _cells_by_way()

    def choice(place: Place[Any]) -> Choice[Place[Any]] | None:
        if not isinstance(place, Split):
            return None
        places: list[Place[Any]] = [*place.children, Fallback(place)]
        return place.feature, zip(cells_of(place.test), places, strict=False)

    return choice


def numbered_ends(tree: Tree[L], region: Region) -> Iterator[tuple[Place[L], int]]:
    """The `ends` of a tree, each with the id of the node that answers there."""
    cells_of, children = _cells_by_way(), child_ids(tree)

    def numbered(step: tuple[Place[L], int]) -> Choice[tuple[Place[L], int]] | None:
        place, at = step
        if not isinstance(place, Split):
            return None
        steps = zip((*place.children, Fallback(place)), (*children[at], at), strict=True)
        return place.feature, zip(cells_of(place.test), steps, strict=False)

    start: tuple[Place[L], int] = (tree, 0)
    return ends(start, numbered, region)
