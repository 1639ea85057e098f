import { enhanceLists } from "./lists.js";
import { addSearch } from "./search.js";

addSearch(new URL("../../", import.meta.url));

// With Material's instant navigation, a new page arrives without a new load.
if (window.document$) window.document$.subscribe(enhanceLists);
else enhanceLists();

document.addEventListener("click", async ({ target }) => {
  if (!target.matches?.(".ls-command [data-copy]")) return;
  const code = target.previousElementSibling;
  getSelection().selectAllChildren(code); // where there is no clipboard API, it is ready for Ctrl+C
  await navigator.clipboard?.writeText(code.textContent);
  target.textContent = navigator.clipboard ? "Copied" : "Selected";
});
