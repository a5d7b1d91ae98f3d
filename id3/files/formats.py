"""Which format a file has, by its first bytes, and its rows as sheets whatever that is."""

import codecs
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain
from typing import IO, Any

import attrs

from id3.errors import DataError
from id3.files.delimited import text_layout
from id3.files.layout import Layout
from id3.files.options import FileOptions
from id3.files.parquet import open_parquet, parquet_layout, parquet_sheets
from id3.files.sheet import Sheet, record_sheets
from id3.files.workbook import open_worksheet, worksheet_layout
from id3.tree.nodes import Tree

_BLOCK = 1 << 16
_PARQUET = re.compile(rb"PAR1[\0-\x08\x0e-\x1f]")  # a header may start with PAR1, too
_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_MARKS = codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE


def check_file(file: IO[bytes], options: FileOptions) -> None:
    """Raise the errors that do not depend on what a file is read for."""
    start = file.read(8)
    if _PARQUET.match(start):
        open_parquet(file, options)
    elif start.startswith(_ZIP):
        open_worksheet(file, options)
    else:
        _check_text(start, options)


@contextmanager
def opened(
    file: IO[bytes], options: FileOptions, tree: Tree[Any] | None, cells: int | None
) -> Iterator[tuple[Layout, Iterator[Sheet]]]:
    """A file's layout, and its rows: about so many cells at a time, or else as one sheet."""
    start = file.read(_BLOCK)
    if _PARQUET.match(start):
        with _seekable(file, start) as whole:
            parquet = open_parquet(whole, options)
            layout = parquet_layout(parquet, options)
            yield layout, parquet_sheets(parquet, layout, cells)
    elif start.startswith(_ZIP):
        with _seekable(file, start) as whole:
            layout, records = worksheet_layout(open_worksheet(whole, options), options, tree)
            yield layout, record_sheets(layout, records, cells)
    else:
        _check_text(start, options)
        blocks = filter(None, chain([start], iter(partial(file.read, _BLOCK), b"")))
        layout, records = text_layout(blocks, options, tree)
        layout = attrs.evolve(layout, byte_order_mark=start.startswith(_MARKS))
        yield layout, record_sheets(layout, records, cells)


def _check_text(start: bytes, options: FileOptions) -> None:
    if start.startswith(_OLD_OFFICE):
        raise DataError(
            "the file is an .xls workbook, or has a password; save it as .xlsx or CSV, without one"
        )
    options.refuse("a text file", "sheet")


@contextmanager
def _seekable(file: IO[bytes], start: bytes) -> Iterator[IO[bytes]]:
    """A file that can be read from its end, where these formats keep their index."""
    if file.seekable() and file.tell() == len(start):
        yield file
        return
    with tempfile.TemporaryFile() as copy:
        copy.write(start)
        shutil.copyfileobj(file, copy)
        yield copy
