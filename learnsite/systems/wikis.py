"""Where a repository keeps a wiki that is not atl's: for reading it, and for `capture`."""

from __future__ import annotations

import re
from typing import NamedTuple

from learnsite.source.paths import folder_of, folders_above, join, name_of, without_extension
from learnsite.source.tree import Tree
from learnsite.systems import instructions, wiki_index

_FOLDER = re.compile(r"(llm[-_])?wiki(?:[-_](?P<language>[a-z]{2}([-_][a-z]{2})?))?")
_WORKINGS = ("index.md", "readme.md", "home.md", "log.md", *map(str.lower, instructions.NAMES))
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
    def raw_folders(self) -> tuple[str, str]:
        """Where the material may lie that it was made from, which is other people's."""
        return join(self.folder, "raw"), join(folder_of(self.folder), "raw")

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
    named = [folder for folder in _folders(tree) if _is_the_projects(tree, folder)]
    chosen = [folder.path for folder in tree.options.folders if folder.kind == "wiki"]
    folders = filter(None, (tree.folder("", path) for path in (*chosen, *named) if path))
    wikis = (_wiki(tree, folder) for folder in dict.fromkeys(folders))
    return [
        wiki
        for wiki in wikis
        if (_FOLDER.fullmatch(name_of(wiki.folder).lower()) and any(tree.markdown(wiki.folder)))
        or _lists_its_pages(tree, wiki)
    ]


def _is_the_projects(tree: Tree, folder: str) -> bool:
    """One in docs_dir is the site's own manual, and a git-ignored one is someone's checkout."""
    if tree.options.docs_dir in (folder, *folders_above(folder)):
        return False
    return folder_of(folder).lower() in _OF_THE_ROOT and not tree.source.ignores.covers(
        f"{folder}/"
    )


def page_on(tree: Tree, wiki: Wiki, topic: str) -> str | None:
    """Return the page of a wiki that is named after a topic, in whichever of its folders."""
    paths = (path for path in tree.markdown(wiki.folder) if is_page(wiki, path))
    named = [path for path in paths if _as_topic(without_extension(name_of(path))) == topic]
    return min(named, key=lambda path: path.count("/"), default=None)


def is_page(wiki: Wiki, path: str) -> bool:
    """Return whether a file of a wiki is about a topic, and is none of the wiki's workings."""
    is_raw = path.startswith(tuple(f"{folder}/" for folder in wiki.raw_folders))
    return not is_raw and name_of(path).lower() not in _WORKINGS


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
