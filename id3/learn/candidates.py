"""The training codes, laid out for scoring."""

import attrs
import numpy as np

from id3.table.columns import Bools, Ints, narrowest
from id3.table.training import Training

_CELLS_AT_ONCE = 100_000


@attrs.frozen(eq=False)
class Candidates:
    """A column of codes for each way to order a feature: categorical ones first, narrow to wide.

    Numeric codes are as `thresholds` describes them, so a feature with missing cells has a second
    column. A row's codes lie together, as rows are read in no order.
    """

    codes: Ints  # (rows, columns)
    widths: list[int]  # (columns,)
    categorical: int  # how many columns are
    column_of: Ints  # (features,)
    twinned: Ints  # the features that have a second column,
    twins: Ints  # and those columns
    numeric: Bools  # (features,)
    missing: Ints  # (features,) the code of a missing cell in the feature's first column

    def of_rows(self, rows: Ints) -> Ints:
        """The codes of some rows, of shape (columns, rows), turned over a cacheful at a time."""
        turned = np.empty((len(self.widths), len(rows)), self.codes.dtype)
        step = max(64, _CELLS_AT_ONCE // len(self.widths))
        for start in range(0, len(rows), step):
            turned[:, start : start + step] = self.codes.take(rows[start : start + step], axis=0).T
        return turned

    def blocks(self, rows: int) -> list[slice]:
        """Stretches of columns of one kind, each as many as are best scored together."""
        step = max(1, _CELLS_AT_ONCE // rows)
        kinds = (0, self.categorical), (self.categorical, len(self.widths))
        return [
            slice(at, min(at + step, end)) for start, end in kinds for at in range(start, end, step)
        ]


def candidates_of(data: Training) -> Candidates:
    features = data.features
    twinned = [at for at, each in enumerate(features) if each.numeric and each.has_missing]
    ways = [
        (each.numeric, each.width + each.numeric, False, at) for at, each in enumerate(features)
    ]
    ways = sorted(ways + [(True, features[at].width, True, at) for at in twinned])
    widths = [width for _, width, _, _ in ways]
    codes = np.empty((len(ways), len(data.labels)), narrowest(max(widths, default=0)))
    for column, (numeric, width, twin, at) in zip(codes, ways, strict=True):
        column[:] = data.codes[at]
        if numeric:
            column += 1
        if twin:
            column *= column != width
    place = {(twin, at): column for column, (_, _, twin, at) in enumerate(ways)}
    return Candidates(
        np.ascontiguousarray(codes.T),
        widths,
        sum(not each.numeric for each in features),
        np.array([place[False, at] for at in range(len(features))], np.intp),
        np.array(twinned, np.intp),
        np.array([place[True, at] for at in twinned], np.intp),
        np.array([each.numeric for each in features], bool),
        np.array([len(each.values) + each.numeric for each in features], np.intp),
    )
