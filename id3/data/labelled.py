"""Labelled rows: which column is the label, what each is called, and how much each row weighs."""

from collections.abc import Iterable, Sequence
from typing import Any

import attrs
import numpy as np

from id3.arrays import Floats, Ints
from id3.data.inputs import as_column, as_table, check_distinct
from id3.data.ranks import ranked_cells, ranked_labels
from id3.data.table import Column, DataTable, Kinds, Source
from id3.errors import ColumnError, DataError, DataTypeError, OptionError
from id3.tree.nodes import Tree
from id3.tree.traverse import tests_of
from id3.tree.values import as_float, normalise_cell
from id3.wording import short_repr

_MOST_WEIGHT = 1e150  # its square and its inverse's, which Gini needs, are still ordinary floats


@attrs.frozen(eq=False)
class LabelledRows:
    """Rows with labels. Those that have no weight are left out of `labels` and `weights`."""

    features: DataTable  # named, and with every row
    rows: Ints | None  # the rows that count; None is all
    labels: Ints  # codes into `classes`
    classes: tuple[Any, ...]  # in label order
    label: str | None  # the label's name
    weights: Floats | None
    series: str | None  # the name that `labels=` came with

    def take(self, chosen: Ints) -> "LabelledRows":
        """Some of the rows that count."""
        return attrs.evolve(
            self,
            rows=chosen if self.rows is None else self.rows[chosen],
            labels=self.labels[chosen],
            weights=None if self.weights is None else self.weights[chosen],
        )


def labelled_rows(
    rows: object,
    names: Iterable[str] | None,
    label: str | None,
    labels: object,
    weights: object,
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
    if isinstance(rows, Source):
        rows = rows.table(tree, labelled=labels is None, label=label, kinds=kinds)
    table = as_table(rows, given)
    if not table.length:
        raise DataError("there are no rows; at least one is needed")
    if odd := [name for name in table.names or () if not isinstance(name, str)]:
        raise DataTypeError(f"a column's name must be text, but one is {short_repr(odd[0])}")
    if given is None and table.names is None and tree is not None:
        given = _schema_names(tree, len(table.columns), labelled=labels is None)
    series = name if isinstance(name := getattr(labels, "name", None), str) else None
    if labels is not None:
        features, label = _label_beside(table, given, series)
        answers = _one_per_row(labels, "`labels`", table.length)
    elif not table.columns:
        raise DataError("the rows are empty; each needs at least a label")
    elif table.names is None:
        features, answers, label = _label_by_position(table, given, label)
    else:
        features, answers, label = _label_apart(table, given, label, tree)
    kept, heavy = _weighed(weights, table.length)
    found = ranked_labels(answers, f"the label {short_repr(label)}" if label else "the label", kept)
    return LabelledRows(features, kept, found.codes, tuple(found.values), label, heavy, series)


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
    return tree.schema.names


def _label_apart(
    table: DataTable, names: tuple[str, ...] | None, label: str | None, tree: Tree[Any] | None
) -> tuple[DataTable, Column, str | None]:
    """Take the label out of named columns. `names`, if given, picks and orders the features."""
    columns = table.names or ()
    if label is None:
        label = _label_name(columns, names, tree)
    answers = table.columns[_positions(columns, [label])[0]]
    features = tuple(name for name in (columns if names is None else names) if name != label)
    return table.select(_positions(columns, features), features), answers, label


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
    return _label_apart(attrs.evolve(table, names=names), None, label, None)


def _label_name(
    columns: tuple[str, ...], names: tuple[str, ...] | None, tree: Tree[Any] | None
) -> str:
    """The label among named columns: the one that the tree was trained on, else the last."""
    schema = tree.schema if tree else None
    if schema and schema.label is not None and (names is None or schema.label in columns):
        return schema.label
    _positions(columns, names or ())
    if names is not None and not set(columns[:-1]) <= set(names):
        raise OptionError("`names` leaves columns out, so say which is the label with label=...")
    last = names[-1] if names and len(names) == len(columns) else columns[-1]
    if tree and last in (schema.names if schema else tests_of(tree)):
        raise ColumnError(
            f"the last column, {short_repr(last)}, is a feature; say which is the label with "
            f"label=..."
        )
    return last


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
        table = table.select(_positions(table.names, names), names)
    if label is None and series and series not in (table.names or ()):
        label = series
    return table, label


def _default_names(width: int) -> tuple[str, ...]:
    return tuple(f"x{at}" for at in range(width))


def _wrong_count(names: Sequence[str], width: int, clause: str) -> DataError:
    return DataError(
        f"there are {len(names)} names, but each row has {width} values; name each column{clause}"
    )


def _positions(columns: Sequence[str], names: Sequence[str]) -> list[int]:
    position = {name: at for at, name in enumerate(columns)}
    for name in names:
        if name not in position:
            raise ColumnError(
                f"there is no column {short_repr(name)}; the columns are {short_repr(columns)}"
            )
    return [position[name] for name in names]


def _one_per_row(cells: object, what: str, length: int) -> Column:
    column = as_column(cells, what)
    if len(column) != length:
        raise DataError(f"there are {length} rows, but {what} has {len(column)} values")
    return column


def _weighed(weights: object, length: int) -> tuple[Ints | None, Floats | None]:
    """The rows that have weight, if not all do; and their weights, if not all are 1."""
    if weights is None:
        return None, None
    column = _one_per_row(weights, "`weights`", length)
    found = ranked_cells(column, "`weights`", None)
    values = found.values
    if isinstance(values, list):
        values = [np.nan if isinstance(value, str) else as_float(value) for value in values]
    each = np.append(np.asarray(values, np.float64), np.nan).take(found.codes)
    least, most = 1 / _MOST_WEIGHT, _MOST_WEIGHT / length
    if not (usable := (each == 0) | ((each >= least) & (each <= most))).all():
        at = int(usable.argmin())
        raise DataError(
            f"row {at} has the weight {short_repr(normalise_cell(column.cell(at)))}, but a weight "
            f"must be 0, or a number from {least:.0e} to {most:.0e}"
        )
    kept = each.nonzero()[0]
    if not len(kept):
        raise DataError("all weights are zero; at least one row must have weight")
    heavy = each[kept]
    return None if len(kept) == length else kept, None if (heavy == 1).all() else heavy
