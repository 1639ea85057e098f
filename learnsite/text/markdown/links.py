"""Where the links stand in a piece of inline Markdown, as the parser finds them."""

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
    """Return the links and images of a line or a paragraph, in order. One in code is none."""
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
    """Return what a `link_open` or an `image` token is, and where it leads."""
    if token.type == "image":
        return "image", str(token.attrs["src"])
    return "link", str(token.attrs["href"])


def plugin(md: MarkdownIt) -> None:
    """Make the tokens of links, images and inline HTML say where they stand.

    Each gets a `span` in its `meta`, and a link or an image also a `label_span`. Both are offsets
    in the text that was parsed, which for a token inside an image is that image's label.
    """
    md.inline.ruler.at("link", _recording(rules_inline.link, "["))
    md.inline.ruler.at("image", _recording(rules_inline.image, "!["))
    md.inline.ruler.at("html_inline", _recording(rules_inline.html_inline, "<"))


def _recording(rule: Rule, opening: str) -> Rule:
    """Return one of the parser's rules, made to note where it matches."""
    first_character = opening[0]
    has_label = opening.endswith("[")

    def record(state: StateInline, silent: bool) -> bool:
        start = state.pos
        if state.src[start] != first_character:  # the usual case, which saves a call
            return False
        known = len(state.tokens)
        if not rule(state, silent):
            return False
        if silent:
            return True
        if state.tokens[known].type == "text":  # the text before it becomes a token first
            known += 1
        meta = state.tokens[known].meta
        meta["span"] = (start, state.pos)
        if has_label:
            label_start = start + len(opening)
            label_end = state.md.helpers.parseLinkLabel(state, label_start - 1)
            meta["label_span"] = (label_start, label_end)
        return True

    return record


_PARSER = MarkdownIt("commonmark").use(plugin)
