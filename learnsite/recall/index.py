"""The SQLite index behind `search`, `recall` and the hook. It is made anew when a source changes.

A warm answer must not cost the imports of a cold one, so reading is imported only when needed.
"""

from __future__ import annotations

import json
import re
import sqlite3
from pathlib import Path
from typing import Any

from learnsite.cache import Kept, Store
from learnsite.source.observations import Observations
from learnsite.source.places import CONFIG_NAMES, path_inside
from learnsite.text.words import character_pairs, sentence_at

Hit = dict[str, Any]

_KEPT_AS = "index"
_SHOWN = "id, kind, layer, status, entries.title, source, line"
_MATCH_START = "\1"  # as `highlight` marks it below
_SEARCH = f"""
    SELECT {_SHOWN}, body_line, entries.body, highlight(words, 1, char(1), char(2)) AS marked
    FROM words JOIN entries ON entries.rowid = words.rowid
    WHERE words MATCH ? AND (? OR kind IN (SELECT value FROM json_each(?)))
    ORDER BY tier, bm25(words, 8, 1, 3, 1) LIMIT ?
"""
_SCOPES = "SELECT entry, pattern FROM scopes WHERE substr(?, 1, length(start)) = start"
_CITING = "SELECT entry FROM citations WHERE path = ?"
_ENTRIES = f"""
    SELECT rowid, {_SHOWN}, topic, summary, body
    FROM entries WHERE rowid IN (SELECT value FROM json_each(?))
"""


class Index:
    def __init__(self, folder: Path) -> None:
        """`folder` is where the repository's mkdocs.yml is, or would be."""
        facts, data = _current(folder)
        self.root = Path(facts["observations"]["root"])
        self.waiting: int = facts["waiting"]  # the number of items that wait for a person
        self._database = sqlite3.connect(":memory:")
        self._database.deserialize(data)
        self._database.row_factory = sqlite3.Row

    def search(self, words: str, kinds: tuple[str, ...], limit: int) -> list[Hit]:
        """Return the entries that have all the words or, if there are none, any of them."""
        terms = [
            term
            for word in _as_utf8(words).split()
            for term in character_pairs(word, whole=False) or [word]
        ]
        prefixes = [
            '"' + term.replace('"', '""') + '"*' for term in terms if re.search(r"\w", term)
        ]
        if not prefixes:
            return []
        for operator in (" AND ", " OR "):
            values = (operator.join(prefixes), not kinds, json.dumps(kinds), limit)
            if rows := self._database.execute(_SEARCH, values).fetchall():
                return [_located(dict(row), terms[0]) for row in rows]
        return []

    def recall(self, path: Path) -> list[Hit]:
        """Return what is scoped to a file, decisions last as in rota, and then what cites it."""
        name = path_inside(path.resolve(), self.root)
        if name is None:
            return []
        name = _as_utf8(name)
        scopes = self._database.execute(_SCOPES, (name,))
        scoped = {entry for entry, pattern in scopes if re.match(pattern, name)}
        citing = {entry for (entry,) in self._database.execute(_CITING, (name,))}
        rows = self._database.execute(_ENTRIES, (json.dumps([*scoped | citing]),))
        hits = [dict(row) for row in rows]
        for hit in hits:
            is_scoped = hit.pop("rowid") in scoped
            hit["relation"] = "scoped" if is_scoped else "cites"
            hit["body"] = hit["body"].strip() if is_scoped else ""
        return sorted(
            hits, key=lambda hit: (hit["relation"] != "scoped", hit["kind"] == "decision")
        )


def _as_utf8(text: str) -> str:
    """An argument or a file's name may hold other bytes, which SQLite refuses."""
    return text.encode(errors="replace").decode()


def _located(row: Hit, first_term: str) -> Hit:
    """Return a row with the line and the sentence at which it matches."""
    body = row.pop("body")
    body_line = row.pop("body_line")
    place = row.pop("marked").find(_MATCH_START)
    if place < 0:
        place = body.find(first_term)
    if place < 0:
        place = len(body) - len(body.lstrip())
    elif body_line is not None:
        row["line"] = body_line + body.count("\n", 0, place)
    return row | {"path": row["source"], "excerpt": sentence_at(body, place)}


def _current(folder: Path) -> Kept:
    store = Store(folder)
    settings = _settings(folder)
    kept = store.fetch(_KEPT_AS, settings)
    if kept and Observations.from_json(kept.facts["observations"]).are_current():
        return kept

    from learnsite.recall import indexing

    kept = indexing.make(folder)
    store.put(_KEPT_AS, settings, kept.facts, [kept.data])
    return kept


def _settings(folder: Path) -> str:
    """Return the text that the options come from; or, if that is not all, the options."""
    files = (folder / name for name in CONFIG_NAMES)
    text = "".join(file.read_text("utf-8", "replace") for file in files if file.is_file())
    if "INHERIT" not in text and "!ENV" not in text:
        return text

    from learnsite.source.project import open_project

    return open_project(folder).options.typed
