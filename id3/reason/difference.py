"""Where two trees give different labels."""

from collections.abc import Callable
from functools import partial
from typing import Any, Generic, TypeAlias, final

import attrs

from id3.reason.reduced import Reduced, ReducedSplit, reduced
from id3.reason.regions import Choice, Region, cheapest, ends
from id3.reason.rules import Clause, describer
from id3.reason.sample import example_row, oddness
from id3.tree.features import joint_domains
from id3.tree.nodes import L_co, Tree
from id3.tree.traverse import labels_of
from id3.tree.values import Cell, L
from id3.wording import format_value

_Pair: TypeAlias = tuple[Reduced, Reduced]  # where the same rows are in each tree


@final
@attrs.frozen
class Change(Clause, Generic[L_co]):
    """Rows that meet all `conditions` got `old` and get `new`; `matches(row)` tries one."""

    old: L_co
    new: L_co

    def __str__(self) -> str:
        old, new = format_value(self.old), format_value(self.new)
        if old == new:  # as for 1 and "1"
            old, new = repr(self.old), repr(self.new)
        return f"{self._premise()} {old} -> {new}"


@final
class Changes(tuple[Change[L_co], ...]):
    """A tuple of changes that prints one to a line."""

    __slots__ = ()

    def __str__(self) -> str:
        return "\n".join(map(str, self))


def difference(a: Tree[Any], b: Tree[Any]) -> dict[str, Cell] | None:
    """A row to which two trees give different labels, or None, which proves that there is none.

    >>> id3.difference(weather, id3.Leaf("yes"))
    {'outlook': 'rainy', 'temperature': None, 'humidity': 'high', 'windy': 'TRUE'}
    >>> id3.difference(weather, weather) is None
    True
    """
    domains = joint_domains(a, b)
    first, second = reduced([a, b], domains)
    region = Region(domains)
    found = cheapest(
        (first, second),
        partial(_choice, region),
        region,
        wanted=lambda pair: pair[0] is not pair[1],
        price=lambda feature, cells: oddness(cells, domains[feature]),
    )
    return None if found is None else example_row(found, domains)


def differences(old: Tree[L], new: Tree[L]) -> Changes[L]:
    """Every region in which two trees give different labels. No row is in two of them.

    >>> print(id3.differences(weather, id3.Leaf("yes")))
    if outlook = rainy and windy = TRUE then no -> yes
    if outlook = sunny and humidity = high then no -> yes
    if outlook = sunny and (humidity not in {high, normal}, or missing) then no -> yes
    """
    domains = joint_domains(old, new)
    first, second = reduced([old, new], domains)
    region = Region(domains)
    describe, was, now = describer(region, domains), _label_reader(old), _label_reader(new)
    orders = {tree.schema.names: tree.schema for tree in (old, new) if tree.schema}
    schema = next(iter(orders.values())) if len(orders) == 1 else None  # for positional rows
    return Changes(
        Change(describe(), was(a), now(b), schema=schema)
        for a, b in ends((first, second), partial(_choice, region), region)
        if a is not b
    )


def _choice(region: Region, pair: _Pair) -> Choice[_Pair] | None:
    """The next fork of the larger side, which keeps trees of like shape in step."""
    a, b = pair
    if a is b:
        return None
    if isinstance(a, ReducedSplit) and a.size >= b.size:
        return a.feature, ((cells, (to, b)) for cells, to in a.ways_near(region.cells(a.feature)))
    if isinstance(b, ReducedSplit):
        return b.feature, ((cells, (a, to)) for cells, to in b.ways_near(region.cells(b.feature)))
    return None


def _label_reader(tree: Tree[L]) -> Callable[[Any], L]:
    """Reads an `Answer` as this tree gives it: one answer stands for both 1 and 1.0."""
    own = {label: label for label in labels_of(tree)}
    return lambda answer: own[answer.label]
