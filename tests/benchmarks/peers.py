"""Each peer's time for a fit, on one thread. A peer that is not installed gives None."""

import importlib.util
import logging
import shutil
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.tree import DecisionTreeClassifier

from tests.benchmarks.measure import seconds

HERE = Path(__file__).parent
WEKA = Path("/usr/share/java/weka.jar")  # where Debian's package puts it


def installed(module):
    return importlib.util.find_spec(module) is not None


def sklearn_tree():
    return DecisionTreeClassifier(criterion="entropy", random_state=0)


def sklearn(work):
    return seconds(lambda: sklearn_tree().fit(work.cells, work.labels, work.weights))


def ydf(work, full):
    """From its own encoded data set."""
    if not installed("ydf"):
        return None
    import ydf

    ydf.verbose(0)
    logging.getLogger("absl").setLevel(logging.ERROR)
    columns = dict(zip(work.kinds, work.cells.T, strict=True))
    columns = {
        n: c.astype("S") if work.kinds[n] == "categorical" else c.copy() for n, c in columns.items()
    }
    data = ydf.create_vertical_dataset({**columns, "label": work.labels.astype("S")})
    options = {"max_depth": -1, "min_examples": 1, "validation_ratio": 0.0} if full else {}
    return seconds(lambda: ydf.CartLearner(label="label", num_threads=1, **options).train(data))


def lightgbm(work, leaves):
    """One tree of as many leaves as ours, binning included. It has no many-class tree."""
    if not installed("lightgbm"):
        return None
    import lightgbm

    options = {"objective": "regression", "num_leaves": min(leaves, 131072), "min_data_in_leaf": 1}
    options |= {"num_threads": 1, "verbose": -1, "min_data_per_group": 1}
    categories = np.flatnonzero(work.categorical).tolist()
    return seconds(
        lambda: lightgbm.train(
            options, lightgbm.Dataset(work.cells, work.labels, categorical_feature=categories), 1
        )
    )


def weka(work, classifier, *options):
    """`buildClassifier` in a warm JVM."""
    if not (WEKA.exists() and shutil.which("java")):
        return None
    command = [
        "java",
        "-Xmx12g",
        "-Xss512m",
        "-XX:+UseSerialGC",
        "-cp",
        WEKA,
        HERE / "TimeWeka.java",
    ]
    return _timed_by(command, work, f"weka.classifiers.trees.{classifier}", *options)


def c50(work, full):
    """The time that C5.0 itself reports, which leaves out R's conversion of the data to text."""
    check = ["Rscript", "-e", "library(C50)"]
    if not shutil.which("Rscript") or subprocess.run(check, capture_output=True).returncode:
        return None
    return _timed_by(["Rscript", HERE / "time_c50.R"], work, "full" if full else "default")


def _timed_by(command, work, *arguments):
    kinds = "".join("c" if each else "n" for each in work.categorical) + "c"
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "work.csv")
        frame = pd.DataFrame(work.cells).assign(label=work.labels)
        frame.to_csv(path, header=False, index=False, float_format="%.9g")
        return float(subprocess.check_output([*command, path, kinds, *arguments]))
