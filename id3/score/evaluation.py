"""How well a tree predicts labelled rows."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Generic

import attrs
import numpy as np

from id3.data.labelled import LabelledRows, labelled_rows
from id3.data.source import ColumnValues, Rows
from id3.errors import DataTypeError
from id3.score.batch import Answers, answer
from id3.score.compiled import slot_ids
from id3.score.metrics import area_under_roc, brier, log_loss
from id3.tree.costs import Costs, cost_table, total_cost
from id3.tree.frozen_map import FrozenMap
from id3.tree.nodes import Tree, check_tree
from id3.tree.predict import shares
from id3.tree.schema import CostTable
from id3.tree.traverse import labels_of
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
    auc: float | None  # the mean over labels of each against the rest; None with only one label
    log_loss: float  # in nats
    brier: float
    cost: float | None  # the mean cost of a row, if there are costs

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
    repeats: str | ColumnValues | None = None,
    costs: Costs | None = None,
) -> Evaluation[L]:
    """Try a tree on labelled rows, given as to `fit`. Its schema stands in for `names` and `label`.

    `costs`, as in `decide`, take the place of the tree's own in the mean cost.

    >>> evaluate(weather, [("sunny", "hot", "high", "FALSE", "no")]).accuracy
    1.0
    """
    check_tree(tree)
    given = labelled_rows(rows, names, label, labels, weights, repeats, tree=tree)
    return evaluation_of([outcomes_of(tree, given, costs)])


@attrs.frozen(eq=False)
class Outcomes:
    """One tree's answers to some labelled rows."""

    answers: Sequence[tuple[Tree[Any], Counter[Any]]]  # a node, and the labels that it was met by
    labels: Sequence[Any]  # the tree's
    costs: CostTable
    rows: float
    unknown: float


def outcomes_of(tree: Tree[L], given: LabelledRows, costs: Costs | None = None) -> Outcomes:
    """Try a tree on examples."""
    answers = answer_examples(tree, given)
    met: dict[object, tuple[Tree[L], Counter[Any]]] = {}
    totals: Counter[Any] = Counter()
    for slot, actual, weight in arrivals(answers, given):
        node = answers.nodes[slot]
        if (key := (id(node.counts), node.label)) not in met:
            met[key] = node, Counter()
        met[key][1][actual] += weight  # type: ignore[assignment]
        totals[actual] += weight  # type: ignore[assignment]
    labels = [*tree.counts] or labels_of(tree)
    table = tree.schema.costs if tree.schema else {}
    if costs is not None:
        table = cost_table(costs, {*labels_of(tree), *totals}, totals)
    repeats = np.ones(len(given.labels)) if given.weights.repeats is None else given.weights.repeats
    return Outcomes([*met.values()], labels, table, repeats.sum(), repeats[answers.unknown].sum())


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
    if given.weights.mass is None:
        keys, weights = np.unique(keys, return_counts=True)
    else:
        keys, inverse = np.unique(keys, return_inverse=True)
        weights = np.bincount(inverse, given.weights.mass)
    slots, labels = np.divmod(keys, len(given.classes))
    actual = map(given.classes.__getitem__, labels.tolist())
    return zip(slots.tolist(), actual, weights.tolist(), strict=True)


def arrivals_by_node(
    tree: Tree[L], answers: Answers[Any], given: LabelledRows
) -> defaultdict[int, Counter[Any]]:
    """The labels of the rows that each node answered, by its id."""
    ids = slot_ids(tree)
    found: defaultdict[int, Counter[Any]] = defaultdict(Counter)
    for slot, actual, weight in arrivals(answers, given):
        found[ids.item(slot)][actual] = weight  # type: ignore[assignment]
    return found


def evaluation_of(parts: Sequence[Outcomes]) -> Evaluation[Any]:
    """Every measure, of one tree's outcomes or of those of several together."""
    answers = [answer for part in parts for answer in part.answers]
    confusion: Counter[tuple[Any, Any]] = Counter()
    for node, met in answers:
        for truth, weight in met.items():
            confusion[truth, node.label] += weight
    scored = [(shares(node), met) for node, met in answers]
    paid = [
        total_cost(met, node.label, p.costs) for p in parts if p.costs for node, met in p.answers
    ]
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
        rows=round(sum(part.rows for part in parts)),
        unknown=round(sum(part.unknown for part in parts)),
        accuracy=math.fsum(hits.values()) / total,
        baseline=max(actual.values()) / total,
        balanced_accuracy=math.fsum(recalls) / len(recalls),
        labels=labels,
        confusion=FrozenMap((pair, int_if_whole(confusion[pair])) for pair in pairs),
        per_class=FrozenMap(zip(labels, each, strict=True)),
        macro=_mean(each, [1] * len(each), total),
        weighted=_mean(each, list(actual.values()), total),
        auc=area_under_roc(scored),
        log_loss=log_loss(scored) / total,
        brier=brier(scored) / total / (2 if len(set(labels).union(parts[0].labels)) <= 2 else 1),
        cost=math.fsum(paid) / total if paid else None,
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
            *([["AUC", f"{result.auc:.4f}"]] if result.auc is not None else []),
            ["log loss", f"{result.log_loss:.4f}"],
            ["Brier score", f"{result.brier:.4f}"],
            *([["mean cost", f"{result.cost:.4f}"]] if result.cost is not None else []),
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
