"""What every page is built from."""

from __future__ import annotations

from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from typing import Any

from jinja2 import Environment

from learnsite.catalog import review
from learnsite.catalog.addresses import folders_of, free_page
from learnsite.catalog.health import report
from learnsite.catalog.past.trail import Trails
from learnsite.model.catalog import Catalog
from learnsite.model.entry import Entry, Waiting
from learnsite.model.history import Commit
from learnsite.model.kinds import SECTIONS
from learnsite.model.problem import Finding
from learnsite.site.page import Settings
from learnsite.site.parts import news, properties, tickets
from learnsite.site.parts.section_tree import SectionTree
from learnsite.site.render import templating
from learnsite.site.render.images import Images
from learnsite.site.render.markup import Renderer
from learnsite.site.urls import Here
from learnsite.source.config.options import Options
from learnsite.text.words import short_slug

VERSIONS = "versions"  # the folder of the pages of earlier versions


@dataclass
class Tag:
    name: str
    page: str
    entries: list[Entry] = field(default_factory=list)


class Context:
    """Templates see this as `site`.

    A server makes one at every change, so whatever goes through all entries waits until it is used.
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
        self.taken = frozenset(folders_of(catalog.own_pages))  # by the user's own pages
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
    def tags(self) -> dict[str, Tag]:
        """Every tag, by its case-folded name."""
        tags: dict[str, Tag] = {}
        taken = set(self.taken)  # since `c++` and `c#` have one slug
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
    def standings(self) -> tickets.Standings:
        """How each ticket stands to the others."""
        return tickets.Standings(self.catalog)

    @cached_property
    def commits(self) -> list[news.News]:
        """What each commit did to current knowledge, the newest first."""
        return news.of(self.catalog) if self.shows("timeline") else []

    @cached_property
    def version_pages(self) -> dict[Entry, str]:
        """The folder for each entry that has a difference to show."""
        return {
            entry: self.free_folder(f"{VERSIONS}/{entry.page}/{entry.anchor}".rstrip("/"))
            for entry, versions in self.catalog.versions.items()
            if any(version.before for version in versions)
        }

    def version_url(self, entry: Entry, here: Here, commit: Commit | None = None) -> str | None:
        """Return the link to an entry's versions, or to one of them, if that is shown."""
        if entry not in self.version_pages:
            return None
        if commit is None:
            return here.page(self.version_pages[entry])
        is_shown = any(one.commit is commit and one.after for one in self.catalog.versions[entry])
        return here.page(self.version_pages[entry], commit.hash[:7]) if is_shown else None

    def tree(self, section: str) -> SectionTree:
        if section not in self._trees:
            self._trees[section] = SectionTree(section, self.by_section[section])
        return self._trees[section]

    @cached_property
    def findings(self) -> list[Finding]:
        """The health findings that say nothing of an unpublished source, not even its name."""
        return report.published(self.catalog, self.options)

    @cached_property
    def waiting(self) -> list[tuple[Entry, Waiting]]:
        """What waits for a person, oldest first."""
        return review.waiting(self.catalog)

    @cached_property
    def templates(self) -> Environment:
        return templating.environment(self.settings.overrides, date.today())

    def tag_page(self, name: str) -> str | None:
        """Return the folder of a tag's page, if any entry has the tag."""
        tag = self.tags.get(name.casefold())
        return tag.page if tag else None

    def properties_of(self, entry: Entry) -> properties.Laid:
        """Return the properties that an entry's page shows."""
        return properties.laid_out(self.catalog, entry, self._above_properties(entry))

    def _above_properties(self, entry: Entry) -> list[Entry]:
        """Return the tickets that a page shows with their statuses, and so need not name again."""
        if entry.kind != "ticket":
            return []
        standing = self.standings.of(entry)
        return standing.waits_for + standing.parents

    def commands(self, item: Waiting) -> list[str]:
        """Return the command lines of which any one settles the item."""
        return review.commands(item)

    def shows(self, section: str) -> bool:
        """Return whether the `sections` option allows a section."""
        return section in self.options.sections

    def free_folder(self, name: str) -> str:
        """Return the folder for a page of ours: its name, unless one of the user's lies there."""
        return free_page(name, name, self.taken)

    def here(self, folder: str) -> Here:
        """Return what makes the links of a page in this folder."""
        return Here(folder, self.settings.directory_urls)

    def render(self, template: str, here: Here, **values: Any) -> str:
        """Return the HTML of a template, which is named without its folder and extension."""
        found = self.templates.get_template(f"learnsite/{template}.html")
        return found.render(site=self, here=here, **values)

    def file_url(self, path: str, line: int = 1) -> str | None:
        """Return where the repository's host shows a line of a file."""
        forge = self.settings.forge
        if forge is None or path not in self.catalog.hosted:
            return None
        return forge.file(path, f"L{line}" if line > 1 else "")

    def promotions(self, entry: Entry, here: Here) -> list[tuple[str, str | None]]:
        """Return each path that a learning was promoted to, with its link.

        An unpublished one is not even named.
        """
        return [
            (path, self.renderer.href(target, here))
            for path, target in self.catalog.promotions.get(entry, ())
            if target.fault != "unpublished"
        ]
