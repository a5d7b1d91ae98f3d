"""How long a fit takes."""

import json
import resource
import subprocess
import sys
from statistics import geometric_mean

import numpy as np
import pandas as pd
import polars as pl
from sklearn.preprocessing import OrdinalEncoder

import id3
from tests.benchmarks import peers, workloads as works
from tests.benchmarks.measure import duration, line, peak_bytes, ratio, seconds, table
from tests.samples import ROOT, reference_set


def fit(work, config=id3.TEXTBOOK):
    return id3.fit(
        work.cells, labels=work.labels, kinds=work.kinds, weights=work.weights, config=config
    )


def text_forms(work):
    """A table of text in each form, made one at a time so that none burdens another's timing."""
    names = list(work.kinds)
    yield "tuples", work.text_rows()
    yield "pandas", pd.DataFrame(dict(zip(names, work.words(), strict=True)))
    yield "polars", pl.DataFrame(dict(zip(names, map(list, work.words()), strict=True)))


def beside_sklearn(_):
    table("Fit, beside scikit-learn", "work", "from", "id3", "scikit-learn", "ratio", "target")

    def row(name, form, ours, theirs, target):
        line(name, form, duration(ours), duration(theirs), ratio(theirs, ours, target), target)

    for name, rows, noise, target in [
        ("200,000 x 20 categorical, clean", 200_000, 0, 6),
        ("200,000 x 20 categorical, noisy", 200_000, 0.1, 6),
        ("1,000,000 x 20 categorical, noisy", 1_000_000, 0.1, 5),
    ]:
        work = works.categorical(rows, noise=noise)
        row(name, "array", seconds(lambda w=work: fit(w)), peers.sklearn(work), target)
        for form, data in text_forms(work):
            ours = seconds(lambda d=data, w=work: id3.fit(d, labels=w.labels))
            theirs = seconds(
                lambda d=data, w=work: peers.sklearn_tree().fit(
                    OrdinalEncoder().fit_transform(d), w.labels
                )
            )
            row(name, form, ours, theirs, target)
    for classes in 2, 10:
        work = works.numeric(100_000, classes=classes)
        ours = seconds(lambda w=work: fit(w))
        row(f"100,000 x 20 numeric, {classes} classes", "array", ours, peers.sklearn(work), 6)


def beside_others(_):
    heads = "work", "id3", "Weka Id3", "Weka J48", "C5.0", "YDF", "ratio to fastest", "LightGBM"
    table("A full tree from encoded data, beside the others (target 2)", *heads)
    for name, work in [
        ("200,000 x 20 categorical, clean", works.categorical(200_000, noise=0)),
        ("200,000 x 20 categorical, noisy", works.categorical(200_000)),
        ("1,000,000 x 20 categorical, noisy", works.categorical(1_000_000)),
        ("100,000 x 20 numeric, 2 classes", works.numeric(100_000)),
        ("100,000 x 20 numeric, 10 classes", works.numeric(100_000, classes=10)),
    ]:
        ours = seconds(lambda w=work: fit(w))
        plain = [peers.weka(work, "Id3")] if all(work.categorical) else []
        rest = [
            peers.weka(work, "J48", "-U", "-M", "1"),
            peers.c50(work, True),
            peers.ydf(work, True),
        ]
        fastest = min(filter(None, plain + rest), default=None)
        binned = peers.lightgbm(work, max(2, id3.size(fit(work)).leaves))
        times = [*(map(duration, plain) if plain else ["cannot"]), *map(duration, rest)]
        line(name, duration(ours), *times, ratio(fastest, ours, 2), duration(binned))
    heads = "work", "ROBUST", "Weka J48", "C5.0", "YDF", "ratio to J48", "ratio to fastest"
    table("A pruned tree, beside the others' defaults (target 2)", *heads)
    for name, work in [
        ("200,000 x 20 categorical, noisy", works.categorical(200_000)),
        ("100,000 x 20 numeric, 2 classes", works.numeric(100_000)),
    ]:
        ours = seconds(lambda w=work: fit(w, id3.ROBUST))
        rest = [peers.weka(work, "J48"), peers.c50(work, False), peers.ydf(work, False)]
        fastest = min(filter(None, rest), default=None)
        line(name, *map(duration, [ours, *rest]), ratio(rest[0], ours, 2), ratio(fastest, ours, 2))


def small_sets(folder):
    if folder is None:
        return
    table("Fit on public sets, from rows (target 1)", "set", "rows", "id3", "scikit-learn", "ratio")
    ratios = []
    for name in json.loads((folder / "datasets.json").read_text()):
        rows, names = reference_set(folder, name)
        text = np.array(
            [any(isinstance(cell, str) for cell in cells) for cells in zip(*rows, strict=True)][:-1]
        )
        ours = seconds(lambda r=rows, n=names: id3.fit(r, n), 0.5)
        theirs = seconds(lambda r=rows, t=text: _sklearn_from_rows(r, t), 0.5)
        ratios.append(theirs / ours)
        line(name, f"{len(rows):,}", duration(ours), duration(theirs), ratio(theirs, ours, 1))
    line("geometric mean (target 3)", "", "", "", ratio(geometric_mean(ratios), 1, 3))


def _sklearn_from_rows(rows, text):
    """The least that scikit-learn needs: the encoder sees only the text columns, if any."""
    cells = np.array(rows, object)
    features = cells[:, :-1]
    if text.any():
        features[:, text] = OrdinalEncoder().fit_transform(features[:, text])
    return peers.sklearn_tree().fit(features.astype(np.float32), cells[:, -1])


def shapes(_):
    heads = "shape", "scikit-learn", "TEXTBOOK", "ratio", "ROBUST", "ratio", "peak memory / input"
    table("Shapes that are easy to leave slow, from arrays (target 1)", *heads)
    for name, make in [
        ("5,000 x 2,000 numeric", lambda: works.numeric(5000, features=2000)),
        ("5,000 x 2,000 categorical", lambda: works.categorical(5000, features=2000)),
        (
            "200,000 x 20, a column of 100,000 categories",
            lambda: works.categorical(200_000, widest=100_000),
        ),
        ("50,000 x 20 numeric, 1,000 classes", lambda: works.numeric(50_000, classes=1000)),
        (
            "100,000 x 20 categorical, 1,000 classes",
            lambda: works.categorical(100_000, classes=1000),
        ),
        ("100,000 x 20 numeric, half missing", lambda: works.half_missing(100_000)),
        ("100,000 x 20 numeric, float weights", lambda: works.weighted(works.numeric(100_000))),
        (
            "200,000 x 20 categorical, float weights",
            lambda: works.weighted(works.categorical(200_000)),
        ),
        ("200,000 x 20 integers of few values", lambda: works.few_integers(200_000)),
        ("100,000 x 20 mixed", lambda: works.mixed(100_000)),
        ("100,000 x 20 numeric", lambda: works.numeric(100_000)),
        ("200,000 x 20 categorical", lambda: works.categorical(200_000)),
        ("a chain of depth 5,000 (no target)", lambda: works.chain(5000)),
    ]:
        work = make()
        theirs, cells = peers.sklearn(work), []
        for config in id3.TEXTBOOK, id3.ROBUST:
            ours = seconds(lambda w=work, c=config: fit(w, c))
            cells += [duration(ours), ratio(theirs, ours, "no target" not in name)]
        peak, tree = peak_bytes(lambda w=work: fit(w))
        line(name, duration(theirs), *cells, f"{(peak - tree) / (8 * work.cells.size):.1f}")


def ten_million(_):
    table("10,000,000 x 20 categorical, noisy (target 6 GB)", "fit", "nodes", "the process's peak")
    program = "from tests.benchmarks.fitting import _ten_million; _ten_million()"
    subprocess.run([sys.executable, "-c", program], cwd=ROOT, check=True)


def _ten_million():
    work, trees = works.categorical(10_000_000), []
    taken = seconds(lambda: trees.append(fit(work)), 0.1)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
    line(
        duration(taken),
        f"{id3.size(trees[0]).nodes:,}",
        f"{peak / 1e9:.1f} GB with the int64 input",
    )
