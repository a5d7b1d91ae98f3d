"""ID3, as a recursion over whole depths.

The textbook recursion makes one call for each node, and would pay NumPy's overhead as often. This
one takes all the nodes of a depth, chooses their splits together, calls itself on their children,
and builds its nodes from the subtrees that come back.
"""

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np

from id3.arrays import Ints
from id3.data.encode import TrainingSet
from id3.learn.candidates import candidates_of
from id3.learn.choose import Memory, choose
from id3.learn.config import Config
from id3.learn.counting import front_of
from id3.learn.divide import Splits, divide
from id3.learn.impurity import impurity_for
from id3.learn.level import Level, impure_batches, root
from id3.learn.offers import Judge
from id3.learn.parts import parts_for
from id3.tree.nodes import Tree, unchecked_split
from id3.tree.traverse import Recursion, run

Progress: TypeAlias = Callable[[float], object]
_Call: TypeAlias = Recursion[list[Tree[Any]]]


def grow(
    data: TrainingSet,
    config: Config,
    rows: Ints | None = None,
    *,
    hindsight: Sequence[float] = (0,),
    progress: Progress | None = None,
) -> Tree[Any]:
    """The unpruned tree for some rows, or for all. `progress` gets the share that are in leaves."""
    rows = np.arange(len(data.labels)) if rows is None else rows
    candidates, parts = candidates_of(data), parts_for(data)
    impurity = impurity_for(config.criterion == "gini", len(rows) if data.weights is None else None)
    top = root(data, rows)
    weight, count, settled = float(top.pair_weights.sum()), len(rows), 0

    def subtrees(level: Level, memory: Memory | None, depth: int) -> _Call:
        """A subtree for each node of a level."""
        nodes: list[Tree[Any]] = list(parts.leaves(level))
        batches = impure_batches(level) if data.features and depth != config.max_depth else []
        waiting = [(places, batch, memory and memory.of(places)) for places, batch in batches]
        settle(len(level.rows) - sum(len(batch.rows) for _, batch in batches))
        del level, memory, batches  # a frame that waits must not keep its arrays
        while waiting:
            if step := split(*waiting.pop(), depth):
                places, splits, call = step
                _attach(nodes, places, splits, tuple((yield call)), data)
        return nodes

    def split(
        places: Ints, level: Level, memory: Memory | None, depth: int
    ) -> tuple[Ints, Splits, _Call] | None:
        """The places and splits of the nodes that split, and the call that grows their children."""
        judge = Judge(front_of(level, data.weights), impurity, config, weight)
        choices = choose(judge, candidates, memory)
        if not choices.splits.any():
            settle(len(level.rows))
            return None
        splits, below = divide(data, candidates, judge, choices, parts)
        settle(len(level.rows) - len(below.rows))
        memory = choices.memory and choices.memory.of(splits.nodes.repeat(splits.arities))
        return places.take(splits.nodes), splits, subtrees(below, memory, depth + 1)

    def settle(more: int) -> None:
        nonlocal settled
        settled += more
        if progress:
            progress(settled / count)

    memory = Memory(np.zeros((len(data.features), 1)), np.array(hindsight, float)[:, None])
    return run(subtrees(top, memory if config.memory else None, 0))[0]


def _attach(
    nodes: list[Tree[Any]],
    places: Ints,
    splits: Splits,
    children: tuple[Tree[Any], ...],
    data: TrainingSet,
) -> None:
    """Put a split over its children in the place of each of some leaves."""
    features, schema = data.features, data.schema
    start, ends = 0, splits.arities.cumsum().tolist()
    each = zip(places.tolist(), splits.features, splits.tests, ends, strict=True)
    for place, feature, test, end in each:
        leaf, name, own = nodes[place], features[feature].name, children[start:end]
        nodes[place] = unchecked_split(name, test, own, leaf.label, leaf.counts, schema)
        start = end
