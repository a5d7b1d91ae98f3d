"""Where a tree sends missing cells of the columns that had none in training.

Nodes print themselves with this module, so it knows them only by their fields.
"""

import math
from collections.abc import Iterable, Iterator
from typing import Any

import attrs

from id3.tree.routing import Threshold
from id3.tree.schema import column_info


@attrs.frozen
class UnseenGaps:
    """The `features` that had no gaps, and whose splits all treat one alike.

    It takes the `heaviest` branch; or else it stops at the split, which answers itself.
    """

    features: frozenset[str] = frozenset()
    heaviest: bool = False

    def __str__(self) -> str:
        stops = "gets the answer of the split that tests it"
        fate = "takes the heaviest branch" if self.heaviest else stops
        return f"unless stated, a missing value {fate}"


def unseen_gaps(trees: Iterable[Any]) -> UnseenGaps:
    """The gaps that one sentence can speak for, in all of some trees.

    No branch states a gap that stops at a split. So if any does, that is what the sentence says.
    """
    stopping: set[str] = set()
    heaviest: set[str] = set()
    stated: set[str] = set()
    for tree in trees:
        for split in _splits(tree):
            child = split.test.route(None)
            if child is None:
                stopping.add(split.feature)
            names_gaps = split.test.knows(None) and not isinstance(split.test, Threshold)
            if names_gaps or column_info(tree.schema, split.feature).gaps is not False:
                stated.add(split.feature)
            elif child is not None:
                (heaviest if _is_heaviest(split, child) else stated).add(split.feature)
    if stopping:
        return UnseenGaps(frozenset(stopping - heaviest - stated))
    return UnseenGaps(frozenset(heaviest - stated), heaviest=True)


def _splits(tree: Any) -> Iterator[Any]:
    stack = [tree]
    while stack:
        if children := getattr(node := stack.pop(), "children", ()):
            stack += children
            yield node


def _is_heaviest(split: Any, child: int) -> bool:
    """Whether no other child is heavier, but for the rounding of a sum. A guard has none such."""
    weights = [sum(each.counts.values()) for each in split.children]
    if not all(weights) or split.children[child].counts == split.counts:
        return False
    return math.isclose(weights[child], max(weights))
