"""Learning a tree from data."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Protocol, TypedDict, Unpack, overload

import attrs
import numpy as np

from id3.arrays import Ints
from id3.data.encode import training_set, with_rare_pooled
from id3.data.roles import Kinds
from id3.data.source import ColumnValues, Frame, Rows
from id3.learn.config import TEXTBOOK, Config, checked_config
from id3.learn.counting import CodeMatrix, code_matrix
from id3.learn.factory import NodeFactory, node_factory
from id3.learn.grow import Progress, grow_tree
from id3.learn.importances import importances
from id3.learn.monotone import Monotone, directed
from id3.learn.partition import Partition, RowPartition, one_node
from id3.learn.scoring import Scoring, scoring_for
from id3.learn.search.trees import small_trees
from id3.prune.cost import pessimistically, prune_for_noise, prune_pessimistic
from id3.tree.costs import Costs, cost_table
from id3.tree.counts import TIE
from id3.tree.nodes import Tree
from id3.tree.values import L


class _FitOptions(TypedDict, total=False):
    kinds: Kinds | None
    weights: str | ColumnValues | None
    repeats: str | ColumnValues | None
    costs: Costs | None
    monotone: Monotone | None
    config: Config
    progress: Progress | None


class _Array(Protocol):
    @property
    def shape(self) -> object: ...
    def __iter__(self) -> Iterator[Any]: ...


@overload
def fit(
    rows: Rows,
    names: Iterable[str] | None = None,
    *,
    labels: Iterable[L],
    **options: Unpack[_FitOptions],
) -> Tree[L]: ...
@overload
def fit(  # these iterate over names or arrays, which say nothing of the label's type
    rows: Mapping[str, object] | Frame | _Array,
    names: Iterable[str] | None = None,
    **options: Unpack[_FitOptions],
) -> Tree[Any]: ...
@overload
def fit(
    rows: Iterable[tuple[*tuple[object, ...], L]],
    names: Iterable[str] | None = None,
    **options: Unpack[_FitOptions],
) -> Tree[L]: ...
@overload
def fit(
    rows: Iterable[Sequence[L]], names: Iterable[str] | None = None, **options: Unpack[_FitOptions]
) -> Tree[L]: ...
@overload
def fit(
    rows: Rows,
    names: Iterable[str] | None = None,
    *,
    label: str | None = None,
    labels: ColumnValues | None = None,
    **options: Unpack[_FitOptions],
) -> Tree[Any]: ...
def fit(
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
    config: Config = TEXTBOOK,
    progress: Progress | None = None,
) -> Tree[Any]:
    """Learn a tree from rows, records, an array, a frame, or what `read_csv` gives.

    The label is the last column, or the column named `label`, or given apart as `labels`.
    `names` names positional columns, and may end with the label's name. `kinds` sets columns to
    "categorical", "numeric" or "ignore", by name or all at once, or lists a column's levels.

    `weights` say how much rows matter, and `repeats` how many rows each stands for; both are a
    column's name, or one value a row. `costs` choose the labels, as in `decide`, and guide pruning.
    `monotone={"debt": "bad"}` means that as debt rises, the probability of "bad" never falls.
    `progress` is called now and then with the share of the work that is done.

    >>> print(fit([(15, "no"), (17, "no"), (19, "yes")], ["age", "admit"]))
    admit  [no 2, yes 1]
    |-- age <= 18 -> no  [no 2]
    `-- age > 18 -> yes  [yes 1]
    """
    data = training_set(rows, names, label, labels, weights, repeats, kinds)
    return fit_encoded(code_matrix(data), config, costs=costs, monotone=monotone, progress=progress)


def fit_encoded(
    matrix: CodeMatrix,
    config: Config,
    rows: Ints | None = None,
    *,
    costs: Costs | None = None,
    monotone: Monotone | None = None,
    progress: Progress | None = None,
) -> Tree[Any]:
    """The tree for some rows of the training data, or for all."""
    root, factory, scoring = prepared(matrix, checked_config(config), rows, costs, monotone)
    if config.max_leaves is not None:
        return fit_small(root, factory, scoring, [int(config.max_leaves)], progress)[0]
    tree = _greedy(root, factory, scoring, progress)
    if config.parsimony:
        tree = prune_for_noise(tree, config.parsimony)
    return _with_confidence(tree, config)


def fit_small(
    root: RowPartition,
    factory: NodeFactory,
    scoring: Scoring,
    sizes: Sequence[int],
    progress: Progress | None = None,
) -> list[Tree[Any]]:
    """The best tree of two-way splits within each number of leaves, from one search."""
    config, report = attrs.evolve(scoring.config, group=True), progress or (lambda _: None)
    if config.max_depth is None and not _has_hindsight(scoring):
        config = attrs.evolve(config, max_depth=max(sizes) - 1)  # no pruning could keep more
    two_way = attrs.evolve(scoring, config=config)
    greedy = _greedy(root, factory, two_way, lambda done: report(done / 2))
    trees = small_trees(greedy, sizes, root, factory, scoring, lambda done: report(0.5 + done / 2))
    report(1)
    return [_with_confidence(tree, config) for tree in trees]


def _greedy(
    root: Partition, factory: NodeFactory, scoring: Scoring, progress: Progress | None
) -> Tree[Any]:
    tree = grow_tree(root, factory, scoring, progress)
    return _with_hindsight(tree, root, factory, scoring) if _has_hindsight(scoring) else tree


def _has_hindsight(scoring: Scoring) -> bool:
    config, rows = scoring.config, scoring.training_weight / scoring.row
    return bool(config.memory) and rows <= config.hindsight * (1 + TIE)


def _with_confidence(tree: Tree[Any], config: Config) -> Tree[Any]:
    level = config.confidence
    return tree if level is None else prune_pessimistic(tree, confidence=level)


def prepared(
    matrix: CodeMatrix,
    config: Config,
    rows: Ints | None = None,
    costs: Costs | None = None,
    monotone: Monotone | None = None,
) -> tuple[RowPartition, NodeFactory, Scoring]:
    """All that growth needs. Rare categories, costs and the weights' scale depend on the rows."""
    data, directions = directed(matrix.data, monotone)
    data = with_rare_pooled(data, rows) if config.charge or config.max_leaves else data
    root = one_node(matrix if data is matrix.data else code_matrix(data), rows)
    row = None if data.weights.weights is None else data.weights.take(root.rows).scale()
    if costs is not None or row is not None:
        labels = map(data.classes.__getitem__, root.totals.labels.tolist())
        counts = dict(zip(labels, root.totals.weights.tolist(), strict=True))
        table = cost_table(costs, data.classes, counts)
        data = attrs.evolve(
            data, schema=attrs.evolve(data.schema, costs=table, weight_scale=row or 1)
        )
    return root, node_factory(data), scoring_for(root.totals, config, row, directions)


def _with_hindsight(
    first: Tree[Any], root: Partition, factory: NodeFactory, scoring: Scoring
) -> Tree[Any]:
    """A second tree that favours the first one's important features, if it is clearly the better.

    Features that tell only together gain nothing at first. So a tree wastes splits on others
    before it finds them, and then has to find them again in every branch.
    """
    shares = importances(first)
    if not (most := max(shares.values(), default=0)):
        return first
    hindsight = np.array([[shares[name] / most] for name in factory.names])
    second = grow_tree(root, factory, attrs.evolve(scoring, hindsight=hindsight))
    return second if pessimistically(second)[1] < 0.9 * pessimistically(first)[1] else first
