"""Looking up an entry by its id, such as `BACK-12` or `ADR-7`."""

from __future__ import annotations

import re
from collections.abc import Container, Iterable

from learnsite.cache import cached
from learnsite.catalog.links.nearest_match import SameNameFiles
from learnsite.model.entry import Entry
from learnsite.model.kinds import KINDS
from learnsite.systems.layouts.commands import COMMAND
from learnsite.systems.notes import status
from learnsite.text.markdown.mentions import normalise_id

_SUBTASK = re.compile(r"\.\d+$")


class Ids:
    """An index of entries by id.

    Case is ignored. So are leading zeros, unless they distinguish two ids.
    """

    def __init__(self, entries: Iterable[Entry]) -> None:
        self._exact: dict[str, list[Entry]] = {}
        self._by_number: dict[str, list[Entry]] = {}
        self._shared: dict[tuple[Entry, ...], tuple[SameNameFiles, dict[str, Entry]]] = {}
        for entry in entries:
            for exact, numbered in _ids_of(entry):
                self._exact.setdefault(exact, []).append(entry)
                self._by_number.setdefault(numbered, []).append(entry)

    @property
    def known(self) -> Container[str]:
        """Every id, normalised by `normalise_id`."""
        return self._by_number

    def find(self, name: str, origin: str) -> Entry | None:
        """Return the entry with this id. If several have it, prefer the one nearest to `origin`."""
        name = name.casefold()
        found = self._exact.get(name)
        if not found or found[0].kind == "decision":  # packages pad decision numbers differently
            found = self._by_number.get(normalise_id(name))
        if not found:
            return None
        return found[0] if len(found) == 1 else self._likeliest(found, origin)

    def longest(self, mention: str, origin: str) -> tuple[Entry | None, str]:
        """Return the entry with the longest id that starts a mention, and the rest of the mention.

        If `BACK-12` exists and `BACK-12.3` does not, the latter gives that entry and `.3`.
        """
        name = mention
        while (entry := self.find(name, origin)) is None and _SUBTASK.search(name):
            name = _SUBTASK.sub("", name)
        return entry, mention.removeprefix(name)

    def _likeliest(self, found: list[Entry], origin: str) -> Entry:
        """Choose among entries with the same id: prefer tickets, then unarchived, then nearest.

        Ids repeat because each package may count from 1, and a tracker may reuse an archived
        ticket's id.
        """
        # A learning shares its ticket's id, and is chosen only if the ticket is absent.
        for kind in ("ticket", "learning"):
            found = [entry for entry in found if entry.kind == kind] or found
        if status.of_place(origin.split("/")) != "archived":
            found = [entry for entry in found if entry.status != "archived"] or found
        found = [entry for entry in found if entry.type != COMMAND] or found  # a skill wins
        key = tuple(found)
        if key not in self._shared:
            by_source = {entry.source: entry for entry in reversed(found)}
            self._shared[key] = SameNameFiles(by_source), by_source
        files, by_source = self._shared[key]
        return by_source[files.nearest(origin)[0]]


@cached
def _ids_of(entry: Entry) -> list[tuple[str, str]]:
    ids = [entry.own_id, *entry.other_ids]
    if KINDS[entry.kind].has_ticket_id:
        ids += [entry.key.rpartition("/")[2], *entry.names]
    if entry.kind == "skill":
        ids.append(f"/{entry.key.rpartition('/')[2]}")
    names = dict.fromkeys(name.casefold() for name in ids if name)
    return [(name, normalise_id(name)) for name in names]
