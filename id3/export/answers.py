"""The nodes that can answer a row, and the reason that each gives."""

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, TypeAlias
from zlib import crc32

from id3.errors import DataTypeError
from id3.reason.rules import reasons
from id3.tree.nodes import Leaf, Tree, walk
from id3.tree.routing import fallback

Piece: TypeAlias = str | tuple[int, ...]  # text, or the places of the pieces that make it up

_LONG_REASON = 300  # characters
_MEAN_RUN = 4


def answering_nodes(tree: Tree[Any]) -> dict[int, Tree[Any]]:
    """By id, the leaves, and the splits that send some cells to no child."""
    return {
        at: node
        for at, node in enumerate(walk(tree))
        if isinstance(node, Leaf) or fallback(node.test)
    }


def node_reasons(tree: Tree[Any]) -> dict[int, str]:
    """The reason of each of those. It is empty where the library has none.

    That is where no row can reach the node, or where one feature is tested as text and as numbers.
    """
    found = dict.fromkeys(answering_nodes(tree), "")
    with suppress(DataTypeError):
        found |= reasons(tree)
    return found


def in_pieces(texts: Mapping[int, str]) -> tuple[dict[int, Piece], list[Piece]]:
    """The texts, with the long ones made of shared pieces; and those pieces.

    Each reason down a chain repeats most of the last, so in full they would be quadratic. A long
    one is cut into phrases, which are gathered into runs, and those into runs again. Where a run
    ends depends on its content, so texts that differ in few places differ in few pieces.
    """
    places: dict[Piece, int] = {}

    def place(piece: Piece) -> int:
        return places.setdefault(piece, len(places))

    def gathered(text: str) -> Piece:
        parts = list(map(place, re.split("(?<=, )|(?<= and )", text)))
        while len(parts) > _MEAN_RUN:
            runs: list[list[int]] = [[]]
            for part in parts:
                runs[-1].append(part)
                if len(runs[-1]) > 1 and crc32(b"%d" % part) % _MEAN_RUN == 0:
                    runs.append([])
            parts = [place(tuple(run)) for run in runs if run]
        return tuple(parts)

    found = {at: gathered(text) if len(text) > _LONG_REASON else text for at, text in texts.items()}
    return found, list(places)
