"""Reading a repository: the user's own folders, then the five systems, then the layouts."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from learnsite import progress
from learnsite.catalog.replace_entries import with_replacements
from learnsite.model.entry import Entry
from learnsite.model.found import Found, KeyPrefix, Reserved, SharedFile, Withheld
from learnsite.source.privacy.policy import View
from learnsite.source.tree import Tree
from learnsite.systems import wiki_index, wikis
from learnsite.systems.layouts.readers.layout import Taken
from learnsite.systems.layouts.table import LAYOUTS, is_boilerplate
from learnsite.systems.notes import stamped
from learnsite.systems.table import SYSTEMS

OnEntry = Callable[[Entry], None] | None


@dataclass
class Reading:
    """Everything that the systems and the layouts found."""

    entries: list[Entry] = field(default_factory=list)
    shared_files: dict[str, str] = field(default_factory=dict)  # each with its section
    key_prefixes: dict[str, str] = field(default_factory=dict)  # by folder
    unread_layouts: list[str] = field(default_factory=list)  # with files, but not enabled
    unread_files: set[str] = field(default_factory=set)  # the files of those layouts
    reserved: dict[str, str] = field(default_factory=dict)  # each `Reserved`, with its reason


def read(tree: Tree, on_entry: OnEntry = None) -> Reading:
    """Run every reader on the tree. `on_entry` is called with each entry as it is made."""
    collector = _Collector(tree, on_entry)
    for system in SYSTEMS:
        collector.add(system.read(tree))
    _read_layouts(tree, collector)
    reading = collector.reading
    reading.entries = with_replacements(reading.entries, stamped.revised(reading.entries, tree))
    summarised = wiki_index.with_summaries(reading.entries, reading.shared_files, tree)
    reading.entries = with_replacements(reading.entries, summarised)
    return reading


class _Collector:
    """Sorts what the readers yield into a `Reading`."""

    def __init__(self, tree: Tree, on_entry: OnEntry) -> None:
        self.reading = Reading()
        self._tree = tree
        self._on_entry = on_entry
        self._whole_files: dict[str, Entry] = {}

    def add(self, found: Iterable[Found]) -> None:
        for item in found:
            match item:
                case Entry():
                    self._add_entry(item)
                case SharedFile(path, section):
                    self.reading.shared_files[path] = section
                case KeyPrefix(folder, prefix):
                    self.reading.key_prefixes[folder] = prefix
                case Reserved(path, reason):
                    self.reading.reserved[path] = reason
                case Withheld(path, reason):
                    self._tree.withhold(path, reason)

    def taken(self) -> Taken:
        """Return the files that are already claimed, which the next layout must skip."""
        reading = self.reading
        reserved = reading.unread_files.union(
            reading.reserved, reading.shared_files, self._tree.withheld
        )
        return Taken(self._tree, self._whole_files, reserved, is_boilerplate)

    def _add_entry(self, entry: Entry) -> None:
        self.reading.entries.append(entry)
        if entry.whole_file:
            self._whole_files[entry.source] = entry
        if self._on_entry:
            self._on_entry(entry)
        progress.step("Reading notes")


def _read_layouts(tree: Tree, collector: _Collector) -> None:
    """Read the enabled layouts.

    A disabled layout still reserves its files, so that the `docs` layout does not publish notes
    that were left out on purpose.
    """
    everything = tree.fork(view=View.ALL)
    raw_folders = (raw for wiki in wikis.find(everything) for raw in wiki.raw_folders)
    collector.add(Reserved(raw, "a raw source of a wiki") for raw in raw_folders)
    for layout in LAYOUTS:
        collector.add(layout.reserves(everything, collector.taken()))
        if tree.reads_layout(layout.name):
            collector.add(layout.read(tree, collector.taken()))
        elif paths := layout.files(everything, collector.taken()):
            collector.reading.unread_files.update(paths)
            collector.reading.unread_layouts.append(layout.name)
