"""Logging to the learning ledger, maintaining it, and asking it."""

from __future__ import annotations

import posixpath
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from datetime import UTC, date, datetime
from pathlib import PureWindowsPath
from typing import Any

from learnsite.edits.locks import repository_lock
from learnsite.errors import LearnsiteError, UsageError
from learnsite.model.problem import Problem
from learnsite.source.git import GitError
from learnsite.source.options import Options
from learnsite.source.tree import Tree
from learnsite.source.worktree import WorkTree
from learnsite.systems import inputs
from learnsite.systems.ledger import appending, audit, files
from learnsite.systems.ledger.maintenance import DAILY_DAYS, RAW_DAYS, Maintenance
from learnsite.systems.ledger.query import Query
from learnsite.systems.ledger.tally import utc


def _time(typed: str, name: str) -> str:
    if not (time := utc(typed)) or not files.is_ledger_day(time[:10]):
        raise UsageError(
            f"{name}: '{typed}' is not an ISO 8601 time, such as 2026-03-09T14:02:11Z."
        )
    return time


class Ledger:
    def __init__(self, options: Options, folder: str | None) -> None:
        self.options, self.tree = options, Tree(WorkTree(options.root), options)
        self.folder = posixpath.normpath(folder or files.FOLDER)
        tiers = (f"{self.folder}/{tier}" for tier in ("raw", "daily", "aggregates", "snapshots"))
        if (
            PureWindowsPath(self.folder).anchor
            or self.folder == "."
            or None in map(self.tree.source.real, tiers)
        ):
            raise LearnsiteError(f"The ledger folder '{self.folder}' is not inside the project.")

    @property
    def problems(self) -> list[Problem]:
        return self.options.without_ignored(self.tree.problems)

    def log(self, events: Iterable[tuple[str, Any]], *, write: bool) -> dict[str, int]:
        """Each event comes with the words for where it was given. Returns how many went to each file."""
        lines: dict[str, list[bytes]] = {}
        for where, given in events:
            event = inputs.checked(given, "ledger-event", where, self.options)
            time = _time(
                event.get("ts_utc") or datetime.now(UTC).isoformat(), f"{where}, field ts_utc"
            )
            event |= {
                "ts_utc": time,
                "leakage_audit_result": event.get("leakage_audit_result") or "not_applicable",
            }
            path = f"{self.folder}/raw/{time[:10]}.ndjson"
            lines.setdefault(path, []).append(files.encoded(files.stored(event, path)))
        self._warn_of_commit(lines)
        if write and lines:
            with repository_lock(WorkTree(self.options.root)):
                appending.append(
                    WorkTree(self.options.root),
                    {path: b"".join(batch) for path, batch in lines.items()},
                )
        return {path: len(batch) for path, batch in lines.items()}

    def _warn_of_commit(self, paths: Iterable[str]) -> None:
        """Only when a day's file is begun, so that an agent which logs every turn is not told every turn."""
        disk = self.tree.source
        new = {path for path in paths if disk.item(path) is None}
        if new and disk.git.top and new - disk.ignores.would_cover(new):
            message = (
                "Git does not ignore this folder, so the `text` of each event will be committed."
            )
            remedy = f"To keep it out, add this line to .gitignore: /{self.folder}/"
            self.tree.report("info", "tracked-ledger", self.folder, 1, message, remedy)

    def maintain(
        self, now: str | None, raw_days: int | None, reason: str | None, *, write: bool
    ) -> Maintenance:
        if (raw_days is None) != (not (reason or "").strip()) or not RAW_DAYS <= (
            raw_days or RAW_DAYS
        ) <= DAILY_DAYS:
            raise UsageError(
                f"--keep-raw-days takes {RAW_DAYS} to {DAILY_DAYS}, and goes together with --reason."
            )
        today = date.fromisoformat(_time(now or datetime.now(UTC).isoformat(), "--now")[:10])
        maintenance = Maintenance(self.tree, self.folder, today, write)
        with repository_lock(WorkTree(self.options.root)) if write else nullcontext():
            maintenance.run((raw_days, inputs.redacted(reason, self.options)) if raw_days else None)
        return maintenance

    def query(
        self,
        since: str | None,
        until: str | None,
        tracks: tuple[str, ...],
        types: tuple[str, ...],
        checkpoint: str | None,
    ) -> tuple[Iterator[str], list[str]]:
        """The events as JSON, and notes that are complete once those have been read."""
        start = _time(since, "--since") if since else ""
        end = (
            _time(f"{until}T23:59:59" if len(until) == len("YYYY-MM-DD") else until, "--until")
            if until
            else "9"
        )
        query = Query(start, end, tracks, types)
        if checkpoint is not None:
            if ".." not in checkpoint:
                raise UsageError(f"--checkpoint: '{checkpoint}' is not a range A..B.")
            try:
                listed = self.tree.source.git.ask("rev-list", "--end-of-options", checkpoint, "--")
            except GitError as error:
                raise UsageError(
                    f"--checkpoint: git cannot resolve '{checkpoint}': {error}."
                ) from None
            query.commits = {name[:7]: name for name in listed.split()}
        return query.run(files.Files(self.tree, self.folder)), query.notes

    def audit(self) -> list[Problem]:
        self.tree.problems += list(audit.audit(files.Files(self.tree, self.folder)))
        return self.problems
