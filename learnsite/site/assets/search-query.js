// From what was typed to its terms, each with the records that have it, as in recall/search/query.py.
import { likely } from "./search-spelling.js";

const SHORT = 3; // letters; up to this, a word that exists is not also taken for the start of others
const SHORTEST_STEM = 4;
const LONGEST_ENDING = 2;
const NOTE_SUFFIX = /\.(mdx?|mdc|markdown)(?=[^\p{L}\p{N}_]*$)/iu;
const LINE_OF_NOTE = /(\.(?:mdx?|mdc|markdown)):\d+/gi; // as the command's results show it
const WORD = /[\p{L}\p{N}](.*[\p{L}\p{N}\p{M}])?(\+\+|#)?/u; // less the signs around it
const SIGNS = /(?<=[a-z])\+\+(?![a-z+#])|(?<=\b[a-z])#(?![a-z+#])/gi;
const SIGN_NAMES = { "++": "plusplus", "#": "sharp" };
const HUMP = /(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})/g;
const HYPHENATED = /^\p{L}+((-\p{L}+)+|\/\p{L}+)$/u;

/** A title, an id or a path, with and without a final `.md`. Case, accents, spaces and signs do not count. */
export function soughtNames(query) {
  const exact = (name) => withSignsNamed(name).toLowerCase().normalize("NFKD").replace(/[^\p{L}\p{N}]/gu, "");
  return [...new Set([query, query.replace(NOTE_SUFFIX, "")].map(exact))].filter(Boolean);
}

function withSignsNamed(text) {
  return text.replace(SIGNS, (signs) => SIGN_NAMES[signs]);
}

/**
 * The query's `text` with its typos corrected, its `words`, its `terms`, and the words that are `unknown`.
 * search-scores.js describes a term.
 */
export async function understand(typed, index) {
  const reader = new Reader(index);
  const query = { text: typed.normalize("NFKC").replace(LINE_OF_NOTE, "$1"), isCorrected: false, terms: [], unknown: [] };
  query.words = reader.wordsOf(query.text);
  const every = [...query.words.entries()];
  const telling = every.filter(([, word]) => !reader.isStopWord(word));
  const sought = telling.length ? telling : every;
  query.hasStopWords = telling.length > 0 && telling.length < every.length;

  const readings = await Promise.all(sought.map(([, word]) => reader.read(word)));
  for (const [number, [position, word]] of sought.entries()) {
    const { terms, correction } = readings[number];
    if (!terms.length && !query.unknown.includes(word)) query.unknown.push(word);
    if (correction) {
      query.text = query.text.replace(word, correction);
      query.words[position] = correction;
      query.isCorrected = true;
    }
    const isNew = (term) => !query.terms.some((other) => other.word === term.word);
    query.terms.push(...terms.filter(isNew).map((term) => ({ ...term, position })));
  }
  return query;
}

class Reader {
  constructor(index) {
    const { ideographs, alphabets, stopWords, maxQueryWords } = index.settings;
    this.maxWords = maxQueryWords;
    this.index = index;
    this.stopWords = new Set(stopWords);
    this.ideographs = new RegExp(`[${ideographs}]`, "u");
    this.unspaced = new RegExp(`[${ideographs}]+|[${alphabets}]+`, "gu");
  }

  wordsOf(text) {
    const spaced = text.replaceAll("’", "'").replace(this.unspaced, (run) => ` ${run} `);
    return spaced.split(/\s+/).map((word) => word.match(WORD)?.[0]).filter(Boolean).slice(0, this.maxWords);
  }

  isStopWord(word) {
    return this.stopWords.has(word.toLowerCase());
  }

  /** The terms of one word, and the word that it was taken for if it is misspelt. */
  async read(word) {
    const terms = await this.termsOf(word.replace(/'s$/, ""));
    if (terms.length) return { terms };
    const correction = await likely(word.toLowerCase(), this.index);
    const corrected = correction ? await this.termsOf(correction) : [];
    return corrected.length ? { terms: corrected, correction } : { terms };
  }

  async termsOf(word) {
    if (word.match(this.unspaced)) return this.termsOfRun(word);
    if (word.match(SIGNS)) {
      const terms = await Promise.all(word.split("/").map((name) => this.signedTerm(name)));
      return terms.filter(isFound);
    }
    const parts = word.replace(HUMP, " ").split(/[^\p{L}\p{N}\p{M}]+/u).filter((part) => part.length > 1);
    const [whole, ...ofParts] = await Promise.all([word, ...(parts.length > 1 ? parts : [])].map((one) => this.plainTerm(one)));
    if (!ofParts.length) return [whole].filter(isFound);
    const inARow = sideBySide(ofParts.map((part) => part.hits));
    const hasWholeParts = (id) => ofParts.every((part) => part.wholeWord.has(id));
    const wholeWord = new Set([...whole.wholeWord, ...[...inARow.keys()].filter(hasWholeParts)]);
    const term = { word: whole.word, hits: new Map([...inARow, ...whole.hits]), whole: whole.wholeWord, wholeWord };
    const loose = HYPHENATED.test(word) ? ofParts.filter((part) => !this.isStopWord(part.word)) : [];
    return [term, ...loose.map((part) => ({ ...part, isPart: true }))].filter(isFound);
  }

  async signedTerm(name) {
    return { ...(await this.plainTerm(withSignsNamed(name))), word: name.toLowerCase(), isSpelledOut: true };
  }

  /** A run without spaces is one term if the site has it. Else it may be a whole question, and gives its n-grams. */
  async termsOfRun(run) {
    const size = this.ideographs.test(run) ? 2 : 3;
    const letters = run.replace(/\p{M}/gu, "");
    const grams = Array.from({ length: Math.max(1, letters.length - size + 1) }, (_, at) => letters.slice(at, at + size));
    const lookUp = async (gram) => {
      const isThere = gram.length < size || (await this.index.has(gram));
      return spelledOut(gram, byId(isThere ? await this.index.starting(gram) : []));
    };
    const terms = await Promise.all([...new Set(grams)].slice(0, this.maxWords).map(lookUp));
    const whole = spelledOut(run, together(terms.map((term) => term.hits), () => true));
    if (isFound(whole)) return [whole];
    const known = terms.filter(isFound);
    return known.length >= Math.min(size, terms.length / 2) ? known : []; // fewer would be coincidence
  }

  /** The term for a word, with the records that have it or a longer one that starts with it. */
  async plainTerm(typed) {
    const word = indexed(typed);
    const exact = word ? await this.index.having(word) : [];
    const wholeWord = new Set(exact.map((result) => result.id));
    const results = word ? await this.index.starting(stemOf(word)) : [];
    const others = results.filter((result) => !wholeWord.has(result.id));
    const isAlone = exact.length > 0 && word.length <= SHORT;
    const startsOthers = !isAlone && (await this.isStartOfWord(stemOf(word), others));
    const hits = byId([...exact, ...results.filter((result) => startsOthers || wholeWord.has(result.id))]);
    return { word: typed.toLowerCase(), hits, wholeWord };
  }

  /** Whether these results are for longer words. Pagefind would give `rev` for `reveiw`, and `redirect` for `redis`. */
  async isStartOfWord(word, results) {
    if (!results.length) return false;
    const { content } = await results[0].data();
    const words = content.split(" ");
    if (results[0].words.some((place) => indexed(words[place] ?? "").includes(word))) return true;
    // It may still be more of a word than its stem, as `configurati` is.
    const vocabulary = await this.index.vocabulary([...word][0]);
    return vocabulary.some((known) => known !== word && known.startsWith(word));
  }
}

/** A word as Pagefind indexes it. */
export function indexed(word) {
  return word.toLowerCase().replace(/[^\p{L}\p{N}_]/gu, "");
}

/** Only English is stemmed. In most other languages, a word's end is what changes. */
function stemOf(word) {
  const isForeign = /^\p{L}+$/u.test(word) && /\P{ASCII}/u.test(word);
  return isForeign ? word.slice(0, Math.max(SHORTEST_STEM, word.length - LONGEST_ENDING)) : word;
}

function spelledOut(word, hits) {
  return { word, hits, wholeWord: new Set(hits.keys()), isSpelledOut: true };
}

function isFound(term) {
  return term.hits.size > 0;
}

function byId(results) {
  return new Map(results.map((result) => [result.id, result]));
}

/** The records in which all the parts of a name stand in one word, or in a row. */
function sideBySide(parts) {
  return together(parts, (hits, place) => hits.every((hit, step) => hit.words.includes(place) || hit.words.includes(place + step)));
}

/** The records that every lookup has, each with those places of its first hit that are `wanted`. */
function together(lookups, wanted) {
  const found = new Map();
  for (const [id, first] of lookups[0] ?? []) {
    const hits = lookups.map((lookup) => lookup.get(id));
    if (!hits.every(Boolean)) continue;
    const words = first.words.filter((place) => wanted(hits, place));
    if (words.length) found.set(id, { id, words, data: () => first.data() });
  }
  return found;
}
