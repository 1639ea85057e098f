// Pagefind, asked for one word at a time. By itself it wants every word of a query, and no question has that.
import { checksum } from "./checksum.js";

const NO_PAGE = { filters: { absent: "yes" } };
const LAYERS = ["current", "docs", "history"]; // in the order of their weights
const MOST_REMEMBERED = 200;

/** What the build says of its index. In `serve`, `isStale` tells that a newer one is being made. */
export async function settingsAt(base) {
  const response = await fetch(new URL("pagefind/learnsite.json", base), { cache: "no-cache" });
  if (!response.ok) throw new Error(`${response.status} for the search index`);
  return response.json();
}

export class Index {
  static async open(base) {
    const [module, settings] = await Promise.all([import(new URL("pagefind/pagefind.js", base)), settingsAt(base)]);
    const index = new Index(base, module.createInstance({ baseUrl: "/" }), settings);
    await index.loadRecords();
    return index;
  }

  constructor(base, pagefind, settings) {
    this.base = base;
    this.pagefind = pagefind;
    this.settings = settings;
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

  /** The site's words with this first letter, the commonest first. */
  async vocabulary(initial) {
    if (!this.settings.initials.includes(initial)) return [];
    return this.remembered(initial, async () => {
      const response = await fetch(new URL(`pagefind/words/${initial.codePointAt(0)}.txt`, this.base));
      return response.ok ? (await response.text()).split(" ") : [];
    });
  }

  /** Whether the English dictionary has a word. */
  async isEnglish(word) {
    const initial = word.codePointAt(0);
    if (!/^[a-z]+$/.test(word)) return false;
    const checksums = await this.remembered(`english ${initial}`, async () => {
      const response = await fetch(new URL(`pagefind/words/${initial}.english`, this.base));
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
