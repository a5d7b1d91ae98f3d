"""The table that every input becomes, and its columns.

In making a column, no value is lost, merged with another type's, or refused.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from functools import cache, partial
from itertools import accumulate, chain, count, repeat
from operator import floordiv, is_not, itemgetter, sub
from types import NoneType
from typing import Any, TypeAlias

import attrs
import numpy as np
from numpy.typing import NDArray

from id3.arrays import Bools, Ints, narrowest
from id3.errors import DataError
from id3.tree.times import DAY, FIRST_PLACE, LAST_PLACE, TimeType, time_at, time_type
from id3.tree.values import normalise_cell

_FLOATS = {float, int, NoneType, np.float64, np.float32, np.int64, np.int32}
_INTS = {int, np.int64, np.int32}
_EXACT = 2.0**53  # below this, a float64 holds every integer
_TIMES = datetime, np.datetime64
_MANY_TIMES = 50  # fewer are as quick one by one
_is_there = partial(is_not, None)

ABSENT = object()  # the cell of a row that lacks the key, which is not the same as a missing value


@attrs.frozen(eq=False)
class CodedColumn:
    """A column whose row `i` holds `values[codes[i]]`.

    The values are as the user gave them: in any order, and perhaps repeated, unused or unusable.
    """

    codes: Ints
    values: tuple[Any, ...]
    categorical: bool = False  # its dtype said so
    order: tuple[Any, ...] = ()  # every level, if its dtype is ordered

    def __len__(self) -> int:
        return len(self.codes)

    def cell(self, row: int) -> object:
        return self.values[self.codes[row]]

    def gaps(self) -> Bools:
        """For each row, whether it holds None."""
        return np.array([value is None for value in self.values], dtype=bool)[self.codes]

    def take(self, rows: Ints) -> "CodedColumn":
        return attrs.evolve(self, codes=self.codes[rows])


@attrs.frozen(eq=False)
class NumberColumn:
    """A column of ints, or of floats with NaN for missing. Times are their microseconds."""

    array: NDArray[Any]
    time: TimeType | None = None

    def __len__(self) -> int:
        return len(self.array)

    def cell(self, row: int) -> object:
        number = self.array[row]
        return time_at(number, self.time) if self.time and number == number else number

    def gaps(self) -> Bools:
        """For each row, whether it holds NaN."""
        return np.asarray(np.isnan(self.array))

    def take(self, rows: Ints) -> "NumberColumn":
        return NumberColumn(self.array[rows], self.time)


Column: TypeAlias = CodedColumn | NumberColumn


@attrs.frozen(eq=False)
class DataTable:
    """Columns of `length` rows each. Without `names`, they are known by position."""

    names: tuple[str, ...] | None
    columns: Sequence[Column]
    length: int

    def select(self, positions: Sequence[int], names: tuple[str, ...]) -> "DataTable":
        """Some of the columns, under these names."""
        columns = OnDemand(len(names), lambda at: self.columns[positions[at]])
        return DataTable(names, columns, self.length)

    def kept(self) -> "DataTable":
        """The same table, but one that reads each column at most once."""
        columns = OnDemand(len(self.columns), cache(self.columns.__getitem__))
        return DataTable(self.names, columns, self.length)

    def take(self, rows: Ints) -> "DataTable":
        """Some of the rows."""
        columns = OnDemand(len(self.columns), lambda at: self.columns[at].take(rows))
        return DataTable(self.names, columns, len(rows))


@attrs.frozen(eq=False)
class OnDemand(Sequence[Column]):
    """Columns that are read when asked for: one that nobody uses costs nothing and cannot fail."""

    width: int
    read: Callable[[int], Column]

    def __len__(self) -> int:
        return self.width

    def __getitem__(self, at: Any) -> Any:
        return self.read(range(self.width)[at])


def time_column(times: NDArray[np.datetime64], what: str, *, zoned: bool = False) -> NumberColumn:
    """NumPy's times as a column. If `zoned`, they are in UTC."""
    missing = np.isnat(times)
    days = times[~missing].astype("datetime64[D]").view(np.int64)
    if len(days) and not FIRST_PLACE <= int(days.min()) * DAY <= int(days.max()) * DAY < LAST_PLACE:
        raise DataError(f"{what} has a time outside the years 1 to 9999; make it missing")
    places = np.where(missing, np.nan, times.astype("datetime64[us]").view(np.int64))
    whole_days = np.datetime_data(times.dtype)[0] == "D"
    return NumberColumn(places, "instants" if zoned else "dates" if whole_days else "timestamps")


def with_times(given: Column) -> Column:
    """A column of Python's datetimes as their microseconds, which are far quicker to work on.

    Any other column is left as it is, and so is one that mixes types or zones, to be refused.
    """
    if not isinstance(given, CodedColumn):
        return given
    cells: Sequence[Any] = given.values
    if len(cells) < _MANY_TIMES or not isinstance(next(filter(_is_there, cells), None), _TIMES):
        return given
    try:
        if not set(map(type, cells)) <= {datetime, NoneType}:
            cells = list(map(normalise_cell, cells))
        present = list(filter(_is_there, cells))
        kind = time_type(present[0])
        since = map(sub, present, repeat(time_at(0, kind)))
        found = np.fromiter(map(floordiv, since, repeat(timedelta.resolution)), np.int64)
    except (TypeError, IndexError):
        return given
    places = np.full(len(cells), np.nan)
    places[np.fromiter(map(_is_there, cells), bool)] = found
    return NumberColumn(places.take(given.codes), kind)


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


def _exactly(cells: Sequence[Any], types: set[type]) -> CodedColumn:
    """Cells of these types as codes, keeping apart those that are equal but of different types."""
    try:
        if any(issubclass(kind, datetime) for kind in types):  # an hour that repeats equals itself
            return CodedColumn(np.arange(len(cells)), tuple(cells))
        if len(types - {NoneType}) <= 1:
            return coded(cells)
        pairs = coded(list(zip(map(type, cells), cells, strict=True)))
        return CodedColumn(pairs.codes, tuple(cell for _, cell in pairs.values))
    except TypeError:  # an unhashable cell, which is an error only if it is used
        return CodedColumn(np.arange(len(cells)), tuple(cells))


def coded(cells: Sequence[Hashable]) -> CodedColumn:
    """Cells as codes into their distinct values, in the order in which they first occur."""
    index: defaultdict[Hashable, int] = defaultdict(count().__next__)
    codes = itemgetter(*cells)(index) if len(cells) > 1 else [index[cell] for cell in cells]
    if len(index) <= 256:
        return CodedColumn(np.frombuffer(bytearray(codes), np.uint8), tuple(index))
    return CodedColumn(np.fromiter(codes, np.int32, len(codes)), tuple(index))


def _numbers(cells: Sequence[Any], types: set[type]) -> NumberColumn | None:
    """The cells in an array, where that holds them exactly."""
    try:
        array = np.fromiter(cells, np.int64 if types <= _INTS else np.float64, len(cells))
    except OverflowError:
        return None
    rounded = types & _INTS and not types <= _INTS and (np.abs(array) >= _EXACT).any()
    return None if rounded else NumberColumn(array)


def joined(parts: Sequence[Column]) -> Column:
    """Parts of any column as one, in which equal values share a code."""
    if len(parts) == 1:
        return parts[0]
    arrays = [part.array for part in parts if isinstance(part, NumberColumn)]
    if len(arrays) == len(parts):
        array = np.concatenate(arrays)
        if len({each.dtype for each in arrays}) == 1 or not (np.abs(array) >= _EXACT).any():
            return NumberColumn(array)
    whole = concatenated(
        [part if isinstance(part, CodedColumn) else coded(part.array.tolist()) for part in parts]
    )
    merged = _exactly(whole.values, set(map(type, whole.values)))
    lookup = merged.codes.astype(narrowest(len(merged.values)))
    return CodedColumn(lookup.take(whole.codes), merged.values)


def concatenated(parts: Sequence[CodedColumn]) -> CodedColumn:
    """Coded parts, end to end. A value that several of them hold is there several times."""
    *starts, total = accumulate((len(part.values) for part in parts), initial=0)
    codes = [part.codes.astype(narrowest(total)) + starts[at] for at, part in enumerate(parts)]
    values = chain.from_iterable(part.values for part in parts)
    return CodedColumn(np.concatenate(codes), tuple(values))
