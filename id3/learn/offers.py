"""What is asked of each feature at each node, and what it answers."""

import attrs

from id3.arrays import Floats, Ints
from id3.learn.config import Config
from id3.learn.counting import Front
from id3.learn.impurity import Impurity
from id3.tree.counts import TIE

NO_OFFER = -1.0  # the gain of a feature that has no allowed split; a real one is 0 or more


@attrs.frozen(eq=False)
class Judge:
    """What scoring a split needs to know."""

    front: Front
    impurity: Impurity
    config: Config
    training_weight: float

    @property
    def least_weight(self) -> float:
        """The weight that each child must reach."""
        return self.config.min_leaf * (1 - TIE)


@attrs.frozen(eq=False)
class Offers:
    """The best split of each column at each node, as arrays of shape (columns, nodes)."""

    gain: Floats
    information: Floats | float = 0  # the entropy of the children's weights, for gain ratio
    naming: Floats | float = 0  # the bits that name this split among those tried, for the charge
    low: Ints | int = 0  # for a threshold, the codes on either side of it
    high: Ints | int = 0
