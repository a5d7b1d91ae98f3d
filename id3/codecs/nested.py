"""Trees to and from the nested dicts of ID3 tutorials: `{feature: {value: subtree or label}}`."""

from collections.abc import Collection, Iterable, Mapping
from enum import Enum
from functools import partial
from typing import Any

import attrs

from id3.codecs.limits import check_limit, check_size
from id3.errors import ExportError, FormatError, TreeError
from id3.recursion import Recursion, run
from id3.tree.nodes import Leaf, Split, Tree
from id3.tree.predict import is_known
from id3.tree.records import memoised
from id3.tree.routing import Categories
from id3.tree.schema import Schema, as_tuple, column_info
from id3.tree.traverse import fold
from id3.tree.values import L, cell_order
from id3.wording import short_repr

_MOST_STEPS = 6  # of a path in a message


def to_dict(tree: Tree[L]) -> Any:
    """A tree with one category a child as nested dicts, without its counts. A leaf is its label.

    >>> to_dict(weather)["outlook"]["sunny"]
    {'humidity': {'high': 'no', 'normal': 'yes'}}
    """
    check_size(tree, ExportError)
    return fold(tree, lambda leaf: leaf.label, partial(_as_dict, tree.schema))


def _as_dict(schema: Schema | None, split: Split[L], children: tuple[Any, ...]) -> Any:
    test, column = split.test, column_info(schema, split.feature)
    if column.type == "flags" and not isinstance(test, Categories):
        ways = {cell: test.route(cell) for cell in (0, 1, None) if is_known(cell, test, column)}
        return {split.feature: {cell: children[at] for cell, at in ways.items() if at is not None}}
    if not isinstance(test, Categories):
        problem = f"has the test {test!r}"
    elif test.otherwise is not None:
        problem = "has a child for all other values"
    elif any(len(group) > 1 for group in test.groups):
        problem = "groups several categories"
    else:
        return {
            split.feature: {v: child for (v,), child in zip(test.groups, children, strict=True)}
        }
    raise ExportError(
        f"a nested dict holds one category a child, but a split on {short_repr(split.feature)} "
        f'{problem}; use to_json, or fit with kinds="categorical" and the default config'
    )


def from_dict(nested: object, names: Iterable[str] | Schema | None = None) -> Tree[Any]:
    """The tree of nested dicts, in which the key None is "missing". It has no counts.

    `names` are the columns in order. The last is taken as the label's, unless the tree tests it;
    a `Schema` in their place says which is which. Without either, rows are read by name only.

    >>> from_dict({"windy": {True: "no", False: "yes"}}, ["outlook", "windy", "play"]).schema
    Schema(names=('outlook', 'windy'), kinds=('categorical', 'categorical'), label='play')
    """
    forks: dict[int, _DictSplit] = {}
    if isinstance(nested, Mapping):
        run(_survey(nested, _DictPath(), forks, set()))
    schema = _schema(names, {fork.feature for fork in forks.values()})
    return _built(nested, forks, schema)


@attrs.frozen(eq=False, repr=False)
class _DictPath:
    """Where a subtree is: under `[feature][value]` of its parent. The root has no parent."""

    parent: "_DictPath | None" = None
    feature: object = None
    value: object = None
    depth: int = 0

    def below(self, feature: str, value: object) -> "_DictPath":
        return _DictPath(self, feature, value, self.depth + 1)

    def fault(self, problem: object) -> FormatError:
        place, path = self, ""
        while place.parent and self.depth - place.depth < _MOST_STEPS:
            place, path = (
                place.parent,
                f"[{short_repr(place.feature)}][{short_repr(place.value)}]{path}",
            )
        return FormatError(f"nested{'...' if place.parent else ''}{path}: {problem}")


@attrs.frozen(eq=False, repr=False)
class _DictSplit:
    """A dict that has the shape of a split, and the size of the tree that it unfolds to."""

    source: object  # kept alive, as it is known by its id
    place: _DictPath
    feature: str
    branches: dict[Any, Any]
    nodes: int
    height: int


def _survey(
    nested: Mapping[Any, Any], place: _DictPath, forks: dict[int, _DictSplit], begun: set[int]
) -> Recursion[_DictSplit]:
    """Add this dict and those below it to `forks`, each once however often it is used."""
    if id(nested) in begun:
        raise place.fault("this dict is inside itself, so the tree would never end")
    begun.add(id(nested))
    check_limit("levels of depth", place.depth + 1, FormatError)
    feature, branches = _opened(nested, place)
    nodes, height = 1 + len(branches), 1
    for value, child in branches.items():
        if isinstance(child, Mapping):
            fork = forks.get(id(child))
            fork = fork or (yield _survey(child, place.below(feature, value), forks, begun))
            nodes, height = nodes + fork.nodes - 1, max(height, fork.height + 1)
    check_limit("nodes", nodes, FormatError)
    check_limit("levels of depth", height, FormatError)
    forks[id(nested)] = _DictSplit(nested, place, feature, branches, nodes, height)
    return forks[id(nested)]


def _opened(nested: Mapping[Any, Any], place: _DictPath) -> tuple[str, dict[Any, Any]]:
    """The feature and the branches of `{feature: {value: subtree, ...}}`."""
    if len(nested) != 1:
        raise place.fault(f"a split has one key, its feature's name, but this has {len(nested)}")
    [(feature, branches)] = nested.items()
    if not isinstance(feature, str):
        raise place.fault(f"a feature's name must be text, but got {_kind(feature)}")
    if not isinstance(branches, Mapping) or not branches:
        raise place.fault(f"{short_repr(feature)} must lead to a dict from its values to subtrees")
    for value in branches:
        if _is_container(value):
            raise place.fault(f"a category must be one value, but got {_kind(value)}")
    return feature, dict(branches)


def _schema(names: Iterable[str] | Schema | None, tested: set[str]) -> Schema | None:
    if names is None or isinstance(names, Schema):
        return names
    columns = as_tuple(names, "names")
    if columns and isinstance(columns[-1], str) and columns[-1] not in tested:
        return Schema(columns[:-1], ["categorical"] * (len(columns) - 1), columns[-1])
    return Schema(columns, ["categorical"] * len(columns))


def _built(nested: object, forks: dict[int, _DictSplit], schema: Schema | None) -> Tree[Any]:
    """The tree of surveyed dicts, which come children first. Repeated parts are built once."""
    splits: dict[int, Tree[Any]] = {}
    leaf = memoised(lambda label: _leaf(label, schema), key=_identity)
    ordered_test = memoised(_ordered_test, key=lambda values: tuple(map(_identity, values)))
    for key, fork in forks.items():
        children = []
        for value, child in fork.branches.items():
            try:
                children.append(splits.get(id(child)) or leaf(child))
            except TreeError as error:
                raise fork.place.below(fork.feature, value).fault(error) from None
        try:
            test, order = ordered_test(list(fork.branches))
            splits[key] = Split(fork.feature, test, [children[at] for at in order], schema=schema)
        except TreeError as error:
            raise fork.place.fault(error) from None
    try:
        return splits.get(id(nested)) or leaf(nested)
    except TreeError as error:
        raise _DictPath().fault(error) from None


def _identity(value: object) -> object:
    """A key that any value has, and that `1` and `True` do not share."""
    return value if type(value) is str else id(value)


def _leaf(label: object, schema: Schema | None) -> Leaf[Any]:
    if _is_container(label):
        raise TreeError(f"a subtree is a dict or a label, but got {_kind(label)}")
    return Leaf(label, schema=schema)


def _ordered_test(values: list[object]) -> tuple[Categories, list[int]]:
    """The test with a child for each value, in the order of `fit`, and where each value was."""
    groups = Categories([value] for value in values).groups
    order = sorted(range(len(groups)), key=lambda at: cell_order(groups[at][0]))
    return Categories(groups[at] for at in order), order


def _is_container(value: object) -> bool:
    """Whether a value holds others, so that even its repr, for a message, could be endless."""
    return isinstance(value, Collection) and not isinstance(value, str | Enum)


def _kind(value: object) -> str:
    return f"a value of type {type(value).__name__}"
