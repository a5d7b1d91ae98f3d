"""A PMML `TreeModel` as a tree."""

import math
from collections.abc import Mapping
from typing import Any
from xml.etree.ElementTree import Element, ParseError

import attrs
from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from id3.codecs.limits import check_limit
from id3.errors import FormatError, TreeError
from id3.importers.decisions import Destination, unfolded
from id3.importers.pmml_fields import PmmlFields
from id3.importers.pmml_predicates import Predicate, first_true, read_predicate
from id3.importers.pmml_values import (
    DATA_TYPES,
    NUMBER_TYPES,
    contents,
    number,
    option,
    optional,
    required,
    typed,
    unheld,
)
from id3.tree.counts import TIE, summed
from id3.tree.nodes import Leaf, Tree
from id3.tree.schema import ColumnInfo, ColumnType, Kind, Schema
from id3.tree.values import Value
from id3.wording import format_list, short_repr

_NOT_MODELS = ("Header", "MiningBuildTask", "DataDictionary", "TransformationDictionary")
_ON_MISSING = ("none", "lastPrediction", "nullPrediction", "defaultChild")
_ON_NO_CHILD = ("returnNullPrediction", "returnLastPrediction")
_COLUMN_TYPES: dict[str | None, ColumnType] = {"boolean": "bools"}
_COLUMN_TYPES |= dict.fromkeys(NUMBER_TYPES, "numbers")


def from_pmml(text: str | bytes) -> Tree[Any]:
    """The tree that answers as the classification `TreeModel` in a PMML document does.

    Give a file's bytes, as the document names its own encoding.

    >>> id3.difference(from_pmml(id3.to_pmml(weather)), weather) is None
    True
    """
    document = _parsed(text)
    model = _tree_model(document)
    fields = PmmlFields(document, model)
    if len(fields.targets) != 1:
        raise FormatError(f"the model has {len(fields.targets)} targets, and a tree has one")
    try:
        reader = _NodeReader(
            fields,
            _schema(fields),
            option(fields.declared[fields.targets[0]], "dataType", DATA_TYPES),
            option(model, "missingValueStrategy", _ON_MISSING, "none"),
            option(model, "noTrueChildStrategy", _ON_NO_CHILD, "returnNullPrediction"),
        )
        return unfolded(reader.root(model), reader.schema)
    except TreeError as error:
        raise FormatError(f"a tree cannot hold this model: {error}") from None


def _parsed(text: str | bytes) -> Element:
    """The document, with its tags out of their namespaces."""
    if not isinstance(text, str | bytes):
        raise FormatError(f"expected PMML as text or bytes, but got {short_repr(text)}")
    check_limit("bytes", len(text), FormatError)
    try:
        document: Element = fromstring(text, forbid_dtd=True)
    except DefusedXmlException:
        raise FormatError("the document has a DOCTYPE, which PMML does not; remove it") from None
    except (ParseError, LookupError, ValueError) as error:
        raise FormatError(
            f"expected PMML, but {short_repr(text[:30])} does not begin a whole XML document: "
            f"{error!s:.200}"
        ) from None
    for element in document.iter():
        element.tag = element.tag.rpartition("}")[2]
    if document.tag != "PMML":
        raise FormatError(f"expected PMML, but the document is a <{document.tag:.80}>")
    return document


def _tree_model(document: Element) -> Element:
    models = [element for element in contents(document) if element.tag not in _NOT_MODELS]
    if (found := [model.tag for model in models]) != ["TreeModel"]:
        raise FormatError(
            f"expected one TreeModel, but the PMML has {format_list(found) or 'none'}"
        )
    option(model := models[0], "functionName", ["classification"])
    option(model, "isScorable", ["true", "1"], "true")
    if model.find("Targets/Target/TargetValue[@priorProbability]") is not None:
        raise unheld("the answer that <Targets> gives where the nodes give none")
    return model


def _schema(fields: PmmlFields) -> Schema:
    kinds: list[Kind] = []
    columns = {}
    for name, mining in fields.inputs.items():
        declared = fields.declared[name]
        known = fields.times.get(name) or _COLUMN_TYPES.get(declared.get("dataType"))
        continuous = mining.get("optype", declared.get("optype")) == "continuous"
        is_numeric = name in fields.times or (continuous and known == "numbers")
        kinds.append("numeric" if is_numeric else "categorical")
        columns[name] = ColumnInfo(type=known)
    return Schema(fields.inputs, kinds, fields.targets[0], columns)


@attrs.frozen
class _NodeReader:
    fields: PmmlFields
    schema: Schema
    label_type: str
    on_missing: str
    on_no_child: str

    def root(self, model: Element) -> Destination:
        """Where every row starts. Nodes are read from the deepest up."""
        if len(roots := model.findall("Node")) != 1:
            raise FormatError(f"a TreeModel has one <Node> at its top, but this has {len(roots)}")
        if self._predicate(roots[0]) is not True:
            raise unheld("a model whose first <Node> takes only some rows")
        levels = [roots]
        while below := [child for node in levels[-1] for child in node.findall("Node")]:
            check_limit("levels of depth", len(levels), FormatError)
            levels.append(below)
        check_limit("nodes", sum(map(len, levels)), FormatError)
        answers = {node: self._answer(node) for level in levels for node in level}
        places: dict[Element, Destination] = {}
        for level in reversed(levels):
            places = {node: self._place(node, answers, places) for node in level}
        return places[roots[0]]

    def _predicate(self, node: Element) -> Predicate:
        others = ("Node", "ScoreDistribution", "Partition")
        found = [child for child in contents(node) if child.tag not in others]
        if len(found) != 1:
            tags = format_list([child.tag for child in found]) or "none"
            raise FormatError(f"expected one predicate in each <Node>, but one has {tags}")
        return read_predicate(found[0], self.fields)

    def _place(
        self,
        node: Element,
        answers: Mapping[Element, Leaf[Any] | None],
        places: Mapping[Element, Destination],
    ) -> Destination:
        own = answers[node]
        if not (children := node.findall("Node")):
            return own
        unknown: dict[None, Destination] = {}
        if self.on_missing == "defaultChild":
            by_id = {child.get("id"): places[child] for child in children}
            unknown[None] = by_id.get(node.get("defaultChild", ""))
        elif self.on_missing != "none":
            unknown[None] = own if self.on_missing == "lastPrediction" else None
        otherwise = own if self.on_no_child == "returnLastPrediction" else None
        cases = [(self._predicate(child), places[child]) for child in children]
        below = summed(answer.counts for child in children if (answer := answers[child]))
        # Some writers put a last leaf's answer in its parent, whose counts are then that leaf's.
        is_whole = own and all(own.counts.get(k, 0) >= n * (1 - TIE) for k, n in below.items())
        return first_true(cases, otherwise, unknown, own if is_whole else None)

    def _answer(self, node: Element) -> Leaf[Any] | None:
        label, counts = optional(node, "score", self.label_type), self._counts(node)
        if label is None:
            if not counts:
                return None
            label = max(counts, key=counts.__getitem__)
        if "recordCount" not in node.attrib and counts == {label: 1}:  # it only repeats the score
            counts = {}
        return Leaf(label, counts=counts, schema=self.schema)

    def _counts(self, node: Element) -> dict[Value, float]:
        """The counts; or, where probabilities are stated that they do not give, counts that do."""
        listed = node.findall("ScoreDistribution")
        labels = [typed(required(each, "value"), self.label_type) for each in listed]
        counts = [number(each.get("recordCount", "0")) for each in listed]
        if all("probability" in each.attrib for each in listed):
            total = sum(counts) or 1
            stated = [number(each.attrib["probability"]) * total for each in listed]
            if not all(map(math.isclose, counts, stated)):
                counts = stated
        return {label: count for label, count in zip(labels, counts, strict=True) if count}
