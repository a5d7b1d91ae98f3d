"""Trees and comparisons that the tests of stored trees share."""

import enum
import math
import subprocess
import sys
import textwrap

import pytest

import id3
from id3 import Categories, IsMissing, Leaf, Schema, Split, Threshold
from tests.samples import ROOT, WEATHER_TREE


class Play(enum.Enum):
    YES = 1  # defined first, but last as text
    NO = 2
    NEVER = NO  # an alias


def exactly(tree):
    """What equality sees of a tree, and the type of every value as well."""
    nodes = [
        (
            node.label,
            list(node.counts.items()),
            isinstance(node, Split) and (node.feature, node.test),
        )
        for node in id3.walk(tree)
    ]
    return repr((tree.schema, nodes))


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

TREES = {
    "weather": WEATHER_TREE,
    "every-test": EVERY_TEST,
    "floats": fan(range(7), [1.0, 0.0, 1e21, 1.2345678901234567e20, 5e-324, math.inf, -math.inf]),
    "bools": fan([math.inf, 2**53], [False, True], counts=0.1),
    "text": fan(ODD_TEXT, ODD_TEXT, counts=2**53 - 1),
    "leaf": Leaf("restore", schema=Schema([], [])),
}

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
