"""The SQLite index behind `search`, `recall` and the hook. It lies in the cache, and is rebuilt when a source changes.

A warm answer must not cost the imports of a cold one, so reading the sources is imported only when it is needed.
"""

from __future__ import annotations

import json
import re
import sqlite3
from pathlib import Path
from typing import Any

from learnsite.repo.places import CONFIG_NAMES, cache_folder, path_inside, program_stamp, store_checked, stored
from learnsite.repo.seen import Seen
from learnsite.text.words import character_pairs, sentence_at

FILE = "index-3.sqlite"  # the number is the format's version
_SHOWN = "id, kind, layer, status, entries.title, source, line"

Hit = dict[str, Any]


class Index:
    def __init__(self, folder: Path) -> None:
        """`folder` is where the repository's mkdocs.yml is, or would be."""
        self.database = _fresh(folder) or _rebuilt(folder)
        self.database.row_factory = sqlite3.Row
        self.root = Path(_facts(self.database)["root"])

    def search(self, words: str, kinds: tuple[str, ...], limit: int) -> list[Hit]:
        """Entries with all the words or, if there are none, with any."""
        words = words.encode(errors="replace").decode()
        terms = [term for word in words.split() for term in character_pairs(word, whole=False) or [word]]
        phrases = ['"' + term.replace('"', '""') + '"*' for term in terms if re.search(r"\w", term)]
        query = f"""
            SELECT {_SHOWN}, body_line, entries.body, highlight(words, 1, char(1), char(2)) AS marked
            FROM words JOIN entries ON entries.rowid = words.rowid
            WHERE words MATCH ? AND (? OR kind IN (SELECT value FROM json_each(?)))
            ORDER BY layer, bm25(words, 8, 1, 3, 1) LIMIT ?
        """
        for joint in (" AND ", " OR ") if phrases else ():
            if rows := self.database.execute(
                query, (joint.join(phrases), not kinds, json.dumps(kinds), limit)
            ).fetchall():
                return [_located(dict(row), terms) for row in rows]
        return []

    def recall(self, path: Path) -> list[Hit]:
        """What is scoped to a file, decisions last as in rota; then the notes that cite it."""
        name = path_inside(path.resolve(), self.root)
        if name is None:
            return []
        name = name.encode(errors="replace").decode()  # SQLite takes only UTF-8
        scopes = self.database.execute(
            "SELECT entry, pattern FROM scopes WHERE substr(?, 1, length(start)) = start", (name,)
        )
        scoped = {entry for entry, pattern in scopes if re.match(pattern, name)}
        cited = {entry for (entry,) in self.database.execute("SELECT entry FROM citations WHERE path = ?", (name,))}
        query = (
            f"SELECT rowid, {_SHOWN}, topic, summary, body FROM entries WHERE rowid IN (SELECT value FROM json_each(?))"
        )
        hits = [dict(row) for row in self.database.execute(query, (json.dumps([*scoped | cited]),))]
        for hit in hits:
            hit["relation"] = "scoped" if hit.pop("rowid") in scoped else "cites"
            hit["body"] = hit["body"].strip() if hit["relation"] == "scoped" else ""
        return sorted(hits, key=lambda hit: (hit["relation"] != "scoped", hit["kind"] == "decision"))

    @property
    def waiting(self) -> int:
        return int(_facts(self.database)["waiting"])


def _located(row: Hit, terms: list[str]) -> Hit:
    body, marked, first_line = row.pop("body"), row.pop("marked"), row.pop("body_line")
    at = marked.find("\1") if "\1" in marked else body.find(terms[0])
    row["line"] = first_line + body.count("\n", 0, at) if at >= 0 and row["kind"] != "ledger" else row["line"]
    row["path"], row["excerpt"] = row["source"], sentence_at(body, at if at >= 0 else len(body) - len(body.lstrip()))
    return row


def _facts(database: sqlite3.Connection) -> dict[str, Any]:
    return {name: json.loads(value) for name, value in database.execute("SELECT name, value FROM facts")}


def _settings(folder: Path) -> str:
    """What the options come from; or, where that reaches beyond one file, the options themselves."""
    text = "".join((folder / name).read_text("utf-8", "replace") for name in CONFIG_NAMES if (folder / name).is_file())
    if "INHERIT" in text or "!ENV" in text:
        from learnsite.repo.project import open_project

        options = open_project(folder).options
        return repr((options.root, options.folders, options.allow_secrets))
    return text


def _fresh(folder: Path) -> sqlite3.Connection | None:
    """SQLite has no checksums, and may answer wrongly from a damaged page. So the file is checked as a whole."""
    data = stored(cache_folder(folder) / FILE)
    if data is None:
        return None
    database = sqlite3.connect(":memory:")
    database.deserialize(data)
    facts = _facts(database)
    same = facts["program"] == program_stamp() and facts["settings"] == _settings(folder)
    return database if same and not Seen(**facts["seen"]).changed() else None


def _rebuilt(folder: Path) -> sqlite3.Connection:
    from learnsite.workflows.indexing import fill

    database = sqlite3.connect(":memory:")
    facts = {"settings": _settings(folder), "program": program_stamp()} | fill(database, folder)
    database.executemany(
        "INSERT INTO facts VALUES (?, ?)", [(name, json.dumps(value)) for name, value in facts.items()]
    )
    database.commit()
    store_checked(cache_folder(folder) / FILE, database.serialize())
    return database
