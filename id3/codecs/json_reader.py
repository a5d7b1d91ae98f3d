"""The tree of a document, read top-down. The rules of a well-formed node are its constructors'."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from id3.codecs import json_values as values
from id3.codecs.json_values import Fault, array, at, check_keys, each, expected, fields, packed
from id3.codecs.limits import check_limit, check_shape
from id3.errors import FormatError, ID3Error
from id3.tree.counts import checked_counts
from id3.tree.nodes import Tree
from id3.tree.records import Record, assembled, check_version, checked_feature, once_each
from id3.tree.routing import Categories, IsMissing, Test, Threshold
from id3.tree.schema import KINDS, Schema
from id3.tree.values import Cell, brief

_DOCUMENT = frozenset(["format", "version", "label_type", "schema", "nodes"])
_SCHEMA = frozenset(["label", "features"])
_FEATURE = frozenset(["name", "kind"])
_LEAF = frozenset(["label", "counts"])
_SPLIT = _LEAF | {"feature", "test"}
_TESTS = {
    "categories": frozenset(["kind", "groups", "otherwise"]),
    "threshold": frozenset(["kind", "value", "missing"]),
    "is_missing": frozenset(["kind"]),
}
_LABEL_READERS: dict[str, Callable[[object], object]] = {
    "text": values.text,
    "bool": values.boolean,
    "integer": values.integer,
    "float": values.floating,
}


def read_document(source: object) -> Tree[Any]:
    """The tree of a document's text or bytes, with built-in labels."""
    text = _decoded(source)
    check_limit("nodes", text.count('"counts":'), FormatError)  # a glance, before the long parse
    document = values.parsed(text)
    try:
        return _tree(document)
    except ID3Error as error:
        raise FormatError(f"${error}" if isinstance(error, Fault) else f"$: {error}") from None
    except RecursionError:
        raise FormatError("this is not a stored tree: it nests too deeply") from None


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
    document = fields(value)
    if document.get("format") != values.FORMAT:
        raise FormatError(
            f'this is not a stored tree, as it lacks "format": "{values.FORMAT}"; '
            "id3.from_dict reads a tree of nested dicts"
        )
    if "version" in document:  # first, as a newer version may have other keys
        at("version", _version, document["version"])
    check_keys(document, _DOCUMENT)
    label_type = at("label_type", partial(_choice, _LABEL_READERS), document["label_type"])
    schema = at("schema", _schema, document["schema"])
    return at("nodes", partial(_nodes, _LABEL_READERS[label_type], schema), document["nodes"])


def _version(value: object) -> None:
    check_version(values.integer(value), values.VERSION)


def _choice(choices: Any, value: object) -> Any:
    if type(value) is not str or value not in choices:
        raise expected(f"one of {list(choices)}", value)
    return value


def _schema(value: object) -> Schema | None:
    if value is None:
        return None
    check_keys(schema := fields(value), _SCHEMA)
    label = None if schema["label"] is None else at("label", values.text, schema["label"])
    features = at("features", _features, schema["features"])
    return Schema([name for name, _ in features], [kind for _, kind in features], label)


def _features(value: object) -> list[tuple[str, Any]]:
    check_limit("features", len(array(value)), FormatError)
    return each(_feature, value)


def _feature(value: object) -> tuple[str, Any]:
    check_keys(feature := fields(value), _FEATURE)
    name = at("name", values.text, feature["name"])
    return name, at("kind", partial(_choice, KINDS), feature["kind"])


def _nodes(
    read_label: Callable[[object], object], schema: Schema | None, value: object
) -> Tree[Any]:
    """The tree of the node table. Each distinct node, and part of one, is read once and shared."""
    check_limit("nodes", len(array(value)), FormatError)
    classes: dict[object, object] = {}

    def label(value: object) -> object:
        if (read := read_label(value)) not in classes:
            check_limit("classes", len(classes) + 1, FormatError)
        return classes.setdefault(read, read)

    counts = once_each(partial(_counts, label), key=packed)
    feature = once_each(lambda name: checked_feature(values.text(name), schema), key=packed)
    test = once_each(_test, key=packed)

    def record(value: object) -> Record:
        node = fields(value)
        question = None
        if "test" in node or "feature" in node:
            check_keys(node, _SPLIT)
            question = at("feature", feature, node["feature"]), at("test", test, node["test"])
        else:
            check_keys(node, _LEAF)
        return at("label", label, node["label"]), at("counts", counts, node["counts"]), question

    tree = assembled(each(once_each(record, key=packed), value), schema)
    check_shape(tree, FormatError)
    return tree


def _counts(label: Callable[[object], object], value: object) -> Mapping[Any, float]:
    weights: dict[object, float] = {}

    def add(pair: object) -> None:
        if type(pair) is not list or len(pair) != 2:
            raise expected("a pair, [label, weight]", pair)
        if (name := at(0, label, pair[0])) in weights:
            raise FormatError(f"the label {brief(name)} is counted twice")
        weights[name] = at(1, _weight, pair[1])

    each(add, value)
    return checked_counts(weights)


def _weight(value: object) -> float:
    if (weight := values.exact(value)) <= 0:
        raise expected("a weight above 0", weight)
    return weight


def _test(value: object) -> Test:
    test = fields(value)
    kind = at("kind", _test_kind, test.get("kind"))
    check_keys(test, _TESTS[kind])
    if kind == "threshold":
        threshold = at("value", values.finite, test["value"])
        return Threshold(threshold, at("missing", _child, test["missing"]))
    if kind == "categories":
        groups = at("groups", partial(each, partial(each, _category)), test["groups"])
        return Categories(groups, at("otherwise", _child, test["otherwise"]))
    return IsMissing()


_test_kind = partial(_choice, _TESTS)


def _child(value: object) -> int | None:
    return None if value is None else values.integer(value)


def _category(value: object) -> Cell:
    if isinstance(value, list):
        raise expected("a string, a number, true, false or null", value)
    return value if value is None or isinstance(value, str | bool) else values.exact(value)
