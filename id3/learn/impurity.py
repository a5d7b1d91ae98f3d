"""Entropy and Gini impurity, as sums over counts.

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

TINY = 1e-300  # stands in for 0 under a logarithm or a division whose result is then unused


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


def impurity_for(gini: bool, most_rows: int | None) -> Impurity:
    """An impurity. Where counts are whole and at most `most_rows`, it looks logarithms up."""
    return Impurity(gini, x_log_x if most_rows is None else x_log_x(np.arange(most_rows + 1)).take)
