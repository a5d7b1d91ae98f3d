"""Learning a tree from data."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypedDict, Unpack, overload

from id3.errors import OptionError
from id3.learn.config import TEXTBOOK, Config
from id3.learn.grow import grow
from id3.learn.prune import prune_for_noise, prune_pessimistic
from id3.table.columns import Ints, Kinds
from id3.table.examples import examples
from id3.table.training import Training, training
from id3.tree.nodes import Tree
from id3.tree.values import L, brief


class _Options(TypedDict, total=False):
    kinds: Kinds | None
    weights: Iterable[object] | None
    config: Config
    progress: Callable[[float], object] | None


@overload
def fit(
    rows: object,
    names: Iterable[str] | None = None,
    *,
    labels: Iterable[L],
    **options: Unpack[_Options],
) -> Tree[L]: ...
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
    progress: Callable[[float], object] | None = None,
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
    data: Training, config: Config, rows: Ints | None, progress: Callable[[float], object] | None
) -> Tree[Any]:
    """The tree for some rows of the training data, or for all."""
    if not isinstance(config, Config):
        raise OptionError(f"config must be a Config, such as id3.ROBUST, but is {brief(config)}")
    tree = grow(data, config, rows, progress)
    if config.parsimony:
        tree = prune_for_noise(tree, config.parsimony)
    if config.confidence is not None:
        tree = prune_pessimistic(tree, confidence=config.confidence)
    return tree
