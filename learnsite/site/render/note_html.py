"""Renders a note as HTML.

The parser leaves slots (placeholders) for links, images, embeds and code. This module fills them.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from html import escape

import nh3
from markupsafe import Markup
from msgspec.structs import replace

from learnsite.cache import cached
from learnsite.catalog.properties import form_of
from learnsite.model.catalog import NOWHERE, Catalog, Target
from learnsite.model.entry import Entry
from learnsite.site.render import mathml
from learnsite.site.render.highlight import code_html
from learnsite.site.render.images import Images
from learnsite.site.render.inline import title_html, title_text
from learnsite.site.urls import RelativeLinks
from learnsite.source.git.forge import Forge
from learnsite.text.frontmatter.value_links import pieces
from learnsite.text.markdown import mentions
from learnsite.text.markdown.document import parse, part_of
from learnsite.text.markdown.slots import (
    SLOT,
    Candidate,
    Code,
    Formula,
    Hashtag,
    Reference,
    attribute_text,
)
from learnsite.text.markdown.syntax import rawhtml
from learnsite.text.strings import shorten

_MAX_EMBEDDED = 5_000_000  # characters embedded in one note; further embeds become links
_TOOLTIP_LENGTH = 120
_IMAGE_SIZE = re.compile(r"(?P<width>\d+)(?:x(?P<height>\d+))?")  # as in ![[a.png|20x30]]
# Removed from an embedded note, so that its ids cannot appear on the page twice.
_OWN_ANCHORS = re.compile(
    r'<a class="headerlink"[^>]*></a>'  # a heading's link to itself
    r'|(?<=[a-z0-9"]) id="[^"]*"(?=[^<>]*>)'  # an id inside a tag
)

_Tags = tuple[str, str]  # an element's opening and closing HTML


@cached
def _cleaner() -> nh3.Cleaner:
    """Return the HTML sanitizer, which also closes the tags that a note leaves open.

    It is a second check: the parser has already let only harmless tags through.
    """
    return nh3.Cleaner(
        tags=set(rawhtml.TAGS | mathml.TAGS | {"input", "section"}),
        attributes={
            "*": set(rawhtml.ATTRIBUTES | {"class", "id", "aria-label", "style"}),
            "a": {"href"},
            "img": {"src", "loading"},
            "source": {"media", "srcset", "type"},
            **{tag: set(mathml.ATTRIBUTES) for tag in mathml.TAGS},
            "input": {"type", "checked", "disabled"},
        },
        filter_style_properties={"text-align", *mathml.STYLES},
        url_schemes={"http", "https", "ftp", "mailto", "tel", "data"},
        link_rel=None,
    )


class Renderer:
    """Renders an entry's Markdown, plain text and property values as HTML, resolving links."""

    def __init__(
        self,
        catalog: Catalog,
        sections: Mapping[str, str],
        images: Images,
        forge: Forge | None,
        tag_page: Callable[[str], str | None],
    ) -> None:
        self.tag_page = tag_page
        self.catalog = catalog
        self.sections = sections  # each section's folder in the site
        self.images = images
        self.forge = forge

    def html(
        self, entry: Entry, text: str, here: RelativeLinks, *, embedded: bool = False
    ) -> Markup:
        """Render Markdown that belongs to an entry, with links relative to `here`."""
        document = parse(text)
        closing_tags: dict[int, str] = {}
        # Embeds go one level deep, so that notes which embed each other cannot multiply.
        embed_budget = 0 if embedded else _MAX_EMBEDDED

        def fill(match: re.Match[str]) -> str:
            nonlocal embed_budget
            is_closing = bool(match[1])
            number = int(match[2])
            if is_closing:
                return closing_tags.get(number, "")
            slot = document.slots[number]
            if not isinstance(slot, Reference):
                return self._standalone_slot(entry, slot, here)
            target = self.catalog.target(entry, slot.form, slot.target)
            if slot.form == "image" and target.entry is None:
                return self._image(slot, target, here)
            if slot.form in ("embed", "image"):
                as_link = embed_budget <= 0 or target.entry in self.catalog.too_often_embedded
                embed = self._embed(entry, slot, target, here, as_link=as_link)
                embed_budget -= len(embed)
                return embed
            if slot.form == "mention" and slot.label:
                return self._link_mention(entry, slot.label, here)
            if slot.form == "mention":
                opening, closing = self._mention_tags(entry, target, here)
            else:
                opening, closing = self._link_tags(slot, target, here)
            closing_tags[number] = closing
            return opening

        html = SLOT.sub(fill, document.html)
        if document.has_raw_html or 'class="ls-embed"' in html:
            html = _cleaner().clean(html)
        return Markup(_OWN_ANCHORS.sub("", html) if embedded else html)

    def _standalone_slot(
        self, entry: Entry, slot: Code | Formula | Hashtag | Candidate, here: RelativeLinks
    ) -> str:
        """Return the HTML for a slot that has no matching closing slot."""
        match slot:
            case Code():
                return code_html(slot)
            case Formula():
                return mathml.formula_html(slot)
            case Hashtag(name):
                page = self.tag_page(name)
                text = f"#{escape(name)}"
                return f'<a href="{escape(here.page(page))}">{text}</a>' if page else text
            case Candidate(reference):
                target = self.catalog.target(entry, reference.form, reference.target)
                return escape(self._image_address(target, here) or "")

    def text(self, entry: Entry, text: str, here: RelativeLinks) -> Markup:
        """Return plain text as HTML, linking the tickets, commits and files that it mentions."""
        html = title_html(text)
        return Markup(
            mentions.IN_PROSE.sub(lambda match: self._link_mention(entry, match[0], here), html)
        )

    def value(self, entry: Entry, value: str, here: RelativeLinks, is_relation: bool) -> Markup:
        """Return a property's value as HTML: plain text, with links to whatever it refers to."""
        parts = []
        for piece in pieces(value):
            form = form_of(piece, is_relation=is_relation)
            target = self.catalog.target(entry, form, piece.target or piece.text)
            opening, closing = self._mention_tags(entry, target, here)
            if opening or piece.target:
                parts.append(f"{opening}{title_html(piece.text)}{closing}")
            else:
                parts.append(self.text(entry, piece.text, here))
        return Markup("".join(parts))

    def _link_mention(self, origin: Entry, word: str, here: RelativeLinks) -> str:
        """Return a mention as a link, or unchanged if it refers to nothing.

        A mention never contains a character that needs escaping.
        """
        target = self.catalog.target(origin, "mention", word)
        if target is NOWHERE:
            return word
        opening, closing = self._mention_tags(origin, target, here)
        return f"{opening}{word.removesuffix(target.unmatched)}{closing}{target.unmatched}"

    def href(self, target: Target, here: RelativeLinks) -> str | None:
        """Return a target's URL, or None if the target cannot be linked to."""
        if target.entry:
            return here.entry(target.entry, target.fragment)
        if target.commit:
            return self.forge.commit(target.commit.hash) if self.forge else None
        if target.section:
            return here.page(self.sections[target.section])
        if target.file and target.file in self.catalog.own_pages:
            return here.file(self.catalog.own_pages[target.file], target.fragment)
        if target.file is not None and self.forge:
            return self.forge.file(target.file, target.fragment)
        if target.url is None or target.url.lower().startswith("data:"):
            return None
        return target.url

    def _mention_tags(self, origin: Entry, target: Target, here: RelativeLinks) -> _Tags:
        tooltip = self._tooltip(target)
        title = f' title="{escape(shorten(tooltip, _TOOLTIP_LENGTH))}"' if tooltip else ""
        href = None if target.entry is origin else self.href(target, here)
        if href:
            return f'<a class="ls-mention" href="{escape(href)}"{title}>', "</a>"
        if target.commit:
            return f"<span{title}>", "</span>"
        return "", ""

    def _tooltip(self, target: Target) -> str:
        """Return a mention's tooltip: the entry's title or the commit's subject."""
        if target.entry:
            return title_text(target.entry.title)
        if target.commit:
            return self.catalog.subjects.get(target.commit, "Subject withheld")
        return ""

    def _link_tags(self, reference: Reference, target: Target, here: RelativeLinks) -> _Tags:
        href = self.href(target, here)
        if href is not None:
            return f'<a href="{escape(href)}"{attribute_text(reference.attributes)}>', "</a>"
        if target.fault in ("missing", "ambiguous"):
            opening = '<span class="ls-dead" title="This link leads nowhere">'
            is_path = target.fault == "missing" and reference.form == "link" and target.tried
            return opening, "</span>" + (_path_html(target.tried[0], reference) if is_path else "")
        if target.file:
            opening = '<span class="ls-off-site" title="A file that is not on this site">'
            return opening, "</span>" + _path_html(target.file, reference)
        return "<span>", "</span>"

    def _image_address(self, target: Target, here: RelativeLinks) -> str | None:
        return target.url or (self.images.address(target.file, here) if target.file else None)

    def _image(self, reference: Reference, target: Target, here: RelativeLinks) -> str:
        source = self._image_address(target, here)
        if source is None:
            label = escape(reference.label or "Image")
            return f'<span class="ls-dead" title="This image is not available">{label}</span>'
        base_attributes = (("src", source), ("alt", reference.label), ("loading", "lazy"))
        return f"<img{attribute_text(base_attributes + reference.attributes)}>"

    def _embed(
        self,
        origin: Entry,
        reference: Reference,
        target: Target,
        here: RelativeLinks,
        *,
        as_link: bool,
    ) -> str:
        if target.file and self.images.address(target.file, here):
            return self._image(_as_image(reference), target, here)
        opening, closing = self._link_tags(reference, target, here)
        embeds_itself = target.entry is origin and not target.fragment
        if target.entry is None or target.fault or as_link or embeds_itself:
            return f"{opening}{escape(reference.label or reference.target)}{closing}"
        text = part_of(target.entry.body, target.fragment)
        content = self.html(target.entry, text, here, embedded=True)
        caption = f"<figcaption>{opening}{title_html(target.entry.title)}{closing}</figcaption>"
        return f'<figure class="ls-embed">{content}{caption}</figure>'


def _path_html(path: str, link: Reference) -> str:
    """Return the path to show after a link that has no URL, or "" if the label contains it."""
    return (
        "" if path in link.label else f' <span class="ls-path ls-path--after">{escape(path)}</span>'
    )


def _as_image(embed: Reference) -> Reference:
    """Convert an embed to an image reference. The embed's label may give the image's size."""
    file_name = embed.target.rpartition("/")[2]
    size = _IMAGE_SIZE.fullmatch(embed.label)
    if size is None:
        return replace(embed, form="image", label=embed.label or file_name, attributes=())
    sizes = tuple((name, value) for name, value in size.groupdict().items() if value)
    return replace(embed, form="image", label=file_name, attributes=sizes)
