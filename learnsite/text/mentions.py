"""Words that may name a ticket, a commit or a file. Whether they do is for the resolver to say."""

from __future__ import annotations

import re

TICKET = (
    r"t-[a-z0-9]{4}|[A-Z]{1,8}-[A-Za-z0-9]{1,6}|[a-z]{1,8}-(?=[a-z]*\d)[a-z0-9]{1,6}|[BFT]\d{2,}"
)
COMMIT = r"[0-9a-f]{7,40}"
_LINES = r":\d+(?:[-–]\d+)?"
_SEGMENT = r"[\w.@+-]{1,200}"

# In prose a path needs a folder and an extension, or a line number; a code span is evidence enough.
IN_PROSE = re.compile(
    rf"(?<![\w./@+~:-])(?=[^\W\d]*+[\d./@+-]|[a-f]{{7}})(?:(?:{_SEGMENT}/){{1,30}}{_SEGMENT}\.\w{{1,10}}(?:{_LINES})?|{_SEGMENT}\.\w{{1,10}}{_LINES}"
    rf"|{TICKET}|{COMMIT})(?![\w/-])"
)
_IN_CODE = re.compile(
    rf"\[?({TICKET})\]?|({COMMIT}|[A-Z][a-z]+file)|((?=.*[./])(?!\.+/?$)(?:[\w.@+()\[\]-]+/)*[\w.@+()\[\]-]*(?:{_LINES})?)(?:::?[\w:.]+|#\w+)?"
)


def in_code(text: str) -> str | None:
    """What a whole code span names, less any `::function` after a path."""
    match = _IN_CODE.fullmatch(text) if len(text) <= 300 else None
    return next(filter(None, match.groups()), None) if match else None
