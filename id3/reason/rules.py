"""A tree as if-then rules."""

import math
from collections.abc import Mapping
from typing import Generic, final

import attrs

from id3.reason.clauses import Clause, describer
from id3.reason.domains import domains_of
from id3.reason.regions import Fallback, Place, Region, answering, ends, tree_choices
from id3.tree.nodes import L_co, Tree
from id3.tree.predict import shares
from id3.tree.values import L, whole
from id3.tree.words import amount, shown


@final
@attrs.frozen
class Rule(Clause, Generic[L_co]):
    """Rows that meet all `conditions` get `label`; `matches(row)` tries one.

    `support` is the training weight that the rule covers, and `confidence` is the label's share of
    `counts`. A `fallback` rule holds the values that a split does not know: no training row met
    it, so its support is 0, and its counts are the split's.
    """

    label: L_co
    counts: Mapping[L_co, float]
    support: float
    confidence: float
    fallback: bool

    def __str__(self) -> str:
        notes = ["fallback"] if self.fallback else []
        if self.counts:
            notes += [] if self.fallback else [f"support {amount(self.support)}"]
            notes.append(f"confidence {_percent(self.confidence)}")
        words = f"{self._premise()} {shown(self.label)}"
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

    def rule(place: Place[L]) -> Rule[L]:
        node, fallback = answering(place), isinstance(place, Fallback)
        support = 0 if fallback else whole(math.fsum(node.counts.values()))
        confidence = shares(node).get(node.label, 0.0)
        return Rule(
            describe(), node.label, node.counts, support, confidence, fallback, schema=tree.schema
        )

    found = map(rule, ends(tree, tree_choices(), region))
    return Rules(sorted(found, key=lambda each: each.fallback))


def _percent(share: float) -> str:
    """To one decimal. Only certainty is 100%."""
    return f"{min(share, 0.999) if share < 1 else 1:.1%}".replace(".0%", "%")
