"""Committing and pushing what a capture wrote, and nothing else."""

from __future__ import annotations

from contextlib import suppress
from typing import NamedTuple

from learnsite.edits.draft import Draft
from learnsite.edits.plan import Plan
from learnsite.source.config.options import Options
from learnsite.source.git.command import Git, GitError
from learnsite.source.worktree import WorkTree
from learnsite.systems.atl.capture.journal import NOTES, Journal
from learnsite.systems.recording import record
from learnsite.text import secrets
from learnsite.text.editing.index_links import links_on
from learnsite.text.paths import folder_of, join_link


class _Failure(NamedTuple):
    reason: str
    detail: str = ""  # git's error output, which is never written to the journal


class Push:
    """Commits and pushes the files that one capture changed.

    Create it before the capture writes, so that it can record which files already had uncommitted
    changes.
    """

    def __init__(self, options: Options, agent: str, today: str) -> None:
        self._options = options
        self._agent = agent
        self._today = today
        self._already_uncommitted = _uncommitted_files(Git(options.root))

    def run(self, plan: Plan, journalled: int) -> str:
        """Commit and push the plan's files, and return a status message."""
        if not plan.changes:
            return "nothing to push"
        if unfinished := self._already_uncommitted & _exposed_files(plan):
            self._journal_failure("the files held other work that is not committed")
            return f"not pushed: {min(unfinished)} holds other work that is not committed"
        source = WorkTree(self._options.root)
        try:
            _commit(source, plan, "-m", f"learn: {journalled} new, {self._today}")
        except GitError as error:
            self._journal_failure("git could not commit the files")
            return f"not pushed: git could not commit the files: {error}"
        failure = _push_last_commit(source.git)
        if failure is None:
            return "pushed"
        with suppress(GitError):  # if amending fails, the remark stays uncommitted
            _commit(source, self._journal_failure(failure.reason), "--amend", "--no-edit")
        return f"not pushed: {failure.reason}{failure.detail}"

    def _journal_failure(self, reason: str) -> Plan:
        """Note in the journal why nothing was pushed, and return the plan of that write."""

        def add_remark(draft: Draft) -> None:
            remark = f"- push: Not pushed on {self._today}: {reason}."
            Journal(draft, self._today).add(self._agent, NOTES, [remark])

        plan, _ = record(self._options, "capture", add_remark, write=True)
        return plan


def _uncommitted_files(git: Git) -> set[str]:
    """Return the files that have uncommitted changes or are untracked."""
    untracked = git.run("ls-files", "-z", "--others", "--exclude-standard") or ""
    return set(git.uncommitted).union(untracked.split("\0")) - {""}


def _exposed_files(plan: Plan) -> set[str]:
    """Return the files whose content a commit of the plan would expose.

    Those are the changed files, and the files that added lines link to: an index line repeats the
    summary of the file it links to.
    """
    changed = {change.path for change in plan.changes}
    diff = (line for change in plan.changes for line in change.diff().split("\n"))
    added = (line for line in diff if line.startswith("+"))
    links = {link.path for line in added for link in links_on(line)}
    linked = {join_link(folder_of(path), link) for path in changed for link in links if link}
    return changed | linked


def _commit(source: WorkTree, plan: Plan, *git_arguments: str) -> None:
    paths = [
        f":(literal){change.path}"
        for change in plan.changes
        if not source.ignores.is_ignored(change.path)
    ]
    if not paths:
        raise GitError("all of them are git-ignored")
    # Pass the paths on stdin: a Windows command line fits only a few hundred.
    from_input = ("--pathspec-from-file=-", "--pathspec-file-nul")
    feed = "\0".join(paths)
    source.git.ask("add", *from_input, feed=feed, online=True)
    # Commit hooks may need the network.
    source.git.ask("commit", *git_arguments, *from_input, feed=feed, online=True)


def _push_last_commit(git: Git) -> _Failure | None:
    """Push if exactly one commit is unpushed. Return None on success, or else the failure."""
    ahead = git.run("rev-list", "--count", "@{upstream}..HEAD")
    branch = (git.run("symbolic-ref", "HEAD") or "-").strip()
    fields = "--format=%(upstream:remotename) %(upstream:remoteref)"
    upstream = (git.run("for-each-ref", fields, branch) or "").split()
    if ahead is None or len(upstream) != 2:
        return _Failure("the branch has no upstream")
    if ahead.strip() != "1":
        return _Failure("the branch has other unpushed commits")
    remote, remote_branch = upstream
    try:
        git.ask("push", remote, f"HEAD:{remote_branch}", online=True)
    except GitError as error:
        detail = f": {secrets.redact(str(error))}"
        return _Failure("the remote refused it, or could not be reached", detail)
    return None
