"""Accuracy and size on public sets, on the folds for which the peers' results were recorded."""

import json
import random
from statistics import fmean, geometric_mean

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
    """The mean accuracy and the mean number of leaves."""
    trials = [(id3.fit(rest, names, config=config), held_out) for rest, held_out in folds(rows)]
    return (
        fmean(id3.evaluate(tree, held_out).accuracy for tree, held_out in trials),
        fmean(id3.size(tree).leaves for tree, _ in trials),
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
