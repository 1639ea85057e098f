"""Running a capture: writing the learnings, updating the state file and optionally pushing."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

from learnsite.edits.apply import plan_and_write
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
    """The result of a capture."""

    plan: Plan
    outcome: Outcome
    state: str = "not changed"  # a status message about the state file
    push: str = "not asked for"  # a status message about the push

    @property
    def journals(self) -> list[str]:
        return [change.path for change in self.plan.changes if _IN_JOURNAL in change.path]


def capture(options: Options, batch: Batch, agent: str, *, write: bool, push: bool) -> Captured:
    """Record a batch of learnings. `agent` is the author of those that name no agent."""
    today = date.today().isoformat()

    def route(draft: Draft) -> Outcome:
        return Router(draft, today, agent, batch.origin).route_all(batch.learnings)

    pushing = Push(options, agent, today) if write and push else None
    # Write the journal first: it keeps a copy of any text that is about to be replaced in a page.
    plan, outcome = record(
        options, "capture", route, write=write, blocks=_index_edits, first=_IN_JOURNAL
    )
    done = Captured(plan, outcome)
    if write and not plan.refused:
        # Do this last, so that the markers stay pending until everything else is written.
        _mark_processed(options, batch, done)
    if pushing:
        done.push = pushing.run(plan, outcome.journalled)
    return done


def _index_edits(tree: Tree, reset: bool) -> Iterator[Edit]:
    yield from atl.edits(tree, reset)
    yield from folder_index.edits(tree, reset)


def _mark_processed(options: Options, batch: Batch, done: Captured) -> None:
    """Record the batch's marker hashes and newest transcript time in the state file."""
    hashes = [learning["marker"] for learning in batch.learnings if learning.get("marker")]
    if not hashes and not batch.newest_ns:
        return

    def rewrite(text: str) -> str:
        return state.State(text, options.root).updated_text(hashes, batch.newest_ns)

    file = batch.state_file.resolve()
    edit = Edit(file.name, "state", rewrite, creates=True)
    plan = plan_and_write(Options(file.parent), lambda tree: [edit], write=True)
    done.plan.problems += plan.problems
    if plan.changes:
        written = state.read(file, options.root)
        done.state = f"{written.slug} last-processed-at = {written.last_stamp}"
