"""The tree of a JSON document, read top-down. The rules of a node are its constructors'."""

from collections.abc import Mapping
from functools import partial
from typing import Any, overload

from id3.codecs import json_values as values
from id3.codecs.json_values import (
    Reader,
    array,
    choice,
    each,
    expected,
    field,
    fields,
    opened,
    optional_fields,
    taken,
)
from id3.codecs.labels import typed
from id3.codecs.limits import check_limit, check_size
from id3.errors import FormatError, ID3Error, TreeError
from id3.tree.counts import checked_counts
from id3.tree.nodes import Tree
from id3.tree.records import (
    NodeRecord,
    assembled,
    check_version,
    checked_feature,
    memoised,
    stored_time,
)
from id3.tree.routing import Categories, Category, IsMissing, Test, Threshold
from id3.tree.schema import (
    COLUMN_TYPES,
    DATE_ORDERS,
    KINDS,
    ColumnInfo,
    CostTable,
    FileInfo,
    Schema,
    time_columns,
)
from id3.tree.times import DAY, TimeType
from id3.tree.values import L, place_of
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
    version = field(document, "version", _version)  # first, as each version has its own keys
    label = _counted(_LABEL_READERS[field(document, "label_type", partial(choice, _LABEL_READERS))])
    schema = field(document, "schema", partial(_schema, version, label))
    tree: Tree[Any] = fields(document, {"nodes": partial(_nodes, label, schema)})[0]
    return tree


def _version(value: object) -> int:
    check_version(version := values.integer(value), values.VERSION)
    return version


def _counted(read_label: Reader[object]) -> Reader[object]:
    """A reader of all the labels in one document, which holds them to the limit on classes."""
    classes = set()

    @values.shared
    def label(value: object) -> object:
        classes.add(read := read_label(value))
        check_limit("classes", len(classes), FormatError)
        return read

    return label


def _schema(version: int, read_label: Reader[object], value: object) -> Schema | None:
    """Version 1 is version 2 without its optional keys."""
    if value is None:
        return None
    found = opened(value)
    optional: dict[str, Reader[Any]] = {
        "file": _file,
        "costs": partial(_costs, read_label),
        "weight_scale": values.finite,
    }
    required = taken(found, ("label", "features"))
    read_features = partial(_features, _COLUMN if version > 1 else {})
    label, features = fields(required, {"label": _label_name, "features": read_features})
    training = optional_fields(found, optional if version > 1 else {})
    names, kinds = [name for name, _, _ in features], [kind for _, kind, _ in features]
    return Schema(names, kinds, label, {name: info for name, _, info in features}, **training)


def _label_name(value: object) -> str | None:
    return None if value is None else values.text(value)


def _features(optional: dict[str, Reader[Any]], value: object) -> list[list[Any]]:
    check_limit("features", len(array(value)), FormatError)
    readers: dict[str, Reader[str]] = {"name": values.text, "kind": partial(choice, KINDS)}

    column = memoised(partial(_column, optional), key=repr)  # most columns say the same

    def feature(value: object) -> list[Any]:
        found = opened(value)
        return [*fields(taken(found, readers), readers), column(found)]

    return each(feature, value)


def _column(optional: dict[str, Reader[Any]], found: dict[str, Any]) -> ColumnInfo:
    return ColumnInfo(**optional_fields(found, optional))


def _file(value: object) -> FileInfo:
    return FileInfo(**optional_fields(opened(value), _FILE))


def _costs(read_label: Reader[object], value: object) -> CostTable:
    costs: dict[tuple[object, object], float] = {}

    def add(entry: object) -> None:
        if type(entry) is not list or len(entry) != 3:
            raise expected("[actual, predicted, cost]", entry)
        pair = read_label(entry[0]), None if entry[1] is None else read_label(entry[1])
        if pair in costs:
            raise FormatError(f"the cost of {short_repr(pair)} is given twice")
        costs[pair] = values.finite(entry[2])

    each(add, value)
    return costs


def _nodes(label: Reader[object], schema: Schema | None, value: object) -> Tree[Any]:
    """The tree of the node table. Each distinct node, and part of one, is read once and shared."""
    check_limit("nodes", len(array(value)), FormatError)
    times = time_columns(schema)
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
            if feature in times and isinstance(test, Threshold):
                test = _on_times(test, times[feature])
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


def _on_times(test: Threshold, kind: TimeType) -> Threshold:
    place = place_of(test.value) * (DAY if kind == "dates" else 1)
    try:
        return Threshold(stored_time(place, kind), test.missing)
    except TreeError as error:
        raise values.fault(".test.value", error) from None


def _child(value: object) -> int | None:
    return None if value is None else values.integer(value)


def _category(value: object) -> Category:
    if isinstance(value, list):
        raise expected("a string, a number, true, false or null", value)
    return value if value is None or isinstance(value, str | bool) else values.exact(value)


_THRESHOLD: dict[str, Reader[Any]] = {"value": values.finite, "missing": _child}
_CATEGORIES: dict[str, Reader[Any]] = {
    "groups": partial(each, partial(each, _category)),
    "otherwise": _child,
}
_COLUMN: dict[str, Reader[Any]] = {
    "type": partial(choice, COLUMN_TYPES),
    "gaps": values.boolean,
    "order": partial(each, _category),
    "date_order": partial(choice, DATE_ORDERS),
    "unit": values.text,
}
_FILE: dict[str, Reader[Any]] = {
    **dict.fromkeys(("encoding", "separator"), values.text),
    **dict.fromkeys(("quotes", "header", "keep_case"), values.boolean),
    "label_place": values.integer,
    "decimal": partial(choice, (".", ",")),
    "missing": partial(each, values.text),
}
