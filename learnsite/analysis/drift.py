"""Whether the code that a current note cites has moved on since the note was written."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property

from learnsite.analysis.changes import Changes, Later
from learnsite.analysis.links import Citation, Connections
from learnsite.model import Catalog, Entry, Problem
from learnsite.repo.disk import Disk, join
from learnsite.repo.history import Commit, History
from learnsite.text.words import count

_INSTRUCTIONS = ("claude.md", "agents.md")  # sync rewrites them all the time


@dataclass(frozen=True)
class Drift:
    path: str  # or a glob
    line: int
    commits: tuple[Commit, ...]  # the newest few
    total: int
    gone: bool = False
    renamed_to: str | None = None

    def problem(self, source: str) -> Problem:
        last = f"{self.commits[0].hash[:7]} ({self.commits[0].day})"
        if self.gone:
            fate = f"renamed to {self.renamed_to}" if self.renamed_to else "removed"
            message = f"It cites {self.path}, which was {fate} in {last}."
            return Problem("warning", "code-gone", source, self.line, message, "Update the note.")
        earlier = "".join(f", {commit.hash[:7]}" for commit in self.commits[1:])
        message = f"{self.path} has changed since this was written, in {count(self.total, 'commit')}: {last}{earlier}."
        return Problem("info", "code-changed", source, self.line, message, "Check that it still holds, and update it.")


def glob_start(pattern: str) -> str:
    """What every path that it matches starts with."""
    return re.split(r"[*?\[\\]|//", pattern)[0].rstrip("/")


def glob_expression(pattern: str) -> str:
    """rota's globs, in which `[!a]` is no negation and `src/**` does not match `src` itself."""
    from wcmatch import glob

    flags = glob.GLOBSTAR | glob.DOTGLOB | glob.CASE | glob.FORCEUNIX
    return glob.translate(pattern.replace("[!", r"[\!") + "/*" * pattern.endswith("/**"), flags=flags)[0][0]


class Finder:
    def __init__(self, catalog: Catalog, connections: Connections, history: History, disk: Disk) -> None:
        self.catalog, self.citations, self.history, self.disk = catalog, connections.citations, history, disk
        self._notes = catalog.claimed
        self._of_file = cache(lambda path: Changes(history.changes.get(path, [])))
        self._of_glob = cache(self._match)

    def _is_code(self, path: str) -> bool:
        return path not in self._notes and path.rpartition("/")[2].lower() not in _INSTRUCTIONS

    @cached_property
    def _code(self) -> list[str]:
        """Every path that git has known."""
        return sorted(filter(self._is_code, self.history.changes.keys() | self.history.removals.keys()))

    def _since(self, entry: Entry, changes: Changes) -> Later:
        """An entry in a shared file goes by its own stamp, since the file changes with every other entry."""
        stamp = self.history.commit(entry.facts.get("Commit", ""))
        real = self.disk.real(entry.source) or entry.source
        own = self.history.changes.get(real, [])
        if not entry.whole_file and not stamp and entry.date:
            # Less the commit that brought the file in: an import brings notes and code at once.
            return changes.arrived_after(entry.date, own[-1] if own else None)
        if entry.whole_file or not stamp:
            later = changes.following(own[0]) if own else Later()
            return later if later.total and real not in self.disk.git.uncommitted else Later()
        return changes.following(stamp)

    def _of_citation(self, entry: Entry, citation: Citation) -> Drift | None:
        path, history = citation.path, self.history
        if self.disk.item(path):
            later = self._since(entry, self._of_file(path)) if self._is_code(path) else Later()
            return Drift(path, citation.line, *later) if later.total else None
        commit, name = history.removals.get(path) or (history.removed_folders.get(path), None)
        renamed_to = name if name not in self._notes else None
        return Drift(path, citation.line, (commit,), 1, True, renamed_to) if commit else None

    def _match(self, pattern: str) -> tuple[Changes, bool]:
        """With whether all that it matched is gone."""
        start, match = glob_start(pattern), re.compile(glob_expression(pattern)).match
        near = self._code[bisect_left(self._code, start) : bisect_left(self._code, f"{start}\U0010ffff")]
        paths = list(filter(match, near))
        found = {commit for path in paths for commit in self.history.changes.get(path, ())}
        found.update(self.history.removals[path][0] for path in paths if path in self.history.removals)
        return Changes(found), bool(paths) and not any(map(self.disk.item, paths))

    def _of_scope(self, entry: Entry, pattern: str) -> Drift | None:
        if pattern in self.history.removals:
            return self._of_citation(entry, Citation(pattern, entry.line))
        changes, gone = self._of_glob(pattern)
        later = Later(tuple(changes.commits[:1]), len(changes.commits[:1])) if gone else self._since(entry, changes)
        return Drift(pattern, entry.line, *later, gone) if later.total else None

    def _of_entry(self, entry: Entry) -> Iterator[Drift | None]:
        for citation in {citation.path: citation for citation in reversed(self.citations.get(entry, []))}.values():
            yield self._of_citation(entry, citation)
        for pattern in globs(entry):
            yield self._of_scope(entry, pattern)

    @cached_property
    def _ignored(self) -> set[str]:
        """A file that was untracked and is now ignored is missing from a clone, but not gone."""
        paths = {citation.path for citations in self.citations.values() for citation in citations}
        paths.update(pattern for entry in self.catalog.entries for pattern in globs(entry))
        return self.disk.ignores.would_cover([path for path in paths if not self.disk.item(path)])

    def of(self, entry: Entry) -> list[Drift]:
        """What is gone comes first."""
        found = filter(None, self._of_entry(entry)) if self.history.commits and entry.layer == "current" else ()
        kept = (drift for drift in found if not (drift.gone and drift.path in self._ignored))
        return sorted(kept, key=lambda drift: (not drift.gone, drift.line))


def globs(entry: Entry) -> list[str]:
    """For the code that it applies to, from the root."""
    return [] if entry.paths_root is None else [join(entry.paths_root, pattern) for pattern in entry.paths]
