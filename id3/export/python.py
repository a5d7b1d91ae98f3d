"""A tree as a Python module."""

import math
from collections.abc import Iterable
from inspect import getsource
from typing import Any

from id3.export.program import Language, Reader, Syntax, answer_tables, readers, routing
from id3.export.signature import label_values
from id3.tree.nodes import Tree
from id3.tree.values import NORMALISERS, Value
from id3.wording import format_integer


def to_python(tree: Tree[Any]) -> str:
    """The source of a module with `predict(row)`, `probabilities`, `node` and `reason`.

    A row is a mapping by feature name. The module needs only the standard library. An `Enum`
    label is given as its member's name.

    >>> module = {}
    >>> exec(id3.to_python(weather), module)
    >>> module["predict"]({"outlook": "sunny", "humidity": "high"})
    'no'
    """
    values = label_values(tree, "Python")
    labels = {label: _literal(value) for label, value in values.items()}
    helpers = readers(tree, _PYTHON)
    body, tables = routing(tree, _PYTHON, labels)
    module = _MODULE.format(
        imports=_READERS_IMPORTS if helpers else _IMPORTS,
        label=type(next(iter(values.values()))).__name__,
        body=body,
        **answer_tables(tree, _PYTHON, labels),
    )
    borrowed = map(getsource, NORMALISERS if helpers else ())  # so that it takes the same cells
    return "\n\n".join([module, *tables, *helpers, *borrowed])


def _tuple(items: Iterable[str]) -> str:
    listed = list(items)
    return f"({', '.join(listed)}{',' * (len(listed) == 1)})"


def _literal(value: Value) -> str:
    if type(value) is int:
        return format_integer(value)
    if isinstance(value, float) and math.isinf(value):
        return f'float("{value}")'
    if isinstance(value, str) and not {"'", '"'} & set(value):
        return f'"{repr(value)[1:-1]}"'
    return repr(value)


_MODULE = '''\
"""A decision tree, exported by id3."""

{imports}


def predict(row: Mapping[str, object]) -> {label}:
    """The label for a row keyed by feature name. None and NaN are missing values."""
    return _ANSWERS[node(row)][0]


def probabilities(row: Mapping[str, object]) -> dict[{label}, float]:
    """The share of each training label at the node that answers a row."""
    return dict.fromkeys(_LABELS, 0.0) | _ANSWERS[node(row)][1]


def reason(row: Mapping[str, object]) -> str:
    """The conditions that take a row to its node, in words."""
    return _joined(_ANSWERS[node(row)][2])


def node(row: Mapping[str, object]) -> int:
    """The id of the node that answers a row."""
{body}


_LABELS: list[{label}] = [{labels}]
_ANSWERS: dict[int, tuple[{label}, dict[{label}, float], str | tuple[int, ...]]] = {{{answers}}}
_PIECES: list[str | tuple[int, ...]] = [{pieces}]  # what long reasons share


def _joined(piece: str | tuple[int, ...]) -> str:
    return piece if isinstance(piece, str) else "".join(_joined(_PIECES[at]) for at in piece)
'''

_IMPORTS = "from collections.abc import Mapping"

_READERS_IMPORTS = """\
import math
from collections.abc import Mapping
from datetime import UTC, date, datetime, timedelta
from enum import Enum
from numbers import Complex, Number, Real
from typing import Any

Cell = str | int | float | bool | date | None
DataTypeError, short_repr = TypeError, repr"""

_TEXT = """\
def _text(row: Mapping[str, object], name: str) -> Any:
    cell = _cell(row, name)
    if cell is not None and not isinstance(cell, str):
        raise _mismatch(name, cell, "text")
    return cell
"""

_NUMBER = """\
def _number(row: Mapping[str, object], name: str) -> Any:
    cell = _cell(row, name)
    if isinstance(cell, str | date):
        raise _mismatch(name, cell, "numbers or bools")
    return cell
"""

_FLOAT = """\
def _float(row: Mapping[str, object], name: str) -> Any:
    cell = _cell(row, name)
    if isinstance(cell, str | date):
        raise _mismatch(name, cell, "numbers")
    return math.nan if cell is None else as_float(cell)
"""

_WORD = """\
def _word(row: Mapping[str, object], name: str, false: str, true: str) -> Any:
    cell = _cell(row, name)
    return (false, true)[cell] if isinstance(cell, bool) else _text(row, name)
"""

_TIME = '''\
def _time(row: Mapping[str, object], name: str, zoned: bool = False) -> float:
    """A date or a time as its microseconds since 1970."""
    cell = _cell(row, name)
    if cell is None:
        return math.nan
    time = datetime(cell.year, cell.month, cell.day) if type(cell) is date else cell
    if not isinstance(time, datetime) or (time.utcoffset() is not None) != zoned:
        raise _mismatch(name, cell, "times with a zone" if zoned else "times without a zone")
    start = datetime(1970, 1, 1, tzinfo=UTC if zoned else None)
    return float((time - start) // timedelta(microseconds=1))
'''

_INSTANT = """\
def _instant(row: Mapping[str, object], name: str) -> float:
    return _time(row, name, zoned=True)
"""

_CELL = '''\
def _cell(row: Mapping[str, Any], name: str) -> Any:
    """A cell as text, a number, a bool, a date or None."""
    if name not in row:
        raise KeyError(f"the row has no {name!r}; give it a value, or None for missing")
    try:
        return normalise_cell(row[name])
    except TypeError as error:
        raise TypeError(f"column {name!r}: {error}") from None


def _mismatch(name: str, cell: object, known: str) -> TypeError:
    return TypeError(f"column {name!r}: got {cell!r}, but the tree knows {known} here")
'''

_PYTHON = Language(
    syntax=Syntax(
        equal="{cell} == {values}",
        unequal="{cell} != {values}",
        among="{cell} in {{{values}}}",
        outside="{cell} not in {{{values}}}",
        missing="{cell} is None",
        present="{cell} is not None",
        either=" or ",
        both=" and ",
    ),
    literal=_literal,
    is_nan="math.isnan({cell})",
    read="cell = {}(row, {})",
    begin="if {}:",
    end=(),
    answer="return {}",
    comment="  # {}",
    null="None",
    sequence=_tuple,
    mapping="{{{}}}",
    pair="{}: {}",
    table="_CHILDREN_OF_{id}: dict[object, int] = {{{pairs}}}\n",
    look_up=("if cell in _CHILDREN_OF_{id}:", "    return _CHILDREN_OF_{id}[cell]"),
    indent="    ",
    readers={
        "text": Reader("_text", (_TEXT, _CELL)),
        "numbers": Reader("_number", (_NUMBER, _CELL)),
        "bools": Reader("_number", (_NUMBER, _CELL)),
        "dates": Reader("_time", (_TIME, _CELL)),
        "timestamps": Reader("_time", (_TIME, _CELL)),
        "instants": Reader("_instant", (_INSTANT, _TIME, _CELL)),
        None: Reader("_cell", (_CELL,)),
    },
    float_reader=Reader("_float", (_FLOAT, _CELL)),
    word_reader=Reader("_word", (_WORD, _TEXT, _CELL)),
)
