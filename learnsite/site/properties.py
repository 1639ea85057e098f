"""An entry's properties as its page lays them out."""

from __future__ import annotations

from typing import NamedTuple

from learnsite.catalog import properties
from learnsite.model.catalog import Catalog
from learnsite.model.entry import Entry, Property

_SHORT = 48  # characters, up to which a property shares a line with others
_OPEN = 700  # characters, past which the long ones start folded


class Laid(NamedTuple):
    short: list[Property]
    long: list[Property]
    is_folded: bool


def not_shown_elsewhere(catalog: Catalog, entry: Entry) -> list[Property]:
    """Return the published properties, less those that the title or the text repeats."""
    return [one for one in properties.published(catalog, entry) if not one.is_repeated]


def laid_out(catalog: Catalog, entry: Entry) -> Laid:
    found = not_shown_elsewhere(catalog, entry)
    long = [one for one in found if _length(one) > _SHORT]
    short = [one for one in found if _length(one) <= _SHORT]
    return Laid(short, long, is_folded=sum(map(_length, long)) > _OPEN)


def _length(one: Property) -> int:
    return sum(map(len, one.values))
