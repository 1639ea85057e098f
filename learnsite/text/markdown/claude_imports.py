"""The `@path` lines by which Claude Code loads one file from another."""

from __future__ import annotations

import re
from typing import NamedTuple

from learnsite.cache import cached
from learnsite.text.markdown.outline import Outline
from learnsite.text.paths import folder_of, join_link
from learnsite.text.strings import CODE_SPAN

_IMPORT = re.compile(r"(?<!\S)@((?:\.{0,2}/)?[\w.-][\w./-]*\w)")
_COMMENT = re.compile(r"<!--[^<>]*-->")


class Import(NamedTuple):
    typed: str  # as written, with its `@`
    path: str  # relative to the repository's root
    line: int  # from 0


@cached
def imports_in(path: str, text: str) -> list[Import]:
    """Return each `@path` outside code whose target is inside the repository.

    The target need not exist, so a result may really be a user name such as `@ada`.
    """
    found = []
    for number, line in Outline(text).prose() if "@" in text else ():
        searchable = _COMMENT.sub("", CODE_SPAN.sub("", line)) if "@" in line else ""
        for match in _IMPORT.finditer(searchable):
            target = join_link(folder_of(path), match[1])
            if not (match[1].startswith("/") or target.startswith("..")):
                found.append(Import(match[0], target, number))
    return found
