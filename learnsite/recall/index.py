"""The SQLite index behind `search`, `recall` and the hook. It is rebuilt when a source changes.

The modules that read notes are slow to import, so they are imported only for a rebuild.
"""

from __future__ import annotations

import json
import re
import sqlite3
from pathlib import Path
from typing import TYPE_CHECKING, Any

from learnsite.cache import Store, StoreEntry
from learnsite.model.kinds import KINDS
from learnsite.source.config.repository_root import CONFIG_NAMES, path_inside
from learnsite.source.observations import Observations

if TYPE_CHECKING:
    from learnsite.recall.search.run_query import SearchResult
    from learnsite.source.git import commits

Hit = dict[str, Any]

_CACHE_NAME = "index"
_COMMIT_CACHE_NAME = "earlier-index"
_MAX_WAIT_SECONDS = 3  # with `allow_stale`, a slower rebuild runs in the background
_SCOPES = "SELECT entry, pattern FROM scopes WHERE substr(?, 1, length(start)) = start"
_CITING = "SELECT entry, line, sentence FROM citations WHERE path = ? ORDER BY rowid"
_RECALLED = """
    SELECT rowid, id, kind, layer, status, title, source, line, topic, summary, body, stale
    FROM entries WHERE rowid IN (SELECT value FROM json_each(?))
"""
_LOOKUPS = (
    "SELECT rowid, * FROM entries WHERE id = :name",
    "SELECT rowid, * FROM entries WHERE source = :name",
    "SELECT rowid, * FROM entries WHERE rowid IN (SELECT entry FROM names WHERE name = :exact)",
)
_HEADINGS = "SELECT heading, level, start FROM sections WHERE entry = ? AND heading IS NOT NULL"


class Index:
    """A searchable snapshot of a repository's notes, taken when the object is created."""

    def __init__(
        self, folder: Path, *, allow_stale: bool = False, at: commits.ResolvedCommit | None = None
    ) -> None:
        """Load the index from the cache, or rebuild it if a source has changed.

        `folder` is where the repository's mkdocs.yml is, or would be. With `allow_stale`, a slow
        rebuild runs in the background, and the previous index is used meanwhile. With `at`, the
        index describes that commit instead of the work tree.
        """
        facts, data = _commit_index(folder, at) if at else _work_tree_index(folder, allow_stale)
        self.root = Path(facts["observations"]["root"])
        self.waiting: int = facts["waiting"]  # the number of items that wait for a person
        self._database = sqlite3.connect(":memory:")
        self._database.deserialize(data)
        self._database.row_factory = sqlite3.Row

    def search(self, words: str, kinds: tuple[str, ...], limit: int) -> SearchResult:
        """Return the entries that best match a query. Empty `kinds` means every kind."""
        from learnsite.recall.search.run_query import search

        return search(self._database, _as_utf8(words), kinds, limit)

    def read(self, name: str) -> list[Hit]:
        """Return the entries that match `name` by id, or else by source path, or else by name."""
        from learnsite.text.search_terms import exact_form

        values = {"name": _as_utf8(name), "exact": exact_form(_as_utf8(name))}
        for query in _LOOKUPS:
            if rows := self._database.execute(query, values).fetchall():
                return [_as_hit(row) | {"sections": self._sections(row["rowid"])} for row in rows]
        return []

    def _sections(self, entry: int) -> list[Hit]:
        """Return each of an entry's headings, with its level and where it starts in the body."""
        return [dict(row) for row in self._database.execute(_HEADINGS, (entry,))]

    def recall(self, path: Path) -> list[Hit]:
        """Return the entries scoped to a file, then those that cite it.

        Among the scoped entries, decisions come last, as they do in rota.
        """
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
        hits = list(map(_as_hit, rows))
        for hit in hits:
            entry = hit.pop("rowid")
            hit["relation"] = "scoped" if entry in scoped else "cites"
            hit["body"] = hit["body"].strip() if entry in scoped else ""
            hit["sentences"] = citing.get(entry, [])
        return sorted(hits, key=_recall_sort_key)


def _as_hit(row: sqlite3.Row) -> Hit:
    return dict(row) | {"stale": json.loads(row["stale"])}


def _recall_sort_key(hit: Hit) -> tuple[bool, bool, int]:
    """Return the sort key of a recall result.

    Among citing notes, plain documents come last, and more citing sentences rank higher.
    """
    if hit["relation"] == "scoped":
        return False, hit["kind"] == "decision", 0
    return True, KINDS[hit["kind"]].is_secondary, -len(hit["sentences"])


def _as_utf8(text: str) -> str:
    """Return text that SQLite accepts, by replacing NULs and bytes that are not UTF-8.

    Arguments and file names may contain them.
    """
    return text.encode(errors="replace").decode().replace("\0", " ")


def _work_tree_index(folder: Path, allow_stale: bool) -> StoreEntry:
    """Return the work tree's index. It is rebuilt if the cached one is out of date."""
    store = Store(folder)
    settings = _options_key(folder)
    kept = store.fetch(_CACHE_NAME, settings)
    if kept and Observations.from_json(kept.facts["observations"]).are_current():
        return kept
    if kept and allow_stale and kept.facts["seconds"] > _MAX_WAIT_SECONDS:
        from learnsite.recall import background_rebuild

        background_rebuild.rebuild(folder, store, kept.facts["seconds"])
        return kept

    from learnsite.recall import build_index

    kept = build_index.make(folder)
    store.put(_CACHE_NAME, settings, kept.facts, [kept.data])
    return kept


def _commit_index(folder: Path, commit: commits.ResolvedCommit) -> StoreEntry:
    """Return a commit's index. It has its own cache slot, so it does not evict the work tree's."""
    store = Store(folder)
    inputs = (_options_key(folder), commit.hash)
    if kept := store.fetch(_COMMIT_CACHE_NAME, inputs):
        return kept

    from learnsite.recall import build_index

    kept = build_index.make(folder, commit)
    store.put(_COMMIT_CACHE_NAME, inputs, kept.facts, [kept.data])
    return kept


def _options_key(folder: Path) -> str:
    """Return the cache key for the options.

    The key is the text of mkdocs.yml, which needs no parsing. If the file uses `INHERIT` or `!ENV`,
    the text does not determine the options, so the parsed options are the key.
    """
    files = (folder / name for name in CONFIG_NAMES)
    text = "".join(file.read_text("utf-8", "replace") for file in files if file.is_file())
    if "INHERIT" not in text and "!ENV" not in text:
        return text

    from learnsite.source.config.project import open_project

    return open_project(folder).options.cache_key
