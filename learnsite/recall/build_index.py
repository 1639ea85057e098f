"""Building the search index from the sources."""

from __future__ import annotations

import json
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing
from itertools import accumulate, pairwise
from pathlib import Path
from typing import NamedTuple

from learnsite.cache import StoreEntry
from learnsite.catalog.claims import globs
from learnsite.catalog.load import load
from learnsite.model.catalog import Catalog
from learnsite.model.details import LedgerPeriod
from learnsite.model.entry import Entry
from learnsite.model.kinds import KINDS
from learnsite.recall import citing_sentences
from learnsite.recall.search.full_text import FullTextTable
from learnsite.source.config.project import open_project
from learnsite.source.git.commits import ResolvedCommit
from learnsite.source.protocol import Source
from learnsite.source.revision import source_for
from learnsite.source.worktree import WorkTree
from learnsite.text.markdown.document import parse
from learnsite.text.search_terms import Vocabulary, exact_form
from learnsite.text.strings import one_line

# A row of `sections` has the same rowid as its text in the full-text table `words`.
# `original` is the id of the page that an entry repeats, or else its own id.
# The section whose `start` is NULL is the entry's metadata: title, ids, summary and properties.
# `about` is the text outside the body, such as properties, a paragraph each. `about_lines` has
# their line numbers, and `stale` the failed claims, both as JSON.
_TABLES = """
    CREATE TABLE entries (
        id, kind, layer, status, title, source, line, body_line,
        topic, summary, about, about_lines, body, stale
    );
    CREATE TABLE sections (entry, kind, tier, original, heading, level, start, end);
    CREATE TABLE names (name, entry, PRIMARY KEY (name, entry)) WITHOUT ROWID;
    CREATE TABLE vocabulary (words);
    CREATE TABLE scopes (entry, start, pattern);
    CREATE TABLE citations (entry, path, line, sentence);
    CREATE INDEX cited ON citations (path);
"""
_OUR_SKILL = "learnsite"
_MATCHED_PREFIX_LENGTH = 24  # characters used to find a value's line, since the rest may be wrapped


class _Section(NamedTuple):
    heading: str | None
    level: int | None
    start: int | None  # an offset in the body
    end: int | None


def make(folder: Path, at: ResolvedCommit | None = None) -> StoreEntry:
    """Build the index, and return the serialized database with the metadata to cache beside it."""
    started = time.monotonic()
    project = open_project(folder)
    options = project.options.as_of(at) if at else project.options
    work_tree = WorkTree(options.root)
    if project.config_file:
        work_tree.watch(project.config_file)
    source = source_for(options, work_tree)
    catalog = load(source, options)
    with closing(sqlite3.connect(":memory:")) as database:
        _Writer(database, catalog, source).write()
        data = database.serialize()
    facts = {
        # Only `ls-files` affects the index. Other git output changes with every edit to the code.
        "observations": work_tree.observations.as_json(of_git=("ls-files",)),
        "waiting": sum(len(entry.waiting) for entry in catalog.entries),
        "seconds": time.monotonic() - started,
    }
    return StoreEntry(facts, memoryview(data))


class _Writer:
    """Writes a catalog's entries into an empty database."""

    def __init__(self, database: sqlite3.Connection, catalog: Catalog, source: Source) -> None:
        self._database = database
        self._catalog = catalog
        self._source = source
        self._words = FullTextTable.create(database)
        self._vocabulary = Vocabulary()

    def write(self) -> None:
        self._database.executescript(_TABLES)
        for row, entry in enumerate(self._catalog.entries, start=1):
            self._add_text(row, entry)
            if entry.layer == "current":
                self._add_files(row, entry)
        self._insert("vocabulary", " ".join(self._vocabulary.words()))
        self._database.commit()

    def _insert(self, table: str, *values: object) -> None:
        placeholders = ", ".join("?" * len(values))
        self._database.execute(f"INSERT INTO {table} VALUES ({placeholders})", values)

    def _add_text(self, row: int, entry: Entry) -> None:
        """Add an entry's row, its names and its searchable sections."""
        body = entry.body
        # None means that the body's lines do not correspond to lines of the file.
        body_line = None if entry.is_on_one_line else entry.body_line
        if isinstance(entry.details, LedgerPeriod):
            body = "\n\n".join(event.reason for event in entry.details.events)
            body_line = None
        stated = [*_front_matter_texts(entry, self._source), *_texts_around(entry)]
        about = "\n\n".join(text for text, _ in stated)
        lines = json.dumps([line for _, line in stated])
        identity = (entry.id, entry.kind, entry.layer, entry.status, entry.title)
        location = (entry.source, entry.line, body_line)
        stale = json.dumps([claim.public_fields for claim in self._catalog.stale(entry)])
        texts = (entry.group, entry.summary, about, lines, body)
        self._insert("entries", *identity, *location, *texts, stale)

        if entry.kind == "skill" and entry.key.rpartition("/")[2] == _OUR_SKILL:
            return  # not searchable: its example would look like a lesson from this repository
        ids = (entry.shown_id, *entry.other_ids, *entry.names)
        for name in set(map(exact_form, (entry.title, entry.id, *ids))) - {""}:
            self._insert("names", name, row)

        path = entry.source if entry.whole_file else entry.key
        head = "\n".join(
            (entry.title, entry.id, path, entry.group, *ids, *entry.tags, entry.type or "", about)
        )
        self._add_section(row, entry, _Section(None, None, None, None), head)
        for section in _sections(entry, body):
            self._add_section(row, entry, section, body[section.start : section.end])
        self._vocabulary.add(f"{head}\n{body}")

    def _add_section(self, row: int, entry: Entry, section: _Section, text: str) -> None:
        self._words.add(text)
        original = self._catalog.original_of(entry)
        self._insert("sections", row, entry.kind, _tier(entry), original.id, *section)

    def _add_files(self, row: int, entry: Entry) -> None:
        """Add the globs that an entry is scoped to, and the files that it cites."""
        for glob in globs.of(entry):
            self._insert("scopes", row, globs.literal_prefix(glob), globs.to_regex(glob))
        for sentence in citing_sentences.sentences(self._catalog, entry):
            self._insert("citations", row, *sentence)


def _tier(entry: Entry) -> int:
    """Return the ranking tier: 0 for current truth, 1 for a plain document, 2 for history."""
    if entry.layer == "history":
        return 2
    return 1 if KINDS[entry.kind].is_secondary else 0


def _front_matter_texts(entry: Entry, source: Source) -> Iterator[tuple[str, int]]:
    """Yield the summary and each property from an entry's front matter, with its line number."""
    stated = [one for one in entry.properties if not one.is_header_line]
    head = []
    if stated and entry.whole_file:
        head = source.text(entry.source).split("\n", entry.body_line)[: entry.body_line]
    is_own_summary = entry.whole_file and entry.summary != parse(entry.body).summary
    if is_own_summary and entry.summary:
        yield entry.summary, _line_with(entry.summary, head) or entry.line
    for one in stated:
        key_line = _line_with(f"{one.name}:", head)
        for value in one.values:
            if value not in (entry.summary, entry.title):
                line = _line_with(value, head, key_line) or key_line or entry.line
                yield f"{one.name}: {one_line(value)}", line


def _texts_around(entry: Entry) -> Iterator[tuple[str, int]]:
    """Yield each line that a shared file has between an entry and its neighbours."""
    if entry.anchor:
        for text in f"{entry.preface}\n{entry.afterword}".split("\n"):
            if text.strip():
                yield text.strip(), entry.line


def _line_with(text: str, lines: list[str], first: int = 1) -> int:
    """Return the number of the first line, from `first` on, that has the text's start, or 0."""
    numbered = enumerate(lines, start=1)
    return next(
        (n for n, line in numbered if n >= first and text[:_MATCHED_PREFIX_LENGTH] in line), 0
    )


def _sections(entry: Entry, body: str) -> Iterator[_Section]:
    """Yield the parts of a body, each from one heading to the next."""
    headings = parse(body).headings if body is entry.body else []
    line_starts = [0, *accumulate(len(line) + 1 for line in body.split("\n"))]
    starts = [0, *(line_starts[heading.line] for heading in headings), len(body)]
    # Of several H1s, the first is a section like the others.
    has_chapters = sum(heading.level == 1 for heading in headings) > 1
    title = (
        headings[0] if headings and headings[0].text == entry.title and not has_chapters else None
    )
    for heading, (start, end) in zip([None, *headings], pairwise(starts), strict=True):
        if heading and heading is not title:
            yield _Section(heading.text, heading.level, start, end)
        elif body[start:end].strip():
            yield _Section(None, None, start, end)
