import { enhanceLists } from "./lists.js";
import { addSearch } from "./search.js";

addSearch(new URL("../../", import.meta.url));

// With Material's instant navigation, a new page arrives without a new load.
if (window.document$) window.document$.subscribe(enhanceLists);
else enhanceLists();
