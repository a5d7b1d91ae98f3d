"""The encoded table that every input becomes."""

from abc import ABC, abstractmethod
from typing import Any, TypeAlias

import attrs
import numpy as np
from numpy.typing import NDArray

from id3.tree.nodes import Tree

Ints: TypeAlias = NDArray[np.integer[Any]]
Floats: TypeAlias = NDArray[np.float64]
Bools: TypeAlias = NDArray[np.bool_]


@attrs.frozen(eq=False)
class Coded:
    """A column whose row `i` holds `values[codes[i]]`.

    The values are as the user gave them: in any order, and perhaps repeated, unused or unusable.
    """

    codes: Ints
    values: tuple[Any, ...]


@attrs.frozen(eq=False)
class Numbers:
    """A column of ints, or of floats with NaN for missing."""

    array: NDArray[Any]


Column: TypeAlias = Coded | Numbers


@attrs.frozen(eq=False)
class Table:
    """Columns of `length` rows each. Without `names`, they are known by position."""

    names: tuple[str, ...] | None
    columns: tuple[Column, ...]
    length: int


class Source(ABC):
    """Data whose cells have no types of their own, such as a text file."""

    @abstractmethod
    def table(self, tree: Tree[Any] | None) -> Table:
        """The cells as the types, spellings and names that `tree` knows; without one, inferred."""
