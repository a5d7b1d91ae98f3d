"""Reading the cells of one row."""

from collections.abc import Mapping
from typing import Any

from id3.errors import DataTypeError
from id3.tree.predict import positions
from id3.tree.routing import mismatch
from id3.tree.rows import absent, by_name, in_column
from id3.tree.schema import Schema
from id3.tree.values import Cell, plain


def named(row: Any, schema: Schema | None) -> Mapping[str, Any]:
    """A row in any form that `predict` takes, by feature name."""
    found = by_name(row)
    if found is None:
        return {name: row[at] for name, at in positions(schema, row).items()}
    return found


def cell_of(row: Mapping[str, Any], feature: str) -> Cell:
    """The built-in value of one of a row's cells."""
    if feature not in row:
        raise absent(feature)
    return plain_cell(row[feature], feature)


def plain_cell(value: object, feature: str) -> Cell:
    """`plain`, with errors that name the column."""
    try:
        return plain(value)
    except DataTypeError as error:
        raise in_column(feature, error) from None


def wrong_type(feature: str, cell: Cell, known: object) -> DataTypeError:
    """The error for a cell that is not of the `known` family."""
    return in_column(feature, mismatch(cell, known))
