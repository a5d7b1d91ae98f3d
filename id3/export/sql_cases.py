"""The CASE expressions of SQL that take a row to its node, and a node to its values."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from datetime import date
from functools import partial
from typing import Any, cast

import attrs

from id3.export.dialects import Dialect
from id3.export.outline import Block, blocks, merged, outline
from id3.export.program import Syntax, spell
from id3.export.signature import check_float64, cuts_times
from id3.export.times import last_time
from id3.tree.features import Domain
from id3.tree.nodes import Split, Tree
from id3.tree.routing import Between, Condition
from id3.tree.schema import fresh_name
from id3.tree.times import TIME_TYPES, time_type
from id3.tree.values import Value, as_float
from id3.wording import short_repr

_MOST_ARMS = 32  # a look-up tries its arms in turn, so a longer one first finds a range of ids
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


def router(
    tree: Tree[Any], columns: Sequence[Domain], qualifier: str, engine: Dialect
) -> Callable[[Mapping[int, str]], str]:
    """What writes the expression that routes a row, given a literal for each answering node."""
    names = {column.name: qualifier + engine.name(column.name) for column in columns}
    tests = {column.name: _tester(column, names[column.name], engine) for column in columns}
    guards = [_type_guard(column, names[column.name], engine) for column in columns]
    first = outline(tree)

    def route(values: Mapping[int, str]) -> str:
        arms = _Writer(tests, values).arms(first, "  ", ())
        return _case([*(f"  {guard}" for guard in guards if guard), *arms], names, engine)

    return route


def look_up(engine: Dialect, values: Mapping[int, str]) -> str:
    """The expression that gives a literal by the id in the engine's `routed_node`."""
    node = engine.routed_node
    if all(value == str(at) for at, value in values.items()):
        return node

    def arms(ids: Sequence[int], margin: str) -> Iterator[str]:
        [(usual, times)] = Counter(values[at] for at in ids).most_common(1)
        if len(ids) - times <= _MOST_ARMS:
            others = (at for at in ids if values[at] != usual)
            yield from (f"{margin}WHEN {node} = {at} THEN {values[at]}" for at in others)
            yield f"{margin}ELSE {usual}"
            return
        step = max(_MOST_ARMS, len(ids) // _MOST_ARMS + 1)
        for part in (ids[start : start + step] for start in range(0, len(ids), step)):
            inner = list(arms(part, margin + "  "))
            when = f"{margin}WHEN {node} <= {part[-1]} THEN "
            if len(inner) == 1:
                yield when + values[part[0]]
            else:
                yield from (f"{when}CASE", *inner, f"{margin}END")

    guards = [] if engine.typed else [f"  WHEN {node} IS NULL THEN NULL"]
    return _case([*guards, *arms(list(values), "  ")], (), engine)


def _case(lines: Sequence[str], columns: Collection[str], engine: Dialect) -> str:
    if len(lines) == 1:
        return lines[0].removeprefix("  ELSE ")
    case = "\n".join(["CASE", *lines, "END"])
    if len(lines) <= _MANY_LINES:
        return case
    first = fresh_name("_", columns)  # variables that hide no column
    return engine.long_case.format(case=case, first=first, second=fresh_name(f"{first}_", columns))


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
    values: Mapping[int, str]

    def arms(self, first: Block, margin: str, given: tuple[str, ...]) -> Iterator[str]:
        """The lines inside a CASE, for rows that meet all of `given`.

        A case that nests too deeply stays in this CASE, with its condition added to `given`.
        """
        for block in blocks(first):
            if block.rest is None or not isinstance(block.node, Split):
                yield f"{margin}{_when(given)} {self.values[block.node_id]}"
                return
            for condition, then in merged(block.cases, self.values):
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
