// How well each record's words match a query, as in recall/search/scores.py.
// text/search_weights.py describes the parts of a score.

/**
 * @typedef {object} Found What Pagefind has of a word in one record.
 * @property {string} id
 * @property {number[]} words The word's places in the record.
 * @property {() => Promise<{content: string}>} data
 *
 * @typedef {object} Term
 * @property {number} position Among the words of the query.
 * @property {Map<string, Found>} hits By the id of each record.
 * @property {Set<string>} wholeWord The records that have more than a longer word that starts with it.
 * @property {Set<string>} [whole] The records in which a name with parts stands as one word.
 * @property {boolean} [isPart] Of a hyphenated word.
 * @property {boolean} [isSpelledOut] It is indexed apart from the text.
 * @property {number} [rarity]
 *
 * @typedef {{places: number[], isInTitle: boolean, isWholeWord: boolean, worth: number}} Hit
 * @typedef {{score: number, size: number, hits: Hit[]}} Scored
 * @typedef {Record<string, number> & {tiers: number[]}} Weights
 */

/**
 * Return the score and the hits of each record that has any of the terms. Each term gets its rarity.
 * @param {Term[]} terms
 * @param {Map<string, number>} sizes How many words each record's text has. Its title follows again.
 * @param {Weights} weights
 */
export function scored(terms, sizes, weights) {
  const allSizes = [...sizes.values()];
  const averageSize = sum(allSizes) / allSizes.length;
  const allPassages = sum(allSizes.map((size) => Math.floor(size / weights.passage) + 1));
  /** @type {Map<string, Scored>} */
  const records = new Map();
  for (const term of terms) {
    const hits = hitsOf(term, sizes);
    const passages = sum([...hits.values()].map((hit) => passagesWith(hit, weights)));
    const weight = term.isPart ? weights.part : 1;
    term.rarity = weight * Math.log((allPassages + 1) / (passages + 0.5));
    for (const [id, hit] of hits) {
      hit.worth = term.rarity * (hit.isWholeWord ? 1 : weights.prefix);
      const record = records.get(id) ?? { score: 0, size: sizes.get(id) ?? 0, hits: [] };
      record.hits.push(hit);
      record.score += byCount(hit, record.size / averageSize, weights);
      records.set(id, record);
    }
  }
  const best = [...records.values()].sort((one, other) => other.score - one.score);
  for (const record of best.slice(0, weights.measured)) {
    record.score += weights.closeness * closeness(record.hits, weights);
  }
  return records;
}

/**
 * @param {Term} term
 * @param {Map<string, number>} sizes
 * @returns {Map<string, Hit>}
 */
function hitsOf(term, sizes) {
  const hits = new Map();
  for (const [id, { words }] of term.hits) {
    const size = sizes.get(id) ?? 0;
    const places = [...new Set(words)].filter((place) => place < size).sort((a, b) => a - b);
    const isInTitle = words.some((place) => place > size);
    hits.set(id, { places, isInTitle, isWholeWord: term.wholeWord.has(id), worth: 0 });
  }
  return hits;
}

/**
 * @param {Hit} hit
 * @param {Weights} weights
 */
function passagesWith(hit, weights) {
  return new Set(hit.places.map((place) => Math.floor(place / weights.passage))).size;
}

/**
 * Return what a term adds to a record's score by how often it occurs, and how prominently.
 * @param {Hit} hit
 * @param {number} relativeSize
 * @param {Weights} weights
 */
function byCount(hit, relativeSize, weights) {
  const length = 1 - weights.length + weights.length * relativeSize;
  const count = hit.places.length;
  const often = (count * (weights.saturation + 1)) / (count + weights.saturation * length);
  const isEarly = !count || hit.places[0] < weights.passage;
  const prominence = (hit.isInTitle ? weights.title : 0) + (isEarly ? weights.opening : 0);
  return hit.worth * (often + prominence);
}

/**
 * Return the worth of the terms around the best place, each reduced by its distance.
 * @param {Hit[]} hits
 * @param {Weights} weights
 */
function closeness(hits, weights) {
  const rarestFirst = [...hits].sort((one, other) => other.worth - one.worth);
  const tried = rarestFirst.flatMap((hit) => hit.places).slice(0, weights.tried_places);
  /** @param {number} place */
  const worthAt = (place) => sum(hits.map((hit) => hit.worth * nearness(place, hit, weights)));
  return Math.max(0, ...tried.map(worthAt));
}

/**
 * Return 1 if a term is at this place, down to 0 if it is out of reach.
 * @param {number} place
 * @param {Hit} hit
 * @param {Weights} weights
 */
function nearness(place, hit, { reach }) {
  const distance = hit.places.reduce((least, at) => Math.min(least, Math.abs(at - place)), reach);
  return 1 - distance / reach;
}

/** @param {number[]} numbers */
function sum(numbers) {
  return numbers.reduce((total, number) => total + number, 0);
}
