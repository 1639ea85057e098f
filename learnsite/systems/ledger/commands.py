"""The ledger's commands: log, maintain, query and audit."""

from __future__ import annotations

import posixpath
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import UTC, date, datetime
from functools import partial
from pathlib import PureWindowsPath
from typing import Any, NamedTuple

from learnsite.edits.apply import plan_and_write
from learnsite.edits.byte_writes import AppendsUndone
from learnsite.edits.plan import Plan
from learnsite.errors import FieldError, LearnsiteError, UsageError
from learnsite.model.edit import Append, Delete, Write
from learnsite.model.problem import Problem
from learnsite.source.config.options import Options
from learnsite.source.git.command import GitError
from learnsite.source.tree import Tree
from learnsite.source.worktree import WorkTree
from learnsite.systems import json_input
from learnsite.systems.ledger import audit, maintenance, settled_audits
from learnsite.systems.ledger.files import Files
from learnsite.systems.ledger.listing import FOLDER, Tier, list_files
from learnsite.systems.ledger.maintenance import DAILY_DAYS, RAW_DAYS, Extension
from learnsite.systems.ledger.query import Commits, Query
from learnsite.systems.ledger.records import Record, encoded, with_storage
from learnsite.systems.ledger.times import DAY_LENGTH, day_of, is_ledger_day, utc


class BadExtension(UsageError):
    """A request for longer retention is out of range, or lacks either the days or the reason."""

    shortest = RAW_DAYS
    longest = DAILY_DAYS


class Maintained(NamedTuple):
    """The files that maintenance has changed, or would change."""

    written: list[str]
    pruned: list[str]


class Ledger:
    """The commands for the ledger in one folder. It collects the problems that they find."""

    def __init__(self, options: Options, folder: str | None) -> None:
        self.options = options
        self.folder = posixpath.normpath((folder or FOLDER).replace("\\", "/"))
        self._tree = Tree(WorkTree(options.root), options)
        if not self._is_inside_the_project():
            raise LearnsiteError(f"The ledger folder '{self.folder}' is not inside the project.")

    def _is_inside_the_project(self) -> bool:
        if PureWindowsPath(self.folder).anchor or self.folder == ".":
            return False
        source = self._tree.source
        return all(source.real(f"{self.folder}/{tier.folder}") is not None for tier in Tier)

    def _files(self) -> Files:
        return Files(list_files(self._tree, self.folder), self._tree.source, self._tree)

    @property
    def problems(self) -> list[Problem]:
        return self.options.without_ignored(self._tree.problems)

    def log(self, events: Iterable[tuple[str, Any]], *, write: bool) -> dict[str, int]:
        """Append all of the events or none, and return how many went to each file.

        Each item of `events` is a pair: the input's name for error messages, and the event.
        """
        lines: dict[str, list[bytes]] = defaultdict(list)
        for where, given in events:
            event = self._prepare_event(given, where)
            path = f"{self.folder}/raw/{day_of(event['ts_utc'])}.ndjson"
            lines[path].append(encoded(with_storage(event, path)))
        self._report_if_not_ignored(lines)
        appends = [Append(path, b"".join(batch)) for path, batch in lines.items()]
        plan = plan_and_write(self.options, lambda tree: appends, write=write)
        if isinstance(plan.stopped_by, AppendsUndone):
            raise LearnsiteError(f"{plan.stopped_by.message} No event was logged.")
        if plan.stopped_by:
            raise plan.stopped_by
        return {path: len(batch) for path, batch in lines.items()}

    def _prepare_event(self, given: Any, where: str) -> Record:
        """Validate and redact an event, convert its time to UTC, and fill in its defaults."""
        event: Record = json_input.validate(given, "ledger-event", where, self.options)
        try:
            time = _parse_time(event.get("ts_utc") or _now(), "ts_utc")
        except FieldError as error:
            raise UsageError(f"{where}, field {error.field}: {error.reason}") from None
        audit_result = event.get("leakage_audit_result") or "not_applicable"
        return event | {"ts_utc": time, "leakage_audit_result": audit_result}

    def _report_if_not_ignored(self, paths: Iterable[str]) -> None:
        """Report that git does not ignore the events, but only when a day's file is created.

        That way, an agent which logs every turn is not told every turn.
        """
        source = self._tree.source
        new = {path for path in paths if source.item(path) is None}
        if new and source.git.top and new - source.ignores.ignored_among(new):
            message = (
                "Git does not ignore this folder, so the `text` of each event will be committed."
            )
            remedy = f"To keep it out, add this line to .gitignore: /{self.folder}/"
            self._tree.report("info", "tracked-ledger", self.folder, 1, message, remedy)

    def maintain(
        self, now: str | None, raw_days: int | None, reason: str | None, *, write: bool
    ) -> Maintained:
        """Rotate, summarise and prune. `raw_days` and `reason` extend the raw retention."""
        extension = self._extension(raw_days, reason)
        today = date.fromisoformat(day_of(_parse_time(now or _now(), "now")))
        planner = partial(maintenance.edits, folder=self.folder, today=today, extension=extension)
        # Outside the lock, another run could delete a file while it is being read.
        plan = plan_and_write(self.options, planner, write=write, lock_first=True)
        if plan.stopped_by:
            raise plan.stopped_by
        self._tree.problems += plan.problems
        return Maintained(written=_paths(plan, Write), pruned=_paths(plan, Delete))

    def _extension(self, raw_days: int | None, reason: str | None) -> Extension | None:
        has_days = raw_days is not None
        has_reason = bool(reason and reason.strip())
        if has_days != has_reason:
            raise BadExtension("A longer retention and its reason go together.")
        if not raw_days:
            return None
        if not RAW_DAYS <= raw_days <= DAILY_DAYS:
            raise BadExtension(f"Raw days can be kept for {RAW_DAYS} to {DAILY_DAYS} days.")
        return Extension(raw_days, json_input.redacted(reason, self.options))

    def query(
        self,
        since: str | None,
        until: str | None,
        tracks: tuple[str, ...],
        types: tuple[str, ...],
        checkpoint: str | None,
    ) -> tuple[Iterator[str], list[str]]:
        """Return the matching events as JSON, and remarks on which came from summaries.

        The list of remarks is complete only once the iterator of events is exhausted.
        """
        query = Query(tracks=tracks, types=types)
        if since:
            query.since = _parse_time(since, "since")
        if until:
            is_whole_day = len(until) == DAY_LENGTH
            query.until = _parse_time(f"{until}T23:59:59" if is_whole_day else until, "until")
        if checkpoint is not None:
            query.commits = self._commits_in(checkpoint)
        return query.run(self._files()), query.notes

    def _commits_in(self, checkpoint: str) -> Commits:
        if ".." not in checkpoint:
            raise FieldError("checkpoint", f"'{checkpoint}' is not a range A..B.")
        try:
            hashes = self._tree.source.git.ask("rev-list", "--end-of-options", checkpoint, "--")
        except GitError as error:
            raise FieldError("checkpoint", f"git cannot resolve '{checkpoint}': {error}.") from None
        return Commits(hashes.split())

    def audit(self) -> list[Problem]:
        """Return the audit's findings, and any problems in reading the files."""
        settled_ids = settled_audits.read(self._tree, self.folder)
        findings = list(audit.audit(self._files(), self.options, settled_ids))
        self._tree.problems += findings
        return self.problems


def _now() -> str:
    return datetime.now(UTC).isoformat()


def _parse_time(typed: str, field: str) -> str:
    """Convert a time from the user to UTC, or raise FieldError."""
    time = utc(typed)
    if not time or not is_ledger_day(day_of(time)):
        reason = f"'{typed}' is not an ISO 8601 time, such as 2026-03-09T14:02:11Z."
        raise FieldError(field, reason)
    return time


def _paths(plan: Plan, kind: type[Write | Delete]) -> list[str]:
    """Return the paths that the plan writes, or deletes, without duplicates."""
    return list(dict.fromkeys(edit.path for edit in plan.byte_edits if isinstance(edit, kind)))
