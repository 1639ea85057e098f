// Answers a path in the search box: the notes on that file, and the rules that agents load for it.
// The data comes from site/pages/file_lookup.py.
import { checksum } from "./checksum.js";
import { element } from "./dom.js";

/**
 * @typedef {{title: string, url: string, kind: string, gist: string, stale: number}} Note
 * @typedef {{agent: string, path: string, url: string, patterns: string[] | null}} Rule
 * @typedef {[note: number, hasGist: boolean, passages: string[]]} Hit
 * @typedef {[hits: Hit[], rulesByPath: number[]]} Answer
 * @typedef {object} Data
 * @property {Note[]} notes
 * @property {Rule[]} rules A rule with no patterns is always loaded.
 * @property {[note: number, pattern: string][]} scopes The narrowest comes first.
 * @property {Answer[]} answers
 * @property {Record<number, number | undefined>} tails The answer for each checksum.
 */

const LIKE_A_PATH = /^[^\s"]*([./\\][^\s".]|file$)[^\s"]*$/;
const SURELY_A_PATH = /^[^:]+\/.*\.\w+$/; // unlike `Node.js`, `and/or` or a URL
const LINE_NUMBERS = /(:\d+([-:]\d+)?|#L\d+(-L\d+)?)$/;
const AMBIGUOUS = -1;
const NOTES_WITH_TEXT = 6; // the rest come by title

export class Files {
  /** @type {string | null} */
  version = null;

  /** @param {URL} base */
  constructor(base) {
    this.base = base;
  }

  /**
   * Return the elements for a file's notes and rules, or undefined if the text is no file's path.
   * @param {string} typed
   */
  async about(typed) {
    const data = LIKE_A_PATH.test(typed) && (await this.data());
    if (!data) return undefined;
    const withSlashes = typed.replaceAll("\\", "/");
    const path = withSlashes.replace(/^\.?\//, "").replace(LINE_NUMBERS, "");
    const place = data.tails[checksum(path)];
    if (place === AMBIGUOUS) return { isAmbiguous: true, links: [], rules: [] };
    if (place === undefined && !SURELY_A_PATH.test(path)) return undefined;
    const [hits, byPath] = place === undefined ? ofOtherFile(path, data) : data.answers[place];
    const rules = data.rules.filter((rule, index) => !rule.patterns || byPath.includes(index));
    const links = hits.map((hit, index) => this.link(data.notes[hit[0]], hit, index));
    return { links, rules: this.byAgent(rules) };
  }

  /**
   * Return the site's data. It takes a while to parse, so it is kept until `serve` has newer.
   * @returns {Promise<Data | undefined>}
   */
  async data() {
    const address = new URL("assets/learnsite/files.json", this.base);
    const response = await fetch(address, { cache: "no-cache" });
    if (!response.ok) return undefined;
    const version = response.headers.get("etag") ?? response.headers.get("last-modified");
    if (!version || version !== this.version) this.parsed = response.json();
    this.version = version;
    return this.parsed;
  }

  /**
   * @param {Note} note
   * @param {Hit} hit
   * @param {number} index
   */
  link(note, [, hasGist, passages], index) {
    const stale = note.stale ? ` · ${note.stale} stale claim${note.stale === 1 ? "" : "s"}` : "";
    const heading = [
      element("strong", {}, note.title),
      " ",
      element("small", {}, note.kind, stale),
    ];
    const texts = index < NOTES_WITH_TEXT ? [...passages, ...(hasGist ? [note.gist] : [])] : [];
    const paragraphs = texts.map((text) => element("p", {}, text));
    return element("a", { href: new URL(note.url, this.base) }, ...heading, ...paragraphs);
  }

  /**
   * Return a list of the rules under each agent's name, or nothing if there are none.
   * @param {Rule[]} rules
   */
  byAgent(rules) {
    /** @param {Rule} rule */
    const item = ({ url, path }) =>
      element("dd", {}, element("a", { href: new URL(url, this.base) }, path));
    const rows = [...new Set(rules.map((rule) => rule.agent))].map((agent) => {
      const items = rules.filter((rule) => rule.agent === agent).map(item);
      return element("div", {}, element("dt", {}, `${agent} loads`), ...items);
    });
    return rows.length ? [element("dl", { class: "ls-search__rules" }, ...rows)] : [];
  }
}

/**
 * Return the answer for a file that the data lacks. If it is yet to be made, a glob may cover it.
 * @param {string} path
 * @param {Data} data
 * @returns {Answer}
 */
function ofOtherFile(path, data) {
  /** @param {string} pattern */
  const covers = (pattern) => new RegExp(pattern).test(path);
  const notes = new Set(data.scopes.filter(([, pattern]) => covers(pattern)).map(([note]) => note));
  const rules = data.rules.flatMap((rule, index) => (rule.patterns?.some(covers) ? [index] : []));
  return [[...notes].map((note) => [note, true, []]), rules];
}
