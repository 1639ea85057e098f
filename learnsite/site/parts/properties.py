"""Chooses which of an entry's properties its page shows, and how they are laid out."""

from __future__ import annotations

from collections.abc import Collection
from typing import NamedTuple

from learnsite.catalog import properties
from learnsite.model.catalog import Catalog
from learnsite.model.entry import Entry, Property

_MAX_SHORT_LENGTH = 48  # characters; properties up to this length share one line
_MAX_SHORT_COUNT = 8  # further short properties are laid out as long ones
_MAX_UNFOLDED_LENGTH = 280  # characters; the long properties start folded if their total is greater
_MAX_UNFOLDED_ROWS = 3  # they also start folded if there are more of them than this


class PropertyLayout(NamedTuple):
    """A page's properties: short ones that share a line, and long ones that may start folded."""

    short: list[Property]
    long: list[Property]
    is_folded: bool


def not_shown_elsewhere(catalog: Catalog, entry: Entry) -> list[Property]:
    """Return the published properties, except those that the title or the text repeats."""
    return [prop for prop in properties.published(catalog, entry) if not prop.is_repeated]


def laid_out(catalog: Catalog, entry: Entry, shown: Collection[Entry]) -> PropertyLayout:
    """Split an entry's properties into short and long.

    A relation is omitted if all its targets are in `shown`, the entries already on the page.
    """

    def is_shown(prop: Property) -> bool:
        targets = (catalog.target(entry, "relation", value) for value in prop.values)
        return prop.is_relation and all(target.entry in shown for target in targets)

    found = [prop for prop in not_shown_elsewhere(catalog, entry) if not is_shown(prop)]
    short = [prop for prop in found if _length(prop) <= _MAX_SHORT_LENGTH][:_MAX_SHORT_COUNT]
    long = [prop for prop in found if prop not in short]
    return PropertyLayout(
        short,
        long,
        is_folded=len(long) > _MAX_UNFOLDED_ROWS or sum(map(_length, long)) > _MAX_UNFOLDED_LENGTH,
    )


def _length(prop: Property) -> int:
    return sum(map(len, prop.values))
