"""The private mark: a comment that withholds the passage in which it stands."""

from __future__ import annotations

import re
from urllib.parse import quote, unquote

from learnsite.errors import UsageError
from learnsite.text.words import CODE_SPAN, outside_code

PLAIN = " <!-- learnsite:private -->"  # which always withholds
START = re.compile(r"<!--[^<>]{0,40}?learnsite[\s:_-]{1,4}private\b", re.IGNORECASE)
_CLOSING = re.compile(r"<!--\s*(/|end\b)", re.IGNORECASE)
_ENDS = re.compile(r"[\s:_-]+end\s*-->", re.IGNORECASE)
_MARK = re.compile(rf" ?{START.pattern}.*?-->", re.IGNORECASE | re.DOTALL)
_VERSION_1 = re.compile(r"\s+v1\s+(\S+)\s+-->")


def mark(source: str | None) -> str:
    """Return the mark for a copy of this source's text, with a space before it.

    With no source there is none.
    """
    if source is None:
        return ""
    name = quote(source, errors="replace").replace("--", "-%2D")  # `--` may end a comment
    return f" <!-- learnsite:private v1 {name} -->"


def source_of(start: re.Match[str]) -> str | None:
    """Return the file that the mark at a match of `START` names, if it is of version 1."""
    named = _VERSION_1.match(start.string, start.end())
    return unquote(named[1]) if named else None


def is_closing(start: re.Match[str]) -> bool:
    """Return whether a mark ends a pair, as `<!-- /learnsite:private -->` does."""
    return bool(
        _CLOSING.match(start.string, start.start()) or _ENDS.match(start.string, start.end())
    )


def sources_in(text: str) -> list[str | None]:
    """Return the source of each mark outside a line's code spans."""
    return list(map(source_of, START.finditer(CODE_SPAN.sub("", text))))


def marks_in(text: str) -> str:
    """Return the marks that a line holds, as they are typed."""
    return "".join(_MARK.findall(CODE_SPAN.sub("", text)))


def without_marks(text: str) -> str:
    return outside_code(text, lambda part: _MARK.sub("", part)) if "<!--" in text else text


def refuse(text: str, where: str) -> None:
    """Raise UsageError for a text with a mark. Recording escapes comments, so it would show."""
    if sources_in(text):
        raise UsageError(
            f"{where} has a private mark, which cannot be recorded. "
            "Leave that text out, or record it in a note that has `private: true`."
        )
