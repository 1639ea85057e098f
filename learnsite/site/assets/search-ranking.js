// The order of results: what the query names, then what has it as a phrase, then the best matches.
import { exactForm, indexed } from "./search-query.js";
import { spansOf } from "./search-spans.js";

// What a match counts in each layer. For a single word no match is far better, so the layer decides.
const LAYER_WEIGHTS = { current: 1, docs: 0.9, history: 0.7 };
const PAIR_WEIGHT = 1; // of two words that stand side by side, as they do in the query
const SHORT_PHRASE = 4; // words; in a longer one, the stop words tell little and cost much to fetch
const READ_AT_ONCE = 8;
const MOST_READ = 32; // records, to see whether they have the phrase as it was typed

/** Every record that matches, the best first. Each has `id`, `data()`, and its `hits` by term. */
export async function ranked(query, index) {
  for (const term of query.terms) term.rarity = rarity(term.hits.size, index.settings.records);
  const named = await namedBy(query, index);
  const results = gathered(query, named);
  for (const result of results) {
    const weight = LAYER_WEIGHTS[index.layerOf(result.id)];
    result.isNamed = named.has(result.id);
    result.hasPhrase = query.words.length === 1 && Boolean(query.terms[0].whole?.has(result.id));
    result.precedence = query.terms.length === 1 ? weight : 0;
    result.score = score(result, query) * weight;
  }
  results.sort(byMerit);
  await findPhrase(results, query, index);
  return results.sort(byMerit);
}

function byMerit(one, other) {
  const merits = ["isNamed", "hasPhrase", "precedence", "score"];
  return merits.map((merit) => other[merit] - one[merit]).find(Boolean) ?? 0;
}

function rarity(count, total) {
  return Math.log(1 + (total - count + 0.5) / (count + 0.5));
}

/** The records whose whole title or id the query is. */
async function namedBy(query, index) {
  const { exactLength, exactEnding } = index.settings;
  const name = [...exactForm(query.text)].slice(0, exactLength).join("");
  const results = name && query.terms.length ? await index.having(name + exactEnding) : [];
  return new Map(results.map((result) => [result.id, result]));
}

function gathered(query, named) {
  const results = new Map();
  const resultOf = (hit) => {
    if (!results.has(hit.id)) results.set(hit.id, { id: hit.id, data: () => hit.data(), hits: new Map() });
    return results.get(hit.id);
  };
  for (const term of query.terms) {
    for (const hit of term.hits.values()) resultOf(hit).hits.set(term, hit);
  }
  for (const hit of named.values()) resultOf(hit);
  return [...results.values()];
}

function score({ hits }, query) {
  const words = sum([...hits.values()].map((hit) => hit.score));
  if (query.terms.length === 1) return words;
  return (words + PAIR_WEIGHT * pairs(placed(hits))) * Math.sqrt(hits.size / query.terms.length);
}

/** Each term with its hit, less those whose places tell nothing. */
function placed(hits) {
  return [...hits].filter(([term]) => !term.isSpelledOut);
}

function sum(numbers) {
  return numbers.reduce((total, number) => total + number, 0);
}

/** The rarity of each two terms that follow each other as they do in the query. */
function pairs(hits) {
  const following = hits.slice(1).filter((next, number) => follows(hits[number], next));
  return sum(following.map(([term]) => term.rarity));
}

function follows([term, hit], [nextTerm, nextHit]) {
  const gap = nextTerm.position - term.position;
  const places = new Set(nextHit.words);
  // The parts of a compound word have one place.
  return hit.words.some((place) => places.has(place + gap) || (gap === 1 && places.has(place)));
}

/** Mark the results that have the query as it was typed. The index knows only stems. */
async function findPhrase(results, query, index) {
  const candidates = await mayHavePhrase(results, query, index);
  for (let start = 0; start < Math.min(candidates.length, MOST_READ); start += READ_AT_ONCE) {
    const some = candidates.slice(start, start + READ_AT_ONCE);
    await Promise.all(
      some.map(async (result) => {
        const { content } = await result.data();
        result.hasPhrase ||= spansOf(content, query.text).length > 0;
      }),
    );
    if (some.some((result) => result.hasPhrase)) return;
  }
}

async function mayHavePhrase(results, query, index) {
  const isSeveral = query.words.length > 1 || query.terms.some((term) => term.isSpelledOut || term.whole);
  if (!isSeveral || query.unknown.length) return [];
  const inOrder = results.filter(({ hits }) => {
    const inText = placed(hits);
    return hits.size === query.terms.length && inText.slice(1).every((next, number) => follows(inText[number], next));
  });
  if (!query.hasStopWords || query.words.length > SHORT_PHRASE || inOrder.length <= READ_AT_ONCE) return inOrder;
  const withStopWords = new Set((await index.having(query.words.map(indexed).join(" "))).map((hit) => hit.id));
  return inOrder.filter((result) => withStopWords.has(result.id));
}
