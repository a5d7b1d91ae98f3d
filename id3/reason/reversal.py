"""Whether a label's probability ever falls as one feature rises.

If it does, it falls in some *step*: from one value of the feature to the very next. The two rows of
a step go down the tree together until a split of that feature parts them. From there each goes its
own way, through one region of the other features, for as long as the lower could still end higher.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import chain, islice, pairwise, product
from typing import Any, NamedTuple, TypeAlias

from id3.errors import OptionError
from id3.reason.cell_sets import ANYTHING, CellSet, all_cells, cell_set, holds, intersection
from id3.reason.constraints import check_feature, checked_label
from id3.reason.moments import moments, time_of
from id3.reason.regions import Choice, Fallback, Place, Region, answering, cheapest, tree_choices
from id3.reason.sample import example, example_row, oddness
from id3.tree.features import Domain, domains_of
from id3.tree.nodes import Split, Tree, walk
from id3.tree.predict import follow, shares
from id3.tree.routing import Categories, Test, Threshold, fallback, ways_out
from id3.tree.values import Cell, L, as_float, limit_of
from id3.wording import short_repr

_Step: TypeAlias = tuple[Any, Any]  # a value, and the next above it
_BEYOND_FLOATS = 2**1100


class _Parted(NamedTuple):
    """Where the two rows of a step have got to."""

    lower: Place[Any]
    higher: Place[Any]
    step: _Step


def reversal(
    tree: Tree[L], feature: str, label: L
) -> tuple[dict[str, Cell], dict[str, Cell]] | None:
    """Two rows on which `label` gets less likely as `feature` rises; None proves there are none.

    The rows differ only in `feature`, which both have, and the lower comes first. It may hold
    numbers, dates, bools or ordered categories. Probabilities are compared with no tolerance.

    >>> tree = id3.fit([(10, "ok"), (20, "bad"), (30, "ok")], ["debt", "loan"])
    >>> id3.reversal(tree, "debt", "bad")
    ({'debt': 25}, {'debt': 26})
    """
    domains = domains_of(tree)
    check_feature(feature, domains, "feature")
    spread = _spreads(tree, checked_label(tree, label))
    steps_of = cache(partial(_steps, _levels(domains[feature]), domains[feature]))
    region, ways_on = Region(domains), tree_choices()
    falls: list[_Step] = []

    def choice(place: Any) -> Choice[Any] | None:
        if isinstance(place, _Parted):
            return apart(place)
        if (ways := ways_on(place)) and place.feature == feature:
            return feature, chain(partings(place, region.cells(feature)), ways[1])
        return ways

    def partings(split: Split[L], cells: CellSet) -> Iterator[tuple[CellSet, _Parted]]:
        for step in steps_of(split.test):
            if holds(cells, step[0]) and holds(cells, step[1]):
                yield ANYTHING, _Parted(split, split, step)

    def apart(parted: _Parted) -> Choice[_Parted] | None:
        lower, higher = map(settled, parted[:2], step := parted.step)
        (bottom, most), (least, top) = spread(lower), spread(higher)
        if most <= least:
            return feature, ()
        if (isinstance(higher, Split) and top - least >= most - bottom) or not ways_on(lower):
            ways = ways_on(higher)
            return ways and (ways[0], ((cells, _Parted(lower, to, step)) for cells, to in ways[1]))
        ways = ways_on(lower)
        return ways and (ways[0], ((cells, _Parted(to, higher, step)) for cells, to in ways[1]))

    def settled(place: Any, value: Any) -> Any:
        """A row's place, past the splits whose cell is already known."""
        while isinstance(place, Split):
            known = CellSet([value]) if place.feature == feature else region.cells(place.feature)
            if known.missing or known.among is None or len(known.among) > 1:
                break
            child = place.test.route(known.among[0])
            place = Fallback(place) if child is None else place.children[child]
        return place

    def wanted(place: Any) -> bool:
        if fell := isinstance(place, _Parted):
            falls.append(place.step)
        return fell

    def price(name: str, cells: CellSet) -> int:
        return 0 if name == feature else oddness(cells, domains[name])

    if (found := cheapest(tree, choice, region, wanted, price)) is None:
        return None
    row = example_row(found, domains)
    low, high = _rounded(tree, row, domains[feature], falls[-1])
    return row | {feature: low}, row | {feature: high}


def no_order(feature: str) -> OptionError:
    """The error for a direction along categories that have no order."""
    return OptionError(
        f"column {short_repr(feature)} holds categories that have no order, so it cannot rise; "
        "list its levels from the lowest in `kinds` or --ordered, or make it numeric"
    )


def _spreads(tree: Tree[L], label: L) -> Callable[[Place[L]], tuple[float, float]]:
    """The least and the most probability of `label` that a row may get from each place on."""
    below: dict[int, tuple[float, float]] = {}

    def spread(place: Place[L]) -> tuple[float, float]:
        if isinstance(place, Split):
            return below[id(place)]
        return (own := shares(answering(place)).get(label, 0.0)), own

    for node in reversed(list(walk(tree))):
        if isinstance(node, Split):
            own = [Fallback(node)] if fallback(node.test) else []
            least, most = zip(*map(spread, [*node.children, *own]), strict=True)
            below[id(node)] = min(least), max(most)
    return spread


def _levels(domain: Domain) -> Sequence[Cell]:
    """A feature's values in order, if it has only so many. Numbers and times have none."""
    if domain.info.order:
        return domain.info.order
    if domain.type == "bools" or domain.spells_bools:
        return domain.spelt(False), domain.spelt(True)
    if (domain.type or domain.info.type) == "text":
        raise no_order(domain.name)
    return ()


def _steps(levels: Sequence[Cell], domain: Domain, test: Test) -> list[_Step]:
    """The steps whose two values a test sends different ways."""
    steps: Iterable[_Step] = ()
    if levels:
        steps = pairwise(levels)
    elif isinstance(test, Categories):
        named: list[Any] = [cell for group in test.groups for cell in group if cell is not None]
        steps = chain.from_iterable(((-_next(-x), x), (x, _next(x))) for x in sorted(named))
    elif isinstance(test, Threshold) and (time := all_cells(domain).time):
        limit = limit_of(test.value)
        sides = zip(
            moments(None, limit, time), moments(limit, None, time, rising=True), strict=False
        )
        steps = [(time_of(a, time), time_of(b, time)) for a, b in islice(sides, 1)]
    elif isinstance(test, Threshold):
        steps = [(last := _last_up_to(limit_of(test.value)), _next(last))]
    return [(low, high) for low, high in steps if test.route(low) != test.route(high)]


def _next(number: float) -> float:
    """The least int or float above a number. Infinity stays as it is."""
    if abs(number) == math.inf:
        return max(number, -_BEYOND_FLOATS)
    near = as_float(number)
    return min(math.floor(number) + 1, near if near > number else math.nextafter(near, math.inf))


def _last_up_to(limit: float) -> float:
    """The greatest number that a threshold sends left, as it does the ints that round to it."""
    gap = min(math.nextafter(limit, math.inf) - limit, math.ulp(limit))
    if gap < 2:
        return limit
    middle = int(limit) + int(gap) // 2
    return middle - (as_float(middle) > limit)


def _rounded(tree: Tree[Any], row: dict[str, Cell], domain: Domain, step: _Step) -> _Step:
    """Values that a person would choose, which take the same paths as those of a step."""
    if _levels(domain):
        return step

    def like(value: Cell, near: Cell) -> Any:
        cells = all_cells(domain)
        for node in follow(tree, row | {domain.name: value}):
            if isinstance(node, Split) and node.feature == domain.name:
                taken = node.test.route(value)
                way = next(way for way, child in ways_out(node.test) if child == taken)
                cells = intersection(cells, cell_set(way)) or cells
        return example(cells._replace(missing=False), domain, near)

    low, high = like(*step), like(*step[::-1])
    return next(pair for pair in product((low, step[0]), (high, step[1])) if pair[0] < pair[1])
