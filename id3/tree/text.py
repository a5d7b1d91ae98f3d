"""A tree and its conditions in words: the lines of `to_text`, `str` and `repr`.

Nodes print themselves with this module, so it knows them only by their fields.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from itertools import accumulate, chain
from typing import Any, Protocol

import attrs

from id3.tree.counts import has_counts
from id3.tree.frozen_map import FrozenMap
from id3.tree.gaps import UnseenGaps, unseen_gaps
from id3.tree.routing import Between, Condition, NoneOf, OneOf, branches
from id3.tree.schema import Schema
from id3.tree.values import Value
from id3.wording import format_counts, format_value

_MOST_INDENTS = 40  # deeper lines state their depth, so that a chain's text is not quadratic
_OVERVIEW_LINES = 60
_OVERVIEW_WIDTH = 160


class Node(Protocol):
    """A leaf, or a split, which also has a `feature`, a `test` and `children`."""

    @property
    def label(self) -> object: ...
    @property
    def counts(self) -> Mapping[Any, float]: ...
    @property
    def schema(self) -> Schema | None: ...


def _children(node: Node) -> Sequence[Node]:
    return getattr(node, "children", ())


def overview(tree: Node) -> str:
    """As many whole levels of `to_text` as fit on a screen."""
    widths, leaves, level = [], 0, [tree]
    while level:
        widths.append(len(level))
        below = list(map(_children, level))
        leaves, level = leaves + below.count(()), list(chain.from_iterable(below))
    depth = max(1, sum(lines <= _OVERVIEW_LINES for lines in accumulate(widths)) - 1)
    whole, footnote = text_lines(tree, depth, _OVERVIEW_LINES)
    lines = [
        line if len(line) <= _OVERVIEW_WIDTH else f"{line[:100]} ... {line[-55:]}" for line in whole
    ]
    if len(lines) < sum(widths):
        lines.append(
            f"({len(lines)} of {sum(widths):,} nodes shown; "
            f"{leaves:,} leaves, depth {len(widths) - 1:,})"
        )
    return "\n".join(lines + footnote)


def title(tree: Node) -> str:
    """What a tree predicts, as the heading of its text or picture."""
    return format_value(tree.schema.label) if tree.schema and tree.schema.label else "label"


def text_lines(
    tree: Node,
    max_depth: int | None,
    most: int | None = None,
    notes: Iterator[tuple[str, str]] | None = None,
) -> tuple[list[str], list[str]]:
    """A line for each of the first `most` nodes down to `max_depth`, and any line on their gaps.

    `notes` gives the words to put before and after each node's own, in turn.
    """
    phrases, unsaid, counted = phrasing(tree), False, has_counts(tree)
    lines: list[str] = []
    stack: list[tuple[Any, str, str, str, int]]  # a node, its twig, heading, indent below, depth
    stack = [(tree, "", title(tree), "", 0)]
    while stack and len(lines) != most:
        node, twig, heading, indent, depth = stack.pop()
        before, after = next(notes) if notes else ("", "")
        counts = f"  [{format_counts(node.counts)}]" if node.counts else ""
        if not node.counts and counted and not _children(node):
            counts = "  [override]"
        answer = "" if _children(node) else f" -> {format_value(node.label)}"
        cut = " ..." if _children(node) and depth == max_depth else ""
        lines.append(f"{twig}{before}{heading}{answer}{counts}{after}{cut}")
        if answer or cut:
            continue
        deep = depth >= _MOST_INDENTS
        margin = f"{indent}(depth {depth + 1}) " if deep else indent
        ways = reversed(list(zip(node.children, branches(node.test), strict=True)))
        for from_last, (child, condition) in enumerate(ways):
            twig, stem = ("|-- ", "|   ") if from_last else ("`-- ", "    ")
            words = phrases.words(node.feature, condition)
            unsaid = unsaid or phrases.leaves_unsaid(node.feature, condition)
            stack.append(
                (child, margin + twig, words, indent if deep else indent + stem, depth + 1)
            )
    return lines, [f"({phrases.gaps})"] if unsaid else []


def source(tree: Node) -> str:
    """The expression that builds an equal tree."""
    parts: list[str] = []
    stack: list[Any] = [tree]  # nodes, and the text between them
    while stack:
        item = stack.pop()
        if isinstance(item, str):
            parts.append(item)
            continue
        children = _children(item)
        has_counts = item.counts or (children and children[0].counts)
        options = f", counts={item.counts!r}" if has_counts else ""
        if item is tree and tree.schema is not None:
            options += f", schema={tree.schema!r}"
        if children:
            parts.append(f"Split({item.feature!r}, {item.test!r}, [")
            stack.append(f"], label={item.label!r}{options})")
            stack += [part for child in reversed(children) for part in (", ", child)][1:]
        else:
            parts.append(f"Leaf({item.label!r}{options})")
    return "".join(parts)


@attrs.frozen
class Phrasing:
    """How the conditions of a tree are put: levels in their `orders`, and some `gaps` unsaid."""

    orders: Mapping[str, tuple[Value, ...]] = attrs.Factory(FrozenMap)
    gaps: UnseenGaps = attrs.Factory(UnseenGaps)

    def leaves_unsaid(self, feature: str, condition: Condition) -> bool:
        """Whether the words leave out `or missing`, so that the sentence of `gaps` is needed."""
        return feature in self.gaps.features and condition.missing and _names_values(condition)

    def words(self, feature: str, condition: Condition, *, enclosed: bool = False) -> str:
        """A condition in words; if `enclosed`, with any alternatives in parentheses."""
        name, order = format_value(feature), self.orders.get(feature)
        if not _names_values(condition):
            return _presence(name, condition)
        if not order and not condition.missing:
            return _comparison(name, condition)
        run = _run_of_levels(name, condition, order) if order else None
        ways = [run or _comparison(name, condition)]
        if run and isinstance(condition, NoneOf):
            ways.append("unseen")
        if condition.missing and feature not in self.gaps.features:
            ways.append("missing")
        negated = isinstance(condition, NoneOf) and not run  # so "or" could be read as "nor"
        words = (", or " if negated else " or ").join(ways)
        return f"({words})" if enclosed and len(ways) > 1 else words


EXACT_PHRASING = Phrasing()


def phrasing(*trees: Node) -> Phrasing:
    """The phrasing that is true of each of some trees. Levels that are numbers are listed."""
    found: defaultdict[str, set[tuple[Value, ...]]] = defaultdict(set)
    for tree in trees:
        for name, info in tree.schema.columns.items() if tree.schema else ():
            if info.order and isinstance(info.order[0], str):
                found[name].add(info.order)
    orders = FrozenMap((name, each.pop()) for name, each in found.items() if len(each) == 1)
    return Phrasing(orders, unseen_gaps(trees))


def format_condition(feature: str, condition: Condition) -> str:
    """A condition on a feature, as in `outlook = sunny` or `18 < age <= 65 or missing`."""
    return EXACT_PHRASING.words(feature, condition)


def _names_values(condition: Condition) -> bool:
    if isinstance(condition, Between):
        return condition.low is not None or condition.high is not None
    return bool(condition.values)


def _presence(name: str, condition: Condition) -> str:
    if isinstance(condition, OneOf):
        return f"{name} is missing" if condition.missing else f"{name} in {{}}"
    return f"{name} is {'anything' if condition.missing else 'present'}"


def _comparison(name: str, condition: Condition) -> str:
    match condition:
        case OneOf():
            return f"{name} {_listing('=', 'in', condition.values)}"
        case NoneOf():
            return f"{name} {_listing('!=', 'not in', condition.values)}"
        case Between(low=None):
            return f"{name} {_bounded('<=', '<', condition.high)}"
        case Between(high=None):
            return f"{name} {_bounded('>', '>=', condition.low)}"
    start = _round_above(condition.low)
    lower = f"{_bound(condition.low)} <" if start is None else f"{_bound(start)} <="
    return f"{lower} {name} {_bounded('<=', '<', condition.high)}"


def _bounded(sign: str, sign_of_next: str, bound: float | date | None) -> str:
    above = _round_above(bound)
    return f"{sign} {_bound(bound)}" if above is None else f"{sign_of_next} {_bound(above)}"


def _round_above(bound: float | date | None) -> float | None:
    """The next float, if it is far rounder: `x <= 17.999999999999996` is just `x < 18`."""
    if type(bound) is not float or len(text := repr(bound)) < len("-5e-324"):
        return None
    above = math.nextafter(bound, math.inf) + 0.0
    return above if above < math.inf and 2 * len(repr(above)) < len(text) else None


def _run_of_levels(name: str, condition: Condition, order: tuple[Value, ...]) -> str | None:
    """The levels that meet a condition, as in `M <= size <= L`, if they follow one another."""
    if isinstance(condition, Between) or not (named := set(condition.values)).issubset(order):
        return None
    met = [at for at, level in enumerate(order) if (level in named) == isinstance(condition, OneOf)]
    if not met or met[-1] - met[0] >= len(met):
        return None
    first, last = format_value(order[met[0]]), format_value(order[met[-1]])
    lowest, highest = met[0] == 0, met[-1] == len(order) - 1
    if len(met) == 1:
        return f"{name} = {first}"
    if lowest == highest:
        return f"{first} <= {name} <= {last}"
    return f"{name} <= {last}" if lowest else f"{name} >= {first}"


def _listing(one: str, many: str, values: tuple[Value, ...]) -> str:
    listed = ", ".join(map(format_value, values))
    return f"{one} {listed}" if len(values) == 1 else f"{many} {{{listed}}}"


def _bound(bound: float | date | None) -> str:
    return format_value(bound).removesuffix(".0")
