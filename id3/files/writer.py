"""CSV text that is safe to open in a spreadsheet."""

import re
from collections.abc import Sequence

import numpy as np

from id3.data.table import Coded

_FORMULA_SIGNS = r"=+\-@\uff1d\uff0b\uff0d\uff20"
_FORMULA = re.compile(rf"\s*[{_FORMULA_SIGNS}]")
_INERT = re.compile(  # a signed number, or signs alone: nothing that could call anything
    r"\s*(?:[+-](?:[.,]?\d(?:[.,' \u00a0]?\d)*+\.?(?:e[+-]?\d+)?%?|inf|infinity)|[-+=@/<>]+)\s*",
    re.I,
)
_PLAIN_NUMBERS = re.compile(r"(?:(?:-?\d[\d.]*+(?:e[+-]?\d++)?)?,)*+")


def csv_lines(columns: Sequence[Coded], separator: str) -> str:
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
