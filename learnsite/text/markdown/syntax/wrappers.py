"""Parser rules for tags that wrap Markdown: a prompt's `<objective>`, or MDX's `<Tab>`.

A wrapper's opening tag starts a line, and its closing tag ends one. The Markdown in between is
parsed as if the tags were not there, however it is indented. So its blocks stay at their level: a
heading in it starts a section, and a private mark in it takes only its passage.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import defaultdict
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline

from learnsite.text.markdown.syntax import components, containers, rawhtml

_WRAPPERS = "wrappers"  # a key of the parser's `env`
_NAMES = "wrapper_names"  # likewise
_ONLY_TAGS = re.compile(rf"(?:{rawhtml.ANY_TAG.pattern}|<!--.*?-->|\s)++")


class _Wrapper(NamedTuple):
    """The lines of a wrapper's parts. A tag that shares a line with text is in the content."""

    tag: str  # the opening one
    content: range
    end: int


def plugin(md: MarkdownIt) -> None:
    md.block.ruler.before("html_block", "wrapper", _wrapper, {"alt": containers.INTERRUPTS})
    md.inline.ruler.before("html_inline", "wrapper_tag", _wrapper_tag)


def _wrapper(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    start = containers.text_start(state, line)
    tag = rawhtml.ANY_TAG.match(state.src, start)
    if not tag or not containers.may_open(state, line):
        return False
    is_mdx = components.is_mdx(state.md)
    if not is_mdx and rawhtml.name_of(tag[0]) in rawhtml.TAGS:
        return False
    if _WRAPPERS not in state.env:
        state.env[_WRAPPERS] = _find_wrappers(state)
    wrapper = state.env[_WRAPPERS].get(start)
    if not wrapper or wrapper.end > end or not containers.stays_inside(state, line, wrapper.end):
        return False
    # A sentence may be wrapped so that `<b>these words</b>` are a line of their own.
    is_inline_html = rawhtml.name_of(tag[0]) in rawhtml.TAGS and wrapper.content.start == line
    if silent:
        return not is_inline_html
    del state.env[_WRAPPERS][start]  # its content may start on this same line
    state.env.setdefault(_NAMES, set()).add(rawhtml.name_of(tag[0]))
    before, after = components.frame(wrapper.tag, line) if is_mdx else ([], [])
    _push_tags(state, line, wrapper.content.start)
    state.tokens += before
    first = len(state.tokens)
    containers.parse_content(state, wrapper.content.start, wrapper.content.stop)
    if is_mdx and is_inline_html and state.tokens[-1].type == "paragraph_close":
        # As in `<summary>More</summary>`, which must not stand in a paragraph.
        is_block = rawhtml.name_of(tag[0]) in rawhtml.BLOCK_TAGS
        state.tokens[first].hidden = state.tokens[-1].hidden = is_block
    state.tokens += after
    _push_tags(state, wrapper.content.stop, wrapper.end)
    state.line = wrapper.end
    return True


def _push_tags(state: StateBlock, start: int, end: int) -> None:
    """Add a token for lines that hold only tags. To the gate, it is HTML like any other."""
    if start < end:
        token = state.push("html_block", "", 0)
        token.map = [start, end]
        token.content = state.getLines(start, end, state.blkIndent, True)
        token.meta[rawhtml.IS_WRAPPER] = True


def _find_wrappers(state: StateBlock) -> dict[int, _Wrapper]:
    """Return the text's wrappers, by the offset of the opening tag."""
    source = containers.outside_code(state)
    found = {}
    opened: dict[str, list[re.Match[str]]] = defaultdict(list)
    for tag in rawhtml.ANY_TAG.finditer(source):
        same_name = opened[rawhtml.name_of(tag[0])]
        if tag[0].endswith("/>"):
            opening = tag if components.is_mdx(state.md) else None
        elif tag[0].startswith("</"):
            opening = same_name.pop() if same_name else None
        else:
            same_name.append(tag)
            continue
        if opening and (wrapper := _wrapper_between(state, opening, tag)):
            found[opening.start()] = wrapper
    return found


def _wrapper_between(
    state: StateBlock, opening: re.Match[str], closing: re.Match[str]
) -> _Wrapper | None:
    """Return the wrapper that two tags make, unless text precedes it or follows it on its line."""
    source = state.src
    first, opening_last, closing_first, last = (
        bisect_left(state.eMarks, offset) for offset in (*opening.span(), *closing.span())
    )
    if opening.start() != containers.text_start(state, first):
        return None
    if not _is_only_tags(source, closing.end(), state.eMarks[last]):
        return None
    start = first
    if _is_only_tags(source, opening.end(), state.eMarks[opening_last]):
        start = opening_last + 1
    stop = last + 1
    if _is_only_tags(source, state.bMarks[closing_first], closing.start()):
        stop = closing_first
    tag = source[opening.start() : opening.end()]
    return _Wrapper(tag, range(start, max(start, stop)), last + 1)


def _is_only_tags(source: str, start: int, end: int) -> bool:
    return start >= end or bool(_ONLY_TAGS.fullmatch(source, start, end))


def _wrapper_tag(state: StateInline, silent: bool) -> bool:
    """Parse a wrapper's tag that starts or ends a paragraph, or any tag of MDX."""
    start = state.pos
    tag = rawhtml.ANY_TAG.match(state.src, start, state.posMax)
    if not tag:
        return False
    is_at_an_end = start == 0 or tag.end() == len(state.src)
    is_wrapper = is_at_an_end and rawhtml.name_of(tag[0]) in state.env.get(_NAMES, ())
    if not (is_wrapper or components.is_mdx(state.md)):
        return False
    if not silent:
        token = state.push("html_inline", "", 0)
        token.content = tag[0]
        token.meta = {"span": tag.span(), rawhtml.IS_WRAPPER: is_wrapper}
    state.pos = tag.end()
    return True
