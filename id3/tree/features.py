"""What a tree knows of each column, for file reading, proofs and exports alike."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any, TypeAlias

import attrs

from id3.errors import DataTypeError
from id3.tree.nodes import Tree, cached, check_tree
from id3.tree.routing import Categories, Test, Threshold, tested_type
from id3.tree.traverse import tests_of
from id3.tree.values import Value, ValueType, value_type
from id3.wording import short_repr


@attrs.frozen
class Domain:
    """One feature, as the schema and the tests have it."""

    name: str
    types: frozenset[ValueType] = frozenset()  # several only in hand-built or joined trees
    categories: tuple[Value, ...] = ()  # those that some test names, in order
    names_missing: bool = False  # whether the missing cell is one of the categories too
    thresholds: tuple[float, ...] = ()  # in order
    numeric: bool = False  # then any number is an ordinary value, and not an unseen category
    tested: bool = False

    @property
    def type(self) -> ValueType | None:
        """The type that suits every test, or None where nothing tells. Among numbers, True is 1."""
        if len(self.types) <= 1:
            return next(iter(self.types), None)
        if self.types == {"bools", "numbers"}:
            return "numbers"
        samples = {value_type(value): value for value in (*self.thresholds, *self.categories)}
        uses = (f"as {each} ({short_repr(value)})" for each, value in sorted(samples.items())[::-1])
        raise DataTypeError(
            f"column {short_repr(self.name)} is tested {' and '.join(uses)}, so no value suits "
            "every test; give the column one type"
        )


Domains: TypeAlias = Mapping[str, Domain]


def domains_of(tree: Tree[Any]) -> Domains:
    """The features of a tree: those of its schema, or else those that it tests."""
    check_tree(tree)
    return cached(tree, joint_domains)


def tested_domains(tree: Tree[Any]) -> Domains:
    """The features that a tree tests."""
    return {name: domain for name, domain in domains_of(tree).items() if domain.tested}


def joint_domains(*trees: Tree[Any]) -> Domains:
    """The features of several trees that are to read the same rows."""
    tests: defaultdict[str, list[Test]] = defaultdict(list)
    numeric: set[str] = set()
    for tree in trees:
        own = tests_of(tree)
        for name in own if tree.schema is None else tree.schema.names:
            tests[name] += own.get(name, ())
        if tree.schema is not None:
            kinds = zip(tree.schema.names, tree.schema.kinds, strict=True)
            numeric.update(name for name, kind in kinds if kind == "numeric")
    return {name: _domain(name, each, name in numeric) for name, each in tests.items()}


def _domain(name: str, tests: list[Test], numeric: bool) -> Domain:
    thresholds = {test.value for test in tests if isinstance(test, Threshold)}
    groups = (group for test in tests if isinstance(test, Categories) for group in test.groups)
    named = {cell for group in groups for cell in group}
    types = set(filter(None, map(tested_type, tests)))
    if numeric and "text" not in types:
        types.add("numbers")
    present = (cell for cell in named if cell is not None)
    return Domain(
        name=name,
        types=frozenset(types),
        categories=tuple(sorted(present, key=lambda value: (type(value) is str, value))),
        names_missing=None in named,
        thresholds=tuple(sorted(thresholds)),
        numeric="numbers" in types and (numeric or bool(thresholds)),
        tested=bool(tests),
    )
