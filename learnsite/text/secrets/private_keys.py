"""Finding PEM private keys, including those quoted in a log, a diff or a numbered listing."""

from __future__ import annotations

import re
from collections.abc import Iterator

_BEGIN = re.compile(r"-----BEGIN [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----")
_END = re.compile(r"-----END [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----")
_MAX_LENGTH = 40_000  # characters
_LINE = re.compile(r"(?:(?!\\[nr]).)+")  # a key in a JSON string has `\n` for its line ends
_BASE64 = re.compile(r"[A-Za-z0-9+/]{16,}={0,2}")
# The characters of a key, plus those of a Markdown quote or a string literal around it.
_ONLY_KEY_CHARACTERS = re.compile(r"""[\w+/=\s\\>:,.#*"'-]*""")
_HEADER = re.compile(r"\b(Proc-Type|DEK-Info|Version|Comment): ")
_LAST_LINE = re.compile(r"[A-Za-z0-9+/]+={1,2}\W*$")
_MAX_OTHER_LINES = 4  # before the base64: the rest of the BEGIN line, headers and a blank line


def find(text: str) -> Iterator[tuple[int, int]]:
    """Yield the start and end offsets of each key. Markers with only prose between are skipped."""
    if "PRIVATE KEY" not in text:
        return
    begins = list(_BEGIN.finditer(text))
    next_starts = [begin.start() for begin in begins[1:]] + [len(text)]
    for begin, next_start in zip(begins, next_starts, strict=False):
        limit = min(next_start, begin.end() + _MAX_LENGTH)
        if end := _end_of_key(text, begin.end(), limit):
            yield begin.start(), end


def _end_of_key(text: str, start: int, limit: int) -> int | None:
    """Return the end offset of the key after a BEGIN marker, or None if no key follows."""
    closing = _END.search(text, start, limit)
    between = text[start : closing.start() if closing else limit]
    if closing and _BASE64.search(between) and _ONLY_KEY_CHARACTERS.fullmatch(between):
        return closing.end()
    length = _end_of_base64(between)
    if not length:
        return None
    if closing and len(_LINE.findall(between[length:])) <= _MAX_OTHER_LINES:
        return closing.end()
    return start + length


def _end_of_base64(text: str) -> int:
    """Return the offset at which the first run of lines containing base64 ends, or 0 if none."""
    end = 0
    other_lines = 0
    for line in _LINE.finditer(text):
        # A run in lower case is a path or a long word.
        runs = [run for run in _BASE64.finditer(line[0]) if not run[0].islower()]
        if runs and not _HEADER.search(line[0]):
            end = line.start() + runs[-1].end()
        elif end:
            last = _LAST_LINE.search(line[0])
            return line.start() + last.start() + len(last[0].rstrip()) if last else end
        else:
            other_lines += 1
            if other_lines > _MAX_OTHER_LINES:
                break
    return end
