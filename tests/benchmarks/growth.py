"""How time and memory grow with ten times the data, and so about ten times the nodes."""

import contextlib
import copy
import pickle
import tempfile
from pathlib import Path

import attrs
import pandas as pd

import id3
from id3 import strategies
from tests.benchmarks import workloads as works
from tests.benchmarks.fitting import fit
from tests.benchmarks.measure import duration, line, peak_bytes, seconds, table


def _calls(work, folder):
    path = Path(folder, f"{work.cells.shape}.csv")
    pd.DataFrame(work.cells, columns=list(work.kinds)).assign(y=work.labels).to_csv(
        path, index=False
    )
    tree, twin = fit(work), fit(work)
    text, pickled, nested = id3.to_json(tree), id3.to_pickle(tree), id3.to_dict(tree)
    data = {"rows": work.cells, "labels": work.labels}
    row = work.cells[0].tolist()

    def fresh():  # without what a tree remembers
        return attrs.evolve(tree)

    return id3.size(tree).nodes, {
        "fit": lambda: fit(work),
        "fit, ROBUST": lambda: fit(work, id3.ROBUST),
        "gains": lambda: id3.gains(**data, kinds="categorical"),
        "cross_validate": lambda: id3.cross_validate(**data, kinds="categorical", folds=3),
        "predict_many": lambda: id3.predict_many(fresh(), work.cells),
        "evaluate": lambda: id3.evaluate(fresh(), **data),
        "entropy": lambda: id3.entropy(work.labels),
        "read_csv, then fit": lambda: id3.fit(id3.read_csv(path), kinds="categorical"),
        "==": lambda: tree == twin,
        "hash": lambda: hash(fresh()),
        "repr": lambda: repr(tree),
        "pickle, there and back": lambda: pickle.loads(pickle.dumps(copy.deepcopy(tree))),
        "to_json": lambda: id3.to_json(fresh()),
        "from_json": lambda: id3.from_json(text),
        "from_pickle": lambda: id3.from_pickle(pickled),
        "to_dict": lambda: id3.to_dict(tree),
        "from_dict": lambda: id3.from_dict(nested),
        "prune_reduced_error": lambda: id3.prune_reduced_error(fresh(), **data),
        "prune_to_leaves": lambda: id3.prune_to_leaves(tree, 100),
        "difference": lambda: id3.difference(tree, twin),
        "differences": lambda: list(id3.differences(tree, id3.Leaf(0))),
        "witness": lambda: id3.witness(fresh(), 1, where={"x0": 0}),
        "counterfactual": lambda: id3.counterfactual(fresh(), row, 1 - id3.predict(tree, row)),
    } | _edits(work, tree) | {
        name: lambda name=name: getattr(id3, name)(fresh())
        for name in [
            "size",
            "to_pickle",
            "prune_pessimistic",
            "simplify",
            "importances",
            "rules",
            "to_text",
            "to_dot",
            "to_html",
            "to_sql",
            "to_pmml",
            "to_onnx",
            "to_python",
            "to_javascript",
        ]
    }


def _edits(work, tree):
    """The calls that review and change a tree, whatever its kinds of column."""
    other = fit(work._replace(cells=work.cells[::2], labels=work.labels[::2]))
    data, row = {"rows": work.cells, "labels": work.labels}, work.cells[0].tolist()
    where = {"x0": id3.Range(at_least=0, below=1), "x1": id3.Range(below=1)}
    bounds = {name: id3.Range(at_least=cell) for name, cell in zip(where, row, strict=False)}
    last, wanted = id3.size(tree).nodes - 1, 1 - id3.predict(tree, row)

    def fresh():
        return attrs.evolve(tree)

    return {
        "override": lambda: id3.override(fresh(), 0, where=where),
        "replace": lambda: id3.replace(fresh(), last, id3.Leaf(0, counts={0: 1})),
        "recount": lambda: id3.recount(fresh(), **data),
        "differences, on rows": lambda: id3.differences(fresh(), other, **data),
        "differences, the first 100": lambda: id3.differences(fresh(), other, limit=100),
        "counterfactual, in bounds": lambda: id3.counterfactual(fresh(), row, wanted, where=bounds),
        "strategies.rows, where": lambda: strategies.rows(fresh(), where=where),
        "gains, where": lambda: id3.gains(**data, kinds=work.kinds, where=where),
    }


_READ_EVERY_COLUMN = [
    "fit",
    "fit, ROBUST",
    "gains",
    "cross_validate",
    "predict_many",
    "evaluate",
    "read_csv, then fit",
]


def growth(_):
    with tempfile.TemporaryDirectory() as folder:
        few, small = _calls(works.categorical(25_000), folder)
        many, large = _calls(works.categorical(250_000), folder)
        title = f"Growth from 25,000 rows and {few:,} nodes to 250,000 rows and {many:,} nodes"
        _compare(title, small, large)
        del large
        _, wide = _calls(works.categorical(25_000, features=200), folder)
        title = "Growth from 20 features to 200, at 25,000 rows"
        _compare(title, small, {name: wide[name] for name in _READ_EVERY_COLUMN})
    small, large = works.numeric(10_000), works.numeric(100_000)
    trees = fit(small), fit(large)
    few, many = (id3.size(tree).nodes for tree in trees)
    title = f"Growth on numbers, from {few:,} nodes to {many:,}"
    _compare(title, _edits(small, trees[0]), _edits(large, trees[1]))


def _compare(title, small, large):
    table(title, "call", "time when large", "time grew by", "peak memory grew by")
    for name in large:
        with contextlib.suppress(id3.MissingDependencyError):
            times = seconds(small[name], 0.3), seconds(large[name], 0.3)
            peaks = peak_bytes(small[name])[0], peak_bytes(large[name])[0]
            line(
                name, duration(times[1]), f"{times[1] / times[0]:.1f}", f"{peaks[1] / peaks[0]:.1f}"
            )
