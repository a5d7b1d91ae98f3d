"""One column's texts as numbers, or as categories, whose spellings may differ."""

import re
from collections.abc import Collection, Mapping, Sequence

import attrs
import numpy as np

from id3.data.notices import Notice
from id3.data.table import CodedColumn, NumberColumn
from id3.errors import DataError
from id3.files.layout import Layout
from id3.files.names import unique_by_key
from id3.files.notation import MARKERS, Notation, readings, split_unit
from id3.files.options import KEEP_CASE, categorical, decimal, marking
from id3.files.sheet import Sheet, TextColumn
from id3.files.spelling import aliases, clean, commonest_spellings, value_key
from id3.tree.values import Value
from id3.wording import format_list, short_repr

_BOUND = re.compile(r"(?=.*\d).*([<>≤≥]|\d ?[-+]|more|less|over|under|plus)", re.I)  # as in 3+
_AT_ONCE = 2048  # texts, which stay in the processor's cache for the several passes over them


def plain_numbers(sheet: Sheet, at: int, *, codes_too: bool) -> NumberColumn | None:
    """The quick way through a column of ordinary numbers; None for any other column.

    Codes with leading zeros are numbers only if `codes_too`.
    """
    column, layout = sheet.written(at), sheet.layout
    missing, parts = layout.options.missing, [np.empty(0)]
    for start in range(0, len(column.values), _AT_ONCE):
        texts = list(map(str.strip, column.values[start : start + _AT_ONCE]))
        if missing:
            texts = ["" if text in missing else text for text in texts]
        part = layout.notation.read_plain(texts)
        if part is None or (not codes_too and has_codes(texts)):
            return None
        parts.append(part)
    numbers = np.concatenate(parts)
    if np.isnan(numbers).all():
        return None
    numbers[np.isin(numbers, missing_numbers(layout))] = np.nan
    return NumberColumn(numbers[column.codes])


def has_codes(texts: Sequence[str]) -> bool:
    """Whether any text is digits with a leading zero, which a number would lose."""
    return bool(re.search(r"\n0\d+\n", "\n".join(["", *texts, ""])))


def missing_numbers(layout: Layout) -> list[float]:
    """The user's markers that are numbers, so that -999 also stands for -999.0."""
    found = map(layout.notation.read, layout.options.missing)
    return [numbers[0] for numbers in found if len(numbers) == 1]


def possible_numbers(cells: TextColumn, layout: Layout) -> dict[str, tuple[float, ...]]:
    """What each text that is no marker may be as a number."""
    return {text: layout.notation.read(text) for text in cells.texts if text not in MARKERS}


def as_numbers(
    cells: TextColumn, possible: Mapping[str, tuple[float, ...]], layout: Layout, *, learning: bool
) -> CodedColumn:
    """A column that has to be numbers. A word or an ambiguous number is an error."""
    if words := [text for text, numbers in possible.items() if not numbers]:
        cells.refuse(words, lambda text: _not_a_number(text, cells.name, layout, learning))
    if unclear := [text for text, numbers in possible.items() if len(numbers) > 1]:
        cells.refuse(unclear, _ambiguous)
    missing = missing_numbers(layout)
    numbers = {text: number for text, (number,) in possible.items() if number not in missing}
    return cells.read(numbers.get)


def _not_a_number(text: str, name: str, layout: Layout, learning: bool) -> str:
    if marks := list(readings(text)):
        fault = (
            f"is not a number where the decimal mark is {layout.notation.mark!r}. Write all "
            f"numbers alike; if the mark is {marks[0]!r}, {decimal(marks[0])}"
        )
    else:
        whose = "this is a column of numbers" if learning else "the tree knows numbers here"
        fault = f"is not a number, but {whose}. Correct it; if it means missing, {marking(text)}"
    if learning and _BOUND.match(text) and not marks:
        return (
            f"is not a number, but most of the column is. If it holds categories, "
            f"{categorical(name)}; otherwise correct it, or if it means missing, {marking(text)}"
        )
    return f"{fault}; if the column holds categories, {categorical(name)}" if learning else fault


def find_unit(texts: Collection[str]) -> str | None:
    """The unit of the first amount among texts."""
    return next(filter(None, (split_unit(text)[1] for text in texts)), None)


def check_unit(cells: TextColumn, column: CodedColumn, unit: str | None, whose: str) -> None:
    """Refuse a number in another unit. Bare, it may be money; but 12 may be 12% or 1200%."""
    faulty = [
        text
        for text, number in zip(cells.texts, column.values, strict=True)
        if number is not None
        and (own := split_unit(text)[1]) != unit
        and (own or (unit == "%" and number))
    ]
    if faulty:
        has = f"numbers in {unit}" if unit else "bare numbers"
        form = "12%" if unit == "%" else f"12 {unit}" if unit else "12"
        cells.refuse(faulty, lambda _: f"is in another unit: {whose} {has}. Write it as in {form}")


def _ambiguous(text: str) -> str:
    found = readings(text)
    return f"is ambiguous. For {found['.']}, {decimal('.')}; for {found[',']}, {decimal(',')}"


def as_weights(sheet: Sheet, at: int) -> NumberColumn:
    """A column of the rows' weights."""
    if sheet.stored is not None:  # its text is Arrow's, whatever notation a tree has
        layout = attrs.evolve(sheet.layout, notation=Notation(".", proven=False))
        sheet = attrs.evolve(sheet, layout=layout)
    numbers = plain_numbers(sheet, at, codes_too=True)
    if numbers and (np.isfinite(numbers.array) & (numbers.array >= 0)).all():
        return numbers
    cells = sheet.cells(at)
    possible = {text: sheet.layout.notation.read(text) for text in cells.texts}
    missing = missing_numbers(sheet.layout)

    def is_weight(text: str) -> bool:  # under some decimal mark; the wrong one has its own error
        found = possible[text] or readings(text).values()
        return any(0 <= number < np.inf and number not in missing for number in found)

    if bad := [text for text in possible if not is_weight(text)]:
        line, text = cells.first(bad)
        raise DataError(
            f"line {line}, column {short_repr(cells.name)}: a weight must be a finite number, 0 or "
            f"more, but is {short_repr(text) if text else 'missing'}; correct it"
        )
    column = as_numbers(cells, possible, sheet.layout, learning=False)
    return NumberColumn(np.array(column.values, np.float64)[column.codes])


def as_text(cells: TextColumn, keep_case: bool) -> tuple[CodedColumn, list[Notice]]:
    """A column of categories, each in its commonest spelling, and a notice of any that gave way."""
    winners = commonest_spellings(cells.counts(), keep_case)
    column = cells.read(lambda text: winners.get(text, text) or None)
    return column, respelt(cells, column)


def as_levels(
    cells: TextColumn, levels: Sequence[Value], layout: Layout, *, learning: bool
) -> CodedColumn:
    """Ordered categories of text, in the spellings of their `levels`. Any marker is missing."""
    texts = [str(level) for level in levels]
    exact = {clean(text): text for text in texts}

    def key(text: str) -> str:
        spelling = value_key(text, keep_case=True)
        return spelling if layout.keep_case else spelling.casefold()

    spellings = unique_by_key((key(text), text) for text in texts)
    found = {text: exact.get(text) or spellings.get(key(text)) for text in cells.texts}
    strangers = {text: text for text, level in found.items() if not level and text not in MARKERS}
    if strangers and learning:
        cells.refuse(
            strangers,
            lambda text: (
                f"is not among the levels, {format_list(levels)}. Add it to them; if it means "
                f"missing, {marking(text)}"
            ),
        )
    return cells.read((found | strangers).get)


def respelt(cells: TextColumn, column: CodedColumn) -> list[Notice]:
    """A notice of the texts that are read as others, if there are any."""
    pairs = zip(cells.texts, column.values, strict=True)
    spellings = {text: value for text, value in pairs if type(value) is str and value != text}
    spellings = {text: value for text, value in spellings.items() if text not in aliases(value)}
    if not spellings:
        return []
    line, text = cells.first(spellings)
    where = f" (line {line})" if line else ""
    more = f", and {len(spellings) - 1:,} more likewise" if len(spellings) > 1 else ""
    cased = value_key(text, keep_case=True) != value_key(spellings[text], keep_case=True)
    advice = f"; to keep them apart, {KEEP_CASE}" if cased else ""
    message = (
        f"column {short_repr(cells.name)}: {short_repr(text)}{where} is read as "
        f"{short_repr(spellings[text])}{more}{advice}"
    )
    return [Notice("spelling", cells.name, message)]
