"""A file read as the columns, types and spellings that a tree knows. Nothing is guessed here.

Each text's value depends on the tree and the layout alone, and not on the other rows.
"""

from collections.abc import Collection
from enum import Enum
from typing import Any
from unicodedata import normalize

from id3.data.roles import Roles
from id3.data.source import Notice
from id3.data.table import CodedColumn, Column
from id3.errors import ColumnError, DataError
from id3.files.layout import Layout, find_name, find_names
from id3.files.notation import MARKERS
from id3.files.options import LABEL, NO_HEADER, SEPARATOR
from id3.files.row_checks import check_rows
from id3.files.sheet import Sheet, TextColumn
from id3.files.values import (
    as_numbers,
    commonest_spellings,
    known_spellings,
    plain_numbers,
    possible_numbers,
    respelt,
    value_key,
)
from id3.tree.features import Domain, tested_domains
from id3.tree.nodes import Tree
from id3.tree.traverse import labels_of
from id3.tree.values import ValueType, int_if_whole, value_type
from id3.wording import format_list, format_quantity, short_repr

_BOOLS = {
    **dict.fromkeys(("true", "t", "yes", "y", "1", "1.0"), True),
    **dict.fromkeys(("false", "f", "no", "n", "0", "0.0"), False),
}


def columns_for_tree(
    sheet: Sheet, roles: Roles, tree: Tree[Any]
) -> tuple[dict[int, str], int | None]:
    """The tree's names for the columns that it tests and for the label's, and where that one is."""
    layout, known = sheet.layout, tested_domains(tree)
    positions = _positions(tree, layout, roles.label)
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


def known_feature(sheet: Sheet, at: int, known: Domain) -> tuple[Column, list[Notice]]:
    """A feature's column, and a notice of texts that take the tree's spelling."""
    if known.type == "numbers" and (numbers := plain_numbers(sheet, at, codes_too=True)):
        return numbers, []
    cells = sheet.cells(at)
    values = {*known.categories, *[None] * known.names_missing}
    column = _read(cells, known.type, values, sheet.layout)
    return column, respelt(cells, column)


def known_label(
    tree: Tree[Any], cells: TextColumn, layout: Layout
) -> tuple[CodedColumn, list[Notice]]:
    """The label's column, and notices of other spellings, and of classes that the tree lacks."""
    labels = labels_of(tree)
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
        winners = commonest_spellings(counts, known_spellings(labels, layout.options.keep_case)[1])
        column = CodedColumn(
            column.codes, tuple(winners.get(value, value) for value in column.values)
        )
    texts = [text for text, value in zip(cells.texts, column.values, strict=True) if value in new]
    line, text = cells.first(texts)
    message = (
        f"the label {short_repr(text)} (line {line}) is not among the tree's: "
        f"{format_list(labels, 6)}"
    )
    return column, [*respelt(cells, column), Notice("new-label", cells.name, message)]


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
    exact = {normalize("NFC", text): text for text in sorted(texts)} | {t: t for t in texts}
    # A tree that was learnt from rows of text has the empty text where a file has a gap.
    gap = "" if "" in known and None not in known else None
    if all(text in exact or not text for text in cells.texts):
        return cells.read(lambda text: exact[text] if text else gap)
    spellings, keep_case = known_spellings(texts, layout.options.keep_case)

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
