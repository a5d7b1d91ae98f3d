"""The training rows that meet a `where`, or take one way out of a split."""

from collections.abc import Mapping

import numpy as np

from id3.arrays import Ints
from id3.data.encode import Feature, TrainingSet
from id3.errors import DataError
from id3.reason.guards import guards_for
from id3.tree.features import Domain
from id3.tree.routing import Test
from id3.tree.schema import ColumnInfo
from id3.tree.times import time_at
from id3.tree.values import Cell
from id3.wording import short_repr


def rows_where(data: TrainingSet, where: Mapping[str, object]) -> Ints:
    """The rows that meet `where`, of which there must be some."""
    domains = {each.name: _domain(each, data.schema.columns[each.name]) for each in data.features}
    meets = np.zeros(len(data.labels), bool)
    for guards in guards_for(where, domains):
        rows = np.arange(len(meets))
        for feature, test, inside in guards:
            rows = rows[children_of(data, feature, test, rows) == inside]
        meets[rows] = True
    if not meets.any():
        raise DataError(f"no row meets {short_repr(where)}; at least one is needed")
    return meets.nonzero()[0]


def children_of(data: TrainingSet, name: str, test: Test, rows: Ints) -> Ints:
    """The child that takes each of some rows, at a test that has one for each."""
    at, feature = next((at, each) for at, each in enumerate(data.features) if each.name == name)
    codes, code_of = np.unique(data.codes[at].take(rows), return_inverse=True)
    info = data.schema.columns[name]
    children = [test.route(_cell(feature, info, code)) for code in codes.tolist()]
    return np.array(children, np.intp).take(code_of)


def _domain(feature: Feature, info: ColumnInfo) -> Domain:
    categories = info.order or (() if feature.numeric else tuple(feature.values[:-1]))
    return Domain(feature.name, categories=tuple(sorted(categories)), info=info)


def _cell(feature: Feature, info: ColumnInfo, code: int) -> Cell:
    if code == feature.missing:
        return None
    cell: Cell = feature.values.item(code) if feature.numeric else feature.values[code]
    if info.order:
        return info.order[int(feature.values[code])]
    if info.type == "dates" or info.type == "timestamps" or info.type == "instants":
        return time_at(feature.values.item(code), info.type)
    return cell
