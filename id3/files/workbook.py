"""A sheet of an .xlsx workbook, as the records of the text file that it would be saved as."""

import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, time
from decimal import Decimal
from functools import lru_cache
from itertools import chain, islice
from typing import IO, Any

import attrs

from id3.errors import DataError, ID3Error, OptionError, missing_extra
from id3.files.layout import SAMPLE_ROWS, Layout, find_layout, first_records
from id3.files.names import find_names
from id3.files.notation import CURRENCY, StoredNumber
from id3.files.options import SHEET, FileOptions, skipping
from id3.files.recall import recall_header
from id3.files.records import Record, trim
from id3.tree.nodes import Tree
from id3.wording import format_list, short_repr

_MOST_BYTES = 1 << 30  # unpacked
_MOST_CELLS = 50_000_000  # with the blank ones to the left of a row's last
_MOST_ROWS = 1 << 20  # as many as a spreadsheet has
_ROWS_AT_ONCE = 100


class _Formula(str):
    """Stands for a cell that no spreadsheet has worked out."""

    __slots__ = ()


def open_worksheet(file: IO[bytes], options: FileOptions) -> Any:
    """The sheet that the user names, or the only one that holds a table."""
    with _reading():
        archive = zipfile.ZipFile(file)
    members = archive.infolist()  # none is ever unpacked past its stated size
    index = [member for member in members if member.filename.endswith("workbook.xml")]
    if not index:
        raise DataError(
            "the file is a zip archive, but no .xlsx workbook; unpack it, or save it as .xlsx or "
            "CSV"
        )
    options.refuse("a workbook", "encoding", "separator", "quotes")
    if (size := sum(member.file_size for member in members)) > _MOST_BYTES:
        raise _too_large(f"unpacks to {size:,} bytes, and the limit is {_MOST_BYTES:,}")
    try:
        import openpyxl
    except ImportError:
        raise missing_extra("Reading a workbook", "xlsx") from None
    with _reading():
        # Libraries write formulas with a blank or 0 for a value, and ask for them to be worked out.
        worked_out = not re.search(rb'fullCalcOnLoad="(1|true)"', archive.read(index[0]))
        book = openpyxl.load_workbook(file, read_only=True, data_only=worked_out, keep_links=False)
        sheets = {sheet.title: sheet for sheet in book.worksheets}
    names = list(sheets)
    if options.sheet is not None:
        if not (found := find_names([options.sheet], names)):
            raise OptionError(
                f"there is no sheet {short_repr(options.sheet)}; the workbook has "
                f"{format_list(names)}"
            )
        return sheets[names[found[options.sheet]]]
    shown = {
        name: _fullness(each) for name, each in sheets.items() if each.sheet_state == "visible"
    }
    full = [name for name in shown if shown[name] == max(*shown.values(), 1)]
    if not full:
        raise DataError("the workbook is empty; it needs a header and some rows")
    if len(full) > 1:
        raise DataError(
            f"the workbook has several sheets of data: {format_list(full)}. To name one, {SHEET}"
        )
    return sheets[full[0]]


def _fullness(sheet: Any) -> int:
    """0 for a blank sheet, 1 for notes or a single column, and 2 for a wider table."""
    filled = [sum(map(bool, cells)) for _, cells in islice(_records(sheet), _ROWS_AT_ONCE)]
    return 2 if sum(count > 1 for count in filled) > 1 else int(any(filled))


def worksheet_layout(
    sheet: Any, options: FileOptions, tree: Tree[Any] | None
) -> tuple[Layout, Iterator[Record]]:
    """A sheet's layout, and its records below the header. A row's number is its line."""
    records = (
        _with_values(*record) for record in _records(sheet) if record[0] not in options.skip_lines
    )
    head = first_records(records, SAMPLE_ROWS)
    width = max(len(cells) for _, cells in head)

    def padded(record: Record) -> Record:
        return record[0], record[1] + [""] * (width - len(record[1]))

    head = list(map(padded, head))
    layout, rows = find_layout(head, ",", recall_header(head, options, tree))
    return attrs.evolve(layout, format="workbook"), chain(rows, map(padded, records))


def _with_values(line: int, cells: list[str]) -> Record:
    if _Formula in map(type, cells):
        raise DataError(
            f"line {line} has a formula whose value the workbook does not hold. Open the file in a "
            f"spreadsheet and save it again, or {skipping(line)}"
        )
    return line, cells


def _records(sheet: Any) -> Iterator[Record]:
    sheet.reset_dimensions()  # programs misstate them
    rows, cells, widest = enumerate(sheet.iter_rows(), 1), 0, 0
    while True:
        with _reading():
            records = [(line, list(map(_text, row))) for line, row in islice(rows, _ROWS_AT_ONCE)]
        if not records:
            return
        for line, texts in records:
            stored = len(texts)
            while texts and not trim(texts[-1]):
                texts.pop()
            widest = max(widest, len(texts))
            cells += max(stored, widest if texts else 0)
            if cells > _MOST_CELLS or line > _MOST_ROWS:
                raise _too_large(f"has over {_MOST_CELLS:,} cells or {_MOST_ROWS:,} rows")
            yield line, texts or [""]


def _text(cell: Any) -> str:
    """A cell as a spreadsheet shows it, but with every digit, and with dates as ISO has them."""
    value = cell.value
    if cell.data_type == "f":
        return _Formula("=")
    if value is None or type(value) is str:
        return value or ""
    if type(value) is bool:
        return str(value).upper()
    if type(value) in (int, float):
        unit, scaled, digits = _number_format(cell.number_format)
        if unit == "%":
            return StoredNumber(f"{Decimal(repr(value)).scaleb(2 * scaled):f}%")
        return StoredNumber(unit + repr(value).removesuffix(".0").zfill(digits))
    return str(value.date() if isinstance(value, datetime) and value.time() == time() else value)


@lru_cache(maxsize=256)
def _number_format(code: str) -> tuple[str, bool, int]:
    """A format's unit, whether it shows a hundred times the number, and how far zeros pad it."""
    shown = re.sub(r"\[\$([^-\]]*)[^\]]*\]|\[[^\]]*\]|[_*].", r"\1", code.split(";")[0])
    scaled = "%" in re.sub(r'"[^"]*"|\\.', "", shown)
    unit = re.search(f"%|{CURRENCY}", shown.replace("\\", ""))
    return unit[0] if unit else "", scaled, len(shown) if set(shown) == {"0"} else 0


@contextmanager
def _reading() -> Iterator[None]:
    """Take any failure of the library as damage, and hide its remarks on styles and extensions."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except (ID3Error, MemoryError):
        raise
    except Exception as error:
        raise DataError(
            f"the workbook is damaged: {short_repr(str(error))}; save it again"
        ) from None


def _too_large(fault: str) -> DataError:
    return DataError(f"the workbook {fault}; save its table as CSV or Parquet")
