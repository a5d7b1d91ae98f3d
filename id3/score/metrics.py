"""Measures of probabilities, from the few different answers that a tree gives."""

import math
import sys
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any, TypeAlias

Scored: TypeAlias = Sequence[tuple[Mapping[Any, float], Mapping[Any, float]]]
"""For each answer: its probabilities that are not 0, and the weight of each label that got it."""

_LEAST = sys.float_info.epsilon  # stands in for a probability of 0, as in scikit-learn


def log_loss(scored: Scored) -> float:
    """The sum over rows of minus the logarithm of the true label's probability."""
    return math.fsum(
        weight * abs(math.log(max(given.get(label, 0), _LEAST)))
        for given, met in scored
        for label, weight in met.items()
    )


def brier(scored: Scored) -> float:
    """The sum over rows and labels of the squared error of each probability."""
    terms = []
    for given, met in scored:
        squares = math.fsum([share * share for share in given.values()])
        terms += [n * (squares - 2 * given.get(label, 0) + 1) for label, n in met.items()]
    return max(math.fsum(terms), 0)


def area_under_roc(scored: Scored) -> float | None:
    """The chance that a row of a label outranks a row of another, averaged over the labels."""
    totals: Counter[Any] = Counter()
    ranked: defaultdict[Any, defaultdict[float, list[float]]]  # own and other weight at each score
    ranked = defaultdict(lambda: defaultdict(lambda: [0, 0]))
    for given, met in scored:
        totals.update(met)
        weight = math.fsum(met.values())
        for label, share in given.items():
            tied = ranked[label][share]
            tied[0] += met.get(label, 0)
            tied[1] += weight - met.get(label, 0)
    if len(totals) < 2:
        return None
    everyone = math.fsum(totals.values())
    return fmean(_area(ranked[label], own, everyone - own) for label, own in totals.items())


def _area(by_score: Mapping[float, Sequence[float]], positives: float, negatives: float) -> float:
    """One label's area, from the highest score down. The rows that are left over score 0."""
    area, above, passed = 0.0, 0.0, 0.0
    for score in sorted(by_score, reverse=True):
        own, other = by_score[score][0] / positives, by_score[score][1] / (negatives or 1)
        area += other * (above + own / 2)
        above, passed = above + own, passed + other
    return area + (1 - passed) * (above + 1) / 2
