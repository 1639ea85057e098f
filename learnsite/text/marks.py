"""The comment that keeps a line of a shared file off the site: it tells of an unpublished note."""

from __future__ import annotations

import re
from collections.abc import Iterator
from urllib.parse import quote, unquote

from learnsite.text.outline import Outline
from learnsite.text.words import CODE_SPAN, outside_code

_NAME = "learnsite:private"
_MARK = re.compile(rf" ?<!-- *{_NAME}\b([^<>]*)-->")
_VERSION_1 = re.compile(r" v1 (\S+) ")


def mark(source: str | None) -> str:
    """Return the mark for text that tells of this source, with a space before it.

    With no source there is none.
    """
    if source is None:
        return ""
    name = quote(source, errors="replace").replace("--", "-%2D")  # `--` may end a comment
    return f" <!-- {_NAME} v1 {name} -->"


def without_marks(text: str) -> str:
    return outside_code(text, lambda part: _MARK.sub("", part)) if _NAME in text else text


def marks_in(text: str) -> str:
    """Return the marks that a line holds, as they are typed."""
    return "".join(found[0] for found in _MARK.finditer(CODE_SPAN.sub("", text)))


def sources_in(line: str) -> list[str | None]:
    """Return the source of each mark on a line.

    It is None for a mark that names none, or is of another version.
    """
    named = (_VERSION_1.fullmatch(found[1]) for found in _MARK.finditer(CODE_SPAN.sub("", line)))
    return [unquote(source[1]) if source else None for source in named]


def marked(text: str) -> Iterator[tuple[range, str | None]]:
    """Yield the lines that each mark of a file applies to, with its source."""
    if _NAME not in text:
        return
    outline = Outline(text)
    for number, line in outline.prose():
        for source in sources_in(line):
            yield outline.entry_at(number), source
            stands_alone = not _MARK.sub("", line).strip() and not line[0].isspace()
            if stands_alone:
                for lines in _around(outline, number):
                    yield lines, source


def _around(outline: Outline, number: int) -> Iterator[range]:
    """Yield all that a mark on a line of its own may mean: what it touches above, and the next."""
    filled = [line for line, text in outline.prose() if text.strip()]
    above = max((line for line in filled if line < number), default=None)
    below = min((line for line in filled if line > number), default=None)
    if above is None:
        yield range(len(outline.lines))
    elif above == number - 1 or any(section.start == above for section in outline.sections):
        yield outline.entry_at(above)
    if below is not None:
        yield outline.entry_at(below)
