"""A tree as nested lists of "if this, then that", which nest only as deep as they must.

Parsers give up on deep nesting: SQLite's at about 15 levels, Python's at 100. But once the other
ways out of a split have been tried, the last needs no condition, and so can carry on in the same
list. Leaving the deepest way for last, n leaves nest at most log2(n) + 1 levels, whatever the
tree's depth. So code that reads an outline may call itself for a case, and loops along `blocks`.
"""

from collections.abc import Iterator
from typing import Any, TypeAlias

import attrs

from id3.tree.nodes import Split, Tree
from id3.tree.routing import Condition, NoneOf, OneOf, ways_out
from id3.tree.traverse import fold
from id3.tree.values import Value, cell_order

Case: TypeAlias = tuple[Condition, "Block"]


@attrs.frozen(eq=False, repr=False)
class Block:
    """A row follows the case that its cell meets, else `rest`. With no `rest`, `node` answers."""

    node: Tree[Any]
    cases: tuple[Case, ...] = ()
    rest: "Block | None" = None
    nesting: int = 0


def outline(tree: Tree[Any]) -> Block:
    """The first block of a tree."""
    return fold(tree, Block, _block)


def blocks(first: Block) -> Iterator[Block]:
    """The blocks of one list. The last is the one that answers."""
    block: Block | None = first
    while block is not None:
        yield block
        block = block.rest


def merged(cases: tuple[Case, ...]) -> list[Case]:
    """Cases for a target that gives only labels: categories with the same answer become one."""
    alike: dict[object, list[tuple[OneOf, Block]]] = {}
    others: list[Case] = []
    for condition, block in cases:
        if isinstance(condition, OneOf) and block.rest is None:
            alike.setdefault(block.node.label, []).append((condition, block))
        else:
            others.append((condition, block))
    return [*map(_union, alike.values()), *others]


def _union(cases: list[tuple[OneOf, Block]]) -> Case:
    values: list[Value] = [value for condition, _ in cases for value in condition.values]
    missing = any(condition.missing for condition, _ in cases)
    return OneOf(tuple(sorted(values, key=cell_order)), missing), cases[0][1]


def _block(split: Split[Any], children: tuple[Block, ...]) -> Block:
    cases = [
        (condition, Block(split) if child is None else children[child])
        for condition, child in ways_out(split.test)
    ]
    _, rest = cases.pop(_best_last(cases))
    nesting = max([rest.nesting, *(block.nesting + 1 for _, block in cases)])
    return Block(split, tuple(cases), rest, nesting)


def _best_last(cases: list[Case]) -> int:
    """The case that nests deeper than all others; failing that, the one for "anything else"."""
    depths = [block.nesting for _, block in cases]
    if depths.count(deepest := max(depths)) == 1:
        return depths.index(deepest)
    return next((at for at, (way, _) in enumerate(cases) if isinstance(way, NoneOf)), -1)
