"""What the search makes least: one cost that serves both labels and ranking.

A tree costs the sum over its leaves and splits, so the best tree is made of the best subtrees.

    a leaf     its errors, its log loss, and with `parsimony` a price that grows as it shrinks
    a split    with `charge`, a little for the ways in which its feature can be split

Where one label has most of the rows, errors say little, and the ranking is what a tree is for. So
errors then count for less: by the square of twice the root's error rate, up to 1.

Costs are whole numbers, in tiny parts of the training rows. So they add up exactly in any order,
and the last digits of a weight cannot settle a tie.
"""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any

import attrs
import numpy as np

from id3.arrays import Floats, Ints
from id3.data.encode import Feature
from id3.learn.factory import NodeFactory
from id3.learn.partition import RowPartition
from id3.learn.scoring import TINY, Scoring
from id3.prune.loss import losses_of
from id3.tree.costs import cost_of
from id3.tree.nodes import Split, Tree, walk

_PARTS = 2**34  # of the training rows
_LEAF_PRICE = 1.6
_THRESHOLD_CHARGE, _GROUPING_CHARGE = 0.1, 0.5  # of the nats that name a split


@attrs.frozen(eq=False)
class Objective:
    """The costs of one fit. Counts are in the training data's weights, by label code."""

    codes: Mapping[Any, int]  # of the labels
    weight: float  # of all training rows
    stakes: Floats  # (labels,) what missing each costs; or (predicted, actual), if that matters
    price: float  # of a leaf, for each nat by which it is smaller than the root
    charges: Mapping[str, float]  # the cost of a split on each feature

    def leaves(self, counts: Floats) -> Floats:
        """The costs of leaves, from counts of shape (labels, ...)."""
        shares = counts.reshape(len(counts), -1) / self.weight
        if self.stakes.ndim == 1:
            staked = shares * self.stakes[:, None]
            errors = staked.sum(axis=0) - staked.max(axis=0)
        else:
            errors = (self.stakes @ shares).min(axis=0)
        total = np.minimum(shares.sum(axis=0), 1)
        log_loss = total * _log(total) - (shares * _log(shares)).sum(axis=0)
        cost: Floats = np.rint((errors + log_loss - self.price * _log(total)) * _PARTS)
        return cost.reshape(counts.shape[1:]) + 2  # so that rounding alone never pays for a split

    def leaf(self, node: Tree[Any]) -> float:
        """The cost of a node as a leaf."""
        counts = np.zeros(len(self.codes))
        counts[[self.codes[label] for label in node.counts]] = list(node.counts.values())
        return float(self.leaves(counts))

    def split(self, node: Split[Any]) -> float:
        """The cost of a split, without its children."""
        return self.charges[node.feature]

    def tree(self, tree: Tree[Any]) -> float:
        """The cost of a whole tree."""
        return sum(self.split(n) if isinstance(n, Split) else self.leaf(n) for n in walk(tree))


def _log(shares: Floats) -> Floats:
    return np.log(np.maximum(shares, TINY))


def objective_for(root: RowPartition, factory: NodeFactory, scoring: Scoring) -> Objective:
    """The objective of a tree with this root."""
    data, config, [leaf] = root.matrix.data, scoring.config, factory.leaves(root.totals)
    losses, labels, weight = losses_of(leaf), data.classes, scoring.training_weight
    rows = max(weight / scoring.row, 1)
    stakes = np.array([losses.stakes.get(label, 1) for label in labels])
    if any(predicted is not None for _, predicted in losses.costs):
        stakes = np.array([[cost_of(a, given, losses.costs) for a in labels] for given in labels])
    evenness = min(2 * losses.errors(leaf) / (losses.at_stake(leaf) or 1), 1) ** 2
    charges = {
        feature.name: round(_charge(feature, codes.take(root.rows)) / rows * _PARTS) * config.charge
        for feature, codes in zip(data.features, data.codes, strict=True)
    }
    return Objective(
        codes={label: code for code, label in enumerate(labels)},
        weight=weight,
        stakes=stakes * (evenness * losses.row / losses.mistake),
        price=min(config.parsimony / rows, _PARTS) * _LEAF_PRICE,  # past that, no split pays
        charges=charges,
    )


def _charge(feature: Feature, codes: Ints) -> float:
    """The nats that a split pays for being the best of the ways to part some cells in two."""
    cuts = max(int(np.count_nonzero(np.bincount(codes))) - 1, 1)
    if feature.numeric:
        return _THRESHOLD_CHARGE * math.log(cuts)
    return _GROUPING_CHARGE * math.log(2**cuts - 1)
