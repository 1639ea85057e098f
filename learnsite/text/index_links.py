"""The links on a line of an index, and the files that they name."""

from __future__ import annotations

import posixpath
import re
from typing import NamedTuple
from urllib.parse import quote, unquote

from learnsite.cache import cached
from learnsite.text.links import links_in

# What keeps CommonMark from seeing a link: a raw space in its target, or code or HTML around it.
_HIDES_LINK = re.compile(r"[\s`]|(?<!\()<")
_TITLE = re.compile(r"""\s+["'].*""")
_UNSAFE_IN_TARGET = re.compile(r"""[\s()<>#%"'`\\@&]""")


class Link(NamedTuple):
    start: int  # of its opening bracket
    end: int
    label: str  # as typed
    path: str  # the file that it names


@cached
def links_on(line: str) -> list[Link]:
    """Return the links and images of a line, in order.

    Agents read an index as plain text. So a link that they can follow counts even where CommonMark
    sees none, and its page is neither listed twice nor, if it is private, left on show.
    """
    found = _parsed(line, line)
    if len(found) >= line.count("]("):
        return found
    lenient = _parsed(_HIDES_LINK.sub("x", line), line)
    return lenient if len(lenient) > len(found) else found


def without_links(line: str) -> str:
    """Return a line with its links cut out, labels and all."""
    for link in reversed(links_on(line)):
        line = line[: link.start] + line[link.end :]
    return line


def encode_target(path: str) -> str:
    """Return the target for a link to this file."""
    return _UNSAFE_IN_TARGET.sub(lambda character: quote(character[0]), path)


def _parsed(text: str, typed: str) -> list[Link]:
    """Return the outermost links of a text, in the words of `typed`, which has the same length."""
    found: list[Link] = []
    for span in links_in(text):
        if found and span.start < found[-1].end:  # an image in a link's label
            continue
        start = span.start + 1 if span.form == "image" else span.start
        label_end = start + 1 + len(span.label)
        target = typed[label_end + len("](") : span.end - 1]
        found.append(Link(start, span.end, typed[start + 1 : label_end], _path_of(target)))
    return found


def _path_of(target: str) -> str:
    path = _TITLE.sub("", target.strip()).strip("<>").partition("#")[0]
    return posixpath.normpath(unquote(path)) if path else ""
