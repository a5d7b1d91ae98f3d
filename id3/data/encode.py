"""Labelled rows as the learner sees them: each feature of one kind, and each cell a rank."""

from collections.abc import Iterable
from functools import cache
from typing import Any

import attrs
import numpy as np

from id3.arrays import Floats, Ints
from id3.data.labelled import LabelledRows, labelled_rows
from id3.data.notices import training_notices, warn
from id3.data.ranks import RankedColumn, ranked_cells
from id3.data.roles import Kinds
from id3.data.source import ColumnValues, Rows
from id3.data.table import CodedColumn, Column
from id3.data.weights import RowWeights
from id3.errors import DataError, DataTypeError
from id3.tree.counts import TIE
from id3.tree.schema import NO_INFO, ColumnInfo, ColumnType, Kind, Schema
from id3.tree.times import DAY, iso_text
from id3.tree.values import Value, as_float, int_if_whole, value_type
from id3.wording import format_list, short_repr

_RARE_ROWS = 5  # a category in fewer rows is rare
_MANY_RARE = 16


@attrs.frozen(eq=False)
class Feature:
    """A column that the learner may split on. Code `i` is `values[i]`."""

    name: str
    numeric: bool  # whether it is cut by thresholds, as times and ordered categories are too
    values: Any  # ascending: an array of floats, or a list of categories that ends with None
    missing: int  # the code of a missing cell, which is the last
    has_missing: bool
    others: int | None = None  # a code that stands for all the categories that are not listed


@attrs.frozen(eq=False)
class TrainingSet:
    """Everything that a fit reads."""

    schema: Schema
    features: tuple[Feature, ...]  # in the schema's order, without those that are ignored
    codes: Ints  # (features, rows)
    classes: tuple[Any, ...]
    labels: Ints  # (rows,) codes into `classes`
    weights: RowWeights

    def only(self, chosen: list[int]) -> "TrainingSet":
        """The same rows, with some of the features."""
        features = tuple(self.features[at] for at in chosen)
        return attrs.evolve(self, features=features, codes=self.codes[chosen])


def with_rare_pooled(data: TrainingSet, rows: Ints | None) -> TrainingSet:
    """The same data, but that in a column with many values that are rare in `rows`, they are one.

    Ids, tickets and the like can be grouped to fit any labels, and say nothing of a new row.
    """
    features, codes = list(data.features), data.codes
    repeats = (data.weights if rows is None else data.weights.take(rows)).repeats
    for at, feature in enumerate(features):
        if feature.numeric or feature.missing <= _MANY_RARE:
            continue
        seen = np.bincount(codes[at] if rows is None else codes[at, rows], repeats, feature.missing)
        rare = seen[: feature.missing] < _RARE_ROWS * (1 - TIE)
        if np.count_nonzero(rare & (seen[: feature.missing] > 0)) > _MANY_RARE:
            common = (~rare).nonzero()[0]
            recode = np.append(np.where(rare, len(common), (~rare).cumsum() - 1), len(common) + 1)
            codes = codes.copy() if codes is data.codes else codes
            codes[at] = recode.take(codes[at])
            values = [*map(feature.values.__getitem__, common.tolist()), None, None]
            features[at] = attrs.evolve(
                feature, values=values, missing=len(common) + 1, others=len(common)
            )
    return data if codes is data.codes else attrs.evolve(data, features=(*features,), codes=codes)


def training_set(
    rows: Rows,
    names: Iterable[str] | None,
    label: str | None,
    labels: ColumnValues | None,
    weights: str | ColumnValues | None,
    repeats: str | ColumnValues | None,
    kinds: Kinds | None,
) -> TrainingSet:
    """Read and encode labelled rows. The table between the two is not kept while a tree grows."""
    return encode(labelled_rows(rows, names, label, labels, weights, repeats, kinds=kinds))


def encode(examples: LabelledRows) -> TrainingSet:
    """Rank each column's cells. One that was given no kind takes the kind of its values."""
    names = examples.features.names or ()
    kinds, infos = dict(examples.kinds), {}
    features, codes, ranked = [], [], {}
    for at, name in enumerate(names):
        if kinds.get(name) == "ignore":
            continue
        column = examples.features.columns[at]
        ranked[name] = found = ranked_cells(column, f"column {short_repr(name)}", examples.rows)
        if name == examples.series and np.array_equal(found.codes, examples.labels):
            raise DataError(
                f"`labels` is the column {short_repr(name)}, which would then predict itself; "
                f"write label={short_repr(name)}, or drop the column"
            )
        if found.time and kinds.get(name) == "categorical":
            texts = [iso_text(place, found.time) for place in found.values.tolist()]
            found = RankedColumn(found.codes, texts, found.has_missing)
            column = CodedColumn(found.codes, (*texts, None))
        given = examples.columns.get(name, NO_INFO)
        kinds[name], infos[name] = _settled(name, column, found, kinds.get(name), given)
        if infos[name].order:
            found = _ranked_in_order(name, found, infos[name].order)
        features.append(_feature(name, found, kinds[name], infos[name]))
        codes.append(found.codes)
    _warn_of(ranked, examples)
    return TrainingSet(
        Schema(names, [kinds[name] for name in names], examples.label, infos, examples.file),
        tuple(features),
        np.array(codes) if codes else np.empty((0, len(examples.labels)), np.uint8),
        examples.classes,
        examples.labels,
        examples.weights,
    )


def _warn_of(ranked: dict[str, RankedColumn], given: LabelledRows) -> None:
    rows, from_file = len(given.labels), given.told is not None
    if notices := training_notices(
        ranked, given.kinds, given.label, given.classes, rows, from_file=from_file
    ):
        warn(notices, given.told or ())


def _settled(
    name: str, column: Column, found: RankedColumn, kind: Kind | None, given: ColumnInfo
) -> tuple[Kind, ColumnInfo]:
    """A column's kind, and what the schema is to say of it."""
    holds, order = _column_type(found), given.order
    if isinstance(column, CodedColumn) and column.categorical and not found.time:
        kind = kind or "categorical"
        order = order or (column.order if kind == "categorical" else ())
    kind = kind or ("categorical" if holds in ("text", "bools", None) else "numeric")
    if (holds, kind) in (("flags", "categorical"), ("bools", "numeric")):
        holds = "numbers"
    if not order and given is NO_INFO:
        return kind, _plain_info(holds, found.has_missing)
    return kind, attrs.evolve(given, type=holds, gaps=found.has_missing, order=order)


@cache
def _plain_info(holds: ColumnType | None, gaps: bool) -> ColumnInfo:
    return ColumnInfo(type=holds, gaps=gaps)


def _column_type(found: RankedColumn) -> ColumnType | None:
    """Times are dates if all are at midnight, since many formats can hold a date no other way."""
    values = found.values
    if not len(values):
        return None
    if found.time:
        return found.time if found.time == "instants" else _DAY_TYPES[bool((values % DAY).any())]
    if isinstance(values[0], str | bool):
        return value_type(values[0])
    return "flags" if len(values) <= 2 and all(value in (0, 1) for value in values) else "numbers"


_DAY_TYPES: tuple[ColumnType, ColumnType] = "dates", "timestamps"


def _ranked_in_order(name: str, found: RankedColumn, order: tuple[Value, ...]) -> RankedColumn:
    """Ordered categories as numbers: each level's place in the order."""
    place = {level: at for at, level in enumerate(order)}
    *values, _ = _categories(found)
    if strays := [value for value in values if value not in place]:
        raise DataError(
            f"column {short_repr(name)} holds {short_repr(strays[0])}, which is not among its "
            f"levels, {format_list(order)}; add it to them"
        )
    places = np.array([*map(place.__getitem__, values), len(order)], np.float64)
    ranks = places.argsort().argsort().astype(found.codes.dtype)
    return RankedColumn(ranks.take(found.codes), np.sort(places)[:-1], found.has_missing)


def _feature(name: str, found: RankedColumn, kind: Kind, info: ColumnInfo) -> Feature:
    """A flag without gaps has only one split, so it is counted as categories, which is quicker."""
    numeric = bool(info.order) or (kind == "numeric" and (info.type, info.gaps) != ("flags", False))
    values = _numbers(found, name) if numeric else _categories(found)
    return Feature(name, numeric, values, len(found.values), found.has_missing)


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
