"""Parsing an index into its items. Lines count from 0, and a range excludes its end."""

from __future__ import annotations

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from learnsite.cache import cached
from learnsite.text.editing.index_links import Link, links_on
from learnsite.text.markdown import tables
from learnsite.text.markdown.outline import Outline, Section

DASH = " — "
GROUP_HEADING = re.compile(r"\s*(#{3,6}\s|\*\*[^*]+\*\*:?\s*$)")

_BULLET = re.compile(r"\s*(?:[-*+]|\d+[.)])\s+")
_LETTER = re.compile(r"[^\W\d_]")
_AFTER_LINK = re.compile(
    r"(?P<remark>[*_]*"  # the end of emphasis
    r"(?:\s*(?:\([^()]*\)|[^\w\s—–:|-]+)(?=\s*[—–:-]|$))?)"  # such as `(read first)`
    r"(?P<dash>\s*(?:[—–:：|]|-+(?=\s))\s*|\s*)"
    r"(?P<text>.*)"
)
_ROW_END = re.compile(r"\s*(?<!\\)\|\s*$")
_PATH_IN_CODE = re.compile(r"`(?:\./)?(?P<path>[^`]+\.mdx?)`", re.IGNORECASE)
# A pointer is the link that ends a headed item, such as `→ [Details](children/a.md)`.
# These match the text before that link: at most an arrow, or any words that end in an arrow.
_ONLY_ARROW = re.compile(r"[-=>→⇒➜—–\s*_]*")
_ARROW_AT_END = re.compile(r"\s*[*_]*[-=]*[>→⇒➜][\s*_]*$")
_HORIZONTAL_RULE = re.compile(r"\s*([-*_])(\s*\1){2,}\s*")


class Shape(Enum):
    """The Markdown layout of an item."""

    LINE = auto()  # - [Label](target) — Text
    ROW = auto()  # | [Label](target) | Text |
    HEADED = auto()  # a heading (the label), then the text, then a pointer to the target
    PROSE = auto()  # a hand-written sentence that refers to a file
    BARE = auto()  # a list item with no link


class Item(NamedTuple):
    """One entry of an index, split into parts that keep their exact source text.

    For `- [Auth](auth.md) (read first) — How to log in`, `lead` is "- ", `label` is "Auth",
    `remark` is " (read first)", `dash` is " — " and `text` is "How to log in".
    """

    lines: range
    shape: Shape
    lead: str  # everything before the link or label, such as a bullet, `### ` or an emoji
    link: Link | None  # for a headed item, the pointer's link, which is part of `tail`
    label: str
    remark: str
    dash: str
    text: str  # the summary, with whatever a person has added
    tail: str = ""  # a row's closing `|`, or a headed item's pointer
    target: str = ""  # the path that the item refers to, as written in the index

    @property
    def bullet(self) -> str:
        found = _BULLET.match(self.lead)
        return found[0] if found else ""

    def links(self) -> list[Link]:
        """Return the links on all of the item's lines."""
        return [link for line in self.to_lines() for link in links_on(line)]

    def to_lines(self) -> list[str]:
        """Return the item as lines of Markdown. Without a link, the label is plain text."""
        head = self.label
        if self.link and self.shape is not Shape.HEADED:
            head = self.link.with_label(self.label)
        has_dash = (
            self.shape is Shape.ROW or self.text[:1].strip() or (self.dash == "\n" and self.text)
        )
        dash = self.dash if has_dash else ""
        return f"{self.lead}{head}{self.remark}{dash}{self.text}{self.tail}".split("\n")


@cached
def items_in(text: str, inside: range, members: str) -> list[Item]:
    """Return the items in the line range `inside`, in order.

    If `members` names a folder, a heading followed by one pointer into that folder is an item too.
    """
    outline = Outline(text)
    headed = {item.lines.start: item for item in _headed_items(outline, inside, members)}
    found: list[Item] = []
    for number, line in outline.visible(inside.start, inside.stop):
        if found and number in found[-1].lines:
            continue
        if number in headed:
            found.append(headed[number])
        elif item := _parse_line(line):
            end = _end_of(item, outline, range(number, inside.stop))
            rest = "".join(f"\n{more}" for more in outline.lines[number + 1 : end])
            found.append(item._replace(lines=range(number, end), text=item.text + rest))
    return found


def is_separator(line: str) -> bool:
    """Return whether a line is blank or a horizontal rule."""
    return not line.strip() or bool(_HORIZONTAL_RULE.fullmatch(line))


def is_safe_under_heading(summary: str) -> bool:
    """Return whether a summary under a heading cannot be mistaken for a pointer or an item."""
    links = links_on(summary)
    is_listed = bool(_BULLET.match(summary) or tables.raw_cells(summary))
    return not (links and (is_listed or _ONLY_ARROW.fullmatch(summary, 0, links[0].start)))


def _end_of(item: Item, outline: Outline, lines: range) -> int:
    """Return the end line of the item that starts at `lines.start`.

    The item includes indented and wrapped continuation lines.
    """
    end = lines.start + 1
    indent = _indent(outline.lines[lines.start])
    for number in lines[1:] if item.shape is not Shape.ROW else ():
        line = outline.lines[number]
        if not line.strip():
            continue
        is_wrapped = number == end and line[0].islower() and outline.lines[end - 1][-1].isalpha()
        if not (_indent(line) > indent or (is_wrapped and item.link)):
            break
        other = None if number in outline.code else _parse_line(line)
        if other and other.bullet and other.target and ":/" not in other.target:
            break  # a nested bullet that names a local file may be a separate entry
        end = number + 1
    return end


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


@cached  # when one note changes, all other lines of an index stay the same
def _parse_line(line: str) -> Item | None:
    """Parse one line as the start of an item, or return None. The caller sets `lines`."""
    links = links_on(line)
    if line.lstrip().startswith("<!--") or _HORIZONTAL_RULE.fullmatch(line):
        return None
    if not links:
        bullet = _BULLET.match(line)
        if bullet is None:
            return None
        in_code = _PATH_IN_CODE.match(line, bullet.end())
        target = in_code["path"] if in_code else ""
        shape = Shape.PROSE if target else Shape.BARE
        return Item(range(0), shape, bullet[0], None, "", "", "", line[bullet.end() :], "", target)

    link, *others = links
    lead, rest = line[: link.start], line[link.end :]
    row_end = _ROW_END.search(rest) if tables.raw_cells(line) else None
    tail = row_end[0] if row_end else ""
    after = _AFTER_LINK.fullmatch(rest.removesuffix(tail))
    assert after
    remark, dash, text = after.groups()
    is_sentence = not dash.strip() and text and not text.startswith("<!--")
    links_elsewhere = link.has_fragment or any(":/" not in other.path for other in others)
    if tables.raw_cells(line):
        shape = Shape.ROW
    else:
        shape = (
            Shape.PROSE if _LETTER.search(lead) or is_sentence or links_elsewhere else Shape.LINE
        )
    return Item(range(0), shape, lead, link, link.label, remark, dash, text, tail, link.path)


def _headed_items(outline: Outline, inside: range, members: str) -> Iterator[Item]:
    """Yield the headed items in the line range whose pointers link into `members`."""
    headings = [one for one in outline.sections if members and one.start in inside]
    ends = [heading.start for heading in headings[1:]] + [inside.stop]
    for heading, end in zip(headings, ends, strict=False):
        linking = [
            (number, link)
            for number, line in outline.visible(heading.body, end)
            for link in links_on(line)[-1:]
            if link.path.lower().startswith(f"{members}/") and not _BULLET.match(line)
        ]
        for pattern in (_ONLY_ARROW.fullmatch, _ARROW_AT_END.search):
            pointers = [
                (number, link, arrow.start())
                for number, link in linking
                if (arrow := pattern(outline.lines[number], 0, link.start))
            ]
            if len(pointers) == 1:
                yield _headed_item(outline, heading, *pointers[0])
            if pointers:  # several pointers mean a group heading, which is not an item
                break


def _headed_item(outline: Outline, heading: Section, line: int, link: Link, arrow: int) -> Item:
    """Return the item that runs from a heading to its pointer.

    The pointer starts on `line`, at the column `arrow`.
    """
    title = outline.text(heading.start, heading.body)
    label = title.partition("\n")[0].lstrip("# ")
    lead, _, underline = title.partition(label or "\n")
    pointer = outline.lines[line]
    text = [*outline.lines[heading.body : line], *filter(None, [pointer[:arrow]])]
    tail = pointer[arrow:] if arrow else f"\n{pointer}"
    lines = range(heading.start, line + 1)
    parts = (lead, link, label, underline, "\n", "\n".join(text), tail)
    return Item(lines, Shape.HEADED, *parts, link.path)
