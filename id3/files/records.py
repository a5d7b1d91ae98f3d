"""Bytes into lines, and lines into records, in bounded memory."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import IO, TypeAlias

from id3.errors import DataError
from id3.files.options import ENCODING, KEEP_ROWS, NO_QUOTES, NOT_CSV, FileOptions
from id3.wording import short_repr

Line: TypeAlias = tuple[int, str]  # its number, from 1, and its text without the line end
Record: TypeAlias = tuple[int, list[str]]  # the number of its first line, and its cells

_BLOCK = 1 << 16
_LONGEST_LINE = 1 << 24


def read_lines(file: IO[bytes], options: FileOptions) -> Iterator[Line]:
    """The lines of a file, whichever way they end, less those that the user skips."""
    lines = enumerate(chain.from_iterable(_blocks(file, options.encoding)), 1)
    if options.skip_lines:
        return (line for line in lines if line[0] not in options.skip_lines)
    return lines


def _blocks(file: IO[bytes], encoding: str) -> Iterator[list[str]]:
    characters = codecs.getincrementaldecoder(encoding)()
    decoder = io.IncrementalNewlineDecoder(characters, translate=True)
    done, rest, ended = 0, "", False
    while not ended:
        block = file.read(_BLOCK)
        ended = not block
        held_back = "\r" * (decoder.getstate()[1] & 1)  # the first half of a "\r\n", perhaps
        try:
            text = decoder.decode(block, final=ended)
        except UnicodeError as error:
            raise _undecodable(error, encoding, done, held_back) from None
        # Files that were joined end to end have a byte-order mark inside, too.
        lines = text.replace("\ufeff", "").split("\n")
        lines[0] = rest + lines[0]
        rest = lines.pop()
        if len(rest) > _LONGEST_LINE:
            raise DataError(
                f"line {done + 1} has over {_LONGEST_LINE:,} characters; is this a CSV file?"
            )
        done += len(lines)
        yield lines
    yield [rest]


def _undecodable(error: UnicodeError, encoding: str, done: int, held_back: str) -> DataError:
    before, fault = held_back, "bytes that are"
    if isinstance(error, UnicodeDecodeError):
        before += error.object[: error.start].decode(error.encoding, "replace")
        fault = f"the byte 0x{error.object[error.start]:02x}, which is"
    line = done + 1 + len(re.findall(r"\r\n?|\n", before))
    return DataError(
        f"line {line} has {fault} not {encoding} text. Save the file as CSV in UTF-8, or "
        f"{ENCODING} to name its encoding: utf-16 if its first byte is 0xff or 0xfe, and "
        f"otherwise often cp1252. {NOT_CSV}"
    )


def read_records(lines: Iterable[Line], separator: str, options: FileOptions) -> Iterator[Record]:
    """The records that have something in them. A quoted cell may go on over several lines."""
    lines = iter(lines)
    quoted, quotes = _QuotedReader(lines, separator, options), options.quotes
    for number, text in lines:
        # `split` is much faster than the csv module, and the same where there is no quote.
        cells = quoted.read(number, text) if quotes and '"' in text else text.split(separator)
        if cells[0].isalnum() or trim("".join(cells)):
            yield number, cells


def trim(text: str) -> str:
    """A cell without its padding."""
    return text.strip(_PADDING)


# White space, the zero-width space of web pages, and what fixed-width and DOS programs fill with.
_PADDING = "".join(filter(str.isspace, map(chr, range(0x3001)))) + "\u200b\0\x1a"


class _QuotedReader:
    """The csv module's reader, started on one line and taking more as its quotes require."""

    def __init__(self, lines: Iterator[Line], separator: str, options: FileOptions) -> None:
        self._lines, self._separator, self._keep_rows = lines, separator, options.keep_rows
        self._taken: list[str] = []  # the lines of the record in hand
        self._first = True  # whether the reader has yet to be fed the first of them
        self._reader = csv.reader(
            self._feed(), delimiter=separator, skipinitialspace=separator != " ", strict=True
        )
        mark = re.escape(separator)
        pad = rf"(?:(?!{mark})\s)*+"
        self._padded = re.compile(rf'(^|{mark}){pad}("(?:[^"]|"")*+"){pad}(?={mark}|$)')

    def read(self, number: int, text: str) -> list[str]:
        padded = '" ' in text or ("\t" in text and self._separator != "\t")
        self._taken[:] = [self._padded.sub(r"\1\2", text) if padded else text]
        self._first = True
        try:
            cells = next(self._reader)
        except csv.Error:
            raise DataError(
                f"line {number} has a quote that is not closed at the end of its cell, or not "
                f"within {csv.field_size_limit():,} characters: {short_repr(text)}. Close it, and "
                f"double any quote inside a cell; or, if quotes are ordinary text, {NO_QUOTES}"
            ) from None
        if len(self._taken) > 1 and not self._keep_rows:
            self._refuse_swallowed_rows(number, len(cells))
        return cells

    def _feed(self) -> Iterator[str]:
        while True:
            if self._first:
                self._first = False
            elif line := next(self._lines, None):
                self._taken.append(line[1])
            else:
                return
            yield self._taken[-1] + "\n"

    def _refuse_swallowed_rows(self, number: int, width: int) -> None:
        """Two stray quotes in one column make the rows between them one well-formed cell."""
        widths = {text.count(self._separator) + 1 for text in self._taken if text}
        if width > 1 and widths == {width}:
            raise DataError(
                f"line {number} opens a quote that runs on for {len(self._taken)} lines, each of "
                f"which looks like a row: {short_repr(self._taken[0])}. If they are rows, remove "
                f"the quotes or {NO_QUOTES}; if they are one cell, {KEEP_ROWS}"
            )
