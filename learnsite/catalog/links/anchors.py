"""Resolving a link's fragment to a heading or block of a note."""

from __future__ import annotations

import re

from learnsite.cache import cached
from learnsite.text.markdown.document import parse
from learnsite.text.markdown.syntax.obsidian import block_anchor
from learnsite.text.strings import folded, heading_slug


@cached
def anchor_in(text: str, fragment: str) -> str | None:
    """Return the anchor in a note's text that a fragment refers to, or None."""
    last = fragment.rpartition("#")[2].removeprefix("user-content-")
    if "#" in fragment and (nested := _nested_heading_anchor(text, fragment.split("#"))):
        return nested
    if last.startswith("^"):
        wanted = [block_anchor(last[1:])]
    else:
        wanted = [fragment, heading_slug(fragment.strip()), heading_slug(last.strip())]
    anchors = parse(text).anchors
    exact = next((name for name in wanted if name in anchors), None)
    return _anchors_by_letters(text).get(_letters(last)) if exact is None else exact


def _nested_heading_anchor(text: str, names: list[str]) -> str | None:
    """Return the anchor for nested headings: `Setup#Linux` is Linux in the section Setup."""
    document = parse(text)
    headings = document.headings
    found = None
    for name in map(_letters, names):
        found = next((heading for heading in headings if _letters(heading.text) == name), None)
        if found is None:
            return None
        start, end = document.anchors[found.anchor]
        headings = [heading for heading in headings if start < heading.line < end]
    return found.anchor if found else None


@cached
def _anchors_by_letters(text: str) -> dict[str, str]:
    return {_letters(name): name for name in reversed(parse(text).anchors)}


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", folded(text))
