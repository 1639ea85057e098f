"""Documentation sites in the repository, whose pages link to each other by address.

In such a site `/guides/setup` is one of its pages, and not a path from the repository's root.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from learnsite.model.entry import Entry
from learnsite.source.tree import Tree
from learnsite.text.paths import folder_of, folders_above, join, join_link, without_extension


class _Generator(NamedTuple):
    settings: str  # a pattern for the name of its settings file
    pages: str  # a pattern for the folder of its pages, from the folder of that file
    static: str = ""  # the folder of the files that it serves as they are


_GENERATORS = (
    _Generator(
        r"docusaurus\.config\.\w+",
        r"docs|blog|src/pages|\w*versioned_docs/[^/]+|i18n/[^/]+/docusaurus-plugin[^/]+/[^/]+",
        "static",
    ),
    _Generator(r"mkdocs\.ya?ml|zensical\.toml", "docs"),
    _Generator(r"docs\.json|mint\.json", ""),  # Mintlify
    _Generator(r"\.vitepress|\.vuepress", "", "public"),
    _Generator(r"astro\.config\.\w+", "src/content/docs", "public"),  # Starlight
    _Generator(r"(next|source)\.config\.\w+", "content|content/docs|pages", "public"),
    _Generator(r"hugo\.(toml|ya?ml)", "content", "static"),
    _Generator(r"book\.toml", "src"),  # mdBook
)
_ANY_SETTINGS = re.compile("|".join(generator.settings for generator in _GENERATORS))
_ORDER_PREFIX = re.compile(r"(?<![^/])\d+[-_.](?=[^\d/])")  # as in `02-guides/`
_FOLDER_PAGES = ("index", "_index", "readme")
_USUAL_BASE = "docs/"  # most sites serve their documentation below this address


class DocSite(NamedTuple):
    pages: str  # the folder of its pages
    static: str  # the folder of its images and other files


class DocSites:
    """Finds the site that a note is a page of, and the file behind an address in that site."""

    def __init__(self, entries: Iterable[Entry], tree: Tree) -> None:
        self._entries = entries
        self._tree = tree
        self._sites: dict[str, DocSite | None] = {}  # by a note's folder
        self._addresses: dict[DocSite, dict[str, str]] = {}

    def of(self, source: str) -> DocSite | None:
        folder = folder_of(source)
        if folder not in self._sites:
            found = (site for above in folders_above(source) for site in self._in(above, folder))
            self._sites[folder] = next(found, None)
        return self._sites[folder]

    def paths_for(self, source: str, address: str) -> Iterator[str]:
        """Yield the files that a link from this note may mean in its site, the likeliest first."""
        site = self.of(source)
        if site is None:
            return
        if address.startswith("/"):
            from_top = join_link("", address)
            wanted = [from_top, from_top.removeprefix(_USUAL_BASE)]
        else:
            # MkDocs serves a page as a folder, so its relative addresses start one level lower.
            own = _address_of(site, source)
            wanted = [join_link(folder_of(own), address), join_link(own, address)]
        for one in dict.fromkeys(wanted):
            if page := self._pages_of(site).get(_comparable(one.removesuffix(".html"))):
                yield page
        if address.startswith("/"):
            yield from (join_link(site.pages, one) for one in wanted)
            yield join_link(site.static, wanted[0])

    def _in(self, config_folder: str, folder: str) -> Iterator[DocSite]:
        """Yield each site whose settings are in `config_folder` and that has pages in `folder`."""
        names = list(filter(_ANY_SETTINGS.fullmatch, self._tree.source.listing(config_folder)))
        below = f"{folder}/".removeprefix(f"{config_folder}/")
        for settings, pages, static in _GENERATORS if names else ():
            place = re.match(f"(?:{pages})(?=/)" if pages else "", below)
            if place and any(re.fullmatch(settings, name) for name in names):
                top = join(config_folder, place[0])
                yield DocSite(top, join(config_folder, static) if static else top)

    def _pages_of(self, site: DocSite) -> dict[str, str]:
        """Return the source of each of a site's pages, by its address."""
        if site not in self._addresses:
            start = f"{site.pages}/" if site.pages else ""
            pages = (one for one in self._entries if one.whole_file)
            self._addresses[site] = {
                _comparable(address): page.source
                for page in pages
                if page.source.startswith(start)
                for address in _addresses_of(site, page)
            }
        return self._addresses[site]


def _addresses_of(site: DocSite, page: Entry) -> Iterator[str]:
    """Yield the address that a page's path gives it, and any that its front matter sets."""
    address = _address_of(site, page.source)
    yield address
    for prop in page.properties:
        if prop.name in ("slug", "id") and isinstance(prop.value, str):
            yield join_link(folder_of(address), prop.value)


def _address_of(site: DocSite, source: str) -> str:
    return without_extension(source.removeprefix(f"{site.pages}/"))


def _comparable(address: str) -> str:
    """Return an address in the form that all its spellings share."""
    address = _ORDER_PREFIX.sub("", address.lower())
    folder, _, name = address.rpartition("/")
    return folder if name in (*_FOLDER_PAGES, ".") else address
