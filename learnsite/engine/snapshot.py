"""A snapshot of the work tree for a build or a server, which is first synced and then loaded."""

from __future__ import annotations

from learnsite.catalog.health import report
from learnsite.catalog.load import load
from learnsite.catalog.reading import OnEntry
from learnsite.edits.plan import Plan
from learnsite.engine import console
from learnsite.engine.serve.checkout_guard import CheckoutGuard
from learnsite.errors import StaleBlocks
from learnsite.model.problem import Problem
from learnsite.site.assemble import Assembly
from learnsite.site.page import Settings
from learnsite.source.config.options import Options
from learnsite.source.privacy.policy import SiteFacts
from learnsite.source.revision import source_for
from learnsite.source.worktree import WorkTree
from learnsite.systems.sync import sync, unwritten_blocks


class Snapshot:
    """One snapshot of the work tree. Call `sync`, then `assemble`, then `report`."""

    def __init__(self, options: Options, guard: CheckoutGuard | None) -> None:
        """`guard` is None except in a server, whose snapshots all share one."""
        self.options = options
        self.source = WorkTree(options.root)
        self.unwritten = Plan()  # the changes that sync did not write, and its problems
        self._guard = guard
        if guard:
            for file in self.source.git.state_files():
                self.source.watch(file)

    def sync(self) -> None:
        """Write or check the managed blocks, as the `sync` option says, and log the result."""
        if self.options.sync == "never":
            return
        plan, is_written = self._sync_in_server(self._guard) if self._guard else self._sync_once()
        self.unwritten = Plan(problems=plan.problems) if is_written else plan
        files = [f"{change.path} ({', '.join(change.blocks)})" for change in plan.changes]
        if is_written or not files:
            console.say([f"Updated {file}" for file in files])
        else:
            self._report_stale("; ".join(files))

    def assemble(
        self, site_facts: SiteFacts, settings: Settings, on_entry: OnEntry = None
    ) -> Assembly:
        """Load the catalog, and return the assembly that makes the site from it."""
        source = source_for(self.options, self.source)
        # The health page lists stale blocks even with `sync: never`.
        needs_plan = self.options.sync == "never" and "health" in self.options.sections
        plan = unwritten_blocks(self.options, source) if needs_plan else self.unwritten
        advice = list(report.sync_problems(plan, self.options))
        catalog = load(source, self.options, site_facts, advice=advice, on_entry=on_entry)
        return Assembly(catalog, self.options, settings, source)

    def report(self, problems: list[Problem]) -> None:
        """Log these problems and sync's, which strict mode counts.

        Drift and the other health findings are only advice, so they are not logged.
        """
        console.problems(self.options.without_ignored([*self.unwritten.problems, *problems]))

    def _sync_once(self) -> tuple[Plan, bool]:
        write = self.options.sync == "write"
        plan = sync(self.options, write=write, source=self.source)
        # A server running at the same time may have written a block first, so what we read is
        # stale. A build, unlike a server, takes no later snapshot that would correct this.
        if self.source.observations.files_have_changed():
            self.source = WorkTree(self.options.root)
        return plan, write

    def _sync_in_server(self, guard: CheckoutGuard) -> tuple[Plan, bool]:
        is_written = False

        def decide(plan: Plan) -> bool:
            nonlocal is_written
            is_allowed = guard.allows(plan.changes, self.source.git)
            is_written = is_allowed and self.options.sync == "write"
            return is_written

        plan = sync(self.options, write=decide, source=self.source)
        if is_written and plan.refused:  # a lock may be free by the next time
            guard.forget()
        return plan, is_written

    def _report_stale(self, files: str) -> None:
        if self.options.sync == "write":
            notice = f"Stale blocks, left as git put them: {files}. `learnsite sync` updates them."
            console.say([notice])
            return
        message = f"Stale blocks: {files}. Run `learnsite sync` and commit the result."
        if self._guard is None:
            raise StaleBlocks(message)
        console.log.warning(message)
