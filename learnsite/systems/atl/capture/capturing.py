"""Capturing a batch of learnings: into the journal, the wiki, children and blocks."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

from learnsite.edits.apply import carry_out
from learnsite.edits.draft import Draft
from learnsite.edits.plan import Plan
from learnsite.model.edit import Edit
from learnsite.source.config.options import Options
from learnsite.source.tree import Tree
from learnsite.systems import atl
from learnsite.systems.atl.capture import state
from learnsite.systems.atl.capture.batches import Batch
from learnsite.systems.atl.capture.pushing import Push
from learnsite.systems.atl.capture.routing import Outcome, Router
from learnsite.systems.indexes import folder as folder_index
from learnsite.systems.recording import record

_IN_JOURNAL = "/journal/"


@dataclass
class Captured:
    plan: Plan
    outcome: Outcome
    state: str = "not changed"  # what became of the state file, in words
    push: str = "not asked for"  # what became of the push, in words

    @property
    def journals(self) -> list[str]:
        return [change.path for change in self.plan.changes if _IN_JOURNAL in change.path]


def capture(options: Options, batch: Batch, agent: str, *, write: bool, push: bool) -> Captured:
    """Record a batch. `agent` names the journal for a learning that names no agent itself."""
    today = date.today().isoformat()

    def route(draft: Draft) -> Outcome:
        return Router(draft, today, agent, batch.origin).take(batch.learnings)

    pushing = Push(options, agent, today) if write and push else None
    # The journal first: it keeps what a page is about to lose.
    plan, outcome = record(
        options, "capture", route, write=write, blocks=_blocks, first=_IN_JOURNAL
    )
    done = Captured(plan, outcome)
    if write and not plan.refused:
        # Last, so that until everything else is written the markers are still pending.
        _mark_processed(options, batch, done)
    if pushing:
        done.push = pushing.run(plan, outcome.journalled)
    return done


def _blocks(tree: Tree, reset: bool) -> Iterator[Edit]:
    yield from atl.edits(tree, reset)
    yield from folder_index.edits(tree, reset)


def _mark_processed(options: Options, batch: Batch, done: Captured) -> None:
    """Write the batch's markers and time to the state file."""
    hashes = [learning["marker"] for learning in batch.learnings if learning.get("marker")]
    if not hashes and not batch.newest_ns:
        return

    def rewrite(text: str) -> str:
        return state.State(text, options.root).after(hashes, batch.newest_ns)

    file = batch.state_file.resolve()
    edit = Edit(file.name, "state", rewrite, creates=True)
    plan = carry_out(Options(file.parent), lambda tree: [edit], write=True)
    done.plan.problems += plan.problems
    if plan.changes:
        written = state.read(file, options.root)
        done.state = f"{written.slug} last-processed-at = {written.last_stamp}"
