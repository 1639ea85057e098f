"""Resolving a revision, a day or a base branch to a commit."""

from __future__ import annotations

import os
from typing import NamedTuple

from learnsite.errors import LearnsiteError, UsageError
from learnsite.source.git import main_line
from learnsite.source.git.command import Git, GitError
from learnsite.text import dates

_USUAL_BASES = ("origin/HEAD", "origin/main", "origin/master", "main", "master")
_DEEPEN = "Run `git fetch --unshallow`; in Actions, check out with `fetch-depth: 0`."


class ResolvedCommit(NamedTuple):
    """A resolved commit."""

    hash: str
    day: str  # on which it was committed
    name: str  # the revision or day that the user gave

    def __str__(self) -> str:
        return f"{self.hash[:7]} of {self.day}"

    @property
    def json_fields(self) -> dict[str, dict[str, str]]:
        """The fields by which a JSON report says that it describes this commit."""
        return {"at": {"commit": self.hash, "date": self.day}}


def at(git: Git, typed: str) -> ResolvedCommit:
    """Return the commit that a revision names, or the main line's last commit up to a day."""
    _require_commits(git)
    if found := _resolve(git, typed):
        return found
    try:
        day = dates.day(typed)
    except ValueError as error:
        if git.is_shallow:
            raise LearnsiteError(f"This shallow clone has no '{typed}'. {_DEEPEN}") from None
        raise UsageError(
            f"Git knows no revision '{typed}', and {error} "
            "Give a branch, a tag, a hash, or a day as YYYY-MM-DD."
        ) from None
    for name, committed in _main_line(git):
        if committed <= day:
            return ResolvedCommit(name, committed, typed)
    if git.is_shallow:
        raise LearnsiteError(f"This shallow clone does not reach back to {day}. {_DEEPEN}")
    raise UsageError(f"The first commit is of {committed}. Give that day or a later one.")


def _main_line(git: Git) -> list[tuple[str, str]]:
    """Return the hash and the day of each commit on the main line, newest first.

    Days are in the committer's time zone, so that every machine gives the same answer.
    """
    log = git.ask("log", "--no-show-signature", "--encoding=UTF-8", "-z", "--format=%H %cs %P%n%s")
    days, nodes = {}, {}
    for record in filter(None, log.split("\0")):
        header, _, subject = record.partition("\n")
        name, day, *parents = header.split()
        days[name] = day
        nodes[name] = main_line.Node(parents, subject)
    return [(name, days[name]) for name in main_line.walk(nodes)]


def merge_base(git: Git, base: str | None) -> ResolvedCommit:
    """Return the commit where HEAD diverged from `base`, by default the main branch."""
    _require_commits(git)
    other = _resolve_base(git, base)
    shared = git.run("merge-base", other.hash, "HEAD")
    if shared is None and git.is_shallow:
        raise LearnsiteError(
            f"This shallow clone does not reach back to where it left '{other.name}'. {_DEEPEN}"
        )
    if shared is None:
        raise UsageError(f"'{other.name}' shares no commit with this branch. Give another base.")
    found = _resolve(git, shared.strip())
    assert found
    return found._replace(name=other.name)


def _resolve_base(git: Git, typed: str | None) -> ResolvedCommit:
    typed = typed or os.environ.get("GITHUB_BASE_REF")
    # In a clone, most branches exist only as `origin/NAME`.
    names = (typed, f"origin/{typed}") if typed else _USUAL_BASES
    for name in names:
        if found := _resolve(git, name):
            return found
    missing = f"'{typed}'" if typed else "`main` or `master` to compare with"
    if git.is_shallow:
        raise LearnsiteError(
            f"This shallow clone has no {missing}. Run `git remote set-branches origin '*'` and "
            "`git fetch --unshallow`; in Actions, check out with `fetch-depth: 0`."
        )
    raise UsageError(
        f"Git knows no {missing}. "
        "Name a branch, a tag or a hash as the base, after `git fetch` if it is only on the remote."
    )


def _resolve(git: Git, name: str) -> ResolvedCommit | None:
    if "\0" in name:
        return None
    found = git.run("rev-parse", "--verify", "--quiet", "--end-of-options", f"{name}^{{commit}}")
    if not found or found.startswith("^"):  # `^REV` excludes a commit from a range
        return None
    day = git.ask("log", "-1", "--no-show-signature", "--format=%cs", found.strip(), "--")
    return ResolvedCommit(found.strip(), day.strip(), name)


def _require_commits(git: Git) -> None:
    if git.head:
        return
    try:
        git.ask("log", "--max-count=0", "--all")
    except GitError as error:
        raise LearnsiteError(f"{error}, so there is no history to look at.") from None
    raise LearnsiteError("The repository has no commits, so there is no history to look at.")
