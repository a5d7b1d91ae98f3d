"""Learning a tree from data."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Protocol, TypedDict, Unpack, overload

from id3.arrays import Ints
from id3.data.encode import training_set
from id3.data.roles import Kinds
from id3.data.source import ColumnValues, Frame, Rows
from id3.learn.config import TEXTBOOK, Config, checked_config
from id3.learn.counting import CodeMatrix, code_matrix
from id3.learn.factory import NodeFactory, node_factory
from id3.learn.gains import importances
from id3.learn.grow import Progress, grow_tree
from id3.learn.partition import Partition, one_node
from id3.prune.cost import pessimistically, prune_for_noise, prune_pessimistic, training_weight
from id3.tree.nodes import Tree
from id3.tree.values import L


class _FitOptions(TypedDict, total=False):
    kinds: Kinds | None
    weights: str | ColumnValues | None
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
    config: Config = TEXTBOOK,
    progress: Progress | None = None,
) -> Tree[Any]:
    """Learn a tree from rows, records, an array, a frame, or what `read_csv` gives.

    The label is the last column, or the column named `label`, or given apart as `labels`.
    `names` names positional columns, and may end with the label's name. `kinds` sets columns to
    "categorical", "numeric" or "ignore", by name or all at once. `weights` is a column's name, or
    one value a row; a row of weight 2 counts as two rows. `progress` is called now and then with
    the share of the work that is done.

    >>> print(fit([(15, "no"), (17, "no"), (19, "yes")], ["age", "admit"]))
    admit  [no 2, yes 1]
    |-- age <= 18 -> no  [no 2]
    `-- age > 18 -> yes  [yes 1]
    """
    data = training_set(rows, names, label, labels, weights, kinds)
    return fit_encoded(code_matrix(data), config, None, progress)


def fit_encoded(
    matrix: CodeMatrix, config: Config, rows: Ints | None, progress: Progress | None
) -> Tree[Any]:
    """The tree for some rows of the training data, or for all."""
    root, factory = one_node(matrix, rows), node_factory(matrix.data)
    tree = grow_tree(root, factory, checked_config(config), progress=progress)
    if config.memory and training_weight(tree) <= config.hindsight:
        tree = _with_hindsight(tree, root, factory, config)
    if config.parsimony:
        tree = prune_for_noise(tree, config.parsimony)
    if config.confidence is not None:
        tree = prune_pessimistic(tree, confidence=config.confidence)
    return tree


def _with_hindsight(
    first: Tree[Any], root: Partition, factory: NodeFactory, config: Config
) -> Tree[Any]:
    """A second tree that favours the first one's important features, if it is clearly the better.

    Features that tell only together gain nothing at first. So a tree wastes splits on others
    before it finds them, and then has to find them again in every branch.
    """
    shares = importances(first)
    if not (most := max(shares.values(), default=0)):
        return first
    second = grow_tree(root, factory, config, hindsight=[shares[n] / most for n in factory.names])
    return second if pessimistically(second)[1] < 0.9 * pessimistically(first)[1] else first
