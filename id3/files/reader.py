"""A delimited file as a source: whole, from `read_csv`, or a part at a time."""

import io
import os
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import nullcontext
from functools import partial
from typing import IO, Any, final

import attrs
import numpy as np

from id3.data.roles import Roles, label_misused
from id3.data.source import Notice, Source, SourceTable, warn
from id3.data.table import CodedColumn, Column, DataTable, coded
from id3.errors import DataError, DataTypeError
from id3.files.infer import columns_to_learn, infer_feature, infer_label, kept_markers
from id3.files.layout import Layout, find_name
from id3.files.match import columns_for_tree, known_feature, known_label
from id3.files.notation import find_notation
from id3.files.options import KEEP_ROWS, LABEL, SKIP_UNLABELLED, FileOptions
from id3.files.records import trim
from id3.files.row_checks import check_footnote
from id3.files.sheet import Sheet, TextColumn, read_sheet, stream_sheets
from id3.files.values import as_text, as_weights, plain_numbers
from id3.tree.features import Domain, tested_domains
from id3.tree.nodes import Tree
from id3.wording import format_quantity, short_repr


@final
@attrs.frozen(eq=False, repr=False)
class CsvFile(Source):
    """The cells of a delimited file. Pass it wherever rows are taken.

    They stay text until then: `fit` infers their types, while `predict_many` and `evaluate` read
    them as the tree's. `len` gives the number of rows.
    """

    _sheet: Sheet

    @property
    def names(self) -> tuple[str, ...]:
        """The columns' names, in order."""
        return self._sheet.layout.names

    @property
    def notices(self) -> tuple[str, ...]:
        """What is not taken as it stands: title rows, decimal commas and merged spellings."""
        sheet = self._sheet
        notices = list(sheet.layout.notices)
        for at in range(len(self.names)):
            if not plain_numbers(sheet, at, codes_too=True):
                notices += as_text(sheet.cells(at), sheet.layout.options.keep_case)[1]
        return tuple(notice.message for notice in notices)

    def read(self, roles: Roles, tree: Tree[Any] | None) -> SourceTable:
        """The typed table that id3's own functions work on."""
        return _typed(self._sheet, roles, tree)

    def __len__(self) -> int:
        return len(self._sheet.lines)

    def __repr__(self) -> str:
        return f"<CsvFile of {format_quantity(len(self), 'row')}: {short_repr(self.names)}>"


def read_csv(
    path: str | os.PathLike[str] | IO[bytes],
    *,
    encoding: str = "utf-8",
    separator: str | None = None,
    decimal: str | None = None,
    header: bool | None = None,
    names: Sequence[str] | None = None,
    quotes: bool = True,
    missing: Iterable[str] = (),
    keep_case: bool = False,
    skip_lines: Collection[int] = (),
    skip_unlabelled: bool = False,
    keep_rows: bool = False,
) -> CsvFile:
    """Read a delimited text file, given its path or the file opened in binary mode.

    The `separator`, the `decimal` mark and the `header` are found in the file unless given. Where
    a file could be read in two ways, the error names the line and the option that settles it.
    `names` names the columns of a file without a header, `missing` adds markers for a missing
    cell, and `skip_lines` counts lines from 1.

    >>> import io, id3
    >>> file = read_csv(io.BytesIO(b"outlook;play\\nsunny;no\\novercast;yes\\n"))
    >>> id3.predict(id3.fit(file), {"outlook": "overcast"})
    'yes'
    """
    options = FileOptions(
        encoding=encoding,
        separator=separator,
        decimal=decimal,
        header=header,
        names=names,
        quotes=quotes,
        missing=missing,
        keep_case=keep_case,
        skip_lines=skip_lines,
        skip_unlabelled=skip_unlabelled,
        keep_rows=keep_rows,
    )
    is_path = isinstance(path, str | os.PathLike)
    if not is_path and (isinstance(path, io.TextIOBase) or not hasattr(path, "read")):
        raise DataTypeError(
            f'read_csv takes a path, or a file opened with mode "rb", but got {short_repr(path)}'
        )
    with open(path, "rb") if isinstance(path, str | os.PathLike) else nullcontext(path) as file:
        return CsvFile(read_sheet(file, options))


@attrs.frozen(eq=False)
class FilePart(Source):
    """Some of a file's rows. Its `sheet` has their lines, and their cells as they were typed."""

    sheet: Sheet

    def read(self, roles: Roles, tree: Tree[Any] | None) -> SourceTable:
        return _typed(self.sheet, roles, tree)


def read_parts(file: IO[bytes], **options: Any) -> Iterator[FilePart]:
    """A file of any length in bounded memory, with the options of `read_csv`.

    A tree reads each part as it would read those rows of the whole file. Notices may come again
    in later parts, and the last part may be empty.
    """
    return map(FilePart, stream_sheets(file, FileOptions(**options)))


def read_cell(text: str, known: Domain, **options: Any) -> object:
    """One cell of a tree's feature that stands in no file, read as if in a file with commas."""
    checked = FileOptions(**options)
    notation = find_notation([[trim(text)]], ",", checked.decimal)
    layout = Layout(checked, ",", notation, None, (known.name,), frozenset(), 1)
    column, notices = known_feature(
        Sheet(layout, np.zeros(1, np.int64), (coded([text]),)), 0, known
    )
    warn(notices)
    return column.cell(0)


def _typed(sheet: Sheet, roles: Roles, tree: Tree[Any] | None) -> SourceTable:
    """A sheet's text as values: the label first, as rows without one may be left out."""
    if tree is None:
        names, label_at, notices = columns_to_learn(sheet, roles)
    else:
        (names, label_at), notices = columns_for_tree(sheet, roles, tree), []
    columns: dict[int, Column] = {}
    if label_at is not None:
        read_label = infer_label if tree is None else partial(known_label, tree)
        sheet, columns[label_at], said = _labelled(sheet, label_at, read_label)
        notices += said
    known = {} if tree is None else tested_domains(tree)
    for at, name in names.items():
        if at != label_at:
            if name in known:
                columns[at], said = known_feature(sheet, at, known[name])
            else:
                columns[at], said = infer_feature(sheet, at, roles.kind_of(name))
            notices += said
    if tree is None:
        used = {at: each for at, each in columns.items() if roles.kind_of(names[at]) != "ignore"}
        notices += kept_markers(sheet, used, label_at)
    weights = {role: _weights(sheet, name, label_at) for role, name in roles.weight_columns.items()}
    order = sorted(names)
    table = DataTable(
        tuple(names[at] for at in order), [columns[at] for at in order], len(sheet.lines)
    )
    label = None if label_at is None else names[label_at]
    return SourceTable(table, label, weights, (*sheet.layout.notices, *notices))


def _weights(sheet: Sheet, name: str, label_at: int | None) -> Column:
    if (at := find_name(name, sheet.layout.names)) == label_at:
        raise label_misused(name)
    return as_weights(sheet, at)


def _labelled(
    sheet: Sheet, at: int, read: Callable[[TextColumn, Layout], tuple[CodedColumn, list[Notice]]]
) -> tuple[Sheet, CodedColumn, list[Notice]]:
    """The rows that have a label, and their labels. Any other row is an error, unless skipped."""
    if at == 0:
        check_footnote(sheet)
    cells = sheet.cells(at)
    column, notices = read(cells, sheet.layout)
    gaps = [text for text, value in zip(cells.texts, column.values, strict=True) if value is None]
    if not gaps:
        return sheet, column, notices
    unlabelled = cells.holding(gaps)
    count, (line, text) = cells.count(gaps), cells.first(gaps)
    if unlabelled.all():
        raise DataError(
            f"the label's column, {short_repr(cells.name)}, is empty; fill it in, or {LABEL} to "
            f"name another"
        )
    if not sheet.layout.options.skip_unlabelled:
        others = f", nor {'has' if count == 2 else 'have'} {count - 1:,} more" * (count > 1)
        raise DataError(
            f"line {line} has no label{others}: column {short_repr(cells.name)} "
            f"{f'holds {short_repr(text)}' if text else 'is blank'}. To leave out such rows, "
            f"{SKIP_UNLABELLED}; "
            + (f"to learn that as a class, {KEEP_ROWS}; " if text else "")
            + f"if the label is in another column, {LABEL}"
        )
    sheet, column, notices = _labelled(sheet.only(~unlabelled), at, read)
    message = f"skipped {format_quantity(count, 'row')} without a label"
    return sheet, column, [Notice("unlabelled", cells.name, message), *notices]
