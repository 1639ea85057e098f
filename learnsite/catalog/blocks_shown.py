"""A managed block as a page shows it. The file lists every note; the page, published ones."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from learnsite.cache import cached
from learnsite.catalog.replacing import with_replacements
from learnsite.model.entry import Entry
from learnsite.source.paths import folder_of, folders_above, is_markdown
from learnsite.systems.wiki_index import without_body_lines
from learnsite.text import blocks
from learnsite.text.block_names import LISTS_OF_FILES, LISTS_OF_TOPICS
from learnsite.text.index_links import encode_target, links_on
from learnsite.text.outline import Outline
from learnsite.text.parser import plain

_OF_FILES = re.compile(LISTS_OF_FILES)
_OF_TOPICS = re.compile(LISTS_OF_TOPICS)
_MAY_HAVE_ONE = re.compile(rf"<!--\s*({LISTS_OF_FILES}|{LISTS_OF_TOPICS})", re.IGNORECASE)
_LISTED_IN_CODE = re.compile(r"\s*[-*+]\s+`([^`]+)`")
_NO_TOPICS_YET = "_(no "


class _Listed(NamedTuple):
    lines: range
    name: str  # a path, or a topic


def with_published_lines(entries: Sequence[Entry]) -> list[Entry]:
    """Return the entries, whose blocks list nothing but these same entries."""
    if not any(map(_listed, entries)):
        return list(entries)
    known = {entry.source for entry in entries}
    known.update(folder for source in list(known) for folder in folders_above(source))
    known.update(entry.group.casefold() for entry in entries if entry.system == "rota")

    def shown(entry: Entry) -> Entry:
        unknown = (listed for listed in _listed(entry) if listed.name not in known)
        numbers = frozenset(number for listed in unknown for number in listed.lines)
        return without_body_lines(entry, numbers) if numbers else entry

    return with_replacements(entries, {entry: shown(entry) for entry in entries if _listed(entry)})


@cached
def _listed(entry: Entry) -> list[_Listed]:
    if not (entry.whole_file and "<!--" in entry.body and _MAY_HAVE_ONE.search(entry.body)):
        return []
    outline = Outline(entry.body)
    found: list[_Listed] = []
    for name, begin, end in blocks.all_blocks(outline, unclosed=True):
        if _OF_FILES.fullmatch(name):
            found += _files(outline, range(begin, end), folder_of(entry.source))
        elif _OF_TOPICS.fullmatch(name):
            found += (
                _Listed(outline.entry_at(number), plain(topic).casefold())
                for number, topic in outline.list_items(begin, end)
                if not topic.startswith(_NO_TOPICS_YET)
            )
    return found


def _files(outline: Outline, inside: range, folder: str) -> Iterator[_Listed]:
    """Yield each note or folder that a line names, with the lines of its item."""
    ends = {
        token.map[0]: token.map[1]
        for token in outline.tokens
        if token.map and token.type == "paragraph_open" and token.level > 0
    }
    for number, line in outline.prose(inside.start, inside.stop):
        for path in _paths_on(line):
            full = posixpath.normpath(posixpath.join(folder, path)).lstrip("/")
            yield _Listed(range(number, ends.get(number, number + 1)), full)


@cached
def _paths_on(line: str) -> list[str]:
    paths = [link.path for link in links_on(line) if link.path and ":/" not in link.path]
    if without_link := _LISTED_IN_CODE.match(line):
        paths.append(without_link[1])
    return [path for path in paths if is_markdown(path) or f"{encode_target(path)}/)" in line]
