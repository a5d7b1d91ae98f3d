"""A file that no tree knows yet: its columns, their types, and what a user should hear of them."""

import re
from collections.abc import Mapping

import attrs
import numpy as np

from id3.data.notices import PLAIN_MARKERS, Notice, marker_notice
from id3.data.roles import Roles
from id3.data.table import CodedColumn, Column
from id3.errors import DataError
from id3.files.dates import looks_like_time
from id3.files.layout import Layout
from id3.files.names import find_name
from id3.files.notation import MARKERS, readings
from id3.files.options import NO_HEADER, categorical
from id3.files.records import trim
from id3.files.row_checks import check_header, check_rows
from id3.files.sheet import MANY, Sheet, TextColumn
from id3.files.stored import stored_label, stored_to_learn
from id3.files.times import as_times, borrowed_order, likely_times, settled_order
from id3.files.values import (
    as_numbers,
    as_text,
    check_unit,
    find_unit,
    has_codes,
    plain_numbers,
    possible_numbers,
)
from id3.tree.schema import NO_INFO, ColumnInfo, Kind
from id3.wording import short_repr

_FIGURE = re.compile(r"\d(?:[\d.,' \u00a0\u202f]*\d)?")
_WRAPPED = re.compile(r"'-?#'?|=\"-?#\"")  # as spreadsheets keep a number as text
_MEASURE = re.compile(r"[-(]?(?:[$€£¥₹]\s?)?-?#\s?(?:[%$€£¥₹]|°?[^\W\d_]{1,4})?[-)]?")
_DIGITS = re.compile(r"\d+")


def columns_to_learn(sheet: Sheet, roles: Roles) -> tuple[dict[int, str], int | None, list[Notice]]:
    """The columns' names by position, and the label's position.

    Those that the caller names take that spelling. Of the others, an unnamed one is left out if it
    is blank, or holds the names of the rows; and so is one that the file declares to be no feature.
    """
    layout = sheet.layout
    if not len(sheet.lines) and layout.declared:
        raise DataError("the file has no rows; at least one is needed")
    if not len(sheet.lines):
        raise DataError(
            f"the file has no rows below its header on line {layout.header_line}. "
            f"If that line is data, {NO_HEADER}"
        )
    check_rows(sheet)
    check_header(sheet)
    asked = {
        find_name(name, layout.names): name
        for name in [*roles.named_kinds, *roles.weight_columns.values(), roles.label]
        if name is not None
    }
    names = {at: name for at, name in enumerate(layout.names) if layout.kinds.get(at) != "ignore"}
    names = dict(sorted((names | asked).items()))
    notices = []
    for at in sorted(layout.unnamed.intersection(names).difference(asked), reverse=True):
        blank = not any(map(trim, sheet.columns[at].values))
        if layout.header_line is None:
            if blank and at == len(names) - 1:
                del names[at]
        elif blank:
            del names[at]
        elif at == 0 and len(sheet.cells(at).texts) == len(sheet.lines):
            message = "the first column has no name and never repeats, so it is left out"
            notices.append(Notice("index", names.pop(at), message))
        else:
            message = f"column {at + 1} has no name, so it is called {names[at]!r}"
            notices.append(Notice("unnamed", names[at], message))
    if not roles.labelled:
        return names, None, notices
    if roles.label is None and layout.label in names:
        return names, layout.label, notices
    if not names:
        raise DataError("the file has no column to learn from")
    label = roles.label_among(tuple(names.values()), None)
    return names, next(at for at in names if names[at] == label), notices


def infer_feature(
    sheet: Sheet, at: int, kind: Kind | None
) -> tuple[Column, ColumnInfo, list[Notice]]:
    """A feature's column, of the kind that the user or the file gives, or else that it looks."""
    layout = sheet.layout
    if kind == "ignore":
        return CodedColumn(np.zeros(len(sheet.lines), np.uint8), (None,)), NO_INFO, []
    if (stored := stored_to_learn(sheet, at, kind)) is not None:
        return stored, NO_INFO, []
    declared = kind is None and layout.kinds.get(at) == "categorical"
    kind = kind or layout.kinds.get(at)
    if kind == "categorical":
        column, notices = _as_categories(sheet.cells(at), layout)
        return attrs.evolve(column, categorical=declared), NO_INFO, notices
    if numbers := plain_numbers(sheet, at, codes_too=kind == "numeric"):
        return numbers, NO_INFO, []
    cells, order = sheet.cells(at), settled_order(layout, at)
    if times := likely_times(cells, order):
        dates, order = as_times(cells, times, order or borrowed_order(times, layout), None)
        return dates, ColumnInfo(date_order=order), []
    possible = possible_numbers(cells, layout)
    if kind == "numeric" or _is_numbers(cells, possible):
        column = as_numbers(cells, possible, layout, learning=True)
        if unit := find_unit(possible):
            check_unit(cells, column, unit, "the column has")
        return column, ColumnInfo(unit=unit), []
    _refuse_measures(cells, possible, layout)
    column, notices = as_text(cells, layout.keep_case)
    return column, NO_INFO, notices + _figures_as_text(cells, possible) + _near_misses(cells)


def _figures_as_text(cells: TextColumn, possible: Mapping[str, tuple[float, ...]]) -> list[Notice]:
    """A notice of categories that are mostly numbers or dates, unless they look like ids."""
    if len(cells.texts) > 0.9 * len(cells.codes):
        return []
    if sum(map(bool, possible.values())) > MANY:
        what, words = "numbers", [text for text, numbers in possible.items() if not numbers]
        words = words or [text for text in possible if has_codes([text])]
    elif sum(map(looks_like_time, cells.texts[: 10 * MANY])) > MANY:
        what, words = "dates", [text for text in possible if not looks_like_time(text)]
    else:
        return []
    if not words:
        return []
    line, text = cells.first(words)
    message = (
        f"column {short_repr(cells.name)} has many {what}, but is read as categories because "
        f"of values such as {short_repr(text)} (line {line})"
    )
    return [Notice(f"{what}-as-text", cells.name, message)]


def infer_label(sheet: Sheet, at: int) -> tuple[Column, list[Notice]]:
    """The label's column. A word among numbers is one more class, and never an error."""
    if (stored := stored_label(sheet, at, None)) is not None:
        return stored, []
    cells, layout = sheet.cells(at), sheet.layout
    if layout.options.keep_rows and MARKERS.intersection(filter(None, cells.texts)):
        return as_text(cells, layout.keep_case)
    column, notices = _as_categories(cells, layout)
    words = [text for text in cells.texts if text and not readings(text)]
    if (
        words
        and len(words) < len(cells.texts)
        and cells.are_few(words)
        and words[0] in column.values
    ):
        line, text = cells.first(words)
        message = (
            f"the label {short_repr(cells.name)} is numbers but for {short_repr(text)} (line "
            f"{line}), so all its classes are read as text"
        )
        notices.append(Notice("numbers-as-text", cells.name, message))
    return column, notices + _near_misses(cells)


def kept_markers(sheet: Sheet, columns: Mapping[int, Column], label: str | None) -> list[Notice]:
    """One notice, if a marker stays a category though it means missing elsewhere in the file."""
    texts = {at: column.values for at, column in columns.items() if isinstance(column, CodedColumn)}
    if sheet.stored is not None or all(map(MARKERS.isdisjoint, texts.values())):
        return []
    missing: set[str] = set()  # what stands in the cells that are read as missing
    for at, column in columns.items():
        typed = sheet.columns[at]
        missing.update(
            trim(typed.values[c]) for c in np.unique(typed.codes[column.gaps()]).tolist()
        )
    places: dict[str, list[str]] = {}
    for at, values in sorted(texts.items()):
        for marker in sorted((missing & MARKERS | PLAIN_MARKERS).intersection(values)):
            places.setdefault(marker, []).append(sheet.layout.names[at])
    return [] if missing.isdisjoint(places) else [marker_notice(places, label, from_file=True)]


def _as_categories(cells: TextColumn, layout: Layout) -> tuple[CodedColumn, list[Notice]]:
    """Numbers where Python would write each back as it was typed, and otherwise text."""
    possible = possible_numbers(cells, layout)
    if possible and all([text] == list(map(str, found)) for text, found in possible.items()):
        return as_numbers(cells, possible, layout, learning=True), []
    return as_text(cells, layout.keep_case)


def _is_numbers(cells: TextColumn, possible: Mapping[str, tuple[float, ...]]) -> bool:
    """Whether a column is meant as numbers, though it may have stray words among them."""
    numbers = [text for text, found in possible.items() if found]
    words = [text for text, found in possible.items() if not found]
    if not any(map(_FIGURE.search, numbers)) or (has_codes(numbers) and _are_codes(cells, numbers)):
        return False
    return cells.are_strays(words, len(numbers))


def _are_codes(cells: TextColumn, numbers: list[str]) -> bool:
    """Whether leading zeros belong to the values, as in postal codes, and are no slip of typing."""
    padded = [text for text in numbers if has_codes([text])]
    widths = {len(text) for text in numbers if _DIGITS.fullmatch(text)}
    is_slip = cells.are_many(len(numbers)) and cells.are_few(padded)
    return not is_slip or (len(widths) == 1 and widths.pop() > 2)


def _refuse_measures(
    cells: TextColumn, possible: Mapping[str, tuple[float, ...]], layout: Layout
) -> None:
    """Refuse to make categories of measurements that carry a unit such as kg, or brackets."""
    words = [text for text, found in possible.items() if not found]
    if not words or not cells.are_many(len(possible)):
        return
    forms = set()
    for text in words:
        forms.add(form := _FIGURE.sub("#", text))
        wrapped = _WRAPPED.fullmatch(form) and not has_codes([text.strip("'=\"")])
        if len(forms) > 2 or not (wrapped or _MEASURE.fullmatch(form)):
            return
        if form == "#" and not readings(text):
            return
    if "#" in forms:  # numbers with the other decimal mark, for which there is a better message
        as_numbers(cells, possible, layout, learning=True)
    cells.refuse(
        words,
        lambda _: (
            "looks like an amount, but is not a bare number. Save the column without units, "
            f"brackets or quotes; if it holds categories, {categorical(cells.name)}"
        ),
    )


def _near_misses(cells: TextColumn) -> list[Notice]:
    """A notice of a word that is another but for its last punctuation, which is likely a slip."""
    texts = set(cells.texts)
    slips = [t for t in cells.texts if len(t) > 2 and t[-1] in ".,;:!" and t[:-1] in texts]
    if not slips:
        return []
    line, text = cells.first(slips)
    message = (
        f"column {short_repr(cells.name)}: {short_repr(text)} (line {line}) and "
        f"{short_repr(text[:-1])} are read as two values; correct the file if they are one"
    )
    return [Notice("near-miss", cells.name, message)]
