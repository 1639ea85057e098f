// The search box in the header. Pagefind and its index load on first use.
import { element } from "./dom.js";

const LAYERS = { current: "Current truth", history: "History", docs: "Other documents" };
const FILTERS = ["kind", "status"];
const STEP = 6;
const PAIRS_MARK = "⁂"; // what follows it in a record is indexed, but not for reading
const UNSPACED = /[\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff]+/g;

export function addSearch(base) {
  // An exported site has no Pagefind index, and its engine brings a search box of its own.
  if (!document.querySelector(".ls-search, .md-search")) new Search(base);
}

class Search {
  constructor(base) {
    this.base = base;
    this.turn = 0;
    this.input = element("input", { type: "search", placeholder: "Search", "aria-label": "Search", autocomplete: "off", spellcheck: "false" });
    this.selects = FILTERS.map((name) => element("select", { name, "aria-label": `Filter results by ${name}` }, new Option(`Any ${name}`, "")));
    this.status = element("output", { "aria-live": "polite" });
    this.results = element("div", { class: "ls-search__results" });
    const filters = element("div", { class: "ls-search__filters" }, ...this.selects, this.status);
    this.panel = element("div", { class: "ls-search__panel", hidden: "" }, filters, this.results);
    this.root = element("div", { class: "ls-search", role: "search" }, this.input, element("kbd", { "aria-hidden": "true" }, "/"), this.panel);

    const header = document.querySelector(".md-header__inner");
    if (header) header.insertBefore(this.root, header.querySelector(".md-header__source"));
    else document.body.append(this.root);
    this.root.classList.toggle("ls-search--floating", !header);

    this.root.addEventListener("input", () => (this.searching = this.search()));
    this.input.addEventListener("focus", () => (this.searching = this.search()));
    this.root.addEventListener("keydown", (event) => this.onKey(event));
    document.addEventListener("click", (event) => {
      if (!event.composedPath().includes(this.root) || event.target.closest("a")) this.panel.hidden = true;
    });
    document.addEventListener("focusin", (event) => {
      if (!this.root.contains(event.target)) this.panel.hidden = true;
    });
    document.addEventListener("keydown", (event) => {
      const typing = event.target.isContentEditable || event.target.matches("input:not([type=checkbox], [type=radio]), select, textarea");
      if (event.key !== "/" || typing || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      this.input.focus();
      this.input.select();
    });
  }

  async load() {
    const pagefind = await import(new URL("pagefind/pagefind.js", this.base));
    await pagefind.options({ baseUrl: "/", excerptLength: 24 });
    const filters = await pagefind.filters();
    for (const select of this.selects) {
      const values = Object.keys(filters[select.name] ?? {}).sort();
      select.append(...values.map((value) => new Option(value, value)));
      select.hidden = values.length === 0;
    }
    return pagefind;
  }

  async search() {
    const turn = ++this.turn;
    const query = this.input.value.trim();
    this.panel.hidden = !query;
    try {
      // A letter or two are seldom the whole query, and fetch the largest parts of the index.
      const pause = new Promise((resume) => setTimeout(resume, query.length < 3 ? 250 : 0));
      const [pagefind] = await Promise.all([(this.pagefind ??= this.load()), pause]);
      if (!query || turn !== this.turn) return;
      const chosen = Object.fromEntries(this.selects.filter((select) => select.value).map((select) => [select.name, select.value]));
      // One search for each layer, so that current truth comes first whatever the scores.
      const groups = await Promise.all(
        Object.keys(LAYERS).map(async (layer) => [layer, (await pagefind.search(asPairs(query), { filters: { ...chosen, layer } })).results]),
      );
      if (turn !== this.turn) return;
      const sections = await Promise.all(groups.filter(([, hits]) => hits.length).map(([layer, hits]) => this.section(layer, hits, query)));
      if (turn !== this.turn) return;
      const total = groups.reduce((sum, [, hits]) => sum + hits.length, 0);
      this.status.value = total === 1 ? "1 result" : `${total || "No"} results`;
      this.results.replaceChildren(...sections);
    } catch (error) {
      this.pagefind = undefined;
      this.status.value = "Search is not available. It needs the site to be served over HTTP.";
      console.warn(error);
    }
  }

  async section(layer, hits, query) {
    const more = element("button", { type: "button" });
    const section = element("section", {}, element("h2", {}, LAYERS[layer]), more);
    let shown = 0;
    const extend = async () => {
      const batch = hits.slice(shown, (shown += STEP));
      const links = await Promise.all(batch.map(async (hit) => this.result(await hit.data(), query)));
      more.before(...links);
      more.textContent = `${hits.length - shown} more`;
      more.hidden = shown >= hits.length;
      return links[0];
    };
    more.addEventListener("click", async () => (await extend())?.focus());
    await extend();
    return section;
  }

  result(data, query) {
    const path = data.raw_url.replace(/index\.html%23(.*)\.html$/, "#$1");
    const about = [data.filters.kind, data.meta.place, data.filters.status].flat().filter(Boolean).join(" · ");
    const href = new URL(`.${path}`, this.base);
    return element("a", { href }, element("strong", {}, data.meta.title ?? ""), " ", element("small", {}, about), element("p", {}, ...excerpt(data, query)));
  }

  onKey(event) {
    const stops = [this.input, ...this.results.querySelectorAll("a, button:not([hidden])")];
    const at = stops.indexOf(document.activeElement);
    if (event.key === "Escape") {
      document.activeElement.blur();
      this.panel.hidden = true;
    } else if (at >= 0 && (event.key === "ArrowDown" || event.key === "ArrowUp")) {
      stops.at((at + (event.key === "ArrowDown" ? 1 : -1)) % stops.length).focus();
    } else if (at === 0 && event.key === "Enter" && !event.isComposing && !this.panel.hidden) {
      this.openFirst();
    } else return;
    event.preventDefault();
  }

  async openFirst() {
    const turn = this.turn;
    await this.searching; // until then, the results are those of an earlier query
    if (turn === this.turn) this.results.querySelector("a")?.click();
  }
}

/** Chinese and Japanese are indexed as pairs of characters. */
function asPairs(query) {
  return query.replace(UNSPACED, (run) => ` ${run.length < 2 ? run : [...run.slice(1)].map((next, i) => run[i] + next).join(" ")} `).trim();
}

/** Text and <mark> nodes. Pagefind's markup is taken apart, never inserted. */
function excerpt(data, query) {
  const text = data.content.split(PAIRS_MARK)[0];
  const run = query.match(UNSPACED)?.[0];
  const at = run ? text.indexOf(run) : -1;
  if (at >= 0) return [text.slice(Math.max(0, at - 30), at), element("mark", {}, run), text.slice(at + run.length, at + 90)];
  let marked = data.excerpt.split(PAIRS_MARK)[0];
  const titleWords = (data.meta.title ?? "").split(" ").length;
  if (marked.replace(/<\/?mark>/g, "").startsWith(data.meta.title)) marked = marked.split(" ").slice(titleWords).join(" ");
  if (run || !marked.includes("<mark>")) return [withoutTitle(text, data.meta.title).slice(0, 160)];
  const parts = marked.split(/<\/?mark>/).map((part) => part.replaceAll("&lt;", "<").replaceAll("&gt;", ">"));
  return parts.map((part, index) => (index % 2 ? element("mark", {}, part) : part));
}

function withoutTitle(text, title = "") {
  return text.startsWith(title) ? text.slice(title.length).replace(/^[.\s]+/, "") : text;
}
