"""The training codes, laid out for scoring."""

from collections.abc import Iterator
from itertools import chain, count
from typing import NamedTuple

import attrs
import numpy as np

from id3.arrays import Bools, Ints, narrowest
from id3.data.encode import Feature, TrainingSet

_CELLS_AT_ONCE = 100_000  # about as many as stay in cache while they are scored


@attrs.frozen(eq=False)
class Candidates:
    """A column of codes for each way to order a feature: categorical ones first, narrow to wide.

    Numeric codes are as `thresholds` describes them, so a numeric feature with missing cells has a
    second column, its *twin*. A row's codes lie together, since rows are read in no order.
    """

    codes: Ints  # (rows, columns)
    widths: list[int]  # (columns,) each column's codes are below this
    categorical: int  # how many of the columns are
    branches: int  # every split's branches are below this
    column: Ints  # (features,)
    twin: Ints  # (features,) for a feature that has none, its only column
    numeric: Bools  # (features,)
    missing: Ints  # (features,) the code of a missing cell, in `column`

    @property
    def has_twins(self) -> bool:
        return len(self.widths) > len(self.column)

    def of_rows(self, rows: Ints) -> Ints:
        """The codes of some rows, of shape (columns, rows), turned over a cacheful at a time."""
        turned = np.empty((len(self.widths), len(rows)), self.codes.dtype)
        step = max(64, _CELLS_AT_ONCE // len(self.widths))
        for start in range(0, len(rows), step):
            turned[:, start : start + step] = self.codes.take(rows[start : start + step], axis=0).T
        return turned

    def blocks(self, rows: int) -> list[slice]:
        """Stretches of columns of one kind, each as long as is best scored at once."""
        step = max(1, _CELLS_AT_ONCE // rows)
        kinds = (0, self.categorical, step + step % 2), (self.categorical, len(self.widths), step)
        return [  # categorical columns can be counted in twos
            slice(start, min(start + length, last))
            for first, last, length in kinds
            for start in range(first, last, length)
        ]


class _Ordering(NamedTuple):
    """One column. These sort into the order of the columns."""

    numeric: bool
    width: int
    feature: int
    twin: bool


def candidates_of(data: TrainingSet) -> Candidates:
    """Lay the training codes out."""
    orderings = sorted(chain.from_iterable(map(_orderings, data.features, count())))
    widths = [each.width for each in orderings]
    codes = np.empty((len(orderings), len(data.labels)), narrowest(max(widths, default=0)))
    for column, each in zip(codes, orderings, strict=True):
        column[:] = data.codes[each.feature]
        if each.numeric:
            column += 1
        if each.twin:
            column *= column != each.width  # missing cells, from the highest code to 0
    place = {(each.feature, each.twin): column for column, each in enumerate(orderings)}
    firsts = [place[at, False] for at in range(len(data.features))]
    category_widths = [each.width for each in orderings if not each.numeric]
    return Candidates(
        codes=np.ascontiguousarray(codes.T),
        widths=widths,
        categorical=len(category_widths),
        branches=max([2, *category_widths]),
        column=np.array(firsts, np.intp),
        twin=np.array([place.get((at, True), first) for at, first in enumerate(firsts)], np.intp),
        numeric=np.array([each.numeric for each in data.features], bool),
        missing=np.array([each.missing + each.numeric for each in data.features], np.intp),
    )


def _orderings(feature: Feature, at: int) -> Iterator[_Ordering]:
    in_use = feature.missing + feature.has_missing
    if not feature.numeric:
        yield _Ordering(False, in_use, at, twin=False)
        return
    yield _Ordering(True, 1 + in_use, at, twin=False)
    if feature.has_missing:
        yield _Ordering(True, in_use, at, twin=True)
