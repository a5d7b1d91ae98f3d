"""What `fit` tells the user: what it read, and what to know of the tree."""

import textwrap
from collections.abc import Sequence
from typing import Any

import attrs

from id3.data.roles import Roles
from id3.data.source import Source, SourceTable
from id3.data.table import DataTable
from id3.learn.config import Config
from id3.tree.nodes import Leaf, Tree
from id3.tree.schema import ColumnInfo
from id3.tree.times import TIME_TYPES
from id3.wording import format_list, format_quantity, format_value, short_repr

_MOST_LISTED = 40
_MOST_CLASSES = 6


@attrs.define
class SingleUseSource(Source):
    """A source that lets go of a file's text once it is read, and keeps the table to sum up."""

    source: Source
    table: DataTable = attrs.field(init=False)

    def read(self, roles: Roles, tree: Tree[Any] | None) -> SourceTable:
        found = self.source.read(roles, tree)
        self.table = found.table
        del self.source
        return found


def facts(source: SingleUseSource, tree: Tree[Any]) -> dict[str, Any]:
    """What was read, as data."""
    table, schema = source.table, tree.schema
    assert schema is not None
    columns = zip(table.names or (), table.columns, strict=True)
    missing = {name: int(column.gaps().sum()) for name, column in columns}
    return {
        "rows": table.length,
        "label": schema.label,
        "classes": list(tree.counts),
        "columns": [
            {"name": name, "kind": kind, "missing": 0 if kind == "ignore" else missing[name]}
            | _particulars(schema.columns[name])
            for name, kind in zip(schema.names, schema.kinds, strict=True)
        ],
    }


def _particulars(info: ColumnInfo) -> dict[str, Any]:
    """What only some columns have."""
    found = {
        "type": info.type if info.type in TIME_TYPES else None,
        "date_order": info.date_order,
        "order": list(info.order),
        "unit": info.unit,
    }
    return {key: value for key, value in found.items() if value}


def _heading(column: dict[str, Any]) -> str:
    if "type" in column or "order" in column:
        return "dates" if "type" in column else "ordered"
    return "ignored" if column["kind"] == "ignore" else str(column["kind"])


def _described(column: dict[str, Any]) -> str:
    levels = list(map(format_value, column.get("order", ())))
    ends = levels if len(levels) <= _MOST_CLASSES else [levels[0], "...", levels[-1]]
    detail = " < ".join(ends) or column.get("date_order") or column.get("unit")
    return format_value(column["name"]) + (f" ({detail})" if detail else "")


def summary(read: dict[str, Any]) -> str:
    """What was read, in a few lines."""
    classes = _listed(list(map(format_value, read["classes"])), _MOST_CLASSES)
    lines = [
        f"Read {format_quantity(read['rows'], 'row')}.",
        f"  label: {format_value(read['label'])} ({classes})",
    ]
    for heading in ("categorical", "ordered", "numeric", "dates", "ignored"):
        if names := [_described(each) for each in read["columns"] if _heading(each) == heading]:
            lines.append(f"  {heading}: {_listed(names)}")
    missing = [
        f"{each['missing']:,} in {format_value(each['name'])}"
        for each in read["columns"]
        if each["missing"]
    ]
    lines.append(f"  missing cells: {_listed(missing) or 'none'}")
    return "\n".join(
        textwrap.fill(line, 100, subsequent_indent="    ", break_on_hyphens=False) for line in lines
    )


def _listed(items: Sequence[str], most: int = _MOST_LISTED) -> str:
    return format_list(items, most, str)


def lone_leaf(tree: Tree[Any], config: Config, monotone: bool) -> list[str]:
    """A notice of a tree that makes no split, though its rows have several classes."""
    asked_for = config.max_depth == 0 or config.max_leaves == 1
    if not isinstance(tree, Leaf) or len(tree.counts) < 2 or asked_for:
        return []
    if config.parsimony or config.charge or config.confidence is not None:
        cause = (
            "no split did clearly better than chance. Try more rows, "
            "or --no-prune --no-charge, and judge the result with id3 cv"
        )
    elif config.min_leaf or config.min_gain:
        cause = "no split was allowed. Try a lower --min-leaf or --min-gain"
    else:
        cause = "no column tells the rows apart"
    if monotone:
        cause = f"either the rows run against --monotone, or {cause}"
    return [f"the tree is one leaf, so it always answers {short_repr(tree.label)}: {cause}"]
