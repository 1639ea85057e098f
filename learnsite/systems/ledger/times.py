"""The ledger's times, days and weeks. All are ISO 8601 texts, which sort in the order of time."""

from __future__ import annotations

from datetime import UTC, date, datetime, timedelta

from learnsite.text import dates

BEFORE_ALL = ""  # it sorts before every day and time
AFTER_ALL = "9"  # it sorts after every day and time of a ledger
DAY_LENGTH = len("YYYY-MM-DD")


def is_ledger_day(text: str) -> bool:
    """Return whether an event can have happened on this day, with room for the weeks around it."""
    return dates.leading_day(text) == text and "1970" <= text < "9000"


def utc(typed: str) -> str:
    """Return a time as `YYYY-MM-DDTHH:MM:SSZ`, or "" if it is none. Without a zone, it is UTC."""
    try:
        moment = datetime.fromisoformat(typed)
        if moment.tzinfo:
            moment = moment.astimezone(UTC)
    except (ValueError, OverflowError):
        return ""
    return moment.replace(tzinfo=None).isoformat(timespec="seconds") + "Z"


def day_of(text: str) -> str:
    """Return the day with which a time or a file's name begins."""
    return text[:DAY_LENGTH]


def week_end(day: str) -> str:
    """Return the Sunday of a day's week. Weeks run from Monday, so that no two overlap."""
    parsed = date.fromisoformat(day)
    return (parsed + timedelta(days=7 - parsed.isoweekday())).isoformat()


def week_start(end: str) -> str:
    """Return the first of the seven days that end with this one."""
    return date.fromordinal(max(1, date.fromisoformat(end).toordinal() - 6)).isoformat()
