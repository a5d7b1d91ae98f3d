"""Trees and comparisons that the tests of stored trees share."""

import enum
import math
import subprocess
import sys
import textwrap
from datetime import UTC, date, datetime

import attrs
import pytest

import id3
from id3 import Categories, ColumnInfo, FileInfo, IsMissing, Leaf, Schema, Split, Threshold
from tests.samples import ROOT, WEATHER_TREE


class Play(enum.Enum):
    YES = 1  # defined first, but last as text
    NO = 2
    NEVER = NO  # an alias


def exactly(tree):
    """What equality sees of a tree, the rest of its schema, and the type of every value."""
    nodes = [
        (
            node.label,
            list(node.counts.items()),
            isinstance(node, Split) and (node.feature, node.test),
        )
        for node in id3.walk(tree)
    ]
    return repr((tree.schema and attrs.astuple(tree.schema, recurse=False), nodes))


def fan(categories, labels, counts=1):
    """One split, with a child for each category."""
    leaves = [Leaf(label, counts={label: counts}) for label in labels]
    return Split("x", Categories([value] for value in categories), leaves)


def doubling(levels):
    """A few objects that stand for a tree of 2**levels leaves."""
    tree = Leaf("a")
    for _ in range(levels):
        tree = Split("x", Categories([[0], [1]]), [tree, tree])
    return tree


ODD_TEXT = ['"\\', "\n\r\t\0", "\x7f\x85\u2028\u202e", "\ud800", "\udc00\ud800", "天😀", "", "1"]

EVERY_TEST = Split(
    "size",
    Threshold(0.15, missing=1),
    [
        Split(
            "colour",
            Categories([["red", "green"], [None], []], otherwise=2),
            [Leaf(1), Leaf(2**53 + 1, counts={2**53 + 1: 2**60, 1: 0.5}), Leaf(-3)],
        ),
        Split(
            "code",
            IsMissing(),
            [
                Split("flag", Categories([[False], [True]]), [Leaf(0), Leaf(1)], label=7),
                Split(
                    "code",
                    Categories([[0], [1]]),
                    [
                        Split("code", Categories([[-math.inf, 2.5, 10**30]]), [Leaf(0)]),
                        Split("size", Threshold(1e300), [Leaf(0), Leaf(1)]),
                    ],
                ),
            ],
        ),
    ],
    schema=Schema(
        ["size", "colour", "code", "flag", "天\n"],
        ["numeric", "categorical", "categorical", "categorical", "ignore"],
    ),
)


def questions(tests, schema, labels=("no", "yes")):
    """A chain that makes each of the (feature, test) pairs, whose tests have two children."""
    tree = Leaf(labels[0])
    for feature, test in reversed(tests):
        tree = Split(feature, test, [Leaf(labels[1]), tree], label=labels[0])
    return attrs.evolve(tree, schema=schema)


def described(label=None, **columns):
    """The arguments of a schema of these columns, whose kinds follow from their types."""
    named = {"text", "bools", None}
    kinds = ["categorical" if c.order or c.type in named else "numeric" for c in columns.values()]
    return list(columns), kinds, label, columns


EVERY_KEY = questions(
    [
        ("joined", Threshold(date(2024, 2, 29), missing=1)),
        ("seen", Threshold(datetime(1969, 12, 31, 23, 59, 59, 999_999))),
        ("paid", Threshold(datetime(2024, 3, 31, 1, 30, tzinfo=UTC), missing=0)),
        ("size", Categories([["S", "M"], ["L"]])),
        ("grade", Categories([[2**60], [2.5, -1]], otherwise=1)),
        ("price", Threshold(9.5)),
        ("owner", Threshold(0.5)),
    ],
    Schema(
        *described(
            "outcome",
            joined=ColumnInfo(type="dates", gaps=True, date_order="dmy"),
            seen=ColumnInfo(type="timestamps", gaps=False, date_order="mdy"),
            paid=ColumnInfo(type="instants", gaps=False, date_order="ymd"),
            size=ColumnInfo(type="text", gaps=False, order=["S", "M", "L"]),
            grade=ColumnInfo(type="numbers", order=[2**60, 2.5, -1]),
            price=ColumnInfo(type="numbers", gaps=False, unit="€"),
            owner=ColumnInfo(type="flags", gaps=False),
            member=ColumnInfo(type="bools", gaps=True),
            note=ColumnInfo(),
        ),
        file=FileInfo(
            encoding="cp1252",
            separator="\t",
            quotes=False,
            header=False,
            label_place=0,
            decimal=",",
            keep_case=True,
            missing=["-999", "k. A."],
        ),
        costs={("yes", None): 10, ("no", "yes"): 0.5, ("no", "no"): 0, ("maybe", "no"): 1e300},
        weight_scale=0.125,
    ),
)

CALENDAR = questions(
    [
        *(("day", Threshold(end)) for end in (date.min, date.max)),
        *(("time", Threshold(end)) for end in (datetime.min, datetime.max)),
        *(("instant", Threshold(end.replace(tzinfo=UTC))) for end in (datetime.min, datetime.max)),
    ],
    Schema(
        *described(
            day=ColumnInfo(type="dates"),
            time=ColumnInfo(type="timestamps"),
            instant=ColumnInfo(type="instants"),
        ),
        file=FileInfo(),
        costs={(2**53, 0): 2**53},
        weight_scale=2**60,
    ),
    labels=(0, 2**53),
)

VERSION_1_TREES = {
    "weather": WEATHER_TREE,
    "every-test": EVERY_TEST,
    "floats": fan(range(7), [1.0, 0.0, 1e21, 1.2345678901234567e20, 5e-324, math.inf, -math.inf]),
    "bools": fan([math.inf, 2**53], [False, True], counts=0.1),
    "text": fan(ODD_TEXT, ODD_TEXT, counts=2**53 - 1),
    "leaf": Leaf("restore", schema=Schema([], [])),
}
TREES = {**VERSION_1_TREES, "every-key": EVERY_KEY, "calendar": CALENDAR}

each_tree = pytest.mark.parametrize("tree", TREES.values(), ids=TREES)


def capped(program, *, megabytes=700, seconds=20):
    """The output of a program in a new process, under caps on its memory and processor time."""
    pytest.importorskip("resource")
    caps = (
        "import resource\n"
        f"resource.setrlimit(resource.RLIMIT_AS, ({megabytes} << 20,) * 2)\n"
        f"resource.setrlimit(resource.RLIMIT_CPU, ({seconds},) * 2)\n"
    )
    command = [sys.executable, "-c", caps + textwrap.dedent(program)]
    done = subprocess.run(command, capture_output=True, text=True, cwd=ROOT, timeout=600)
    assert done.returncode == 0, done.stderr
    return done.stdout
