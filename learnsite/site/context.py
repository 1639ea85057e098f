"""What every page is built from."""

from __future__ import annotations

from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from typing import Any

from learnsite.catalog import health, review
from learnsite.catalog.addresses import folders_of, free_page
from learnsite.catalog.trail import Trails
from learnsite.model.catalog import Catalog
from learnsite.model.entry import Entry, Waiting
from learnsite.model.problem import Problem
from learnsite.site import labels, templating
from learnsite.site.images import Images
from learnsite.site.markup import Renderer
from learnsite.site.page import Settings
from learnsite.site.urls import Here
from learnsite.source.options import Options
from learnsite.text.words import short_slug


@dataclass
class Tag:
    name: str
    page: str
    entries: list[Entry] = field(default_factory=list)


class Context:
    """Templates see this as `site`."""

    def __init__(
        self, catalog: Catalog, options: Options, settings: Settings, images: Images
    ) -> None:
        self.catalog = catalog
        self.options = options
        self.settings = settings
        self.trails = Trails(catalog)
        self.taken = folders_of(catalog.own_pages)
        self.pages = {
            name: free_page(name, name, self.taken) for name in ("overview", *labels.SECTIONS)
        }
        self.by_section: dict[str, list[Entry]] = {name: [] for name in labels.SECTIONS}
        self.members: dict[Entry, list[Entry]] = {}
        self.by_page: dict[str, list[Entry]] = {}
        for entry in self.catalog.entries:
            self.by_page.setdefault(entry.page.casefold(), []).append(entry)
            self.by_section[entry.section].append(entry)
            if entry.parent:
                self.members.setdefault(entry.parent, []).append(entry)
        self.by_section = {name: entries for name, entries in self.by_section.items() if entries}
        self.tags = self._tags()
        self.renderer = Renderer(catalog, self.pages, images, settings.forge)
        self.templates = templating.environment(settings.overrides, date.today())

    def _tags(self) -> dict[str, Tag]:
        """By name, case-folded."""
        tags: dict[str, Tag] = {}
        for entry in self.catalog.entries:
            for key, name in {name.casefold(): name for name in entry.tags}.items():
                if key not in tags:
                    tags[key] = Tag(
                        name, free_page(f"{self.pages['tags']}/{short_slug(key)}", key, self.taken)
                    )
                    self.taken.add(tags[key].page)
                tags[key].entries.append(entry)
        return tags

    @cached_property
    def findings(self) -> list[Problem]:
        """The health findings that say nothing of an unpublished source, not even its name."""
        return health.published(self.catalog, self.options)

    @cached_property
    def waiting(self) -> list[tuple[Entry, Waiting]]:
        return review.waiting(self.catalog)

    def commands(self, item: Waiting) -> list[str]:
        return review.commands(item)

    def shows(self, section: str) -> bool:
        return section in self.options.sections

    def here(self, folder: str) -> Here:
        return Here(folder, self.settings.directory_urls)

    def render(self, template: str, here: Here, **values: Any) -> str:
        return self.templates.get_template(f"learnsite/{template}.html").render(
            site=self, here=here, **values
        )

    def file_url(self, path: str, line: int = 1) -> str | None:
        """Where the repository's host shows a line of a file."""
        forge = self.settings.forge
        if forge is None or path not in self.catalog.hosted:
            return None
        return forge.file(path, f"L{line}" if line > 1 else "")

    def promotions(self, entry: Entry, here: Here) -> list[tuple[str, str | None]]:
        """Each path that a learning was promoted to, with its link. An unpublished one is not even named."""
        targets = self.catalog.promotions.get(entry, ())
        return [
            (path, self.renderer.href(t, here)) for path, t in targets if t.fault != "unpublished"
        ]
