"""The training weight of each label at a node."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from id3.errors import DataError, TreeError
from id3.tree.frozen_map import FrozenMap
from id3.tree.values import (
    L,
    as_float,
    int_if_whole,
    label_order,
    mixed_pair,
    normalise_cell,
    normalise_label,
)
from id3.wording import short_repr

TIE = 1e-9  # gains this close tie, and so do weights this close relatively

_WEIGHTLESS = -600  # as a power of two: far below the least weight that a row may have

NO_COUNTS: FrozenMap[Any, float] = FrozenMap()


def checked_counts(counts: Mapping[L, float]) -> FrozenMap[L, float]:
    """Counts as nodes hold them: in label order, without zeros, and whole weights as ints."""
    if not isinstance(counts, Mapping):
        raise TreeError(f"counts must map each label to its weight, but got {short_repr(counts)}")
    try:
        pairs: list[tuple[Any, Any]] = [
            (normalise_label(k), normalise_cell(v)) for k, v in counts.items()
        ]
    except DataError as error:
        raise TreeError(f"in a node's counts, {error}") from None
    check_labels(label for label, _ in pairs)
    for label, weight in pairs:
        if type(weight) not in (int, float) or not 0 <= as_float(weight) < math.inf:
            raise TreeError(
                f"the count of {short_repr(label)} must be a finite number, 0 or more, "
                f"but is {short_repr(weight)}"
            )
    if sum(float(weight) for _, weight in pairs) == math.inf:
        raise TreeError("a node's counts must have a finite total; scale them down")
    pairs.sort(key=lambda pair: label_order(pair[0]))
    return FrozenMap((label, int_if_whole(weight)) for label, weight in pairs if weight)


def check_labels(labels: Iterable[object]) -> None:
    """Refuse labels that cannot stand in one tree."""
    if mix := mixed_pair(labels):
        raise TreeError(
            f"the labels of a tree must be of one type, but it has {short_repr(mix[0])} "
            f"and {short_repr(mix[1])}"
        )


def summed(parts: Iterable[Mapping[L, float]]) -> FrozenMap[L, float]:
    """The counts of several nodes together."""
    weights: defaultdict[L, list[float]] = defaultdict(list)
    for counts in parts:
        for label, weight in counts.items():
            weights[label].append(weight)
    return checked_counts({label: sum(sorted(each)) for label, each in weights.items()})


def majority(counts: Mapping[L, float]) -> L:
    """The heaviest label of counts that are in label order; of tied ones, the lowest."""
    enough = max(counts.values()) * (1 - TIE)
    return next(label for label, weight in counts.items() if weight >= enough)


def without_weight(counts: Mapping[L, float]) -> FrozenMap[L, float]:
    """The counts of a node that no row reaches: exactly the same shares, of next to no weight."""
    shift = _WEIGHTLESS - math.frexp(max(counts.values()))[1]
    scaled = ((label, math.ldexp(weight, shift)) for label, weight in counts.items())
    return FrozenMap((label, weight) for label, weight in scaled if weight)


def has_counts(tree: Any) -> bool:
    """Whether any node has counts. Nodes import this module, so it knows them by their fields."""
    stack = [tree]
    while stack:
        if (node := stack.pop()).counts:
            return True
        stack += getattr(node, "children", ())
    return False
