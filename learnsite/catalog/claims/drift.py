"""Finding drift: cited code that has changed since a current note's words about it were written."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from learnsite.cache import cached
from learnsite.catalog.claims import globs
from learnsite.catalog.claims.code.codebase import Codebase
from learnsite.catalog.claims.code_commits import CommitIndex, LaterCommits
from learnsite.catalog.past import note_versions, site_history
from learnsite.catalog.reading import Reading
from learnsite.model.catalog import Citation, Drift
from learnsite.model.entry import Entry
from learnsite.model.history import Commit
from learnsite.model.problem import Problem
from learnsite.text.paths import name_of
from learnsite.text.strings import count, shorten

_INSTRUCTIONS = ("claude.md", "agents.md")  # sync rewrites them all the time
_MAX_LISTED = 3  # paths in a message
_TITLE_LENGTH = 60


def find(
    reading: Reading, citations: Mapping[Entry, Sequence[Citation]], code: Codebase
) -> dict[Entry, tuple[Drift, ...]]:
    """Return the drift of each entry that has any, with the most changed code first."""
    if not code.history.commits:
        return {}
    entries = reading.entries
    finder = _Finder(reading, code)
    found = {
        entry: finder.of(entry, citations.get(entry, ()))
        for entry in entries
        if (entry.paths or entry in citations) and entry.layer == "current"
    }
    # Rewording a bullet counts as checking it. A shared file's history is slow to read, so it is
    # read only for files with a bullet that has drifted since its recorded commit or date.
    drifting = {entry.source for entry, drifts in found.items() if drifts and entry.anchor}
    bullets = (entry for entry in entries if entry.source in drifting)
    for file in site_history.shared_files(bullets, code.tree):
        for entry, versions in file.versions.items():
            if found.get(entry) and versions[0].verb == "changed":
                finder.reworded[entry] = versions[0].commit
                found[entry] = finder.of(entry, citations.get(entry, ()))
    return {entry: drifts for entry, drifts in found.items() if drifts}


@cached
def problem(entry: Entry, drifts: tuple[Drift, ...]) -> Problem:
    """Return one problem for all of an entry's drift."""
    subject = "It" if entry.whole_file else f"'{shorten(entry.title, _TITLE_LENGTH)}'"
    paths = [f"{drift.path} ({count(drift.total, 'commit')})" for drift in drifts[:_MAX_LISTED]]
    if more := len(drifts[_MAX_LISTED:]):
        paths.append(count(more, "more path"))
    newest = min((drift.commits[0] for drift in drifts), key=lambda commit: commit.age)
    message = (
        f"{subject} cites code that has changed since, "
        f"last in {newest.hash[:7]} ({newest.day}): {', '.join(paths)}."
    )
    remedy = "Check that the note still holds."
    return Problem(
        "info", "code-changed", entry.source, drifts[0].line, message, remedy, drifts[0].path
    )


class _Finder:
    """Finds the drift of entries, caching the commits of each file and glob."""

    def __init__(self, reading: Reading, code: Codebase) -> None:
        self.reworded: dict[Entry, Commit] = {}  # the commit that last reworded each bullet
        self._code = code
        self._history = code.history
        self._last_edits: dict[str, Commit | None] = {}  # the last edit of each note
        self._notes = {entry.source for entry in reading.entries}
        self._notes.update(code.tree.withheld, reading.shared_files)
        self._changes: dict[str, CommitIndex] = {}  # by path or glob

    def of(self, entry: Entry, citations: Sequence[Citation]) -> tuple[Drift, ...]:
        drifts = (
            Drift(path, line, later.newest, later.total)
            for path, line, later in self._later_commits(entry, citations)
            if later.total and not self._is_ignored(entry, path)
        )
        return tuple(sorted(drifts, key=lambda drift: (-drift.total, drift.line)))

    def _is_ignored(self, entry: Entry, path: str) -> bool:
        return self._code.tree.options.ignores(
            Problem("info", "code-changed", entry.source, 1, "", "", path)
        )

    def _later_commits(
        self, entry: Entry, citations: Sequence[Citation]
    ) -> Iterator[tuple[str, int, LaterCommits]]:
        for citation in {citation.path: citation for citation in reversed(citations)}.values():
            path = citation.path
            if path not in self._changes:
                self._changes[path] = self._commits_to([path] if self._is_code(path) else [])
            yield path, citation.line, self._since(entry, self._changes[path], citation)
        cited = {citation.path for citation in citations}
        for pattern in (pattern for pattern in globs.of(entry) if pattern not in cited):
            if pattern not in self._changes:
                self._changes[pattern] = self._commits_to(globs.matching(pattern, self._code_paths))
            yield pattern, entry.line, self._since(entry, self._changes[pattern])

    def _commits_to(self, paths: Sequence[str]) -> CommitIndex:
        return CommitIndex({one for path in paths for one in self._history.changes.get(path, ())})

    def _since(
        self, entry: Entry, changes: CommitIndex, citation: Citation | None = None
    ) -> LaterCommits:
        """Return the commits since a citation, or else the entry, was last reworded or checked."""
        if not changes.commits:
            return LaterCommits()
        if entry.whole_file and not citation:
            later = [self._since_file(entry, changes)]
        elif entry.whole_file or not self._has_usable_date(entry, changes):
            later = [self._since_words(entry, changes, citation)]
        else:
            later = [self._since_date(entry, changes)]
        if entry in self.reworded:
            later.append(changes.following(self.reworded[entry]))
        if check := entry.checked:
            later.append(self._since_written(entry.source, check.line, check.tag, changes))
        return min(later, key=lambda one: one.total)

    def _since_words(
        self, entry: Entry, changes: CommitIndex, citation: Citation | None
    ) -> LaterCommits:
        """Return the commits since a citing sentence was written, or else the first line."""
        if citation:
            return self._since_written(entry.source, citation.line, citation.typed, changes)
        first_line = self._code.authorship.source_line(entry.source, entry.line).strip()
        return self._since_written(entry.source, entry.line, first_line, changes)

    def _since_written(
        self, path: str, line: int, words: str, changes: CommitIndex
    ) -> LaterCommits:
        written = self._code.authorship.written(path, line, words)
        return changes.following(written) if written else LaterCommits()

    def _has_usable_date(self, entry: Entry, changes: CommitIndex) -> bool:
        """Return whether the commit or date that a lesson records tells which changes came later.

        A date does not if the code changed on that very day, or if git has the lesson earlier.
        """
        if self._history.commit(entry.commit):
            return True
        if not entry.date or changes.has_one_on(entry.date):
            return False
        own = self._commits_to_note(entry)
        return not own or entry.date <= own[0].arrived

    def _since_date(self, entry: Entry, changes: CommitIndex) -> LaterCommits:
        """Return the commits after the commit or date that an entry in a shared file records."""
        if recorded := self._history.commit(entry.commit):
            return changes.following(recorded)
        own = self._commits_to_note(entry)
        # Exclude the commit that added the file: an initial import adds notes and code together.
        return changes.arrived_after(entry.date or "", own[-1] if own else None)

    def _commits_to_note(self, entry: Entry) -> Sequence[Commit]:
        return self._history.changes.get(self._code.source.real(entry.source) or entry.source, ())

    def _since_file(self, entry: Entry, changes: CommitIndex) -> LaterCommits:
        """Return the commits after the last edit of the entry's file, unless it is being edited."""
        if entry.source not in self._last_edits:
            tree = self._code.tree
            is_being_edited_now = note_versions.is_being_edited(entry, tree)
            checked = None if is_being_edited_now else note_versions.last_edit(entry, tree)
            self._last_edits[entry.source] = checked
        checked = self._last_edits[entry.source]
        return changes.following(checked) if checked else LaterCommits()

    def _is_code(self, path: str) -> bool:
        """Return whether a path is a file that git has today, and that is no note."""
        is_note = path in self._notes or name_of(path).lower() in _INSTRUCTIONS
        return not is_note and path in self._code.files.paths

    @cached_property
    def _code_paths(self) -> list[str]:
        return list(filter(self._is_code, self._code.paths.present.sorted_files))
