"""Why a row gets its label."""

from collections.abc import Mapping
from typing import Any, Generic, cast, final

import attrs

from id3.tree.features import domains_of
from id3.tree.nodes import L_co, Split, Tree, cached
from id3.tree.overrides import is_override
from id3.tree.predict import follow, knows
from id3.tree.routing import Condition, OneOf, branch, fallback, tested_type
from id3.tree.rows import Row, cell_of, named_cells
from id3.tree.text import EXACT_PHRASING, Phrasing, phrasing
from id3.tree.traverse import child_ids
from id3.tree.values import Cell, L
from id3.wording import format_counts, format_value


@final
@attrs.frozen
class Step(Generic[L_co]):
    """One split on a row's path: the row's `value` of `feature` meets `condition`.

    The step leads to the node with the id `node`, which has the `counts`. `known` is false where
    the split does not know the value, and `fallback` is true where the split then answers itself.
    """

    feature: str
    value: Cell
    condition: Condition
    counts: Mapping[L_co, float]
    known: bool
    fallback: bool
    node: int = attrs.field(default=0, eq=False)  # where the step is, and not what it is
    _phrasing: Phrasing = attrs.field(
        alias="phrasing", default=EXACT_PHRASING, kw_only=True, eq=False, repr=False
    )

    def __str__(self) -> str:
        fact = f"{format_value(self.feature)} is {format_value(self.value)}"
        condition = self._phrasing.words(self.feature, self.condition)
        if self.fallback:
            words = f"{fact}, which this split does not know, so it answers itself"
        elif self.value is None and self._phrasing.leaves_unsaid(self.feature, self.condition):
            words = (
                f"{fact}, as it never was in training, so it takes the heaviest branch, {condition}"
            )
        elif not self.known:
            words = f"{fact}, which this split does not know, so it takes the branch for others"
        elif self.condition == (
            OneOf((), True) if self.value is None else OneOf((cast(Any, self.value),))
        ):
            words = condition
        else:
            words = f"{fact}, so {condition}"
        return words + _counted(self.counts)


@final
@attrs.frozen
class Explanation(Generic[L_co]):
    """A row's `steps` from the root, and the `label`, `counts` and id of the `node` that answers.

    `override` is whether that node is one. With the format `#`, each line starts with the id of the
    node that it leads to.
    """

    steps: tuple[Step[L_co], ...]
    label: L_co
    counts: Mapping[L_co, float]
    node: int = 0
    override: bool = False

    @property
    def known(self) -> bool:
        """Whether every split on the path knew the row's value, as `strict=True` demands."""
        return all(step.known for step in self.steps)

    def __str__(self) -> str:
        basis = "  [override]" if self.override else _counted(self.counts)
        return "\n".join([*map(str, self.steps), f"-> {format_value(self.label)}{basis}"])

    def __format__(self, spec: str) -> str:
        if spec != "#":
            return format(str(self), spec)
        ids = [*(step.node for step in self.steps), self.node]
        return "\n".join(map("#{} {}".format, ids, str(self).split("\n")))


def explain(tree: Tree[L], row: Row) -> Explanation[L]:
    """The path of one row, given as to `predict`, with the training counts after each step.

    >>> print(id3.explain(weather, {"outlook": "sunny", "humidity": "high"}))
    outlook = sunny  [no 3, yes 2]
    humidity = high  [no 3]
    -> no  [no 3]
    """
    path = follow(tree, row)
    cells = named_cells(row, tree.schema)
    steps, at = [], 0
    for node in path:
        if isinstance(node, Split):
            steps.append(_step(tree, node, at, cell_of(cells, node.feature)))
            at = steps[-1].node
    end = path[-1]
    return Explanation(tuple(steps), end.label, end.counts, at, is_override(end, tree))


def _step(tree: Tree[L], split: Split[L], split_id: int, cell: Cell) -> Step[L]:
    if type(cell) is bool and tested_type(split.test) == "text":
        cell = domains_of(tree)[split.feature].spelt(cell)
    child = split.test.route(cell)
    condition = fallback(split.test) if child is None else branch(split.test, child)
    assert condition is not None
    counts = split.counts if child is None else split.children[child].counts
    node = split_id if child is None else child_ids(tree)[split_id][child]
    known = knows(tree, split, cell)
    phrases = cached(tree, phrasing)
    return Step(
        split.feature, cell, condition, counts, known, child is None, node, phrasing=phrases
    )


def _counted(counts: Mapping[Any, float]) -> str:
    return f"  [{format_counts(counts)}]" if counts else ""
