"""A tree as an ES module."""

import json
import math
from typing import Any

from id3.export.program import Language, Reader, Syntax, body, readers
from id3.export.signature import checked_text, outputs
from id3.tree.nodes import Tree
from id3.tree.values import Value
from id3.wording import format_integer


def to_javascript(tree: Tree[Any]) -> str:
    """The source of an ES module whose `predict(row)` takes an object keyed by feature name.

    An `Enum` label is given as its member's name. If an integer label is too large for a
    JavaScript number, all the labels are BigInts.

    >>> "export function predict(row)" in id3.to_javascript(weather)
    True
    """
    labels = outputs(tree, "JavaScript")
    big = any(map(_is_big, labels.values()))
    sources = {label: _literal(value, big) for label, value in labels.items()}
    helpers = readers(tree, _JAVASCRIPT)
    module = _MODULE.format(
        declaration="  let cell;\n" if helpers else "", body=body(tree, _JAVASCRIPT, sources)
    )
    return "\n".join([module, *helpers])


def _is_big(value: Value) -> bool:
    return type(value) is int and abs(value) >= 2**53


def _literal(value: Value, big: bool = False) -> str:
    if isinstance(value, str):
        quoted = json.dumps(checked_text(value, "JavaScript"), ensure_ascii=False)
        # Without "<", the module can stand inside a page's <script> element.
        return "".join(c if c.isprintable() and c != "<" else f"\\u{{{ord(c):x}}}" for c in quoted)
    if type(value) is int and (big or _is_big(value)):
        return f"{format_integer(value)}n"
    return json.dumps(value) if math.isfinite(value) else f"{'-' * (value < 0)}Infinity"


_MODULE = """\
// A decision tree, exported by id3.

/** The label for a row keyed by feature name. null, undefined and NaN are missing values. */
export function predict(row) {{
{declaration}{body}
}}
"""

_TEXT = """\
function text(row, name) {
  const cell = read(row, name);
  if (cell !== null && typeof cell !== "string") throw mismatch(name, cell, "text");
  return cell;
}
"""

_NUMBER = """\
// An integer past 2 ** 53 is given as a BigInt, and anything else as a number.
function number(row, name) {
  const cell = read(row, name);
  if (typeof cell === "string") throw mismatch(name, cell, "numbers");
  if (cell === null) return null;
  const near = Number(cell);
  const whole = typeof cell === "bigint" || Number.isInteger(cell);
  return whole && !Number.isSafeInteger(near) ? BigInt(cell) : near;
}
"""

_BOOL = """\
function bool(row, name) {
  const cell = read(row, name);
  if (typeof cell === "string") throw mismatch(name, cell, "bools");
  return cell == 0 || cell == 1 ? Boolean(cell) : cell;
}
"""

_FLOAT = """\
function float(row, name) {
  const cell = read(row, name);
  if (typeof cell === "string") throw mismatch(name, cell, "numbers");
  return cell === null ? NaN : Number(cell);
}
"""

_READ = """\
function read(row, name) {
  if (!Object.hasOwn(row, name)) {
    throw new TypeError(`the row has no "${name}"; give it a value, or null for missing`);
  }
  const cell = row[name];
  if (cell === null || cell === undefined || Number.isNaN(cell)) return null;
  if (["string", "number", "bigint", "boolean"].includes(typeof cell)) return cell;
  throw mismatch(name, cell, "only text, numbers and bools");
}

function mismatch(name, cell, known) {
  return new TypeError(`column "${name}": got ${typeof cell}, but the tree knows ${known} here`);
}
"""

_JAVASCRIPT = Language(
    syntax=Syntax(
        equal="{cell} === {values}",
        unequal="{cell} !== {values}",
        among="[{values}].includes({cell})",
        outside="![{values}].includes({cell})",
        missing="{cell} === null",
        present="{cell} !== null",
        either=" || ",
        both=" && ",
    ),
    literal=_literal,
    is_nan="Number.isNaN({cell})",
    read="cell = {}(row, {});",
    begin="if ({}) {{",
    end=("}",),
    answer="return {};",
    indent="  ",
    readers={
        "text": Reader("text", _TEXT),
        "numbers": Reader("number", _NUMBER),
        "bools": Reader("bool", _BOOL),
        None: Reader("read", _READ),
    },
    float_reader=Reader("float", _FLOAT),
)
