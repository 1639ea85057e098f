"""A note, parsed once: its HTML with numbered slots, and the structure that links need.

Links, images and code are left as slots because what fills them depends on the rest of the site. A Document depends
on its text alone, so it can be kept for as long as that text is.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from html import escape
from itertools import pairwise
from typing import Literal, NamedTuple

from markdown_it.token import Token

from learnsite.cache import cached
from learnsite.model.entry import Heading
from learnsite.text import mentions, rawhtml
from learnsite.text.parser import markdown, plain, plain_text, shown
from learnsite.text.words import sentence_at, shorten, slug

SLOT = re.compile("\0(/?)(\\d+)\0")  # a link has an opening and a closing slot
_NOT_PROSE = re.compile(
    r"([\w-]+( [\w-]+)?: ?\S{0,60}|\W*)$|(last updated|sources?):", re.IGNORECASE
)

_LINKING = ("link_open", "wikilink", "embed", "tag")

Form = Literal[
    "link", "image", "wikilink", "embed", "mention"
]  # a mention is a link only if it resolves


class Reference(NamedTuple):
    form: Form
    target: str
    line: int  # from 0, within the text
    context: str  # the sentence around it, as plain text
    label: str = ""
    attributes: tuple[tuple[str, str], ...] = ()


class Code(NamedTuple):
    language: str
    text: str


@dataclass(slots=True)
class Document:
    html: str = ""
    slots: list[Reference | Code] = field(default_factory=list)
    headings: list[Heading] = field(default_factory=list)
    anchors: dict[str, tuple[int, int]] = field(
        default_factory=dict
    )  # -> the lines an embed of it shows
    code_lines: set[int] = field(default_factory=set)
    summary: str = ""
    text: str = ""  # its words without markup or code blocks, a line for each block
    has_raw_html: bool = False

    @property
    def title(self) -> str:
        """The H1, if the note's headings start with one."""
        return self.headings[0].text if self.headings and self.headings[0].level == 1 else ""

    @property
    def references(self) -> list[Reference]:
        return [slot for slot in self.slots if isinstance(slot, Reference)]


@cached
def parse(text: str) -> Document:
    return _Builder(text).build()


def _raw(html: str) -> Token:
    return Token("html_inline", "", 0, content=html)


def attribute_text(attributes: Sequence[tuple[str, str]]) -> str:
    return "".join(f' {name}="{escape(value)}"' for name, value in attributes)


class _Builder:
    def __init__(self, text: str) -> None:
        self.env: dict[str, object] = {}
        self.tokens = markdown().parse(text, self.env)
        self.line_count = text.count("\n") + 1
        self.document = Document()
        self.texts: list[str] = []
        self.slugs: Counter[str] = Counter()
        self.open_links: list[str] = []  # the closing markup of each
        self.recent_blocks = [(0, 0), (0, 0)]  # the last two at the top level

    def build(self) -> Document:
        self.document.summary = self._summary()
        for index, token in enumerate(self.tokens):
            if token.map and token.level == 0 and token.type != "inline":
                self.recent_blocks = [self.recent_blocks[1], (token.map[0], token.map[1])]
            if token.type == "heading_open":
                self._heading(token, self.tokens[index + 1])
            elif token.type in ("fence", "code_block"):
                self.document.code_lines.update(range(*token.map or (0, 0)))
                language = re.match(r"[\w#+.-]*", token.info.strip())
                code = Code(language[0].lower() if language else "", token.content)
                self.tokens[index] = _raw(self._slot(code) + "\n")
            elif token.type in ("inline", "html_block"):
                self._inline(token, index)
        self._close_sections()
        self.document.text = "\n".join(self.texts)
        html = markdown().renderer.render(self.tokens, markdown().options, self.env)
        self.document.html = html.replace(
            '-checkbox" disabled', '-checkbox" aria-label="Task" disabled'
        )
        return self.document

    def _summary(self) -> str:
        """The first paragraph of prose, from the top level if it has one."""
        nested = ""
        for before, token in pairwise(self.tokens):
            if before.type == "paragraph_open" and (before.level == 0 or not nested):
                text = plain_text(token.children or [], code_mark="`")
                if not _NOT_PROSE.match(text):
                    if before.level == 0:
                        return shorten(text, 240)
                    nested = text
        return shorten(nested, 240)

    def _slot(self, content: Reference | Code) -> str:
        self.document.slots.append(content)
        return f"\0{len(self.document.slots) - 1}\0"

    def _heading(self, token: Token, inline: Token) -> None:
        children = inline.children or []
        # GitHub drops an unknown tag before it makes the anchor, and links are written against GitHub.
        words = (
            child.content for child in children if child.type in ("text", "code_inline", "wikilink")
        )
        anchor = base = slug("".join(words))
        while anchor in self.slugs:
            self.slugs[base] += 1
            anchor = f"{base}-{self.slugs[base]}"
        self.slugs[anchor] = 0
        line = token.map[0] if token.map else 0
        self.document.headings.append(
            Heading(int(token.tag[1]), plain_text(children), anchor, line)
        )
        if anchor:
            token.attrs["id"] = anchor
            children.append(
                _raw(
                    f'<a class="headerlink" href="#{anchor}" aria-label="Link to this heading"></a>'
                )
            )

    def _close_sections(self) -> None:
        next_start = dict.fromkeys(
            range(1, 7), self.line_count
        )  # of a heading at that level or above
        for heading in reversed(self.document.headings):
            self.document.anchors[heading.anchor] = (heading.line, next_start[heading.level])
            next_start.update(dict.fromkeys(range(heading.level, 7), heading.line))

    def _inline(self, token: Token, index: int) -> None:
        children = token.children or []
        lines = (token.map[0], token.map[1]) if token.map else self.recent_blocks[1]
        visible = [
            child
            for child in children
            if child.type != "comment" and (child.type != "text" or child.content)
        ]
        alone = visible[0].type if len(visible) == 1 else ""
        if alone in ("embed", "block_anchor") and self.tokens[index - 1].type == "paragraph_open":
            self.tokens[index - 1].hidden = self.tokens[index + 1].hidden = True
        if alone == "block_anchor":  # on a line of its own, it names the block above
            lines = self.recent_blocks[0] if token.level == 1 else self.recent_blocks[1]
        line = token.map[0] if token.map else lines[0]
        pieces = [shown(child) for child in children]
        text, offset = "".join(pieces), 0
        self.texts.append(text)
        linkable = self.tokens[index - 1].type != "heading_open"
        for position, child in enumerate(children):
            if child.type in ("text", "code_inline"):
                html = (
                    self._mentions(child, line, text, offset)
                    if linkable and not self.open_links
                    else None
                )
            else:
                html = self._markup(
                    child, line, lines, sentence_at(text, offset) if child.type in _LINKING else ""
                )
            if html is not None:
                children[position] = _raw(html)
            offset += len(pieces[position])
            line += (
                child.type.endswith("break")
                + child.content.count("\n")
                + child.meta.get("lines", 0)
            )
        token.type = "inline"

    def _mentions(self, token: Token, line: int, text: str, offset: int) -> str | None:
        def wrapped(name: str, html: str, at: int) -> str:
            opening = self._open_link(
                Reference("mention", name, line, sentence_at(text, offset + at))
            )
            return opening + html + self.open_links.pop()

        if token.type == "code_inline":
            name = mentions.in_code(token.content)
            return wrapped(name, f"<code>{escape(token.content)}</code>", 0) if name else None
        parts, done = [], 0
        for found in mentions.IN_PROSE.finditer(token.content):
            parts += [
                escape(token.content[done : found.start()]),
                wrapped(found[0], found[0], found.start()),
            ]
            done = found.end()
        return "".join([*parts, escape(token.content[done:])]) if parts else None

    def _markup(self, token: Token, line: int, lines: tuple[int, int], context: str) -> str | None:
        """HTML for a token that the stock renderer would get wrong, or does not know."""
        attributes = {name: str(value) for name, value in token.attrs.items()}
        kept = tuple(item for item in attributes.items() if item[0] in rawhtml.ATTRIBUTES)
        match token.type:
            case "link_open":
                return self._open_link(
                    Reference("link", attributes["href"], line, context, "", kept)
                )
            case "link_close":
                return self.open_links.pop() if self.open_links else ""
            case "image":
                kept = tuple(item for item in kept if item[0] != "alt")
                return self._slot(
                    Reference("image", attributes["src"], line, context, plain(token.content), kept)
                )
            case "wikilink":
                opening = self._open_link(
                    Reference("wikilink", token.meta["target"], line, context, token.content)
                )
                return opening + escape(token.content, quote=False) + self.open_links.pop()
            case "embed":
                return self._slot(
                    Reference("embed", token.meta["target"], line, context, token.meta["label"])
                )
            case "block_anchor":
                return self._anchor(token.meta["anchor"], lines)
            case "literal_tag":
                return escape(token.content, quote=False)
            case "comment":
                return ""
            case "tag":
                self.document.has_raw_html = True
                name = attributes.get("id") or attributes.get("name")
                return (self._anchor(name, lines) if name else "") + self._tag(
                    token, kept, line, context
                )
        return None

    def _tag(self, token: Token, kept: tuple[tuple[str, str], ...], line: int, context: str) -> str:
        if token.nesting < 0:
            return (
                (self.open_links.pop() if self.open_links else "")
                if token.tag == "a"
                else f"</{token.tag}>"
            )
        if token.tag == "a":
            if "href" in token.attrs:
                return self._open_link(
                    Reference("link", str(token.attrs["href"]), line, context, "", kept)
                )
            self.open_links.append("")
            return ""
        if token.tag == "img":
            source, alt = str(token.attrs.get("src", "")), str(token.attrs.get("alt", ""))
            rest = tuple(item for item in kept if item[0] != "alt")
            return self._slot(Reference("image", source, line, context, alt, rest))
        return f"<{token.tag}{attribute_text(kept)}>"

    def _open_link(self, reference: Reference) -> str:
        opening = self._slot(reference)
        self.open_links.append(f"\0/{opening[1:]}")
        return opening

    def _anchor(self, name: str, lines: tuple[int, int]) -> str:
        self.document.anchors.setdefault(name, lines)
        return f'<span id="{escape(name)}"></span>'
