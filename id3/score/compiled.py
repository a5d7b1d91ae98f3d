"""A tree as arrays, for moving many rows down it together.

Nodes have *slots*, numbered breadth first. A split's children have adjacent slots, and the one
before them stands for the split itself answering. A row in that slot, or in a leaf's, stays there.

Every cell gets a code: a category that the tree names, or one of six classes of other cells. Where
each code goes at each test is found by asking the test, so the routing rule is not written again.
"""

import math
from collections import defaultdict
from collections.abc import Mapping
from itertools import count, pairwise
from typing import Any

import attrs
import numpy as np
from numpy.typing import NDArray

from id3.arrays import Bools, Floats, Ints, starts_of
from id3.errors import DataTypeError
from id3.tree.nodes import Split, Tree, cached
from id3.tree.overrides import takes_any_value
from id3.tree.predict import is_known
from id3.tree.routing import Categories, Test, Threshold, tested_type
from id3.tree.schema import ColumnInfo, column_info
from id3.tree.times import time_at
from id3.tree.traverse import levels
from id3.tree.values import Cell, Value, limit_of

NUMBER, TEXT, MISSING, TIMESTAMP, INSTANT, UNUSABLE, FIRST_CATEGORY = range(7)  # the codes of cells
UNKNOWN, FAULTY = 1, 2  # what a move may note about its row
_NOTE_BITS = 2
_MOST_TABULATED = 4_000_000  # past this many (test, code) entries, moves are searched for


@attrs.frozen(eq=False)
class Moves:
    """For each test and code: the child, -1 for none, shifted left over the move's notes.

    A threshold's entry for a number is its upper child.
    """

    stride: int  # a move's key is `test * stride + code`
    others: Ints  # (tests, 6) for a cell that the test does not name, by the cell's class
    keys: Ints  # ascending: the categories that each test does name,
    named: Ints  # and their moves
    features: Ints  # (tests,)
    is_text: Bools  # (features, stride) whether a category is text
    table: Ints | None = None  # every move by its key, where that is small enough

    def at(self, keys: Ints) -> tuple[Ints, Ints]:
        """The children and the notes for some keys."""
        moves = self.search(keys) if self.table is None else self.table.take(keys)
        return moves >> _NOTE_BITS, moves & ((1 << _NOTE_BITS) - 1)

    def search(self, keys: Ints) -> Ints:
        test, code = np.divmod(keys, self.stride)
        kind = np.where(code < FIRST_CATEGORY, code, self.is_text[self.features[test], code])
        found = self.keys.searchsorted(keys)
        return np.where(self.keys[found] == keys, self.named[found], self.others[test, kind])


@attrs.frozen(eq=False)
class CompiledTree:
    nodes: tuple[Tree[Any], ...]  # (slots,)
    labels: NDArray[np.object_]  # (slots,)
    resting: Bools  # (slots,) whether a row here has its answer
    second: Ints  # (slots,) the slot of child 1; for a resting row, its own
    feature: Ints  # (slots,)
    threshold: Floats  # (slots,) NaN for other tests
    key: Ints  # (slots,) the key of the slot's move for code 0
    features: tuple[str, ...]
    categories: tuple[Mapping[Value, int], ...]  # each feature's, with their codes
    has_thresholds: bool
    only_thresholds: bool  # on numbers
    moves: Moves


_FeatureTest = tuple[int, Test, bool]  # a feature, a test, and whether that takes any value


def compile_tree(tree: Tree[Any]) -> CompiledTree:
    splits = [node for level in levels(tree) for node in level if type(node) is Split]
    nodes, own_slots = [tree], []  # where each split itself answers
    for split in splits:
        own_slots.append(len(nodes))
        nodes.append(split)
        nodes += split.children
    own = np.array(own_slots, np.intp)
    resting = np.array([type(node) is not Split for node in nodes], bool)
    resting[own] = True
    slots = (~resting).nonzero()[0]  # of the splits, in their order
    feature_index: defaultdict[str, int] = defaultdict(count().__next__)
    split_features = [feature_index[split.feature] for split in splits]
    tests, split_tests = _distinct_tests(tree, splits, split_features)
    categories, moves = _moves(tests, [column_info(tree.schema, name) for name in feature_index])

    def column(rest: Any, of_splits: Any) -> Any:
        values = np.full(len(nodes), rest)
        values[slots] = of_splits
        return values

    limits = [split.test.value if type(split.test) is Threshold else math.nan for split in splits]
    types = {tested_type(test) if type(test) is Threshold else None for _, test, _ in tests}
    if types - {"numbers", None}:
        limits = list(map(limit_of, limits))
    return CompiledTree(
        nodes=tuple(nodes),
        labels=np.fromiter([node.label for node in nodes], object, len(nodes)),
        resting=resting,
        second=column(np.arange(len(nodes)), own + 2),  # past its own slot and child 0
        feature=column(0, split_features),
        threshold=column(math.nan, limits),
        key=column(len(tests), split_tests) * moves.stride,
        features=tuple(feature_index),
        categories=categories,
        has_thresholds=any(types),
        only_thresholds=types == {"numbers"},
        moves=moves,
    )


def slot_ids(tree: Tree[Any]) -> Ints:
    """The id of the node in each slot."""
    return cached(tree, _slot_ids)


def _slot_ids(tree: Tree[Any]) -> Ints:
    """A split's own slot and its children's are its subtree in order, so sizes give the ids."""
    flat = cached(tree, compile_tree)
    splits = (~flat.resting).nonzero()[0]
    bounds = np.append(flat.second.take(splits) - 2, len(flat.nodes))  # of each split's slots
    depths = [0]  # the first split of each
    while depths[-1] < len(splits):
        depths.append(int(splits.searchsorted(bounds[depths[-1]])))
    sizes, ids = np.ones(len(flat.nodes), np.intp), np.zeros(len(flat.nodes), np.intp)
    for first, last in reversed(list(pairwise(depths))):
        sizes[splits[first:last]] = np.add.reduceat(sizes[: bounds[last]], bounds[first:last])
    before = starts_of(sizes)
    for first, last in pairwise(depths):
        own, slots = bounds[first:last], slice(bounds[first], bounds[last])
        offsets = ids.take(splits[first:last]) - before.take(own)
        ids[slots] = before[slots] + offsets.repeat(bounds[first + 1 : last + 1] - own)
    return ids


def _distinct_tests(
    tree: Tree[Any], splits: list[Split[Any]], features: list[int]
) -> tuple[list[_FeatureTest], list[int]]:
    """The distinct tests of features, ignoring thresholds' values; and each split's index."""
    index: dict[object, int] = {}
    tests: list[_FeatureTest] = []
    whose = []
    for split, feature in zip(splits, features, strict=True):
        test = split.test
        any_value = type(test) is Categories and takes_any_value(split, tree)
        key: object = feature, id(test), any_value
        if type(test) is Threshold:
            key = feature, test.missing, type(test.value) is float or tested_type(test)
        if key not in index:
            index[key] = len(tests)
            tests.append((feature, test, any_value))
        whose.append(index[key])
    return tests, whose


def _moves(tests: list[_FeatureTest], columns: list[ColumnInfo]) -> tuple[tuple[Any, ...], Moves]:
    features = len(columns)
    categories: list[dict[Any, int]] = [{} for _ in range(features)]
    entries = []  # (test, code, move)
    for at, (feature, test, _) in enumerate(tests):
        if isinstance(test, Categories):
            codes = categories[feature]
            entries += [
                (at, codes.setdefault(value, FIRST_CATEGORY + len(codes)), child << _NOTE_BITS)
                for child, group in enumerate(test.groups)
                for value in group
                if value is not None
            ]
    stride = FIRST_CATEGORY + max(map(len, categories), default=0)
    is_text = np.zeros((features + 1, stride), bool)
    for row, codes in zip(is_text, categories, strict=False):
        row[FIRST_CATEGORY : FIRST_CATEGORY + len(codes)] = [type(value) is str for value in codes]
    entries.append((len(tests) + 1, 0, 0))  # past every key, so that a search always lands
    named = np.array(sorted(entries))
    rest = [1 << _NOTE_BITS] * FIRST_CATEGORY
    others = (_other_moves(test, columns[at], any_value) for at, test, any_value in tests)
    moves = Moves(
        stride,
        np.array([*others, rest], np.int32),
        named[:, 0] * stride + named[:, 1],
        named[:, 2].astype(np.int32),
        np.array([*(feature for feature, *_ in tests), features]),
        is_text,
    )
    if (size := (len(tests) + 1) * stride) <= _MOST_TABULATED:
        moves = attrs.evolve(moves, table=moves.search(np.arange(size)))
    return tuple(categories), moves


def _other_moves(test: Test, column: ColumnInfo, any_value: bool) -> list[int]:
    """Where a test sends the classes of cells that it does not name."""
    text = "?"
    while isinstance(test, Categories) and test.knows(text):
        text += "?"
    refused = -1 << _NOTE_BITS | FAULTY

    def move(cell: Cell) -> int:
        try:
            child = test.route(cell)
        except DataTypeError:
            return refused
        if isinstance(test, Threshold) and cell is not None:
            child = 1
        note = 0 if is_known(cell, test, column, any_value=any_value) else UNKNOWN
        return (-1 if child is None else child) << _NOTE_BITS | note

    samples = math.nan, text, None, time_at(0, "timestamps"), time_at(0, "instants")
    return [*map(move, samples), refused]  # NaN is a number that is no category
