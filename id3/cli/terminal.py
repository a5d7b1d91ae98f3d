"""Standard error: notices and the progress bar."""

import re
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

import click

_CONTROLS = re.compile(r"[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_PATIENCE = 0.5  # seconds of work before a bar is worth showing
_BAR = 30


def harmless(text: str) -> str:
    """Text with the characters that a terminal would obey spelt out."""
    return _CONTROLS.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def say(text: str) -> None:
    """Tell the user something that is no part of the result."""
    click.echo(harmless(text), err=True)


def note(notices: Iterable[str]) -> None:
    """Tell the user each of these."""
    for notice in notices:
        say(f"Note: {notice}")


@contextmanager
def progress(title: str, *, wanted: bool = True) -> Iterator[Callable[[float], None]]:
    """A function to call with the fraction done. In a terminal, long work gets a passing bar."""
    wanted = wanted and sys.stderr.isatty()
    start, drawn = time.monotonic(), ""

    def report(done: float) -> None:
        nonlocal drawn
        if wanted and time.monotonic() - start >= _PATIENCE:
            bar = f"{title} [{'#' * int(done * _BAR):-<{_BAR}}] {done:4.0%}"
            if bar != drawn:
                click.echo(f"\r{bar}", err=True, nl=False)
                drawn = bar

    try:
        yield report
    finally:
        if drawn:
            click.echo(f"\r{' ' * len(drawn)}\r", err=True, nl=False)
