"""Finding the offsets of links and images in inline Markdown, using the parser's own rules."""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal, NamedTuple

from markdown_it import MarkdownIt, rules_inline
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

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
    """Return the links and images of a line or a paragraph in order, excluding any in code."""
    if "](" not in text:
        return []
    found = []
    for token in _PARSER.inline.parse(text, _PARSER, {}, []):
        if "label_span" in token.meta:
            start, end = token.meta["span"]
            label_start, label_end = token.meta["label_span"]
            form, target = form_and_target(token)
            found.append(LinkSpan(form, start, end, text[label_start:label_end], target))
    return found


def form_and_target(token: Token) -> tuple[Literal["link", "image"], str]:
    """Return "link" or "image", and the target, for a `link_open` or an `image` token."""
    if token.type == "image":
        return "image", str(token.attrs["src"])
    return "link", str(token.attrs["href"])


def plugin(md: MarkdownIt) -> None:
    """Record the source offsets of links, images and inline HTML on their tokens.

    Each token gets a `span` in its `meta`, and a link or an image also gets a `label_span`. Both
    are offsets in the text that was parsed. For a token inside an image, that text is the image's
    label.
    """
    md.inline.ruler.at("link", _recording(rules_inline.link, "["))
    md.inline.ruler.at("image", _recording(rules_inline.image, "!["))
    md.inline.ruler.at("html_inline", _recording(rules_inline.html_inline, "<"))


def _recording(rule: Rule, opening: str) -> Rule:
    """Wrap an inline parser rule so that it records the offsets of each match."""
    first_character = opening[0]
    has_label = opening.endswith("[")

    def record(state: StateInline, silent: bool) -> bool:
        start = state.pos
        if state.src[start] != first_character:  # the usual case, which saves a call
            return False
        token_index = len(state.tokens)
        if not rule(state, silent):
            return False
        if silent:
            return True
        if state.tokens[token_index].type == "text":  # the rule first flushed the preceding text
            token_index += 1
        meta = state.tokens[token_index].meta
        meta["span"] = (start, state.pos)
        if has_label:
            label_start = start + len(opening)
            label_end = state.md.helpers.parseLinkLabel(state, label_start - 1)
            meta["label_span"] = (label_start, label_end)
        return True

    return record


_PARSER = MarkdownIt("commonmark").use(plugin)
