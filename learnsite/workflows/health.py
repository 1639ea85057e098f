"""Everything that `check` and the health page report."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import date

from learnsite.analysis import always_loaded, drift, duplicates, upkeep
from learnsite.analysis.always_loaded import Cost
from learnsite.analysis.drift import Drift
from learnsite.model import Entry, Problem, Severity
from learnsite.workflows.apply import Plan
from learnsite.workflows.load import Loaded
from learnsite.workflows.sync import sync


@dataclass
class Health:
    problems: list[Problem]
    drift: dict[Entry, list[Drift]]
    costs: list[Cost]


def examine(loaded: Loaded, unwritten: Plan | None = None) -> Health:
    """`unwritten` is what sync still has to do, if the caller knows already."""
    catalog, tree, options = loaded.catalog, loaded.tree, loaded.tree.options
    plan = unwritten or sync(options, write=False, disk=tree.disk)
    severity: Severity = "info" if options.sync == "never" else "warning"
    drifted = drift.find(catalog, loaded.connections, loaded.history, tree.disk)
    instructions = always_loaded.examine(loaded.resolver)
    problems = [
        *catalog.problems,
        *tree.problems,
        *(problem for problem in plan.problems if problem.code != "over-budget"),
        *(
            Problem(
                severity,
                "stale-block",
                change.path,
                line,
                f"Its {block} block is stale.",
                "Run `learnsite sync`.",
            )
            for change in plan.changes
            for block, line in change.blocks.items()
        ),
        *(one.problem(entry.source) for entry, found in drifted.items() for one in found),
        *instructions.problems,
        *duplicates.find(catalog.entries),
        *upkeep.find(catalog.entries, loaded.connections, instructions.cited, date.today()),
    ]
    heard = {e: [one for one in found if options.audible([one.problem(e.source)])] for e, found in drifted.items()}
    return Health(options.audible(problems), heard, instructions.costs)
