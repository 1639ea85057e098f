"""An LLM wiki with its log, and the atl wiki and journal of a package."""

from __future__ import annotations

from collections.abc import Iterator

from learnsite.model.found import Found, SharedFile
from learnsite.source.tree import Tree
from learnsite.systems import dated_log, wikis
from learnsite.systems.layouts.readers.layout import Layout, Taken, package_of
from learnsite.systems.layouts.readers.note_folders import NoteFolders, Place
from learnsite.systems.wikis import Wiki
from learnsite.text.paths import folder_of, join, name_of

NAME = "wiki"


def _prefix(wiki: Wiki) -> str:
    folder = folder_of(wiki.folder) if wiki.is_atls else wiki.folder
    return join(package_of(folder, name_of(folder)), wiki.language)


def _places(tree: Tree) -> Iterator[Place]:
    for wiki in wikis.find(tree):
        yield Place(wiki.folder, "wiki", _prefix(wiki))
    for journal in tree.anywhere(".atl/journal"):
        yield Place(journal, "journal", package_of(journal, ".atl/journal"))


def _logs(tree: Tree, taken: Taken) -> list[str]:
    """Return each `log.md` in a wiki, next to it, or in a `docs` folder next to it."""
    paths = []
    for wiki in wikis.find(tree):
        beside = folder_of(wiki.folder)
        folders = (wiki.folder, beside, join(beside, "docs"))
        paths += [path for folder in folders if (path := tree.find(folder, "log.md"))]
    return taken.available(dict.fromkeys(paths))


_PAGES = NoteFolders(NAME, _places)


class Wikis(Layout):
    def files(self, tree: Tree, taken: Taken) -> list[str]:
        return _PAGES.files(tree, taken) + _logs(tree, taken)

    def read(self, tree: Tree, taken: Taken) -> Iterator[Found]:
        for note in filter(None, map(tree.note, _logs(tree, taken))):
            if (dated := dated_log.entries(note, NAME)) and tree.claim(note.path):
                yield SharedFile(note.path, "journal")
                yield from dated
        yield from _PAGES.read(tree, taken)


LAYOUT = Wikis(NAME)
