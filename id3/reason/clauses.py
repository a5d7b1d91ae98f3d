"""A region as users see it: conditions that can be printed, and tried on a row."""

from collections.abc import Callable, Iterator
from typing import TypeAlias

import attrs

from id3.reason.cells import Cells, cells_of, conditions_of, holds
from id3.reason.domains import Domains
from id3.reason.regions import Region
from id3.reason.rows import cell_of, named, wrong_type
from id3.tree.conditions import Between, Condition
from id3.tree.schema import Schema
from id3.tree.values import family
from id3.tree.words import phrase

Conditions: TypeAlias = tuple[tuple[str, Condition], ...]


@attrs.frozen
class Clause:
    """The rows that meet all `conditions`, which are pairs of a feature and a condition."""

    conditions: Conditions
    _schema: Schema | None = attrs.field(
        alias="schema", default=None, kw_only=True, eq=False, repr=False
    )

    def matches(self, row: object) -> bool:
        """Whether a row, given as to `predict`, meets every condition."""
        cells = named(row, self._schema)
        for feature, condition in self.conditions:
            cell = cell_of(cells, feature)
            sample = (0,) if isinstance(condition, Between) else condition.values
            if cell is not None and sample and (type(cell) is str) != (type(sample[0]) is str):
                raise wrong_type(feature, cell, family(sample[0]))
            if not holds(cells_of(condition), cell):
                return False
        return True

    def _premise(self) -> str:
        """`if ... then`, or `always` where there are no conditions."""
        return f"if {' and '.join(self._phrases())} then" if self.conditions else "always"

    def _phrases(self) -> Iterator[str]:
        for feature, condition in self.conditions:
            words = phrase(feature, condition)
            two_ways = condition.missing and (isinstance(condition, Between) or condition.values)
            yield f"({words})" if two_ways and len(self.conditions) > 1 else words


def describer(region: Region, domains: Domains) -> Callable[[], Conditions]:
    """A function that says where `region` is now. Regions share the conditions they have alike."""
    last: dict[str, tuple[Cells, Conditions]] = {}

    def describe() -> Conditions:
        found: list[tuple[str, Condition]] = []
        for feature, cells in region.narrowed.items():
            if feature not in last or last[feature][0] is not cells:
                said = () if cells == domains[feature].cells else conditions_of(cells)
                last[feature] = cells, tuple((feature, condition) for condition in said)
            found += last[feature][1]
        return tuple(found)

    return describe
