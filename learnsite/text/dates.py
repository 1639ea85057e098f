"""Dates as people type them."""

from __future__ import annotations

import re
from datetime import UTC, date, datetime

_YEAR_FIRST = re.compile(
    r"(\d{4})[-/.年](\d{1,2})[-/.月](\d{1,2})(?!\d)"  # with separators
    r"|(\d{4})(\d\d)(\d\d)(?!\d)"  # without
)
# A missing part is taken from a default, so two that share no part expose it.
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
    """Return a date as YYYY-MM-DD.

    Raise ValueError, with the cause, for what is no date or could be two.
    """
    text = text.strip("*_` ")
    if found := leading_day(text):
        return found
    try:
        month_first = _readings(text, day_first=False)
        day_first = _readings(text, day_first=True)
    except (ValueError, OverflowError):
        raise ValueError(f"'{text}' is not a date.") from None
    if month_first[0] != month_first[1] or re.match(r"\d{4}\D", text):
        raise ValueError(f"'{text}' does not name one day.")
    if month_first != day_first:
        raise ValueError(f"'{text}' could be {month_first[0]} or {day_first[0]}.")
    return month_first[0]


def _readings(text: str, *, day_first: bool) -> list[str]:
    """Return the day that the text names with each of the defaults."""
    from dateutil import parser

    return [
        parser.parse(text, default=default, dayfirst=day_first, ignoretz=True).date().isoformat()
        for default in _DEFAULTS
    ]


def time_of(text: str) -> str:
    """Return a date's time, if it has one, so that it sorts. With a zone, it is in UTC."""
    try:
        moment = datetime.fromisoformat(text.strip().removesuffix(" UTC"))
        in_utc = moment.astimezone(UTC) if moment.tzinfo else moment
    except (ValueError, OverflowError):
        return ""
    return in_utc.replace(tzinfo=None).isoformat() if ":" in text else ""
