// The tickets as a board, with a column for each status. It is made from the rows of their table.
import { element } from "./dom.js";

const ORDER_OF_STAGES = ["1", "0", "2"]; // open, under way, ended

/** The board for these rows, with at most `limit` cards in a column. `onMore` is to raise that. */
export function board(rows, limit, onMore) {
  const columns = new Map();
  for (const row of rows) {
    const status = row.facets.status?.[0] ?? "";
    if (!columns.has(status)) columns.set(status, []);
    columns.get(status).push(row.node);
  }
  const stage = ([, nodes]) => ORDER_OF_STAGES.indexOf(nodes[0].dataset.stage);
  const sorted = [...columns].sort((a, b) => stage(a) - stage(b) || (b[0] === "draft") - (a[0] === "draft") || b[1].length - a[1].length);
  return element("div", { class: "ls-board" }, ...sorted.map(([status, nodes]) => column(status, nodes, limit, onMore)));
}

function column(status, nodes, limit, onMore) {
  const badge = nodes[0].cells[2].firstElementChild?.cloneNode(true) ?? "No status";
  const heading = element("h2", {}, badge, ` ${nodes.length}`);
  const section = element("section", { "data-status": status }, heading, ...nodes.slice(0, limit).map(card));
  if (nodes.length > limit) {
    const more = element("button", { type: "button" }, `${nodes.length - limit} more`);
    more.addEventListener("click", () => onMore(status));
    section.append(more);
  }
  return section;
}

function card(row) {
  const [, title, , type, priority] = row.cells;
  const assignees = JSON.parse(row.dataset.row).assignee ?? [];
  const urgency = priority.textContent && `priority ${priority.textContent}`;
  const about = [row.dataset.id, type.textContent, urgency, assignees.join(", ")].filter(Boolean).join(" · ");
  const extras = [...title.querySelectorAll(".ls-progress, .ls-badge")].map((extra) => extra.cloneNode(true));
  const link = element("div", { class: "ls-card__title" }, title.querySelector("a").cloneNode(true));
  return element("div", { class: "ls-card" }, link, element("span", { class: "ls-sub" }, about), ...extras);
}
