"""Putting a stamp into a file, at one entry. Every other byte stays.

A stamp has a line of its own where the entry's form allows, so that git merges it with changes to
the entries around it.
"""

from __future__ import annotations

import re

from markdown_it.token import Token

from learnsite.edits.draft import Draft
from learnsite.errors import LearnsiteError
from learnsite.model.entry import Entry
from learnsite.text import stamps
from learnsite.text.editing import blocks
from learnsite.text.markdown.outline import Outline
from learnsite.text.paths import MDX, is_note

_LIST_MARKER = re.compile(r"[ \t]*([-*+]|\d+[.)])[ \t]{1,4}")
_END_OF_ROW = re.compile(r"\s*((?<!\\)\|)?\s*$")
_STARTS_AN_ENTRY = ("heading_open", "list_item_open", "tr_open", "paragraph_open")


def add(draft: Draft, entry: Entry, stamp: str) -> None:
    """Draft a file with a stamp added to one of its entries."""
    if not is_note(entry.source):
        raise LearnsiteError(f"{entry.source} is not Markdown, so learnsite cannot mark it.")
    outline = Outline(draft.text(entry.source))
    stamp = _in_form_of(entry.source, stamp)
    if entry.whole_file:
        text = _as_block(outline, stamps.title_of(outline).stop, stamp)
    else:
        text = _at_block(outline, _first_block(outline, entry), stamp)
    draft.set(entry.source, text)


def renew_check(draft: Draft, entry: Entry, stamp: str) -> None:
    """Draft a file with an entry's check replaced by a later one."""
    assert entry.checked
    outline = Outline(draft.text(entry.source))
    number = entry.checked.line - 1
    words = stamp.removeprefix("<!-- ").removesuffix(" -->")
    old = re.compile(rf"learnsite:{stamps.CHECKED}[\w \t-]*\w", re.IGNORECASE)
    draft.set(
        entry.source, outline.replaced(number, number + 1, [old.sub(words, outline.lines[number])])
    )


def _in_form_of(path: str, stamp: str) -> str:
    """Return a stamp in a file's syntax. MDX has its own comments, and runs what braces hold."""
    if not path.lower().endswith(MDX):
        return stamp
    words, _, comment = stamp.rpartition("<!--")
    return re.sub(r"(?<!\\)[{<]", r"\\\g<0>", words) + f"{{/*{comment.removesuffix('-->')}*/}}"


def _first_block(outline: Outline, entry: Entry) -> Token:
    for token in outline.tokens:
        if token.type in _STARTS_AN_ENTRY and token.map and token.map[0] == entry.line - 1:
            return token
    raise LearnsiteError(f"{entry.source}:{entry.line} starts no heading, item, row or paragraph.")


def _at_block(outline: Outline, block: Token, stamp: str) -> str:
    """Return the text with a stamp inside a block, so that a private mark hides both or neither."""
    assert block.map
    if block.type == "heading_open":
        return _as_block(outline, block.map[1], stamp)
    last = max(number for number in range(*block.map) if outline.lines[number].strip())
    line = outline.lines[last]
    if marker := _LIST_MARKER.match(outline.lines[block.map[0]]):
        indent = " " * len(marker[0].expandtabs(4))
        return outline.replaced(last + 1, last + 1, [indent + stamp])
    end = len(line)
    if block.type == "tr_open" and (row_end := _END_OF_ROW.search(line)):
        end, stamp = row_end.start(), stamp.replace("|", "\\|")
    return outline.replaced(last, last + 1, [f"{line[:end]} {stamp}{line[end:]}"])


def _as_block(outline: Outline, at: int, stamp: str) -> str:
    """Return the text with a stamp as a block of its own. Words stand out as a quotation."""
    lines = [f"> {stamp}" if stamp.startswith("**") else stamp]
    if at >= len(outline.lines):
        return blocks.insert(outline, lines)
    above = [""] if at and outline.lines[at - 1].strip() else []
    below = [""] if outline.lines[at].strip() else []
    return outline.replaced(at, at, [*above, *lines, *below])
