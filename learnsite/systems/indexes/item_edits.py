"""Updating one item of an index when its source is edited, renamed or removed."""

from __future__ import annotations

import re
from collections.abc import Sequence
from textwrap import dedent

from learnsite.systems.indexes import tracing
from learnsite.systems.indexes.form import Wording
from learnsite.systems.indexes.items import DASH, Item, Shape
from learnsite.text.editing import wrapping
from learnsite.text.strings import first_sentence, lower_words

_REMARK = re.compile(r" \*\*[^*]+\*\*$|<!--")  # in bold at the end, or in a comment
_ONLY_A_LIST_BELOW = re.compile(r" *\n\s*[-*+] ")


def reworded(item: Item, wording: Wording, earlier: Sequence[Wording], *, force: bool) -> Item:
    """Return the item with `wording` in place of whichever `earlier` wording it contains.

    If its text contains none of them, the text is left alone. With `force`, the new summary is put
    in front of it instead.
    """
    # A label is too short for partial matches, so all of its words must match.
    labels = [one.label for one in earlier if lower_words(one.label) == lower_words(item.label)]
    label = tracing.replace_wording(item.label, wording.label, labels)
    is_headed = item.shape is Shape.HEADED
    separator = ("\n" if is_headed else " ") if force else None
    summary = wording.summary.replace("|", r"\|") if item.shape is Shape.ROW else wording.summary
    text = tracing.replace_wording(item.text, summary, [one.summary for one in earlier], separator)
    if text == item.text:
        return item._replace(label=label)
    dash = item.dash if item.dash.strip() or item.shape is not Shape.LINE else DASH
    text = text.lstrip(" ").removeprefix("\n") if is_headed else text.lstrip(" ")
    return item._replace(label=label, dash=dash, text=text)


def with_target(item: Item, target: str) -> Item:
    """Return the item with its link pointing to `target`."""
    if item.link is None:
        return item
    link = item.link.with_target(target)
    return item._replace(link=link, tail=item.tail.replace(item.link.typed, link.typed))


def label_derived_from_name(item: Item, name: str) -> list[Wording]:
    """Return `[Wording(item.label)]` if every word of the label is in `name`, or else [].

    Such a label is treated as generated from the source's name, not as hand-written.
    """
    return [Wording(item.label)] if set(lower_words(item.label)) <= set(lower_words(name)) else []


def handwritten_lines(item: Item, name: str, earlier: Sequence[Wording]) -> list[str]:
    """Return the lines to keep of an item whose source is gone: the hand-written parts."""
    if item.shape is Shape.PROSE:
        if not any(tracing.contains_wording(item.text, one.summary) for one in earlier):
            return item.to_lines()
    elif not earlier:  # with no history, assume the label and first sentence were copied
        earlier = [Wording(item.label, _opening_sentence(item.text))]
    handwritten = reworded(
        item, Wording(""), [*earlier, *label_derived_from_name(item, name)], force=False
    )
    if item.shape is Shape.HEADED:
        return _handwritten_under_heading(handwritten, item.label)
    words = (
        f"{handwritten.lead[len(handwritten.bullet) :]} {handwritten.label} {handwritten.remark}"
    )
    if item.shape is Shape.ROW:
        return (
            handwritten._replace(link=None).to_lines()
            if lower_words(f"{words} {handwritten.text}")
            else []
        )
    if lower_words(words):
        return handwritten._replace(link=None).to_lines()
    if _ONLY_A_LIST_BELOW.match(handwritten.text):
        return dedent(handwritten.text).strip("\n").split("\n")
    text = handwritten.text.lstrip().lstrip("—–:, ")
    is_a_comment = text.startswith("<!--") and text.endswith("-->")
    return (text if is_a_comment else handwritten.bullet + text).split("\n") if text else []


def _handwritten_under_heading(handwritten: Item, heading: str) -> list[str]:
    """Return the lines to keep of a headed item, under its original heading.

    The pointer is dropped, unless someone reworded it. Then it stays as plain text.
    """
    assert handwritten.link
    pointer = handwritten.tail.replace(handwritten.link.typed, handwritten.link.label)
    text = handwritten.text if lower_words(pointer) == ["details"] else handwritten.text + pointer
    if not (text.strip() or lower_words(handwritten.label)):
        return []
    return handwritten._replace(label=heading, text=text.strip("\n"), tail="").to_lines()


def _opening_sentence(text: str) -> str:
    """Return the first sentence of an item's text, up to any remark."""
    lines = text.split("\n")
    first = next(iter(wrapping.statements(lines, range(len(lines)))), range(0))
    return _REMARK.split(first_sentence(" ".join(lines[first.start : first.stop])))[0]
