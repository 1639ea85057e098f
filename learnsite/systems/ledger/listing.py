"""Finding the ledger's files, by their folders and names."""

from __future__ import annotations

import re
from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple

from learnsite.edits.byte_draft import ByteDraft
from learnsite.source.tree import Tree
from learnsite.systems.ledger.times import is_ledger_day

FOLDER = ".learning-ledger"

_NAME = re.compile(r"(?P<day>\d{4}-\d\d-\d\d)(?P<ending>.+?)(?:\.gz)?", re.IGNORECASE)


class Tier(Enum):
    """A kind of ledger file: its folder, and its name's ending after the date, without `.gz`."""

    RAW = ("raw", ".ndjson")
    DAILY = ("daily", ".ndjson")
    COMPACTED = ("daily", ".compacted.json")
    AGGREGATE = ("aggregates", "_7d.json")
    SNAPSHOT = ("snapshots", "_7d.json")

    def __init__(self, folder: str, ending: str) -> None:
        self.folder = folder
        self.ending = ending


class LedgerFile(NamedTuple):
    """One file of the ledger."""

    tier: Tier
    day: str  # for a week, its last day
    path: str


def list_files(
    tree: Tree, folder: str = FOLDER, draft: ByteDraft | None = None
) -> list[LedgerFile]:
    """Return the ledger's files that the tree allows, as they are now or after `draft`.

    If a tier has two files for the same day, the one listed last wins.
    """
    found = []
    for tier in Tier:
        tier_folder = f"{folder}/{tier.folder}"
        paths = tree.files(tree.folder("", tier_folder))
        if draft:
            paths = draft.files(tier_folder, paths)
        by_day = dict(_dated(tree, tier, paths))
        found += [LedgerFile(tier, day, path) for day, path in by_day.items()]
    return found


def _dated(tree: Tree, tier: Tier, paths: list[str]) -> Iterator[tuple[str, str]]:
    """Yield the day and the path of each file whose name matches this tier."""
    for path in paths:
        match = _NAME.fullmatch(path.rpartition("/")[2])
        if not (match and match["ending"].lower() == tier.ending and tree.allows(path)):
            continue
        if is_ledger_day(match["day"]):
            yield match["day"], path
        else:
            message = "The file is not named for a day between 1970 and 8999, so it was skipped."
            remedy = "Name it for the day of its events."
            tree.report("error", "unreadable", path, 1, message, remedy)
