"""Published results, and cases that break other libraries."""

import math
import sys
from enum import Enum, IntEnum, StrEnum

import attrs
import pytest

import id3
from id3 import Categories, Config, IsMissing, Leaf, Schema, Threshold
from tests.samples import WEATHER, WEATHER_NAMES, WEATHER_TREE


def test_quinlans_entropy_and_gains():
    assert round(id3.entropy(row[-1] for row in WEATHER), 4) == 0.9403
    gains = id3.gains(WEATHER, WEATHER_NAMES)
    assert {name: (round(each.gain, 4), round(each.ratio, 4)) for name, each in gains.items()} == {
        "outlook": (0.2467, 0.1564),
        "temperature": (0.0292, 0.0188),
        "humidity": (0.1518, 0.1518),
        "windy": (0.0481, 0.0488),
    }
    assert len(gains) == 4


def test_quinlans_tree():
    assert id3.fit(WEATHER, WEATHER_NAMES) == WEATHER_TREE
    assert id3.size(WEATHER_TREE) == id3.Size(nodes=8, leaves=5, depth=2)


def test_gains_of_constant_numeric_and_many_valued_columns():
    rows = [("k", at, f"id{at}", at < 5) for at in range(20)]
    gains = id3.gains(rows, ["same", "number", "id"])
    assert (gains["same"].gain, gains["same"].ratio) == (0, 0)
    assert gains["number"].stump.test == Threshold(4.5)
    assert gains["number"].ratio == pytest.approx(1)
    assert gains["id"].split_information == pytest.approx(math.log2(20))
    assert "(8 more)" in str(gains)
    assert id3.entropy([]) == id3.entropy(["a", "a"]) == 0


def test_gains_print_as_the_working_best_first():
    rows = [("k", 2, "a"), ("k", 3, "b"), ("k", 4, "b"), ("k", 5, "a")]
    assert str(id3.gains(rows, ["same", "x"])).splitlines() == [
        "entropy 1.0000 bits  [a 2, b 2]",
        "",
        "feature  remainder    gain  split information   ratio",
        "x           0.6887  0.3113             0.8113  0.3837",
        "same        1.0000  0.0000             0.0000  0.0000",
        "",
        "branch    weight  entropy    labels",
        "x <= 2.5       1   0.0000       a 1",
        "x > 2.5        3   0.9183  a 1, b 2",
    ]
    assert id3.size(id3.gains(rows)["x1"].stump).depth == 1
    assert str(id3.gains([(f"id{at}", at % 2) for at in range(13)])).endswith("(1 more)")


def test_importances_share_out_the_information_gained():
    root = id3.gains(WEATHER, WEATHER_NAMES)
    shares = id3.importances(WEATHER_TREE)
    assert shares["outlook"] == pytest.approx(root["outlook"].gain / root.entropy)
    assert (shares["temperature"], sum(shares.values())) == (0, pytest.approx(1))
    assert id3.importances(id3.fit([("a", 1)])) == {"x0": 0}
    assert list(id3.importances(attrs.evolve(WEATHER_TREE, schema=None))) == [
        "humidity",
        "outlook",
        "windy",
    ]


def test_xor_beside_a_constant_column():
    rows = [("k", a, b, a != b) for a in (0, 1) for b in (0, 1)]
    assert id3.to_dict(id3.fit(rows)) == {
        "x1": {0: {"x2": {0: False, 1: True}}, 1: {"x2": {0: True, 1: False}}}
    }


def test_identical_rows_with_different_labels_give_the_lowest():
    tree = id3.fit([("a", 2.5, "yes"), ("a", 2.5, "no")])
    assert (type(tree), tree.label, tree.counts) == (Leaf, "no", {"no": 1, "yes": 1})


def test_totals_that_differ_by_rounding_tie():
    assert id3.fit([("b",), ("b",), ("a",)], weights=[0.1, 0.2, 0.3]).label == "a"
    assert id3.fit([("b",), ("a",)], weights=[1 + 1.1e-9, 1]).label == "b"


def test_a_value_seen_elsewhere_gets_this_nodes_majority():
    rows = [("p", "a", "no"), ("p", "a", "no"), ("p", "b", "yes")]
    rows += [("q", value, "yes") for value in "aaaaac"]
    tree = id3.fit(rows)
    assert (tree.feature, tree.label, id3.predict(tree, ("p", "c"))) == ("x0", "yes", "no")


class Play(Enum):
    YES = "y"
    NO = "n"


Level = IntEnum("Level", {"HIGH": 2, "LOW": 1})
Word = StrEnum("Word", ["b", "a"])


@pytest.mark.parametrize(
    "labels", [(0, 1), (False, True), (0.0, 1.0), ("0", "1"), (*Play,), (*Level,), (*Word,)]
)
def test_labels_keep_their_type_and_the_first_wins_a_tie(labels):
    tree = id3.fit([("b", labels[1]), ("a", labels[0])])
    got = (tree.label, *id3.predict_many(tree, [("a",), ("b",)]), id3.predict(tree, ("b",)))
    assert [(type(x), x) for x in got] == [(type(labels[i]), labels[i]) for i in (0, 0, 1, 1)]


@pytest.mark.parametrize(
    ("low", "high", "threshold"),
    [
        (1e-9, 3e-9, 2e-9),
        (0.1, 0.2, 0.15),
        (1, 1 + 2**-52, 1),
        (1 - 2**-53, 1, 1 - 2**-53),
        (0, 5e-324, 0),
        (1.5e308, 1.7e308, 1.6e308),
        (3, math.inf, 3),
        (-math.inf, 3, math.nextafter(3, 0)),
        (-math.inf, math.inf, sys.float_info.max),
        (2**53, 2**53 + 2, 2**53),
    ],
)
def test_thresholds(low, high, threshold):
    assert id3.fit([(low, "a"), (high, "b")]).test == Threshold(threshold)


@pytest.mark.parametrize(
    "values", [(2**53, 2**53 + 1), (10**400, 10**401), (-math.inf, -sys.float_info.max)]
)
def test_values_that_no_threshold_separates(values):
    rows = list(zip(values, "ab", strict=True))
    with pytest.raises(id3.DataError, match=r"column 'x0' holds .* no finite float64 threshold"):
        id3.fit(rows)
    assert id3.size(id3.fit(rows, kinds="categorical")).leaves == 2


def test_a_column_where_only_missingness_tells():
    tree = id3.fit([(2.5, "here"), (7, "here"), (None, "gone"), (math.nan, "gone")])
    assert (tree.test, [child.label for child in tree.children]) == (IsMissing(), ["gone", "here"])
    assert id3.fit([("a", 0), (None, 1)]).test == Categories([["a"], [None]])


@pytest.mark.parametrize(("label", "side"), [("low", 0), ("high", 1)])
def test_missing_rows_go_to_the_better_side(label, side):
    assert id3.fit([(2, "low"), (4, "high"), (None, label)]).test == Threshold(3, side)


def test_alternating_labels_along_one_number():
    rows = [(at, at % 2) for at in range(1200)]
    tree = id3.fit(rows)
    assert id3.size(tree).depth == 1199
    assert id3.evaluate(tree, rows).accuracy == 1


def test_no_rows_one_row_and_no_features():
    with pytest.raises(id3.DataError, match="there are no rows"):
        id3.fit([], ["a"])
    schema = Schema(["a"], ["categorical"])
    assert id3.fit([("x", "yes")], ["a"]) == Leaf("yes", counts={"yes": 1}, schema=schema)
    assert id3.predict(id3.fit([("b",), ("b",), ("a",)]), ()) == "b"


def test_min_leaf_and_min_gain_are_inclusive():
    rows = [("a", 0), ("b", 1)]
    for field, limit in (("min_leaf", 1), ("min_leaf", 0.5), ("min_gain", 1)):
        for extra, leaves in ((0, 2), (1e-6, 1)):
            tree = id3.fit(rows, weights=[0.3, 0.3], config=Config(**{field: limit + extra}))
            assert id3.size(tree).leaves == leaves


@pytest.mark.parametrize(
    "config",
    [
        Config(criterion="gain_ratio", min_leaf=2),
        Config(criterion="gain_ratio", min_leaf=2, group=True),
        id3.ROBUST,
    ],
)
def test_an_id_column_does_not_win(config):
    rows = [(f"day {at}", *row) for at, row in enumerate(WEATHER * 3)]
    names = ["id", *WEATHER_NAMES]
    assert id3.fit(rows, names).feature == "id"
    shares = id3.importances(id3.fit(rows, names, config=config))
    assert shares["id"] == 0 < shares["outlook"]


def test_progress_rises_to_one():
    for config in id3.TEXTBOOK, Config(max_depth=1), Config(min_gain=0.5), Config(min_leaf=3):
        shares = []
        id3.fit(WEATHER, config=config, progress=shares.append)
        assert shares == sorted(shares)
        assert (shares[0], shares[-1]) == (0, 1)


@pytest.mark.parametrize(
    "bad",
    [
        {"max_depth": -1},
        {"max_depth": 1.5},
        {"min_leaf": -1},
        {"min_leaf": math.inf},
        {"min_gain": math.nan},
        {"memory": True},
        {"hindsight": None},
        {"parsimony": "1"},
        {"criterion": "entropy"},
        {"group": "no"},
        {"charge": None},
        {"route_unknown": 2},
        {"confidence": 0},
        {"confidence": 0.6},
        {"confidence": "0.25"},
    ],
)
def test_a_bad_setting_is_named(bad):
    with pytest.raises(id3.OptionError, match=f"^{next(iter(bad))} must be"):
        Config(**bad)


def test_a_config_is_a_frozen_value():
    assert Config() == id3.TEXTBOOK != id3.ROBUST
    with pytest.raises(attrs.exceptions.FrozenInstanceError):
        id3.TEXTBOOK.max_depth = 1
    with pytest.raises(id3.OptionError, match="config must be a Config"):
        id3.fit(WEATHER, config="robust")
