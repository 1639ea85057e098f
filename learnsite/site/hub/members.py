"""The sites of a hub's members. The hub knows them only by the files that they have built."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

import msgspec

from learnsite.errors import LearnsiteError
from learnsite.site.hub import card
from learnsite.site.hub.card import Card
from learnsite.site.page import CATALOG

Reader = Callable[[str], bytes | None]  # returns a site's file, or None if there is none


class _Catalog(msgspec.Struct):
    entries: list[dict[str, Any]]


@dataclass(frozen=True, eq=False)
class Members:
    """Nothing is kept, since in `serve` a member's site may change at any time."""

    names: tuple[str, ...]  # also of those that have no site
    readers: Mapping[str, Reader]

    def cards(self) -> dict[str, Card]:
        """Return the card of each member that has a site now."""
        cards = {}
        for name, read in self.readers.items():
            with suppress(LearnsiteError):  # the engine has reported why
                cards[name] = card.read(read(card.FILE))
        return cards

    def entries(self) -> Iterator[dict[str, Any]]:
        """Yield the entries of all members, as the hub's catalog.json has them."""
        for name, read in self.readers.items():
            with suppress(msgspec.MsgspecError):  # a site may have a catalog.json of its own
                for entry in msgspec.json.decode(read(CATALOG) or b"", type=_Catalog).entries:
                    yield entry | {"repository": name, "url": f"{quote(name)}/{entry.get('url')}"}
