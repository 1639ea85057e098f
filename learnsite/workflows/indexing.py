"""Filling the index from the sources."""

from __future__ import annotations

import sqlite3
from pathlib import Path
from typing import Any

from learnsite.analysis.drift import glob_expression, glob_start, globs
from learnsite.details import LedgerPeriod
from learnsite.repo.project import open_project
from learnsite.text.words import character_pairs
from learnsite.workflows.load import load

_TABLES = """
    CREATE TABLE facts (name, value);
    CREATE TABLE entries (id, kind, layer, status, title, source, line, body_line, topic, summary, body);
    CREATE VIRTUAL TABLE words USING fts5(title, body, names, pairs, tokenize = 'porter unicode61');
    CREATE TABLE scopes (entry, start, pattern);
    CREATE TABLE citations (entry, path);
    CREATE INDEX cited ON citations (path);
"""


def fill(database: sqlite3.Connection, folder: Path) -> dict[str, Any]:
    """Returns the facts to keep with it."""
    project = open_project(folder)
    loaded = load(project.options)
    if project.config_file:
        loaded.tree.disk.watch_anywhere(project.config_file)
    database.executescript(_TABLES)
    for entry in loaded.catalog.entries:
        body = entry.body
        if isinstance(entry.details, LedgerPeriod):
            body = "\n".join(event.reason for event in entry.details.events)
        fields = (
            entry.id,
            entry.kind,
            entry.layer,
            entry.status,
            entry.title,
            entry.source,
            entry.line,
            entry.body_line,
        )
        row = database.execute(
            f"INSERT INTO entries VALUES ({', '.join('?' * 11)})", (*fields, entry.group, entry.summary, body)
        ).lastrowid
        names = " ".join((entry.key, entry.group, entry.summary, *entry.tags, *entry.names))
        words = (row, entry.title, body, names, " ".join(character_pairs(f"{entry.title} {body}")))
        database.execute("INSERT INTO words (rowid, title, body, names, pairs) VALUES (?, ?, ?, ?, ?)", words)
        if entry.layer == "current":
            scopes = [(row, glob_start(glob), glob_expression(glob)) for glob in globs(entry)]
            database.executemany("INSERT INTO scopes VALUES (?, ?, ?)", scopes)
            cited = loaded.connections.citations.get(entry, ())
            database.executemany("INSERT INTO citations VALUES (?, ?)", [(row, citation.path) for citation in cited])
    waiting = sum(len(entry.waiting) for entry in loaded.catalog.entries)
    return {"root": str(loaded.tree.disk.root), "seen": vars(loaded.tree.disk.seen), "waiting": waiting}
