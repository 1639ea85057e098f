"""What the reviser needs to know of one kind of index: its form, and its sources."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from learnsite.systems.indexes.items import DASH, Item, Shape
from learnsite.text.editing.index_links import encode_target

Order = Callable[[str], Any]  # it gives the sort key for a source's name


class Wording(NamedTuple):
    """What an index says of one source. Both parts are safe to put in a block."""

    label: str
    summary: str = ""


class Form:
    """What one kind of index looks like. This base is a list of links, with a line for each."""

    shape = Shape.LINE
    members = ""  # the folder to which headed items point
    separator: tuple[str, ...] = ()  # the lines between two entries
    # The orders in which a new entry finds its place. In any other, it goes last.
    orders: Sequence[Order] = (str.casefold,)

    def name_of(self, item: Item) -> str | None:
        """Return the name of the source that an item stands for, or None if it is a person's."""
        return self.source_at(item.target)

    def source_at(self, target: str) -> str | None:
        """Return the name of the source that a link leads to, if this index lists such."""
        return None

    def target_of(self, name: str) -> str:
        """Return the target for a link to a source, as it is typed."""
        return encode_target(name)

    def entry(self, name: str, wording: Wording, like: Item | None = None) -> list[str]:
        """Return the lines of a new entry, in the style of an item that the index has."""
        link = f"{like.bullet if like else '- '}[{wording.label}]({self.target_of(name)})"
        dash = like.dash if like and like.dash.strip() else DASH
        return [f"{link}{dash}{wording.summary}" if wording.summary else link]

    def entries(self, wanted: Mapping[str, Wording]) -> list[str]:
        """Return the lines of all the entries, for an index that has nothing to keep."""
        lines: list[str] = []
        for name in sorted(wanted, key=self.orders[0]):
            lines += [*self.separator, *self.entry(name, wanted[name])]
        return lines[len(self.separator) :]

    def is_usual(self, item: Item) -> bool:
        """Return whether an item has the form that sync writes. In any other, a person wrote it."""
        return item.shape is self.shape and bool(item.bullet or item.tail.startswith("\n"))

    def is_curated(self, text: str, inside: range) -> bool:
        """Return whether the summaries are a person's choice, and are not brought up to date."""
        return False


class Sources(Protocol):
    """What an index is to list, and what it may have taken from its sources before."""

    @property
    def wanted(self) -> Mapping[str, Wording]:
        """The wording for each source, by its name."""

    def dropped(self, names: Collection[str]) -> Collection[str]:
        """Return those of these unwanted names that are surely to lose their entries."""

    def earlier(self, name: str, item: Item) -> Sequence[Wording]:
        """Return every wording that an item may have got from its source."""

    def may_leak(self, name: str, item: Item) -> bool:
        """Return whether an item may have words that its source hides, or earlier ones for them."""
