// A <picture> chooses by the system's colour scheme. This makes it follow the site's own switch.

/** Follows the switch, and returns the function that does so on a new page. */
export function followScheme() {
  const choose = () => {
    const scheme = document.body.dataset.mdColorScheme;
    if (!scheme) return;
    for (const source of document.querySelectorAll(".ls-note source[media]")) {
      source.dataset.scheme ??= source.media.match(/^\s*\(\s*prefers-color-scheme:\s*(\w+)\s*\)\s*$/)?.[1] ?? "";
      if (!source.dataset.scheme) continue;
      const isWanted = (source.dataset.scheme === "dark") === (scheme === "slate");
      source.media = isWanted ? "all" : "not all";
    }
  };
  new MutationObserver(choose).observe(document.body, { attributeFilter: ["data-md-color-scheme"] });
  return choose;
}
