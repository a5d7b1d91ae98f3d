"""How each SQL engine writes names and values, and where it differs from the others."""

import math
import re
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import Literal, TypeAlias

import attrs

from id3.errors import ExportError
from id3.export.signature import SURROGATES, checked_text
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
    without_nan: str  # a column of any type as it is, with NULL for NaN
    long_case: str = "{case}"  # what stands for a CASE of very many lines
    typed: bool = True  # whether a column holds values of one type only
    unwritable: str = r"\A\Z"  # a regular expression for names that no quoting protects

    def name(self, name: str) -> str:
        """A quoted identifier."""
        if re.search(self.unwritable, checked_text(name, "a name in SQL", f"\0{SURROGATES}")):
            raise ExportError(
                f"{self.title} cannot hold the name {short_repr(name)}; choose another"
            )
        return self.quote + name.replace(self.quote, self.quote * 2) + self.quote

    def literal(self, value: Value) -> str:
        """A constant of exactly this value."""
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


DIALECTS: dict[DialectName, Dialect] = {
    "sqlite": Dialect(
        title="SQLite",
        quote="`",  # a misspelt name in double quotes would be read as text
        known_as=_ascii_lower,
        text=partial(_joined_text, "char"),
        number=_sqlite_number,
        bools=("0", "1"),  # TRUE would mean a column of that name
        as_float="CAST({0} AS DOUBLE PRECISION)",
        without_nan="{0}",
        typed=False,
    ),
    "duckdb": Dialect(
        title="DuckDB",
        quote='"',
        known_as=_ascii_lower,
        text=partial(_joined_text, "chr"),
        number=_number,
        as_float="if(isnan({0}), NULL, {0}::DOUBLE)",  # NULLIF misses NaN in some Parquet files
        without_nan="if(typeof({0}) IN ('FLOAT', 'DOUBLE') AND isnan(TRY_CAST({0} AS DOUBLE)), "
        "NULL, {0})",
    ),
    "postgres": Dialect(
        title="PostgreSQL",
        quote='"',
        known_as=_first_63_bytes,
        text=_postgres_text,
        number=partial(_number, double="float8"),
        float_label="CAST({} AS float8)",
        as_float="NULLIF({0}::float8, 'NaN')",
        without_nan="CASE WHEN pg_typeof({0}) IN ('float4', 'float8', 'numeric') "
        "AND {0}::text = 'NaN' THEN NULL ELSE {0} END",
    ),
    "spark": Dialect(
        title="Spark",
        quote="`",
        known_as=lambda name: name.upper().lower(),
        text=_spark_text,
        number=_number,
        as_float="nanvl(double({0}), NULL)",
        without_nan="if(typeof({0}) IN ('float', 'double') AND string({0}) = 'NaN', NULL, {0})",
        # Spark runs out of memory compiling a long CASE, but it interprets what is in zip_with.
        long_case="zip_with(array(0), array(0), ({first}, {second}) -> {case})[0]",
        unwritable=r"\A\Z|\$\{",
    ),
}
