"""Whether the commits and files that a piece of evidence names are really there."""

from __future__ import annotations

import posixpath
import re

from learnsite.source.paths import is_markdown
from learnsite.source.tree import Tree
from learnsite.text import mentions
from learnsite.text.obsidian import WIKILINK

_ELSEWHERE = re.compile(r"\w+://\S+|\b[\w-]+(\.[\w-]+)*\.(com|org|net|io|dev)/\S*")
# In the middle of a sentence, a hexadecimal word may as well be a container or a run.
_COMMIT = re.compile(
    rf"(?:^\W*(?!\d+\b)|\b(?i:commit|sha|rev|git \w+)\W+)({mentions.COMMIT})(?![\w-])"
)
_FILE_ALONE = re.compile(r"\W*?(?:(?i:file|see):?\s+)?`?([\w-]+\.[A-Za-z]\w{0,9})`?\.?")
_PLACE_IN_FILE = re.compile(r":\d.*")


def is_found(tree: Tree, evidence: str) -> bool:
    """Return False if it names a commit or a file that does not exist. What cannot be checked here counts."""
    text = _ELSEWHERE.sub(
        " ", WIKILINK.sub(" ", evidence)
    ).strip()  # links are verified after writing
    named = [found[0] for found in mentions.IN_PROSE.finditer(text) if "." in found[0]]
    if alone := _FILE_ALONE.fullmatch(text):
        named.append(alone[1])
    files = (_PLACE_IN_FILE.sub("", name) for name in named)
    return all(_has_file(tree, file) for file in files) and all(
        _has_commit(tree, c) for c in _COMMIT.findall(text)
    )


def _has_file(tree: Tree, name: str) -> bool:
    path = posixpath.normpath(name)
    if path.startswith("..") or tree.find("", path):
        return True
    if "/" in path:
        return False
    if is_markdown(path):
        return any(posixpath.basename(note).lower() == path.lower() for note in tree.markdown(""))
    return path.lower() in tree.attachments


def _has_commit(tree: Tree, name: str) -> bool:
    git = tree.source.git
    if git.head is None or git.is_shallow:
        return True
    return git.run("rev-parse", "--verify", "--quiet", f"{name}^{{commit}}") is not None
