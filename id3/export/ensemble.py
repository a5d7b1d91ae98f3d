"""A tree in nothing but `x <= bound` forks: the one form that ONNX runtimes agree on.

Each input is two columns of a float64 matrix: its value (for text, a code), then 0 where it is
missing and 1 where it is not. A split first forks on the second. The present values that take one
way out of it lie in a few intervals, and a binary search finds a value's interval. Several
intervals may lead to one child, which is written once.
"""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

import attrs

from id3.tree.features import Domain
from id3.tree.nodes import Split, Tree
from id3.tree.routing import Between, Condition, OneOf, ways_out
from id3.tree.traverse import fold
from id3.tree.values import Value, limit_of


class Comparison(NamedTuple):
    """Rows with `matrix[row, column] <= bound` go to the node `low`, and others to `high`."""

    column: int
    bound: float
    low: int
    high: int


Node: TypeAlias = Comparison | int  # a leaf is the index of its answer
Interval: TypeAlias = tuple[float, int]  # its upper end, and the node that it leads to


@attrs.frozen
class Ensemble:
    """Nodes, each after those that it leads to, and the distinct answers of the leaves."""

    nodes: Sequence[Node]
    answers: Sequence[Tree[Any]]

    def depth(self) -> int:
        """The most forks on one path."""
        depths: list[int] = []
        for node in self.nodes:
            below = (node.low, node.high) if isinstance(node, Comparison) else ()
            depths.append(max((depths[at] + 1 for at in below), default=0))
        return depths[-1]


def codes(column: Domain) -> Mapping[Value, int]:
    """The code of each category of a text column. Any other text is 0, and missing is -1."""
    return {value: code for code, value in enumerate(column.categories, start=1)}


def ensemble(tree: Tree[Any], columns: Sequence[Domain]) -> Ensemble:
    """The forks and leaves that answer as `tree` does."""
    positions = {column.name: 2 * at for at, column in enumerate(columns)}
    coded = {column.name: codes(column) for column in columns if column.type == "text"}
    nodes: list[Node] = []
    answers: dict[object, tuple[int, Tree[Any]]] = {}

    def add(node: Node) -> int:
        nodes.append(node)
        return len(nodes) - 1

    def answer(node: Tree[Any]) -> int:
        return add(answers.setdefault((node.label, node.counts), (len(answers), node))[0])

    def search(column: int, intervals: Sequence[Interval], shared: set[int]) -> int:
        if len(intervals) == 1:
            return intervals[0][1]
        half = len(intervals) // 2
        low, high = (search(column, part, shared) for part in (intervals[:half], intervals[half:]))
        return fork(column, intervals[half - 1][0], low, high, shared)

    def fork(column: int, bound: float, low: int, high: int, shared: set[int]) -> int:
        if high in shared:  # onnxruntime lets forks share only their `low` nodes
            high = add(Comparison(column, math.inf, high, add(0)))
        return add(Comparison(column, bound, low, high))

    def on_split(split: Split[Any], children: tuple[int, ...]) -> int:
        ways = [
            (condition, answer(split) if child is None else children[child])
            for condition, child in ways_out(split.test)
        ]
        intervals = _intervals(ways, coded.get(split.feature))
        missing = next(node for condition, node in ways if condition.missing)
        shared = _repeated([missing, *(node for _, node in intervals)])
        column = positions[split.feature]
        return fork(column + 1, 0.0, missing, search(column, intervals, shared), shared)

    fold(tree, answer, on_split)
    return Ensemble(nodes, [node for _, node in answers.values()])


def _intervals(
    ways: Sequence[tuple[Condition, int]], coded: Mapping[Value, int] | None
) -> list[Interval]:
    """Where present values go, from the lowest up. Neighbours lead to different nodes."""
    spans: list[tuple[float, float, int]] = []  # the least value, the greatest, and their node
    elsewhere = -1
    for condition, node in ways:
        if isinstance(condition, OneOf):
            points = (float(coded[value] if coded else value) for value in condition.values)
            spans += [(point, point, node) for point in points]
        elif isinstance(condition, Between) and condition.high is not None:
            spans.append((-math.inf, limit_of(condition.high), node))
        else:
            elsewhere = node
    ends: list[Interval] = []
    reached = None
    for least, greatest, node in sorted(spans):
        before = least - 1 if coded else math.nextafter(least, -math.inf)
        if least > -math.inf and before != reached:
            ends.append((before, elsewhere))
        ends.append((reached := greatest, node))
    if reached != math.inf:
        ends.append((math.inf, elsewhere))
    following = [node for _, node in ends[1:]]
    return [end for end, after in zip(ends, [*following, None], strict=True) if end[1] != after]


def _repeated(nodes: Sequence[int]) -> set[int]:
    return {node for node, times in Counter(nodes).items() if times > 1}
