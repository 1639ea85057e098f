"""What a `note` command has done, and the one way in which they all write."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

from learnsite.edits.draft import Draft
from learnsite.edits.plan import Plan
from learnsite.model.entry import Entry
from learnsite.source.config.options import Options
from learnsite.systems import recording
from learnsite.systems.rota.commands import KnowledgeCommands
from learnsite.systems.sync import sync


@dataclass
class Outcome:
    entry: Entry  # as it is afterwards
    lines: list[str]  # what to tell the user
    is_twin: bool = False  # nothing was added, and `entry` is the note that says the same
    plan: Plan = field(default_factory=Plan)


def recorded(
    options: Options, working: Path, change: Callable[[Draft], Outcome], *, write: bool
) -> Outcome:
    """Write all of a change or nothing, and then sync the indexes."""
    locks = KnowledgeCommands(options, working, None).locks_of_bullets()
    plan, outcome = recording.record(options, "note", change, write=write, locks=locks)
    outcome.plan = plan
    if plan.refused:
        outcome.lines = []
    elif write and plan.changes:
        synced = sync(options, write=True)
        # The note is written, so what sync cannot do elsewhere must not fail the command.
        problems = (one for one in synced.problems if one.severity != "info")
        plan.problems += (replace(one, severity="warning") for one in problems)
        plan.changes += synced.changes
    return outcome


def describe(entry: Entry) -> str:
    return f"{entry.source}:{entry.line}: {entry.title} [id: {entry.id}]"
