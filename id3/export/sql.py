"""A tree as a SQL query or expression."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import date
from functools import partial
from typing import Any, cast

import attrs

from id3.errors import ExportError, OptionError
from id3.export.dialects import DIALECTS, Dialect, DialectName
from id3.export.outline import Block, blocks, merged, outline
from id3.export.program import Syntax, spell
from id3.export.signature import check_float64, cuts_times, inputs, outputs
from id3.export.times import last_time
from id3.tree.features import Domain
from id3.tree.nodes import Split, Tree
from id3.tree.routing import Between, Condition
from id3.tree.schema import fresh_name
from id3.tree.times import TIME_TYPES, time_type
from id3.tree.values import Value, as_float
from id3.wording import short_repr

_MOST_NESTING = 7  # SQLite's parser takes about twice that; the rest is for the query around
_MANY_LINES = 200

_SQL = Syntax(
    equal="{cell} = {values}",
    unequal="{cell} <> {values}",
    among="{cell} IN ({values})",
    outside="{cell} NOT IN ({values})",
    missing="{cell} IS NULL",
    present="{cell} IS NOT NULL",
    either=" OR ",
    both=" AND ",
)


def to_sql(
    tree: Tree[Any], *, table: str | Sequence[str] | None = None, dialect: DialectName = "sqlite"
) -> str:
    """A SELECT of a table's columns and then `prediction`; without `table`, the bare expression.

    `dialect` is "sqlite", "duckdb", "postgres" or "spark". `table` is a name, a qualified name
    such as "sales.orders", or its parts, `("sales", "orders")`, where one holds a dot.

    >>> stump = id3.Split("age", id3.Threshold(17.5, 0), [id3.Leaf("no"), id3.Leaf("yes")])
    >>> print(id3.to_sql(stump, table="people", dialect="postgres"))
    SELECT t.*, CASE
      WHEN NULLIF(t."age"::float8, 'NaN') <= 17.5e0 OR ... IS NULL THEN 'no'
      ELSE 'yes'
    END AS prediction
    FROM "people" AS t
    """
    if not isinstance(dialect, str) or dialect not in DIALECTS:
        raise OptionError(f"dialect must be one of {tuple(DIALECTS)}, but is {short_repr(dialect)}")
    engine = DIALECTS[dialect]
    columns = inputs(tree, engine.title)
    used = [column.name for column in columns]
    features = tree.schema.names if tree.schema else used
    _check_distinct(used, features, engine)
    if table is None:
        return _expression(tree, columns, "", engine)
    if any(engine.known_as(name) == engine.known_as("prediction") for name in features):
        raise ExportError(
            "a feature is named prediction, so the SELECT would have two columns of that name; "
            "leave out --table (in Python, table), and put the bare expression in your own SELECT"
        )
    source = ".".join(map(engine.name, _parts(table)))
    return (
        f"SELECT t.*, {_expression(tree, columns, 't.', engine)} AS prediction\nFROM {source} AS t"
    )


def _parts(table: object) -> Sequence[str]:
    parts = table.split(".") if isinstance(table, str) else table
    if isinstance(parts, Sequence) and parts and all(isinstance(p, str) and p for p in parts):
        return parts
    raise OptionError(
        f'table must be a name such as "orders" or "sales.orders", or a tuple of the parts of '
        f"one, but is {short_repr(table)}"
    )


def _check_distinct(used: Sequence[str], features: Sequence[str], engine: Dialect) -> None:
    """Refuse a tested feature that the engine would take for another."""
    tested = {engine.known_as(name): name for name in used}
    for name in features:
        if (other := tested.get(engine.known_as(name), name)) != name:
            raise ExportError(
                f"{short_repr(name)} and {short_repr(other)} are one name in {engine.title}; "
                "rename one of these features and fit again"
            )


def _expression(tree: Tree[Any], columns: list[Domain], qualifier: str, engine: Dialect) -> str:
    labels = {
        label: (engine.float_label if isinstance(value, float) else "{}").format(
            engine.literal(value)
        )
        for label, value in outputs(tree, engine.title, integer_bits=64).items()
    }
    names = {column.name: qualifier + engine.name(column.name) for column in columns}
    tests = {column.name: _tester(column, names[column.name], engine) for column in columns}
    guards = [_type_guard(column, names[column.name], engine) for column in columns]
    lines = [
        *(f"  {guard}" for guard in guards if guard),
        *_Writer(tests, labels).arms(outline(tree), "  ", ()),
    ]
    if len(lines) == 1:
        return lines[0].removeprefix("  ELSE ")
    case = "\n".join(["CASE", *lines, "END"])
    if len(lines) <= _MANY_LINES:
        return case
    first = fresh_name("_", names)  # variables that hide no column
    return engine.long_case.format(case=case, first=first, second=fresh_name(f"{first}_", names))


def _tester(column: Domain, name: str, engine: Dialect) -> Callable[[Condition], str]:
    """What writes the conditions on one column."""
    if column.type in ("text", "bools"):
        return lambda condition: spell(condition, name, _SQL, engine.literal)
    if column.type in TIME_TYPES:
        return partial(_time_test, name, engine)
    as_is = column.type is None or _needs_integers(column.categories)
    is_flag = column.info.type == "flags" and column.thresholds == (0.5,)
    cell = (engine.as_flag if is_flag else engine.as_float).format(name)
    if not as_is:
        check_float64(column, engine.title)

    def number(value: Value) -> str:
        return engine.literal(as_float(value))  # type: ignore[arg-type]

    def test(condition: Condition) -> str:
        if as_is and not isinstance(condition, Between):
            return spell(condition, engine.without_nan.format(name), _SQL, engine.literal)
        return spell(condition, cell, _SQL, number)

    return test


def _time_test(name: str, engine: Dialect, condition: Condition) -> str:
    """A way out of a threshold, which has one bound, or else a test for missing."""
    if not isinstance(condition, Between):
        return spell(condition, name, _SQL, engine.literal)
    bound = last_time(cast(date, condition.low or condition.high))
    cell = engine.as_time[time_type(bound)].format(name)
    test = f"{cell} {'>' if condition.low else '<='} {engine.literal(bound)}"
    return f"{test} OR {name} IS NULL" if condition.missing else test


def _needs_integers(categories: tuple[Value, ...]) -> bool:
    """Whether these are integers that a DECIMAL holds, and a float64 may not tell from others."""
    sizes = [abs(value) for value in categories if isinstance(value, int)]
    return len(sizes) == len(categories) and 2**53 <= max(sizes, default=0) < 10**38


def _type_guard(column: Domain, name: str, engine: Dialect) -> str | None:
    """The arm that stops a cell which the engine would convert without a word.

    SQLite would read the text "n/a" as the number 0. The others would add or drop a time's zone
    by the session's.
    """
    if cuts_times(column):
        zoned = column.type == "instants"
        known = f"times {'with' if zoned else 'without'} a zone"
        message = engine.literal(f"column {short_repr(column.name)} must hold {known}")
        return (engine.zoned_guard if zoned else engine.naive_guard).format(name, message=message)
    if engine.typed or column.type in (None, *TIME_TYPES):
        return None
    types = "'text'" if column.type == "text" else "'integer', 'real'"
    return f"WHEN typeof({name}) NOT IN ({types}, 'null') THEN NULL"


@attrs.frozen
class _Writer:
    tests: Mapping[str, Callable[[Condition], str]]
    labels: Mapping[Any, str]

    def arms(self, first: Block, margin: str, given: tuple[str, ...]) -> Iterator[str]:
        """The lines inside a CASE, for rows that meet all of `given`.

        A case that nests too deeply stays in this CASE, with its condition added to `given`.
        """
        for block in blocks(first):
            if block.rest is None or not isinstance(block.node, Split):
                yield f"{margin}{_when(given)} {self.labels[block.node.label]}"
                return
            for condition, then in merged(block.cases):
                met = (*given, self.tests[block.node.feature](condition))
                if 0 < then.nesting < _MOST_NESTING:
                    yield f"{margin}{_when(met)} CASE"
                    yield from self.arms(then, margin + "  ", ())
                    yield f"{margin}END"
                else:
                    yield from self.arms(then, margin, met)


def _when(conditions: tuple[str, ...]) -> str:
    if len(conditions) > 1:
        return f"WHEN ({') AND ('.join(conditions)}) THEN"
    return f"WHEN {conditions[0]} THEN" if conditions else "ELSE"
