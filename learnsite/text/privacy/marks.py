"""The private mark: a `<!-- learnsite:private -->` comment, which withholds its passage."""

from __future__ import annotations

import re
from urllib.parse import quote, unquote

from learnsite.errors import UsageError
from learnsite.text.strings import CODE_SPAN, outside_code

PLAIN = " <!-- learnsite:private -->"  # names no source, so it always withholds
START = re.compile(r"<!--[^<>]{0,40}?learnsite[\s:_-]{1,4}private\b", re.IGNORECASE)
# A mark in undecoded JSON or YAML, where its angle brackets and its spaces may be escaped.
IN_DATA = re.compile(r"learnsite.{1,8}private", re.IGNORECASE)
_CLOSING = re.compile(r"<!--\s*(/|end\b)", re.IGNORECASE)
_ENDS = re.compile(r"[\s:_-]+end\s*-->", re.IGNORECASE)
_MARK = re.compile(rf" ?{START.pattern}.*?-->", re.IGNORECASE | re.DOTALL)
_VERSION_1 = re.compile(r"\s+v1\s+(\S+)\s+-->")


def mark(source: str | None) -> str:
    """Return the mark for text copied from the file `source`, with a leading space.

    Return "" if the source is None.
    """
    if source is None:
        return ""
    name = quote(source, errors="replace").replace("--", "-%2D")  # `--` may end a comment
    return f" <!-- learnsite:private v1 {name} -->"


def source_of(start: re.Match[str]) -> str | None:
    """Return the source file named by the `v1` mark at this match of `START`, or None."""
    named = _VERSION_1.match(start.string, start.end())
    return unquote(named[1]) if named else None


def is_closing(start: re.Match[str]) -> bool:
    """Return whether a mark ends a pair, as `<!-- /learnsite:private -->` does."""
    return bool(
        _CLOSING.match(start.string, start.start()) or _ENDS.match(start.string, start.end())
    )


def sources_in(text: str) -> list[str | None]:
    """Return the source file of each mark outside code spans; None for a mark that names none."""
    return list(map(source_of, START.finditer(CODE_SPAN.sub("", text))))


def marks_in(text: str) -> str:
    """Return a line's marks exactly as typed, joined into one string."""
    return "".join(_MARK.findall(CODE_SPAN.sub("", text)))


def without_marks(text: str) -> str:
    return outside_code(text, lambda part: _MARK.sub("", part)) if "<!--" in text else text


def refuse(text: str, where: str) -> None:
    """Raise UsageError if the text has a private mark.

    The recording commands escape comments, so the mark would stop working and the text would show.
    """
    if sources_in(text):
        raise UsageError(
            f"{where} has a private mark, which cannot be recorded. "
            "Leave that text out, or record it in a note that has `private: true`."
        )
