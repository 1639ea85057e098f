"""Capturing into a repository's existing wiki, when that wiki is not atl's."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable
from typing import NamedTuple

from learnsite.source.tree import Tree
from learnsite.systems import wiki_index, wikis
from learnsite.systems.atl import project_notes
from learnsite.systems.atl.capture.learning import Learning, summary_of
from learnsite.systems.indexes.items import DASH, Item
from learnsite.systems.wikis import Wiki
from learnsite.text.editing import appending, blocks, passages
from learnsite.text.editing.index_links import encode_target
from learnsite.text.markdown.outline import Outline
from learnsite.text.paths import folder_of, name_of, without_extension
from learnsite.text.privacy import hidden
from learnsite.text.strings import as_label, title_from_name

_BULLET = re.compile(r"[-*+] ")
_TOPICS_FOLDER = "concepts"  # new pages go in this subfolder, if the wiki has it


def find(tree: Tree) -> list[Wiki]:
    """Return the other wikis to capture into, or [] if atl's own wiki has any files."""
    return [] if project_notes.files(tree, "wiki") else wikis.project_wikis(tree)


def page_for(tree: Tree, found: list[Wiki], topic: str) -> str:
    """Return the path of a topic's page in any of the wikis, or a new path in the first wiki."""
    if not wikis.is_page(found[0], f"{topic}.md"):  # names such as `log.md` are reserved
        topic = f"{topic}-notes"
    existing = (wikis.page_on(tree, wiki, topic) for wiki in found)
    folder = tree.folder(found[0].folder, _TOPICS_FOLDER) or found[0].folder
    return next(filter(None, existing), f"{folder}/{topic}.md")


class Index(NamedTuple):
    """A wiki's index file."""

    path: str
    text: str

    def items_for(self, pages: Iterable[str]) -> list[Item]:
        """Return the index items that refer to any of these pages."""
        known = wiki_index.Pages(pages)
        return [one for one in wiki_index.listings(self.text) if known.named(one, self.path)]


def index_with_page(tree: Tree, index: Index, page: str, learning: Learning, mark: str) -> str:
    """Return the index's text with a line for the page.

    A new line follows the last bullet for a page of the same folder, and copies its style. Without
    such a bullet it goes under `Pages`. If the page is already listed, only the learning's
    `replaces` is applied to its line.
    """
    if listed := index.items_for([page]):
        return with_replacement(index.text, listed[0], learning)
    outline = Outline(index.text)
    stem = without_extension(name_of(page))
    target = encode_target(posixpath.relpath(page, folder_of(index.path)))
    link = f"[{as_label(learning.get('title') or title_from_name(stem))}]({target})"
    description = f"{DASH}{blocks.escape_line(summary_of(learning))}{mark}"
    for neighbour in reversed(index.items_for(tree.files(folder_of(page)))):
        if neighbour.link and (bullet := _BULLET.match(neighbour.lead)):
            end = max(hidden.passages_at(index.text, [neighbour.lines.start])) + 1  # the item's end
            line = bullet[0] + (f"[[{stem}]]" if neighbour.link.is_wikilink else link) + description
            return outline.replaced(end, end, [line])
    return appending.add_under(index.text, ("Pages",), [f"- {link}{description}"])


def with_replacement(text: str, listing: Item, learning: Learning) -> str:
    """Return the index's text with the learning's `replaces` applied to one page's summary."""
    old = learning.get("replaces")
    if not old or not passages.places(wiki_index.summary_in(listing), old):
        return text
    body = blocks.escape_line(learning["body"]).replace("|", "\\|")
    try:
        return passages.replaced(text, old, body, lambda line: line in listing.lines)
    except (passages.Absent, passages.Ambiguous):  # a hand-written summary: leave it
        return text
