"""Labelled rows: which column is the label, what each is called, and how much each row weighs."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import attrs
import numpy as np

from id3.arrays import Ints
from id3.data.notices import Notice, new_label_notice, warn
from id3.data.ranks import ranked_labels
from id3.data.roles import Kinds, Roles, positions_of
from id3.data.source import ColumnValues, Rows, Source, as_column, check_distinct, read_rows
from id3.data.table import CodedColumn, Column, DataTable
from id3.data.weights import RowWeights, row_weights
from id3.errors import ColumnError, DataError, DataTypeError, OptionError
from id3.tree.features import Domain
from id3.tree.nodes import Tree
from id3.tree.schema import NO_INFO, ColumnInfo, FileInfo, Kind
from id3.tree.traverse import labels_of, tests_of
from id3.tree.values import label_type
from id3.wording import short_repr

NO_LABELS: Iterable[object] = iter(())  # as `labels`, gives every row the label None


@attrs.frozen(eq=False)
class LabelledRows:
    """Rows with labels. Those that have no weight are left out of `labels` and `weights`."""

    features: DataTable  # named, and with every row
    rows: Ints | None  # the rows that count; None is all
    labels: Ints  # codes into `classes`
    classes: tuple[Any, ...]  # in label order
    label: str | None  # the label's name
    weights: RowWeights
    series: str | None  # the name that `labels=` came with
    kinds: Mapping[str, Kind]  # of the features that are given one
    columns: Mapping[str, ColumnInfo]  # what the caller and the source say of them
    file: FileInfo | None
    told: tuple[Notice, ...] | None  # what a source has said already; None for data in memory

    def take(self, chosen: Ints) -> "LabelledRows":
        """Some of the rows that count."""
        return attrs.evolve(
            self,
            rows=chosen if self.rows is None else self.rows[chosen],
            labels=self.labels[chosen],
            weights=self.weights.take(chosen),
        )


def labelled_rows(
    rows: Rows,
    names: Iterable[str] | None,
    label: str | None,
    labels: ColumnValues | None,
    weights: str | ColumnValues | None,
    repeats: str | ColumnValues | None,
    *,
    kinds: Kinds | None = None,
    tree: Tree[Any] | None = None,
) -> LabelledRows:
    """Read labelled rows, to learn from them or, given a `tree`, to try it on them."""
    if label is not None and labels is not None:
        raise OptionError("give `label`, a column's name, or `labels`, their values, but not both")
    if not isinstance(label, str | None):
        raise OptionError(
            "`label` is a column's name, as text; to pass the labels, write labels=..."
        )
    given = _checked_names(names)
    weighings = {"weights": weights, "repeats": repeats}  # each a name, or values, or None
    named = {role: name for role, name in weighings.items() if isinstance(name, str)}
    roles = Roles(
        labelled=labels is None, label=label, names=given, kinds=kinds, weight_columns=named
    )
    found = read_rows(rows, roles, tree)
    table = found.table
    if not table.length:
        raise DataError("there are no rows; at least one is needed")
    if odd := [name for name in table.names or () if not isinstance(name, str)]:
        raise DataTypeError(f"a column's name must be text, but one is {short_repr(odd[0])}")
    if given is None and table.names is None and tree is not None:
        given = _schema_names(tree, len(table.columns), labelled=labels is None)
    series = name if isinstance(name := getattr(labels, "name", None), str) else None
    if labels is not None:
        features, label = _label_beside(table, given, series)
        answers = None if labels is NO_LABELS else _one_per_row(labels, "`labels`", table.length)
    elif not table.columns:
        raise DataError("the rows are empty; each needs at least a label")
    elif table.names is None:
        features, answers, label = _label_by_position(table, given, label)
    else:
        label = roles.label_among(table.names, tree) if found.label is None else found.label
        if tree and roles.label is None:
            _refuse_feature(label, tree)
        features, answers, label = _label_apart(table, given, label)
    declared = roles.feature_kinds(features.names or (), label if roles.labelled else None)
    whole = features if table.names is None else table  # `names` may leave the weights out
    columns = {
        role: found.weight_columns.get(role) or _column_of(value, f"`{role}`", whole)
        for role, value in weighings.items()
        if value is not None
    }
    kept, heavy = row_weights(columns)
    answers = answers or CodedColumn(np.zeros(table.length, np.uint8), (0,))
    what = f"the label {short_repr(label)}" if label else "the label"
    ranked = ranked_labels(answers, what, kept)
    classes = tuple(ranked.values) if tree is None else _as_spelt(ranked.values, tree)
    classes = (None,) if labels is NO_LABELS else classes
    if tree is not None and labels is not NO_LABELS:
        warn(_new_labels(classes, label, tree), found.notices)
    infos = dict(found.columns)
    for name, order in roles.orders.items():
        infos[name] = attrs.evolve(infos.get(name, NO_INFO), order=order)
    file = _with_label_place(found.file, table.names or given or (), features, label)
    told = found.notices if isinstance(rows, Source) else None
    return LabelledRows(
        features, kept, ranked.codes, classes, label, heavy, series, declared, infos, file, told
    )


def _as_spelt(classes: Sequence[Any], tree: Tree[Any]) -> tuple[Any, ...]:
    """Bools as words, for a tree whose labels are the words true and false."""
    if type(classes[0]) is not bool or type(tree.label) is not str:
        return tuple(classes)
    return tuple(map(Domain("", frozenset({"text"}), labels_of(tree)).spelt, classes))


def _new_labels(classes: Sequence[Any], name: str | None, tree: Tree[Any]) -> Iterator[Notice]:
    """A notice for each label that the tree lacks. One of another type is an error elsewhere."""
    labels = labels_of(tree)
    known = set(labels)
    for label in classes:
        if label not in known and label_type(label) == label_type(tree.label):
            yield new_label_notice(short_repr(label), name, labels)


def _with_label_place(
    file: FileInfo | None, names: Sequence[str], features: DataTable, label: str | None
) -> FileInfo | None:
    """Note how many features stood before the label: in a file, or wherever it was not last."""
    if label not in names:
        return file
    used = set(features.names or ())
    place = len(used.intersection(names[: names.index(label)]))
    if file is None and place == len(used):
        return None
    return attrs.evolve(file or FileInfo(), label_place=place)


def _checked_names(names: Iterable[str] | None) -> tuple[str, ...] | None:
    if names is None:
        return None
    if isinstance(names, str | set | frozenset) or not isinstance(names, Iterable):
        raise DataTypeError(f"`names` must be a list of column names, but got {short_repr(names)}")
    listed, hint = tuple(names), "; to pass labels, write labels=..."
    for name in listed:
        if not isinstance(name, str):
            raise DataTypeError(f"`names` must be text, but holds {short_repr(name)}{hint}")
    check_distinct(listed, hint if len(listed) > 2 * len(set(listed)) else "")
    return listed


def _schema_names(tree: Tree[Any], width: int, labelled: bool) -> tuple[str, ...] | None:
    if tree.schema is None:
        if tests_of(tree):
            raise DataTypeError("this tree has no schema, so positional rows need `names`")
        return None
    if width != len(tree.schema.names) + labelled:
        raise DataError(
            f"the rows have {width} values, but the tree has {len(tree.schema.names)} features, "
            f"{short_repr(tree.schema.names)}"
            f"{', and the label comes after them' if labelled else ''}"
        )
    place = tree.schema.file and tree.schema.file.label_place
    if labelled and place not in (None, width - 1):
        raise DataError(
            "the label was not the last column in training, so rows without names may have it in "
            "either place; name their columns, as in names=[...] and label=..."
        )
    return tree.schema.names


def _label_apart(
    table: DataTable, names: tuple[str, ...] | None, label: str
) -> tuple[DataTable, Column, str | None]:
    """Take the label out of named columns. `names`, if given, picks and orders the features."""
    columns = table.names or ()
    answers = table.columns[positions_of([label], columns)[0]]
    features = tuple(name for name in (columns if names is None else names) if name != label)
    return table.select(positions_of(features, columns), features), answers, label


def _label_by_position(
    table: DataTable, names: tuple[str, ...] | None, label: str | None
) -> tuple[DataTable, Column, str | None]:
    """Take the label out of positional columns, which `names` names, with or without the label."""
    width = len(table.columns)
    if names is None:
        names = _default_names(width - 1 if label is None else width)
    if len(names) == width - 1 and label not in names:
        return table.select(range(width - 1), names), table.columns[-1], label
    if len(names) != width:
        raise _wrong_count(names, width, ", with or without the label")
    return _label_apart(
        attrs.evolve(table, names=names), None, names[-1] if label is None else label
    )


def _refuse_feature(label: str, tree: Tree[Any]) -> None:
    """Refuse to take one of a tree's features for the label, only because it stands last."""
    if label in (tree.schema.names if tree.schema else tests_of(tree)):
        raise ColumnError(
            f"the last column, {short_repr(label)}, is a feature; say which is the label with "
            f"label=..."
        )


def _label_beside(
    table: DataTable, names: tuple[str, ...] | None, series: str | None
) -> tuple[DataTable, str | None]:
    """Name a table whose labels come apart. They are named by `names`, or as their series is."""
    width, label = len(table.columns), None
    if names is not None and len(names) == width + 1:
        names, label = names[:-1], names[-1]
    if table.names is None:
        if names is not None and len(names) != width:
            raise _wrong_count(names, width, "")
        table = attrs.evolve(table, names=_default_names(width) if names is None else names)
    elif names is not None:
        table = table.select(positions_of(names, table.names), names)
    if label is None and series and series not in (table.names or ()):
        label = series
    return table, label


def _default_names(width: int) -> tuple[str, ...]:
    return tuple(f"x{at}" for at in range(width))


def _wrong_count(names: Sequence[str], width: int, clause: str) -> DataError:
    return DataError(
        f"there are {len(names)} names, but each row has {width} values; name each column{clause}"
    )


def _column_of(given: str | ColumnValues, what: str, table: DataTable) -> Column:
    """A column that is given by its name in the table, or by its values."""
    if isinstance(given, str):
        return table.columns[positions_of([given], table.names or ())[0]]
    return _one_per_row(given, what, table.length)


def _one_per_row(cells: object, what: str, length: int) -> Column:
    column = as_column(cells, what)
    if len(column) != length:
        raise DataError(f"there are {length} rows, but {what} has {len(column)} values")
    return column
