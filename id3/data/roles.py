"""What the caller says of the columns: which is the label, which are weights, and their kinds."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence, Set
from enum import Enum
from functools import cached_property
from typing import Any, TypeAlias

import attrs

from id3.errors import ColumnError, OptionError, TreeError
from id3.tree.nodes import Tree
from id3.tree.schema import KINDS, ColumnInfo, Kind
from id3.tree.values import Value
from id3.wording import short_repr

Order: TypeAlias = Sequence[Value] | Sequence[Enum] | type[Enum]
"""The levels of ordered categories, from the lowest."""

Kinds: TypeAlias = Kind | Mapping[str, Kind | Order]


@attrs.frozen(kw_only=True, slots=False)
class Roles:
    """The arguments that speak of columns, and the rules that fill in what they leave unsaid."""

    labelled: bool = False  # whether a column holds labels
    label: str | None = None
    names: tuple[str, ...] | None = None
    kinds: Kinds | None = None
    weight_columns: Mapping[str, str] = attrs.field(factory=dict)  # as in {"weights": "n"}

    def __attrs_post_init__(self) -> None:
        if self.kinds is None:
            return
        for kind in [*self.named_kinds.values(), *self._default_kind]:
            if not isinstance(kind, str) or kind not in KINDS:
                raise OptionError(
                    f"a kind must be one of {KINDS}, or for one column a list of its levels in "
                    f"order, but got {short_repr(kind)}"
                )
        for name in self.weight_columns.values():
            if (kind := self.named_kinds.get(name, "ignore")) != "ignore":
                raise OptionError(
                    f"column {short_repr(name)} is given two kinds, ignore and {kind}"
                )

    @cached_property
    def named_kinds(self) -> Mapping[str, Kind]:
        """The kinds that are given by name."""
        named = self._named().items()
        return {name: "categorical" if name in self.orders else kind for name, kind in named}

    @cached_property
    def orders(self) -> Mapping[str, tuple[Value, ...]]:
        """The levels of each column that is given as ordered categories."""
        return {
            name: _levels(name, given)
            for name, given in self._named().items()
            if isinstance(given, Iterable) and not isinstance(given, str)
        }

    def _named(self) -> Mapping[str, Any]:
        return self.kinds if isinstance(self.kinds, Mapping) else {}

    @cached_property
    def _default_kind(self) -> list[Any]:
        """The kind of all other columns, if one is given."""
        if isinstance(self.kinds, defaultdict) and self.kinds.default_factory:
            return [self.kinds.default_factory()]
        return [] if isinstance(self.kinds, Mapping | None) else [self.kinds]

    def kind_of(self, name: str) -> Kind | None:
        """A feature's kind, or None where its values are to tell."""
        if name in self.weight_columns.values():
            return "ignore"
        return self.named_kinds.get(name) or next(iter(self._default_kind), None)

    def label_among(self, columns: Sequence[str], tree: Tree[Any] | None) -> str:
        """The label's name: as given, else as the tree was trained, else the last but weights."""
        if self.label is not None:
            return self.label
        names, trained = self.names, tree.schema.label if tree and tree.schema else None
        if trained is not None and (names is None or trained in columns):
            return trained
        positions_of(names or (), columns)
        if names is None:
            weights = self.weight_columns.values()
            return next((name for name in reversed(columns) if name not in weights), columns[-1])
        if not set(columns[:-1]) <= set(names):
            raise OptionError(
                "`names` leaves columns out, so say which is the label with label=..."
            )
        return names[-1] if names and len(names) == len(columns) else columns[-1]

    def feature_kinds(self, features: Sequence[str], label: str | None) -> dict[str, Kind]:
        """The kinds that the features are given. `label` is the label's column, if any."""
        weights = self.weight_columns.values()
        if self.kinds is None and not weights:
            return {}
        if label is not None and (
            label in weights or self.named_kinds.get(label, "categorical") != "categorical"
        ):
            raise label_misused(label)
        if strays := sorted(
            map(short_repr, self.named_kinds.keys() - {*features, *weights, label})
        ):
            raise ColumnError(
                f"`kinds` names {strays[0]}, but the features are {short_repr(features)}"
            )
        return {name: kind for name in features if (kind := self.kind_of(name))}


def _levels(name: str, given: Iterable[Any]) -> tuple[Value, ...]:
    try:
        if not isinstance(given, Set) and (levels := ColumnInfo(order=given).order):
            return levels
    except TreeError as error:
        raise OptionError(f"column {short_repr(name)}: {error}") from None
    raise OptionError(
        f"column {short_repr(name)}: give its levels as a list, lowest first, not "
        f"{short_repr(given)}"
    )


def positions_of(names: Sequence[str], columns: Sequence[str]) -> list[int]:
    """Where each name stands among the columns."""
    position = {name: at for at, name in enumerate(columns)}
    for name in names:
        if name not in position:
            raise ColumnError(
                f"there is no column {short_repr(name)}; the columns are {short_repr(columns)}"
            )
    return [position[name] for name in names]


def label_misused(name: str) -> ColumnError:
    """The error for a label that is given another role too."""
    return ColumnError(
        f"{short_repr(name)} is the label, so it cannot be ignored, numeric or the weights; "
        "name another label with --label (in Python, label=)"
    )
