"""Paths that only large tables take: features counted in twos, and keys beyond 32 bits."""

import random
from collections import Counter

import numpy as np
import pytest

import id3
from id3 import Config, Threshold
from id3.learn.runs import stably_sorted
from tests.learn.oracle import oracle


@pytest.mark.parametrize("widths", [(3, 4), (2, 2, 3), (2, 2, 2, 2), (3, 17)], ids=str)
@pytest.mark.parametrize("kinds", ["categorical", "numeric"])
def test_many_rows_of_few_values_equal_the_oracle(widths, kinds):
    draw, names = random.Random(0), [*"abcd"[: len(widths)], "y"]
    cells = ([draw.randrange(width) for width in widths] for _ in range(6000))
    rows = [(*row, (row[0] + 2 * row[-1] + draw.randrange(2)) % 3) for row in cells]
    distinct = Counter(rows)
    expected = oracle(list(distinct), names, list(distinct.values()), kinds=kinds)
    assert id3.fit(rows, names, kinds=kinds) == expected


def test_three_labels_along_many_values():
    tree = id3.fit([(at, (at >= 1000) + (at >= 2000)) for at in range(5000)])
    assert (tree.test, tree.children[0].test) == (Threshold(1999.5), Threshold(999.5))


@pytest.mark.parametrize("weight", [None, 2])
def test_many_nodes_values_and_classes_at_once(weight):
    """Each group is a node. The first has 257 labels, and each other has two of its own."""
    rows = [("0", at, -1 - at) for at in range(257)]
    for group in range(1, 300):
        rows += [(f"{group:03}", 1000 * group + at, 2 * group + (at > 40)) for at in range(120)]
    weights = weight and [weight] * len(rows)
    tree = id3.fit(rows, weights=weights, config=Config(max_depth=2))
    expected = [127.5, *(1000 * group + 40.5 for group in range(1, 300))]
    assert [child.test for child in tree.children] == list(map(Threshold, expected))


@pytest.mark.parametrize("size", [255, 256, 1000])
def test_sorting_is_stable_for_keys_of_any_width(size):
    draw = np.random.default_rng(0)
    for bits in range(1, 63):
        for bound in 2**bits - 1, 2**bits:
            keys = draw.choice([0, bound // 2, bound - 1], size)
            ordered, order = stably_sorted(keys, bound)
            assert order.tolist() == keys.argsort(kind="stable").tolist()
            assert ordered.tolist() == sorted(keys.tolist())
