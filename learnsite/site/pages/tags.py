"""The index of tags, and a list for each tag."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from learnsite.site import labels, list_pages
from learnsite.site.context import Context, Tag
from learnsite.site.listings import Listing, Row, facets, newest_first
from learnsite.site.page import Output
from learnsite.text.words import count


def outputs(site: Context) -> Iterator[Output]:
    if not any(entry.tags for entry in site.catalog.entries):
        return
    yield from list_pages.outputs(site, Listing("tags", partial(_index_rows, site), "tag"))
    for tag in _by_name(site):
        intro = f"{count(len(tag.entries), 'entry', 'entries')} with this tag."
        listing = Listing(
            section="tags",
            make_rows=partial(_rows, tag),
            layout="mixed",
            folder=tag.page,
            titled=labels.Label(f"#{tag.name}", intro),
        )
        yield from list_pages.outputs(site, listing)


def _by_name(site: Context) -> list[Tag]:
    return sorted(site.tags.values(), key=lambda tag: tag.name.casefold())


def _index_rows(site: Context) -> list[Row]:
    return [Row(None, item=tag) for tag in _by_name(site)]


def _rows(tag: Tag) -> Iterator[Row]:
    for entry in sorted(newest_first(tag.entries), key=lambda entry: entry.layer):
        yield Row(entry, labels.LAYERS[entry.layer], facets(entry, "kind", "status"))
