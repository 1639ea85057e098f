"""Where a repository keeps a wiki that is not atl's: for reading it, and for `capture`."""

from __future__ import annotations

import re
from typing import NamedTuple

from learnsite.source.paths import folder_of, name_of, without_extension
from learnsite.source.tree import Tree
from learnsite.systems import wiki_index

_FOLDER = re.compile(r"(llm[-_])?wiki(?:[-_](?P<language>[a-z]{2}([-_][a-z]{2})?))?")
_OF_ATL = (".atl", ".claude")
_OF_THE_ROOT = ("", "doc", "docs")


class Wiki(NamedTuple):
    folder: str
    index_file: str | None

    @property
    def language(self) -> str:
        """What its folder's name adds to `wiki`, as `wiki-en` does."""
        named = _FOLDER.fullmatch(name_of(self.folder).lower())
        return (named and named["language"]) or ""

    @property
    def is_atls(self) -> bool:
        return name_of(folder_of(self.folder)).lower() in _OF_ATL


def find(tree: Tree) -> list[Wiki]:
    """Return the folders named so whose index lists their pages, and packages' atl wikis."""
    folders = filter(None, (tree.folder("", path) for path in _folders(tree)))
    wikis = (_wiki(tree, folder) for folder in folders)
    return [wiki for wiki in wikis if wiki.is_atls or _lists_its_pages(tree, wiki)]


def of_the_project(tree: Tree) -> list[Wiki]:
    """Return the wikis that are about the whole repository. A vault's may have no index."""
    named = [folder for folder in _folders(tree) if folder_of(folder).lower() in _OF_THE_ROOT]
    chosen = [folder.path for folder in tree.options.folders if folder.kind == "wiki"]
    folders = filter(None, (tree.folder("", path) for path in (*chosen, *named) if path))
    wikis = (_wiki(tree, folder) for folder in dict.fromkeys(folders))
    return [
        wiki
        for wiki in wikis
        if (_FOLDER.fullmatch(name_of(wiki.folder).lower()) and any(tree.markdown(wiki.folder)))
        or _lists_its_pages(tree, wiki)
    ]


def page_on(tree: Tree, wiki: Wiki, topic: str) -> str | None:
    """Return the page of a wiki that is named after a topic, in whichever of its folders."""
    paths = tree.markdown(wiki.folder)
    named = [path for path in paths if _as_topic(without_extension(name_of(path))) == topic]
    return min(named, key=lambda path: path.count("/"), default=None)


def _as_topic(stem: str) -> str:
    return re.sub(r"[\s_]+", "-", stem.lower())


def _folders(tree: Tree) -> list[str]:
    return tree.source.survey.folders_matching(_FOLDER)


def _wiki(tree: Tree, folder: str) -> Wiki:
    return Wiki(folder, tree.find(folder, *wiki_index.NAMES))


def _lists_its_pages(tree: Tree, wiki: Wiki) -> bool:
    if wiki.index_file is None:
        return False
    pages = wiki_index.Pages(tree.markdown(wiki.folder))
    listed = wiki_index.listings(tree.peek(wiki.index_file))
    return any(pages.named(listing, wiki.index_file) for listing in listed)
