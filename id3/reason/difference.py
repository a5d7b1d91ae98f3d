"""Where two trees give different labels."""

from collections.abc import Callable
from functools import partial
from typing import Any, Generic, TypeAlias, final

import attrs

from id3.reason.bool_words import label_words, with_bools_of
from id3.reason.reduced import Reduced, ReducedSplit, reduced
from id3.reason.regions import Choice, Region, cheapest, ends
from id3.reason.rules import Clause, clause_context, describer, gaps_footnote
from id3.reason.sample import example_row, oddness
from id3.tree.features import Domains, joint_domains
from id3.tree.nodes import L_co, Tree
from id3.tree.text import phrasing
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
        return "\n".join([*map(str, self), *gaps_footnote(self)])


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


def differences(old: Tree[L], new: Tree[L]) -> Changes[L]:
    """Every region in which two trees give different labels. No row is in two of them.

    >>> print(id3.differences(weather, id3.Leaf("yes")))
    if outlook = rainy and windy = TRUE then no -> yes
    if outlook = sunny and humidity = high then no -> yes
    if outlook = sunny and (humidity not in {high, normal}, or missing) then no -> yes
    """
    (first, second), domains = _comparable(old, new)
    region = Region(domains)
    describe, was, now = describer(region, domains), _label_reader(old), _label_reader(new)
    orders = {tree.schema.names: tree.schema for tree in (old, new) if tree.schema}
    schema = next(iter(orders.values())) if len(orders) == 1 else None  # for positional rows
    context = clause_context(schema, phrasing(old, new), domains)
    return Changes(
        Change(describe(), was(a), now(b), context=context)
        for a, b in ends((first, second), partial(_choice, region), region)
        if a is not b
    )


def _comparable(a: Tree[Any], b: Tree[Any]) -> tuple[list[Reduced], Domains]:
    """The reduced forms of two trees, and the features of the rows that both can read."""
    trees = with_bools_of(b, a), with_bools_of(a, b)
    domains = joint_domains(*trees)
    return reduced(trees, domains), domains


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
    """Reads a reduced leaf as this tree gives it: one stands for 1 and 1.0, or True and TRUE."""
    own: dict[Any, L] = {label: label for label in labels_of(tree)}
    own |= {flag: word for word, flag in label_words(tree).items()}
    return lambda answer: own[answer.label]
