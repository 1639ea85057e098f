"""Capturing into the wiki that a repository has already, where that is not atl's."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable
from typing import NamedTuple

from learnsite.source.paths import folder_of, name_of, without_extension
from learnsite.source.tree import Tree
from learnsite.systems import wiki_index, wikis
from learnsite.systems.atl import pages
from learnsite.systems.atl.capture.learning import Learning, summary_of
from learnsite.systems.indexes.items import DASH, Item
from learnsite.systems.wikis import Wiki
from learnsite.text.editing import blocks, passages, prose
from learnsite.text.editing.index_links import encode_target
from learnsite.text.markdown.outline import Outline
from learnsite.text.privacy import hidden
from learnsite.text.words import as_label, title_from_name

_BULLET = re.compile(r"[-*+] ")
_FOR_TOPICS = "concepts"  # where a wiki that has subfolders keeps them


def find(tree: Tree) -> list[Wiki]:
    """Return the wikis that take captured pages. There are none if atl has its own."""
    return [] if pages.files(tree, "wiki") else wikis.of_the_project(tree)


def page_for(tree: Tree, found: list[Wiki], topic: str) -> str:
    """Return the page that any of the wikis has on a topic, or else a new one in the first."""
    if not wikis.is_page(found[0], f"{topic}.md"):  # a `log.md` or an `agents.md` is something else
        topic = f"{topic}-notes"
    existing = (wikis.page_on(tree, wiki, topic) for wiki in found)
    folder = tree.folder(found[0].folder, _FOR_TOPICS) or found[0].folder
    return next(filter(None, existing), f"{folder}/{topic}.md")


class Index(NamedTuple):
    path: str
    text: str

    def lines_of(self, pages: Iterable[str]) -> list[Item]:
        known = wiki_index.Pages(pages)
        return [one for one in wiki_index.listings(self.text) if known.named(one, self.path)]


def index_with_page(tree: Tree, index: Index, page: str, learning: Learning, mark: str) -> str:
    """Return a wiki's index with a line for a page, beside its neighbours' and in their form."""
    if own := index.lines_of([page]):
        return with_replacement(index.text, own[0], learning)
    outline = Outline(index.text)
    stem = without_extension(name_of(page))
    target = encode_target(posixpath.relpath(page, folder_of(index.path)))
    link = f"[{as_label(title_from_name(stem))}]({target})"
    said = f"{DASH}{blocks.inert(summary_of(learning))}{mark}"
    for neighbour in reversed(index.lines_of(tree.files(folder_of(page)))):
        if neighbour.link and (bullet := _BULLET.match(neighbour.lead)):
            end = max(hidden.passages_at(index.text, [neighbour.lines.start])) + 1  # of its item
            line = bullet[0] + (f"[[{stem}]]" if neighbour.link.is_wikilink else link) + said
            return outline.replaced(end, end, [line])
    return prose.add_under(index.text, ("Pages",), [f"- {link}{said}"])


def with_replacement(text: str, listing: Item, learning: Learning) -> str:
    """Return an index with an outdated passage replaced in a page's summary too."""
    old = learning.get("replaces")
    if not old or not passages.places(wiki_index.summary_in(listing), old):
        return text
    body = blocks.inert(learning["body"]).replace("|", "\\|")
    try:
        return passages.replaced(text, old, body, lambda line: line in listing.lines)
    except (passages.Absent, passages.Ambiguous):  # then the line is someone's own summary
        return text
