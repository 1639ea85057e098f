"""Reading a note's status from its front matter, its header lines or its folder."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import NamedTuple

from learnsite.model.entry import RETIRED_STATUSES
from learnsite.systems.notes import succession
from learnsite.systems.notes.history import outside_code
from learnsite.text.markdown.parser import plain

SUPERSEDED = "superseded"
AMENDED = "amended"  # which includes superseded in part; such an entry is still current
NOT_IN_FORCE = ("draft", "proposed", "rejected", "withdrawn")  # such an entry supersedes nothing
_BY_FOLDER = {
    "archive": "archived",
    "archived": "archived",
    "completed": "completed",
}
# In a header line, more words may follow these statuses. Any other status must stand alone.
_COMMON = "|".join(
    (
        *RETIRED_STATUSES,
        AMENDED,
        "accepted|approved|proposed|draft|active|done|completed?|in progress",
    )
)
_COMMON_WITH_REMARK = re.compile(
    rf"({_COMMON}) (?:\d|(?:as|at|after|and|by|for|in|on|per|pending|since|with)\b)"
)
_STARTS_SUPERSEDED = re.compile(rf"[\W_]*(part(ial)?ly[ _-])?{SUPERSEDED}")
_END_OF_STATUS = re.compile(r"\s[-—–/|]\s|[—–(（,.;:!。、]")
_SENTENCE_START = re.compile(r"[\w ]+[,;] ")  # words, then a comma or a semicolon
_STRUCK_OUT = re.compile(r"~~[^~]*~~")
_PLACEHOLDER = re.compile(r"\W*$|\W*(n/?a|none|nothing|no|false|tbd)(?![\w./-]*\w)", re.IGNORECASE)
_MAX_PARSED_LENGTH = 200  # only this many characters of a header line are parsed
_OUTER_PUNCTUATION = re.compile(r"^\W+|\W+$")
_MAX_WORDS = 3
_MAX_LENGTH = 30


class Status(NamedTuple):
    word: str | None
    notice: str = ""  # Markdown with the details, as in `Superseded by [7](007.md)`


def is_placeholder(value: str) -> bool:
    """Return whether a value is empty or a placeholder, as in `Superseded by: N/A`."""
    return bool(_PLACEHOLDER.match(value))


def of_front_matter(typed: str, successor: str) -> Status:
    """Return the status given by the front matter's status value and successor value."""
    lowered = _normalised(typed)
    retired = next((word for word in RETIRED_STATUSES if lowered.startswith(word)), None)
    if _is_superseded_in_part(typed):
        return Status(AMENDED, _as_notice(typed) if succession.in_status(typed) else "")
    if not (is_placeholder(successor) or succession.is_in_part(successor)):
        is_link = "[" in successor or "://" in successor
        link = successor if is_link else f"[[{successor}]]"
        return Status(retired or SUPERSEDED, f"Superseded by {link}")
    if retired and len(typed) > len(retired):
        return Status(retired, _as_notice(typed))
    if succession.in_status(typed) and (word := of_header_line(typed)):
        return Status(word, _as_notice(typed) if word == AMENDED else "")
    return Status(retired or lowered or None)


def of_header_line(typed: str, *, is_likely_prose: bool = False) -> str | None:
    """Return the status at the start of a header line's value, or None if it looks like prose."""
    words = _OUTER_PUNCTUATION.sub(
        "", _normalised(plain(_STRUCK_OUT.sub("", typed[:_MAX_PARSED_LENGTH])))
    )
    if _is_superseded_in_part(typed[:_MAX_PARSED_LENGTH]):
        return AMENDED
    if common := _COMMON_WITH_REMARK.match(words):
        return common[1]
    if is_likely_prose and _SENTENCE_START.match(words):
        return None
    status = _OUTER_PUNCTUATION.sub("", _END_OF_STATUS.split(words, maxsplit=1)[0])
    is_short = len(status) <= _MAX_LENGTH and len(status.split()) <= _MAX_WORDS
    is_placeholder = "|" in typed and typed.startswith(("[", "{"))  # [draft | accepted]
    return status if status[:1].isalpha() and is_short and not is_placeholder else None


def of_place(folders: Iterable[str]) -> str | None:
    """Return the status implied by a note's folders, such as `archived` for `archive`, or None."""
    statuses = (_BY_FOLDER.get(name.lower().strip("._")) for name in outside_code(folders))
    return next(filter(None, statuses), None)


def _is_superseded_in_part(typed: str) -> bool:
    return bool(_STARTS_SUPERSEDED.match(_normalised(typed))) and succession.is_in_part(typed)


def _as_notice(typed: str) -> str:
    return typed[0].upper() + typed[1:]


def _normalised(typed: str) -> str:
    return typed.lower().replace("superceded", SUPERSEDED)
