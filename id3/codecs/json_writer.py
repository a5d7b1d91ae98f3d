"""A tree as canonical JSON. docs/format.md specifies the document."""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

from id3.codecs.json_values import FORMAT, VERSION, check_spelt, written
from id3.codecs.labels import LABEL_TYPES, storable
from id3.codecs.limits import check_limit, check_size
from id3.errors import ExportError
from id3.tree.nodes import Split, Tree, walk
from id3.tree.records import memoised
from id3.tree.routing import Categories, Test, Threshold
from id3.tree.schema import Schema
from id3.tree.values import L


def to_json(tree: Tree[L]) -> str:
    """A tree as canonical JSON, one node a line. Enum labels are stored by member name.

    >>> print(to_json(weather).splitlines()[-3])
        {"label": "yes", "counts": [["yes", 2]]}
    """
    check_size(tree, ExportError)
    return _document(storable(tree))


def _document(tree: Tree[Any]) -> str:
    """The document of a tree whose labels are of one built-in type."""
    pieces = [
        f'{{\n  "format": "{FORMAT}",\n  "version": {VERSION},\n'
        f'  "label_type": "{LABEL_TYPES[type(tree.label)]}",\n'
        f'  "schema": {_schema(tree.schema)},\n  "nodes": [\n',
        *_nodes(tree),
    ]
    pieces[-1] = "}\n  ]\n}\n"
    check_limit("bytes", sum(map(len, pieces)), ExportError)  # before shared pieces are copied
    document = "".join(pieces)
    if not document.isascii():
        check_limit("bytes", len(document.encode()), ExportError)
    check_spelt(re.findall('{"number": "(.*?)"', document), ExportError)
    return document


def _schema(schema: Schema | None) -> str:
    if schema is None:
        return "null"
    features = ",".join(
        f'\n      {{"name": {written(name)}, "kind": "{kind}"}}'
        for name, kind in zip(schema.names, schema.kinds, strict=True)
    )
    return f'{{\n    "label": {written(schema.label)},\n    "features": [{features}\n    ]\n  }}'


def _nodes(tree: Tree[Any]) -> Iterator[str]:
    """The pieces of every node's line. A part that nodes share is written once."""
    label = cache(written)  # labels are of one type, so `1` cannot meet `True`
    feature = cache(lambda name: f'    {{"feature": {written(name)}, "test": ')
    test = memoised(_test)

    @memoised
    def counts(weights: Mapping[Any, float]) -> str:
        pairs = [f"[{label(name)}, {written(weight)}]" for name, weight in weights.items()]
        return f', "counts": [{", ".join(pairs)}]'

    for node in walk(tree):
        if type(node) is Split:
            yield feature(node.feature)
            yield test(node.test)
            yield ', "label": '
        else:
            yield '    {"label": '
        yield label(node.label)
        yield counts(node.counts)
        yield "},\n"


def _test(test: Test) -> str:
    if isinstance(test, Threshold):
        missing = written(test.missing)
        return f'{{"kind": "threshold", "value": {test.value!r}, "missing": {missing}}}'
    if isinstance(test, Categories):
        groups = ", ".join([f"[{', '.join(map(written, group))}]" for group in test.groups])
        otherwise = written(test.otherwise)
        return f'{{"kind": "categories", "groups": [{groups}], "otherwise": {otherwise}}}'
    return '{"kind": "is_missing"}'
