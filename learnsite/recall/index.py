"""The SQLite index behind `search`, `recall` and the hook. It is updated when a source changes.

The modules that read notes are slow to import, so they are imported only for an update.
"""

from __future__ import annotations

import json
import os
import re
import sqlite3
from collections import defaultdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from learnsite.cache import Content, NamedValue
from learnsite.model.kinds import KINDS
from learnsite.recall import freshness
from learnsite.recall.files import results
from learnsite.source.config.repository_root import CONFIG_NAMES, path_inside
from learnsite.text.strings import shorten

if TYPE_CHECKING:
    from learnsite.recall.meaning.vectors import Vectors
    from learnsite.source.git import commits

Hit = dict[str, Any]

_SETTINGS_VARIABLES = ("HOME", "XDG_CONFIG_HOME", "ROTA_CONFIG_DIR", "GIT_CONFIG_GLOBAL")
_IN_ORDER = "FROM entries JOIN places ON entry = entries.rowid WHERE {} ORDER BY place"
_SCOPES = "SELECT entry, glob, pattern FROM scopes WHERE substr(?, 1, length(start)) = start"
_MENTIONS = "SELECT * FROM mentions WHERE path = ? ORDER BY rowid"
_LOADS = "SELECT source, pattern FROM loads WHERE agent = ?"
_RECALLED = """
    SELECT entry AS rowid, id, system, kind, layer, status, title, source, line, topic, summary,
        body, stale, gist, is_whole, breadth
""" + _IN_ORDER.format("entry IN (SELECT value FROM json_each(?))")
_MAX_QUOTING = 2  # notes for one error
_SECTION_LENGTH = 900
_LOOKUPS = [
    "SELECT entry AS rowid, entries.* " + _IN_ORDER.format(condition)
    for condition in (
        "id = :name",
        "source = :name",
        "entry IN (SELECT entry FROM names WHERE name = :exact)",
    )
]
_IDS = "SELECT rowid, id FROM entries WHERE rowid IN (SELECT value FROM json_each(?))"
_HEADINGS = "SELECT heading, level, start FROM sections WHERE entry = ? AND heading IS NOT NULL"


class Index:
    """A searchable snapshot of a repository's notes, taken when the object is created."""

    def __init__(self, folder: Path, *, at: commits.ResolvedCommit | None = None) -> None:
        """Load the index from the store, and update it first if a source has changed.

        `folder` is where the repository's mkdocs.yml is, or would be. With `at`, the index
        describes that commit instead of the work tree.
        """
        facts, data = _current_index(folder, at)
        self.root = Path(facts["observations"]["root"])
        self.waiting: int = facts["waiting"]  # the number of items that wait for a person
        self.model_name: str = facts["model"]
        self._folder = folder
        self._is_of_commit = at is not None
        self.database = sqlite3.connect(":memory:")
        self.database.deserialize(data)
        self.database.row_factory = sqlite3.Row

    @property
    def size(self) -> int:
        """How many entries can be found."""
        return int(self.database.execute("SELECT count(*) FROM ranks").fetchone()[0])

    def nearest(self, text: str) -> dict[str, float]:
        """Return the ids of the entries nearest in meaning to a text, each with its nearness."""
        text = as_utf8(text)
        near = self.vectors_for(text).near(text, self.database)
        ids = dict(self.database.execute(_IDS, (json.dumps(list(near)),)).fetchall())
        return {ids[entry]: one.best for entry, one in near.items()}

    def fill_vectors(self) -> int:
        """Make the vectors that are missing, and return for how many entries the model ran."""
        from learnsite.recall.meaning.filling import Filler

        return Filler(self.database, self._folder, self.model_name).fill(self.root)

    def vectors_for(self, text: str) -> Vectors:
        """Return the entries' vectors to compare a text with, or raise `MeaningUnavailable`."""
        from learnsite.recall.meaning import MeaningUnavailable, kept

        if self._is_of_commit:
            raise MeaningUnavailable("The notes of a commit have no vectors.")
        stored = kept.fetch(self._folder, self.model_name)
        from learnsite.recall.meaning import model
        from learnsite.recall.meaning.filling import Filler

        vectors = Filler(self.database, self._folder, self.model_name).catch_up(stored)
        if not model.load(vectors.files).knows(text):
            raise MeaningUnavailable("The model in `meaning_model` does not know this language.")
        return vectors

    def read(self, name: str) -> list[Hit]:
        """Return the entries that match `name` by id, or else by source path, or else by name."""
        from learnsite.text.search_terms import sought_name

        values = {"name": as_utf8(name), "exact": sought_name(as_utf8(name))}
        for query in _LOOKUPS:
            if rows := self.database.execute(query, values).fetchall():
                return [_as_hit(row) | {"sections": self._sections(row["rowid"])} for row in rows]
        return []

    def _sections(self, entry: int) -> list[Hit]:
        """Return each of an entry's headings, with its level and where it starts in the body."""
        return [dict(row) for row in self.database.execute(_HEADINGS, (entry,))]

    def recall(self, path: Path) -> list[Hit]:
        """Return the entries that are scoped to a file or mention it, the most specific first."""
        name = self._name_of(path)
        if name is None:
            return []
        scopes, mentions = defaultdict(list), defaultdict(list)
        for entry, glob, pattern in self.database.execute(_SCOPES, (name,)):
            if re.match(pattern, name):
                scopes[entry].append(glob)
        for entry, *mention in self.database.execute(_MENTIONS, (name,)):
            mentions[entry].append(mention)
        hits = self._recalled([*scopes, *mentions])
        return results.in_order(
            results.completed(hit, scopes[entry], mentions[entry]) for entry, hit in hits.items()
        )

    def quoting(self, output: str) -> list[Hit]:
        """Return the current entries that quote an error in a command's output."""
        from learnsite.recall import quoted_errors

        matches = quoted_errors.find(self.database, as_utf8(output))
        hits = self._recalled([match.entry for match in matches])
        matches.sort(key=lambda match: not KINDS[hits[match.entry]["kind"]].is_lesson)
        found = []
        for _, entry, section in matches[:_MAX_QUOTING]:
            hit = hits[entry]
            if not hit["is_whole"]:
                parts = [shorten(section.strip(), _SECTION_LENGTH), hit["gist"]]
                hit["gist"] = "\n".join(parts if parts[1] not in parts[0] else parts[:1])
            found.append(results.completed(hit, (), ()))
        return results.in_order(found)

    def loaded_by(self, agent: str, path: Path | None) -> set[str]:
        """Return the files that an agent loads by itself: always, or when it touches this file."""
        name = (path and self._name_of(path)) or ""
        loads = self.database.execute(_LOADS, (agent,))
        return {source for source, pattern in loads if re.match(pattern, name)}

    def _name_of(self, path: Path) -> str | None:
        name = path_inside(path.resolve(), self.root)
        return None if name is None else as_utf8(name)

    def _recalled(self, entries: list[int]) -> dict[int, Hit]:
        hits = map(_as_hit, self.database.execute(_RECALLED, (json.dumps(entries),)))
        return {hit.pop("rowid"): hit for hit in hits}


def _as_hit(row: sqlite3.Row) -> Hit:
    return dict(row) | {"stale": json.loads(row["stale"])}


def as_utf8(text: str) -> str:
    """Return text that SQLite accepts, by replacing NULs and bytes that are not UTF-8.

    Arguments and file names may contain them.
    """
    return text.encode(errors="replace").decode().replace("\0", " ")


def _current_index(folder: Path, at: commits.ResolvedCommit | None) -> Content:
    # A commit's index has a name of its own, so that it does not replace the work tree's.
    name = ["index", str(folder), bool(at)]
    kept = NamedValue(*name).fetch()
    # An index for other settings is out of date, but most of its rows may still be right.
    settings = ascii((_options_key(folder), _settings_environment(), at and at.hash))
    if kept and kept.facts["settings"] == settings and (at or _is_current(kept, folder)):
        return kept

    from learnsite.recall.update_index import update

    # A new clone or worktree starts from the latest index of any, since that is likely its twin.
    latest = NamedValue("latest index")
    if kept is None and (twin := latest.fetch()):
        kept = NamedValue(*twin.facts["name"]).fetch()
    facts, data = update(folder, at, kept)
    NamedValue(*name).put(facts | {"settings": settings}, [data])
    latest.put({"name": name})
    return Content(facts, data)


def _is_current(index: Content, folder: Path) -> bool:
    observations = index.facts["observations"]
    if observations["root"] != str(folder):  # git runs there, so the store's word is not enough
        from learnsite.source.config.project import open_project

        if observations["root"] != str(open_project(folder).options.root):
            return False
    return freshness.is_current(observations)


def _settings_environment() -> list[tuple[str, str]]:
    """Return the environment variables that determine where the user's settings are."""
    return sorted(item for item in os.environ.items() if item[0].startswith(_SETTINGS_VARIABLES))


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
