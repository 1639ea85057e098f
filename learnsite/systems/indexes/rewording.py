"""Changing one item of an index, as its source is edited, renamed or removed."""

from __future__ import annotations

import re
from collections.abc import Sequence
from textwrap import dedent

from learnsite.systems.indexes import tracing
from learnsite.systems.indexes.form import Wording
from learnsite.systems.indexes.items import DASH, Item, Shape
from learnsite.text.editing import wrapping
from learnsite.text.words import first_sentence, lower_words

_REMARK = re.compile(r" \*\*[^*]+\*\*$|<!--")  # in bold at the end, or in a comment
_ONLY_A_LIST_BELOW = re.compile(r" *\n\s*[-*+] ")


def reworded(item: Item, wording: Wording, earlier: Sequence[Wording], *, insists: bool) -> Item:
    """Return an item with this wording in place of an earlier one.

    If its text has none of them, the summary is put before that; but only if the caller `insists`.
    """
    # A label is too short to be traced in parts.
    labels = [one.label for one in earlier if lower_words(one.label) == lower_words(item.label)]
    label = tracing.retold(item.label, wording.label, labels)
    is_headed = item.shape is Shape.HEADED
    joint = ("\n" if is_headed else " ") if insists else None
    summary = wording.summary.replace("|", r"\|") if item.shape is Shape.ROW else wording.summary
    text = tracing.retold(item.text, summary, [one.summary for one in earlier], joint)
    if text == item.text:
        return item._replace(label=label)
    dash = item.dash if item.dash.strip() or item.shape is not Shape.LINE else DASH
    text = text.lstrip(" ").removeprefix("\n") if is_headed else text.lstrip(" ")
    return item._replace(label=label, dash=dash, text=text)


def with_target(item: Item, target: str) -> Item:
    """Return an item whose link leads somewhere else."""
    if item.link is None:
        return item
    link = item.link.with_target(target)
    return item._replace(link=link, tail=item.tail.replace(item.link.typed, link.typed))


def by_its_name(item: Item, name: str) -> list[Wording]:
    """Return an item's label as a wording, if its words are all in its source's name."""
    return [Wording(item.label)] if set(lower_words(item.label)) <= set(lower_words(name)) else []


def remains(item: Item, name: str, earlier: Sequence[Wording]) -> list[str]:
    """Return the lines of what a person wrote in an item whose source is gone."""
    if item.shape is Shape.PROSE:
        if not any(tracing.holds(item.text, one.summary) for one in earlier):
            return item.typed()
    elif not earlier:  # nobody knows what the source said, so only the places of its words tell
        earlier = [Wording(item.label, _opening_of(item.text))]
    own = reworded(item, Wording(""), [*earlier, *by_its_name(item, name)], insists=False)
    if item.shape is Shape.HEADED:
        return _under_its_heading(own, item.label)
    words = f"{own.lead[len(own.bullet) :]} {own.label} {own.remark}"
    if item.shape is Shape.ROW:
        return own._replace(link=None).typed() if lower_words(f"{words} {own.text}") else []
    if lower_words(words):
        return own._replace(link=None).typed()
    if _ONLY_A_LIST_BELOW.match(own.text):
        return dedent(own.text).strip("\n").split("\n")
    text = own.text.lstrip().lstrip("—–:, ")
    is_a_comment = text.startswith("<!--") and text.endswith("-->")
    return (text if is_a_comment else own.bullet + text).split("\n") if text else []


def _under_its_heading(own: Item, heading: str) -> list[str]:
    """Return what is left of a headed item, with its heading. Its pointer goes, unless reworded."""
    assert own.link
    pointer = own.tail.replace(own.link.typed, own.link.label)
    text = own.text if lower_words(pointer) == ["details"] else own.text + pointer
    if not (text.strip() or lower_words(own.label)):
        return []
    return own._replace(label=heading, text=text.strip("\n"), tail="").typed()


def _opening_of(text: str) -> str:
    """Return the first sentence of an item's text, up to any remark."""
    lines = text.split("\n")
    first = next(iter(wrapping.statements(lines, range(len(lines)))), range(0))
    return _REMARK.split(first_sentence(" ".join(lines[first.start : first.stop])))[0]
