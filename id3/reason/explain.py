"""Why a row gets its label."""

from collections.abc import Mapping
from typing import Any, Generic, cast, final

import attrs

from id3.tree.nodes import L_co, Split, Tree
from id3.tree.predict import follow
from id3.tree.routing import Condition, OneOf, branch, fallback
from id3.tree.rows import Row, cell_of, named_cells
from id3.tree.text import format_condition
from id3.tree.values import Cell, L
from id3.wording import format_counts, format_value


@final
@attrs.frozen
class Step(Generic[L_co]):
    """One split on a row's path: the row's `value` of `feature` meets `condition`.

    `counts` are those of the node that the step leads to. `known` is false where the split does not
    know the value, and `fallback` is true where the split then answers itself.
    """

    feature: str
    value: Cell
    condition: Condition
    counts: Mapping[L_co, float]
    known: bool
    fallback: bool

    def __str__(self) -> str:
        fact = f"{format_value(self.feature)} is {format_value(self.value)}"
        if self.fallback:
            words = f"{fact}, which this split does not know, so it answers itself"
        elif not self.known:
            words = f"{fact}, which this split does not know, so it takes the branch for others"
        elif self.condition == (
            OneOf((), True) if self.value is None else OneOf((cast(Any, self.value),))
        ):
            words = format_condition(self.feature, self.condition)
        else:
            words = f"{fact}, so {format_condition(self.feature, self.condition)}"
        return words + _counted(self.counts)


@final
@attrs.frozen
class Explanation(Generic[L_co]):
    """A row's `steps` from the root, and the `label` and `counts` of the node that answers."""

    steps: tuple[Step[L_co], ...]
    label: L_co
    counts: Mapping[L_co, float]

    @property
    def known(self) -> bool:
        """Whether every split on the path knew the row's value, as `strict=True` demands."""
        return all(step.known for step in self.steps)

    def __str__(self) -> str:
        return "\n".join(
            [*map(str, self.steps), f"-> {format_value(self.label)}{_counted(self.counts)}"]
        )


def explain(tree: Tree[L], row: Row) -> Explanation[L]:
    """The path of one row, given as to `predict`, with the training counts after each step.

    >>> print(id3.explain(weather, {"outlook": "sunny", "humidity": "high"}))
    outlook = sunny  [no 3, yes 2]
    humidity = high  [no 3]
    -> no  [no 3]
    """
    path = follow(tree, row)
    cells = named_cells(row, tree.schema)
    steps = (_step(node, cell_of(cells, node.feature)) for node in path if isinstance(node, Split))
    return Explanation(tuple(steps), path[-1].label, path[-1].counts)


def _step(split: Split[L], cell: Cell) -> Step[L]:
    child = split.test.route(cell)
    condition = fallback(split.test) if child is None else branch(split.test, child)
    assert condition is not None
    counts = split.counts if child is None else split.children[child].counts
    return Step(split.feature, cell, condition, counts, split.test.knows(cell), child is None)


def _counted(counts: Mapping[Any, float]) -> str:
    return f"  [{format_counts(counts)}]" if counts else ""
