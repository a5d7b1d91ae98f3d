"""The search for small trees: accuracy, ranking and time, beside scikit-learn and STreeD."""

import json
import random
from functools import partial
from statistics import fmean

import attrs
import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score
from sklearn.tree import DecisionTreeClassifier

import id3
from tests.benchmarks import workloads
from tests.benchmarks.measure import duration, line, ratio, seconds, table
from tests.benchmarks.peers import installed
from tests.samples import reference_set

LIMITS = {
    "8 leaves": attrs.evolve(id3.ROBUST, max_leaves=8),
    "16 leaves": attrs.evolve(id3.ROBUST, max_leaves=16),
    "depth 3": attrs.evolve(id3.ROBUST, max_leaves=8, max_depth=3),
    "depth 4": attrs.evolve(id3.ROBUST, max_leaves=16, max_depth=4),
}
PEERS = {
    "sklearn": "scikit-learn",
    "streed": "STreeD",
    "contree": "ConTree",
    "licketysplit": "LicketySPLIT",
}
RISK_PEERS = {
    "sklearn": "scikit-learn, tuned",
    "lightgbm_tree": "one LightGBM tree",
    "shrinkage": "hierarchical shrinkage",
}


def frame(folder, name):
    rows, names = reference_set(folder, name)
    return pd.DataFrame(rows, columns=names)


def folds(rows, seed=0):
    """The five folds for which the peers' results were recorded, if the seed is 0."""
    order = list(range(len(rows)))
    random.Random(seed).shuffle(order)
    for fold in range(5):
        held_out = rows.index.isin(order[fold::5])
        yield rows[~held_out], rows[held_out]


def scored(rows, config, measure, seed=0):
    trials = (id3.evaluate(id3.fit(rest, config=config), test) for rest, test in folds(rows, seed))
    return fmean(getattr(each, measure) for each in trials)


def means(name, results, form):
    line(name, *(format(fmean(column), form) for column in zip(*results, strict=True)))


def small_accuracy(folder):
    if folder is None:
        return
    recorded = json.loads((folder / "small-peers.json").read_text())
    table("Small trees: accuracy in percent", "set", *LIMITS)
    results = []
    for name in recorded["8 leaves"]["sklearn"]:
        rows = frame(folder, name)
        results.append([100 * scored(rows, config, "accuracy") for config in LIMITS.values()])
        line(name, *(f"{right:.1f}" for right in results[-1]))
    means("mean", results, ".2f")
    for key, peer in PEERS.items():
        theirs = (recorded[limit].get(key, {}).values() for limit in LIMITS)
        line(
            peer,
            *(f"{100 * fmean(x['test'] for x in each):.2f}" if each else "" for each in theirs),
        )


def small_ranking(folder):
    if folder is None:
        return
    recorded = json.loads((folder / "risk" / "peers.json").read_text())
    heads = "8 leaves", "16 leaves", "12, monotone", "scikit-learn, 12, `monotonic_cst`"
    table("Small trees: AUC on rare outcomes", "set", *heads)
    results = []
    for name in recorded:
        rows = frame(folder / "risk", name)
        free = [scored(rows, LIMITS[limit], "auc") for limit in heads[:2]]
        constrained = zip(*(with_directions(*fold) for fold in folds(rows)), strict=True)
        results.append([*free, *map(fmean, constrained)])
        line(name, *(f"{auc:.3f}" for auc in results[-1]))
    means("mean", results, ".4f")
    for key, peer in RISK_PEERS.items():
        theirs = (fmean(x[f"{key}_{n}"]["auc"] for x in recorded.values()) for n in (8, 16))
        line(peer, *(f"{auc:.4f}" for auc in theirs), "", "")


def with_directions(rest, test):
    """Both AUCs, where each number keeps the direction of its rank correlation with the label."""
    label, is_yes = rest.columns[-1], rest.iloc[:, -1] == "yes"
    ranks = rest.select_dtypes("number").rank()
    signs = np.sign(ranks.loc[:, ranks.nunique() > 1].corrwith(is_yes).fillna(0)).astype(int)
    monotone = {name: "yes" if sign > 0 else "no" for name, sign in signs.items() if sign}
    tree = id3.fit(rest, monotone=monotone, config=attrs.evolve(id3.ROBUST, max_leaves=12))
    cells = pd.get_dummies(pd.concat([rest, test]).drop(columns=label), dtype=float)
    cells = cells.fillna(cells.loc[rest.index].median())  # its constraints do not take gaps
    peer = DecisionTreeClassifier(
        criterion="entropy",
        max_leaf_nodes=12,
        min_samples_leaf=0.01,
        monotonic_cst=[signs.get(name, 0) for name in cells],
        random_state=0,
    ).fit(cells.loc[rest.index], is_yes)
    rates = peer.predict_proba(cells.loc[test.index])[:, 1]
    return id3.evaluate(tree, test).auc, roc_auc_score(test[label] == "yes", rates)


def streed_seconds(rows):
    """On one-hot categories and 8 thresholds a number, which are not timed; it gets up to 5 s."""
    if not installed("pystreed"):
        return None
    from pystreed import STreeDClassifier

    cells, numbers = rows.iloc[:, :-1], rows.iloc[:, :-1].select_dtypes("number")
    tests = [pd.get_dummies(cells[name].fillna("")) for name in cells if name not in numbers]
    tests = [each.iloc[:, 1:] if each.shape[1] == 2 else each for each in tests]
    for _, column in numbers.items():
        tests += [column <= cut for cut in column.quantile(np.arange(1, 9) / 9).dropna().unique()]
    bits, labels = np.column_stack(tests).astype(int), pd.factorize(rows.iloc[:, -1])[0]
    return seconds(lambda: STreeDClassifier(max_depth=4, time_limit=5).fit(bits, labels), 0.5)


def small_speed(folder):
    if folder is not None:
        table("Small trees: time at depth 4, on one fold", "set", "id3", "STreeD", "ratio")
        times = []
        for name in json.loads((folder / "small-peers.json").read_text())["depth 4"]["streed"]:
            rows, _ = next(folds(frame(folder, name)))
            ours = seconds(partial(id3.fit, rows, config=LIMITS["depth 4"]), 0.5)
            times.append((ours, theirs := streed_seconds(rows)))
            line(name, duration(ours), duration(theirs), ratio(theirs, ours))
        ours, theirs = (None if None in x else sum(x) for x in zip(*times, strict=True))
        line("sum", duration(ours), duration(theirs), ratio(theirs, ours, 5))
    table("Small trees: time on 1,000,000 x 20", "columns", "ROBUST", "16 leaves", "times as long")
    for make in workloads.numeric, workloads.categorical:
        work = make(1_000_000)
        fit = partial(id3.fit, work.cells, labels=work.labels, kinds=work.kinds)
        robust, ours = (
            seconds(partial(fit, config=c), 1) for c in (id3.ROBUST, LIMITS["16 leaves"])
        )
        line(make.__name__, duration(robust), duration(ours), f"{ours / robust:.1f}")
