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
_PATH_IN_CODE = re.compile(r"`(?:\./)?(?P<path>[^`]+\.md)`", re.IGNORECASE)
# What stands before the link of a pointer: nothing but an arrow, or any words and then an arrow.
_ONLY_ARROW = re.compile(r"[-=>→⇒➜—–\s*_]*")
_ARROW_AT_END = re.compile(r"\s*[*_]*[-=]*[>→⇒➜][\s*_]*$")
_RULE = re.compile(r"\s*([-*_])(\s*\1){2,}\s*")


class Shape(Enum):
    LINE = auto()  # - [Label](target) — Text
    ROW = auto()  # | [Label](target) | Text |
    HEADED = auto()  # a heading for its label, then its text, then a pointer to its target
    PROSE = auto()  # someone's own sentence with a link in it
    BARE = auto()  # a list item with no link


class Item(NamedTuple):
    """One entry of an index. Its parts stand in this order, and are all as typed."""

    lines: range
    shape: Shape
    lead: str  # the bullet or the heading's marks, with any ornament
    link: Link | None  # in a headed item, it is that of the pointer, which is in the `tail`
    label: str
    remark: str
    dash: str
    text: str  # the summary, with whatever a person has added
    tail: str = ""
    target: str = ""  # the file that it names, as seen from the index

    @property
    def bullet(self) -> str:
        found = _BULLET.match(self.lead)
        return found[0] if found else ""

    def links(self) -> list[Link]:
        """Return the links on all of the item's lines."""
        return [link for line in self.typed() for link in links_on(line)]

    def typed(self) -> list[str]:
        """Return the item's lines. One that has lost its link shows its label as plain text."""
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
    """Return the items on these lines of a file, in order.

    With `members`, a heading whose text points to one file in that folder is an item too.
    """
    outline = Outline(text)
    headed = {item.lines.start: item for item in _headed(outline, inside, members)}
    found: list[Item] = []
    for number, line in outline.visible(inside.start, inside.stop):
        if found and number in found[-1].lines:
            continue
        if number in headed:
            found.append(headed[number])
        elif item := _item_on(line):
            end = _end_of(item, outline, range(number, inside.stop))
            rest = "".join(f"\n{more}" for more in outline.lines[number + 1 : end])
            found.append(item._replace(lines=range(number, end), text=item.text + rest))
    return found


def is_separator(line: str) -> bool:
    """Return whether a line is blank, or a rule."""
    return not line.strip() or bool(_RULE.fullmatch(line))


def is_inert(summary: str) -> bool:
    """Return whether a line under a heading would be read as neither a pointer nor an item."""
    links = links_on(summary)
    is_listed = bool(_BULLET.match(summary) or tables.raw_cells(summary))
    return not (links and (is_listed or _ONLY_ARROW.fullmatch(summary, 0, links[0].start)))


def _end_of(item: Item, outline: Outline, lines: range) -> int:
    """Return the end of the item on the first of these lines, past all that is indented below."""
    end = lines.start + 1
    depth = _depth(outline.lines[lines.start])
    for number in lines[1:] if item.shape is not Shape.ROW else ():
        line = outline.lines[number]
        if not line.strip():
            continue
        is_wrapped = number == end and line[0].islower() and outline.lines[end - 1][-1].isalpha()
        if not (_depth(line) > depth or (is_wrapped and item.link)):
            break
        other = None if number in outline.code else _item_on(line)
        if other and other.bullet and other.target and ":/" not in other.target:
            break  # it may be an entry of its own
        end = number + 1
    return end


def _depth(line: str) -> int:
    return len(line) - len(line.lstrip())


@cached  # when one note changes, all other lines of an index stay the same
def _item_on(line: str) -> Item | None:
    """Return the item that starts on a line, as far as that line goes."""
    links = links_on(line)
    if line.lstrip().startswith("<!--") or _RULE.fullmatch(line):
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
    leads_on = link.has_fragment or any(":/" not in other.path for other in others)
    if tables.raw_cells(line):
        shape = Shape.ROW
    else:
        shape = Shape.PROSE if _LETTER.search(lead) or is_sentence or leads_on else Shape.LINE
    return Item(range(0), shape, lead, link, link.label, remark, dash, text, tail, link.path)


def _headed(outline: Outline, inside: range, members: str) -> Iterator[Item]:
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
            if pointers:  # with several, the heading is a group's
                break


def _headed_item(outline: Outline, heading: Section, line: int, link: Link, arrow: int) -> Item:
    """Return the item from a heading to its pointer, which starts at a column of this line."""
    title = outline.text(heading.start, heading.body)
    label = title.partition("\n")[0].lstrip("# ")
    lead, _, underline = title.partition(label or "\n")
    pointer = outline.lines[line]
    text = [*outline.lines[heading.body : line], *filter(None, [pointer[:arrow]])]
    tail = pointer[arrow:] if arrow else f"\n{pointer}"
    lines = range(heading.start, line + 1)
    parts = (lead, link, label, underline, "\n", "\n".join(text), tail)
    return Item(lines, Shape.HEADED, *parts, link.path)
