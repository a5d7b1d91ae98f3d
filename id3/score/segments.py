"""The table of a tree's segments: who is in each, and at what rate, as trained and as found."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, Generic, final, overload

import attrs

from id3.data.labelled import NO_LABELS, LabelledRows, labelled_rows
from id3.data.source import ColumnValues, Rows, Source, as_table
from id3.errors import ColumnError, OptionError, TreeError
from id3.reason.constraints import checked_label
from id3.reason.rules import Rule, rules
from id3.score.batch import answer
from id3.score.evaluation import answer_examples, arrivals_by_node
from id3.tree.counts import summed
from id3.tree.nodes import L_co, Tree
from id3.tree.text import phrasing
from id3.tree.values import L, int_if_whole, normalise_cell
from id3.wording import format_table, format_value, format_weight


@final
@attrs.frozen
class Segment(Generic[L_co]):
    """The rows that one node answers. The last three fields are of the rows given to `segments`."""

    node: int
    rule: str
    label: L_co  # the answer
    share: float  # of the training weight
    rate: float  # of one label in training, and so its probability here
    lift: float  # that rate over the whole tree's
    rows: float | None = None
    actual_share: float | None = None
    actual_rate: float | None = None  # None without labels, or without rows here


@final
@attrs.frozen
class Segments(Sequence[Segment[L_co]]):
    """A sequence of segments, highest rate first, that prints as a table."""

    of: L_co  # the label whose rates these are
    _segments: tuple[Segment[L_co], ...]
    _footnote: str = attrs.field(repr=False)

    def __len__(self) -> int:
        return len(self._segments)

    @overload
    def __getitem__(self, at: int) -> Segment[L_co]: ...
    @overload
    def __getitem__(self, at: slice) -> Sequence[Segment[L_co]]: ...
    def __getitem__(self, at: Any) -> Any:
        return self._segments[at]

    def __str__(self) -> str:
        columns = {
            "node": [str(each.node) for each in self],
            "share": [_percent(each.share) for each in self],
            "actual share": [_percent(each.actual_share) for each in self],
            "rows": ["" if each.rows is None else format_weight(each.rows) for each in self],
            f"rate of {format_value(self.of)}": [_percent(each.rate) for each in self],
            "actual rate": [_percent(each.actual_rate) for each in self],
            "lift": [f"{each.lift:.2f}" for each in self],
            "answer": [format_value(each.label) for each in self],
        }
        filled = [(name, *cells) for name, cells in columns.items() if any(cells)]
        lines = format_table(list(zip(*filled, strict=True))).split("\n")
        table = map("{}  {}".format, lines, ["rule", *(each.rule for each in self)])
        return "\n".join(filter(None, [*table, self._footnote]))


def segments(
    tree: Tree[L],
    rows: Rows | None = None,
    names: Iterable[str] | None = None,
    *,
    label: str | None = None,
    labels: ColumnValues | None = None,
    weights: str | ColumnValues | None = None,
    repeats: str | ColumnValues | None = None,
    rate: L | None = None,
) -> Segments[L]:
    """One line for each node that answers: its id, rule, share of rows, rate and lift.

    `rate` is the label whose rate is shown, by default the rarest. With `rows`, each line also has
    their share; and if they have labels, as for `evaluate`, their actual rate.

    >>> print(segments(weather, rate="yes"))
    node  share  rate of yes  lift  answer  rule
    1     28.6%       100.0%  1.56     yes  outlook = overcast
    ...
    """
    found = rules(tree)
    totals = tree.counts or summed(rule.counts for rule in found if rule.support)
    if not totals:
        raise TreeError("segments need training counts, as in a tree from id3.fit")
    of = min(totals, key=totals.__getitem__) if rate is None else checked_label(tree, rate)
    lines = [_as_trained(rule, of, totals) for rule in found]
    if rows is None and any(each is not None for each in (names, label, labels, weights, repeats)):
        raise OptionError("a label, weights or repeats need rows to go with")
    if rows is not None:
        read = partial(labelled_rows, names=names, label=label, weights=weights, repeats=repeats)
        told = label is not None or labels is not None
        given = read(rows, labels=labels, tree=tree) if told else any_rows(tree, rows, read)
        lines = _as_found(lines, of, tree, given)
    lines.sort(key=lambda line: (not (line.share or line.rows), -line.rate, -line.share))
    return Segments(of, tuple(lines), str(phrasing(tree).gaps))


def _as_trained(rule: Rule[L], of: L, totals: Mapping[L, float]) -> Segment[L]:
    counts, total = rule.counts or {rule.label: 1}, math.fsum(totals.values())
    rate = counts.get(of, 0) / math.fsum(counts.values())
    lift = rate * total / totals[of] if of in totals else 0.0
    words = f"{rule.reason}  [override]" if rule.override else rule.reason
    return Segment(rule.node, words, rule.label, rule.support / total, rate, lift)


def any_rows(tree: Tree[Any], rows: Any, read: Callable[..., LabelledRows]) -> LabelledRows:
    """Rows with their labels, if the tree's label's column holds any, and otherwise without."""
    schema, labelled = tree.schema, False
    if isinstance(rows, Source):
        with suppress(ColumnError):
            if schema and schema.label is not None:
                return read(rows, labels=None, tree=tree)
    elif schema:
        rows = as_table(rows, schema.names)
        if rows.names is None:
            labelled = len(rows.columns) > len(schema.names)
        elif schema.label in rows.names:
            column = rows.columns[rows.names.index(schema.label)]
            labelled = any(normalise_cell(column.cell(at)) is not None for at in range(rows.length))
    return read(rows, labels=None if labelled else NO_LABELS, tree=tree)


def _as_found(
    lines: list[Segment[L]], of: L, tree: Tree[L], given: LabelledRows
) -> list[Segment[L]]:
    labelled = given.classes != (None,)
    answers = (
        answer_examples(tree, given) if labelled else answer(tree, given.features, only=given.rows)
    )
    found = arrivals_by_node(tree, answers, given)
    total = math.fsum(met.total() for met in found.values())
    return [
        attrs.evolve(
            line,
            rows=int_if_whole(weight := (met := found[line.node]).total()),
            actual_share=weight / total,
            actual_rate=met[of] / weight if labelled and weight else None,
        )
        for line in lines
    ]


def _percent(share: float | None) -> str:
    return "" if share is None else f"{share:.1%}"
