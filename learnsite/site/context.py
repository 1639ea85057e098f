"""The context that all pages are built from: the catalog, the settings and shared lookups."""

from __future__ import annotations

from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from typing import Any

from jinja2 import Environment

from learnsite.catalog import review, tickets
from learnsite.catalog.addresses import folders_of, free_page
from learnsite.catalog.health import report
from learnsite.catalog.past.trail import Trails
from learnsite.model.catalog import Catalog
from learnsite.model.details import Ticket
from learnsite.model.entry import Entry, ReviewItem
from learnsite.model.history import Commit
from learnsite.model.kinds import SECTIONS
from learnsite.model.past import Arrival
from learnsite.model.problem import Finding
from learnsite.site.page import Settings
from learnsite.site.parts import events, properties
from learnsite.site.parts.section_tree import SectionTree
from learnsite.site.render import templating
from learnsite.site.render.images import Images
from learnsite.site.render.note_html import Renderer
from learnsite.site.urls import RelativeLinks
from learnsite.source.config.options import Options
from learnsite.text.strings import short_slug

VERSIONS = "versions"  # the folder of the pages of earlier versions


@dataclass
class Tag:
    name: str
    page: str
    entries: list[Entry] = field(default_factory=list)


class Context:
    """The data and helpers that all pages share. Templates see this object as `site`.

    A server creates one at every change, so anything that scans all entries is computed lazily.
    """

    def __init__(
        self, catalog: Catalog, options: Options, settings: Settings, images: Images
    ) -> None:
        self.catalog = catalog
        self.options = options
        self.settings = settings
        self.images = images
        self.trails = Trails(catalog)
        self._trees: dict[str, SectionTree] = {}
        members = settings.members.names if settings.members else ()
        self.taken = frozenset(folders_of(catalog.own_pages, members))  # by pages of others
        # The folder of each section.
        self.pages = {name: self.free_folder(name) for name in ("overview", *SECTIONS)}
        self.renderer = Renderer(catalog, self.pages, images, settings.forge, self.tag_page)

    @cached_property
    def by_section(self) -> dict[str, list[Entry]]:
        """The entries of each section that has any, in the order of the sections."""
        found: dict[str, list[Entry]] = {name: [] for name in SECTIONS}
        for entry in self.catalog.entries:
            found[entry.section].append(entry)
        return {name: entries for name, entries in found.items() if entries}

    @cached_property
    def by_page(self) -> dict[str, list[Entry]]:
        """The entries on each page, by its case-folded folder."""
        found: dict[str, list[Entry]] = {}
        for entry in self.catalog.entries:
            found.setdefault(entry.page.casefold(), []).append(entry)
        return found

    @cached_property
    def members(self) -> dict[Entry, list[Entry]]:
        """The entries below each parent."""
        found: dict[Entry, list[Entry]] = {}
        for entry in self.catalog.entries:
            if entry.parent:
                found.setdefault(entry.parent, []).append(entry)
        return found

    @cached_property
    def originals(self) -> set[Entry]:
        """The entries that have a copy or a translation."""
        return {copy.original for copy in self.catalog.copies.values()}

    @cached_property
    def tags(self) -> dict[str, Tag]:
        """Every tag, by its case-folded name."""
        tags: dict[str, Tag] = {}
        taken = set(self.taken)  # tags can collide: `c++` and `c#` have the same slug
        for entry in self.catalog.entries:
            names = {name.casefold(): name for name in entry.tags}
            for key, name in names.items():
                if key not in tags:
                    page = free_page(f"{self.pages['tags']}/{short_slug(key)}", key, taken)
                    taken.add(page)
                    tags[key] = Tag(name, page)
                tags[key].entries.append(entry)
        return tags

    @cached_property
    def standings(self) -> tickets.TicketGraph:
        """Each ticket's dependencies, dependants, parents and children."""
        return tickets.TicketGraph(self.catalog)

    @cached_property
    def version_pages(self) -> dict[Entry, str]:
        """The folder of the versions page of each entry that has a diff to show."""
        return {
            entry: self.free_folder(f"{VERSIONS}/{entry.page}/{entry.anchor}".rstrip("/"))
            for entry, versions in self.catalog.versions.items()
            if any(version.before for version in versions)
        }

    def version_url(
        self, entry: Entry, here: RelativeLinks, commit: Commit | None = None
    ) -> str | None:
        """Return the URL of an entry's versions page, or of a commit on it. None if not shown."""
        if entry not in self.version_pages:
            return None
        if commit is None:
            return here.page(self.version_pages[entry])
        is_shown = any(one.commit is commit and one.after for one in self.catalog.versions[entry])
        return here.page(self.version_pages[entry], commit.hash[:7]) if is_shown else None

    def events_of(self, entry: Entry) -> list[events.Event]:
        """Return an entry's events, each on the day on which it reached the main line."""
        arrival = self.catalog.arrivals.get(entry, Arrival())
        if isinstance(entry.details, Ticket) and entry.details.closed and not arrival.closed:
            arrival = arrival._replace(closed=self._closing_of_a_child(entry, entry.details.closed))
        return list(events.on_main_line(entry, arrival))

    def _closing_of_a_child(self, ticket: Entry, day: str) -> Commit | None:
        """Return the commit that closed a child of this day. A phase ends with its last plan."""
        closings = (
            self.catalog.arrivals.get(child, Arrival()).closed
            for child in self.standings.of(ticket).children
            if isinstance(child.details, Ticket) and child.details.closed == day
        )
        return max(filter(None, closings), key=lambda commit: commit.arrived, default=None)

    def tree(self, section: str) -> SectionTree:
        if section not in self._trees:
            self._trees[section] = SectionTree(section, self.by_section[section])
        return self._trees[section]

    @cached_property
    def findings(self) -> list[Finding]:
        """The health findings, excluding any that reveal an unpublished source, even by name."""
        return report.published(self.catalog, self.options)

    @cached_property
    def waiting(self) -> list[tuple[Entry, ReviewItem]]:
        """The items that are waiting for a person's review, oldest first."""
        return review.waiting(self.catalog)

    @cached_property
    def templates(self) -> Environment:
        return templating.environment(self.settings.overrides, date.today())

    def tag_page(self, name: str) -> str | None:
        """Return the folder of a tag's page, if any entry has the tag."""
        tag = self.tags.get(name.casefold())
        return tag.page if tag else None

    def properties_of(self, entry: Entry) -> properties.PropertyLayout:
        """Return the properties that an entry's page shows."""
        return properties.laid_out(self.catalog, entry, self._tickets_shown_above(entry))

    def _tickets_shown_above(self, entry: Entry) -> list[Entry]:
        """Return the tickets shown above a ticket's properties, which need not repeat them."""
        if entry.kind != "ticket":
            return []
        standing = self.standings.of(entry)
        return standing.waits_for + standing.parents

    def commands(self, item: ReviewItem) -> list[str]:
        """Return the alternative commands that resolve an item waiting for review."""
        return review.commands(item)

    def shows(self, section: str) -> bool:
        """Return whether the `sections` option allows a section."""
        return section in self.options.sections

    def free_folder(self, name: str) -> str:
        """Return the folder for a generated page: `name`, unless a user's page already has it."""
        return free_page(name, name, self.taken)

    def here(self, folder: str) -> RelativeLinks:
        """Return the link builder for a page in this folder."""
        return RelativeLinks(folder, self.settings.directory_urls)

    def render(self, template: str, here: RelativeLinks, **values: Any) -> str:
        """Render a template, given its name without folder and extension."""
        found = self.templates.get_template(f"learnsite/{template}.html")
        return found.render(site=self, here=here, **values)

    def file_url(self, path: str, line: int = 1) -> str | None:
        """Return the URL of a file's line on the forge, such as GitHub, or None if not hosted."""
        forge = self.settings.forge
        if forge is None or path not in self.catalog.hosted:
            return None
        return forge.file(path, f"L{line}" if line > 1 else "")

    def promotions(self, entry: Entry, here: RelativeLinks) -> list[tuple[str, str | None]]:
        """Return each path that a learning was promoted to, with its link.

        Unpublished paths are left out.
        """
        return [
            (path, self.renderer.href(target, here))
            for path, target in self.catalog.promotions.get(entry, ())
            if target.fault != "unpublished"
        ]
