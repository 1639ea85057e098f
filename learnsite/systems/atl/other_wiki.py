"""Capturing into the wiki that a repository has already, where that is not atl's."""

from __future__ import annotations

import posixpath

from learnsite.source.paths import folder_of
from learnsite.source.tree import Tree
from learnsite.systems import wiki_index, wikis
from learnsite.systems.atl import pages
from learnsite.systems.atl.learning import Learning, summary_of
from learnsite.systems.wikis import Wiki
from learnsite.text import blocks, prose
from learnsite.text.index_links import encode_target
from learnsite.text.outline import Outline
from learnsite.text.words import title_from_name

_FOR_TOPICS = "concepts"  # where a wiki that has subfolders keeps them


def find(tree: Tree) -> list[Wiki]:
    """Return the wikis that take captured pages. There are none if atl has its own."""
    return [] if pages.files(tree, "wiki") else wikis.of_the_project(tree)


def page_for(tree: Tree, found: list[Wiki], topic: str) -> str:
    """Return the page that any of the wikis has on a topic, or else a new one in the first."""
    existing = (wikis.page_on(tree, wiki, topic) for wiki in found)
    folder = tree.folder(found[0].folder, _FOR_TOPICS) or found[0].folder
    return next(filter(None, existing), f"{folder}/{topic}.md")


def index_with_page(text: str, index: str, page: str, learning: Learning, mark: str) -> str:
    """Return a wiki's index with a line for a new page, in the form of its other lines."""
    listed = wiki_index.listings(text)
    if any(wiki_index.Pages([page]).named(listing, index) for listing in listed):
        return text
    topic = learning["topic"]
    target = posixpath.relpath(page, folder_of(index))
    link = f"[{title_from_name(topic)}]({encode_target(target)})"
    if listed and listed[-1].is_wikilink:
        link = f"[[{topic}]]"
    line = f"- {link} — {blocks.inert(summary_of(learning))}{mark}"

    outline = Outline(text)
    in_lists = [one for one in listed if outline.lines[one.lines.start].startswith("- ")]
    beside = [one for one in in_lists if folder_of(one.target).endswith(folder_of(target))]
    if not in_lists:
        return prose.add_under(text, ("Pages",), [line])
    at = outline.entry_at((beside or in_lists)[-1].lines.start)
    end = max(number for number in at if outline.lines[number].strip()) + 1
    return outline.replaced(end, end, [line])
