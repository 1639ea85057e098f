"""Bringing the search index up to date with the sources, entry by entry."""

from __future__ import annotations

import hashlib
import json
import sqlite3
from collections import Counter
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

from learnsite.cache import Content
from learnsite.cache.codec import digest
from learnsite.catalog.claims import globs
from learnsite.catalog.load import load
from learnsite.model.catalog import Load
from learnsite.model.entry import Entry
from learnsite.recall import entry_rows, freshness
from learnsite.recall.entry_rows import Row, Rows
from learnsite.recall.files.mentions import Finder, Mention
from learnsite.recall.search import numbering
from learnsite.recall.search.full_text import FullTextTable
from learnsite.source.config.project import open_project
from learnsite.source.git.commits import ResolvedCommit
from learnsite.source.revision import source_for
from learnsite.source.worktree import WorkTree
from learnsite.text.search_terms import Vocabulary

# `entry` is a rowid of `entries`. Those follow no order, so `places` has the catalog's.
# A row of `sections` has the same rowid as its text in the full-text table `words`.
_TABLES = f"""
    CREATE TABLE entries ({", ".join(Row._fields)});
    CREATE TABLE places (entry INTEGER PRIMARY KEY, place, digest);
    CREATE TABLE ranks (
        entry INTEGER PRIMARY KEY, kind, tier, original, is_copy, words, text_digest
    );
    CREATE TABLE sections (first_word INTEGER PRIMARY KEY, entry, heading, level, start, end);
    CREATE TABLE names (name, entry, PRIMARY KEY (name, entry)) WITHOUT ROWID;
    CREATE TABLE vocabulary (word PRIMARY KEY, texts) WITHOUT ROWID;
    CREATE TABLE scopes (entry, glob, start, pattern);
    CREATE TABLE mentions (entry, {", ".join(Mention._fields)});
    CREATE INDEX mentioned ON mentions (path);
    CREATE TABLE loads (agent, source, pattern);
"""
_AMONG = "IN (SELECT value FROM json_each(?))"
_COUNT_WORD = """
    INSERT INTO vocabulary VALUES (?, ?) ON CONFLICT DO UPDATE SET texts = texts + excluded.texts
"""


def update(folder: Path, at: ResolvedCommit | None, earlier: Content | None) -> Content:
    """Return the index as a serialized database. It reuses the unchanged rows of an earlier one."""
    project = open_project(folder)
    options = project.options.as_of(at) if at else project.options
    git_state = freshness.git_state(options.root)
    work_tree = WorkTree(options.root)
    if project.config_file:
        work_tree.watch(project.config_file)
    source = source_for(options, work_tree)
    catalog = load(source, options, for_recall=True)
    finder = Finder(catalog)
    rows = {entry: entry_rows.of(entry, catalog, source, finder) for entry in catalog.entries}
    work_tree.observations.sought_files.update(finder.sought)
    with closing(sqlite3.connect(":memory:")) as database:
        _Writer(database).write(rows, earlier.data if earlier else None)
        _write_loads(database, catalog.loads)
        data = database.serialize()
    nested = work_tree.ignores.repositories_asked()
    facts = {
        "observations": freshness.record(work_tree.observations, git_state, nested),
        "waiting": sum(len(entry.waiting) for entry in catalog.entries),
        "model": options.meaning_model,
    }
    return Content(facts, memoryview(data))


def _write_loads(database: sqlite3.Connection, loads: Iterable[Load]) -> None:
    """Record each file that an agent loads by itself, with a pattern of the paths that load it."""
    rows = [
        (one.agent, one.path, pattern)
        for one in loads
        for pattern in ([""] if one.when == "always" else map(globs.to_regex, one.paths))
    ]
    database.execute("DELETE FROM loads")
    database.executemany("INSERT INTO loads VALUES (?, ?, ?)", rows)
    database.commit()


class _Writer:
    """Makes a database hold the rows of some entries, and no others."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self._words = FullTextTable(database)
        self._added_words = Vocabulary()
        self._removed_words = Vocabulary()

    def write(self, rows: dict[Entry, Rows], earlier: memoryview | None) -> None:
        digests = {entry: digest(one) for entry, one in rows.items()}
        kept = self._start_from(earlier, set(digests.values()))
        places = []
        for place, (entry, one) in enumerate(rows.items()):
            number = kept.pop(digests[entry]) if digests[entry] in kept else self._add(entry, one)
            places.append((number, place, digests[entry]))
        self._database.executemany("REPLACE INTO places VALUES (?, ?, ?)", places)
        counts: Counter[str] = self._added_words.counts()
        counts.subtract(self._removed_words.counts())
        self._database.executemany(_COUNT_WORD, counts.items())
        self._database.commit()

    def _start_from(self, earlier: memoryview | None, wanted: set[bytes]) -> dict[bytes, int]:
        """Load the wanted entries of an earlier database, and return their rowids by digest."""
        if earlier:
            self._database.deserialize(earlier)
            known = self._database.execute("SELECT digest, entry FROM places").fetchall()
            kept = {digest: entry for digest, entry in known if digest in wanted}
            if 2 * len(kept) >= len(known):  # removing an entry takes as long as adding one
                self._remove({entry for _, entry in known} - set(kept.values()))
                return kept
            self._database.deserialize(_empty_database())
        self._database.executescript(_TABLES)
        self._words.create()
        return {}

    def _remove(self, entries: set[int]) -> None:
        listed = (json.dumps([*entries]),)
        found = self._database.execute(f"SELECT rowid, * FROM entries WHERE rowid {_AMONG}", listed)
        rows = {entry: Row(*values) for entry, *values in found}
        query = f"SELECT rowid, entry, start, end FROM sections WHERE entry {_AMONG}"
        for section, entry, start, end in self._database.execute(query, listed).fetchall():
            self._words.remove(section, _text(rows[entry], start, end))
        for entry, row in rows.items():
            if row.labels:
                self._words.remove(numbering.title_start(entry), row.called)
            self._removed_words.add(_whole_text(row))
        self._database.execute(f"DELETE FROM entries WHERE rowid {_AMONG}", listed)
        for table in ("places", "ranks", "sections", "names", "scopes", "mentions"):
            self._database.execute(f"DELETE FROM {table} WHERE entry {_AMONG}", listed)

    def _add(self, entry: Entry, rows: Rows) -> int:
        """Add an entry, and return its rowid."""
        row = rows.row
        number = self._insert("entries", *row)
        for name in rows.names:
            self._insert("names", name, number)
        if row.labels:
            self._add_words(number, entry, rows)
        self._added_words.add(_whole_text(row))
        for glob in rows.scopes:
            self._insert("scopes", number, glob, globs.literal_prefix(glob), globs.to_regex(glob))
        for mention in rows.mentions:
            self._insert("mentions", number, *mention)
        return number

    def _add_words(self, number: int, entry: Entry, rows: Rows) -> None:
        row = rows.row
        self._words.add(numbering.title_start(number), row.called)
        place = numbering.text_start(number)
        for section in entry_rows.sections(entry, row.body):
            self._insert("sections", place, number, *section)
            place += max(1, self._words.add(place, _text(row, section.start, section.end)))
        words = place - numbering.text_start(number)
        is_copy = rows.original != row.id
        texts = json.dumps([row.title, row.summary, row.about, row.body])
        text_digest = hashlib.blake2b(texts.encode(), digest_size=12).hexdigest()
        ranked_by = (row.kind, rows.tier, rows.original, is_copy, words)
        self._insert("ranks", number, *ranked_by, text_digest)

    def _insert(self, table: str, *values: object) -> int:
        placeholders = ", ".join("?" * len(values))
        added = self._database.execute(f"INSERT INTO {table} VALUES ({placeholders})", values)
        return added.lastrowid or 0


def _empty_database() -> bytes:
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute("PRAGMA user_version = 1")  # one with no page cannot be serialized
        return database.serialize()


def _text(row: Row, start: int | None, end: int | None) -> str:
    """Return the text of a section."""
    return f"{row.labels}\n{row.about}" if start is None else row.body[start:end]


def _whole_text(row: Row) -> str:
    return f"{row.labels}\n{row.about}\n{row.body}" if row.labels else ""
