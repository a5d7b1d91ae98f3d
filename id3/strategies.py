"""Hypothesis strategies for tables, trees and rows. Needs the "hypothesis" extra."""

import math
import sys
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, date, datetime, timedelta, timezone
from enum import Enum
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, Self, TypeAlias

import attrs

from id3.errors import OptionError, missing_extra
from id3.reason.constraints import constrained
from id3.reason.regions import Region, ends, replayed, tree_choices
from id3.reason.sample import telling_cells
from id3.recursion import Recursion, run
from id3.tree.features import domains_of
from id3.tree.frozen_map import FrozenMap
from id3.tree.nodes import Leaf, Split, Tree
from id3.tree.routing import Categories, IsMissing, Test, Threshold
from id3.tree.rows import checked_cell
from id3.tree.schema import ColumnInfo, Kind, Schema, fresh_name
from id3.tree.traverse import tests_of
from id3.tree.values import Cell, Value, as_float, mixed_pair, value_type
from id3.wording import short_repr

try:
    from hypothesis import strategies as st
except ImportError as error:
    raise missing_extra("id3.strategies", "hypothesis") from error

if TYPE_CHECKING:
    from typing_extensions import TypeVar

    L = TypeVar("L", default=Any)  # without `labels`, they may be of any type
else:
    from id3.tree.values import L

__all__ = ["Answer", "Levels", "Table", "consistent_tables", "features", "rows", "tables", "trees"]

Features: TypeAlias = Mapping[str, Sequence[Value | date]]


class Answer(Enum):
    """The Enum labels that are drawn by default. Definition, name and value order all differ."""

    YES = 2
    NO = 3
    MAYBE = 1


class Levels(tuple[Value, ...]):
    """The values of a feature whose categories are ordered, the lowest first."""

    __slots__ = ()

    def __repr__(self) -> str:
        return f"Levels({tuple(self)})"


class _NamedRows(NamedTuple, Generic[L]):
    rows: tuple[tuple[*tuple[Cell, ...], L], ...]
    names: tuple[str, ...]


class Table(_NamedRows[L]):
    """Rows with the label last, and the name of every column: `id3.fit(*table)` learns it.

    `kinds`, which is no item of the tuple, has the levels of the ordered features, for `fit`.
    """

    kinds: Mapping[str, Levels] = FrozenMap({})

    def __new__(
        cls,
        rows: tuple[tuple[*tuple[Cell, ...], L], ...],
        names: tuple[str, ...],
        kinds: Mapping[str, Levels] = kinds,
    ) -> Self:
        table = tuple.__new__(cls, (rows, names))
        table.kinds = FrozenMap(kinds)
        return table

    def __repr__(self) -> str:
        kinds = f", kinds={self.kinds}" if self.kinds else ""
        return f"Table(rows={self.rows}, names={self.names}{kinds})"


_MOST_VARIED = 100  # features drawn for one row; Hypothesis refuses thousands of draws
_WORDS = st.sampled_from("abcdefgh")
_EDGES = (0.1, 0.2, 1e-9, 3e-9, 1.0, 1 + 2**-52, -0.0, 5e-324, sys.float_info.max)
_NUMBERS: tuple[st.SearchStrategy[Value], ...] = (
    st.integers(0, 5),
    st.integers(-40, 40).map(lambda quarters: quarters / 4),
    st.one_of(
        st.sampled_from((*_EDGES, math.inf, -math.inf)),
        st.floats(min_value=-1e308),  # no threshold lies between -inf and the lowest float
        st.integers(-(2**53), 2**53),
    ),
)
_DAYS = st.integers(-3, 3).map(lambda days: date(2024, 2, 29) + timedelta(days))
_CLOCK = st.one_of(
    st.integers(-8, 8).map(lambda steps: datetime(2024, 2, 29) + steps * timedelta(hours=6)),
    st.integers(-2, 2).map(lambda steps: datetime(2024, 3, 1) + timedelta(microseconds=steps)),
    st.datetimes(datetime(1900, 1, 1), datetime(2200, 1, 1)),  # where a float holds microseconds
)
_ZONES = st.sampled_from(
    (UTC, timezone(timedelta(hours=5, minutes=30)), timezone(-timedelta(hours=8)))
)
_TIMES: tuple[st.SearchStrategy[date], ...] = (
    _DAYS | st.dates(),
    _CLOCK,
    st.builds(lambda time, zone: time.replace(tzinfo=zone), _CLOCK, _ZONES),
)
_LABELS = (("no", "yes", "maybe", "1"), (False, True), (0, 1, 2, -1), (0.5, 1.0, -2.0), (*Answer,))


@st.composite
def features(
    draw: st.DrawFn, *, text: st.SearchStrategy[str] = _WORDS, max_features: int = 4
) -> Mapping[str, tuple[Value | date, ...]]:
    """Feature names, each with a few values of one type, or with `Levels` of text.

    The types are text, bools, numbers, dates, and datetimes without a zone and with one.
    `text` supplies the names and the text values. Shrinks to few features of few text values.
    """
    _check_sizes(max_features=(max_features, 1))
    names = draw(st.lists(text, min_size=1, max_size=max_features, unique=True))
    kinds: list[tuple[type[tuple[Any, ...]], st.SearchStrategy[Any]]]
    kinds = [(tuple, cells) for cells in (text, st.booleans(), *_NUMBERS)]
    kinds += [(Levels, text), *((tuple, cells) for cells in _TIMES)]

    def values() -> tuple[Value | date, ...]:
        collect, cells = draw(st.sampled_from(kinds))
        return collect(dict.fromkeys(draw(st.lists(cells, min_size=2, max_size=6))))

    return FrozenMap((name, values()) for name in names)


_FEATURES = features()


@st.composite
def tables(
    draw: st.DrawFn,
    *,
    features: Features | st.SearchStrategy[Features] = _FEATURES,
    labels: st.SearchStrategy[L] | None = None,
    min_rows: int = 1,
    max_rows: int = 30,
) -> Table[L]:
    """Training tables, rich in ties, repeated rows and missing cells.

    Cells come from `features`. Without `labels`, a table's labels are text, bools, ints, floats
    or `Answer` members. Shrinks to few rows and columns, and no missing cells.
    """
    _check_sizes(min_rows=(min_rows, 1), max_rows=(max_rows, min_rows))
    columns = _draw_features(draw, features)
    cells = [
        st.sampled_from((*values, None) if draw(st.booleans()) else tuple(values))
        for values in columns.values()
    ]
    row: st.SearchStrategy[Any] = st.tuples(*cells, _draw_labels(draw, labels))
    least = max(min_rows, _draw_size(draw, max_rows // 2))
    drawn = draw(st.lists(row, min_size=least, max_size=max_rows))
    kinds = {name: values for name, values in columns.items() if isinstance(values, Levels)}
    return Table(tuple(drawn), (*columns, fresh_name("label", columns)), kinds)


def consistent_tables(
    *,
    features: Features | st.SearchStrategy[Features] = _FEATURES,
    labels: st.SearchStrategy[L] | None = None,
    min_rows: int = 1,
    max_rows: int = 30,
) -> st.SearchStrategy[Table[L]]:
    """As `tables`, but rows with equal features have equal labels."""
    drawn = tables(features=features, labels=labels, min_rows=min_rows, max_rows=max_rows)
    return drawn.map(_made_consistent)


def _made_consistent(table: Table[L]) -> Table[L]:
    firsts: dict[object, L] = {}
    agreed = tuple((*row[:-1], firsts.setdefault(row[:-1], row[-1])) for row in table.rows)
    return Table(agreed, table.names, table.kinds)


@st.composite
def trees(
    draw: st.DrawFn,
    *,
    features: Features | st.SearchStrategy[Features] = _FEATURES,
    labels: st.SearchStrategy[L] | None = None,
    max_splits: int = 8,
    counts: bool | None = None,
    schema: bool | None = None,
) -> Tree[L]:
    """Trees as they might be written by hand: every kind of test, and unreachable branches too.

    Tests mention the values in `features`; give two trees one `st.shared(features())` to compare
    them. `counts` and `schema` say whether a tree has those; by default some do. Shrinks to a leaf.

    Only a schema can say that a feature has dates or `Levels`. So by default such a tree has one,
    and with `schema=False` no split tests a date.
    """
    _check_sizes(max_splits=(max_splits, 0))
    columns, label = _draw_features(draw, features), _draw_labels(draw, labels)
    counted = draw(st.booleans()) if counts is None else counts
    described = draw(st.booleans()) if schema is None else schema
    if schema is None and any(_info(values) != ColumnInfo() for values in columns.values()):
        described = True
    if not described:
        columns = {name: values for name, values in columns.items() if not _info(values).type}

    def subtree(splits: int) -> Recursion[Tree[L]]:
        if not splits:
            return _draw_leaf(draw, label, counted)
        name = draw(st.sampled_from(tuple(columns)))
        test = _draw_test(draw, columns[name])
        heirs = [draw(st.integers(0, test.arity - 1)) for _ in range(splits - 1)]
        children = []
        for child in range(test.arity):
            children.append((yield subtree(heirs.count(child))))
        return Split(name, test, children, label=draw(st.none() | label))

    tree = run(subtree(_draw_size(draw, max_splits) if columns else 0))
    return attrs.evolve(tree, schema=_schema(tree, columns)) if described else tree


def _draw_leaf(draw: st.DrawFn, label: st.SearchStrategy[L], counted: bool) -> Leaf[L]:
    own = draw(label)
    if not counted:
        return Leaf(own)
    weights = st.sampled_from((1, 2, 3, 10, 0.5, 0.1))
    lighter, heavier = sorted((draw(weights), draw(weights)))
    return Leaf(own, counts={draw(label): lighter, own: heavier})


def _draw_test(draw: st.DrawFn, values: Sequence[Any]) -> Test:
    cuts = [] if isinstance(values, Levels) else list(filter(_is_cut, values))
    choice, sides = draw(st.integers(0, 5)), st.sampled_from((None, 0, 1))
    if choice == 5:
        return IsMissing()
    if cuts and (choice < 3 or isinstance(cuts[0], date)):
        return Threshold(draw(st.sampled_from(cuts)), draw(sides))
    if isinstance(values, Levels) and len(values) > 1 and choice < 4:
        cut = draw(st.integers(1, len(values) - 1))
        return Categories([values[:cut], values[cut:]], draw(sides))
    groups: dict[int, list[Cell]] = {}
    for value in (*values, None):
        if group := draw(st.integers(0, 3)):  # 0 leaves the value unnamed
            groups.setdefault(group, []).append(value)
    named = list(groups.values()) or [[values[0]]]
    otherwise = draw(st.none() | st.integers(0, len(named)))
    return Categories([*named, []] if otherwise == len(named) else named, otherwise)


def _is_cut(value: Value | date) -> bool:
    if isinstance(value, str | bool):
        return False
    return isinstance(value, date) or math.isfinite(as_float(value))


def _info(values: Sequence[Any]) -> ColumnInfo:
    """What a schema has to say of a feature, as its tests do not."""
    if isinstance(values, Levels):
        return ColumnInfo(order=values)
    return ColumnInfo(type=value_type(values[0]) if isinstance(values[0], date) else None)


def _schema(tree: Tree[L], columns: Features) -> Schema:
    tests = tests_of(tree)
    infos = {name: _info(values) for name, values in columns.items()}
    for name in infos.keys() - tests.keys():  # as in a stored tree
        infos[name] = attrs.evolve(infos[name], order=())
    cut = {name for name in tests if any(isinstance(test, Threshold) for test in tests[name])}
    kinds: list[Kind] = [
        "numeric" if name in cut or infos[name].type else "categorical" for name in columns
    ]
    return Schema(columns, kinds, fresh_name("label", columns), infos)


def rows(
    tree: Tree[L], *, where: Mapping[str, object] | None = None
) -> st.SearchStrategy[dict[str, Cell]]:
    """Rows by feature name, spread evenly over a tree's leaves and fallbacks, however deep.

    Cells lie on and next to thresholds, or are known, unseen, infinite or missing. Every row
    meets `where`, which is as in `witness`. Shrinks to a plain row of the first leaf.
    """
    domains = domains_of(tree)
    region = Region(domains, constrained({} if where is None else where, domains))
    trails = [region.trail for _ in ends(tree, tree_choices(), region)]
    anywhere = {name: telling_cells(region.cells(name), domain) for name, domain in domains.items()}

    @st.composite
    def rows(draw: st.DrawFn) -> dict[str, Cell]:
        narrowed = replayed(trails[draw(st.sampled_from(range(len(trails))))])
        options = anywhere | {n: telling_cells(cells, domains[n]) for n, cells in narrowed.items()}
        varied: Iterable[str] = options
        if len(options) > _MOST_VARIED:
            varied = draw(st.lists(st.sampled_from(tuple(options)), max_size=_MOST_VARIED))
        plain = {name: cells[0] for name, cells in options.items()}
        # One draw for each feature, even with one option, or rows would shrink to the deepest leaf.
        return plain | {n: options[n][draw(st.integers(0, len(options[n]) - 1))] for n in varied}

    return rows()


def _draw_features(draw: st.DrawFn, given: Features | st.SearchStrategy[Features]) -> Features:
    columns = draw(given) if isinstance(given, st.SearchStrategy) else given
    if not isinstance(columns, Mapping) or not all(isinstance(name, str) for name in columns):
        raise OptionError(
            f"features must map names to lists of values, but is {short_repr(columns)}"
        )
    return {name: _checked_values(name, values) for name, values in columns.items()}


def _checked_values(name: str, given: object) -> Sequence[Value | date]:
    listed = given if isinstance(given, Iterable) and not isinstance(given, str | bytes) else ()
    cells: list[Any] = [checked_cell(value, name) for value in listed]
    if not cells or None in cells or mixed_pair(cells, value_type):
        raise OptionError(
            f"the feature {short_repr(name)} needs a list of present values of one type, "
            f"but has {short_repr(given)}"
        )
    present: list[Any] = [cell for cell in cells if cell is not None]
    return Levels(present) if isinstance(given, Levels) else present


def _draw_labels(draw: st.DrawFn, given: st.SearchStrategy[L] | None) -> st.SearchStrategy[Any]:
    if isinstance(given, st.SearchStrategy):
        return given
    if given is not None:
        raise OptionError(
            f"labels must be a strategy, such as sampled_from(...), but is {short_repr(given)}"
        )
    labels: Sequence[object] = draw(st.sampled_from(_LABELS))
    return st.sampled_from(labels[: draw(st.integers(2, len(labels)))])


def _draw_size(draw: st.DrawFn, most: int) -> int:
    """The larger of two draws, since Hypothesis gives the least number very often."""
    return max(draw(st.integers(0, most)), draw(st.integers(0, most)))


def _check_sizes(**sizes: tuple[int, int]) -> None:
    for name, (size, least) in sizes.items():
        if type(size) is not int or size < least:
            raise OptionError(f"{name} must be an int, {least} or more, but is {short_repr(size)}")
