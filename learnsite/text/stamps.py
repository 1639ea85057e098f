"""Stamps: the lines in which `learnsite note` records what has become of a note or a lesson.

    <!-- learnsite:checked v1 2026-03-09 7c1e -->
    <!-- learnsite:paths v1 ["web/**"] -->
    **Retired 2026-03-09:** The proxy streams now. <!-- learnsite:retired v1 -->

A stamp is lifted out of the text before any reader sees it, so it changes no title, summary or id.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from learnsite.cache import cached
from learnsite.text.markdown.dialects import in_dialect_of
from learnsite.text.markdown.outline import Outline
from learnsite.text.strings import CODE_SPAN, Replacement, one_line, spliced

CHECKED = "checked"
PATHS = "paths"
RETIRED = "retired"
VERSION = "1"

COMMENT = re.compile(
    rf"<!--\s*learnsite:(?P<verb>{CHECKED}|{PATHS}|{RETIRED})"
    r"\s+v(?P<version>\d+)(?P<value>(?:(?!-->).)*?)\s*-->",
    re.IGNORECASE,
)
_RETIRED_LEAD = re.compile(r"(> ?)?(\*\*|__)Retired \d{4}-\d\d-\d\d", re.IGNORECASE)
_QUOTE_MARKS = re.compile(r"^[ \t]*> ?", re.MULTILINE)
_BLANK_LINE = re.compile(r"\n[ \t>]*\n")
_SUCCESSOR = re.compile(r"Replaced by \[.*\]\((?P<target>[^()\s]+)\)\.?$")


class Stamp(NamedTuple):
    verb: str
    version: str
    value: str  # for a retirement, its visible Markdown
    line: int  # from 1
    is_of_the_file: bool  # nothing but the file's title stands above it

    @property
    def successor(self) -> str:
        """The target of the link to what replaces a retired note, or ""."""
        found = _SUCCESSOR.search(self.value)
        return found["target"] if found else ""


def checked(day: str, tag: str) -> str:
    """Return the stamp of a check. The tag tells it from all others in git's history."""
    return _comment(CHECKED, day, tag)


def paths(globs: Sequence[str]) -> str:
    return _comment(PATHS, json.dumps(globs, ensure_ascii=False))


def retired(day: str, reason: str) -> str:
    """Return the stamp of a retirement. It is visible, for those who read the file itself."""
    return f"**Retired {day}:** {reason} {_comment(RETIRED)}"


def replaced_by(label: str, target: str) -> str:
    """Return the sentence that may end the reason for a retirement."""
    return f"Replaced by [{label}]({target})."


def _comment(verb: str, *values: str) -> str:
    return " ".join([f"<!-- learnsite:{verb} v{VERSION}", *values, "-->"])


@cached
def lifted(text: str) -> tuple[str, tuple[Stamp, ...]]:
    """Return a text without its stamps, and those stamps. Line numbers stay as they are."""
    if not COMMENT.search(text):
        return text, ()
    found = list(_located(text))
    removals = [
        Replacement(start, comment.end(), "\n" * text.count("\n", start, comment.end()))
        for start, comment in found
    ]
    rest = in_dialect_of(text, spliced(text, removals))
    first_content = _first_line_of_content(Outline(rest))
    stamps = []
    for start, comment in found:
        line = text.count("\n", 0, comment.start())
        value = comment["value"] + _QUOTE_MARKS.sub("", text[start : comment.start()])
        verb = comment["verb"].lower()
        is_of_the_file = line < first_content
        stamps.append(Stamp(verb, comment["version"], one_line(value), line + 1, is_of_the_file))
    return rest, tuple(stamps)


def _located(text: str) -> Iterator[tuple[int, re.Match[str]]]:
    """Yield the offset and the comment of each stamp that is outside code."""
    outline = Outline(text)
    prose = dict(outline.prose())
    lines = (prose.get(number) or "x" * len(line) for number, line in enumerate(outline.lines))
    outside_code = CODE_SPAN.sub(lambda span: "x" * len(span[0]), "\n".join(lines))
    done = 0
    for comment in COMMENT.finditer(text):
        start = comment.start()
        if outside_code[start] != "<" or text.endswith("\\", 0, start):
            continue
        if comment["verb"].lower() == RETIRED:
            start = _start_of_retirement(text, done, start)
        yield len(text[:start].rstrip(" \t")), comment
        done = comment.end()


def _start_of_retirement(text: str, earliest: int, comment: int) -> int:
    """Return where the words before a comment start. A formatter may have wrapped them."""
    paragraph = max(
        [earliest, *(gap.end() for gap in _BLANK_LINE.finditer(text, earliest, comment))]
    )
    leads = [lead.start() for lead in _RETIRED_LEAD.finditer(text, paragraph, comment)]
    return leads[-1] if leads else comment


def title_of(outline: Outline) -> range:
    """Return the lines of a file's only H1, if the file starts with it, or else an empty range."""
    titles = [section for section in outline.sections if section.level == 1]
    if len(titles) == 1 and not outline.text(outline.first_line, titles[0].start).strip():
        return range(titles[0].start, titles[0].body)
    return range(outline.first_line, outline.first_line)


def _first_line_of_content(outline: Outline) -> int:
    below = range(title_of(outline).stop, len(outline.lines))
    return next((number for number in below if outline.lines[number].strip()), len(outline.lines))
