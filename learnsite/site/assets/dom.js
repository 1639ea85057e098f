/** An element. Children that are strings become text, never markup. */
export function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

/** The element that a URL's fragment names in a document, if there is one. */
export function targetOf(url, page = document) {
  try {
    return url.hash ? page.getElementById(decodeURIComponent(url.hash.slice(1))) : null;
  } catch {
    return null; // it is not percent-encoded text
  }
}

/** What this tab remembers of the site. A browser may refuse to store anything. */
export const memory = {
  get(key) {
    try {
      return JSON.parse(sessionStorage.getItem(`learnsite:${key}`));
    } catch {
      return null;
    }
  },
  set(key, value) {
    try {
      sessionStorage.setItem(`learnsite:${key}`, JSON.stringify(value));
    } catch {
      // Then the next page starts afresh.
    }
  },
};

const requests = new Map();

/** What an address holds, as "text" or "json". A failure is not kept, so it can be tried again. */
export function load(url, format = "text") {
  const key = String(url);
  if (!requests.has(key)) {
    const request = fetch(url).then((response) => {
      if (!response.ok) throw new Error(`${response.status} for ${url}`);
      return response[format]();
    });
    request.catch(() => requests.delete(key));
    requests.set(key, request);
  }
  return requests.get(key);
}
