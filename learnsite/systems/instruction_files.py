"""Finding instruction files, such as CLAUDE.md and AGENTS.md, and choosing one for a block.

learnsite never creates an instruction file.
"""

from __future__ import annotations

import re

from learnsite.cache import cached
from learnsite.model.hosts import AGENTS_MD, CLAUDE_MD, HOSTS
from learnsite.source.tree import Tree
from learnsite.text.editing import blocks
from learnsite.text.editing.blocks import Markers
from learnsite.text.markdown.outline import Outline
from learnsite.text.paths import folder_of, name_of

_PATHS = [path for host in HOSTS for path in host.instructions]
NAMES = tuple(dict.fromkeys(map(name_of, _PATHS)))
_HOST_FOLDERS = {folder_of(path) for path in _PATHS} - {""}  # such as `.claude`

_CLAUDE_MAX_LINES = 200  # as Claude Code advises
_AGENTS_MAX_KIB = 32  # Codex stops reading there

_ONLY_IMPORT = re.compile(
    r"(\s*(#.*|<!--.*-->)\n)*"  # headings and comments
    r"\s*@(\./)?AGENTS\.md\s*"  # the import
    r"(?><!--.*?-->\s*)*",  # more comments
    re.IGNORECASE,
)


def find_all(tree: Tree) -> list[str]:
    """Return the instruction files at any depth.

    Below the root, letter case must match: a nested `agents.md` is an ordinary page.
    """
    paths = tree.source.survey.notes_named(*NAMES)
    return [path for path in paths if name_of(path) in NAMES or "/" not in path]


def scope_folder(path: str) -> str:
    """Return the folder that an instruction file applies to, or "" for the whole repository."""
    folder = folder_of(path) if name_of(path) in NAMES else ""
    return folder_of(folder) if name_of(folder).lower() in _HOST_FOLDERS else folder


def as_glob(folder: str) -> str:
    """Escape a folder's path for use in a glob, since a name may look like `[id]`."""
    return re.sub(r"([*?\[\]\\])", r"\\\1", folder)


def files_for_block(
    tree: Tree, folder: str, order: tuple[str, str], *spellings: Markers, wanted: bool
) -> list[str]:
    """Return the instruction files in `folder` that contain the block, or that should get it.

    `order` is the file names to try, and `spellings` the forms of the block's markers.
    If no file has the block and it is `wanted`, return the first file that can take it.
    A file that only imports AGENTS.md is chosen only if there is no other file.
    """
    paths = [path for name in order if (path := tree.find(folder, name))]
    texts = {path: tree.text(path) for path in paths}
    with_block = [path for path, text in texts.items() if text and _has_block(text, spellings)]
    if with_block or not wanted:
        return with_block
    if None in texts.values():  # an unreadable file may already contain the block
        return []
    files = [path for path in paths if not _is_link_as_file(tree, path)]
    if len(files) == 1:
        return files
    for path in files:
        if not _ONLY_IMPORT.fullmatch(texts[path] or ""):
            return [path]
    return []


def _is_link_as_file(tree: Tree, path: str) -> bool:
    return tree.source.ignores.is_link_as_file(tree.source.real(path) or path, tree.peek(path))


@cached
def _has_block(text: str, spellings: tuple[Markers, ...]) -> bool:
    return "<!--" in text and blocks.mentions(Outline(text), *spellings)


def describe_oversize(path: str, text: str) -> str | None:
    """Describe how an instruction file exceeds its agent's size limit, or return None."""
    name = path.rpartition("/")[2].lower()
    if name == CLAUDE_MD.lower():
        lines = len(text.splitlines())
        if lines > _CLAUDE_MAX_LINES:
            return f"{lines} lines, past the {_CLAUDE_MAX_LINES} that agents follow well"
    if name == AGENTS_MD.lower():
        size = len(text.encode(errors="replace"))
        if size > _AGENTS_MAX_KIB * 1024:
            return f"{size:,} bytes, past the {_AGENTS_MAX_KIB} KiB at which Codex stops reading"
    return None
