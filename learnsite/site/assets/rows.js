// The rows of a list as data: loading, filtering and sorting them.
import { load } from "./dom.js";

const collator = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });

/** Every row of a list, also those on its other pages if it has an address for them. */
export async function loadRows(nodes, address) {
  if (address) {
    const template = document.createElement("template");
    template.innerHTML = (await load(address, "json")).join("");
    nodes = [...template.content.children];
  }
  return nodes
    .filter((node) => node.dataset.row)
    .map((node) => {
      const { row, group, id = "", date } = node.dataset;
      return { node, facets: JSON.parse(row), id: id.toLowerCase(), date, text: `${group} ${id} ${node.textContent}`.toLowerCase() };
    });
}

/** The rows that pass the filters. `choices` holds the value that is wanted for each facet. */
export function filtered(rows, { filter = "", from = "", to = "", ...choices }) {
  const words = filter.toLowerCase().split(/\s+/).filter(Boolean);
  const [first, last] = from && to ? [from, to].sort() : [from, to];
  const isInRange = ({ date }) => !(first || last) || (date && date >= first && date <= (last || date));
  const isChosen = ({ facets }) => Object.entries(choices).every(([name, value]) => facets[name]?.includes(value));
  return rows.filter((row) => words.every((word) => row.text.includes(word)) && isInRange(row) && isChosen(row));
}

/** Sorts by a column of the table. Empty cells go last in either direction. */
export function sortBy(rows, column, descending) {
  for (const row of rows) {
    const cell = row.node.cells[column];
    row.key = (cell.dataset.sort ?? cell.textContent).trim();
  }
  rows.sort((a, b) => !a.key - !b.key || collator.compare(a.key, b.key) * (descending ? -1 : 1));
}

/** Moves the row that has just this id, or just this number in its id, before all that mention it. */
export function putIdFirst(rows, filter = "") {
  const typed = filter.trim().toLowerCase();
  const rank = ({ id }) => (id === typed ? 0 : id.endsWith(`-${typed}`) ? 1 : 2);
  if (typed) rows.sort((a, b) => rank(a) - rank(b));
}
