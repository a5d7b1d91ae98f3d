// Scores the lists of rows on standard input with FOLDER/0.mjs, FOLDER/1.mjs, and so on.
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const untagged = (cell) =>
  Array.isArray(cell) ? (cell[0] === "bigint" ? BigInt : Number)(cell[1]) : cell;

const results = [];
for (const [at, rows] of JSON.parse(readFileSync(0, "utf8")).entries()) {
  const tree = await import(pathToFileURL(`${process.argv[2]}/${at}.mjs`));
  const answers = rows.map((tagged) => {
    const row = Object.fromEntries(Object.entries(tagged).map(([name, c]) => [name, untagged(c)]));
    try {
      const label = tree.predict(row);
      return [typeof label, String(label), tree.probabilities(row), tree.node(row), tree.reason(row)];
    } catch (error) {
      if (!error.message.includes("but the tree knows")) throw error;
      return null;
    }
  });
  results.push(answers);
}
console.log(JSON.stringify(results));
