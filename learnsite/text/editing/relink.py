"""Rewriting the links in Markdown that is going to be served from somewhere else."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from learnsite.text.markdown.document import parse
from learnsite.text.markdown.slots import Reference
from learnsite.text.markdown.spans import (
    Attribute,
    Comment,
    Definition,
    InlineLink,
    Tag,
    Unused,
    Wikilink,
    may_hold_spans,
)
from learnsite.text.strings import Replacement, as_label, spliced

# A callback that returns a reference's new URL, and whether the target is an image.
# If the URL is None, the link is replaced by its label.
Address = Callable[[Reference], tuple[str | None, bool]]


def relink(text: str, address: Address, *, keep_typed: bool = False) -> str:
    """Return the text with each link's target replaced by the URL that `address` gives.

    Code is unchanged. Comments are removed, as on the site, and wikilinks become ordinary links.
    With `keep_typed`, a link whose target does not change is left exactly as typed.
    """
    if not may_hold_spans(text):
        return text
    replacements: list[Replacement] = []
    for span in parse(text).spans:
        if isinstance(span, Comment):
            replacements.append(Replacement(span.start, span.end, ""))
        if isinstance(span, Comment | Tag | Unused):
            continue
        url, is_image = address(Reference(span.form, span.target, line=0, context=""))
        if isinstance(span, Wikilink):
            replacements.append(_wikilink(text, span, url, is_image))
        elif not (keep_typed and url == span.target):
            replacements += _retargeted(text, span, url) if url else _unlinked(span)
    return spliced(text, sorted(replacements))


def _wikilink(text: str, link: Wikilink, url: str | None, is_image: bool) -> Replacement:
    label = as_label(text[link.label_start : link.label_end])
    if not url:
        return Replacement(link.start, link.end, label)
    opening = "![" if is_image else "["
    return Replacement(link.start, link.end, f"{opening}{label}]({url})")


def _retargeted(
    text: str, span: InlineLink | Definition | Attribute, url: str
) -> Iterator[Replacement]:
    url = url.replace(" ", "%20").replace("(", "%28").replace(")", "%29")
    match span:
        case InlineLink():
            title = text[span.target_end : span.end - len(")")].rstrip()
            yield Replacement(span.label_end, span.end, f"]({url}{title})")
        case Definition():
            yield Replacement(span.target_start, span.target_end, url)
        case Attribute():
            name = "src" if span.form == "image" else "href"
            value = url.replace('"', "%22")
            yield Replacement(span.start, span.end, f'{name}="{value}"')


def _unlinked(span: InlineLink | Definition | Attribute) -> Iterator[Replacement]:
    """Yield replacements that remove a link but keep its label.

    The label is not touched, since an image or a comment inside it has its own replacements.
    """
    if isinstance(span, InlineLink):
        yield Replacement(span.start, span.label_start, "")
        yield Replacement(span.label_end, span.end, "")
    else:
        yield Replacement(span.start, span.end, "")
