"""Whether a note asks not to be published. Where its form is unclear, it is taken to ask."""

from __future__ import annotations

import re
from typing import NamedTuple

from learnsite.cache import cached
from learnsite.text import dates, frontmatter
from learnsite.text.privacy import marks

PRIVATE = "private"
DRAFT = "draft"
PUBLIC = "public"  # it says `private: false`, which overrules its folder and its name

_TRUE = ("true", "yes", "y", "on", "1")
_FALSE = ("false", "no", "n", "off", "0")


class _Key(NamedTuple):
    name: str
    hiding: tuple[str, ...]
    showing: tuple[str, ...] | None  # any other value is unclear; or, with None, says nothing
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
# What may stand at the top of a file before its text.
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
    unclear_line: int | None = None  # where it asks in a form that is not plain front matter
    is_nested: bool = False  # below another key, so it may be about something else


@cached
def request(text: str) -> Request | None:
    """Return what the note asks for, if it asks for anything."""
    fields, body, body_line = frontmatter.split(text)
    settings = list(_SETTING.finditer(text, 0, _end_of_opening(text)))
    if marks.START.search(text) and body.strip() and _is_all_marked(text):
        return Request(PRIVATE)
    for key in _KEYS:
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
            if value and is_nested:  # a plain `private: false` settles what a nested key means
                continue
            return Request(key.reason, line, is_nested)
    return Request(PUBLIC) if fields.text("private").lower() in _FALSE else None


def _is_all_marked(text: str) -> bool:
    """Return whether marks that always withhold leave nothing of a note's body."""
    from learnsite.text.privacy import hidden  # a build from the cache needs no parser otherwise

    withheld = hidden.always_withheld(text)
    _, body, _ = frontmatter.split(hidden.visible(text, withheld, None))
    return bool(withheld) and not body.strip()


def _is_date(key: _Key, value: str) -> bool:
    """Return whether a value says when the note is published, and not whether."""
    if key.name == "publish":
        return dates.leading_day(value) is not None
    return key.name == "published"


def _end_of_opening(text: str) -> int:
    """Return where the part ends in which someone may have meant to write front matter."""
    position = 0
    while prelude := _PRELUDE.match(text, position):
        position = prelude.end()
    # A fence holds an example, unless it opens the file: a model may wrap front matter in one.
    if text[:position].strip() and text.startswith(("```", "~~~"), position):
        return position
    end = text.find("\n\n", position)
    return len(text) if end < 0 else end
