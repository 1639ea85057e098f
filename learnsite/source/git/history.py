"""Reading the repository's commits, all in one pass."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from learnsite.cache import cached
from learnsite.model.history import Commit, FileChange, FileVersion, History, Removal
from learnsite.model.problem import Problem
from learnsite.source.git import main_line
from learnsite.source.git.command import Git, GitError
from learnsite.text.paths import is_note

_EMAIL_ADDRESS = re.compile(r"<?[\w.+-]+@[\w-]+(\.[\w-]+)+>?")
_FORMAT = "--format=%x00%H %as %cs %P%x01%aN%x01%s"
_OPTIONS = (
    "--date-order",
    "--raw",
    "--no-abbrev",
    "--relative",
    "--root",
    "--no-show-signature",
    "-z",
)
_REGULAR_FILE = "100"  # the prefix of a regular file's mode
_STATUS_FILE_SUFFIX = "-tier.json"  # such a file stores the statuses of rota's bullets


class Log(NamedTuple):
    history: History
    subjects: Mapping[Commit, str]  # with each e-mail address replaced by `…`
    authors: Mapping[Commit, str]  # their names, likewise


@dataclass
class _Record:
    """One commit as git prints it."""

    hash: str
    day: str
    committed: str
    parents: list[str]
    author: str
    subject: str
    # For each changed file: git's raw line (modes, blobs and status), the old and the new path.
    files: list[tuple[str, str, str]] = field(default_factory=list)


def read_log(git: Git, commit: str | None) -> Log:
    """Return the history up to a commit. If none is available, `history.problem` says why."""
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
    message = (
        f"{cause}, so notes show only their own dates. "
        "Names, moved lines, removed files and drift are not checked."
    )
    return Log(History(problem=Problem("info", "no-history", ".", 1, message, remedy)), {}, {})


@cached
def _log_up_to(root: Path, commit: str) -> Log:
    def read(renames: str) -> Log:
        output = Git(root).ask("log", *_OPTIONS, renames, "--encoding=UTF-8", _FORMAT, commit, "--")
        return _build_log(list(_parse_records(output)))

    try:
        return read("--find-renames")
    except GitError as error:
        # A partial clone lacks the old files to compare, but exact renames need only their hashes.
        log = read("--find-renames=100%")
        message = (
            f"git failed ({error}), so a file that was renamed and edited at once "
            "starts a new history."
        )
        remedy = "Clone without `--filter`, or make `git log --find-renames --stat` work offline."
        problem = Problem("info", "no-history", ".", 1, message, remedy)
        return log._replace(history=replace(log.history, problem=problem))


def _parse_records(output: str) -> Iterator[_Record]:
    """Parse the output of `git log` into one record per commit.

    A record is yielded before its `files` are filled in, so exhaust the iterator before using them.
    """
    fields = iter(output.split("\0"))
    for item in map(str.strip, fields):
        if "\1" in item:
            header, author, subject = item.split("\1", 2)
            name, day, committed, *parents = header.split()
            record = _Record(name, day, committed, parents, _no_email(author), _no_email(subject))
            yield record
        elif item:
            old = next(fields)
            has_two_names = item.rpartition(" ")[2][0] in "RC"
            record.files.append((item, old, next(fields) if has_two_names else old))


def _no_email(text: str) -> str:
    return _EMAIL_ADDRESS.sub("…", text) if "@" in text else text


def _build_log(records: list[_Record]) -> Log:
    nodes = {record.hash: main_line.Node(record.parents, record.subject) for record in records}
    merges = main_line.merges(nodes)
    commits: dict[str, Commit] = {}
    changes: dict[str, list[Commit]] = {}
    removals: dict[str, Removal] = {}
    edits: dict[str, list[FileChange]] = {}
    code_edits: dict[str, list[FileChange]] = {}
    versions: dict[FileVersion, FileVersion] = {}
    present_name: dict[str, str] = {}
    seen: set[str] = set()
    for age, record in enumerate(records):
        merge = commits.get(merges.get(record.hash, ""))  # a merge is newer, so it was seen already
        commit = commits[record.hash] = Commit(
            record.hash, record.day, age, record.committed, merge
        )
        for header, old, new in record.files:
            status = header.rpartition(" ")[2]
            name = present_name.get(new, new)
            is_code = not (is_note(name) or name.endswith(_STATUS_FILE_SUFFIX))
            change = FileChange(commit, *_versions(header, old, new, versions))
            (code_edits if is_code else edits).setdefault(name, []).append(change)
            is_renamed = status[0] == "R"
            if status[0] in "DR" and old not in seen:
                removals[old] = Removal(commit, name if is_renamed else None)
            if is_renamed:
                present_name[old] = name
            if status != "R100":
                changes.setdefault(name, []).append(commit)
            seen.update((old, new))
    subjects = {commits[record.hash]: record.subject for record in records}
    authors = {commits[record.hash]: record.author for record in records}
    history = History(tuple(commits.values()), changes, removals, edits, code_edits)
    return Log(history, subjects, authors)


def _versions(
    header: str, old: str, new: str, known: dict[FileVersion, FileVersion]
) -> tuple[FileVersion | None, FileVersion | None]:
    """Return the old and the new version in a line of git's raw output. A symlink is no file.

    One change's old version is another's new one, so `known` lets the two share an object.
    """
    old_mode, new_mode, old_blob, new_blob, _ = header.removeprefix(":").split()
    before, after = FileVersion(old, old_blob), FileVersion(new, new_blob)
    return (
        known.setdefault(before, before) if old_mode.startswith(_REGULAR_FILE) else None,
        known.setdefault(after, after) if new_mode.startswith(_REGULAR_FILE) else None,
    )
