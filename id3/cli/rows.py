"""Rows for a saved tree, from a file of any length or from arguments; and its answers, as CSV."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import IO, Any

import attrs
import click
import numpy as np

import id3
from id3.arrays import Ints
from id3.cli.options import Keywords, name_and_value
from id3.data.notices import unknown_notice, warn
from id3.data.roles import Roles
from id3.data.source import read_rows
from id3.data.table import CodedColumn, DataTable
from id3.files.layout import Layout
from id3.files.reader import FilePart, read_cell, read_parts
from id3.files.sheet import Sheet
from id3.files.writer import csv_header, csv_lines
from id3.reason.rules import reasons
from id3.score.batch import Answers, answer
from id3.score.compiled import slot_ids
from id3.tree.features import tested_domains
from id3.tree.nodes import Tree
from id3.tree.predict import shares
from id3.tree.traverse import labels_of
from id3.tree.values import Cell, int_if_whole, normalise_cell
from id3.wording import short_repr

_CELLS_AT_ONCE = 1 << 20


def tables_for(
    tree: Tree[Any], file: IO[bytes], options: Keywords
) -> Iterator[tuple[FilePart, DataTable]]:
    """Each part of a file, and its rows as the tree reads them."""
    for part in read_parts(file, tree, **options):
        yield part, read_rows(part, Roles(), tree).table


def row_of(table: DataTable, at: int) -> dict[str, Cell]:
    """One row of a table, by name."""
    columns = zip(table.names or (), table.columns, strict=True)
    return {name: _tidy(column.cell(at)) for name, column in columns}


def typed_row(tree: Tree[Any], pairs: Sequence[str], options: Keywords) -> dict[str, Cell]:
    """Arguments of the form NAME=VALUE, read as the cells of a file would be."""
    known = tested_domains(tree)
    names = tree.schema.names if tree.schema else tuple(known)
    row: dict[str, Cell] = {}
    for pair in pairs:
        name, text = name_and_value(pair, names, "NAME=VALUE", "the tree's features")
        if name in row:
            raise click.UsageError(f"{short_repr(name)} is given twice")
        row[name] = None
        if name in known:
            row[name] = _tidy(read_cell(text, name, tree, **options))
    for step in id3.explain(tree, dict.fromkeys(known) | row).steps:
        if step.feature not in row:
            raise click.UsageError(
                f"this row needs {short_repr(step.feature)} too; add NAME=VALUE, or NAME= for "
                f"missing"
            )
    return row


def _tidy(value: object) -> Cell:
    """A cell's built-in value, with a whole number as the int that the user typed."""
    cell = normalise_cell(value)
    return int_if_whole(cell) if isinstance(cell, float) and abs(cell) < 2**53 else cell


@attrs.frozen
class PredictOptions:
    """What `predict` is asked for."""

    only_predictions: bool
    probabilities: bool
    node: bool
    reason: bool
    strict: bool
    no_guard: bool
    tabs: bool  # between cells, whatever the input has


def write_predictions(
    tree: Tree[Any],
    file: IO[bytes],
    options: Keywords,
    wanted: PredictOptions,
    write: Callable[[str], None],
) -> None:
    """Write every row with its answer, and warn of those that met an unknown value."""
    classes = labels_of(tree) if wanted.probabilities else ()
    extra = _node_columns(tree, wanted)
    rows, unknown, first_unknown, last_line = 0, 0, "", 0
    for number, (part, table) in enumerate(tables_for(tree, file, options)):
        answers, layout = answer(tree, table), part.sheet.layout
        separator = "\t" if wanted.tabs else layout.separator
        as_lines = partial(csv_lines, separator=separator, guard=not wanted.no_guard)
        if not unknown and answers.unknown.any():
            first_unknown = _unknown_value(tree, part, table, int(answers.unknown.argmax()))
            if wanted.strict:
                raise id3.UnknownValueError(
                    f"{first_unknown} is unknown to the split that this row reaches; "
                    "leave out --strict to get its best answer"
                )
        if number == 0:
            added = ["prediction", *(f"probability({label})" for label in classes), *extra]
            header = as_lines(csv_header(layout, added, own=not wanted.only_predictions))
            write("\ufeff" * layout.byte_order_mark + "\n".join([*header, ""]))
        width = 0 if wanted.only_predictions else len(layout.names)
        echoed = list(map(part.sheet.written, range(width)))
        blanks = _left_out_above(part.sheet, last_line) if wanted.only_predictions else None
        for some in _slices(table.length, len(classes)):
            own = [column.take(some) for column in echoed]
            lines = as_lines([*own, *_answered(answers, some, classes, extra, layout)])
            if blanks is not None and blanks.any():
                lines = ["\n" * n + line for n, line in zip(blanks[some], lines, strict=True)]
            write("\n".join([*lines, ""]))
            last_line = int(part.sheet.lines[-1])
        rows += table.length
        unknown += int(np.count_nonzero(answers.unknown))
    if unknown:
        warn([unknown_notice(unknown, rows, first_unknown)])


def _left_out_above(sheet: Sheet, done: int) -> Ints:
    """For each row, how many records just above it are blank or skipped. Line `done` is written."""
    lines, layout = sheet.lines, sheet.layout
    start = done or layout.header_line or 0
    left_out = [*(line for line, _ in sheet.blanks), *layout.options.skip_lines]
    below = lines.searchsorted([line for line in left_out if line > start])
    return np.bincount(below, minlength=len(lines))[: len(lines)]


def _slices(rows: int, classes: int) -> Iterator[Any]:
    """The rows in parts, so that the probabilities of many classes need little memory."""
    step = max(1, _CELLS_AT_ONCE // (classes + 1))
    return (slice(start, start + step) for start in range(0, rows, step))


def _node_columns(tree: Tree[Any], wanted: PredictOptions) -> dict[str, Callable[[int], str]]:
    """The columns that follow the probabilities, as functions of the slot that a row reached."""
    columns: dict[str, Callable[[int], str]] = {}
    if wanted.node:
        columns["node"] = lambda slot: str(slot_ids(tree)[slot])
    if wanted.reason:
        words = reasons(tree)
        columns["reason"] = lambda slot: words[slot_ids(tree)[slot]]
    return columns


def _answered(
    answers: Answers[Any],
    rows: Any,
    classes: Sequence[object],
    extra: Mapping[str, Callable[[int], str]],
    layout: Layout,
) -> list[CodedColumn]:
    """The columns of labels, of each class's probability and the others, worked out once a node."""
    reached, codes = np.unique(answers.reached[rows], return_inverse=True)
    nodes = [answers.nodes[at] for at in reached.tolist()]
    columns = [CodedColumn(codes, tuple(str(node.label) for node in nodes))]
    found = list(map(shares, nodes)) if classes else []
    mark = "." if layout.format == "parquet" else layout.notation.mark or "."  # as in its cells
    for label in classes:
        texts = (repr(each.get(label, 0.0)).replace(".", mark) for each in found)
        columns.append(CodedColumn(codes, tuple(texts)))
    return columns + [CodedColumn(codes, tuple(map(text, reached))) for text in extra.values()]


def _unknown_value(tree: Tree[Any], part: FilePart, table: DataTable, at: int) -> str:
    step = next(step for step in id3.explain(tree, row_of(table, at)).steps if not step.known)
    value = "a missing cell" if step.value is None else short_repr(step.value)
    return f"line {part.sheet.lines[at]}, column {short_repr(step.feature)}: {value}"
