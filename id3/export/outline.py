"""A tree as nested lists of "if this, then that", which nest only as deep as they must.

Parsers give up on deep nesting: SQLite's at about 15 levels, Python's at 100. But once the other
ways out of a split have been tried, the last needs no condition, and so can carry on in the same
list. Leaving the deepest way for last, n leaves nest at most log2(n) + 1 levels, whatever the
tree's depth. So code that reads an outline may call itself for a case, and loops along `blocks`.
"""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, TypeAlias

import attrs

from id3.tree.nodes import Split, Tree, walk
from id3.tree.routing import Condition, NoneOf, OneOf, branches, ways_out
from id3.tree.traverse import child_ids
from id3.tree.values import Value, cell_order

Case: TypeAlias = tuple[Condition, "Block"]


@attrs.frozen(eq=False, repr=False)
class Block:
    """A row follows the case that its cell meets, else `rest`. With no `rest`, `node` answers."""

    node: Tree[Any]
    node_id: int
    cases: tuple[Case, ...] = ()
    rest: "Block | None" = None
    nesting: int = 0


def outline(tree: Tree[Any]) -> Block:
    """The first block of a tree."""
    return _built(tree, _block)


def nested(tree: Tree[Any]) -> Block:
    """A tree as it is: a case for each child, and no `rest`."""
    return _built(tree, _as_it_is)


def _built(tree: Tree[Any], on_split: Callable[[Split[Any], int, list[Block]], Block]) -> Block:
    built: dict[int, Block] = {}
    ids = child_ids(tree)
    for at, node in reversed(list(enumerate(walk(tree)))):
        children = [built.pop(child) for child in ids[at]]
        built[at] = on_split(node, at, children) if isinstance(node, Split) else Block(node, at)
    return built[0]


def blocks(first: Block) -> Iterator[Block]:
    """The blocks of one list. The last is the one that answers."""
    block: Block | None = first
    while block is not None:
        yield block
        block = block.rest


def merged(cases: tuple[Case, ...], answers: Mapping[int, object]) -> list[Case]:
    """Cases in which categories with the same answer are one, given each node's answer by id."""
    alike: dict[object, list[tuple[OneOf, Block]]] = {}
    others: list[Case] = []
    for condition, block in cases:
        if isinstance(condition, OneOf) and block.rest is None:
            alike.setdefault(answers[block.node_id], []).append((condition, block))
        else:
            others.append((condition, block))
    return [*map(_union, alike.values()), *others]


def _union(cases: list[tuple[OneOf, Block]]) -> Case:
    values: list[Value] = [value for condition, _ in cases for value in condition.values]
    missing = any(condition.missing for condition, _ in cases)
    return OneOf(tuple(sorted(values, key=cell_order)), missing), cases[0][1]


def _as_it_is(split: Split[Any], node_id: int, children: list[Block]) -> Block:
    return Block(split, node_id, tuple(zip(branches(split.test), children, strict=True)))


def _block(split: Split[Any], node_id: int, children: list[Block]) -> Block:
    cases = [
        (condition, Block(split, node_id) if child is None else children[child])
        for condition, child in ways_out(split.test)
    ]
    _, rest = cases.pop(_best_last(cases))
    nesting = max([rest.nesting, *(block.nesting + 1 for _, block in cases)])
    return Block(split, node_id, tuple(cases), rest, nesting)


def _best_last(cases: list[Case]) -> int:
    """The case that nests deeper than all others; failing that, the one for "anything else"."""
    depths = [block.nesting for _, block in cases]
    if depths.count(deepest := max(depths)) == 1:
        return depths.index(deepest)
    return next((at for at, (way, _) in enumerate(cases) if isinstance(way, NoneOf)), -1)
