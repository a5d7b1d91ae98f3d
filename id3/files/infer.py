"""A file that no tree knows yet: its columns, their types, and what a user should hear of them."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from id3.data.roles import Roles
from id3.data.source import Notice
from id3.data.table import CodedColumn, Column, NumberColumn
from id3.errors import DataError
from id3.files.layout import Layout, find_name
from id3.files.notation import MARKERS, readings
from id3.files.options import LABEL, NO_HEADER, categorical, ignoring, marking
from id3.files.records import trim
from id3.files.row_checks import check_header, check_rows
from id3.files.sheet import Sheet, TextColumn
from id3.files.values import as_numbers, as_text, has_codes, plain_numbers, possible_numbers
from id3.tree.schema import Kind
from id3.wording import format_list, short_repr

_MANY = 10  # more distinct numbers than this are measurements, rather than codes
_FIGURE = re.compile(r"\d(?:[\d.,' \u00a0\u202f]*\d)?")
_WRAPPED = re.compile(r"'-?#'?|=\"-?#\"")  # as spreadsheets keep a number as text
_AMOUNT = re.compile(r"[-(]?(?:[$€£¥₹]\s?)?-?#\s?(?:[%$€£¥₹]|°?[^\W\d_]{1,4})?[-)]?")
# Markers that programs write, and that are no words. `None` and `-` may well be categories.
_PLAIN_MARKERS = frozenset({"NA", "<NA>", "#N/A", "NaN", "nan", "NULL", "\\N", "?"})
_SHEET_ERROR = re.compile(r"#[A-Z/0]+[!?]")  # such as #DIV/0!
_ID_NAME = re.compile(r"(^|[\W_])(id|index|key|row|no|nr)\W*$|(?-i:[a-z]I[dD])$", re.I)


def columns_to_learn(sheet: Sheet, roles: Roles) -> tuple[dict[int, str], int | None, list[Notice]]:
    """The columns' names by position, and the label's position.

    Those that the caller names take that spelling. Of the others, an unnamed one is left out if it
    is blank, or holds the names of the rows.
    """
    layout = sheet.layout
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
    names = dict(enumerate(layout.names)) | asked
    notices = []
    for at in sorted(layout.unnamed.difference(asked), reverse=True):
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
    label = roles.label_among(tuple(names.values()), None)
    return names, next(at for at in names if names[at] == label), notices


def infer_feature(sheet: Sheet, at: int, kind: Kind | None) -> tuple[Column, list[Notice]]:
    """A feature's column, of the kind that the user gave or else of the kind it looks."""
    layout = sheet.layout
    if kind == "ignore":
        return CodedColumn(np.zeros(len(sheet.lines), np.uint8), (None,)), []
    if kind == "categorical":
        return _as_categories(sheet.cells(at), layout)
    if numbers := plain_numbers(sheet, at, codes_too=kind == "numeric"):
        is_id = kind is None and _counts_rows(numbers, layout.names[at])
        return numbers, [_id_notice(layout.names[at])] if is_id else []
    cells = sheet.cells(at)
    possible = possible_numbers(cells, layout)
    if kind == "numeric" or _is_numbers(cells, possible):
        return as_numbers(cells, possible, layout, learning=True), []
    _refuse_amounts(cells, possible, layout)
    column, notices = as_text(cells, layout.options.keep_case)
    if _hardly_repeats(cells):
        notices.append(_id_notice(cells.name))
    elif sum(map(bool, possible.values())) > _MANY:
        words = [text for text, numbers in possible.items() if not numbers]
        line, text = cells.first(words or [text for text in possible if has_codes([text])])
        message = (
            f"column {short_repr(cells.name)} has many numbers, but is read as categories because "
            f"of values such as {short_repr(text)} (line {line})"
        )
        notices.append(Notice("numbers-as-text", cells.name, message))
    return column, notices + _near_misses(cells)


def infer_label(cells: TextColumn, layout: Layout) -> tuple[CodedColumn, list[Notice]]:
    """The label's column. A word among numbers is one more class, and never an error."""
    if layout.options.keep_rows and MARKERS.intersection(filter(None, cells.texts)):
        return as_text(cells, layout.options.keep_case)
    column, notices = _as_categories(cells, layout)
    numbers = [text for text in cells.texts if readings(text)]
    words = set(cells.texts).difference(numbers)
    if len(numbers) > len(words) and _are_many(len(numbers), cells, least=2 * _MANY):
        message = (
            f"the label {short_repr(cells.name)} looks continuous: it has {len(numbers):,} "
            f"different numbers, and each becomes a class. Put them into ranges, or "
            f"{LABEL} to name another column"
        )
        notices.append(Notice("continuous-label", cells.name, message))
    elif len(cells.codes) >= _MANY and (len(cells.texts) == 1 or _hardly_repeats(cells)):
        classes = "one class" if len(cells.texts) == 1 else "a class for almost every row"
        message = (
            f"the label {short_repr(cells.name)} has {classes}; if another column is the label, "
            f"{LABEL}"
        )
        notices.append(Notice("classes", cells.name, message))
    elif words and _are_strays(cells.count(words), len(cells.codes)):
        line, text = cells.first(words)
        message = (
            f"the label {short_repr(cells.name)} is numbers but for {short_repr(text)} (line "
            f"{line}), so all its classes are read as text"
        )
        notices.append(Notice("numbers-as-text", cells.name, message))
    return column, notices + _near_misses(cells)


def kept_markers(sheet: Sheet, columns: Mapping[int, Column], label_at: int | None) -> list[Notice]:
    """One notice of the markers that stay categories, though they seem to mean missing."""
    texts = {at: column.values for at, column in columns.items() if isinstance(column, CodedColumn)}
    kept = {at: MARKERS.intersection(values) for at, values in sorted(texts.items())}
    if not any(kept.values()):
        return []
    missing: set[str] = set()  # what stands in the cells that are read as missing
    for at, column in columns.items():
        typed = sheet.columns[at]
        missing.update(
            trim(typed.values[c]) for c in np.unique(typed.codes[column.gaps()]).tolist()
        )
    places: dict[str, list[int]] = {}
    for at, markers in kept.items():
        for marker in sorted(markers):
            if marker in missing or (marker in _PLAIN_MARKERS and not _is_code(marker, texts[at])):
                places.setdefault(marker, []).append(at)
    if not places:
        return []
    (marker, where), *others = places.items()
    names = format_list([sheet.layout.names[at] for at in where], 4)
    unlabelled = ", with --skip-unlabelled for the label" if label_at in where else ""
    likewise = f"; likewise {format_list([text for text, _ in others], 4)}" if others else ""
    message = (
        f"{short_repr(marker)} is read as a category in {names}. If it means missing, "
        f"{marking(marker)}{unlabelled}{likewise}"
    )
    return [Notice("marker", None, message)]


def _is_code(marker: str, values: Sequence[object]) -> bool:
    """Whether `NA` stands among other codes of two capitals, as Namibia and North America do."""
    others = [str(value) for value in values if value not in (marker, None)]
    return marker == "NA" and len(others) > 1 and all(re.fullmatch("[A-Z]{2}", t) for t in others)


def _as_categories(cells: TextColumn, layout: Layout) -> tuple[CodedColumn, list[Notice]]:
    """Numbers where Python would write each back as it was typed, and otherwise text."""
    possible = possible_numbers(cells, layout)
    if possible and all([text] == list(map(str, found)) for text, found in possible.items()):
        return as_numbers(cells, possible, layout, learning=True), []
    return as_text(cells, layout.options.keep_case)


def _is_numbers(cells: TextColumn, possible: Mapping[str, tuple[float, ...]]) -> bool:
    """Whether a column is meant as numbers, though it may have stray words among them.

    `2, 4, more` in like shares are categories; one `unknown` among ages is not.
    """
    numbers = [text for text, found in possible.items() if found]
    words = [text for text, found in possible.items() if not found]
    if not any(map(_FIGURE.search, numbers)) or has_codes(numbers):
        return False
    if all(map(_SHEET_ERROR.fullmatch, words)) or (
        _are_many(len(numbers), cells) and len(words) <= 3
    ):
        return True
    word_rows = cells.count(words)
    return _are_strays(word_rows, word_rows + cells.count(numbers))


def _are_strays(strays: int, rows: int) -> bool:
    return rows > 2 and strays <= max(1, rows / 10)


def _are_many(values: int, cells: TextColumn, least: int = _MANY) -> bool:
    return values > least or (values >= 5 and values > len(cells.codes) / 2)


def _refuse_amounts(
    cells: TextColumn, possible: Mapping[str, tuple[float, ...]], layout: Layout
) -> None:
    """Refuse to make categories of measurements that carry a unit, a currency or brackets."""
    words = [text for text, found in possible.items() if not found]
    if not words or not _are_many(len(possible), cells):
        return
    forms = set()
    for text in words:
        forms.add(form := _FIGURE.sub("#", text))
        wrapped = _WRAPPED.fullmatch(form) and not has_codes([text.strip("'=\"")])
        if len(forms) > 2 or not (wrapped or _AMOUNT.fullmatch(form)):
            return
        if form == "#" and not readings(text):
            return
    if "#" in forms:  # numbers with the other decimal mark, for which there is a better message
        as_numbers(cells, possible, layout, learning=True)
    cells.refuse(
        words,
        lambda _: (
            "looks like an amount, but is not a bare number. Save the column without units, "
            f"currency signs, brackets or quotes; if it holds categories, {categorical(cells.name)}"
        ),
    )


def _hardly_repeats(cells: TextColumn) -> bool:
    return len(cells.codes) >= _MANY and len(cells.texts) > 0.9 * len(cells.codes)


def _counts_rows(numbers: NumberColumn, name: str) -> bool:
    """Whether numbers go up by one, or are whole, all different and named like an id."""
    array = numbers.array
    if len(array) < _MANY or not (array == np.floor(array)).all():
        return False
    if np.ptp(array) != len(array) - 1 and not _ID_NAME.search(name):
        return False
    return len(np.unique(array)) == len(array)


def _id_notice(name: str) -> Notice:
    message = (
        f"column {short_repr(name)} looks like an id: its values hardly repeat, so a tree may "
        f"learn the rows by heart. To leave it out, {ignoring(name)}"
    )
    return Notice("id", name, message)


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
