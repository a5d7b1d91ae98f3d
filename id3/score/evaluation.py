"""How well a tree predicts labelled rows."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any, Generic

import attrs
import numpy as np

from id3.data.labelled import LabelledRows, labelled_rows
from id3.data.source import ColumnValues, Rows
from id3.errors import DataTypeError
from id3.score.batch import Answers, answer
from id3.tree.frozen_map import FrozenMap
from id3.tree.nodes import Tree, check_tree
from id3.tree.values import L, int_if_whole, label_order, label_type
from id3.wording import format_table, format_value, format_weight, short_repr

_MOST_MATRIX_LABELS = 20  # past this, the report lists the commonest mistakes instead


@attrs.frozen
class Scores:
    """Precision, recall and their harmonic mean; each is 0 where it would divide by 0."""

    precision: float
    recall: float
    f1: float
    support: float  # the weight of the rows that have the label


@attrs.frozen
class Evaluation(Generic[L]):
    """What a tree got right and wrong. It prints as a report."""

    rows: int
    unknown: int  # how many rows met a value that a split did not know
    accuracy: float
    baseline: float  # the accuracy of always answering with these rows' commonest label
    balanced_accuracy: float  # the mean recall of the labels that these rows have
    labels: tuple[L, ...]  # those that the rows have or were given, in label order
    confusion: Mapping[tuple[L, L], float]  # from (actual, predicted) to weight; zeros left out
    per_class: Mapping[L, Scores]
    macro: Scores  # the mean over labels
    weighted: Scores  # the mean over labels, weighted by their support

    def __str__(self) -> str:
        return "\n\n".join([_summary(self), _scores(self), _mistakes(self)])


def evaluate(
    tree: Tree[L],
    rows: Rows,
    names: Iterable[str] | None = None,
    *,
    label: str | None = None,
    labels: ColumnValues | None = None,
    weights: str | ColumnValues | None = None,
) -> Evaluation[L]:
    """Try a tree on labelled rows, given as to `fit`. Its schema stands in for `names` and `label`.

    >>> evaluate(weather, [("sunny", "hot", "high", "FALSE", "no")]).accuracy
    1.0
    """
    check_tree(tree)
    return evaluated(tree, labelled_rows(rows, names, label, labels, weights, tree=tree))


def evaluated(tree: Tree[L], given: LabelledRows) -> Evaluation[L]:
    """Try a tree on examples."""
    answers = answer_examples(tree, given)
    confusion: Counter[tuple[L, L]] = Counter()
    for slot, actual, weight in arrivals(answers, given):
        confusion[actual, answers.nodes[slot].label] += weight  # type: ignore[assignment]
    return from_confusion(confusion, len(given.labels), int(answers.unknown.sum()))


def answer_examples(tree: Tree[L], given: LabelledRows) -> Answers[L]:
    """A tree's answers for the examples that count, whose labels must be of its type."""
    if label_type(tree.label) != label_type(given.classes[0]):
        raise DataTypeError(
            f"the rows have labels such as {short_repr(given.classes[0])}, but the tree gives "
            f"labels such as {short_repr(tree.label)}; convert them, or say which column is the "
            f"label"
        )
    return answer(tree, given.features, only=given.rows)


def arrivals(answers: Answers[Any], given: LabelledRows) -> Iterable[tuple[int, Any, float]]:
    """Each slot and label that rows came to rest with, and their weight."""
    keys = answers.reached * len(given.classes) + given.labels
    if given.weights is None:
        keys, weights = np.unique(keys, return_counts=True)
    else:
        keys, inverse = np.unique(keys, return_inverse=True)
        weights = np.bincount(inverse, given.weights)
    slots, labels = np.divmod(keys, len(given.classes))
    actual = map(given.classes.__getitem__, labels.tolist())
    return zip(slots.tolist(), actual, weights.tolist(), strict=True)


def from_confusion(
    confusion: Mapping[tuple[L, L], float], rows: int, unknown: int
) -> Evaluation[L]:
    """Every measure, from the weight of each (actual, predicted) pair."""
    labels = tuple(sorted({label for pair in confusion for label in pair}, key=label_order))
    actual, predicted = dict.fromkeys(labels, 0.0), dict.fromkeys(labels, 0.0)
    for (truth, guess), weight in confusion.items():
        actual[truth] += weight
        predicted[guess] += weight
    hits = {label: confusion.get((label, label), 0) for label in labels}
    each = [_class_scores(hits[label], actual[label], predicted[label]) for label in labels]
    total = math.fsum(actual.values())
    recalls = [scores.recall for scores in each if scores.support]
    pairs = sorted(confusion, key=lambda pair: tuple(map(label_order, pair)))
    return Evaluation(
        rows=rows,
        unknown=unknown,
        accuracy=math.fsum(hits.values()) / total,
        baseline=max(actual.values()) / total,
        balanced_accuracy=math.fsum(recalls) / len(recalls),
        labels=labels,
        confusion=FrozenMap((pair, int_if_whole(confusion[pair])) for pair in pairs),
        per_class=FrozenMap(zip(labels, each, strict=True)),
        macro=_mean(each, [1] * len(each), total),
        weighted=_mean(each, list(actual.values()), total),
    )


def _class_scores(hits: float, actual: float, predicted: float) -> Scores:
    precision, recall = hits / (predicted or 1), hits / (actual or 1)
    return Scores(precision, recall, 2 * hits / (actual + predicted), int_if_whole(actual))


def _mean(each: list[Scores], weights: list[float], support: float) -> Scores:
    table = [(scores.precision, scores.recall, scores.f1) for scores in each]
    precision, recall, f1 = np.average(table, axis=0, weights=weights).tolist()
    return Scores(precision, recall, f1, int_if_whole(support))


def _summary(result: Evaluation[Any]) -> str:
    return format_table(
        [
            ["rows", f"{result.rows:,}"],
            ["accuracy", f"{result.accuracy:.2%}"],
            ["majority baseline", f"{result.baseline:.2%}"],
            ["balanced accuracy", f"{result.balanced_accuracy:.2%}"],
            ["rows that met an unknown value", f"{result.unknown:,}"],
        ]
    )


def _scores(result: Evaluation[Any]) -> str:
    lines = [(format_value(label), scores) for label, scores in result.per_class.items()]
    lines += [("(macro average)", result.macro), ("(weighted average)", result.weighted)]
    cells = [
        [name, f"{s.precision:.4f}", f"{s.recall:.4f}", f"{s.f1:.4f}", format_weight(s.support)]
        for name, s in lines
    ]
    return format_table([["label", "precision", "recall", "F1", "support"], *cells])


def _mistakes(result: Evaluation[Any]) -> str:
    labels, confusion = result.labels, result.confusion
    if len(labels) <= _MOST_MATRIX_LABELS:
        matrix = [
            [format_value(a), *(format_weight(confusion.get((a, p), 0)) for p in labels)]
            for a in labels
        ]
        return format_table([["actual \\ predicted", *map(format_value, labels)], *matrix])
    wrong = Counter({(a, p): weight for (a, p), weight in confusion.items() if a != p})
    worst = [
        [format_value(a), format_value(p), format_weight(n)]
        for (a, p), n in wrong.most_common(_MOST_MATRIX_LABELS)
    ]
    return "commonest mistakes\n" + format_table([["actual", "predicted", "weight"], *worst])
