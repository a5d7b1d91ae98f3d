"""A tree as flat records, one a node in pre-order, and those as built-in data for `pickle`.

Pickles name `id3.tree.records.restore`, so its path and every released version are permanent.
"""

from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from datetime import date
from itertools import chain, islice
from typing import Any, TypeAlias, TypeVar

import attrs

from id3.errors import FormatError, TreeError
from id3.tree.counts import check_labels, checked_counts
from id3.tree.nodes import Leaf, Split, Tree, unchecked_leaf, unchecked_split, walk
from id3.tree.routing import Categories, IsMissing, Test, Threshold
from id3.tree.schema import ColumnInfo, FileInfo, Schema, check_cost_labels
from id3.tree.times import FIRST_PLACE, LAST_PLACE, TimeType, microseconds, time_at, time_type
from id3.wording import short_repr

T = TypeVar("T")
R = TypeVar("R")

Question: TypeAlias = tuple[str, Test]  # what a split asks: its feature and its test
NodeRecord: TypeAlias = tuple[Any, Mapping[Any, float], Question | None]  # label, counts, question
Scalars: TypeAlias = Sequence[Any]  # scalars only

VERSION = 2


def assembled(records: Sequence[NodeRecord], schema: Schema | None) -> Tree[Any]:
    """The tree of records whose parts are checked already. Leaves of the same parts are shared."""
    leaves: dict[tuple[int, int], Leaf[Any]] = {}
    waiting: list[tuple[int, Question, int, list[Tree[Any]]]] = []  # splits that lack children
    for at, (label, counts, question) in enumerate(records):
        if question:
            waiting.append((at, question, question[1].arity, []))
            continue
        node: Tree[Any] | None = leaves.get(key := (id(label), id(counts)))
        if node is None:
            node = leaves[key] = unchecked_leaf(label, counts, schema)
        while waiting:
            parent, (feature, test), arity, children = waiting[-1]
            children.append(node)
            if len(children) < arity:
                break
            waiting.pop()
            label, counts, _ = records[parent]
            node = unchecked_split(feature, test, tuple(children), label, counts, schema)
        else:
            if at + 1 < len(records):
                raise TreeError(f"the tree ends at node {at}, so node {at + 1} has no parent")
            return node
    if not waiting:
        raise TreeError("a tree needs at least one node")
    parent, _, arity, children = waiting[-1]
    raise TreeError(f"node {parent} needs {arity} children, but has only {len(children)}")


def checked_feature(feature: object, schema: Schema | None) -> str:
    """A feature that a split under `schema` may test."""
    if type(feature) is not str:
        raise TreeError(f"a split's feature must be a column's name, but got {short_repr(feature)}")
    if schema is not None and feature not in schema.columns:
        raise TreeError(f"a split tests {short_repr(feature)}, which the schema lacks")
    return feature


def memoised(derive: Callable[[T], R], key: Callable[[T], object] = id) -> Callable[[T], R]:
    """`derive`, run once for each `key`. By default that is identity: keep the arguments alive."""
    results: dict[object, R] = {}

    def remembering(part: T) -> R:
        result = results.get(name := key(part))
        if result is None:
            result = results[name] = derive(part)
        return result

    return remembering


def reduced(tree: Tree[Any]) -> tuple[Any, ...]:
    """`restore` and its arguments for this tree. Equal trees of equal types give equal ones."""
    labels, counts, questions = _DistinctRows(), _DistinctRows(), _DistinctRows()
    label_index = memoised(lambda label: labels.index((label,)))
    counts_index: Callable[[Mapping[Any, float]], int] = memoised(
        lambda weights: counts.index(chain([len(weights)], *weights.items()))
    )
    question_index: Callable[[Split[Any]], int] = memoised(
        lambda split: questions.index((split.feature, *_flat_test(split.test))),
        key=lambda split: (split.feature, id(split.test)),
    )
    nodes: list[int | None] = []
    for node in walk(tree):
        question = question_index(node) if isinstance(node, Split) else None
        nodes += label_index(node.label), counts_index(node.counts), question
    schema = stored_schema(tree.schema, {row[0] for row in questions.rows()})
    columns = () if schema is None else (schema.label, *schema.names, *schema.kinds)
    tables = columns, labels.flat(), counts.flat(), questions.flat(), (*nodes,)
    return restore, (VERSION, *tables, *_flat_training(schema))


def stored_schema(schema: Schema | None, tested: Container[str]) -> Schema | None:
    """A schema without any text or value of the columns that are not `tested`."""
    if schema is None:
        return None
    hidden = {
        name: ColumnInfo(type=info.type, gaps=info.gaps)
        for name, info in schema.columns.items()
        if name not in tested and (info.order or info.unit or info.date_order)
    }
    return attrs.evolve(schema, columns={**schema.columns, **hidden}) if hidden else schema


def _flat_training(schema: Schema | None) -> tuple[Scalars, Scalars, Scalars]:
    """The tables of a schema's columns, its file, and its scale and costs."""
    if schema is None:
        return (), (), ()
    columns = chain.from_iterable(
        (info.type, info.gaps, info.date_order, info.unit, len(info.order), *info.order)
        for info in schema.columns.values()
    )
    file = schema.file
    costs = chain.from_iterable((*pair, cost) for pair, cost in schema.costs.items())
    return (
        (*columns,),
        () if file is None else (*(getattr(file, name) for name in _FILE_FIELDS), *file.missing),
        (schema.weight_scale, *costs),
    )


_FILE_FIELDS = "encoding", "separator", "quotes", "header", "label_place", "decimal", "keep_case"


class _DistinctRows:
    """Distinct rows of scalars, numbered as they first come. `1` and `True` are distinct."""

    def __init__(self) -> None:
        self._rows: dict[tuple[Scalars, Scalars], int] = {}

    def index(self, scalars: Iterable[object]) -> int:
        row = tuple(scalars)
        return self._rows.setdefault((row, tuple(map(type, row))), len(self._rows))

    def rows(self) -> Iterator[Scalars]:
        return (row for row, _ in self._rows)

    def flat(self) -> Scalars:
        return tuple(chain.from_iterable(self.rows()))


def _flat_test(test: Test) -> Scalars:
    if isinstance(test, Threshold):
        if isinstance(test.value, date):
            return time_type(test.value), microseconds(test.value), test.missing
        return "threshold", test.value, test.missing
    if isinstance(test, Categories):
        groups = chain.from_iterable((len(group), *group) for group in test.groups)
        return "categories", test.arity, *groups, test.otherwise
    return ("is_missing",)


def restore(version: int, *tables: Scalars) -> Tree[Any]:
    """The tree of a pickle, with everything checked. docs/format.md describes the tables."""
    check_version(version, VERSION)
    try:
        columns, labels, counts, questions, nodes, *training = tables
        schema = _restored_schema(columns, training, version)
        return _restored(schema, labels, counts, questions, nodes)
    except TreeError as error:
        raise FormatError(f"the pickled tree is damaged: {error}") from None
    except (KeyError, StopIteration, TypeError, ValueError):
        raise FormatError("the pickled tree is damaged: its tables do not fit together") from None


def check_version(version: object, newest: int) -> None:
    """Refuse a version of a stored form that this release cannot read."""
    if type(version) is not int or version < 1:
        raise FormatError(f"a version is a whole number, 1 or more, but got {short_repr(version)}")
    if version > newest:
        raise FormatError(
            f"this tree was stored by a newer release, in version {short_repr(version)} of the "
            f"format, and this release reads up to version {newest}; upgrade typed-id3"
        )


def stored_time(place: object, kind: TimeType) -> date:
    """The time at a place on the line, which must be just that of a time."""
    if type(place) is float and FIRST_PLACE <= place <= LAST_PLACE:
        time = time_at(place, kind)
        if microseconds(time) == place:
            return time
    unit = "days" if kind == "dates" else "microseconds"
    raise TreeError(f"a threshold on {kind} must be whole {unit}, within the years 1 to 9999")


def _restored_schema(flat: Scalars, training: Sequence[Scalars], version: int) -> Schema | None:
    if len(training) != (0 if version == 1 else 3) or (any(training) and not flat):
        raise ValueError
    if not flat:
        return None
    half = len(flat) // 2 + 1
    label, names, kinds = flat[0], flat[1:half], flat[half:]
    if version == 1:
        return Schema(names, kinds, label)
    infos, file, (scale, *costs) = training
    columns = dict(zip(names, _rows(infos, _take_info).values(), strict=True))
    table = {(a, b): cost for a, b, cost in zip(costs[0::3], costs[1::3], costs[2::3], strict=True)}
    return Schema(names, kinds, label, columns, _restored_file(file), table, scale)


def _restored_file(flat: Scalars) -> FileInfo | None:
    if not flat:
        return None
    options, markers = flat[: len(_FILE_FIELDS)], flat[len(_FILE_FIELDS) :]
    return FileInfo(**dict(zip(_FILE_FIELDS, options, strict=True)), missing=markers)


def _take_info(kind: Any, rest: Iterator[Any]) -> ColumnInfo:
    gaps, date_order, unit, levels = islice(rest, 4)
    if len(order := tuple(islice(rest, levels))) != levels:
        raise ValueError
    return ColumnInfo(type=kind, gaps=gaps, order=order, date_order=date_order, unit=unit)


def _restored(
    schema: Schema | None,
    flat_labels: Scalars,
    flat_counts: Scalars,
    flat_questions: Scalars,
    nodes: Scalars,
) -> Tree[Any]:
    checked = memoised(lambda label: Leaf(label).label, key=lambda label: (type(label), label))
    feature = memoised(lambda name: checked_feature(name, schema), key=lambda name: name)

    def take_counts(size: int, rest: Iterator[Any]) -> Mapping[Any, float]:
        return checked_counts({checked(next(rest)): next(rest) for _ in range(size)})

    labels = dict(enumerate(map(checked, flat_labels)))
    counts = _rows(flat_counts, take_counts)
    check_labels(chain(labels.values(), *counts.values()))
    questions = _rows(flat_questions, lambda name, rest: (feature(name), _take_test(rest)))
    records = [
        (labels[label], counts[weights], None if question is None else questions[question])
        for label, weights, question in zip(nodes[0::3], nodes[1::3], nodes[2::3], strict=True)
    ]
    tree = assembled(records, schema)
    check_cost_labels(schema, tree.label)
    return tree


def _rows(flat: Scalars, take: Callable[[Any, Iterator[Any]], T]) -> dict[int, T]:
    """The rows of a table by number. `take` gets a row's first scalar, and takes its others."""
    rest = iter(flat)
    return dict(enumerate([take(first, rest) for first in rest]))


def _take_test(rest: Iterator[Any]) -> Test:
    match next(rest):
        case "threshold":
            return Threshold(next(rest), next(rest))
        case "dates" | "timestamps" | "instants" as kind:
            return Threshold(stored_time(next(rest), kind), next(rest))
        case "categories":
            groups = [tuple(islice(rest, next(rest))) for _ in range(next(rest))]
            return Categories(groups, next(rest))
        case "is_missing":
            return IsMissing()
        case kind:
            raise TreeError(f"{short_repr(kind)} is not a kind of test")
