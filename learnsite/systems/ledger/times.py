"""The ledger's times, days and weeks. All are ISO 8601 strings, which sort chronologically."""

from __future__ import annotations

from datetime import UTC, date, datetime, timedelta

from learnsite.text import dates

BEFORE_ALL = ""  # it sorts before every day and time
AFTER_ALL = "9"  # it sorts after every day and time of a ledger
DAY_LENGTH = len("YYYY-MM-DD")


def is_ledger_day(text: str) -> bool:
    """Return whether the text is a date from 1970 to 8999, so week arithmetic cannot overflow."""
    return dates.leading_day(text) == text and "1970" <= text < "9000"


def utc(typed: str) -> str:
    """Return a time as `YYYY-MM-DDTHH:MM:SSZ`, or "" if it is invalid. No time zone means UTC."""
    try:
        parsed = datetime.fromisoformat(typed)
        if parsed.tzinfo:
            parsed = parsed.astimezone(UTC)
    except (ValueError, OverflowError):
        return ""
    return parsed.replace(tzinfo=None).isoformat(timespec="seconds") + "Z"


def day_of(text: str) -> str:
    """Return the date at the start of a timestamp or a file name."""
    return text[:DAY_LENGTH]


def week_end(day: str) -> str:
    """Return the Sunday of a day's week. Weeks run from Monday, so that no two overlap."""
    parsed = date.fromisoformat(day)
    return (parsed + timedelta(days=7 - parsed.isoweekday())).isoformat()


def week_start(end: str) -> str:
    """Return the first day of the seven-day period that ends on `end`."""
    return date.fromordinal(max(1, date.fromisoformat(end).toordinal() - 6)).isoformat()
