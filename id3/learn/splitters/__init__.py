"""Each kind of split: how to score it from counts, send rows down it, and write it as a test.

A *splitter* takes a level's histograms, and finds the best split of each of its features at every
node. Each feature has exactly one splitter, and `splitters_for` gives them in the order of their
columns. So a new kind of split is a file here with a splitter and its `Splits`, which take the
place of another in `splitters_for`; and, if no test can say it yet, a `Test` in `tree/routing.py`.
"""

from collections.abc import Sequence

from id3.learn.config import Config
from id3.learn.histogram import ColumnLayout
from id3.learn.splitters.groups import best_groupings
from id3.learn.splitters.multiway import multiway_splits
from id3.learn.splitters.splits import Splitter
from id3.learn.splitters.thresholds import best_thresholds


def splitters_for(layout: ColumnLayout, config: Config) -> Sequence[Splitter]:
    """The splitters that share out the features, in the order of their columns."""
    categorical = [best_groupings if config.group else multiway_splits] * bool(layout.categorical)
    return categorical + [best_thresholds] * (len(layout.features) > layout.categorical)
