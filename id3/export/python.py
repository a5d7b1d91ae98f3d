"""A tree as a Python module."""

import math
from typing import Any

from id3.export.program import Language, body, readers
from id3.export.signature import outputs
from id3.export.syntax import Syntax
from id3.tree.nodes import Tree
from id3.tree.values import Value
from id3.tree.words import integer


def to_python(tree: Tree[Any]) -> str:
    """The source of a module whose `predict(row)` takes a mapping by feature name.

    It needs only the standard library. An `Enum` label is given as its member's name.

    >>> module = {}
    >>> exec(id3.to_python(weather), module)
    >>> module["predict"]({"outlook": "sunny", "humidity": "high"})
    'no'
    """
    labels = outputs(tree, "Python")
    helpers = readers(tree, _PYTHON)
    module = _MODULE.format(
        imports=_READERS_IMPORTS if helpers else _IMPORTS,
        label_type=type(next(iter(labels.values()))).__name__,
        body=body(tree, _PYTHON, {label: _literal(value) for label, value in labels.items()}),
    )
    return "\n\n".join([module, *helpers])


def _literal(value: Value) -> str:
    if type(value) is int:
        return integer(value)
    if isinstance(value, float) and math.isinf(value):
        return f'float("{value}")'
    if isinstance(value, str) and not {"'", '"'} & set(value):
        return f'"{repr(value)[1:-1]}"'
    return repr(value)


_MODULE = '''\
"""A decision tree, exported by id3."""

{imports}


def predict(row: Mapping[str, object]) -> {label_type}:
    """The label for a row keyed by feature name. None and NaN are missing values."""
{body}
'''

_IMPORTS = "from collections.abc import Mapping"

_READERS_IMPORTS = """\
import math
from collections.abc import Mapping
from decimal import Decimal
from enum import Enum
from numbers import Real
from typing import Any"""

_TEXT = """\
def _text(row: Mapping[str, object], name: str) -> Any:
    cell = _cell(row, name)
    if cell is not None and not isinstance(cell, str):
        raise TypeError(f"column {name!r}: got {cell!r}, but the tree knows text here")
    return cell
"""

_NUMBER = """\
def _number(row: Mapping[str, object], name: str) -> Any:
    cell = _cell(row, name)
    if isinstance(cell, str):
        raise TypeError(f"column {name!r}: got {cell!r}, but the tree knows no text here")
    return cell
"""

_FLOAT = """\
def _float(row: Mapping[str, object], name: str) -> Any:
    cell = _cell(row, name)
    if isinstance(cell, str):
        raise TypeError(f"column {name!r}: got {cell!r}, but the tree knows numbers here")
    return math.nan if cell is None else _nearest_float(cell)
"""

_CELL = '''\
def _cell(row: Mapping[str, Any], name: str) -> Any:
    """A cell as text, a number, a bool or None."""
    if name not in row:
        raise KeyError(f"the row has no {name!r}; give it a value, or None for missing")
    cell = row[name]
    if type(cell) in (str, int, float, bool):
        return cell if cell == cell else None
    while isinstance(cell, Enum):
        cell = cell.value
    if cell is None or type(cell).__name__ in ("NAType", "NaTType"):  # pandas
        return None
    if isinstance(cell, str):
        return str.__str__(cell)
    if getattr(cell, "shape", None) == ():  # NumPy
        cell = cell.item() if cell.dtype.kind in "biuf" else cell.dtype
    if not isinstance(cell, (Real, Decimal)):
        raise TypeError(f"column {name!r}: {row[name]!r} is not text, a number or a bool")
    if isinstance(cell, Decimal) and cell.is_nan():  # float() refuses a signalling NaN
        return None
    near = _nearest_float(cell)
    if math.isfinite(near) and cell == math.floor(cell):
        return math.floor(cell)
    return None if math.isnan(near) else near


def _nearest_float(number: Any) -> float:
    try:
        return float(number)
    except OverflowError:
        return math.inf if number > 0 else -math.inf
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
    indent="    ",
    readers={
        "text": ("_text", _TEXT),
        "numbers": ("_number", _NUMBER),
        "bools": ("_number", _NUMBER),
        "floats": ("_float", _FLOAT),
        "anything": ("_cell", _CELL),
    },
)
