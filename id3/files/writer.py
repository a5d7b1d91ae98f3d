"""CSV text that is safe to open in a spreadsheet."""

import re
from collections.abc import Sequence

import numpy as np

from id3.data.table import CodedColumn, coded
from id3.files.layout import Layout
from id3.files.spelling import is_formula
from id3.tree.schema import fresh_name

_PLAIN_NUMBERS = re.compile(r"(?:(?:-?\d[\d.]*+(?:e[+-]?\d++)?)?,)*+")


def csv_header(layout: Layout, added: Sequence[str], *, own: bool) -> list[CodedColumn]:
    """The `added` names, perhaps after a file's `own`; nothing if its columns have no names."""
    if not (layout.header_line or layout.options.names):
        return []
    names = layout.names if own else ()
    texts = ["" if at in layout.unnamed else name for at, name in enumerate(names)]
    texts += [fresh_name(name, set(names)) for name in added]
    return [coded([text]) for text in texts]


def csv_lines(columns: Sequence[CodedColumn], separator: str, *, guard: bool) -> list[str]:
    """The rows of these columns of text. To `guard` a formula is to put an apostrophe before it."""
    cells = (
        np.array(_written(column.values, separator, guard), object)[column.codes].tolist()
        for column in columns
    )
    return list(map(separator.join, zip(*cells, strict=True)))


def _written(texts: Sequence[str], separator: str, guard: bool) -> Sequence[str]:
    joined = ",".join([*texts, ""])
    apart = joined.count(",") == len(texts) and (separator == "," or separator not in joined)
    if apart and separator != " " and _PLAIN_NUMBERS.fullmatch(joined):
        return texts
    # A spreadsheet may split at another separator than ours, so those get quotes too.
    blank = "|^$" if separator == " " else ""
    needs_quotes = re.compile(rf"""["\t\n\r;{re.escape(separator)}]|,(?!\d)|'\s*${blank}""").search
    safe = (f"'{text}" if guard and is_formula(text) else text for text in texts)
    return ['"{}"'.format(t.replace('"', '""')) if needs_quotes(t) else t for t in safe]
