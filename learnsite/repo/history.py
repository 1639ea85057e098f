"""The repository's commits, read in one pass."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path

from learnsite.model import Problem
from learnsite.repo.git import Git, GitError

_ADDRESS = re.compile(r"<?[\w.+-]+@[\w-]+(\.[\w-]+)+>?")


@dataclass(slots=True, eq=False)
class Commit:
    hash: str
    day: str
    subject: str
    age: int  # its place in the log: 0 is the newest
    committed: str
    parents: list[str]
    merge: Commit | None = None  # what brought it to the main line, unless it was made there

    def follows(self, other: Commit) -> bool:
        """Was it made later, or did it arrive later?"""
        return self.age < other.age or self.arrival_age < other.arrival_age

    @property
    def arrival_age(self) -> int:
        return (self.merge or self).age

    @property
    def arrived(self) -> str:
        """The day it reached the main line. A rebase keeps a commit's own day."""
        return (self.merge or self).committed


@dataclass
class History:
    """Paths are relative to the root. A file keeps the commits of its earlier names."""

    commits: list[Commit] = field(default_factory=list)
    changes: dict[str, list[Commit]] = field(default_factory=dict)  # newest first; a plain rename is no change
    removals: dict[str, tuple[Commit, str | None]] = field(default_factory=dict)  # with its name now, if renamed
    problem: Problem | None = None  # why there is no history, or less of it

    @cached_property
    def _by_prefix(self) -> dict[str, list[Commit]]:
        found: dict[str, list[Commit]] = {}
        for commit in self.commits:
            found.setdefault(commit.hash[:7], []).append(commit)
        return found

    def commit(self, prefix: str) -> Commit | None:
        found = [commit for commit in self._by_prefix.get(prefix[:7], ()) if commit.hash.startswith(prefix)]
        return found[0] if len(found) == 1 else None

    @cached_property
    def paths(self) -> frozenset[str]:
        """Every file that git has known."""
        return frozenset(self.changes.keys() | self.removals.keys())

    def knew(self, path: str) -> bool:
        """Was this missing file or folder there once?"""
        return path in self.removals or path in self.removed_folders

    @cached_property
    def removed_folders(self) -> dict[str, Commit]:
        """Each folder that has lost a file, with the last such commit."""
        found: dict[str, Commit] = {}
        for path, (commit, _) in self.removals.items():
            while (path := path.rpartition("/")[0]) and path not in found:
                found[path] = commit
        return found

    @cached_property
    def by_name(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for path in self.changes.keys() - self.removals.keys():
            found.setdefault(path.rpartition("/")[2], []).append(path)
        return found


def _without(cause: str, remedy: str) -> History:
    message = f"{cause}, so notes show only their own dates, and drift is not checked."
    return History(problem=Problem("info", "no-history", ".", 1, message, remedy))


def read_history(git: Git) -> History:
    if git.top is None:
        return _without("This is not a git repository", "Run `git init` to have both.")
    try:
        if git.head is None:
            git.ask("log", "--max-count=0", "--all")  # raises if git refuses the repository, or cannot read it
            return _without("The repository has no commits", "Make one.")
        if git.is_shallow:
            remedy = "Run `git fetch --unshallow`; in Actions, set `fetch-depth: 0`."
            return _without("This is a shallow clone", remedy)
        return _read(git.root, git.head)
    except GitError as error:
        return _without(f"git failed ({error})", "Make `git log` work here.")


def _read(root: Path, commit: str) -> History:
    try:
        return _parse(_log(root, commit, "--find-renames"))
    except GitError as error:
        # A partial clone lacks the old files that git would compare. An unchanged file is known by its hash.
        history = _parse(_log(root, commit, "--find-renames=100%"))
        message = f"git failed ({error}), so a file that was renamed and edited at once starts a new history."
        remedy = "Clone without `--filter`, or make `git log --find-renames --stat` work offline."
        history.problem = Problem("info", "no-history", ".", 1, message, remedy)
        return history


@lru_cache(maxsize=1)
def _log(root: Path, commit: str, renames: str) -> str:
    options = ("--date-order", "--name-status", renames, "--relative", "--root", "--no-show-signature", "-z")
    return Git(root).ask("log", *options, "--encoding=UTF-8", "--format=%x00%H %as %cs %P%x01%s", commit, "--")


def _parse(log: str) -> History:
    history = History()
    later_name: dict[str, str] = {}
    seen: set[str] = set()
    fields = iter(log.split("\0"))
    for item in fields:
        status = item.strip()
        if len(status) > 40:
            facts, _, subject = status.partition("\1")
            name, day, committed, *parents = facts.split()
            history.commits.append(
                Commit(name, day, _ADDRESS.sub("…", subject), len(history.commits), committed, parents)
            )
        elif status:
            commit, path = history.commits[-1], next(fields)
            new = next(fields) if status[0] in "RC" else path
            now = later_name.get(new, new)
            if status[0] in "DR" and path not in seen:
                history.removals[path] = (commit, now if status[0] == "R" else None)
            if status[0] == "R":
                later_name[path] = now
            if status != "R100":
                history.changes.setdefault(now, []).append(commit)
            seen.update((path, new))
    _mark_merges(history.commits)
    return history


def _mark_merges(commits: list[Commit]) -> None:
    unplaced = {commit.hash: commit for commit in commits}
    main_line = [unplaced.pop(commits[0].hash)]
    while main_line[-1].parents and main_line[-1].parents[0] in unplaced:
        main_line.append(unplaced.pop(main_line[-1].parents[0]))
    for merge in reversed(main_line):
        pending = merge.parents[1:]
        while pending:
            if commit := unplaced.pop(pending.pop(), None):
                commit.merge = merge
                pending += commit.parents
