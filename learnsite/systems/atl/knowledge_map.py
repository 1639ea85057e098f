"""The knowledge map in CLAUDE.md or AGENTS.md: one line for each wiki page."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from learnsite.cache import cached
from learnsite.model.edit import Edit
from learnsite.source.note import Note
from learnsite.source.paths import is_markdown
from learnsite.source.tree import Tree
from learnsite.systems import instructions, sources
from learnsite.systems.atl import pages
from learnsite.systems.atl.map_form import MARKERS, exact
from learnsite.systems.atl.map_items import read_map
from learnsite.systems.atl.map_revision import revise
from learnsite.systems.notes import key_below
from learnsite.text import blocks
from learnsite.text.outline import Outline, block_tokens
from learnsite.text.words import one_line

BLOCK = "knowledge-map"

_METADATA = re.compile(r"[>\s*_]*(last updated|sources?)\b[*_]*:", re.IGNORECASE)
_NO_PROSE = re.compile(
    r"\[![\w-]+\][+-]?"  # the first line of a callout
    r"|\[?!\[.*\)"  # an image or a badge
)


def edits(tree: Tree, reset: bool) -> Iterator[Edit]:
    """Yield the edit of each instruction file that has the map, or is to get it."""
    if BLOCK not in tree.options.blocks:
        return
    topics = list(_topics(tree))
    order = (instructions.CLAUDE, instructions.AGENTS)
    for home in instructions.homes(tree, "", order, MARKERS, wanted=bool(topics)):
        yield Edit(home, BLOCK, _Rewriter(tree, topics, home, reset).rewrite)


def _topics(tree: Tree) -> Iterator[str]:
    for folder in pages.folders(tree, "wiki"):
        if folder.lower().startswith(".atl"):
            paths = tree.markdown(folder)
        else:  # Unrelated tools keep nested wikis in .claude/wiki; atl's own is flat.
            paths = filter(is_markdown, tree.files(folder))
        yield from (path for path in paths if key_below(folder, path).lower() != "index")


@dataclass
class _Rewriter:
    """It rewrites one file's map. It reads the pages once, however often it is asked."""

    tree: Tree
    topics: list[str]
    home: str
    reset: bool

    def rewrite(self, text: str) -> str:
        summaries = tuple(self._summaries.items())
        gone = frozenset[str]() if self.reset else self._gone(text)
        return _updated(text, summaries, gone, self.reset)

    @cached_property
    def _summaries(self) -> dict[str, str]:
        return sources.summaries(self.tree, self.topics, self.home, _summary)

    def _gone(self, text: str) -> frozenset[str]:
        """Return the deleted pages that the map still lists."""
        found = read_map(text)
        if found is None:
            return frozenset()
        unknown = [item.path for item in found.items if item.path not in self._summaries]
        return frozenset(sources.gone(self.tree, unknown))


@cached
def _updated(
    text: str, listed: tuple[tuple[str, str], ...], gone: frozenset[str], reset: bool
) -> str:
    """Return the text with its map up to date. `listed` has each page's path and summary."""
    summaries = dict(listed)
    found = read_map(text)
    if found is None:
        return _with_new_map(text, summaries) if summaries else text
    if found.is_blank and not (summaries or reset):
        return text
    lines = exact(summaries) if reset or found.is_blank else revise(found, summaries, gone)
    return found.outline.replaced(found.inside.start, found.inside.stop, lines)


def _with_new_map(text: str, summaries: dict[str, str]) -> str:
    outline = Outline(text)
    lines = [MARKERS.begin, *exact(summaries), MARKERS.end]
    return blocks.insert(outline, lines, blocks.before_first_section(outline))


def _summary(page: Note) -> str:
    return blocks.inert(blocks.without_local_links(_first_line(page.text)), imports=True)


def _first_line(text: str) -> str:
    """Return a page's first line of prose, past the v1 template's `Last updated` quote."""
    for before, token in pairwise(block_tokens(text)):
        if before.type != "paragraph_open":
            continue
        for line in token.content.split("\n"):
            if _METADATA.match(line):
                break
            if not _NO_PROSE.fullmatch(line.strip()):
                return one_line(line)
    return ""
