"""Whether the code that a current note cites has moved on since the note was written."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from wcmatch import glob

from learnsite.analysis.links import Citation, Connections
from learnsite.model import Catalog, Entry, Problem
from learnsite.repo.disk import Disk, join
from learnsite.repo.history import Commit, History
from learnsite.text.words import count

_FLAGS = glob.GLOBSTAR | glob.DOTGLOB | glob.CASE | glob.FORCEUNIX
_INSTRUCTIONS = ("claude.md", "agents.md")  # sync rewrites them all the time


@dataclass(frozen=True)
class Drift:
    path: str  # or a glob
    line: int
    commits: tuple[Commit, ...]  # newest first
    gone: bool = False
    renamed_to: str | None = None

    def problem(self, source: str) -> Problem:
        last = f"{self.commits[0].hash[:7]} ({self.commits[0].day})"
        if self.gone:
            fate = f"renamed to {self.renamed_to}" if self.renamed_to else "removed"
            message = f"It cites {self.path}, which was {fate} in {last}."
            return Problem("warning", "code-gone", source, self.line, message, "Update the note.")
        earlier = "".join(f", {commit.hash[:7]}" for commit in self.commits[1:5])
        message = (
            f"{self.path} has changed since this was written, in {count(len(self.commits), 'commit')}: {last}{earlier}."
        )
        return Problem("info", "code-changed", source, self.line, message, "Check that it still holds, and update it.")


def glob_expression(pattern: str) -> str:
    """rota's globs, in which `[!a]` is no negation and `src/**` does not match `src` itself."""
    return glob.translate(pattern.replace("[!", r"[\!") + "/*" * pattern.endswith("/**"), flags=_FLAGS)[0][0]


class Finder:
    def __init__(self, catalog: Catalog, history: History, disk: Disk) -> None:
        self.history, self.disk = history, disk
        self._notes = catalog.claimed
        self._scopes: dict[str, tuple[list[Commit], bool]] = {}

    def _is_code(self, path: str) -> bool:
        return path not in self._notes and path.rpartition("/")[2].lower() not in _INSTRUCTIONS

    @cached_property
    def _code(self) -> dict[str, list[str]]:
        """Every path that git has known, by its first segment."""
        found: dict[str, list[str]] = {}
        for path in filter(self._is_code, self.history.changes.keys() | self.history.removals.keys()):
            found.setdefault(path.partition("/")[0], []).append(path)
        return found

    def _since(self, entry: Entry, commits: list[Commit]) -> tuple[Commit, ...]:
        """An entry in a shared file goes by its own stamp, since the file changes with every other entry."""
        stamp = self.history.commit(entry.facts.get("Commit", ""))
        real = self.disk.real(entry.source) or entry.source
        own = self.history.changes.get(real, [])
        if not entry.whole_file and not stamp and entry.date:
            # Less the commit that brought the file in: an import brings notes and code at once.
            return tuple(commit for commit in commits if commit.arrived > entry.date and [commit] != own[-1:])
        if entry.whole_file or not stamp:
            stamp = own[0] if own and real not in self.history.uncommitted else None
        return tuple(commit for commit in commits if commit.follows(stamp)) if stamp else ()

    def of_citation(self, entry: Entry, citation: Citation) -> Drift | None:
        path, history = citation.path, self.history
        if self.disk.item(path):
            commits = self._since(entry, history.changes.get(path, [])) if self._is_code(path) else ()
            return Drift(path, citation.line, commits) if commits else None
        commit, name = history.removals.get(path) or (history.removed_folders.get(path), None)
        return (
            Drift(path, citation.line, (commit,), True, name if name not in self._notes else None) if commit else None
        )

    def of_scope(self, entry: Entry, pattern: str) -> Drift | None:
        if pattern in self.history.removals:
            return self.of_citation(entry, Citation(pattern, entry.line))
        if pattern not in self._scopes:
            top, match = pattern.partition("/")[0], re.compile(glob_expression(pattern)).match
            groups = self._code.values() if re.search(r"[*?\[]", top) else [self._code.get(top, [])]
            paths = [path for group in groups for path in group if match(path)]
            found = {commit for path in paths for commit in self.history.changes.get(path, ())}
            found.update(self.history.removals[path][0] for path in paths if path in self.history.removals)
            gone = bool(paths) and not any(map(self.disk.item, paths))
            self._scopes[pattern] = (sorted(found, key=lambda commit: commit.age), gone)
        commits, gone = self._scopes[pattern]
        later = tuple(commits[:1]) if gone else self._since(entry, commits)
        return Drift(pattern, entry.line, later, gone) if later else None

    def of_entry(self, entry: Entry, citations: list[Citation]) -> Iterator[Drift | None]:
        for citation in {citation.path: citation for citation in reversed(citations)}.values():
            yield self.of_citation(entry, citation)
        for pattern in entry.paths if entry.paths_root is not None else ():
            yield self.of_scope(entry, join(entry.paths_root or "", pattern))


def find(catalog: Catalog, connections: Connections, history: History, disk: Disk) -> dict[Entry, list[Drift]]:
    finder, found = Finder(catalog, history, disk), {}
    for entry in catalog.entries if history.commits else ():
        if entry.layer == "current":
            found[entry] = list(filter(None, finder.of_entry(entry, connections.citations.get(entry, []))))
    # A file that was untracked and is now ignored is missing from a clone, but not gone.
    ignored = disk.git.would_ignore({drift.path for drifts in found.values() for drift in drifts if drift.gone})
    kept = {entry: [drift for drift in drifts if drift.path not in ignored] for entry, drifts in found.items()}
    return {
        entry: sorted(drifts, key=lambda drift: (not drift.gone, drift.line))
        for entry, drifts in kept.items()
        if drifts
    }
