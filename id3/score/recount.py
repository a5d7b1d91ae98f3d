"""The same splits, with counts and labels from other rows."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

import attrs

from id3.data.labelled import labelled_rows
from id3.data.source import ColumnValues, Rows
from id3.score.evaluation import answer_examples, arrivals_by_node
from id3.tree.costs import cheapest_label
from id3.tree.counts import NO_COUNTS, has_counts, without_weight
from id3.tree.frozen_map import FrozenMap
from id3.tree.nodes import Split, Tree, check_tree, unchecked_leaf, unchecked_split, walk
from id3.tree.values import L, int_if_whole, label_order

_ROUNDING = 1e-12  # two sums of the same weights, in different orders, are this close


def recount(
    tree: Tree[L],
    rows: Rows,
    names: Iterable[str] | None = None,
    *,
    label: str | None = None,
    labels: ColumnValues | None = None,
    weights: str | ColumnValues | None = None,
    repeats: str | ColumnValues | None = None,
) -> Tree[L]:
    """The same splits, with the counts of labelled rows, and the labels that cost least on them.

    An override stays as it is, and its rows count in the nodes above it. A node that no row reaches
    keeps its label and its probabilities, with counts so small that they add nothing to any sum.

    >>> recount(weather, [("overcast", "hot", "high", "FALSE", "no")]).children[0]
    Leaf('no', counts={'no': 1}, schema=...)
    """
    check_tree(tree)
    given = labelled_rows(rows, names, label, labels, weights, repeats, tree=tree)
    stopped = arrivals_by_node(tree, answer_examples(tree, given), given)
    schema = tree.schema and attrs.evolve(tree.schema, weight_scale=given.weights.scale())
    costs, counted = schema.costs if schema else {}, has_counts(tree)
    done: list[tuple[Tree[L], Mapping[L, float]]] = []  # subtrees and their rows, the nearest last
    for at, node in reversed(list(enumerate(walk(tree)))):
        below = [done.pop() for _ in node.children] if isinstance(node, Split) else []
        reached = _together([stopped.get(at, {}), *(seen for _, seen in below)], node.counts)
        if counted and not node.counts and not below:
            answer, counts = node.label, NO_COUNTS
        elif reached:
            answer, counts = cheapest_label(reached, costs), FrozenMap(reached)
        else:
            answer, counts = node.label, without_weight(node.counts or {node.label: 1})
        new: Tree[L] = unchecked_leaf(answer, counts, schema)
        if isinstance(node, Split):
            children = tuple(child for child, _ in below)
            new = unchecked_split(node.feature, node.test, children, answer, counts, schema)
        done.append((new, reached))
    return done[0][0]


def _together(parts: Iterable[Mapping[L, float]], before: Mapping[L, float]) -> dict[L, float]:
    """Counts added up, in label order. One that only rounding would change stays as `before`."""
    weights: defaultdict[Any, list[float]] = defaultdict(list)
    for part in parts:
        for label, weight in part.items():
            weights[label].append(weight)
    found = {}
    for label in sorted(weights, key=label_order):
        total, old = math.fsum(weights[label]), before.get(label, 0)
        found[label] = old if math.isclose(total, old, rel_tol=_ROUNDING) else int_if_whole(total)
    return found
