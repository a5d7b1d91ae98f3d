"""CSV text that is safe to open in a spreadsheet."""

import re
from collections.abc import Sequence

import numpy as np

from id3.data.table import CodedColumn, coded
from id3.files.layout import Layout
from id3.tree.schema import fresh_name

_FORMULA_SIGNS = r"=+\-@\uff1d\uff0b\uff0d\uff20"
_FORMULA = re.compile(rf"\s*[{_FORMULA_SIGNS}]")
_INERT = re.compile(  # a signed number, or signs alone: nothing that could call anything
    r"\s*(?:[+-](?:[.,]?\d(?:[.,' \u00a0]?\d)*+\.?(?:e[+-]?\d+)?%?|inf|infinity)|[-+=@/<>]+)\s*",
    re.I,
)
_PLAIN_NUMBERS = re.compile(r"(?:(?:-?\d[\d.]*+(?:e[+-]?\d++)?)?,)*+")


def csv_header(layout: Layout, added: Sequence[str], separator: str, *, own: bool) -> str:
    """The `added` names, perhaps after a file's `own`; nothing if its columns have no names."""
    if not (layout.header_line or layout.options.names):
        return ""
    names = layout.names if own else ()
    texts = ["" if at in layout.unnamed else name for at, name in enumerate(names)]
    texts += [fresh_name(name, set(names)) for name in added]
    return csv_lines([coded([text]) for text in texts], separator)


def csv_lines(columns: Sequence[CodedColumn], separator: str) -> str:
    """The rows of these columns of text, each with its line end."""
    cells = (
        np.array(_written(column.values, separator), object)[column.codes].tolist()
        for column in columns
    )
    return "\n".join([*map(separator.join, zip(*cells, strict=True)), ""])


def _written(texts: Sequence[str], separator: str) -> Sequence[str]:
    joined = ",".join([*texts, ""])
    apart = joined.count(",") == len(texts) and (separator == "," or separator not in joined)
    if apart and _PLAIN_NUMBERS.fullmatch(joined):
        return texts
    # A spreadsheet may split at another separator than ours, so those get quotes too.
    needs_quotes = re.compile(rf'["\t\n\r;{re.escape(separator)}]|,(?!\d)').search
    safe = (f"'{t}" if _FORMULA.match(t) and not _INERT.fullmatch(t) else t for t in texts)
    return ['"{}"'.format(t.replace('"', '""')) if needs_quotes(t) else t for t in safe]
