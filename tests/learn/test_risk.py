"""Rare outcomes: weights at any scale, repeats, costs, and labels that were set on purpose."""

import random

import attrs
import numpy as np
import pytest
from hypothesis import given, strategies as st
from sklearn.datasets import load_breast_cancer
from sklearn.ensemble import AdaBoostClassifier
from sklearn.model_selection import train_test_split

import id3
from id3 import ROBUST, Categories, Config, IsMissing, Leaf, Split, Threshold
from id3.sklearn import ID3Classifier
from id3.strategies import tables
from tests.learn.cases import configs, noisy_table, weighted
from tests.samples import ROOT, WEATHER_TREE, reference_set

CASES = ROOT / "tests" / "files" / "cases"
PRUNERS = [
    id3.simplify,
    id3.prune_pessimistic,
    lambda tree: id3.prune_pessimistic(tree, confidence=0.01),
    lambda tree: id3.prune_to_leaves(tree, 3),
]


def case(name, **options):
    return id3.fit(id3.read_csv(CASES / name), config=ROBUST, **options)


def shape(tree):
    """A tree without its counts."""
    return [(n.label, isinstance(n, Split) and (n.feature, n.test)) for n in id3.walk(tree)]


def shares(tree):
    return [n / sum(node.counts.values()) for node in id3.walk(tree) for n in node.counts.values()]


def loans(rows=4000, seed=0):
    """One loan in twenty goes bad, and nowhere do most."""
    draw = random.Random(seed)
    cells = [(draw.random(), draw.choice("abc"), draw.random()) for _ in range(rows)]
    risk = [0.01 + 0.15 * (debt > 0.8) + 0.04 * (grade == "c") for debt, grade, _ in cells]
    rows = [
        (*row, "bad" if draw.random() < p else "ok") for row, p in zip(cells, risk, strict=True)
    ]
    return rows, ["debt", "grade", "noise", "outcome"]


def test_a_split_that_changes_only_the_probabilities_is_kept():
    tree = case("rare-class.csv")
    assert [id3.probabilities(tree, [segment])["bad"] for segment in "ab"] == [0.005, 0.4]
    assert id3.size(id3.simplify(tree)).leaves == 1


def test_a_rare_outcome_is_ranked():
    tree = id3.fit(*loans(), config=ROBUST)
    assert {node.label for node in id3.walk(tree)} == {"ok"}
    assert id3.importances(tree)["noise"] == 0
    assert id3.evaluate(tree, loans(seed=1)[0]).auc > 0.78
    small = id3.prune_to_leaves(tree, 2)
    assert (small.feature, id3.size(small).leaves) == ("debt", 2)


@given(weighted(), configs, st.sampled_from([1e-9, 0.025, 1 / 3, 7, 1000, 1e30]))
def test_the_scale_of_weights_changes_no_split_label_or_probability(case, config, factor):
    rows, names, weights = case
    scaled = [factor * weight for weight in weights or [1] * len(rows)]
    a, b = (id3.fit(rows, names, weights=each, config=config) for each in (weights, scaled))
    for prune in [lambda tree: tree, *PRUNERS]:
        assert shape(prune(a)) == shape(prune(b))
        assert shares(prune(a)) == pytest.approx(shares(prune(b)))


@pytest.mark.parametrize("factor", [1 / 900, 1234.5])
def test_nor_does_it_on_a_larger_table_or_after_saving(factor):
    rows, names = noisy_table(0, 900)
    weights = np.random.default_rng(0).lognormal(size=len(rows))
    a, b = (id3.fit(rows, names, weights=w, config=ROBUST) for w in (weights, weights * factor))
    assert id3.size(a).leaves > 5
    for prune in [lambda tree: tree, *PRUNERS]:
        assert shape(prune(a)) == shape(prune(id3.from_json(id3.to_json(b))))


@given(weighted(weight=st.sampled_from([0.5, 1, 4])), st.data(), configs)
def test_repeats_of_weighted_rows_equal_copies(case, data, config):
    rows, names, weights = case
    weights = weights or [2] * len(rows)
    repeats = data.draw(st.lists(st.integers(1, 3), min_size=len(rows), max_size=len(rows)))
    copies, heavy = (
        [x for x, n in zip(xs, repeats, strict=True) for _ in range(n)] for xs in (rows, weights)
    )
    tree = id3.fit(rows, names, weights=weights, repeats=repeats, config=config)
    assert id3.to_json(tree) == id3.to_json(id3.fit(copies, names, weights=heavy, config=config))
    assert id3.evaluate(tree, rows, repeats=repeats) == id3.evaluate(tree, copies)


def test_weights_are_no_evidence_and_repeats_are():
    assert case("weights-sum-to-one.csv", weights="w").feature == "colour"
    assert id3.size(case("weights-1000-noise.csv", weights="w")).leaves == 1
    assert id3.size(case("weights-1000-noise.csv", repeats="w")).leaves > 20


def test_a_last_column_of_weights_is_not_the_label():
    tree = id3.fit({"x": ["a", "b"], "y": ["p", "q"], "n": [3, 1]}, repeats="n")
    assert (tree.schema.label, tree.counts) == ("y", {"p": 3, "q": 1})


@pytest.mark.parametrize("bad", [[-1, 1], [None, 1], ["1", "2"], np.arange(2).astype("M8[D]")])
def test_bad_repeats_are_named(bad):
    with pytest.raises(id3.DataError, match="row 0 has the repeat count"):
        id3.fit([(1, "p"), (2, "q")], repeats=bad)


def test_survey_weights_leave_the_tree_about_as_large(data_folder):
    rows, names = reference_set(data_folder, "adult")
    plain = id3.size(id3.fit(rows, names, kinds={"fnlwgt": "ignore"}, config=ROBUST))
    survey = id3.size(id3.fit(rows, names, weights="fnlwgt", config=ROBUST))
    assert plain.leaves / 2 < survey.leaves < plain.leaves * 2
    assert plain.depth < 18


@pytest.mark.parametrize("options", [{"config": ROBUST}, {"min_leaf": 2}])
def test_boosting_works_though_its_weights_add_up_to_one(options):
    X, new, y, truth = train_test_split(*load_breast_cancer(return_X_y=True), random_state=0)
    model = AdaBoostClassifier(ID3Classifier(max_depth=2, **options), n_estimators=20)
    assert model.fit(X, y).score(new, truth) > 0.94


@pytest.mark.parametrize("light", [1e-7, 1e-11, 1e-100])
@pytest.mark.parametrize("criterion", ["gain", "gini"])
def test_a_class_of_next_to_no_weight_is_parted_by_one_threshold(light, criterion):
    x = np.arange(10_000)
    weights, config = np.where(x < 5000, 1, light), Config(criterion=criterion)
    tree = id3.fit(x[:, None], labels=x < 5000, weights=weights, config=config)
    assert (tree.test, id3.size(tree).leaves) == (Threshold(4999.5), 2)


def test_min_leaf_below_one_is_a_share():
    rows, names = noisy_table(0, 400)
    by_share, by_rows = (id3.fit(rows, names, config=Config(min_leaf=n)) for n in (0.05, 20))
    assert by_share == by_rows != id3.fit(rows, names)
    X, y = [row[:-1] for row in rows], [row[-1] for row in rows]
    for rows_too in 1, 0.01, 19:
        model = ID3Classifier(min_weight_fraction_leaf=0.05, min_leaf=rows_too).fit(X, y)
        assert shares(model.tree_) == shares(by_rows)
    for share in -1, 0.9:
        with pytest.raises(id3.OptionError, match="min_weight_fraction_leaf must be"):
            ID3Classifier(min_weight_fraction_leaf=share).fit(X, y)


def test_new_booking_codes_get_even_odds():
    [found] = id3.probabilities_many(
        case("booking-codes.csv"), id3.read_csv(CASES / "booking-codes-new.csv")
    )
    assert found["y"] == pytest.approx(0.5, abs=0.1)


@pytest.mark.parametrize("party", [1, 2, 4])
@pytest.mark.parametrize("weight", [1, 5, 0.01])
def test_tickets_are_not_learnt_by_heart(party, weight):
    rows, names = loans(1000)
    rows = [(f"T{at}", *row) for at, row in enumerate(rows) for _ in range(party)]
    weights = [weight if row[-1] == "bad" else 1 for row in rows]
    tree = id3.fit(rows, ["ticket", *names], weights=weights, config=ROBUST)
    assert id3.importances(tree)["ticket"] == 0


def test_rare_values_go_together_and_unseen_ones_with_them():
    rows = [("none", "no")] * 300 + [(f"C{at}", "yes" if at % 10 else "no") for at in range(100)]
    tree = id3.fit(rows, ["cabin"], config=ROBUST)
    assert tree.test == Categories([["none"], []], otherwise=1)
    assert id3.probabilities(tree, ["C999"]) == {"no": 0.1, "yes": 0.9}


def test_a_value_is_rare_by_the_rows_of_its_fold():
    rows = [(f"v{at % 40}", at % 40 < 20) for at in range(40 * 6)]
    assert id3.evaluate(id3.fit(rows, config=ROBUST), rows).accuracy == 1
    assert id3.cross_validate(rows, folds=2, config=ROBUST).accuracy < 0.8


COSTS = st.sampled_from([0, 0.5, 1, 3, 10])


@given(tables(), configs, st.data())
def test_each_node_gives_its_cheapest_label_and_keeps_the_datas_counts(table, config, data):
    config = attrs.evolve(config, parsimony=0, confidence=None, hindsight=0)
    plain = id3.fit(*table, config=config)
    labels = st.sampled_from(list(plain.counts))
    costs = data.draw(st.dictionaries(labels | st.tuples(labels, labels), COSTS, max_size=4))
    tree = id3.fit(*table, costs=costs, config=config)
    assert tree == id3.decide(plain, costs)
    assert id3.decide(tree, None) == plain

    def cost(node, guess):
        usual = {label: 0 if label == guess else costs.get(label, 1) for label in node.counts}
        return sum(n * costs.get((label, guess), usual[label]) for label, n in node.counts.items())

    for node, original in zip(id3.walk(tree), id3.walk(plain), strict=True):
        assert node.counts == original.counts
        assert cost(node, node.label) == min(cost(node, guess) for guess in plain.counts)


@pytest.mark.parametrize("costs", [{"bad": 10}, "balanced", {("bad", "ok"): 50, ("ok", "bad"): 5}])
def test_costs_guide_pruning_and_are_kept(costs):
    tree = id3.from_json(id3.to_json(id3.fit(*loans(), costs=costs, config=ROBUST)))
    for prune in PRUNERS:
        assert id3.predict_many(prune(tree), [(0.9, "a", 0), (0.1, "a", 0)]) == ("bad", "ok")
    held_out = loans(seed=1)[0]
    pruned = id3.prune_reduced_error(tree, held_out)
    assert id3.predict(pruned, (0.9, "a", 0)) == "bad"
    assert id3.evaluate(pruned, held_out).cost <= id3.evaluate(tree, held_out).cost


def test_the_scale_of_costs_changes_nothing():
    a, b = (id3.fit(*loans(), costs={"bad": 9 * k, "ok": k}, config=ROBUST) for k in (1, 1000))
    assert [prune(a) for prune in PRUNERS] == [prune(b) for prune in PRUNERS]


def test_balanced_costs_give_each_label_the_same_total():
    assert dict(id3.decide(WEATHER_TREE, "balanced").schema.costs) == pytest.approx(
        {("no", None): 7 / 5, ("yes", None): 7 / 9}
    )


@pytest.mark.parametrize(
    ("costs", "message"),
    [
        ({"No": 2}, "costs name 'No', but the labels are 'no', 'yes'"),
        ({("no", 1): 2}, "costs name 1"),
        ({"no": -1}, "the cost of 'no' must be a finite number"),
        ("equal", 'costs must be "balanced"'),
        ([1, 2], 'costs must be "balanced"'),
    ],
)
def test_bad_costs_are_named(costs, message):
    with pytest.raises(id3.OptionError, match=message):
        id3.decide(WEATHER_TREE, costs)


def test_labels_set_by_a_cut_off_survive_every_pruner_and_saving():
    def cut_off(leaf):
        risky = leaf.counts.get("bad", 0) > 0.1 * sum(leaf.counts.values())
        return attrs.evolve(leaf, label="bad" if risky else "ok")

    rows, names = loans()
    learnt = id3.fit(rows, names, config=ROBUST)
    tree = id3.fold(learnt, cut_off, lambda split, below: attrs.evolve(split, children=below))
    tree = id3.from_pickle(id3.to_pickle(id3.from_json(id3.to_json(tree))))
    assert id3.witness(tree, "bad")
    for prune in [*PRUNERS, lambda tree: id3.prune_reduced_error(tree, rows)]:
        assert {change.old for change in id3.differences(tree, prune(tree))} <= {"ok"}
        assert id3.predict(prune(tree), (0.1, "a", 0)) == "ok"


def test_a_guard_without_counts_survives_every_pruner():
    guarded = Split("id", IsMissing(), [Leaf("no"), WEATHER_TREE])
    for prune in PRUNERS:
        assert prune(guarded).children[0] == Leaf("no")
    assert id3.importances(guarded)["outlook"] == id3.importances(WEATHER_TREE)["outlook"]
    with pytest.raises(id3.OptionError, match="keeps the labels that were set on purpose"):
        id3.prune_to_leaves(guarded, 1)


def test_the_classifier_takes_costs_and_repeats_and_gives_ids_and_logarithms():
    rows, _ = loans(1500)
    X, y, repeats = [row[:-1] for row in rows], [row[-1] for row in rows], [1, 2, 3] * 500
    model = ID3Classifier(ROBUST, costs={"bad": 10}).fit(X, y, repeats=repeats)
    assert model.tree_ == id3.fit(rows, costs={"bad": 10}, repeats=repeats, config=ROBUST)
    assert tuple(model.apply(X)) == id3.node_ids(model.tree_, X)
    assert np.exp(model.predict_log_proba(X)) == pytest.approx(model.predict_proba(X))
    balanced = ID3Classifier(class_weight="balanced", max_depth=0).fit(X, y, repeats=repeats)
    assert list(balanced.tree_.counts.values()) == pytest.approx([1500, 1500])
