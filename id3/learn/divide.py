"""From each node's choice to its children's rows, and to a description of its test."""

from collections.abc import Iterator
from itertools import pairwise, repeat
from typing import Any

import attrs
import numpy as np

from id3.learn.candidates import Candidates
from id3.learn.choose import Choices
from id3.learn.groups import best_grouping, census_of
from id3.learn.level import Level, grouped
from id3.learn.offers import Judge
from id3.learn.parts import Parts
from id3.learn.runs import runs_of, starts_of
from id3.table.columns import Bools, Ints
from id3.table.training import Training
from id3.tree.counts import majority
from id3.tree.routing import IsMissing, Test


@attrs.frozen(eq=False)
class Splits:
    """The nodes of a level that split."""

    nodes: Ints
    features: list[int]
    tests: list[Test]
    arities: Ints  # each one's children follow those of the one before, in the level below


def divide(
    data: Training, candidates: Candidates, judge: Judge, choices: Choices, parts: Parts
) -> tuple[Splits, Level]:
    """Send every row of a node that splits to a child."""
    front = judge.front
    rows, sizes = front.level.rows, front.sizes
    code = candidates.codes.take(rows * len(candidates.widths) + choices.column.repeat(sizes))
    numeric = candidates.numeric.take(choices.feature)
    width = max(2, candidates.widths[candidates.categorical - 1]) if candidates.categorical else 2

    # A row's branch is its category, or its group, or its side of the threshold.
    branch, groups, sides = code, None, None
    if candidates.categorical < len(candidates.widths):
        sides = _sides(candidates, choices, code, sizes)
        by_threshold = numeric.repeat(sizes)
        branch = code * ~by_threshold
    if judge.config.group and candidates.categorical:
        branch, groups = _groups(judge, branch, width)
    if sides is not None:
        branch = branch + (sides.second & by_threshold)

    keys, nodes = front.node * width + branch, choices.splits.nonzero()[0]
    if len(nodes) < len(sizes):
        kept = choices.splits.repeat(sizes)
        rows, keys = rows.compress(kept), keys.compress(kept)
    below, child_keys = grouped(data, rows, keys, len(sizes) * width)
    parents = child_keys // width
    starts, arities = runs_of(parents)
    spans = list(map(slice, starts.tolist(), (starts + arities).tolist()))

    features = choices.feature.take(nodes).tolist()
    heaviest = _heaviest(below, spans) if judge.config.route_unknown else repeat(None)
    categories = tuple((child_keys - parents * width).tolist())
    tests = []
    for node, feature, span, heavy in zip(nodes.tolist(), features, spans, heaviest, strict=False):
        if sides is not None and data.features[feature].numeric:
            tests.append(sides.test(parts, node, feature, heavy))
        elif groups is not None:
            tests.append(parts.categories(feature, groups[node], heavy))
        else:
            tests.append(parts.categories(feature, categories[span], heavy))
    return Splits(nodes, features, tests, arities), below


@attrs.frozen(eq=False)
class _Sides:
    """How a level's nodes would split, if their features are numeric."""

    second: Bools  # (rows,) whether each goes to child 1
    low: list[int]  # (nodes,) and so are the others
    high: list[int]
    apart: list[bool]  # the cut parts missing cells from all others
    missing: list[int]  # the child that got missing cells, or -1

    def test(self, parts: Parts, node: int, feature: int, default: int | None) -> Test:
        if self.apart[node]:
            return IsMissing()
        missing = default if self.missing[node] < 0 else self.missing[node]
        return parts.threshold(feature, self.low[node] - 1, self.high[node] - 1, missing)


def _sides(candidates: Candidates, choices: Choices, code: Ints, sizes: Ints) -> _Sides:
    second = code > choices.low.repeat(sizes)
    apart, missing = [False] * len(sizes), [-1] * len(sizes)
    if candidates.has_twins:
        goes_right = choices.column == candidates.column.take(choices.feature)
        missing_code = candidates.missing.take(choices.feature) * goes_right
        met = np.logical_or.reduceat(code == missing_code.repeat(sizes), starts_of(sizes))
        last_cut = choices.high == missing_code
        second ^= last_cut.repeat(sizes)  # `IsMissing` has the missing cells first
        apart, missing = last_cut.tolist(), np.where(met, goes_right, -1).tolist()
    return _Sides(second, choices.low.tolist(), choices.high.tolist(), apart, missing)


def _groups(judge: Judge, code: Ints, width: int) -> tuple[Bools, list[Any]]:
    """Each row's group, and each node's two groups of codes. The first has the lowest code."""
    census = census_of(judge.front, code[None], width)
    codes = census.cells.code.take(census.starts)
    starts, sizes = runs_of(census.segment)
    upper = best_grouping(judge, census).upper
    second = upper != upper.take(starts).repeat(sizes)
    in_second = np.isin(judge.front.node * width + code, (census.segment * width + codes)[second])
    sides = census.segment * 2 + second
    ordered = tuple(codes.take(sides.argsort(kind="stable")).tolist())
    ends = np.bincount(sides, minlength=2 * len(sizes)).cumsum().tolist()
    groups = [ordered[start:end] for start, end in pairwise([0, *ends])]
    return in_second, list(zip(groups[::2], groups[1::2], strict=True))


def _heaviest(below: Level, spans: list[slice]) -> Iterator[int]:
    """Each split's heaviest child; of those that tie, the first."""
    weights = np.add.reduceat(below.pair_weights, starts_of(below.spans)).tolist()
    return (majority(dict(enumerate(weights[span]))) for span in spans)
