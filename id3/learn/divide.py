"""From each node's chosen feature to its test and its children's rows."""

import math

import numpy as np

from id3.learn.candidates import Candidates
from id3.learn.choose import Choices
from id3.learn.groups import best_groupings
from id3.learn.level import grouped
from id3.learn.offers import Judge
from id3.learn.runs import runs_of
from id3.table.training import Training
from id3.tree.routing import Categories, IsMissing, Threshold


def threshold_between(low: float, high: float) -> float:
    """A finite number with `low <= t < high`: the midpoint, to 15 digits, where that will do."""
    middle = (low + high) / 2 if math.isfinite(low + high) else low / 2 + high / 2
    rounded = float(f"{middle:.15g}")
    if math.isfinite(rounded) and low <= rounded < high:
        return rounded
    return low if math.isfinite(low) else math.nextafter(high, -math.inf)


def divide(data: Training, candidates: Candidates, judge: Judge, choices: Choices, cache):
    front = judge.front
    rows, node, sizes = front.level.rows, front.node, front.sizes
    code = candidates.codes.take(rows * len(candidates.widths) + choices.column.repeat(sizes))
    numeric = candidates.numeric.take(choices.feature)
    any_numeric = numeric.any()
    width = max(2, candidates.widths[candidates.categorical - 1]) if candidates.categorical else 2
    branch = code
    grouping = None
    if judge.config.group and not numeric.all():
        branch = code * ~numeric.repeat(sizes)
        grouping = best_groupings(judge, branch[None], width)
        keys = grouping.segment * width + grouping.code
        firsts, counts = runs_of(grouping.segment)
        upper = grouping.upper != grouping.upper.take(firsts).repeat(counts)
        branch = upper.take(keys.searchsorted(node * width + branch))
        gcode, gupper = grouping.code.tolist(), upper.tolist()
        gfirst = [*firsts.tolist(), len(keys)]
    if any_numeric:
        above = code > choices.low.repeat(sizes)
        branch = above if numeric.all() else np.where(numeric.repeat(sizes), above, branch)
        holes = [False] * len(sizes)
        if len(candidates.twins):
            is_missing = (code == 0) | (
                code == candidates.missing.take(choices.feature).repeat(sizes)
            )
            holes = np.logical_or.reduceat(is_missing, sizes.cumsum() - sizes).tolist()
    keys = node * width + branch
    places = choices.splits.nonzero()[0]
    if len(places) < len(sizes):
        kept = choices.splits.repeat(sizes)
        rows, keys = rows.compress(kept), keys.compress(kept)
    below, child_keys = grouped(data, rows, keys, len(sizes) * width)
    parent = child_keys // width
    starts, arities = runs_of(parent)
    child_codes = tuple((child_keys - parent * width).tolist())
    if judge.config.route_unknown:
        cw = np.add.reduceat(below.pair_weights, below.spans.cumsum() - below.spans).tolist()
    feature, column, low, high = (
        choices.feature.tolist(),
        choices.column.tolist(),
        choices.low.tolist(),
        choices.high.tolist(),
    )
    firstcol = candidates.column_of.tolist()
    out = []
    for at, start, end in zip(places.tolist(), starts.tolist(), (starts + arities).tolist()):
        f = data.features[feature[at]]
        heavy = None
        if judge.config.route_unknown:
            w = cw[start:end]
            heavy = w.index(max(w))
        if f.numeric:
            if high[at] > len(f.values):
                test = IsMissing()
            else:
                missing = int(column[at] == firstcol[feature[at]]) if holes[at] else heavy
                test = Threshold(
                    threshold_between(f.values.item(low[at] - 1), f.values.item(high[at] - 1)),
                    missing,
                )
        else:
            if grouping is None:
                key = feature[at], child_codes[start:end], heavy
            else:
                pairs = list(
                    zip(gcode[gfirst[at] : gfirst[at + 1]], gupper[gfirst[at] : gfirst[at + 1]])
                )
                key = (
                    feature[at],
                    tuple(tuple(c for c, u in pairs if u == s) for s in (False, True)),
                    heavy,
                )
            test = cache.get(key)
            if test is None:
                groups = [(c,) for c in key[1]] if grouping is None else key[1]
                test = cache[key] = Categories(
                    [[f.values[c] if c < len(f.values) else None for c in g] for g in groups], heavy
                )
        out.append((at, f.name, test, start, end))
    return out, below
