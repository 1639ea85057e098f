"""Dates as people type them."""

from __future__ import annotations

import re
from datetime import date, datetime

_YEAR_FIRST = re.compile(r"(\d{4})[-/.年](\d{1,2})[-/.月](\d{1,2})(?!\d)|(\d{4})(\d\d)(\d\d)(?!\d)")


def leading_day(text: str) -> str | None:
    """The year-first date that a name or heading starts with, as YYYY-MM-DD."""
    match = _YEAR_FIRST.match(text)
    try:
        return date(*map(int, filter(None, match.groups()))).isoformat() if match else None
    except ValueError:
        return None


def day(text: str) -> str:
    """YYYY-MM-DD. Raises ValueError, with the cause, for what is no date or could be two."""
    text = text.strip("*_` ")
    if found := leading_day(text):
        return found
    from dateutil import parser

    try:
        # Different defaults expose a missing part, and both orders an ambiguous one.
        readings = [
            [
                parser.parse(text, default=default, dayfirst=dayfirst, ignoretz=True)
                .date()
                .isoformat()
                for default in (datetime(2001, 1, 1), datetime(2002, 3, 3))
            ]
            for dayfirst in (False, True)
        ]
    except (ValueError, OverflowError):
        raise ValueError(f"'{text}' is not a date.") from None
    if readings[0][0] != readings[0][1] or re.match(r"\d{4}\D", text):
        raise ValueError(f"'{text}' does not name one day.")
    if readings[0] != readings[1]:
        raise ValueError(f"'{text}' could be {readings[0][0]} or {readings[1][0]}.")
    return readings[0][0]
