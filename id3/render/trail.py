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
    """Follow a row through the drawing of `tree`, as far as that goes."""
    explanation = explain(tree, row)
    positions = {(box.parent, box.branch): at for at, box in enumerate(drawing.boxes)}
    reasons = [str(attrs.evolve(step, counts={})) for step in explanation.steps if not step.known]
    node: Any = tree
    at, values = 0, {0: ""}
    for step in explanation.steps:
        if drawing.boxes[at].kind == "cut":
            reasons.append("its path goes on below the cut-off")
            break
        if not step.fallback:
            branch = node.test.route(step.value)
            node, at = node.children[branch], positions[at, branch]
            values[at] = shown(step.value)
    return Trail(shown(explanation.label), tuple(reasons), values)
