"""A section's pages as a tree: for the sidebar, a page's siblings, and previous and next."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from learnsite.catalog import tickets
from learnsite.model.entry import Entry
from learnsite.model.kinds import KINDS
from learnsite.site import labels
from learnsite.site.parts.listings import newest_first
from learnsite.site.render.inline import title_text
from learnsite.text.strings import natural_sort_key, shorten

_LABEL_LENGTH = 70
# With more pages than this, tickets are grouped by status, and the _BY_MONTH sections by month.
_MAX_UNGROUPED = 30
_BY_MONTH = ("journal", "plans", "ledger")
_INDEX_NAMES = ("index", "readme", "home")


@dataclass(eq=False)
class Node:
    """A page, or a folder of them."""

    label: str
    entry: Entry | None = None  # the first entry, if several share the page
    above: Node | None = None  # the parent node
    children: list[Node] = field(default_factory=list)
    position: int = 0  # the index among the section's pages, in reading order

    def add(self, label: str, entry: Entry | None = None) -> Node:
        self.children.append(Node(shorten(title_text(label), _LABEL_LENGTH), entry, self))
        return self.children[-1]

    def pages(self) -> Iterator[Node]:
        """Yield the pages below this node, depth first, with each parent before its children."""
        for child in self.children:
            if child.entry:
                yield child
            yield from child.pages()


class SectionTree:
    def __init__(self, section: str, entries: Sequence[Entry]) -> None:
        self.root = Node(labels.SECTIONS[section].title)
        self._folders: dict[tuple[str, ...], Node] = {(): self.root}
        self._by_page: dict[str, Node] = {}
        top_level = [entry for entry in entries if not _is_member(entry)]
        is_long = len({entry.page for entry in top_level}) > _MAX_UNGROUPED
        for entry in _in_order(section, top_level):
            label = labels.shared_title(entry) if entry.anchor else _label(entry)
            self._add(self._folder(_folders(section, entry, is_long)), label, entry)
        for entry in filter(_is_member, entries):
            assert entry.parent is not None
            label = labels.tab(entry) if KINDS[entry.kind].is_attachment else entry.title
            self._add(self._by_page[entry.parent.page.casefold()], label, entry)
        self._pages = list(self.root.pages())
        for position, node in enumerate(self._pages):
            node.position = position

    def _add(self, parent: Node, label: str, entry: Entry) -> None:
        if entry.page.casefold() not in self._by_page:
            self._by_page[entry.page.casefold()] = parent.add(label, entry)

    def _folder(self, path: tuple[str, ...]) -> Node:
        if path not in self._folders:
            self._folders[path] = self._folder(path[:-1]).add(path[-1])
        return self._folders[path]

    def node(self, entry: Entry) -> Node:
        return self._by_page[entry.page.casefold()]

    def neighbour(self, node: Node, step: int) -> Node | None:
        """Return the page `step` positions after the node in reading order, or None."""
        position = node.position + step
        return self._pages[position] if 0 <= position < len(self._pages) else None


def _is_member(entry: Entry) -> bool:
    return entry.parent is not None and entry.parent.section == entry.section


def _label(entry: Entry) -> str:
    """Return an entry's title, prefixed with its id if the id is short and not in the title.

    A long id, such as a feature's, would only repeat the title.
    """
    is_short = 0 < len(entry.shown_id) <= len("ABCD-1234.56")
    if is_short and entry.shown_id not in entry.title:
        return f"{entry.shown_id} {entry.title}"
    return entry.title


def _folders(section: str, entry: Entry, is_long: bool) -> tuple[str, ...]:
    if section == "tickets":
        return (labels.words(entry.status or "open").capitalize(),) if is_long else ()
    if section in _BY_MONTH:
        return (labels.month(entry.date),) if is_long else ()
    folders = () if entry.anchor else tuple(filter(None, entry.group.split("/")))
    return (labels.LAYERS["history"], *folders) if _is_set_apart(entry) else folders


def _is_set_apart(entry: Entry) -> bool:
    """Return whether an entry is a plain document that is history, and so is listed last."""
    return entry.section == "docs" and entry.layer == "history"


def _in_order(section: str, entries: list[Entry]) -> list[Entry]:
    if section == "tickets":
        # Sort numbered tickets by id: the tree shows no dates, so id order is easier to scan.
        if all(entry.shown_id[-1:].isdigit() for entry in entries):
            entries = sorted(
                entries, key=lambda entry: natural_sort_key(entry.shown_id), reverse=True
            )
        else:
            entries = newest_first(entries)
        return sorted(entries, key=tickets.stage)
    if section in (*_BY_MONTH, "learnings"):
        return newest_first(entries)
    return sorted(sorted(entries, key=_by_name), key=_is_set_apart)


def _by_name(entry: Entry) -> tuple[object, ...]:
    """Return a sort key: a folder's index page first, then its other pages, then subfolders."""
    if entry.anchor:
        return [], True, natural_sort_key(entry.group)
    name = entry.key.rpartition("/")[2]
    is_numbered = name[:1].isdigit()  # the author chose an order by numbering the files
    folders = [natural_sort_key(folder) for folder in entry.group.split("/") if folder]
    return (
        folders,
        name.lower() not in _INDEX_NAMES,
        natural_sort_key(name if is_numbered else entry.title),
    )
