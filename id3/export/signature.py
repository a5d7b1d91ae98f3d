"""What goes into an exported tree and what comes out, for targets whose values have types."""

import re
from enum import Enum
from typing import Any

from id3.errors import ExportError
from id3.tree.features import Domain, domains_of, tested_domains
from id3.tree.nodes import Tree
from id3.tree.times import TIME_TYPES
from id3.tree.traverse import labels_of
from id3.tree.values import Value, as_float
from id3.wording import short_repr

SURROGATES = "\ud800-\udfff"  # Python's strings can hold these, but no Unicode encoding can
_UNUSED = Domain("unused")


def inputs(tree: Tree[Any], target: str) -> list[Domain]:
    """The columns that a tree tests, each of one type."""
    for column in (found := list(tested_domains(tree).values())):
        if len(column.types) > 1 and column.types != {"dates", "timestamps"}:
            raise ExportError(
                f"a column has one type in {target}, but the tree tests {short_repr(column.name)} "
                f"as {' and as '.join(sorted(column.types))}; make its tests agree"
            )
    return found


def float64_inputs(tree: Tree[Any], target: str) -> list[Domain]:
    """The inputs of a model that takes numbers as float64 only, and must take something."""
    found = inputs(tree, target) or [next(iter(domains_of(tree).values()), _UNUSED)]
    for column in found:
        if not checked_text(column.name, f"a name in {target}", f"\0{SURROGATES}"):
            raise ExportError(f"{target} cannot hold the name ''; choose another")
        check_float64(column, target)
    return found


def cuts_times(column: Domain) -> bool:
    """Whether some threshold on this column is a date or a time."""
    return column.type in TIME_TYPES and bool(column.thresholds)


def check_float64(column: Domain, target: str) -> None:
    """Refuse a category that a float64 would take for its neighbour."""
    for value in column.categories:
        if isinstance(value, int) and as_float(value) != value:
            raise ExportError(
                f"{target} reads {short_repr(column.name)} as float64, which cannot hold the "
                f"category {short_repr(value)}; convert that column to text and fit again"
            )


def label_values(tree: Tree[Any], target: str, integer_bits: int | None = None) -> dict[Any, Value]:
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
        f"{reason}, which cannot hold the label {short_repr(label)}; "
        "convert the labels to text and fit again"
    )


def checked_text(text: str, target: str, forbidden: str = SURROGATES) -> str:
    """`text`, unless it has a character of `forbidden`, the inside of a regular expression's []."""
    if found := re.search(f"[{forbidden}]", text):
        raise ExportError(
            f"{target} cannot hold the character U+{ord(found[0]):04X}, which is in "
            f"{short_repr(text)}; take it out of the data and fit again"
        )
    return text
