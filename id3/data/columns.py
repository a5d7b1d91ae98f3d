"""Python cells into columns. No value is lost, merged with another type's, or refused here."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from contextlib import suppress
from itertools import accumulate, chain, count
from operator import itemgetter
from types import NoneType
from typing import Any

import numpy as np

from id3.arrays import narrowest
from id3.data.table import Coded, Column, Numbers

_FLOATS = {float, int, NoneType, np.float64, np.float32, np.int64, np.int32}
_INTS = {int, np.int64, np.int32}
_EXACT = 2.0**53  # below this, a float64 holds every integer


def column(cells: Sequence[Any]) -> Column:
    """Any cells as a column, in which each keeps its type, as a label must."""
    types = set(map(type, cells))
    alike = types <= _INTS or types <= _FLOATS - _INTS
    return (_numbers(cells, types) if alike else None) or _exactly(cells, types)


def feature_column(cells: Sequence[Any]) -> Column:
    """The same, but quicker: a feature's ints may become floats, and its StrEnum members text."""
    if type(cells[0]) is str:  # only text equals text, so the cells' types need no look
        with suppress(TypeError):
            found = coded(cells)
            if set(map(type, found.values)) <= {str, NoneType}:
                return found
    types = set(map(type, cells))
    return (_numbers(cells, types) if types <= _FLOATS else None) or _exactly(cells, types)


def _exactly(cells: Sequence[Any], types: set[type]) -> Coded:
    """Cells of these types as codes, keeping apart those that are equal but of different types."""
    try:
        if len(types - {NoneType}) <= 1:
            return coded(cells)
        pairs = coded(list(zip(map(type, cells), cells, strict=True)))
        return Coded(pairs.codes, tuple(cell for _, cell in pairs.values))
    except TypeError:  # an unhashable cell, which is an error only if it is used
        return Coded(np.arange(len(cells)), tuple(cells))


def coded(cells: Sequence[Hashable]) -> Coded:
    """Cells as codes into their distinct values, in the order in which they first occur."""
    index: defaultdict[Hashable, int] = defaultdict(count().__next__)
    codes = itemgetter(*cells)(index) if len(cells) > 1 else [index[cell] for cell in cells]
    if len(index) <= 256:
        return Coded(np.frombuffer(bytearray(codes), np.uint8), tuple(index))
    return Coded(np.fromiter(codes, np.int32, len(codes)), tuple(index))


def _numbers(cells: Sequence[Any], types: set[type]) -> Numbers | None:
    """The cells in an array, where that holds them exactly."""
    try:
        array = np.fromiter(cells, np.int64 if types <= _INTS else np.float64, len(cells))
    except OverflowError:
        return None
    rounded = types & _INTS and not types <= _INTS and (np.abs(array) >= _EXACT).any()
    return None if rounded else Numbers(array)


def joined(parts: Sequence[Column]) -> Column:
    """Parts of a column, end to end."""
    if len(parts) == 1:
        return parts[0]
    arrays = [part.array for part in parts if isinstance(part, Numbers)]
    if len(arrays) == len(parts):
        array = np.concatenate(arrays)
        if len({each.dtype for each in arrays}) == 1 or not (np.abs(array) >= _EXACT).any():
            return Numbers(array)
    each = [part if isinstance(part, Coded) else coded(part.array.tolist()) for part in parts]
    values = list(chain.from_iterable(part.values for part in each))
    merged = _exactly(values, set(map(type, values)))
    lookup = merged.codes.astype(narrowest(len(merged.values)))
    starts = accumulate((len(part.values) for part in each), initial=0)
    codes = [lookup[start:].take(part.codes) for start, part in zip(starts, each, strict=False)]
    return Coded(np.concatenate(codes), merged.values)
