// Marks what the address points to. Instant navigation changes the address without changing `:target`.
import { targetOf } from "./dom.js";

/** Keeps the mark up to date, and returns the function that places it on a new page. */
export function markTargets() {
  const mark = (url = location) => {
    document.querySelector(".ls-target")?.classList.remove("ls-target");
    targetOf(url)?.classList.add("ls-target");
  };
  addEventListener("hashchange", () => mark());
  addEventListener("popstate", () => mark());
  document.addEventListener("click", ({ target }) => {
    const link = target.closest?.("a[href]");
    if (link?.hash && link.pathname === location.pathname) mark(link);
  });
  return () => mark();
}
