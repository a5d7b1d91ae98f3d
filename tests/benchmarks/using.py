"""How long it takes to use a tree, from Python and as a whole process."""

import pickle
import subprocess
import sys
import tempfile
from pathlib import Path

import pandas as pd
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OrdinalEncoder

import id3
from tests.benchmarks import peers, workloads as works
from tests.benchmarks.fitting import fit, text_forms
from tests.benchmarks.measure import duration, line, ratio, seconds, table

OUR_START = "import id3; id3.predict(id3.load('tree.json'), [0.5] * 20)"
THEIR_START = "import pickle; pickle.load(open('model.pickle', 'rb')).predict([[0.5] * 20])"
THEIR_FIT = """
import pickle, pandas, sklearn.preprocessing, sklearn.tree
frame = pandas.read_csv('table.csv')
cells = sklearn.preprocessing.OrdinalEncoder().fit_transform(frame.iloc[:, :-1])
model = sklearn.tree.DecisionTreeClassifier(criterion='entropy').fit(cells, frame.iloc[:, -1])
pickle.dump(model, open('out.pickle', 'wb'))
"""


def _row(name, peer, ours, theirs, target):
    line(name, peer, duration(ours), duration(theirs), ratio(theirs, ours, target), target or "")


def predicting(_):
    table("Prediction, and whole processes", "work", "peer", "id3", "theirs", "ratio", "target")
    _one_row()
    _batches()
    _processes()


def _one_row():
    work = works.categorical(2000)
    rows, labels = work.text_rows(), list(map(str, work.labels))
    tree, model = id3.fit(rows, labels=labels), peers.sklearn_tree().fit(work.cells, labels)

    def each(predict, given):
        return seconds(lambda: list(map(predict, given)), 0.5) / len(given)

    ours, theirs = each(lambda row: id3.predict(tree, row), rows), None
    if peers.installed("cartlet"):
        import cartlet

        other = cartlet.DecisionTree(feature_names=list(work.kinds))
        other.load_data(rows, labels)
        other.train(validation_split=0.0)
        theirs = each(other.predict, list(map(list, rows)))
    _row("one row of text", "cartlet", ours, theirs, 5)
    _row(
        "one row of text",
        "scikit-learn, from codes",
        ours,
        each(model.predict, work.cells[:, None]),
        50,
    )
    work = works.numeric(2000)
    tree, model = fit(work), peers.sklearn_tree().fit(work.cells, work.labels)
    ours = each(lambda row: id3.predict(tree, row), list(map(tuple, work.cells.tolist())))
    _row("one row of floats", "scikit-learn", ours, each(model.predict, work.cells[:, None]), 50)


def _batches():
    work = works.numeric(100_000)
    tree, model = fit(work), peers.sklearn_tree().fit(work.cells, work.labels)
    theirs, fresh = seconds(lambda: model.predict(work.cells)), [fit(work) for _ in range(3)]
    ours = seconds(lambda: id3.predict_many(tree, work.cells))
    _row("100,000 x 20 float array", "scikit-learn", ours, theirs, 1)
    first = min(seconds(lambda t=t: id3.predict_many(t, work.cells), 1e-9) for t in fresh)
    _row("the same, a tree's first batch", "scikit-learn", first, theirs, 1)
    for call in id3.probabilities_many, id3.node_ids:
        name, fresh = f"`{call.__name__}`", [fit(work) for _ in range(3)]
        _row(
            f"the same by {name}",
            "our `predict_many`",
            seconds(lambda c=call: c(tree, work.cells)),
            ours,
            0.67,
        )
        taken = min(seconds(lambda t=t, c=call: c(t, work.cells), 1e-9) for t in fresh)
        _row(f"a first batch by {name}", "our `predict_many`", taken, first, 0.67)
    work = works.categorical(200_000)
    for form, data in text_forms(work):
        tree = id3.fit(data, labels=work.labels)
        model = make_pipeline(OrdinalEncoder(), peers.sklearn_tree()).fit(data, work.labels)
        ours = seconds(lambda t=tree, d=data: id3.predict_many(t, d))
        theirs = seconds(lambda m=model, d=data: m.predict(d))
        _row(f"200,000 x 20 text, {form}", "scikit-learn", ours, theirs, 4)


def _processes():
    with tempfile.TemporaryDirectory() as folder:

        def process(*arguments):
            command = [sys.executable, *arguments]
            return seconds(
                lambda: subprocess.run(command, cwd=folder, capture_output=True, check=True)
            )

        work = works.numeric(2000)
        id3.save(fit(work), Path(folder, "tree.json"))
        model = peers.sklearn_tree().fit(work.cells, work.labels)
        Path(folder, "model.pickle").write_bytes(pickle.dumps(model))
        times = process("-c", OUR_START), process("-c", THEIR_START)
        _row("start, load a tree, predict a row", "scikit-learn", *times, 10)
        work = works.categorical(200_000)
        frame = pd.DataFrame(work.text_rows(), columns=list(work.kinds)).assign(label=work.labels)
        frame.to_csv(Path(folder, "table.csv"), index=False)
        times = process("-m", "id3", "fit", "table.csv", "-o", "out.json"), process("-c", THEIR_FIT)
        _row("`id3 fit` on a 200,000 x 20 CSV file", "pandas, scikit-learn", *times, 2)
