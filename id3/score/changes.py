"""Where two trees disagree, and on how many of some real rows."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from itertools import islice
from typing import Any

import attrs
import numpy as np

from id3.arrays import Bools
from id3.data.labelled import NO_LABELS, LabelledRows, labelled_rows
from id3.data.source import ColumnValues, Rows, Source, as_table
from id3.data.table import NumberColumn
from id3.errors import OptionError
from id3.reason.difference import Change, Changes, TreePair
from id3.score.batch import Answers, answer
from id3.score.evaluation import answer_examples
from id3.score.segments import any_rows
from id3.tree.features import domains_of
from id3.tree.nodes import Tree
from id3.tree.values import Cell, L, int_if_whole, normalise_cell
from id3.wording import checked_int


def differences(
    old: Tree[L],
    new: Tree[L],
    rows: Rows | None = None,
    names: Iterable[str] | None = None,
    *,
    label: str | None = None,
    labels: ColumnValues | None = None,
    weights: str | ColumnValues | None = None,
    repeats: str | ColumnValues | None = None,
    limit: int | None = None,
) -> Changes[L]:
    """The regions in which two trees give different labels, up to `limit`. No row is in two.

    With `rows`, only the regions that hold some, largest first, each with their number and share.
    If they have labels, as for `evaluate`, each also has how many it `mends` and `breaks`.

    >>> print(differences(weather, id3.Leaf("yes")))
    if outlook = rainy and windy = TRUE then no -> yes
    if outlook = sunny and humidity = high then no -> yes
    if outlook = sunny and (humidity not in {high, normal}, or missing) then no -> yes
    >>> print(differences(weather, id3.Leaf("yes"), rows=[("sunny", "hot", "high", "TRUE", "no")]))
    1 row (100%) in 1 region; mends 0, breaks 1
    if outlook = sunny and humidity = high then no -> yes  [1 row (100%); mends 0, breaks 1]
    """
    most = None if limit is None else checked_int("limit", limit, 1)
    trees = TreePair(old, new)
    given: dict[str, Any] = {
        "names": names,
        "label": label,
        "labels": labels,
        "weights": weights,
        "repeats": repeats,
    }
    if rows is not None:
        return Changes(_on_rows(trees, *_tried_on(old, new, rows, given))[:most])
    if unused := [name for name, value in given.items() if value is not None]:
        raise OptionError(f"`{unused[0]}` describes rows, so it needs rows=...")
    return Changes(islice(trees.changes(), most))


@attrs.frozen(eq=False)
class _Trial:
    """One tree's answers to rows, as that tree reads them."""

    tree: Tree[Any]
    given: LabelledRows
    answers: Answers[Any]
    places: Mapping[str, int]  # of the columns

    def right(self) -> Bools:
        """Whether each row gets its own label."""
        classes = np.fromiter(self.given.classes, object, len(self.given.classes))
        labels = self.answers.flat.labels.take(self.answers.reached)
        return np.asarray(labels == classes.take(self.given.labels), bool)

    def label(self, row: int) -> Any:
        return self.answers.nodes[self.answers.reached.item(row)].label

    def cell(self, row: int, feature: str) -> Cell:
        at = row if self.given.rows is None else self.given.rows.item(row)
        column, domain = (
            self.given.features.columns[self.places[feature]],
            domains_of(self.tree)[feature],
        )
        if isinstance(column, NumberColumn) and column.time and domain.numeric:
            return normalise_cell(column.array.item(at))  # its place, which a time could round
        return domain.spelt(normalise_cell(column.cell(at)))


def _tried_on(
    old: Tree[Any], new: Tree[Any], rows: Any, options: dict[str, Any]
) -> tuple[_Trial, _Trial]:
    """Each tree reads the rows. The one that knows more of them says which column is the label."""
    options = {k: list(v) if isinstance(v, Iterator) else v for k, v in options.items()}
    swapped = new.schema is not None and not (old.schema and old.schema.label)
    first, second = (new, old) if swapped else (old, new)
    if not isinstance(rows, Source):
        rows = as_table(rows, options["names"] or (first.schema and first.schema.names))
    label, labels = options.pop("label"), options.pop("labels")
    read: Callable[..., LabelledRows] = partial(labelled_rows, **options, label=label)
    told = label is not None or labels is not None
    given = read(rows, labels=labels, tree=first) if told else any_rows(first, rows, read)
    if given.classes == (None,):
        labels = NO_LABELS
    elif labels is None:
        label = given.label
    if not isinstance(rows, Source) and rows.names is None and second.schema is None:
        options["names"] = options["names"] or given.features.names
    again = labelled_rows(rows=rows, **options, label=label, labels=labels, tree=second)
    trials = _trial(first, given), _trial(second, again)
    return trials[::-1] if swapped else trials


def _trial(tree: Tree[Any], given: LabelledRows) -> _Trial:
    places = {name: at for at, name in enumerate(given.features.names or ())}
    if given.classes == (None,):
        return _Trial(tree, given, answer(tree, given.features, only=given.rows), places)
    return _Trial(tree, given, answer_examples(tree, given), places)


def _on_rows(trees: TreePair[L], old: _Trial, new: _Trial) -> list[Change[L]]:
    """Rows that end at the same two nodes are in one region, so one of them finds it for all."""
    pairs = old.answers.reached * len(new.answers.nodes) + new.answers.reached
    _, examples, pair_of = np.unique(pairs, return_index=True, return_inverse=True)
    mass = np.ones(len(pairs)) if old.given.weights.mass is None else old.given.weights.mass
    tallies = {"rows": mass}
    if old.given.classes != (None,):
        tallies |= {"mends": mass * new.right(), "breaks": mass * old.right()}
    sums = {name: np.bincount(pair_of, each).tolist() for name, each in tallies.items()}
    regions: defaultdict[Change[L], list[int]] = defaultdict(list)
    for pair, row in enumerate(examples.tolist()):
        labels = old.label(row), new.label(row)
        if change := trees.change_of(labels, partial(old.cell, row), partial(new.cell, row)):
            regions[change].append(pair)
    total, found = math.fsum(sums["rows"]), []
    for change, held in regions.items():
        own: dict[str, Any] = {
            name: int_if_whole(math.fsum(map(sums[name].__getitem__, held))) for name in sums
        }
        found.append(attrs.evolve(change, **own, share=own["rows"] / total))
    return sorted(found, key=lambda change: -(change.rows or 0))
