"""Single JSON values, both ways, such that they survive a reader that has only float64."""

import json
import marshal
import math
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from typing import Any, TypeAlias, TypeVar

from id3.codecs.limits import LIMITS, Refusal, check_hashes, check_limit
from id3.errors import ExportError, FormatError, ID3Error
from id3.tree.records import memoised
from id3.tree.values import Value, as_float, int_if_whole
from id3.wording import short_repr

T = TypeVar("T")

Reader: TypeAlias = Callable[[Any], T]  # of a parsed value, which it checks

FORMAT, VERSION = "typed-id3", 2

_SAFE = 2**53 - 1  # up to here, no two integers are one float64
_PLAIN = 2  # the last version of `marshal` that does not mark which parts are one object
_INFINITIES = {"Infinity": math.inf, "-Infinity": -math.inf}
_UNSEEN = "[\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"  # besides what JSON escapes itself
_quoted = json.encoder.encode_basestring


def written(value: Value | None) -> str:
    """The JSON of a scalar."""
    if type(value) is str and value.isprintable():
        return _quoted(value)
    if type(value) is int:
        if -_SAFE <= value <= _SAFE:
            return str(value)
        check_limit("bits in an integer", value.bit_length(), ExportError)
        return f'{{"number": "{value}"}}'
    if type(value) is float:
        return repr(value) if math.isfinite(value) else f'{{"number": "{json.dumps(value)}"}}'
    if type(value) is not str:
        return "null" if value is None else "true" if value else "false"
    if re.search("[\ud800-\udbff][\udc00-\udfff]", value):
        raise ExportError(
            f"{short_repr(value)} has the two halves of a surrogate pair, which JSON reads as one "
            "character; join them, or use to_pickle"
        )
    return re.sub(_UNSEEN, lambda found: f"\\u{ord(found[0]):04x}", _quoted(value))


def parsed(text: str) -> object:
    """A document's value, with each object packed into bytes until it is `opened`.

    The bytes are equal only for equal values of equal types, so they find the parts that repeat.
    Unlike a dict they also keep a key that was given twice, take little memory, and cost the
    garbage collector nothing.
    """
    spelt: list[object] = []

    def packed(pairs: list[tuple[str, object]]) -> bytes:
        if len(pairs) == 1 and pairs[0][0] == "number":
            spelt.append(pairs[0][1])
        return marshal.dumps(pairs, _PLAIN)

    try:
        document = json.loads(text, object_pairs_hook=packed)
    except json.JSONDecodeError as error:
        raise FormatError(
            f"this is not JSON, or is cut short: {error.msg.removesuffix(' at')} "
            f"at line {error.lineno}, column {error.colno}"
        ) from None
    except (RecursionError, ValueError):
        raise FormatError(
            "this is not a stored tree: it nests too deeply, or has a number that is too long"
        ) from None
    check_spelt(spelt, FormatError)
    return document


def check_spelt(numbers: Iterable[object], refusal: Refusal) -> None:
    """Refuse a document whose spelt-out numbers are past a limit together."""
    integers = []
    for number in numbers:
        with suppress(FormatError):  # which is reported, with its path, where the number is read
            integers.append(_spelt(number))
    check_hashes((number for number in integers if isinstance(number, int)), refusal)


def shared(read: Reader[T]) -> Reader[T]:
    """`read`, run once for each distinct parsed value, so that equal values give one object."""
    return memoised(read, key=lambda value: marshal.dumps(value, _PLAIN))


class Fault(FormatError):
    """A fault inside a document. Its message starts with its path from the value being read."""


def fault(step: str, error: ID3Error) -> Fault:
    """The error of a value that lies one step further in."""
    return Fault(f"{step}{error}" if isinstance(error, Fault) else f"{step}: {error}")


def opened(value: object) -> dict[str, Any]:
    """An object, whose fields are still to be read."""
    if type(value) is not bytes:
        raise expected("an object", value)
    pairs = marshal.loads(value)  # only `parsed` makes bytes; no document can hold any
    found = dict(pairs)
    if len(found) < len(pairs):
        [(twice, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise FormatError(f"the key {short_repr(twice)} is given twice")
    return found


def fields(found: dict[str, Any], readers: dict[str, Reader[Any]]) -> list[Any]:
    """What each reader makes of its field, in an object that has exactly the readers' keys."""
    if found.keys() != readers.keys():
        if unknown := found.keys() - readers.keys():
            raise FormatError(f"the key {short_repr(min(unknown))} does not belong here")
        raise FormatError(f"the key {min(readers.keys() - found.keys())!r} is absent")
    results = []
    try:
        for key in readers:
            results.append(readers[key](found[key]))
    except ID3Error as error:
        raise fault(f".{key}", error) from None
    return results


def optional_fields(found: dict[str, Any], readers: dict[str, Reader[Any]]) -> dict[str, Any]:
    """The same by key, in an object that may lack any of the readers' keys."""
    given = {key: read for key, read in readers.items() if key in found}
    return dict(zip(given, fields(found, given), strict=True))


def taken(found: dict[str, Any], keys: Iterable[str]) -> dict[str, Any]:
    """Take out of an object those of `keys` that it has."""
    return {key: found.pop(key) for key in keys if key in found}


def field(found: dict[str, Any], key: str, read: Reader[T]) -> T:
    """Take one field out of an object ahead of the others, as it says how to read those."""
    result: T = fields(taken(found, [key]), {key: read})[0]
    return result


def array(value: object) -> list[Any]:
    """An array, whose items are still to be read."""
    if type(value) is not list:
        raise expected("an array", value)
    return value


def each(read: Reader[T], value: object) -> list[T]:
    """The items of an array, each read."""
    items, results = array(value), []
    try:
        for item in items:
            results.append(read(item))
    except ID3Error as error:
        raise fault(f"[{len(results)}]", error) from None
    return results


def choice(choices: Collection[str], value: object) -> str:
    """One of a few strings."""
    if type(value) is not str or value not in choices:
        raise expected(f"one of {list(choices)}", value)
    return value


def text(value: object) -> str:
    """A string."""
    if type(value) is not str:
        raise expected("a string", value)
    return value


def boolean(value: object) -> bool:
    """True or false."""
    if type(value) is not bool:
        raise expected("true or false", value)
    return value


def finite(value: Any) -> float:
    """A bare number, as the nearest float64."""
    if type(value) not in (int, float) or not math.isfinite(near := as_float(value)):
        raise expected("a finite number", value)
    return near


def exact(value: Any) -> float:
    """A number, bare or spelt out; an int where it is whole."""
    if type(value) is bytes:
        return fields(opened(value), {"number": _spelt})[0]  # type: ignore[no-any-return]
    if type(value) in (int, float) and -_SAFE <= value <= _SAFE:
        return int_if_whole(value)
    finite(value)
    raise FormatError(
        f"{short_repr(value)} may have been rounded; write a number this large as "
        '{"number": "DIGITS"}'
    )


def integer(value: object) -> int:
    """A whole number."""
    number = exact(value)
    if type(number) is not int:
        raise expected("a whole number", number)
    return number


def floating(value: object) -> float:
    """A float64, perhaps an infinite one."""
    if type(value) is not bytes:
        return finite(value) + 0.0  # -0.0 and 0.0 are one label
    if type(number := exact(value)) is not float:
        raise expected("a bare number or an infinity", number)
    return number


def _spelt(value: object) -> float:
    if (digits := text(value)) in _INFINITIES:
        return _INFINITIES[digits]
    if not re.fullmatch("0|-?[1-9][0-9]*", digits):
        raise expected('the digits of an integer, "Infinity" or "-Infinity"', digits)
    enough = LIMITS["bits in an integer"] * 5 // 16  # characters to be past the limit
    number = int(digits[:enough])
    check_limit("bits in an integer", number.bit_length(), FormatError)
    return number


def expected(what: str, value: object) -> FormatError:
    """The error for a parsed value that is not what its place needs."""
    if type(value) in (bytes, list):
        got = "an object" if type(value) is bytes else "an array"
    else:
        got = json.dumps(value) if value is None or type(value) is bool else short_repr(value)
    return FormatError(f"expected {what}, but got {got}")
