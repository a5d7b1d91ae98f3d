"""The two kinds of node, `Leaf` and `Split`."""

# mypy objects to the covariant parameter of `__attrs_init__`, which attrs adds for our use only.
# mypy: disable-error-code="misc"

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, Generic, Self, TypeAlias, TypeVar, final

import attrs

from id3.errors import DataError, TreeError
from id3.tree.counts import NO_COUNTS, check_labels, checked_counts, majority, summed
from id3.tree.routing import Test
from id3.tree.schema import Schema, as_tuple, check_cost_labels
from id3.tree.text import overview, source
from id3.tree.values import L, normalise_label
from id3.wording import short_repr

L_co = TypeVar("L_co", covariant=True)
T = TypeVar("T")

_MOST_NODES = 50_000_000
_VAST = f"<a tree of over {_MOST_NODES:,} nodes>"


class _TreeValue:
    """What makes a tree a value, at any depth."""

    __slots__ = ("_least_nodes", "_memo")  # see `cached` and `is_vast`

    def __eq__(self: Any, other: object) -> bool:
        if not isinstance(other, Leaf | Split):
            return NotImplemented
        return self is other or (
            self.schema == other.schema and all(map(tuple.__eq__, _facts(self), _facts(other)))
        )

    def __hash__(self: Any) -> int:
        return cached(self, _hash)

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __reduce__(self: Any) -> tuple[Any, ...]:
        from id3.tree.records import reduced  # which builds nodes, so it imports this module

        return reduced(self)

    def __repr__(self: Any) -> str:
        return _VAST if is_vast(self) else source(self)

    def __str__(self: Any) -> str:
        return _VAST if is_vast(self) else overview(self)


@final
@attrs.frozen(init=False, eq=False, repr=False, getstate_setstate=False, weakref_slot=False)
class Leaf(_TreeValue, Generic[L_co]):
    """A node that answers with `label`. `counts` holds the training weight of each label.

    >>> Leaf("yes", counts={"yes": 3, "no": 1}).counts
    {'no': 1, 'yes': 3}
    """

    label: L_co
    counts: Mapping[L_co, float] = attrs.field(default=NO_COUNTS, kw_only=True)
    schema: Schema | None = attrs.field(default=None, kw_only=True)

    def __init__(
        self, label: L_co, *, counts: Mapping[Any, float] = NO_COUNTS, schema: Schema | None = None
    ) -> None:
        label, counts = _checked_label(label), checked_counts(counts)
        check_labels([label, *counts])
        self.__attrs_init__(label, counts=counts, schema=schema)
        _check_schema(self)


@final
@attrs.frozen(init=False, eq=False, repr=False, getstate_setstate=False, weakref_slot=False)
class Split(_TreeValue, Generic[L_co]):
    """A node whose `test` of `feature` names one of its `children`.

    Where the test names none, the split answers with its own `label` and `counts`. By default
    the counts are the sum of the children's, if all have some. The label is then the heaviest,
    and without counts the commonest among the children.
    """

    feature: str
    test: Test
    children: "tuple[Leaf[L_co] | Split[L_co], ...]"
    label: L_co = attrs.field(kw_only=True)
    counts: Mapping[L_co, float] = attrs.field(default=NO_COUNTS, kw_only=True)
    schema: Schema | None = attrs.field(default=None, kw_only=True)

    def __init__(
        self,
        feature: str,
        test: Test,
        children: "Iterable[Leaf[L_co] | Split[L_co]]",
        *,
        label: L_co | None = None,
        counts: Mapping[Any, float] | None = None,
        schema: Schema | None = None,
    ) -> None:
        children = as_tuple(children, "a split's children")
        _check_shape(feature, test, children)
        labels = [child.label for child in children]
        check_labels(labels)
        if counts is None:
            parts = [child.counts for child in children]
            counts = summed(parts) if all(parts) else NO_COUNTS
        counts = checked_counts(counts)
        if label is None:
            label = majority(counts or checked_counts(Counter(labels)))
        label = _checked_label(label)
        check_labels([labels[0], label, *counts])
        feature = str.__str__(feature)
        self.__attrs_init__(feature, test, children, label=label, counts=counts, schema=schema)
        nodes = 1 + sum([getattr(child, "_least_nodes", 1) for child in children])
        object.__setattr__(self, "_least_nodes", min(nodes, _MOST_NODES + 1))
        _check_schema(self)


Tree: TypeAlias = Leaf[L] | Split[L]


def walk(tree: Tree[L]) -> Iterator[Tree[L]]:
    """Every node, each before its children.

    >>> [node.label for node in walk(Leaf("yes"))]
    ['yes']
    """
    check_tree(tree)
    stack = [tree]
    while stack:
        node = stack.pop()
        yield node
        if isinstance(node, Split):
            stack += node.children[::-1]


def check_tree(given: object) -> None:
    """Refuse anything but a tree whose nodes can all be visited."""
    if not isinstance(given, Leaf | Split):
        raise not_a_tree(given)
    if is_vast(given):
        raise TreeError(
            f"this tree has over {_MOST_NODES:,} nodes, as a child that several splits share "
            "counts once for each path to it; share fewer levels"
        )


def is_vast(tree: Tree[Any]) -> bool:
    """Whether shared children make a few objects stand for more nodes than can be visited.

    Only the checked constructor counts nodes, as no other builds on a tree twice.
    """
    return getattr(tree, "_least_nodes", 1) > _MOST_NODES


def not_a_tree(given: object) -> TreeError:
    """The error for something else in the place of a tree."""
    hint = "; pass its `tree_`" if hasattr(given, "tree_") else ""
    return TreeError(f"expected a tree (a Leaf or a Split), but got {short_repr(given)}{hint}")


def cached(tree: Tree[L], derive: Callable[[Tree[L]], T]) -> T:
    """`derive(tree)`, kept for as long as the tree lives. `derive` is a pure, top-level function.

    Threads that race here compute equal results, and either one may be kept.
    """
    memo: dict[object, T] = getattr(tree, "_memo", {})
    if derive not in memo:
        memo = {**memo, derive: derive(tree)}
        object.__setattr__(tree, "_memo", memo)
    return memo[derive]


def unchecked_leaf(label: L, counts: Mapping[L, float], schema: Schema | None) -> Leaf[L]:
    """A leaf from parts that are already in their stored form, built without checks."""
    leaf: Leaf[L] = object.__new__(Leaf)
    leaf.__attrs_init__(label, counts=counts, schema=schema)
    return leaf


def unchecked_split(
    feature: str,
    test: Test,
    children: tuple[Tree[L], ...],
    label: L,
    counts: Mapping[L, float],
    schema: Schema | None,
) -> Split[L]:
    """A split from parts that are already in their stored form, built without checks."""
    split: Split[L] = object.__new__(Split)
    split.__attrs_init__(feature, test, children, label=label, counts=counts, schema=schema)
    return split


def _facts(tree: Tree[L]) -> Iterator[tuple[object, ...]]:
    """What equality sees of each node. A test fixes its number of children, and so the shape."""
    for node in walk(tree):
        if isinstance(node, Split):
            yield node.label, node.counts, node.feature, node.test
        else:
            yield node.label, node.counts


def _hash(tree: Tree[L]) -> int:
    return hash((tree.schema, *map(hash, _facts(tree))))


def _checked_label(label: object) -> Any:
    try:
        return normalise_label(label)
    except DataError as error:
        raise TreeError(f"in a node, {error}") from None


def _check_shape(feature: object, test: object, children: tuple[object, ...]) -> None:
    if not isinstance(feature, str):
        raise TreeError(f"a split's feature must be a column's name, but got {short_repr(feature)}")
    if not isinstance(test, Test):
        raise TreeError(
            f"a test is a Categories, Threshold or IsMissing, but got {short_repr(test)}"
        )
    if len(children) != test.arity:
        raise TreeError(
            f"the test of {short_repr(feature)} needs {test.arity} children, but got "
            f"{len(children)}"
        )
    for child in children:
        if not isinstance(child, Leaf | Split):
            raise not_a_tree(child)


def _check_schema(tree: Tree[L]) -> None:
    """A schema names every feature below it. Subtrees with that schema are checked already."""
    schema = tree.schema
    if schema is None:
        return
    if not isinstance(schema, Schema):
        raise TreeError(f"`schema` must be a Schema or None, but got {short_repr(schema)}")
    check_cost_labels(schema, tree.label)
    stack, seen = [tree], set()
    while stack:
        node = stack.pop()
        if isinstance(node, Split) and id(node) not in seen:
            seen.add(id(node))
            if node.feature not in schema._positions:
                raise TreeError(f"a split tests {short_repr(node.feature)}, which the schema lacks")
            stack += [child for child in node.children if child.schema is not schema]
