"""Finding the commits that added an entry to the main line, and that closed a ticket there."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Mapping, Sequence
from datetime import date
from functools import partial

from learnsite.catalog import tickets
from learnsite.catalog.past.earlier_entries import CannotTellError, EarlierEntries, Scope
from learnsite.catalog.past.note_versions import since_creation
from learnsite.model.details import Stage, Ticket
from learnsite.model.entry import Entry
from learnsite.model.history import Commit
from learnsite.model.kinds import HISTORY_SECTIONS, KINDS
from learnsite.model.past import Arrival, Version
from learnsite.source.tree import Tree

# What is committed longer than this after its own date is an imported record, and keeps that date.
_MAX_DAYS_LATE = 30
# The entries of a larger file keep their own dates too, since reading it again is slow.
_MAX_SHARED_BYTES = 500_000

_Test = Callable[[Entry], bool]


def find(
    entries: Sequence[Entry], tree: Tree, versions: Mapping[Entry, Sequence[Version]]
) -> dict[Entry, Arrival]:
    """Return the arrival of each entry that has events of its own on the timeline."""
    finder = _Finder(entries, tree, versions)
    # Reading earlier commits has a budget. It goes first to the missing closing dates, and to news.
    wanted = sorted(filter(_has_events, entries), key=finder.age)
    undated = {entry: finder.undated_closing(entry) for entry in wanted if _lacks_closing(entry)}
    found = {}
    for entry in wanted:
        closing = undated[entry] if entry in undated else finder.dated_closing(entry)
        found[entry] = closing._replace(added=finder.acceptance(entry) or finder.addition(entry))
    return found


def _has_events(entry: Entry) -> bool:
    if KINDS[entry.kind].is_attachment or entry.kind == "ledger":  # the ledger counts days
        return False
    return entry.layer == "history" or entry.kind == "decision"


def _has_ended(entry: Entry) -> bool:
    return tickets.stage(entry) is Stage.ENDED


def _lacks_closing(entry: Entry) -> bool:
    return isinstance(entry.details, Ticket) and not entry.details.closed and _has_ended(entry)


class _Finder:
    """Searches the main line for the commits at which entries changed."""

    def __init__(
        self, entries: Sequence[Entry], tree: Tree, versions: Mapping[Entry, Sequence[Version]]
    ) -> None:
        self._source = tree.source
        self._history = tree.source.log.history
        self._versions = versions
        self._earlier = EarlierEntries(entries, tree)
        self._main_line = [commit for commit in self._history.commits if not commit.merge]
        # A commit's place is its index in the main line, or that of its merge. 0 is the newest.
        self._places = {commit.age: place for place, commit in enumerate(self._main_line)}
        self._by_files: dict[frozenset[str], list[Commit]] = {}

    def age(self, entry: Entry) -> int:
        """Return the age of the last change to an entry's files."""
        return next((commit.arrival_age for commit in self._commits(entry)), 0)

    def addition(self, entry: Entry) -> Commit | None:
        """Return the commit that added an entry, unless the entry keeps its own date."""
        day = entry.created or entry.date
        if entry.whole_file:
            changes = since_creation(self._history.edits.get(self._real(entry.source), ()))
            commits = [change.commit for change in changes]
        elif entry.section not in HISTORY_SECTIONS:
            commits = [one.commit for one in self._versions.get(entry, ()) if one.verb == "added"]
        elif day:
            return self._bringing(entry, day, lambda _: True)
        else:
            commit, is_estimate = self._since(entry, lambda _: True, self._commits(entry))
            return None if is_estimate else commit
        first = max(commits, key=lambda commit: commit.order, default=None)
        return first if first and (day is None or self._is_news(first, day)) else None

    def acceptance(self, entry: Entry) -> Commit | None:
        """Return the commit that accepted a decision which was first only proposed."""
        is_accepted = entry.kind == "decision" and entry.status and not entry.is_undecided
        commits = self._commits(entry) if is_accepted and entry.whole_file else []
        if len({commit.arrival_age for commit in commits}) <= 1:
            return None
        commit, is_estimate = self._since(entry, lambda one: not one.is_undecided, commits)
        is_later = commit and commit.arrival_age < commits[-1].arrival_age
        return commit if is_later and not is_estimate else None

    def dated_closing(self, entry: Entry) -> Arrival:
        """Return the commit that brought a ticket's own closing date, unless that date stands."""
        if not (isinstance(entry.details, Ticket) and entry.details.closed and _has_ended(entry)):
            return Arrival()
        return Arrival(closed=self._bringing(entry, entry.details.closed, _has_ended))

    def undated_closing(self, entry: Entry) -> Arrival:
        """Return the commit that closed a ticket which records no closing date."""
        assert isinstance(entry.details, Ticket)
        commits = self._commits(entry)
        commit, is_estimate = self._since(entry, _has_ended, commits)
        if commit is None:
            return Arrival()
        came_closed = commit.arrival_age == commits[-1].arrival_age
        # A tracker's file may have been moved or converted, with its closed tickets in it.
        is_converted = entry.is_on_one_line and commit is self.addition(entry)
        is_estimate = is_estimate or is_converted or self._is_first(commit)
        changed = entry.details.changed
        if changed and (is_estimate or (came_closed and not self._is_news(commit, changed))):
            return Arrival()  # the last change that the ticket records is the better estimate
        return Arrival(closed=commit, is_estimate=is_estimate)

    def _is_news(self, commit: Commit, day: str) -> bool:
        """Return whether an event of this day belongs on the day on which the commit arrived."""
        if commit.arrived <= day:
            return commit.arrived == day
        days_late = (date.fromisoformat(commit.day) - date.fromisoformat(day)).days
        return days_late <= _MAX_DAYS_LATE and not self._is_first(commit)

    def _is_first(self, commit: Commit) -> bool:
        """Return whether a commit began the repository, so that all it holds happened earlier."""
        return commit is self._main_line[-1]

    def _bringing(self, entry: Entry, day: str, test: _Test) -> Commit | None:
        """Return the commit that brought an event of this day to the main line on a later day."""
        if not entry.whole_file and self._source.size(entry.source) > _MAX_SHARED_BYTES:
            return None
        later = [
            commit
            for commit in self._commits(entry)
            if commit.arrived > day and self._is_news(commit, day)
        ]
        if not later:
            return None
        try:
            passes = self._tester(entry, test)
            if passes is None or passes(self._place(later[-1]) + 1):
                return None
            place = self._bisect(passes, self._place(later[0]), self._place(later[-1]) + 1)
        except CannotTellError:
            return None
        return next((commit for commit in later if self._place(commit) == place), None)

    def _since(
        self, entry: Entry, test: _Test, commits: Sequence[Commit]
    ) -> tuple[Commit | None, bool]:
        """Return the commit since which an entry has passed a test, and whether it is an estimate.

        An estimate is the earliest commit that is known to be late enough.
        """
        if not commits:
            return None, False
        passing = 0  # the oldest place at which the entry is known to pass
        estimate = commits[0]
        try:
            passes = self._tester(entry, test)
            if passes is None:  # it passes only in the work tree, or its reader needs more files
                is_uncommitted = not self._earlier.files_of(entry).isdisjoint(
                    self._source.uncommitted
                )
                return (None, False) if is_uncommitted else (estimate, True)
            for commit in commits:
                place = self._place(commit)
                if place < passing:  # it came with the same merge as the last one
                    continue
                estimate = commit
                if passes(place + 1):
                    passing = place + 1
                elif passes(place):
                    return commit, False
                else:  # a commit to some other file made the difference
                    return self._main_line[self._bisect(passes, passing, place)], False
            return self._main_line[self._bisect(passes, passing, len(self._main_line))], False
        except CannotTellError:
            return estimate, True

    def _tester(self, entry: Entry, test: _Test) -> Callable[[int], bool] | None:
        """Return a function that tests the entry at a place. None if it fails at the newest."""
        for scope in self._earlier.scopes(entry):
            passes = partial(self._passes, entry, test, scope)
            if passes(0):
                return passes
        return None

    def _passes(self, entry: Entry, test: _Test, scope: Scope, place: int) -> bool:
        if place >= len(self._main_line):
            return False
        earlier = self._earlier.at(self._main_line[place], entry, scope)
        return earlier is not None and test(earlier)

    @staticmethod
    def _bisect(passes: Callable[[int], bool], passing: int, failing: int) -> int:
        """Return the oldest place that passes, from `passing` up to the older `failing`."""
        return bisect_left(range(failing), True, passing, key=lambda place: not passes(place)) - 1

    def _commits(self, entry: Entry) -> list[Commit]:
        """Return the commits that changed or moved an entry's files, the last to arrive first."""
        files = frozenset(map(self._real, self._earlier.files_of(entry)))
        if files not in self._by_files:
            found: set[Commit] = set()
            for path in files:
                found.update(self._history.changes.get(path, ()))
                found.update(change.commit for change in self._history.edits.get(path, ()))
            self._by_files[files] = sorted(found, key=lambda commit: commit.order)
        return self._by_files[files]

    def _place(self, commit: Commit) -> int:
        return self._places[commit.arrival_age]

    def _real(self, path: str) -> str:
        return self._source.real(path) or path
