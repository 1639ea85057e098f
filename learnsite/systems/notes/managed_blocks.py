"""Finding a note's managed blocks, which sync generates, and separating them from its own text."""

from __future__ import annotations

import re
from typing import NamedTuple

from learnsite.cache import cached, stored
from learnsite.systems.atl.member_list import KNOWLEDGE_BASE, LEARNINGS
from learnsite.text.editing import blocks
from learnsite.text.editing.block_names import LISTS_OF_FILES, LISTS_OF_TOPICS
from learnsite.text.markdown.dialects import in_dialect_of
from learnsite.text.markdown.outline import Outline
from learnsite.text.paths import name_of

_NAME = rf"{LISTS_OF_FILES}|{LISTS_OF_TOPICS}"
_MARKER = re.compile(rf"<!--\s*({_NAME})", re.IGNORECASE)
_SECTIONS = {"agent.md": KNOWLEDGE_BASE, "skill.md": LEARNINGS}


def may_have_block(path: str, text: str) -> bool:
    """Return whether a text might have a managed block. This is a quick test: False is certain."""
    section = _SECTIONS.get(name_of(path).lower())
    return bool(_MARKER.search(text) or (section and section.title.lower() in text.lower()))


def written_part(path: str, text: str) -> str:
    """Return a note's text with the lines of its managed blocks made blank."""
    return in_dialect_of(text, _without_blocks(path, text)) if may_have_block(path, text) else text


@cached
def _without_blocks(path: str, text: str) -> str:
    managed = lines_in(path, text)
    lines = enumerate(text.split("\n"))
    return "\n".join("" if number in managed else line for number, line in lines)


class Managed(NamedTuple):
    """One managed block of a note."""

    lines: range  # 0-based, including its delimiters or its heading
    lists_topics: bool = False  # False if it lists files
    members: str = ""  # for a section of an agent or a skill, the folder whose files it lists


@cached
def blocks_in(path: str, text: str) -> list[Managed]:
    """Return a note's managed blocks. One that has no end delimiter runs to the end of the note."""
    if not may_have_block(path, text):
        return []
    outline = Outline(text)
    found = [
        Managed(
            range(begin, min(end + 1, len(outline.lines))),
            bool(re.fullmatch(LISTS_OF_TOPICS, name)),
        )
        for name, begin, end in blocks.all_blocks(outline, unclosed=True)
        if re.fullmatch(_NAME, name)
    ]
    if section := _SECTIONS.get(name_of(path).lower()):
        found += (Managed(lines, members=section.folder) for lines in section.places(outline))
    return found


@cached
def lines_in(path: str, text: str) -> frozenset[int]:
    """Return the lines of a note's managed blocks, counted from 0."""
    return _stored_lines_in(name_of(path), text) if may_have_block(path, text) else frozenset()


@stored
def _stored_lines_in(path: str, text: str) -> frozenset[int]:
    return frozenset(number for block in blocks_in(path, text) for number in block.lines)


def comparable_text(path: str, text: str) -> str:
    """Return a note's text for comparing versions: no managed blocks, and whitespace collapsed.

    Spaces and tabs inside code fences still count.
    """
    parts = written_part(path, text).split("```")
    parts[1::2] = [code.replace(" ", "\0").replace("\t", "\1") for code in parts[1::2]]
    return " ".join("```".join(parts).split())
