"""Finding instruction files, such as CLAUDE.md and AGENTS.md, and choosing one for a block.

learnsite never creates an instruction file.
"""

from __future__ import annotations

import re

from learnsite.cache import cached
from learnsite.model.hosts import AGENTS_MD, CLAUDE_MD, HOSTS
from learnsite.source.protocol import Source
from learnsite.source.tree import Tree
from learnsite.systems import host_settings
from learnsite.text.editing import blocks
from learnsite.text.editing.blocks import Markers
from learnsite.text.markdown import claude_imports
from learnsite.text.markdown.outline import Outline
from learnsite.text.paths import folder_of, is_markdown, name_of

_PATHS = [path for host in HOSTS for path in host.instructions]
NAMES = tuple(dict.fromkeys(map(name_of, _PATHS)))
_HOST_FOLDERS = {folder_of(path) for path in _PATHS} - {""}  # such as `.claude`

_CLAUDE_MAX_LINES = 200  # as Claude Code advises
_MAX_HOPS = 4  # of Claude Code's imports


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
    If CLAUDE.md imports AGENTS.md, that is AGENTS.md, which every agent then loads.
    """
    paths = [path for name in order if (path := tree.find(folder, name))]
    texts = {path: tree.text(path) for path in paths}
    with_block = [path for path, text in texts.items() if text and _has_block(text, spellings)]
    if with_block or not wanted:
        return with_block
    if None in texts.values():  # an unreadable file may already contain the block
        return []
    files = [path for path in paths if not _is_link_as_file(tree, path)]
    shared = tree.find(folder, AGENTS_MD)
    if shared in files and _claude_imports(tree, folder, shared):
        return [shared]
    return files[:1]


def _claude_imports(tree: Tree, folder: str, path: str) -> bool:
    """Return whether one of a folder's shared files makes Claude Code load the file at `path`."""
    starts = filter(None, (tree.find(folder, name) for name in (CLAUDE_MD, f".claude/{CLAUDE_MD}")))
    reader = tree.fork()  # a problem in an imported file must not stop the write
    return any(path in with_imports(reader, start) for start in starts)


def with_imports(tree: Tree, first: str) -> list[str]:
    """Return a file and the files that it imports, directly or indirectly."""
    hops = {first: 0}
    pending = [first]
    for path in pending:  # imports are appended during the loop
        for imported in imports_of(tree, path) if hops[path] < _MAX_HOPS else ():
            item = tree.source.item(imported.path)
            if item and not item.is_folder and imported.path not in hops:
                hops[imported.path] = hops[path] + 1
                pending.append(imported.path)
    return pending


def imports_of(tree: Tree, path: str) -> list[claude_imports.Import]:
    note = tree.note(path) if is_markdown(path) or "." not in name_of(path) else None
    return claude_imports.imports_in(path, note.text) if note else []


def _is_link_as_file(tree: Tree, path: str) -> bool:
    return tree.source.ignores.is_link_as_file(tree.source.real(path) or path, tree.peek(path))


@cached
def _has_block(text: str, spellings: tuple[Markers, ...]) -> bool:
    return "<!--" in text and blocks.mentions(Outline(text), *spellings)


def describe_oversize(source: Source, path: str, text: str) -> str | None:
    """Describe how an instruction file exceeds its agent's size limit, or return None."""
    codex = host_settings.codex(source)
    by_codex = source.find(folder_of(path), *codex.names)
    size = len(text.encode(errors="replace"))
    if size > codex.max_bytes and by_codex and source.real(by_codex) == source.real(path):
        kibibytes, rest = divmod(codex.max_bytes, 1024)
        limit = f"{codex.max_bytes:,} bytes" if rest else f"{kibibytes} KiB"
        return f"{size:,} bytes, past the {limit} at which Codex stops reading"
    if name_of(path).lower() == CLAUDE_MD.lower():
        lines = len(claude_imports.as_loaded(text).splitlines())
        if lines > _CLAUDE_MAX_LINES:
            return f"{lines} lines, past the {_CLAUDE_MAX_LINES} that agents follow well"
    return None
