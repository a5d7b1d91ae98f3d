"""A tree as text: `to_text`, `str` and `repr`."""

from collections.abc import Iterator
from itertools import accumulate, islice, takewhile

from id3.tree.conditions import branches
from id3.tree.nodes import Leaf, Split, Tree, check_tree
from id3.tree.options import checked_int
from id3.tree.traverse import levels, size
from id3.tree.values import L
from id3.tree.words import phrase, shown, tally

_MOST_INDENTS = 40  # deeper lines state their depth, so that a chain's text is not quadratic
_OVERVIEW_LINES = 60
_OVERVIEW_WIDTH = 160


def to_text(tree: Tree[L], *, max_depth: int | None = None) -> str:
    """A tree with its counts, one line a node. A split at `max_depth` ends in `...`.

    >>> print(to_text(Leaf("yes", counts={"yes": 3, "no": 1})))
    label -> yes  [no 1, yes 3]
    """
    check_depth(max_depth)
    return "\n".join(_lines(tree, max_depth))


def check_depth(max_depth: object) -> None:
    """Refuse a depth cut-off that is not one."""
    if max_depth is not None:
        checked_int("max_depth", max_depth, 0)


def overview(tree: Tree[L]) -> str:
    """As many whole levels of `to_text` as fit on a screen."""
    totals = accumulate(map(len, levels(tree)))
    depth = max(1, len(list(takewhile(lambda lines: lines <= _OVERVIEW_LINES, totals))) - 1)
    lines = [
        line if len(line) <= _OVERVIEW_WIDTH else f"{line[:100]} ... {line[-55:]}"
        for line in islice(_lines(tree, depth), _OVERVIEW_LINES)
    ]
    whole = size(tree)
    if len(lines) < whole.nodes:
        lines.append(
            f"({len(lines)} of {whole.nodes:,} nodes shown; "
            f"{whole.leaves:,} leaves, depth {whole.depth:,})"
        )
    return "\n".join(lines)


def title(tree: Tree[L]) -> str:
    """What a tree predicts, as the heading of its text or picture."""
    return shown(tree.schema.label) if tree.schema and tree.schema.label else "label"


def _lines(tree: Tree[L], max_depth: int | None) -> Iterator[str]:
    check_tree(tree)
    stack = [(tree, title(tree), "", 0)]  # a node, its heading, its children's indent, its depth
    while stack:
        node, heading, indent, depth = stack.pop()
        counts = f"  [{tally(node.counts)}]" if node.counts else ""
        if isinstance(node, Leaf):
            yield f"{heading} -> {shown(node.label)}{counts}"
        elif depth == max_depth:
            yield f"{heading}{counts} ..."
        else:
            yield f"{heading}{counts}"
            deep = depth >= _MOST_INDENTS
            margin = f"{indent}(depth {depth + 1}) " if deep else indent
            ways = reversed(list(zip(node.children, branches(node.test), strict=True)))
            for from_last, (child, condition) in enumerate(ways):
                twig, stem = ("|-- ", "|   ") if from_last else ("`-- ", "    ")
                words = f"{margin}{twig}{phrase(node.feature, condition)}"
                stack.append((child, words, indent if deep else indent + stem, depth + 1))


def source(tree: Tree[L]) -> str:
    """The expression that builds an equal tree."""
    parts: list[str] = []
    stack: list[Tree[L] | str] = [tree]
    while stack:
        item = stack.pop()
        if isinstance(item, str):
            parts.append(item)
            continue
        has_counts = item.counts or (isinstance(item, Split) and item.children[0].counts)
        options = f", counts={item.counts!r}" if has_counts else ""
        if item is tree and tree.schema is not None:
            options += f", schema={tree.schema!r}"
        if isinstance(item, Leaf):
            parts.append(f"Leaf({item.label!r}{options})")
        else:
            parts.append(f"Split({item.feature!r}, {item.test!r}, [")
            stack.append(f"], label={item.label!r}{options})")
            stack += [part for child in reversed(item.children) for part in (", ", child)][1:]
    return "".join(parts)
