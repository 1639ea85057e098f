"""The navigation holds sections, never notes: the theme prints all of it on every page."""

from __future__ import annotations

from mkdocs.structure import StructureItem
from mkdocs.structure.nav import Navigation, Section

from learnsite.engine.pages import RenderedPage
from learnsite.site import labels


def extend(nav: Navigation, pages: list[RenderedPage]) -> dict[str, RenderedPage]:
    """Returns the first page of each section."""
    placed = set(map(id, nav.pages))  # by the user's own nav
    indexes: dict[str, RenderedPage] = {}
    for page in pages:
        index = indexes.setdefault(page.rendered.section, page)
        if page is not index and id(page) not in placed:
            page.parent = index  # type: ignore[assignment]  # so that its section shows as active
    free = {section: page for section, page in indexes.items() if id(page) not in placed}
    if overview := free.get("overview"):
        if overview.is_homepage:
            nav.homepage = overview
        nav.items.insert(0 if overview.is_homepage else len(nav.items), overview)
        nav.pages.append(overview)
    for title, sections in labels.TABS.items():
        members = [free[section] for section in sections if section in free]
        if len(sections) == 1:
            nav.items += members
        elif members:
            children: list[StructureItem] = [*members]
            tab = Section(title, children)
            for member in members:
                member.parent = tab
            nav.items.append(tab)
        nav.pages += members
    return indexes


def tell_apart(nav: Navigation, own_tabs: list[StructureItem]) -> None:
    """Rename each tab of ours that has the name of one of the user's. Their titles are known once they are read."""
    taken = [str(tab.title or "") for tab in own_tabs]
    for tab in nav.items:
        if not any(tab is own for own in own_tabs):
            tab.title = labels.free_title(str(tab.title), taken)
