"""The files that a command reads and writes, where `-` is standard input or output."""

import os
import stat
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from typing import IO, Any, TextIO, cast

from id3.cli.forms import check_suffix
from id3.cli.terminal import harmless, progress
from id3.errors import OptionError
from id3.wording import format_value


@contextmanager
def reading(path: str, title: str = "Reading", *, bar: bool = True) -> Iterator[IO[bytes]]:
    """A file to read. If it has a size, a bar shows how much of it has been read."""
    with nullcontext(_bytes_of(sys.stdin)) if path == "-" else open(path, "rb") as file:
        status = _regular(file)
        with progress(title, wanted=bar) as report:
            size = status.st_size if status else 0
            yield cast("IO[bytes]", _Watched(file, size, report)) if size else file


class _Watched:
    def __init__(self, file: IO[bytes], size: int, report: Callable[[float], None]) -> None:
        self._file, self._size, self._report = file, size, report

    def read(self, size: int) -> bytes:
        self._report(min(1, self._file.tell() / self._size))
        return self._file.read(size)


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
    check_suffix(path, form)
    with nullcontext(_bytes_of(sys.stdout)) if path == "-" else replacing(path) as file:
        on_screen = file.isatty()

        def write(data: str | bytes) -> None:
            if isinstance(data, str):
                data = (harmless(data) if on_screen else data).encode(errors="backslashreplace")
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
