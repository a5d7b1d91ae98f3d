"""Which split each node takes. Arrays are of shape (features, nodes), unless they say."""

from collections.abc import Iterable, Sequence
from itertools import compress, islice, pairwise, repeat
from typing import Any

import attrs
import numpy as np

from id3.arrays import Bools, Floats, Ints, concatenated, runs_of
from id3.learn.bounds import Bounds
from id3.learn.config import Config
from id3.learn.factory import NodeFactory
from id3.learn.histogram import Histograms, LabelTotals, Origins, amplified
from id3.learn.scoring import Scoring
from id3.learn.splitters import splitters_for
from id3.learn.splitters.splits import Branching, Splits, SplitScores
from id3.tree.counts import TIE, majority
from id3.tree.routing import Test

_LARGE_NODE = 1 / 128  # of all the training weight; a smaller node must pay more than its charge
_GROUPING_SLACK = 2  # bits of its charge that a grouping in a larger node may leave unpaid


@attrs.frozen(eq=False)
class Choices:
    """The whole split that each node of a level has chosen."""

    splitting: Bools  # (nodes,) whether it splits at all; if not, the rest means nothing
    feature: Ints  # (nodes,)
    column: Ints  # (nodes,) the feature's column, or its twin
    kind: Ints  # (nodes,) which of `splits` holds its split
    splits: Sequence[Splits]
    standing: Floats  # what the node's children inherit

    def branches(self, codes: Ints, sizes: Ints) -> Ints:
        """The branch of each row, given the nodes' rows in turn, as codes of those columns."""
        if len(self.splits) == 1:
            return self.splits[0].branches(codes, sizes)
        branch = np.zeros_like(codes)
        for kind, splits in enumerate(self.splits):
            own = (self.kind == kind).repeat(sizes)
            branch += splits.branches(codes * own, sizes) * own
        return branch

    def tests(self, made: Branching, make: NodeFactory) -> list[Test]:
        """The tests of some of the nodes."""
        if len(self.splits) == 1:
            return list(self.splits[0].tests(made, make))
        kinds, each = self.kind.take(made.nodes), []
        fields: list[list[Any]] = [list(islice(field, len(kinds))) for field in made[1:]]
        for kind, splits in enumerate(self.splits):
            own = kinds == kind
            parts = (compress(field, own.tolist()) for field in fields)
            each.append(splits.tests(Branching(made.nodes[own], *parts), make))
        return [next(each[kind]) for kind in kinds.tolist()]


def choose(
    histograms: Histograms, scoring: Scoring, standing: Floats, bounds: Bounds
) -> Choices | None:
    """Give each node its best feature's split, the first if some tie. None if no node splits."""
    layout = histograms.layout
    if scoring.weighted:
        histograms = amplified(histograms)
    kinds = [
        splitter(histograms, scoring, bounds) for splitter in splitters_for(layout, scoring.config)
    ]
    if not kinds:
        return None
    merit, standing = _merits(kinds, histograms, scoring, standing)
    best = np.maximum.reduce(merit)
    if not np.count_nonzero(splitting := best > -np.inf):
        return None
    feature = (merit >= best - TIE).argmax(axis=0)
    return Choices(splitting, feature, *_picked(kinds, layout.column.take(feature)), standing)


def _picked(kinds: list[SplitScores], place: Ints) -> tuple[Ints, Ints, list[Splits]]:
    """Each node's column, kind and split, given its feature's place among those of all kinds."""
    *earlier, last = kinds
    if not earlier:
        splits = last.pick(place)
        return splits.column, np.zeros(len(place), np.intp), [splits]
    first = sum(len(kind.gain) for kind in earlier)
    own = place >= first
    column, kind, others = _picked(earlier, place * ~own)
    splits = last.pick((place - first) * own)
    return np.where(own, splits.column, column), np.where(own, len(others), kind), [*others, splits]


def _merits(
    kinds: list[SplitScores], histograms: Histograms, scoring: Scoring, standing: Floats
) -> tuple[Floats, Floats]:
    """What each split is worth, or -inf if it is not eligible; and the features' new standing.

        merit = (gain - naming / rows + memory * standing / rows) / split information

    By default only the gain counts. The other terms come with `charge`, `memory` and gain ratio.
    """
    config, layout = scoring.config, histograms.layout
    rows = histograms.totals.node_weights / scoring.row

    def by_feature(parts: Iterable[Floats]) -> Floats:
        return concatenated([*parts]).take(layout.column, axis=0)

    merit = by_feature(kind.gain for kind in kinds)
    eligible = merit >= config.min_gain - TIE
    if config.charge:
        merit -= by_feature(kind.naming for kind in kinds) / rows
        slack = _slack(rows, layout.column < layout.categorical, scoring)
        eligible &= merit + slack / rows >= -TIE
    if config.memory:
        credit = np.maximum(standing, scoring.hindsight) * (config.memory / rows)
        standing = _blended(standing, merit * eligible, least=2 * config.memory / rows)
        merit += credit
    if config.criterion == "gain_ratio":
        average = (merit * eligible).sum(axis=0) / np.maximum(eligible.sum(axis=0), 1)
        eligible &= merit >= average - TIE
        # A small divisor favours splits that peel off a few rows, which make a chain.
        information = (
            np.maximum(by_feature(kind.information for kind in kinds), TIE) + config.charge
        )
        merit = np.where(merit > 0, merit / information, merit)
    return np.where(eligible, merit, -np.inf), standing


def _slack(rows: Floats, categorical: Bools, scoring: Scoring) -> Floats:
    """The bits by which a split may fall short of its charge, or if negative must exceed it.

    The smaller a node, the more there are of its size, and the more of them gain by chance. In a
    large one, a grouping that gains little may still uncover an interaction.
    """
    by_size = np.log2(rows) - np.log2(scoring.training_weight / scoring.row * _LARGE_NODE)
    return np.minimum(by_size, _GROUPING_SLACK * categorical[:, None])  # type: ignore[no-any-return]


def _blended(standing: Floats, gain: Floats, least: Floats) -> Floats:
    """Blend in each feature's gain as a share of the best, or of `least` if all are slight."""
    share: Floats = np.maximum(gain, 0) / np.maximum(gain.max(axis=0), least)
    return (standing + share) / 2


@attrs.frozen(eq=False)
class Questions:
    """What the nodes that split ask of a row, in the data's own names and values."""

    nodes: Ints
    features: list[str]
    tests: list[Test]
    ends: list[int]  # where each one's children end, in the level below


def questions_of(
    choices: Choices, children: LabelTotals, origins: Origins, make: NodeFactory, config: Config
) -> Questions:
    """Write the choices out, once the rows have shown which branches they take."""
    starts, _ = runs_of(origins.parent)
    nodes, taken = origins.parent.take(starts), tuple(origins.branch.tolist())
    features, bounds = choices.feature.take(nodes).tolist(), [*starts.tolist(), len(taken)]
    others = _heaviest(children, bounds) if config.route_unknown else repeat(None)
    spans = map(slice, bounds, bounds[1:])
    tests = choices.tests(Branching(nodes, features, map(taken.__getitem__, spans), others), make)
    return Questions(nodes, list(map(make.names.__getitem__, features)), tests, bounds[1:])


def _heaviest(children: LabelTotals, bounds: list[int]) -> Iterable[int]:
    """Each split's heaviest child; of those that tie, the first."""
    weights = children.node_weights.tolist()
    return (majority(dict(enumerate(weights[start:end]))) for start, end in pairwise(bounds))
