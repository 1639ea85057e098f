"""The parts of a note whose HTML depends on the rest of the site: links, images and code.

In a parsed note's HTML, a numbered placeholder (a "slot") stands for each of them.
"""

from __future__ import annotations

import re
from typing import Literal, NamedTuple

from learnsite.cache import cached
from learnsite.text.strings import sentence_at

SLOT = re.compile("\0(/?)(\\d+)\0")  # a link has an opening and a closing slot

# A mention, a value or a relation becomes a link only if its target resolves.
# A value or a relation is the whole text of a property.
Form = Literal["link", "image", "wikilink", "embed", "mention", "value", "relation"]
Attributes = tuple[tuple[str, str], ...]


class Reference(NamedTuple):
    """A link, image, embed or mention in a note, before its target is resolved."""

    form: Form
    target: str
    line: int  # from 0, within the text
    around: str  # the surrounding sentence as plain text; the whole block if `offset` is set
    label: str = ""  # a mention with a label has one slot, which replaces this text
    attributes: Attributes = ()
    offset: int | None = None  # the reference's position in `around`

    @property
    def context(self) -> str:
        """The surrounding sentence. It is computed lazily for mentions, as most never resolve."""
        return self.around if self.offset is None else _sentence_at(self.around, self.offset)


@cached
def _sentence_at(text: str, offset: int) -> str:
    return sentence_at(text, offset)


class Code(NamedTuple):
    language: str
    text: str


class Formula(NamedTuple):
    latex: str
    is_display: bool  # shown on a line of its own, not inline


class Hashtag(NamedTuple):
    name: str


class Candidate(NamedTuple):
    """One image of a `srcset`. Its slot is filled with just the URL."""

    reference: Reference


Slot = Reference | Code | Formula | Hashtag | Candidate
