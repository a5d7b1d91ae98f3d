"""A tree as if-then rules, whose conditions can be printed, and tried on a row."""

import math
from collections.abc import Callable, Mapping, Sequence
from itertools import starmap
from typing import Any, Generic, TypeAlias, final

import attrs

from id3.reason.cell_sets import CellSet, all_cells, cell_set, conditions_of, holds
from id3.reason.regions import Fallback, Place, Region, answering, numbered_ends
from id3.tree.counts import TIE
from id3.tree.features import Domains, domains_of
from id3.tree.nodes import L_co, Tree, cached, walk
from id3.tree.overrides import is_override, portions
from id3.tree.routing import Between, Condition, OneOf
from id3.tree.rows import Row, cell_of, checked_cell, named_cells
from id3.tree.schema import Schema
from id3.tree.text import EXACT_PHRASING, Phrasing, phrasing
from id3.tree.values import L, ValueType, int_if_whole, value_type
from id3.wording import NO_WEIGHT, format_percent, format_value, format_weight

Conditions: TypeAlias = tuple[tuple[str, Condition], ...]


@attrs.frozen
class ClauseContext:
    """What the clauses of a tree need to know of it, to read a row and to print."""

    schema: Schema | None = None
    phrasing: Phrasing = EXACT_PHRASING
    spelling_bools: Domains = attrs.Factory(dict)


def clause_context(schema: Schema | None, phrases: Phrasing, domains: Domains) -> ClauseContext:
    """The context of clauses on these features."""
    spelling = {name: domain for name, domain in domains.items() if domain.spells_bools}
    return ClauseContext(schema, phrases, spelling)


@attrs.frozen
class Clause:
    """The rows that meet all `conditions`, which are pairs of a feature and a condition."""

    conditions: Conditions
    _context: ClauseContext = attrs.field(
        alias="context", factory=ClauseContext, kw_only=True, eq=False, repr=False
    )

    def matches(self, row: Row) -> bool:
        """Whether a row, given as to `predict`, meets every condition."""
        cells = named_cells(row, self._context.schema)
        for feature, condition in self.conditions:
            cell = cell_of(cells, feature)
            if domain := self._context.spelling_bools.get(feature):
                cell = domain.spelt(cell)
            if not holds(cell_set(condition), checked_cell(cell, feature, _type_in(condition))):
                return False
        return True

    @property
    def reason(self) -> str:
        """The conditions in words, or `always` where there are none."""
        words, several = self._context.phrasing.words, len(self.conditions) > 1
        return (
            " and ".join([words(*each, enclosed=several) for each in self.conditions]) or "always"
        )

    def _premise(self) -> str:
        return f"if {self.reason} then" if self.conditions else "always"


def gaps_footnote(clauses: Sequence[Clause], *, needed: bool = False) -> list[str]:
    """The line that says where gaps go, if it is `needed` or some clause leaves that unsaid."""
    for clause in clauses:
        phrases = clause._context.phrasing
        if needed or any(starmap(phrases.leaves_unsaid, clause.conditions)):
            return [f"({phrases.gaps})"]
    return []


@final
@attrs.frozen
class Rule(Clause, Generic[L_co]):
    """Rows that meet all `conditions` get `label`; `matches(row)` tries one.

    `support` is the training weight that the rule covers, and `confidence` is the label's share of
    `counts`. A `fallback` rule holds the values that a split does not know: its counts are the
    split's, and its support is 0 unless `recount` met such values. `node` is the id of the node
    that answers, which is its place in `walk`.
    An `override` has no counts, and so no support.
    """

    label: L_co
    counts: Mapping[L_co, float]
    support: float
    confidence: float
    fallback: bool
    node: int = 0
    override: bool = False

    def __str__(self) -> str:
        notes = ["fallback"] if self.fallback else ["override"] if self.override else []
        if self.counts:
            if self.support or not self.fallback:
                notes.append(f"support {format_weight(self.support)}")
            notes.append(f"confidence {format_percent(self.confidence)}")
        words = f"{self._premise()} {format_value(self.label)}"
        return f"{words}  [{', '.join(notes)}]" if notes else words

    def __format__(self, spec: str) -> str:
        return f"#{self.node} {self}" if spec == "#" else format(str(self), spec)

    def _is_for_unseen_gaps(self) -> bool:
        """Whether the rule holds only gaps that stop at a split, of a column that had none."""
        gaps = self._context.phrasing.gaps
        only_missing = (name for name, each in self.conditions if each == OneOf((), missing=True))
        return self.fallback and not self.support and not gaps.features.isdisjoint(only_missing)


@final
class Rules(tuple[Rule[L_co], ...]):
    """A tuple of rules that prints one to a line; with the format `#`, each after its node's id.

    One last line stands for the rules of gaps in columns that had none in training.
    """

    __slots__ = ()

    def __str__(self) -> str:
        return format(self)

    def __format__(self, spec: str) -> str:
        lines = [format(rule, spec) for rule in self if not rule._is_for_unseen_gaps()]
        return "\n".join(lines + gaps_footnote(self, needed=len(lines) < len(self)))


def rules(tree: Tree[L]) -> Rules[L]:
    """A rule for each leaf that a row can reach, then the fallbacks. Exactly one matches any row.

    >>> print(id3.rules(weather)[1])
    if outlook = rainy and windy = FALSE then yes  [support 3, confidence 100%]
    """
    domains = domains_of(tree)
    region = Region(domains)
    describe = describer(region, domains)
    context = clause_context(tree.schema, cached(tree, phrasing), domains)
    parts, overridden = portions(tree), any(is_override(node, tree) for node in walk(tree))

    def rule(place: Place[L], node_id: int) -> Rule[L]:
        node, fallback = answering(place), isinstance(place, Fallback)
        weight = math.fsum(node.counts.values())
        support = (0 if overridden else _stopped(node)) if fallback else weight * parts[node_id]
        support = int_if_whole(support) if support > NO_WEIGHT else 0
        confidence = node.counts.get(node.label, 0) / weight if node.counts else 1.0
        return Rule(
            describe(),
            node.label,
            node.counts,
            support,
            confidence,
            fallback,
            node_id,
            is_override(node, tree),
            context=context,
        )

    found = starmap(rule, numbered_ends(tree, region))
    return Rules(sorted(found, key=lambda each: each.fallback))


def _stopped(split: Any) -> float:
    """The weight that a split counts and its children do not, as after `recount`."""
    own, *below = (math.fsum(node.counts.values()) for node in (split, *split.children))
    left = own - math.fsum(below)
    return left if all(below) and left > own * TIE else 0


def _type_in(condition: Condition) -> ValueType | None:
    """The type of the values or the bounds that a condition names."""
    named = (condition.low, condition.high) if isinstance(condition, Between) else condition.values
    return next((value_type(value) for value in named if value is not None), None)


def reasons(tree: Tree[L]) -> Mapping[int, str]:
    """The `reason` of each node that can answer, by its id, in the order of the ids."""
    return dict(sorted((rule.node, rule.reason) for rule in rules(tree)))


def describer(region: Region, domains: Domains) -> Callable[[], Conditions]:
    """A function that says where `region` is now. Regions share the conditions they have alike."""
    last: dict[str, tuple[CellSet, Conditions]] = {}
    whole = {name: all_cells(domain) for name, domain in domains.items()}

    def describe() -> Conditions:
        found: list[tuple[str, Condition]] = []
        for feature, cells in region.narrowed.items():
            if feature not in last or last[feature][0] is not cells:
                said = () if cells == whole[feature] else conditions_of(cells)
                last[feature] = cells, tuple((feature, condition) for condition in said)
            found += last[feature][1]
        return tuple(found)

    return describe
