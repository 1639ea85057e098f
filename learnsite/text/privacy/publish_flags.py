"""Detecting whether a note asks not to be published, as with `private: true`.

An unclear or malformed request counts as a request, to be safe.
"""

from __future__ import annotations

import re
from typing import NamedTuple

from learnsite.cache import cached
from learnsite.text import dates, frontmatter
from learnsite.text.privacy import hidden, marks

PRIVATE = "private"
DRAFT = "draft"
PUBLIC = "public"  # the note says `private: false`, which overrides its folder and file name

_TRUE = ("true", "yes", "y", "on", "1")
_FALSE = ("false", "no", "n", "off", "0")


class _Key(NamedTuple):
    """A front matter key that controls publishing, with the values that hide or show the note."""

    name: str
    hiding: tuple[str, ...]
    showing: tuple[str, ...] | None  # other values are unclear; if None, they are ignored
    reason: str


_KEYS = (
    _Key("private", _TRUE, _FALSE, PRIVATE),
    _Key("publish", _FALSE, _TRUE, PRIVATE),
    _Key("confidential", _TRUE, _FALSE, PRIVATE),
    _Key("internal", _TRUE, None, PRIVATE),
    _Key("visibility", ("private", "confidential", "internal", "secret", "hidden"), None, PRIVATE),
    _Key("public", _FALSE, None, PRIVATE),
    _Key("dg-publish", _FALSE, _TRUE, PRIVATE),  # of Obsidian's Digital Garden
    _Key("draft", _TRUE, _FALSE, DRAFT),
    _Key("published", _FALSE, _TRUE, DRAFT),  # as Jekyll spells it
)

# A key and its value as YAML, TOML or JSON would have them, alone on a line or in a flow mapping.
_SETTING = re.compile(
    r"(?:^(?P<indent>[^\S\n]*+)(?:<!--|-)?|[{,])[^\S\n]*+"
    rf"""["']?(?P<key>{"|".join(key.name for key in _KEYS)})["']?"""
    r"[^\S\n]*+[:=：][^\S\n]*+"
    r"""["']?(?P<value>\w+)["']?"""
    r"[^\S\n]*+(?=$|[#,}]|-->)",
    re.IGNORECASE | re.MULTILINE,
)
# Anything that may come before a file's main text.
_PRELUDE = re.compile(
    r"[\s\ufeff\u200b]+"
    r"|<!--.*?-->"
    r"|# [^\n]*"  # a title
    r"|(?:-{2,}|[+;=]{3,}|[—–]-*)[^\n]*.*?"  # any kind of front matter,
    r"(?:^[^\S\n]*+(?:[-+;=]{3,}|[—–]-*)[^\S\n]*+$"  # up to its closing line,
    r"|(?=^```|^~~~)|\Z)",  # a fence, or the end
    re.DOTALL | re.MULTILINE,
)


class Request(NamedTuple):
    reason: str  # PRIVATE, DRAFT or PUBLIC
    unclear_line: int | None = None  # the request's line, if it is not plain front matter
    is_nested: bool = False  # below another key, so it may be about something else


@cached
def request(text: str) -> Request | None:
    """Return the note's request to be private, a draft or public, or None if it makes none."""
    fields, body, body_line = frontmatter.split(text)
    opening = text[: _end_of_opening(text)]
    lowered = opening.lower()
    named = [key for key in _KEYS if key.name in fields.fields or key.name in lowered]
    settings = list(_SETTING.finditer(opening)) if named else []
    if marks.START.search(text) and body.strip() and _is_all_marked(text):
        return Request(PRIVATE)
    for key in named:
        value = fields.text(key.name).lower().strip("[]- ")
        if value in key.hiding:
            return Request(key.reason)
        if value and key.showing and value not in key.showing and not _is_date(key, value):
            return Request(key.reason, fields.fields[key.name].line)
        for setting in settings:
            if setting["key"].lower() != key.name or setting["value"].lower() not in key.hiding:
                continue
            line = text.count("\n", 0, setting.start()) + 1
            is_nested = setting["indent"] != "" and line < body_line
            if value and is_nested:  # a top-level `private: false` overrides a nested key
                continue
            return Request(key.reason, line, is_nested)
    return Request(PUBLIC) if fields.text("private").lower() in _FALSE else None


def _is_all_marked(text: str) -> bool:
    """Return whether the whole body is withheld by marks that name no source."""
    withheld = hidden.always_withheld(text)
    _, body, _ = frontmatter.split(hidden.visible(text, withheld, None))
    return bool(withheld) and not body.strip()


def _is_date(key: _Key, value: str) -> bool:
    """Return whether the value is to be read as a publication date instead of a yes or no."""
    if key.name == "publish":
        return dates.leading_day(value) is not None
    return key.name == "published"


def _end_of_opening(text: str) -> int:
    """Return the end offset of the file's opening, where misplaced front matter may be."""
    position = 0
    while prelude := _PRELUDE.match(text, position):
        position = prelude.end()
    # A fence holds an example, unless it opens the file: a model may wrap front matter in one.
    if text[:position].strip() and text.startswith(("```", "~~~"), position):
        return position
    end = text.find("\n\n", position)
    return len(text) if end < 0 else end
