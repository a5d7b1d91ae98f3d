"""What a tree knows of each column, for file reading, proofs and exports alike."""

import re
from collections import defaultdict
from collections.abc import Mapping
from datetime import date
from functools import partial
from typing import Any, TypeAlias

import attrs

from id3.errors import DataTypeError
from id3.tree.nodes import Tree, cached, check_tree
from id3.tree.routing import Categories, Test, Threshold, tested_type
from id3.tree.schema import NO_INFO, ColumnInfo, column_info
from id3.tree.times import TIME_TYPES, iso_text, microseconds, time_type
from id3.tree.traverse import tests_of
from id3.tree.values import Cell, Value, ValueType, limit_of, value_type, widest_type
from id3.wording import short_repr

_BOOL_WORDS = {"true", "false"}
_ISO_DATE = partial(re.match, r"\d{4}-\d\d-\d\d($| \d\d:\d\d:\d\d)")


@attrs.frozen
class Domain:
    """One feature, as the schema and the tests have it."""

    name: str
    types: frozenset[ValueType] = frozenset()  # several only in hand-built or joined trees
    categories: tuple[Value, ...] = ()  # those that some test names, in order
    names_missing: bool = False  # whether the missing cell is one of the categories too
    thresholds: tuple[float, ...] = ()  # in order, as `limit_of` gives them
    numeric: bool = False  # then any number or time is an ordinary value, and not an unseen one
    tested: bool = False
    info: ColumnInfo = NO_INFO

    @property
    def type(self) -> ValueType | None:
        """The type that suits every test, or None where nothing tells."""
        if len(self.types) <= 1:
            return next(iter(self.types), None)
        if len(widest := set(map(widest_type, self.types))) == 1:
            return widest.pop()
        samples = {value_type(value): f" ({short_repr(value)})" for value in self.categories}
        uses = (f"as {each}{samples.get(each, '')}" for each in sorted(self.types, reverse=True))
        raise DataTypeError(
            f"column {short_repr(self.name)} is tested {' and '.join(uses)}, so no value suits "
            "every test; give the column one type"
        )

    @property
    def spells_bools(self) -> bool:
        """Whether the categories are the words true and false, which other readers make bools."""
        return self.types == {"text"} and {str(c).lower() for c in self.categories} <= _BOOL_WORDS

    def spelt(self, cell: Cell) -> Cell:
        """A cell as it is; but a bool or a date as text, where the categories are such texts."""
        if isinstance(cell, date) and self.types == {"text"}:
            iso = all(_ISO_DATE(str(each)) for each in (self.categories[0], self.categories[-1]))
            return iso_text(microseconds(cell), time_type(cell)) if iso else cell
        if type(cell) is not bool or not self.spells_bools:
            return cell
        word = str(cell).lower()
        return next((each for each in self.categories if str(each).lower() == word), word)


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
    infos: defaultdict[str, set[ColumnInfo]] = defaultdict(set)
    for tree in trees:
        own = tests_of(tree)
        for name in own if tree.schema is None else tree.schema.names:
            tests[name] += own.get(name, ())
            infos[name].add(column_info(tree.schema, name))
        if tree.schema is not None:
            kinds = zip(tree.schema.names, tree.schema.kinds, strict=True)
            numeric.update(name for name, kind in kinds if kind == "numeric")
    return {
        name: _domain(name, each, name in numeric, _agreed(infos[name]))
        for name, each in tests.items()
    }


def _agreed(infos: set[ColumnInfo]) -> ColumnInfo:
    """What several schemas all say of a column."""
    if len(infos) == 1:
        return next(iter(infos))
    said = {name: {getattr(info, name) for info in infos} for name in attrs.fields_dict(ColumnInfo)}
    return ColumnInfo(**{name: each.pop() for name, each in said.items() if len(each) == 1})


def _domain(name: str, tests: list[Test], numeric: bool, info: ColumnInfo) -> Domain:
    thresholds = {limit_of(test.value) for test in tests if isinstance(test, Threshold)}
    groups = (group for test in tests if isinstance(test, Categories) for group in test.groups)
    named = {cell for group in groups for cell in group}
    types = set(filter(None, map(tested_type, tests)))
    if numeric and types <= {"bools"}:  # only the schema tells
        types.add(next((each for each in TIME_TYPES if each == info.type), "numbers"))
    present = (cell for cell in named if cell is not None)
    return Domain(
        name=name,
        types=frozenset(types),
        categories=tuple(sorted(present, key=lambda value: (type(value) is str, value))),
        names_missing=None in named,
        thresholds=tuple(sorted(thresholds)),
        numeric=bool(thresholds) or (numeric and "text" not in types),
        tested=bool(tests),
        info=info,
    )
