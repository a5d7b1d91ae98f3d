"""From each node's choice to its children's rows, and to its test.

A row's *branch* is its category, its group, or its side of the threshold. Each branch that some row
takes becomes a child.
"""

from collections.abc import Iterable
from itertools import pairwise, repeat

import attrs
import numpy as np

from id3.arrays import Bools, Ints, runs_of, starts_of
from id3.data.encode import TrainingSet
from id3.learn.candidates import Candidates
from id3.learn.choose import Choices
from id3.learn.groups import best_grouping, census_of
from id3.learn.level import Level, grouped
from id3.learn.offers import Judge
from id3.learn.parts import Parts
from id3.tree.counts import majority
from id3.tree.routing import IsMissing, Test


@attrs.frozen(eq=False)
class Splits:
    """The nodes of a level that split."""

    nodes: Ints
    features: list[int]
    tests: list[Test]
    arities: Ints  # each one's children follow those of the one before, in the level below


@attrs.frozen(eq=False)
class _NumericCuts:
    """For each node whose feature is numeric, where it is cut."""

    low: list[int]
    high: list[int]
    apart: list[bool]  # whether the cut parts missing cells from all others
    missing: list[int]  # the child that got missing cells, or -1


def divide(
    data: TrainingSet, candidates: Candidates, judge: Judge, choices: Choices, parts: Parts
) -> tuple[Splits, Level]:
    """The splits that were chosen, and the level of their children."""
    branch, cuts, groups = _branches(judge, candidates, choices)
    below, parents, branches = _children(data, judge, choices.splits, branch, candidates.branches)
    starts, arities = runs_of(parents)
    nodes = parents.take(starts)
    features, spans = choices.feature.take(nodes).tolist(), [*starts.tolist(), len(parents)]
    defaults = _heaviest(below, spans) if judge.config.route_unknown else repeat(None)
    tests: list[Test] = []
    for node, feature, (start, end), default in zip(
        nodes.tolist(), features, pairwise(spans), defaults, strict=False
    ):
        if not data.features[feature].numeric:
            codes = groups[node] if groups else branches[start:end]
            tests.append(parts.categories(feature, codes, default))
        elif cuts.apart[node]:
            tests.append(IsMissing())
        else:
            missing = default if cuts.missing[node] < 0 else cuts.missing[node]
            tests.append(parts.threshold(feature, cuts.low[node] - 1, cuts.high[node] - 1, missing))
    return Splits(nodes, features, tests, arities), below


_Groups = list[tuple[tuple[int, ...], tuple[int, ...]]]  # each node's two groups of codes
_NO_CUTS = _NumericCuts([], [], [], [])


def _branches(
    judge: Judge, candidates: Candidates, choices: Choices
) -> tuple[Ints, _NumericCuts, _Groups]:
    """Each row's branch; and the cuts and the groups, where the tree may have any."""
    rows, sizes = judge.front.level.rows, judge.front.sizes
    code = candidates.codes.take(rows * len(candidates.widths) + choices.column.repeat(sizes))
    if candidates.categorical == len(candidates.widths):
        category, groups = _grouped(judge, code, candidates.branches)
        return category, _NO_CUTS, groups
    side, cuts = _sides(candidates, choices, code, sizes)
    if not candidates.categorical:
        return side, cuts, []
    numeric = candidates.numeric.take(choices.feature).repeat(sizes)
    category, groups = _grouped(judge, code * ~numeric, candidates.branches)
    return category + (side & numeric), cuts, groups


def _sides(
    candidates: Candidates, choices: Choices, code: Ints, sizes: Ints
) -> tuple[Bools, _NumericCuts]:
    """Whether each row goes to child 1 of a numeric split."""
    second = code > choices.low.repeat(sizes)
    apart, missing = [False] * len(sizes), [-1] * len(sizes)
    if candidates.has_twins:
        goes_right = choices.column == candidates.column.take(choices.feature)
        missing_code = candidates.missing.take(choices.feature) * goes_right
        met = np.logical_or.reduceat(code == missing_code.repeat(sizes), starts_of(sizes))
        last_cut = choices.high == missing_code
        second ^= last_cut.repeat(sizes)  # `IsMissing` has the missing cells first
        apart, missing = last_cut.tolist(), np.where(met, goes_right, -1).tolist()
    return second, _NumericCuts(choices.low.tolist(), choices.high.tolist(), apart, missing)


def _grouped(judge: Judge, code: Ints, width: int) -> tuple[Ints, _Groups]:
    """Each row's group, or without grouping its category. The first group has the lowest code."""
    if not judge.config.group:
        return code, []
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


def _children(
    data: TrainingSet, judge: Judge, splits: Bools, branch: Ints, width: int
) -> tuple[Level, Ints, tuple[int, ...]]:
    """The level below the nodes that split, and each child's parent and branch."""
    front = judge.front
    rows, keys = front.level.rows, front.node * width + branch
    if not splits.all():
        kept = splits.repeat(front.sizes)
        rows, keys = rows.compress(kept), keys.compress(kept)
    below, child_keys = grouped(data, rows, keys, len(splits) * width)
    parents = child_keys // width
    return below, parents, tuple((child_keys - parents * width).tolist())


def _heaviest(below: Level, spans: list[int]) -> Iterable[int]:
    """Each split's heaviest child; of those that tie, the first."""
    weights = np.add.reduceat(below.pair_weights, starts_of(below.spans)).tolist()
    return (majority(dict(enumerate(weights[start:end]))) for start, end in pairwise(spans))
