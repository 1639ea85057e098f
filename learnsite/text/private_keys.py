"""Private keys in PEM form, also as a log, a diff or a numbered listing shows them."""

from __future__ import annotations

import re
from collections.abc import Iterator

_BEGIN, _END = (
    re.compile(rf"-----{word} [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----") for word in ("BEGIN", "END")
)
_MAX_LENGTH = 40_000  # characters
_LINE = re.compile(r"(?:(?!\\[nr]).)+")  # a key in a JSON string has `\n` for its line ends
_MATERIAL = re.compile(r"[A-Za-z0-9+/]{16,}={0,2}")
_PLAIN = re.compile(
    r"""[\w+/=\s\\>:,.#*"'-]*"""
)  # all that a key holds, with the marks of a quote or a string
_HEADER = re.compile(r"\b(Proc-Type|DEK-Info|Version|Comment): ")
_LAST_LINE = re.compile(r"[A-Za-z0-9+/]+={1,2}\W*$")
_MAX_OTHER_LINES = 4  # before the material: the rest of the first line, headers, and a blank line


def find(text: str) -> Iterator[tuple[int, int]]:
    """Yield where each key starts and ends. Its two marker lines with prose between them are none."""
    if "PRIVATE KEY" not in text:
        return
    begins = list(_BEGIN.finditer(text))
    for begin, limit in zip(
        begins, [*(later.start() for later in begins[1:]), len(text)], strict=False
    ):
        limit = min(limit, begin.end() + _MAX_LENGTH)
        closing = _END.search(text, begin.end(), limit)
        between = text[begin.end() : closing.start() if closing else limit]
        length = _length_of_material(between)
        if closing and _MATERIAL.search(between) and _PLAIN.fullmatch(between):
            yield begin.start(), closing.end()
        elif length:
            is_closed = closing and len(_LINE.findall(between[length:])) <= _MAX_OTHER_LINES
            yield begin.start(), closing.end() if closing and is_closed else begin.end() + length


def _length_of_material(text: str) -> int:
    """Return where the run of lines ends that each hold some of the key, whatever else stands on them."""
    end, others = 0, 0
    for line in _LINE.finditer(text):
        runs = [
            run for run in _MATERIAL.finditer(line[0]) if not run[0].islower()
        ]  # not a path or a long word
        if runs and not _HEADER.search(line[0]):
            end = line.start() + runs[-1].end()
        elif end:
            last = _LAST_LINE.search(line[0])
            return line.start() + last.start() + len(last[0].rstrip()) if last else end
        elif (others := others + 1) > _MAX_OTHER_LINES:
            break
    return end
