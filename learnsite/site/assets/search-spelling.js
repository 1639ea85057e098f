// The word that a misspelt one stands for, by the rules of recall/search/spelling.py.
const SHORTEST = 4; // letters; a shorter word is one slip away from too many others
const LONG = 9; // from which two slips are forgiven

/** The site's nearest word, and of several the commonest. An English word is not misspelt. */
export async function likely(word, index) {
  const letters = [...word];
  if (letters.length < SHORTEST || !/^\p{L}+$/u.test(word)) return undefined;
  const [first, second] = letters;
  const [same, others] = await Promise.all([index.vocabulary(first), index.vocabulary(second)]);
  const candidates = [...same, ...others.filter((known) => known.startsWith(second + first))];
  let nearest;
  let most = letters.length >= LONG ? 2 : 1;
  for (const known of candidates) {
    if (Math.abs(known.length - word.length) > most) continue;
    const count = slips(word, known);
    if (count > most) continue;
    nearest = known;
    most = count - 1;
  }
  return nearest && !(await index.isEnglish(word)) ? nearest : undefined;
}

/** How many letters must be added, dropped, changed or swapped to make one word of the other. */
function slips(one, other) {
  const rows = [Array.from({ length: other.length + 1 }, (_, j) => j)];
  for (let i = 1; i <= one.length; i++) {
    rows[i] = [i];
    for (let j = 1; j <= other.length; j++) {
      const change = one[i - 1] === other[j - 1] ? 0 : 1;
      rows[i][j] = Math.min(rows[i - 1][j] + 1, rows[i][j - 1] + 1, rows[i - 1][j - 1] + change);
      const isSwap = i > 1 && j > 1 && one[i - 1] === other[j - 2] && one[i - 2] === other[j - 1];
      if (isSwap) rows[i][j] = Math.min(rows[i][j], rows[i - 2][j - 2] + 1);
    }
  }
  return rows[one.length][other.length];
}
