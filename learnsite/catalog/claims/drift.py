"""Finding drift: cited code that was changed or removed after a current note was last edited."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import replace
from functools import cached_property

from learnsite.cache import cached
from learnsite.catalog.claims import globs
from learnsite.catalog.claims.code_commits import CommitIndex, LaterCommits
from learnsite.catalog.past import note_versions, site_history
from learnsite.catalog.reading import Reading
from learnsite.model.catalog import Citation, Drift
from learnsite.model.entry import Entry
from learnsite.model.history import Commit
from learnsite.model.problem import Problem, Severity
from learnsite.source.tree import Tree
from learnsite.text.strings import count, shorten

_INSTRUCTIONS = ("claude.md", "agents.md")  # sync rewrites them all the time
_MAX_LISTED = 3  # paths in a message
_TITLE_LENGTH = 60
_LAST_CHARACTER = "\U0010ffff"


def find(
    reading: Reading, citations: Mapping[Entry, Sequence[Citation]], tree: Tree
) -> dict[Entry, list[Drift]]:
    """Return the drift of each entry that has any, with removed code first."""
    if not tree.source.log.history.commits:
        return {}
    entries = reading.entries
    finder = _Finder(reading, tree)
    found = {
        entry: list(finder.of(entry, citations.get(entry, ())))
        for entry in entries
        if (entry.paths or entry in citations) and entry.layer == "current"
    }
    # Rewording a bullet counts as checking it. A shared file's history is slow to read, so it is
    # read only for files with a bullet that has drifted since its recorded commit or date.
    drifting = {entry.source for entry, drifts in found.items() if drifts and entry.anchor}
    for file in site_history.shared_files((one for one in entries if one.source in drifting), tree):
        for entry, versions in file.versions.items():
            if found.get(entry) and versions[0].verb == "changed":
                finder.reworded[entry] = versions[0].commit
                found[entry] = list(finder.of(entry, citations.get(entry, ())))
    # A file that is git-ignored now is missing from a clone, but not gone.
    missing = {drift.path for drifts in found.values() for drift in drifts if drift.gone}
    ignored = tree.source.ignores.ignored_among(missing | {f"{path}/" for path in missing})

    def is_reported(entry: Entry, drift: Drift) -> bool:
        if drift.gone and not ignored.isdisjoint((drift.path, f"{drift.path}/")):
            return False
        return not tree.options.ignores(problem(entry, drift, False))

    kept = {}
    for entry, drifts in found.items():
        if reported := [drift for drift in drifts if is_reported(entry, drift)]:
            kept[entry] = sorted(reported, key=_worst_first)
    return kept


def is_ignored_as_code_gone(link: Problem, tree: Tree) -> bool:
    """Return whether a dead link leads to removed code, and `ignore` covers that `code-gone`."""
    is_to_gone_code = link.severity == "info" and tree.source.log.history.knew(link.target)
    return is_to_gone_code and tree.options.ignores(replace(link, code="code-gone"))


def _worst_first(drift: Drift) -> tuple[bool, int, int]:
    return not drift.gone, -drift.total, drift.line


def problems(drifting: Mapping[Entry, Sequence[Drift]], minor: Set[Entry]) -> Iterator[Problem]:
    for entry, drifts in drifting.items():
        yield from (problem(entry, drift, entry in minor) for drift in drifts)


@cached
def problem(entry: Entry, drift: Drift, is_minor: bool) -> Problem:
    """Return the problem for one drift. `findings.gather` merges an entry's into one finding."""
    is_serious = drift.gone and not (is_minor or drift.is_aside)
    severity: Severity = "warning" if is_serious else "info"
    code = "code-gone" if drift.gone else "code-changed"
    remedy = "Check that the note still holds, and commit a change to it."
    message = summary(entry, [drift])
    return Problem(severity, code, entry.source, drift.line, message, remedy, drift.path)


def summary(entry: Entry, drifts: Sequence[Drift]) -> str:
    """Return a message that says how an entry's cited code has changed."""
    ordered = sorted(drifts, key=_worst_first)
    gone = [drift for drift in ordered if drift.gone]
    changed = ordered[len(gone) :]
    subject = "It" if entry.whole_file else f"'{shorten(entry.title, _TITLE_LENGTH)}'"
    if not gone:
        return f"{subject} cites {_describe_changes(changed)}."
    removals = "; and ".join(map(_describe_removal, gone[:_MAX_LISTED]))
    sentences = [f"{subject} cites {removals}."]
    if more := len(gone[_MAX_LISTED:]):
        sentences.append(f"Also gone: {count(more, 'more path')}.")
    if changed:
        sentences.append(f"Changed since: {count(len(changed), 'more path')}.")
    return " ".join(sentences)


def _describe_removal(drift: Drift) -> str:
    outcome = f"renamed to {drift.renamed_to}" if drift.renamed_to else "removed"
    return f"{drift.path}, which was {outcome} in {_describe_commit(drift.commits[0])}"


def _describe_changes(drifts: Sequence[Drift]) -> str:
    paths = [f"{drift.path} ({count(drift.total, 'commit')})" for drift in drifts[:_MAX_LISTED]]
    if more := len(drifts[_MAX_LISTED:]):
        paths.append(count(more, "more path"))
    newest = min((drift.commits[0] for drift in drifts), key=lambda commit: commit.age)
    return f"code that has changed since, last in {_describe_commit(newest)}: {', '.join(paths)}"


def _describe_commit(commit: Commit) -> str:
    return f"{commit.hash[:7]} ({commit.day})"


class _Finder:
    """Finds the drift of entries, caching the commits of each file and glob."""

    def __init__(self, reading: Reading, tree: Tree) -> None:
        self.reworded: dict[Entry, Commit] = {}  # the commit that last reworded each bullet
        self._tree = tree
        self._source = tree.source
        self._last_edits: dict[str, Commit | None] = {}  # the last edit of each note
        self._history = tree.source.log.history
        self._notes = {entry.source for entry in reading.entries}
        self._notes.update(tree.withheld, reading.shared_files)
        self._changes_of_file: dict[str, CommitIndex] = {}
        self._changes_of_glob: dict[str, tuple[CommitIndex, bool]] = {}

    def of(self, entry: Entry, citations: Sequence[Citation]) -> Iterator[Drift]:
        first_of_each = {citation.path: citation for citation in reversed(citations)}
        for citation in first_of_each.values():
            if drift := self._of_citation(entry, citation):
                yield drift
        for pattern in globs.of(entry):
            if drift := self._of_glob(entry, pattern):
                yield drift

    def _of_citation(self, entry: Entry, citation: Citation) -> Drift | None:
        path, line, _ = citation
        if not self._exists(path):
            return self._of_removal(entry, citation)
        if path not in self._changes_of_file:
            commits = self._history.changes.get(path, ()) if self._is_code(path) else ()
            self._changes_of_file[path] = CommitIndex(commits)
        later = self._since(entry, self._changes_of_file[path])
        return Drift(path, line, later.newest, later.total) if later.total else None

    def _of_removal(self, entry: Entry, citation: Citation) -> Drift | None:
        """Return the drift for a missing path, if it was removed after the entry's last edit.

        If the path was gone before that edit, the entry names it on purpose.
        """
        path, line, is_aside = citation
        commit, new_name = self._history.removals.get(path, (None, None))
        commit = commit or self._history.removed_folders.get(path)
        if commit is None or not self._since(entry, CommitIndex([commit])).total:
            return None
        renamed_to = None if new_name in self._tree.withheld else new_name
        return Drift(path, line, (commit,), 1, True, renamed_to, is_aside)

    def _of_glob(self, entry: Entry, pattern: str) -> Drift | None:
        if pattern in self._history.removals:
            return self._of_citation(entry, Citation(pattern, entry.line))
        if pattern not in self._changes_of_glob:
            self._changes_of_glob[pattern] = self._match(pattern)
        changes, is_gone = self._changes_of_glob[pattern]
        later = self._since(entry, changes)
        if later.total and is_gone:
            return Drift(pattern, entry.line, later.newest[:1], 1, gone=True)
        return Drift(pattern, entry.line, later.newest, later.total) if later.total else None

    def _match(self, pattern: str) -> tuple[CommitIndex, bool]:
        """Return the commits to the files that a glob matches, and whether every one is gone."""
        start = globs.literal_prefix(pattern)
        first = bisect_left(self._code_paths, start)
        near = self._code_paths[first : bisect_left(self._code_paths, start + _LAST_CHARACTER)]
        paths = list(filter(re.compile(globs.to_regex(pattern)).match, near))
        history = self._history
        commits = {commit for path in paths for commit in history.changes.get(path, ())}
        commits.update(history.removals[path].commit for path in paths if path in history.removals)
        return CommitIndex(commits), bool(paths) and not any(map(self._exists, paths))

    def _since(self, entry: Entry, changes: CommitIndex) -> LaterCommits:
        """Return the commits that came after an entry was last edited."""
        if not changes.commits:
            return LaterCommits()
        if entry.whole_file:
            return self._since_file(entry, changes)
        by_stamp = self._since_stamp(entry, changes)
        if entry in self.reworded:
            return min(by_stamp, changes.following(self.reworded[entry]), key=lambda one: one.total)
        return by_stamp

    def _since_stamp(self, entry: Entry, changes: CommitIndex) -> LaterCommits:
        """Return the commits after the commit or date that an entry in a shared file records.

        The file's own history is only a fallback, because the other entries change the file too.
        """
        if stamp := self._history.commit(entry.commit):
            return changes.following(stamp)
        if not entry.date:
            return self._since_file(entry, changes)
        own = self._history.changes.get(self._source.real(entry.source) or entry.source)
        # Exclude the commit that added the file: an initial import adds notes and code together.
        return changes.arrived_after(entry.date, own[-1] if own else None)

    def _since_file(self, entry: Entry, changes: CommitIndex) -> LaterCommits:
        """Return the commits after the last edit of the entry's file, unless it is being edited."""
        if entry.source not in self._last_edits:
            is_being_edited_now = note_versions.is_being_edited(entry, self._tree)
            checked = None if is_being_edited_now else note_versions.last_edit(entry, self._tree)
            self._last_edits[entry.source] = checked
        checked = self._last_edits[entry.source]
        return changes.following(checked) if checked else LaterCommits()

    def _exists(self, path: str) -> bool:
        """Return whether a path exists. A git-ignored file does not, to match a fresh clone."""
        return bool(self._source.item(path)) and not self._source.ignores.is_surely_ignored(path)

    def _is_code(self, path: str) -> bool:
        return path not in self._notes and path.rpartition("/")[2].lower() not in _INSTRUCTIONS

    @cached_property
    def _code_paths(self) -> list[str]:
        """Every code path in git's history, sorted."""
        return sorted(filter(self._is_code, self._history.paths))
