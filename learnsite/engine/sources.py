"""The repository as the plugin works on it. A build that finds its site in the cache imports no reader."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

from learnsite.engine import console
from learnsite.engine.checkouts import CheckoutGuard
from learnsite.errors import StaleBlocks
from learnsite.model import Problem
from learnsite.repo.disk import Disk, Reads
from learnsite.repo.options import Options
from learnsite.site.page import Settings
from learnsite.workflows.plan import Plan
from learnsite.workflows.sync_cache import sync_if_needed

if TYPE_CHECKING:
    from learnsite.engine.workers import Workers
    from learnsite.site.assemble import Assembly
    from learnsite.workflows.reload import Loader


class Surroundings(NamedTuple):
    """What MkDocs' own files and settings mean for ours."""

    settings: Settings
    hidden: Mapping[str, str]
    own_pages: Mapping[str, str]


class Sources:
    def __init__(self, options: Options, *, serving: bool, guard: CheckoutGuard | None = None) -> None:
        """A server's later builds pass on the `guard` of its first."""
        self.options, self.serving, self.disk = options, serving, Disk(options.root)
        self.unwritten: Plan | None = None  # what sync has left undone, if it has run
        self._synced: Reads | None = None
        self._loader: Loader | None = None
        self._workers: Workers | None = None
        self.guard = guard
        if serving:
            self.disk.watch_git()

    def sync(self) -> None:
        if self.options.sync == "never":
            return
        if self.serving:
            plan, written = self._sync_again()
        else:
            written = self.options.sync == "write"
            plan = sync_if_needed(self.options, self.disk, write=written)
        listed = [f"{change.path} ({', '.join(change.blocks)})" for change in plan.changes]
        self.unwritten = Plan(problems=plan.problems) if written else plan
        if written or not listed:
            console.say([f"Updated {line}" for line in listed])
        elif self.options.sync == "write":
            console.say([f"Stale blocks, left as git put them: {'; '.join(listed)}. `learnsite sync` updates them."])
        else:
            message = f"Stale blocks: {'; '.join(listed)}. Run `learnsite sync` and commit the result."
            if not self.serving:
                raise StaleBlocks(message)
            console.log.warning(message)

    def _sync_again(self) -> tuple[Plan, bool]:
        """Return the plan, and whether it was written."""
        from learnsite.workflows.sync import sync

        if self.unwritten and self._synced and self.disk.edited_since(self._synced) is not None:
            return self.unwritten, False
        self._synced = None
        is_first, self.guard = self.guard is None, self.guard or CheckoutGuard(self.disk)
        with self.disk.recording() as reads:
            plan = sync(self.options, write=False, disk=self.disk)
            follows_edit = self.guard.allows(plan.changes, self.disk)
            write = self.options.sync == "write" and bool(plan.changes) and (follows_edit or is_first)
            if write:
                plan = sync(self.options, write=True, disk=self.disk)
        if write and plan.refused:  # a lock may be free by the next time
            self.guard.forget()
        self._synced = None if plan.refused else reads
        return plan, write

    def start_parsing(self) -> Loader:
        """On the other cores."""
        from learnsite.engine.workers import Workers
        from learnsite.repo.tree import View
        from learnsite.text.document import parse
        from learnsite.workflows.reload import Loader

        if self._loader is None:
            self._loader = Loader(self.options, View.PREVIEW if self.serving else View.PUBLIC, self.disk)
            self._workers = Workers()
            self._workers.expect(parse, self._loader.likely_bodies())
        return self._loader

    def assemble(self, around: Surroundings) -> Assembly:
        from learnsite.site.assemble import Assembly
        from learnsite.site.highlight import code_html
        from learnsite.text.document import Code, parse

        loaded = self.start_parsing().load(around.hidden, around.own_pages, console.Progress("Reading notes").step)
        if self._workers:
            slots = (slot for entry in loaded.catalog.entries for slot in parse(entry.body).slots)
            self._workers.expect(code_html, (slot for slot in slots if isinstance(slot, Code)))
            self._workers.close()
            self._workers = None
        return Assembly(loaded, around.settings, self.unwritten)

    def abandon(self) -> None:
        if self._workers:
            self._workers.close(at_once=True)
            self._workers = None

    def report(self, problems: list[Problem]) -> None:
        """The health page's other findings, drift above all, are advice: they never fail a build."""
        console.problems(self.options.audible([*(self.unwritten or Plan()).problems, *problems]))
