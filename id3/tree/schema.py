"""The columns that a tree was trained on, and what else about its training it must remember."""

import math
from collections import Counter
from collections.abc import Container, Iterable, Mapping
from contextlib import suppress
from typing import Any, Literal, TypeAlias, final, get_args

import attrs

from id3.errors import DataError, TreeError
from id3.tree.frozen_map import FrozenMap
from id3.tree.times import TIME_TYPES, TimeType
from id3.tree.values import (
    Value,
    ValueType,
    as_float,
    int_if_whole,
    label_order,
    mixed_pair,
    normalise_cell,
    normalise_label,
    normalise_value,
)
from id3.wording import short_repr

Kind: TypeAlias = Literal["categorical", "numeric", "ignore"]
KINDS: tuple[Kind, ...] = get_args(Kind)
_KINDS = {kind: kind for kind in KINDS}  # to the built-in text, from any that equals it

ColumnType: TypeAlias = ValueType | Literal["flags"]  # flags are numbers that were all 0 or 1
COLUMN_TYPES: tuple[ColumnType, ...] = (*get_args(ValueType), "flags")

DateOrder: TypeAlias = Literal["dmy", "mdy", "ymd"]
DATE_ORDERS: tuple[DateOrder, ...] = get_args(DateOrder)

CostTable: TypeAlias = Mapping[tuple[Any, Any], float]
"""From (actual, predicted) to its cost. The predicted label None stands for any wrong one."""


def as_tuple(items: Any, what: str) -> tuple[Any, ...]:
    """A collection as a tuple. Text is refused, as it would fall apart into letters."""
    if type(items) is tuple or type(items) is list:
        return tuple(items)
    if isinstance(items, str | bytes) or not isinstance(items, Iterable):
        raise TreeError(f"{what} must be a tuple or a list, but got {short_repr(items)}")
    return tuple(items)


def _levels(given: Iterable[Value]) -> tuple[Value, ...]:
    if not (listed := as_tuple(given, "an order")):
        return ()
    try:
        levels: list[Any] = [int_if_whole(normalise_value(level)) for level in listed]
    except DataError as error:
        raise TreeError(f"in an order, {error}") from None
    if None in levels or mixed_pair(levels) or len(set(levels)) < len(levels):
        raise TreeError(
            f"an order must list different values of one type, but is {short_repr(levels)}"
        )
    return tuple(levels)


def _markers(given: Iterable[str]) -> tuple[str, ...]:
    markers = as_tuple(given, "`missing`")
    for marker in markers:
        _check_field("a missing marker", marker, str)
    return tuple(sorted(set(markers)))


def _check_field(name: str, value: object, *allowed: type | str | None) -> None:
    """Refuse a value that is neither of a type among `allowed`, nor one of the others."""
    if type(value) in allowed or ((value is None or type(value) is str) and value in allowed):
        return
    listed = " or ".join(getattr(each, "__name__", repr(each)) for each in allowed)
    raise TreeError(f"{name} must be {listed}, but is {short_repr(value)}")


@final
@attrs.frozen(init=False)  # attrs' own converters would import `inspect` at each start
class ColumnInfo:
    """What training showed of one column. None is "not known"."""

    type: ColumnType | None
    gaps: bool | None  # whether any cell was missing
    order: tuple[Value, ...]  # of ordered categories
    date_order: DateOrder | None  # how a file wrote dates in digits
    unit: str | None  # what a file wrote beside each number: a currency, or "%"

    def __init__(
        self,
        *,
        type: ColumnType | None = None,
        gaps: bool | None = None,
        order: Iterable[Value] = (),
        date_order: DateOrder | None = None,
        unit: str | None = None,
    ) -> None:
        _check_field("a column's type", type, *COLUMN_TYPES, None)
        _check_field("`gaps`", gaps, bool, None)
        _check_field("`date_order`", date_order, *DATE_ORDERS, None)
        _check_field("`unit`", unit, str, None)
        self.__attrs_init__(type, gaps, _levels(order), date_order, unit)


NO_INFO = ColumnInfo()


@final
@attrs.frozen(init=False)
class FileInfo:
    """How the training file was written, so that later files are read alike."""

    encoding: str
    separator: str | None
    quotes: bool
    header: bool
    label_place: int | None  # among the features, from 0
    decimal: Literal[".", ","] | None
    keep_case: bool
    missing: tuple[str, ...]  # the user's markers

    def __init__(
        self,
        *,
        encoding: str = "utf-8",
        separator: str | None = None,
        quotes: bool = True,
        header: bool = True,
        label_place: int | None = None,
        decimal: Literal[".", ","] | None = None,
        keep_case: bool = False,
        missing: Iterable[str] = (),
    ) -> None:
        _check_field("`encoding`", encoding, str)
        _check_field("`separator`", separator, str, None)
        _check_field("`quotes`", quotes, bool)
        _check_field("`header`", header, bool)
        _check_field("`label_place`", label_place, int, None)
        _check_field("`decimal`", decimal, ".", ",", None)
        _check_field("`keep_case`", keep_case, bool)
        self.__attrs_init__(
            encoding, separator, quotes, header, label_place, decimal, keep_case, _markers(missing)
        )


class _WithPositions:
    __slots__ = ("_positions",)  # derived from the fields, so not one of them
    _positions: Mapping[str, int]


@final
@attrs.frozen(init=False)
class Schema(_WithPositions):
    """The training columns in order, the kind of each, and the label's name if it had one.

    The other fields are what `fit` noted, and play no part in equality: the same rows give an equal
    tree however they were written. `weight_scale` is the weight that counts as one row.

    >>> Schema(["outlook", "humidity"], ["categorical", "numeric"], label="play").names
    ('outlook', 'humidity')
    """

    names: tuple[str, ...]
    kinds: tuple[Kind, ...]
    label: str | None
    columns: Mapping[str, ColumnInfo] = attrs.field(eq=False, repr=False)
    file: FileInfo | None = attrs.field(eq=False, repr=False)
    costs: CostTable = attrs.field(eq=False, repr=False)
    weight_scale: float = attrs.field(eq=False, repr=False)

    def __init__(
        self,
        names: Iterable[str],
        kinds: Iterable[Kind],
        label: str | None = None,
        columns: Mapping[str, ColumnInfo] | None = None,
        file: FileInfo | None = None,
        costs: CostTable | None = None,
        weight_scale: float = 1,
    ) -> None:
        positions = _checked_positions(as_tuple(names, "a schema's names"), label)
        names = tuple(positions)
        self.__attrs_init__(
            names,
            _checked_kinds(as_tuple(kinds, "a schema's kinds"), len(names)),
            None if label is None else str.__str__(label),
            _checked_columns({} if columns is None else columns, names),
            None if file is None else _checked_file(file, len(names)),
            _NO_COSTS if costs is None else _checked_costs(costs),
            _checked_scale(weight_scale),
        )
        object.__setattr__(self, "_positions", positions)

    def __reduce__(self) -> tuple[Any, ...]:
        training = dict(self.columns), self.file, dict(self.costs), self.weight_scale
        return Schema, (self.names, self.kinds, self.label, *training)


_NO_COSTS: CostTable = FrozenMap()


def column_info(schema: Schema | None, name: str) -> ColumnInfo:
    """What training showed of a column, if there is a schema and it has that column."""
    return NO_INFO if schema is None else schema.columns.get(name, NO_INFO)


def time_columns(schema: Schema | None) -> dict[str, TimeType]:
    """The type of each column that holds times."""
    columns = () if schema is None else schema.columns.items()
    return {name: info.type for name, info in columns if info.type in TIME_TYPES}


def cost_labels(schema: Schema | None) -> list[Any]:
    """The labels that a schema's costs name."""
    pairs = () if schema is None else schema.costs
    return [label for pair in pairs for label in pair if label is not None]


def check_cost_labels(schema: Schema | None, label: object) -> None:
    """Refuse a schema whose costs name labels of another type than a tree's `label`."""
    if schema and schema.costs and (mix := mixed_pair([label, next(iter(schema.costs))[0]])):
        raise TreeError(
            f"the tree has labels such as {short_repr(label)}, but its schema has costs for "
            f"{short_repr(mix[1])}; relabel them too, or use attrs.evolve(schema, costs=None)"
        )


def _checked_positions(names: tuple[Any, ...], label: object) -> dict[str, int]:
    """The place of each name. All are text and differ, the label's included."""
    every = names if label is None else (*names, label)
    for name in every:
        if not isinstance(name, str):
            raise TreeError(f"a column's name must be text, but got {short_repr(name)}")
    positions = {name: at for at, name in enumerate(map(str.__str__, names))}
    if len(positions) < len(names) or label in positions:
        name, times = next(pair for pair in Counter(every).items() if pair[1] > 1)
        raise TreeError(f"{times} columns are named {short_repr(name)}; rename all but one")
    return positions


def _checked_kinds(kinds: tuple[Any, ...], names: int) -> tuple[Kind, ...]:
    if len(kinds) != names:
        raise TreeError(f"a schema has {names} names but {len(kinds)} kinds")
    try:
        return tuple([_KINDS[kind] for kind in kinds])
    except (KeyError, TypeError):
        odd = next(kind for kind in kinds if not isinstance(kind, str) or kind not in KINDS)
    raise TreeError(f"a column's kind must be one of {KINDS}, but got {short_repr(odd)}")


def _checked_columns(given: object, names: tuple[str, ...]) -> Mapping[str, ColumnInfo]:
    """An entry for each name and no other, so that `attrs.evolve` can change the names."""
    if isinstance(given, Mapping):
        columns = {name: given.get(name, NO_INFO) for name in names}
        if {ColumnInfo}.issuperset(map(type, columns.values())):
            return FrozenMap(columns)
    raise TreeError(f"`columns` must map names to ColumnInfo, but is {short_repr(given)}")


def _checked_file(file: FileInfo, features: int) -> FileInfo:
    _check_field("a schema's `file`", file, FileInfo, None)
    if not 0 <= (place := file.label_place or 0) <= features:
        raise TreeError(f"`label_place` must be 0 to {features}, but is {short_repr(place)}")
    return file


def _checked_costs(given: object) -> CostTable:
    """Costs as a schema holds them: in label order, and whole ones as ints."""
    if not isinstance(given, Mapping) or not all(type(k) is tuple and len(k) == 2 for k in given):
        raise TreeError(f"`costs` must have keys (actual, predicted), but is {short_repr(given)}")
    try:
        costs = {
            (normalise_label(actual), None if guess is None else normalise_label(guess)): cost
            for (actual, guess), cost in given.items()
        }
    except DataError as error:
        raise TreeError(f"in a schema's costs, {error}") from None
    if mixed_pair(label for pair in costs for label in pair if label is not None):
        raise TreeError(f"`costs` must have labels of one type, but is {short_repr(given)}")
    pairs = sorted(costs, key=lambda pair: [label_order(x) for x in pair if x is not None])
    return FrozenMap((pair, _amount("a cost", costs[pair])) for pair in pairs)


def _checked_scale(given: object) -> float:
    if not (scale := _amount("`weight_scale`", given)):
        raise TreeError("`weight_scale` must be above 0, but is 0")
    return scale


def _amount(what: str, given: Any) -> float:
    """The nearest float64; an int where it is whole, and small enough to be written bare."""
    number: Any = given
    if type(given) not in (int, float):
        with suppress(DataError):
            number = normalise_cell(given)
    if type(number) not in (int, float) or not 0 <= (near := as_float(number)) < math.inf:
        raise TreeError(f"{what} must be a finite number, 0 or more, but is {short_repr(given)}")
    return int_if_whole(near) if near < 2**53 else near


def fresh_name(name: str, taken: Container[object]) -> str:
    """`name`, with as many underscores after it as keep it out of `taken`."""
    while name in taken:
        name += "_"
    return name
