"""A tree as if-then rules, whose conditions can be printed, and tried on a row."""

import math
from collections.abc import Callable, Iterator, Mapping
from itertools import starmap
from typing import Generic, TypeAlias, final

import attrs

from id3.reason.cell_sets import CellSet, all_cells, cell_set, conditions_of, holds
from id3.reason.regions import Fallback, Place, Region, answering, numbered_ends
from id3.tree.features import Domains, domains_of
from id3.tree.nodes import L_co, Tree
from id3.tree.routing import Between, Condition
from id3.tree.rows import Row, cell_of, named_cells
from id3.tree.schema import Schema
from id3.tree.text import format_condition
from id3.tree.values import L, ValueType, int_if_whole, value_type
from id3.wording import format_value, format_weight

Conditions: TypeAlias = tuple[tuple[str, Condition], ...]


@attrs.frozen
class Clause:
    """The rows that meet all `conditions`, which are pairs of a feature and a condition."""

    conditions: Conditions
    _schema: Schema | None = attrs.field(
        alias="schema", default=None, kw_only=True, eq=False, repr=False
    )

    def matches(self, row: Row) -> bool:
        """Whether a row, given as to `predict`, meets every condition."""
        cells = named_cells(row, self._schema)
        for feature, condition in self.conditions:
            cell = cell_of(cells, feature, _type_in(condition))
            if not holds(cell_set(condition), cell):
                return False
        return True

    @property
    def reason(self) -> str:
        """The conditions in words, or `always` where there are none."""
        return " and ".join(self._phrases()) or "always"

    def _premise(self) -> str:
        return f"if {self.reason} then" if self.conditions else "always"

    def _phrases(self) -> Iterator[str]:
        for feature, condition in self.conditions:
            words = format_condition(feature, condition)
            two_ways = condition.missing and (isinstance(condition, Between) or condition.values)
            yield f"({words})" if two_ways and len(self.conditions) > 1 else words


@final
@attrs.frozen
class Rule(Clause, Generic[L_co]):
    """Rows that meet all `conditions` get `label`; `matches(row)` tries one.

    `support` is the training weight that the rule covers, and `confidence` is the label's share of
    `counts`. A `fallback` rule holds the values that a split does not know: no training row met
    it, so its support is 0, and its counts are the split's. `node` is the id of the node that
    answers, which is its place in `walk`.
    """

    label: L_co
    counts: Mapping[L_co, float]
    support: float
    confidence: float
    fallback: bool
    node: int = 0

    def __str__(self) -> str:
        notes = ["fallback"] if self.fallback else []
        if self.counts:
            notes += [] if self.fallback else [f"support {format_weight(self.support)}"]
            notes.append(f"confidence {_percent(self.confidence)}")
        words = f"{self._premise()} {format_value(self.label)}"
        return f"{words}  [{', '.join(notes)}]" if notes else words


@final
class Rules(tuple[Rule[L_co], ...]):
    """A tuple of rules that prints one to a line."""

    __slots__ = ()

    def __str__(self) -> str:
        return "\n".join(map(str, self))


def rules(tree: Tree[L]) -> Rules[L]:
    """A rule for each leaf that a row can reach, then the fallbacks. Exactly one matches any row.

    >>> print(id3.rules(weather)[1])
    if outlook = rainy and windy = FALSE then yes  [support 3, confidence 100%]
    """
    domains = domains_of(tree)
    region = Region(domains)
    describe = describer(region, domains)

    def rule(place: Place[L], node_id: int) -> Rule[L]:
        node, fallback = answering(place), isinstance(place, Fallback)
        weight = math.fsum(node.counts.values())
        support = 0 if fallback else int_if_whole(weight)
        confidence = node.counts.get(node.label, 0) / weight if node.counts else 1.0
        return Rule(
            describe(),
            node.label,
            node.counts,
            support,
            confidence,
            fallback,
            node_id,
            schema=tree.schema,
        )

    found = starmap(rule, numbered_ends(tree, region))
    return Rules(sorted(found, key=lambda each: each.fallback))


def _type_in(condition: Condition) -> ValueType | None:
    """The type of the values or the bounds that a condition names."""
    named = (condition.low, condition.high) if isinstance(condition, Between) else condition.values
    return next((value_type(value) for value in named if value is not None), None)


def reasons(tree: Tree[L]) -> Mapping[int, str]:
    """The `reason` of each node that can answer, by its id, in the order of the ids."""
    return dict(sorted((rule.node, rule.reason) for rule in rules(tree)))


def _percent(share: float) -> str:
    """To one decimal. Only certainty is 100%."""
    return f"{min(share, 0.999) if share < 1 else 1:.1%}".replace(".0%", "%")


def describer(region: Region, domains: Domains) -> Callable[[], Conditions]:
    """A function that says where `region` is now. Regions share the conditions they have alike."""
    last: dict[str, tuple[CellSet, Conditions]] = {}

    def describe() -> Conditions:
        found: list[tuple[str, Condition]] = []
        for feature, cells in region.narrowed.items():
            if feature not in last or last[feature][0] is not cells:
                said = () if cells == all_cells(domains[feature]) else conditions_of(cells)
                last[feature] = cells, tuple((feature, condition) for condition in said)
            found += last[feature][1]
        return tuple(found)

    return describe
