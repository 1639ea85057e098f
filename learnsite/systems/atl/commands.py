"""From transcripts, or from judged learnings, to the journal, the wiki, children and blocks."""

from __future__ import annotations

import math
import posixpath
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path

from learnsite.edits.apply import carry_out
from learnsite.edits.draft import Draft
from learnsite.edits.plan import Plan
from learnsite.errors import UsageError
from learnsite.model.edit import Edit
from learnsite.source.git import Git, GitError
from learnsite.source.options import Options
from learnsite.source.tree import Tree
from learnsite.source.worktree import WorkTree
from learnsite.systems import atl, inputs
from learnsite.systems.atl import approval, markers, state, transcripts
from learnsite.systems.atl.journal import NOTES, Journal
from learnsite.systems.atl.links import LINK, decode_target
from learnsite.systems.atl.proposals import Proposal
from learnsite.systems.atl.routing import WIKI_KINDS, Learning, Outcome, Router
from learnsite.systems.recording import record
from learnsite.text import secrets

_KINDS = (*WIKI_KINDS, "bug-fix", "workflow")


@dataclass
class Batch:
    learnings: list[Learning]
    state_file: Path
    transcripts: int | None = None  # None for learnings that were handed in
    newest_ns: int | None = None


@dataclass
class Captured:
    plan: Plan
    outcome: Outcome
    state: str = "not changed"
    push: str = "not asked for"
    journals: list[str] = field(default_factory=list)


def _state(file: Path, root: Path) -> state.State:
    return state.State(file.read_text("utf-8-sig", "replace") if file.is_file() else "", root)


def pending(
    options: Options, given: list[Path] | None = None, state_file: Path | None = None
) -> Batch:
    """Return the markers that have not been processed, of the given transcripts or else of all new ones."""
    file = state_file or state.default_file()
    checkouts = [options.root, *Git(options.root).linked_checkouts()]
    processed = {marker for checkout in checkouts for marker in _state(file, checkout).processed}
    unread = transcripts.modified_since(checkouts, _state(file, options.root).since_ns)
    files = unread if given is None else given
    try:
        newest = _read_until(files, unread)  # before they can grow
        found = {
            (m["marker"], m["body"]): m
            for transcript in files
            for m in markers.in_transcript(transcript)
        }
    except OSError as error:
        raise UsageError(
            f"--transcripts: cannot read {error.filename}: {error.strerror}."
        ) from None
    # Every `body: |` of one topic has the same hash, so for those only the journal can tell.
    new = [
        m
        for m in found.values()
        if m["marker"] not in processed or (_shares_hash(m) and not _told(options, m))
    ]
    return Batch(
        [_tidy(marker) for marker in inputs.redacted(new, options)], file, len(files), newest
    )


def _read_until(files: list[Path], unread: list[Path]) -> int | None:
    """Return the time up to which every transcript is read once these are. An older one must not be passed over."""
    taken = {file.resolve() for file in files}
    limit = min(
        (file.stat().st_mtime_ns for file in unread if file.resolve() not in taken),
        default=math.inf,
    )
    return max((time for file in files if (time := file.stat().st_mtime_ns) < limit), default=None)


def _shares_hash(marker: Learning) -> bool:
    return marker["marker"] in (
        markers.v1_hash(marker["topic"] or "", marker["kind"] or "", sign) for sign in "|>"
    )


def _told(options: Options, marker: Learning) -> bool:
    journal = Journal(Draft(Tree(WorkTree(options.root), options)), date.today().isoformat())
    return not journal.learn("main", marker["topic"], "", inputs.redacted(marker["body"], options))


def _tidy(marker: Learning) -> Learning:
    """Nothing checks a marker's fields when it is written, and `--from` must take it back."""
    kind = (marker.get("kind") or "").lower()
    names = {
        key: name
        for key in ("agent", "skill")
        if markers.TOPIC.fullmatch(name := (marker.get(key) or "").lower())
    }
    return (
        {k: v for k, v in marker.items() if k not in ("agent", "skill")}
        | names
        | {"kind": kind if kind in _KINDS else None}
    )


def handed_in(options: Options, data: bytes, state_file: Path | None) -> Batch:
    given = inputs.parse(data, "--from")
    listed = given["learnings"] if isinstance(given, dict) and "learnings" in given else given
    return Batch(
        inputs.checked(listed, "learnings", "--from", options), state_file or state.default_file()
    )


def capture(options: Options, batch: Batch, agent: str, *, write: bool, push: bool) -> Captured:
    today = date.today().isoformat()

    def route(draft: Draft) -> Outcome:
        return Router(draft, today, agent, strict=batch.transcripts is None).take(batch.learnings)

    unfinished = _unfinished(Git(options.root)) if push else set()
    # The journal first: it keeps what a page is about to lose.
    done = Captured(
        *record(options, "capture", route, write=write, blocks=atl.edits, first="/journal/")
    )
    done.journals = [change.path for change in done.plan.changes if "/journal/" in change.path]
    hashes = [learning["marker"] for learning in batch.learnings if learning.get("marker")]
    if write and not done.plan.refused and (hashes or batch.newest_ns):
        _close_the_loop(options, batch, hashes, done)
    if write and push:
        done.push = (
            _push(options, done, agent, today, unfinished)
            if done.plan.changes
            else "nothing to push"
        )
    return done


def _close_the_loop(options: Options, batch: Batch, hashes: list[str], done: Captured) -> None:
    """Last, so that until everything else is written the markers are still pending."""
    file = batch.state_file.resolve()
    edit = Edit(
        file.name,
        "state",
        lambda text: state.State(text, options.root).after(hashes, batch.newest_ns),
        True,
    )
    plan = carry_out(Options(file.parent), lambda tree: [edit], write=True)
    done.plan.problems += plan.problems
    if plan.changes:
        known = _state(file, options.root)
        done.state = f"{known.slug} last-processed-at = {known.own.get('lastProcessedAt', 'unset')}"


def _unfinished(git: Git) -> set[str]:
    """Return the files that hold work which is not committed."""
    untracked = git.run("ls-files", "-z", "--others", "--exclude-standard") or ""
    return {*git.uncommitted, *untracked.split("\0")} - {""}


def _would_carry(plan: Plan, unfinished: set[str]) -> str | None:
    """Return one of those files that the plan has changed, or whose summary it has put into a block."""
    added = [
        line
        for change in plan.changes
        for line in change.diff().split("\n")
        if line.startswith("+")
    ]
    linked = {decode_target(link["target"]) for line in added for link in re.finditer(LINK, line)}
    carried = {
        posixpath.join(posixpath.dirname(change.path), link)
        for change in plan.changes
        for link in linked
    }
    return min(unfinished & (carried | {change.path for change in plan.changes}), default=None)


def _push(options: Options, done: Captured, agent: str, today: str, unfinished: set[str]) -> str:
    disk = WorkTree(options.root)
    if path := _would_carry(done.plan, unfinished):
        _journal_unpushed(options, agent, today, "the files held other work that is not committed")
        return f"not pushed: {path} holds other work that is not committed"
    try:
        _commit(disk, done.plan, "-m", f"learn: {done.outcome.journalled} new, {today}")
    except GitError as error:
        _journal_unpushed(options, agent, today, "git could not commit the files")
        return f"not pushed: git could not commit the files: {error}"
    reason, said = _send(disk.git)
    if not reason:
        return "pushed"
    with suppress(GitError):  # the remark is then left for the next commit
        _commit(disk, _journal_unpushed(options, agent, today, reason), "--amend", "--no-edit")
    return f"not pushed: {reason}{said}"


def _commit(disk: WorkTree, plan: Plan, *flags: str) -> None:
    paths = [
        f":(literal){change.path}"
        for change in plan.changes
        if not disk.ignores.covers(change.path)
    ]
    if not paths:
        raise GitError("all of them are git-ignored")
    disk.git.ask("add", "--", *paths, online=True)
    disk.git.ask("commit", *flags, "--", *paths, online=True)  # its hooks may need the network


def _send(git: Git) -> tuple[str, str]:
    """Push the last commit. Return why that was not done, if so, and git's own words, which no journal gets."""
    ahead = git.run("rev-list", "--count", "@{upstream}..HEAD")
    branch = (git.run("symbolic-ref", "HEAD") or "-").strip()
    upstream = (
        git.run("for-each-ref", "--format=%(upstream:remotename) %(upstream:remoteref)", branch)
        or ""
    ).split()
    if ahead is None or len(upstream) != 2:
        return "the branch has no upstream", ""
    if ahead.strip() != "1":
        return "the branch has other unpushed commits", ""
    try:
        git.ask("push", upstream[0], f"HEAD:{upstream[1]}", online=True)
    except GitError as error:
        return "the remote refused it, or could not be reached", f": {secrets.redact(str(error))}"
    return "", ""


def _journal_unpushed(options: Options, agent: str, today: str, reason: str) -> Plan:
    note = [f"- push: Not pushed on {today}: {reason}."]
    return record(
        options, "capture", lambda draft: Journal(draft, today).add(agent, NOTES, note), write=True
    )[0]


def deferred(options: Options) -> list[Proposal]:
    return approval.pending(Tree(WorkTree(options.root), options))


def settle(
    options: Options, verdicts: Mapping[str, bool], *, write: bool
) -> tuple[Plan, list[str]]:
    today = date.today().isoformat()
    return record(
        options,
        "review",
        lambda draft: approval.settle(draft, verdicts, today),
        write=write,
        blocks=atl.edits,
    )
