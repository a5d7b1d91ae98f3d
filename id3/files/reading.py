"""A sheet of text as a typed table, for learning or for a tree."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import attrs

from id3.arrays import Floats
from id3.data.table import Coded, Column, DataTable
from id3.errors import ColumnError, DataError
from id3.files.advice import KEEP_ROWS, LABEL, NO_HEADER, SEPARATOR, SKIP_UNLABELLED
from id3.files.infer import infer_feature, infer_label, kept_markers
from id3.files.layout import Layout
from id3.files.match import known_feature, known_label
from id3.files.records import trim
from id3.files.row_checks import doubt_footnote, doubt_header, doubt_rows
from id3.files.sheet import Sheet, TextColumn
from id3.files.spelling import find_name, find_names
from id3.files.values import as_weights
from id3.tree.features import tested_domains
from id3.tree.nodes import Tree, check_tree
from id3.tree.schema import Kind
from id3.wording import format_list, format_quantity, short_repr


@attrs.frozen(eq=False)
class Reading:
    """A table, its label's name, its rows as they were typed, and notices for the user."""

    table: DataTable
    label: str | None
    sheet: Sheet
    notices: tuple[str, ...]


def read_to_learn(
    sheet: Sheet, labelled: bool, label: str | None, kinds: Mapping[str, Kind], others: Kind | None
) -> Reading:
    """Every column, typed by its kind in `kinds`, else as `others`, else as it looks.

    Columns that the caller names take that spelling.
    """
    layout = sheet.layout
    if not len(sheet.lines):
        raise DataError(
            f"the file has no rows below its header on line {layout.header_line}. "
            f"If that line is data, {NO_HEADER}"
        )
    doubt_rows(sheet)
    doubt_header(sheet)
    asked = {find_name(name, layout.names): name for name in kinds}
    if label is not None:
        asked[find_name(label, layout.names)] = label
    names, notices = _names_to_learn(sheet, asked)
    columns: dict[int, Column] = {}
    label_at = None
    if labelled:
        label_at = max(names) if label is None else find_name(label, layout.names)
        label = names[label_at]
        sheet, columns[label_at], said = _labelled(sheet, label_at, infer_label)
        notices += said
    for at, name in names.items():
        if at not in columns:
            columns[at], said = infer_feature(sheet, at, kinds.get(name, others))
            notices += said
    used = {at: c for at, c in columns.items() if kinds.get(names[at], others) != "ignore"}
    return _reading(sheet, names, label, columns, notices + kept_markers(sheet, used, label_at))


def _names_to_learn(sheet: Sheet, asked: Mapping[int, str]) -> tuple[dict[int, str], list[str]]:
    """The columns by position, less unnamed ones that are blank or are the names of the rows."""
    layout = sheet.layout
    names = dict(enumerate(layout.names)) | dict(asked)
    notices = []
    for at in sorted(layout.unnamed.difference(asked), reverse=True):
        blank = not any(map(trim, sheet.columns[at].values))
        if layout.header_line is None:
            if blank and at == len(names) - 1:
                del names[at]
        elif blank:
            del names[at]
        elif at == 0 and len(sheet.cells(at).texts) == len(sheet.lines):
            notices.append("the first column has no name and never repeats, so it is left out")
            del names[at]
        else:
            notices.append(f"column {at + 1} has no name, so it is called {names[at]!r}")
    return names, notices


def read_for_tree(sheet: Sheet, tree: Tree[Any], labelled: bool, label: str | None) -> Reading:
    """The columns that a tree tests, and perhaps its label's, under the tree's names."""
    check_tree(tree)
    layout = sheet.layout
    known = tested_domains(tree)
    positions = _positions(tree, layout, label)
    if absent := [name for name in known if name not in positions]:
        hint = ""
        if layout.header_line and not positions:
            hint = (
                f" on line {layout.header_line}. If that line is data, {NO_HEADER}; "
                f"if {layout.separator!r} is not the separator, {SEPARATOR}"
            )
        raise ColumnError(
            f"the tree needs {'a column' if len(absent) == 1 else 'the columns'} "
            f"{format_list(absent)}, but the file has {format_list(layout.names)}{hint}"
        )
    names = {positions[name]: name for name in known}
    columns: dict[int, Column] = {}
    notices: list[str] = []
    if labelled:
        doubt_rows(sheet)
        at, label = _label_position(tree, sheet, label, positions)
        if at in names:
            raise ColumnError(
                f"the tree tests {short_repr(names[at])}, so that cannot be the label; {LABEL} to "
                "name the label's column"
            )
        names[at] = label
        sheet, columns[at], notices = _labelled(sheet, at, partial(known_label, tree))
    for name, held in known.items():
        columns[positions[name]], said = known_feature(sheet, positions[name], held)
        notices += said
    return _reading(sheet, dict(sorted(names.items())), label, columns, notices)


def _positions(tree: Tree[Any], layout: Layout, label: str | None) -> dict[str, int]:
    """Where the tree's columns are: by name, or without a header in the order of training."""
    schema = tree.schema
    if schema is None:
        return find_names(tested_domains(tree), layout.names)
    wanted = [*schema.names, *filter(None, [schema.label])]
    if layout.header_line or layout.options.names:
        return find_names(wanted, layout.names)
    width = len(layout.names)
    if width == len(schema.names):
        return {name: at for at, name in enumerate(schema.names)}
    if set(wanted) <= set(layout.names):  # the tree was learnt from such a file
        return find_names(wanted, layout.names)
    if width != len(schema.names) + 1:
        raise DataError(
            f"the file has {format_quantity(width, 'column')} and no header, so it needs the "
            f"tree's {len(schema.names)} in order, and perhaps the label: {format_list(wanted)}"
        )
    label_at = width - 1 if label is None else find_name(label, layout.names)
    order = [*(at for at in range(width) if at != label_at), label_at]
    return dict(zip(wanted, order, strict=False))


def _label_position(
    tree: Tree[Any], sheet: Sheet, label: str | None, positions: Mapping[str, int]
) -> tuple[int, str]:
    names = sheet.layout.names
    if label is not None:
        return find_name(label, names), label
    name = tree.schema.label if tree.schema else None
    if not name:
        return len(names) - 1, names[-1]
    if name not in positions:
        raise ColumnError(
            f"the file has no column {short_repr(name)} with the true labels, only "
            f"{format_list(names)}; if they are under another name, {LABEL}"
        )
    return positions[name], name


def read_weights(found: Reading, name: str | None) -> Floats | None:
    """The weights of the rows that were read, from the column of this name, if one is given."""
    if name is None:
        return None
    at = find_name(name, found.sheet.layout.names)
    if found.label and find_names([found.label], found.sheet.layout.names).get(found.label) == at:
        raise ColumnError(f"{short_repr(name)} is the label, so it cannot be the weights")
    return as_weights(found.sheet, at)


def _labelled(
    sheet: Sheet, at: int, read: Callable[[TextColumn, Layout], tuple[Coded, list[str]]]
) -> tuple[Sheet, Coded, list[str]]:
    """The rows that have a label, and their labels. Any other row is an error, unless skipped."""
    if at == 0:
        doubt_footnote(sheet)
    cells = sheet.cells(at)
    column, notices = read(cells, sheet.layout)
    gaps = [text for text, value in zip(cells.texts, column.values, strict=True) if value is None]
    if not gaps:
        return sheet, column, notices
    unlabelled = cells.holding(gaps)
    count, (line, text) = cells.count(gaps), cells.first(gaps)
    if unlabelled.all():
        raise DataError(
            f"the label's column, {short_repr(cells.name)}, is empty; fill it in, or {LABEL} to "
            f"name another"
        )
    if not sheet.layout.options.skip_unlabelled:
        others = f", nor {'has' if count == 2 else 'have'} {count - 1:,} more" * (count > 1)
        raise DataError(
            f"line {line} has no label{others}: column {short_repr(cells.name)} "
            f"{f'holds {short_repr(text)}' if text else 'is blank'}. To leave out such rows, "
            f"{SKIP_UNLABELLED}; "
            + (f"to learn that as a class, {KEEP_ROWS}; " if text else "")
            + f"if the label is in another column, {LABEL}"
        )
    sheet, column, notices = _labelled(sheet.only(~unlabelled), at, read)
    return sheet, column, [f"skipped {format_quantity(count, 'row')} without a label", *notices]


def _reading(
    sheet: Sheet,
    names: Mapping[int, str],
    label: str | None,
    columns: Mapping[int, Column],
    notices: list[str],
) -> Reading:
    table = DataTable(tuple(names.values()), tuple(columns[at] for at in names), len(sheet.lines))
    return Reading(table, label, sheet, (*sheet.layout.notices, *notices))
