"""What the steps of a scikit-learn pipeline make of each raw column.

An encoder is asked, not imitated: it is shown each of its categories, a gap and an unseen value.
"""

import copy
import math
import warnings
from collections import UserList
from collections.abc import Iterator, Sequence
from itertools import count
from typing import Any

import attrs
import numpy as np

from id3.errors import DataError, FormatError, missing_extra
from id3.importers.piecewise import IDENTITY, MOST_LISTED, Encoding, Outcome, Piecewise, composed
from id3.tree.schema import NO_INFO, ColumnInfo, fresh_name
from id3.tree.values import Value, mixed_pair, normalise_value, value_type
from id3.wording import short_repr

try:
    from scipy.sparse import csc_array
    from sklearn.compose import ColumnTransformer
    from sklearn.impute import SimpleImputer
    from sklearn.pipeline import Pipeline
    from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, OrdinalEncoder
except ImportError as error:
    raise missing_extra("id3.from_sklearn", "sklearn") from error


@attrs.frozen
class PipelineColumn:
    """One column of a step's output, as a function of the raw column `name`.

    `info` is what an encoder saw of the raw column. A `fault` is why no tree can test this one.
    """

    name: str
    encoding: Encoding = IDENTITY
    info: ColumnInfo = NO_INFO
    fault: str = ""


def transformed(step: Any, columns: Sequence[PipelineColumn]) -> list[PipelineColumn]:
    """The columns that a fitted step gives for these."""
    if isinstance(step, Pipeline):
        for _, inner in step.steps:
            columns = transformed(inner, columns)
        return list(columns)
    if step in (None, "passthrough") or (type(step) is FunctionTransformer and step.func is None):
        return list(columns)
    if type(step) is ColumnTransformer:
        return list(_side_by_side(step, columns))
    if type(step) is SimpleImputer:
        return _imputed(step, columns)
    if type(step) in (OneHotEncoder, OrdinalEncoder):
        return _encoded(step, columns)
    raise FormatError(
        f"the pipeline has a {type(step).__name__}, which a tree over the raw columns cannot hold "
        "exactly; fit it without that step, or import its last step alone"
    )


def _side_by_side(step: Any, columns: Sequence[PipelineColumn]) -> Iterator[PipelineColumn]:
    places = {name: at for at, name in enumerate(getattr(step, "feature_names_in_", ()))}
    for name, inner, chosen in step.transformers_:
        if (output := step.output_indices_[name]).start == output.stop:
            continue
        if (step.transformer_weights or {}).get(name, 1) != 1:
            raise FormatError(
                f"the pipeline scales {short_repr(name)} by transformer_weights, which a tree over "
                "the raw columns cannot hold exactly; fit it without them"
            )
        yield from transformed(inner, [columns[at] for at in _places(chosen, places, len(columns))])


def _places(chosen: Any, places: dict[str, int], width: int) -> list[int]:
    """The places of some columns, in any of the ways that a ColumnTransformer takes them."""
    if isinstance(chosen, slice):
        last = places[chosen.stop] + 1 if isinstance(chosen.stop, str) else chosen.stop
        return list(range(width)[places.get(chosen.start, chosen.start) : last : chosen.step])
    if isinstance(chosen, UserList):  # the remainder in scikit-learn 1.6, which warns when read
        chosen = chosen.data
    keys = [places[key] if isinstance(key, str) else key for key in np.atleast_1d(chosen).tolist()]
    return list(np.arange(width)[keys])


def _imputed(step: Any, columns: Sequence[PipelineColumn]) -> list[PipelineColumn]:
    if normalise_value(step.missing_values) is not None:
        raise FormatError(
            f"a SimpleImputer takes {short_repr(step.missing_values)} for missing; make those "
            "cells gaps in the data, and fit again"
        )
    step, keys = _on_arrays(step), [str(at) for at in range(len(columns))]
    kept = [int(key) for key in step.get_feature_names_out(keys) if key.isdigit()]
    gaps = np.array([[step.missing_values] * len(columns)], dtype=step.statistics_.dtype)
    with warnings.catch_warnings(action="ignore"):  # of the columns that had no value at all
        fills = step.transform(gaps)[0, : len(kept)]
    flagged = [] if step.indicator_ is None else step.indicator_.features_
    return [
        *(
            _then(columns[at], attrs.evolve(IDENTITY, missing=_value(fill, columns[at])))
            for at, fill in zip(kept, fills, strict=True)
        ),
        *(_then(columns[at], Piecewise(1, (0,))) for at in flagged),
    ]


def _encoded(step: Any, columns: Sequence[PipelineColumn]) -> list[PipelineColumn]:
    """An output belongs to the column whose cells change it. No tree tests one that none does."""
    step = _on_arrays(step)
    rejects = step.handle_unknown == "error"
    if type(step) is OneHotEncoder:
        step.sparse_output = True
    usual = np.array([[known[0] for known in step.categories_]], dtype=object)
    found = [PipelineColumn("")] * len(step.get_feature_names_out())
    for at, (column, known) in enumerate(zip(columns, step.categories_, strict=True)):
        values = [_value(category, column) for category in known]
        cells = list(known)
        if not rejects:
            cells += [math.nan] * (None not in values) + [_unseen(values)]
        rows = np.repeat(usual, len(cells), axis=0)
        rows[:, at] = cells
        with warnings.catch_warnings(action="ignore"):  # of the unseen value
            outputs = csc_array(step.transform(rows).astype(float))
        for place in range(len(found)):
            span = slice(*outputs.indptr[place : place + 2])
            codes = map(normalise_value, outputs.data[span].tolist())
            nonzero = dict(zip(outputs.indices[span].tolist(), codes, strict=True))
            if nonzero and (len(nonzero) < len(cells) or len(set(nonzero.values())) > 1):
                found[place] = _output(column, values, nonzero, None if rejects else len(cells))
    return found


def _output(
    column: PipelineColumn,
    values: list[Value | None],
    nonzero: dict[int, Value | None],
    shown: int | None,
) -> PipelineColumn:
    """One output of an encoder, from its codes for the cells that it was shown, by their place.

    These are the `values` that it knows; then a gap, unless that is among them, and an unseen
    value. `shown` is their number, or None for an encoder that rejects those last two.
    """
    is_short = len(values) <= MOST_LISTED
    unseen: Any = Outcome.REJECTED if is_short else 0
    if shown is not None:
        unseen = nonzero.get(shown - 1, 0)
    listed = range(len(values)) if is_short or unseen != 0 else nonzero
    named = {values[at]: nonzero.get(at, 0) for at in listed if at < len(values)}
    gaps = [at for at in range(len(values))[-2:] if values[at] is None]  # None, then NaN
    missing = nonzero.get(gaps[0] if gaps else len(values), 0) if gaps or shown else unseen
    named.pop(None, None)
    fault, is_raw = "", Outcome.UNCHANGED in column.encoding.intervals
    if len({nonzero.get(at, 0) for at in gaps}) > 1 or (
        gaps and is_raw and column.encoding.missing is not None
    ):
        fault = "tells None from NaN, and here both are missing; write its gaps in one way"
    if mixed_pair(named):
        fault = "has categories of several types; convert them to text"
    if fault:
        return attrs.evolve(column, fault=fault)
    encoded = _then(column, Piecewise(missing, (unseen,), (), named))
    if not is_raw:
        return encoded
    had_gaps = bool(gaps) if column.encoding.missing is None else None
    kind = None if values[0] is None else value_type(values[0])
    return attrs.evolve(encoded, info=ColumnInfo(type=kind, gaps=had_gaps))


def _then(column: PipelineColumn, step: Encoding) -> PipelineColumn:
    return attrs.evolve(column, encoding=composed(column.encoding, step))


def _on_arrays(step: Any) -> Any:
    """A copy of a step that takes and gives arrays, whatever frames it was fitted on."""
    step = copy.deepcopy(step).set_output(transform="default")
    vars(step).pop("feature_names_in_", None)
    return step


def _value(cell: object, column: PipelineColumn) -> Value | None:
    try:
        return normalise_value(cell)
    except DataError as error:
        raise FormatError(f"column {short_repr(column.name)}: {error}") from None


def _unseen(values: list[Value | None]) -> Value:
    """A value of the same type as these that is not among them."""
    taken = set(values)
    if isinstance(values[0], str):
        return fresh_name("unseen", taken)
    return next(number for number in count(2) if number not in taken)
