"""An entry's properties as its page lays them out."""

from __future__ import annotations

from collections.abc import Collection
from typing import NamedTuple

from learnsite.catalog import properties
from learnsite.model.catalog import Catalog
from learnsite.model.entry import Entry, Property

_SHORT = 48  # characters, up to which a property shares a line with others
_ON_THE_LINE = 8  # of those; the rest are laid out as long ones are
_OPEN = 280  # characters, past which the long ones start folded
_OPEN_ROWS = 3  # likewise


class Laid(NamedTuple):
    short: list[Property]
    long: list[Property]
    is_folded: bool


def not_shown_elsewhere(catalog: Catalog, entry: Entry) -> list[Property]:
    """Return the published properties, less those that the title or the text repeats."""
    return [one for one in properties.published(catalog, entry) if not one.is_repeated]


def laid_out(catalog: Catalog, entry: Entry, shown: Collection[Entry]) -> Laid:
    """Return an entry's properties, less a relation that only names entries which are `shown`."""

    def is_shown(one: Property) -> bool:
        targets = (catalog.target(entry, "relation", value) for value in one.values)
        return one.is_relation and all(target.entry in shown for target in targets)

    found = [one for one in not_shown_elsewhere(catalog, entry) if not is_shown(one)]
    short = [one for one in found if _length(one) <= _SHORT][:_ON_THE_LINE]
    long = [one for one in found if one not in short]
    return Laid(short, long, is_folded=len(long) > _OPEN_ROWS or sum(map(_length, long)) > _OPEN)


def _length(one: Property) -> int:
    return sum(map(len, one.values))
