"""A fitted scikit-learn tree, alone or at the end of a pipeline, as a tree over the raw columns."""

import math
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from id3.errors import FormatError, OptionError, TreeError
from id3.importers.decisions import Decision, Destination, unfolded
from id3.importers.piecewise import Outcome, as_float32, at_most, composed
from id3.tree.nodes import Leaf, Tree
from id3.tree.schema import NO_INFO, Kind, Schema, as_tuple
from id3.wording import format_list, short_repr

if TYPE_CHECKING:
    from id3.importers.pipeline import PipelineColumn

_ROUNDING = 1e-12  # more than a share times its total can be out by


def from_sklearn(model: Any, names: Iterable[str] | None = None) -> Tree[Any]:
    """The tree that answers raw rows as a fitted `DecisionTreeClassifier` or its `Pipeline` does.

    `names` names the columns of a model that was fitted on an array; by default x0, x1 and so on.

    >>> from sklearn.tree import DecisionTreeClassifier
    >>> model = DecisionTreeClassifier().fit([[18], [30], [50]], ["no", "no", "yes"])
    >>> id3.predict(from_sklearn(model, ["age"]), {"age": 45})
    'yes'
    """
    from id3.importers.pipeline import PipelineColumn, transformed  # which needs scikit-learn

    steps = _steps(model)
    classifier = _checked_classifier(steps[-1])
    try:
        raw = _names(steps[0], names)
        columns = [PipelineColumn(name) for name in raw]
        for step in steps[:-1]:
            columns = transformed(step, columns)
        schema = _schema(raw, columns, classifier.tree_)
        return unfolded(_root(classifier, columns, schema), schema)
    except TreeError as error:
        raise FormatError(f"a tree cannot hold this model: {error}") from None


def _steps(model: Any) -> list[Any]:
    """The steps that do something, with those of inner pipelines in their places."""
    from sklearn.pipeline import Pipeline

    if not isinstance(model, Pipeline):
        return [model]
    inner = (step for _, step in model.steps if step not in (None, "passthrough"))
    return [each for step in inner for each in _steps(step)] or [None]


def _checked_classifier(model: Any) -> Any:
    from sklearn.tree import DecisionTreeClassifier

    if getattr(type(model), "predict", None) is not DecisionTreeClassifier.predict or not (
        isinstance(model, DecisionTreeClassifier)
    ):
        hint = "; pass its `best_estimator_`" if hasattr(model, "best_estimator_") else ""
        raise FormatError(
            "expected a DecisionTreeClassifier, or a Pipeline that ends in one, but got a "
            f"{type(model).__name__}{hint}"
        )
    if not hasattr(model, "tree_"):
        raise FormatError("the model is not fitted; call its `fit` first")
    if model.n_outputs_ > 1:
        raise FormatError(
            f"the model gives {model.n_outputs_} labels for each row, and a tree gives one"
        )
    return model


def _names(first: Any, given: Iterable[str] | None) -> Sequence[str]:
    if not hasattr(first, "n_features_in_"):
        raise FormatError(f"the pipeline's {type(first).__name__} is not fitted; call `fit` first")
    own, width = tuple(getattr(first, "feature_names_in_", ())), first.n_features_in_
    if given is None:
        return own or [f"x{at}" for at in range(width)]
    names = as_tuple(given, "`names`")
    if own and names != own:
        raise OptionError(f"the model knows its columns as {format_list(own)}; leave out `names`")
    if len(names) != width:
        raise OptionError(f"the model takes {width} columns, but `names` has {len(names)}")
    return names


def _schema(names: Sequence[str], columns: Sequence["PipelineColumn"], fitted: Any) -> Schema:
    kinds: dict[str, Kind] = dict.fromkeys(names, "ignore")
    infos = {column.name: column.info for column in columns if column.info != NO_INFO}
    kinds |= dict.fromkeys((column.name for column in columns), "categorical")
    kinds |= {c.name: "numeric" for c in columns if Outcome.UNCHANGED in c.encoding.intervals}
    mean_weight = fitted.weighted_n_node_samples[0] / fitted.n_node_samples[0]
    return Schema(
        names, map(kinds.__getitem__, names), None, infos, None, None, _whole(mean_weight)
    )


def _root(classifier: Any, columns: Sequence["PipelineColumn"], schema: Schema) -> Destination:
    fitted, labels = classifier.tree_, classifier.classes_
    shares = fitted.value[:, 0, :]
    weights = np.nan_to_num(shares * fitted.weighted_n_node_samples[:, None]).tolist()
    answers = [
        Leaf(labels[best], counts=dict(zip(labels, map(_whole, each), strict=True)), schema=schema)
        for best, each in zip(shares.argmax(axis=1), weights, strict=True)
    ]
    places: list[Destination] = list(answers)
    splits = np.flatnonzero(fitted.children_left >= 0)[::-1]  # children come after their parent
    facts = fitted.feature, fitted.threshold, fitted.children_left, fitted.children_right
    for at, feature, threshold, left, right, gaps_go_left in zip(
        splits.tolist(),
        *(fact[splits].tolist() for fact in (*facts, fitted.missing_go_to_left)),
        strict=True,
    ):
        column, low, high = columns[feature], places[left], places[right]
        if column.fault:
            raise FormatError(f"the encoder of {short_repr(column.name)} {column.fault}")
        test = at_most(threshold, low, high, low if gaps_go_left else high)
        ways = composed(as_float32(column.encoding), test, rounded=True)
        ways = ways.map(lambda end: None if end is Outcome.REJECTED else end)
        places[at] = Decision(column.name, ways, answers[at])
    return places[0]


def _whole(weight: float) -> float:
    """A weight without the error of storing it as a share, where it was a whole number."""
    return round(weight) if math.isclose(weight, round(weight), rel_tol=_ROUNDING) else weight
