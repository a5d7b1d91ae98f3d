"""Trees to and from pickles, without trusting the pickle.

A tree pickles as one call of `restore` on flat tuples of scalars. `from_pickle` never starts an
unpickler: it reads the opcodes as data, accepts only that one shape, and makes the call itself.
"""

import io
import pickle
import pickletools
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any, overload

from id3.codecs.labels import all_labels, storable, typed
from id3.codecs.limits import Refusal, check_hashes, check_limit, check_size
from id3.errors import ExportError, FormatError, ID3Error
from id3.tree.nodes import Split, Tree, walk
from id3.tree.records import VERSION, check_version, memoised, reduced, restore, stored_schema
from id3.tree.routing import Categories, Test
from id3.tree.values import L
from id3.wording import short_repr

_SCALARS = {
    *("INT", "BININT", "BININT1", "BININT2", "LONG", "LONG1", "LONG4", "FLOAT", "BINFLOAT"),
    *("UNICODE", "SHORT_BINUNICODE", "BINUNICODE", "BINUNICODE8", "NONE"),
}
_BOOLS = {"NEWTRUE": True, "NEWFALSE": False}
_SHORT_TUPLES = {"EMPTY_TUPLE": 0, "TUPLE1": 1, "TUPLE2": 2, "TUPLE3": 3}


def to_pickle(tree: Tree[L]) -> bytes:
    """A tree as a pickle that `from_pickle` reads safely. Enum labels are stored by member name.

    >>> from_pickle(to_pickle(weather)) == weather
    True
    """
    check_size(tree, ExportError)
    _check_entries(tree, ExportError)
    call = _PickledCall(*reduced(storable(tree)))
    _check_scalars(call.arguments[1:], ExportError)
    pickler = pickle.Pickler(stream := io.BytesIO(), protocol=4)
    pickler.fast = True  # no memo, which would tell equal trees apart by the strings they share
    pickler.dump(call)
    check_limit("bytes", stream.tell(), ExportError)
    return stream.getvalue()


@overload
def from_pickle(data: bytes, *, label_type: type[L]) -> Tree[L]: ...
@overload
def from_pickle(data: bytes, *, label_type: None = None) -> Tree[Any]: ...
def from_pickle(data: bytes, *, label_type: type[Any] | None = None) -> Tree[Any]:
    """The tree of a pickle, with everything checked. Nothing that a pickle names is ever run.

    It reads what `to_pickle` wrote, and what `pickle.dumps` wrote of a tree with built-in labels.

    >>> from_pickle(to_pickle(weather), label_type=str).label
    'yes'
    """
    if not isinstance(data, bytes | bytearray | memoryview):
        raise FormatError(f"expected the bytes of a pickle, but got a {type(data).__name__}")
    check_limit("bytes", len(data), FormatError)
    version, *tables = _arguments(data)
    _check_scalars(tables, FormatError)
    check_limit("nodes", sum(map(len, tables[4:5])) // 3, FormatError)
    tree = restore(version, *tables)
    check_size(tree, FormatError)
    _check_entries(tree, FormatError)
    check_limit("classes", len(all_labels(tree)), FormatError)
    return typed(tree, label_type)


class _PickledCall:
    """Pickles as a call whose arguments are at hand already."""

    def __init__(self, function: Any, arguments: tuple[Any, ...]) -> None:
        self.function, self.arguments = function, arguments

    def __reduce__(self) -> tuple[Any, ...]:
        return self.function, self.arguments


def _arguments(data: bytes) -> list[Any]:
    """The version and the tables that a pickle passes to `restore`."""
    stack: list[Any] = []
    stream = io.BytesIO(data)
    try:
        _interpret(pickletools.genops(stream), stack)
    except (ValueError, LookupError, DeprecationWarning) as error:  # the last for a bad escape
        match stack:
            case [function, int(version) | [int(version), *_], *_] if function is restore:
                check_version(version, VERSION)  # a newer one may hold other things
        if isinstance(error, ID3Error):
            raise
        raise _not_a_tree(f"it is damaged or cut short by byte {stream.tell():,}") from None
    if stream.read(1):
        raise _not_a_tree("other data follows its end")
    return stack[1]  # type: ignore[no-any-return]


def _interpret(opcodes: Iterable[tuple[Any, Any, Any]], stack: list[Any]) -> None:
    """Follow a pickle up to its one call, leaving `restore` and a list of arguments on `stack`.

    Only strings can be recalled from the memo and tuples cannot nest, so nothing here grows
    faster than the pickle does.
    """
    marks: list[int] = []
    memo: list[object] = []
    called = False
    for opcode, argument, _ in opcodes:
        name = opcode.name
        if name in _SCALARS and not called:
            stack.append(argument)
        elif name in ("MEMOIZE", "PUT", "BINPUT", "LONG_BINPUT"):
            if argument not in (None, len(memo)):
                raise _not_a_tree("its memo is out of order")
            memo.append(stack[-1])
        elif name in ("PROTO", "FRAME") or (name == "STOP" and called):
            continue
        elif called:
            raise _not_a_tree("it goes on after building a tree")
        elif name in ("GET", "BINGET", "LONG_BINGET") and type(memo[argument]) is str:
            stack.append(memo[argument])
        elif name in _BOOLS:
            stack.append(_BOOLS[name])
        elif name == "MARK":
            marks.append(len(stack))
        elif name == "TUPLE" or name in _SHORT_TUPLES:
            first = marks.pop() if name == "TUPLE" else len(stack) - _SHORT_TUPLES[name]
            stack[first:] = [_grouped(stack[first:])]
        elif name == "GLOBAL":
            stack.append(_function(argument.split(" ")))
        elif name == "STACK_GLOBAL":
            stack[-2:] = [_function(stack[-2:])]
        elif name == "REDUCE" and len(stack) == 2 and stack[0] is restore:
            if type(stack[1]) is not list:
                raise _not_a_tree("its call has no tables")
            called = True
        else:
            raise _not_a_tree(f"no tree has the opcode {name} at this place")


def _grouped(items: list[Any]) -> Sequence[Any]:
    """Scalars as a tuple, which is a table; a version and tables as a list, the arguments."""
    kinds = set(map(type, items))
    if kinds <= {str, int, float, bool, type(None)}:
        return tuple(items)
    if type(items[0]) is int and all(type(item) is tuple for item in items[1:]):
        return items
    raise _not_a_tree("its tuples nest as no tree's do")


def _function(path: list[Any]) -> object:
    if path == [restore.__module__, restore.__name__]:
        return restore
    named = short_repr(".".join(part for part in path if type(part) is str))
    raise _not_a_tree(
        f"it names {named}; if that is the Enum of a tree's labels, store it with to_pickle"
    )


def _not_a_tree(reason: str) -> FormatError:
    return FormatError(f"this is not the pickle of a tree: {reason}")


def _check_scalars(tables: Sequence[Sequence[Any]], refusal: Refusal) -> None:
    """Refuse integers past the limits, and strings that are vast once each use is counted."""
    scalars = list(chain.from_iterable(tables))
    check_limit("bytes", sum([len(text) for text in scalars if type(text) is str]), refusal)
    large = [number for number in scalars if type(number) is int and number.bit_length() > 53]
    check_limit("bits in an integer", max(map(int.bit_length, large), default=0), refusal)
    check_hashes(large, refusal)


def _check_entries(tree: Tree[Any], refusal: Refusal) -> None:
    """Refuse a tree that is vast once each use of shared counts and tests is counted."""
    categories = memoised(_categories)
    nodes = list(walk(tree))
    splits = [node for node in nodes if type(node) is Split]
    entries = sum([len(node.counts) for node in nodes] + [categories(s.test) for s in splits])
    if schema := stored_schema(tree.schema, {split.feature for split in splits}):
        entries += len(schema.costs) + sum(len(info.order) for info in schema.columns.values())
    check_limit("counts and categories", entries, refusal)


def _categories(test: Test) -> int:
    return sum(map(len, test.groups)) if isinstance(test, Categories) else 0
