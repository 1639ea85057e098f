// A table that is wider than the page scrolls, and not every browser lets the keyboard reach it.

const observer = new ResizeObserver((changes) => {
  for (const { target: table } of changes) {
    if (table.scrollWidth > table.clientWidth) table.tabIndex = 0;
    else table.removeAttribute("tabindex");
  }
});

/** Puts each table of this page in the tab order, for as long as it is too wide to fit. */
export function makeWideTablesFocusable() {
  observer.disconnect();
  for (const table of document.querySelectorAll(".ls-note table")) observer.observe(table);
}
