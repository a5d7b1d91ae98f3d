"""What trees know of each feature: its type, its categories and its thresholds."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any, TypeAlias

import attrs

from id3.errors import DataTypeError
from id3.reason.cells import ANYTHING, Cells
from id3.tree.nodes import Tree, check_tree, remembered
from id3.tree.routing import Categories, Test, Threshold
from id3.tree.traverse import tests_of
from id3.tree.values import Value, brief, family


@attrs.frozen
class Domain:
    """One feature. `family` is "text", "numbers" or "bools", or None where nothing tells."""

    family: object
    known: tuple[Value, ...]  # the categories that some test names, in order
    cuts: tuple[float, ...]  # the thresholds, in order
    numeric: bool  # then any number is an ordinary value, and not an unseen category
    tested: bool

    @property
    def cells(self) -> Cells:
        """Every cell that the feature can have."""
        return _BOOLS if self.family == "bools" else ANYTHING


Domains: TypeAlias = Mapping[str, Domain]

_BOOLS = Cells((False, True), missing=True)


def domains_of(tree: Tree[Any]) -> Domains:
    """The features of a tree: those of its schema, or else those that it tests."""
    check_tree(tree)
    return remembered(tree, joint_domains)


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
    cuts = [test.value for test in tests if isinstance(test, Threshold)]
    groups = (group for test in tests if isinstance(test, Categories) for group in test.groups)
    named = [value for group in groups for value in group if value is not None]
    samples = {family(value): value for value in (*named, *cuts)}
    if "text" in samples and len(samples) > 1:
        text = samples.pop("text")
        raise DataTypeError(
            f"column {brief(name)} is tested as text ({brief(text)}) in one place and as "
            f"{next(iter(samples))} ({brief(next(iter(samples.values())))}) in another, so no "
            "value suits both; give the column one type"
        )
    families = {*samples, "numbers"} if numeric and "text" not in samples else {*samples}
    kind = "numbers" if "numbers" in families else next(iter(families), None)  # True is then 1
    numeric = kind == "numbers" and (numeric or bool(cuts))
    return Domain(kind, tuple(sorted(set(named))), tuple(sorted(set(cuts))), numeric, bool(tests))
