"""Words that may name an entry, a commit or a file. Whether they do is for the resolver to say."""

from __future__ import annotations

import re
from collections.abc import Iterator

COMMIT = r"[0-9a-f]{7,40}"
_LINES = r":\d+(?:[-–]\d+)?"
_SEGMENT = r"[\w.@+-]{1,200}"
_EXTENSION = r"\.\w{1,10}"
_LONGEST_IN_CODE = 300  # characters

# Ids have no one form, so this takes every hyphenated word. Only an id that exists becomes a link.
_ID = (
    r"(?=[\d_-]*+[A-Za-z])"  # so it is no date
    r"[A-Za-z0-9_]++(?:-[A-Za-z0-9_]++){1,20}+(?:\.\d++)*+"  # abc-vgqj, BACK-535.6
    r"|[BFT]\d{2,}"  # B07
    r"|ADR[ #]{0,2}\d{1,5}"
)
_NUMBERED_ID = r"[A-Za-z]{1,12}-\d++(?:\.\d++)*+"  # which may stand beside a slash
_SKILL = r"/[a-z0-9][a-z0-9-]{0,63}+"
_MEMORY = r"mem:[\w./-]+"  # Serena's
# Chinese and Japanese put no space around an id.
_ID_STARTS = r"(?<![A-Za-z0-9_.@+~:/-])"
_ID_ENDS = r"(?![A-Za-z0-9_/-]|\.[A-Za-z0-9])"

# In prose, a path needs a folder and an extension, or a line number, or to be an import.
_PATH = (
    r"(?<![\w./@+~:-])"
    r"(?=[^\W\d]*+[\d./@+-])"  # a quick test that rules out plain words
    rf"(?!{_NUMBERED_ID}/{_NUMBERED_ID}(?!\.?[\w/]))"  # two ids
    rf"(?:(?:{_SEGMENT}/){{1,30}}{_SEGMENT}{_EXTENSION}(?:{_LINES})?"
    rf"|{_SEGMENT}{_EXTENSION}{_LINES}"
    rf"|@{_SEGMENT}\.md)"
    r"(?![\w/-])"
)
PATH_IN_PROSE = re.compile(_PATH)
IN_PROSE = re.compile(
    r"(?<![A-Za-z0-9_])"  # which all of them ask, and spares trying each inside a word
    rf"(?:{_PATH}"
    rf"|{_ID_STARTS}(?:{_ID}|{_SKILL}){_ID_ENDS}"
    rf"|(?<![\w./@+~:-]){COMMIT}(?![\w/-])"
    rf"|(?<![.@+~:-]){_NUMBERED_ID}(?![A-Za-z0-9_-]|\.[A-Za-z]))"
)

# Each of those has one of these. Most prose has none, and is far quicker to search for them.
_HINT = re.compile(r"[-/@\d](?:(?<=\d)|(?<=-)\w|(?<=[/@])\S)")
_LETTERS_OF_A_COMMIT = re.compile(r"[a-f]{7}")

# A code span is evidence enough, so there a path needs only a dot or a slash, and more than dots.
_PATH_IN_CODE = rf"(?=.*[./])(?!\.+/?$)(?:[\w.@+()\[\]-]+/)*[\w.@+()\[\]-]*(?:{_LINES})?"
_SYMBOL = r"::?[\w:.]+|#\w+"
_IN_CODE = re.compile(
    rf"\[?({_ID}|{_MEMORY})\]?"
    rf"|({_SKILL})(?: .*)?"  # perhaps with its arguments
    rf"|({COMMIT}|[A-Z][a-z]+file)"  # such as Makefile
    rf"|({_PATH_IN_CODE})(?:{_SYMBOL})?"
)
_LEADING_ZEROS = re.compile(r"(?<![^\W_])0+(?=\d+(?![^\W_]))")
_DECISION = re.compile(r"^adr[ #]*(?=\d)")


def in_prose(text: str) -> Iterator[re.Match[str]]:
    """Yield what `IN_PROSE` finds. It is tried only on the words that have a hint."""
    if "ADR" in text or _LETTERS_OF_A_COMMIT.search(text):  # which have a space, or no hint
        yield from IN_PROSE.finditer(text)
        return
    done = 0
    while hint := _HINT.search(text, done):
        start = max(done, text.rfind(" ", done, hint.start()))
        end = text.find(" ", hint.start())
        done = len(text) if end < 0 else end
        yield from IN_PROSE.finditer(text, start, done)


def in_code(text: str) -> str | None:
    """Return what a whole code span names, less any `::function` after a path."""
    if len(text) > _LONGEST_IN_CODE:
        return None
    match = _IN_CODE.fullmatch(text)
    return next(filter(None, match.groups()), None) if match else None


def may_be_path(mention: str) -> bool:
    """Return whether a mention that is no id is worth looking for among the files."""
    if mention.startswith(("/", "mem:")):
        return False
    return "/" in mention or "." in mention or mention.endswith("file")


def by_number(name: str) -> str:
    """Return an id so that `adr-19`, `adr 19` and `adr-0019` are the same."""
    name = name.casefold()
    if name.startswith("adr"):
        name = _DECISION.sub("adr-", name)
    return _LEADING_ZEROS.sub("", name) if "0" in name else name
