"""Reading a wiki's index page: which pages it lists, and the summaries that it gives them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from learnsite.cache import cached
from learnsite.model.entry import Entry
from learnsite.model.kinds import KINDS
from learnsite.source.tree import Tree
from learnsite.systems.indexes.items import Item, Shape, items_in
from learnsite.text.editing import blocks
from learnsite.text.editing.index_links import Link
from learnsite.text.markdown import tables
from learnsite.text.markdown.document import parse
from learnsite.text.paths import (
    folder_of,
    folders_above,
    is_markdown,
    join_link,
    name_of,
    without_extension,
)
from learnsite.text.privacy import hidden
from learnsite.text.strings import one_line

NAMES = ("index.md", "README.md", "Home.md")

_ENDINGS = tuple(f"/{name.lower()}" for name in NAMES)
_LETTER = re.compile(r"[^\W\d_]")


def is_index(path: str) -> bool:
    return f"/{path}".lower().endswith(_ENDINGS)


def _items(text: str) -> list[Item]:
    """Return the items of an index that have a link."""
    return [item for item in items_in(text, range(text.count("\n") + 1), "") if item.link]


@cached
def listings(text: str) -> list[Item]:
    """Return the index items that start with a link, and so each describe one page."""
    return [item for item in _items(text) if not _LETTER.search(item.lead)]


def summary_in(listing: Item) -> str:
    """Return a listing's summary: the text after its dash, or its first cell with words."""
    text = listing.text if listing.dash.strip() else ""
    if listing.shape is Shape.ROW:
        text = next(filter(_LETTER.search, tables.PIPE.split(listing.text)), "").replace("\\|", "|")
    return blocks.without_local_links(one_line(text))


def without_listings(path: str, text: str) -> str:
    """Return an old version of a file without the index items that link to local files.

    Such an item may describe an unpublished note. A file that is not an index is returned as it is.
    """
    if not is_index(path):
        return text
    local = [item for item in _items(text) if any(":/" not in one.path for one in item.links())]
    sections = [item.lines.start for item in local if item.lead.startswith("##")]
    numbers = hidden.passages_at(text, sections).union(*(item.lines for item in local))
    return hidden.without_lines(text, numbers)


class Pages:
    """A set of files, for resolving the links in an index."""

    def __init__(self, paths: Iterable[str]) -> None:
        self._by_stem: dict[str, list[str]] = {}
        for path in paths:
            self._by_stem.setdefault(without_extension(name_of(path)).casefold(), []).append(path)

    def named(self, listing: Item, index: str) -> str | None:
        """Return the file that an item links to, or None unless exactly one file matches."""
        paths = self.candidates(listing.link, index) if listing.link else []
        return paths[0] if len(paths) == 1 else None

    def candidates(self, link: Link, index: str) -> list[str]:
        """Return the files in or below the index's folder that a link could refer to."""
        target = without_extension(link.path)
        folder = folder_of(index)
        same_name = self._by_stem.get(name_of(target).casefold(), ())
        paths = [
            path
            for path in same_name
            if path != index and path.startswith(f"{folder}/".lstrip("/"))
        ]
        if not link.is_wikilink:
            wanted = [join_link(start, target).casefold() for start in (folder, "")]
            paths = [path for path in paths if without_extension(path).casefold() in wanted]
        elif len(paths) > 1:
            # A wikilink may start with the wiki's own name, so compare only its last two parts.
            ending = "/".join(target.split("/")[-2:]).casefold()
            paths = [path for path in paths if without_extension(path).casefold().endswith(ending)]
        return paths


def linked_pages(entries: Sequence[Entry], tree: Tree) -> set[str]:
    """Return the pages that are linked from an index in their own folder or a parent folder.

    An index counts whether or not it is an entry itself.
    """
    sources = [entry.source for entry in entries if KINDS[entry.kind].expects_links]
    pages = Pages(sources)
    folders = {
        above
        for folder in set(map(folder_of, sources))
        for above in (folder, *folders_above(folder))
    }
    indexes = filter(None, (tree.find(folder, name) for folder in folders for name in NAMES))
    return {
        path
        for index in indexes
        for item in _items(tree.peek(index))
        for link in item.links()
        for path in pages.candidates(link, index)
    }


def items_with_pages(index: Entry, pages: Pages) -> Iterator[tuple[Item, list[str]]]:
    """Yield each item of an index, with the pages that it describes."""
    if not is_index(index.source):
        return
    # An index outside a wiki may be mostly prose, so there only an item's leading link counts.
    is_wiki_index = index.kind == "wiki"
    for item in _items(index.body) if is_wiki_index else listings(index.body):
        links = item.links() if is_wiki_index else item.links()[: 1 if item.lead else 0]
        yield item, [path for link in links for path in pages.candidates(link, index.source)]


def with_summaries(
    entries: Sequence[Entry], shared_files: Mapping[str, str], tree: Tree
) -> dict[Entry, Entry]:
    """Map each wiki page that an index summarises to a copy of the page with that summary."""
    wiki = {entry.source: entry for entry in entries if entry.whole_file and entry.kind == "wiki"}
    texts = {source: entry.body for source, entry in wiki.items() if is_index(source)}
    # atl's index is not an entry, and repeats the pages' summaries. Use it only where one is empty.
    if not all(page.summary for page in wiki.values()):
        sources = (source for source, section in shared_files.items() if section == "wiki")
        texts |= {note.path: note.body for note in map(tree.note, sources) if note}
    pages = Pages([*wiki, *filter(is_markdown, tree.withheld)] if texts else ())
    found: dict[Entry, Entry] = {}
    for index, text in texts.items():
        for listing in listings(text):
            page = wiki.get(pages.named(listing, index) or "")
            summary = summary_in(listing) if page and (index in wiki or not page.summary) else ""
            if page and summary and not tree.gate.repeats_hidden_text(summary, page.source):
                found.setdefault(page, _with_summary(page, summary))
    return found


@cached
def _with_summary(entry: Entry, summary: str) -> Entry:
    """Return a page with this summary, unless its front matter gives it one."""
    return replace(entry, summary=summary) if entry.summary == parse(entry.body).summary else entry
