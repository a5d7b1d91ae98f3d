// Folding and keys. The rows are a flat list, each before its children, with their depth in aria-level.
const tree = document.querySelector("[role=tree]");
const rows = [...tree.querySelectorAll("[role=treeitem]")];
const levels = rows.map((row) => Number(row.ariaLevel));
let current = rows[0];
current.tabIndex = 0;
sizeBlocks();

function setOpen(changed, open) {
  for (const row of changed) if (row.ariaExpanded) row.ariaExpanded = open;
  let folded = Infinity; // the level of the folded row that we are inside
  rows.forEach((row, at) => {
    const hidden = levels[at] > folded;
    if (!hidden) folded = row.ariaExpanded === "false" ? levels[at] : Infinity;
    if (row.hidden !== hidden) row.hidden = hidden;
  });
  if (current.hidden) select(rows[0]);
  sizeBlocks();
}

// A block that is out of sight is not laid out, so it has to be told its height.
function sizeBlocks() {
  for (const block of tree.children) {
    const showing = [...block.children].filter((row) => !row.hidden).length;
    block.style.setProperty("--rows", showing);
    block.classList.toggle("lazy", showing > 0); // empty blocks would all count as in sight
  }
}

function select(row) {
  current.removeAttribute("tabindex");
  current = row;
  current.tabIndex = 0;
  return row;
}

function goTo(row) {
  if (row) select(row).focus();
}

function toggle(row) {
  setOpen([row], row.ariaExpanded === "false");
}

function subtree(at) {
  const end = levels.findIndex((level, other) => other > at && level <= levels[at]);
  return rows.slice(at, end < 0 ? rows.length : end);
}

const keys = {
  ArrowDown: (at) => goTo(rows.find((row, other) => other > at && !row.hidden)),
  ArrowUp: (at) => goTo(rows.findLast((row, other) => other < at && !row.hidden)),
  ArrowRight: (at) => (current.ariaExpanded === "false" ? toggle(current) : goTo(subtree(at)[1])),
  ArrowLeft: (at) =>
    current.ariaExpanded === "true"
      ? toggle(current)
      : goTo(rows.findLast((_, other) => other < at && levels[other] < levels[at])),
  Home: () => goTo(rows[0]),
  End: () => goTo(rows.findLast((row) => !row.hidden)),
  Enter: () => toggle(current),
  " ": () => toggle(current),
  "*": (at) => setOpen(subtree(at), true),
};

tree.addEventListener("keydown", (event) => {
  if (!keys[event.key] || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  keys[event.key](rows.indexOf(current));
});

tree.addEventListener("click", (event) => {
  const row = event.target.closest("[role=treeitem]");
  if (!row || String(getSelection())) return; // a drag selects text, and folds nothing
  select(row).focus({ preventScroll: true });
  toggle(row);
});

tree.addEventListener("mouseover", ({ target }) => {
  const counts = target.closest(".counts");
  if (counts) counts.title = counts.textContent;
});

document.getElementById("unfold").onclick = () => setOpen(rows, true);
document.getElementById("fold").onclick = () => setOpen(rows.slice(1), false);
document.getElementById("path")?.addEventListener("click", () => {
  const path = rows.filter((row) => row.ariaCurrent);
  setOpen(path, true);
  goTo(path.at(-1));
});
