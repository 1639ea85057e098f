"""The knowledge map in CLAUDE.md or AGENTS.md: one line for each wiki page."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from functools import partial
from itertools import pairwise

from learnsite.cache import cached, stored
from learnsite.model.edit import Edit
from learnsite.model.hosts import AGENTS_MD, CLAUDE_MD
from learnsite.source.note import Note
from learnsite.source.tree import Tree
from learnsite.systems import instruction_files
from learnsite.systems.atl import project_notes
from learnsite.systems.indexes.form import Form, Wording
from learnsite.systems.indexes.items import GROUP_HEADING, Shape, items_in
from learnsite.systems.indexes.reviser import revised
from learnsite.systems.indexes.sources import NoteSources
from learnsite.systems.notes import key_below
from learnsite.text.editing import blocks
from learnsite.text.markdown.outline import Outline, block_tokens
from learnsite.text.paths import is_markdown, without_extension
from learnsite.text.strings import as_label, one_line

BLOCK = "knowledge-map"

_MARKERS = blocks.Markers("<!-- wiki:index:start -->", "<!-- wiki:index:end -->")
_WIKI_PAGE = re.compile(r"(\.atl|\.claude)/wiki/.+\.(md|markdown)", re.IGNORECASE)
_METADATA = re.compile(r"[>\s*_]*(last updated|sources?)\b[*_]*:", re.IGNORECASE)
_NOT_PROSE = re.compile(
    r"\[![\w-]+\][+-]?"  # the first line of a callout
    r"|\[?!\[.*\)"  # an image or a badge
)


def _file_name(path: str) -> str:
    """Return a page's path below its wiki folder."""
    return path.split("/", 2)[2]


class _KnowledgeMap(Form):
    # Agents sort by hand, so a map counts as sorted with or without case and the extension.
    """The knowledge map's index format: a list of links to wiki pages."""

    orders = (
        _file_name,
        lambda path: _file_name(path).lower(),
        lambda path: without_extension(_file_name(path)).lower(),
    )

    def source_at(self, target: str) -> str | None:
        path = target.lstrip("/")
        return path if _WIKI_PAGE.fullmatch(path) else None

    def is_curated(self, text: str, inside: range) -> bool:
        """Return whether the map counts as hand-written, by atl's rule.

        A curated map has a table, group headings, an unsorted list, or listed links that are not to
        wiki pages.
        """
        items = [item for item in items_in(text, inside, "") if item.link]
        listed = [item for item in items if item.bullet or item.shape is Shape.ROW]
        paths = [path for item in listed if (path := self.source_at(item.target))]
        lines = (line for _, line in Outline(text).prose(inside.start, inside.stop))
        return (
            len(paths) < len(listed)
            or any(item.shape is Shape.ROW for item in listed)
            or not any(paths == sorted(paths, key=order) for order in self.orders)
            or any(GROUP_HEADING.match(line) for line in lines if "wiki topics" not in line.lower())
        )


def edits(tree: Tree, reset: bool) -> Iterator[Edit]:
    """Yield an edit for each instruction file that has the map or should get one."""
    if BLOCK not in tree.options.blocks:
        return
    topics = list(_wiki_pages(tree))
    order = (CLAUDE_MD, AGENTS_MD)
    for home in instruction_files.files_for_block(tree, "", order, _MARKERS, wanted=bool(topics)):
        sources = NoteSources.of(tree, BLOCK, _wording, topics, home)
        yield Edit(home, BLOCK, partial(_rewrite, sources, reset), wordings=sources.wanted)


def _wiki_pages(tree: Tree) -> Iterator[str]:
    """Yield the path of each wiki page to list, which excludes the wiki's own index."""
    for folder in project_notes.folders(tree, "wiki"):
        if folder.lower().startswith(".atl"):
            paths = tree.markdown(folder)
        else:  # Unrelated tools keep nested wikis in .claude/wiki; atl's own is flat.
            paths = filter(is_markdown, tree.files(folder))
        yield from (path for path in paths if key_below(folder, path).lower() != "index")


def _rewrite(sources: NoteSources, reset: bool, text: str) -> str:
    """Return an instruction file's text with its map inserted, regenerated or revised."""
    outline = Outline(text)
    block = blocks.find(outline, _MARKERS)
    if block is None:
        lines = [_MARKERS.begin, *_fresh_map(sources.wanted), _MARKERS.end]
        at = blocks.before_first_section(outline)
        return blocks.insert(outline, lines, at) if sources.wanted else text
    is_blank = not outline.text(block.begin + 1, block.end).strip()
    if reset or (is_blank and sources.wanted):
        return outline.replaced(block.begin + 1, block.end, _fresh_map(sources.wanted))
    return revised(text, range(block.begin + 1, block.end), _KnowledgeMap(), sources)


def _fresh_map(wanted: Mapping[str, Wording]) -> list[str]:
    """Return a freshly generated map, without its markers, in the format that atl specifies."""
    root = min(wanted, default=".atl").partition("/")[0]
    return [
        "## 📚 Knowledge map",
        "",
        f"Knowledge lives in `{root}/wiki/` (current truth, topic-organized) "
        f"and `{root}/journal/` (historical record, date-based).",
        "",
        "**Wiki topics:**",
        *_KnowledgeMap().entries(wanted),
        "",
        "**Discipline:** Before working on a topic, scan this list. "
        "If a topic looks relevant, read the page.",
    ]


@cached
def _wording(page: Note) -> Wording:
    return _wording_of(_file_name(page.path), page.text)


@stored
def _wording_of(file_name: str, text: str) -> Wording:
    label = as_label(without_extension(file_name))
    summary = blocks.without_local_links(_first_line(text))
    return Wording(
        blocks.escape_line(label, imports=True), blocks.escape_line(summary, imports=True)
    )


def _first_line(text: str) -> str:
    """Return a page's first line of prose, skipping `Last updated:` and `Sources:` metadata."""
    for before, token in pairwise(block_tokens(text)):
        if before.type != "paragraph_open":
            continue
        for line in token.content.split("\n"):
            if _METADATA.match(line):
                break
            if not _NOT_PROSE.fullmatch(line.strip()):
                return one_line(line)
    return ""
