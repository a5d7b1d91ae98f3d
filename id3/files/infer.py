"""The type of a column that no tree knows yet, and what about it a user should hear."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from id3.data.table import Coded, Column, Numbers
from id3.files.advice import LABEL, categorical, ignoring, marking
from id3.files.layout import Layout
from id3.files.notation import MARKERS, readings
from id3.files.records import trim
from id3.files.sheet import Sheet, TextColumn
from id3.files.values import as_numbers, as_text, gaps, has_codes, plain_numbers, possible_numbers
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


def infer_feature(sheet: Sheet, at: int, kind: Kind | None) -> tuple[Column, list[str]]:
    """A feature's column, of the kind that the user gave or else of the kind it looks."""
    layout = sheet.layout
    if kind == "ignore":
        return Coded(np.zeros(len(sheet.lines), np.uint8), (None,)), []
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
        notices.append(
            f"column {short_repr(cells.name)} has many numbers, but is read as categories because "
            f"of values such as {short_repr(text)} (line {line})"
        )
    return column, notices + _near_misses(cells)


def infer_label(cells: TextColumn, layout: Layout) -> tuple[Coded, list[str]]:
    """The label's column. A word among numbers is one more class, and never an error."""
    if layout.options.keep_rows and MARKERS.intersection(filter(None, cells.texts)):
        return as_text(cells, layout.options.keep_case)
    column, notices = _as_categories(cells, layout)
    numbers = [text for text in cells.texts if readings(text)]
    words = set(cells.texts).difference(numbers)
    if len(numbers) > len(words) and _are_many(len(numbers), cells, least=2 * _MANY):
        notices.append(
            f"the label {short_repr(cells.name)} looks continuous: it has {len(numbers):,} "
            f"different numbers, and each becomes a class. Put them into ranges, or "
            f"{LABEL} to name another column"
        )
    elif len(cells.codes) >= _MANY and (len(cells.texts) == 1 or _hardly_repeats(cells)):
        classes = "one class" if len(cells.texts) == 1 else "a class for almost every row"
        notices.append(
            f"the label {short_repr(cells.name)} has {classes}; if another column is the label, "
            f"{LABEL}"
        )
    elif words and _are_strays(cells.count(words), len(cells.codes)):
        line, text = cells.first(words)
        notices.append(
            f"the label {short_repr(cells.name)} is numbers but for {short_repr(text)} (line "
            f"{line}), so all its classes are read as text"
        )
    return column, notices + _near_misses(cells)


def kept_markers(sheet: Sheet, columns: Mapping[int, Column], label_at: int | None) -> list[str]:
    """One notice of the markers that stay categories, though they seem to mean missing."""
    texts = {at: column.values for at, column in columns.items() if isinstance(column, Coded)}
    kept = {at: MARKERS.intersection(values) for at, values in sorted(texts.items())}
    if not any(kept.values()):
        return []
    missing: set[str] = set()  # what stands in the cells that are read as missing
    for at, column in columns.items():
        typed = sheet.columns[at]
        missing.update(trim(typed.values[c]) for c in np.unique(typed.codes[gaps(column)]).tolist())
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
    return [
        f"{short_repr(marker)} is read as a category in {names}. If it means missing, "
        f"{marking(marker)}{unlabelled}{likewise}"
    ]


def _is_code(marker: str, values: Sequence[object]) -> bool:
    """Whether `NA` stands among other codes of two capitals, as Namibia and North America do."""
    others = [str(value) for value in values if value not in (marker, None)]
    return marker == "NA" and len(others) > 1 and all(re.fullmatch("[A-Z]{2}", t) for t in others)


def _as_categories(cells: TextColumn, layout: Layout) -> tuple[Coded, list[str]]:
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


def _counts_rows(numbers: Numbers, name: str) -> bool:
    """Whether numbers go up by one, or are whole, all different and named like an id."""
    array = numbers.array
    if len(array) < _MANY or not (array == np.floor(array)).all():
        return False
    if np.ptp(array) != len(array) - 1 and not _ID_NAME.search(name):
        return False
    return len(np.unique(array)) == len(array)


def _id_notice(name: str) -> str:
    return (
        f"column {short_repr(name)} looks like an id: its values hardly repeat, so a tree may "
        f"learn the rows by heart. To leave it out, {ignoring(name)}"
    )


def _near_misses(cells: TextColumn) -> list[str]:
    """A notice of a word that is another but for its last punctuation, which is likely a slip."""
    texts = set(cells.texts)
    slips = [t for t in cells.texts if len(t) > 2 and t[-1] in ".,;:!" and t[:-1] in texts]
    if not slips:
        return []
    line, text = cells.first(slips)
    return [
        f"column {short_repr(cells.name)}: {short_repr(text)} (line {line}) and "
        f"{short_repr(text[:-1])} are read as two values; correct the file if they are one"
    ]
