// Answers a path that is typed into the search box: the notes on that file, and the rules that agents load for it.
import { element } from "./dom.js";

const LIKE_A_PATH = /^[^\s"]*([./\\][^\s".]|file$)[^\s"]*$/;
const AMBIGUOUS = -1;
const NOTES_WITH_TEXT = 6; // the rest come by title
const CRC_POLYNOMIAL = 0xedb88320;

export class Files {
  constructor(base) {
    this.base = base;
  }

  /** The `links` of the notes on a file and the `rules` for it, or `isAmbiguous`. Undefined if it is no file. */
  async about(typed) {
    if (!LIKE_A_PATH.test(typed)) return undefined;
    const path = typed
      .replaceAll("\\", "/")
      .replace(/^\.?\//, "")
      .replace(/(:\d+([-:]\d+)?|#L\d+(-L\d+)?)$/, "");
    const response = await fetch(new URL("assets/learnsite/files.json", this.base), {
      cache: "no-cache",
    });
    if (!response.ok) return undefined;
    const data = await this.parsed(response);
    const place = data.tails[checksum(path)];
    if (place === AMBIGUOUS) return { isAmbiguous: true, links: [], rules: [] };
    const [hits, byPath] = place === undefined ? ofNewFile(path, data) : data.answers[place];
    if (place === undefined && !hits.length && !byPath.length) return undefined;
    const rules = data.rules.filter((rule, index) => !rule.patterns || byPath.includes(index));
    return {
      links: hits.map((hit, index) => this.link(data.notes[hit[0]], hit, index)),
      rules: this.byAgent(rules),
    };
  }

  /** A large site's data takes a while to parse, so it is kept until the server has another version. */
  async parsed(response) {
    const version = response.headers.get("etag") ?? response.headers.get("last-modified");
    if (!version || version !== this.version)
      [this.version, this.data] = [version, response.json()];
    return this.data;
  }

  link(note, [, hasGist, passages], index) {
    const stale = note.stale ? `${note.stale} stale ${note.stale === 1 ? "claim" : "claims"}` : "";
    const texts =
      index < NOTES_WITH_TEXT ? [...passages, hasGist && note.gist].filter(Boolean) : [];
    const about = element("small", {}, [note.kind, stale].filter(Boolean).join(" · "));
    const parts = [
      element("strong", {}, note.title),
      " ",
      about,
      ...texts.map((text) => element("p", {}, text)),
    ];
    return element("a", { href: new URL(note.url, this.base) }, ...parts);
  }

  /** A list of the rules under each agent's name, or nothing if there are none. */
  byAgent(rules) {
    const rows = [...new Set(rules.map((rule) => rule.agent))].map((agent) => {
      const own = rules.filter((rule) => rule.agent === agent);
      const links = own.map((rule) =>
        element("dd", {}, element("a", { href: new URL(rule.url, this.base) }, rule.path)),
      );
      return element("div", {}, element("dt", {}, `${agent} loads`), ...links);
    });
    return rows.length ? [element("dl", { class: "ls-search__rules" }, ...rows)] : [];
  }
}

/** The answer for a file that does not exist yet, which only a glob can cover. */
function ofNewFile(path, data) {
  const covers = (pattern) => new RegExp(pattern).test(path);
  const notes = new Set(data.scopes.filter(([, pattern]) => covers(pattern)).map(([note]) => note));
  const rules = data.rules.flatMap((rule, index) => (rule.patterns?.some(covers) ? [index] : []));
  return path.includes("/") ? [[...notes].map((note) => [note, true, []]), rules] : [[], []];
}

/** The CRC-32 of a text in UTF-8. */
function checksum(text) {
  let crc = -1;
  for (const byte of new TextEncoder().encode(text)) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? CRC_POLYNOMIAL : 0);
  }
  return ~crc >>> 0;
}
