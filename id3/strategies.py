"""Hypothesis strategies for tables, trees and rows. Needs the "hypothesis" extra."""

import math
import sys
from collections.abc import Iterable, Mapping, Sequence
from enum import Enum
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeAlias

import attrs

from id3.errors import OptionError, missing_extra
from id3.reason.cell_sets import CellSet, all_cells, cell_set, holds, members
from id3.reason.regions import Region, ends, replayed, tree_choices
from id3.reason.sample import example, unlisted
from id3.recursion import Recursion, run
from id3.tree.features import Domain, domains_of
from id3.tree.frozen_map import FrozenMap
from id3.tree.nodes import Leaf, Split, Tree
from id3.tree.routing import Categories, IsMissing, NoneOf, Test, Threshold
from id3.tree.rows import checked_cell
from id3.tree.schema import Kind, Schema, fresh_name
from id3.tree.traverse import tests_of
from id3.tree.values import Cell, Value, as_float, mixed_pair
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

__all__ = ["Answer", "Table", "consistent_tables", "features", "rows", "tables", "trees"]

Features: TypeAlias = Mapping[str, Sequence[Value]]


class Answer(Enum):
    """The Enum labels that are drawn by default. Definition, name and value order all differ."""

    YES = 2
    NO = 3
    MAYBE = 1


class Table(NamedTuple, Generic[L]):
    """Rows with the label last, and the name of every column: `id3.fit(*table)` learns it."""

    rows: tuple[tuple[*tuple[Cell, ...], L], ...]
    names: tuple[str, ...]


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
_LABELS = (("no", "yes", "maybe", "1"), (False, True), (0, 1, 2, -1), (0.5, 1.0, -2.0), (*Answer,))


@st.composite
def features(
    draw: st.DrawFn, *, text: st.SearchStrategy[str] = _WORDS, max_features: int = 4
) -> Mapping[str, tuple[Value, ...]]:
    """Feature names, each with a few values: all text, all bools or all numbers.

    `text` supplies the names and the text values. Shrinks to few features of few text values.
    """
    _check_sizes(max_features=(max_features, 1))
    names = draw(st.lists(text, min_size=1, max_size=max_features, unique=True))
    kinds: st.SearchStrategy[st.SearchStrategy[Value]]
    kinds = st.sampled_from((text, st.booleans(), *_NUMBERS))
    return FrozenMap(
        (name, tuple(dict.fromkeys(draw(st.lists(draw(kinds), min_size=2, max_size=6)))))
        for name in names
    )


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
    return Table(tuple(drawn), (*columns, fresh_name("label", columns)))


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
    return Table(agreed, table.names)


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
    """
    _check_sizes(max_splits=(max_splits, 0))
    columns, label = _draw_features(draw, features), _draw_labels(draw, labels)
    counted = draw(st.booleans()) if counts is None else counts
    described = draw(st.booleans()) if schema is None else schema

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


def _draw_test(draw: st.DrawFn, values: Sequence[Value]) -> Test:
    cuts = [v for v in values if not isinstance(v, str | bool) and math.isfinite(as_float(v))]
    choice = draw(st.integers(0, 5))
    if choice == 5:
        return IsMissing()
    if cuts and choice < 3:
        return Threshold(draw(st.sampled_from(cuts)), draw(st.sampled_from((None, 0, 1))))
    groups: dict[int, list[Cell]] = {}
    for value in (*values, None):
        if group := draw(st.integers(0, 3)):  # 0 leaves the value unnamed
            groups.setdefault(group, []).append(value)
    named = list(groups.values()) or [[values[0]]]
    otherwise = draw(st.none() | st.integers(0, len(named)))
    return Categories([*named, []] if otherwise == len(named) else named, otherwise)


def _schema(tree: Tree[L], columns: Features) -> Schema:
    tests = tests_of(tree)
    kinds: list[Kind] = [
        "numeric" if any(isinstance(t, Threshold) for t in tests.get(name, ())) else "categorical"
        for name in columns
    ]
    return Schema(columns, kinds, fresh_name("label", columns))


def rows(tree: Tree[L]) -> st.SearchStrategy[dict[str, Cell]]:
    """Rows by feature name, spread evenly over a tree's leaves and fallbacks, however deep.

    Cells lie on and next to thresholds, or are known, unseen, infinite or missing. Shrinks to a
    plain row of the first leaf.
    """
    domains = domains_of(tree)
    region = Region(domains)
    trails = [region.trail for _ in ends(tree, tree_choices(), region)]
    anywhere = {name: _telling_cells(all_cells(domain), domain) for name, domain in domains.items()}

    @st.composite
    def rows(draw: st.DrawFn) -> dict[str, Cell]:
        narrowed = replayed(trails[draw(st.sampled_from(range(len(trails))))])
        options = anywhere | {n: _telling_cells(cells, domains[n]) for n, cells in narrowed.items()}
        varied: Iterable[str] = options
        if len(options) > _MOST_VARIED:
            varied = draw(st.lists(st.sampled_from(tuple(options)), max_size=_MOST_VARIED))
        plain = {name: cells[0] for name, cells in options.items()}
        # One draw for each feature, even with one option, or rows would shrink to the deepest leaf.
        return plain | {n: options[n][draw(st.integers(0, len(options[n]) - 1))] for n in varied}

    return rows()


def _telling_cells(cells: CellSet, domain: Domain) -> list[Cell]:
    """The cells of a set that are worth trying, the plainest first."""
    if not domain.tested and not domain.numeric:
        return [None]  # nothing tells its type
    found: list[Cell] = [example(cells, domain), *members(cells)]
    if cells.among is None:
        found += [*domain.categories, unlisted(cell_set(NoneOf(domain.categories)), domain)]
    if cells.among is None and domain.numeric:
        low = domain.thresholds[:1] if cells.low is None else (cells.low,)
        high = domain.thresholds[-1:] if cells.high is None else (cells.high,)
        found += [x for cut in low + high for x in (cut, math.nextafter(cut, math.inf))]
        found += [-math.inf, math.inf]
    return [cell for cell in dict.fromkeys([*found, None]) if holds(cells, cell)]


def _draw_features(draw: st.DrawFn, given: Features | st.SearchStrategy[Features]) -> Features:
    columns = draw(given) if isinstance(given, st.SearchStrategy) else given
    if not isinstance(columns, Mapping) or not all(isinstance(name, str) for name in columns):
        raise OptionError(
            f"features must map names to lists of values, but is {short_repr(columns)}"
        )
    return {name: _checked_values(name, values) for name, values in columns.items()}


def _checked_values(name: str, given: object) -> Sequence[Value]:
    listed = given if isinstance(given, Iterable) and not isinstance(given, str | bytes) else ()
    cells: list[Any] = [checked_cell(value, name) for value in listed]
    if not cells or None in cells or mixed_pair(cells):
        raise OptionError(
            f"the feature {short_repr(name)} needs a list of present values of one type, "
            f"but has {short_repr(given)}"
        )
    return [cell for cell in cells if cell is not None]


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
