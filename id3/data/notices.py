"""What a user should hear about the data before trusting a tree, whatever form the data came in.

The checks read ranked columns, so most of them cost one look at a column's count of values.
"""

import inspect
import re
import shlex
import warnings
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from typing import Any

import attrs
import numpy as np

from id3.data.ranks import RankedColumn
from id3.errors import DataWarning
from id3.tree.values import as_float
from id3.wording import format_list, format_quantity, short_repr

_ENOUGH_ROWS = 10  # in fewer, values may well all differ by chance
_MOST_CLASSES = 20  # more different numbers than this are measurements, unless they are codes

# Markers that programs write, and that are no words. `None` and `-` may well be categories.
PLAIN_MARKERS = frozenset({"NA", "<NA>", "#N/A", "NaN", "nan", "NULL", "\\N", "?"})
_LAST_WORD = re.compile(r"([A-Z]?[a-z]+|[A-Z]+)[\W_]*$")
_ID_WORD = re.compile(r"index|key|row|no|nr|number|.*id")
_AMOUNT_WORD = re.compile(r".*(paid|oid|acid|lipid)|aid|bid|fluid|liquid|solid")  # also end in id
_NUMBER = re.compile(r"[-+]?[\d.,' ]*\d(e[-+]?\d+)?", re.I)
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DATE = re.compile(
    rf"(\d{{4}}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{{4}}|\d\d?/\d\d?/\d\d"
    rf"|\d\d?[- ]{_MONTH}[- ]\d\d(\d\d)?|{_MONTH} \d\d?,? \d{{4}})([T, ]+\d\d?:\d\d.*)?",
    re.I,
)


@attrs.frozen
class Notice:
    """Something about the data that a user should hear. A topic comes at most once a column."""

    topic: str
    column: str | None
    message: str


def warn(notices: Iterable[Notice], told: Iterable[Notice] = ()) -> None:
    """Give each notice as a `DataWarning`, from the line that called this package.

    One whose topic and column were `told` already is dropped.
    """
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__name__", "").startswith("id3."):
        frame, level = frame.f_back, level + 1
    heard = {(each.topic, each.column) for each in told}
    for notice in notices:
        if (about := (notice.topic, notice.column)) not in heard:
            warnings.warn(DataWarning(notice.message, *about), stacklevel=level)
            heard.add(about)


def new_label_notice(which: str, column: str | None, labels: Sequence[Any]) -> Notice:
    """The notice of a true label that is not among a tree's `labels`."""
    message = f"the label {which} is not among the tree's: {format_list(labels, 6)}"
    return Notice("new-label", column, message)


def unknown_notice(unknown: int, rows: int, first: str) -> Notice:
    """The notice of rows that met an unknown value. `first` says where the first one is."""
    message = (
        f"{unknown:,} of {format_quantity(rows, 'row')} met a value that a split does not know, "
        f"and got its best answer; first on {first}"
    )
    return Notice("unknown", None, message)


def training_notices(
    columns: Mapping[str, RankedColumn],
    declared: Container[str],
    label: str | None,
    classes: Sequence[Any],
    rows: int,
    *,
    from_file: bool,
) -> list[Notice]:
    """The notices for some features and their label. Those `declared` were given a kind."""
    notices = list(_label_notices(label, classes, rows, from_file))
    marked: dict[str, Sequence[str]] = {}
    for name, column in columns.items():
        values = column.values
        is_text = type(values) is list and bool(values) and type(values[0]) is str
        if is_text and not PLAIN_MARKERS.isdisjoint(values):
            marked[name] = values
        if name in declared or column.time:
            continue
        if is_text and not from_file and _are_dates(values):
            notices.append(_dates_notice(name, values))
        elif _hardly_repeat(len(values), rows) and (is_text or _number_rows(name, values, rows)):
            notices.append(_id_notice(name, from_file))
    if not PLAIN_MARKERS.isdisjoint(classes):
        marked[label or "the label"] = classes
    return notices + _marker_notices(marked, label, from_file) if marked else notices


def _hardly_repeat(values: int, rows: int) -> bool:
    return rows >= _ENOUGH_ROWS and values > 0.9 * rows


def _number_rows(name: str, values: Any, rows: int) -> bool:
    """Whether numbers are whole and all different, and go up by one or are named like an id."""
    if len(values) < rows or not (low := as_float(values[0])).is_integer():
        return False
    last = _LAST_WORD.search(name)
    word = last[1].lower() if last else ""
    named = _ID_WORD.fullmatch(word) and not _AMOUNT_WORD.fullmatch(word)
    return bool(named or as_float(values[-1]) - low == rows - 1) and _are_whole(values)


def _are_whole(values: Any) -> bool:
    if isinstance(values, np.ndarray):
        return bool((values == np.floor(values)).all())
    return all(value % 1 == 0 for value in values)


def _id_notice(name: str, from_file: bool) -> Notice:
    advice = _advice(
        f"--ignore {argument(name)}", f"kinds={{{short_repr(name)}: 'ignore'}}", from_file
    )
    message = (
        f"column {short_repr(name)} looks like an id: its values hardly repeat, so a tree may "
        f"learn the rows by heart. To leave it out, {advice}"
    )
    return Notice("id", name, message)


def _advice(option: str, keyword: str, from_file: bool) -> str:
    """A file may have come through a command; any other data came through Python."""
    return f"use {option} (in Python, {keyword})" if from_file else f"use {keyword}"


def argument(text: str) -> str:
    """Text as it would be typed in a shell, where that is short and safe to print."""
    return shlex.quote(text) if text.isprintable() and len(text) < 80 else short_repr(text)


def _are_dates(texts: Sequence[str]) -> bool:
    if len(texts) < 3 or not _DATE.fullmatch(texts[len(texts) // 2]):
        return False
    sample = texts[:: len(texts) // 100 + 1]
    return all(_DATE.fullmatch(text) for text in sample if text and text not in PLAIN_MARKERS)


def _dates_notice(name: str, texts: Sequence[str]) -> Notice:
    message = (
        f"column {short_repr(name)} holds dates as text, such as "
        f"{short_repr(texts[len(texts) // 2])}, so each is a category and a later date is unknown. "
        "To cut them in order, convert them to dates"
    )
    return Notice("dates-as-text", name, message)


def _label_notices(
    label: str | None, classes: Sequence[Any], rows: int, from_file: bool
) -> Iterator[Notice]:
    if _are_measurements(classes, rows):
        topic = "continuous-label"
        fault = (
            f"looks continuous: it has {len(classes):,} different numbers, and each becomes a "
            "class. Put them into ranges; or"
        )
    elif _hardly_repeat(len(classes), rows):
        topic, fault = "classes", "has a class for almost every row;"
    elif len(classes) == 1 and rows >= _ENOUGH_ROWS:
        topic, fault = "classes", "has one class;"
    else:
        return
    what = f"the label {short_repr(label)}" if label else "the label"
    advice = _advice("--label", "label=", from_file)
    yield Notice(topic, label, f"{what} {fault} if another column is the label, {advice}")


def _are_measurements(classes: Sequence[Any], rows: int) -> bool:
    """Whether the classes are many numbers. Those that count up from 0 or 1 and recur are codes."""
    count = len(classes)
    recur = count < 5 or count <= rows / 2
    if recur and (count <= _MOST_CLASSES or list(classes) in _codes(count)):
        return False
    if type(classes[0]) is str:
        return sum(bool(_NUMBER.fullmatch(text)) for text in classes) > count / 2
    return type(classes[0]) in (int, float)


def _codes(count: int) -> list[list[int]]:
    return [list(range(first, first + count)) for first in (0, 1)]


def _marker_notices(
    columns: Mapping[str, Sequence[str]], label: str | None, from_file: bool
) -> list[Notice]:
    """One notice of the markers that stay categories, though they seem to mean missing."""
    places: dict[str, list[str]] = {}
    for name, texts in columns.items():
        for marker in sorted(PLAIN_MARKERS.intersection(texts)):
            if not _is_code(marker, texts):
                places.setdefault(marker, []).append(name)
    return [marker_notice(places, label, from_file=from_file)] if places else []


def marker_notice(
    places: Mapping[str, Sequence[str]], label: str | None, *, from_file: bool
) -> Notice:
    """The notice for markers that stay categories, given the columns in which each does."""
    (marker, names), *others = places.items()
    if from_file:
        advice = _advice(f"--missing {argument(marker)}", f"missing={[marker]}", from_file)
        advice += ", with --skip-unlabelled for the label" * (label in names)
    else:
        advice = "replace it with None" + ", and leave out rows without a label" * (label in names)
    likewise = f"; likewise {format_list([text for text, _ in others], 4)}" if others else ""
    message = (
        f"{short_repr(marker)} is read as a category in {format_list(names, 4)}. If it means "
        f"missing, {advice}{likewise}"
    )
    return Notice("marker", None, message)


def _is_code(marker: str, texts: Sequence[str]) -> bool:
    """Whether `NA` stands among other codes of two capitals, as Namibia and North America do."""
    return marker == "NA" and len(texts) > 2 and all(re.fullmatch("[A-Z]{2}", t) for t in texts)
