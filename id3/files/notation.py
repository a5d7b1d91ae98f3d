"""Numbers as people write them: 1234.5, 1,234.5, 1.234,5, 1 234,5, 1'234.5, $12 and 12%."""

import re
from collections.abc import Iterable, Sequence
from typing import Literal, TypeAlias

import attrs
import numpy as np

from id3.arrays import Floats

Mark: TypeAlias = Literal[".", ","]

# What stands for "no value" among numbers. Among words, these are words.
_MARKERS = ("", "?", "-", "--", ".", "\u2013", "\u2014", "\\N", "NA", "N/A", "N.A.", "#N/A", "<NA>")
_WORDY_MARKERS = ("NaN", "Null", "None", "Nil", "Missing")
_AS_NAN = {
    spelling: "nan"
    for marker in _MARKERS + _WORDY_MARKERS
    for spelling in (marker, marker.lower(), marker.upper(), marker.title())
}
MARKERS = frozenset(_AS_NAN)

_TO_ASCII = {
    **{wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)},
    **str.maketrans("\u2212\u2019\u00a0\u2009\u202f", "-'   "),
}


def _pattern(point: str, other: str) -> re.Pattern[str]:
    thousands = rf"[1-9]\d{{0,2}}(?P<by>[{other} '])\d{{3}}(?:(?P=by)\d{{3}})*"
    lakhs = rf"[1-9]\d?(?:[{other}]\d\d)+[{other}]\d{{3}}"
    digits = rf"(?:\d++|{thousands}|{lakhs})(?:[{point}]\d*)?|[{point}]\d+"
    return re.compile(rf"[+-]?(?:(?:{digits})(?:e[+-]?\d+)?|inf|infinity)", re.I | re.A)


_PATTERNS: dict[Mark, re.Pattern[str]] = {".": _pattern(".", ","), ",": _pattern(",", ".")}
_AS_PYTHON = {".": str.maketrans("", "", ", '"), ",": str.maketrans(",", ".", ". '")}


CURRENCY = (
    r"[A-Z]{0,2}\$|[£¥\u20a0-\u20c0฿]|USD|EUR|GBP|JPY|CNY|CHF|CAD|AUD|NZD|INR|BRL|MXN|SEK|NOK|DKK|"
    r"PLN|CZK|HUF|ZAR|kr\.?|zł|Kč|円|元"
)
_FIGURE = r"[.,]?\d(?:[\d.,' ]*\d)?(?:e[+-]?\d+)?"
_AMOUNT = re.compile(
    rf"(?P<sign>[-+(]?)(?:(?P<before>{CURRENCY}) *(?P<inner>[-+(]?))?(?P<figure>{_FIGURE})"
    rf"(?(before)|\ ?(?P<after>%|{CURRENCY}))(?P<close>\)?)",
    re.A,
)


class StoredNumber(str):
    """The text of a number that a workbook stores as one: it has a point, in any notation."""

    __slots__ = ()


def typed_texts(texts: Iterable[str]) -> list[str]:
    """The texts that somebody wrote, and that so show a notation."""
    return [text for text in texts if type(text) is not StoredNumber]


def split_unit(text: str) -> tuple[str, str | None]:
    """An amount's signed figure, and its currency or `%`; other text as it is, and None.

    >>> split_unit("($1,200)"), split_unit("5,5 %"), split_unit("12 kg")
    (('-1,200', '$'), ('5,5', '%'), ('12 kg', None))
    """
    if not text.isascii():
        text = text.translate(_TO_ASCII)
    if found := _AMOUNT.fullmatch(text):
        signs = found["sign"] + (found["inner"] or "") + found["close"]
        if signs in ("", "+", "-", "()"):
            return signs.replace("()", "-") + found["figure"], found["before"] or found["after"]
    return text, None


def readings(text: str) -> dict[Mark, float]:
    """The number that trimmed text stands for under each decimal mark that allows it.

    >>> readings("1,234"), readings("1,5"), readings("12%"), readings("a")
    ({'.': 1234, ',': 1.234}, {',': 1.5}, {'.': 0.12, ',': 0.12}, {})
    """
    figure, unit = split_unit(text)
    return {
        mark: _number(figure.translate(_AS_PYTHON[mark]), unit)
        for mark, pattern in _PATTERNS.items()
        if pattern.fullmatch(figure)
    }


def _number(text: str, unit: str | None) -> float:
    if unit == "%":  # moving the point rounds once, so that 1.1% is the float 0.011
        return float(text) / 100 if "e" in text else float(f"{text}e-2")
    return int(text) if len(text) < 300 and text.lstrip("+-").isdigit() else float(text)


@attrs.frozen
class Notation:
    """A file's decimal mark, if it has one. Only a `proven` mark makes the other mean thousands."""

    mark: Mark | None
    proven: bool

    def read(self, text: str) -> tuple[float, ...]:
        """The numbers that trimmed text may be: none, one, or two if it is ambiguous."""
        found = readings(text)
        if self.mark is None:
            return tuple(dict.fromkeys(found.values()))
        if self.mark not in found:
            return ()
        if self.proven or "," not in text.translate(_TO_ASCII):
            return (found[self.mark],)
        return tuple(dict.fromkeys(found.values()))

    def read_plain(self, texts: Sequence[str]) -> Floats | None:
        """All texts at once, with NaN for markers, or None if any of them needs `read`."""
        texts = list(map(_AS_NAN.get, texts, texts))
        joined = "\n".join(texts)
        if not joined.isascii() or "_" in joined or (self.mark != "." and "." in joined):
            return None
        if self.mark == ",":
            texts = [text.replace(",", ".") for text in texts]
        try:
            numbers = np.fromiter(map(float, texts), np.float64, len(texts))
        except ValueError:
            return None
        odd_nan = np.count_nonzero(np.isnan(numbers)) != texts.count("nan")
        return None if odd_nan or (np.abs(numbers) >= 2**53).any() else numbers


def find_notation(columns: Iterable[Sequence[str]], separator: str, given: Mark | None) -> Notation:
    """The decimal mark that the number columns of a sample prove, by cells that fit only one."""
    if given is not None:
        return Notation(given, proven=True)
    proofs = [_proof(set(typed_texts(column)) - MARKERS) for column in columns]
    marks = set().union(*filter(None, proofs))
    # Where commas part the cells, `1.234` in a column of its own outweighs `"1,2"` in another.
    if len(marks) == 1 and not (separator == "," and marks == {","} and set() in proofs):
        return Notation(marks.pop(), proven=True)
    return Notation("." if separator == "," else None, proven=False)


def _proof(texts: set[str]) -> set[Mark] | None:
    """The marks that a column proves; none if its points prove nothing; None if it has no say."""
    joined = "".join(texts)
    if "." not in joined and "," not in joined:
        return None
    numbers = list(filter(None, map(readings, texts)))
    if len(numbers) <= len(texts) / 2:
        return None
    marks = {mark for found in numbers if len(found) == 1 for mark in found}
    if not marks and any(re.fullmatch(r"[$£¥₹]\d+,\d{3}", text) for text in texts):
        return {"."}  # no price has three decimals after a comma
    return marks if marks or "." in joined else None
