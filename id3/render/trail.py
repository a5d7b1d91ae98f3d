"""The boxes of a drawing that one row passes."""

from collections.abc import Mapping
from typing import Any

import attrs

from id3.reason.explain import explain
from id3.render.drawing import Drawing
from id3.tree.nodes import Tree
from id3.tree.words import shown


@attrs.frozen
class Trail:
    """A row's answer and its way there, in words."""

    label: str
    reasons: tuple[str, ...]  # what the highlighted boxes alone would not tell
    values: Mapping[int, str]  # by position of each box passed: the row's value that led to it


def trace(tree: Tree[Any], row: object, drawing: Drawing) -> Trail:
    """Find the steps of a row's explanation in the drawing of `tree`, as far as that goes."""
    explanation = explain(tree, row)
    steps = explanation.steps
    last, values = 0, {0: ""}
    for at, box in enumerate(drawing.boxes):
        if box.parent == last and box.condition == steps[box.depth - 1].condition:
            last, values[at] = at, shown(steps[box.depth - 1].value)
    reasons = [str(attrs.evolve(step, counts={})) for step in steps if not step.known]
    if drawing.boxes[last].kind == "cut":
        reasons.append("its path goes on below the cut-off")
    return Trail(shown(explanation.label), tuple(reasons), values)
