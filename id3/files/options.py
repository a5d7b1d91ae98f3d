"""What the user has settled about a file, and how messages advise each option."""

from collections.abc import Collection, Iterable, Sequence, Set
from typing import Literal

import attrs

from id3.data.notices import argument
from id3.errors import OptionError
from id3.tree.schema import DATE_ORDERS, DateOrder
from id3.wording import short_repr


def _markers(given: Iterable[str]) -> frozenset[str]:
    markers = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    if not all(isinstance(marker, str) for marker in markers):
        raise OptionError(
            f'missing must be texts, such as ["?", "-999"], but is {short_repr(given)}'
        )
    return frozenset(str(marker).strip() for marker in markers)


def _line_numbers(given: Collection[int]) -> frozenset[int]:
    if not isinstance(given, Collection) or not all(type(n) is int and n > 0 for n in given):
        raise OptionError(
            f"skip_lines must be line numbers, such as [1, 2], but is {short_repr(given)}"
        )
    return frozenset(given)


def _names(given: Sequence[str] | None) -> tuple[str, ...] | None:
    if given is None:
        return None
    names = list(given) if isinstance(given, Iterable) and not isinstance(given, str | Set) else []
    if not all(isinstance(n, str) and n for n in names) or not 0 < len(names) == len(set(names)):
        raise OptionError(f"names must be a list of different names, but is {short_repr(given)}")
    return tuple(names)


@attrs.frozen(kw_only=True)
class FileOptions:
    """The options of `read_csv`, checked. None leaves one to the file, or to the tree."""

    encoding: str | None = None
    separator: str | None = None
    decimal: Literal[".", ","] | None = None
    date_order: DateOrder | None = None
    header: bool | None = None
    names: tuple[str, ...] | None = attrs.field(default=None, converter=_names)
    quotes: bool | None = None
    missing: frozenset[str] = attrs.field(factory=frozenset[str], converter=_markers)
    keep_case: bool | None = None
    skip_lines: frozenset[int] = attrs.field(factory=frozenset[int], converter=_line_numbers)
    skip_unlabelled: bool = False
    keep_rows: bool = False
    sheet: str | None = None

    def __attrs_post_init__(self) -> None:
        if self.encoding is not None and not is_text_encoding(self.encoding):
            raise OptionError(
                f"{short_repr(self.encoding)} is not a text encoding; "
                "common ones are utf-8, utf-16 and cp1252"
            )
        separator = self.separator
        if separator is not None and not (
            isinstance(separator, str) and len(separator) == 1 and separator not in '"\r\n'
        ):
            raise OptionError(
                "the separator must be one character, and no quote or line end, "
                f"but is {short_repr(separator)}"
            )
        if self.decimal not in (None, ".", ","):
            raise OptionError(
                f"the decimal mark must be '.' or ',', but is {short_repr(self.decimal)}"
            )
        if self.date_order not in (None, *DATE_ORDERS):
            raise OptionError(
                f"date_order must be one of {DATE_ORDERS}, but is {short_repr(self.date_order)}"
            )
        for name in ("header", "quotes", "keep_case"):
            if not isinstance(value := getattr(self, name), bool | None):
                raise OptionError(f"{name} must be True, False or None, but is {short_repr(value)}")
        if not isinstance(self.sheet, str | None):
            raise OptionError(f"sheet must be a sheet's name, but is {short_repr(self.sheet)}")
        if self.header and self.names:
            raise OptionError(f"names are for a file without a header; to drop one, {skipping(1)}")

    @property
    def has_header(self) -> bool:
        return self.header is not False and not self.names

    def refuse(self, format: str, *names: str) -> None:
        """Refuse these options, if they are given, as they mean nothing in a `format`."""
        for name in names:
            if (value := getattr(self, name)) != getattr(FileOptions(), name):
                flag = f"--{'no-' * (value is False)}{name.replace('_', '-')}"
                raise OptionError(
                    f"{flag} (in Python, {name}=) does not apply to {format}; leave it out"
                )


def use(flag: str, keyword: str) -> str:
    """An option, for a message that may be read in a terminal or in Python."""
    return f"use {flag} (in Python, {keyword})"


def skipping(line: int) -> str:
    """The option that leaves out a line."""
    return use(f"--skip-lines {line}", f"skip_lines=[{line}]")


def renaming(line: int) -> str:
    """The options that put other names in the place of a header."""
    return use(f"--skip-lines {line} --names A,B", f"skip_lines=[{line}], names=[...]")


def marking(text: str) -> str:
    """The option that makes a text stand for a missing cell."""
    return use(f"--missing {argument(text)}", f"missing=[{short_repr(text)}]")


def decimal(mark: str) -> str:
    """The option that names the decimal mark."""
    return use(f"--decimal {mark}", f"decimal={mark!r}")


def date_order(order: str | None = None) -> str:
    """The option that names the order of day, month and year."""
    if order is None:
        return use("--date-order", "date_order=")
    return use(f"--date-order {order}", f"date_order={order!r}")


def categorical(name: str) -> str:
    """The option that makes a column categorical."""
    return use(f"--categorical {argument(name)}", f"kinds={{{short_repr(name)}: 'categorical'}}")


KEEP_ROWS = use("--keep-rows", "keep_rows=True")
NO_HEADER = use("--no-header", "header=False")
SEPARATOR = use("--separator", "separator=")
LABEL = use("--label", "label=")
ENCODING = use("--encoding", "encoding=")
KEEP_CASE = use("--keep-case", "keep_case=True")
NO_QUOTES = use("--no-quotes", "quotes=False")
SKIP_UNLABELLED = use("--skip-unlabelled", "skip_unlabelled=True")
HEADER = use("--header", "header=True")
SHEET = use("--sheet NAME", "sheet=")
NOT_TEXT = "A compressed file, such as .gz, is not read: unpack it first"


def is_text_encoding(name: str) -> bool:
    """Whether this Python has an encoding of text by that name."""
    try:
        "a".encode(name, "replace")  # codecs of host names, not of files, refuse this
    except (LookupError, TypeError, ValueError):
        return False
    return True
