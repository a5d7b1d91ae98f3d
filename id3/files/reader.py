"""A file as a source: whole, from `read_csv`, or a part at a time."""

import io
import os
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import nullcontext
from functools import partial
from itertools import chain
from typing import IO, Any, cast, final

import attrs
import numpy as np

from id3.data.notices import Notice, warn
from id3.data.roles import Roles, label_misused
from id3.data.source import Source, SourceTable
from id3.data.table import Column, DataTable, coded
from id3.errors import ColumnError, DataError, DataTypeError
from id3.files.formats import check_file, opened
from id3.files.infer import columns_to_learn, infer_feature, infer_label, kept_markers
from id3.files.layout import Layout, declared_layout
from id3.files.match import (
    columns_for_tree,
    known_feature,
    known_label,
    layout_for_tree,
    ordered_feature,
    sheet_for_tree,
)
from id3.files.names import find_name
from id3.files.notation import Mark
from id3.files.options import KEEP_ROWS, LABEL, SKIP_UNLABELLED, FileOptions
from id3.files.recall import file_info, recall_cells, trained_file
from id3.files.row_checks import check_footnote
from id3.files.sheet import Sheet
from id3.files.values import as_text, as_weights, plain_numbers
from id3.tree.features import tested_domains
from id3.tree.nodes import Tree
from id3.tree.schema import NO_INFO, ColumnInfo, DateOrder
from id3.wording import format_quantity, short_repr

_CELLS_AT_ONCE = 1 << 19


@final
@attrs.frozen(eq=False, repr=False)
class CsvFile(Source):
    """The contents of a file. Pass it wherever rows are taken.

    It is parsed only then: `fit` infers its notation and types, while `predict_many` and `evaluate`
    read it as the tree's. `len` gives the number of rows.
    """

    _contents: bytes
    _options: FileOptions
    _parsed: dict[str | None, Sheet] = attrs.field(factory=dict, init=False)

    @property
    def names(self) -> tuple[str, ...]:
        """The columns' names, in order."""
        return self._sheet(None).layout.names

    @property
    def notices(self) -> tuple[str, ...]:
        """What is not taken as it stands: title rows, decimal commas and merged spellings."""
        sheet = self._sheet(None)
        notices = _layout_notices(sheet.layout, None)
        for at in range(len(self.names) if sheet.stored is None else 0):
            if not plain_numbers(sheet, at, codes_too=True):
                notices += as_text(sheet.cells(at), sheet.layout.keep_case)[1]
        return tuple(notice.message for notice in notices)

    def read(self, roles: Roles, tree: Tree[Any] | None) -> SourceTable:
        """The typed table that id3's own functions work on."""
        sheet = self._sheet(tree)
        if tree is not None:
            sheet = sheet_for_tree(sheet, layout_for_tree(sheet.layout, roles, tree), roles, tree)
        return _typed(sheet, roles, tree)

    def _sheet(self, tree: Tree[Any] | None) -> Sheet:
        """All the rows. They are parsed again only for a tree that lays them out otherwise."""
        key, parsed = None if tree is None else trained_file(tree).encoding, self._parsed
        if tree is not None or key not in parsed:
            with opened(io.BytesIO(self._contents), self._options, tree, None) as (layout, sheets):
                earlier = filter(None, [parsed.get(key), parsed.get(None)])
                sheet = next(chain((each for each in earlier if each.layout == layout), sheets))
            parsed[key] = sheet
            return sheet
        return parsed[key]

    def __reduce__(self) -> tuple[Any, ...]:
        return CsvFile, (self._contents, self._options)

    def __len__(self) -> int:
        return len(self._sheet(None).lines)

    def __repr__(self) -> str:
        try:
            return f"<CsvFile of {format_quantity(len(self), 'row')}: {short_repr(self.names)}>"
        except DataError:
            return f"<CsvFile of {format_quantity(len(self._contents), 'byte')}>"


def read_csv(
    path: str | os.PathLike[str] | IO[bytes],
    *,
    encoding: str | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    date_order: DateOrder | None = None,
    header: bool | None = None,
    names: Sequence[str] | None = None,
    quotes: bool | None = None,
    missing: Iterable[str] = (),
    keep_case: bool | None = None,
    skip_lines: Collection[int] = (),
    skip_unlabelled: bool = False,
    keep_rows: bool = False,
    sheet: str | None = None,
) -> CsvFile:
    """Read a table from text, ARFF, Parquet or .xlsx: a path, or a file opened in binary mode.

    The `separator`, the `decimal` mark, the `date_order` and the `header` are found in the file
    unless given. Where a file could be read in two ways, the error names the line and the option
    that settles it. `names` names the columns of a file without a header, `missing` adds markers
    for a missing cell, and `skip_lines` counts lines from 1. A tree remembers how its training file
    was read, so a file that is read for it needs no option again.

    >>> import io, id3
    >>> file = read_csv(io.BytesIO(b"outlook;play\\nsunny;no\\novercast;yes\\n"))
    >>> id3.predict(id3.fit(file), {"outlook": "overcast"})
    'yes'
    """
    options = FileOptions(
        encoding=encoding,
        separator=separator,
        decimal=cast("Mark | None", decimal),
        date_order=date_order,
        header=header,
        names=names,
        quotes=quotes,
        missing=missing,
        keep_case=keep_case,
        skip_lines=skip_lines,
        skip_unlabelled=skip_unlabelled,
        keep_rows=keep_rows,
        sheet=sheet,
    )
    is_path = isinstance(path, str | os.PathLike)
    if not is_path and (isinstance(path, io.TextIOBase) or not hasattr(path, "read")):
        raise DataTypeError(
            f'read_csv takes a path, or a file opened with mode "rb", but got {short_repr(path)}'
        )
    with open(path, "rb") if isinstance(path, str | os.PathLike) else nullcontext(path) as file:
        contents = b"".join(iter(partial(file.read, 1 << 22), b""))
    check_file(io.BytesIO(contents), options)
    return CsvFile(contents, options)


@attrs.frozen(eq=False)
class FilePart(Source):
    """Some of a file's rows. Its `sheet` has their lines, and their cells as they were typed."""

    sheet: Sheet

    def read(self, roles: Roles, tree: Tree[Any] | None) -> SourceTable:
        return _typed(self.sheet, roles, tree)


def read_parts(
    file: IO[bytes], tree: Tree[Any], cells: int = _CELLS_AT_ONCE, **options: Any
) -> Iterator[FilePart]:
    """A file of any length in bounded memory, for a tree, with the options of `read_csv`.

    The tree reads each part as it would read those rows of the whole file. Notices may come again
    in later parts, and the last part may be empty.
    """
    with opened(file, FileOptions(**options), tree, cells) as (found, sheets):
        layout = layout_for_tree(found, Roles(), tree)
        for sheet in sheets:
            yield FilePart(sheet_for_tree(sheet, layout, Roles(), tree))


def read_cell(text: str, name: str, tree: Tree[Any], **options: Any) -> object:
    """One cell of a feature that a tree tests, read as if it stood alone in a file."""
    known, trained = tested_domains(tree)[name], trained_file(tree)
    layout = declared_layout("text", 0, [name], [(0, [text])], FileOptions(**options))
    layout = attrs.evolve(layout, separator=trained.separator or ",")
    layout = recall_cells(layout, {0: known}, trained)
    sheet = Sheet(layout, np.zeros(1, np.int64), (coded([text]),))
    column, notices = known_feature(sheet, 0, known)
    warn(notices)
    return column.cell(0)


def _layout_notices(layout: Layout, tree: Tree[Any] | None) -> list[Notice]:
    notices = list(layout.notices)
    if layout.notation.mark == "," and "," not in (
        layout.options.decimal,
        trained_file(tree).decimal,
    ):
        notices.append(Notice("decimal", None, "numbers are read with a decimal comma"))
    return notices


def _typed(sheet: Sheet, roles: Roles, tree: Tree[Any] | None) -> SourceTable:
    """A sheet's text as values: the label first, as rows without one may be left out."""
    if tree is None:
        names, label_at, notices = columns_to_learn(sheet, roles)
    else:
        (names, label_at), notices = columns_for_tree(sheet, roles, tree), []
    columns: dict[int, Column] = {}
    infos: dict[str, ColumnInfo] = {}
    if label_at is not None:
        read_label = infer_label if tree is None else partial(known_label, tree)
        sheet, columns[label_at], said = _labelled(sheet, label_at, read_label)
        notices += said
    known = {} if tree is None else tested_domains(tree)
    for at, name in names.items():
        if at == label_at:
            continue
        if name in known:
            columns[at], said = known_feature(sheet, at, known[name])
        elif name in roles.orders:
            columns[at], said = ordered_feature(sheet, at, roles.orders[name])
        else:
            columns[at], infos[name], said = infer_feature(sheet, at, roles.kind_of(name))
        notices += said
    label = None if label_at is None else names[label_at]
    if tree is None:
        used = {at: each for at, each in columns.items() if roles.kind_of(names[at]) != "ignore"}
        notices += kept_markers(sheet, used, label)
    weights = {role: _weights(sheet, name, label_at) for role, name in roles.weight_columns.items()}
    order = sorted(names)
    table = DataTable(
        tuple(names[at] for at in order), [columns[at] for at in order], len(sheet.lines)
    )
    infos = {name: info for name, info in infos.items() if info != NO_INFO}
    notices = _layout_notices(sheet.layout, tree) + notices
    return SourceTable(table, label, weights, tuple(notices), file_info(sheet.layout), infos)


def _weights(sheet: Sheet, name: str, label_at: int | None) -> Column:
    if (at := find_name(name, sheet.layout.names)) == label_at:
        raise label_misused(name)
    return as_weights(sheet, at)


def _labelled(
    sheet: Sheet, at: int, read: Callable[[Sheet, int], tuple[Column, list[Notice]]]
) -> tuple[Sheet, Column, list[Notice]]:
    """The rows that have a label, and their labels. Any other row is an error, unless skipped."""
    if at == 0:
        check_footnote(sheet)
    column, notices = read(sheet, at)
    if not (unlabelled := column.gaps()).any():
        return sheet, column, notices
    cells, count, row = sheet.cells(at), int(unlabelled.sum()), unlabelled.argmax()
    line, text = cells.lines[row], cells.texts[cells.codes[row]]
    if unlabelled.all():
        raise ColumnError(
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
