"""How an entry bears on the code: its scope, its mentions, and what it has to say."""

from __future__ import annotations

import re
from typing import NamedTuple

from learnsite.catalog.claims import globs
from learnsite.model.entry import Entry
from learnsite.model.kinds import KINDS
from learnsite.recall.files.mentions import Finder, Mention
from learnsite.recall.files.passages import Passages
from learnsite.systems.wiki_index import is_index
from learnsite.text.privacy.locate import EMPTY_COMMENT
from learnsite.text.strings import shorten

_SHORT = 1_200  # characters; a note this short is given whole
_BLANK_LINES = re.compile(r"\n\s*\n")


class Bearing(NamedTuple):
    scopes: list[str]  # globs
    mentions: list[Mention]
    gist: str  # what a reader needs of it, whichever file brings it up; it may be empty
    is_whole: bool  # the gist is its whole text
    breadth: int | None  # how many files it mentions; None if it is never recalled


NONE = Bearing([], [], "", is_whole=False, breadth=None)


def of(entry: Entry, finder: Finder) -> Bearing:
    """Return an entry's bearing. History has none, and a wiki's index only repeats its pages."""
    if entry.layer != "current" or (entry.kind == "wiki" and is_index(entry.source)):
        return NONE
    scopes = globs.of(entry)
    mentions = finder.mentions(entry)
    breadth = len({mention.path for mention in mentions if not mention.is_by_name})
    kind = KINDS[entry.kind]
    if len(entry.body) <= 2 * _SHORT and (scopes or not kind.is_secondary):
        text = _without_title(entry)
        if len(text) <= _SHORT:
            return Bearing(scopes, mentions, text, is_whole=True, breadth=breadth)
    passages = Passages(entry)
    gist = passages.advice() if scopes or kind.is_lesson or entry.kind == "decision" else ""
    if not gist and (scopes or entry.kind in ("knowledge", "solution")):
        length = _SHORT // 2 if scopes else _SHORT // 3
        gist = passages.instructions(length) or shorten(_without_title(entry), length)
    return Bearing(scopes, mentions, gist, is_whole=False, breadth=breadth)


def _without_title(entry: Entry) -> str:
    text = _BLANK_LINES.sub("\n", entry.body.replace(EMPTY_COMMENT, "").strip())
    return text.partition("\n")[2] if entry.whole_file and text.startswith("# ") else text
