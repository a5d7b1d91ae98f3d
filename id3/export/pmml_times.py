"""The PMML fields that turn a time's ISO text into its microseconds since 1970.

PMML's own types will not do: none has a zone, and pypmml takes every date for a missing value.
"""

import re
from collections.abc import Container
from typing import TypeAlias
from xml.etree.ElementTree import Element

from id3.export.times import ISO_CLOCK, ISO_DAY, ISO_ZONE
from id3.tree.features import Domain
from id3.tree.schema import fresh_name

Term: TypeAlias = Element | str | int

# Each part as a number, from the pattern's groups. A group that matched nothing gives 0.
_PARTS = {"year": "$1", "month": "$2", "day": "$3", "hour": "$4.0", "minute": "$5.0"}
_PARTS |= {"second": "$6.0", "microsecond": "0.$7e6"}
_ZONE_PARTS = {"zone_hours": "$8.0", "zone_minutes": "$9$10.0"}
_DAYS_TO_1970 = 719_469  # from the last day of February in the year 0


def time_fields(column: Domain, taken: Container[str]) -> list[Element]:
    """The `DerivedField`s of a column. The last is its place on the line that thresholds cut."""
    fields: list[Element] = []

    def derive(part: str, expression: Element, data_type: str = "double") -> Element:
        name = fresh_name(f"{part}({column.name})", taken)
        optype = "continuous" if data_type == "double" else "categorical"
        fields.append(Element("DerivedField", name=name, optype=optype, dataType=data_type))
        fields[-1].append(expression)
        return Element("FieldRef", field=name)

    zoned = column.type == "instants"
    # PMML cannot raise an error, but a reader does on a pattern that is broken, and shows it.
    refusal = f"(expected the ISO text of a time {'with' if zoned else 'without'} a zone"
    readable = _apply("matches", _text(column), _pattern(column))
    pattern = derive("pattern", _apply("if", readable, _pattern(column), refusal), "string")
    parts = {
        part: derive(part, _apply("replace", _text(column), pattern, groups))
        for part, groups in (_PARTS | _ZONE_PARTS if zoned else _PARTS).items()
    }
    # Years that start in March have their leap day last, and months that follow one formula.
    shift = _quotient(_apply("-", 14, parts["month"]), 12)
    year = derive("year_from_march", _apply("-", parts["year"], shift))
    month = _sum(parts["month"], _apply("*", 12, shift), -3)
    leap_days = _apply("-", _sum(_quotient(year, 4), _quotient(year, 400)), _quotient(year, 100))
    in_year = _sum(_quotient(_sum(_apply("*", 153, month), 2), 5), parts["day"])
    days = _sum(_apply("*", 365, year), leap_days, in_year, -_DAYS_TO_1970)
    hours = _sum(_apply("*", 24, days), parts["hour"])
    minutes = _sum(_apply("*", 60, hours), parts["minute"])
    if zoned:
        ahead = _sum(_apply("*", 60, parts["zone_hours"]), parts["zone_minutes"])
        minutes = _apply("-", minutes, ahead)
    seconds = _sum(_apply("*", 60, minutes), parts["second"])
    place = _sum(_apply("*", 1_000_000, seconds), parts["microsecond"])
    present = _apply("isNotMissing", Element("FieldRef", field=column.name))
    derive("microseconds", _apply("if", present, place))
    return fields


def _text(column: Domain) -> Element:
    """Functions of text refuse a missing value, so some time stands in for one."""
    any_time = "1970-01-01T00:00Z" if column.type == "instants" else "1970-01-01"
    return Element("FieldRef", field=column.name, mapMissingTo=any_time)


def _pattern(column: Domain) -> str:
    """Each class of characters is spelt out, as pypmml drops all of a constant up to a `]`."""

    def spelt_out(found: re.Match[str]) -> str:
        return f"(?:{'|'.join(map(re.escape, re.findall(found[0], '0123456789T +-')))})"

    clock = ISO_CLOCK + ISO_ZONE if column.type == "instants" else f"(?:{ISO_CLOCK})?"
    return re.sub(r"\[.+?\]", spelt_out, f"^{ISO_DAY}{clock}$")


def _sum(first: Term, second: Term, *rest: Term) -> Element:
    total = _apply("+", first, second)
    return _sum(total, *rest) if rest else total


def _quotient(dividend: Term, divisor: int) -> Element:
    return _apply("floor", _apply("/", dividend, divisor))


def _apply(function: str, *terms: Term) -> Element:
    call = Element("Apply", function=function)
    for term in terms:
        if isinstance(term, Element):
            call.append(term)
        else:
            call.append(Element("Constant", dataType="string" if type(term) is str else "double"))
            call[-1].text = str(term)
    return call
