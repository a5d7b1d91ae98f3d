"""Pruning, held to an enumeration of all prunings."""

import math
import random
from itertools import product

import attrs
import pytest
from hypothesis import given, strategies as st
from scipy.optimize import brentq
from scipy.stats import norm

import id3
from id3 import Categories, IsMissing, Leaf, Split
from id3.prune.cost import pessimistically
from id3.strategies import tables, trees
from tests.learn.cases import noisy_table, weighted
from tests.learn.oracle import oracle
from tests.samples import WEATHER_TREE, chain, reference_set

SMALL = weighted(tables(max_rows=14))


def prunings(node):
    yield Leaf(node.label, counts=node.counts, schema=node.schema)
    if isinstance(node, Split):
        for children in product(*map(prunings, node.children)):
            yield attrs.evolve(node, children=children)


def leaves(tree):
    return [node for node in id3.walk(tree) if isinstance(node, Leaf)]


def weight(node):
    return sum(node.counts.values())


def errors(tree):
    return sum(weight(leaf) - leaf.counts[leaf.label] for leaf in leaves(tree))


def log_loss(tree):
    return sum(
        n * math.log(weight(leaf) / n) for leaf in leaves(tree) for n in leaf.counts.values()
    )


def best(candidates, cost):
    """The cost and the size of the smallest of the cheapest."""
    return min((round(cost(tree), 7), len(leaves(tree))) for tree in candidates)


def upper_limit(n, wrong, confidence):
    """C4.5's estimate, from its definition and not from its closed form."""
    if wrong < 1:
        none = n * (1 - confidence ** (1 / n))
        return (1 - wrong) * none + wrong * upper_limit(n, 1, confidence)
    if wrong + 0.5 >= n:
        return n

    def excess(p):
        return n * p - wrong - 0.5 - norm.isf(confidence) * math.sqrt(n * p * (1 - p))

    return n * brentq(excess, 0, 1)


def pessimistic(node, confidence):
    leaf = next(prunings(node))
    alone = upper_limit(weight(leaf), errors(leaf), confidence)
    if isinstance(node, Leaf):
        return leaf, alone
    children, costs = zip(*(pessimistic(child, confidence) for child in node.children), strict=True)
    if alone <= sum(costs) + 1e-8:
        return leaf, alone
    return attrs.evolve(node, children=children), sum(costs)


def grown(case, config):
    """The oracle's tree, or its second try where that is clearly the better."""
    first = oracle(*case, config)
    shares = id3.importances(first)
    if not any(shares.values()) or weight(first) > config.hindsight:
        return first
    hindsight = {name: share / max(shares.values()) for name, share in shares.items()}
    second = oracle(*case, config, hindsight=hindsight)
    return second if pessimistic(second, 0.05)[1] < 0.9 * pessimistic(first, 0.05)[1] else first


def fitted(case, config=id3.TEXTBOOK):
    return id3.fit(case[0], case[1], repeats=case[2], config=config)


@given(weighted(), st.sampled_from([0.01, 0.25, 0.5]))
def test_pessimistic_pruning_equals_the_oracle(case, confidence):
    expected, _ = pessimistic(oracle(*case), confidence)
    assert id3.prune_pessimistic(fitted(case), confidence=confidence) == expected
    assert fitted(case, id3.Config(confidence=confidence)) == expected


@pytest.mark.parametrize(("right", "wrong"), [*product([0, 0.25, 0.75, 1, 9], [0.5, 1, 4]), (9, 0)])
def test_the_errors_feared_of_a_leaf(right, wrong):
    _, feared = pessimistically(Leaf("a", counts={"a": right, "b": wrong}), 0.25)
    assert feared == pytest.approx(upper_limit(right + wrong, wrong, 0.25))


@given(SMALL, st.sampled_from([id3.ROBUST, id3.Config(parsimony=0.5), id3.Config(parsimony=2)]))
def test_parsimony_keeps_the_leaves_that_earn_their_price(case, config):
    full, pruned = grown(case, config), fitted(case, config)
    noise = errors(pessimistic(full, 0.05)[0]) / (errors(next(prunings(full))) or 1)
    price = config.parsimony * 0.68 * math.sqrt(noise) * math.log(max(weight(full), 1))

    def in_errors(tree):
        return errors(tree) + price * len(leaves(tree))

    def in_nats(tree):
        shares = (weight(leaf) / weight(full) for leaf in leaves(tree))
        return log_loss(tree) + config.parsimony * sum(2.2 - math.log(share) for share in shares)

    def expected(node):
        if all(best(prunings(node), cost)[1] == 1 for cost in (in_errors, in_nats)):
            return next(prunings(node))
        return attrs.evolve(node, children=map(expected, node.children))

    assert pruned == expected(full)


@pytest.mark.parametrize(("seed", "replaced"), [(8, True), (14, False), (16, False)])
def test_a_second_tree_must_be_a_tenth_better(seed, replaced):
    """On these tables it is feared to make 0.87, 0.91 and 1.17 times the errors of the first."""
    case, config = (*noisy_table(seed, 60), None), attrs.evolve(id3.ROBUST, parsimony=0)
    assert fitted(case, config) == grown(case, config)
    assert (fitted(case, config) != oracle(*case, config)) == replaced


@given(SMALL, st.integers(1, 8))
def test_a_budget_gives_the_best_pruning_within_it(case, budget):
    tree = fitted(case)
    within = [each for each in prunings(tree) if len(leaves(each)) <= budget]
    pruned = id3.prune_to_leaves(tree, budget)
    assert pruned in within
    if tree in within:
        assert pruned is tree
    else:
        fewest = [each for each in within if errors(each) < min(map(errors, within)) + 1e-9]
        assert pruned in fewest
        assert log_loss(pruned) == pytest.approx(min(map(log_loss, fewest)), abs=1e-5)


@given(weighted(tables(min_rows=4, max_rows=24), st.sampled_from([1, 2, 0.5])))
def test_reduced_error_pruning_gives_the_best_on_held_out_rows(case):
    rows, names, weights = case
    tree, held_out = id3.fit(rows[::2], names), rows[1::2]
    weights = weights and weights[1::2]

    def cost(tree):
        return -id3.evaluate(tree, held_out, repeats=weights).accuracy

    pruned = id3.prune_reduced_error(tree, held_out, repeats=weights)
    assert pruned in prunings(tree)
    assert best([pruned], cost) == best(prunings(tree), cost)


@given(tables())
def test_pruning_never_adds_leaves_and_is_idempotent(table):
    tree = id3.fit(*table)
    for prune in (
        id3.simplify,
        id3.prune_pessimistic,
        lambda tree: id3.prune_to_leaves(tree, 3),
        lambda tree: id3.prune_reduced_error(tree, table.rows[::2]),
    ):
        once = prune(tree)
        assert len(leaves(once)) <= len(leaves(tree))
        assert prune(once) == once


@given(trees(labels=st.sampled_from("aab")))
def test_simplify_keeps_every_prediction(tree):
    assert id3.difference(id3.simplify(tree), tree) is None


def test_simplify_heeds_what_a_split_answers_itself():
    same = [Leaf("a"), Leaf("a")]
    assert id3.simplify(Split("x", IsMissing(), same, label="b")) == Leaf("a")
    assert id3.simplify(Split("x", Categories(["p", "q"][i:][:1] for i in (0, 1)), same)) == Leaf(
        "a"
    )
    answers_b = Split("x", Categories([["p"], ["q"]]), same, label="b")
    assert id3.simplify(answers_b) == answers_b


def test_pruning_at_depth_10_000():
    tree = chain(10_000)
    assert id3.simplify(tree) == tree
    assert id3.size(id3.prune_pessimistic(tree)).leaves <= 10_001
    assert errors(id3.prune_to_leaves(tree, 101)) == 4950
    assert id3.size(id3.prune_reduced_error(tree, [(9999, "odd")])).depth == 10_000


def test_bad_arguments():
    bare = Split("x", IsMissing(), [Leaf("a"), Leaf("b")])
    for needs_counts in id3.prune_pessimistic, id3.importances, lambda t: id3.prune_to_leaves(t, 1):
        with pytest.raises(id3.TreeError, match="needs training counts"):
            needs_counts(bare)
    for budget in 0, 2.0:
        with pytest.raises(id3.OptionError, match="leaves must be an int"):
            id3.prune_to_leaves(WEATHER_TREE, budget)
    with pytest.raises(id3.OptionError, match="confidence must be"):
        id3.prune_pessimistic(WEATHER_TREE, confidence=1)


def test_robust_finds_nothing_in_noise_and_all_of_a_clean_rule():
    draw = random.Random(0)
    rows = [(draw.choice("abcdef"), draw.random(), draw.randrange(9)) for _ in range(2000)]
    noise = [draw.random() < 0.4 for _ in rows]
    assert id3.size(id3.fit(rows, labels=noise, config=id3.ROBUST)).leaves == 1
    rule = [letter in "ace" and digit > 2 for letter, _, digit in rows]
    assert id3.size(id3.fit(rows, labels=rule, config=id3.ROBUST)).leaves == 3


def monks(cells):
    return cells[0] == cells[1] or cells[4] == 0


def parity(cells):
    return sum(cells[-3:]) % 2


@pytest.mark.parametrize(("widths", "rule"), [((3, 3, 2, 3, 4, 2), monks), ((2,) * 9, parity)])
def test_hindsight_finds_features_that_tell_only_together(widths, rule):
    rows = [(*map(str, cells), rule(cells)) for cells in product(*map(range, widths))]
    random.Random(0).shuffle(rows)
    case = rows[50:], [*"abcdefghi"[: len(widths)], "y"], None
    unpruned = attrs.evolve(id3.ROBUST, parsimony=0, hindsight=len(rows) - 50)
    assert fitted(case, unpruned) == grown(case, unpruned) != oracle(*case, unpruned)
    assert fitted(case, attrs.evolve(unpruned, hindsight=len(rows) - 51)) == oracle(*case, unpruned)
    assert id3.evaluate(fitted(case, id3.ROBUST), rows[:50]).accuracy == 1


def test_robust_beats_the_textbook_on_noisy_data():
    table = noisy_table(0, 1500)
    robust, textbook = (
        id3.cross_validate(*table, folds=3, config=c) for c in (id3.ROBUST, id3.TEXTBOOK)
    )
    assert robust.accuracy > textbook.accuracy + 0.1
    assert robust.sizes[0].leaves * 5 < textbook.sizes[0].leaves


def test_robust_on_adult(data_folder):
    result = id3.cross_validate(*reference_set(data_folder, "adult"), folds=3, config=id3.ROBUST)
    assert result.accuracy > 0.86
    assert max(size.leaves for size in result.sizes) < 100
