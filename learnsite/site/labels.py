"""The site's display labels for sections, kinds of entry, statuses and properties."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import date
from typing import NamedTuple

from learnsite.model import kinds
from learnsite.model.details import LedgerPeriod, Progress
from learnsite.model.entry import Entry
from learnsite.model.kinds import CURRENT_SECTIONS, HISTORY_SECTIONS
from learnsite.text.strings import count, key_form, title_from_name, with_acronyms


class Label(NamedTuple):
    title: str
    intro: str


SECTIONS = {name: Label(section.title, section.intro) for name, section in kinds.SECTIONS.items()}
KINDS = {name: kind.label for name, kind in kinds.KINDS.items()}
LAYERS = {"current": "Current truth", "history": "History"}
_UPKEEP_SECTIONS = tuple(
    name for name, section in kinds.SECTIONS.items() if section.layer is None and name != "tags"
)
TABS = {
    LAYERS["current"]: CURRENT_SECTIONS,
    LAYERS["history"]: HISTORY_SECTIONS,
    "Upkeep": _UPKEEP_SECTIONS,
    "Tags": ("tags",),
}
_TYPE_BY_FOLDER = {"concepts": "concept", "entities": "entity", "sources": "source"}
_PROPERTIES = {
    "deps": "Depends on",
    "dependencies": "Depends on",
    "parent_task_id": "Parent",
    "knowledge_base_summary": "Summary",
}
WHEN = {"always": "always", "by-path": "by path", "on-demand": "on demand"}

# A status is any word its author chose; the known ones get a colour.
_TONES = {
    "good": (
        "confirmed promoted active closed done accepted evergreen verified approved "
        "ready complete completed implemented implementation-completed"
    ),
    "open": "open in_progress implementation-in-progress todo to_do growing proposed needs_testing",
    "wait": "unpromoted provisional stale draft seed reworked warning blocked",
    "bad": "error reverted fail rejected",
}
_TONE_OF = {status: tone for tone, statuses in _TONES.items() for status in statuses.split()}

# Maps named priorities to numbers, so that they sort together with ones such as `1` and `P1`.
_RANKS = {
    "critical": "0",
    "high": "1",
    "major": "1",
    "medium": "2",
    "minor": "3",
    "low": "3",
    "cosmetic": "4",
}


def free_title(title: str, taken: Iterable[str]) -> str:
    """Return a generated tab's title, prefixed with "Knowledge" if a user's tab has that title."""
    return f"Knowledge {title.lower()}" if title.casefold() in map(str.casefold, taken) else title


def shared_title(entry: Entry) -> str:
    """Return the title of the page that an entry shares with others."""
    return entry.group or SECTIONS[entry.section].title


def what(entry: Entry) -> str:
    """Return the label of an entry's type, such as "Concept", or else that of its kind."""
    return sort(entry).capitalize() or KINDS[entry.kind]


def sort(entry: Entry) -> str:
    """Return the type of a wiki page or note, or "" if it has none.

    Without a declared type, a folder such as `concepts` gives it.
    """
    if entry.kind not in ("wiki", "note"):
        return ""
    by_folder = (_TYPE_BY_FOLDER.get(folder.lower()) for folder in entry.group.split("/"))
    return words(entry.type or next(filter(None, by_folder), ""))


def layer(entry: Entry) -> str:
    """Return the layer that an entry is counted under. A retired one stays with its section."""
    is_history = entry.section in HISTORY_SECTIONS or entry.is_historical_record
    return "history" if is_history else "current"


def tab(member: Entry) -> str:
    """Return the title of the tab for one of a ticket's documents."""
    return with_acronyms(title_from_name(member.type or member.kind))


def folders(entry: Entry) -> list[str]:
    """Return the folders that an entry is listed under: `["a", "a/b"]` for the group `a/b`."""
    names = [] if entry.anchor else list(filter(None, entry.group.split("/")))
    return ["/".join(names[: depth + 1]) for depth in range(len(names))]


def property_name(name: str) -> str:
    """Return the display name of a front matter key."""
    return _PROPERTIES.get(key_form(name)) or title_from_name(name)


def progress(tasks: Progress) -> str:
    return f"{tasks.done} of {count(tasks.total, 'task')} done"


def month(day: str | None) -> str:
    """Return the heading under which an entry of this day is listed."""
    return f"{date.fromisoformat(day):%B %Y}" if day else "Undated"


def amount(entries: Sequence[Entry]) -> str:
    """Return the number of entries of each kind, as text. For the ledger, count events instead."""
    periods = [entry.details for entry in entries if isinstance(entry.details, LedgerPeriod)]
    if periods:
        return count(sum(period.count for period in periods if period.counted), "event")
    numbers = Counter(entry.kind for entry in entries)
    return ", ".join(
        count(numbers[name], *kind.nouns)
        for name, kind in kinds.KINDS.items()
        if kind.nouns and numbers[name]
    )


def tone(status: str) -> str:
    """Return the name of a status's colour."""
    return _TONE_OF.get(status.replace(" ", "_"), "plain")


def words(status: str) -> str:
    """Return a status for display, with spaces for underscores."""
    return status.replace("_", " ")


def rank(priority: str) -> str:
    """Return a priority's sort key, most urgent first. `high`, `P1` and `1` all give `1`."""
    return _RANKS.get(priority.lower(), priority.lower().removeprefix("p"))
