"""Entropy and information gain, as a student works them out."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import attrs
import numpy as np

from id3.data.encode import TrainingSet, training_set
from id3.data.ranks import ranked_labels
from id3.data.roles import Kinds
from id3.data.source import ColumnValues, Rows, as_column
from id3.learn.config import Config
from id3.learn.counting import code_matrix
from id3.learn.fit import fit_encoded
from id3.learn.importances import Gain, bits, gain_of
from id3.prune.loss import training_weight
from id3.tree.frozen_map import FrozenMap
from id3.tree.nodes import Split, Tree
from id3.tree.routing import branches
from id3.tree.text import format_condition
from id3.wording import format_counts, format_table, format_value, format_weight

_MOST_BRANCHES = 12  # that are printed for one feature


def entropy(labels: Iterable[object]) -> float:
    """The entropy of some labels, in bits.

    >>> round(entropy(["yes"] * 9 + ["no"] * 5), 4)
    0.9403
    """
    codes = ranked_labels(as_column(labels, "`labels`"), "the label", None).codes
    return bits(np.bincount(codes).tolist())


@attrs.frozen
class Gains(Mapping[str, Gain]):
    """Each feature's `Gain` by its name, in column order. It prints as the working, best first."""

    entropy: float
    counts: Mapping[Any, float]
    _gains: Mapping[str, Gain]

    def __getitem__(self, feature: str) -> Gain:
        return self._gains[feature]

    def __iter__(self) -> Iterator[str]:
        return iter(self._gains)

    def __len__(self) -> int:
        return len(self._gains)

    def __str__(self) -> str:
        ranked = sorted(self.items(), key=lambda item: -round(item[1].gain, 9))
        summary = [["feature", "remainder", "gain", "split information", "ratio"]]
        working = [["branch", "weight", "entropy", "labels"]]
        for name, each in ranked:
            figures = each.remainder, each.gain, each.split_information, each.ratio
            summary.append([format_value(name), *(f"{figure:.4f}" for figure in figures)])
            working += _working(each.stump)
        heading = f"entropy {self.entropy:.4f} bits  [{format_counts(self.counts)}]"
        return "\n\n".join([heading, format_table(summary), format_table(working)])


def gains(
    rows: Rows,
    names: Iterable[str] | None = None,
    *,
    label: str | None = None,
    labels: ColumnValues | None = None,
    kinds: Kinds | None = None,
    weights: str | ColumnValues | None = None,
    repeats: str | ColumnValues | None = None,
) -> Gains:
    """What each feature gains on labelled rows, given as to `fit`; a number at its best threshold.

    >>> gains([("sunny", "no"), ("overcast", "yes")], ["outlook"])["outlook"].gain
    1.0
    """
    data = training_set(rows, names, label, labels, weights, repeats, kinds)
    counts = _stump(data.only([])).counts
    found = {
        feature.name: gain_of(_stump(data.only([at]))) for at, feature in enumerate(data.features)
    }
    return Gains(bits(counts.values()), counts, FrozenMap(found))


def _stump(data: TrainingSet) -> Tree[Any]:
    return fit_encoded(code_matrix(data), Config(max_depth=1))


def _working(stump: Tree[Any]) -> list[list[str]]:
    if not isinstance(stump, Split):
        return []
    lines = [
        [
            format_condition(stump.feature, condition),
            format_weight(training_weight(child)),
            f"{bits(child.counts.values()):.4f}",
            format_counts(child.counts),
        ]
        for child, condition in zip(
            stump.children[:_MOST_BRANCHES], branches(stump.test), strict=False
        )
    ]
    if (more := len(stump.children) - len(lines)) > 0:
        lines.append([f"({more:,} more)", "", "", ""])
    return lines
