"""Marks the words of each failed claim in a note's HTML, with a button for its evidence."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from html import escape, unescape
from itertools import groupby

from markupsafe import Markup

from learnsite.model.claims import FailedClaim, Quote
from learnsite.model.entry import Entry
from learnsite.text.strings import Replacement, spliced

# The signs that a quote and the page have in common. A quote parts the cells of a row with `|`.
_UNSEEN = re.compile(r"[\s|…]")
_SIGN = re.compile(r'(?s)<pre class="mermaid">.*?</pre>|<[^>]*>|(?P<sign>&#?\w+;|[^\s|…])')
_CLOSING_TAGS = re.compile(r"(</(code|mark|span|strong|em)>)*")
_NEAR = 12  # signs of context, where the page shows more of a sentence than its quote has


def anchor(entry: Entry, number: int) -> str:
    """Return the id of the button at an entry's failed claim. Its evidence adds `-why`."""
    return "-".join(filter(None, ("ls-claim", entry.anchor, str(number))))


def marked(html: Markup, entry: Entry, claims: Sequence[FailedClaim]) -> Markup:
    if not claims:
        return html
    text = str(html)
    signs = [found for found in _SIGN.finditer(text) if found["sign"]]
    visible = "".join(unescape(found[0])[0] for found in signs)
    taken: set[int] = set()
    insertions: list[Replacement] = []
    for number, claim in enumerate(claims, start=1):
        place = next((one for one in _places(claim.quote, visible) if taken.isdisjoint(one)), None)
        if place:
            taken.update(place)
            own = signs[place.start : place.stop]
            insertions += _marks(text, own)
            at = _after_link(text, own[-1].end())
            insertions.append(Replacement(at, at, _button(anchor(entry, number), claim)))
    return Markup(spliced(text, sorted(insertions, key=lambda one: one.start)))


def _places(quote: Quote, visible: str) -> Iterator[range]:
    """Yield where a claim's words stand among the visible signs, the surest place first."""
    before, words, after = (_UNSEEN.sub("", part) for part in quote)
    for lead, tail in ((before, after), (before[-_NEAR:], ""), ("", after[:_NEAR]), ("", "")):
        for found in re.finditer(re.escape(lead + words + tail), visible):
            start = found.start() + len(lead)
            yield range(start, start + len(words))


def _marks(html: str, signs: Sequence[re.Match[str]]) -> Iterator[Replacement]:
    """Yield the tags around each run of signs that no other tag interrupts."""
    first = signs[0].start()
    for _, run in groupby(signs, key=lambda sign: html.count("<", first, sign.start())):
        some = list(run)
        start, end = some[0].start(), some[-1].end()
        yield Replacement(start, start, '<mark class="ls-stale">')
        yield Replacement(end, end, "</mark>")


def _after_link(html: str, offset: int) -> int:
    """Return the first place from an offset on where a button may stand."""
    if html.rfind("<a ", 0, offset) > html.rfind("</a>", 0, offset):
        offset = html.index("</a>", offset) + len("</a>")
    closing = _CLOSING_TAGS.match(html, offset)
    return closing.end() if closing else offset


def _button(name: str, claim: FailedClaim) -> str:
    # It has no text of its own, so that copied code stays as it was written.
    label = escape(f"Why {claim.target} does not hold")
    attributes = f'id="{escape(name)}" popovertarget="{escape(name)}-why" aria-label="{label}"'
    return f'<button type="button" class="ls-why" {attributes}></button>'
