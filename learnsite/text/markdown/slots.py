"""The parts of a note whose HTML depends on the rest of the site: links, images and code.

In a parsed note's HTML, a numbered placeholder (a "slot") stands for each of them.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from html import escape
from typing import Literal

from learnsite.cache.codec import Tagged

SLOT = re.compile("\0(/?)(\\d+)\0")  # a link has an opening and a closing slot

# A mention, a value or a relation becomes a link only if its target resolves.
# A value or a relation is the whole text of a property.
Form = Literal["link", "image", "wikilink", "embed", "mention", "value", "relation"]
Attributes = tuple[tuple[str, str], ...]


class Reference(Tagged, frozen=True):
    """A link, image, embed or mention in a note, before its target is resolved."""

    form: Form
    target: str
    line: int  # from 0, within the text
    context: str  # the surrounding sentence, as plain text
    label: str = ""  # a mention with a label has one slot, which replaces this text
    attributes: Attributes = ()


class Code(Tagged, frozen=True):
    language: str
    text: str


class Formula(Tagged, frozen=True):
    latex: str
    is_display: bool  # shown on a line of its own, not inline


class Hashtag(Tagged, frozen=True):
    name: str


class Candidate(Tagged, frozen=True):
    """One image of a `srcset`. Its slot is filled with just the URL."""

    reference: Reference


Slot = Reference | Code | Formula | Hashtag | Candidate


def attribute_text(attributes: Sequence[tuple[str, str]]) -> str:
    return "".join(f' {name}="{escape(value)}"' for name, value in attributes)
