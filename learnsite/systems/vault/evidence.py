"""Checking that the commits and files named in a signal's evidence exist."""

from __future__ import annotations

import posixpath
import re

from learnsite.source.tree import Tree
from learnsite.text.markdown import mentions
from learnsite.text.markdown.syntax.obsidian import WIKILINK
from learnsite.text.paths import is_markdown
from learnsite.text.strings import folded

# A web address, with or without its scheme.
_URL = re.compile(r"\w+://\S+|\b[\w-]+(\.[\w-]+)*\.(com|org|net|io|dev)/\S*")
# In the middle of a sentence, a hexadecimal word could also be the id of a container or a run.
_COMMIT = re.compile(
    r"(?:^\W*(?!\d+\b)"  # at the start, unless it is only digits
    r"|\b(?i:commit|sha|rev|git \w+)\W+)"  # or after a word that says what it is
    rf"({mentions.COMMIT})(?![\w-])"
)
# Evidence that is only a file's name, such as "See `config.py`."
_FILE_ALONE = re.compile(r"\W*?(?:(?i:file|see):?\s+)?`?(?P<name>[\w-]+\.[A-Za-z]\w{0,9})`?\.?")
_LINE_SUFFIX = re.compile(r":\d.*")


def is_found(tree: Tree, evidence: str) -> bool:
    """Return whether every commit and file that the evidence names exists.

    Anything that cannot be checked here, such as a URL, counts as found.
    """
    text = WIKILINK.sub(" ", evidence)  # links are verified after writing
    text = _URL.sub(" ", text).strip()
    if not all(_has_file(tree, name) for name in _files_in(text)):
        return False
    return all(_has_commit(tree, name) for name in _COMMIT.findall(text))


def _files_in(text: str) -> list[str]:
    names = mentions.PATH_IN_PROSE.findall(text)
    if alone := _FILE_ALONE.fullmatch(text):
        names.append(alone["name"])
    return [_LINE_SUFFIX.sub("", name) for name in names]


def _has_file(tree: Tree, name: str) -> bool:
    """Return whether a path exists. A bare file name may be in any folder."""
    path = posixpath.normpath(name)
    if path.startswith("..") or tree.find("", path):
        return True
    if "/" in path:
        return False
    if is_markdown(path):
        return any(posixpath.basename(note).lower() == path.lower() for note in tree.markdown(""))
    return folded(path) in tree.attachments


def _has_commit(tree: Tree, name: str) -> bool:
    git = tree.source.git
    if git.head is None or git.is_shallow:
        return True
    return git.run("rev-parse", "--verify", "--quiet", f"{name}^{{commit}}") is not None
