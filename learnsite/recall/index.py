"""The SQLite index behind `search`, `recall` and the hook. It is made anew when a source changes.

A warm answer must not cost the imports of a cold one, so reading is imported only when needed.
"""

from __future__ import annotations

import json
import re
import sqlite3
from pathlib import Path
from typing import TYPE_CHECKING, Any

from learnsite.cache import Kept, Store
from learnsite.model.kinds import KINDS
from learnsite.source.config.places import CONFIG_NAMES, path_inside
from learnsite.source.observations import Observations

if TYPE_CHECKING:
    from learnsite.recall.search.searching import Found
    from learnsite.source.git import commits

Hit = dict[str, Any]

_KEPT_AS = "index"
_EARLIER_KEPT_AS = "earlier-index"
_PATIENCE_SECONDS = 3
_SCOPES = "SELECT entry, pattern FROM scopes WHERE substr(?, 1, length(start)) = start"
_CITING = "SELECT entry, line, sentence FROM citations WHERE path = ? ORDER BY rowid"
_RECALLED = """
    SELECT rowid, id, kind, layer, status, title, source, line, topic, summary, body
    FROM entries WHERE rowid IN (SELECT value FROM json_each(?))
"""
_READING = (
    "SELECT rowid, * FROM entries WHERE id = :name",
    "SELECT rowid, * FROM entries WHERE source = :name",
    "SELECT rowid, * FROM entries WHERE rowid IN (SELECT entry FROM names WHERE name = :exact)",
)
_HEADINGS = "SELECT heading, level, start FROM sections WHERE entry = ? AND heading IS NOT NULL"


class Index:
    """What a repository knows, as it is at the moment at which this is made."""

    def __init__(
        self, folder: Path, *, in_a_hurry: bool = False, at: commits.Found | None = None
    ) -> None:
        """`folder` is where the repository's mkdocs.yml is, or would be.

        `in_a_hurry`, the last index serves if a new one is slow to make. That is made meanwhile.
        """
        facts, data = _earlier(folder, at) if at else _current(folder, in_a_hurry)
        self.root = Path(facts["observations"]["root"])
        self.waiting: int = facts["waiting"]  # the number of items that wait for a person
        self._database = sqlite3.connect(":memory:")
        self._database.deserialize(data)
        self._database.row_factory = sqlite3.Row

    def search(self, words: str, kinds: tuple[str, ...], limit: int) -> Found:
        """Return the entries of these kinds, or of any, that answer a query best."""
        from learnsite.recall.search.searching import search

        return search(self._database, _as_utf8(words), kinds, limit)

    def read(self, name: str) -> list[Hit]:
        """Return the entry with this id, or else those with this source or name."""
        from learnsite.text.terms import exact_form

        values = {"name": _as_utf8(name), "exact": exact_form(_as_utf8(name))}
        for query in _READING:
            if rows := self._database.execute(query, values).fetchall():
                return [dict(row) | {"sections": self._sections(row["rowid"])} for row in rows]
        return []

    def _sections(self, entry: int) -> list[Hit]:
        """Return each of an entry's headings, with its level and where it starts in the body."""
        return [dict(row) for row in self._database.execute(_HEADINGS, (entry,))]

    def recall(self, path: Path) -> list[Hit]:
        """Return what is scoped to a file, decisions last as in rota, and then what cites it."""
        name = path_inside(path.resolve(), self.root)
        if name is None:
            return []
        name = _as_utf8(name)
        scopes = self._database.execute(_SCOPES, (name,))
        scoped = {entry for entry, pattern in scopes if re.match(pattern, name)}
        citing: dict[int, list[dict[str, Any]]] = {}
        for entry, line, sentence in self._database.execute(_CITING, (name,)):
            citing.setdefault(entry, []).append({"line": line, "text": sentence})
        rows = self._database.execute(_RECALLED, (json.dumps([*scoped, *citing]),))
        hits = [dict(row) for row in rows]
        for hit in hits:
            entry = hit.pop("rowid")
            hit["relation"] = "scoped" if entry in scoped else "cites"
            hit["body"] = hit["body"].strip() if entry in scoped else ""
            hit["sentences"] = citing.get(entry, [])
        return sorted(hits, key=_order)


def _order(hit: Hit) -> tuple[bool, bool, int]:
    """Return a recalled entry's place. Of those that cite a file, one that says more is first."""
    if hit["relation"] == "scoped":
        return False, hit["kind"] == "decision", 0
    return True, KINDS[hit["kind"]].is_secondary, -len(hit["sentences"])


def _as_utf8(text: str) -> str:
    """An argument or a file's name may hold other bytes, which SQLite refuses, or a NUL."""
    return text.encode(errors="replace").decode().replace("\0", " ")


def _current(folder: Path, in_a_hurry: bool) -> Kept:
    store = Store(folder)
    settings = _settings(folder)
    kept = store.fetch(_KEPT_AS, settings)
    if kept and Observations.from_json(kept.facts["observations"]).are_current():
        return kept
    if kept and in_a_hurry and kept.facts["seconds"] > _PATIENCE_SECONDS:
        from learnsite.recall import background

        background.renew(folder, store, kept.facts["seconds"])
        return kept

    from learnsite.recall import indexing

    kept = indexing.make(folder)
    store.put(_KEPT_AS, settings, kept.facts, [kept.data])
    return kept


def _earlier(folder: Path, commit: commits.Found) -> Kept:
    """Return the index of a commit. It is kept apart, so that today's need not be made again."""
    store = Store(folder)
    inputs = (_settings(folder), commit.hash)
    if kept := store.fetch(_EARLIER_KEPT_AS, inputs):
        return kept

    from learnsite.recall import indexing

    kept = indexing.make(folder, commit)
    store.put(_EARLIER_KEPT_AS, inputs, kept.facts, [kept.data])
    return kept


def _settings(folder: Path) -> str:
    """Return the text that the options come from; or, if that is not all, the options."""
    files = (folder / name for name in CONFIG_NAMES)
    text = "".join(file.read_text("utf-8", "replace") for file in files if file.is_file())
    if "INHERIT" not in text and "!ENV" not in text:
        return text

    from learnsite.source.config.project import open_project

    return open_project(folder).options.typed
