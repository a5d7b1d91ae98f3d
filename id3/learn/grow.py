"""ID3, as a recursion over whole depths.

The textbook recursion makes one call for each node, and would pay NumPy's overhead as often. This
one takes all the nodes of a depth, chooses their splits together, calls itself on their children,
and builds its nodes from the subtrees that come back.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from id3.learn.candidates import candidates_of
from id3.learn.choose import choose
from id3.learn.config import Config
from id3.learn.counting import front_of
from id3.learn.divide import Splits, divide
from id3.learn.impurity import impurity_for
from id3.learn.level import Level, impure_batches, root
from id3.learn.offers import Judge
from id3.learn.parts import parts_for
from id3.table.columns import Floats, Ints
from id3.table.training import Training
from id3.tree.nodes import Tree, trusted_split
from id3.tree.traverse import Recursion, run


def grow(
    data: Training,
    config: Config,
    rows: Ints | None = None,
    progress: Callable[[float], object] | None = None,
) -> Tree[Any]:
    """The unpruned tree for some rows, or for all. `progress` gets the share that are in leaves."""
    rows = np.arange(len(data.labels)) if rows is None else rows
    candidates, parts = candidates_of(data), parts_for(data)
    impurity = impurity_for(config.criterion == "gini", len(rows) if data.weights is None else None)
    total, settled = len(rows), 0

    def subtrees(level: Level, standing: Floats | None, depth: int) -> Recursion[list[Tree[Any]]]:
        """A subtree for each node of a level."""
        nodes: list[Tree[Any]] = list(parts.leaves(level))
        batches = impure_batches(level) if data.features and depth != config.max_depth else []
        waiting = [(at, batch, _of_nodes(standing, at)) for at, batch in batches]
        settle(len(level.rows) - sum(len(batch.rows) for _, batch in batches))
        del level, standing, batches  # a frame that waits must not keep its arrays
        while waiting:
            if step := split(*waiting.pop(), depth):
                places, splits, call = step
                _attach(nodes, places, splits, tuple((yield call)), data)
        return nodes

    def split(
        places: Ints, level: Level, standing: Floats | None, depth: int
    ) -> tuple[Ints, Splits, Recursion[list[Tree[Any]]]] | None:
        """The splits of some impure nodes, and the call that grows their children."""
        judge = Judge(front_of(level, data.weights), impurity, config)
        choices = choose(judge, candidates, standing)
        if not choices.splits.any():
            settle(len(level.rows))
            return None
        splits, below = divide(data, candidates, judge, choices, parts)
        settle(len(level.rows) - len(below.rows))
        inherited = _of_nodes(choices.standing, splits.nodes.repeat(splits.arities))
        return places.take(splits.nodes), splits, subtrees(below, inherited, depth + 1)

    def settle(count: int) -> None:
        nonlocal settled
        settled += count
        if progress:
            progress(settled / total)

    standing = np.zeros((len(data.features), 1)) if config.memory else None
    return run(subtrees(root(data, rows), standing, 0))[0]


def _of_nodes(standing: Floats | None, nodes: Ints) -> Floats | None:
    return None if standing is None else standing.take(nodes, axis=1)


def _attach(
    nodes: list[Tree[Any]],
    places: Ints,
    splits: Splits,
    children: tuple[Tree[Any], ...],
    data: Training,
) -> None:
    """Put a split over its children in the place of each of some leaves."""
    start, features, schema = 0, data.features, data.schema
    for place, feature, test, end in zip(
        places.tolist(),
        splits.features,
        splits.tests,
        splits.arities.cumsum().tolist(),
        strict=True,
    ):
        leaf = nodes[place]
        nodes[place] = trusted_split(
            features[feature].name, test, children[start:end], leaf.label, leaf.counts, schema
        )
        start = end
