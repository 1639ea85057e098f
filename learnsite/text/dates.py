"""Parsing dates in the many formats that people type."""

from __future__ import annotations

import re
from datetime import UTC, date, datetime

_YEAR_FIRST = re.compile(
    r"(\d{4})[-/.年](\d{1,2})[-/.月](\d{1,2})(?!\d)"  # with separators
    r"|(\d{4})(\d\d)(\d\d)(?!\d)"  # without
)
_DAY_IN_TEXT = re.compile(
    r"[\[(]?(?<!\d)(?P<day>(19|20)\d\d([-/._年]\d\d?[-/._月]\d\d?|\d{4}))(?!\d)日?"
    r"([T\s]+\d\d?:\d\d(:\d\d)?Z?)?[\])]?"  # an optional time
)
_SEPARATORS = " |:：—–·,-"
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


def day_in(text: str) -> str | None:
    """Return the first year-first date anywhere in a name or heading, as YYYY-MM-DD."""
    days = (leading_day(found["day"].replace("_", "-")) for found in _DAY_IN_TEXT.finditer(text))
    return next(filter(None, days), None)


def without_day(heading: str) -> str:
    """Return a heading without the date, and its time, that it starts or ends with."""
    for found in _DAY_IN_TEXT.finditer(heading):
        before, after = heading[: found.start()], heading[found.end() :]
        if not (before.strip(_SEPARATORS) and after.strip(_SEPARATORS)):
            return before.rstrip(_SEPARATORS) + after.lstrip(_SEPARATORS)
    return heading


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
