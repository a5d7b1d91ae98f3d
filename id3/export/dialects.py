"""How each SQL engine writes names and values, and where it differs from the others."""

import math
import re
from collections.abc import Callable, Mapping
from datetime import date, datetime
from fractions import Fraction
from functools import partial
from typing import Literal, TypeAlias

import attrs

from id3.errors import ExportError
from id3.export.signature import SURROGATES, checked_text
from id3.tree.times import TimeType, time_type
from id3.tree.values import Value
from id3.wording import short_repr

DialectName: TypeAlias = Literal["sqlite", "duckdb", "postgres", "spark"]


@attrs.frozen(kw_only=True)
class Dialect:
    """One engine's SQL. The templates take a column or a value."""

    title: str
    quote: str
    known_as: Callable[[str], object]  # names that agree in this are one name to the engine
    text: Callable[[str], str]
    number: Callable[[float], str]
    bools: tuple[str, str] = ("FALSE", "TRUE")
    float_label: str = "{}"
    as_float: str  # a column of numbers as float64, with NULL for NaN
    as_flag: str  # the same for a column of 0 and 1, which may be a BOOLEAN
    as_time: Mapping[TimeType, str]  # a column of times, for a threshold of each type
    times: Mapping[TimeType, str]  # such a threshold, from its `iso` text or that in `full`
    # Arms of a CASE that stop a column which is not of times without a zone, or with one.
    naive_guard: str
    zoned_guard: str
    without_nan: str  # a column of any type as it is, with NULL for NaN
    long_case: str = "{case}"  # what stands for a CASE of very many lines
    # A query that works out the expression `node` once a row, and keeps the rows in their order;
    # and what its `columns` call the result.
    routed_once: str
    routed_node: str = "n.node"
    typed: bool = True  # whether a column holds values of one type only
    unwritable: str = r"\A\Z"  # a regular expression for names that no quoting protects

    def name(self, name: str) -> str:
        """A quoted identifier."""
        if re.search(self.unwritable, checked_text(name, "a name in SQL", f"\0{SURROGATES}")):
            raise ExportError(
                f"{self.title} cannot hold the name {short_repr(name)}; choose another"
            )
        return self.quote + name.replace(self.quote, self.quote * 2) + self.quote

    def literal(self, value: Value | date) -> str:
        """A constant of exactly this value."""
        if isinstance(value, date):
            full = value.isoformat(" ", "microseconds")[:26] if type(value) is datetime else value
            return self.times[time_type(value)].format(iso=value, full=full)
        if isinstance(value, str):
            return self.text(checked_text(value, self.title))
        if isinstance(value, bool):
            return self.bools[value]
        return self.number(value) if isinstance(value, float) else str(value)


# Shells and editors change these, and drivers stop at NUL, so they are written as codes.
_CONTROLS = r"[\x00-\x08\x0b-\x1f\x7f-\x9f]"


def _joined_text(function: str, text: str) -> str:
    """Text for an engine without escapes, where a function gives a character from its code."""
    quoted = "'" + text.replace("'", "''") + "'"
    return re.sub(_CONTROLS, lambda found: f"' || {function}({ord(found[0])}) || '", quoted)


def _escaped(pattern: str, text: str) -> str:
    return re.sub(pattern, lambda found: f"\\u{ord(found[0]):04x}", text.replace("\\", "\\\\"))


def _postgres_text(text: str) -> str:
    """An E'...' string means the same under any `standard_conforming_strings`."""
    inside = _escaped(_CONTROLS, checked_text(text, "PostgreSQL", "\0"))
    return ("'" if inside == text else "E'") + inside.replace("'", "''") + "'"


def _spark_text(text: str) -> str:
    """Spark substitutes ${variables} before it parses, even inside quotes."""
    return "'" + _escaped(_CONTROLS + r"|\$(?=\{)", text).replace("'", "\\'") + "'"


def _number(number: float, double: str = "DOUBLE") -> str:
    """Without an exponent, a literal would be read as a DECIMAL."""
    if math.isinf(number):
        return f"CAST('{'-' * (number < 0)}Infinity' AS {double})"
    return repr(number) if "e" in repr(number) else f"{number!r}e0"


def _sqlite_number(number: float) -> str:
    """SQLite's reading of digits is not always the nearest float64, so leave it no close calls."""
    if math.isinf(number):
        return f"{'-' * (number < 0)}9e999"
    if 0 < abs(number) < 2.0**-900:  # it rounds these twice; scaling by a power of 2 is exact
        return f"({_sqlite_number(number * 2.0**200)} * {_sqlite_number(2.0**-200)})"
    error = abs(Fraction(repr(number)) - Fraction(number)) / Fraction(math.ulp(number))
    gap_below = abs(number - math.nextafter(number, 0)) / math.ulp(number)  # half at a power of 2
    return _number(number) if error <= 0.48 * gap_below else f"{number:.17e}"


def _ascii_lower(name: str) -> bytes:
    return name.encode(errors="surrogatepass").lower()


def _first_63_bytes(name: str) -> str:
    return name.encode(errors="surrogatepass")[:63].decode(errors="ignore")


# SQLite keeps times as ISO text, and its functions round them to milliseconds. So they see only
# whole seconds, and texts are compared, once they have a space after the day and are in UTC.
_SQLITE_CLOCK = "replace(substr({0}, 1, 26), 'T', ' ')"
_SQLITE_UTC = "datetime(substr({0}, 1, 19) || ltrim(substr({0}, 20), '.0123456789'))"
_SQLITE_FRACTION = "substr(printf('%.6f', '0' || substr({0}, 20, 7)), 2)"


def _sqlite_guard(length: int, *checks: str) -> str:
    """The text must start as SQLite would write that time, and pass the other checks."""
    start = f"substr({{0}}, 1, {length})"
    sound = f"instr(datetime({start}, '+0 days'), replace({start}, 'T', ' ')) = 1"
    valid = " AND ".join(["typeof({0}) = 'text'", sound, *checks])
    return f"WHEN {{0}} IS NOT NULL AND ({valid}) IS NOT 1 THEN NULL"


_TIMES: dict[TimeType, str] = {
    "dates": "DATE '{iso}'",
    "timestamps": "TIMESTAMP '{iso}'",
    "instants": "TIMESTAMPTZ '{iso}'",
}
# DuckDB's casts round nanoseconds, even into the next day; `epoch_us` is NULL for 'infinity'.
_DUCKDB_CLOCK = "coalesce(make_timestamp(epoch_us({0})), {0}::TIMESTAMP)"

DIALECTS: dict[DialectName, Dialect] = {
    "sqlite": Dialect(
        title="SQLite",
        quote="`",  # a misspelt name in double quotes would be read as text
        known_as=_ascii_lower,
        text=partial(_joined_text, "char"),
        number=_sqlite_number,
        bools=("0", "1"),  # TRUE would mean a column of that name
        as_float="CAST({0} AS DOUBLE PRECISION)",
        as_flag="CAST({0} AS DOUBLE PRECISION)",
        as_time={
            "dates": "substr({0}, 1, 10)",
            "timestamps": _SQLITE_CLOCK,
            "instants": f"{_SQLITE_UTC} || {_SQLITE_FRACTION}",
        },
        times=dict.fromkeys(_TIMES, "'{full}'"),
        naive_guard=_sqlite_guard(
            19, "(length({0}) < 20 OR rtrim(substr({0}, 20), '0123456789') = '.')"
        ),
        zoned_guard=_sqlite_guard(
            16,
            "({0} GLOB '*:??*Z' OR {0} GLOB '*:??*[+-]??:??')",
            "substr({0}, 20) NOT GLOB '[0-9]*'",
            f"{_SQLITE_UTC} IS NOT NULL",
        ),
        without_nan="{0}",
        routed_once="SELECT t.*, {columns}\nFROM {source} AS t, json_each(json_array({node})) AS n",
        routed_node="n.value",
        typed=False,
    ),
    "duckdb": Dialect(
        title="DuckDB",
        quote='"',
        known_as=_ascii_lower,
        text=partial(_joined_text, "chr"),
        number=_number,
        as_float="if(isnan({0}), NULL, {0}::DOUBLE)",  # NULLIF misses NaN in some Parquet files
        as_flag="if(isnan({0}::DOUBLE), NULL, {0}::DOUBLE)",
        as_time={"dates": f"{_DUCKDB_CLOCK}::DATE", "timestamps": _DUCKDB_CLOCK, "instants": "{0}"},
        times=_TIMES,
        naive_guard="WHEN typeof({0}) = 'TIMESTAMP WITH TIME ZONE' THEN error({message})",
        zoned_guard="WHEN typeof({0}) <> 'TIMESTAMP WITH TIME ZONE' AND {0} IS NOT NULL "
        "THEN error({message})",
        without_nan="if(typeof({0}) IN ('FLOAT', 'DOUBLE') AND isnan(TRY_CAST({0} AS DOUBLE)), "
        "NULL, {0})",
        routed_once="SELECT t.* EXCLUDE (id3_node), {columns}\n"
        "FROM (SELECT {node} AS id3_node, t.* FROM {source} AS t) AS t",
        routed_node="t.id3_node",
    ),
    "postgres": Dialect(
        title="PostgreSQL",
        quote='"',
        known_as=_first_63_bytes,
        text=_postgres_text,
        number=partial(_number, double="float8"),
        float_label="CAST({} AS float8)",
        as_float="NULLIF({0}::float8, 'NaN')",
        as_flag="CASE {0}::text WHEN 'false' THEN 0 WHEN 'true' THEN 1 "
        "ELSE NULLIF({0}::text::float8, 'NaN') END",
        as_time={"dates": "{0}::date", "timestamps": "{0}", "instants": "{0}"},
        times=_TIMES,
        # These never hold, but PostgreSQL refuses to compare arrays of different types.
        naive_guard="WHEN ARRAY[{0} + INTERVAL '0'] = ARRAY[]::timestamp[] THEN NULL",
        zoned_guard="WHEN ARRAY[{0}] = ARRAY[]::timestamptz[] THEN NULL",
        without_nan="CASE WHEN pg_typeof({0}) IN ('float4', 'float8', 'numeric') "
        "AND {0}::text = 'NaN' THEN NULL ELSE {0} END",
        routed_once="SELECT t.*, {columns}\n"  # without OFFSET, the planner would copy `node`
        "FROM {source} AS t, LATERAL (SELECT {node} AS node OFFSET 0) AS n",
    ),
    "spark": Dialect(
        title="Spark",
        quote="`",
        known_as=lambda name: name.upper().lower(),
        text=_spark_text,
        number=_number,
        as_float="nanvl(double({0}), NULL)",
        as_flag="nanvl(double({0}), NULL)",
        as_time={
            "dates": "date({0})",
            "timestamps": "CAST({0} AS TIMESTAMP_NTZ)",
            "instants": "{0}",
        },
        times=_TIMES | {"timestamps": "TIMESTAMP_NTZ '{iso}'", "instants": "TIMESTAMP '{iso}'"},
        # Spark keeps times without a zone as TIMESTAMP too, on the session's clock.
        naive_guard="WHEN typeof({0}) NOT IN ('date', 'timestamp', 'timestamp_ntz', 'void') "
        "THEN raise_error({message})",
        zoned_guard="WHEN typeof({0}) NOT IN ('timestamp', 'void') THEN raise_error({message})",
        without_nan="if(typeof({0}) IN ('float', 'double') AND string({0}) = 'NaN', NULL, {0})",
        # Spark runs out of memory compiling a long CASE, but it interprets what is in zip_with.
        long_case="zip_with(array(0), array(0), ({first}, {second}) -> {case})[0]",
        routed_once="SELECT t.*, {columns}\n"
        "FROM {source} AS t LATERAL VIEW explode(array({node})) n AS node",
        unwritable=r"\A\Z|\$\{",
    ),
}
