"""The training codes, laid out for scoring."""

import attrs
import numpy as np

from id3.table.columns import Bools, Ints, narrowest
from id3.table.training import Training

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


def candidates_of(data: Training) -> Candidates:
    features = data.features
    ways = sorted(  # (numeric, width, feature, is a twin)
        (each.numeric, each.missing + each.has_missing + each.numeric - twin, at, twin)
        for at, each in enumerate(features)
        for twin in range(1 + (each.numeric and each.has_missing))
    )
    widths = [width for _, width, _, _ in ways]
    codes = np.empty((len(ways), len(data.labels)), narrowest(max(widths, default=0)))
    for column, (numeric, width, at, twin) in zip(codes, ways, strict=True):
        np.add(data.codes[at], numeric, out=column, dtype=column.dtype, casting="unsafe")
        if twin:
            column *= column != width
    place = {(at, twin): column for column, (_, _, at, twin) in enumerate(ways)}
    firsts = [place[at, 0] for at in range(len(features))]
    return Candidates(
        np.ascontiguousarray(codes.T),
        widths,
        sum(not each.numeric for each in features),
        np.array(firsts, np.intp),
        np.array([place.get((at, 1), first) for at, first in enumerate(firsts)], np.intp),
        np.array([each.numeric for each in features], bool),
        np.array([each.missing + each.numeric for each in features], np.intp),
    )
