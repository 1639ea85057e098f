"""The links on a line of an index, and the files that they name."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import quote, unquote

from learnsite.cache import cached, stored
from learnsite.text.markdown.link_offsets import links_in
from learnsite.text.markdown.parser import inline_spans
from learnsite.text.markdown.spans import Wikilink

# What keeps CommonMark from seeing a link: a raw space in its target, or code or HTML around it.
_HIDES_LINK = re.compile(r"[\s`]|(?<!\()<")
_TITLE = re.compile(r"""\s+["'].*""")
_UNSAFE_IN_TARGET = re.compile(r"""[\s()<>#%"'`\\@&]""")


class Link(NamedTuple):
    start: int  # of its opening bracket
    end: int
    label: str  # as typed
    path: str  # the target file; a wikilink may give only the file's name
    typed: str  # the link's source text

    @property
    def is_wikilink(self) -> bool:
        return self.typed.endswith("]]")

    @property
    def has_fragment(self) -> bool:
        return "#" in self.typed.rpartition("](")[2]

    def with_label(self, label: str) -> str:
        """Return the link's source text with another label."""
        return self.typed if label == self.label else f"[{label}{self.typed[1 + len(self.label) :]}"

    def with_target(self, target: str) -> Link:
        """Return the link with another target, keeping its title."""
        title = _TITLE.search(self.typed[len(self.label) + len("[](") : -1])
        return self._replace(typed=f"[{self.label}]({target}{title[0] if title else ''})")


@cached
def links_on(line: str) -> list[Link]:
    """Return the links, wikilinks and images of a line, in order.

    Agents read an index as plain text, so a link that they can follow counts even if CommonMark
    rejects it. Otherwise its page would be listed twice, or stay listed although it is private.
    """
    return _links_on(line) if "[" in line else []


@stored
def _links_on(line: str) -> list[Link]:
    found = _outermost_links(line, line)
    if len(found) < line.count("]("):
        found = max(found, _outermost_links(_HIDES_LINK.sub("x", line), line), key=len)
    return sorted([*found, *_wikilinks(line)])


def encode_target(path: str) -> str:
    """Percent-encode the characters of a path that are unsafe in a link's target."""
    return _UNSAFE_IN_TARGET.sub(lambda character: quote(character[0]), path)


def _outermost_links(text: str, typed: str) -> list[Link]:
    """Return the outermost links of `text`, taking their labels and targets from `typed`.

    `text` is the line `typed`, perhaps with some characters masked, so both have the same offsets.
    """
    found: list[Link] = []
    for span in links_in(text):
        if found and span.start < found[-1].end:  # an image in a link's label
            continue
        start = span.start + 1 if span.form == "image" else span.start
        label_end = start + 1 + len(span.label)
        target = typed[label_end + len("](") : span.end - 1]
        label = typed[start + 1 : label_end]
        found.append(Link(start, span.end, label, _path_of(target), typed[start : span.end]))
    return found


def _wikilinks(line: str) -> Iterator[Link]:
    for span in inline_spans(line) if "[[" in line else ():
        if isinstance(span, Wikilink):
            label = line[span.label_start : span.label_end]
            path = span.target.partition("#")[0].rstrip("\\ ")
            yield Link(span.start, span.end, label, path, line[span.start : span.end])


def _path_of(target: str) -> str:
    path = _TITLE.sub("", target.strip()).strip("<>").partition("#")[0]
    return posixpath.normpath(unquote(path)) if path else ""
