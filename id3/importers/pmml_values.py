"""The attributes, values and arrays of a PMML document."""

import math
import re
from collections.abc import Container, Iterator
from decimal import Decimal
from xml.etree.ElementTree import Element

from id3.errors import FormatError
from id3.importers.piecewise import nearest_float32
from id3.tree.values import Value
from id3.wording import short_repr

NUMBER_TYPES = ("integer", "float", "double")
DATA_TYPES = ("string", "boolean", *NUMBER_TYPES)

_NUMBER = re.compile(r"[+-]?((\d+(\.\d*)?|\.\d+)([eE][+-]?\d{1,9})?|INF|Infinity)", re.ASCII)
_BOOLS = {"true": True, "false": False, "1": True, "0": False, "1.0": True, "0.0": False}
_ARRAY_ITEM = re.compile(r'"((?:\\"|[^"])*+)"|([^ \t\r\n]+)')


def unheld(what: str) -> FormatError:
    """The error for something that PMML allows."""
    return FormatError(f"a tree cannot hold {what} exactly")


def required(element: Element, name: str) -> str:
    """An attribute that must be there."""
    if (text := element.get(name)) is None:
        raise FormatError(f"the PMML has a <{element.tag:.80}> without `{name}`")
    return text


def option(element: Element, name: str, allowed: Container[str], default: str = "") -> str:
    """An attribute that must be one of those `allowed`."""
    text = element.get(name, default) if default else required(element, name)
    if text not in allowed:
        raise unheld(f"a <{element.tag:.80}> whose `{name}` is {short_repr(text)}")
    return text


def contents(element: Element) -> Iterator[Element]:
    """The children of an element, but for those that only annotate it."""
    return (child for child in element if child.tag != "Extension")


def array_values(array: Element, data_type: str) -> list[Value]:
    """The values in an `Array`, for a field of some type. Its numbers are doubles at first."""
    items = _ARRAY_ITEM.findall(array.text or "")
    texts = [bare or quoted.replace('\\"', '"') for quoted, bare in items]
    if data_type == "float":
        return [nearest_float32(number(text)) for text in texts]
    return [typed(text, data_type) for text in texts]


def is_number(text: str) -> bool:
    """Whether a text is a number. NaN is not one."""
    return _NUMBER.fullmatch(text.strip()) is not None


def number(text: str, data_type: str = "double") -> float:
    """The number that a text stands for in a field of some type."""
    if not is_number(text):
        raise FormatError(f"the PMML has {short_repr(text)} where a number should be")
    near = float(text)
    if data_type == "integer" and math.isfinite(near) and (exact := Decimal(text)) == int(exact):
        return int(exact)
    if data_type != "float":
        return near
    below, above = (nearest_float32(math.nextafter(near, to)) for to in (-math.inf, math.inf))
    if below != above and near == (below + above) / 2 and Decimal(text) != Decimal(near):
        return below if Decimal(text) < Decimal(near) else above  # only rounding made it a tie
    return nearest_float32(near)


def typed(text: str, data_type: str) -> Value:
    """The value that a text stands for in a field of some type."""
    if data_type == "string":
        return text
    if data_type != "boolean":
        return number(text, data_type)
    if (flag := _BOOLS.get(text.lower())) is None:
        raise FormatError(f"the PMML has {short_repr(text)} where true or false should be")
    return flag


def optional(element: Element, name: str, data_type: str) -> Value | None:
    """The value of an attribute that may be absent, which stands for missing."""
    text = element.get(name)
    return None if text is None else typed(text, data_type)
