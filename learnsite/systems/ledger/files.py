"""The ledger's files, read as streams and within the size limit."""

from __future__ import annotations

import gzip
import hashlib
import json
import re
import zlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from learnsite.model import Refusal
from learnsite.repo.disk import MEGABYTE
from learnsite.repo.tree import Tree
from learnsite.text import dates

FOLDER = ".learning-ledger"
MAX_UNPACKED_BYTES = 200 * MEGABYTE

Record = dict[str, Any]
Placed = tuple[Record, str, int]  # with its file and line
_NEVER_SHOWN = ("text", "ts_utc", "storage_location", "storage_scope", "session_id")
_NAME = re.compile(r"(\d{4}-\d\d-\d\d)(\.ndjson|\.compacted\.json|_7d\.json)(\.gz)?", re.IGNORECASE)


@dataclass
class Inventory:
    """Paths, by the day in their names."""

    events: dict[str, list[str]] = field(default_factory=dict)  # raw first, then daily
    compacted: dict[str, str] = field(default_factory=dict)
    aggregates: dict[str, str] = field(default_factory=dict)


def inventory(tree: Tree) -> Inventory:
    found = Inventory()
    for tier in ("raw", "daily", "aggregates"):
        for path in tree.files(tree.folder("", f"{FOLDER}/{tier}")):
            match = _NAME.fullmatch(path.rpartition("/")[2])
            if match and dates.leading_day(match[1]) and tree.allows(path):
                if match[2].lower() == ".ndjson":
                    found.events.setdefault(match[1], []).append(path)
                else:
                    (found.aggregates if match[2].startswith("_") else found.compacted)[match[1]] = path
    return found


def lines(tree: Tree, path: str) -> Iterator[bytes]:
    """Raises Refusal for a damaged or oversized file, which may be after some lines."""
    file, left = tree.disk.locate(path), MAX_UNPACKED_BYTES
    try:
        if not file.is_file():
            raise OSError("not a regular file")
        with gzip.open(file) if path.lower().endswith(".gz") else file.open("rb") as stream:
            while line := stream.readline(left + 1):
                if (left := left - len(line)) < 0:
                    message = f"The file unpacks to more than {MAX_UNPACKED_BYTES // MEGABYTE} MB."
                    raise Refusal("too-large", message, "Move it out of the ledger.")
                yield line
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise Refusal("damaged-archive", f"Cannot read the file: {cause}.", "Restore it from git.") from None


def events(tree: Tree, path: str) -> Iterator[Placed]:
    reported = False
    for number, line in enumerate(lines(tree, path), 1):
        try:
            event = json.loads(line) if line.strip() else None
        except (ValueError, RecursionError):
            if not reported:
                message = "This line is not JSON, perhaps from a write that was cut off. Such lines were skipped."
                tree.report("warning", "torn-line", path, number, message, "Complete or delete the line.")
            event, reported = None, True
        if isinstance(event, dict):
            yield _masked(tree, event, path, number), path, number


def summary(tree: Tree, path: str) -> Record:
    """A compacted day or an aggregate."""
    try:
        record = json.loads(b"".join(lines(tree, path)))
    except (ValueError, RecursionError):
        record = None
    if not isinstance(record, dict):
        raise Refusal("damaged-archive", "The file does not hold one JSON object.", "Restore it from git.")
    for key in ("sample_events", "context_dense_chains"):
        if isinstance(record.get(key), list):
            record[key] = [_masked(tree, item, path, 1) for item in record[key] if isinstance(item, dict)]
    if isinstance(record.get("loss_accounting"), dict):
        _masked(tree, record["loss_accounting"], path, 1)
    return record


def _masked(tree: Tree, record: Record, path: str, line: int) -> Record:
    """`text` is never shown, so it is not worth searching."""
    for key, value in record.items() if tree.masked else ():
        if isinstance(value, str) and len(value) > 12 and key not in _NEVER_SHOWN:
            record[key] = tree.mask(value, path, line)
    return record


def identity(event: Record) -> bytes:
    """Rotation rewrites the storage fields, so they are no part of what an event is."""
    content = {key: value for key, value in event.items() if not key.startswith("storage_")}
    return hashlib.blake2b(json.dumps(content, sort_keys=True).encode(), digest_size=12).digest()


def merged(tree: Tree, paths: list[str]) -> Iterator[Placed]:
    """The events of several copies of a day, each once. Twins within one file are two events."""
    if len(paths) == 1:
        yield from events(tree, paths[0])
        return
    given: Counter[bytes] = Counter()
    for path in paths:
        given_here = Counter[bytes]()
        for placed in events(tree, path):
            key = identity(placed[0])
            given_here[key] += 1
            if given_here[key] > given[key]:
                yield placed
        given |= given_here


def readable(tree: Tree, paths: list[str]) -> list[str]:
    """Those that can be read to the end; the rest are reported."""
    whole = []
    for path in paths:
        try:
            for _ in lines(tree, path):
                pass
            whole.append(path)
        except Refusal as refusal:
            tree.problems.append(refusal.at(path))
    return whole
