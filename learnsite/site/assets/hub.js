// The hub that this site is a part of. A site that is in no hub counts as a hub with no members.

export class Hub {
  /** @param {URL} base The root of the site that this page belongs to. */
  constructor(base) {
    const root = document.querySelector("meta[name=learnsite-hub]")?.getAttribute("content");
    this.exists = Boolean(root);
    this.root = root ? new URL(root, location.href) : base;
    /** The name of the member that this page belongs to, or "". */
    this.here = decodeURIComponent(base.href.slice(this.root.href.length, -1));
  }

  /**
   * Return the members' names.
   * @returns {Promise<string[]>}
   */
  async members() {
    if (!this.exists) return [];
    const address = new URL("assets/learnsite/hub.json", this.root);
    const response = await fetch(address, { cache: "no-cache" });
    return response.ok ? (await response.json()).members : [];
  }

  /**
   * Return the root of a member's site, or for "" the hub's own.
   * @param {string} name
   */
  baseOf(name) {
    return name ? new URL(`${encodeURIComponent(name)}/`, this.root) : this.root;
  }
}

/** Close the menu of repositories on Escape, and on a click elsewhere. */
export function addMenuClosing() {
  const menu = document.querySelector(".ls-hub details");
  if (!menu) return;
  document.addEventListener("click", (event) => {
    if (!event.composedPath().includes(menu)) menu.removeAttribute("open");
  });
  document.addEventListener("keydown", ({ key }) => {
    if (key === "Escape") menu.removeAttribute("open");
  });
}
