"""Distinguishing a wrapped line's continuation from a new line that someone added below it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

_MIN_WRAP_WIDTH = 50  # columns; nobody wraps text narrower than this
_ENDS_SENTENCE = re.compile(r"""[.!?。！？]["'”’)*_`]*$""")
# A bold label, a quote, a comment, a list item, a table row or a fence.
_BLOCK_START = re.compile(r"\*\*|>|<!--|[-*+]\s|\d+[.)]\s|\||```|~~~")


def statements(lines: Sequence[str], numbers: Iterable[int]) -> list[range]:
    """Group the given line numbers into ranges, one per unwrapped line. Blank lines are skipped."""
    found: list[range] = []
    for number in numbers:
        if not lines[number].strip():
            continue
        follows_run = bool(found) and found[-1].stop == number
        if follows_run and _continues(lines[found[-1].start : number], lines[number]):
            found[-1] = range(found[-1].start, number + 1)
        else:
            found.append(range(number, number + 1))
    return found


def _continues(above: Sequence[str], line: str) -> bool:
    """Return whether `line` is the wrapped continuation of the lines above it."""
    words = line.strip()
    if _BLOCK_START.match(words):
        return False
    last = above[-1].rstrip()
    width_with_next_word = len(f"{last} {words.split()[0]}")
    if not _ENDS_SENTENCE.search(last):
        return words[0].islower() or width_with_next_word >= _MIN_WRAP_WIDTH
    # After a full stop, it is a wrap only if the next word would exceed the earlier lines' width.
    if len(above) == 1:
        return False
    widest = max(len(earlier) for earlier in above[:-1])
    return width_with_next_word > max(_MIN_WRAP_WIDTH, widest)
