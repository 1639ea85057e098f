"""A page for each tag."""

from __future__ import annotations

from collections.abc import Iterator

from learnsite.site import labels, listings
from learnsite.site.context import Context
from learnsite.site.listings import Listing, Row
from learnsite.text.words import count


def tag_listings(site: Context) -> Iterator[Listing]:
    """The index of tags first."""
    tags = sorted(site.tags.values(), key=lambda tag: tag.name.casefold())
    if tags:
        yield Listing("tags", [Row(None, item=tag) for tag in tags], "tag")
    for tag in tags:
        ordered = sorted(listings.newest_first(tag.entries), key=lambda entry: entry.layer)
        rows = [
            Row(entry, labels.LAYERS[entry.layer], listings.facets(entry, "kind", "status"))
            for entry in ordered
        ]
        label = labels.Label(
            f"#{tag.name}", f"{count(len(rows), 'entry', 'entries')} with this tag."
        )
        yield Listing("tags", rows, "mixed", folder=tag.page, titled=label)
