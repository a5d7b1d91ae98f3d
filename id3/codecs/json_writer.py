"""A tree as canonical JSON. docs/format.md specifies the document."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

import attrs

from id3.codecs.json_values import FORMAT, VERSION, check_spelt, written
from id3.codecs.labels import LABEL_TYPES, storable
from id3.codecs.limits import check_limit, check_size
from id3.errors import ExportError
from id3.tree.nodes import Split, Tree, walk
from id3.tree.records import memoised, stored_schema
from id3.tree.routing import Categories, Test, Threshold
from id3.tree.schema import ColumnInfo, FileInfo, Schema, time_columns
from id3.tree.times import DAY, TimeType
from id3.tree.values import L, ValueType, limit_of, value_type, widest_type
from id3.wording import short_repr

_FILE_DEFAULTS = attrs.asdict(FileInfo(), recurse=False)


def to_json(tree: Tree[L]) -> str:
    """A tree as canonical JSON, one node a line. Enum labels are stored by member name.

    >>> print(to_json(weather).splitlines()[-3])
        {"label": "yes", "counts": [["yes", 2]]}
    """
    check_size(tree, ExportError)
    return _document(storable(tree))


def _document(tree: Tree[Any]) -> str:
    """The document of a tree whose labels are of one built-in type."""
    nodes = list(walk(tree))
    schema = _typed_schema(tree.schema, [node for node in nodes if type(node) is Split])
    pieces = [
        f'{{\n  "format": "{FORMAT}",\n  "version": {VERSION},\n'
        f'  "label_type": "{LABEL_TYPES[type(tree.label)]}",\n'
        f'  "schema": {_schema(schema)},\n  "nodes": [\n',
        *_nodes(nodes, schema),
    ]
    pieces[-1] = "}\n  ]\n}\n"
    check_limit("bytes", sum(map(len, pieces)), ExportError)  # before shared pieces are copied
    document = "".join(pieces)
    if not document.isascii():
        check_limit("bytes", len(document.encode()), ExportError)
    if spelt := re.findall('{"number": "(.*?)"', document):
        check_spelt(spelt, ExportError)
    return document


def _typed_schema(schema: Schema | None, splits: list[Split[Any]]) -> Schema | None:
    """The schema to store. Thresholds are stored as numbers, so it must say which are times."""
    thresholds = [(s.feature, s.test.value) for s in splits if type(s.test) is Threshold]
    times = time_columns(schema).keys() | {name for name, at in thresholds if type(at) is not float}
    types: defaultdict[str, set[ValueType]] = defaultdict(set)
    for name, bound in thresholds:
        if name in times:
            types[name].add(value_type(bound))
    if types:
        if schema is None:
            raise ExportError(
                f"JSON needs a schema to say that {short_repr(min(types))} holds dates; give the "
                "tree one, or use to_pickle"
            )
        retyped = {
            name: attrs.evolve(schema.columns[name], type=_one_type(name, found))
            for name, found in types.items()
        }
        schema = attrs.evolve(schema, columns={**schema.columns, **retyped})
    return stored_schema(schema, {split.feature for split in splits})


def _one_type(name: str, types: set[ValueType]) -> ValueType:
    widest = types if len(types) == 1 else set(map(widest_type, types))
    if len(widest) > 1:
        raise ExportError(
            f"a column has one type in JSON, but {short_repr(name)} has thresholds on "
            f"{' and on '.join(sorted(types))}; make them agree"
        )
    return next(iter(widest))


def _schema(schema: Schema | None) -> str:
    if schema is None:
        return "null"
    column = memoised(_column)
    features = ",".join(
        f'\n      {{"name": {written(name)}, "kind": "{kind}"{column(info)}}}'
        for (name, info), kind in zip(schema.columns.items(), schema.kinds, strict=True)
    )
    lines = [f'"label": {written(schema.label)}', f'"features": [{features}\n    ]']
    if schema.file:
        lines.append(f'"file": {_file(schema.file)}')
    if schema.costs:
        lines.append(f'"costs": {_value([(*pair, cost) for pair, cost in schema.costs.items()])}')
    if schema.weight_scale != 1:
        lines.append(f'"weight_scale": {schema.weight_scale!r}')
    return "{\n    " + ",\n    ".join(lines) + "\n  }"


def _column(info: ColumnInfo) -> str:
    """What follows a feature's name and kind: all that is known of it."""
    return (
        (f', "type": "{info.type}"' if info.type else "")
        + ("" if info.gaps is None else f', "gaps": {written(info.gaps)}')
        + (f', "order": {_value(info.order)}' if info.order else "")
        + (f', "date_order": "{info.date_order}"' if info.date_order else "")
        + ("" if info.unit is None else f', "unit": {written(info.unit)}')
    )


def _file(file: FileInfo) -> str:
    """The fields that differ from their defaults."""
    members = [
        f'"{key}": {_value(value)}'
        for key, default in _FILE_DEFAULTS.items()
        if (value := getattr(file, key)) != default
    ]
    return f"{{{', '.join(members)}}}"


def _value(value: Any) -> str:
    is_array = isinstance(value, list | tuple)
    return f"[{', '.join(map(_value, value))}]" if is_array else written(value)


class _LabelTexts(dict[Any, str]):
    """The JSON of each label, written when first asked for. `1` cannot meet `True` in one tree."""

    def __missing__(self, label: Any) -> str:
        return self.setdefault(label, written(label))


def _nodes(nodes: list[Tree[Any]], schema: Schema | None) -> Iterator[str]:
    """The pieces of every node's line. A part that nodes share is written once."""
    label = _LabelTexts().__getitem__
    feature, test = memoised(_feature), memoised(_test)
    times = time_columns(schema)

    @memoised
    def counts(weights: Mapping[Any, float]) -> str:
        pairs = [f"[{label(name)}, {written(weight)}]" for name, weight in weights.items()]
        return f', "counts": [{", ".join(pairs)}]'

    for node in nodes:
        if type(node) is Split:
            yield feature(node.feature)
            yield (
                _test(node.test, times[node.feature]) if node.feature in times else test(node.test)
            )
            yield ', "label": '
        else:
            yield '    {"label": '
        yield label(node.label)
        yield counts(node.counts)
        yield "},\n"


def _feature(name: str) -> str:
    return f'    {{"feature": {written(name)}, "test": '


def _test(test: Test, time: TimeType | None = None) -> str:
    if isinstance(test, Threshold):
        missing, value = written(test.missing), test.value
        if time:
            value = int(limit_of(value)) // (DAY if time == "dates" else 1)
        return f'{{"kind": "threshold", "value": {value!r}, "missing": {missing}}}'
    if isinstance(test, Categories):
        groups = ", ".join([f"[{', '.join(map(written, group))}]" for group in test.groups])
        otherwise = written(test.otherwise)
        return f'{{"kind": "categories", "groups": [{groups}], "otherwise": {otherwise}}}'
    return '{"kind": "is_missing"}'
