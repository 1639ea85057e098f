"""The list of items that are waiting for a person's review."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from learnsite.site.context import Context
from learnsite.site.page import Output
from learnsite.site.parts import pagination
from learnsite.site.parts.listings import Listing, Row


def outputs(site: Context) -> Iterator[Output]:
    # The page exists even when nothing is waiting.
    if site.shows("review") and site.catalog.entries:
        listing = Listing("review", partial(_rows, site), "waiting", footer="nothing-waits")
        yield from pagination.outputs(site, listing)


def _rows(site: Context) -> Iterator[Row]:
    for entry, item in site.waiting:
        yield Row(entry, facets={"reason": [item.reason]}, item=item)
