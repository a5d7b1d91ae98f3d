"""Cross-validation: how well a way of learning does on rows that it has not seen."""

import random
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from statistics import fmean, stdev
from typing import Any, Generic

import attrs
import numpy as np

from id3.arrays import Ints
from id3.data.encode import encode
from id3.data.labelled import LabelledRows, labelled_rows
from id3.data.roles import Kinds
from id3.data.source import ColumnValues, Rows
from id3.errors import OptionError
from id3.learn.config import TEXTBOOK, Config, checked_config
from id3.learn.counting import CodeMatrix, code_matrix
from id3.learn.fit import fit_encoded, fit_small, prepared
from id3.learn.grow import Progress
from id3.learn.monotone import Monotone
from id3.score.evaluation import Evaluation, Outcomes, evaluation_of, outcomes_of
from id3.tree.costs import Costs
from id3.tree.frozen_map import FrozenMap
from id3.tree.nodes import Tree
from id3.tree.traverse import Size, size
from id3.tree.values import L
from id3.wording import checked_int, format_table, short_repr

_MOST_SIZES = 1000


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

    def learn(matrix: CodeMatrix, rows: Ints) -> list[Tree[Any]]:
        return [fit_encoded(matrix, config, rows, costs=costs, monotone=monotone)]

    return _validated(given, folds, seed, learn, progress)[0]


@attrs.frozen
class ValidationCurve(Mapping[int, CrossValidation[L]]):
    """A `CrossValidation` for each budget of leaves, smallest first. It prints as a table."""

    _results: Mapping[int, CrossValidation[L]]

    def __getitem__(self, max_leaves: int) -> CrossValidation[L]:
        return self._results[max_leaves]

    def __iter__(self) -> Iterator[int]:
        return iter(self._results)

    def __len__(self) -> int:
        return len(self._results)

    def __str__(self) -> str:
        table = [["max leaves", "leaves", "accuracy", "AUC", "mean cost"]]
        for most, result in self.items():
            leaves, cost = fmean(each.leaves for each in result.sizes), result.pooled.cost
            figures = zip((result.accuracy, result.auc, cost), (".2%", ".4f", ".4g"), strict=True)
            cells = ("" if x is None else format(x, form) for x, form in figures)
            table.append([f"{most:,}", f"{leaves:,.1f}", *cells])
        columns = [column for column in zip(*table, strict=True) if any(column[1:])]
        return format_table(list(zip(*columns, strict=True)))


def validation_curve(
    rows: Rows,
    names: Iterable[str] | None = None,
    *,
    max_leaves: Iterable[int],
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
) -> ValidationCurve[Any]:
    """As `cross_validate`, for each of `max_leaves` in the place of the config's own.

    One search in each fold serves all the budgets.

    >>> validation_curve([(0, "no"), (1, "yes")] * 5, max_leaves=[1, 2], folds=5)[2].accuracy
    1.0
    """
    sizes = _checked_sizes(max_leaves)
    largest = attrs.evolve(checked_config(config), max_leaves=sizes[-1])
    given = labelled_rows(rows, names, label, labels, weights, repeats, kinds=kinds)

    def learn(matrix: CodeMatrix, rows: Ints) -> list[Tree[Any]]:
        return fit_small(*prepared(matrix, largest, rows, costs, monotone), sizes)

    results = _validated(given, folds, seed, learn, progress)
    return ValidationCurve(FrozenMap(zip(sizes, results, strict=True)))


def _checked_sizes(given: Iterable[int]) -> list[int]:
    sizes = list(islice(given, _MOST_SIZES + 1)) if isinstance(given, Iterable) else []
    if not 0 < len(sizes) <= _MOST_SIZES:
        raise OptionError(
            f"max_leaves must list 1 to {_MOST_SIZES:,} budgets, as range(2, 17) does, but is "
            f"{short_repr(given)}"
        )
    return sorted({checked_int("each of max_leaves", size, 1) for size in sizes})


def _validated(
    given: LabelledRows,
    folds: int,
    seed: int,
    learn: Callable[[CodeMatrix, Ints], Sequence[Tree[Any]]],
    progress: Progress | None,
) -> list[CrossValidation[Any]]:
    """A result for each of the trees that `learn` gives for some rows."""
    fold_of = _dealt(given.labels, folds, seed)
    given = attrs.evolve(given, features=given.features.kept())
    matrix = code_matrix(encode(given))

    def scored(fold: int) -> list[tuple[Outcomes, Size]]:
        trees = learn(matrix, (fold_of != fold).nonzero()[0])
        if progress:
            progress((fold + 1) / folds)
        held_out = given.take((fold_of == fold).nonzero()[0])
        return [(outcomes_of(tree, held_out), size(tree)) for tree in trees]

    def together(scores: Sequence[tuple[Outcomes, Size]]) -> CrossValidation[Any]:
        results, sizes = zip(*scores, strict=True)
        each = tuple(evaluation_of([result]) for result in results)
        return CrossValidation(each, sizes, evaluation_of(results))

    return list(map(together, zip(*map(scored, range(folds)), strict=True)))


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
