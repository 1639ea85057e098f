"""Links within the site. They are always relative, so the site works under any sub-path."""

from __future__ import annotations

from dataclasses import dataclass
from urllib.parse import quote

from learnsite.cache import cached
from learnsite.model.entry import Entry
from learnsite.site.page import index_file


@dataclass(frozen=True)
class RelativeLinks:
    """Builds links that are relative to one folder of the site."""

    folder: str
    directory_urls: bool = True

    def file(self, path: str, fragment: str = "") -> str:
        """Return a link to a file, given by its path in the site."""
        up = "../" * (self.folder.count("/") + 1) if self.folder else "./"
        return up + from_root(path, fragment, self.directory_urls)

    def page(self, page: str, fragment: str = "") -> str:
        """Return a link to a page, given by its folder."""
        return self.file(index_file(page), fragment)

    def entry(self, entry: Entry, fragment: str = "") -> str:
        """Return a link to an entry, or to a place inside it."""
        return self.page(entry.page, fragment or entry.anchor)


@cached
def from_root(path: str, fragment: str, directory_urls: bool) -> str:
    """Return the URL of a file, relative to the site root."""
    if directory_urls and f"/{path}".endswith("/index.html"):
        path = path.removesuffix("index.html")
    return quote(path) + (f"#{quote(fragment)}" if fragment else "")
