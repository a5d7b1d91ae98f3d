"""Learning a tree from data."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Protocol, TypedDict, Unpack, overload

from id3.learn.config import TEXTBOOK, Config, checked_config
from id3.learn.gains import importances
from id3.learn.grow import Progress, grow
from id3.learn.prune import pessimistically, prune_for_noise, prune_pessimistic, training_weight
from id3.table.columns import Ints, Kinds
from id3.table.examples import examples
from id3.table.training import Training, training
from id3.tree.nodes import Tree
from id3.tree.values import L


class _Options(TypedDict, total=False):
    kinds: Kinds | None
    weights: Iterable[object] | None
    config: Config
    progress: Progress | None


class _Grid(Protocol):
    @property
    def shape(self) -> object: ...


@overload
def fit(
    rows: object,
    names: Iterable[str] | None = None,
    *,
    labels: Iterable[L],
    **options: Unpack[_Options],
) -> Tree[L]: ...
@overload
def fit(  # these iterate over names or arrays, which say nothing of the label's type
    rows: Mapping[str, object] | _Grid,
    names: Iterable[str] | None = None,
    **options: Unpack[_Options],
) -> Tree[Any]: ...
@overload
def fit(
    rows: Iterable[tuple[*tuple[object, ...], L]],
    names: Iterable[str] | None = None,
    **options: Unpack[_Options],
) -> Tree[L]: ...
@overload
def fit(
    rows: Iterable[Sequence[L]], names: Iterable[str] | None = None, **options: Unpack[_Options]
) -> Tree[L]: ...
@overload
def fit(
    rows: object,
    names: Iterable[str] | None = None,
    *,
    label: str | None = None,
    labels: object = None,
    **options: Unpack[_Options],
) -> Tree[Any]: ...
def fit(
    rows: object,
    names: Iterable[str] | None = None,
    *,
    label: str | None = None,
    labels: object = None,
    kinds: Kinds | None = None,
    weights: Iterable[object] | None = None,
    config: Config = TEXTBOOK,
    progress: Progress | None = None,
) -> Tree[Any]:
    """Learn a tree from rows, records, an array, a frame, or what `read_csv` gives.

    The label is the last column, or the column named `label`, or given apart as `labels`.
    `names` names positional columns, and may end with the label's name. `kinds` sets columns to
    "categorical", "numeric" or "ignore", by name or all at once. A row of weight 2 counts as two
    rows. `progress` is called now and then with the share of the work that is done.

    >>> print(fit([(15, "no"), (17, "no"), (19, "yes")], ["age", "admit"]))
    admit  [no 2, yes 1]
    |-- age <= 18 -> no  [no 2]
    `-- age > 18 -> yes  [yes 1]
    """
    data = training(examples(rows, names, label, labels, weights, kinds=kinds), kinds)
    return learnt(data, config, None, progress)


def learnt(
    data: Training, config: Config, rows: Ints | None, progress: Progress | None
) -> Tree[Any]:
    """The tree for some rows of the training data, or for all."""
    tree = grow(data, checked_config(config), rows, progress=progress)
    if config.memory and training_weight(tree) <= config.hindsight:
        tree = _with_hindsight(tree, data, config, rows)
    if config.parsimony:
        tree = prune_for_noise(tree, config.parsimony)
    if config.confidence is not None:
        tree = prune_pessimistic(tree, confidence=config.confidence)
    return tree


def _with_hindsight(
    first: Tree[Any], data: Training, config: Config, rows: Ints | None
) -> Tree[Any]:
    """A second tree that favours the first one's important features, if it is clearly the better.

    Features that tell only together gain nothing at first. So a tree wastes splits on others
    before it finds them, and then has to find them again in every branch.
    """
    shares = importances(first)
    if not (most := max(shares.values(), default=0)):
        return first
    second = grow(data, config, rows, hindsight=[shares[f.name] / most for f in data.features])
    return second if pessimistically(second)[1] < 0.9 * pessimistically(first)[1] else first
