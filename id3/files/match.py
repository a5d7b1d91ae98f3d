"""A column read as the types and spellings that a tree knows. Nothing is guessed here.

Each text's value depends on the tree and the layout alone, and not on the other rows.
"""

from collections.abc import Collection
from enum import Enum
from typing import Any
from unicodedata import normalize

import numpy as np

from id3.data.columns import coded
from id3.data.table import Coded, Column
from id3.files.layout import Layout
from id3.files.notation import MARKERS, find_notation
from id3.files.options import FileOptions
from id3.files.records import trim
from id3.files.sheet import Sheet, TextColumn
from id3.files.spelling import commonest_spellings, known_spellings, value_key
from id3.files.values import as_numbers, plain_numbers, possible_numbers, respelt
from id3.tree.features import Domain
from id3.tree.nodes import Tree
from id3.tree.traverse import labels_of
from id3.tree.values import Cell, ValueType, int_if_whole, normalise_cell, value_type
from id3.wording import format_list, short_repr

_BOOLS = {
    **dict.fromkeys(("true", "t", "yes", "y", "1", "1.0"), True),
    **dict.fromkeys(("false", "f", "no", "n", "0", "0.0"), False),
}


def known_feature(sheet: Sheet, at: int, known: Domain) -> tuple[Column, list[str]]:
    """A feature's column, and a notice of texts that take the tree's spelling."""
    if known.type == "numbers" and (numbers := plain_numbers(sheet, at, codes_too=True)):
        return numbers, []
    cells = sheet.cells(at)
    values = {*known.categories, *[None] * known.names_missing}
    column = _read(cells, known.type, values, sheet.layout)
    return column, respelt(cells, column)


def known_value(
    name: str, text: str, known: Domain, options: FileOptions
) -> tuple[Cell, list[str]]:
    """One cell that stands in no file, read as if in a file with commas."""
    notation = find_notation([[trim(text)]], ",", options.decimal)
    layout = Layout(options, ",", notation, None, (name,), frozenset(), 1)
    sheet = Sheet(layout, np.zeros(1, np.int64), (coded([text]),))
    column, notices = known_feature(sheet, 0, known)
    return normalise_cell(column.cell(0)), notices


def known_label(tree: Tree[Any], cells: TextColumn, layout: Layout) -> tuple[Coded, list[str]]:
    """The label's column, and notices of other spellings, and of classes that the tree lacks."""
    labels = labels_of(tree)
    if isinstance(labels[0], Enum):
        column = _as_members(cells, type(labels[0]), layout)
    else:
        column = _read(cells, value_type(labels[0]), frozenset(labels), layout)
        if type(labels[0]) is int:  # one 1.0 would turn all the labels into floats
            column = Coded(column.codes, tuple(map(int_if_whole, column.values)))
    new = set(column.values).difference([*labels, None])
    if not new:
        return column, respelt(cells, column)
    if type(labels[0]) is str:  # new classes have no spelling in the tree, so they vote
        counts = {text: count for text, count in cells.counts().items() if text in new}
        winners = commonest_spellings(counts, known_spellings(labels, layout.options.keep_case)[1])
        column = Coded(column.codes, tuple(winners.get(value, value) for value in column.values))
    texts = [text for text, value in zip(cells.texts, column.values, strict=True) if value in new]
    line, text = cells.first(texts)
    return column, [
        *respelt(cells, column),
        f"the label {short_repr(text)} (line {line}) is not among the tree's: "
        f"{format_list(labels, 6)}",
    ]


def _read(
    cells: TextColumn, type: ValueType | None, known: Collection[Any], layout: Layout
) -> Coded:
    if type == "numbers":
        return as_numbers(cells, possible_numbers(cells, layout), layout, learning=False)
    if type == "bools":
        if words := [t for t in cells.texts if t not in MARKERS and t.lower() not in _BOOLS]:
            cells.refuse(words, lambda _: "is not true or false, as the tree needs; correct it")
        return cells.read(lambda text: _BOOLS.get(text.lower()))
    return _as_spelt(cells, known, layout)


def _as_spelt(cells: TextColumn, known: Collection[Any], layout: Layout) -> Coded:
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


def _as_members(cells: TextColumn, enum: type[Enum], layout: Layout) -> Coded:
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
    return Coded(cells.codes, tuple(map(members.get, names)))
