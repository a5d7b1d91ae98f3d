"""Labels as they are stored, and as the type that a reader asks for."""

from collections.abc import Mapping
from enum import Enum
from typing import Any

import attrs

from id3.codecs.limits import check_limit
from id3.errors import ExportError, FormatError, OptionError
from id3.tree.counts import checked_counts
from id3.tree.nodes import Split, Tree, walk
from id3.tree.records import assembled, memoised
from id3.tree.schema import check_cost_labels, cost_labels
from id3.tree.traverse import typed_labels
from id3.tree.values import as_float, int_if_whole
from id3.wording import short_repr

LABEL_TYPES: dict[type, str] = {str: "text", bool: "bool", int: "integer", float: "float"}


def storable(tree: Tree[Any]) -> Tree[Any]:
    """The tree with labels of one built-in type: Enums by name, and ints among floats as floats.

    The labels in its costs take the type of those in its nodes.
    """
    check_cost_labels(tree.schema, tree.label)
    own = typed_labels(tree)
    found = own | {(type(label), label) for label in cost_labels(tree.schema)}
    labels = {label for _, label in found}
    check_limit("classes", len(labels), ExportError)
    if isinstance(tree.label, Enum):
        return _relabelled(tree, {member: member.name for member in labels})
    if len({kind for kind, _ in found}) == 1:
        return tree
    kind = float if float in dict(own) else int
    new = {label: as_float(label) if kind is float else int_if_whole(label) for label in labels}
    for label, stored in new.items():
        if stored != label or type(stored) is not kind:
            raise ExportError(
                f"the labels mix ints and floats, and no {kind.__name__} equals "
                f"{short_repr(label)}; make them all ints or all floats"
            )
    return _relabelled(tree, new)


def typed(tree: Tree[Any], label_type: object) -> Tree[Any]:
    """A tree that was read, checked to have labels of `label_type`. Names become Enum members."""
    stored = type(tree.label)
    if label_type is None or label_type is stored:
        return tree
    if not isinstance(label_type, type) or not (
        label_type in LABEL_TYPES or issubclass(label_type, Enum)
    ):
        raise OptionError(
            f"label_type must be str, bool, int, float or an Enum, but is {short_repr(label_type)}"
        )
    if stored is not str or not issubclass(label_type, Enum):
        raise FormatError(
            f"label_type is {label_type.__name__}, but the tree has labels such as "
            f"{short_repr(tree.label)}; pass label_type={stored.__name__}"
        )
    names = sorted(all_labels(tree))
    return _relabelled(tree, _members(label_type, names))


def all_labels(tree: Tree[Any]) -> set[Any]:
    """The labels in a tree's nodes and in its costs."""
    return {label for _, label in typed_labels(tree)}.union(cost_labels(tree.schema))


def _members(enum: type[Enum], names: list[str]) -> dict[str, Enum]:
    members = enum.__members__
    named: dict[Enum, str] = {}
    for name in names:
        if name not in members:
            raise FormatError(
                f"the label {short_repr(name)} names no member of {enum.__name__}, "
                f"which has {short_repr(list(members))}"
            )
        if (other := named.setdefault(members[name], name)) != name:
            raise FormatError(
                f"the labels {short_repr(other)} and {short_repr(name)} are one member of "
                f"{enum.__name__}"
            )
    return {name: member for member, name in named.items()}


def _relabelled(tree: Tree[Any], new: Mapping[Any, Any]) -> Tree[Any]:
    def recounted(counts: Mapping[Any, float]) -> Mapping[Any, float]:
        return checked_counts({new[label]: weight for label, weight in counts.items()})

    counts = memoised(recounted)
    records = [
        (new[n.label], counts(n.counts), (n.feature, n.test) if isinstance(n, Split) else None)
        for n in walk(tree)
    ]
    if (schema := tree.schema) and schema.costs:
        costs = {(new[a], new.get(b)): cost for (a, b), cost in schema.costs.items()}
        schema = attrs.evolve(schema, costs=costs)
    return assembled(records, schema)
