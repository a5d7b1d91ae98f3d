"""Weights, which say how much rows matter, and repeats, which say how many rows each stands for."""

import math
from collections.abc import Mapping
from functools import cached_property

import attrs
import numpy as np

from id3.arrays import Floats, Ints
from id3.data.ranks import ranked_cells
from id3.data.table import Column, NumberColumn
from id3.errors import DataError
from id3.tree.values import as_float, normalise_cell
from id3.wording import short_repr

_MOST_WEIGHT = 1e150  # its square and its inverse's, which Gini needs, are still ordinary floats


@attrs.frozen(eq=False, slots=False)
class RowWeights:
    """How much each row matters, and how many rows it stands for. None is 1 for every row."""

    weights: Floats | None = None
    repeats: Floats | None = None

    @cached_property
    def mass(self) -> Floats | None:
        """What each row adds to a count."""
        if self.weights is None or self.repeats is None:
            return self.repeats if self.weights is None else self.weights
        return self.weights * self.repeats

    def take(self, rows: Ints) -> "RowWeights":
        return RowWeights(*(x if x is None else x[rows] for x in (self.weights, self.repeats)))

    def scale(self) -> float:
        """The weight that counts as one row. The total over it is Kish's effective sample size."""
        if self.weights is None or self.mass is None:
            return 1
        share = self.mass / math.fsum(self.mass.tolist())
        return float(f"{math.fsum((share * self.weights).tolist()):.14g}")


_EVEN = RowWeights()


def row_weights(columns: Mapping[str, Column]) -> tuple[Ints | None, RowWeights]:
    """The rows that count, if not all do, and their weights."""
    if not columns:
        return None, _EVEN
    given = RowWeights(**{role: _amounts(column, role) for role, column in columns.items()})
    assert given.mass is not None
    if not len(kept := given.mass.nonzero()[0]):
        raise DataError(f"all {' or '.join(columns)} are zero; at least one row must count")
    if not 1 / _MOST_WEIGHT <= given.mass[kept].min() <= given.mass.sum() <= _MOST_WEIGHT * 2:
        raise DataError("the weights times the repeats are too large or too small; rescale them")
    some = given.take(kept)
    uneven = (x if x is None or (x != 1).any() else None for x in (some.weights, some.repeats))
    return None if len(kept) == len(given.mass) else kept, RowWeights(*uneven)


def _amounts(column: Column, role: str) -> Floats:
    """A column of weights or repeats, checked."""
    if isinstance(column, NumberColumn) and not column.time:
        each = column.array.astype(np.float64)
    else:
        found = ranked_cells(column, f"`{role}`", None)
        values = [np.nan if type(x) is str or found.time else as_float(x) for x in found.values]
        each = np.array([*values, np.nan]).take(found.codes)
    least, most = 1 / _MOST_WEIGHT, _MOST_WEIGHT / len(each)
    if not (usable := (each == 0) | ((each >= least) & (each <= most))).all():
        at, noun = int(usable.argmin()), "weight" if role == "weights" else "repeat count"
        raise DataError(
            f"row {at} has the {noun} {short_repr(normalise_cell(column.cell(at)))}, but a {noun} "
            f"must be 0, or a number from {least:.0e} to {most:.0e}"
        )
    return each
