"""CLAUDE.md and AGENTS.md: which of them a block belongs in. Neither is ever created."""

from __future__ import annotations

import re

from learnsite.source.tree import Tree
from learnsite.text import blocks
from learnsite.text.blocks import Markers
from learnsite.text.outline import Outline

CLAUDE, AGENTS = "CLAUDE.md", "AGENTS.md"
_ONLY_IMPORT = re.compile(
    r"(\s*(#.*|<!--.*-->)\n)*\s*@(\./)?AGENTS\.md\s*(?><!--.*?-->\s*)*", re.IGNORECASE
)


def homes(
    tree: Tree, folder: str, order: tuple[str, str], *spellings: Markers, wanted: bool
) -> list[str]:
    """The files that have the block; if none has and it is `wanted`, the first in `order` that can take it."""
    paths = [path for name in order if (path := tree.find(folder, name))]
    texts = {path: tree.text(path) for path in paths}
    holders = [
        path for path, text in texts.items() if text and blocks.mentions(Outline(text), *spellings)
    ]
    if holders or not wanted or None in texts.values():  # a file that cannot be read may hold it
        return holders
    return [
        path for path in paths if len(paths) == 1 or not _ONLY_IMPORT.fullmatch(texts[path] or "")
    ][:1]


def excess(path: str, text: str) -> str | None:
    """How an instruction file is too long: Claude Code advises 200 lines at most, and Codex stops reading at 32 KiB."""
    name, lines, size = (
        path.rpartition("/")[2].lower(),
        len(text.splitlines()),
        len(text.encode(errors="replace")),
    )
    if name == CLAUDE.lower() and lines > 200:
        return f"{lines} lines, past the 200 that agents follow well"
    if name == AGENTS.lower() and size > 32 * 1024:
        return f"{size:,} bytes, past the 32 KiB at which Codex stops reading"
    return None
