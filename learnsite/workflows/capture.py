"""From transcripts, or from judged learnings, to the journal, the wiki, children and blocks."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path

from learnsite.errors import UsageError
from learnsite.model import Edit
from learnsite.repo.disk import Disk
from learnsite.repo.draft import Draft
from learnsite.repo.git import Git
from learnsite.repo.options import Options
from learnsite.repo.tree import Tree
from learnsite.systems.atl import approval, markers, state
from learnsite.systems.atl.journal import NOTES, Journal
from learnsite.systems.atl.proposals import Proposal
from learnsite.systems.atl.routing import WIKI_KINDS, Learning, Outcome, Router
from learnsite.workflows import inputs
from learnsite.workflows.apply import carry_out
from learnsite.workflows.plan import Plan
from learnsite.workflows.recording import ATL_BLOCKS, record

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


def _state(file: Path, options: Options) -> state.State:
    return state.State(file.read_text("utf-8-sig", "replace") if file.is_file() else "", options.root)


def pending(options: Options, transcripts: list[Path] | None = None, state_file: Path | None = None) -> Batch:
    """The markers that have not been processed."""
    file = state_file or state.default_file()
    known = _state(file, options)
    files = known.new_transcripts() if transcripts is None else transcripts
    try:
        newest = max((transcript.stat().st_mtime_ns for transcript in files), default=None)  # before it can grow
        found = {(m["marker"], m["body"]): m for transcript in files for m in markers.in_transcript(transcript)}
    except OSError as error:
        raise UsageError(f"--transcripts: cannot read {error.filename}: {error.strerror}.") from None
    # Every `body: |` of one topic has the same hash, so for those only the journal can tell.
    new = [
        m for m in found.values() if m["marker"] not in known.processed or (_shares_hash(m) and not _told(options, m))
    ]
    return Batch([_tidy(marker) for marker in inputs.redacted(new, options)], file, len(files), newest)


def _shares_hash(marker: Learning) -> bool:
    return marker["marker"] in (markers.v1_hash(marker["topic"] or "", marker["kind"] or "", sign) for sign in "|>")


def _told(options: Options, marker: Learning) -> bool:
    journal = Journal(Draft(Tree(Disk(options.root), options)), date.today().isoformat())
    return not journal.learn("main", marker["topic"], "", inputs.redacted(marker["body"], options))


def _tidy(marker: Learning) -> Learning:
    """Nothing checks a marker's fields when it is written, and `--from` must take it back."""
    kind = (marker.get("kind") or "").lower()
    names = {
        key: name for key in ("agent", "skill") if markers.TOPIC.fullmatch(name := (marker.get(key) or "").lower())
    }
    return (
        {k: v for k, v in marker.items() if k not in ("agent", "skill")}
        | names
        | {"kind": kind if kind in _KINDS else None}
    )


def handed_in(options: Options, data: bytes, state_file: Path | None) -> Batch:
    given = inputs.parse(data, "--from")
    listed = given["learnings"] if isinstance(given, dict) and "learnings" in given else given
    return Batch(inputs.checked(listed, "learnings", "--from", options), state_file or state.default_file())


def capture(options: Options, batch: Batch, agent: str, *, write: bool, push: bool) -> Captured:
    today = date.today().isoformat()

    def route(draft: Draft) -> Outcome:
        return Router(draft, today, agent, strict=batch.transcripts is None).take(batch.learnings)

    # The journal first: it keeps what a page is about to lose.
    done = Captured(*record(options, "capture", route, write=write, blocks=ATL_BLOCKS, first="/journal/"))
    done.journals = [change.path for change in done.plan.changes if "/journal/" in change.path]
    hashes = [learning["marker"] for learning in batch.learnings if learning.get("marker")]
    if write and not done.plan.refused and (hashes or batch.newest_ns):
        _close_the_loop(options, batch, hashes, done)
    if write and push:
        done.push = _push(options, done, agent, today) if done.plan.changes else "nothing to push"
    return done


def _close_the_loop(options: Options, batch: Batch, hashes: list[str], done: Captured) -> None:
    """Last, so that until everything else is written the markers are still pending."""
    file = batch.state_file.resolve()
    edit = Edit(file.name, "state", lambda text: state.State(text, options.root).after(hashes, batch.newest_ns), True)
    plan = carry_out(Options(file.parent), lambda tree: [edit], write=True)
    done.plan.problems += plan.problems
    if plan.changes:
        known = _state(file, options)
        done.state = f"{known.slug} last-processed-at = {known.own.get('lastProcessedAt', 'unset')}"


def _push(options: Options, done: Captured, agent: str, today: str) -> str:
    git = Git(options.root)

    def commit(plan: Plan, *flags: str) -> bool:
        paths = [f":(literal){change.path}" for change in plan.changes if not Git(options.root).ignores(change.path)]
        return (
            bool(paths)
            and git.run("add", "--", *paths) is not None
            and git.run("commit", *flags, "--", *paths) is not None
        )

    ahead = git.run("rev-list", "--count", "@{upstream}..HEAD")
    branch = git.run(
        "for-each-ref",
        "--format=%(upstream:remotename) %(upstream:remoteref)",
        (git.run("symbolic-ref", "HEAD") or "-").strip(),
    )
    committed = commit(done.plan, "-m", f"learn: {done.outcome.journalled} new, {today}")
    if not committed:
        reason = "git could not commit the files"
    elif ahead is None or not branch:
        reason = "the branch has no upstream"
    elif ahead.strip() != "0":
        reason = "the branch has other unpushed commits"
    elif git.run("push", branch.split()[0], f"HEAD:{branch.split()[1]}") is None:
        reason = "the remote refused it, or could not be reached"
    else:
        return "pushed"
    note = [f"- push: Not pushed on {today}: {reason}."]
    plan, _ = record(options, "capture", lambda draft: Journal(draft, today).add(agent, NOTES, note), write=True)
    if committed:
        commit(plan, "--amend", "--no-edit")
    return f"not pushed: {reason}"


def deferred(options: Options) -> list[Proposal]:
    return approval.pending(Tree(Disk(options.root), options))


def settle(options: Options, verdicts: Mapping[str, bool], *, write: bool) -> tuple[Plan, list[str]]:
    today = date.today().isoformat()
    return record(
        options, "review", lambda draft: approval.settle(draft, verdicts, today), write=write, blocks=ATL_BLOCKS
    )
