// Where the reader was in the results, so that Back returns to the list as it was.
// The history's own state will not do: Material's instant navigation overwrites it.
const KEY = "learnsite.search";
const MOST_KEPT = 20;

/**
 * @typedef {object} Position
 * @property {number} shown How many results the list had.
 * @property {number} scrollTop
 * @property {string} chosen The address of the result that was opened.
 */

/**
 * @param {object} search Its text and filters.
 * @param {Position} position
 */
export function keepPosition(search, position) {
  const kept = [[JSON.stringify(search), position], ...positions()].slice(0, MOST_KEPT);
  try {
    sessionStorage.setItem(KEY, JSON.stringify(kept));
  } catch {
    // The browser allows no storage, so the list will start at its top.
  }
}

/**
 * @param {object} search
 * @returns {Position | undefined}
 */
export function positionIn(search) {
  return positions().find(([one]) => one === JSON.stringify(search))?.[1];
}

/** @returns {[search: string, position: Position][]} The latest comes first. */
function positions() {
  try {
    return JSON.parse(sessionStorage.getItem(KEY) ?? "[]");
  } catch {
    return [];
  }
}
