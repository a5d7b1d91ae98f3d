"""How large a stored tree may be. Writers and readers hold to the same limits."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from id3.errors import ExportError, FormatError
from id3.tree.nodes import Split, Tree, is_vast
from id3.tree.traverse import levels

LIMITS = {
    "levels of depth": 200_000,
    "features": 1_000_000,
    "classes": 1_000_000,
    "nodes": 10_000_000,
    "counts and categories": 100_000_000,  # in pickles, whose nodes can share them
    "bytes": 2**30,
    "bits in an integer": 2048,  # fewer digits than any setting of Python refuses to convert
    "integers with one hash": 100,  # a dict of such keys takes quadratic time
}

Refusal = type[FormatError] | type[ExportError]  # in reading, and in writing


def check_limit(what: str, amount: int, refusal: Refusal) -> None:
    """Refuse an amount that is past one of `LIMITS`."""
    if amount > LIMITS[what]:
        raise refusal(
            f"a stored tree may have at most {LIMITS[what]:,} {what}, and this one has more"
        )


def check_size(tree: Tree[Any], refusal: Refusal) -> None:
    """Refuse a tree of too many nodes, levels or features, before its shared parts unfold."""
    nodes = 1
    if is_vast(tree):
        check_limit("nodes", LIMITS["nodes"] + 1, refusal)
    for depth, level in enumerate(levels(tree)):
        nodes += sum([len(node.children) for node in level if type(node) is Split])
        check_limit("nodes", nodes, refusal)
        check_limit("levels of depth", depth, refusal)
    check_limit("features", len(tree.schema.names) if tree.schema else 0, refusal)


def check_hashes(integers: Iterable[int], refusal: Refusal) -> None:
    """Refuse many distinct integers that 64-bit Python hashes alike."""
    distinct = {hex(number): number for number in integers}.values()
    hashes = Counter(abs(number) % (2**61 - 1) for number in distinct)
    check_limit("integers with one hash", max(hashes.values(), default=0), refusal)
