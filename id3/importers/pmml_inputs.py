"""What a PMML model makes of a raw cell before any test or formula sees it."""

import math
from typing import Any
from xml.etree.ElementTree import Element

import attrs

from id3.errors import FormatError
from id3.importers.piecewise import (
    IDENTITY,
    MOST_LISTED,
    Encoding,
    Outcome,
    Piecewise,
    at_most,
    combined,
    composed,
    constant,
    folded,
)
from id3.importers.pmml_values import (
    NUMBER_TYPES,
    is_number,
    number,
    option,
    optional,
    required,
    typed,
)
from id3.tree.values import Value, as_float

_UNCHANGED, _REJECTED = Outcome.UNCHANGED, Outcome.REJECTED
_CLOSURES = ("openOpen", "openClosed", "closedOpen", "closedClosed")


def treated_input(declared: Element, mining: Element, data_type: str) -> Encoding:
    """An input field, once its invalid, outlying and missing values have had their treatments."""
    fill: Any = optional(mining, "missingValueReplacement", data_type)
    if mining.get("missingValueTreatment") == "returnInvalid":
        fill = _REJECTED
    steps = _screened(declared, mining, data_type).map(
        lambda value: fill if value is None else value
    )
    raw = IDENTITY
    if data_type == "boolean":
        raw = Piecewise(None, (_REJECTED,), (), {False: False, True: True})
    return composed(raw, steps, rounded=data_type == "float")


def _screened(declared: Element, mining: Element, data_type: str) -> Encoding:
    """What becomes of the values that a field declares missing, invalid or outlying."""
    treatments: dict[str, Any] = {
        "returnInvalid": _REJECTED,
        "asIs": _UNCHANGED,
        "asMissing": None,
        "asValue": optional(mining, "invalidValueReplacement", data_type),
    }
    invalid = treatments[option(mining, "invalidValueTreatment", treatments, "returnInvalid")]
    if invalid is _UNCHANGED and "invalidValueReplacement" in mining.attrib:  # before PMML 4.4
        invalid = treatments["asValue"]
    listed: dict[str, list[Value]] = {"valid": [], "invalid": [], "missing": []}
    for element in declared.iterfind("Value"):
        role, text = option(element, "property", listed, "valid"), required(element, "value")
        if role == "valid" or data_type not in NUMBER_TYPES or is_number(text):
            listed[role].append(typed(text, data_type))
    valid, allowed = listed["valid"], constant(not listed["valid"])
    if intervals := [_inside(each, data_type) for each in declared.iterfind("Interval")]:
        allowed = folded(max, intervals)
    usual = _without_outliers(mining, data_type)  # which is for valid values only
    is_plain = invalid is _REJECTED or (invalid is _UNCHANGED and usual is IDENTITY)
    if is_plain and (not 0 < len(valid) <= MOST_LISTED or data_type == "float"):
        valid, allowed = [], constant(True)  # invalid cells may go the way of valid ones
    screened = combined(lambda inside, kept: kept if inside else invalid, allowed, usual)
    treated = composed(Piecewise(None, (_REJECTED,), (), {value: value for value in valid}), usual)
    named = {**screened.named, **treated.named}
    named |= {value: value if invalid is _UNCHANGED else invalid for value in listed["invalid"]}
    return attrs.evolve(screened, missing=None, named=named | dict.fromkeys(listed["missing"]))


def _inside(interval: Element, data_type: str) -> Piecewise[bool]:
    if data_type not in NUMBER_TYPES:
        raise FormatError(f"the PMML has an <Interval> in a field of type {data_type}")
    closure = option(interval, "closure", _CLOSURES)
    low = number(interval.get("leftMargin", "-INF"))
    high = number(interval.get("rightMargin", "INF"))
    above = beyond(low, closure.startswith("closed") or "leftMargin" not in interval.attrib)
    past = beyond(high, closure.endswith("Open") and "rightMargin" in interval.attrib)
    return combined(lambda above, past: bool(above and not past), above, past)


def _without_outliers(mining: Element, data_type: str) -> Encoding:
    treatment = option(mining, "outliers", ("asIs", "asMissingValues", "asExtremeValues"), "asIs")
    if treatment == "asIs" or data_type not in NUMBER_TYPES:
        return IDENTITY
    low, high = (number(required(mining, end), data_type) for end in ("lowValue", "highValue"))
    under, over = (low, high) if treatment == "asExtremeValues" else (None, None)

    def treated(from_low: bool | None, past_high: bool | None) -> Any:
        return (
            None if from_low is None else over if past_high else _UNCHANGED if from_low else under
        )

    return combined(treated, beyond(low, inclusive=True), beyond(high, inclusive=False))


def beyond(bound: float, inclusive: bool) -> Piecewise[bool | None]:
    """Whether a number is greater than `bound`, or, if `inclusive`, at least that."""
    bound = as_float(bound)
    if inclusive and bound == -math.inf:
        return Piecewise(None, (True,))
    return at_most(math.nextafter(bound, -math.inf) if inclusive else bound, False, True, None)
