"""The source positions of a text's links, comments and HTML tags, recorded during parsing.

All positions are offsets in the whole text, and a range excludes its end.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Literal

from markdown_it import MarkdownIt, rules_block
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.token import Token

from learnsite.cache.codec import Tagged
from learnsite.text.markdown import link_offsets
from learnsite.text.markdown.offsets import Lines, Locate, Row
from learnsite.text.markdown.syntax import callouts, rawhtml

# Keys of the parser's `env`. If the caller sets TEXT, the plugin fills SPANS, sorted by start.
TEXT = "text"
SPANS = "spans"
BLOCKS = "blocks"  # the block tokens in source order, before footnotes are moved to the end
EXPANSION = "expansion"  # how many characters reference links copy from their definitions
_DEFINITIONS = "definitions"

# These patterns only skip over parts of a link or definition that the parser has already accepted.
_SPACE = re.compile(r"[ \t\n]*")
_DEFINITION_NAME = re.compile(r"\[(?:[^\]\\]|\\.)*\]:[ \t]*(?:[\r\n][\s>]*)?", re.DOTALL)


class InlineLink(Tagged, frozen=True):
    """`[label](target "title")`, or the same for an image."""

    form: Literal["link", "image"]
    target: str
    start: int
    label_start: int
    label_end: int
    target_end: int
    end: int


class Wikilink(Tagged, frozen=True):
    """`[[target|label]]`. Without a label, the label offsets point at the target."""

    form: Literal["wikilink", "embed"]
    target: str
    start: int
    label_start: int
    label_end: int
    end: int


class Definition(Tagged, frozen=True):
    """`[name]: target "title"`, which holds the target of reference-style links."""

    form: Literal["link", "image"]
    target: str
    start: int
    target_start: int
    target_end: int
    end: int


class Attribute(Tagged, frozen=True):
    """The `href="target"` of an `<a>`, or the `src="target"` of an `<img>`."""

    form: Literal["link", "image"]
    target: str
    start: int
    end: int


class Comment(Tagged, frozen=True):
    start: int
    end: int


class Tag(Tagged, frozen=True):
    """An opening or a closing tag of HTML."""

    start: int
    end: int


class Unused(Tagged, frozen=True):
    """A footnote or a link definition that nothing refers to."""

    start: int
    end: int


Span = InlineLink | Wikilink | Definition | Attribute | Comment | Tag | Unused


def plugin(md: MarkdownIt) -> None:
    md.use(link_offsets.plugin)
    md.block.ruler.at("reference", _definition_rule)
    # Right after `inline`, since a later rule drops the footnotes that nothing refers to.
    md.core.ruler.after("inline", "spans", _record_spans)


def _definition_rule(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """Run the stock rule for link definitions, and record each one's lines and start column."""
    start = state.bMarks[line] + state.tShift[line]
    if not state.src.startswith("[", start):
        return False
    if not rules_block.reference(state, line, end, silent):
        return False
    if not silent:
        column = start - (state.src.rfind("\n", 0, start) + 1)
        state.env.setdefault(_DEFINITIONS, []).append((line, column, state.line - 1))
    return True


def _record_spans(state: StateCore) -> None:
    if TEXT not in state.env:
        return
    state.env[BLOCKS] = state.tokens
    state.env[SPANS] = _SpanFinder(state).find() if may_hold_spans(state.src) else []


def may_hold_spans(text: str) -> bool:
    """Return whether the text may contain a link, tag or comment. This check needs no parsing."""
    return "[" in text or "<" in text


def _source_range(locate: Locate, start: int, end: int) -> tuple[int, int]:
    """Convert a range in a token's content to a range in the source text.

    The end is located through the last character, since the parser may have stripped what follows.
    """
    return locate(start), locate(end - 1) + 1


class _SpanFinder:
    """Collects the spans of one parsed text."""

    def __init__(self, state: StateCore) -> None:
        self.state = state
        self.source = Lines(state.env[TEXT])
        self.spans: list[Span] = []
        self.reference_links: set[tuple[str, str]] = set()  # (form, target) of each reference link

    def find(self) -> list[Span]:
        for index, token in enumerate(self.state.tokens):
            if token.type == "tr_open":
                self._row(index)
            elif token.type == "footnote_reference_open":
                self._footnote(token)
            elif token.content and may_hold_spans(token.content):
                self._block(token, self.state.tokens[index - 1])
        for first_line, column, last_line in self.state.env.get(_DEFINITIONS, ()):
            self._definition(self.source.starts[first_line] + column, self.source.end_of(last_line))
        return sorted(self.spans, key=lambda span: span.start)

    def _footnote(self, opening: Token) -> None:
        is_used = self.state.env["footnotes"]["refs"][f":{opening.meta['label']}"] >= 0
        if opening.map and not is_used:
            first_line, end_line = opening.map
            self.spans.append(
                Unused(self.source.starts[first_line], self.source.end_of(end_line - 1))
            )

    def _block(self, token: Token, opening: Token) -> None:
        if not token.map or opening.type in ("th_open", "td_open"):
            return
        first_line, end_line = token.map
        if token.type == "html_block":
            locate = self.source.in_block(token.content, first_line)
            for markup in rawhtml.markup_in(token.content):
                self._html(markup[0], markup.start(), locate)
        elif token.type == "inline":
            if opening.type == "paragraph_open":  # a task's first line may be stripped whole
                first_line = end_line - 1 - token.content.count("\n")
            if opening.markup.startswith("#"):
                locate = self.source.in_heading(token.content, first_line)
            elif opening.type == callouts.TITLE_OPEN:
                locate = self._in_title(token.content, opening.meta["typed"], first_line)
            else:
                locate = self.source.in_block(token.content, first_line)
            self._inline(token.content, token.children or (), locate)

    def _in_title(self, title: str, typed: str, line: int) -> Locate:
        """Return a Locate for a callout's title, of which only the end may be in the source."""
        in_source = self.source.in_heading(typed, line)
        return lambda offset: in_source(offset - (len(title) - len(typed)))

    def _row(self, index: int) -> None:
        tokens = self.state.tokens
        line, _ = tokens[index].map or (0, 0)
        if not may_hold_spans(self.source.lines[line]):
            return
        row = Row(self.source, line)
        while tokens[index].type != "tr_close":
            cell = tokens[index]
            if cell.type == "inline":
                self._inline(cell.content, cell.children or (), row.take(cell.content))
            index += 1
        # The parser drops cells beyond the header's columns, but they are still in the source.
        rest = row.rest()
        if may_hold_spans(rest):
            md = self.state.md
            env = {"references": self.state.env.get("references", {})}
            self._inline(rest, md.inline.parse(rest, md, env, []), row.take(rest))

    def _inline(self, content: str, tokens: Iterable[Token], locate: Locate) -> None:
        for token in tokens:
            if "span" not in token.meta:
                continue
            if token.type == "html_inline":
                self._html(token.content, token.meta["span"][0], locate)
            elif token.type in ("wikilink", "embed"):
                self._wikilink(token, locate)
            else:
                self._link(token, content, locate)
                if token.children:
                    self._image_label(token, locate)

    def _image_label(self, image: Token, locate: Locate) -> None:
        label_start, _ = image.meta["label_span"]
        self._inline(image.content, image.children or (), lambda at: locate(label_start + at))

    def _link(self, token: Token, content: str, locate: Locate) -> None:
        form, target = link_offsets.form_and_target(token)
        start, end = token.meta["span"]
        if content[end - 1] != ")":
            self.reference_links.add((form, target))
            repeated = len(target) + len(str(token.attrs.get("title", "")))
            self.state.env[EXPANSION] = self.state.env.get(EXPANSION, 0) + repeated
            return
        label_start, label_end = token.meta["label_span"]
        target_start = _skip(_SPACE, content, label_end + len("]("))
        destination = self.state.md.helpers.parseLinkDestination(content, target_start, end)
        link = InlineLink(
            form=form,
            target=target,
            start=locate(start),
            label_start=locate(label_start - 1) + 1,
            label_end=locate(label_end),
            target_end=locate(destination.pos - 1) + 1 if destination.ok else locate(end - 1),
            end=locate(end - 1) + 1,
        )
        self.spans.append(link)

    def _wikilink(self, token: Token, locate: Locate) -> None:
        start, end = _source_range(locate, *token.meta["span"])
        label_start, label_end = _source_range(locate, *token.meta["label_span"])
        link = Wikilink(
            form="embed" if token.type == "embed" else "wikilink",
            target=token.meta["target"],
            start=start,
            label_start=label_start,
            label_end=label_end,
            end=end,
        )
        self.spans.append(link)

    def _html(self, markup: str, start: int, locate: Locate) -> None:
        token = rawhtml.token_of(markup, self.state)
        if token.type == "comment":
            self.spans.append(Comment(*_source_range(locate, start, start + len(markup))))
            return
        self.spans.append(Tag(*_source_range(locate, start, start + len(markup))))
        form: Literal["link", "image"] = "image" if token.tag == "img" else "link"
        name = "href" if token.type == "component" else rawhtml.TARGET_ATTRIBUTES.get(token.tag)
        if name in token.attrs:
            for first, end in rawhtml.attribute_spans(markup, name):
                place = _source_range(locate, start + first, start + end)
                self.spans.append(Attribute(form, str(token.attrs[name]), *place))

    def _definition(self, start: int, end: int) -> None:
        md = self.state.md
        target_start = _skip(_DEFINITION_NAME, self.source.text, start)
        destination = md.helpers.parseLinkDestination(self.source.text, target_start, end)
        if not destination.ok:
            return
        target = md.normalizeLink(destination.str)
        is_image = ("image", target) in self.reference_links
        is_link = ("link", target) in self.reference_links
        if not (is_image or is_link):
            self.spans.append(Unused(start, end))
            return
        definition = Definition(
            form="link" if is_link else "image",
            target=target,
            start=start,
            target_start=target_start,
            target_end=destination.pos,
            end=end,
        )
        self.spans.append(definition)


def _skip(pattern: re.Pattern[str], text: str, position: int) -> int:
    match = pattern.match(text, position)
    return match.end() if match else position
