"""Pruning by rows that the tree has not seen."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

from id3.data.labelled import labelled_rows
from id3.data.source import ColumnValues, Rows
from id3.prune.cost import Costed, cheaper
from id3.prune.loss import fold_prunable
from id3.score.evaluation import answer_examples, arrivals_by_node
from id3.tree.costs import total_cost
from id3.tree.nodes import Leaf, Split, Tree, check_tree
from id3.tree.traverse import child_ids
from id3.tree.values import L

_Tried: TypeAlias = tuple[Costed[L], Counter[L]]  # a pruned subtree, and the labels that reach it


def prune_reduced_error(
    tree: Tree[L],
    rows: Rows,
    names: Iterable[str] | None = None,
    *,
    label: str | None = None,
    labels: ColumnValues | None = None,
    weights: str | ColumnValues | None = None,
    repeats: str | ColumnValues | None = None,
) -> Tree[L]:
    """The smallest pruning with the fewest errors, or the least cost, on held-out rows.

    >>> id3.size(prune_reduced_error(weather, [("sunny", "hot", "high", "FALSE", "no")])).leaves
    3
    """
    check_tree(tree)
    given = labelled_rows(rows, names, label, labels, weights, repeats, tree=tree)
    stopped = arrivals_by_node(tree, answer_examples(tree, given), given)
    costs = tree.schema.costs if tree.schema else {}
    own_labels = (stopped.get(at, Counter()) for at in _in_fold_order(tree))

    def on_leaf(leaf: Leaf[L]) -> _Tried[L]:
        seen = next(own_labels)
        return (leaf, total_cost(seen, leaf.label, costs)), seen

    def on_split(split: Split[L], leaf: Leaf[L] | None, below: Sequence[_Tried[L]]) -> _Tried[L]:
        seen = next(own_labels)
        own = total_cost(seen, split.label, costs)
        for _, more in below:
            seen.update(more)
        as_leaf = leaf and (leaf, total_cost(seen, leaf.label, costs))
        return cheaper(split, as_leaf, [costed for costed, _ in below], own), seen

    return fold_prunable(tree, costs, on_leaf, on_split)[0][0]


def _in_fold_order(tree: Tree[Any]) -> list[int]:
    """The ids of a tree's nodes, each after its children."""
    children, mirrored, stack = child_ids(tree), [], [0]
    while stack:
        mirrored.append(at := stack.pop())
        stack += children[at]
    return mirrored[::-1]
