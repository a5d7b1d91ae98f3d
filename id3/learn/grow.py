"""ID3: count, choose, split, recurse, assemble.

The textbook makes one call for each node, and would pay NumPy's overhead as often. Here a call
takes a *level*, some nodes of one depth, and does each step for all of them at once.
"""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import accumulate, chain
from typing import Any, TypeAlias

import attrs
import numpy as np

from id3.arrays import Floats, Ints
from id3.learn.bounds import Bounds, root_bounds
from id3.learn.factory import NodeFactory, with_levels
from id3.learn.monotone import pruned_to_obey
from id3.learn.partition import Partition
from id3.learn.scoring import Scoring
from id3.learn.select import Questions, choose, questions_of
from id3.recursion import Recursion, finished, recurse, run
from id3.tree.nodes import Leaf, Tree, unchecked_split

Progress: TypeAlias = Callable[[float], object]
Subtrees: TypeAlias = Sequence[Tree[Any]]


@attrs.frozen(eq=False)
class Learner:
    """What is the same at every node of one tree."""

    scoring: Scoring
    factory: NodeFactory
    report: Callable[[int], object]  # hears how many rows have reached their leaves


@attrs.frozen(eq=False)
class Ancestry:
    """All that a level needs from above. With this and its rows, growth can resume at any node."""

    depth: int
    standing: Floats  # (features, nodes) how well each feature did at each node's ancestors
    bounds: Bounds  # on the odds of the labels that must keep a direction
    settled: int = 0  # how many rows reached their leaves before this level was begun


def grow(level: Partition, ancestry: Ancestry, learner: Learner) -> Recursion[Subtrees]:
    """A subtree for each node of a level."""
    scoring, factory = learner.scoring, learner.factory
    learner.report(ancestry.settled)
    leaves = factory.leaves(level.totals)
    impure = level.totals.impure()
    if not len(impure) or ancestry.depth == scoring.config.max_depth:
        return finished(leaves)
    parents = level.only(impure)

    # Count
    histograms = parents.histograms()

    # Choose
    bounds = ancestry.bounds.only(impure)
    choices = choose(histograms, scoring, ancestry.standing.take(impure, axis=1), bounds)
    if choices is None:
        return finished(leaves)

    # Split
    children, origins = parents.split(choices)
    questions = questions_of(choices, children.totals, origins, factory, scoring.config)

    # Recurse
    standing = choices.standing.take(origins.parent, axis=1)
    bounds = bounds.below(children.totals, origins.parent, questions.features, questions.tests)
    settled = ancestry.settled + level.size - children.size
    below = Ancestry(ancestry.depth + 1, standing, bounds, settled)
    calls = [partial(grow, *batch, learner) for batch in _batches(children, below)]

    # Assemble
    return recurse(calls, then=partial(_assemble, leaves, impure.take(questions.nodes), questions))


def _batches(level: Partition, ancestry: Ancestry) -> list[tuple[Partition, Ancestry]]:
    """A level in parts that are best grown one at a time, each with its own ancestry."""
    batches = level.batches()
    if len(batches) == 1:
        return [(level, ancestry)]
    settled = accumulate((batch.size for _, batch in batches), initial=ancestry.settled)
    depth, standing, bounds = ancestry.depth, ancestry.standing, ancestry.bounds
    return [
        (batch, Ancestry(depth, standing[:, nodes], bounds.only(nodes), before))
        for (nodes, batch), before in zip(batches, settled, strict=False)
    ]


def _assemble(
    leaves: list[Leaf[Any]], places: Ints, questions: Questions, batches: list[Subtrees]
) -> Subtrees:
    """A level's leaves, with a split over its subtrees in the place of each that has a question."""
    subtrees = tuple(chain.from_iterable(batches))
    starts, ends = [0, *questions.ends], questions.ends
    splits = {
        at: unchecked_split(
            feature, test, subtrees[start:end], (leaf := leaves[at]).label, leaf.counts, leaf.schema
        )
        for at, feature, test, start, end in zip(
            places.tolist(), questions.features, questions.tests, starts, ends, strict=False
        )
    }
    return list(map(splits.get, range(len(leaves)), leaves))


def grow_tree(
    root: Partition, factory: NodeFactory, scoring: Scoring, progress: Progress | None = None
) -> Tree[Any]:
    """The unpruned tree of a root's rows. `progress` hears the share that are in leaves."""
    config = scoring.config
    size = root.size

    def report(settled: int) -> None:
        if progress:
            progress(settled / size)

    learner = Learner(scoring, factory, report)
    # Without memory no feature has a standing, and none is carried down.
    standing = np.zeros((len(factory.names) if config.memory else 0, 1))
    bounds = root_bounds(scoring.directions, root.totals)
    [tree] = run(grow(root, Ancestry(0, standing, bounds), learner))
    report(size)
    # Where weights differ by more than a float can hold, rounding may let a bad split through.
    return with_levels(pruned_to_obey(tree, scoring.directions), config.route_unknown)
