"""Finding a repository's wikis, except atl's at the root, for reading them and for `capture`."""

from __future__ import annotations

import re
from typing import NamedTuple

from learnsite.source.tree import Tree
from learnsite.systems import instruction_files, wiki_index
from learnsite.text.paths import folder_of, folders_above, join, name_of, without_extension

_FOLDER = re.compile(r"(llm[-_])?wiki(?:[-_](?P<language>[a-z]{2}([-_][a-z]{2})?))?")
_NON_PAGE_NAMES = (
    "index.md",
    "readme.md",
    "home.md",
    "log.md",
    *map(str.lower, instruction_files.NAMES),
)
RESERVED = tuple(map(without_extension, _NON_PAGE_NAMES))  # no new page gets such a name
_ATL_PARENTS = (".atl", ".claude")
_PROJECT_WIKI_PARENTS = ("", "doc", "docs")


class Wiki(NamedTuple):
    folder: str
    index_file: str | None

    @property
    def language(self) -> str:
        """The language suffix of the folder's name, such as `en` for `wiki-en`, or ""."""
        named = _FOLDER.fullmatch(name_of(self.folder).lower())
        return (named and named["language"]) or ""

    @property
    def raw_folders(self) -> tuple[str, str]:
        """The folders that may hold the third-party material that the wiki was made from."""
        return join(self.folder, "raw"), join(folder_of(self.folder), "raw")

    @property
    def is_atls(self) -> bool:
        return name_of(folder_of(self.folder)).lower() in _ATL_PARENTS


def find(tree: Tree) -> list[Wiki]:
    """Return each wiki-named folder whose index lists its pages, and the packages' atl wikis."""
    folders = filter(None, (tree.folder("", path) for path in _wiki_named_folders(tree)))
    wikis = (_wiki(tree, folder) for folder in folders)
    return [wiki for wiki in wikis if wiki.is_atls or _lists_its_pages(tree, wiki)]


def project_wikis(tree: Tree) -> list[Wiki]:
    """Return the wikis that cover the whole repository. A vault's wiki may have no index."""
    named = [folder for folder in _wiki_named_folders(tree) if _is_project_wiki(tree, folder)]
    chosen = [folder.path for folder in tree.options.folders if folder.kind == "wiki"]
    folders = filter(None, (tree.folder("", path) for path in (*chosen, *named) if path))
    wikis = (_wiki(tree, folder) for folder in dict.fromkeys(folders))
    return [
        wiki
        for wiki in wikis
        if (_FOLDER.fullmatch(name_of(wiki.folder).lower()) and any(tree.markdown(wiki.folder)))
        or _lists_its_pages(tree, wiki)
    ]


def _is_project_wiki(tree: Tree, folder: str) -> bool:
    """Return whether a wiki folder is directly in the root or in `doc(s)/`, and is the project's.

    A wiki in docs_dir is the site's own manual, and a git-ignored wiki is someone's checkout.
    """
    if tree.options.docs_dir in (folder, *folders_above(folder)):
        return False
    return folder_of(
        folder
    ).lower() in _PROJECT_WIKI_PARENTS and not tree.source.ignores.is_ignored(f"{folder}/")


def page_on(tree: Tree, wiki: Wiki, topic: str) -> str | None:
    """Return the wiki page named after a topic, or None. Of several, the least nested wins."""
    paths = (path for path in tree.markdown(wiki.folder) if is_page(wiki, path))
    named = [path for path in paths if _as_topic(without_extension(name_of(path))) == topic]
    return min(named, key=lambda path: path.count("/"), default=None)


def is_page(wiki: Wiki, path: str) -> bool:
    """Return whether a file is a topic page, not raw material, an index, a log or instructions."""
    is_raw = path.startswith(tuple(f"{folder}/" for folder in wiki.raw_folders))
    return not is_raw and name_of(path).lower() not in _NON_PAGE_NAMES


def _as_topic(stem: str) -> str:
    return re.sub(r"[\s_]+", "-", stem.lower())


def _wiki_named_folders(tree: Tree) -> list[str]:
    return tree.source.survey.folders_matching(_FOLDER)


def _wiki(tree: Tree, folder: str) -> Wiki:
    return Wiki(folder, tree.find(folder, *wiki_index.NAMES))


def _lists_its_pages(tree: Tree, wiki: Wiki) -> bool:
    if wiki.index_file is None:
        return False
    pages = wiki_index.Pages(tree.markdown(wiki.folder))
    listed = wiki_index.listings(tree.peek(wiki.index_file))
    return any(pages.named(listing, wiki.index_file) for listing in listed)
