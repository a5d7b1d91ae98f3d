"""Entropy and information gain, as a student works them out."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import attrs
import numpy as np

from id3.arrays import Ints
from id3.data.encode import TrainingSet, training_set
from id3.data.ranks import ranked_labels
from id3.data.roles import Kinds
from id3.data.source import ColumnValues, Rows, as_column
from id3.learn.config import TEXTBOOK, Config
from id3.learn.counting import CodeMatrix, code_matrix
from id3.learn.fit import fit_encoded
from id3.learn.importances import Gain, bits, gain_of
from id3.learn.subsets import children_of, rows_where
from id3.prune.loss import training_weight
from id3.tree.frozen_map import FrozenMap
from id3.tree.nodes import Split, Tree
from id3.tree.routing import branches
from id3.tree.text import phrasing
from id3.wording import (
    check_amount,
    format_counts,
    format_table,
    format_value,
    format_weight,
    short_repr,
)

_MOST_BRANCHES = 12  # that are printed for one feature


def entropy(labels: Iterable[object] | Mapping[Any, float]) -> float:
    """The entropy in bits of some labels, or of a mapping from each label to its count.

    >>> round(entropy(["yes"] * 9 + ["no"] * 5), 4), round(entropy({"yes": 9, "no": 5}), 4)
    (0.9403, 0.9403)
    """
    if isinstance(labels, Mapping):
        for label, count in labels.items():
            check_amount(f"the count of {short_repr(label)}", count)
        most = max(labels.values(), default=0)  # over which their sum cannot overflow
        return bits(filter(None, (float(count / most) for count in labels.values() if count)))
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
    where: Mapping[str, object] | None = None,
) -> Gains:
    """What each feature gains on labelled rows, given as to `fit`; a number at its best threshold.

    With `where`, which is as in `witness`, only the rows that meet it count, as at a deeper node.

    >>> gains([("sunny", "no"), ("overcast", "yes")], ["outlook"])["outlook"].gain
    1.0
    """
    data = training_set(rows, names, label, labels, weights, repeats, kinds)
    chosen = None if where is None else rows_where(data, where)
    return _gains_of(_single_features(data), chosen)


def steps(data: TrainingSet) -> Iterator[str]:
    """The working at each node of the textbook's tree, from the root down, as on paper."""
    tree, matrices = fit_encoded(code_matrix(data), TEXTBOOK), list(_single_features(data))
    phrases = phrasing(tree)
    stack: list[tuple[Tree[Any], str, Ints]] = [(tree, "", np.arange(len(data.labels)))]
    while stack:
        node, path, rows = stack.pop()
        heading = f"== {path or 'all rows'}"
        if not isinstance(node, Split):
            reason = "one label" if len(node.counts) == 1 else "nothing left to split on"
            counts = format_counts(node.counts)
            yield f"{heading}\n{reason}  [{counts}]\n-> {format_value(node.label)}"
            continue
        found = _gains_of(matrices, rows)
        left = {name: gain for name, gain in found.items() if isinstance(gain.stump, Split)}
        working = attrs.evolve(found, gains=left)
        yield f"{heading}\n{working}\n\n-> split on {format_value(node.feature)}"
        routes = children_of(data, node.feature, node.test, rows)
        by_child = rows[routes.argsort(kind="stable")]
        parts = np.split(by_child, np.bincount(routes).cumsum()[:-1])
        ways = (phrases.words(node.feature, way, enclosed=True) for way in branches(node.test))
        paths = (f"{path} and {words}" if path else words for words in ways)
        stack += reversed(list(zip(node.children, paths, parts, strict=True)))


def _single_features(data: TrainingSet) -> Iterator[CodeMatrix]:
    """The rows with no feature, and then with each feature alone."""
    return (code_matrix(data.only(at)) for at in ([], *([at] for at in range(len(data.features)))))


def _gains_of(matrices: Iterable[CodeMatrix], rows: Ints | None) -> Gains:
    """The gains of some rows, from what `_single_features` gives."""
    stumps = ((matrix.data, fit_encoded(matrix, Config(max_depth=1), rows)) for matrix in matrices)
    counts = next(stumps)[1].counts
    found = FrozenMap((data.features[0].name, gain_of(stump)) for data, stump in stumps)
    return Gains(bits(counts.values()), counts, found)


def _working(stump: Tree[Any]) -> list[list[str]]:
    if not isinstance(stump, Split):
        return []
    phrases = phrasing(stump)
    lines = [
        [
            phrases.words(stump.feature, condition),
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
