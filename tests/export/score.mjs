// Scores the lists of rows on standard input with FOLDER/0.mjs, FOLDER/1.mjs, and so on.
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const untagged = (cell) =>
  Array.isArray(cell) ? (cell[0] === "bigint" ? BigInt : Number)(cell[1]) : cell;

const results = [];
for (const [at, rows] of JSON.parse(readFileSync(0, "utf8")).entries()) {
  const { predict } = await import(pathToFileURL(`${process.argv[2]}/${at}.mjs`));
  const labels = rows.map((row) => {
    const cells = Object.entries(row).map(([name, cell]) => [name, untagged(cell)]);
    try {
      return predict(Object.fromEntries(cells));
    } catch (error) {
      if (!error.message.includes("but the tree knows")) throw error;
    }
  });
  results.push(labels.map((label) => [typeof label, String(label)]));
}
console.log(JSON.stringify(results));
