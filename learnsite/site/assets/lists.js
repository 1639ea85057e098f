// Filtering and sorting for the section indexes. The view lives in the URL, so it can be shared.
import { element } from "./dom.js";

const STEP = 100;
const collator = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });

export function enhanceLists() {
  for (const root of document.querySelectorAll(".ls-listing:not([data-ready])")) {
    root.dataset.ready = "";
    new List(root);
  }
}

class List {
  constructor(root) {
    this.root = root;
    this.form = root.querySelector(".ls-filters");
    this.body = root.querySelector("[data-rows]");
    this.headers = [...this.body.parentElement.querySelectorAll(":scope > thead th")];
    this.firstView = [...this.body.children];
    this.firstCount = this.form.querySelector("output").value;
    this.fields = [...this.form.querySelectorAll("input, select")];
    this.limit = STEP;

    const query = new URLSearchParams(location.search);
    for (const field of this.fields) field.value = query.get(field.name) ?? "";
    this.sort = query.get("sort") ?? "";

    this.form.hidden = false;
    this.form.addEventListener("submit", (event) => event.preventDefault());
    this.form.addEventListener("input", () => this.change());
    root.querySelector("[data-clear]").addEventListener("click", () => {
      for (const field of this.fields) field.value = "";
      this.change();
    });
    root.querySelector(".ls-more").addEventListener("click", () => {
      this.limit += STEP;
      this.draw();
    });
    root.querySelector(".ls-calendar")?.addEventListener("click", (event) => {
      const day = event.target.closest("[data-day]")?.dataset.day;
      if (!day) return;
      event.preventDefault();
      this.fields[0].value = this.fields[0].value === day ? "" : day;
      this.change();
    });
    this.headers.forEach((header) => this.makeSortable(header));
    if (location.search) this.draw();
  }

  makeSortable(header) {
    const name = header.textContent.toLowerCase();
    const button = element("button", { type: "button" }, header.textContent);
    button.addEventListener("click", () => {
      this.sort = this.sort === name ? `-${name}` : name;
      this.change();
    });
    header.replaceChildren(button);
  }

  change() {
    const url = new URL(location);
    for (const [name, value] of [...this.fields.map((field) => [field.name, field.value]), ["sort", this.sort]]) {
      if (value) url.searchParams.set(name, value);
      else url.searchParams.delete(name);
    }
    history.replaceState(history.state, "", url);
    this.limit = STEP;
    this.draw();
  }

  /** Every row of the list, also those on its other pages. */
  async loadRows() {
    let nodes = this.firstView;
    if (this.root.dataset.allRows) {
      const template = document.createElement("template");
      template.innerHTML = (await (await fetch(this.root.dataset.allRows)).json()).join("");
      nodes = [...template.content.children];
    }
    return nodes
      .filter((node) => node.dataset.row)
      .map((node) => ({ node, facets: JSON.parse(node.dataset.row), text: `${node.dataset.group} ${node.textContent}`.toLowerCase() }));
  }

  async draw() {
    const rows = await (this.rows ??= this.loadRows());
    const [words, ...selects] = this.fields;
    const wanted = words.value.toLowerCase().split(/\s+/).filter(Boolean);
    const chosen = selects.filter((select) => select.value);
    const column = this.headers.findIndex((header) => header.textContent.toLowerCase() === this.sort.replace(/^-/, ""));
    const descending = this.sort.startsWith("-");
    const active = wanted.length > 0 || chosen.length > 0 || column >= 0;

    const found = rows.filter(
      (row) => wanted.every((word) => row.text.includes(word)) && chosen.every(({ name, value }) => row.facets[name]?.includes(value)),
    );
    if (column >= 0) sortBy(found, column, descending);
    this.headers.forEach((header, index) => {
      if (index === column) header.setAttribute("aria-sort", descending ? "descending" : "ascending");
      else header.removeAttribute("aria-sort");
    });

    const shown = found.slice(0, this.limit).map((row) => row.node);
    this.body.replaceChildren(...(!active ? this.firstView : column >= 0 ? shown : this.withGroups(shown)));
    this.form.querySelector("output").value = active ? `${found.length} of ${rows.length}` : this.firstCount;
    this.root.querySelector(".ls-empty").hidden = found.length > 0;
    this.root.querySelector(".ls-more").hidden = !active || found.length <= this.limit;
    this.root.querySelector(".ls-pager")?.toggleAttribute("hidden", active);
  }

  withGroups(nodes) {
    return nodes.flatMap((node, index) => {
      const { group } = node.dataset;
      if (!group || group === nodes[index - 1]?.dataset.group) return [node];
      const heading = this.headers.length
        ? element("tr", { class: "ls-group" }, element("th", { colspan: this.headers.length, scope: "colgroup" }, group))
        : element("h2", { class: "ls-group" }, group);
      return [heading, node];
    });
  }
}

/** Empty cells go last in either direction. */
function sortBy(rows, column, descending) {
  for (const row of rows) {
    const cell = row.node.cells[column];
    row.key = (cell.dataset.sort ?? cell.textContent).trim();
  }
  rows.sort((a, b) => !a.key - !b.key || collator.compare(a.key, b.key) * (descending ? -1 : 1));
}
