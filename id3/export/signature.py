"""What goes into an exported tree and what comes out, for targets whose values have types."""

import re
from collections.abc import Iterable
from enum import Enum
from typing import Any, Literal, TypeAlias, cast

import attrs

from id3.errors import ExportError
from id3.tree.nodes import Tree
from id3.tree.routing import Categories, Test, Threshold
from id3.tree.schema import Schema
from id3.tree.traverse import labels_of, tests_of
from id3.tree.values import Value, as_float, brief, family

Reading: TypeAlias = Literal["text", "numbers", "bools", "floats", "anything"]
"""How a test reads a cell: as a category of one family, as a float64, or only to see if it is."""

SURROGATES = "\ud800-\udfff"  # Python's strings can hold these, but no Unicode encoding can


@attrs.frozen
class Input:
    """A column that the tree reads. It holds "floats" if it is numeric or meets a threshold."""

    name: str
    holds: Reading
    categories: tuple[Value, ...] = ()


def reading(test: Test) -> Reading:
    """How a test reads its cell."""
    if isinstance(test, Threshold):
        return "floats"
    return next((cast(Reading, family(value)) for value in _categories(test)), "anything")


def inputs(tree: Tree[Any], target: str) -> list[Input]:
    """The columns that a tree tests, each of one type."""
    tested = tests_of(tree)
    kinds = dict(zip(tree.schema.names, tree.schema.kinds, strict=True)) if tree.schema else {}
    found = []
    for name, tests in tested.items():
        readings = set(map(reading, tests)) - {"anything"}
        if "floats" in readings or (kinds.get(name) == "numeric" and readings <= {"numbers"}):
            readings = (readings - {"numbers"}) | {"floats"}
        if len(readings) > 1:
            raise ExportError(
                f"a column has one type in {target}, but the tree tests {brief(name)} as "
                f"{' and as '.join(sorted(readings))}; make its tests agree"
            )
        categories = sorted({value for test in tests for value in _categories(test)})
        found.append(Input(name, next(iter(readings), "anything"), tuple(categories)))
    return found


def float64_inputs(tree: Tree[Any], target: str) -> list[Input]:
    """The inputs of a model that takes numbers as float64 only, and must take something."""
    found = inputs(tree, target) or [_first_feature(tree.schema)]
    for column in found:
        if not checked_text(column.name, f"a name in {target}", f"\0{SURROGATES}"):
            raise ExportError(f"{target} cannot hold the name ''; choose another")
        check_float64(column, target)
    return found


def _first_feature(schema: Schema | None) -> Input:
    if schema is None or not schema.names:
        return Input("unused", "anything")
    return Input(schema.names[0], "floats" if schema.kinds[0] == "numeric" else "anything")


def check_float64(column: Input, target: str) -> None:
    """Refuse a category that a float64 would take for its neighbour."""
    for value in column.categories:
        if isinstance(value, int) and as_float(value) != value:
            raise ExportError(
                f"{target} reads {brief(column.name)} as float64, which cannot hold the category "
                f"{brief(value)}; convert that column to text and fit again"
            )


def outputs(tree: Tree[Any], target: str, integer_bits: int | None = None) -> dict[Any, Value]:
    """What stands for each label, in label order: all of one type, and an Enum member's name."""
    found = {label: label.name if isinstance(label, Enum) else label for label in labels_of(tree)}
    if any(type(label) is float for label in found):
        for label in found:
            if type(label) is int:  # no float equals it
                raise _unfit_label(label, f"{target} gives these labels as float64")
    elif integer_bits is not None:
        bound = 2 ** (integer_bits - 1)
        for label in found:
            if type(label) is int and not -bound <= label < bound:
                raise _unfit_label(label, f"{target} gives integers of {integer_bits} bits")
    return found


def _unfit_label(label: object, reason: str) -> ExportError:
    return ExportError(
        f"{reason}, which cannot hold the label {brief(label)}; "
        "convert the labels to text and fit again"
    )


def checked_text(text: str, target: str, forbidden: str = SURROGATES) -> str:
    """`text`, unless it has a character of `forbidden`, the inside of a regular expression's []."""
    if found := re.search(f"[{forbidden}]", text):
        raise ExportError(
            f"{target} cannot hold the character U+{ord(found[0]):04X}, which is in "
            f"{brief(text)}; take it out of the data and fit again"
        )
    return text


def _categories(test: Test) -> Iterable[Value]:
    groups = test.groups if isinstance(test, Categories) else ()
    return (value for group in groups for value in group if value is not None)
