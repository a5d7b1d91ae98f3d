"""A file as the arguments of `fit`, and the few lines that say what was read."""

import textwrap
from collections.abc import Sequence
from typing import Any

import attrs
import click
import numpy as np

from id3.cli.options import Roles
from id3.cli.streams import reading
from id3.cli.terminal import note
from id3.errors import DataError
from id3.table.columns import Column, Numbers, Table
from id3.table.csv.file import read_sheet
from id3.table.csv.layout import counted
from id3.table.csv.options import Options
from id3.table.csv.reading import Reading, read_to_learn
from id3.table.csv.spelling import find_name, find_names, listing
from id3.tree.nodes import Tree
from id3.tree.schema import KINDS, Kind
from id3.tree.values import brief
from id3.tree.words import shown

_MOST_LISTED = 40
_MOST_CLASSES = 6


@attrs.frozen(eq=False)
class Lesson:
    """A table, and the keyword arguments with which to learn from it."""

    table: Table
    arguments: dict[str, Any]


def read_lesson(path: str, options: Options, roles: Roles) -> Lesson:
    """Read a file of labelled rows, and pass on its notices."""
    with reading(path) as file:
        sheet = read_sheet(file, options)
    names = sheet.layout.names
    label = None if roles.label is None else names[find_name(roles.label, names)]
    kinds = _kinds(roles, names)
    default: Kind | None = "categorical" if roles.all_categorical else None
    found = read_to_learn(sheet, True, label, kinds, default)
    note(found.notices)
    columns = dict(zip(found.table.names or (), found.table.columns, strict=True))
    if kinds.pop(found.label or "", "categorical") != "categorical":
        raise click.UsageError(
            f"{brief(found.label)} is the label, so it cannot be ignored, numeric or the weights; "
            "name another label with --label"
        )
    if default:
        kinds = {name: default for name in columns if name != found.label} | kinds
    weights = None
    if roles.weights is not None:
        name = names[find_name(roles.weights, names)]
        weights, kinds[name] = _weights(found, name, columns[name]), "ignore"
    return Lesson(found.table, {"label": found.label, "kinds": kinds, "weights": weights})


def _kinds(roles: Roles, names: Sequence[str]) -> dict[str, Kind]:
    """The kinds that the user gave, under the file's spelling of the names."""
    weights = () if roles.weights is None else (roles.weights,)
    given: dict[Kind, tuple[str, ...]] = {
        "ignore": roles.ignore,
        "categorical": roles.categorical,
        "numeric": roles.numeric + weights,
    }
    kinds: dict[str, Kind] = {}
    for kind, texts in given.items():
        for text in texts:
            for part in [text] if find_names([text], names) else text.split(","):
                name = names[find_name(part, names)]
                if kinds.setdefault(name, kind) != kind:
                    raise click.UsageError(
                        f"column {brief(name)} is given two kinds, {kinds[name]} and {kind}"
                    )
    return kinds


def _weights(found: Reading, name: str, column: Column) -> Any:
    if isinstance(column, Numbers):
        weights = column.array
    else:
        weights = np.array(column.values, np.float64)[column.codes]
    if (bad := ~(np.isfinite(weights) & (weights >= 0))).any():
        raise DataError(
            f"line {found.lines[bad.argmax()]}, column {brief(name)}: a weight must be a finite "
            "number, 0 or more; correct it"
        )
    return weights


def facts(lesson: Lesson, tree: Tree[Any]) -> dict[str, Any]:
    """What was read, as data."""
    table, schema = lesson.table, tree.schema
    assert schema is not None
    columns = dict(zip(table.names or (), table.columns, strict=True))
    return {
        "rows": table.length,
        "label": schema.label,
        "classes": list(tree.counts),
        "columns": [
            {"name": name, "kind": kind, "missing": 0 if kind == "ignore" else _gaps(columns[name])}
            for name, kind in zip(schema.names, schema.kinds, strict=True)
        ],
    }


def _gaps(column: Column) -> int:
    if isinstance(column, Numbers):
        return int(np.count_nonzero(np.isnan(column.array)))
    is_gap = np.array([value is None for value in column.values])
    return int(np.count_nonzero(is_gap[column.codes])) if is_gap.any() else 0


def summary(read: dict[str, Any]) -> str:
    """What was read, in a few lines."""
    classes = _listed(list(map(shown, read["classes"])), _MOST_CLASSES)
    lines = [
        f"Read {counted(read['rows'], 'row')}.",
        f"  label: {shown(read['label'])} ({classes})",
    ]
    for kind in KINDS:
        if names := [shown(each["name"]) for each in read["columns"] if each["kind"] == kind]:
            lines.append(f"  {'ignored' if kind == 'ignore' else kind}: {_listed(names)}")
    gaps = [
        f"{each['missing']:,} in {shown(each['name'])}"
        for each in read["columns"]
        if each["missing"]
    ]
    lines.append(f"  missing cells: {_listed(gaps) or 'none'}")
    return "\n".join(
        textwrap.fill(line, 100, subsequent_indent="    ", break_on_hyphens=False) for line in lines
    )


def _listed(items: Sequence[str], most: int = _MOST_LISTED) -> str:
    return listing(items, most, str)
