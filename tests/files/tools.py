"""Small steps that the tests of files share."""

import io
import zipfile

import openpyxl
import pyarrow as pa
import pyarrow.parquet
import pytest

import id3
from id3.data.roles import Roles
from id3.tree.values import normalise_cell
from tests.samples import ROOT

CASES = ROOT / "tests" / "files" / "cases"
LOANS_CSV = ROOT / "docs" / "examples" / "loans.csv"
LOANS = LOANS_CSV.read_text(encoding="utf-8")


def read(content, **options):
    """`read_csv` on text or bytes."""
    data = content.encode() if isinstance(content, str) else content
    return id3.read_csv(io.BytesIO(data), **options)


def columns(table):
    """A table's cells as built-in values, by column name."""
    return {
        name: [normalise_cell(column.cell(row)) for row in range(table.length)]
        for name, column in zip(table.names, table.columns, strict=True)
    }


def cells(content, tree=None, *, kinds=None, **options):
    """The cells of a file, as inferred or as a tree reads them."""
    return columns(read(content, **options).read(Roles(kinds=kinds), tree).table)


def one_column(texts, separator=";"):
    """A file with these texts as its column x, beside a label y."""
    quoted = (f'"{text}"' if separator in text else text for text in texts)
    rows = (f"{text}{separator}{'pq'[at % 2]}\n" for at, text in enumerate(quoted))
    return f"x{separator}y\n{''.join(rows)}"


def refusal(content, *, kinds=None, **options):
    """The message with which learning from a file is refused."""
    with pytest.raises(id3.DataError) as raised:
        id3.fit(read(content, **options), kinds=kinds)
    return str(raised.value)


def as_parquet(rows, **options):
    """A header and rows, or an Arrow table, as the bytes of a Parquet file."""
    if not isinstance(rows, pa.Table):
        rows = pa.table({name: cells for name, *cells in zip(*rows, strict=True)})
    file = io.BytesIO()
    pa.parquet.write_table(rows, file, **options)
    return file.getvalue()


def as_workbook(rows, formats=None, **other_sheets):
    """Rows as the bytes of a workbook. `formats` has the number formats of columns, by letter."""
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    for letter, code in (formats or {}).items():
        for cell in book.active[letter]:
            cell.number_format = code
    for title, others in other_sheets.items():
        sheet = book.create_sheet(title)
        for row in others:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def rezipped(archive, change):
    """An archive whose members are what `change` makes of their names and contents."""
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(archive)) as old, zipfile.ZipFile(file, "w") as new:
        for name in old.namelist():
            new.writestr(name, change(name, old.read(name)))
    return file.getvalue()
