"""Words that may name a ticket, a commit or a file. Whether they do is for the resolver to say."""

from __future__ import annotations

import re

TICKET = (
    r"t-[a-z0-9]{4}"  # t-a1b2
    r"|[A-Z]{1,8}-[A-Za-z0-9]{1,6}"  # ABC-12
    r"|[a-z]{1,8}-(?=[a-z]*\d)[a-z0-9]{1,6}"  # abc-12; without a digit it is a hyphenated word
    r"|[BFT]\d{2,}"  # B07
)
COMMIT = r"[0-9a-f]{7,40}"
_LINES = r":\d+(?:[-–]\d+)?"
_SEGMENT = r"[\w.@+-]{1,200}"
_EXTENSION = r"\.\w{1,10}"
_LONGEST_IN_CODE = 300  # characters

# In prose, a path needs a folder and an extension, or a line number.
_PATH_IN_PROSE = (
    rf"(?:{_SEGMENT}/){{1,30}}{_SEGMENT}{_EXTENSION}(?:{_LINES})?|{_SEGMENT}{_EXTENSION}{_LINES}"
)
IN_PROSE = re.compile(
    r"(?<![\w./@+~:-])"
    r"(?=[^\W\d]*+[\d./@+-]|[a-f]{7})"  # a quick test that rules out plain words
    rf"(?:{_PATH_IN_PROSE}|{TICKET}|{COMMIT})"
    r"(?![\w/-])"
)

# A code span is evidence enough, so there a path needs only a dot or a slash, and more than dots.
_PATH_IN_CODE = rf"(?=.*[./])(?!\.+/?$)(?:[\w.@+()\[\]-]+/)*[\w.@+()\[\]-]*(?:{_LINES})?"
_SYMBOL = r"::?[\w:.]+|#\w+"
_IN_CODE = re.compile(
    rf"\[?({TICKET})\]?"
    rf"|({COMMIT}|[A-Z][a-z]+file)"  # such as Makefile
    rf"|({_PATH_IN_CODE})(?:{_SYMBOL})?"
)


def in_code(text: str) -> str | None:
    """Return what a whole code span names, less any `::function` after a path."""
    if len(text) > _LONGEST_IN_CODE:
        return None
    match = _IN_CODE.fullmatch(text)
    return next(filter(None, match.groups()), None) if match else None
