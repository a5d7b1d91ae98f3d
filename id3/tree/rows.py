"""The forms that one row may take, and reading its cells."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Protocol, TypeAlias

from id3.errors import ColumnError, DataError, DataTypeError
from id3.tree.schema import Schema
from id3.tree.values import Cell, ValueType, check_type, normalise_cell
from id3.wording import short_repr


class _Indexed(Protocol):
    def __len__(self) -> int: ...
    def __getitem__(self, key: Any, /) -> object: ...


class _Dataclass(Protocol):
    __dataclass_fields__: ClassVar[dict[str, Any]]


class _AttrsRecord(Protocol):  # to pyright, `attrs.AttrsInstance` is anything at all
    __attrs_attrs__: ClassVar[Any]


class _PydanticModel(Protocol):
    def model_dump(self) -> object: ...


Row: TypeAlias = _Indexed | _Dataclass | _AttrsRecord | _PydanticModel
"""One row: a sequence, a mapping, an array or a series; or a record with declared fields."""


def by_name(row: Any) -> Mapping[Any, Any] | None:
    """The cells of a mapping or a record, by name; None for a row that has only positions.

    A record is a NamedTuple or anything else with `_fields`, such as SQLAlchemy's rows; a
    dataclass, an attrs instance or a pydantic model; a row of a structured array; or anything
    with `keys()`.
    """
    kind = type(row)
    if kind is tuple or kind is list:
        return None
    if kind is dict or isinstance(row, Mapping):
        return row  # type: ignore[no-any-return]
    if hasattr(kind, "_fields") and hasattr(kind, "__len__"):
        return _paired(row._fields, row)
    if hasattr(kind, "__dataclass_fields__"):
        import dataclasses  # loaded already, by whoever made this row

        return {field.name: getattr(row, field.name) for field in dataclasses.fields(row)}
    if hasattr(kind, "__attrs_attrs__"):
        return {field.name: getattr(row, field.name) for field in kind.__attrs_attrs__}
    if is_pydantic(row):  # the fields of `model_dump`, without its serialisers
        names = (*kind.model_fields, *(row.model_extra or ()), *kind.model_computed_fields)
        return {name: getattr(row, name) for name in names}
    if len(getattr(row, "shape", ())) > 1:
        raise DataTypeError("expected one row, but got a table; for many, use id3.predict_many")
    if hasattr(kind, "keys"):
        if (texts := column_names(keys := list(row.keys()))) is None:
            return None
        return _paired(texts, row if isinstance(row, Sequence) else [row[key] for key in keys])
    if fields := getattr(getattr(row, "dtype", None), "names", None):
        return {name: row[name] for name in fields}
    indexed = hasattr(kind, "__len__") and hasattr(kind, "__getitem__")
    if indexed and not isinstance(row, str | bytes):
        return None
    raise DataTypeError(
        f"a row must be a tuple, a list, a mapping or a record, but got {short_repr(row)}"
    )


def is_pydantic(row: object) -> bool:
    """Whether this is a model of pydantic 2."""
    return hasattr(type(row), "__pydantic_validator__")


def _paired(names: Sequence[str], cells: Any) -> Mapping[str, Any]:
    found = dict(zip(names, cells, strict=True))
    if len(found) < len(names):  # as a join may give
        check_distinct(names)
    return found


def check_distinct(names: Sequence[str], hint: str = "") -> None:
    """Refuse two columns of one name."""
    if len(set(names)) < len(names):
        [(name, times)] = Counter(names).most_common(1)
        raise DataError(
            f"{times} columns are named {short_repr(name)}{hint or '; rename all but one'}"
        )


def column_names(keys: list[object]) -> tuple[str, ...] | None:
    """The keys of a frame or a series as text; None if they are just the positions 0, 1, ..."""
    return None if keys == list(range(len(keys))) else tuple(map(str, keys))


def absent(feature: str) -> ColumnError:
    """The error for a row that has no cell for `feature`."""
    return ColumnError(
        f"the row has no {short_repr(feature)}; give it a value, or None for missing"
    )


def in_column(feature: str, error: DataTypeError) -> DataTypeError:
    """An error about a cell, with the name of its column."""
    return DataTypeError(f"column {short_repr(feature)}: {error}")


def positions(schema: Schema | None, row: Any) -> Mapping[str, int]:
    """Where each feature stands in a positional row."""
    if schema is None:
        raise DataTypeError(
            "this tree has no schema, so it reads rows by name only; pass a mapping or a record"
        )
    if len(row) != len(schema.names):
        hint = "; leave the label out" if len(row) == len(schema.names) + 1 else ""
        raise DataError(
            f"the row has {len(row)} values, but the tree has {len(schema.names)} features, "
            f"{short_repr(schema.names)}{hint}"
        )
    return schema._positions


def named_cells(row: Any, schema: Schema | None) -> Mapping[str, Any]:
    """A row in any form that `predict` takes, by feature name."""
    found = by_name(row)
    if found is None:
        return {name: row[at] for name, at in positions(schema, row).items()}
    return found


def cell_of(row: Mapping[str, Any], feature: str, known: ValueType | None = None) -> Cell:
    """The built-in value of one of a row's cells, which must suit the `known` type."""
    if feature not in row:
        raise absent(feature)
    return checked_cell(row[feature], feature, known)


def checked_cell(value: object, feature: str, known: ValueType | None = None) -> Cell:
    """The same for a value that stands in no row. Errors name the column."""
    try:
        check_type(cell := normalise_cell(value), known)
    except DataTypeError as error:
        raise in_column(feature, error) from None
    return cell
