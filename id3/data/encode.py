"""Examples as the learner sees them: each feature of one kind, and each cell a rank."""

from collections.abc import Iterable
from typing import Any

import attrs
import numpy as np

from id3.arrays import Floats, Ints
from id3.data.labelled import LabelledRows, labelled_rows
from id3.data.ranks import RankedColumn, ranked_cells
from id3.data.roles import Kinds
from id3.data.source import ColumnValues, Rows
from id3.data.table import CodedColumn
from id3.errors import DataError, DataTypeError
from id3.tree.schema import Kind, Schema
from id3.tree.values import as_float, int_if_whole
from id3.wording import short_repr


@attrs.frozen(eq=False)
class Feature:
    """A column that the learner may split on. Code `i` is `values[i]`."""

    name: str
    numeric: bool
    values: Any  # ascending: an array of floats, or a list of categories that ends with None
    missing: int  # the code of a missing cell, which is the last
    has_missing: bool


@attrs.frozen(eq=False)
class TrainingSet:
    """Everything that a fit reads."""

    schema: Schema
    features: tuple[Feature, ...]  # in the schema's order, without those that are ignored
    codes: Ints  # (features, rows)
    classes: tuple[Any, ...]
    labels: Ints  # (rows,) codes into `classes`
    weights: Floats | None  # (rows,)

    def only(self, chosen: list[int]) -> "TrainingSet":
        """The same rows, with some of the features."""
        features = tuple(self.features[at] for at in chosen)
        return attrs.evolve(self, features=features, codes=self.codes[chosen])


def training_set(
    rows: Rows,
    names: Iterable[str] | None,
    label: str | None,
    labels: ColumnValues | None,
    weights: str | ColumnValues | None,
    kinds: Kinds | None,
) -> TrainingSet:
    """Read and encode labelled rows. The table between the two is not kept while a tree grows."""
    return encode(labelled_rows(rows, names, label, labels, weights, kinds=kinds))


def encode(examples: LabelledRows) -> TrainingSet:
    """Rank each column's cells. One that was given no kind takes the kind of its values."""
    names = examples.features.names or ()
    wanted = dict(examples.kinds)
    features, codes = [], []
    for at, name in enumerate(names):
        if wanted.get(name) == "ignore":
            continue
        column = examples.features.columns[at]
        found = ranked_cells(column, f"column {short_repr(name)}", examples.rows)
        if name == examples.series and np.array_equal(found.codes, examples.labels):
            raise DataError(
                f"`labels` is the column {short_repr(name)}, which would then predict itself; "
                f"write label={short_repr(name)}, or drop the column"
            )
        if name not in wanted:
            declared = isinstance(column, CodedColumn) and column.categorical
            wanted[name] = "categorical" if declared else _inferred(found.values)
        numeric = wanted[name] == "numeric"
        values = _numbers(found, name) if numeric else _categories(found)
        features.append(Feature(name, numeric, values, len(found.values), found.has_missing))
        codes.append(found.codes)
    return TrainingSet(
        Schema(names, [wanted[name] for name in names], examples.label),
        tuple(features),
        np.array(codes) if codes else np.empty((0, len(examples.labels)), np.uint8),
        examples.classes,
        examples.labels,
        examples.weights,
    )


def _inferred(values: Any) -> Kind:
    text = len(values) and isinstance(values[0], str)
    flag = len(values) <= 2 and all(value in (0, 1) for value in values)
    return "categorical" if text or flag else "numeric"


def _categories(found: RankedColumn) -> list[Any]:
    values = found.values if isinstance(found.values, list) else found.values.tolist()
    return [*(values if values and isinstance(values[0], str) else map(int_if_whole, values)), None]


def _numbers(found: RankedColumn, name: str) -> Floats:
    values = found.values
    if isinstance(values, list):
        if values and isinstance(values[0], str):
            raise DataTypeError(
                f"column {short_repr(name)} is to be numeric, but holds the text "
                f"{short_repr(values[0])}; convert it to numbers, or leave it categorical"
            )
        floats = np.array(list(map(as_float, values)), np.float64)
    else:
        floats = values.astype(np.float64, copy=False)
    if len(floats) > 1 and max(-floats[0], floats[-1]) >= 2.0**53:
        lowest_threshold = np.maximum(floats[:-1], np.finfo(np.float64).min)
        if (together := lowest_threshold >= floats[1:]).any():
            low, high = np.asarray(values, object)[together.argmax() :][:2]
            raise DataError(
                f"column {short_repr(name)} holds {short_repr(low)} and {short_repr(high)}, which "
                f"no finite float64 threshold separates; rescale it, or give it the kind "
                f"'categorical'"
            )
    return floats
