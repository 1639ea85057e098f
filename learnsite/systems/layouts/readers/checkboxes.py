"""Reading the checkboxes of a task list, with the marks that tools add to GitHub's two."""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from learnsite.cache import cached
from learnsite.model.details import Progress
from learnsite.text.markdown.outline import block_tokens

# Any sign is a mark, as in `[/]` and `[~]`. `[1]` is a footnote, and `[x](a.md)` is a link.
_CHECKBOX = re.compile(r"\[\s*(?P<mark>[xX]|[^\w\s\]]?)\ufe0f?\s*\](?![(:])(?P<text>.*)", re.DOTALL)
_TICKS = ("x", "X", "✓", "✔", "✅")


class Checkbox(NamedTuple):
    mark: str  # empty for `[ ]`
    text: str  # inline Markdown
    line: int = 0  # from 0

    @property
    def is_ticked(self) -> bool:
        return self.mark in _TICKS


def at_start(text: str, line: int = 0) -> Checkbox | None:
    """Return the checkbox that a list item's or a heading's text starts with, if any."""
    box = _CHECKBOX.match(text)
    return Checkbox(box["mark"], box["text"].strip(), line) if box else None


@cached
def of_text(text: str) -> list[Checkbox]:
    """Return the checkboxes of a text's list items, at any depth."""
    tokens = block_tokens(text)
    boxes = (
        at_start(tokens[index + 2].content, item.map[0] if item.map else 0)
        for index, (item, paragraph) in enumerate(pairwise(tokens))
        if item.type == "list_item_open" and paragraph.type == "paragraph_open"
    )
    return list(filter(None, boxes))


def progress(boxes: Iterable[Checkbox]) -> Progress | None:
    ticks = [box.is_ticked for box in boxes]
    return Progress(sum(ticks), len(ticks)) if ticks else None
