// Runs reader.mjs on the conformance set: node check.mjs
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { Time, decoded, load, predict } from "./reader.mjs";

const read = (path) => readFileSync(new URL(path, import.meta.url), "utf8");
const errors = { absent: RangeError, type: TypeError };

function cell(value) {
  const time = value?.date ?? value?.timestamp ?? value?.instant;
  return time ? new Time(time) : decoded(value);
}

let passed = 0;
for (const { tree, refused, rows } of JSON.parse(read("cases.json"))) {
  const text = read(tree);
  if (refused) assert.throws(() => load(text), tree);
  for (const expected of rows) {
    const where = `${tree}: ${JSON.stringify(expected.row)}`;
    const row = Object.fromEntries(Object.entries(expected.row).map(([k, v]) => [k, cell(v)]));
    if (expected.error) {
      assert.throws(() => predict(load(text), row), errors[expected.error], where);
    } else {
      const { label, probabilities, unknown } = predict(load(text), row);
      assert.deepEqual([label, unknown], [decoded(expected.label), expected.unknown], where);
      assert.equal(probabilities.size, expected.probabilities.length, where);
      for (const [each, share] of expected.probabilities) {
        assert.ok(Math.abs(probabilities.get(decoded(each)) - share) <= 1e-12, where);
      }
    }
    passed += 1;
  }
}
console.log(`${passed} rows passed`);
