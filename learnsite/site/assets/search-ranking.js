// The order of results, as in recall/search/ranking.py.
import { indexed, soughtNames } from "./search-query.js";
import { scored } from "./search-scores.js";
import { spansOf } from "./search-spans.js";

const SHORT_PHRASE = 4; // words; in a longer one, the stop words tell little and cost much to fetch
const READ_AT_ONCE = 8;
const MOST_READ = 32; // records, to see whether they have the phrase as it was typed

/** Every record that matches, the best first. Each has `id`, `data()`, and its `hits` by term. */
export async function ranked(query, index) {
  const { weights } = index.settings;
  const scores = scored(query.terms, index.sizes, weights);
  const named = await namedBy(query, index);
  const results = gathered(query);
  const isOneWord = query.terms.length + query.unknown.length === 1;
  for (const result of results) {
    const { score, hits } = scores.get(result.id);
    const weight = weights.tiers[index.tiers.get(result.id)];
    const inTitle = hits.filter((hit) => hit.isInTitle && hit.isWholeWord);
    result.names = named.filter((ids) => ids.has(result.id)).length;
    result.isNamed = result.names > 0;
    result.hasPhrase = query.words.length === 1 && Boolean(query.terms[0].whole?.has(result.id));
    result.isTitled = inTitle.length === query.terms.length && !query.unknown.length;
    // For one word, no mention is far better than another, so the tier decides.
    result.precedence = isOneWord ? weight : 0;
    result.score = score * weight * (index.copies.has(result.id) ? weights.copy : 1);
  }
  results.sort(byMerit);
  await findPhrase(results, query, index);
  return results.sort(byMerit);
}

function byMerit(one, other) {
  const merits = ["names", "hasPhrase", "isTitled", "precedence", "score"];
  return merits.map((merit) => other[merit] - one[merit]).find(Boolean) ?? 0;
}

/** For each name that the query may be, the ids of the records that have it. A whole path is two names. */
async function namedBy(query, index) {
  const { exactLength, exactEnding } = index.settings;
  const idsOf = async (name) => {
    const results = await index.having([...name].slice(-exactLength).join("") + exactEnding);
    return new Set(results.map((result) => result.id));
  };
  return Promise.all(query.terms.length ? soughtNames(query.text).map(idsOf) : []);
}

function gathered(query) {
  const results = new Map();
  for (const term of query.terms) {
    for (const hit of term.hits.values()) {
      if (!results.has(hit.id)) results.set(hit.id, { id: hit.id, data: () => hit.data(), hits: new Map() });
      results.get(hit.id).hits.set(term, hit);
    }
  }
  return [...results.values()];
}

/** Each term with its hit, less the parts of words and those whose places tell nothing. */
function placed(hits) {
  return [...hits].filter(([term]) => !term.isSpelledOut && !term.isPart);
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
        result.hasPhrase ||= spansOf(content.split(index.settings.hiddenMark)[0], query.text).length > 0;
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
