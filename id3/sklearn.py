"""The learner as a scikit-learn classifier. Needs the "sklearn" extra."""

from collections.abc import Mapping
from typing import Any, Literal, Self

import attrs
import numpy as np
from numpy.typing import NDArray

from id3.data.encode import TrainingSet, training_set
from id3.data.frames import from_series
from id3.data.ranks import ranked_labels
from id3.data.roles import Kinds, positions_of
from id3.data.source import as_table
from id3.data.table import DataTable
from id3.errors import DataTypeError, OptionError, missing_extra
from id3.learn.config import TEXTBOOK, Config, Criterion, checked_config
from id3.learn.counting import code_matrix
from id3.learn.fit import fit_encoded
from id3.learn.importances import importances
from id3.learn.monotone import Monotone
from id3.score.batch import Answers, answer
from id3.score.compiled import slot_ids
from id3.tree.costs import Costs
from id3.tree.features import domains_of
from id3.tree.nodes import Tree
from id3.tree.predict import shares
from id3.tree.rows import by_name
from id3.wording import check_amount

try:
    from scipy.sparse import issparse
    from sklearn.base import BaseEstimator, ClassifierMixin
    from sklearn.utils.class_weight import compute_sample_weight
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import check_is_fitted, validate_data
except ImportError as error:
    raise missing_extra("id3.sklearn", "sklearn") from error

__all__ = ["ID3Classifier"]


class ID3Classifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Learns what `id3.fit` learns, and keeps it as `tree_`. Text and NaN need no encoding.

    `config` is a preset. Each of its fields that is also given here, as a grid search would, is
    replaced. `kinds`, `costs` and `monotone` are as in `id3.fit`, and `class_weight` and
    `min_weight_fraction_leaf` as in scikit-learn's trees.
    `X` is any data in memory that `id3.fit` takes, and columns that have names are read by name.

    >>> ID3Classifier().fit([["sunny"], ["overcast"]], ["no", "yes"]).predict([["sunny"]]).tolist()
    ['no']
    """

    tree_: Tree[Any]
    classes_: NDArray[Any]

    def __init__(
        self,
        config: Config | None = None,
        *,
        kinds: Kinds | None = None,
        costs: Costs | None = None,
        monotone: Monotone | None = None,
        class_weight: Mapping[Any, float] | Literal["balanced"] | None = None,
        min_weight_fraction_leaf: float = 0.0,
        max_depth: int | None = None,
        max_leaves: int | None = None,
        min_leaf: float | None = None,
        min_gain: float | None = None,
        criterion: Criterion | None = None,
        group: bool | None = None,
        charge: bool | None = None,
        memory: float | None = None,
        hindsight: float | None = None,
        confidence: float | None = None,
        parsimony: float | None = None,
        route_unknown: bool | None = None,
    ) -> None:
        self.config = config
        self.kinds = kinds
        self.costs = costs
        self.monotone = monotone
        self.class_weight = class_weight
        self.min_weight_fraction_leaf = min_weight_fraction_leaf
        self.max_depth = max_depth
        self.max_leaves = max_leaves
        self.min_leaf = min_leaf
        self.min_gain = min_gain
        self.criterion = criterion
        self.group = group
        self.charge = charge
        self.memory = memory
        self.hindsight = hindsight
        self.confidence = confidence
        self.parsimony = parsimony
        self.route_unknown = route_unknown

    def fit(self, X: Any, y: Any, sample_weight: Any = None, repeats: Any = None) -> Self:
        """Learn a tree. `sample_weight` is the `weights` of `id3.fit`, at any scale."""
        targets = validate_data(self, y=_targets(y))
        table = self._table(X, reset=True)
        check_classification_targets(targets)
        weights = None if sample_weight is None else np.asanyarray(sample_weight)
        if self.class_weight is not None:
            by_class = _class_weights(self.class_weight, targets, repeats)
            weights = by_class if weights is None else by_class * weights
        labels = y if hasattr(y, "name") else targets  # a series gives the label its name
        data = training_set(table, None, None, labels, weights, repeats, self.kinds)
        self.tree_ = fit_encoded(
            code_matrix(data), self._config(data), costs=self.costs, monotone=self.monotone
        )
        self.classes_ = np.unique(targets)
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        """The label of each row."""
        answers = self._answers(X)
        slots, rows = np.unique(answers.reached, return_inverse=True)
        position = self._positions()
        return self.classes_.take([position[answers.nodes[slot].label] for slot in slots]).take(
            rows
        )

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """The probability of each of `classes_`, for each row."""
        answers = self._answers(X)
        slots, rows = np.unique(answers.reached, return_inverse=True)
        position = self._positions()
        table = np.zeros((len(slots), len(position)))
        for line, slot in zip(table, slots, strict=True):
            for label, share in shares(answers.nodes[slot]).items():
                line[position[label]] = share
        return table.take(rows, axis=0)

    def predict_log_proba(self, X: Any) -> NDArray[np.float64]:
        """The logarithms of `predict_proba`."""
        with np.errstate(divide="ignore"):
            return np.log(self.predict_proba(X))

    def apply(self, X: Any) -> NDArray[np.intp]:
        """The id of the node that answers each row, as from `id3.node_ids`."""
        reached = self._answers(X).reached
        return slot_ids(self.tree_).take(reached)

    @property
    def feature_importances_(self) -> NDArray[np.float64]:
        """`id3.importances`, in column order."""
        check_is_fitted(self)
        return np.array(list(importances(self.tree_).values()))

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A parameter that is newer than the pickle takes its default."""
        ID3Classifier.__init__(self)
        super().__setstate__(state)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags

    def _config(self, data: TrainingSet) -> Config:
        given = {name: getattr(self, name) for name in attrs.fields_dict(Config)}
        changes = {name: value for name, value in given.items() if value is not None}
        config = attrs.evolve(checked_config(self.config or TEXTBOOK), **changes)
        check_amount("min_weight_fraction_leaf", share := self.min_weight_fraction_leaf)
        if share > 0.5:
            raise OptionError(f"min_weight_fraction_leaf must be at most 0.5, but is {share}")
        if not share:
            return config
        mass = data.weights.mass
        rows = len(data.labels) if mass is None else mass.sum() / data.weights.scale()
        least = config.min_leaf if config.min_leaf < 1 else config.min_leaf / rows
        return attrs.evolve(config, min_leaf=share) if share > least else config

    def _table(self, X: Any, reset: bool) -> DataTable:
        """Check `X` as scikit-learn would, but leave each column its own type and its name."""
        if _is_plain_array(X):
            cells = np.array(X, object) if isinstance(X, list | tuple) else X
            return as_table(
                validate_data(self, cells, reset=reset, dtype=None, ensure_all_finite=False)
            )
        table = as_table(X)
        if not reset and table.names is not None:
            if hasattr(X, "shape") and not hasattr(self, "feature_names_in_"):
                validate_data(self, X, reset=False, skip_check_array=True)  # which warns
                return attrs.evolve(table, names=None)
            names = tuple(domains_of(self.tree_))
            return table.select(positions_of(names, table.names), names)
        validate_data(self, np.empty((0, len(table.columns))), reset=reset, skip_check_array=True)
        if table.names is not None:
            self.feature_names_in_ = np.array(table.names, object)
        return table

    def _answers(self, X: Any) -> Answers[Any]:
        check_is_fitted(self)
        return answer(self.tree_, self._table(X, reset=False))

    def _positions(self) -> dict[Any, int]:
        return {label: at for at, label in enumerate(self.classes_.tolist())}


def _class_weights(given: Any, targets: NDArray[Any], repeats: Any) -> NDArray[np.float64]:
    """Each row's weight by its class. A balance counts each row as often as it repeats."""
    if repeats is None or not isinstance(given, str):
        return np.asarray(compute_sample_weight(given, targets))
    codes = np.unique(targets, return_inverse=True)[1]
    totals = np.bincount(codes, np.asarray(repeats, float))
    return np.asarray(totals.mean() / np.where(totals > 0, totals, 1))[codes]


def _is_plain_array(X: Any) -> bool:
    """Whether scikit-learn can make an array of `X` and lose no name, type or mask."""
    if isinstance(X, np.ndarray) and not (X.ndim == 1 and X.dtype == object):
        return not (X.dtype.names or np.ma.isMaskedArray(X))
    if isinstance(X, list | tuple | np.ndarray):
        try:
            return not len(X) or by_name(X[0]) is None
        except DataTypeError:
            return True  # to be refused in scikit-learn's words
    is_array = issparse(X) or hasattr(X, "__array__")
    return is_array and not hasattr(X, "columns")


def _targets(y: Any) -> Any:
    """Labels in an array of their own type. NumPy would make floats of nullable ints and bools."""
    is_plain = isinstance(getattr(y, "dtype", None), np.dtype) and not np.ma.isMaskedArray(y)
    if is_plain or (column := from_series(y, "`y`")) is None:
        return y
    found = ranked_labels(column, "the label", None)
    is_text = any(isinstance(label, str) for label in found.values)
    return np.array(found.values, object if is_text else None).take(found.codes)
