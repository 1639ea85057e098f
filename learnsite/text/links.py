"""Where the links stand in a piece of inline Markdown, as the parser finds them."""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal, NamedTuple

from markdown_it import MarkdownIt, rules_inline
from markdown_it.rules_inline import StateInline

from learnsite.cache import cached

Rule = Callable[[StateInline, bool], bool]


class LinkSpan(NamedTuple):
    form: Literal["link", "image"]
    start: int
    end: int
    label: str  # as typed
    target: str  # as the parser reads it, so percent-encoded


@cached
def links_in(text: str) -> list[LinkSpan]:
    """Return the links and images of a line or a paragraph, in order. One in code is none."""
    found: list[LinkSpan] = []
    if "](" in text:
        _PARSER.inline.parse(text, _PARSER, {"links": found, "text": text}, [])
    return sorted(found, key=lambda link: link.start)


def _recording(rule: Rule, form: Literal["link", "image"]) -> Rule:
    """Return one of the parser's rules, made to note where it matches. Tokens do not say."""

    def record(state: StateInline, silent: bool) -> bool:
        start, known = state.pos, len(state.tokens)
        if not rule(state, silent):
            return False
        if not silent and state.src is state.env["text"]:  # an image's label is parsed apart
            token = next(token for token in state.tokens[known:] if token.type != "text")
            opening = start + 1 if form == "image" else start
            closing = state.md.helpers.parseLinkLabel(state, opening)
            target = str(token.attrs["src" if form == "image" else "href"])
            label = state.src[opening + 1 : closing]
            state.env["links"].append(LinkSpan(form, start, state.pos, label, target))
        return True

    return record


_PARSER = MarkdownIt("commonmark")
_PARSER.inline.ruler.at("link", _recording(rules_inline.link, "link"))
_PARSER.inline.ruler.at("image", _recording(rules_inline.image, "image"))
