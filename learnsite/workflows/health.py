"""Everything that `check` and the health page report. Each part is worked out when it is first asked for."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import date
from functools import cached_property

from learnsite.analysis import always_loaded, drift, duplicates, upkeep
from learnsite.analysis.always_loaded import AlwaysLoaded
from learnsite.analysis.drift import Drift
from learnsite.model import Entry, Problem, Severity
from learnsite.workflows.load import Loaded
from learnsite.workflows.plan import Plan
from learnsite.workflows.sync import sync


class Health:
    def __init__(self, loaded: Loaded, unwritten: Plan | None = None) -> None:
        """`unwritten` is what sync still has to do, if the caller knows already."""
        self._loaded, self._unwritten, self._options = loaded, unwritten, loaded.tree.options
        self._finder = drift.Finder(loaded.catalog, loaded.connections, loaded.history, loaded.tree.disk)
        self._drift: dict[Entry, list[Drift]] = {}

    def drift(self, entry: Entry) -> list[Drift]:
        if entry not in self._drift:
            found = self._finder.of(entry)
            self._drift[entry] = [one for one in found if self._options.audible([one.problem(entry.source)])]
        return self._drift[entry]

    @cached_property
    def instructions(self) -> AlwaysLoaded:
        return always_loaded.examine(self._loaded.resolver)

    @cached_property
    def problems(self) -> list[Problem]:
        catalog, instructions = self._loaded.catalog, self.instructions
        return self._options.audible(
            [
                *catalog.problems,
                *self._of_blocks(),
                *(one.problem(entry.source) for entry in catalog.entries for one in self.drift(entry)),
                *instructions.unread,
                *instructions.problems,
                *duplicates.find(catalog.entries),
                *upkeep.find(catalog.entries, self._loaded.connections, instructions.cited, date.today()),
            ]
        )

    def _of_blocks(self) -> Iterator[Problem]:
        plan = self._unwritten or sync(self._options, write=False, disk=self._loaded.tree.disk)
        severity: Severity = "info" if self._options.sync == "never" else "warning"
        yield from (problem for problem in plan.problems if problem.code != "over-budget")
        for change in plan.changes:
            for block, line in change.blocks.items():
                message = f"Its {block} block is stale."
                yield Problem(severity, "stale-block", change.path, line, message, "Run `learnsite sync`.")
