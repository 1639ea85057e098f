"""Adding the generated sections to MkDocs' navigation.

Notes are never added, because the theme prints the whole navigation on every page.
"""

from __future__ import annotations

from mkdocs.structure import StructureItem
from mkdocs.structure.nav import Navigation, Section

from learnsite.engine.build.pages import RenderedPage
from learnsite.site import labels


def extend(nav: Navigation, pages: list[RenderedPage]) -> dict[str, RenderedPage]:
    """Add the generated sections to the navigation, and return the first page of each."""
    placed = {id(page) for page in nav.pages}  # the pages that the user's own nav lists
    indexes: dict[str, RenderedPage] = {}
    for page in pages:
        index = indexes.setdefault(page.rendered.section, page)
        if page is not index and id(page) not in placed:
            page.parent = index  # type: ignore[assignment]  # so that its section shows as active
    unplaced = {section: page for section, page in indexes.items() if id(page) not in placed}
    if overview := unplaced.get("overview"):
        _add_overview(nav, overview)
    for title, sections in labels.TABS.items():
        members = [unplaced[section] for section in sections if section in unplaced]
        if len(sections) == 1:  # the page itself is the tab
            nav.items += members
        elif members:
            nav.items.append(_tab(title, members))
        nav.pages += members
    return indexes


def _add_overview(nav: Navigation, overview: RenderedPage) -> None:
    """Put the overview first if it is the home page, and else after the user's own tabs."""
    if overview.is_homepage:
        nav.homepage = overview
        nav.items.insert(0, overview)
    else:
        nav.items.append(overview)
    nav.pages.append(overview)


def _tab(title: str, members: list[RenderedPage]) -> Section:
    children: list[StructureItem] = list(members)
    tab = Section(title, children)
    for member in members:
        member.parent = tab
    return tab


def rename_clashing_tabs(nav: Navigation, own_tabs: list[StructureItem]) -> None:
    """Rename each generated tab that has the same title as one of the user's tabs.

    Call this once the user's pages are read, since only then are their titles known.
    """
    taken = [str(tab.title or "") for tab in own_tabs]
    for tab in nav.items:
        if not any(tab is own for own in own_tabs):
            tab.title = labels.free_title(str(tab.title), taken)
