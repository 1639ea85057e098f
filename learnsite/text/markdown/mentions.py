"""Finding mentions: words that may name an entry, a commit or a file.

These are only candidates. The link resolver decides whether they name anything.
"""

from __future__ import annotations

import re

COMMIT = r"[0-9a-f]{7,40}"
_LINE_NUMBERS = r":\d+(?:[-–]\d+)?"
_SEGMENT = r"[\w.@+-]{1,200}"
_EXTENSION = r"\.\w{1,10}"
_MAX_CODE_SPAN_LENGTH = 300  # characters

# Ids have no fixed format, so every hyphenated word matches. Only an existing id becomes a link.
_ID = (
    r"(?=[\d_-]*+[A-Za-z])"  # requires a letter, which excludes dates
    r"[A-Za-z0-9_]++(?:-[A-Za-z0-9_]++){1,20}+(?:\.\d++)*+"  # abc-vgqj, BACK-535.6
    r"|[BFT]\d{2,}"  # B07
    r"|ADR[ #]{0,2}\d{1,5}"
)
_NUMBERED_ID = r"[A-Za-z]{1,12}-\d++(?:\.\d++)*+"  # matches even next to a slash
_SKILL = r"/[a-z0-9][a-z0-9-]{0,63}+"
_MEMORY = r"mem:[\w./-]+"  # a reference to a Serena memory
# Chinese and Japanese put no space around an id.
_ID_STARTS = r"(?<![A-Za-z0-9_.@+~:/-])"
_ID_ENDS = r"(?![A-Za-z0-9_/-]|\.[A-Za-z0-9])"

# In prose, a path must look like `src/a.py`, `a.py:12` or `@a.md`.
_PATH = (
    r"(?<![\w./@+~:-])"
    r"(?=[^\W\d]*+[\d./@+-])"  # a quick test that rules out plain words
    rf"(?!{_NUMBERED_ID}/{_NUMBERED_ID}(?!\.?[\w/]))"  # not two ids, as in `AB-1/AB-2`
    rf"(?:(?:{_SEGMENT}/){{1,30}}{_SEGMENT}{_EXTENSION}(?:{_LINE_NUMBERS})?"
    rf"|{_SEGMENT}{_EXTENSION}{_LINE_NUMBERS}"
    rf"|@{_SEGMENT}\.md)"
    r"(?![\w/-])"
)
PATH_IN_PROSE = re.compile(_PATH)
IN_PROSE = re.compile(
    r"(?<![A-Za-z0-9_])"  # common to all alternatives, so positions inside a word fail fast
    rf"(?:{_PATH}"
    rf"|{_ID_STARTS}(?:{_ID}|{_SKILL}){_ID_ENDS}"
    rf"|(?<![\w./@+~:-]){COMMIT}(?![\w/-])"
    rf"|(?<![.@+~:-]){_NUMBERED_ID}(?![A-Za-z0-9_-]|\.[A-Za-z]))"
)

# In a code span, any word with a dot or a slash may be a path, unless it is only dots.
_PATH_IN_CODE = rf"(?=.*[./])(?!\.+/?$)(?:[\w.@+()\[\]-]+/)*[\w.@+()\[\]-]*(?:{_LINE_NUMBERS})?"
_SYMBOL = r"::?[\w:.]+|#\w+"
_IN_CODE = re.compile(
    rf"\[?({_ID}|{_MEMORY})\]?"
    rf"|({_SKILL})(?: .*)?"  # perhaps with its arguments
    rf"|({COMMIT}|[A-Z][a-z]+file)"  # such as Makefile
    rf"|({_PATH_IN_CODE})(?:{_SYMBOL})?"
)
_LEADING_ZEROS = re.compile(r"(?<![^\W_])0+(?=\d+(?![^\W_]))")
_ADR_PREFIX = re.compile(r"^adr[ #]*(?=\d)")


def in_code(text: str) -> str | None:
    """Return the mention that fills a code span, or None. `a.py::function` gives `a.py`."""
    if len(text) > _MAX_CODE_SPAN_LENGTH:
        return None
    match = _IN_CODE.fullmatch(text)
    return next(filter(None, match.groups()), None) if match else None


def may_be_path(mention: str) -> bool:
    """Return whether a mention that is not an id is worth looking up as a file."""
    if mention.startswith(("/", "mem:")):
        return False
    return "/" in mention or "." in mention or mention.endswith("file")


def normalise_id(name: str) -> str:
    """Normalize an id, so that `adr-19`, `ADR 19` and `adr-0019` compare equal."""
    name = name.casefold()
    if name.startswith("adr"):
        name = _ADR_PREFIX.sub("adr-", name)
    return _LEADING_ZEROS.sub("", name) if "0" in name else name
