// From what was typed to its terms, each with the records that have it. Words are as in text/search_terms.py.
import { likely } from "./search-spelling.js";

const MOST_TERMS = 16; // each fetches a part of the index
const SHORT = 3; // letters; up to this, a word that exists is not also taken for the start of others
const WORD = /[\p{L}\p{N}](.*[\p{L}\p{N}\p{M}])?(\+\+|#)?/u; // less the signs around it
const SIGNS = /(?<=[a-z])\+\+(?![a-z+#])|(?<=\b[a-z])#(?![a-z+#])/gi;
const SIGN_NAMES = { "++": "plusplus", "#": "sharp" };
const HUMP = /(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})/g;
const HYPHENATED = /^\p{L}+((-\p{L}+)+|\/\p{L}+)$/u;

/** A title, an id or a query, so that case, accents, spaces and signs do not count. */
export function exactForm(name) {
  return withSignsNamed(name).toLowerCase().normalize("NFKD").replace(/[^\p{L}\p{N}]/gu, "");
}

function withSignsNamed(text) {
  return text.replace(SIGNS, (signs) => SIGN_NAMES[signs]);
}

/**
 * The query's `text` with its typos corrected, its `words`, its `terms`, and the words that are `unknown`.
 *
 * A term has its `word`, its `position` among the words, and its `hits`, by the id of each record.
 * One that has parts also has those hits in which it stands `whole`.
 * One that `isSpelledOut` is indexed apart from the text, so the places of its hits tell nothing.
 */
export async function understand(typed, index) {
  const reader = new Reader(index);
  const query = { text: typed.normalize("NFKC"), isCorrected: false, terms: [], unknown: [] };
  query.words = reader.wordsOf(query.text);
  const every = [...query.words.entries()];
  const telling = every.filter(([, word]) => !reader.isStopWord(word));
  const sought = (telling.length ? telling : every).slice(0, MOST_TERMS);
  query.hasStopWords = telling.length > 0 && telling.length < every.length;

  const readings = await Promise.all(sought.map(([, word]) => reader.read(word)));
  for (const [number, [position, word]] of sought.entries()) {
    const { terms, correction } = readings[number];
    if (!terms.length) query.unknown.push(word);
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
    const { ideographs, alphabets, stopWords } = index.settings;
    this.index = index;
    this.stopWords = new Set(stopWords);
    this.ideographs = new RegExp(`[${ideographs}]`, "u");
    this.unspaced = new RegExp(`[${ideographs}]+|[${alphabets}]+`, "gu");
  }

  wordsOf(text) {
    const spaced = text.replaceAll("’", "'").replace(this.unspaced, (run) => ` ${run} `);
    return spaced.split(/\s+/).map((word) => word.match(WORD)?.[0]).filter(Boolean);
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
    const [whole, ...ofParts] = await Promise.all([word, ...(parts.length > 1 ? parts : [])].map((one) => this.hits(one)));
    const term = { word: word.toLowerCase(), hits: new Map([...sideBySide(ofParts), ...whole]) };
    if (ofParts.length) term.whole = whole;
    if (isFound(term) || !HYPHENATED.test(word)) return [term].filter(isFound);
    const loose = ofParts.map((hits, number) => ({ word: parts[number].toLowerCase(), hits }));
    return loose.filter((part) => isFound(part) && !this.isStopWord(part.word));
  }

  async signedTerm(name) {
    return { word: name.toLowerCase(), hits: await this.hits(withSignsNamed(name)), isSpelledOut: true };
  }

  /** A run without spaces is one term if the site has it, and else it may be a whole question. */
  async termsOfRun(run) {
    const whole = await this.unspacedTerm(run);
    if (isFound(whole) || !Intl.Segmenter) return [whole].filter(isFound);
    const segments = [...new Intl.Segmenter(undefined, { granularity: "word" }).segment(run)];
    const words = segments.map(({ segment }) => segment).filter((word) => word.length > 1 && word !== run);
    const terms = await Promise.all(words.slice(0, MOST_TERMS).map((word) => this.unspacedTerm(word)));
    return terms.filter(isFound);
  }

  async unspacedTerm(run) {
    const size = this.ideographs.test(run) ? 2 : 3;
    const letters = run.replace(/\p{M}/gu, "");
    const grams = Array.from({ length: Math.max(1, letters.length - size + 1) }, (_, at) => letters.slice(at, at + size));
    const lookUp = async (gram) => {
      const isThere = gram.length < size || (await this.index.has(gram));
      return byId(isThere ? await this.index.starting(gram) : []);
    };
    const found = await Promise.all(grams.slice(0, MOST_TERMS).map(lookUp));
    return { word: run, hits: together(found, () => true), isSpelledOut: true };
  }

  /** The records that have a word, or a longer one that starts with it. */
  async hits(typed) {
    const word = indexed(typed);
    if (!word) return new Map();
    const [results, exists] = await Promise.all([this.index.starting(word), this.index.has(word)]);
    if (exists && word.length <= SHORT) {
      const exact = byId(await this.index.having(word));
      return byId(results.filter((result) => exact.has(result.id)));
    }
    return byId(exists || (await this.isStartOfWord(word, results)) ? results : []);
  }

  /** Whether these results are for longer words. Pagefind would give `rev` for `reveiw`. */
  async isStartOfWord(word, results) {
    if (!results.length) return false;
    const { content } = await results[0].data();
    const words = content.split(" ");
    if (results[0].words.some((place) => indexed(words[place] ?? "").includes(word))) return true;
    // It may still be more of a word than its stem, as `configurati` is.
    const vocabulary = await this.index.vocabulary([...word][0]);
    return vocabulary.some((known) => known.startsWith(word));
  }
}

/** A word as Pagefind indexes it. */
export function indexed(word) {
  return word.toLowerCase().replace(/[^\p{L}\p{N}_]/gu, "");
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
    const score = hits.reduce((sum, hit) => sum + hit.score, 0) / Math.sqrt(hits.length);
    if (words.length) found.set(id, { id, score, words, data: () => first.data() });
  }
  return found;
}
