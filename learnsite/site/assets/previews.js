// Hovering over an internal link, or focusing it, shows the page or the section that it leads to.
import { element, load, targetOf } from "./dom.js";

const SHOW_AFTER = 300; // milliseconds
const HIDE_AFTER = 200; // which is time enough to move onto the preview
const BLOCKS = 6;
const GAP = 8; // pixels
// These lead within the page's own furniture, where a preview would only be in the way.
const PLAIN = ".headerlink, .footnote-backref, .ls-pager a, .ls-contents a, .ls-crumbs a, .ls-section";
const LEFT_OUT = ".headerlink, .mermaid, script, style, button, form, iframe, object, embed, audio, video";

export function addPreviews(base) {
  const previews = new Previews(base);
  document.addEventListener("pointerover", ({ target, pointerType }) => {
    if (pointerType !== "touch") previews.aim(target);
  });
  document.addEventListener("focusin", ({ target }) => {
    if (target.matches(":focus-visible")) previews.aim(target);
  });
  document.addEventListener("focusout", ({ target }) => target === previews.link && previews.hide());
  document.addEventListener("click", ({ target }) => previews.box?.contains(target) || previews.hide());
  document.addEventListener("keydown", ({ key }) => key === "Escape" && previews.hide());
  addEventListener("scroll", () => previews.place(), { passive: true });
  addEventListener("popstate", () => previews.hide());
}

class Previews {
  constructor(base) {
    this.base = base;
  }

  /** Starts towards the preview of the link at this element, or else towards none. */
  aim(target) {
    const link = this.box?.contains(target) ? this.link : target.closest?.("article a[href]");
    if (link && link === this.link) return clearTimeout(this.hiding);
    if (link && this.leadsToAPage(link)) {
      this.hide();
      this.link = link;
      this.showing = setTimeout(() => this.show(link), SHOW_AFTER);
    } else if (this.link && !this.link.matches(":focus-visible")) {
      clearTimeout(this.hiding);
      this.hiding = setTimeout(() => this.hide(), HIDE_AFTER);
    }
  }

  leadsToAPage(link) {
    const isPage = link.href.startsWith?.(this.base.href) && /(\/|\.html)$/.test(link.pathname);
    const isThisPage = link.pathname === location.pathname && !link.hash;
    return isPage && !isThisPage && !link.matches(PLAIN);
  }

  async show(link) {
    const url = new URL(link.href);
    const html = await load(new URL(url.pathname, url)).catch(() => null);
    if (!html || link !== this.link || !link.isConnected) return;
    const content = contentOf(new DOMParser().parseFromString(html, "text/html"), url);
    if (!content) return;
    this.box = element("div", { class: "ls-preview ls-page md-typeset", id: "ls-preview", role: "tooltip" }, ...content);
    // In a list it covers the next rows, which the pointer is on its way to.
    if (link.closest(".ls-listing")) this.box.style.pointerEvents = "none";
    link.setAttribute("aria-describedby", this.box.id);
    document.body.append(this.box);
    this.place();
  }

  /** Puts it below its link, or above where there is more room. */
  place() {
    if (!this.box) return;
    const link = this.link.getBoundingClientRect();
    const { offsetWidth: width, offsetHeight: height } = this.box;
    const fitsBelow = link.bottom + GAP + height < innerHeight || link.top < innerHeight / 2;
    const right = document.documentElement.clientWidth - GAP;
    this.box.style.left = `${Math.max(GAP, Math.min(link.left, right - width))}px`;
    this.box.style.top = `${fitsBelow ? link.bottom + GAP : link.top - GAP - height}px`;
  }

  hide() {
    clearTimeout(this.showing);
    clearTimeout(this.hiding);
    this.link?.removeAttribute("aria-describedby");
    this.box?.remove();
    this.link = this.box = null;
  }
}

/** The title of a page or of one of its sections, a line about it, and its first blocks. */
function contentOf(page, url) {
  const article = page.querySelector("article") ?? page.querySelector(".ls-page");
  if (!article) return null;
  for (const node of article.querySelectorAll(LEFT_OUT)) node.remove();
  const pageTitle = wordsOf(article.querySelector("h1"), url) ?? page.title;
  const named = targetOf(url, page);
  const isSection = named?.matches("h2, h3, h4, h5, h6");
  const isBlock = named && !isSection && !named.matches("h1");

  let blocks = opening(article);
  if (isSection) blocks = section(named);
  if (isBlock) blocks = named.matches("li") ? [...named.children] : [named.closest("p, li, tr") ?? named];
  const facts = [...article.querySelectorAll(".ls-head > .ls-meta > :not(.ls-source, .ls-crumbs), .ls-head .ls-crumbs > :first-child")];
  const about = isSection ? pageTitle : facts.map((fact) => fact.textContent.trim()).join(" · ");
  return [
    element("strong", { class: "ls-preview__title" }, isSection ? wordsOf(named, url) : pageTitle),
    element("span", { class: "ls-preview__about" }, about),
    element("div", { class: "ls-note" }, ...blocks.slice(0, BLOCKS).map((block) => asPicture(block, url))),
  ];
}

/** What a heading says, with its formulas. */
function wordsOf(heading, url) {
  return heading && element("span", {}, ...asPicture(heading.cloneNode(true), url).firstChild.childNodes);
}

function opening(article) {
  const texts = article.querySelectorAll(".ls-entry .ls-text");
  if (texts.length) return [...texts[texts.length - 1].children];
  return [...article.querySelectorAll(article.querySelector(".ls-page") ? ".ls-intro, .ls-item > h2, .ls-row__title" : ":scope > :not(h1)")];
}

function section(heading) {
  if (heading.matches(".ls-item > h2")) return [...heading.parentElement.querySelectorAll(":scope > .ls-notice, :scope > .ls-note > *")];
  const blocks = [];
  let block = heading.nextElementSibling;
  while (block && !(/^H\d$/.test(block.tagName) && block.tagName <= heading.tagName)) {
    blocks.push(block);
    block = block.nextElementSibling;
  }
  return blocks;
}

/** A block that is only to be looked at: with no links or ids, and with images that load from here. */
function asPicture(block, url) {
  const holder = block.ownerDocument.createElement("div");
  holder.append(block);
  for (const link of holder.querySelectorAll("a")) link.replaceWith(...link.childNodes);
  for (const node of holder.querySelectorAll("[id]")) node.removeAttribute("id");
  for (const source of holder.querySelectorAll("source")) source.remove();
  for (const image of holder.querySelectorAll("img[src]")) image.src = new URL(image.getAttribute("src"), url);
  return holder;
}
