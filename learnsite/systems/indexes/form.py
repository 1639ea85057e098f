"""The interfaces that each kind of index implements: `Form` (its format) and `Sources`."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from learnsite.systems.indexes.items import DASH, Item, Shape
from learnsite.text.editing.index_links import encode_target

Order = Callable[[str], Any]  # maps a source's name to its sort key


class Wording(NamedTuple):
    """The label and summary that an index shows for a source, escaped for use in a block."""

    label: str
    summary: str = ""


class Form:
    """The format of one kind of index. The default is a bullet list with one link per line."""

    shape = Shape.LINE
    members = ""  # the folder that `Shape.HEADED` items link into
    separator: tuple[str, ...] = ()  # the lines between two entries
    # If an index is sorted by one of these keys, new entries are inserted in order.
    # Otherwise they go last.
    orders: Sequence[Order] = (str.casefold,)

    def name_of(self, item: Item) -> str | None:
        """Return the name of an item's source, or None if sync does not manage the item."""
        return self.source_at(item.target)

    def source_at(self, target: str) -> str | None:
        """Return the name of the source at a link target, or None if it is outside this index."""
        return None

    def target_of(self, name: str) -> str:
        """Return the encoded link target for a source."""
        return encode_target(name)

    def entry(self, name: str, wording: Wording, like: Item | None = None) -> list[str]:
        """Return the lines of a new entry, copying the style of the existing item `like`."""
        link = f"{like.bullet if like else '- '}[{wording.label}]({self.target_of(name)})"
        dash = like.dash if like and like.dash.strip() else DASH
        return [f"{link}{dash}{wording.summary}" if wording.summary else link]

    def entries(self, wanted: Mapping[str, Wording]) -> list[str]:
        """Return the lines of all entries, sorted, for an index generated from scratch."""
        lines: list[str] = []
        for name in sorted(wanted, key=self.orders[0]):
            lines += [*self.separator, *self.entry(name, wanted[name])]
        return lines[len(self.separator) :]

    def is_standard(self, item: Item) -> bool:
        """Return whether an item has the format that sync writes. Other items are hand-written."""
        return item.shape is self.shape and bool(item.bullet or item.tail.startswith("\n"))

    def is_curated(self, text: str, inside: range) -> bool:
        """Return whether a person maintains the summaries, so that sync must not update them.

        `inside` is the range of the index's lines in `text`.
        """
        return False


class Sources(Protocol):
    """The sources that an index should list, with their current and earlier wordings."""

    @property
    def wanted(self) -> Mapping[str, Wording]:
        """The current wording of each source to list, by the source's name."""

    def dropped(self, names: Collection[str]) -> Collection[str]:
        """Return the names whose entries should be removed.

        `names` are listed in the index but not in `wanted`. Any that are not returned keep their
        entries, such as a note that is only unreadable.
        """

    def earlier(self, name: str, item: Item) -> Sequence[Wording]:
        """Return every wording that the item may have been copied from."""

    def may_leak(self, name: str, item: Item) -> bool:
        """Return whether the item may repeat text that its source hides, in any version."""
