// A reader of id3's stored format, versions 1 and 2. It trusts a document to be well formed.

/** A value with its spelt-out number read. Integers past 2 ** 53 are BigInts. */
export function decoded(value) {
  if (value === null || typeof value !== "object") return value;
  return /^-?\d+$/.test(value.number) ? BigInt(value.number) : Number(value.number);
}

/** A cell that is a time, from ISO text: 2024-02-29, 2024-02-29T12:30:00.25, or that with a zone. */
export class Time {
  constructor(text) {
    const [, day, clock = "T00:00:00", fraction = "", zone] =
      /^(\d{4}-\d\d-\d\d)(T\d\d:\d\d:\d\d)?(?:\.(\d{1,6}))?(Z|[+-]\d\d:\d\d)?$/.exec(text);
    const milliseconds = Date.parse(day + clock + (zone ?? "Z"));
    this.zoned = zone !== undefined;
    this.days = Math.floor(milliseconds / 86_400_000);
    this.microseconds = Number(BigInt(milliseconds) * 1000n + BigInt(fraction.padEnd(6, "0")));
  }
}

/** The root of the tree in a document's text. */
export function load(text) {
  const { format, version, schema, nodes } = JSON.parse(text.replace(/^\uFEFF/, ""));
  if (format !== "typed-id3" || ![1, 2].includes(version)) {
    throw new Error("not version 1 or 2 of typed-id3");
  }
  const columns = new Map(schema?.features.map((column) => [column.name, column]));
  const stack = [];
  for (const { feature, test, label, counts } of nodes.reverse()) {
    const arity = test ? (test.groups?.length ?? 2) : 0;
    stack.push({
      feature,
      route: test && router(test, columns.get(feature) ?? {}),
      children: stack.splice(stack.length - arity).reverse(),
      label: decoded(label),
      counts: counts.map(([label, weight]) => [decoded(label), Number(decoded(weight))]),
    });
  }
  return stack[0];
}

/** A row's label, its probabilities, and whether it met a value that a split did not know. */
export function predict(node, row) {
  let unknown = false;
  while (node.route) {
    if (!Object.hasOwn(row, node.feature)) throw new RangeError(`no cell for ${node.feature}`);
    const cell = row[node.feature];
    const [child, known] = node.route(Number.isNaN(cell) ? null : (cell ?? null));
    unknown ||= !known;
    if (child === null) break;
    node = node.children[child];
  }
  const counts = node.counts.length ? node.counts : [[node.label, 1]];
  const total = counts.reduce((sum, [, weight]) => sum + weight, 0);
  const probabilities = new Map(counts.map(([label, weight]) => [label, weight / total]));
  return { label: node.label, probabilities, unknown };
}

/** A test as a function from a cell to [its child or null, whether the test knows it]. */
function router({ kind, value, missing, groups, otherwise }, { type, gaps }) {
  if (kind === "is_missing") return (cell) => [cell === null ? 0 : 1, true];
  if (kind === "threshold") {
    return (cell) => {
      if (cell === null) return [missing, missing !== null && gaps !== false];
      return [number(cell, type) <= value ? 0 : 1, true];
    };
  }
  const children = new Map(groups.flatMap((group, at) => group.map((c) => [key(decoded(c)), at])));
  const example = groups.flat().find((category) => category !== null) ?? null;
  return (cell) => {
    if (cell instanceof Time && example !== null) throw new TypeError("a time against categories");
    if (cell !== null && example !== null && (typeof cell === "string") !== (typeof example === "string")) {
      throw new TypeError("text against numbers or bools, or the reverse");
    }
    return [children.get(key(cell)) ?? otherwise, children.has(key(cell))];
  };
}

/** The number that a threshold compares, for a cell in a column of this type. */
function number(cell, type) {
  if (!["dates", "timestamps", "instants"].includes(type)) {
    if (typeof cell !== "string" && !(cell instanceof Time)) return Number(cell);
  } else if (cell instanceof Time && cell.zoned === (type === "instants")) {
    return type === "dates" ? cell.days : cell.microseconds;
  }
  throw new TypeError(`this cell cannot be compared with ${type ?? "numbers"}`);
}

/** One Map key for equal values: bools and whole numbers become BigInts. */
function key(cell) {
  return typeof cell === "boolean" || Number.isInteger(cell) ? BigInt(cell) : cell;
}
