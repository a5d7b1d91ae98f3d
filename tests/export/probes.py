"""A tree with rows that try every one of its tests, and the library's answers for them."""

import math
from collections import defaultdict
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta, timezone
from enum import Enum
from functools import cached_property
from itertools import product
from typing import NamedTuple

import attrs

import id3
from id3 import Split, Threshold
from id3.reason.rules import reasons
from id3.tree.features import domains_of
from id3.tree.predict import follow
from id3.tree.traverse import child_ids, tests_of as splits_of
from id3.tree.values import normalise_cell

DAY, NOON = date(2024, 2, 29), datetime(2024, 2, 29, 12)
INSTANT = datetime(2024, 3, 31, 1, tzinfo=UTC)  # Europe's clocks go forward


class Answer(NamedTuple):
    """What a row is given. None is "this target does not say"."""

    label: object
    shares: dict | None = None
    node: int | None = None
    reason: str | None = None


@attrs.frozen(slots=False)
class Case:
    """`types` gives the columns that SQL engines are to hold in other than their usual types.

    The dialects in `labels_only` cannot name a column for each label's probability.
    """

    name: str
    tree: id3.Tree
    rows: list = attrs.Factory(lambda self: probes(self.tree), takes_self=True)
    refused_by: set = attrs.Factory(set)
    not_for: set = attrs.Factory(set)
    labels_only: set = attrs.Factory(set)
    has_reasons: bool = True
    types: dict = attrs.Factory(dict)

    @cached_property
    def answers(self):
        """The library's answer for each row, with Enum members by name."""
        words = reasons(self.tree) if self.has_reasons else defaultdict(str)
        return [
            Answer(
                named(id3.predict(self.tree, row)),
                {named(k): p for k, p in id3.probabilities(self.tree, row).items() if p},
                node := node_id(self.tree, row),
                words[node],
            )
            for row in self.rows
        ]


def node_id(tree, row):
    at, children, domains = 0, child_ids(tree), domains_of(tree)
    for split in follow(tree, row)[:-1]:
        cell = domains[split.feature].spelt(normalise_cell(row[split.feature]))
        at = children[at][split.test.route(cell)]
    return at


def named(label):
    return label.name if isinstance(label, Enum) else label


def probes(tree, start=None):
    """For each split, rows that reach it and differ in the cell that it tests."""
    tests = splits_of(tree)
    start = start or dict.fromkeys(domains_of(tree) or ["unused"])
    others = {name: _others(found, domains_of(tree)[name].type) for name, found in tests.items()}
    filled = {name: cells[-2] for name, cells in others.items()}  # gives each column its type
    rows, stack = [start, start | filled], [(tree, start)]
    while stack:
        node, row = stack.pop()
        if isinstance(node, Split):
            cells = [*_edges(node.test), *others[node.feature]]
            tried = [{**row, node.feature: cell} for cell in cells]
            rows += tried
            reaching = {}
            for each in [row, *tried]:
                child = node.test.route(normalise_cell(each[node.feature]))
                if child is not None and child not in reaching:
                    passed = follow(tree, each)
                    if any(step is node.children[child] for step in passed):
                        reaching[child] = each
            stack += [(node.children[child], each) for child, each in reaching.items()]
    return list({tuple(map(repr, row.values())): row for row in rows}.values())


def _edges(test):
    if isinstance(test, Threshold):
        return around(test.value)
    values = [v for group in getattr(test, "groups", ()) for v in group if v is not None]
    return [near for v in values for near in ([v] if isinstance(v, str | bool) else around(v))]


def around(number):
    if isinstance(number, date):
        return _around_time(number)
    return [float(number), *(math.nextafter(number, to) for to in (math.inf, -math.inf))]


def _around_time(time):
    """A time and its neighbours, as far as the calendar goes; instants in several zones."""
    if not isinstance(time, datetime):
        steps = [timedelta(days) for days in (0, 1, -1)]
    else:
        steps = [timedelta(microseconds=each) for each in (0, 1, -1, 16, 17, 1000, -1000)]
    found = []
    for step, minutes in product(steps, (0, 345, -570)):
        with suppress(OverflowError):
            zone = timezone(timedelta(minutes=minutes))
            zoned = getattr(time, "tzinfo", None)
            found.append((time + step).astimezone(zone) if zoned else time + step)
    return found


def _others(tests, kind):
    """Unseen and missing cells of a column's type."""
    samples = {"numbers": 0.0, "dates": DAY, "timestamps": NOON, "instants": INSTANT}
    known = next((cell for test in tests for cell in _edges(test)), samples.get(kind, ""))
    if isinstance(known, datetime) and known.tzinfo:
        return [None, datetime(1, 1, 2, tzinfo=UTC), datetime(9999, 12, 30, tzinfo=UTC)]
    if isinstance(known, date):
        return [None, type(known).min, type(known).max]
    if isinstance(known, str):
        return [None, "unseen", known.swapcase(), f"{known} ", ""]
    return [None, False, True] if isinstance(known, bool) else [None, math.nan, math.inf, -math.inf]
