"""A file read as the columns, types and spellings that a tree knows. Nothing is guessed here.

Each text's value depends on the tree and the layout alone, and not on the other rows.
"""

from collections.abc import Collection, Sequence
from enum import Enum
from typing import Any

import attrs

from id3.data.notices import Notice, new_label_notice
from id3.data.roles import Roles
from id3.data.table import CodedColumn, Column
from id3.errors import ColumnError, DataError
from id3.files.dates import parse_times
from id3.files.layout import Layout
from id3.files.names import find_name, find_names
from id3.files.notation import MARKERS
from id3.files.options import LABEL, NO_HEADER, SEPARATOR, use
from id3.files.recall import recall_cells, trained_file
from id3.files.row_checks import check_rows
from id3.files.sheet import Sheet, TextColumn
from id3.files.spelling import aliases, commonest_spellings, known_spellings, value_key
from id3.files.stored import stored_for_tree, stored_label, stored_to_learn
from id3.files.times import as_times, settled_order
from id3.files.values import (
    as_levels,
    as_numbers,
    check_unit,
    find_unit,
    plain_numbers,
    possible_numbers,
    respelt,
)
from id3.tree.features import Domain, domains_of, tested_domains
from id3.tree.nodes import Tree
from id3.tree.schema import Schema
from id3.tree.times import TIME_TYPES
from id3.tree.traverse import labels_of
from id3.tree.values import Value, ValueType, int_if_whole, label_type, value_type
from id3.wording import format_list, format_quantity, short_repr

_BOOLS = {
    **dict.fromkeys(("true", "t", "yes", "y", "1", "1.0"), True),
    **dict.fromkeys(("false", "f", "no", "n", "0", "0.0"), False),
}


def layout_for_tree(layout: Layout, roles: Roles, tree: Tree[Any]) -> Layout:
    """A file's layout, with what a tree remembers of its training file."""
    known, trained = tested_domains(tree), trained_file(tree)
    positions = _positions(tree, layout, roles)
    names = {at: name for name, at in positions.items()}
    if not (
        trained.header or layout.header_line or roles.label or set(positions) <= {*layout.names}
    ):
        # The names that the user gave in training
        given = layout.options.names or tuple(names.get(at, "") for at in range(len(layout.names)))
        if all(given):
            options = attrs.evolve(layout.options, names=given)
            layout = attrs.evolve(layout, options=options, names=given, unnamed=frozenset())
    return recall_cells(layout, {at: known[n] for at, n in names.items() if n in known}, trained)


def sheet_for_tree(sheet: Sheet, layout: Layout, roles: Roles, tree: Tree[Any]) -> Sheet:
    """A sheet with the tree's layout. Where all its columns are features, a blank row is a row."""
    sheet = attrs.evolve(sheet, layout=layout)
    if sheet.blanks and not roles.labelled:
        features = domains_of(tree).keys() & _positions(tree, layout, roles)
        if len(features) == len(layout.names) or len(layout.names) == 1:
            return sheet.with_blank_rows()
    return sheet


def columns_for_tree(
    sheet: Sheet, roles: Roles, tree: Tree[Any]
) -> tuple[dict[int, str], int | None]:
    """The tree's names for the columns that it tests and for the label's, and where that one is."""
    layout, known = sheet.layout, tested_domains(tree)
    positions = _positions(tree, layout, roles)
    if absent := [name for name in known if name not in positions]:
        hint = ""
        if layout.header_line and not positions and layout.format == "text":
            hint = (
                f" on line {layout.header_line}. If that line is data, {NO_HEADER}; "
                f"if {layout.separator!r} is not the separator, {SEPARATOR}"
            )
        raise ColumnError(
            f"the tree needs {'a column' if len(absent) == 1 else 'the columns'} "
            f"{format_list(absent)}, but the file has {format_list(layout.names)}{hint}"
        )
    names = {positions[name]: name for name in known}
    if not roles.labelled:
        return names, None
    check_rows(sheet)
    columns = dict(enumerate(layout.names)) | {at: name for name, at in positions.items()}
    label = roles.label_among(tuple(columns.values()), tree)
    if roles.label is not None:
        at = find_name(label, layout.names)
    elif (at := max((at for at in columns if columns[at] == label), default=-1)) < 0:
        raise ColumnError(
            f"the file has no column {short_repr(label)} with the true labels, only "
            f"{format_list(layout.names)}; if they are under another name, {LABEL}"
        )
    if at in names:
        raise ColumnError(
            f"the tree tests {short_repr(names[at])}, so that cannot be the label; {LABEL} to "
            "name the label's column"
        )
    return names | {at: label}, at


def _positions(tree: Tree[Any], layout: Layout, roles: Roles) -> dict[str, int]:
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
    label_at = find_name(roles.label, layout.names) if roles.label else _label_place(schema)
    if label_at < width - 1 and not (roles.labelled or any(layout.sample[-1])):
        raise DataError(
            "the file has no header and its last column is blank, so it may have the label or only "
            f"a trailing separator. To name its columns, {use('--names A,B', 'names=[...]')}"
        )
    order = [*(at for at in range(width) if at != label_at), label_at]
    return dict(zip(wanted, order, strict=False))


def _label_place(schema: Schema) -> int:
    place = schema.file.label_place if schema.file else None
    return len(schema.names) if place is None else place


def known_feature(sheet: Sheet, at: int, known: Domain) -> tuple[Column, list[Notice]]:
    """A feature's column, and a notice of texts that take the tree's spelling."""
    if (stored := stored_for_tree(sheet, at, known)) is not None:
        return stored, []
    layout, type, unit = sheet.layout, known.type, known.info.unit
    if type == "numbers" and unit != "%" and (numbers := plain_numbers(sheet, at, codes_too=True)):
        return numbers, []
    cells = sheet.cells(at)
    if type in TIME_TYPES:
        order = settled_order(layout, at)
        return as_times(cells, parse_times(cells.texts, order), order, type)[0], []
    if type == "text" and known.info.order:
        column = as_levels(cells, known.info.order, layout, learning=False)
    else:
        column = _read(cells, type, {*known.categories, *[None] * known.names_missing}, layout)
    if type == "numbers":
        own = find_unit(layout.sample[at])  # money may have been learnt without its sign
        check_unit(cells, column, unit or (None if own == "%" else own), "the tree knows")
    return column, respelt(cells, column)


def ordered_feature(sheet: Sheet, at: int, levels: Sequence[Value]) -> tuple[Column, list[Notice]]:
    """A column to learn from, whose `levels` the user has given."""
    type = value_type(levels[0])
    if type != "text" and (stored := stored_to_learn(sheet, at, "numeric")) is not None:
        return stored, []
    cells = sheet.cells(at)
    if type == "text":
        column = as_levels(cells, levels, sheet.layout, learning=True)
    else:
        column = _read(cells, type, levels, sheet.layout)
    return column, respelt(cells, column)


def known_label(tree: Tree[Any], sheet: Sheet, at: int) -> tuple[Column, list[Notice]]:
    """The label's column, and notices of other spellings, and of classes that the tree lacks."""
    labels = labels_of(tree)
    if (stored := stored_label(sheet, at, label_type(labels[0]))) is not None:
        return stored, []
    cells, layout = sheet.cells(at), sheet.layout
    if isinstance(labels[0], Enum):
        column = _as_members(cells, type(labels[0]), layout)
    else:
        column = _read(cells, value_type(labels[0]), frozenset(labels), layout)
        if type(labels[0]) is int:  # one 1.0 would turn all the labels into floats
            column = CodedColumn(column.codes, tuple(map(int_if_whole, column.values)))
    new = set(column.values).difference([*labels, None])
    if not new:
        return column, respelt(cells, column)
    if type(labels[0]) is str:  # new classes have no spelling in the tree, so they vote
        counts = {text: count for text, count in cells.counts().items() if text in new}
        winners = commonest_spellings(counts, known_spellings(labels, layout.keep_case)[1])
        column = CodedColumn(
            column.codes, tuple(winners.get(value, value) for value in column.values)
        )
    texts = [text for text, value in zip(cells.texts, column.values, strict=True) if value in new]
    line, text = cells.first(texts)
    notice = new_label_notice(f"{short_repr(text)} (line {line})", cells.name, labels)
    return column, [*respelt(cells, column), notice]


def _read(
    cells: TextColumn, type: ValueType | None, known: Collection[Any], layout: Layout
) -> CodedColumn:
    if type == "numbers":
        return as_numbers(cells, possible_numbers(cells, layout), layout, learning=False)
    if type == "bools":
        if words := [t for t in cells.texts if t not in MARKERS and t.lower() not in _BOOLS]:
            cells.refuse(words, lambda _: "is not true or false, as the tree needs; correct it")
        return cells.read(lambda text: _BOOLS.get(text.lower()))
    return _as_spelt(cells, known, layout)


def _as_spelt(cells: TextColumn, known: Collection[Any], layout: Layout) -> CodedColumn:
    """Texts in the tree's spelling, where it has one."""
    texts = [value for value in known if isinstance(value, str)]
    exact = {alias: text for text in sorted(texts) for alias in aliases(text)}
    exact |= {text: text for text in texts}
    # A tree that was learnt from rows of text has the empty text where a file has a gap.
    gap = "" if "" in known and None not in known else None
    if all(text in exact or not text for text in cells.texts):
        return cells.read(lambda text: exact[text] if text else gap)
    spellings, keep_case = known_spellings(texts, layout.keep_case)

    def spelt(text: str) -> str | None:
        if not text:
            return gap
        return exact.get(text) or spellings.get(value_key(text, keep_case), text)

    return cells.read(spelt)


def _as_members(cells: TextColumn, enum: type[Enum], layout: Layout) -> CodedColumn:
    members = enum.__members__
    names = _as_spelt(cells, members.keys(), layout).values
    pairs = zip(cells.texts, names, strict=True)
    if strangers := [text for text, name in pairs if text and name not in members]:
        cells.refuse(
            strangers,
            lambda _: (
                f"names no member of {enum.__name__}; write one of {format_list(list(members))}"
            ),
        )
    return CodedColumn(cells.codes, tuple(map(members.get, names)))
