"""What a split is worth: entropy and Gini impurity, as sums over counts.

Rows of total weight `n`, of which `c` have each label, have the *mass*

    n log n - sum(c log c)    by entropy, in bits
    n - sum(c * c) / n        by Gini

which is their impurity times their weight. A split's gain is its node's mass, less its
children's, over the node's weight.
"""

from collections.abc import Callable

import attrs
import numpy as np

from id3.arrays import Floats, Ints
from id3.learn.config import Config
from id3.learn.histogram import LabelTotals
from id3.learn.monotone import Direction
from id3.tree.counts import TIE

TINY = 1e-300  # stands in for 0 under a logarithm or a division whose result is then unused
NO_SPLIT = -1.0  # the gain of a feature that has no allowed split; a real one is 0 or more


def x_log_x(weights: Ints) -> Floats:
    """`x * log2(x)`, which is 0 at 0."""
    return weights * np.log2(np.maximum(weights, TINY))


@attrs.frozen(eq=False)
class Impurity:
    gini: bool
    x_log_x: Callable[[Ints], Floats]

    def term(self, counts: Ints) -> Floats:
        """What each count adds to the sum over labels."""
        return np.square(counts, dtype=np.float64) if self.gini else self.x_log_x(counts)

    def mass(self, totals: Ints, terms: Floats) -> Floats:
        """The mass of groups, from their weights and the sums of their terms."""
        if self.gini:
            return totals - terms / np.maximum(totals, TINY)
        return self.x_log_x(totals) - terms


@attrs.frozen(eq=False)
class Scoring:
    """What scores the splits of one tree, at any node."""

    config: Config
    impurity: Impurity
    row: float  # the weight that counts as one row
    training_weight: float
    least_weight: float  # that each child must reach
    hindsight: Floats  # (features, 1) each one's importance in an earlier tree, from 0 to 1
    weighted: bool  # whether some rows matter more than others
    directions: tuple[Direction, ...] = ()  # that the tree must keep


def scoring_for(
    root: LabelTotals,
    config: Config,
    row: float | None = None,
    directions: tuple[Direction, ...] = (),
) -> Scoring:
    """The scoring of a tree with this root. `row` is the scale of its weights, if it has any."""
    weight = root.weights.sum()
    table = x_log_x if root.weights.dtype.kind == "f" else x_log_x(np.arange(weight + 1)).take
    return Scoring(
        config=config,
        impurity=Impurity(config.criterion == "gini", table),  # whole counts are looked up
        row=row or 1,
        training_weight=float(weight),
        least_weight=config.min_leaf
        * (float(weight) if config.min_leaf < 1 else row or 1)
        * (1 - TIE),
        hindsight=np.zeros((1, 1)),
        weighted=row is not None,
        directions=directions,
    )
