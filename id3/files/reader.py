"""`read_csv`, and the file that it gives."""

import io
import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import nullcontext
from typing import IO, Any, final

import attrs

from id3.data.table import DataTable, Kinds, Source
from id3.errors import DataTypeError
from id3.files.options import FileOptions
from id3.files.reading import read_for_tree, read_to_learn
from id3.files.sheet import Sheet, read_sheet
from id3.files.values import as_text, plain_numbers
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
        return tuple(notices)

    def table(
        self,
        tree: Tree[Any] | None,
        *,
        labelled: bool = False,
        label: str | None = None,
        kinds: Kinds | None = None,
    ) -> DataTable:
        """The encoded table that id3's own functions work on."""
        if tree is not None:
            return read_for_tree(self._sheet, tree, labelled, label).table
        by_name, others = (kinds, None) if isinstance(kinds, Mapping) else ({}, kinds)
        return read_to_learn(self._sheet, labelled, label, by_name, others).table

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
