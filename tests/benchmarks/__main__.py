"""Run id3 and its peers on the same work, one thread each, and print Markdown tables."""

import argparse
import importlib
import os
from pathlib import Path

PARTS = {
    "accuracy": "accuracy",
    "risk": "accuracy",
    "beside_sklearn": "fitting",
    "beside_others": "fitting",
    "small_sets": "fitting",
    "shapes": "fitting",
    "ten_million": "fitting",
    "predicting": "using",
    "reading": "reading",
    "growth": "growth",
    "small_accuracy": "small_trees",
    "small_ranking": "small_trees",
    "small_speed": "small_trees",
}

parser = argparse.ArgumentParser("python -m tests.benchmarks", description=__doc__)
parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
parser.add_argument("--data", type=Path, help="the public sets; their tables need it")
arguments = parser.parse_args()

for variable in "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "POLARS_MAX_THREADS":
    os.environ[variable] = "1"  # before the libraries that read them are imported
for part in arguments.only:
    getattr(importlib.import_module(f"tests.benchmarks.{PARTS[part]}"), part)(arguments.data)
