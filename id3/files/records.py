"""Bytes into lines, and lines into records, in bounded memory."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain
from typing import TypeAlias

from id3.errors import DataError
from id3.files.options import ENCODING, KEEP_ROWS, NO_QUOTES, NOT_TEXT, FileOptions
from id3.wording import short_repr

Line: TypeAlias = tuple[int, str]  # its number, from 1, and its text with the line end
Record: TypeAlias = tuple[int, list[str]]  # the number of its first line, and its cells

_LONGEST_LINE = 1 << 24
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}


def read_lines(blocks: Iterable[bytes], options: FileOptions, trained: str) -> Iterator[Line]:
    """The lines of a file, whichever way they end, less those that the user skips.

    Unless the user names an encoding, a file that is not UTF-8 has the one that a tree was
    `trained` on.
    """
    encoding = options.encoding or trained
    lines = enumerate(chain.from_iterable(_split(blocks, encoding, not options.encoding)), 1)
    if options.skip_lines:
        return (line for line in lines if line[0] not in options.skip_lines)
    return lines


def _split(blocks: Iterable[bytes], encoding: str, may_be_utf_8: bool) -> Iterator[list[str]]:
    decoder = codecs.getincrementaldecoder(encoding)()
    blocks, done, rest = chain(blocks, [b""]), 0, ""
    for block in blocks:
        ended = not block
        if may_be_utf_8 and not (block.isascii() and "a".encode(encoding) == b"a"):
            more = next(blocks, b"")
            block, may_be_utf_8, ended = block + more, False, not more
            if _is_utf_8(block, ended):
                encoding, decoder = "utf-8", codecs.getincrementaldecoder("utf-8")()
        try:
            # Files that were joined end to end have a byte-order mark inside, too.
            text = decoder.decode(block, final=ended).replace("\ufeff", "")
        except UnicodeError as error:
            raise _undecodable(error, encoding, done, rest) from None
        rest += text
        if "\n" in text or "\r" in text or ended:
            # Windows doubles the CR of a program that writes its own.
            lines = io.StringIO(rest.replace("\r\r\n", "\r\n"), newline="").readlines()
            rest = lines.pop() if lines and not (ended or rest.endswith("\n")) else ""
            done += len(lines)
            yield lines
        if len(rest) > _LONGEST_LINE:
            raise DataError(
                f"line {done + 1} has over {_LONGEST_LINE:,} characters; is this a CSV file?"
            )


def _is_utf_8(block: bytes, ended: bool) -> bool:
    try:
        return "\0" not in codecs.getincrementaldecoder("utf-8")().decode(block, ended)
    except UnicodeError:
        return False


def _undecodable(error: UnicodeError, encoding: str, done: int, before: str) -> DataError:
    fault = "bytes that are"
    if isinstance(error, UnicodeDecodeError):
        before += error.object[: error.start].decode(error.encoding, "replace")
        fault = f"the byte 0x{error.object[error.start]:02x}, which is"
    line = done + 1 + len(re.findall(r"\r\r\n|\r\n?|\n", before))
    return DataError(
        f"line {line} has {fault} not {encoding} text. Save the file as CSV in UTF-8, or "
        f"{ENCODING} to name its encoding: utf-16 if its first byte is 0xff or 0xfe, and "
        f"otherwise often cp1252. {NOT_TEXT}"
    )


def read_records(
    lines: Iterable[Line], separator: str, options: FileOptions, *, aligned: bool = False
) -> Iterator[Record]:
    """The records of some lines. A cell in double quotes may go on over several of them.

    If the cells are `aligned`, any run of spaces is one separator.
    """
    lines = iter(lines)
    quoted, quotes = _QuotedReader(lines, separator, options, aligned), options.quotes is not False
    for number, text in lines:
        if aligned:
            text = re.sub(r"[ \t]+(?=[\r\n]*$)", "", text.lstrip(" \t"))
        if quotes and "'" in text and (cells := split_single_quoted(text, separator)):
            yield number, cells
        elif quotes and '"' in text:
            yield number, quoted.read(number, text)
        elif aligned:
            yield number, re.split(r"[ \t]+", text.rstrip("\r\n"))
        else:  # much faster than the csv module, and the same where there is no quote
            yield number, text.rstrip("\r\n").split(separator)


def split_single_quoted(text: str, separator: str, quotes: str = "'") -> list[str] | None:
    """The cells of a line as Weka writes it; None unless some are quoted, and all quotes close."""
    opening, cell = _single_quoted(separator, quotes)
    if not opening.search(text):
        return None
    text, cells, at = text.rstrip("\r\n") + separator, [], 0
    while found := cell.match(text, at):
        quote, inner, bare = found.groups()
        cells.append(_unescaped(inner, quote) if quote else bare)
        at = found.end()
    return cells if at == len(text) else None


@cache
def _single_quoted(separator: str, quotes: str) -> tuple[re.Pattern[str], re.Pattern[str]]:
    mark = re.escape(separator)
    pad = rf"(?:(?!{mark})[ \t])*+"
    quoted = rf"([{quotes}])((?:\\.|\1\1|(?!\1)[^\\])*+)\1{pad}"
    end = " +" if separator == " " else mark
    return (
        re.compile(rf"(?:^|{mark}){pad}[{quotes}]"),
        re.compile(rf"""{pad}(?:{quoted}|(?!['"])([^{mark}]*+)){end}"""),
    )


def _unescaped(text: str, quote: str) -> str:
    return re.sub(
        rf"""\\([nrt%'"\\])|{quote}{quote}""",
        lambda found: _ESCAPES.get(found[1], found[1] or quote),
        text,
    )


def trim(text: str) -> str:
    """A cell without its padding."""
    return text.strip(_PADDING)


def is_blank(cells: list[str]) -> bool:
    """Whether a record has nothing in it."""
    return not trim("".join(cells))


# White space, the zero-width space of web pages, and what fixed-width and DOS programs fill with.
_PADDING = "".join(filter(str.isspace, map(chr, range(0x3001)))) + "\u200b\0\x1a"


class _QuotedReader:
    """The csv module's reader, started on one line and taking more as its quotes require."""

    def __init__(
        self, lines: Iterator[Line], separator: str, options: FileOptions, aligned: bool
    ) -> None:
        self._lines, self._separator, self._keep_rows = lines, separator, options.keep_rows
        self._taken: list[str] = []  # the lines of the record in hand
        self._first = True  # whether the reader has yet to be fed the first of them
        padded = aligned or separator != " "
        self._reader = csv.reader(
            self._feed(), delimiter=separator, skipinitialspace=padded, strict=True
        )
        mark = re.escape(separator)
        pad = rf"(?:(?!{mark})[^\S\r\n])*+"
        self._padded = re.compile(rf'(^|{mark}){pad}("(?:[^"]|"")*+"){pad}(?={mark}|[\r\n]*$)')

    def read(self, number: int, text: str) -> list[str]:
        padded = '" ' in text or ("\t" in text and self._separator != "\t")
        self._taken[:] = [self._padded.sub(r"\1\2", text) if padded else text]
        self._first = True
        try:
            cells = next(self._reader)
        except csv.Error:
            shown = short_repr(text.rstrip("\r\n"))
            raise DataError(
                f"line {number} has a quote that is not closed at the end of its cell, or not "
                f"within {csv.field_size_limit():,} characters: {shown}. Close it, and "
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
            yield self._taken[-1]

    def _refuse_swallowed_rows(self, number: int, width: int) -> None:
        """Two stray quotes in one column make the rows between them one well-formed cell."""
        texts = [text.rstrip("\r\n") for text in self._taken]
        widths = {text.count(self._separator) + 1 for text in texts if text}
        if width > 1 and widths == {width}:
            raise DataError(
                f"line {number} opens a quote that runs on for {len(texts)} lines, each of "
                f"which looks like a row: {short_repr(texts[0])}. If they are rows, remove "
                f"the quotes or {NO_QUOTES}; if they are one cell, {KEEP_ROWS}"
            )
