"""Reading the repository's commits into a History."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from learnsite.cache import cached
from learnsite.model.history import Commit, FileChange, History, Removal
from learnsite.model.problem import Problem
from learnsite.source.git import changed_files, main_line
from learnsite.source.git.changed_files import ChangedFile
from learnsite.source.git.command import Git, GitError
from learnsite.text.paths import is_note

_EMAIL_ADDRESS = re.compile(r"<?[\w.+-]+@[\w-]+(\.[\w-]+)+>?")
_LOG = (
    *("log", "--date-order", "--no-show-signature", "--encoding=UTF-8", "-z"),
    "--format=%H %P%x01%as%x01%cs%x01%aN%x01%s",
)
_STATUS_FILE_SUFFIX = "-tier.json"  # such a file stores the statuses of rota's bullets


class Log(NamedTuple):
    history: History
    subjects: Mapping[Commit, str]  # with each e-mail address replaced by `…`
    authors: Mapping[Commit, str]  # their names, likewise


class _Record(NamedTuple):
    """One commit as git prints it."""

    hashes: str  # its own, and then its parents'
    day: str
    committed: str
    author: str
    subject: str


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
    git = Git(root)
    lines = git.ask(*_LOG, commit, "--").split("\0")
    records = [_Record(*line.split("\1", len(_Record._fields) - 1)) for line in lines if line]

    def read(renames: str) -> Log:
        commits = [record.hashes for record in records]
        return _build_log(records, changed_files.of_commits(commits, git, renames))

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


def _no_email(text: str) -> str:
    return _EMAIL_ADDRESS.sub("…", text) if "@" in text else text


def _build_log(records: list[_Record], files: Iterable[list[ChangedFile]]) -> Log:
    commits = _commits(records)
    changes: dict[str, list[Commit]] = defaultdict(list)
    removals: dict[str, Removal] = {}
    all_edits: dict[str, list[FileChange]] = defaultdict(list)
    present_name: dict[str, str] = {}
    seen: set[str] = set()
    for commit, changed in zip(commits, files, strict=True):
        for status, old_path, new_path, old, new in changed:
            name = present_name.get(new_path, new_path)
            edits_of_file = all_edits[name]
            if edits_of_file and edits_of_file[-1].old == new:  # share one object, to save memory
                new = edits_of_file[-1].old
            edits_of_file.append(FileChange(commit, old, new))
            if status[0] in "DR":
                is_renamed = status[0] == "R"
                if old_path not in seen:
                    removals[old_path] = Removal(commit, name if is_renamed else None)
                if is_renamed:
                    present_name[old_path] = name
                seen.add(old_path)
            if status != "R100":
                changes[name].append(commit)
            seen.add(new_path)
    edits = {name: some for name, some in all_edits.items() if _holds_notes(name)}
    code_edits = {name: some for name, some in all_edits.items() if name not in edits}
    pairs = list(zip(commits, records, strict=True))
    return Log(
        History(commits, dict(changes), removals, edits, code_edits),
        subjects={commit: _no_email(record.subject) for commit, record in pairs},
        authors={commit: _no_email(record.author) for commit, record in pairs},
    )


def _holds_notes(path: str) -> bool:
    return is_note(path) or path.endswith(_STATUS_FILE_SUFFIX)


def _commits(records: list[_Record]) -> tuple[Commit, ...]:
    nodes = {}
    for record in records:
        name, *parents = record.hashes.split()
        nodes[name] = main_line.Node(parents, record.subject)
    merges = main_line.merges(nodes)
    commits: dict[str, Commit] = {}
    for age, (name, record) in enumerate(zip(nodes, records, strict=True)):
        merge = commits.get(merges.get(name, ""))  # a merge is newer, so it was seen already
        commits[name] = Commit(name, record.day, age, record.committed, merge)
    return tuple(commits.values())
