"""A page's navigation: breadcrumbs, siblings, previous and next, tabs and members.

The number of links is capped, so a page does not grow with its section.
"""

from __future__ import annotations

from typing import NamedTuple
from urllib.parse import urlencode

from learnsite.model.entry import Entry
from learnsite.model.kinds import KINDS
from learnsite.site import labels
from learnsite.site.context import Context
from learnsite.site.parts.section_tree import Node
from learnsite.site.render.inline import title_text
from learnsite.site.urls import RelativeLinks
from learnsite.text.strings import shorten

_SIBLINGS_PER_SIDE = 4
_CRUMB_LENGTH = 40
_MAX_TABS = 50
_MAX_MEMBERS = 200


class Crumb(NamedTuple):
    label: str
    href: str


class Navigation(NamedTuple):
    """The links from a page to its neighbours. Templates see this as `ways`."""

    crumbs: list[Crumb]
    node: Node
    siblings: list[Node]  # the nearest siblings, including the page itself
    previous: Node | None
    next: Node | None


def of(site: Context, entry: Entry, here: RelativeLinks) -> Navigation:
    tree = site.tree(entry.section)
    node = tree.node(entry)
    pages = [child for child in (node.above or tree.root).children if child.entry]
    first = max(0, pages.index(node) - _SIBLINGS_PER_SIDE)
    return Navigation(
        crumbs=_crumbs(site, entry, here),
        node=node,
        siblings=pages[first : first + 2 * _SIBLINGS_PER_SIDE + 1],
        previous=tree.neighbour(node, -1),
        next=tree.neighbour(node, 1),
    )


def _crumbs(site: Context, entry: Entry, here: RelativeLinks) -> list[Crumb]:
    """Return an entry's breadcrumbs. A folder links to the section's list, filtered by folder."""
    listing = here.page(site.pages[entry.section])
    crumbs = [Crumb(labels.SECTIONS[entry.section].title, listing)]
    owner = entry.parent if entry.parent and entry.parent.section == entry.section else None
    for folder in labels.folders(owner or entry):
        crumbs.append(
            Crumb(folder.rpartition("/")[2], f"{listing}?{urlencode({'folder': folder})}")
        )
    if entry.parent:
        label = shorten(title_text(entry.parent.title), _CRUMB_LENGTH)
        crumbs.append(Crumb(label, here.entry(entry.parent)))
    return crumbs


def tabs(site: Context, entry: Entry) -> list[tuple[str, Entry]]:
    """Return the label and the entry of each tab, such as a ticket, its plan and its learning."""
    owner = entry.parent or entry
    kind = KINDS[owner.kind]
    if not kind.has_tabs or owner not in site.members:
        return []
    shown = site.members[owner]
    if len(shown) > _MAX_TABS and entry is not owner:  # the owner's page lists them all
        shown = [entry]
    return [(kind.label, owner), *((labels.tab(member), member) for member in shown)]


def members(site: Context, entry: Entry) -> list[Entry]:
    """Return the members that an agent's or a skill's page lists at its top.

    The list is capped. The sidebar's tree has all the members.
    """
    return [] if KINDS[entry.kind].has_tabs else site.members.get(entry, [])[:_MAX_MEMBERS]
