"""The blocks of a section that could each be a lesson: list items, paragraphs and table rows."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from markdown_it.token import Token

from learnsite.systems.layouts.lessons import labels
from learnsite.text import dates
from learnsite.text.markdown.outline import Outline
from learnsite.text.markdown.parser import plain

_BOLD_LEAD = re.compile(r"\*\*(.+?)\*\*", re.DOTALL)
_LIST_OPENINGS = ("bullet_list_open", "ordered_list_open")


class Item(NamedTuple):
    """A list item or a paragraph."""

    start: int
    text: str  # its first paragraph

    @property
    def label(self) -> str:
        return labels.leading(self.text)

    @property
    def has_a_title(self) -> bool:
        """Whether it starts with a sentence in bold, and not with just a label."""
        lead = _BOLD_LEAD.match(self.text)
        return lead is not None and not labels.is_short(lead[1])


class Row(NamedTuple):
    start: int  # for a table's first row, that of the table's head
    line: int
    text: str  # its cells, as paragraphs labelled with their columns


class Blocks:
    """The top-level blocks between two lines."""

    def __init__(self, outline: Outline, start: int, end: int) -> None:
        tokens = outline.tokens_between(start, end)
        self.paragraphs = list(_paragraphs(tokens))
        self.rows = list(_rows(tokens))
        self.has_code = any(token.type in ("fence", "code_block") for token in tokens)
        led = [one for one in self.paragraphs if one.has_a_title or _starts_with_a_day(one)]
        self.items_are_paragraphs = len(led) > 1 and len(led) * 2 > len(self.paragraphs)
        self.items = led if self.items_are_paragraphs else _leading(list(_list_items(tokens)))


def _starts_with_a_day(paragraph: Item) -> bool:
    return dates.leading_day(paragraph.text.lstrip("*_[")) is not None


def _leading(items: list[Item]) -> list[Item]:
    """Return the items that could start a lesson: of `Mistake` and `Rule` pairs, the first."""
    repeating = [item for item in items if item.label == items[0].label]
    return repeating if len(repeating) > 1 and labels.is_known(items[0].label) else items


def _paragraphs(tokens: list[Token]) -> Iterator[Item]:
    for opening, inline in pairwise(tokens):
        if opening.type == "paragraph_open" and opening.level == 0:
            yield Item(_line(opening), inline.content)


def _list_items(tokens: list[Token]) -> Iterator[Item]:
    """Yield the items of the first list's type. Bullets that follow a numbered item are its own."""
    first_type = list_type = ""
    for index, token in enumerate(tokens):
        if token.type in _LIST_OPENINGS and token.level == 0:
            list_type = token.type
            first_type = first_type or list_type
        is_item = token.type == "list_item_open" and token.level == 1 and list_type == first_type
        if is_item and tokens[index + 1].type == "paragraph_open":
            yield Item(_line(token), tokens[index + 2].content)


def _rows(tokens: list[Token]) -> Iterator[Row]:
    """Yield the rows of each table that has a column such as `Rule`."""
    columns: list[str] = []
    cells: list[str] = []
    start = line = 0
    for token in tokens:
        if token.type == "table_open":
            columns, start = [], _line(token)
        elif token.type == "tr_open":
            cells, line = [], _line(token)
        elif token.type == "inline":
            cells.append(token.content)
        elif token.type == "tr_close" and not columns:
            columns = list(map(plain, cells))
        elif token.type == "tr_close" and any(name.lower() in labels.ADVICE for name in columns):
            filled = (pair for pair in zip(columns, cells, strict=False) if pair[1])
            yield Row(start, line, "\n\n".join(f"**{name}:** {cell}" for name, cell in filled))
            start = line + 1


def _line(token: Token) -> int:
    return token.map[0] if token.map else 0
