"""CLAUDE.md and AGENTS.md: which of them a block belongs in. Neither is ever created."""

from __future__ import annotations

import re

from learnsite.repo.tree import Tree
from learnsite.text import blocks
from learnsite.text.blocks import Markers
from learnsite.text.outline import Outline

CLAUDE, AGENTS = "CLAUDE.md", "AGENTS.md"
_ONLY_IMPORT = re.compile(r"(\s*(#.*|<!--.*-->)\n)*\s*@(\./)?AGENTS\.md\s*(<!--.*-->\s*)*", re.IGNORECASE)


def homes(tree: Tree, folder: str, order: tuple[str, str], *spellings: Markers, wanted: bool) -> list[str]:
    """The files that have the block; if none has and it is `wanted`, the first in `order` that can take it."""
    paths = [path for name in order if (path := tree.find(folder, name))]
    texts = {path: tree.text(path) for path in paths}
    holders = [path for path, text in texts.items() if text and blocks.mentions(Outline(text), *spellings)]
    if holders or not wanted or None in texts.values():  # a file that cannot be read may hold it
        return holders
    return [path for path in paths if len(paths) == 1 or not _ONLY_IMPORT.fullmatch(texts[path] or "")][:1]
