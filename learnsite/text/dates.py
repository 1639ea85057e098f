"""Parsing dates in the many formats that people type."""

from __future__ import annotations

import re
from datetime import UTC, date, datetime

_YEAR_FIRST = re.compile(
    r"(\d{4})[-/.年](\d{1,2})[-/.月](\d{1,2})(?!\d)"  # with separators
    r"|(\d{4})(\d\d)(\d\d)(?!\d)"  # without
)
# dateutil fills missing parts from a default. Parsing with two different defaults detects that.
_DEFAULTS = (datetime(2001, 1, 1), datetime(2002, 3, 3))


def leading_day(text: str) -> str | None:
    """Return the year-first date that a name or heading starts with, as YYYY-MM-DD."""
    match = _YEAR_FIRST.match(text)
    if not match:
        return None
    year, month, day_of_month = (int(part) for part in match.groups() if part)
    try:
        return date(year, month, day_of_month).isoformat()
    except ValueError:
        return None


def day(text: str) -> str:
    """Parse a date and return it as YYYY-MM-DD.

    Raise ValueError, with the cause, if the text is not a date, is incomplete or is ambiguous.
    """
    text = text.strip("*_` ")
    if found := leading_day(text):
        return found
    try:
        month_first = _parse_with_defaults(text, day_first=False)
        day_first = _parse_with_defaults(text, day_first=True)
    except (ValueError, OverflowError):
        raise ValueError(f"'{text}' is not a date.") from None
    if month_first[0] != month_first[1] or re.match(r"\d{4}\D", text):
        raise ValueError(f"'{text}' does not name one day.")
    if month_first != day_first:
        raise ValueError(f"'{text}' could be {month_first[0]} or {day_first[0]}.")
    return month_first[0]


def _parse_with_defaults(text: str, *, day_first: bool) -> list[str]:
    """Parse the text once with each of `_DEFAULTS`, and return the results as YYYY-MM-DD."""
    from dateutil import parser

    return [
        parser.parse(text, default=default, dayfirst=day_first, ignoretz=True).date().isoformat()
        for default in _DEFAULTS
    ]


def time_of(text: str) -> str:
    """Return an ISO timestamp in a sortable form, or "" if the text is not one or has no time.

    A time with a zone is converted to UTC.
    """
    try:
        timestamp = datetime.fromisoformat(text.strip().removesuffix(" UTC"))
        in_utc = timestamp.astimezone(UTC) if timestamp.tzinfo else timestamp
    except (ValueError, OverflowError):
        return ""
    return in_utc.replace(tzinfo=None).isoformat() if ":" in text else ""
