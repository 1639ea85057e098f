"""The markers of folder indexes. A file may have several, each for another folder."""

from __future__ import annotations

import posixpath
import re
from typing import NamedTuple

from learnsite.cache import cached
from learnsite.text.editing import blocks
from learnsite.text.editing.blocks import Markers
from learnsite.text.markdown.outline import Outline

NAME = "learnsite:index"

_MARKER = re.compile(rf"<!--\s*{NAME}:(?:start|end)(?P<folder>\s.*)?-->", re.IGNORECASE)
_END = re.compile(rf"<!--\s*{NAME}:end", re.IGNORECASE)


class Index(NamedTuple):
    """The location of one folder index in a file."""

    folder: str  # relative to the repository's root
    begin: int  # the line numbers of the two markers
    end: int


def of(folder: str) -> Markers:
    """Return the start and end markers for a folder's index."""
    return Markers(f"<!-- {NAME}:start {folder} -->", f"<!-- {NAME}:end -->")


def can_name(folder: str) -> bool:
    """Return whether a folder's name can be written inside a marker."""
    return folder.isprintable() and folder == folder.strip() and not set(folder) & set("<>`\"'\\")


@cached
def find(text: str) -> list[Index]:
    """Return a file's folder indexes. Raise `Refusal` for unbalanced or overlapping markers."""
    outline = Outline(text)
    lines_by_number = {
        number: line for number, line in blocks.marker_lines(outline) if _MARKER.fullmatch(line)
    }
    pairs = blocks.balanced_pairs(lines_by_number, lambda line: bool(_END.match(line)))
    found = [Index(_folder(lines_by_number[begin], begin), begin, end) for begin, end in pairs]
    _refuse_overlaps(outline, found)
    return found


def _folder(line: str, number: int) -> str:
    written = _MARKER.sub(r"\g<folder>", line)
    folder = posixpath.normpath(written.strip().strip("\"'`").replace("\\", "/").lstrip("/") or ".")
    if folder.partition("/")[0] in (".", ".."):
        remedy = f"Name a folder by its path from the root, as in {of('docs/adr').begin}."
        raise blocks.broken(line, "names no folder below the root", number, remedy)
    return folder


def _refuse_overlaps(outline: Outline, found: list[Index]) -> None:
    others = [block for block in blocks.all_blocks(outline) if block[0] != NAME]
    first_lines: dict[str, int] = {}
    for index in found:
        line = outline.lines[index.begin]
        first = first_lines.setdefault(index.folder.casefold(), index.begin)
        if first != index.begin:
            raise blocks.broken(line, f"repeats the block that line {first + 1} opens", index.begin)
        for _, begin, end in others:
            if begin < index.end and index.begin < end:
                cause = f"overlaps the block that line {begin + 1} opens"
                raise blocks.broken(line, cause, index.begin, "Move one of them out of the other.")
