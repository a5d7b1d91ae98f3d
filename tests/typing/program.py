"""A strictly typed user's program. Each ignore marks a mistake that the checkers must catch."""

# pyright: strict, reportUnnecessaryTypeIgnoreComment=true

import io
import sqlite3
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, date, datetime
from enum import Enum
from typing import Any, NamedTuple, TypedDict, assert_never, assert_type

import attrs
import numpy as np

import id3
from id3 import Categories, IsMissing, Leaf, Split, Threshold, Tree


class Play(Enum):
    YES = 1
    NO = 2


class Day(NamedTuple):
    outlook: str
    humidity: float
    play: bool


@dataclass(frozen=True)
class DataclassDay:
    outlook: str
    humidity: float


@attrs.frozen
class AttrsDay:
    outlook: str
    humidity: float


class DictDay(TypedDict):
    outlook: str
    humidity: float


words: list[tuple[str, float, str]] = [("sunny", 85, "no"), ("overcast", 70.5, "yes")]
flags: list[tuple[str, bool]] = [("sunny", False), ("overcast", True)]
plays: list[tuple[str, Play]] = [("sunny", Play.NO), ("overcast", Play.YES)]
lists: list[list[str]] = [["sunny", "no"], ["overcast", "yes"]]
tuples: list[tuple[str, ...]] = [("sunny", "no"), ("overcast", "yes")]

tree = assert_type(id3.fit(words, ["outlook", "humidity"], config=id3.ROBUST), Tree[str])
assert_type(id3.fit(flags, kinds={"x0": "categorical"}, weights=[1, 2.5]), Tree[bool])
assert_type(id3.fit(plays), Tree[Play])
assert_type(id3.fit(lists), Tree[str])
assert_type(id3.fit(iter(lists)), Tree[str])
assert_type(id3.fit(tuples), Tree[str])
assert_type(id3.fit([Day("sunny", 85, False)]), Tree[bool])
assert_type(id3.fit(lists, labels=[Play.NO, Play.YES]), Tree[Play])
assert_type(id3.fit([{"outlook": "sunny", "play": "no"}], label="play"), Tree[Any])
assert_type(id3.fit([{"outlook": "sunny", "play": True}]), Tree[Any])
assert_type(id3.fit({"x": [1, 2], "y": [0, 1]}), Tree[Any])
assert_type(id3.fit(np.zeros((2, 2))), Tree[Any])

assert_type(id3.predict(tree, ("sunny", 85)), str)
assert_type(id3.predict(id3.fit(flags), ["sunny"]), bool)
assert_type(id3.predict_many(id3.fit(plays), [["sunny"]]), tuple[Play, ...])
assert_type(id3.probabilities(tree, ("sunny", 85)), Mapping[str, float])
assert_type(id3.evaluate(tree, words), id3.Evaluation[str])
assert_type(id3.explain(tree, ("sunny", 85)).label, str)
assert_type(id3.simplify(tree), Tree[str])
assert_type(id3.from_json(id3.to_json(id3.fit(plays)), label_type=Play), Tree[Play])
assert_type(id3.fold(tree, lambda leaf: len(leaf.label), lambda _, below: sum(below)), int)

file = id3.read_csv(io.BytesIO(b"outlook,humidity,n,play\nsunny,85,2,no\novercast,70,1,yes\n"))
assert_type(id3.fit(file, weights="n"), Tree[Any])
assert_type(id3.fit([DataclassDay("sunny", 85)], labels=["no"]), Tree[str])
assert_type(id3.fit([AttrsDay("sunny", 85)], label="outlook"), Tree[Any])
assert_type(id3.evaluate(tree, file, weights=np.ones(2)), id3.Evaluation[str])
assert_type(id3.prune_reduced_error(tree, iter(words)), Tree[str])
id3.gains({"x": np.arange(2), "y": (0, 1)})
id3.cross_validate((row for row in words), folds=2)
id3.predict(tree, Day("sunny", 85, False))
id3.predict(tree, DataclassDay("sunny", 85))
id3.predict(tree, AttrsDay("sunny", 85))
id3.predict(tree, DictDay(outlook="sunny", humidity=85))
id3.predict(tree, np.array(["sunny", 85], object))
id3.predict_many(tree, [DataclassDay("sunny", 85), AttrsDay("sunny", 85), ("sunny", 85)])
id3.predict_many(tree, np.array([["sunny", 85]], object))
id3.predict_many(tree, file)
id3.counterfactual(tree, AttrsDay("sunny", 85), "yes")

dated: list[tuple[date, str]] = [(date(2024, 1, 1), "old"), (date(2024, 6, 1), "new")]
assert_type(id3.predict(id3.fit(dated), [date(2025, 1, 1)]), str)
id3.fit([(datetime(2024, 1, 1, tzinfo=UTC), True)])
assert_type(id3.fit(flags, kinds={"x0": ["overcast", "sunny"]}), Tree[bool])
assert_type(id3.fit(words, kinds={"x0": ("overcast", "sunny"), "x1": "ignore"}), Tree[str])
id3.fit([(Play.YES, "yes")], kinds={"x0": Play})


class Model:
    """Stands for a pydantic model."""

    def model_dump(self, *, mode: str = "python") -> dict[str, Any]:
        return {"mode": mode}


class Stream:
    def __arrow_c_stream__(self, requested_schema: object | None = None) -> object:
        return requested_schema


def from_other_libraries(model: Model, stream: Stream) -> None:
    assert_type(id3.predict(tree, model), str)
    assert_type(id3.fit([model], label="play"), Tree[Any])
    assert_type(id3.fit(stream), Tree[Any])


def from_a_database(cursor: sqlite3.Cursor, row: sqlite3.Row) -> None:
    id3.predict_many(tree, cursor)
    id3.evaluate(tree, cursor)
    id3.predict(tree, row)


shouted = id3.fold(
    tree,
    lambda leaf: attrs.evolve(leaf, label=leaf.label.upper()),
    lambda split, children: attrs.evolve(split, children=children),
)
assert_type(shouted, Tree[str])

by_hand = Split("x", Threshold(1), [Leaf(Play.YES), Leaf(Play.NO, counts={Play.NO: 2})])
assert_type(by_hand, Split[Play])
wider: Tree[object] = by_hand


def describe(node: Tree[str]) -> str:
    match node:
        case Leaf(label):
            return label
        case Split(feature, test, _):
            match test:
                case Categories() | Threshold() | IsMissing():
                    return feature
                case _:
                    assert_never(test)
        case _:
            assert_never(node)


def mistakes(node: Tree[str], test: id3.Test) -> None:
    node.label = "other"  # type: ignore[misc]
    node.counts["no"] = 1  # type: ignore[index]
    id3.TEXTBOOK.max_depth = 3  # type: ignore[misc]
    describe(by_hand)  # type: ignore[arg-type]
    id3.fit(words, kinds="text")  # type: ignore[call-overload]
    id3.fit(words, kinds={"x0": 3})  # type: ignore[dict-item]
    id3.Config(criterion="entropy")  # type: ignore[arg-type]
    id3.fit(42)  # type: ignore[call-overload]
    id3.fit([1, 2])  # type: ignore[arg-type]
    id3.fit(words, weights=2)  # type: ignore[call-overload]
    id3.gains(42)  # type: ignore[arg-type]
    id3.cross_validate(None)  # type: ignore[arg-type]
    id3.evaluate(node, 42)  # type: ignore[arg-type]
    id3.evaluate(node, words, labels=1)  # type: ignore[arg-type]
    id3.prune_reduced_error(node, 42)  # type: ignore[arg-type]
    id3.predict_many(node, 3.2)  # type: ignore[arg-type]
    id3.predict(node, 5)  # type: ignore[arg-type]
    id3.probabilities(node, 5)  # type: ignore[arg-type]
    id3.explain(node, None)  # type: ignore[arg-type]
    id3.counterfactual(node, 5, "yes")  # type: ignore[arg-type]
    id3.rules(node)[0].matches(5)  # type: ignore[arg-type]
    id3.to_html(node, row=5)  # type: ignore[arg-type]
    id3.fitt(words)  # type: ignore[attr-defined]
    if not isinstance(test, Categories | Threshold):
        assert_never(test)  # type: ignore[arg-type]


assert describe(id3.fit(lists)) == "x0"
