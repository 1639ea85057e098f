"""Whether the code that a current note cites has moved on since the note was written."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from learnsite.cache import cached
from learnsite.catalog import globs
from learnsite.catalog.changes import Changes, Later
from learnsite.model.catalog import Citation, Drift
from learnsite.model.entry import Entry
from learnsite.model.kinds import KINDS
from learnsite.model.problem import Problem, Severity
from learnsite.source.tree import Tree
from learnsite.text.words import count

_INSTRUCTIONS = ("claude.md", "agents.md")  # sync rewrites them all the time
_LAST_CHARACTER = "\U0010ffff"


def find(
    entries: Sequence[Entry], citations: Mapping[Entry, Sequence[Citation]], tree: Tree
) -> dict[Entry, list[Drift]]:
    """Return the drift of each entry that has some. What is gone comes first."""
    if not tree.source.log.history.commits:
        return {}
    finder = _Finder(entries, tree)
    found = {
        entry: list(finder.of(entry, citations.get(entry, ())))
        for entry in entries
        if (entry.paths or entry in citations) and entry.layer == "current"
    }
    # A file that is git-ignored now is missing from a clone, but not gone.
    missing = {drift.path for drifts in found.values() for drift in drifts if drift.gone}
    ignored = tree.source.ignores.would_cover(missing)

    def counts(entry: Entry, drift: Drift) -> bool:
        if drift.gone and drift.path in ignored:
            return False
        return not tree.options.ignores(_problem(entry, drift))

    kept = {}
    for entry, drifts in found.items():
        if counted := [drift for drift in drifts if counts(entry, drift)]:
            kept[entry] = sorted(counted, key=lambda drift: (not drift.gone, drift.line))
    return kept


def problems(drifting: Mapping[Entry, Sequence[Drift]]) -> Iterator[Problem]:
    for entry, drifts in drifting.items():
        yield from (_problem(entry, drift) for drift in drifts)


@cached
def _problem(entry: Entry, drift: Drift) -> Problem:
    source = entry.source
    newest, *earlier = drift.commits
    last = f"{newest.hash[:7]} ({newest.day})"
    if drift.gone:
        fate = f"renamed to {drift.renamed_to}" if drift.renamed_to else "removed"
        message = f"It cites {drift.path}, which was {fate} in {last}."
        severity: Severity = "info" if KINDS[entry.kind].is_secondary else "warning"
        return Problem(severity, "code-gone", source, drift.line, message, "Update the note.")
    listed = ", ".join([last, *(commit.hash[:7] for commit in earlier)])
    commits = count(drift.total, "commit")
    message = f"{drift.path} has changed since this was written, in {commits}: {listed}."
    remedy = "Check that it still holds, and update it."
    return Problem("info", "code-changed", source, drift.line, message, remedy)


class _Finder:
    def __init__(self, entries: Sequence[Entry], tree: Tree) -> None:
        self._source = tree.source
        self._history = tree.source.log.history
        self._notes = {entry.source for entry in entries}.union(tree.withheld, tree.indexes)
        self._changes_of_file: dict[str, Changes] = {}
        self._changes_of_glob: dict[str, tuple[Changes, bool]] = {}

    def of(self, entry: Entry, citations: Sequence[Citation]) -> Iterator[Drift]:
        first_of_each = {citation.path: citation for citation in reversed(citations)}
        for citation in first_of_each.values():
            if drift := self._of_citation(entry, citation):
                yield drift
        for pattern in globs.of(entry):
            if drift := self._of_scope(entry, pattern):
                yield drift

    def _of_citation(self, entry: Entry, citation: Citation) -> Drift | None:
        path, line = citation
        if not self._source.item(path):
            return self._of_removal(path, line)
        if path not in self._changes_of_file:
            commits = self._history.changes.get(path, ()) if self._is_code(path) else ()
            self._changes_of_file[path] = Changes(commits)
        later = self._since(entry, self._changes_of_file[path])
        return Drift(path, line, later.newest, later.total) if later.total else None

    def _of_removal(self, path: str, line: int) -> Drift | None:
        if removal := self._history.removals.get(path):
            new_name = None if removal.new_name in self._notes else removal.new_name
            return Drift(path, line, (removal.commit,), 1, gone=True, renamed_to=new_name)
        commit = self._history.removed_folders.get(path)
        return Drift(path, line, (commit,), 1, gone=True) if commit else None

    def _of_scope(self, entry: Entry, pattern: str) -> Drift | None:
        if pattern in self._history.removals:
            return self._of_citation(entry, Citation(pattern, entry.line))
        if pattern not in self._changes_of_glob:
            self._changes_of_glob[pattern] = self._match(pattern)
        changes, is_gone = self._changes_of_glob[pattern]
        if is_gone:
            return Drift(pattern, entry.line, (changes.commits[0],), 1, gone=True)
        later = self._since(entry, changes)
        return Drift(pattern, entry.line, later.newest, later.total) if later.total else None

    def _match(self, pattern: str) -> tuple[Changes, bool]:
        """Return the commits to the files that a glob matches, and whether every one is gone."""
        start = globs.start(pattern)
        first = bisect_left(self._code, start)
        near = self._code[first : bisect_left(self._code, start + _LAST_CHARACTER)]
        paths = list(filter(re.compile(globs.expression(pattern)).match, near))
        history = self._history
        commits = {commit for path in paths for commit in history.changes.get(path, ())}
        commits.update(history.removals[path].commit for path in paths if path in history.removals)
        return Changes(commits), bool(paths) and not any(map(self._source.item, paths))

    def _since(self, entry: Entry, changes: Changes) -> Later:
        """An entry in a shared file goes by its own stamp, since all the others change the file."""
        stamp = self._history.commit(entry.commit)
        if stamp and not entry.whole_file:
            return changes.following(stamp)
        real = self._source.real(entry.source) or entry.source
        own = self._history.changes.get(real)
        if entry.date and not entry.whole_file:
            # The commit that brought the file in is left out: an import brings notes and code.
            return changes.arrived_after(entry.date, own[-1] if own else None)
        later = changes.following(own[0]) if own else Later()
        is_looked_after = later.total and real in self._source.uncommitted
        return Later() if is_looked_after else later

    def _is_code(self, path: str) -> bool:
        return path not in self._notes and path.rpartition("/")[2].lower() not in _INSTRUCTIONS

    @cached_property
    def _code(self) -> list[str]:
        """Every path of code that git has known, in order."""
        return sorted(filter(self._is_code, self._history.paths))
