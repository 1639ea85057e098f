"""Logging to the learning ledger, maintaining it, and asking it."""

from __future__ import annotations

import os
import posixpath
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from datetime import UTC, date, datetime
from pathlib import PureWindowsPath
from typing import Any

from learnsite.errors import LearnsiteError, UsageError
from learnsite.model import Problem
from learnsite.repo import writes
from learnsite.repo.disk import Disk
from learnsite.repo.options import Options
from learnsite.repo.tree import Tree
from learnsite.systems.ledger import audit, files
from learnsite.systems.ledger.maintenance import DAILY_DAYS, RAW_DAYS, Maintenance
from learnsite.systems.ledger.query import Query
from learnsite.systems.ledger.tally import utc
from learnsite.workflows import inputs


def _time(typed: str, name: str) -> str:
    if not (time := utc(typed)) or not "1970" <= time < "9000":
        raise UsageError(f"{name}: '{typed}' is not an ISO 8601 time, such as 2026-03-09T14:02:11Z.")
    return time


class Ledger:
    def __init__(self, options: Options, folder: str | None) -> None:
        self.options, self.tree = options, Tree(Disk(options.root), options)
        self.folder = posixpath.normpath(folder or files.FOLDER)
        tiers = (f"{self.folder}/{tier}" for tier in ("raw", "daily", "aggregates", "snapshots"))
        if PureWindowsPath(self.folder).anchor or self.folder == "." or None in map(self.tree.disk.real, tiers):
            raise LearnsiteError(f"The ledger folder '{self.folder}' is not inside the project.")

    @property
    def problems(self) -> list[Problem]:
        return self.options.audible(self.tree.problems)

    def log(self, events: Iterable[tuple[str, Any]], *, write: bool) -> dict[str, int]:
        """Each event comes with the words for where it was given. Returns how many went to each file."""
        lines: dict[str, list[bytes]] = {}
        for where, given in events:
            event = inputs.checked(given, "ledger-event", where, self.options)
            time = _time(event.get("ts_utc") or datetime.now(UTC).isoformat(), f"{where}, field ts_utc")
            event |= {"ts_utc": time, "leakage_audit_result": event.get("leakage_audit_result") or "not_applicable"}
            path = f"{self.folder}/raw/{time[:10]}.ndjson"
            lines.setdefault(path, []).append(files.encoded(files.stored(event, path)))
        if write and lines:
            with writes.locked(writes.repository_lock(self.tree.disk)):
                for path in lines:
                    writes.refuse_read_only(self.tree.disk.locate(path))
                for path, batch in lines.items():
                    self._append(path, b"".join(batch))
        return {path: len(batch) for path, batch in lines.items()}

    def _append(self, path: str, data: bytes) -> None:
        file = self.tree.disk.locate(path)
        try:
            file.parent.mkdir(parents=True, exist_ok=True)
            with file.open("a+b") as stream:
                stream.seek(max(0, stream.tell() - 1))
                torn = stream.read(1) not in (b"", b"\n")  # the new events must not be joined to it
                stream.write(b"\n" * torn + data)
                stream.flush()
                os.fsync(stream.fileno())
        except OSError as error:
            raise LearnsiteError(f"Cannot write {path}: {error.strerror}.") from None

    def maintain(self, now: str | None, raw_days: int | None, reason: str | None, *, write: bool) -> Maintenance:
        if (raw_days is None) != (not (reason or "").strip()) or not RAW_DAYS <= (raw_days or RAW_DAYS) <= DAILY_DAYS:
            raise UsageError(f"--keep-raw-days takes {RAW_DAYS} to {DAILY_DAYS}, and goes together with --reason.")
        today = date.fromisoformat(_time(now or datetime.now(UTC).isoformat(), "--now")[:10])
        maintenance = Maintenance(self.tree, self.folder, today, write)
        with writes.locked(writes.repository_lock(self.tree.disk)) if write else nullcontext():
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
        end = _time(f"{until}T23:59:59" if len(until) == len("YYYY-MM-DD") else until, "--until") if until else "9"
        query = Query(start, end, tracks, types)
        if checkpoint is not None:
            listed = (
                self.tree.disk.git.run("rev-list", "--end-of-options", checkpoint, "--") if ".." in checkpoint else None
            )
            if listed is None:
                raise UsageError(f"--checkpoint: git cannot resolve '{checkpoint}' as a range A..B.")
            query.commits = {name[:7]: name for name in listed.split()}
        return query.run(files.Files(self.tree, self.folder)), query.notes

    def audit(self) -> list[Problem]:
        self.tree.problems += list(audit.audit(files.Files(self.tree, self.folder)))
        return self.problems
