"""Each field of a PMML model, as a function of the raw column that it comes from."""

from collections.abc import Iterable, Mapping
from typing import Any
from xml.etree.ElementTree import Element

import attrs

from id3.codecs.limits import check_limit
from id3.errors import FormatError
from id3.export.pmml_times import time_fields
from id3.importers.piecewise import (
    IDENTITY,
    Encoding,
    Outcome,
    Piecewise,
    combined,
    composed,
    constant,
    nearest_float32,
)
from id3.importers.pmml_inputs import treated_input
from id3.importers.pmml_values import (
    DATA_TYPES,
    NUMBER_TYPES,
    contents,
    option,
    optional,
    required,
    typed,
    unheld,
)
from id3.tree.features import Domain
from id3.tree.times import TimeType
from id3.tree.values import Value, as_float
from id3.wording import short_repr

MOST_DERIVATIONS = 32

_UNCHANGED, _REJECTED = Outcome.UNCHANGED, Outcome.REJECTED
_CONDITIONS = ("isMissing", "isNotMissing", "isIn", "isNotIn")


@attrs.frozen
class PmmlField:
    """What a field holds for each cell of `column`. It is `rounded` once it has been a float32."""

    column: str
    encoding: Encoding
    data_type: str
    rounded: bool = False

    def then(self, function: Piecewise[Any]) -> Piecewise[Any]:
        """`function` of this field, as a function of the raw cell."""
        return composed(self.encoding, function, rounded=self.rounded)

    def among(self, values: Iterable[Value], inside: bool, missing: bool | None) -> Piecewise[Any]:
        """Whether the field has one of these values, or else, unless `inside`, none of them."""
        return self.then(Piecewise(missing, (not inside,), (), dict.fromkeys(values, inside)))


class PmmlFields:
    """The fields of a model. Each is read on first use, so an unused one may be anything."""

    def __init__(self, document: Element, model: Element) -> None:
        self.declared = _by_name(document.iterfind("DataDictionary/DataField"))
        mining = _by_name(model.iterfind("MiningSchema/MiningField"))
        for name in mining.keys() - self.declared.keys():
            raise FormatError(f"the PMML's DataDictionary lacks the field {short_repr(name)}")
        usage = {name: field.get("usageType", "active") for name, field in mining.items()}
        self.inputs = {name: field for name, field in mining.items() if usage[name] == "active"}
        self.targets = [name for name in mining if usage[name] in ("target", "predicted")]
        shared = document.findall("TransformationDictionary/DerivedField")
        self._derived = _by_name(shared + model.findall("LocalTransformations/DerivedField"))
        self._read: dict[str, PmmlField] = {}
        self._pieces = 0
        self.times: dict[str, TimeType] = {}
        for column in self.inputs:
            self._find_times(column)

    def get(self, name: str, depth: int = 0) -> PmmlField:
        """The field with a name."""
        if name not in self._read:
            if name in self.times:
                raise unheld(f"{short_repr(name)} both as text and as times")
            if name in self.inputs:
                data_type = option(self.declared[name], "dataType", DATA_TYPES)
                treated = treated_input(self.declared[name], self.inputs[name], data_type)
                self._read[name] = PmmlField(name, treated, data_type, data_type == "float")
            elif name in self._derived:
                self._read[name] = self._derive(self._derived[name], depth)
            else:
                raise FormatError(f"the PMML uses {short_repr(name)}, which is not an input field")
        field = self._read[name]
        self._pieces += len(field.encoding.named) + len(field.encoding.cuts)
        check_limit("counts and categories", self._pieces, FormatError)
        return field

    def _find_times(self, column: str) -> None:
        """Note a column that is read as times, by exactly the fields that `to_pmml` writes."""
        if self.inputs[column].keys() != ["name", "invalidValueTreatment"]:
            return
        if len(self.declared[column]) or not self._derived:
            return
        times: tuple[TimeType, ...] = ("instants", "timestamps")
        for time in times:
            ours = time_fields(Domain(column, frozenset([time])), self.declared)
            if all(_is_same(field, self._derived.get(field.attrib["name"])) for field in ours):
                self.times[column] = time
                self._read[ours[-1].attrib["name"]] = PmmlField(column, IDENTITY, "double")

    def _derive(self, element: Element, depth: int) -> PmmlField:
        data_type = option(element, "dataType", DATA_TYPES)
        expression = next((child for child in contents(element) if child.tag != "Value"), element)
        return _cast(self._expression(expression, data_type, depth), data_type)

    def _expression(self, element: Element, wanted: str, depth: int) -> PmmlField:
        if (depth := depth + 1) > MOST_DERIVATIONS:
            raise FormatError(
                f"a field is derived from itself, or in over {MOST_DERIVATIONS} steps"
            )
        if element.tag == "FieldRef":
            field = self.get(required(element, "field"), depth)
            if (fill := optional(element, "mapMissingTo", wanted)) is None:
                return field
            field = _cast(field, wanted)
            filled: Encoding = field.encoding.map(lambda value: fill if value is None else value)
            return attrs.evolve(field, encoding=filled)
        if element.tag == "NormDiscrete":
            field = self.get(required(element, "field"), depth)
            hot = {typed(required(element, "value"), field.data_type): 1.0}
            code = Piecewise(optional(element, "mapMissingTo", "double"), (0.0,), (), hot)
            return PmmlField(field.column, field.then(code), "double")
        if element.tag == "MapValues":
            return self._looked_up(element, option(element, "dataType", DATA_TYPES, wanted), depth)
        if element.tag == "Apply" and element.attrib == {"function": "if"}:
            return self._chosen(list(contents(element)), wanted, depth)
        field, truth = self._condition(element, depth)
        return PmmlField(field.column, truth, "boolean")

    def _looked_up(self, element: Element, data_type: str, depth: int) -> PmmlField:
        pairs, table = element.findall("FieldColumnPair"), element.find("InlineTable")
        if len(pairs) != 1 or table is None:
            raise unheld("a <MapValues> of several fields, or one whose table is elsewhere,")
        field = self.get(required(pairs[0], "field"), depth)
        keys = required(pairs[0], "column"), required(element, "outputColumn")
        named: dict[Value, Value | None] = {}
        for row in table.iterfind("row"):
            cells = {cell.tag: cell.text or "" for cell in row}
            given, result = (cells.get(key.rpartition(":")[2]) for key in keys)
            if given is None or result is None:
                raise FormatError(f"the PMML has a table whose rows lack {short_repr(keys)}")
            named.setdefault(typed(given, field.data_type), typed(result, data_type))
        missing, other = (optional(element, k, data_type) for k in ("mapMissingTo", "defaultValue"))
        return PmmlField(
            field.column, field.then(Piecewise(missing, (other,), (), named)), data_type
        )

    def _chosen(self, terms: list[Element], wanted: str, depth: int) -> PmmlField:
        """An `if` that gives a field or a constant, by which value that field has."""
        if len(terms) != 3:
            raise unheld("an `if` with other than three terms")
        field, holds = self._condition(terms[0], depth)
        sides = []
        for term in terms[1:]:
            if term.tag == "Constant":
                side = PmmlField(field.column, constant(_constant(term, wanted)), wanted)
                side = attrs.evolve(side, data_type=term.get("dataType", wanted))
            else:
                side = self._expression(term, wanted, depth)
            if side.column != field.column or (side.rounded and wanted != "float"):
                raise unheld("an `if` of several fields, or of several precisions,")
            sides.append(_cast(side, wanted).encoding)
        pairs = combined(lambda yes, no: {True: yes, False: no}, *sides)
        chosen = combined(lambda pair, truth: pair.get(truth, _REJECTED), pairs, holds)
        return PmmlField(field.column, chosen, wanted, rounded=wanted == "float")

    def _condition(self, element: Element, depth: int) -> tuple[PmmlField, Piecewise[Any]]:
        function, terms = element.get("function"), list(contents(element))
        is_plain = len(element.attrib) == 1 and all(term.tag == "Constant" for term in terms[1:])
        if function in _CONDITIONS and terms and is_plain:
            field = self._expression(terms[0], "string", depth)
            if function in ("isMissing", "isNotMissing"):
                gap = function == "isMissing"
                return field, field.then(Piecewise(gap, (not gap,)))
            if not any(t.get("missing") for t in terms):
                inside = function == "isIn"
                values = (typed(term.text or "", field.data_type) for term in terms[1:])
                return field, field.among(values, inside, not inside)
        raise _unheld_expression(element)


def _by_name(elements: Iterable[Element]) -> Mapping[str, Element]:
    found: dict[str, Element] = {}
    for element in elements:
        if found.setdefault(name := required(element, "name"), element) is not element:
            raise FormatError(f"the PMML has two fields named {short_repr(name)}")
    return found


def _is_same(ours: Element, theirs: Element | None) -> bool:
    return (
        theirs is not None
        and (ours.tag, ours.attrib, len(ours)) == (theirs.tag, theirs.attrib, len(theirs))
        and (ours.tag != "Constant" or ours.text == theirs.text)
        and all(map(_is_same, ours, theirs))
    )


def _unheld_expression(element: Element) -> FormatError:
    function = f" of {short_repr(element.get('function'))}" if element.tag == "Apply" else ""
    return unheld(f"a test of a field that is derived by <{element.tag:.80}>{function}")


def _constant(element: Element, wanted: str) -> Value | None:
    data_type = option(element, "dataType", DATA_TYPES, wanted)
    return None if element.get("missing") == "true" else typed(element.text or "", data_type)


def _cast(field: PmmlField, data_type: str) -> PmmlField:
    """A field as another type."""
    if data_type == field.data_type:
        return field
    if field.data_type == "string" or data_type not in NUMBER_TYPES:
        raise unheld(f"{short_repr(field.column)} turned from {field.data_type} to {data_type}")

    def convert(value: Any) -> Any:
        if value is None or value is _REJECTED or (value is _UNCHANGED and data_type != "integer"):
            return value
        if data_type != "integer":
            return nearest_float32(value) if data_type == "float" else as_float(value)
        if value is _UNCHANGED or not as_float(value).is_integer():
            raise unheld(f"{short_repr(field.column)} turned from {field.data_type} to integer")
        return int(value)

    rounded = field.rounded or data_type == "float"
    return PmmlField(field.column, field.encoding.map(convert), data_type, rounded)
