// A search as part of the page's address, so that it can be shared and Back returns to it.
// With `q` alone, the results are open. A result's own address adds `q-mark`, the words to mark there.
export const FILTERS = ["repository", "layer", "kind", "status"];

const nameOf = (filter) => `q-${filter}`; // a list on the page has filters of the same names

/** The `text`, `filters` and `marks` in an address. `marks` is absent unless it is a result's. */
export function searchIn(url) {
  const parameters = new URLSearchParams(url.search);
  const chosen = FILTERS.map((filter) => [filter, parameters.get(nameOf(filter))]).filter(([, value]) => value);
  const marks = parameters.get(nameOf("mark"))?.split(" ").filter(Boolean);
  return { text: parameters.get("q") ?? "", filters: Object.fromEntries(chosen), marks };
}

/** The address with this search in place of any other. */
export function withSearch(address, { text = "", filters = {}, marks } = {}) {
  const url = new URL(address);
  for (const name of ["q", ...[...FILTERS, "mark"].map(nameOf)]) url.searchParams.delete(name);
  if (!text) return url;
  url.searchParams.set("q", text);
  for (const [filter, value] of Object.entries(filters)) url.searchParams.set(nameOf(filter), value);
  if (marks) url.searchParams.set(nameOf("mark"), marks.join(" "));
  return url;
}

/** Put a search into the address bar, or with none take it out. It makes no step for Back. */
export function remember(search) {
  const url = withSearch(location, search);
  const hasChanged = JSON.stringify(searchIn(url)) !== JSON.stringify(searchIn(location));
  if (hasChanged) history.replaceState(history.state, "", url);
}
