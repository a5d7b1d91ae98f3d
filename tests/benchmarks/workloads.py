"""Synthetic tables. Labels follow five columns, two of which interact; the rest are noise."""

from typing import NamedTuple

import numpy as np


class Work(NamedTuple):
    cells: np.ndarray  # (rows, features): codes for categorical columns, else numbers
    labels: np.ndarray
    categorical: tuple[bool, ...]
    weights: np.ndarray | None = None

    @property
    def kinds(self):
        return {
            f"x{at}": "categorical" if c else "numeric" for at, c in enumerate(self.categorical)
        }

    def words(self):
        """Each column as an array of text."""
        return [
            np.array([f"value{v}" for v in range(c.max() + 1)], object)[c] for c in self.cells.T
        ]

    def text_rows(self):
        return list(zip(*self.words(), strict=True))


def _labels(draw, effects, classes, noise):
    a, b, c, d, e = effects
    score = a + b * c + d + e / 2
    labels = np.quantile(score, np.arange(1, classes) / classes).searchsorted(score)
    wrong = draw.random(len(labels)) < noise
    return np.where(wrong, (labels + draw.integers(1, classes, len(labels))) % classes, labels)


def categorical(rows, *, features=20, classes=2, noise=0.1, widest=None, seed=0):
    """Columns of 2 to 8 values; the last has `widest` values, if that is given."""
    draw = np.random.default_rng(seed)
    widths = draw.integers(2, 9, features)
    widths[-1] = widest or widths[-1]
    cells = draw.integers(0, widths, (rows, features))
    telling = draw.choice(features - 1, 5, replace=False)
    effects = [draw.normal(size=widths[at])[cells[:, at]] for at in telling]
    return Work(cells, _labels(draw, effects, classes, noise), (True,) * features)


def numeric(rows, *, features=20, classes=2, noise=0.1, seed=0):
    draw = np.random.default_rng(seed)
    cells = draw.normal(size=(rows, features))
    effects = cells[:, draw.choice(features, 5, replace=False)].T
    return Work(cells, _labels(draw, effects, classes, noise), (False,) * features)


def half_missing(rows):
    work = numeric(rows)
    holes = np.random.default_rng(1).random(work.cells.shape) < 0.5
    return work._replace(cells=np.where(holes, np.nan, work.cells))


def weighted(work):
    return work._replace(weights=np.random.default_rng(1).uniform(0.1, 2, len(work.labels)))


def few_integers(rows):
    work = numeric(rows)
    return work._replace(cells=np.rint(work.cells * 1.5).astype(int))


def mixed(rows):
    words, numbers = categorical(rows, features=10), numeric(rows, features=10, noise=0)
    cells = np.hstack([words.cells, numbers.cells])
    return Work(cells, words.labels & numbers.labels, words.categorical + numbers.categorical)


def chain(depth):
    return Work(np.arange(depth + 1.0)[:, None], np.arange(depth + 1) % 2, (False,))
