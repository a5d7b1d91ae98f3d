"""Single rows, from a file or from the command's arguments."""

import re
from collections.abc import Iterator, Sequence
from typing import IO, Any

import attrs
import click

from id3.cli.terminal import note
from id3.data.table import DataTable
from id3.files.match import known_value
from id3.files.options import FileOptions
from id3.files.reading import Reading, read_for_tree
from id3.files.sheet import stream_sheets
from id3.files.spelling import find_names
from id3.reason.explain import explain
from id3.tree.features import tested_domains
from id3.tree.nodes import Tree
from id3.tree.values import Cell, int_if_whole, normalise_cell
from id3.wording import format_list, short_repr

_SUBJECT = re.compile(r"""['"]: ['"]""")  # what follows the column's name in a notice about it


def readings(tree: Tree[Any], file: IO[bytes], options: FileOptions) -> Iterator[Reading]:
    """A file of any length, a part at a time. Only the first notice on each subject is kept."""
    subjects: set[str] = set()
    for sheet in stream_sheets(file, options):
        found = read_for_tree(sheet, tree, False, None)
        notices = {_SUBJECT.split(notice)[0]: notice for notice in found.notices}
        yield attrs.evolve(found, notices=tuple(notices[s] for s in notices if s not in subjects))
        subjects.update(notices)


def row_of(table: DataTable, at: int) -> dict[str, Cell]:
    """One row of a table, by name."""
    columns = zip(table.names or (), table.columns, strict=True)
    return {name: _tidy(normalise_cell(column.cell(at))) for name, column in columns}


def typed_row(
    tree: Tree[Any], pairs: Sequence[str], options: FileOptions | None = None
) -> dict[str, Cell]:
    """Arguments of the form NAME=VALUE, read as the cells of a file would be."""
    known = tested_domains(tree)
    names = tree.schema.names if tree.schema else tuple(known)
    row: dict[str, Cell] = {}
    for pair in pairs:
        name, text = _name_and_value(pair, names)
        if name in row:
            raise click.UsageError(f"{short_repr(name)} is given twice")
        row[name] = None
        if name in known:
            cell, notices = known_value(name, text, known[name], options or FileOptions())
            row[name] = _tidy(cell)
            note(notices)
    for step in explain(tree, dict.fromkeys(known) | row).steps:
        if step.feature not in row:
            raise click.UsageError(
                f"this row needs {short_repr(step.feature)} too; add NAME=VALUE, or NAME= for "
                f"missing"
            )
    return row


def _name_and_value(pair: str, names: Sequence[str]) -> tuple[str, str]:
    """Cut at the first `=` that follows a feature's name. Names and values may hold `=` too."""
    for name in (pair[:at] for at, character in enumerate(pair) if character == "="):
        if found := find_names([name], names):
            return names[found[name]], pair[len(name) + 1 :]
    raise click.UsageError(
        f"expected NAME=VALUE, but got {short_repr(pair)}; the tree's features are "
        f"{format_list(names)}"
    )


def _tidy(cell: Cell) -> Cell:
    """A whole number as the int that the user typed."""
    return int_if_whole(cell) if isinstance(cell, float) and abs(cell) < 2**53 else cell
