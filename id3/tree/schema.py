"""The columns that a tree was trained on."""

from collections import Counter
from collections.abc import Container, Iterable, Mapping
from typing import Any, Literal, TypeAlias, final, get_args

import attrs

from id3.errors import TreeError
from id3.wording import short_repr

Kind: TypeAlias = Literal["categorical", "numeric", "ignore"]
KINDS: tuple[Kind, ...] = get_args(Kind)


class _WithPositions:
    __slots__ = ("_positions",)  # derived from the fields, so not one of them
    _positions: Mapping[str, int]


@final
@attrs.frozen(init=False)
class Schema(_WithPositions):
    """The training columns in order, the kind of each, and the label's name if it had one.

    >>> Schema(["outlook", "humidity"], ["categorical", "numeric"], label="play").names
    ('outlook', 'humidity')
    """

    names: tuple[str, ...]
    kinds: tuple[Kind, ...]
    label: str | None

    def __init__(
        self, names: Iterable[str], kinds: Iterable[Kind], label: str | None = None
    ) -> None:
        names, kinds = as_tuple(names, "a schema's names"), as_tuple(kinds, "a schema's kinds")
        columns = names if label is None else (*names, label)
        for name in columns:
            if not isinstance(name, str):
                raise TreeError(f"a column's name must be text, but got {short_repr(name)}")
        for name, times in Counter(columns).items():
            if times > 1:
                raise TreeError(f"{times} columns are named {short_repr(name)}; rename all but one")
        if len(kinds) != len(names):
            raise TreeError(f"a schema has {len(names)} names but {len(kinds)} kinds")
        for kind in kinds:
            if not isinstance(kind, str) or kind not in KINDS:
                raise TreeError(
                    f"a column's kind must be one of {KINDS}, but got {short_repr(kind)}"
                )
        object.__setattr__(self, "names", tuple(map(str.__str__, names)))
        object.__setattr__(self, "kinds", tuple(map(str.__str__, kinds)))
        object.__setattr__(self, "label", None if label is None else str.__str__(label))
        object.__setattr__(self, "_positions", {name: at for at, name in enumerate(self.names)})

    def __reduce__(self) -> tuple[Any, ...]:
        return Schema, (self.names, self.kinds, self.label)


def as_tuple(items: Any, what: str) -> tuple[Any, ...]:
    """A collection as a tuple. Text is refused, as it would fall apart into letters."""
    if isinstance(items, str | bytes) or not isinstance(items, Iterable):
        raise TreeError(f"{what} must be a tuple or a list, but got {short_repr(items)}")
    return tuple(items)


def fresh_name(name: str, taken: Container[object]) -> str:
    """`name`, with as many underscores after it as keep it out of `taken`."""
    while name in taken:
        name += "_"
    return name
