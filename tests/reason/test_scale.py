"""Deep and wide trees. Work is counted in intersections, which must not grow as a product."""

import random

import pytest

import id3
from id3 import Categories, Leaf, Split, Threshold
from id3.reason import regions
from tests.samples import chain

LEAVES = [Leaf(label) for label in "abc"]


def some_leaves(count):
    return random.Random(count).choices(LEAVES, k=count)


def balanced(feature, subtrees, first=0):
    """Sends the number `first + i` to `subtrees[i]`."""
    if len(subtrees) == 1:
        return subtrees[0]
    half = len(subtrees) // 2
    low, high = subtrees[:half], subtrees[half:]
    children = [balanced(feature, low, first), balanced(feature, high, first + half)]
    return Split(feature, Threshold(first + half - 0.5, missing=0), children)


def transposed_grids(count):
    side = int(count**0.5)
    leaves = some_leaves(side * side)
    by_x = [balanced("y", leaves[x * side : (x + 1) * side]) for x in range(side)]
    by_y = [balanced("x", leaves[y::side]) for y in range(side)]
    return balanced("x", by_x), balanced("y", by_y)


def opposite_chains(count):
    leaves = some_leaves(count)
    up, down = leaves[-1], leaves[0]
    for at in range(1, count):
        up = Split("x", Threshold(count - at - 0.5, missing=0), [leaves[-1 - at], up])
        down = Split("x", Threshold(at - 0.5, missing=0), [down, leaves[at]])
    return up, down


def wide_split_and_chain(count):
    leaves, one_by_one = some_leaves(count), LEAVES[0]
    for at, leaf in enumerate(leaves):
        one_by_one = Split("x", Categories([[f"v{at}"], []], otherwise=1), [leaf, one_by_one])
    wide = Categories([f"v{at}"] for at in range(count))
    return Split("x", wide, leaves, label="a"), one_by_one


def needless_splits(count):
    side = int(count**0.5)
    core = balanced("z", some_leaves(side))
    return balanced("x", [core] * side), balanced("y", [core] * side)


@pytest.mark.parametrize(
    "pair", [transposed_grids, opposite_chains, wide_split_and_chain, needless_splits]
)
def test_equivalent_trees_of_other_shapes_take_work_near_their_size(pair, monkeypatch):
    calls, meet = [], regions.intersection
    monkeypatch.setattr(regions, "intersection", lambda a, b: calls.append(None) or meet(a, b))
    assert id3.difference(*pair(2500)) is None
    assert 2500 < len(calls) < 20 * 2500


def test_everything_works_at_depth_10_000():
    tree, row = chain(10_000), {"x": 10_000}
    assert len(id3.explain(tree, row).steps) == 10_000
    assert str(id3.rules(tree)[9_999]).startswith("if 9998.5 < x <= 9999.5 then odd")
    assert id3.witness(tree, "odd", where={"x": id3.Range(above=9_999.5)}) is None
    assert id3.counterfactual(tree, row, "odd") == {"x": 9_999}
    assert id3.difference(tree, chain(9_999)) == row


def test_a_path_may_test_10_000_features():
    tree, test = LEAVES[1], Threshold(0, missing=0)
    for at in range(10_000):
        tree = Split(f"x{at}", test, [LEAVES[0], tree])
    assert id3.difference(tree, LEAVES[0]) == {f"x{at}": 1 for at in range(10_000)}
