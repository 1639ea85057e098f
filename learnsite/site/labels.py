"""What the site calls its sections and the kinds of entry."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from learnsite.model import kinds
from learnsite.model.kinds import CURRENT_SECTIONS, HISTORY_SECTIONS


class Label(NamedTuple):
    title: str
    intro: str


SECTIONS = {name: Label(section.title, section.intro) for name, section in kinds.SECTIONS.items()}
LAYERS = {"current": "Current truth", "history": "History"}
TABS = {
    LAYERS["current"]: CURRENT_SECTIONS,
    LAYERS["history"]: HISTORY_SECTIONS,
    "Upkeep": ("review", "health"),
    "Tags": ("tags",),
}
FINDINGS = {
    "code-gone": "Cited code is gone",
    "code-changed": "Cited code has changed",
    "dead-link": "Dead links",
    "dead-path": "Dead paths in instruction files",
    "stale-block": "Stale blocks",
    "orphan": "Nothing links here",
    "never-hit": "Never used",
    "near-duplicate": "Near-duplicates",
    "no-summary": "No summary",
    "orphan-tier": "Tier records with no bullet",
    "review-due": "Due for review",
    "invalid-yaml": "Front matter that is not YAML",
    "no-history": "No git history",
}
KINDS = {name: kind.label for name, kind in kinds.KINDS.items()}

# A status is any word its author chose; those we know get a colour.
_TONES = {
    "good": "confirmed promoted active closed done accepted evergreen verified approved",
    "open": "open in_progress todo to_do growing proposed needs_testing blocked",
    "wait": "unpromoted provisional stale draft seed reworked warning",
    "bad": "error reverted fail",
}
_TONE_OF = {status: tone for tone, statuses in _TONES.items() for status in statuses.split()}


def free_title(title: str, taken: Iterable[str]) -> str:
    """Return the name for a tab of ours beside the user's own tabs."""
    return f"Knowledge {title.lower()}" if title.casefold() in map(str.casefold, taken) else title


def tone(status: str) -> str:
    return _TONE_OF.get(status.replace(" ", "_"), "plain")


def words(status: str) -> str:
    return status.replace("_", " ")


_RANKS = {
    "critical": "0",
    "high": "1",
    "major": "1",
    "medium": "2",
    "minor": "3",
    "low": "3",
    "cosmetic": "4",
}


def rank(priority: str) -> str:
    """Where a priority sorts, most urgent first, whichever system's words it is in."""
    return _RANKS.get(priority.lower(), priority.lower().removeprefix("p"))
