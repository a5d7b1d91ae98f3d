"""A file's rows with the tree's answers beside them, as CSV."""

from collections.abc import Callable, Iterator, Sequence
from typing import IO, Any

import attrs
import numpy as np

from id3.cli.rows import readings, row_of
from id3.data.table import Coded
from id3.errors import UnknownValueError
from id3.files.layout import Layout
from id3.files.options import FileOptions
from id3.files.reading import Reading
from id3.files.writer import csv_lines
from id3.reason.explain import explain
from id3.score.batch import Answers, answer
from id3.tree.nodes import Tree
from id3.tree.predict import shares
from id3.tree.schema import fresh_name
from id3.tree.traverse import labels_of
from id3.wording import format_quantity, short_repr

_CELLS_AT_ONCE = 1 << 20


@attrs.frozen
class Wanted:
    """What `predict` is asked for."""

    only_predictions: bool
    probabilities: bool
    strict: bool
    tabs: bool  # between cells, whatever the input has


def write_predictions(
    tree: Tree[Any],
    file: IO[bytes],
    options: FileOptions,
    wanted: Wanted,
    write: Callable[[str], None],
) -> list[str]:
    """Write every row's answer, and give the notices for the user."""
    classes = labels_of(tree) if wanted.probabilities else ()
    notices: list[str] = []
    rows, unknown, first_unknown = 0, 0, ""
    for part, found in enumerate(readings(tree, file, options)):
        answers, layout = answer(tree, found.table), found.sheet.layout
        separator = "\t" if wanted.tabs else layout.separator
        if not unknown and answers.unknown.any():
            first_unknown = _unknown_value(tree, found, int(answers.unknown.argmax()))
            if wanted.strict:
                raise UnknownValueError(
                    f"{first_unknown} is unknown to the split that this row reaches; "
                    "leave out --strict to get its best answer"
                )
        notices += found.notices
        if part == 0:
            write(csv_lines(_header(layout, classes, wanted), separator))
        echoed = () if wanted.only_predictions else found.sheet.columns
        for some in _slices(found.table.length, len(classes)):
            columns = [
                *(column.take(some) for column in echoed),
                *_answered(answers, some, classes, layout),
            ]
            write(csv_lines(columns, separator))
        rows += found.table.length
        unknown += int(np.count_nonzero(answers.unknown))
    if unknown:
        notices.append(
            f"{unknown:,} of {format_quantity(rows, 'row')} met a value that a split does not "
            f"know, and got its best answer; first on {first_unknown}"
        )
    return notices


def _slices(rows: int, classes: int) -> Iterator[Any]:
    """The rows in parts, so that the probabilities of many classes need little memory."""
    step = max(1, _CELLS_AT_ONCE // (classes + 1))
    return (slice(start, start + step) for start in range(0, rows, step))


def _header(layout: Layout, classes: Sequence[object], wanted: Wanted) -> list[Coded]:
    if not (layout.header_line or layout.options.names):
        return []
    names = () if wanted.only_predictions else layout.names
    added = ["prediction", *(f"probability({label})" for label in classes)]
    texts = ["" if at in layout.unnamed else name for at, name in enumerate(names)]
    texts += [fresh_name(name, set(names)) for name in added]
    return [Coded(np.zeros(1, np.intp), (text,)) for text in texts]


def _answered(
    answers: Answers[Any], rows: Any, classes: Sequence[object], layout: Layout
) -> list[Coded]:
    """The column of labels, and one of probabilities for each class, worked out once a node."""
    reached, codes = np.unique(answers.reached[rows], return_inverse=True)
    nodes = [answers.nodes[at] for at in reached.tolist()]
    columns = [Coded(codes, tuple(str(node.label) for node in nodes))]
    found = list(map(shares, nodes)) if classes else []
    mark = layout.notation.mark or "."
    for label in classes:
        texts = (repr(each.get(label, 0.0)).replace(".", mark) for each in found)
        columns.append(Coded(codes, tuple(texts)))
    return columns


def _unknown_value(tree: Tree[Any], found: Reading, at: int) -> str:
    step = next(step for step in explain(tree, row_of(found.table, at)).steps if not step.known)
    value = "a missing cell" if step.value is None else short_repr(step.value)
    return f"line {found.sheet.lines[at]}, column {short_repr(step.feature)}: {value}"
