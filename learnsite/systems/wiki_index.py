"""A wiki's index, whoever reads that wiki. It summarises the pages, private ones too."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple
from urllib.parse import unquote

from learnsite.cache import cached
from learnsite.model.entry import Entry
from learnsite.source.paths import folder_of, is_markdown, name_of, without_extension
from learnsite.source.tree import Tree
from learnsite.text import blocks, tables
from learnsite.text.document import parse
from learnsite.text.outline import Outline, without_lines
from learnsite.text.parser import inline_spans
from learnsite.text.spans import InlineLink, Wikilink
from learnsite.text.words import one_line

NAMES = ("index.md", "README.md", "Home.md")

_ENDINGS = tuple(f"/{name.lower()}" for name in NAMES)
_LETTER = re.compile(r"[^\W\d_]")
_DASH = re.compile(r"[*_]*\s*(?:[—–:：]|-+\s)\s*")
_WRAPPED = re.compile(r"\s+(?![-*+]\s|\d+[.)]\s)\S")


class Listing(NamedTuple):
    """A line of an index that starts with a link."""

    lines: range
    target: str  # without its extension
    is_wikilink: bool
    summary: str


@cached
def listings(text: str) -> list[Listing]:
    """Return the lines of an index that each stand for one page."""
    outline = Outline(text)
    found = []
    for number, line in outline.prose():
        if listing := _listing(line):
            below = range(number + 1, len(outline.lines))
            wrapped = list(takewhile(lambda at: _WRAPPED.match(outline.lines[at]), below))
            rest = " ".join(outline.lines[at] for at in wrapped) if listing.summary else ""
            summary = one_line(f"{listing.summary} {rest}")
            lines = range(number, number + 1 + len(wrapped))
            found.append(listing._replace(lines=lines, summary=summary))
    return found


@cached  # when one page changes, all other lines of the index stay the same
def _listing(line: str) -> Listing | None:
    spans = inline_spans(line) if "[" in line else ()
    link = next((span for span in spans if isinstance(span, InlineLink | Wikilink)), None)
    if link is None or _LETTER.search(line, 0, link.start):
        return None
    target = without_extension(unquote(link.target).partition("#")[0].rstrip("\\ "))
    rest = line[link.end :]
    if tables.raw_cells(line):
        cells = re.split(r"(?<!\\)\|", rest)[1:]
        summary = next(filter(_LETTER.search, cells), "").replace("\\|", "|")
    else:
        dash = _DASH.match(rest)
        summary = rest[dash.end() :] if dash else ""
    summary = blocks.without_local_links(summary.strip())
    return Listing(range(0), target, isinstance(link, Wikilink), summary)


class Pages:
    """Some files, which the lines of an index may name."""

    def __init__(self, paths: Iterable[str]) -> None:
        self._by_stem: dict[str, list[str]] = {}
        for path in paths:
            self._by_stem.setdefault(without_extension(name_of(path)).casefold(), []).append(path)

    def named(self, listing: Listing, index: str) -> str | None:
        """Return the file in or below the index's folder that a line names."""
        folder = folder_of(index)
        namesakes = self._by_stem.get(name_of(listing.target).casefold(), ())
        paths = [path for path in namesakes if path != index and path.startswith(f"{folder}/")]
        if not listing.is_wikilink:
            readings = (posixpath.join(folder, listing.target), listing.target.lstrip("/"))
            wanted = [posixpath.normpath(reading).casefold() for reading in readings]
            paths = [path for path in paths if without_extension(path).casefold() in wanted]
        elif len(paths) > 1:
            # A wikilink may start with a name for the whole wiki, so its first folder is left out.
            ending = "/".join(listing.target.split("/")[-2:]).casefold()
            paths = [path for path in paths if without_extension(path).casefold().endswith(ending)]
        return paths[0] if len(paths) == 1 else None


def applied(entries: Sequence[Entry], tree: Tree) -> list[Entry]:
    """Return the entries with their indexes' summaries, and the indexes without private pages."""
    wiki = {entry.source: entry for entry in entries if entry.kind == "wiki"}
    indexes = list(_indexes(wiki, tree))
    if not indexes:
        return list(entries)
    pages = Pages([*wiki, *filter(is_markdown, tree.withheld)])
    summaries: dict[str, str] = {}
    private: dict[str, list[int]] = {}
    for index, text in indexes:
        for listing in listings(text):
            page = pages.named(listing, index)
            if page in tree.withheld:
                private.setdefault(index, []).extend(listing.lines)
            elif page and listing.summary and (index in wiki or not wiki[page].summary):
                summaries.setdefault(page, listing.summary)

    def revised(entry: Entry) -> Entry:
        if entry.source in private:
            entry = without_body_lines(entry, frozenset(private[entry.source]))
        return _with_summary(entry, summaries[entry.source]) if entry.source in summaries else entry

    return [revised(entry) if entry.kind == "wiki" else entry for entry in entries]


def _indexes(wiki: dict[str, Entry], tree: Tree) -> Iterator[tuple[str, str]]:
    """Yield each index with its text. atl's, which is no entry, only repeats what pages say."""
    for source, entry in wiki.items():
        if source.lower().endswith(_ENDINGS):
            yield source, entry.body
    if not all(entry.summary for entry in wiki.values()):
        sources = (source for source, section in tree.indexes.items() if section == "wiki")
        yield from ((note.path, note.body) for note in map(tree.note, sources) if note)


@cached
def without_body_lines(entry: Entry, numbers: frozenset[int]) -> Entry:
    """Return an entry without these lines of its body, in its summary too."""
    body = without_lines(entry.body, numbers)
    summary = parse(body).summary if _is_summarised_by_its_text(entry) else entry.summary
    return replace(entry, body=body, summary=summary)


@cached
def _with_summary(entry: Entry, summary: str) -> Entry:
    return replace(entry, summary=summary) if _is_summarised_by_its_text(entry) else entry


def _is_summarised_by_its_text(entry: Entry) -> bool:
    return entry.summary == parse(entry.body).summary
