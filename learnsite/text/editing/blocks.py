"""Marker blocks: finding them, inserting them, and escaping the text that goes into them.

A marker block is the lines between two comments, such as `<!-- name:start -->` and
`<!-- name:end -->`.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise

from learnsite.cache import cached, stored
from learnsite.model.problem import Refusal
from learnsite.text.markdown.outline import Outline
from learnsite.text.markdown.parser import inline_spans
from learnsite.text.markdown.spans import InlineLink, Wikilink
from learnsite.text.strings import Replacement, one_line, outside_code, spliced

# Any tool's marker, as `<!-- name:start -->` or as `<!-- BEGIN name -->`.
_ANY_MARKER = re.compile(
    r"<!--\s*(?:(?P<name>.+?)[:\s_-]+(?P<side>start|begin|end)\b.*?"
    r"|(?P<leading_side>start|begin|end)[:\s_-]+(?P<trailing_name>.+?))\s*-->",
    re.IGNORECASE,
)
# Stricter than `_ANY_MARKER`, since these comments survive when the others are removed from a note.
_DELIMITER = re.compile(
    r"<!--\s*(?:learnsite:index:start\s[^<>]*"  # with its folder
    r"|[\w.:-]+[:\s_-](?:start|begin|end)"
    r"|(?:start|begin|end)[:\s_-]+(?:[\w.:-]+|beads [^<>]*)"
    r"|(?:openspec|speckit|backlog\.md)\b[^<>]*\b(?:start|end))\s*-->",
    re.IGNORECASE,
)
_DEFAULT_REMEDY = "Give each block one begin delimiter and then one end delimiter."
_CONFLICT = re.compile(r"(<{7}|>{7})( |$)")
_DETAILS_TAG = re.compile(r"\s*</?details\b")
# An `@path`, excluding trailing punctuation.
_IMPORT = re.compile(r"(?<![^\W_]|[/`])(?<![^\W_]_)\\?(@[\w~./-][^\s`]*?)(?=[.,;:!?)*_]*(?:\s|$))")
_TAG = re.compile(r"(?<!\\)<(?=/?[A-Za-z][A-Za-z0-9-]*(?:[\s/>]|$))")
_ABSOLUTE_URL = re.compile(r"[a-z][a-z0-9+.-]*://")
_OPENS_BLOCK = re.compile(
    r"#{1,6}(\s|$)"  # a heading
    r"|(?:[-*+>]\s*|\d+[.)]\s+)*+(?:```|~~~)"  # a fence, possibly inside a list or a quote
    r"|[-=_*\s]+$"  # a rule, or the line under a heading
    r"|\[[^\]]+\]:"  # a link's definition
)


@dataclass(frozen=True, slots=True)
class Markers:
    begin: str
    end: str


@dataclass(frozen=True, slots=True)
class Block:
    """A block in a file, given by the numbers of its two marker lines."""

    begin: int
    end: int
    markers: Markers


def _normalized(line: str) -> str:
    return "".join(line.split()).lower()


def marker_lines(outline: Outline) -> list[tuple[int, str]]:
    return [
        (number, line.strip())
        for number, line in outline.prose()
        if line.lstrip().startswith("<!--")
    ]


def is_delimiter(line: str) -> bool:
    """Return whether a line is a tool's begin or end marker, with no other text."""
    return bool(_DELIMITER.fullmatch(line.strip()))


def mentions(outline: Outline, *spellings: Markers) -> bool:
    """Return whether the file contains any of these markers, balanced or not."""
    wanted = {
        _normalized(marker) for markers in spellings for marker in (markers.begin, markers.end)
    }
    return any(_normalized(line) in wanted for _, line in marker_lines(outline))


def find(outline: Outline, *spellings: Markers) -> Block | None:
    """Return the block delimited by any of these markers, or None if the file has none.

    Raise Refusal unless there is exactly one balanced pair, with no other block's marker inside.
    """
    begins = {_normalized(markers.begin): markers for markers in spellings}
    ends = {_normalized(markers.end) for markers in spellings}
    wanted = begins.keys() | ends
    lines = marker_lines(outline)
    found = {number: line for number, line in lines if _normalized(line) in wanted}
    if not found:
        return None
    pairs = balanced_pairs(found, lambda line: _normalized(line) in ends)
    begin, end = next(pairs)
    if surplus := next((number for number in found if number > end), None):
        raise broken(found[surplus], f"repeats the block that line {begin + 1} opens", surplus)
    for number, line in lines:
        if begin < number < end and _ANY_MARKER.fullmatch(line) and _is_paired(outline, number):
            raise broken(
                line, f"belongs to another block, yet stands inside {found[begin]}", number
            )
    return Block(begin, end, begins[_normalized(found[begin])])


def balanced_pairs(
    markers: Mapping[int, str], is_end: Callable[[str], bool]
) -> Iterator[tuple[int, int]]:
    """Yield the line numbers of each begin and end marker. Raise Refusal unless they alternate."""
    numbers = iter(markers)
    for begin in numbers:
        end = next(numbers, None)
        if is_end(markers[begin]):
            raise broken(markers[begin], "has no begin delimiter above it", begin)
        if end is None:
            raise broken(markers[begin], "has no end delimiter", begin)
        if not is_end(markers[end]):
            raise broken(markers[end], f"stands inside the block that line {begin + 1} opens", end)
        yield begin, end


def require(outline: Outline, markers: Markers) -> Block:
    """Return the block with these markers, or raise Refusal if the file has none.

    Use this where a file's name alone does not show that learnsite may rewrite it.
    """
    if block := find(outline, markers):
        return block
    remedy = f"To have it managed, add the lines {markers.begin} and {markers.end}."
    raise Refusal(
        "not-managed", "The file has no block delimiters, so it is not ours to rewrite.", remedy
    )


def broken(marker: str, cause: str, number: int, remedy: str = _DEFAULT_REMEDY) -> Refusal:
    """Return the Refusal for a misplaced marker on line `number`, which counts from 0."""
    return Refusal("broken-markers", f"{marker.strip()} {cause}.", remedy, number + 1)


def _is_paired(outline: Outline, line: int) -> bool:
    return any(line in (begin, end) for _, begin, end in all_blocks(outline))


def all_blocks(outline: Outline, *, unclosed: bool = False) -> list[tuple[str, int, int]]:
    """Return the name, the first line and the last line of every tool's marker block.

    With `unclosed`, a block that has no end marker is included, and runs to the end of the file.
    """
    opened: dict[str, int] = {}
    blocks = []
    for number, line in marker_lines(outline):
        marker = _ANY_MARKER.fullmatch(line)
        if not marker:
            continue
        name = (marker["name"] or marker["trailing_name"]).lower()
        side = (marker["side"] or marker["leading_side"]).lower()
        if side != "end":
            opened.setdefault(name, number)
        elif name in opened:
            blocks.append((name, opened.pop(name), number))
    if unclosed:
        blocks += [(name, begin, len(outline.lines)) for name, begin in opened.items()]
    return blocks


def before_first_section(outline: Outline) -> int | None:
    """Return the line of the first H2 outside any marker block or `<details>`, or None."""
    taken = [(begin, end) for _, begin, end in all_blocks(outline)]
    tags = [(number, line) for number, line in outline.prose() if _DETAILS_TAG.match(line)]
    for (begin, line), (end, _) in pairwise(tags):
        if "</details" not in line:
            taken.append((begin, end))
    for section in outline.sections:
        if section.level == 2 and not any(begin < section.start < end for begin, end in taken):
            return section.start
    return None


def insert(outline: Outline, lines: list[str], at: int | None = None) -> str:
    """Return the text with lines inserted at line `at` (default: the end), between blank lines."""
    if at is None:
        above = outline.lines[:-1] if outline.lines[-1] == "" else outline.lines
        below = []
    else:
        above = outline.lines[:at]
        below = outline.lines[at:]
    gap = [""] if above and above[-1].strip() else []
    return "\n".join([*above, *gap, *lines, "", *below])


def refuse_conflicts(text: str) -> None:
    """Raise Refusal if the text has merge conflict markers outside code blocks."""
    if ("<<<<<<<" in text or ">>>>>>>" in text) and (line := _first_conflict(text)):
        raise Refusal("merge-conflict", "The file has a merge conflict.", "Resolve it first.", line)


@cached
@stored
def _first_conflict(text: str) -> int | None:
    """Return the line of the first conflict marker, counting from 1."""
    outline = Outline(text)
    for number, line in enumerate(outline.lines):
        if _CONFLICT.match(line) and number not in outline.code:
            return number + 1
    return None


def escape_line(text: str, *, imports: bool = False) -> str:
    """Escape the text as one line that cannot open or close a comment or tag, or start a block.

    Set `imports` for files in which Claude Code follows `@path`. Such words are then wrapped in
    code spans, which it skips.
    """

    def escaped(part: str) -> str:
        part = re.sub(r"\\?<!--", "&lt;!--", part).replace("-->", "--&gt;")
        part = _TAG.sub(r"\\<", part)
        return _IMPORT.sub(r"`\1`", part) if imports else part

    line = one_line(text)
    if imports and "@" in line:  # a stray backtick would pair with one added here
        line = outside_code(line, lambda part: re.sub(r"\\?`", "&#96;", part))
    line = outside_code(line, escaped)
    return f"\\{line}" if _OPENS_BLOCK.match(line) else line


def without_imports(line: str) -> str:
    """Put each `@path` of a line into a code span, where Claude Code does not follow it."""
    return outside_code(line, lambda part: _IMPORT.sub(r"`\1`", part))


def without_local_links(text: str) -> str:
    """Replace a line's local links by their labels, since they would break in another file."""
    if "[" not in text:
        return text
    removals = []
    for span in inline_spans(text):
        if isinstance(span, InlineLink) and _ABSOLUTE_URL.match(span.target):
            continue
        if isinstance(span, InlineLink | Wikilink):
            removals.append(Replacement(span.start, span.label_start, ""))
            removals.append(Replacement(span.label_end, span.end, ""))
    return spliced(text, sorted(removals))
