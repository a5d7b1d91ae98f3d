"""Rows that may not be what they seem. Each is an error, which an option settles."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from id3.errors import DataError
from id3.files.dates import is_figure
from id3.files.notation import MARKERS, readings
from id3.files.options import HEADER, KEEP_ROWS, NO_HEADER, SEPARATOR, skipping
from id3.files.records import trim
from id3.files.sheet import Sheet
from id3.wording import format_list, short_repr

_SAMPLE_ROWS = 200
_RULE = re.compile(r"(?=.*[-=]{3})[-=: ]+")  # under the header, as in Markdown and SQL shells
_TOTAL = re.compile(
    r"(grand |sub-?)?(totals?|totale|totaal|sum|summe|gesamt|average|合计|总计|合計|итого) ?:?",
    re.I,
)


def check_header(sheet: Sheet) -> None:
    """Refuse a header that looks like data, and a first row that looks like more header."""
    layout = sheet.layout
    options, line = layout.options, layout.header_line
    if layout.declared:
        return
    if (
        line
        and layout.format == "text"
        and len(layout.names) == 1
        and not options.separator
        and re.search(r"[\s:]", layout.names[0])
    ):
        raise DataError(
            f"line {line} has no comma, semicolon or tab, so the file is one column: "
            f"{short_repr(layout.names[0])}. To name what separates its cells, {SEPARATOR}"
        )
    sample = [
        [trim(column.values[code]) for code in column.codes[:_SAMPLE_ROWS].tolist()]
        for column in sheet.columns
    ]
    header = ["" if at in layout.unnamed else name for at, name in enumerate(layout.names)]
    if line and options.header is None and _is_data(header, sample):
        heading = HEADER
        if layout.titles:
            heading += f", and leave out the lines above it, as in --skip-lines 1-{line - 1}"
        raise DataError(
            f"line {line} looks like data, not like the names of columns: "
            f"{format_list(header, 6)}. If it is data, {NO_HEADER}; if these are names, {heading}"
        )
    is_rule = _RULE.fullmatch(" ".join(filter(None, (column[0] for column in sample))))
    if not options.keep_rows and (is_rule or (len(sheet.lines) > 8 and _starts_oddly(sample))):
        first = int(sheet.lines[0])
        heading = f"if it is the header, {skipping(line)}; " if line else ""
        raise DataError(
            f"line {first} is unlike the rows below it: {format_list([c[0] for c in sample], 6)}. "
            f"To leave it out, {skipping(first)}; {heading}if it is data, {KEEP_ROWS}"
        )


def _is_data(header: Sequence[str], sample: Sequence[Sequence[str]]) -> bool:
    """Whether figures head every column of figures, or half the names come again as values."""
    pairs = list(zip(header, sample, strict=True))
    above_numbers = [name for name, column in pairs if name not in MARKERS and _is_numeric(column)]
    if above_numbers:
        return all(map(is_figure, above_numbers))
    again = sum(name in column for name, column in pairs if name)
    return again >= max(2, len(pairs) / 2)


def _is_numeric(column: Sequence[str]) -> bool:
    texts = [text for text in column[:20] if text not in MARKERS]
    return bool(texts) and all(map(is_figure, texts))


def _starts_oddly(sample: Sequence[Sequence[str]]) -> bool:
    """Whether the first row fits none of the columns whose other cells follow a pattern."""
    misfits = 0
    for first, *rest in sample:
        if first in MARKERS:
            continue
        if _is_numeric(rest):
            if is_figure(first):
                return False
            misfits += 1
        elif first in rest:
            return False
        elif min(Counter(rest).values()) > 1:
            misfits += 1
    return misfits > 1


def check_rows(sheet: Sheet) -> None:
    """Refuse a header that comes again, and a last row of totals."""
    layout = sheet.layout
    if layout.options.keep_rows or layout.declared or not len(sheet.lines):
        return
    if line := _second_header(sheet):
        raise DataError(
            f"line {line} repeats the names of the columns. To leave it out, {skipping(line)}; "
            f"if it is data, {KEEP_ROWS}; if the header is data too, {NO_HEADER}"
        )
    row = _last_row(sheet)
    at = next((at for at, text in enumerate(row) if text), 0)
    figures = [text for text in row[at + 1 :] if text not in MARKERS]
    if _TOTAL.fullmatch(row[at]) and figures and all(map(readings, figures)):
        _refuse_last_row(sheet, at, f"a row of totals: it starts with {short_repr(row[at])}")


def check_footnote(sheet: Sheet) -> None:
    """Refuse a remark below the table, which would be a class where the label comes first."""
    if not (sheet.layout.options.keep_rows or sheet.layout.declared) and len(sheet.lines) > 1:
        first, *rest = _last_row(sheet)
        if " " in first and rest and not any(rest):
            _refuse_last_row(sheet, 0, f"a footnote: it holds only {short_repr(first)}")


def _last_row(sheet: Sheet) -> list[str]:
    return [trim(column.values[column.codes[-1]]) for column in sheet.columns]


def _refuse_last_row(sheet: Sheet, at: int, likeness: str) -> None:
    """Refuse the last row, unless another row has the same text in this column."""
    codes, line = sheet.cells(at).codes, int(sheet.lines[-1])
    if codes[-1] not in codes[:-1]:
        raise DataError(
            f"line {line} looks like {likeness}. To leave it out, {skipping(line)}; "
            f"if it is data, {KEEP_ROWS}"
        )


def _second_header(sheet: Sheet) -> int | None:
    layout = sheet.layout
    named = [at for at in range(len(layout.names)) if at not in layout.unnamed]
    rows = np.arange(len(sheet.lines))
    for at in named:
        column, name = sheet.columns[at], layout.names[at].lower()
        is_name = np.array([name in t and trim(t) == name for t in map(str.lower, column.values)])
        rows = rows[is_name[column.codes[rows]]]
        if not len(rows):
            return None
    return int(sheet.lines[rows[0]]) if len(named) > 1 else None
