// The passage of a result that best matches: its section, its excerpt, and the words to mark.
import { spansOf } from "./search-spans.js";

const LENGTH = 150; // characters of an excerpt
const LEAD = 50; // of them before its first match
const LEAST_PROSE = 25; // characters; a shorter section is likely a mere date or status
const MOST_MARKS = 12;
const LEAST_ROOT = 4; // letters; so much of a word is the same in its other forms
const PARTS = /\p{Lu}+(?!\p{Ll})|\p{Lu}?[\p{Ll}\p{Lo}\p{M}]+|\p{N}+/gu;
const WORD = /[\p{L}\p{N}](.*[\p{L}\p{N}\p{M}])?/u;

/** The `section`, `excerpt`, `spans` and `marks` of a result; or nothing, if its match is no longer published. */
export function passageOf(result, data, query, hiddenMark) {
  const record = new Record(data, hiddenMark);
  const places = [...result.hits.values()].flatMap((hit) => hit.words);
  if (!data.content || (places.length && !places.some((place) => record.words[place]))) return undefined;

  const matches = [...result.hits].flatMap(([term, hit]) => record.matches(term, hit));
  matches.sort((one, other) => one.start - other.start);
  const inTitle = new Set(matches.filter(({ start }) => start < record.bodyStart).map(({ term }) => term));
  const isAboutIt = result.isNamed || inTitle.size === result.hits.size;
  const inBody = matches.filter(({ start }) => start >= record.bodyStart);
  const phrase = result.hasPhrase && !result.isNamed ? spansOf(record.text, query.text) : [];
  const match = phrase[0] ?? (isAboutIt ? undefined : densest(inBody, record));
  const best = match?.start >= record.bodyStart ? match : undefined; // the result shows its title anyway

  const section = best && record.sectionAt(best.start);
  const { excerpt, offset } = best ? record.excerpt(best.start, section) : record.opening();
  const spans = inBody
    .map(({ start, end }) => ({ start: start - offset, end: end - offset }))
    .filter(({ start, end }) => start >= 0 && end <= excerpt.length);
  const nearestFirst = [...matches].sort((one, other) => Math.abs(one.start - offset) - Math.abs(other.start - offset));
  const marks = new Set(nearestFirst.map(({ start, end }) => record.text.slice(start, end).toLowerCase()));
  return { section: section?.element === "h3" ? section : undefined, excerpt, spans, marks: [...marks].slice(0, MOST_MARKS) };
}

/** The first match of the excerpt that shows the rarest terms. Of equals, the one in the richest section. */
function densest(matches, record) {
  const worth = (some) => [...new Set(some.map(({ term }) => term))].reduce((sum, term) => sum + term.rarity, 0);
  const sections = new Map();
  for (const match of matches) {
    match.section = record.sectionAt(match.start);
    if (!sections.has(match.section)) sections.set(match.section, []);
    sections.get(match.section).push(match);
  }
  let best = { merit: 0 };
  for (const [section, some] of sections) {
    const ofSection = worth(some);
    let last = 0;
    for (const [first, match] of some.entries()) {
      while (last < some.length && some[last].start < match.start + LENGTH - LEAD) last++;
      const isHeading = section && match.start < section.bodyStart;
      const merit = worth(some.slice(first, last)) + ofSection + (isHeading ? match.term.rarity / 2 : 0);
      if (merit > best.merit) best = { merit, match };
    }
  }
  return best.match;
}

/** A record's text. The index knows a word by its place among the words, and here that becomes an offset. */
class Record {
  constructor(data, hiddenMark) {
    this.words = data.content.split(" ");
    this.text = data.content.split(hiddenMark)[0].trimEnd();
    let offset = 0;
    this.starts = this.words.map((word) => (offset += word.length + 1) - word.length - 1);
    this.bodyStart = this.after(0, data.meta.title ?? "");
    this.sections = data.anchors.map((anchor) => ({
      ...anchor,
      start: this.starts[anchor.location],
      bodyStart: this.after(anchor.location, anchor.element === "h3" ? anchor.text : ""),
    }));
  }

  /** The offset after a heading that starts at this place. */
  after(place, heading) {
    return this.starts[place + heading.split(" ").filter(Boolean).length] ?? this.text.length;
  }

  sectionAt(offset) {
    return this.sections.findLast((section) => section.start <= offset);
  }

  /** The `start` and `end` of each place at which the text has a term. */
  matches(term, hit) {
    const typed = spansOf(this.text, term.word);
    // For a very short word, the index also gives each longer one that starts with it.
    const isPlainWord = term.word.length >= LEAST_ROOT && /^\p{L}+$/u.test(term.word);
    const hasForms = !term.isSpelledOut && (isPlainWord || !typed.length);
    const forms = hasForms ? hit.words.map((place) => this.formAt(place, term.word)) : [];
    const starts = new Set(typed.map(({ start }) => start));
    const otherForms = forms.filter((span) => span && span.start < this.text.length && !starts.has(span.start));
    return [...typed, ...otherForms].map((span) => ({ ...span, term }));
  }

  /** The span of the word at a place; or of that part of it which is a form of the word sought. */
  formAt(place, sought) {
    const word = this.words[place] ?? "";
    const root = sought.slice(0, LEAST_ROOT);
    const part = [...word.matchAll(PARTS)].find(([text]) => text.toLowerCase().startsWith(root));
    const found = part ?? word.match(WORD);
    if (!found) return undefined;
    const start = this.starts[place] + found.index;
    return { start, end: start + found[0].length };
  }

  /** The first prose after the properties, or else the first text. It may stand under a heading. */
  opening() {
    const lengthOf = (place) => (this.sections[place + 1]?.start ?? this.text.length) - this.sections[place].bodyStart;
    const firstWith = (least) => this.sections.find((_, place) => lengthOf(place) >= least);
    const section = firstWith(LEAST_PROSE) ?? firstWith(1) ?? this.sections.at(-1);
    const start = section?.bodyStart ?? this.bodyStart;
    return this.excerpt(start, this.sectionAt(start));
  }

  /** The text around an offset, from the start of its sentence if that is near, to the end of a word. */
  excerpt(match, section) {
    const earliest = section?.bodyStart ?? this.bodyStart;
    const from = Math.max(match, earliest);
    const lead = this.text.slice(Math.max(earliest, from - LEAD), from);
    const sentence = [...lead.matchAll(/[.!?] |[。！？]/g)].at(-1);
    const isCut = !sentence && from - lead.length > earliest;
    let start = from - lead.length;
    if (sentence) start += sentence.index + sentence[0].length;
    else if (isCut) start += lead.indexOf(" ") + 1;

    const latest = this.sections.find((next) => next.start > from)?.start ?? this.text.length;
    let end = Math.min(start + LENGTH, latest);
    const space = this.text.lastIndexOf(" ", end);
    if (end < latest && space > from) end = space;
    const dots = isCut ? "…" : "";
    const text = this.text.slice(start, end).trimEnd();
    const excerpt = dots + (end < latest ? `${text.replace(/[ .,;:—-]+$/, "")}…` : text);
    return { excerpt, offset: start - dots.length };
  }
}
