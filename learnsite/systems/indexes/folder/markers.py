"""The markers of folder indexes. A file may have several, each for another folder."""

from __future__ import annotations

import posixpath
import re
from typing import NamedTuple

from learnsite.cache import cached
from learnsite.model.problem import Refusal
from learnsite.text import blocks
from learnsite.text.blocks import Markers
from learnsite.text.outline import Outline

NAME = "learnsite:index"

_MARKER = re.compile(rf"<!--\s*{NAME}:(?P<side>start|end)(?P<folder>\s.*)?-->", re.IGNORECASE)
_BALANCE = "Give each index one begin delimiter and then one end delimiter."


class Index(NamedTuple):
    folder: str  # from the root
    begin: int  # the lines of its markers
    end: int


def of(folder: str) -> Markers:
    return Markers(f"<!-- {NAME}:start {folder} -->", f"<!-- {NAME}:end -->")


def can_name(folder: str) -> bool:
    return folder.isprintable() and folder == folder.strip() and not set(folder) & set("<>`\"'\\")


@cached
def find(text: str) -> list[Index]:
    """Return a file's indexes. Anything but balanced pairs is refused, never guessed at."""
    outline = Outline(text)
    found: list[Index] = []
    opened: Index | None = None
    for number, line in outline.prose():
        marker = _MARKER.fullmatch(line.strip()) if "<!--" in line else None
        if marker is None:
            continue
        is_end = marker["side"].lower() == "end"
        if opened and is_end:
            found.append(opened._replace(end=number))
            opened = None
        elif opened:
            raise _broken(
                f"stands inside the block that line {opened.begin + 1} opens", line, number
            )
        elif is_end:
            raise _broken("has no begin delimiter above it", line, number)
        else:
            opened = Index(_folder(marker["folder"] or "", line, number), number, number)
    if opened:
        raise _broken("has no end delimiter", outline.lines[opened.begin], opened.begin)
    _refuse_overlaps(outline, found)
    return found


def _folder(typed: str, line: str, number: int) -> str:
    folder = posixpath.normpath(typed.strip().strip("\"'`").replace("\\", "/").lstrip("/") or ".")
    if folder.partition("/")[0] in (".", ".."):
        remedy = f"Name a folder by its path from the root, as in {of('docs/adr').begin}."
        raise _broken("names no folder below the root", line, number, remedy)
    return folder


def _refuse_overlaps(outline: Outline, found: list[Index]) -> None:
    others = [block for block in blocks.all_blocks(outline) if block[0] != NAME]
    first_lines: dict[str, int] = {}
    for index in found:
        line = outline.lines[index.begin]
        first = first_lines.setdefault(index.folder.casefold(), index.begin)
        if first != index.begin:
            raise _broken(f"repeats the block that line {first + 1} opens", line, index.begin)
        for _, begin, end in others:
            if begin < index.end and index.begin < end:
                cause = f"overlaps the block that line {begin + 1} opens"
                raise _broken(cause, line, index.begin, "Move one of them out of the other.")


def _broken(cause: str, line: str, number: int, remedy: str = _BALANCE) -> Refusal:
    return Refusal("broken-markers", f"{line.strip()} {cause}.", remedy, number + 1)
