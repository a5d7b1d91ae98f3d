"""The phrases that messages share, and the options that they advise."""

import shlex

from id3.wording import short_repr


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


def categorical(name: str) -> str:
    """The option that makes a column categorical."""
    return use(f"--categorical {argument(name)}", f"kinds={{{short_repr(name)}: 'categorical'}}")


def ignoring(name: str) -> str:
    """The option that leaves a column out."""
    return use(f"--ignore {argument(name)}", f"kinds={{{short_repr(name)}: 'ignore'}}")


def argument(text: str) -> str:
    """Text as it would be typed in a shell, where that is short and safe to print."""
    return shlex.quote(text) if text.isprintable() and len(text) < 80 else short_repr(text)


KEEP_ROWS = use("--keep-rows", "keep_rows=True")
NO_HEADER = use("--no-header", "header=False")
SEPARATOR = use("--separator", "separator=")
LABEL = use("--label", "label=")
ENCODING = use("--encoding", "encoding=")
KEEP_CASE = use("--keep-case", "keep_case=True")
NO_QUOTES = use("--no-quotes", "quotes=False")
SKIP_UNLABELLED = use("--skip-unlabelled", "skip_unlabelled=True")
NOT_CSV = "An .xlsx, Parquet or .gz file is not CSV: convert or unpack it first"
