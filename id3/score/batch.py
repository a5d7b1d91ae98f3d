"""Predicting many rows at once."""

import math
from collections.abc import Callable, Mapping
from datetime import date
from functools import partial
from operator import attrgetter
from typing import Any, Generic, NoReturn

import attrs
import numpy as np

from id3.arrays import Bools, Floats, Ints
from id3.data.notices import unknown_notice, warn
from id3.data.ranks import coded_numbers
from id3.data.roles import Roles
from id3.data.source import Rows, read_rows
from id3.data.table import ABSENT, CodedColumn, Column, DataTable, NumberColumn
from id3.errors import DataError, DataTypeError
from id3.score.compiled import (
    FAULTY,
    INSTANT,
    MISSING,
    NUMBER,
    TEXT,
    TIMESTAMP,
    UNKNOWN,
    UNUSABLE,
    CompiledTree,
    compile_tree,
    slot_ids,
)
from id3.tree.features import domains_of
from id3.tree.nodes import Tree, cached, check_tree
from id3.tree.predict import follow, probabilities_at
from id3.tree.rows import positions
from id3.tree.times import microseconds, time_type
from id3.tree.values import Cell, L, Value, as_float, normalise_cell
from id3.wording import check_amount

_ROWS_AT_ONCE = 16_000
_MOST_CELLS = 8_000_000  # in a block, which has fewer rows if the tree has many features
_STEPS_AT_ONCE = 6  # between looks at which rows have come to rest


def predict_many(tree: Tree[L], rows: Rows, *, strict: bool = False) -> tuple[L, ...]:
    """What `predict` gives for each of many rows, in any form that `fit` takes.

    Named columns are matched by name, in any order, and extra ones are ignored.

    >>> predict_many(weather, [{"outlook": "overcast"}, {"outlook": "rainy", "windy": "TRUE"}])
    ('yes', 'no')
    """
    return _told(tree, rows, strict).labels()


def probabilities_many(
    tree: Tree[L], rows: Rows, *, smoothing: float = 0, strict: bool = False
) -> tuple[Mapping[L, float], ...]:
    """What `probabilities` gives for each of many rows.

    >>> probabilities_many(weather, [{"outlook": "overcast"}])
    ({'no': 0.0, 'yes': 1.0},)
    """
    check_amount("smoothing", smoothing)
    answers = _told(tree, rows, strict)
    kinds, nodes = cached(tree, _distinct_answers)
    reached = kinds.take(answers.reached)
    used, table = np.bincount(reached).nonzero()[0], np.empty(len(nodes), object)
    found = (probabilities_at(nodes[at], tree, smoothing) for at in used.tolist())
    table[used] = np.fromiter(found, object, len(used))
    return tuple(table.take(reached).tolist())


def _distinct_answers(tree: Tree[L]) -> tuple[Ints, list[Tree[L]]]:
    """For each slot, which of some nodes has its counts and label. Many leaves share those."""
    flat = cached(tree, compile_tree)
    counts = np.fromiter(map(id, map(attrgetter("counts"), flat.nodes)), np.intp, len(flat.nodes))
    labels = np.fromiter(map(id, flat.labels), np.intp, len(flat.nodes))
    order = np.lexsort((labels, counts))
    new = np.append(True, np.diff(counts[order]) | np.diff(labels[order])) != 0
    kinds = np.empty(len(order), np.intp)
    kinds[order] = new.cumsum() - 1
    return kinds, [flat.nodes[at] for at in order[new].tolist()]


def node_ids(tree: Tree[Any], rows: Rows, *, strict: bool = False) -> tuple[int, ...]:
    """The id of the node that answers each row. A node's id is its place in `walk`.

    >>> node_ids(weather, [{"outlook": "overcast"}, {"outlook": "foggy"}])
    (1, 0)
    """
    reached = _told(tree, rows, strict).reached
    return tuple(slot_ids(tree).take(reached).tolist())


@attrs.frozen(eq=False)
class Answers(Generic[L]):
    """Where each of many rows came to rest."""

    flat: CompiledTree
    reached: Ints  # (rows,) indices into `nodes`
    unknown: Bools  # (rows,) whether a split on the way did not know the row's value

    @property
    def nodes(self) -> tuple[Tree[L], ...]:
        return self.flat.nodes

    def labels(self) -> tuple[L, ...]:
        return tuple(self.flat.labels.take(self.reached).tolist())


def _told(tree: Tree[L], rows: Rows, strict: bool) -> Answers[L]:
    """The answers, with a warning of the rows that met an unknown value."""
    answers = answer(tree, rows, strict=strict)
    if unknown := int(np.count_nonzero(answers.unknown)):
        warn([unknown_notice(unknown, len(answers.unknown), f"row {answers.unknown.argmax()}")])
    return answers


def answer(
    tree: Tree[L], rows: Rows, *, strict: bool = False, only: Ints | None = None
) -> Answers[L]:
    """Move all rows, or `only` some, down a tree, a depth at a time."""
    check_tree(tree)
    table = read_rows(rows, Roles(names=tree.schema.names if tree.schema else None), tree).table
    table = table if only is None else table.take(only)
    flat = cached(tree, compile_tree)
    reached, notes = np.zeros(table.length, np.intp), np.zeros(table.length, np.int32)
    columns = _columns(tree, table, flat.features) if table.length else {}
    if columns:
        read = list(map(partial(_encoded, tree), columns, columns.values(), flat.categories))
        step = min(_ROWS_AT_ONCE, _MOST_CELLS // len(read) + 1)
        for start in range(0, table.length, step):
            block = slice(start, min(start + step, table.length))
            _descend(flat, read, block, reached[block], notes[block])
    if (faults := notes & (FAULTY | UNKNOWN * bool(strict))).any():
        at = int(faults.nonzero()[0][0])
        cells = {name: column.cell(at) for name, column in columns.items()}
        _refuse(tree, cells, at if only is None else int(only[at]), strict)
    return Answers(flat, reached, notes.astype(bool))


def _columns(tree: Tree[Any], table: DataTable, features: tuple[str, ...]) -> dict[str, Column]:
    """The column of each feature. One that is absent is an error only for a row that needs it."""
    if table.names is None:
        try:
            position = positions(tree.schema, table.columns)
        except DataError as error:
            raise type(error)(f"row 0: {error}") from None
    else:
        position = {name: at for at, name in enumerate(table.names)}
    absent = CodedColumn(np.zeros(table.length, np.uint8), (ABSENT,))
    return {
        name: table.columns[position[name]] if name in position else absent for name in features
    }


@attrs.frozen(eq=False)
class _EncodedColumn:
    """A column as a tree sees it. With `index`, the others are by distinct value, not by row."""

    index: Ints | None
    numbers: Floats  # NaN where a cell is not a number
    codes: Ints  # without `index`, the one code of every present cell


def _encoded(
    tree: Tree[Any], name: str, column: Column, categories: Mapping[Value, int]
) -> _EncodedColumn:
    if isinstance(column, NumberColumn):
        if not categories:
            return _EncodedColumn(None, column.array, np.array(_CODES[column.time or "numbers"]))
        column = coded_numbers(column)
    spelt = (lambda cell: domains_of(tree)[name].spelt(cell)) if categories else lambda cell: cell
    codes, numbers = zip(*(_read(value, categories, spelt) for value in column.values), strict=True)
    return _EncodedColumn(column.codes, np.array(numbers), np.array(codes, np.int32))


_CODES = {"numbers": NUMBER, "dates": TIMESTAMP, "timestamps": TIMESTAMP, "instants": INSTANT}


def _read(
    value: object, categories: Mapping[Value, int], spelt: Callable[[Cell], Cell]
) -> tuple[int, float]:
    try:
        cell = normalise_cell(value)
        cell = spelt(cell) if isinstance(cell, bool | date) else cell
    except DataTypeError:
        return UNUSABLE, math.nan
    if cell is None:
        return MISSING, math.nan
    if isinstance(cell, str):
        return categories.get(cell, TEXT), math.nan
    if isinstance(cell, date):
        return _CODES[time_type(cell)], microseconds(cell)
    return categories.get(cell, NUMBER), as_float(cell)


def _cells(
    flat: CompiledTree, read: list[_EncodedColumn], block: slice
) -> tuple[Floats | None, Ints | None]:
    """Some rows' numbers and codes, of shape (features, rows); None for what is not needed."""
    shape = len(read), block.stop - block.start
    numbers = np.empty(shape) if flat.has_thresholds else None
    codes = np.zeros(shape, np.int32)
    for at, column in enumerate(read):
        if column.index is None:
            cells = column.numbers[block]
            if numbers is not None:
                numbers[at] = cells
                cells = numbers[at]
            if (missing := cells != cells).any() or column.codes != NUMBER:
                codes[at] = np.where(missing, MISSING, column.codes)
        else:
            codes[at] = column.codes.take(column.index[block])
            if numbers is not None:
                numbers[at] = column.numbers.take(column.index[block])
    return numbers, None if flat.only_thresholds and not codes.any() else codes


def _descend(
    flat: CompiledTree, read: list[_EncodedColumn], block: slice, reached: Ints, notes: Ints
) -> None:
    """Fill in `reached` and `notes` for one block of rows.

    A row's move names a child; without codes, child 1. A number at or below the slot's threshold
    takes the child before that. No number is at or below NaN, which is the threshold of every other
    slot. The move of a resting row is child 1 too, which is its own slot.
    """
    numbers, codes = _cells(flat, read, block)
    size = len(reached)
    rows, slots, noted = np.arange(size), reached.copy(), notes.copy()
    while len(rows):
        for _ in range(_STEPS_AT_ONCE):
            cell = flat.feature.take(slots)
            cell *= size
            cell += rows
            onward = flat.second.take(slots)
            limit = flat.threshold.take(slots) if numbers is not None else math.nan
            if codes is not None:
                child, note = flat.moves.at(flat.key.take(slots) + codes.take(cell))
                onward += child - 1
                noted |= note
                if numbers is not None and (refused := child < 0).any():
                    limit = np.where(refused, math.nan, limit)  # it stays at the split
            if numbers is not None:
                onward -= numbers.take(cell) <= limit
            slots = onward
        reached[rows], notes[rows] = slots, noted
        moving = (~flat.resting.take(slots)).nonzero()[0]
        rows, slots, noted = rows.take(moving), slots.take(moving), noted.take(moving)


def _refuse(tree: Tree[Any], cells: dict[str, object], at: int, strict: bool) -> NoReturn:
    """Raise what `predict` raises for row `at`."""
    try:
        follow(tree, {name: cell for name, cell in cells.items() if cell is not ABSENT}, strict)
    except DataError as error:
        raise type(error)(f"row {at}: {error}") from None
    raise AssertionError(f"row {at} is refused in a batch, but not alone")  # pragma: no cover
