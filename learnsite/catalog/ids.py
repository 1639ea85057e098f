"""Finding an entry by its id, among the ids that exist."""

from __future__ import annotations

import re
from collections.abc import Iterable

from learnsite.cache import cached
from learnsite.catalog.namesakes import Namesakes
from learnsite.model.entry import Entry
from learnsite.model.kinds import KINDS

_LEADING_ZEROS = re.compile(r"(?<![^\W_])0+(?=\d+(?![^\W_]))")
_DECISION = re.compile(r"^adr[ #]*(?=\d)")
_SUBTASK = re.compile(r"\.\d+$")


class Ids:
    """Letter case does not count. Nor do leading zeros, unless they tell two ids apart."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        self._exact: dict[str, list[Entry]] = {}
        self._by_number: dict[str, list[Entry]] = {}
        self._shared: dict[tuple[Entry, ...], tuple[Namesakes, dict[str, Entry]]] = {}
        for entry in entries:
            for exact, by_number in _ids_of(entry):
                self._exact.setdefault(exact, []).append(entry)
                self._by_number.setdefault(by_number, []).append(entry)

    def find(self, name: str, origin: str) -> Entry | None:
        """Return the entry that has this id, as a note in the file `origin` would mean it."""
        name = name.casefold()
        found = self._exact.get(name) or self._by_number.get(_by_number(name))
        if not found:
            return None
        return found[0] if len(found) == 1 else self._likeliest(found, origin)

    def longest(self, mention: str, origin: str) -> tuple[Entry | None, str]:
        """Return the entry of the longest id that a mention starts with, and the rest of that."""
        name = mention
        while (entry := self.find(name, origin)) is None and _SUBTASK.search(name):
            name = _SUBTASK.sub("", name)
        return entry, mention.removeprefix(name)

    def _likeliest(self, found: list[Entry], origin: str) -> Entry:
        """Each package may count from 1, and a tracker may use an archived ticket's id again."""
        # A learning has its ticket's id, and only stands in for an absent one.
        found = [entry for entry in found if entry.kind != "learning"] or found
        if not origin.lower().count("archive"):
            found = [entry for entry in found if entry.status != "archived"] or found
        key = tuple(found)
        if key not in self._shared:
            by_source = {entry.source: entry for entry in reversed(found)}
            self._shared[key] = Namesakes(by_source), by_source
        namesakes, by_source = self._shared[key]
        return by_source[namesakes.nearest(origin)[0]]


@cached
def _ids_of(entry: Entry) -> list[tuple[str, str]]:
    ids = [entry.own_id, *entry.other_ids]
    if KINDS[entry.kind].has_ticket_id:
        ids += [entry.key.rpartition("/")[2], *entry.names]
    if entry.kind == "skill":
        ids.append(f"/{entry.key.rpartition('/')[2]}")
    names = dict.fromkeys(name.casefold() for name in ids if name)
    return [(name, _by_number(name)) for name in names]


def _by_number(name: str) -> str:
    """Return an id so that `adr-19`, `adr 19` and `adr-0019` are the same."""
    if name.startswith("adr"):
        name = _DECISION.sub("adr-", name)
    return _LEADING_ZEROS.sub("", name) if "0" in name else name
