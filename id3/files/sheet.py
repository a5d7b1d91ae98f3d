"""A file's cells as text, column by column.

Columns are coded, so all later work is done once a value, not once a cell.
"""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cache
from typing import NoReturn, cast

import attrs
import numpy as np

from id3.arrays import Bools, Ints
from id3.data.table import CodedColumn, Column, OnDemand, coded, concatenated
from id3.errors import DataError
from id3.files.layout import Layout
from id3.files.notation import MARKERS, StoredNumber
from id3.files.records import Record, is_blank
from id3.files.spelling import clean
from id3.wording import short_repr

MANY = 10  # more distinct numbers than this are measurements, rather than codes
SHEET_ERROR = re.compile(r"#[^\s#]+[!?]|#N[/.]?[A-Z]|#{3,}|Err:\d{3}")  # such as #DIV/0!

_BATCH_CELLS = 1 << 15  # so few that they are still in the processor's cache when they are coded
_PROBE = 64
_FEWEST_ROWS, _MOST_ROWS = 64, 2048


@attrs.frozen(eq=False)
class Sheet:
    """Rows of a file: the line on which each starts, and their cells as they were typed."""

    layout: Layout
    lines: Ints
    columns: Sequence[CodedColumn]
    blanks: tuple[Record, ...] = ()  # the records with nothing in them that stand above a row
    stored: Sequence[Column] | None = None  # the same columns, if the format gives them types

    def only(self, rows: Bools) -> "Sheet":
        """Some of the rows, without the values that only the others had."""

        def texts(at: int) -> CodedColumn:
            column = self.columns[at]
            used, codes = np.unique(column.codes[rows], return_inverse=True)
            return CodedColumn(codes, tuple(column.values[code] for code in used.tolist()))

        width, stored, chosen = len(self.columns), self.stored, rows.nonzero()[0]
        return Sheet(
            self.layout,
            self.lines[rows],
            cast("Sequence[CodedColumn]", OnDemand(width, cache(texts))),
            stored=None if stored is None else OnDemand(width, lambda at: stored[at].take(chosen)),
        )

    def with_blank_rows(self) -> "Sheet":
        """The same, but a blank record that has a cell for each column is a row too."""
        width, blanks = len(self.columns), self.blanks
        if not (lines := [line for line, cells in blanks if len(cells) >= width]):
            return self
        whole = _joined([self, _batch(self.layout, lines, [""] * (width * len(lines)), [])])
        order = whole.lines.argsort()
        columns = [column.take(order) for column in whole.columns]
        others = tuple(record for record in blanks if len(record[1]) < width)
        return Sheet(self.layout, whole.lines[order], columns, others)

    def written(self, at: int) -> CodedColumn:
        """One column, with a workbook's numbers in the notation of its texts."""
        column = self.columns[at]
        if self.layout.format != "workbook" or self.layout.notation.mark != ",":
            return column
        texts = (t.replace(".", ",") if type(t) is StoredNumber else t for t in column.values)
        return CodedColumn(column.codes, tuple(texts))

    def cells(self, at: int) -> "TextColumn":
        """One column, cleaned."""
        column, missing = self.written(at), self.layout.options.missing
        typed = coded(column.values)
        merged = coded(["" if text in missing else text for text in map(clean, typed.values)])
        codes = merged.codes[typed.codes][column.codes]
        return TextColumn(self.layout.names[at], self.lines, codes, merged.values)


@attrs.frozen(eq=False)
class TextColumn:
    """A column of distinct, trimmed texts, all of them used. Missing is the empty text."""

    name: str
    lines: Ints
    codes: Ints
    texts: tuple[str, ...]

    def counts(self) -> dict[str, int]:
        """How many rows hold each text."""
        return dict(zip(self.texts, np.bincount(self.codes).tolist(), strict=True))

    def holding(self, texts: Collection[str]) -> Bools:
        """For each row, whether it holds one of `texts`."""
        chosen = set(texts)
        return np.array([text in chosen for text in self.texts], dtype=bool)[self.codes]

    def count(self, texts: Collection[str]) -> int:
        """How many rows hold one of `texts`."""
        return int(np.count_nonzero(self.holding(texts)))

    def are_many(self, values: int, least: int = MANY) -> bool:
        """Whether so many different values are too many to be this column's categories."""
        return values > least or (values >= 5 and values > len(self.codes) / 2)

    def are_few(self, texts: Collection[str]) -> bool:
        """Whether `texts` fill one row, or at most a tenth of those that hold a value."""
        rows = len(self.codes) - self.count(MARKERS)
        return rows > 2 and self.count(texts) <= max(1, rows / 10)

    def are_strays(self, words: Collection[str], values: int) -> bool:
        """Whether `words` are slips in a column that has so many different numbers or dates.

        `2, 4, more` in like shares are categories; one `unknown` among ages is not.
        """
        if all(map(SHEET_ERROR.fullmatch, words)):
            return True
        return (self.are_many(values) and len(words) <= 3) or self.are_few(words)

    def read(self, value_of: Callable[[str], object]) -> CodedColumn:
        """The column with a value in the place of each text."""
        return CodedColumn(self.codes, tuple(map(value_of, self.texts)))

    def first(self, texts: Collection[str]) -> tuple[int, str]:
        """The line and the text of the first cell that holds one of `texts`."""
        row = self.holding(texts).argmax()
        return int(self.lines[row]), self.texts[self.codes[row]]

    def refuse(self, texts: Collection[str], complaint: Callable[[str], str]) -> NoReturn:
        """Stop at the first cell that holds one of `texts`."""
        line, text = self.first(texts)
        where = f"line {line}, " if line else ""  # a cell that was given alone has line 0
        raise DataError(
            f"{where}column {short_repr(self.name)}: {short_repr(text)} {complaint(text)}"
        )


def record_sheets(layout: Layout, records: Iterable[Record], cells: int | None) -> Iterator[Sheet]:
    """The rows, about so many cells at a time or all at once. The last sheet may be empty."""
    parts: list[Sheet] = []
    held = 0
    for part in _batches(layout, records):
        if cells is not None:
            if parts and held >= cells:
                yield _joined(parts)
                parts, held = [], 0
            held += _weight(part)
        parts.append(part)
    yield _joined(parts)


def _weight(sheet: Sheet) -> int:
    """A sheet's size in cells, where long texts count for several."""
    characters = sum(sum(map(len, column.values)) for column in sheet.columns)
    return len(sheet.lines) * len(sheet.columns) + characters // 16


def _batches(layout: Layout, records: Iterable[Record]) -> Iterator[Sheet]:
    width = len(layout.names)
    most = width * min(max(_BATCH_CELLS // width, _FEWEST_ROWS), _MOST_ROWS)
    lines: list[int] = []
    flat: list[str] = []  # the cells of those lines, row after row
    blanks: list[Record] = []
    for line, cells in records:
        if not cells[0].isalnum() and is_blank(cells):
            blanks.append((line, cells))
            continue
        lines.append(line)
        flat += cells if len(cells) == width else layout.fitted(line, cells)
        if len(flat) >= most:
            yield _batch(layout, lines, flat, blanks)
            lines, flat, blanks = [], [], []
    yield _batch(layout, lines, flat, [each for each in blanks if lines and each[0] < lines[-1]])


def _batch(
    layout: Layout, lines: Sequence[int], flat: Sequence[str], blanks: Sequence[Record]
) -> Sheet:
    width = len(layout.names)
    columns = tuple(_column(flat[at::width]) for at in range(width))
    return Sheet(layout, np.array(lines, dtype=np.int64), columns, tuple(blanks))


def _column(texts: Sequence[str]) -> CodedColumn:
    """Texts as codes. Where they do not seem to repeat, looking for repeats is time lost."""
    if len(set(texts[:_PROBE])) == _PROBE:
        return CodedColumn(np.arange(len(texts)), tuple(texts))
    return coded(texts)


def _joined(parts: Sequence[Sheet]) -> Sheet:
    columns = zip(*(part.columns for part in parts), strict=True)
    lines = np.concatenate([part.lines for part in parts])
    blanks = tuple(record for part in parts for record in part.blanks)
    return Sheet(parts[0].layout, lines, tuple(map(concatenated, columns)), blanks)
