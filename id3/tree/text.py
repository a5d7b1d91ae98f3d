"""A tree and its conditions in words: the lines of `to_text`, `str` and `repr`.

Nodes print themselves with this module, so it knows them only by their fields.
"""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from itertools import accumulate, chain, islice
from typing import Any, Protocol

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
    lines = [
        line if len(line) <= _OVERVIEW_WIDTH else f"{line[:100]} ... {line[-55:]}"
        for line in islice(text_lines(tree, depth), _OVERVIEW_LINES)
    ]
    if len(lines) < sum(widths):
        lines.append(
            f"({len(lines)} of {sum(widths):,} nodes shown; "
            f"{leaves:,} leaves, depth {len(widths) - 1:,})"
        )
    return "\n".join(lines)


def title(tree: Node) -> str:
    """What a tree predicts, as the heading of its text or picture."""
    return format_value(tree.schema.label) if tree.schema and tree.schema.label else "label"


def text_lines(tree: Node, max_depth: int | None) -> Iterator[str]:
    """One line for each node down to `max_depth`."""
    stack: list[tuple[Any, str, str, int]]  # a node, its heading, its children's indent, its depth
    stack = [(tree, title(tree), "", 0)]
    while stack:
        node, heading, indent, depth = stack.pop()
        counts = f"  [{format_counts(node.counts)}]" if node.counts else ""
        if not _children(node):
            yield f"{heading} -> {format_value(node.label)}{counts}"
        elif depth == max_depth:
            yield f"{heading}{counts} ..."
        else:
            yield f"{heading}{counts}"
            deep = depth >= _MOST_INDENTS
            margin = f"{indent}(depth {depth + 1}) " if deep else indent
            ways = reversed(list(zip(node.children, branches(node.test), strict=True)))
            for from_last, (child, condition) in enumerate(ways):
                twig, stem = ("|-- ", "|   ") if from_last else ("`-- ", "    ")
                words = f"{margin}{twig}{format_condition(node.feature, condition)}"
                stack.append((child, words, indent if deep else indent + stem, depth + 1))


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


def format_condition(feature: str, condition: Condition) -> str:
    """A condition on a feature, as in `outlook = sunny` or `18 < age <= 65 or missing`."""
    name = format_value(feature)
    match condition:
        case OneOf(values=()):
            return f"{name} is missing" if condition.missing else f"{name} in {{}}"
        case NoneOf(values=()) | Between(low=None, high=None):
            return f"{name} is {'anything' if condition.missing else 'present'}"
        case OneOf():
            words = f"{name} {_listing('=', 'in', condition.values)}"
        case NoneOf():
            words = f"{name} {_listing('!=', 'not in', condition.values)}"
        case Between(low=None):
            words = f"{name} <= {_bound(condition.high)}"
        case Between(high=None):
            words = f"{name} > {_bound(condition.low)}"
        case Between():
            words = f"{_bound(condition.low)} < {name} <= {_bound(condition.high)}"
    comma = "," if isinstance(condition, NoneOf) else ""  # or it could be read as "neither"
    return f"{words}{comma} or missing" if condition.missing else words


def _listing(one: str, many: str, values: tuple[Value, ...]) -> str:
    listed = ", ".join(map(format_value, values))
    return f"{one} {listed}" if len(values) == 1 else f"{many} {{{listed}}}"


def _bound(bound: float | date | None) -> str:
    return format_value(bound).removesuffix(".0")
