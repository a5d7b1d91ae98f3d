"""Accuracy and size on public sets, on the folds for which the peers' results were recorded."""

import json
import random
from statistics import fmean, geometric_mean

from sklearn.utils.class_weight import compute_sample_weight

import id3
from tests.benchmarks.measure import line, table
from tests.samples import reference_set

PEERS = {"c50": "C5.0", "j48": "J48", "sklearn": "scikit-learn", "ydf_cart": "YDF"}


def folds(rows):
    for seed in range(3 if len(rows) <= 10_000 else 1):
        order = list(range(len(rows)))
        random.Random(seed).shuffle(order)
        for fold in range(10):
            held_out = set(order[fold::10])
            rest = [row for at, row in enumerate(rows) if at not in held_out]
            yield rest, [rows[at] for at in held_out]


def measured(rows, names, config):
    """The mean accuracy and the mean number of leaves that it takes."""
    trials = [(id3.fit(rest, names, config=config), held_out) for rest, held_out in folds(rows)]
    return (
        fmean(id3.evaluate(tree, held_out).accuracy for tree, held_out in trials),
        fmean(id3.size(id3.simplify(tree)).leaves for tree, _ in trials),
    )


def accuracy(folder):
    if folder is None:
        return
    recorded = json.loads((folder / "peers.json").read_text())["datasets"]
    peers = {key: name for key, name in PEERS.items() if key in next(iter(recorded.values()))}
    table("Accuracy in percent (leaves)", "set", "ROBUST", "TEXTBOOK", *peers.values())
    results = []
    for name, theirs in recorded.items():
        ours = [measured(*reference_set(folder, name), c) for c in (id3.ROBUST, id3.TEXTBOOK)]
        results.append(ours + [(theirs[key]["accuracy"], theirs[key]["leaves"]) for key in peers])
        line(name, *(f"{100 * right:.1f} ({leaves:.0f})" for right, leaves in results[-1]))
    means = [zip(*column, strict=True) for column in zip(*results, strict=True)]
    cells = (f"{100 * fmean(right):.2f} ({geometric_mean(leaves):.1f})" for right, leaves in means)
    line("mean (geometric mean)", *cells)


RISK_PEERS = {
    "sklearn_16": "scikit-learn",
    "lightgbm_tree_16": "LightGBM tree",
    "shrinkage_16": "shrinkage",
    "boosting": "boosting",
}


def five_folds(rows):
    order = list(range(len(rows)))
    random.Random(0).shuffle(order)
    for fold in range(5):
        held_out = set(order[fold::5])
        rest = [row for at, row in enumerate(rows) if at not in held_out]
        yield rest, [rows[at] for at in held_out]


def ranked(rows, names, way):
    """The mean AUC, balanced accuracy and number of leaves."""
    results = []
    for rest, held_out in five_folds(rows):
        labels = [row[-1] for row in rest]
        weights = compute_sample_weight("balanced", labels) if way == "weights" else None
        costs = "balanced" if way == "costs" else None
        tree = id3.fit(rest, names, weights=weights, costs=costs, config=id3.ROBUST)
        found = id3.evaluate(tree, held_out)
        results.append((found.auc, found.balanced_accuracy, id3.size(tree).leaves))
    return list(map(fmean, zip(*results, strict=True)))


def risk(folder):
    if folder is None:
        return
    recorded = json.loads((folder / "risk" / "peers.json").read_text())
    heads = "ROBUST", *RISK_PEERS.values(), "balanced costs", "balanced weights"
    table("AUC, and in the last two columns balanced accuracy (leaves)", "set", *heads)
    results = []
    for name, theirs in recorded.items():
        data = reference_set(folder / "risk", name)
        plain, *balanced = (ranked(*data, way) for way in ("plain", "costs", "weights"))
        peers = [(theirs[key]["auc"], theirs[key]["leaves"]) for key in RISK_PEERS]
        results.append([plain[::2], *peers, *(each[1:] for each in balanced)])
        line(name, *(_scored(*cell, digits=3) for cell in results[-1]))
    means = (map(fmean, zip(*column, strict=True)) for column in zip(*results, strict=True))
    line("mean", *(_scored(*cell, digits=4) for cell in means))


def _scored(score, leaves, digits):
    return f"{score:.{digits}f}" + (f" ({leaves:.{digits - 3}f})" if leaves else "")
