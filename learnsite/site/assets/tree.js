// The section's tree in the sidebar. It is loaded as data, so that no page grows with its section.
import { element, load, memory } from "./dom.js";

const STEP = 150; // the rows of one folder that are drawn at a time

export async function showTree(base) {
  const page = document.querySelector(".ls-page[data-tree]:not([data-tree-ready])");
  const sidebar = document.querySelector(".md-sidebar--primary");
  if (!page || !sidebar) return;
  page.dataset.treeReady = "";
  const section = new URL(page.dataset.section, location).pathname;
  const address = new URL(`assets/learnsite/trees/${page.dataset.tree}.json`, base);
  const data = await load(address, "json").catch(() => null); // without it, the page's own siblings stay
  if (!data || !page.isConnected) return;

  const tree = new Tree(data, base, `tree:${address.pathname}`);
  const item = element("li", { class: "ls-tree-item" }, tree.root);
  const own = [...sidebar.querySelectorAll("a.md-nav__link")].find((link) => link.pathname === section && !link.hash);
  if (own) openSection(own);
  (own?.closest("ul") ?? sidebar.querySelector("ul"))?.append(item);
  page.querySelector(".ls-siblings")?.toggleAttribute("hidden", item.isConnected);
  if (item.isConnected) tree.keepScroll(scrollerOf(item));
}

/** Marks a section as the theme would. In an export, no plugin tells it where a note belongs. */
function openSection(link) {
  const items = [...link.closest(".md-nav--primary").querySelectorAll(".md-nav__item")].filter((item) => item.contains(link));
  if (items[0].matches(".md-nav__item--active")) return;
  for (const item of items) {
    item.classList.add("md-nav__item--active");
    const toggle = item.querySelector(":scope > .md-nav__toggle");
    if (toggle) toggle.checked = true;
  }
  if (!link.closest(".md-nav--lifted")) return; // the site has no tabs
  items[0].classList.toggle("md-nav__item--section", items.length > 1);
  const place = [...items[0].parentElement.children].indexOf(items[0]);
  document.querySelectorAll(".md-tabs__item")[place]?.classList.add("md-tabs__item--active");
}

/** On a phone each level of Material's navigation scrolls by itself; else the whole sidebar does. */
function scrollerOf(item) {
  const list = item.parentElement;
  return getComputedStyle(list).overflowY === "auto" ? list : item.closest(".md-sidebar__scrollwrap");
}

function withoutIndex(path) {
  return path.replace(/index\.html$/, "");
}

class Tree {
  constructor(data, base, key) {
    this.base = base;
    this.key = key;
    const kept = memory.get(key) ?? {};
    this.open = new Set(kept.open);
    this.scroll = kept.scroll ?? 0;
    this.here = withoutIndex(location.pathname);

    const top = this.node(data, "");
    this.root = element("nav", { class: "ls-tree", "aria-label": `Pages of ${top.label}` }, element("strong", {}, top.label), this.list(top));
    this.remember();
  }

  /** A node of the data, which knows whether the current page is it or lies below it. */
  node([label, url, ...below], above) {
    const id = url || `${above}/${label}`;
    const children = below.map((child) => this.node(child, id));
    const href = url && new URL(url, this.base);
    const isCurrent = Boolean(url) && withoutIndex(href.pathname) === this.here;
    const holdsCurrent = isCurrent || children.some((child) => child.holdsCurrent);
    if (holdsCurrent && children.length) this.open.add(id);
    const size = children.reduce((sum, child) => sum + (child.href ? 1 : child.size), 0);
    return { id, label, href, children, isCurrent, holdsCurrent, size };
  }

  /** A long list starts with the rows around the current page, and grows at either end. */
  list({ children }) {
    const current = children.findIndex((child) => child.holdsCurrent);
    const start = Math.floor(Math.max(0, current) / STEP) * STEP;
    const list = element("ul", {}, ...children.slice(start, start + STEP).map((child) => this.item(child)));
    if (start > 0) list.prepend(this.more(children.slice(0, start), "above"));
    if (start + STEP < children.length) list.append(this.more(children.slice(start + STEP), "below"));
    return list;
  }

  more(nodes, side) {
    const button = element("button", { type: "button", class: "ls-tree__more" }, `${nodes.length} more`);
    const item = element("li", {}, button);
    button.addEventListener("click", () => {
      const isAbove = side === "above";
      const rows = (isAbove ? nodes.slice(-STEP) : nodes.slice(0, STEP)).map((node) => this.item(node));
      const rest = isAbove ? nodes.slice(0, -STEP) : nodes.slice(STEP);
      const further = rest.length ? [this.more(rest, side)] : [];
      item.replaceWith(...(isAbove ? [...further, ...rows] : [...rows, ...further]));
      rows.at(isAbove ? -1 : 0).querySelector("a, button").focus();
    });
    return item;
  }

  item(node) {
    const row = element("div", { class: "ls-tree__row" });
    const item = element("li", {}, row);
    if (node.children.length) row.append(this.fold(node, item));
    if (node.href) row.append(element("a", { href: node.href }, element("span", {}, node.label)));
    if (node.isCurrent) row.lastChild.setAttribute("aria-current", "page");
    return item;
  }

  /** The button that folds a node. What lies below it is drawn when it is first unfolded. */
  fold(node, item) {
    const button = node.href
      ? element("button", { type: "button", "aria-label": `Pages of ${node.label}` })
      : element("button", { type: "button" }, node.label, " ", element("small", {}, String(node.size)));
    let list;
    const draw = () => {
      const isOpen = this.open.has(node.id);
      button.setAttribute("aria-expanded", isOpen);
      if (isOpen) list ??= item.appendChild(this.list(node));
      list?.toggleAttribute("hidden", !isOpen);
    };
    button.addEventListener("click", () => {
      if (!this.open.delete(node.id)) this.open.add(node.id);
      draw();
      this.remember();
    });
    draw();
    return button;
  }

  /** Returns to where the tree was scrolled, unless the current page would be out of sight there. */
  keepScroll(scroller) {
    if (!scroller) return;
    const link = this.root.querySelector("[aria-current]");
    scroller.scrollTop = link ? this.scroll : 0; // a section's list is marked above the tree
    const current = link?.getBoundingClientRect();
    const frame = scroller.getBoundingClientRect();
    const bottom = Math.min(frame.bottom, innerHeight);
    if (current && (current.top < frame.top || current.bottom > bottom)) {
      scroller.scrollTop += current.top - (frame.top + bottom) / 2;
    }
    const note = () => {
      this.scroll = scroller.scrollTop;
      this.remember();
    };
    scroller.addEventListener("scroll", note, { passive: true });
  }

  remember() {
    memory.set(this.key, { open: [...this.open], scroll: this.scroll });
  }
}
