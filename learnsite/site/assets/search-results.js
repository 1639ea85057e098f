// How the answer to a search looks.
import { element } from "./dom.js";
import { withSearch } from "./search-address.js";
import { spansOf, withSpans } from "./search-spans.js";

export const LAYERS = { current: "Current truth", docs: "Other documents", history: "History" };

export function counted(number) {
  return number === 1 ? "1 result" : `${number ? number.toLocaleString("en") : "No"} results`;
}

/** The link of one result. It leads to the matching section, and carries the search along. */
export function resultLink(result, search, base) {
  const { title, section, excerpt, spans, marks, filters } = result;
  const href = withSearch(new URL(`.${result.path}`, base), { ...search, marks });
  if (section) href.hash = encodeURIComponent(section.id);
  const about = [filters.kind, result.place, filters.status].flat().filter(Boolean).join(" · ");
  const marked = (text, where) => withSpans(text, where, (words) => element("mark", {}, words));
  const heading = (text) => marked(text, marks.flatMap((word) => spansOf(text, word)));
  const parts = [element("strong", {}, ...heading(title)), " "];
  if (section?.text) parts.push(element("span", { class: "ls-search__section" }, ...heading(section.text)), " ");
  if (result.repository) parts.push(element("span", { class: "ls-search__repository" }, result.repository), " ");
  if (filters.layer?.[0] === "history") parts.push(element("span", { class: "ls-search__past" }, LAYERS.history), " ");
  return element("a", result.isNamed ? { href, "data-named": "" } : { href }, ...parts, element("small", {}, about), element("p", {}, ...marked(excerpt, spans)));
}

/** The count for a path. If the file is itself a note, that is among the results. */
export function countedForFile({ links, isAmbiguous }, results, total) {
  if (!links.length && results.some((result) => "named" in result.dataset)) return counted(total);
  if (isAmbiguous) return "Several files end that way: type more of the path";
  return `${links.length || "No"} ${links.length === 1 ? "note" : "notes"} on this file`;
}

/** The note that a path names, what is known of that file, and then the other results for the path's words. */
export function withFile({ links, rules }, results) {
  const place = (link) => link.pathname + link.hash;
  const isShown = (result) => links.some((link) => place(link) === place(result) || (!link.hash && link.pathname === result.pathname));
  const named = results.filter((result) => "named" in result.dataset && !isShown(result));
  const others = results.filter((result) => !named.includes(result) && !isShown(result));
  const heading = (links.length || rules.length) && others.length ? [element("h2", {}, "Other pages with these words")] : [];
  return [...named, ...links, ...rules, ...heading, ...others];
}

/** What a reader must know to trust the results, or to get any. */
export function remarks({ query, total, filteredOut }, clearFilters) {
  const said = [];
  if (query.isCorrected && (total || filteredOut)) said.push("Corrected to ", element("b", {}, query.text), ". ");
  if (query.unknown.length && total) said.push(`No page has ${query.unknown.map((word) => `“${word}”`).join(", ")}. `);
  if (filteredOut && !total) {
    const button = element("button", { type: "button" }, "Clear the filters");
    button.addEventListener("click", clearFilters);
    said.push(`The filters hide ${counted(filteredOut)}. `, button);
  }
  return said;
}
