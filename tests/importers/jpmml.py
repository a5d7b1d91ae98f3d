"""Scores PMML documents with JPMML, in a process of its own, as a JVM cannot be unloaded."""

import importlib.util
import pickle
import shutil
import subprocess
import sys
from pathlib import Path


def scored(jobs, folder, absent):
    """For each (document, rows), each row's results by name; None where JPMML rejects the row."""
    if not (shutil.which("java") and importlib.util.find_spec("jpmml_evaluator")):
        absent("jpmml-evaluator is not installed")
    (folder / "jobs").write_bytes(pickle.dumps(jobs))
    subprocess.run([sys.executable, __file__, folder / "jobs"], check=True)
    return pickle.loads((folder / "jobs").read_bytes())


def _results(document, rows):
    from jpmml_evaluator import JavaError, make_evaluator

    evaluator = make_evaluator(document).verify()
    for row in rows:
        try:
            yield dict(evaluator.evaluate(row))
        except JavaError:
            yield None


if __name__ == "__main__":
    file = Path(sys.argv[1])
    file.write_bytes(pickle.dumps([[*_results(*job)] for job in pickle.loads(file.read_bytes())]))
