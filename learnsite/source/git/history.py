"""Reading the repository's commits, all in one pass."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from learnsite.cache import cached
from learnsite.model.history import Commit, FileChange, History, Removal, Stored
from learnsite.model.problem import Problem
from learnsite.source.git.command import Git, GitError
from learnsite.source.paths import is_note

_ADDRESS = re.compile(r"<?[\w.+-]+@[\w-]+(\.[\w-]+)+>?")
_FORMAT = "--format=%x00%H %as %cs %P%x01%s"
_OPTIONS = (
    "--date-order",
    "--raw",
    "--no-abbrev",
    "--relative",
    "--root",
    "--no-show-signature",
    "-z",
)
_PLAIN_FILE = "100"  # how its mode starts
_STATUSES = "-tier.json"  # the end of the name of the file that holds those of rota's bullets


class Log(NamedTuple):
    history: History
    subjects: Mapping[Commit, str]  # as typed, less any e-mail address


@dataclass
class _Record:
    """One commit as git prints it."""

    hash: str
    day: str
    committed: str
    parents: list[str]
    subject: str
    files: list[tuple[str, str, str]] = field(default_factory=list)  # modes and blobs, and names


def read_log(git: Git, commit: str | None) -> Log:
    """Return the history up to a commit. If there is none to be had, its `problem` says why."""
    if git.top is None:
        return _without_history("This is not a git repository", "Run `git init` to have both.")
    try:
        if commit is None:
            git.ask("log", "--max-count=0", "--all")  # raises if git refuses the repository
            return _without_history("The repository has no commits", "Make one.")
        if git.is_shallow:
            remedy = "Run `git fetch --unshallow`; in Actions, set `fetch-depth: 0`."
            return _without_history("This is a shallow clone", remedy)
        return _log_up_to(git.root, commit)
    except GitError as error:
        return _without_history(f"git failed ({error})", "Make `git log` work here.")


def _without_history(cause: str, remedy: str) -> Log:
    message = f"{cause}, so notes show only their own dates, and drift is not checked."
    return Log(History(problem=Problem("info", "no-history", ".", 1, message, remedy)), {})


@cached
def _log_up_to(root: Path, commit: str) -> Log:
    def read(renames: str) -> Log:
        printed = Git(root).ask(
            "log", *_OPTIONS, renames, "--encoding=UTF-8", _FORMAT, commit, "--"
        )
        return _log_of(list(_records(printed)))

    try:
        return read("--find-renames")
    except GitError as error:
        # A partial clone lacks the old files to compare, but an unchanged one is known by its hash.
        history, subjects = read("--find-renames=100%")
        message = (
            f"git failed ({error}), so a file that was renamed and edited at once "
            "starts a new history."
        )
        remedy = "Clone without `--filter`, or make `git log --find-renames --stat` work offline."
        problem = Problem("info", "no-history", ".", 1, message, remedy)
        return Log(replace(history, problem=problem), subjects)


def _records(printed: str) -> Iterator[_Record]:
    """Yield each commit as soon as it starts. Its files are added while the next is looked for."""
    fields = iter(printed.split("\0"))
    for item in map(str.strip, fields):
        if "\1" in item:
            facts, _, subject = item.partition("\1")
            name, day, committed, *parents = facts.split()
            record = _Record(name, day, committed, parents, _ADDRESS.sub("…", subject))
            yield record
        elif item:
            old = next(fields)
            has_two_names = item.rpartition(" ")[2][0] in "RC"
            record.files.append((item, old, next(fields) if has_two_names else old))


def _log_of(records: list[_Record]) -> Log:
    merges = _merges(records)
    commits: dict[str, Commit] = {}
    changes: dict[str, list[Commit]] = {}
    removals: dict[str, Removal] = {}
    edits: dict[str, list[FileChange]] = {}
    present_name: dict[str, str] = {}
    seen: set[str] = set()
    for age, record in enumerate(records):
        merge = commits.get(merges.get(record.hash, ""))  # which is newer, so it is known by now
        commit = commits[record.hash] = Commit(
            record.hash, record.day, age, record.committed, merge
        )
        for facts, old, new in record.files:
            status = facts.rpartition(" ")[2]
            name = present_name.get(new, new)
            if is_note(name) or name.endswith(_STATUSES):
                edits.setdefault(name, []).append(_file_change(commit, facts, old, new))
            is_renamed = status[0] == "R"
            if status[0] in "DR" and old not in seen:
                removals[old] = Removal(commit, name if is_renamed else None)
            if is_renamed:
                present_name[old] = name
            if status != "R100":
                changes.setdefault(name, []).append(commit)
            seen.update((old, new))
    subjects = {commits[record.hash]: record.subject for record in records}
    return Log(History(tuple(commits.values()), changes, removals, edits), subjects)


def _file_change(commit: Commit, facts: str, old: str, new: str) -> FileChange:
    """Return what a line of git's raw output says. A symlink counts as no file."""
    old_mode, new_mode, old_blob, new_blob, _ = facts.removeprefix(":").split()
    return FileChange(
        commit,
        Stored(old, old_blob) if old_mode.startswith(_PLAIN_FILE) else None,
        Stored(new, new_blob) if new_mode.startswith(_PLAIN_FILE) else None,
    )


def _merges(records: list[_Record]) -> dict[str, str]:
    """Return the merge that brought each commit to the main line, if it was not made there."""
    unplaced = {record.hash: record for record in records}
    main_line = [unplaced.pop(records[0].hash)]
    while main_line[-1].parents and main_line[-1].parents[0] in unplaced:
        main_line.append(unplaced.pop(main_line[-1].parents[0]))
    merges = {}
    for merge in reversed(main_line):
        pending = merge.parents[1:]
        while pending:
            if record := unplaced.pop(pending.pop(), None):
                merges[record.hash] = merge.hash
                pending += record.parents
    return merges
