"""Data and trees that several tests share."""

import csv
import json
from pathlib import Path

from id3 import Categories, Leaf, Schema, Split, Threshold

ROOT = Path(__file__).parent.parent
WEATHER_CSV = ROOT / "docs" / "examples" / "weather.csv"


def text_rows(path):
    """The header and the rows of a clean CSV file, all as text."""
    with path.open(newline="", encoding="utf-8") as file:
        header, *rows = map(tuple, csv.reader(file))
    return header, rows


def reference_set(folder, name):
    """The typed rows and the column names of a set in the reference folder."""
    numeric = json.loads((folder / "datasets.json").read_text())[name]["numeric"]
    header, rows = text_rows(folder / f"{name}.csv")
    readers = [float if column in numeric else str for column in header]
    return [
        tuple(read(cell) if cell else None for read, cell in zip(readers, row, strict=True))
        for row in rows
    ], header


WEATHER_NAMES, WEATHER = text_rows(WEATHER_CSV)


def _leaf(label, count):
    return Leaf(label, counts={label: count})


WEATHER_TREE = Split(
    "outlook",
    Categories([["overcast"], ["rainy"], ["sunny"]]),
    [
        _leaf("yes", 4),
        Split("windy", Categories([["FALSE"], ["TRUE"]]), [_leaf("yes", 3), _leaf("no", 2)]),
        Split("humidity", Categories([["high"], ["normal"]]), [_leaf("no", 3), _leaf("yes", 2)]),
    ],
    schema=Schema(WEATHER_NAMES[:-1], ["categorical"] * 4, label="play"),
)


def chain(depth):
    """A tree of that depth on one number, x: even below 0.5, odd below 1.5, and so on."""
    schema = Schema(["x"], ["numeric"])
    labels = ("even", "odd")
    tree = _leaf(labels[depth % 2], 1)
    for at in reversed(range(depth)):
        tree = Split("x", Threshold(at + 0.5), [_leaf(labels[at % 2], 1), tree], schema=schema)
    return tree
