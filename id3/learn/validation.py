"""Cross-validation: how well a way of learning does on rows that it has not seen."""

import random
from collections.abc import Iterable, Sequence
from statistics import fmean, stdev
from typing import Any, Generic

import attrs
import numpy as np

from id3.arrays import Ints
from id3.data.encode import encode
from id3.data.labelled import labelled_rows
from id3.data.roles import Kinds
from id3.data.source import ColumnValues, Rows
from id3.errors import OptionError
from id3.learn.config import TEXTBOOK, Config
from id3.learn.counting import code_matrix
from id3.learn.fit import fit_encoded
from id3.learn.grow import Progress
from id3.learn.monotone import Monotone
from id3.score.evaluation import Evaluation, evaluation_of, outcomes_of
from id3.tree.costs import Costs
from id3.tree.traverse import Size, size
from id3.tree.values import L
from id3.wording import checked_int, format_table


@attrs.frozen
class CrossValidation(Generic[L]):
    """Each fold's results and its tree's size, and all rows pooled. It prints as a report."""

    folds: tuple[Evaluation[L], ...]
    sizes: tuple[Size, ...]
    pooled: Evaluation[L]

    @property
    def accuracy(self) -> float:
        """The accuracy over all rows."""
        return self.pooled.accuracy

    @property
    def auc(self) -> float | None:
        """The mean AUC of the folds that have one. Pooling would rank one tree against another."""
        found = [fold.auc for fold in self.folds if fold.auc is not None]
        return fmean(found) if found else None

    def __str__(self) -> str:
        columns: dict[tuple[str, str], Sequence[float | None]] = {
            ("accuracy", ".2%"): [fold.accuracy for fold in self.folds],
            ("AUC", ".4f"): [fold.auc for fold in self.folds],
            ("leaves", ",.1f"): [each.leaves for each in self.sizes],
        }
        table = [
            ["fold", *(str(at + 1) for at in range(len(self.folds))), "mean", "standard deviation"],
            ["rows", *(f"{fold.rows:,}" for fold in self.folds), "", ""],
        ]
        for (name, form), values in columns.items():
            known = [value for value in values if value is not None]
            summary = [fmean(known), stdev(known)] if len(known) > 1 else [None, None]
            cells = ("" if x is None else format(x, form) for x in [*values, *summary])
            table.append([name, *(cell.removesuffix(".0") for cell in cells)])
        return f"{format_table(list(zip(*table, strict=True)))}\n\n{self.pooled}"


def cross_validate(
    rows: Rows,
    names: Iterable[str] | None = None,
    *,
    label: str | None = None,
    labels: ColumnValues | None = None,
    kinds: Kinds | None = None,
    weights: str | ColumnValues | None = None,
    repeats: str | ColumnValues | None = None,
    costs: Costs | None = None,
    monotone: Monotone | None = None,
    folds: int = 10,
    seed: int = 0,
    config: Config = TEXTBOOK,
    progress: Progress | None = None,
) -> CrossValidation[Any]:
    """Hold out each of `folds` stratified parts in turn, and learn from the rest as `fit` would.

    The data is encoded once, and kinds are inferred from all of it.

    >>> cross_validate([(0, "no"), (1, "yes")] * 5, folds=5).accuracy
    1.0
    """
    given = labelled_rows(rows, names, label, labels, weights, repeats, kinds=kinds)
    fold_of = _dealt(given.labels, folds, seed)
    given = attrs.evolve(given, features=given.features.kept())
    matrix = code_matrix(encode(given))
    results, sizes = [], []
    for fold in range(folds):
        held_out = fold_of == fold
        tree = fit_encoded(matrix, config, (~held_out).nonzero()[0], costs=costs, monotone=monotone)
        results.append(outcomes_of(tree, given.take(held_out.nonzero()[0])))
        sizes.append(size(tree))
        if progress:
            progress((fold + 1) / folds)
    each = tuple(evaluation_of([result]) for result in results)
    return CrossValidation(each, tuple(sizes), evaluation_of(results))


def _dealt(labels: Ints, folds: int, seed: int) -> Ints:
    """Each row's fold: the rows are shuffled, sorted by label, and dealt out like cards."""
    if checked_int("folds", folds, 2) > len(labels):
        raise OptionError(
            f"folds must be an int up to {len(labels)}, the row count, but is {folds}"
        )
    draw = random.Random(checked_int("seed", seed, 0)).random  # a stream that will never change
    luck = np.fromiter(iter(draw, None), np.float64, len(labels))
    fold_of = np.empty(len(labels), np.intp)
    fold_of[np.lexsort((luck, labels))] = np.arange(len(labels)) % folds
    return fold_of
