"""Single JSON values, both ways, such that they survive a reader that has only float64."""

import json
import marshal
import math
import re
from collections.abc import Callable
from typing import Any, TypeVar

from id3.codecs.limits import LIMITS, check_limit
from id3.errors import ExportError, FormatError, ID3Error
from id3.tree.values import Cell, as_float, brief, whole

T = TypeVar("T")

FORMAT, VERSION = "typed-id3", 1

_SAFE = 2**53 - 1  # up to here, no two integers are one float64
_INFINITIES = {"Infinity": math.inf, "-Infinity": -math.inf}
_UNSEEN = "[\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"  # besides what JSON escapes itself
_quoted = json.JSONEncoder(ensure_ascii=False).encode


def written(value: Cell) -> str:
    """The JSON of a scalar."""
    if type(value) is int:
        if -_SAFE <= value <= _SAFE:
            return str(value)
        check_limit("bits in an integer", value.bit_length(), ExportError)
        return f'{{"number": "{value}"}}'
    if type(value) is float:
        return repr(value) if math.isfinite(value) else f'{{"number": "{_quoted(value)}"}}'
    if type(value) is not str:
        return "null" if value is None else "true" if value else "false"
    if value.isprintable():
        return _quoted(value)
    if re.search("[\ud800-\udbff][\udc00-\udfff]", value):
        raise ExportError(
            f"{brief(value)} has the two halves of a surrogate pair, which JSON reads as one "
            "character; join them, or use to_pickle"
        )
    return re.sub(_UNSEEN, lambda found: f"\\u{ord(found[0]):04x}", _quoted(value))


def parsed(text: str) -> object:
    """A document's value, with each object `packed`; `fields` opens one."""
    try:
        return json.loads(text, object_pairs_hook=packed)
    except json.JSONDecodeError as error:
        raise FormatError(
            f"this is not JSON, or is cut short: {error.msg.removesuffix(' at')} "
            f"at line {error.lineno}, column {error.colno}"
        ) from None
    except (RecursionError, ValueError):
        raise FormatError(
            "this is not a stored tree: it nests too deeply, or has a number that is too long"
        ) from None


def packed(value: Any) -> bytes:
    """A parsed value as bytes, which are equal only for equal values of equal types.

    So they find the parts that repeat. Unlike a dict they also keep a key that was given twice,
    take little memory, and cost the garbage collector nothing.
    """
    return marshal.dumps(value, 2)  # later versions mark which parts are one object


class Fault(FormatError):
    """A fault inside a document. Its message starts with its path from the value being read."""


def at(step: str | int, read: Callable[[Any], T], value: object) -> T:
    """`read(value)`, where `value` is under a key or an index that a fault's path must name."""
    try:
        return read(value)
    except ID3Error as error:
        rest = error if isinstance(error, Fault) else f": {error}"
        raise Fault(f"[{step}]{rest}" if type(step) is int else f".{step}{rest}") from None


def fields(value: object) -> dict[str, Any]:
    """The fields of an object."""
    if type(value) is not bytes:
        raise expected("an object", value)
    pairs = marshal.loads(value)  # only `packed` makes bytes; no document can hold any
    found = dict(pairs)
    if len(found) < len(pairs):
        twice = next(key for key, _ in pairs if found.pop(key, found) is found)
        raise FormatError(f"the key {brief(twice)} is given twice")
    return found


def check_keys(found: dict[str, Any], keys: frozenset[str]) -> None:
    """Refuse an object that has not exactly these keys."""
    if found.keys() != keys:
        if unknown := found.keys() - keys:
            raise FormatError(f"the key {brief(min(unknown))} is not one of {sorted(keys)}")
        raise FormatError(f"the key {min(keys - found.keys())!r} is absent")


def array(value: object) -> list[Any]:
    """The items of an array."""
    if type(value) is not list:
        raise expected("an array", value)
    return value


def each(read: Callable[[Any], T], value: object) -> list[T]:
    """The items of an array, each read."""
    return [at(index, read, item) for index, item in enumerate(array(value))]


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
        found = fields(value)
        check_keys(found, frozenset(["number"]))
        return at("number", _spelt, found["number"])
    if type(value) in (int, float) and -_SAFE <= value <= _SAFE:
        return whole(value)
    finite(value)
    raise FormatError(
        f'{brief(value)} may have been rounded; write a number this large as {{"number": "DIGITS"}}'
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
        got = _quoted(value) if value is None or type(value) is bool else brief(value)
    return FormatError(f"expected {what}, but got {got}")
