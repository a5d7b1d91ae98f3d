"""A tree as a PMML 4.4 document."""

import math
import re
from collections.abc import Mapping
from itertools import chain
from typing import Any, assert_never
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from id3.export.outline import Block, blocks, nested, outline
from id3.export.pmml_times import time_fields
from id3.export.signature import SURROGATES, checked_text, cuts_times, float64_inputs, label_values
from id3.tree.features import Domain
from id3.tree.nodes import Split, Tree
from id3.tree.predict import shares
from id3.tree.routing import Between, Condition, NoneOf, OneOf, fallback
from id3.tree.schema import fresh_name
from id3.tree.traverse import size
from id3.tree.values import Value, limit_of

_MOST_DEPTH = 64  # readers of XML recurse, so a deeper tree is written as its outline
# pypmml gives no probability for a label that a node leaves out. Up to this many labels, each node
# lists them all; past it that would swell the document, so the outputs fill in the zeros.
_MOST_LISTED = 16
_NOT_XML = f"\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff{SURROGATES}"
_LABEL_TYPES = {str: "string", int: "integer", float: "double", bool: "boolean"}
_INPUT_TYPES: dict[str | None, str] = {"numbers": "double", "bools": "boolean"}  # or else text


def to_pmml(tree: Tree[Any]) -> str:
    """A PMML 4.4 `TreeModel` with the outputs `prediction`, `probability(LABEL)` and `node`.

    Write it to a file as UTF-8. Times come in as ISO text. An `Enum` label is given as its
    member's name.

    >>> 'name="probability(yes)"' in id3.to_pmml(weather)
    True
    """
    columns = float64_inputs(tree, "PMML")
    values = label_values(tree, "PMML", integer_bits=32)
    labels = {label: _literal(value) for label, value in values.items()}
    label_type = _LABEL_TYPES[type(next(iter(values.values())))]
    taken = {column.name for column in columns}
    target = fresh_name((tree.schema and tree.schema.label) or "label", taken)

    document = Element("PMML", xmlns="http://www.dmg.org/PMML-4_4", version="4.4")
    SubElement(SubElement(document, "Header"), "Application", name="id3")
    document.append(_dictionary(columns, target, label_type, labels))
    model = SubElement(
        document,
        "TreeModel",
        functionName="classification",
        missingValueStrategy="none",  # a comparison with a missing cell does not hold
        noTrueChildStrategy="returnLastPrediction",  # where no child takes a row, the split answers
    )
    model.append(_mining_schema(columns, target))
    model.append(_output({*taken, target}, label_type, labels))
    first = nested(tree) if size(tree).depth <= _MOST_DEPTH else outline(tree)
    times = [column for column in columns if cuts_times(column)]
    derived = {column.name: time_fields(column, {*taken, target}) for column in times}
    places = {name: fields[-1].attrib["name"] for name, fields in derived.items()}
    if times:
        SubElement(model, "LocalTransformations").extend(list(chain(*derived.values())))
    model.append(_node(first, Element("True"), labels, places))
    indent(document)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(document, encoding="unicode")}\n'


def _dictionary(
    columns: list[Domain], target: str, label_type: str, labels: Mapping[Any, str]
) -> Element:
    """The fields, declared around two faults of pypmml.

    It takes an unseen value for missing if a field lists its valid values, and it confuses numbers
    in a field that is declared categorical.
    """
    dictionary = Element("DataDictionary", numberOfFields=str(len(columns) + 1))
    for column in columns:
        data_type = _INPUT_TYPES.get(column.type, "string")
        field = SubElement(
            dictionary,
            "DataField",
            name=_literal(column.name),
            optype="continuous" if data_type == "double" else "categorical",
            dataType=data_type,
        )
        if data_type == "double":
            SubElement(field, "Value", value="NaN", property="missing")
    field = SubElement(
        dictionary, "DataField", name=_literal(target), optype="categorical", dataType=label_type
    )
    field.extend([Element("Value", value=label) for label in labels.values()])
    return dictionary


def _mining_schema(columns: list[Domain], target: str) -> Element:
    schema = Element("MiningSchema")
    for column in columns:
        SubElement(schema, "MiningField", name=column.name, invalidValueTreatment="asIs")
    SubElement(schema, "MiningField", name=target, usageType="target")
    return schema


def _output(taken: set[str], label_type: str, labels: Mapping[Any, str]) -> Element:
    output = Element("Output")

    def add(name: str, feature: str, **attributes: str) -> Element:
        kind = {"optype": "continuous", "dataType": "double", **attributes}
        return SubElement(
            output, "OutputField", {"name": fresh_name(name, taken), **kind}, feature=feature
        )

    add("prediction", "predictedValue", optype="categorical", dataType=label_type)
    for label in labels.values():
        if len(labels) <= _MOST_LISTED:
            add(f"probability({label})", "probability", value=label)
        else:
            share = add(f"share({label})", "probability", value=label, isFinalResult="false")
            final = add(f"probability({label})", "transformedValue")
            SubElement(final, "FieldRef", field=share.attrib["name"], mapMissingTo="0")
    add("node", "entityId", optype="categorical", dataType="integer")
    return output


def _node(
    first: Block, predicate: Element, labels: Mapping[Any, str], places: Mapping[str, str]
) -> Element:
    """A node and those below it. `places` names the field that stands for each column of times."""
    node = Element("Node", id=_id(first), score=labels[first.node.label])
    node.append(predicate)
    if counts := first.node.counts:
        node.set("recordCount", repr(math.fsum(counts.values())).removesuffix(".0"))
    found = shares(first.node)
    for label in labels if len(labels) <= _MOST_LISTED else found:
        SubElement(
            node,
            "ScoreDistribution",
            value=labels[label],
            recordCount=repr((counts or found).get(label, 0)),
            probability=repr(found.get(label, 0)),
        )
    for block in blocks(first):
        if block.rest is None and block is not first:
            node.append(_node(block, Element("True"), labels, places))
        elif isinstance(split := block.node, Split):
            for condition, then in block.cases:
                field = places.get(split.feature, split.feature)
                node.append(_node(then, _predicate(field, condition), labels, places))
    return node


def _id(first: Block) -> str:
    """A node's id. In an outline, a split's own answer is a `Node` apart, which has that id."""
    if first.rest and isinstance(first.node, Split) and fallback(first.node.test):
        return f"{first.node_id}-list"
    return str(first.node_id)


def _predicate(field: str, condition: Condition) -> Element:
    match condition:
        case OneOf():
            options = _listing(field, "equal", "isIn", condition.values)
        case NoneOf():
            terms = _listing(field, "notEqual", "isNotIn", condition.values)
            options = [_compound("and", [_simple(field, "isNotMissing"), *terms])]
        case Between():
            bounds = (("greaterThan", condition.low), ("lessOrEqual", condition.high))
            terms = [
                _simple(field, operator, limit_of(at)) for operator, at in bounds if at is not None
            ]
            options = [_compound("and", terms)]
        case _:
            assert_never(condition)
    return _compound("or", options + ([_simple(field, "isMissing")] if condition.missing else []))


def _listing(field: str, one: str, many: str, values: tuple[Value, ...]) -> list[Element]:
    """Comparisons with these values: as a set, but for those that readers of sets disagree on."""
    together = [value for value in values if _suits_array(value)]
    if len(together) < 2:
        return [_simple(field, one, value) for value in values]
    text = isinstance(together[0], str)
    predicate = Element("SimpleSetPredicate", field=field, booleanOperator=many)
    array = SubElement(predicate, "Array", n=str(len(together)), type="string" if text else "real")
    array.text = " ".join(('"{}"' if text else "{}").format(_literal(v)) for v in together)
    return [predicate, *(_simple(field, one, value) for value in values if not _suits_array(value))]


def _suits_array(value: Value) -> bool:
    if isinstance(value, str):
        return re.fullmatch(r'[^\s"\\]+( [^\s"\\]+)*', value) is not None
    return not isinstance(value, bool) and math.isfinite(value) and value != 0


def _simple(field: str, operator: str, value: Value | None = None) -> Element:
    predicate = Element("SimplePredicate", field=field, operator=operator)
    if value is not None:
        predicate.set("value", _literal(value))
    return predicate


def _compound(operator: str, terms: list[Element]) -> Element:
    if len(terms) == 1:
        return terms[0]
    predicate = Element("CompoundPredicate", booleanOperator=operator)
    predicate.extend(terms)
    return predicate


def _literal(value: Value) -> str:
    if isinstance(value, str):
        return checked_text(value, "PMML", _NOT_XML)
    return str(value).lower().replace("inf", "Infinity")  # pypmml cannot read XML's own INF
