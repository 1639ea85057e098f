"""Building a Document from the parser's tokens."""

from __future__ import annotations

import re
from collections import Counter
from html import escape
from itertools import pairwise, takewhile
from typing import TYPE_CHECKING, Any

from markdown_it.token import Token

from learnsite.model.entry import Heading
from learnsite.text import intent
from learnsite.text.frontmatter import headers
from learnsite.text.markdown import mentions, spans, text_blocks
from learnsite.text.markdown.dialects import FormerText
from learnsite.text.markdown.parser import markdown, plain, plain_text, shown
from learnsite.text.markdown.slots import (
    Attributes,
    Candidate,
    Code,
    Formula,
    Hashtag,
    Reference,
    Slot,
    attribute_text,
)
from learnsite.text.markdown.summary import first_prose, summary_of
from learnsite.text.markdown.syntax import formulas, rawhtml
from learnsite.text.markdown.syntax.emojis import with_emoji
from learnsite.text.paths import is_markdown
from learnsite.text.strings import heading_slug, sentence_at

if TYPE_CHECKING:
    from learnsite.text.markdown.document import Document

_LANGUAGE = re.compile(r"[\w#+.-]+")
_DEEPEST_HEADING = 6
_ANCHOR_TOKEN_TYPES = ("text", "code_inline", "wikilink", "formula", "hashtag")
_SIZE_IN_ALT = re.compile(r"(?P<alt>.*?) ?\|(?P<width>\d{1,5})(?:x(?P<height>\d{1,5}))?")
# `{#id}` at the end of a heading, also as `{: #id .class }` and with a backslash before it.
_OWN_ID = re.compile(r"\{:? *(?:\.[\w-]+ +)*#(?P<id>[\w:.-]+)(?: [^{}]*)?\} *$")
_LINKING_TOKENS = ("link_open", "wikilink", "embed", "tag")

Lines = tuple[int, int]  # a range of line numbers, excluding its end


def _raw_html_token(html: str) -> Token:
    return Token("html_inline", "", 0, content=html)


def _harmless_attributes(token: Token, *, without: str = "") -> Attributes:
    return tuple(
        (name, str(value))
        for name, value in token.attrs.items()
        if name in rawhtml.ATTRIBUTES and name != without
    )


def _label(children: list[Token], opening: int) -> str:
    """Return the plain text of the link whose `link_open` token is at index `opening`."""
    following = (children[index] for index in range(opening + 1, len(children)))
    return "".join(map(shown, takewhile(lambda child: child.type != "link_close", following)))


def _sole_type(children: list[Token]) -> str:
    """Return the type of the only visible token, or "" unless there is exactly one.

    An image whose source is a Markdown file counts as an `embed`.
    """
    visible = [
        child
        for child in children
        if child.type != "comment" and (child.type != "text" or child.content)
    ]
    if len(visible) != 1:
        return ""
    source = str(visible[0].attrs["src"]).partition("#")[0] if visible[0].type == "image" else ""
    return "embed" if is_markdown(source) and ":" not in source else visible[0].type


def _is_foreign_path(mention: str, text: str, start: int) -> bool:
    return mentions.may_be_path(mention) and intent.names_no_file_here(mention, text, start)


def _take_own_id(heading: list[Token]) -> str:
    """Remove the `{#id}` from the end of a heading's tokens and return the id, or else ""."""
    last = next((child for child in reversed(heading) if child.type != "comment"), None)
    own_id = _OWN_ID.search(last.content) if last and last.type == "text" else None
    if not (last and own_id):
        return ""
    last.content = last.content[: own_id.start()].rstrip()
    return own_id["id"]


class Builder:
    """Fills an empty Document by walking the parser's tokens once."""

    def __init__(self, text: str, document: Document) -> None:
        self.env: dict[str, Any] = {spans.TEXT: text}
        self.markdown = markdown(type(text))
        self.tokens = self.markdown.parse(text, self.env)
        self.line_count = text.count("\n") + 1
        self.document = document
        self.slugs: Counter[str] = Counter()
        self.open_links: list[str] = []  # the closing slot of each link that is still open
        self.block: Lines = (0, 0)  # the current top-level block
        self.previous_block: Lines = (0, 0)

    def build(self) -> Document:
        self.document.spans = self.env[spans.SPANS]
        self.document.first_prose = first_prose(self.tokens)
        if isinstance(self.env[spans.TEXT], FormerText):
            self.document.summary = self.document.first_prose
        else:
            self.document.summary = summary_of(self.tokens)
            self._take_own_ids()
        self.document.header = headers.of_document(self.tokens)
        for index, token in enumerate(self.tokens):
            if token.map and token.level == 0 and token.type != "inline":
                self.previous_block = self.block
                self.block = (token.map[0], token.map[1])
            if token.type == "heading_open":
                self._heading(token, self.tokens[index + 1])
            elif token.type in ("fence", "code_block"):
                self.tokens[index] = self._code(token)
            elif token.type in ("inline", "html_block"):
                self._inline(token, index)
        self._close_sections()
        html = self.markdown.renderer.render(self.tokens, self.markdown.options, self.env)
        self.document.html = html.replace(
            '-checkbox" disabled', '-checkbox" aria-label="Task" disabled'
        )
        return self.document

    def _take_own_ids(self) -> None:
        """Reserve the ids that headings give themselves, which win over those made from titles."""
        for opening, inline in pairwise(self.tokens):
            if opening.type == "heading_open" and (own_id := _take_own_id(inline.children or [])):
                opening.meta["id"] = self._unique_anchor(own_id)

    def _code(self, token: Token) -> Token:
        language = _LANGUAGE.match(token.info.strip())
        code = Code(language[0].lower() if language else "", token.content)
        if code.language == formulas.LANGUAGE:
            return _raw_html_token(self._slot(Formula(code.text, True)) + "\n")
        first_line = token.map[0] if token.map else self.block[0]
        self.document.code_lines.append(first_line + (token.type == "fence"))
        return _raw_html_token(self._slot(code) + "\n")

    def _heading(self, token: Token, inline: Token) -> None:
        children = inline.children or []
        # GitHub drops an unknown tag before it makes the anchor, and links are written for GitHub.
        words = (child.content for child in children if child.type in _ANCHOR_TOKEN_TYPES)
        anchor = token.meta.get("id") or self._unique_anchor(heading_slug("".join(words)))
        level = int(token.tag.removeprefix("h"))
        line = token.map[0] if token.map else 0
        self.document.headings.append(Heading(level, plain_text(children), anchor, line))
        if anchor:
            token.attrs["id"] = anchor
            link = f'<a class="headerlink" href="#{anchor}" aria-label="Link to this heading"></a>'
            children.append(_raw_html_token(link))

    def _unique_anchor(self, base: str) -> str:
        anchor = base
        while anchor in self.slugs:
            self.slugs[base] += 1
            anchor = f"{base}-{self.slugs[base]}"
        self.slugs[anchor] = 0
        return anchor

    def _close_sections(self) -> None:
        # For each level, the line of the next heading at that level or above.
        next_start = dict.fromkeys(range(1, _DEEPEST_HEADING + 1), self.line_count)
        for heading in reversed(self.document.headings):
            self.document.anchors[heading.anchor] = (heading.line, next_start[heading.level])
            for level in range(heading.level, _DEEPEST_HEADING + 1):
                next_start[level] = heading.line

    def _inline(self, token: Token, index: int) -> None:
        children = token.children or []
        opening = self.tokens[index - 1]
        lines = (token.map[0], token.map[1]) if token.map else self.block
        sole_type = _sole_type(children)
        if sole_type in ("embed", "block_anchor") and opening.type == "paragraph_open":
            opening.hidden = True
            self.tokens[index + 1].hidden = True
        if sole_type == "block_anchor":  # on a line of its own, it names the block above
            lines = self.previous_block if token.level == 1 else self.block
        first_line = token.map[0] if token.map else lines[0]
        is_line_of_tags = token.type == "html_block" and any(
            child.type == "wrapper_tag" for child in children
        )
        self._replace_children(children, first_line, lines, opening)
        if is_line_of_tags:
            token.children = [_raw_html_token("<p>"), *children, _raw_html_token("</p>\n")]
        token.type = "inline"

    def _replace_children(
        self, children: list[Token], line: int, lines: Lines, opening: Token
    ) -> None:
        """Replace the inline tokens that need custom HTML, and collect the block's plain text."""
        pieces = [shown(child) for child in children]
        block = text_blocks.of(opening, line, children, pieces)
        self.document.blocks.append(block)
        text = block.text
        offset = 0
        for position, child in enumerate(children):
            if child.type == "text":
                child.content = with_emoji(child.content)
            if child.type not in ("text", "code_inline"):
                if child.type == "link_open":
                    child.meta["words"] = _label(children, position)
                context = sentence_at(text, offset) if child.type in _LINKING_TOKENS else ""
                html = self._markup(child, line, lines, context)
            elif opening.type == "heading_open" or self.open_links:
                html = None
            else:
                html = self._mentions(child, line, text, offset)
            if html is not None:
                children[position] = _raw_html_token(html)
            offset += len(pieces[position])
            line += text_blocks.lines_in(child)

    def _mentions(self, token: Token, line: int, text: str, offset: int) -> str | None:
        """Return the token's HTML with a slot for each mention, or None if it has no mentions."""
        if token.type == "code_inline":
            name = mentions.in_code(token.content)
            if not name or _is_foreign_path(name, text, offset):
                return None
            reference = Reference("mention", name, line, sentence_at(text, offset))
            return self._wrap_in_link(reference, f"<code>{escape(token.content)}</code>")
        parts = []
        done = 0
        for found in mentions.IN_PROSE.finditer(token.content):
            word = found[0]
            if _is_foreign_path(word, text, offset + found.start()):
                continue
            context = sentence_at(text, offset + found.start())
            mention = Reference("mention", word, line, context, word)
            parts.append(escape(token.content[done : found.start()]))
            parts.append(self._slot(mention))
            done = found.end()
        return "".join([*parts, escape(token.content[done:])]) if parts else None

    def _markup(self, token: Token, line: int, lines: Lines, context: str) -> str | None:
        """Return custom HTML for a token, or None if the default renderer handles it correctly."""
        match token.type:
            case "link_open":
                return self._link(token, line, context)
            case "link_close":
                return self._close_link()
            case "image":
                return self._image(token, line, context, alt=plain(token.content))
            case "wikilink":
                link = Reference("wikilink", token.meta["target"], line, context, token.content)
                return self._wrap_in_link(link, escape(token.content, quote=False))
            case "embed":
                embed = Reference("embed", token.meta["target"], line, context, token.meta["label"])
                return self._slot(embed)
            case "block_anchor":
                return self._anchor(token.meta["anchor"], lines)
            case "formula":
                return self._slot(Formula(token.meta["latex"], token.meta["is_display"]))
            case "hashtag":
                return self._slot(Hashtag(token.content.removeprefix("#")))
        return self._html(token, line, lines, context)

    def _html(self, token: Token, line: int, lines: Lines, context: str) -> str | None:
        """Return the safe HTML for a raw HTML token, or None for any other token."""
        match token.type:
            case "literal_tag":
                return escape(token.content, quote=False)
            case "wrapper_tag":
                return f'<span class="ls-wrapper">{escape(token.content, quote=False)}</span>'
            case "comment" | "component":
                return ""
            case "tag":
                return self._anchor_of_tag(token, lines) + self._tag(token, line, context)
        return None

    def _anchor_of_tag(self, token: Token, lines: Lines) -> str:
        name = token.attrs.get("id") or token.attrs.get("name")
        return self._anchor(str(name), lines) if name else ""

    def _tag(self, token: Token, line: int, context: str) -> str:
        self.document.has_raw_html = True
        if token.nesting < 0:
            return self._close_link() if token.tag == "a" else f"</{token.tag}>"
        if token.tag == "img":
            return self._image(token, line, context, alt=str(token.attrs.get("alt", "")))
        if token.tag == "source":
            return self._source_tag(token, line)
        if token.tag != "a":
            return f"<{token.tag}{attribute_text(_harmless_attributes(token))}>"
        if "href" in token.attrs:
            return self._link(token, line, context)
        self.open_links.append("")
        return ""

    def _source_tag(self, token: Token, line: int) -> str:
        """Return the `<source>` tag of a `<picture>`, such as its image for dark mode."""
        candidates = []
        for typed in str(token.attrs.get("srcset", "")).split(","):
            target, _, size = typed.strip().partition(" ")
            if target:
                slot = self._slot(Candidate(Reference("image", target, line, "")))
                candidates.append(f"{slot} {escape(size)}".strip())
        kept = [(name, str(token.attrs[name])) for name in ("media", "type") if name in token.attrs]
        return f'<source{attribute_text(kept)} srcset="{", ".join(candidates)}">'

    def _link(self, token: Token, line: int, context: str) -> str:
        target = str(token.attrs["href"])
        attributes = _harmless_attributes(token)
        label = token.meta.get("words", "")
        return self._open_link(Reference("link", target, line, context, label, attributes))

    def _image(self, token: Token, line: int, context: str, alt: str) -> str:
        target = str(token.attrs.get("src", ""))
        attributes = _harmless_attributes(token, without="alt")
        if sized := _SIZE_IN_ALT.fullmatch(alt):  # as in ![Dial|120](dial.png)
            alt = sized["alt"]
            attributes += tuple((name, sized[name]) for name in ("width", "height") if sized[name])
        return self._slot(Reference("image", target, line, context, alt, attributes))

    def _wrap_in_link(self, reference: Reference, html: str) -> str:
        return self._open_link(reference) + html + self._close_link()

    def _open_link(self, reference: Reference) -> str:
        self.open_links.append(f"\0/{len(self.document.slots)}\0")
        return self._slot(reference)

    def _close_link(self) -> str:
        return self.open_links.pop() if self.open_links else ""

    def _slot(self, content: Slot) -> str:
        self.document.slots.append(content)
        return f"\0{len(self.document.slots) - 1}\0"

    def _anchor(self, name: str, lines: Lines) -> str:
        self.document.anchors.setdefault(name, lines)
        return f'<span id="{escape(name)}"></span>'
