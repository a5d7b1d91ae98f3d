"""Reading the cells of one row."""

from collections.abc import Mapping
from typing import Any

from id3.errors import ColumnError, DataTypeError
from id3.tree.predict import positions
from id3.tree.rows import by_name
from id3.tree.schema import Schema
from id3.tree.values import Cell, brief, plain


def named(row: Any, schema: Schema | None) -> Mapping[str, Any]:
    """A row in any form that `predict` takes, by feature name."""
    found = by_name(row)
    if found is None:
        return {name: row[at] for name, at in positions(schema, row).items()}
    return found


def cell_of(row: Mapping[str, Any], feature: str) -> Cell:
    """The built-in value of one of a row's cells."""
    if feature not in row:
        raise ColumnError(f"the row has no {brief(feature)}; give it a value, or None for missing")
    return plain_cell(row[feature], feature)


def plain_cell(value: object, feature: str) -> Cell:
    """`plain`, with errors that name the column."""
    try:
        return plain(value)
    except DataTypeError as error:
        raise DataTypeError(f"column {brief(feature)}: {error}") from None


def wrong_type(feature: str, cell: Cell, known: object) -> DataTypeError:
    """The error for a cell that is not of the `known` family."""
    return DataTypeError(
        f"column {brief(feature)}: got {brief(cell)}, but the tree knows {known} here; "
        "convert the value to that type"
    )
