"""Trees in files, and files that are replaced whole or not at all."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, BinaryIO, TypeAlias, overload

from id3.codecs.json_reader import from_json
from id3.codecs.json_writer import to_json
from id3.codecs.limits import check_limit
from id3.errors import FormatError, OptionError
from id3.tree.nodes import Tree
from id3.tree.values import L

Path: TypeAlias = str | os.PathLike[str]


def save(tree: Tree[L], path: Path) -> None:
    """Write a tree to a file as JSON. If that fails or is killed, an old file stays whole."""
    data = to_json(tree).encode()
    with replacing(path) as file:
        file.write(data)


@overload
def load(path: Path, *, label_type: type[L]) -> Tree[L]: ...
@overload
def load(path: Path, *, label_type: None = None) -> Tree[Any]: ...
def load(path: Path, *, label_type: type[Any] | None = None) -> Tree[Any]:
    """The tree that `save` wrote to a file, with everything checked as by `from_json`."""
    name = _name(path)
    try:
        return from_json(_contents(name), label_type=label_type)
    except FormatError as error:
        raise FormatError(f"{name}: {error}") from None


def _contents(name: str) -> bytes:
    with open(name, "rb") as file:
        check_limit("bytes", os.fstat(file.fileno()).st_size, FormatError)
        blocks, size = [], 0
        while block := file.read(2**20):  # a pipe does not tell its size, and may never end
            blocks.append(block)
            check_limit("bytes", size := size + len(block), FormatError)
    return b"".join(blocks)


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A binary file that takes the place of `path`, in one step, if the block ends without error.

    A symbolic link is followed, and an old file's permissions are kept. What cannot be replaced
    (a pipe, a device, an open descriptor such as /dev/stdout) is written to directly.
    """
    name = _name(path)
    try:
        old = os.stat(name)
    except FileNotFoundError:
        if not os.path.basename(name):
            raise
        old = None
    descriptor = None if old is None else _descriptor(name)
    if descriptor is not None or (old is not None and not stat.S_ISREG(old.st_mode)):
        with open(name if descriptor is None else os.dup(descriptor), "wb") as file:
            yield file
        return
    target = os.path.realpath(name)
    draft = os.path.join(os.path.dirname(target), f".id3-{os.urandom(8).hex()}.tmp")
    try:
        with _opened(draft, name, old) as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, target)
    except BaseException as error:
        with suppress(OSError):
            os.unlink(draft)
        if isinstance(error, OSError) and error.filename == draft:
            raise OSError(error.errno, error.strerror, name) from None
        raise


@contextmanager
def _opened(draft: str, name: str, old: os.stat_result | None) -> Iterator[BinaryIO]:
    """A new file that is at no moment open to more users than the old one."""
    if old is not None:
        os.close(os.open(name, os.O_WRONLY))  # a read-only file is refused, as `open` refuses it
    mode = 0o666 if old is None else 0o600
    with open(draft, "xb", opener=lambda path, flags: os.open(path, flags, mode)) as file:
        if old is not None:
            _inherit(draft, old)
        yield file


def _inherit(draft: str, old: os.stat_result) -> None:
    """Give a file the owner and permissions of another, as far as the user and the system can."""
    for owner in ((-1, old.st_gid), (old.st_uid, -1)):
        with suppress(OSError, AttributeError):  # the second on Windows
            os.chown(draft, *owner)
    barred = 0 if os.stat(draft).st_gid == old.st_gid else stat.S_IRWXG  # from another group
    with suppress(OSError):
        os.chmod(draft, stat.S_IMODE(old.st_mode) & ~barred)


def _descriptor(name: str) -> int | None:
    """The open descriptor that an existing path stands for, such as 1 for /dev/stdout."""
    while True:
        folder, last = os.path.split(name)
        if last.isdigit() and os.path.realpath(folder) == os.path.realpath("/dev/fd"):
            return int(last)
        if not os.path.islink(name):
            return None
        name = os.path.join(folder, os.readlink(name))


def _name(path: Path) -> str:
    if not isinstance(path, str | os.PathLike):
        raise OptionError(
            f"expected a file's path, but got a {type(path).__name__}; "
            "with an open file, use id3.to_json and id3.from_json"
        )
    return os.fspath(path)
