import { addMenuClosing } from "./hub.js";
import { enhanceLists } from "./lists.js";
import { followScheme } from "./pictures.js";
import { addPreviews } from "./previews.js";
import { addSearch } from "./search.js";
import { makeWideTablesFocusable } from "./tables.js";
import { markTargets } from "./target.js";
import { showTree } from "./tree.js";

const base = new URL("../../", import.meta.url);

const followSearch = addSearch(base);
addPreviews(base);
addMenuClosing();
const markTarget = markTargets();
const choosePictures = followScheme();

function enhance() {
  enhanceLists();
  showTree(base);
  markTarget();
  choosePictures();
  makeWideTablesFocusable();
  followSearch();
}

// With Material's instant navigation, a new page arrives without a new load.
if (window.document$) window.document$.subscribe(enhance);
else enhance();

document.addEventListener("click", async ({ target }) => {
  if (!target.matches?.(".ls-command [data-copy]")) return;
  const code = target.previousElementSibling;
  getSelection().selectAllChildren(code); // where there is no clipboard API, it is ready for Ctrl+C
  await navigator.clipboard?.writeText(code.textContent);
  target.textContent = navigator.clipboard ? "Copied" : "Selected";
});
