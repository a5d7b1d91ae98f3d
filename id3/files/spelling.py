"""Which texts are spellings of one value."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from unicodedata import normalize

from id3.files.names import unique_by_key
from id3.files.records import trim

_WORD = re.compile(r"[^\W\d_]{3}|^[Nn][Oo]$")
_FORMULA_SIGNS = r"=+\-@\uff1d\uff0b\uff0d\uff20"
_FORMULA = re.compile(rf"\s*[{_FORMULA_SIGNS}]")
_INERT = re.compile(  # a signed number, or signs alone: nothing that could call anything
    r"\s*(?:[+-](?:[.,]?\d(?:[.,' \u00a0]?\d)*+\.?(?:e[+-]?\d+)?%?|inf|infinity)|[-+=@/<>]+)\s*",
    re.I,
)


def is_formula(text: str) -> bool:
    """Whether a spreadsheet would run a cell, unless an apostrophe before it guards it."""
    return bool(_FORMULA.match(text)) and not _INERT.fullmatch(text)


def clean(text: str) -> str:
    """A cell without padding or a formula's guard, and with one form of accents and line ends."""
    text = normalize("NFC", trim(text))
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return trim(text[1:]) if "'" in text and text[0] == "'" and is_formula(text[1:]) else text


def aliases(known: str) -> tuple[str, str]:
    """The cleaned cells that a tree's text is found in: a file's reader drops single quotes too."""
    quoted = len(known) > 2 and known[0] == known[-1] == "'"
    return clean(known) or known, clean(known[1:-1] if quoted else known) or known


def value_key(text: str, keep_case: bool) -> str:
    """What spellings of one value share. Case counts in short codes, such as `a` and `Aa`."""
    text = " ".join(normalize("NFKC", text).split())
    return text if keep_case or not _WORD.search(text) else text.casefold()


def commonest_spellings(counts: Mapping[str, int], keep_case: bool) -> dict[str, str]:
    """For each spelling that gives way, the commonest of its value; in a tie, lower case wins."""
    spellings: defaultdict[str, list[str]] = defaultdict(list)
    for text in counts:
        spellings[value_key(text, keep_case)].append(text)
    winners: dict[str, str] = {}
    for rivals in spellings.values():
        if len(rivals) > 1:
            winner = max(rivals, key=lambda t: (counts[t], t == value_key(t, keep_case=True), t))
            winners.update((text, winner) for text in rivals if text != winner)
    return winners


def known_spellings(known: Iterable[str], keep_case: bool) -> tuple[dict[str, str], bool]:
    """A tree's values by their keys, and whether those keys keep case.

    A tree that holds two values which differ only in case was trained with case kept, so its
    column is not folded. A key that two values still share stands for neither.
    """
    known = set(known)
    cased = {value_key(text, keep_case=True) for text in known}
    keep_case = keep_case or len({value_key(text, keep_case=False) for text in known}) < len(cased)
    return unique_by_key((value_key(text, keep_case), text) for text in known), keep_case
