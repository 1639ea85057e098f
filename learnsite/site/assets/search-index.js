// Pagefind, asked for one word at a time. By itself it wants every word of a query, and no question has that.
import { checksum } from "./checksum.js";

const NO_PAGE = { filters: { absent: "yes" } };
const LAYERS = ["current", "docs", "history"]; // in the order of their weights
const MOST_REMEMBERED = 200;

/** What a site's build says of its index. In `serve`, `isStale` tells that a newer one is being made. */
async function settingsAt(base) {
  const response = await fetch(new URL("pagefind/learnsite.json", base), { cache: "no-cache" });
  if (!response.ok) throw new Error(`${response.status} for the search index of ${base}`);
  return response.json();
}

/** Each of these sites of a hub that has an index, with its `name`, `base` and `settings`. */
async function sitesOf(hub, names) {
  const site = async (name) => ({ name, base: hub.baseOf(name), settings: await settingsAt(hub.baseOf(name)) });
  const sites = (await Promise.all(names.map((name) => site(name).catch(console.warn)))).filter(Boolean);
  if (!sites.length) throw new Error("There is no search index");
  return sites;
}

/** The first site's settings, with the filters' values of them all. */
function merged(sites) {
  const filters = {};
  for (const { settings } of sites) {
    for (const [name, words] of Object.entries(settings.filters)) filters[name] = { ...filters[name], ...words };
  }
  return { ...sites[0].settings, filters, isStale: sites.some(({ settings }) => settings.isStale) };
}

export class Index {
  /** The index of these sites of a hub, where "" is its own. Pagefind merges them as it searches. */
  static async open(hub, names) {
    const [module, sites] = await Promise.all([import(new URL("pagefind/pagefind.js", hub.root)), sitesOf(hub, names)]);
    const [first, ...others] = sites.map(({ name, base }) => ({ basePath: new URL("pagefind/", base).href, baseUrl: `/${name && encodeURIComponent(name)}` }));
    const pagefind = module.createInstance(first);
    await Promise.all(others.map(({ basePath, baseUrl }) => pagefind.mergeIndex(basePath, { baseUrl })));
    const index = new Index(sites, pagefind);
    await index.loadRecords();
    return index;
  }

  constructor(sites, pagefind) {
    this.sites = sites;
    this.pagefind = pagefind;
    this.settings = merged(sites);
    this.answers = new Map();
    this.tiers = new Map(); // this and the next two go by a record's id
    this.sizes = new Map();
    this.copies = new Set();
  }

  /** Learn what ranking needs of every record. The word for its layer stands at the end of its text. */
  async loadRecords() {
    const { layer = {}, repeats = {} } = this.settings.filters;
    const ofLayer = async (name, tier) => {
      for (const { id, words } of name in layer ? await this.having(layer[name]) : []) {
        this.tiers.set(id, tier);
        this.sizes.set(id, words[0]);
      }
    };
    const ofCopies = async (word) => {
      for (const { id } of await this.having(word)) this.copies.add(id);
    };
    await Promise.all([...LAYERS.map(ofLayer), ...Object.values(repeats).map(ofCopies)]);
  }

  close() {
    this.pagefind.destroy();
  }

  /** Whether `serve` is still making a newer index for any site whose index was stale. */
  async isBeingRenewed() {
    const stale = this.sites.filter(({ settings }) => settings.isStale);
    return (await Promise.all(stale.map(({ base }) => settingsAt(base)))).some(({ isStale }) => isStale);
  }

  /** The name of the member that has the page at this path from the hub's root, or "". */
  memberAt(path) {
    return this.sites.find(({ name }) => name && path.startsWith(`/${encodeURIComponent(name)}/`))?.name ?? "";
  }

  /** The ids of the records that have this value of a filter. */
  async passing(filter, value) {
    const words = this.settings.filters[filter] ?? {};
    const results = Object.hasOwn(words, value) ? await this.having(words[value]) : [];
    return new Set(results.map((result) => result.id));
  }

  /**
   * The records with a word that starts with this one, each with its `id`, `words` and `data()`.
   * Where there is none, Pagefind gives those with a shorter word instead.
   */
  async starting(word) {
    return (await this.ask(word)).results;
  }

  /** The records that have these words in a row, in any of their forms. */
  async having(words) {
    return (await this.ask(`"${words}"`)).results;
  }

  /** Whether any record has the word. With a filter that none passes, Pagefind only counts. */
  async has(word) {
    return (await this.ask(`"${word}"`, NO_PAGE)).unfilteredResultCount > 0;
  }

  /** The sites' words with this first letter, the commonest first. */
  async vocabulary(initial) {
    const wordsOf = async ({ base }) => {
      const response = await fetch(new URL(`pagefind/words/${initial.codePointAt(0)}.txt`, base));
      return response.ok ? (await response.text()).split(" ") : [];
    };
    return this.remembered(initial, async () => {
      const lists = await Promise.all(this.sites.filter(({ settings }) => settings.initials.includes(initial)).map(wordsOf));
      const ranked = lists.flatMap((words) => words.map((word, rank) => ({ word, rank })));
      return [...new Set(ranked.sort((one, other) => one.rank - other.rank).map(({ word }) => word))];
    });
  }

  /** Whether the English dictionary has a word. */
  async isEnglish(word) {
    const initial = word.codePointAt(0);
    if (!/^[a-z]+$/.test(word)) return false;
    const checksums = await this.remembered(`english ${initial}`, async () => {
      const response = await fetch(new URL(`pagefind/words/${initial}.english`, this.sites[0].base));
      return new Uint32Array(response.ok ? await response.arrayBuffer() : 0);
    });
    return checksums.includes(checksum(word));
  }

  ask(query, options = {}) {
    return this.remembered(JSON.stringify([query, options]), () => this.pagefind.search(query, options));
  }

  remembered(key, make) {
    if (this.answers.size > MOST_REMEMBERED) this.answers.clear();
    if (!this.answers.has(key)) this.answers.set(key, make());
    return this.answers.get(key);
  }
}
