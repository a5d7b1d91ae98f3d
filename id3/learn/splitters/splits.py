"""What every splitter gives: scores to choose by, and the splits that were chosen.

`Splits` cover every node of a level. For a node that chose another kind, they get the first feature
and the code 0, and what they give is not used.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple, Protocol, TypeAlias

import attrs

from id3.arrays import (
    Floats,
    Ints,
    concatenated,
)
from id3.learn.bounds import Bounds
from id3.learn.factory import NodeFactory
from id3.learn.histogram import (
    Histograms,
)
from id3.learn.scoring import Scoring
from id3.tree.routing import Test


class Branching(NamedTuple):
    """Some nodes that have been split, and what their rows have shown."""

    nodes: Ints
    features: Iterable[int]
    taken: Iterable[tuple[int, ...]]  # the branches that have rows, and so are children
    others: Iterable[int | None]  # the child for values that the test does not know


class Splits(Protocol):
    """One whole split for each node of a level, all of one kind."""

    @property
    def column(self) -> Ints:
        """(nodes,) The column that each reads."""

    def branches(self, codes: Ints, sizes: Ints) -> Ints:
        """The branch of each row, given the nodes' rows in turn, as codes of those columns."""

    def tests(self, made: Branching, make: NodeFactory) -> Iterator[Test]:
        """The tests of some of the nodes."""


@attrs.frozen(eq=False)
class SplitScores:
    """The best split of some features at each node, as arrays of shape (features, nodes)."""

    gain: Floats
    information: Floats  # the entropy of the children's weights, for gain ratio
    naming: Floats  # the bits that name this split among those tried, for the charge
    pick: Callable[[Ints], Splits]  # the splits, given for each node a feature's place among these


Splitter: TypeAlias = Callable[[Histograms, Scoring, Bounds], SplitScores]


def joined(blocks: Iterable[Sequence[Any]]) -> list[Any]:
    """Each of the blocks' results, for all their columns together."""
    return list(map(concatenated, zip(*blocks, strict=True)))
