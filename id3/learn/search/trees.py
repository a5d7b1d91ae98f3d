"""The best small trees: what the search finds, or the pruned greedy tree where that is as good."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from id3.arrays import Bools, Ints
from id3.learn.factory import NodeFactory, with_levels
from id3.learn.grow import Progress
from id3.learn.monotone import pruned_to_obey
from id3.learn.partition import RowPartition, one_node
from id3.learn.scoring import Scoring
from id3.learn.search.explore import explore
from id3.learn.search.frontier import Frontier
from id3.learn.search.graph import Plan
from id3.learn.search.objective import objective_for
from id3.learn.search.pool import Pool, pool_for
from id3.prune.budget import cheapest_prunings
from id3.recursion import Recursion, run
from id3.tree.counts import majority
from id3.tree.nodes import Tree, unchecked_split
from id3.tree.routing import IsMissing, Test

_MOST_SEARCHED = 64  # leaves; the work of weighing trees grows with their square


def small_trees(
    greedy: Tree[Any],
    sizes: Sequence[int],
    root: RowPartition,
    factory: NodeFactory,
    scoring: Scoring,
    progress: Progress,
) -> list[Tree[Any]]:
    """The best tree within each number of leaves, given the root's unpruned greedy tree."""
    config, objective = scoring.config, objective_for(root, factory, scoring)
    pruned = cheapest_prunings(greedy, sizes, objective.leaf, objective.split)
    depth = (
        _MOST_SEARCHED if config.max_depth is None else min(int(config.max_depth), _MOST_SEARCHED)
    )
    searched = [min(size, 2**depth, _MOST_SEARCHED) for size in sizes]
    if max(searched) == 1 or (pool := pool_for(root, scoring)) is None:
        return pruned
    charges = np.array([objective.charges[factory.names[each.feature]] for each in pool.features])
    frontier = Frontier(pool, objective, scoring, charges.take(pool.owner), depth)
    plans = explore(frontier, searched, progress)

    def written(plan: Plan | None) -> Tree[Any]:
        tree = run(_built(plan, root, pool, factory, config.route_unknown))
        return with_levels(pruned_to_obey(tree, scoring.directions), config.route_unknown)

    found = {plan: written(plan) for plan in dict.fromkeys(plans)}
    return [min(a, found[b], key=objective.tree) for a, b in zip(pruned, plans, strict=True)]


def _built(
    plan: Plan | None, node: RowPartition, pool: Pool, make: NodeFactory, route_unknown: bool
) -> Recursion[Tree[Any]]:
    """A plan as a tree. As in a grown one, counts and tests come from the rows at each node."""
    [leaf] = make.leaves(node.totals)
    if plan is None:
        return leaf
    data, (feature, goes_left) = node.matrix.data, pool.goes_left(plan.test)
    codes = data.codes[feature].take(node.rows)
    present = np.bincount(codes).nonzero()[0]
    missing = data.features[feature].missing if data.features[feature].numeric else None
    plans, left = [plan.left, plan.right], goes_left.take(present)
    gaps_apart = present[-1] == missing and (left[:-1] != left[-1]).all()
    if not left[-1 if gaps_apart else 0]:  # the first child is for those, or for the lowest value
        plans, goes_left, left = plans[::-1], ~goes_left, ~left
    sides = goes_left.take(codes), (~goes_left).take(codes)
    halves = [one_node(node.matrix, node.rows.compress(side)) for side in sides]
    weights = {at: half.totals.node_weights.item() for at, half in enumerate(halves)}
    others = majority(weights) if route_unknown else None
    test = IsMissing() if gaps_apart else _test(make, feature, present, left, missing, others)
    children = []
    for own, half in zip(plans, halves, strict=True):
        children.append((yield _built(own, half, pool, make, route_unknown)))
    name = make.names[feature]
    return unchecked_split(name, test, tuple(children), leaf.label, leaf.counts, leaf.schema)


def _test(
    make: NodeFactory,
    feature: int,
    codes: Ints,
    left: Bools,
    missing: int | None,
    others: int | None,
) -> Test:
    """The test that sends some of a node's codes left. Only a number has a `missing` code here."""
    if missing is None:
        groups = tuple(codes[left].tolist()), tuple(codes[~left].tolist())
        return make.categories[feature, groups, others]
    high = int(left.argmin())
    gaps = int(not left[-1]) if codes[-1] == missing else others
    return make.threshold[feature, codes.item(high - 1), codes.item(high), gaps]
