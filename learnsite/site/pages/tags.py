"""The index of tags, and a list for each tag."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import partial

from learnsite.site import labels
from learnsite.site.context import Context, Tag
from learnsite.site.page import Output
from learnsite.site.parts import pagination
from learnsite.site.parts.listings import Listing, Row, facets, newest_first
from learnsite.text.strings import count

_TOP_WEIGHT = 4
# A tag needs about this many uses to get the top weight, even if it is the most used.
_USES_FOR_TOP_WEIGHT = 8


def outputs(site: Context) -> Iterator[Output]:
    if not any(entry.tags for entry in site.catalog.entries):
        return
    yield from pagination.outputs(site, Listing("tags", partial(_index_rows, site), "tag"))
    for tag in _by_name(site):
        intro = f"{count(len(tag.entries), 'entry', 'entries')} with this tag."
        listing = Listing(
            section="tags",
            make_rows=partial(_rows, tag),
            layout="mixed",
            folder=tag.page,
            custom_label=labels.Label(f"#{tag.name}", intro),
        )
        yield from pagination.outputs(site, listing)


def _by_name(site: Context) -> list[Tag]:
    return sorted(site.tags.values(), key=lambda tag: tag.name.casefold())


def _index_rows(site: Context) -> Iterator[Row]:
    """Yield a row for each tag, most used first, with a weight that sets its display size."""
    tags = sorted(_by_name(site), key=lambda tag: -len(tag.entries))
    most = len(tags[0].entries)
    for tag in tags:
        uses = len(tag.entries)
        weight = round(_TOP_WEIGHT * math.log(uses) / math.log(max(most, _USES_FOR_TOP_WEIGHT)))
        filters = {"section": list(dict.fromkeys(entry.section for entry in tag.entries))}
        yield Row(None, "Used once" if uses == 1 < most else "", filters, item=(tag, weight))


def _rows(tag: Tag) -> Iterator[Row]:
    for entry in sorted(newest_first(tag.entries), key=lambda entry: entry.layer):
        yield Row(entry, labels.LAYERS[entry.layer], facets(entry, "kind", "status"))
