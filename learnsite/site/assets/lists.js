// Filtering and sorting for the section indexes. The view lives in the URL, so it can be shared.
import { board } from "./board.js";
import { connectCalendar } from "./calendar.js";
import { element, memory } from "./dom.js";
import { filtered, loadRows, putIdFirst, sortBy } from "./rows.js";

const ROWS_A_STEP = 100;
const CARDS_A_STEP = 25; // in each column of the board
const FIRST_RETRY = 2000; // milliseconds, which double with each failure
const LAST_RETRY = 60000;

// A browser scrolls back before the rows are drawn, so that is done again here.
let hasGoneBack = ["back_forward", "reload"].includes(performance.getEntriesByType("navigation")[0]?.type);
addEventListener("popstate", () => (hasGoneBack = true));
addEventListener("click", () => (hasGoneBack = false), true);
addEventListener("click", rememberPlace, true);
addEventListener("pagehide", rememberPlace);

function placeKey() {
  return `place:${location.pathname}${location.search}`;
}

function rememberPlace() {
  if (!document.querySelector(".ls-listing")) return;
  memory.set(placeKey(), { top: scrollY, left: document.querySelector(".ls-board")?.scrollLeft ?? 0 });
}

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
    this.views = [...this.form.querySelectorAll("[data-view]")];
    this.fields = [...this.form.querySelectorAll("input, select")];
    this.address = root.dataset.allRows && new URL(root.dataset.allRows, location);
    this.firstView = [...this.body.children];
    this.firstCount = this.form.querySelector("output").value;
    this.retryAfter = FIRST_RETRY;

    this.readAddress();
    this.listen();
    this.form.hidden = false;
    if (location.search) this.draw().then(() => hasGoneBack && this.returnToPlace());
  }

  readAddress() {
    const query = new URLSearchParams(location.search);
    for (const field of this.fields) {
      const value = query.get(field.name) ?? "";
      // A menu offers only the commonest choices, and a link may name another.
      if (field.options && ![...field.options].some((option) => option.value === value)) field.add(new Option(value, value));
      field.value = value;
    }
    this.sort = query.get("sort") ?? "";
    this.view = this.views.length && query.get("view") === "board" ? "board" : "";
    this.steps = Math.max(1, Number.parseInt(query.get("more")) + 1 || 1);
  }

  listen() {
    const onClick = (node, action) => node.addEventListener("click", action);
    this.form.addEventListener("submit", (event) => event.preventDefault());
    this.form.addEventListener("input", () => this.change());
    onClick(this.root.querySelector("[data-clear]"), () => {
      for (const field of this.fields) field.value = "";
      this.change();
    });
    onClick(this.root.querySelector("[data-retry]"), () => this.draw());
    onClick(this.root.querySelector(".ls-more"), () => this.change(this.steps + 1));
    for (const button of this.views) {
      onClick(button, () => {
        this.view = button.dataset.view;
        this.change();
      });
    }
    for (const header of this.headers) {
      const name = header.textContent.toLowerCase();
      header.replaceChildren(element("button", { type: "button" }, header.textContent));
      onClick(header.firstChild, () => {
        this.sort = this.sort === name ? `-${name}` : name;
        this.change();
      });
    }
    const calendar = this.root.querySelector(".ls-calendar");
    this.markCalendar = calendar && connectCalendar(calendar, this.form, () => this.change());
  }

  change(steps = 1) {
    this.steps = steps;
    const url = new URL(location);
    const state = [["sort", this.sort], ["view", this.view], ["more", steps - 1]];
    for (const [name, value] of [...this.fields.map((field) => [field.name, field.value]), ...state]) {
      if (value) url.searchParams.set(name, value);
      else url.searchParams.delete(name);
    }
    history.replaceState(history.state, "", url);
    return this.draw();
  }

  /** All the rows; or nothing, if they cannot be loaded now and that is to be tried again. */
  async allRows() {
    const notice = this.root.querySelector(".ls-failed");
    clearTimeout(this.retry);
    try {
      this.rows ??= await loadRows(this.firstView, this.address);
    } catch {
      clearTimeout(this.retry);
      this.retry = setTimeout(() => this.root.isConnected && this.draw(), this.retryAfter);
      this.retryAfter = Math.min(2 * this.retryAfter, LAST_RETRY);
    }
    notice.hidden = Boolean(this.rows);
    return this.rows;
  }

  async draw() {
    const rows = await this.allRows();
    if (!rows) return;
    const wanted = Object.fromEntries(this.fields.filter((field) => field.value.trim()).map((field) => [field.name, field.value]));
    const column = this.headers.findIndex((header) => header.textContent.toLowerCase() === this.sort.replace(/^-/, ""));
    const isFiltered = Object.keys(wanted).length > 0;
    const isChanged = isFiltered || column >= 0;

    const found = filtered(rows, wanted);
    if (column >= 0) sortBy(found, column, this.sort.startsWith("-"));
    putIdFirst(found, wanted.filter);

    const limit = this.steps * ROWS_A_STEP;
    const shown = found.slice(0, limit).map((row) => row.node);
    const sorted = column >= 0 ? shown : this.withGroups(shown);
    this.body.replaceChildren(...(isChanged ? sorted : this.firstView));
    this.drawBoard(found);
    this.drawControls(column);
    this.form.querySelector("output").value = isChanged ? `${found.length} of ${rows.length}` : this.firstCount;
    this.root.querySelector(".ls-empty").hidden = found.length > 0;
    this.root.querySelector(".ls-more").hidden = Boolean(this.view) || !isChanged || found.length <= limit;
    this.root.querySelector(".ls-pager")?.toggleAttribute("hidden", isChanged || Boolean(this.view));
  }

  drawBoard(rows) {
    const list = this.root.querySelector("[data-list]");
    const left = this.board?.scrollLeft ?? 0;
    this.board?.remove();
    list.hidden = Boolean(this.view);
    if (!this.view) return;
    const showMore = async (status) => {
      const shown = this.steps * CARDS_A_STEP;
      await this.change(this.steps + 1);
      const column = [...this.board.children].find((section) => section.dataset.status === status);
      column.querySelectorAll("a")[shown]?.focus();
    };
    this.board = board(rows, this.steps * CARDS_A_STEP, showMore);
    list.after(this.board);
    this.board.scrollLeft = left;
  }

  drawControls(column) {
    this.headers.forEach((header, index) => {
      if (index === column) header.setAttribute("aria-sort", this.sort.startsWith("-") ? "descending" : "ascending");
      else header.removeAttribute("aria-sort");
    });
    for (const button of this.views) button.setAttribute("aria-pressed", button.dataset.view === this.view);
    this.markCalendar?.();
  }

  returnToPlace() {
    const place = memory.get(placeKey());
    if (!place) return;
    if (this.board) this.board.scrollLeft = place.left;
    // After Material's instant navigation has scrolled to where it thinks we were.
    requestAnimationFrame(() => scrollTo(0, place.top));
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
