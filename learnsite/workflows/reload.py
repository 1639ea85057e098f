"""Loading one repository again and again, as `serve` does. Most edits change what a note says, and not what it is."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, fields
from operator import attrgetter
from typing import NamedTuple

from learnsite.model import Entry, Problem
from learnsite.repo.disk import Disk, Reads
from learnsite.repo.options import Options
from learnsite.repo.tree import Mark, Tree, View
from learnsite.systems.notes import Part
from learnsite.systems.table import SYSTEMS
from learnsite.text.document import parse
from learnsite.workflows.load import Loaded, date_by_git, load

# No address, and no other entry's link, depends on these. A change to any other field means a whole new load.
_CONTENT = (
    *("line", "type", "summary", "status", "date", "tags", "body", "body_line", "notice", "preface"),
    *("paths", "paths_root", "review", "waiting", "facts", "details"),
)
_MAX_AMENDED = 100  # files; past that, a new load is quicker
_content = attrgetter(*_CONTENT)
_identity = attrgetter(*(field.name for field in fields(Entry) if field.name not in (*_CONTENT, "parent")))


def _shape(entry: Entry) -> tuple[object, ...]:
    return _identity(entry), entry.parent and entry.parent.id, entry.facts.get("Ticket")  # promotions go by the ticket


@dataclass(slots=True)
class _Reading:
    """What one part of a system read, as it was before addresses and dates were given."""

    part: Part
    start: Mark
    end: Mark
    paths: set[str]
    problems: list[Problem]
    entries: list[Entry]
    shapes: list[tuple[object, ...]]
    contents: list[tuple[object, ...]]


def _read(part: Part, tree: Tree) -> _Reading:
    start, known = tree.mark(), len(tree.problems)
    with tree.disk.recording() as reads:
        entries = list(part(tree))
    shapes, contents = list(map(_shape, entries)), list(map(_content, entries))
    return _Reading(part, start, tree.mark(), reads.paths, tree.problems[known:], entries, shapes, contents)


class _Load(NamedTuple):
    inputs: object
    loaded: Loaded
    between_parts: Reads  # what the systems read in order to find their parts


class Loader:
    def __init__(self, options: Options, view: View, disk: Disk) -> None:
        self.options, self.view, self.disk = options, view, disk
        self._last: _Load | None = None
        self._readings: list[_Reading] = []

    def likely_bodies(self) -> Iterator[str]:
        """The Markdown that a load is going to parse, near enough."""
        tree = Tree(self.disk, self.options, self.view, masked=True)
        notes = (tree.note(path) for system in SYSTEMS for path in system.notes(tree))
        return (note.body for note in notes if note)

    def load(self, hidden: Mapping[str, str], own_pages: Mapping[str, str], on_part: Callable[[], None]) -> Loaded:
        """The result of an earlier call is changed in place, or else out of date."""
        last, self._last = self._last, None  # if this is cut short, nothing half done is built upon
        if not (last and last.inputs == (hidden, own_pages) and self._amend(last.loaded, last.between_parts)):
            self._readings = []

            def read(part: Part, tree: Tree) -> Iterable[Entry]:
                self._readings.append(_read(part, tree))
                on_part()
                return self._readings[-1].entries

            with self.disk.recording() as between_parts:
                loaded = load(self.options, self.view, disk=self.disk, hidden=hidden, own_pages=own_pages, read=read)
            last = _Load((hidden, own_pages), loaded, between_parts)
        self._last = last
        return last.loaded

    def _amend(self, loaded: Loaded, between_parts: Reads) -> bool:
        """False if more has changed than what some entries say."""
        paths, edited = self.disk.edited_since(between_parts), set[Entry]()
        if paths is None or len(paths) > _MAX_AMENDED:
            return False
        problems = Counter(loaded.tree.problems)
        for number, old in enumerate(self._readings):
            if paths.isdisjoint(old.paths):
                continue
            new = _read(old.part, tree := loaded.tree.branch(old.start))
            if new.shapes != old.shapes or not tree.has_read_the_same(loaded.tree.branch(old.end)):
                return False
            for entry, fresh, before, after in zip(old.entries, new.entries, old.contents, new.contents, strict=True):
                if before != after and not _take_over(entry, fresh, loaded, edited):
                    return False
            new.entries, self._readings[number] = old.entries, new
            problems.subtract(old.problems)
            problems.update(new.problems)
        for entry in edited:
            if entry in loaded.connections.places:  # those outside `sections` have no links
                loaded.connections.link(entry)
                loaded.trails.forget(entry)
        loaded.tree.problems[:] = problems.elements()
        loaded.gather_problems()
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
