"""The ledger's files: their names, their encoding, and reading them as streams within the size limit."""

from __future__ import annotations

import gzip
import hashlib
import io
import json
import re
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from learnsite.model.problem import Refusal
from learnsite.source.protocol import MEGABYTE
from learnsite.source.tree import Tree
from learnsite.text import dates

FOLDER = ".learning-ledger"
MAX_UNPACKED_BYTES = 200 * MEGABYTE
MAX_PACKED_BYTES = 1_000_000

Record = dict[str, Any]
Placed = tuple[Record, str, int]  # with its file and line
_ARRAY_OF_EVENTS = re.compile(rb"(\xef\xbb\xbf)?\s*\[\s*(\{|$)")
_NAME = re.compile(
    r"(\d{4}-\d\d-\d\d)(\.ndjson|\.compacted\.json|_7d\.json|_aggregate\.json)(\.gz)?",
    re.IGNORECASE,
)


def is_ledger_day(text: str) -> bool:
    """Return whether this is a day on which an event can have happened, with room for the weeks around it."""
    return dates.leading_day(text) == text and "1970" <= text < "9000"


def encoded(record: Record) -> bytes:
    text = json.dumps(record, sort_keys=True, ensure_ascii=False, separators=(",", ":"))
    return text.encode(errors="backslashreplace") + b"\n"


def stored(record: Record, path: str) -> Record:
    return record | {
        "storage_scope": "project-local",
        "storage_location": path,
        "storage_compliance_result": "pass",
    }


def packed(lines: Iterable[bytes]) -> bytes | None:
    """With no name and no time in the header; None as soon as it is past the cap."""
    buffer = io.BytesIO()
    with gzip.GzipFile("", "wb", fileobj=buffer, mtime=0) as stream:
        for line in lines:
            stream.write(line)
            if buffer.tell() > MAX_PACKED_BYTES or stream.tell() > MAX_UNPACKED_BYTES:
                return None
    return buffer.getvalue() if buffer.tell() <= MAX_PACKED_BYTES else None


def identity(event: Record) -> bytes:
    """Rotation rewrites the storage fields, so they are no part of what an event is."""
    content = {key: value for key, value in event.items() if not key.startswith("storage_")}
    return hashlib.blake2b(encoded(content), digest_size=12).digest()


class Files:
    """The paths of each tier, by the day in their names. A file that is `flawed` must never be changed or deleted."""

    def __init__(self, tree: Tree, folder: str = FOLDER) -> None:
        self.tree, self.folder = tree, folder
        self.raw: dict[str, str] = {}
        self.daily: dict[str, str] = {}
        self.compacted: dict[str, str] = {}
        self.aggregates: dict[str, str] = {}
        self.snapshots: dict[str, str] = {}
        self.flawed: set[str] = set()
        tiers = {
            ("raw", ".ndjson"): self.raw,
            ("daily", ".ndjson"): self.daily,
            ("daily", ".compacted.json"): self.compacted,
            ("aggregates", "_7d.json"): self.aggregates,
            ("snapshots", "_7d.json"): self.snapshots,
        }
        for (tier, ending), found in tiers.items():
            for path in tree.files(tree.folder("", f"{folder}/{tier}")):
                match = _NAME.fullmatch(path.rpartition("/")[2])
                if not (match and match[2].lower() == ending and tree.allows(path)):
                    continue
                if is_ledger_day(match[1]):
                    found[match[1]] = path
                else:
                    message = (
                        "The file is not named for a day between 1970 and 8999, so it was skipped."
                    )
                    tree.report(
                        "error",
                        "unreadable",
                        path,
                        1,
                        message,
                        "Name it for the day of its events.",
                    )

    def lines(self, path: str) -> Iterator[bytes]:
        """Raises Refusal for a damaged or oversized file, which may be after some lines."""
        left = MAX_UNPACKED_BYTES
        try:
            with self.tree.source.open(path) as file:
                stream = gzip.GzipFile(fileobj=file) if path.lower().endswith(".gz") else file
                while line := stream.readline(left + 1):
                    if (left := left - len(line)) < 0:
                        message = (
                            f"The file unpacks to more than {MAX_UNPACKED_BYTES // MEGABYTE} MB."
                        )
                        raise Refusal("too-large", message, "Move it out of the ledger.")
                    yield from line.splitlines(keepends=True)  # a line may also end in CR alone
        except (OSError, EOFError, zlib.error) as error:
            cause = getattr(error, "strerror", None) or error
            raise Refusal(
                "damaged-archive", f"Cannot read the file: {cause}.", "Restore it from git."
            ) from None

    def _refused(self, path: str, refusal: Refusal) -> None:
        self.flawed.add(path)
        self.tree.problems.append(refusal.at(path))

    def cover(self, path: str, lines: int | None = None) -> Record | None:
        """What identifies a file's first lines, by default all. None for a file that cannot be read to there."""
        digest, number = hashlib.sha256(), 0
        try:
            for number, line in enumerate(self.lines(path), 1):
                digest.update(line.rstrip(b"\r\n") + b"\n")
                if number == lines:
                    break
        except Refusal as refusal:
            self._refused(path, refusal)
            return None
        return {"lines": number, "sha256": digest.hexdigest()}

    def events(self, path: str, skip: int = 0) -> Iterator[Placed]:
        for number, line in enumerate(self.lines(path), 1):
            if _ARRAY_OF_EVENTS.match(line):
                message = "The events stand in a JSON array, but a ledger has one object to a line. They were skipped."
                self._flaw(path, number, message, "Rewrite the file, as with `jq -c '.[]'`.")
                if number == 1 and not line.rstrip().endswith(b"]"):
                    return  # the other lines are pieces of it
                continue
            try:
                event = json.loads(line) if number > skip and line.strip() else None
            except (ValueError, RecursionError):
                message = "This line is not JSON, perhaps from a write that was cut off. Such lines were skipped."
                self._flaw(path, number, message, "Complete or delete the line.")
                continue
            if isinstance(event, dict):
                yield event, path, number

    def _flaw(self, path: str, line: int, message: str, remedy: str) -> None:
        if path not in self.flawed:
            self.tree.report("warning", "torn-line", path, line, message, remedy)
        self.flawed.add(path)

    def merged(self, skips: dict[str, int]) -> Iterator[Placed]:
        """The events of several copies of a day, each once. Twins within one file are two events."""
        earlier: Counter[bytes] = Counter()
        for index, (path, skip) in enumerate(skips.items()):
            for placed in self.events(path, skip):
                key = identity(placed[0]) if len(skips) > 1 else b""
                if index and earlier[key] > 0:
                    earlier[key] -= 1
                    continue
                if not index and len(skips) > 1:
                    earlier[key] += 1
                yield placed

    def summary(self, path: str | None) -> Record | None:
        """A compacted day, an aggregate or a snapshot."""
        if path is None:
            return None
        try:
            try:
                record = json.loads(b"".join(self.lines(path)))
            except (ValueError, RecursionError):
                record = None
            if not isinstance(record, dict):
                raise Refusal(
                    "damaged-archive",
                    "The file does not hold one JSON object.",
                    "Restore it from git.",
                )
            if "/snapshots/" in path and record.get("version") != 1:
                raise Refusal(
                    "unknown-version", "This snapshot is not of version 1.", "Upgrade learnsite."
                )
        except Refusal as refusal:
            self._refused(path, refusal)
            return None
        return record
