"""The references in an entry's properties, and the property values that may be published."""

from __future__ import annotations

from collections.abc import Iterator

from learnsite.cache import cached
from learnsite.model.catalog import Catalog
from learnsite.model.entry import Entry, Property
from learnsite.text.frontmatter.value_links import Piece, pieces
from learnsite.text.markdown import mentions
from learnsite.text.markdown.slots import Form, Reference


def form_of(piece: Piece, *, is_relation: bool) -> Form:
    """Return the form of reference for a piece of a value: a link if the piece has a target."""
    if piece.target:
        return "wikilink" if piece.is_wikilink else "link"
    return "relation" if is_relation else "value"


@cached
def references(value: str, is_relation: bool) -> list[Reference]:
    """Return every possible reference in one property value."""
    return list(_references(value, is_relation))


def _references(value: str, is_relation: bool) -> Iterator[Reference]:
    for piece in pieces(value):
        form = form_of(piece, is_relation=is_relation)
        yield Reference(form, piece.target or piece.text, 0, value)
        if not piece.target:
            for found in mentions.IN_PROSE.finditer(piece.text):
                yield Reference("mention", found[0], 0, value)


def published(catalog: Catalog, entry: Entry) -> list[Property]:
    """Return an entry's properties, excluding values that name something unpublished."""
    unpublished = catalog.unpublished_values.get(entry)
    if not unpublished:
        return list(entry.properties)
    kept = []
    for prop in entry.properties:
        values = tuple(value for value in prop.values if value not in unpublished)
        if values:
            kept.append(prop._replace(value=values[0] if isinstance(prop.value, str) else values))
    return kept
