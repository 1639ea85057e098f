"""Reading the ledger's files as streams, within the size limit."""

from __future__ import annotations

import gzip
import hashlib
import json
import re
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence

from learnsite.edits.byte_draft import ByteDraft
from learnsite.model.problem import Refusal
from learnsite.source.protocol import MEGABYTE, Source
from learnsite.source.reporter import Reporter
from learnsite.systems.ledger.listing import LedgerFile, Tier
from learnsite.systems.ledger.records import MAX_UNPACKED_BYTES, Located, Record, identity

# The start of a JSON array: an optional byte-order mark, `[`, and then `{` or the end of the line.
_ARRAY_OF_EVENTS = re.compile(rb"(\xef\xbb\xbf)?\s*\[\s*(\{|$)")
_RESTORE = "Restore it from git."


class Files:
    """A set of ledger files: each tier's paths keyed by day, and methods to read them."""

    def __init__(
        self, listed: Sequence[LedgerFile], source: Source | ByteDraft, reporter: Reporter
    ) -> None:
        def paths_of(tier: Tier) -> dict[str, str]:
            return {file.day: file.path for file in listed if file.tier is tier}

        self.raw = paths_of(Tier.RAW)
        self.daily = paths_of(Tier.DAILY)
        self.compacted = paths_of(Tier.COMPACTED)
        self.aggregates = paths_of(Tier.AGGREGATE)
        self.snapshots = paths_of(Tier.SNAPSHOT)
        self.dates = {*self.raw, *self.daily, *self.compacted}  # the days that have a file
        self.flawed: set[str] = set()  # damaged files found so far; never change or delete them
        self._source = source
        self._reporter = reporter

    def cover(self, path: str, lines: int | None = None) -> Record | None:
        """Return the line count and hash of a file's first `lines` lines, by default of all.

        If the file cannot be read that far, report it and return None.
        """
        digest = hashlib.sha256()
        number = 0
        try:
            for number, line in enumerate(self._lines(path), 1):
                digest.update(line.rstrip(b"\r\n") + b"\n")
                if number == lines:
                    break
        except Refusal as refusal:
            self._report_refusal(path, refusal)
            return None
        return {"lines": number, "sha256": digest.hexdigest()}

    def events(self, path: str, skip: int = 0) -> Iterator[Located]:
        """Yield a file's events, skipping its first `skip` lines."""
        for number, line in enumerate(self._lines(path), 1):
            if _ARRAY_OF_EVENTS.match(line):
                message = (
                    "The events stand in a JSON array, but a ledger has one object to a line. "
                    "They were skipped."
                )
                self._report_line(path, number, message, "Rewrite the file, as with `jq -c '.[]'`.")
                if number == 1 and not line.rstrip().endswith(b"]"):
                    return  # the remaining lines are parts of the array
                continue
            if number <= skip or not line.strip():
                continue
            try:
                event = json.loads(line)
            except (ValueError, RecursionError):
                message = (
                    "This line is not JSON, perhaps from a write that was cut off. "
                    "Such lines were skipped."
                )
                self._report_line(path, number, message, "Complete or delete the line.")
                continue
            if isinstance(event, dict):
                yield Located(event, path, number)

    def find_flaws(self, path: str) -> None:
        """Read a whole event file, so that it is added to `flawed` if a line is malformed."""
        for _ in self.events(path):
            pass

    def merged(self, skips: dict[str, int]) -> Iterator[Located]:
        """Yield the events in several copies of a day, without repeating those that they share.

        Identical events within one file count as separate events.
        `skips` maps each copy's path to the number of leading lines to skip.
        """
        if not skips:
            return
        first, *others = skips
        unmatched: Counter[bytes] = Counter()
        for located in self.events(first, skips[first]):
            if others:
                unmatched[identity(located.event)] += 1
            yield located
        for path in others:
            for located in self.events(path, skips[path]):
                key = identity(located.event)
                if unmatched[key] > 0:
                    unmatched[key] -= 1
                else:
                    yield located

    def summary(self, path: str | None) -> Record | None:
        """Return a compacted day, an aggregate or a snapshot, or None if it cannot be read."""
        if path is None:
            return None
        try:
            record = self._one_object(path)
            if path in self.snapshots.values() and record.get("version") != 1:
                message = "This snapshot is not of version 1."
                raise Refusal("unknown-version", message, "Upgrade learnsite.")
        except Refusal as refusal:
            self._report_refusal(path, refusal)
            return None
        return record

    def _one_object(self, path: str) -> Record:
        try:
            record = json.loads(b"".join(self._lines(path)))
        except (ValueError, RecursionError):
            record = None
        if not isinstance(record, dict):
            raise Refusal("damaged-archive", "The file does not hold one JSON object.", _RESTORE)
        return record

    def _lines(self, path: str) -> Iterator[bytes]:
        """Yield a file's lines. Raise Refusal, possibly midway, if it is damaged or too large."""
        bytes_left = MAX_UNPACKED_BYTES
        try:
            with self._source.open(path) as file:
                stream = gzip.GzipFile(fileobj=file) if path.lower().endswith(".gz") else file
                while line := stream.readline(bytes_left + 1):
                    bytes_left -= len(line)
                    if bytes_left < 0:
                        limit = MAX_UNPACKED_BYTES // MEGABYTE
                        message = f"The file unpacks to more than {limit} MB."
                        raise Refusal("too-large", message, "Move it out of the ledger.")
                    yield from line.splitlines(keepends=True)  # a line may also end in CR alone
        except (OSError, EOFError, zlib.error) as error:
            cause = getattr(error, "strerror", None) or error
            raise Refusal("damaged-archive", f"Cannot read the file: {cause}.", _RESTORE) from None

    def _report_refusal(self, path: str, refusal: Refusal) -> None:
        self.flawed.add(path)
        self._reporter.problems.append(refusal.at(path))

    def _report_line(self, path: str, line: int, message: str, remedy: str) -> None:
        """Report a line that was skipped, if it is the file's first flaw."""
        if path not in self.flawed:
            self._reporter.report("warning", "torn-line", path, line, message, remedy)
        self.flawed.add(path)
