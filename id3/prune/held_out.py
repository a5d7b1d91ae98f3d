"""Pruning by rows that the tree has not seen."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

from id3.data.labelled import labelled_rows
from id3.data.source import ColumnValues, Rows
from id3.prune.cost import cheaper
from id3.score.evaluation import answer_examples, arrivals
from id3.tree.nodes import Split, Tree, check_tree
from id3.tree.values import L


def prune_reduced_error(
    tree: Tree[L],
    rows: Rows,
    names: Iterable[str] | None = None,
    *,
    label: str | None = None,
    labels: ColumnValues | None = None,
    weights: str | ColumnValues | None = None,
) -> Tree[L]:
    """The smallest pruning with the fewest errors on held-out rows, given as to `evaluate`.

    >>> id3.size(prune_reduced_error(weather, [("sunny", "hot", "high", "FALSE", "no")])).leaves
    3
    """
    check_tree(tree)
    given = labelled_rows(rows, names, label, labels, weights, tree=tree)
    answers = answer_examples(tree, given)
    flat = answers.flat
    seen: defaultdict[int, Counter[Any]] = defaultdict(Counter)  # the held-out labels in each slot
    for slot, actual, weight in arrivals(answers, given):
        seen[slot][actual] = weight  # type: ignore[assignment]
    pruned: dict[int, tuple[Tree[L], float]] = {}
    firsts, resting = (flat.second - 1).tolist(), flat.resting.tolist()
    for slot, node in reversed(list(enumerate(flat.nodes))):  # children before their parents
        below = []
        if isinstance(node, Split) and not resting[slot]:
            ways = range(firsts[slot] - 1, firsts[slot] + len(node.children))
            for way in ways:
                seen[slot].update(seen.pop(way, ()))
            below = [pruned.pop(way) for way in ways]
        errors = math.fsum(weight for actual, weight in seen[slot].items() if actual != node.label)
        if isinstance(node, Split) and below:
            pruned[slot] = cheaper(node, errors, below[1:], own_answers=below[0][1])
        else:
            pruned[slot] = node, errors
    return pruned[0][0]
