"""An imported model answers every row as scikit-learn does."""

import math
import warnings
from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import example, given, strategies as st
from sklearn.compose import ColumnTransformer, make_column_selector, make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import (
    FunctionTransformer,
    OneHotEncoder,
    OrdinalEncoder,
    StandardScaler,
)
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor, ExtraTreeClassifier

import id3
from tests.importers.tables import beside, on_every_edge, table

TEXT, NUMBERS = ["city", "size"], ["amount", "visits"]
UNKNOWN = {"handle_unknown": "use_encoded_value", "unknown_value": -1}
ENCODERS = {
    "one-hot": OneHotEncoder(),
    "ignoring": OneHotEncoder(handle_unknown="ignore"),
    "dense": OneHotEncoder(handle_unknown="ignore", sparse_output=False, dtype=bool),
    "drop first": OneHotEncoder(handle_unknown="ignore", drop="first"),
    "drop if binary": OneHotEncoder(drop="if_binary"),
    "infrequent": OneHotEncoder(handle_unknown="infrequent_if_exist", min_frequency=45),
    "infrequent, ignoring": OneHotEncoder(handle_unknown="ignore", max_categories=3, drop="first"),
    "warning": OneHotEncoder(handle_unknown="warn", max_categories=3),
    "ordinal": OrdinalEncoder(),
    "ordinal, unknown": OrdinalEncoder(**UNKNOWN, encoded_missing_value=-2),
    "ordinal, NaN": OrdinalEncoder(handle_unknown="use_encoded_value", unknown_value=np.nan),
    "ordinal, infrequent": OrdinalEncoder(**UNKNOWN, max_categories=3),
    "ordinal, then one-hot": make_pipeline(
        OrdinalEncoder(**UNKNOWN), OneHotEncoder(handle_unknown="ignore")
    ),
}


def classifier(**options):
    return DecisionTreeClassifier(**{"max_leaf_nodes": 30, "random_state": 0, **options})


def assert_alike(model, tree, rows):
    with warnings.catch_warnings(action="ignore"):
        labels, shares = model.predict(rows), model.predict_proba(rows)
    assert list(id3.predict_many(tree, rows)) == labels.tolist()
    found = [[p.get(k, 0) for k in model.classes_] for p in id3.probabilities_many(tree, rows)]
    np.testing.assert_allclose(found, shares, atol=1e-12)


def check(model, rows, labels, *, gaps=(), unseen=(), **options):
    """Fit, import, and compare on the rows and on every edge of the model's own thresholds."""
    tree = id3.from_sklearn(model.fit(rows, labels, **options))
    cuts = (model[-1] if isinstance(model, Pipeline) else model).tree_.threshold
    assert_alike(model, tree, on_every_edge(rows, tree, cuts, gaps=gaps, unseen=unseen))
    assert id3.from_json(id3.to_json(tree)) == tree
    return tree


@pytest.mark.parametrize("gaps", [False, True], ids=["whole", "gaps"])
@pytest.mark.parametrize("name", ENCODERS)
def test_encoders(name, gaps):
    rows, labels = table(gaps=gaps)
    encoded = [*TEXT, "branch", "member"]
    columns = make_column_transformer(
        (ENCODERS[name], encoded), remainder="passthrough", sparse_threshold=0
    )
    lenient = getattr(ENCODERS[name], "handle_unknown", "") != "error"
    tree = check(
        make_pipeline(columns, classifier()),
        rows,
        labels,
        gaps=[*NUMBERS, *([*TEXT, "branch"] if lenient else ["city"] * gaps)],
        unseen=[*TEXT, "branch"] if lenient else [],
    )
    assert tree.schema.names == tuple(rows)
    assert tree.counts == labels.value_counts().to_dict()


@pytest.mark.parametrize("strategy", ["mean", "median", "most_frequent", "constant"])
@pytest.mark.parametrize("gaps", [False, True])
def test_imputers(strategy, gaps):
    rows, labels = table(gaps=gaps)
    fill = SimpleImputer(strategy="constant" if strategy == "constant" else "most_frequent")
    columns = make_column_transformer(
        (SimpleImputer(strategy=strategy, add_indicator=True), ["empty", *NUMBERS]),
        (make_pipeline(fill, OneHotEncoder(handle_unknown="ignore")), TEXT),
    )
    model = make_pipeline(columns, classifier())
    with warnings.catch_warnings(action="ignore"):
        check(model, rows.assign(empty=math.nan), labels, gaps=TEXT + NUMBERS, unseen=TEXT)


@pytest.mark.parametrize(
    "chosen",
    [
        ["visits", "amount"],
        [1, 0],
        [-6, -5],
        slice(0, 2),
        slice("amount", "visits"),
        [True, True, False, False, False, False],
        make_column_selector("amount|visits"),
    ],
    ids=lambda chosen: type(chosen).__name__,
)
@pytest.mark.parametrize("output", ["default", "pandas"])
def test_each_way_to_choose_columns(chosen, output):
    steps = [
        ("none", OneHotEncoder(), []),
        ("out", "drop", ["branch"]),
        ("text", OneHotEncoder(sparse_output=False), ["city"]),
        ("numbers", "passthrough", chosen),
    ]
    inner = Pipeline([("nothing", None), ("tree", classifier())])
    model = make_pipeline("passthrough", ColumnTransformer(steps), FunctionTransformer(), inner)
    rows, labels = table()
    with warnings.catch_warnings(action="ignore"):
        tree = id3.from_sklearn(model.set_output(transform=output).fit(rows, labels))
    assert_alike(model, tree, rows)
    assert tree.schema.kinds == ("numeric", "numeric", "categorical", "ignore", "ignore", "ignore")


def test_column_transformers_in_a_row():
    first = make_column_transformer((OrdinalEncoder(), TEXT), ("passthrough", NUMBERS))
    second = make_column_transformer((OneHotEncoder(), [0]), remainder="passthrough")
    check(make_pipeline(first, second, classifier()), *table(), gaps=[])


@pytest.mark.parametrize("encoder", ["one-hot", "ignoring", "drop first", "ordinal, unknown"])
def test_a_column_of_many_categories(encoder):
    chance = np.random.default_rng(0)
    codes = chance.integers(0, 300, 1500)
    rows = pd.DataFrame({"code": [f"c{code}" if code else math.nan for code in codes]})
    model = make_pipeline(ENCODERS[encoder], classifier(max_leaf_nodes=60))
    lenient = ["code"] * (encoder != "one-hot")
    tree = check(model, rows, codes % 7 == 0, gaps=["code"], unseen=lenient)
    if not encoder.startswith("ordinal"):
        tests = [node.test for node in id3.walk(tree) if isinstance(node, id3.Split)]
        assert max(sum(map(len, t.groups)) for t in tests if t != id3.IsMissing()) <= 2


@pytest.mark.parametrize(
    "options",
    [
        {"class_weight": "balanced"},
        {"class_weight": {"no": 0.1, "yes": 7, "maybe": 0}},
        {"max_leaf_nodes": None},
        {"max_leaf_nodes": None, "ccp_alpha": 0.004, "criterion": "entropy"},
        {"min_samples_split": 10_000},
    ],
    ids=str,
)
def test_options_and_weights(options):
    rows, labels = table(gaps=True)
    weights = np.random.default_rng(0).random(len(rows))
    check(classifier(**options), rows[NUMBERS], labels, gaps=NUMBERS, sample_weight=weights)


def test_other_trees_that_predict_alike():
    rows, labels = table()
    check(ExtraTreeClassifier(max_depth=5, random_state=0), rows[NUMBERS], labels, gaps=NUMBERS)
    check(classifier(monotonic_cst=[-1, 1]), rows[NUMBERS], labels == "yes")


def test_counts_are_weighted_as_the_model_weighs_them():
    model = classifier(class_weight={"a": 3, "b": 1}).fit([[0], [0], [0], [1]], [*"abbb"])
    tree = id3.from_sklearn(model)
    counts = [node.counts for node in id3.walk(tree)]
    assert counts == [{"a": 3, "b": 3}, {"a": 3, "b": 2}, {"b": 1}]
    assert tree.schema.weight_scale == 1.5


FLOAT32 = st.floats(width=32, min_value=-(2.0**126), max_value=2.0**126)


@given(FLOAT32, FLOAT32)
@example(0.0, 2.0**-20)
@example(2.0**24, 2.0**24 + 2)
@example(2.0**24 + 2, 2.0**24 + 4)
def test_a_cut_is_where_rounding_to_float32_puts_it(a, b):
    model = classifier().fit([[a], [b]], ["a", "b"])
    tree = id3.from_sklearn(model)
    own = [tree.test.value] if isinstance(tree, id3.Split) else []
    cells = [x for cut in (a, b, model.tree_.threshold[0], *own) for x in beside(cut)]
    assert_alike(model, tree, np.array(cells)[:, None])


def test_a_split_of_gaps_from_values():
    model = classifier().fit([[1], [2], [math.nan], [math.nan]], [*"aabb"])
    tree = id3.from_sklearn(model, ["x"])
    assert tree.test == id3.IsMissing()
    assert [id3.predict(tree, [x]) for x in (None, 1e30)] == ["b", "a"]


@pytest.mark.parametrize("labels", [[3, 1], [True, False], [2.0, 1.0], ["b", "a"]], ids=str)
def test_labels_keep_their_type(labels):
    tree = id3.from_sklearn(classifier().fit([[0], [1]], labels))
    assert repr(id3.predict_many(tree, [[0], [1]])) == repr(tuple(labels))


@pytest.mark.parametrize(("gap", "dtype"), [*product([None, math.nan], [object]), ("?", str)])
def test_arrays_of_text(gap, dtype):
    rows = np.array([["a"], ["b"], [gap]], dtype=dtype)
    model = make_pipeline(OneHotEncoder(handle_unknown="ignore"), classifier()).fit(rows, [1, 2, 3])
    tree = id3.from_sklearn(model, ["letter"])
    assert_alike(model, tree, np.array([*rows, ["z"]], dtype=dtype))


def test_what_the_model_rejects_is_unknown():
    rows = pd.DataFrame({"c": [*"aabc"]})
    tree = id3.from_sklearn(make_pipeline(OneHotEncoder(), classifier()).fit(rows, [1, 1, 2, 2]))
    assert id3.predict_many(tree, rows, strict=True) == (1, 1, 2, 2)
    with pytest.raises(id3.UnknownValueError):
        id3.predict(tree, {"c": "z"}, strict=True)


def test_the_model_is_left_as_it_was():
    rows, labels = table()
    encoder = OneHotEncoder(handle_unknown="warn", sparse_output=False)
    id3.from_sklearn(make_pipeline(encoder, classifier()).fit(rows[TEXT], labels))
    assert (encoder.handle_unknown, encoder.sparse_output) == ("warn", False)
    assert list(encoder.feature_names_in_) == TEXT


def test_any_depth():
    rows = np.arange(3000.0)[:, None]
    model = classifier(max_leaf_nodes=None).fit(rows, np.arange(3000) % 2)
    tree = id3.from_sklearn(model)
    assert id3.size(tree).depth == 2999
    assert_alike(model, tree, rows)


def _behind(step, rows=((0,), (1,), (2,), (3,))):
    return make_pipeline(step, classifier()).fit(np.array(rows, dtype=object), [0, 1, 2, 3])


REFUSED = {
    "StandardScaler": lambda: _behind(StandardScaler()),
    "FunctionTransformer": lambda: _behind(FunctionTransformer(abs)),
    "transformer_weights": lambda: _behind(
        ColumnTransformer([("x", "passthrough", [0])], transformer_weights={"x": 2})
    ),
    "takes 0 for missing": lambda: _behind(SimpleImputer(missing_values=0)),
    "tells None from NaN": lambda: _behind(OneHotEncoder(), [["a"], ["b"], [None], [math.nan]]),
    "write its gaps in one way": lambda: _behind(
        make_pipeline(SimpleImputer(strategy="constant"), OrdinalEncoder()),
        [["a"], ["b"], [None], [math.nan]],
    ),
    "'x0': .* is a date": lambda: _behind(
        OrdinalEncoder(), [[day] for day in pd.date_range("2024-01-01", periods=4)]
    ),
    "RandomForestClassifier": RandomForestClassifier,
    "DecisionTreeRegressor": DecisionTreeRegressor,
    "not fitted": classifier,
    "OneHotEncoder is not fitted": lambda: make_pipeline(
        OneHotEncoder(), classifier().fit([[0]], [0])
    ),
    "2 labels for each row": lambda: classifier().fit([[0]], [[0, 1]]),
    "best_estimator_": lambda: GridSearchCV(classifier(), {}, cv=2).fit([[0]] * 4, [0, 1] * 2),
}


@pytest.mark.parametrize("reason", REFUSED)
def test_refusals_give_the_reason(reason):
    model = REFUSED[reason]()
    with pytest.raises(id3.FormatError, match=reason):
        id3.from_sklearn(model)


def test_names():
    plain = classifier().fit([[0, 1]], [0])
    named = classifier().fit(pd.DataFrame({"a": [0], "b": [1]}), [0])
    assert id3.from_sklearn(plain).schema.names == ("x0", "x1")
    assert id3.from_sklearn(plain, ["a", "b"]) == id3.from_sklearn(named, ["a", "b"])
    with pytest.raises(id3.OptionError, match="takes 2 columns"):
        id3.from_sklearn(plain, ["a"])
    with pytest.raises(id3.OptionError, match="knows its columns as 'a', 'b'"):
        id3.from_sklearn(named, ["b", "a"])
