// The search box in the header. Pagefind and its index load on first use.
import { element } from "./dom.js";
import { Hub } from "./hub.js";
import { FILTERS, remember, searchIn } from "./search-address.js";
import { Files } from "./search-files.js";
import { clearMarks, markWords, revealMarks } from "./search-marks.js";
import { keepPosition, positionIn } from "./search-position.js";
import { LAYERS, counted, countedForFile, remarks, resultLink, withFile } from "./search-results.js";

const STEP = 8;
const ANY = { repository: "All repositories", layer: "Now and history", kind: "Any kind", status: "Any status" };

/** Adds the box, and returns the function that makes it follow the address of a new page. */
export function addSearch(base) {
  // An exported site has no Pagefind index, and its engine brings a search box of its own.
  if (document.querySelector(".ls-search, .md-search")) return () => {};
  const box = new Search(base);
  return () => box.followAddress();
}

class Search {
  constructor(base) {
    this.hub = new Hub(base);
    this.members = [];
    this.files = new Map(); // this and the next go by the name of a member
    this.finders = new Map();
    this.turn = 0;
    // After Back or a reload, the browser knows better than the marks where the reader was.
    this.isArriving = performance.getEntriesByType("navigation")[0]?.type === "navigate";
    this.build();
    this.listen();
  }

  build() {
    this.input = element("input", { type: "search", placeholder: "Search", "aria-label": "Search", autocomplete: "off", spellcheck: "false" });
    this.selects = FILTERS.map((name) => element("select", { name, "aria-label": `Filter results by ${name}` }, new Option(ANY[name], "")));
    this.selects[0].hidden = !this.hub.exists;
    this.status = element("output", { "aria-live": "polite" });
    this.remarks = element("p", { class: "ls-search__remarks", "aria-live": "polite" });
    this.results = element("div", { class: "ls-search__results" });
    const filters = element("div", { class: "ls-search__filters" }, ...this.selects, this.status);
    this.panel = element("div", { class: "ls-search__panel", hidden: "" }, filters, this.remarks, this.results);
    this.root = element("div", { class: "ls-search", role: "search" }, this.input, element("kbd", { "aria-hidden": "true" }, "/"), this.panel);

    const header = document.querySelector(".md-header__inner");
    if (header) header.insertBefore(this.root, header.querySelector(".md-header__source"));
    else document.body.append(this.root);
    this.root.classList.toggle("ls-search--floating", !header);
  }

  listen() {
    this.root.addEventListener("input", () => this.search());
    // In `serve`, another member of a hub may have changed without reloading this page.
    if (this.hub.exists && "livereload" in window) this.input.addEventListener("focus", () => this.panel.hidden && this.closeFinders());
    for (const type of ["focus", "click"]) this.input.addEventListener(type, () => this.panel.hidden && this.search());
    this.root.addEventListener("keydown", (event) => this.onKey(event));
    this.results.addEventListener("click", (event) => this.onResultClick(event));
    // It captures, so that the address is as it will stay before a link of the page is followed.
    document.addEventListener("click", ({ target }) => this.root.contains(target) || this.dismiss(), { capture: true });
    document.addEventListener("focusin", ({ target }) => this.root.contains(target) || this.dismiss());
    document.addEventListener("keydown", (event) => this.onShortcut(event));
    addEventListener("pageshow", ({ persisted }) => persisted && this.followAddress());
    // With instant navigation, the address of another page comes before that page does.
    addEventListener("popstate", () => location.pathname === this.shownPath && this.followAddress());
  }

  /** What the box and the menus say now. */
  get wanted() {
    const chosen = this.selects.filter((select) => select.value).map((select) => [select.name, select.value]);
    return { text: this.input.value.trim(), filters: Object.fromEntries(chosen) };
  }

  followAddress() {
    const { text, filters, marks } = searchIn(location);
    this.shownPath = location.pathname;
    this.input.value = text;
    for (const select of this.selects) choose(select, filters[select.name] ?? "");
    this.panel.hidden = true;
    clearMarks();
    if (marks) {
      markWords(marks);
      if (this.isArriving) requestAnimationFrame(revealMarks);
    } else if (text) {
      this.search(positionIn(this.wanted));
      this.input.focus({ preventScroll: true });
    }
    this.isArriving = false;
  }

  onResultClick(event) {
    const link = event.target.closest("a");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    keepPosition(this.wanted, { shown: this.shown, scrollTop: this.panel.scrollTop, chosen: link.href });
    this.panel.hidden = true;
    this.isArriving = true;
    document.activeElement.blur();
    // Instant navigation announces no new page where only the query or the anchor changes.
    if (link.pathname === location.pathname) setTimeout(() => location.href === link.href && this.followAddress());
  }

  dismiss() {
    if (this.panel.hidden) return;
    this.turn++;
    this.panel.hidden = true;
    remember();
  }

  /** With a position, the list is shown as it was when the reader left it. */
  search(position) {
    this.searching = this.answer(++this.turn, position);
  }

  /** Show the results, unless a later search overtakes this one. */
  async answer(turn, position, isRetry = false) {
    const wanted = this.wanted;
    const isOvertaken = () => turn !== this.turn;
    this.panel.hidden = !wanted.text;
    this.results.setAttribute("aria-busy", "true");
    if (!wanted.text) this.show("", [], []);
    try {
      // A letter or two are seldom the whole query, and fetch the largest parts of the index.
      const pause = new Promise((resume) => setTimeout(resume, wanted.text.length < 3 ? 250 : 0));
      const { repository = "", ...filters } = wanted.filters;
      const [finder] = await Promise.all([this.finderFor(repository), pause]);
      if (isOvertaken()) return;
      this.offerFiltersOf(finder);
      if (!wanted.text) return;
      const isFiltered = Object.keys(filters).length > 0;
      const [answer, file] = await Promise.all([finder.find(wanted.text, filters), isFiltered ? undefined : this.aboutFile(wanted.text, repository)]);
      if (isOvertaken()) return;
      const links = await this.nextLinks(answer, wanted, position?.shown);
      if (isOvertaken()) return;
      this.shown = position?.shown ?? STEP;
      const updating = finder.isStale ? " · updating the index…" : "";
      if (file) this.show(countedForFile(file, links, answer.total) + updating, [], withFile(file, links));
      else this.show(counted(answer.total) + updating, remarks(answer, () => this.clearFilters()), links);
      if (position) this.returnTo(position);
    } catch (error) {
      this.finders.clear();
      // A new index may have replaced the one that was being read.
      if (!isRetry && !isOvertaken()) return this.answer(turn, position, true);
      if (!isOvertaken()) this.show("Search is not available. It needs the site to be served over HTTP.", [], []);
      console.warn(error);
    }
  }

  show(status, said, links) {
    this.status.value = status;
    this.remarks.replaceChildren(...said);
    this.results.replaceChildren(...links);
    this.results.removeAttribute("aria-busy");
    this.panel.scrollTop = 0;
    if (!this.wanted.text) clearMarks();
    remember(this.wanted);
  }

  returnTo({ scrollTop, chosen }) {
    [...this.results.querySelectorAll("a")].find((link) => link.href === chosen)?.focus({ preventScroll: true });
    this.panel.scrollTop = scrollTop;
  }

  /** The links of the next few results, and a button for those after them. */
  async nextLinks(answer, wanted, count = STEP) {
    const links = (await answer.next(count)).map((result) => resultLink(result, wanted, this.hub.root));
    if (!answer.left) return links;
    const more = element("button", { type: "button" }, `${answer.left.toLocaleString("en")} more`);
    const extend = async () => {
      const further = await this.nextLinks(answer, wanted);
      this.shown += STEP;
      more.before(...further);
      further[0]?.focus();
      more.remove();
    };
    more.addEventListener("click", extend, { once: true });
    return [...links, more];
  }

  /** What is known of a file. In a hub, it is of the member that the path starts with, or the chosen one, or this page's. */
  aboutFile(typed, chosen) {
    const named = this.members.find((name) => typed.startsWith(`${name}/`));
    const member = chosen || named || this.hub.here;
    if (this.hub.exists && !member) return undefined;
    if (!this.files.has(member)) this.files.set(member, new Files(this.hub.baseOf(member)));
    return this.files.get(member).about(member === named ? typed.slice(member.length + 1) : typed);
  }

  /** The finder for one member of a hub, or with "" for all that there is. */
  finderFor(repository) {
    if (!this.finders.has(repository)) this.finders.set(repository, this.openFinder(repository));
    return this.finders.get(repository);
  }

  async openFinder(repository) {
    const [{ Finder }, members] = await Promise.all([import("./search-finder.js"), this.hub.members()]);
    this.members = members;
    const finder = await Finder.open(this.hub, members.includes(repository) ? [repository] : ["", ...members]);
    if (finder.isStale) finder.outlived().then(() => this.renew(finder, repository), console.warn);
    return finder;
  }

  closeFinders() {
    for (const opening of this.finders.values()) opening.then((finder) => finder.close(), () => {});
    this.finders.clear();
  }

  /** Give the menus the values that a finder has. */
  offerFiltersOf(finder) {
    if (finder === this.offered) return;
    this.offered = finder;
    for (const select of this.selects) {
      const values = select.name === "repository" ? this.members : Object.keys(finder.filters[select.name] ?? {}).sort();
      offer(select, select.name === "layer" ? Object.keys(LAYERS).filter((layer) => values.includes(layer)) : values);
    }
  }

  /** Go on with the index that `serve` has made since an edit. */
  async renew(finder, repository) {
    this.finders.delete(repository);
    const renewed = this.finderFor(repository);
    if (!this.panel.hidden) this.search();
    await renewed;
    finder.close();
  }

  clearFilters() {
    for (const select of this.selects) select.value = "";
    this.input.focus();
    this.search();
  }

  onShortcut(event) {
    const isTyping = event.target.isContentEditable || event.target.matches("input:not([type=checkbox], [type=radio]), select, textarea");
    if (isTyping || event.ctrlKey || event.metaKey) return;
    if (event.key === "Escape" && searchIn(location).marks) {
      remember();
      this.followAddress();
    } else if (event.key === "/") {
      event.preventDefault();
      this.input.focus();
      this.input.select();
    }
  }

  onKey(event) {
    const isInBox = event.target === this.input;
    const isArrow = event.key === "ArrowDown" || event.key === "ArrowUp";
    if (event.isComposing) return;
    if (event.key === "Escape") {
      document.activeElement.blur();
      this.dismiss();
    } else if (isArrow && !event.target.matches("select")) {
      this.whenAnswered(() => this.moveFocus(event.key === "ArrowDown" ? 1 : -1));
    } else if (isInBox && event.key === "Enter") {
      if (this.panel.hidden) this.search();
      else this.whenAnswered(() => this.results.querySelector("a")?.click());
    } else return;
    event.preventDefault();
  }

  /** Act on the results once they are those of the present query. If that changes first, do nothing. */
  async whenAnswered(act) {
    const turn = this.turn;
    await this.searching;
    if (turn === this.turn && !this.panel.hidden) act();
  }

  moveFocus(step) {
    const stops = [this.input, ...this.panel.querySelectorAll("a, button")];
    stops.at((stops.indexOf(document.activeElement) + step) % stops.length).focus();
  }
}

/** Give a menu its choices. One that has no choice to make is hidden. */
function offer(select, values) {
  const chosen = select.value;
  select.replaceChildren(select.options[0], ...values.map((value) => option(select, value)));
  choose(select, chosen);
  select.hidden = !chosen && values.length < (select.name === "status" ? 1 : 2);
}

/** Choose a value, even one that the index does not have, as an old link may name. */
function choose(select, value) {
  if (![...select.options].some((offered) => offered.value === value)) select.add(option(select, value));
  select.value = value;
  if (value) select.hidden = false;
}

function option(select, value) {
  return new Option((select.name === "layer" && LAYERS[value]) || value, value);
}
