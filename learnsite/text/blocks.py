"""Marker blocks: finding them, placing them, and making text safe to put in one."""

from __future__ import annotations

import re
from dataclasses import dataclass
from itertools import pairwise

from learnsite.model.problem import Refusal
from learnsite.text import secrets
from learnsite.text.obsidian import WIKILINK
from learnsite.text.outline import Outline
from learnsite.text.words import one_line, outside_code

_ANY_MARKER = re.compile(
    r"<!--\s*(?:(.+?)[:\s_-]+(start|begin|end)\b.*?|(start|begin|end)[:\s_-]+(.+?))\s*-->", re.I
)
_CONFLICT = re.compile(r"(<{7}|>{7})( |$)")
_MENTION = re.compile(r"(?<![\w/`])\\?(@[\w~./-][^\s`]*?)(?=[.,;:!?)*_]*(?:\s|$))")
_LINK = re.compile(r"!?\[([^\[\]]*)\]\((?![a-z][a-z0-9+.-]*://)[^()]*\)")
_OPENS_BLOCK = re.compile(
    r"#{1,6}(\s|$)|```|~~~|[-=_*\s]+$|<(?i:pre|div|details|table|p|ul|ol|h\d|hr)\b|\[[^\]]+\]:"
)


@dataclass(frozen=True, slots=True)
class Markers:
    begin: str
    end: str


@dataclass(frozen=True, slots=True)
class Block:
    """The numbers of its two marker lines."""

    begin: int
    end: int
    markers: Markers


def _squeezed(line: str) -> str:
    return "".join(line.split()).lower()


def _marker_lines(outline: Outline) -> list[tuple[int, str]]:
    return [
        (number, line.strip())
        for number, line in outline.prose()
        if line.lstrip().startswith("<!--")
    ]


def mentions(outline: Outline, *spellings: Markers) -> bool:
    """Does the file hold a marker of this block, balanced or not?"""
    wanted = {_squeezed(marker) for markers in spellings for marker in (markers.begin, markers.end)}
    return any(_squeezed(line) in wanted for _, line in _marker_lines(outline))


def find(outline: Outline, *spellings: Markers) -> Block | None:
    """The one block with these markers. Anything but one balanced pair is refused, never guessed at."""
    begins = {_squeezed(markers.begin): markers for markers in spellings}
    ends = {_squeezed(markers.end) for markers in spellings}
    found = [
        (n, line) for n, line in _marker_lines(outline) if _squeezed(line) in begins.keys() | ends
    ]
    if not found:
        return None
    (first, opening), *rest = found
    if _squeezed(opening) in ends:
        raise _broken(f"{opening} has no begin marker above it.", first)
    if not rest:
        raise _broken(f"{opening} has no end marker.", first)
    if _squeezed(rest[0][1]) not in ends:
        raise _broken(
            f"{rest[0][1]} stands inside the block that line {first + 1} opens.", rest[0][0]
        )
    if len(rest) > 1:
        raise _broken(f"{rest[1][1]} repeats the block that line {first + 1} opens.", rest[1][0])
    for number, line in _marker_lines(outline):
        if (
            first < number < rest[0][0]
            and _ANY_MARKER.fullmatch(line)
            and _is_paired(outline, number)
        ):
            raise _broken(f"{line} belongs to another block, yet stands inside {opening}.", number)
    return Block(first, rest[0][0], begins[_squeezed(opening)])


def require(outline: Outline, markers: Markers) -> Block:
    """For a file whose name alone does not make it ours."""
    if block := find(outline, markers):
        return block
    remedy = f"To have it managed, add the lines {markers.begin} and {markers.end}."
    raise Refusal("not-managed", "The file has no markers, so it is not ours to rewrite.", remedy)


def _broken(message: str, line: int) -> Refusal:
    return Refusal(
        "broken-markers",
        message,
        "Leave one begin marker and one end marker, in that order.",
        line + 1,
    )


def _is_paired(outline: Outline, line: int) -> bool:
    return any(line in (begin, end) for _, begin, end in all_blocks(outline))


def all_blocks(outline: Outline) -> list[tuple[str, int, int]]:
    """Name, first and last line of every tool's marker block."""
    opened: dict[str, int] = {}
    blocks = []
    for number, line in _marker_lines(outline):
        if match := _ANY_MARKER.fullmatch(line):
            name = (match[1] or match[4]).lower()
            if (match[2] or match[3]).lower() != "end":
                opened.setdefault(name, number)
            elif name in opened:
                blocks.append((name, opened.pop(name), number))
    return blocks


def before_first_section(outline: Outline) -> int | None:
    """The line of the first H2 that is in nobody's block, and not folded away."""
    taken = all_blocks(outline)
    folds = [
        (number, line) for number, line in outline.prose() if re.match(r"\s*</?details\b", line)
    ]
    taken += [
        ("", begin, end) for (begin, line), (end, _) in pairwise(folds) if "</details" not in line
    ]
    starts = (section.start for section in outline.sections if section.level == 2)
    return next(
        (start for start in starts if not any(begin < start < end for _, begin, end in taken)), None
    )


def insert(outline: Outline, lines: list[str], at: int | None = None) -> str:
    """Add lines with a blank line on each side; by default at the end."""
    if at is None:
        kept = outline.lines[:-1] if outline.lines[-1] == "" else outline.lines
        return "\n".join([*kept, *([""] if kept and kept[-1].strip() else []), *lines, ""])
    return outline.replaced(
        at, at, [*([""] if at and outline.lines[at - 1].strip() else []), *lines, ""]
    )


def refuse_conflicts(text: str) -> None:
    if "<<<<<<<" in text or ">>>>>>>" in text:
        outline = Outline(text)
        for number, line in enumerate(outline.lines):
            if _CONFLICT.match(line) and number not in outline.code:
                raise Refusal(
                    "merge-conflict",
                    "The file has a merge conflict.",
                    "Resolve it first.",
                    number + 1,
                )


def inert(text: str, *, imports: bool = False) -> str:
    """One line that cannot open or close a comment or start a block.

    With `imports`, for files in which Claude Code follows `@path`, such words go into code spans, which it skips.
    """

    def defuse(part: str) -> str:
        part = part.replace("<!--", "&lt;!--").replace("-->", "--&gt;")
        return _MENTION.sub(r"`\1`", part) if imports else part

    line = one_line(secrets.redact(text))  # its source may be git-ignored, and its block tracked
    if imports and "@" in line:  # a stray backtick would pair with one of ours
        line = outside_code(line, lambda part: re.sub(r"\\?`", "&#96;", part))
    line = outside_code(line, defuse)
    return f"\\{line}" if _OPENS_BLOCK.match(line) else line


def without_local_links(text: str) -> str:
    """A line that is moving to another file, where its relative links would lead nowhere."""
    parts = re.split(r"(`[^`]*`)", text)
    masked = "".join("\0" * len(part) if index % 2 else part for index, part in enumerate(parts))
    for match in reversed([*_LINK.finditer(masked)]):
        text = text[: match.start()] + text[match.start(1) : match.end(1)] + text[match.end() :]
    return outside_code(text, lambda part: WIKILINK.sub(lambda link: link[3] or link[2], part))
