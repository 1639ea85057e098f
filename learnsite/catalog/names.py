"""The names by which entries can be called, in a wikilink or in prose."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from learnsite.cache import cached
from learnsite.model.entry import Entry
from learnsite.model.kinds import KINDS
from learnsite.source.paths import folders_above, is_markdown, without_extension
from learnsite.source.tree import Tree


class Namesakes:
    """Files that have one name. A wikilink means the fewest folders up, then the fewest down."""

    def __init__(self, sources: Iterable[str]) -> None:
        below: dict[str, list[str]] = {}
        for source in sorted(sources, key=lambda source: (source.count("/"), source)):
            for folder in folders_above(source):
                found = below.setdefault(folder, [])
                if not found or found[0].count("/") == source.count("/"):
                    found.append(source)
        self._shallowest = {folder: tuple(found) for folder, found in below.items()}

    def nearest(self, origin: str) -> tuple[str, ...]:
        """Return the nearest to this file. There are several if they tie."""
        for folder in folders_above(origin):
            if folder in self._shallowest:
                return self._shallowest[folder]
        return ()


class Names:
    """Every name is case-folded."""

    def __init__(self, entries: Sequence[Entry], tree: Tree) -> None:
        self.tickets: dict[str, Entry] = {}
        self.entries: dict[str, list[Entry]] = {}  # by title, alias or key
        self._tree = tree
        self._by_last_segment: dict[str, list[tuple[str, str]]] = {}  # full names, with sources
        # Thousands of links may ask for one name that thousands of notes have.
        self._notes: dict[str, Namesakes] = {}
        self._files: dict[str, Namesakes] = {}
        for entry in entries:
            self._add_entry(entry)
        for path in filter(is_markdown, [*tree.indexes, *tree.withheld]):
            self._add_note(path, self._prefixed(path))

    def notes(self, name: str) -> Namesakes:
        """Return the notes whose path or key ends so. If some are called just so, only those."""
        if name not in self._notes:
            candidates = self._by_last_segment.get(name.rpartition("/")[2], ())
            found = [pair for pair in candidates if f"/{pair[0]}".endswith(f"/{name}")]
            exact = {source for full, source in found if full == name and "/" in name}
            self._notes[name] = Namesakes(exact or {source for _, source in found})
        return self._notes[name]

    def files(self, name: str) -> Namesakes:
        """Return the files of this name that are not Markdown."""
        if name not in self._files:
            self._files[name] = Namesakes(self._tree.attachments.get(name, ()))
        return self._files[name]

    def _add_entry(self, entry: Entry) -> None:
        if entry.whole_file:
            self._add_note(entry.source, entry.key)
        if KINDS[entry.kind].has_ticket_id:  # tickets come first; a row stands in for an absent one
            for name in (entry.key.rpartition("/")[2], *entry.names):
                self.tickets.setdefault(name.casefold(), entry)
        for name in {*entry.names, entry.title, "" if entry.anchor else entry.key}:
            self.entries.setdefault(name.casefold(), []).append(entry)

    def _add_note(self, source: str, key: str) -> None:
        for last_segment, pair in _full_names(source, key):
            self._by_last_segment.setdefault(last_segment, []).append(pair)

    def _prefixed(self, path: str) -> str:
        """Return the key that a note would have had, if it lies in a folder with a prefix."""
        for folder in self._tree.options.folders:
            if folder.prefix and path.startswith(f"{folder.path}/"):
                return folder.prefix + without_extension(path).removeprefix(folder.path)
        return ""


@cached
def _full_names(source: str, key: str) -> list[tuple[str, tuple[str, str]]]:
    names = {without_extension(source).casefold(), key.casefold()} - {""}
    return [(name.rpartition("/")[2], (name, source)) for name in names]
