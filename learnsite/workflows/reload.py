"""Loading one repository again and again, as `serve` does. Most edits change what a note says, and not what it is."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, fields
from operator import attrgetter

from learnsite.model import Entry, Problem
from learnsite.repo.disk import Disk, Reads
from learnsite.repo.options import Options
from learnsite.repo.tree import Tree, View
from learnsite.systems.table import SYSTEMS, System
from learnsite.text.document import parse
from learnsite.workflows.load import Loaded, date_by_git, load

# No address, and no other entry's link, depends on these. A change to any other field means a whole new load.
_CONTENT = (
    *("line", "type", "summary", "status", "date", "tags", "body", "body_line", "notice", "preface"),
    *("paths", "paths_root", "review", "waiting", "facts", "details"),
)
_content = attrgetter(*_CONTENT)
_identity = attrgetter(*(field.name for field in fields(Entry) if field.name not in (*_CONTENT, "parent")))


def _shape(entry: Entry) -> tuple[object, ...]:
    return _identity(entry), entry.parent and entry.parent.id, entry.facts.get("Ticket")  # promotions go by the ticket


@dataclass
class _Reading:
    """What one system read, as it was before addresses and dates were given."""

    system: System
    start: Tree
    claims: tuple[object, ...]
    reads: Reads
    problems: list[Problem]
    entries: list[Entry]
    shapes: list[tuple[object, ...]]
    contents: list[tuple[object, ...]]


def _read(system: System, tree: Tree, on_entry: Callable[[], None] = lambda: None) -> _Reading:
    start, known, entries = tree.branch(), len(tree.problems), []
    with tree.disk.recording() as reads:
        for entry in system.read(tree):
            entries.append(entry)
            on_entry()
    end = tree.branch()
    shapes, contents = list(map(_shape, entries)), list(map(_content, entries))
    claims = (end.claimed, end.withheld, end.indexes)
    return _Reading(system, start, claims, reads, tree.problems[known:], entries, shapes, contents)


class Loader:
    def __init__(self, options: Options, view: View, disk: Disk) -> None:
        self.options, self.view, self.disk = options, view, disk
        self._last: tuple[object, Loaded] | None = None
        self._readings: list[_Reading] = []

    def likely_bodies(self) -> Iterator[str]:
        """The Markdown that a load is going to parse, near enough."""
        tree = Tree(self.disk, self.options, self.view, masked=True)
        notes = (tree.note(path) for system in SYSTEMS for path in system.notes(tree))
        return (note.body for note in notes if note)

    def load(self, hidden: Mapping[str, str], own_pages: Mapping[str, str], on_entry: Callable[[], None]) -> Loaded:
        """The result of an earlier call is changed in place, or else out of date."""
        last, self._last = self._last, None  # if this is cut short, nothing half done is built upon
        if last and last[0] == (hidden, own_pages) and self._amend(last[1]):
            self._last = last
            return last[1]
        self._readings = []

        def read(system: System, tree: Tree) -> Iterable[Entry]:
            self._readings.append(_read(system, tree, on_entry))
            return self._readings[-1].entries

        loaded = load(self.options, self.view, disk=self.disk, hidden=hidden, own_pages=own_pages, read=read)
        self._last = ((hidden, own_pages), loaded)
        return loaded

    def _amend(self, loaded: Loaded) -> bool:
        """False if more has changed than what some entries say."""
        if self.disk.is_rearranged(self._readings[0].reads):
            return False
        edited: set[Entry] = set()
        for number, old in enumerate(self._readings):
            if self.disk.holds(old.reads):
                continue
            new = _read(old.system, old.start.branch())
            if (new.shapes, new.claims) != (old.shapes, old.claims):
                return False
            for entry, fresh, before, after in zip(old.entries, new.entries, old.contents, new.contents, strict=True):
                if before != after and not _take_over(entry, fresh, loaded, edited):
                    return False
            new.entries, self._readings[number] = old.entries, new
        for entry in edited & loaded.connections.places.keys():  # those outside `sections` have no links
            loaded.connections.link(entry)
            loaded.trails.forget(entry)
        loaded.gather_problems(problem for reading in self._readings for problem in reading.problems)
        return True


def _take_over(entry: Entry, fresh: Entry, loaded: Loaded, edited: set[Entry]) -> bool:
    """Others point to the entry, so it stays and takes the fresh one's content."""
    if entry.anchor != fresh.anchor and entry.line != fresh.line:  # it shares its anchor, and is told apart by its line
        return False
    if list(parse(entry.body).anchors) != list(parse(fresh.body).anchors):
        if not entry.whole_file:  # a link that misses its heading goes on to the rest of the file
            return False
        loaded.resolver.forget_anchors()
        edited.update(link.origin for link in loaded.connections.incoming.get(entry, ()))
    for name in _CONTENT:
        setattr(entry, name, getattr(fresh, name))
    date_by_git(entry, loaded.history)
    edited.add(entry)
    return True
