"""Giving a label to every row of a region, with few new nodes.

A region is the rows that pass a run of guards. The guards may stand above any node, or be left to
its children; going up the tree, each node takes whichever gives fewer nodes. The rows that fail a
guard go on to the node as it was, less the branches that none of them can reach.
"""

from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from operator import is_not
from typing import Any, NamedTuple, TypeAlias

import attrs

from id3.errors import OptionError
from id3.reason.cell_sets import CellSet, all_cells, cell_set, intersection
from id3.reason.constraints import label_of_type
from id3.reason.guards import Guard, Guards, guards_for
from id3.recursion import Recursion, run
from id3.tree.counts import NO_COUNTS
from id3.tree.features import Domains, domains_of
from id3.tree.nodes import Leaf, Split, Tree, unchecked_leaf, unchecked_split
from id3.tree.routing import (
    Categories,
    Test,
    Threshold,
    tested_type,
    unchecked_categories,
    ways_out,
)
from id3.tree.schema import Kind, Schema
from id3.tree.traverse import labels_of
from id3.tree.values import L
from id3.wording import short_repr

_MOST_ORDERS = 4  # of the guards that are tried
_MISSPELT = 0.85  # a new label that is this like a known one

_Rows: TypeAlias = Mapping[str, CellSet] | None  # the cells of the guards' features; None if none


class _Sized(NamedTuple):
    tree: Tree[Any]
    nodes: int


class _Edited(NamedTuple):
    """A subtree with the override, and as it is for the rows that first fail each guard, if any."""

    overridden: _Sized
    for_others: Sequence[_Sized | None]


def override(tree: Tree[L], label: L, *, where: Mapping[str, object]) -> Tree[L]:
    """A tree that gives `label` to every row that meets `where`, and answers others as before.

    `where` is as in `witness`. Those rows end in leaves without counts, which print as overrides,
    and which the pruners, `decide` and `recount` leave alone.

    >>> print(override(weather, "no", where={"outlook": "overcast", "windy": "TRUE"}))
    play  [no 5, yes 9]
    |-- outlook = overcast  [yes 4]
    |   |-- windy = TRUE -> no  [override]
    |   `-- windy != TRUE, or missing -> yes  [yes 4]
    ...
    """
    domains, answer = domains_of(tree), _checked_answer(tree, label)
    for guards in guards_for(where, domains):
        schema = tree.schema and _with_tested(tree.schema, guards)
        leaf = unchecked_leaf(answer, NO_COUNTS, schema)
        orders = (guards[at:] + guards[:at] for at in range(min(len(guards), _MOST_ORDERS) or 1))
        tried = (_overridden(tree, leaf, order, domains) for order in orders)
        tree = min(tried, key=lambda each: each.nodes).tree
        tree = tree if tree.schema is schema else attrs.evolve(tree, schema=schema)
    return tree


def _checked_answer(tree: Tree[L], label: object) -> Any:
    """The label, which may be a new one, such as "refer", unless it looks like a slip."""
    wanted, labels = label_of_type(tree, label), labels_of(tree)
    if wanted in labels:
        return labels[labels.index(wanted)]
    if type(wanted) is str:
        known = {str(each).strip().casefold(): each for each in labels}
        if close := get_close_matches(wanted.strip().casefold(), known, 1, _MISSPELT):
            raise OptionError(
                f"the tree has no label {short_repr(label)}; did you mean "
                f"{short_repr(known[close[0]])}?"
            )
    return wanted


def _with_tested(schema: Schema, guards: Guards) -> Schema:
    """A schema in which no column that a guard tests is still ignored, or of no known type."""
    kinds: dict[str, Kind] = dict(zip(schema.names, schema.kinds, strict=True))
    columns = dict(schema.columns)
    for name, test, _ in guards:
        is_cut = isinstance(test, Threshold)
        if kinds[name] == "ignore":
            kinds[name] = "numeric" if is_cut else "categorical"
        if is_cut and columns[name].type is None and tested_type(test) != "numbers":
            kinds[name] = "numeric"
            columns[name] = attrs.evolve(columns[name], type=tested_type(test))
    if (*kinds.values(),) == schema.kinds and columns == dict(schema.columns):
        return schema
    return attrs.evolve(schema, kinds=(*kinds.values(),), columns=columns)


def _overridden(tree: Tree[L], leaf: Leaf[L], guards: Guards, domains: Domains) -> _Sized:
    """The smallest tree that asks these guards in their order, and ends the region in `leaf`."""
    passing: _Rows = {guard.feature: all_cells(domains[guard.feature]) for guard in guards}
    features, failing = set(passing or ()), []
    for guard in guards:
        failing.append(_narrowed(passing, guard.feature, guard.cells(inside=False)))
        passing = _narrowed(passing, guard.feature, guard.cells(inside=True))

    def edit(node: Tree[L], groups: Sequence[_Rows]) -> Recursion[_Edited]:
        """`groups` are the rows here that pass all guards, and those that first fail each."""
        if isinstance(node, Leaf):
            as_it_is = _Sized(node, 1)
            others = [None if rows is None else as_it_is for rows in groups[1:]]
            done = groups[0] is None or (not node.counts and node.label == leaf.label)
            return _Edited(as_it_is if done else _guarded(node, leaf, guards, others), others)
        by_way = [groups] * (len(node.children) + (ways_out(node.test)[-1][1] is None))
        if node.feature in features:
            ways = (cell_set(condition) for condition, _ in ways_out(node.test))
            by_way = [[_narrowed(rows, node.feature, way) for rows in groups] for way in ways]
        below: list[_Edited] = []
        for child, reaching in zip(node.children, by_way, strict=False):
            below.append((yield edit(child, reaching)))
        stops = [rows is not None for rows in by_way[-1]] if len(by_way) > len(below) else None
        others = [
            _reachable(node, [each.for_others[at] for each in below], bool(stops and stops[at + 1]))
            for at in range(len(guards))
        ]
        options = [] if stops and stops[0] else [_over(node, [each.overridden for each in below])]
        if groups[0] is not None:
            options.append(_guarded(node, leaf, guards, others))
        return _Edited(min(options, key=lambda each: each.nodes), others)

    return run(edit(tree, [passing, *failing])).overridden


def _narrowed(rows: _Rows, feature: str, cells: CellSet) -> _Rows:
    both = None if rows is None else intersection(rows[feature], cells)
    return None if rows is None or both is None else {**rows, feature: both}


def _guarded(
    node: Tree[Any], leaf: Leaf[Any], guards: Sequence[Guard], others: Sequence[_Sized | None]
) -> _Sized:
    """The guards that some row fails, in the place of `node`, with `leaf` behind the last."""
    inner = _Sized(leaf, 1)
    for guard, other in zip(reversed(guards), reversed(others), strict=True):
        if other is not None:
            children = (other.tree, inner.tree) if guard.inside else (inner.tree, other.tree)
            split = unchecked_split(
                guard.feature, guard.test, children, node.label, node.counts, leaf.schema
            )
            inner = _Sized(split, 1 + inner.nodes + other.nodes)
    return inner


def _reachable(split: Split[Any], children: Sequence[_Sized | None], stops: bool) -> _Sized | None:
    """A split for rows that reach only some of its `children`, or that it answers if `stops`."""
    kept = {at: child for at, child in enumerate(children) if child is not None}
    test = split.test
    if not kept:
        return _as_leaf(split) if stops else None
    if len(kept) == 1 and not stops:
        return next(iter(kept.values()))
    if len(kept) < len(children) and isinstance(test, Categories):
        otherwise = [*kept].index(test.otherwise) if test.otherwise in kept else None
        if any(any(value is not None for value in test.groups[at]) for at in kept):
            fewer = unchecked_categories(tuple(test.groups[at] for at in kept), otherwise)
            return _over(split, [*kept.values()], fewer)
    ends = zip(children, split.children, strict=True)
    return _over(split, [child or _as_leaf(unreached) for child, unreached in ends])


def _as_leaf(node: Tree[Any]) -> _Sized:
    return _Sized(unchecked_leaf(node.label, node.counts, node.schema), 1)


def _over(split: Split[Any], children: Sequence[_Sized], test: Test | None = None) -> _Sized:
    """A split over other children; the same object, if they are its own."""
    trees = tuple(child.tree for child in children)
    if test or any(map(is_not, trees, split.children)):
        split = unchecked_split(
            split.feature, test or split.test, trees, split.label, split.counts, split.schema
        )
    return _Sized(split, 1 + sum(child.nodes for child in children))
