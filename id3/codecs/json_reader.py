"""The tree of a JSON document, read top-down. The rules of a node are its constructors'."""

from collections.abc import Mapping
from functools import partial
from typing import Any, overload

from id3.codecs import json_values as values
from id3.codecs.json_values import Reader, array, choice, each, expected, field, fields, opened
from id3.codecs.labels import typed
from id3.codecs.limits import check_limit, check_size
from id3.errors import FormatError, ID3Error
from id3.tree.counts import checked_counts
from id3.tree.nodes import Tree
from id3.tree.records import NodeRecord, assembled, check_version, checked_feature
from id3.tree.routing import Categories, IsMissing, Test, Threshold
from id3.tree.schema import KINDS, Schema
from id3.tree.values import Cell, L
from id3.wording import short_repr

_LABEL_READERS: dict[str, Reader[object]] = {
    "text": values.text,
    "bool": values.boolean,
    "integer": values.integer,
    "float": values.floating,
}


@overload
def from_json(text: str | bytes, *, label_type: type[L]) -> Tree[L]: ...
@overload
def from_json(text: str | bytes, *, label_type: None = None) -> Tree[Any]: ...
def from_json(text: str | bytes, *, label_type: type[Any] | None = None) -> Tree[Any]:
    """The tree of a JSON document, with everything checked. Bytes are read as UTF-8.

    `label_type` is str, bool, int, float or an Enum, whose members the labels then name.

    >>> from_json(id3.to_json(weather), label_type=str) == weather
    True
    """
    return typed(_document(text), label_type)


def _document(source: object) -> Tree[Any]:
    """The tree of a document's text or bytes, with built-in labels."""
    text = _decoded(source)
    check_limit("nodes", text.count('"counts":'), FormatError)  # a glance, before the long parse
    document = values.parsed(text)
    try:
        return _tree(document)
    except ID3Error as error:
        raise FormatError(str(values.fault("$", error))) from None


def _decoded(source: object) -> str:
    if not isinstance(source, str | bytes):
        raise FormatError(
            f"expected the text of a JSON document, but got a {type(source).__name__}; "
            "id3.load reads a file, and id3.from_dict a nested dict"
        )
    check_limit("bytes", len(source), FormatError)
    try:
        return (source if isinstance(source, str) else source.decode()).removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        raise FormatError(
            f"a stored tree is JSON in UTF-8, but byte {error.start} is not UTF-8"
        ) from None


def _tree(value: object) -> Tree[Any]:
    document = opened(value)
    if document.pop("format", None) != values.FORMAT:
        raise FormatError(
            f'this is not a stored tree, as it lacks "format": "{values.FORMAT}"; '
            "id3.from_dict reads a tree of nested dicts"
        )
    field(document, "version", _version)  # first, as a newer version may have other keys
    label = _LABEL_READERS[field(document, "label_type", partial(choice, _LABEL_READERS))]
    schema = field(document, "schema", _schema)
    tree: Tree[Any] = fields(document, {"nodes": partial(_nodes, label, schema)})[0]
    return tree


def _version(value: object) -> None:
    check_version(values.integer(value), values.VERSION)


def _schema(value: object) -> Schema | None:
    if value is None:
        return None
    label, features = fields(opened(value), {"label": _label_name, "features": _features})
    return Schema([name for name, _ in features], [kind for _, kind in features], label)


def _label_name(value: object) -> str | None:
    return None if value is None else values.text(value)


def _features(value: object) -> list[list[Any]]:
    check_limit("features", len(array(value)), FormatError)
    readers: dict[str, Reader[str]] = {"name": values.text, "kind": partial(choice, KINDS)}
    return each(lambda feature: fields(opened(feature), readers), value)


def _nodes(read_label: Reader[object], schema: Schema | None, value: object) -> Tree[Any]:
    """The tree of the node table. Each distinct node, and part of one, is read once and shared."""
    check_limit("nodes", len(array(value)), FormatError)
    classes = set()

    @values.shared
    def label(value: object) -> object:
        classes.add(read := read_label(value))
        check_limit("classes", len(classes), FormatError)
        return read

    leaf: dict[str, Reader[Any]] = {
        "label": label,
        "counts": values.shared(partial(_counts, label)),
    }
    split: dict[str, Reader[Any]] = {
        "feature": values.shared(lambda name: checked_feature(values.text(name), schema)),
        "test": values.shared(_test),
        **leaf,
    }

    @values.shared
    def record(value: object) -> NodeRecord:
        node = opened(value)
        if "test" in node or "feature" in node:
            feature, test, label, counts = fields(node, split)
            return label, counts, (feature, test)
        label, counts = fields(node, leaf)
        return label, counts, None

    tree = assembled(each(record, value), schema)
    check_size(tree, FormatError)
    return tree


def _counts(read_label: Reader[object], value: object) -> Mapping[Any, float]:
    weights: dict[object, float] = {}

    def add(pair: object) -> None:
        if type(pair) is not list or len(pair) != 2:
            raise expected("a pair, [label, weight]", pair)
        label, weight = read_label(pair[0]), values.exact(pair[1])
        if label in weights:
            raise FormatError(f"the label {short_repr(label)} is counted twice")
        if weight <= 0:
            raise expected("a weight above 0", weight)
        weights[label] = weight

    each(add, value)
    return checked_counts(weights)


def _test(value: object) -> Test:
    test = opened(value)
    match test.pop("kind", None):
        case "threshold":
            return Threshold(*fields(test, _THRESHOLD))
        case "categories":
            return Categories(*fields(test, _CATEGORIES))
        case "is_missing":
            return IsMissing(*fields(test, {}))
        case kind:
            raise values.fault(".kind", expected("categories, threshold or is_missing", kind))


def _child(value: object) -> int | None:
    return None if value is None else values.integer(value)


def _category(value: object) -> Cell:
    if isinstance(value, list):
        raise expected("a string, a number, true, false or null", value)
    return value if value is None or isinstance(value, str | bool) else values.exact(value)


_THRESHOLD: dict[str, Reader[Any]] = {"value": values.finite, "missing": _child}
_CATEGORIES: dict[str, Reader[Any]] = {
    "groups": partial(each, partial(each, _category)),
    "otherwise": _child,
}
