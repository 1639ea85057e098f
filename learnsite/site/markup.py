"""A note's HTML: its parsed document, with the links, images, embeds and code filled in."""

from __future__ import annotations

import re
from collections.abc import Mapping
from html import escape

import nh3
from markupsafe import Markup

from learnsite.cache import cached
from learnsite.model.catalog import Catalog, Target
from learnsite.model.entry import Entry
from learnsite.site.highlight import code_html
from learnsite.site.images import Images
from learnsite.site.urls import Here
from learnsite.source.forge import Forge
from learnsite.text import mentions, rawhtml
from learnsite.text.document import SLOT, Code, Reference, attribute_text, parse
from learnsite.text.parser import inline_tokens
from learnsite.text.words import CODE_SPAN, shorten

_MAX_EMBEDDED = 5_000_000  # characters in one note; further embeds are links
_INLINE_TAGS = ("em", "strong", "s")
_OWN_ANCHORS = re.compile(r'<a class="headerlink"[^>]*></a>|(?<=[a-z0-9"]) id="[^"]*"(?=[^<>]*>)')


@cached
def _cleaner() -> nh3.Cleaner:
    """The parser has already let only harmless tags through. This closes what they leave open, and checks again."""
    return nh3.Cleaner(
        tags=set(rawhtml.TAGS | {"input", "section"}),
        attributes={
            "*": set(rawhtml.ATTRIBUTES | {"class", "id", "aria-label", "style"}),
            "a": {"href"},
            "img": {"src", "loading"},
            "input": {"type", "checked", "disabled"},
        },
        filter_style_properties={"text-align"},
        url_schemes={"http", "https", "ftp", "mailto", "tel", "data"},
        link_rel=None,
    )


@cached
def title_html(title: str) -> Markup:
    """A title is text, whatever it holds; only its code spans are styled."""
    return Markup(CODE_SPAN.sub(r"<code>\2</code>", escape(title, quote=False)))


@cached
def _lines(text: str) -> list[str]:
    return text.split("\n")


def title_text(title: str) -> str:
    return CODE_SPAN.sub(r"\2", title) if "`" in title else title


@cached
def inline_html(markdown: str) -> Markup:
    """A summary: emphasis and code, with links as their labels."""
    parts = []
    for token in inline_tokens(markdown):
        if token.type == "code_inline":
            parts.append(f"<code>{escape(token.content)}</code>")
        elif token.type in ("text", "literal_tag", "wikilink") or token.type.endswith("break"):
            parts.append(
                escape(token.content, quote=False)
                if token.content
                else " " * token.type.endswith("break")
            )
        elif token.type != "tag" and token.tag in _INLINE_TAGS:
            parts.append(f"<{'/' * (token.nesting < 0)}{token.tag}>")
    return Markup("".join(parts))


class Renderer:
    def __init__(
        self, catalog: Catalog, sections: Mapping[str, str], images: Images, forge: Forge | None
    ) -> None:
        self.catalog, self.sections, self.images, self.forge = catalog, sections, images, forge
        self.own_pages = catalog.own_pages

    def html(self, entry: Entry, text: str, here: Here, *, embedded: bool = False) -> Markup:
        """Markdown that belongs to this entry, for a page in this folder."""
        document = parse(text)
        closers: dict[str, str] = {}
        room = (
            0 if embedded else _MAX_EMBEDDED
        )  # one level deep, so that notes which embed each other cannot multiply

        def fill(match: re.Match[str]) -> str:
            nonlocal room
            slot = document.slots[int(match[2])]
            if match[1]:
                return closers.get(match[2], "")
            if isinstance(slot, Code):
                return code_html(slot)
            target = self.catalog.target(entry, slot.form, slot.target)
            if slot.form == "image":
                return self._image(slot, target, here)
            if slot.form == "embed":
                room -= len(embed := self._embed(entry, slot, target, here, as_link=room <= 0))
                return embed
            mention = slot.form == "mention"
            opening, closers[match[2]] = (
                self._mention(entry, target, here) if mention else self._link(slot, target, here)
            )
            return opening

        html = SLOT.sub(fill, document.html)
        if document.has_raw_html or 'class="ls-embed"' in html:
            html = _cleaner().clean(html)
        return Markup(_OWN_ANCHORS.sub("", html) if embedded else html)

    def href(self, target: Target, here: Here) -> str | None:
        if target.entry:
            return here.entry(target.entry, target.fragment)
        if target.commit:
            return self.forge.commit(target.commit.hash) if self.forge else None
        if target.section:
            return here.page(self.sections[target.section])
        if target.file in self.own_pages and target.file:
            return here.file(self.own_pages[target.file], target.fragment)
        if target.file is not None and self.forge:
            return self.forge.file(target.file, target.fragment)
        return None if target.url is None or target.url.lower().startswith("data:") else target.url

    def text(self, entry: Entry, text: str, here: Here) -> Markup:
        """Plain text, with the tickets, commits and files that it names as links."""

        def linked(found: re.Match[str]) -> str:
            target = self.catalog.target(entry, "mention", found[0])
            return found[0].join(self._mention(entry, target, here))

        return Markup(mentions.IN_PROSE.sub(linked, title_html(text)))

    def _mention(self, origin: Entry, target: Target, here: Here) -> tuple[str, str]:
        hint = (
            title_text(target.entry.title)
            if target.entry
            else self.catalog.subjects.get(target.commit, "")
            if target.commit
            else ""
        )
        title = f' title="{escape(shorten(hint, 120))}"' if hint else ""
        href = None if target.entry is origin else self.href(target, here)
        if href:
            return f'<a class="ls-mention" href="{escape(href)}"{title}>', "</a>"
        return (f"<span{title}>", "</span>") if target.commit else ("", "")

    def _link(self, reference: Reference, target: Target, here: Here) -> tuple[str, str]:
        if (href := self.href(target, here)) is not None:
            return f'<a href="{escape(href)}"{attribute_text(reference.attributes)}>', "</a>"
        if target.fault in ("missing", "ambiguous"):
            return '<span class="ls-dead" title="This link leads nowhere">', "</span>"
        return "<span>", "</span>"

    def _image(self, reference: Reference, target: Target, here: Here) -> str:
        source = target.url or (self.images.address(target.file, here) if target.file else None)
        if source is None:
            return f'<span class="ls-dead" title="This image is not available">{escape(reference.label or "Image")}</span>'
        attributes = (
            ("src", source),
            ("alt", reference.label),
            ("loading", "lazy"),
            *reference.attributes,
        )
        return f"<img{attribute_text(attributes)}>"

    def _embed(
        self, origin: Entry, reference: Reference, target: Target, here: Here, *, as_link: bool
    ) -> str:
        if target.file and self.images.address(target.file, here):
            size = re.fullmatch(r"(\d+)(?:x(\d+))?", reference.label)
            label = (
                reference.target.rpartition("/")[2]
                if size or not reference.label
                else reference.label
            )
            sizes = (
                tuple((n, v) for n, v in zip(("width", "height"), size.groups(), strict=True) if v)
                if size
                else ()
            )
            return self._image(
                Reference("image", reference.target, 0, "", label, sizes), target, here
            )
        opening, closing = self._link(reference, target, here)
        if (
            target.entry is None
            or target.fault
            or as_link
            or (target.entry is origin and not target.fragment)
        ):
            return f"{opening}{escape(reference.label or reference.target)}{closing}"
        text = target.entry.body
        if target.fragment:
            start, end = parse(text).anchors[target.fragment]
            text = "\n".join(_lines(text)[start:end])
            text = re.sub(
                rf"(?m)^ {{0,{len(text) - len(text.lstrip(' '))}}}", "", text
            )  # a nested list item
        caption = f"<figcaption>{opening}{title_html(target.entry.title)}{closing}</figcaption>"
        return f'<figure class="ls-embed">{self.html(target.entry, text, here, embedded=True)}{caption}</figure>'
