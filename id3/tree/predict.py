"""One row's way through a tree."""

import math
from collections.abc import Mapping
from datetime import date, datetime
from typing import Any

from id3.errors import DataTypeError, UnknownValueError
from id3.tree.frozen_map import FrozenMap
from id3.tree.nodes import Leaf, Split, Tree, not_a_tree
from id3.tree.overrides import takes_any_value
from id3.tree.routing import Test, Threshold, tested_type
from id3.tree.rows import Row, absent, by_name, in_column, positions
from id3.tree.schema import ColumnInfo, column_info
from id3.tree.values import Cell, L, label_order, normalise_cell
from id3.wording import check_amount, short_repr

_SPELT = {bool, date, datetime}  # cells that text may stand for


def predict(tree: Tree[L], row: Row, *, strict: bool = False) -> L:
    """The label for one row: its features in order, or a mapping or record by name.

    With `strict`, a value that a split does not know is an error.

    >>> predict(Leaf("yes"), {"outlook": "sunny"})
    'yes'
    """
    return follow(tree, row, strict)[-1].label


def probabilities(
    tree: Tree[L], row: Row, *, smoothing: float = 0, strict: bool = False
) -> Mapping[L, float]:
    """The share of each training label at the node that answers `row`, in label order.

    First, `smoothing` rows of every label are added; 1 is Laplace's rule.

    >>> probabilities(Leaf("yes", counts={"yes": 3, "no": 1}), {})
    {'no': 0.25, 'yes': 0.75}
    """
    check_amount("smoothing", smoothing)
    return probabilities_at(follow(tree, row, strict)[-1], tree, smoothing)


def probabilities_at(node: Tree[L], tree: Tree[L], smoothing: float = 0) -> Mapping[L, float]:
    """The probabilities of the rows that one of a tree's nodes answers."""
    labels = sorted({*tree.counts, *node.counts, node.label}, key=label_order)
    if node.counts and smoothing:
        added = float(smoothing) * (tree.schema.weight_scale if tree.schema else 1)
        found = _normalised({label: node.counts.get(label, 0) + added for label in labels})
    else:
        found = shares(node)
    return FrozenMap((label, found.get(label, 0.0)) for label in labels)


def shares(node: Tree[L]) -> Mapping[L, float]:
    """The probabilities that a node answers with, leaving out those that are 0."""
    return _normalised(node.counts or {node.label: 1})


def _normalised(weights: Mapping[L, float]) -> Mapping[L, float]:
    total = math.fsum(weights.values())
    return {label: weight / total for label, weight in weights.items()}


def follow(tree: Tree[L], row: Any, strict: bool = False) -> list[Tree[L]]:
    """The nodes that a row passes, from the root to the one that answers."""
    if type(tree) is not Split and type(tree) is not Leaf:
        raise not_a_tree(tree)
    named = None if type(row) is tuple else by_name(row)
    position = positions(tree.schema, row) if named is None else {}
    node = tree
    path = [node]
    while type(node) is Split:
        if named is None:
            cell = row[position[node.feature]]
        elif node.feature in named:
            cell = named[node.feature]
        else:
            raise absent(node.feature)
        try:
            if type(cell) is not str and (type(cell) is not float or cell != cell):
                cell = normalise_cell(cell)
                if type(cell) in _SPELT and tested_type(node.test) == "text":
                    cell = _spelt(tree, node.feature, cell)
            child = node.test.route(cell)
        except DataTypeError as error:
            raise in_column(node.feature, error) from None
        if strict and not knows(tree, node, cell):
            raise UnknownValueError(
                f"column {short_repr(node.feature)}: the split that this row reaches does not know "
                f"{'missing values' if cell is None else short_repr(cell)}; "
                "leave out strict=True to get its best answer"
            )
        if child is None:
            break
        node = node.children[child]
        path.append(node)
    return path


def _spelt(tree: Tree[Any], feature: str, cell: Cell) -> Cell:
    from id3.tree.features import domains_of  # few rows need it, and it would slow the start

    return domains_of(tree)[feature].spelt(cell)


def knows(tree: Tree[Any], split: Split[Any], cell: Cell) -> bool:
    """Whether one of a tree's splits knows a cell."""
    column = column_info(tree.schema, split.feature)
    return is_known(cell, split.test, column) or (
        takes_any_value(split, tree) and is_known(cell, split.test, column, any_value=True)
    )


def is_known(cell: Cell, test: Test, column: ColumnInfo, *, any_value: bool = False) -> bool:
    """Whether a test knows a cell. No threshold knows a gap in a column that had none."""
    if cell is None and column.gaps is False:
        return not isinstance(test, Threshold) and test.knows(None)
    return any_value or test.knows(cell)
