"""Looking up the vault's notes and sources by name, so that a signal finds its note."""

from __future__ import annotations

import re
from collections.abc import Iterable

from learnsite.model.entry import Entry
from learnsite.systems.vault import pages
from learnsite.text.markdown.syntax.obsidian import WIKILINK

_SEPARATORS = re.compile(r"[\s_.'’-]+")
_SOURCE_ID_PREFIX = "src-"
_SYSTEM_FILES = ("log", "reviewqueue")  # in normal form


def _normal_form(name: str) -> str:
    """Normalise a name, so that `Retry Budget`, `retry-budget` and `retry_budget` are equal."""
    return _SEPARATORS.sub("", name.casefold())


class Names:
    """The titles, file names and aliases of a vault's pages."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        self._note_paths: dict[str, str] = {}
        self._source_ids: dict[str, str] = {}
        for entry in entries:
            stem = entry.key.rpartition("/")[2]
            names = (entry.title, stem, *entry.names)
            if entry.kind == "note" and entry.key.startswith(f"{pages.SOURCES}/"):
                ids = (name for name in entry.names if name.startswith(_SOURCE_ID_PREFIX))
                self._source_ids.update(dict.fromkeys(map(_normal_form, names), next(ids, stem)))
            elif entry.type not in (pages.MAP, pages.REVIEW_QUEUE):
                self.add_note(entry.source, names)

    def add_note(self, path: str, names: Iterable[str]) -> None:
        """Register a note under these names, except those that another note already has."""
        for name in names:
            self._note_paths.setdefault(_normal_form(name), path)

    def note_called(self, *names: str) -> str | None:
        """Return the path of the note for the first of these names that is known, or None."""
        paths = (self._note_paths.get(_normal_form(name)) for name in names)
        return next(filter(None, paths), None)

    def is_source(self, name: str) -> bool:
        return _normal_form(name) in self._source_ids

    def is_reserved(self, name: str) -> bool:
        """Return whether this is the name of a source, the log or the review queue."""
        return self.is_source(name) or _normal_form(name) in _SYSTEM_FILES

    def sources_cited_by(self, evidence: Iterable[str]) -> list[str]:
        """Return the ids of the sources that the evidence links to."""
        ids = []
        for piece in evidence:
            for link in WIKILINK.finditer(piece):
                path = link[2].partition("#")[0]
                if source_id := self._source_ids.get(_normal_form(path.rpartition("/")[2])):
                    ids.append(source_id)
        return list(dict.fromkeys(ids))
