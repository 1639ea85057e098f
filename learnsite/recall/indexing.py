"""Making the index from the sources."""

from __future__ import annotations

import sqlite3
from contextlib import closing
from pathlib import Path

from learnsite.cache import Kept
from learnsite.catalog import globs
from learnsite.catalog.load import load
from learnsite.model.catalog import Catalog
from learnsite.model.details import LedgerPeriod
from learnsite.model.entry import Entry
from learnsite.model.kinds import KINDS
from learnsite.source.project import open_project
from learnsite.source.worktree import WorkTree
from learnsite.text.words import character_pairs

_TABLES = """
    CREATE TABLE entries (
        id, kind, layer, status, title, source, line, body_line, topic, summary, body, tier
    );
    CREATE VIRTUAL TABLE words USING fts5(title, body, names, pairs, tokenize = 'porter unicode61');
    CREATE TABLE scopes (entry, start, pattern);
    CREATE TABLE citations (entry, path);
    CREATE INDEX cited ON citations (path);
"""
_ADD_ENTRY = "INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
_ADD_WORDS = "INSERT INTO words (rowid, title, body, names, pairs) VALUES (?, ?, ?, ?, ?)"


def make(folder: Path) -> Kept:
    """Return the database as bytes, with the facts to keep beside it."""
    project = open_project(folder)
    source = WorkTree(project.options.root)
    if project.config_file:
        source.watch(project.config_file)
    catalog = load(source, project.options)
    with closing(sqlite3.connect(":memory:")) as database:
        database.executescript(_TABLES)
        for entry in catalog.entries:
            _add(database, catalog, entry)
        database.commit()
        data = database.serialize()
    facts = {
        # Git's answers change with every edit to the code, and none of them is in the index.
        "observations": source.observations.as_json(with_git=False),
        "waiting": sum(len(entry.waiting) for entry in catalog.entries),
    }
    return Kept(facts, memoryview(data))


def _tier(entry: Entry) -> int:
    """Current truth comes first whatever the scores, then history, and then mere documents."""
    if KINDS[entry.kind].is_secondary:
        return 2
    return 0 if entry.layer == "current" else 1


def _add(database: sqlite3.Connection, catalog: Catalog, entry: Entry) -> None:
    body = entry.body
    body_line = None if entry.is_on_one_line else entry.body_line  # unless it is the file's text
    if isinstance(entry.details, LedgerPeriod):
        body = "\n".join(event.reason for event in entry.details.events)
        body_line = None
    what = (entry.id, entry.kind, entry.layer, entry.status, entry.title)
    where = (entry.source, entry.line, body_line)
    text = (entry.group, entry.summary, body)
    row = database.execute(_ADD_ENTRY, (*what, *where, *text, _tier(entry))).lastrowid

    values = " ".join(
        value for one in entry.properties if not one.is_repeated for value in one.values
    )
    called = (entry.key, entry.own_id, entry.group, *entry.tags, *entry.names)
    names = " ".join((*called, entry.summary, values))
    pairs = " ".join(character_pairs(f"{entry.title} {body} {values}"))
    database.execute(_ADD_WORDS, (row, entry.title, body, names, pairs))

    if entry.layer == "current":
        scopes = [(row, globs.start(glob), globs.expression(glob)) for glob in globs.of(entry)]
        database.executemany("INSERT INTO scopes VALUES (?, ?, ?)", scopes)
        cited = [(row, citation.path) for citation in catalog.citations.get(entry, ())]
        database.executemany("INSERT INTO citations VALUES (?, ?)", cited)
