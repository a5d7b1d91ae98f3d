"""A file's cells as text, column by column.

Columns are coded, so all later work is done once a value, not once a cell.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import IO, NoReturn
from unicodedata import normalize

import attrs
import numpy as np

from id3.arrays import Bools, Ints
from id3.data.table import CodedColumn, coded, concatenated
from id3.errors import DataError
from id3.files.layout import Layout, find_layout
from id3.files.options import FileOptions
from id3.files.records import Record, trim
from id3.wording import short_repr

_BATCH_CELLS = 1 << 15  # so few that they are still in the processor's cache when they are coded
_PROBE = 64
_FEWEST_ROWS, _MOST_ROWS = 64, 2048


@attrs.frozen(eq=False)
class Sheet:
    """Rows of a file: the line on which each starts, and their cells as they were typed."""

    layout: Layout
    lines: Ints
    columns: tuple[CodedColumn, ...]

    def only(self, rows: Bools) -> "Sheet":
        """Some of the rows, without the values that only the others had."""
        columns = []
        for column in self.columns:
            used, codes = np.unique(column.codes[rows], return_inverse=True)
            columns.append(CodedColumn(codes, tuple(column.values[at] for at in used.tolist())))
        return Sheet(self.layout, self.lines[rows], tuple(columns))

    def cells(self, at: int) -> "TextColumn":
        """One column, cleaned."""
        column, missing = self.columns[at], self.layout.options.missing
        texts = [normalize("NFC", trim(text)) for text in column.values]
        merged = coded(["" if text in missing else text for text in texts])
        return TextColumn(
            self.layout.names[at], self.lines, merged.codes[column.codes], merged.values
        )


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


def read_sheet(file: IO[bytes], options: FileOptions) -> Sheet:
    """All the rows of a file."""
    return _joined(list(_batches(*find_layout(file, options))))


def stream_sheets(file: IO[bytes], options: FileOptions, cells: int = 1 << 19) -> Iterator[Sheet]:
    """The rows of a file, about so many cells at a time. The last sheet may be empty."""
    parts: list[Sheet] = []
    held = 0
    for part in _batches(*find_layout(file, options)):
        if parts and held >= cells:
            yield _joined(parts)
            parts, held = [], 0
        parts.append(part)
        held += _weight(part)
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
    for line, cells in records:
        lines.append(line)
        flat += cells if len(cells) == width else layout.fitted(line, cells)
        if len(flat) >= most:
            yield _batch(layout, lines, flat)
            lines, flat = [], []
    yield _batch(layout, lines, flat)


def _batch(layout: Layout, lines: Sequence[int], flat: Sequence[str]) -> Sheet:
    width = len(layout.names)
    columns = tuple(_column(flat[at::width]) for at in range(width))
    return Sheet(layout, np.array(lines, dtype=np.int64), columns)


def _column(texts: Sequence[str]) -> CodedColumn:
    """Texts as codes. Where they do not seem to repeat, looking for repeats is time lost."""
    if len(set(texts[:_PROBE])) == _PROBE:
        return CodedColumn(np.arange(len(texts)), tuple(texts))
    return coded(texts)


def _joined(parts: Sequence[Sheet]) -> Sheet:
    columns = zip(*(part.columns for part in parts), strict=True)
    lines = np.concatenate([part.lines for part in parts])
    return Sheet(parts[0].layout, lines, tuple(map(concatenated, columns)))
