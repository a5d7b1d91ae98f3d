"""What a command reads and writes: files, where `-` is a standard stream, and the terminal."""

import os
import re
import stat
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import PurePath
from typing import IO, Any, TextIO, cast

import click

import id3
from id3.errors import DataWarning, OptionError
from id3.wording import format_value

PICTURES = ("text", "rules", "dict", "dot", "mermaid", "svg", "png", "html")
PROGRAMS = ("sql", "pmml", "onnx", "python", "javascript")

_SUFFIXES = {
    "json": ".json",
    "csv": ".csv .tsv",
    "dot": ".dot .gv",
    "mermaid": ".mmd",
    "svg": ".svg",
    "png": ".png",
    "html": ".html .htm",
    "sql": ".sql",
    "pmml": ".pmml .xml",
    "onnx": ".onnx",
    "python": ".py",
    "javascript": ".js .mjs",
    "a picture": ".pdf .jpg .jpeg .gif .webp .bmp .tif .tiff .eps .ps",
    "an office file": ".xlsx .xlsm .xls .ods .docx .doc .odt .pptx",
    "a data file": ".parquet .feather .arrow .orc .avro .h5 .db .sqlite .jsonl .ndjson .arff .rds",
    "a pickle": ".pkl .pickle .joblib",
    "an archive": ".gz .zip .bz2 .xz .zst .tar .tgz .7z",
}
_PROMISED = {suffix: form for form, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}

_CONTROLS = re.compile(r"[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_PATIENCE = 0.5  # seconds of work before a bar is worth showing
_BAR = 30


@contextmanager
def reading(path: str, title: str = "Reading", *, bar: bool = True) -> Iterator[IO[bytes]]:
    """A file to read. If it has a size, a bar shows how much of it has been read."""
    with nullcontext(_bytes_of(sys.stdin)) if path == "-" else open(path, "rb") as file:
        status = _regular(file)
        with progress(title, wanted=bar) as report:
            size = status.st_size if status else 0
            yield cast("IO[bytes]", _Watched(file, size, report)) if size else file


def read_file(path: str, options: dict[str, Any]) -> "id3.CsvFile":
    """All of a file, read with these options of `read_csv`."""
    with reading(path) as file:
        return id3.read_csv(file, **options)


class _Watched:
    def __init__(self, file: IO[bytes], size: int, report: Callable[[float], None]) -> None:
        self._file, self._size, self._report = file, size, report

    def read(self, size: int = -1) -> bytes:
        self._report(min(1, self._file.tell() / self._size))
        return self._file.read(size)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._file, name)


@contextmanager
def writing(path: str, *inputs: str, form: str = "text") -> Iterator[Callable[[str | bytes], None]]:
    """A function that writes, as UTF-8. A file is replaced only if the block ends without error."""
    from id3.codecs.files import replacing

    target = _regular(_bytes_of(sys.stdout) if path == "-" else path)
    for name in inputs:
        source = _regular(_bytes_of(sys.stdin) if name == "-" else name)
        if target and source and os.path.samestat(target, source):
            raise OptionError(
                f"the output would overwrite "
                f"{'standard input' if name == '-' else format_value(name)}, which this command "
                f"reads; write to another file"
            )
    _check_suffix(path, form)
    with nullcontext(_bytes_of(sys.stdout)) if path == "-" else replacing(path) as file:
        on_screen = file.isatty()

        def write(data: str | bytes) -> None:
            if isinstance(data, str):
                data = (_harmless(data) if on_screen else data).encode(errors="backslashreplace")
            elif on_screen:
                raise OptionError("this output is not text; name a file for it with -o")
            rest = memoryview(data)
            while rest:  # an unbuffered stream may take only a part
                rest = rest[file.write(rest) :]

        yield write
        file.flush()


def put(result: object, path: str = "-", *inputs: str, form: str = "text") -> None:
    """Write a command's whole result. Text ends in one line end."""
    with writing(path, *inputs, form=form) as write:
        write(result if isinstance(result, bytes) else str(result).removesuffix("\n") + "\n")


def _bytes_of(stream: TextIO | None) -> IO[bytes]:
    if stream is None:
        raise OptionError("standard input or output is closed; name a file instead")
    return stream.buffer


def _regular(file: str | IO[Any]) -> os.stat_result | None:
    """The status of a path or a stream, if it is an ordinary file."""
    with suppress(OSError):
        status = os.stat(file if isinstance(file, str) else file.fileno())
        if stat.S_ISREG(status.st_mode):
            return status
    return None


def suffix_of(path: str) -> str:
    """A path's suffix, in lower case."""
    return PurePath(path).suffix.lower()


def implied(path: str, forms: tuple[str, ...]) -> str | None:
    """The one of `forms` that a path's suffix promises, if any."""
    promised = _PROMISED.get(suffix_of(path))
    return promised if promised in forms else None


def _check_suffix(path: str, form: str) -> None:
    """Refuse to write one form under the suffix of another. Most suffixes promise nothing."""
    promised = _PROMISED.get(suffix_of(path), form)
    if promised == form:
        return
    advice = f"end the name in {_SUFFIXES.get(form, '.txt').split()[0]}"
    if promised == "a picture":
        advice += ". id3 show MODEL draws to .svg, .png and .html"
    elif promised in PICTURES + PROGRAMS:
        command = "show" if promised in PICTURES else "export"
        advice += f". To get {promised}, use id3 {command} MODEL --as {promised}"
    raise OptionError(
        f"{format_value(path)} would hold {form}, which is not what its suffix promises; {advice}"
    )


def _harmless(text: str) -> str:
    """Text with the characters that a terminal would obey spelt out."""
    return _CONTROLS.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def say(text: str) -> None:
    """Tell the user something that is no part of the result."""
    click.echo(_harmless(text), err=True)


def note(*messages: str) -> None:
    """Tell the user each of these."""
    for message in messages:
        say(f"Note: {message}")


@contextmanager
def catching_notices(tell: Callable[[str], None]) -> Iterator[None]:
    """Pass on the first `DataWarning` of each topic and column, as parts of a file repeat them."""
    told: set[tuple[str, str | None]] = set()
    show_other = warnings.showwarning

    def show(message: Warning | str, *details: Any) -> None:
        if not isinstance(message, DataWarning):
            show_other(message, *details)
        elif (message.topic, message.column) not in told:
            told.add((message.topic, message.column))
            tell(str(message))

    with warnings.catch_warnings(action="always", category=DataWarning):
        warnings.showwarning = show  # type: ignore[assignment]
        yield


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
