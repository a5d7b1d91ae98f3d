"""A file as the arguments of `fit`."""

from collections.abc import Sequence
from typing import Any

import attrs
import click

from id3.cli.options import Roles
from id3.cli.streams import reading
from id3.cli.terminal import note
from id3.data.table import DataTable
from id3.files.options import FileOptions
from id3.files.reading import read_to_learn, read_weights
from id3.files.sheet import read_sheet
from id3.files.spelling import find_name, find_names
from id3.tree.schema import Kind
from id3.wording import short_repr


@attrs.frozen(eq=False)
class FitInput:
    """A table, and the keyword arguments with which to learn from it."""

    table: DataTable
    arguments: dict[str, Any]


def read_lesson(path: str, options: FileOptions, roles: Roles) -> FitInput:
    """Read a file of labelled rows, and pass on its notices."""
    with reading(path) as file:
        sheet = read_sheet(file, options)
    names = sheet.layout.names
    label = None if roles.label is None else names[find_name(roles.label, names)]
    kinds = _kinds(roles, names)
    default: Kind | None = "categorical" if roles.all_categorical else None
    found = read_to_learn(sheet, True, label, kinds, default)
    note(found.notices)
    if kinds.pop(found.label or "", "categorical") != "categorical":
        raise click.UsageError(
            f"{short_repr(found.label)} is the label, so it cannot be ignored, numeric or the "
            f"weights; name another label with --label"
        )
    if default:
        kinds = {name: default for name in found.table.names or () if name != found.label} | kinds
    weights = read_weights(found, roles.weights)
    return FitInput(found.table, {"label": found.label, "kinds": kinds, "weights": weights})


def _kinds(roles: Roles, names: Sequence[str]) -> dict[str, Kind]:
    """The kinds that the user gave, under the file's spelling of the names."""
    weights = () if roles.weights is None else (roles.weights,)
    given: dict[Kind, tuple[str, ...]] = {
        "ignore": roles.ignore + weights,
        "categorical": roles.categorical,
        "numeric": roles.numeric,
    }
    kinds: dict[str, Kind] = {}
    for kind, texts in given.items():
        for text in texts:
            for part in [text] if find_names([text], names) else text.split(","):
                name = names[find_name(part, names)]
                if kinds.setdefault(name, kind) != kind:
                    raise click.UsageError(
                        f"column {short_repr(name)} is given two kinds, {kinds[name]} and {kind}"
                    )
    return kinds
