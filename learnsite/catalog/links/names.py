"""Looking up notes and files by the names that wikilinks use."""

from __future__ import annotations

from learnsite.cache import cached
from learnsite.catalog.links.nearest_match import SameNameFiles
from learnsite.catalog.reading import Reading
from learnsite.model.entry import Entry
from learnsite.model.kinds import KINDS
from learnsite.source.tree import Tree
from learnsite.text.paths import is_markdown, without_extension
from learnsite.text.strings import folded


class Names:
    """An index of notes, entries and attachments by case-folded name."""

    def __init__(self, reading: Reading, tree: Tree) -> None:
        self.entries: dict[str, list[Entry]] = {}  # by title, alias or key
        self._tree = tree
        self._key_prefixes = reading.key_prefixes
        self._by_last_segment: dict[str, list[tuple[str, str]]] = {}  # full names, with sources
        # A cache: thousands of links may use one name that thousands of notes have.
        self._notes: dict[tuple[str, bool], SameNameFiles] = {}
        self._secondary: set[str] = set()  # sources of a secondary kind, which other notes outrank
        self._files: dict[str, SameNameFiles] = {}
        for entry in reading.entries:
            self._add_entry(entry)
        for path in filter(is_markdown, [*reading.shared_files, *tree.withheld]):
            self._add_note(path, self._prefixed_key(path))

    def notes(self, name: str, origin: Entry) -> SameNameFiles:
        """Return the notes whose path or key ends with the name.

        If the name has a folder and matches some notes in full, return only those.
        """
        key = (name, KINDS[origin.kind].is_secondary)
        if key not in self._notes:
            candidates = self._by_last_segment.get(name.rpartition("/")[2], ())
            found = [pair for pair in candidates if f"/{pair[0]}".endswith(f"/{name}")]
            exact = {source for full, source in found if full == name and "/" in name}
            sources = exact or {source for _, source in found}
            if not KINDS[origin.kind].is_secondary:
                sources = sources - self._secondary or sources
            self._notes[key] = SameNameFiles(sources)
        return self._notes[key]

    def files(self, name: str) -> SameNameFiles:
        """Return the files of this name that are not Markdown."""
        if name not in self._files:
            self._files[name] = SameNameFiles(self._tree.attachments.get(name, ()))
        return self._files[name]

    def _add_entry(self, entry: Entry) -> None:
        if entry.whole_file:
            self._add_note(entry.source, entry.key)
        if KINDS[entry.kind].is_secondary:
            self._secondary.add(entry.source)
        for name in {*entry.names, entry.title, "" if entry.anchor else entry.key}:
            self.entries.setdefault(folded(name), []).append(entry)

    def _add_note(self, source: str, key: str) -> None:
        for last_segment, pair in _full_names(source, key):
            self._by_last_segment.setdefault(last_segment, []).append(pair)

    def _prefixed_key(self, path: str) -> str:
        """Return the key that a note would have, or '' if its folder has no key prefix."""
        for folder, prefix in self._key_prefixes.items():
            if prefix and path.startswith(f"{folder}/"):
                return prefix + without_extension(path).removeprefix(folder)
        return ""


@cached
def _full_names(source: str, key: str) -> list[tuple[str, tuple[str, str]]]:
    names = {folded(without_extension(source)), folded(key)} - {""}
    return [(name.rpartition("/")[2], (name, source)) for name in names]
