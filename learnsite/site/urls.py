"""Links within the site, always relative so that it works under any sub-path, and links to the repository's host."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache
from urllib.parse import quote, urlsplit

from learnsite.model import Entry

# What a host calls a file and a commit in its URLs, where that differs from GitHub.
_VIEWS = {
    "gitlab": ("-/blob", "-/commit"),
    "bitbucket": ("src", "commits"),
    "codeberg": ("src", "commit"),
    "gitea": ("src", "commit"),
}


@dataclass(frozen=True)
class Forge:
    """Where the repository's files can be seen."""

    url: str
    branch: str = "HEAD"
    prefix: str = ""  # the root's own path in the repository

    @classmethod
    def at(cls, repo_url: str, edit_uri: str = "", prefix: str = "") -> Forge:
        branch = re.search(r"(?:^|/)(?:edit|blob|src(?:/branch)?)/([^/]+)", edit_uri)
        url = re.sub(r"//[^/]*@", "//", repo_url).rstrip("/").removesuffix(".git")
        return cls(url, branch[1] if branch else "HEAD", prefix)

    @cached_property
    def _views(self) -> tuple[str, str]:
        host = urlsplit(self.url).netloc
        return next((views for name, views in _VIEWS.items() if name in host), ("blob", "commit"))

    def commit(self, name: str) -> str:
        return f"{self.url}/{self._views[1]}/{name}"

    def file(self, path: str, fragment: str = "") -> str:
        view = self._views[0]
        full = quote("/".join(filter(None, (self.prefix, path))), errors="replace")
        return f"{self.url}/{view}/{self.branch}/{full}" + (f"#{quote(fragment)}" if fragment else "")


@dataclass(frozen=True)
class Here:
    """Makes links from one folder of the site."""

    folder: str
    directory_urls: bool = True

    def file(self, path: str, fragment: str = "") -> str:
        """A link to a file, given by its path in the site."""
        up = "../" * (self.folder.count("/") + 1) if self.folder else "./"
        return up + from_root(path, fragment, self.directory_urls)

    def page(self, page: str, fragment: str = "") -> str:
        return self.file(f"{page}/index.html".lstrip("/"), fragment)

    def entry(self, entry: Entry, fragment: str = "") -> str:
        return self.page(entry.page, fragment or entry.anchor)


@lru_cache(maxsize=50_000)
def from_root(path: str, fragment: str, directory_urls: bool) -> str:
    if directory_urls and f"/{path}".endswith("/index.html"):
        path = path.removesuffix("index.html")
    return quote(path) + (f"#{quote(fragment)}" if fragment else "")
