"""The encoded table that every input becomes."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any, TypeAlias

import attrs
from numpy.typing import NDArray

from id3.arrays import Ints
from id3.tree.nodes import Tree
from id3.tree.schema import Kind

Kinds: TypeAlias = Kind | Mapping[str, Kind]

ABSENT = object()  # the cell of a row that lacks the key, which is not the same as a missing value


@attrs.frozen(eq=False)
class Coded:
    """A column whose row `i` holds `values[codes[i]]`.

    The values are as the user gave them: in any order, and perhaps repeated, unused or unusable.
    """

    codes: Ints
    values: tuple[Any, ...]
    categorical: bool = False  # its dtype said so

    def __len__(self) -> int:
        return len(self.codes)

    def cell(self, row: int) -> object:
        return self.values[self.codes[row]]

    def take(self, rows: Ints) -> "Coded":
        return Coded(self.codes[rows], self.values, self.categorical)


@attrs.frozen(eq=False)
class Numbers:
    """A column of ints, or of floats with NaN for missing."""

    array: NDArray[Any]

    def __len__(self) -> int:
        return len(self.array)

    def cell(self, row: int) -> object:
        return self.array[row]

    def take(self, rows: Ints) -> "Numbers":
        return Numbers(self.array[rows])


Column: TypeAlias = Coded | Numbers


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


class Source(ABC):
    """Data whose cells have no types of their own, such as a text file."""

    @abstractmethod
    def table(
        self,
        tree: Tree[Any] | None,
        *,
        labelled: bool = False,
        label: str | None = None,
        kinds: Kinds | None = None,
    ) -> DataTable:
        """The cells as the types, spellings and names that `tree` knows; without one, inferred.

        If `labelled`, a column holds labels. `label` and `kinds` are as the user gave them.
        """
