"""A tree as an ES module."""

import json
import math
from typing import Any

from id3.export.program import Language, Reader, Syntax, answer_tables, readers, routing
from id3.export.signature import checked_text, label_values
from id3.export.times import ISO_CLOCK, ISO_DAY, ISO_ZONE
from id3.tree.nodes import Tree
from id3.tree.values import Value
from id3.wording import format_integer


def to_javascript(tree: Tree[Any]) -> str:
    """The source of an ES module with `predict(row)`, `probabilities`, `node` and `reason`.

    A row is an object keyed by feature name. An `Enum` label is given as its member's name.
    If an integer label is too large for a JavaScript number, all the labels are BigInts.

    >>> "export function predict(row)" in id3.to_javascript(weather)
    True
    """
    labels = label_values(tree, "JavaScript")
    big = any(map(_is_big, labels.values()))
    sources = {label: _literal(value, big) for label, value in labels.items()}
    helpers = readers(tree, _JAVASCRIPT)
    body, tables = routing(tree, _JAVASCRIPT, sources)
    module = _MODULE.format(
        declaration="  let cell;\n" if helpers else "",
        body=body,
        **answer_tables(tree, _JAVASCRIPT, sources),
    )
    return "\n".join([module, *tables, *helpers])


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
  return ANSWERS[node(row)][0];
}}

/** The share of each training label at the node that answers a row, as an object by label. */
export function probabilities(row) {{
  return Object.fromEntries([...LABELS.map((label) => [label, 0]), ...ANSWERS[node(row)][1]]);
}}

/** The conditions that take a row to its node, in words. */
export function reason(row) {{
  return joined(ANSWERS[node(row)][2]);
}}

/** The id of the node that answers a row. */
export function node(row) {{
{declaration}{body}
}}

const LABELS = [{labels}];
const ANSWERS = {{{answers}}};
const PIECES = [{pieces}]; // what long reasons share

function joined(piece) {{
  return typeof piece === "string" ? piece : piece.map((at) => joined(PIECES[at])).join("");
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
  if (typeof cell === "string" || cell instanceof Date) throw mismatch(name, cell, "numbers");
  if (cell === null) return null;
  const near = Number(cell);
  const whole = typeof cell === "bigint" || Number.isInteger(cell);
  return whole && !Number.isSafeInteger(near) ? BigInt(cell) : near;
}
"""

_BOOL = """\
function bool(row, name) {
  const cell = read(row, name);
  if (typeof cell === "string" || cell instanceof Date) throw mismatch(name, cell, "bools");
  return cell == 0 || cell == 1 ? Boolean(cell) : cell;
}
"""

_FLOAT = """\
function float(row, name) {
  const cell = read(row, name);
  if (typeof cell === "string" || cell instanceof Date) throw mismatch(name, cell, "numbers");
  return cell === null ? NaN : Number(cell);
}
"""

_WORD = """\
function word(row, name, no, yes) {
  const cell = read(row, name);
  return typeof cell === "boolean" ? (cell ? yes : no) : text(row, name);
}
"""

_DAY = """\
// A Date at midnight, in UTC or here, stands for that day.
function day(row, name) {
  const cell = read(row, name);
  if (cell instanceof Date) {
    const clocks = [cell.getTime(), cell.getTime() - cell.getTimezoneOffset() * 60_000];
    const midnight = clocks.find((clock) => clock % 86_400_000 === 0);
    if (midnight !== undefined) return midnight * 1000;
  }
  return timestamp(row, name);
}
"""

_TIMESTAMP = """\
// A Date does not say which clock is meant, so it will do only where the one here shows UTC.
function timestamp(row, name) {
  const cell = read(row, name);
  if (cell instanceof Date && cell.getTimezoneOffset() !== 0) {
    throw mismatch(name, cell, WITHOUT_ZONE);
  }
  return microseconds(name, cell, false);
}
"""

_INSTANT = """\
function instant(row, name) {
  return microseconds(name, read(row, name), true);
}
"""

_MICROSECONDS = f"""\
const ISO = /^{ISO_DAY}(?:{ISO_CLOCK}({ISO_ZONE})?)?$/;
const WITH_ZONE = 'times with a zone, as a Date or as in "2024-03-01T09:30Z",';
const WITHOUT_ZONE = 'times without a zone, as in "2024-03-01" or "2024-03-01T09:30",';

// A Date or ISO text as its microseconds since 1970.
function microseconds(name, cell, zoned) {{
  if (cell === null) return NaN;
  if (cell instanceof Date) return cell.getTime() * 1000;
  const [, year, month, day, hour = "00", minute = "00", second = "00", fraction = "", zone,
    hours = "0", sign = "+", minutes = "0"] = ISO.exec(cell) ?? [];
  if (!year || Boolean(zone) !== zoned) {{
    throw mismatch(name, cell, zoned ? WITH_ZONE : WITHOUT_ZONE);
  }}
  const clock = Date.parse(`${{year}}-${{month}}-${{day}}T${{hour}}:${{minute}}:${{second}}Z`);
  const ahead = (Number(hours) * 60 + Number(sign + minutes)) * 60_000;
  return (clock - ahead) * 1000 + Number(fraction.padEnd(6, "0"));
}}
"""

_READ = """\
function read(row, name) {
  if (!Object.hasOwn(row, name)) {
    throw new TypeError(`the row has no "${name}"; give it a value, or null for missing`);
  }
  const cell = row[name];
  if (cell === null || cell === undefined || Number.isNaN(cell)) return null;
  if (["string", "number", "bigint", "boolean"].includes(typeof cell)) return cell;
  if (cell instanceof Date && !Number.isNaN(cell.getTime())) return cell;
  throw mismatch(name, cell, "only text, numbers, bools and valid Dates");
}

function mismatch(name, cell, known) {
  const kind = cell instanceof Date ? "a Date" : typeof cell;
  const got = kind === "string" ? `"${cell}"` : kind;
  return new TypeError(`column "${name}": got ${got}, but the tree knows ${known} here`);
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
    comment=" // {}",
    null="null",
    sequence=lambda items: f"[{', '.join(items)}]",
    mapping="[{}]",
    pair="[{}, {}]",
    table="const CHILDREN_OF_{id} = new Map([{pairs}]);\n",
    look_up=("if (CHILDREN_OF_{id}.has(cell)) return CHILDREN_OF_{id}.get(cell);",),
    indent="  ",
    readers={
        "text": Reader("text", (_TEXT, _READ)),
        "numbers": Reader("number", (_NUMBER, _READ)),
        "bools": Reader("bool", (_BOOL, _READ)),
        "dates": Reader("day", (_DAY, _TIMESTAMP, _MICROSECONDS, _READ)),
        "timestamps": Reader("timestamp", (_TIMESTAMP, _MICROSECONDS, _READ)),
        "instants": Reader("instant", (_INSTANT, _MICROSECONDS, _READ)),
        None: Reader("read", (_READ,)),
    },
    float_reader=Reader("float", (_FLOAT, _READ)),
    word_reader=Reader("word", (_WORD, _TEXT, _READ)),
)
