"""What every page is built from."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property
from typing import Any

from learnsite.analysis import links
from learnsite.analysis.addresses import free_page
from learnsite.model import Entry, Problem, Waiting
from learnsite.repo.tree import Tree
from learnsite.site import labels, templating
from learnsite.site.markup import Renderer
from learnsite.site.page import Settings
from learnsite.site.urls import Here
from learnsite.text.words import short_slug
from learnsite.workflows import review
from learnsite.workflows.health import Health
from learnsite.workflows.load import Loaded


@dataclass
class Tag:
    name: str
    page: str
    entries: list[Entry] = field(default_factory=list)


class Context:
    """Templates see this as `site`."""

    def __init__(self, loaded: Loaded, health: Health, settings: Settings) -> None:
        self.loaded, self.health, self.settings, self.catalog = loaded, health, settings, loaded.catalog
        self.taken = loaded.taken
        self.pages = {name: free_page(name, name, self.taken) for name in ("overview", *labels.SECTIONS)}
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
        self.renderer = Renderer(loaded.resolver, self.pages, loaded.own_pages, settings.forge)
        self.templates = templating.environment(settings.overrides, date.today())

    def _tags(self) -> dict[str, Tag]:
        """By name, case-folded."""
        tags: dict[str, Tag] = {}
        for entry in self.catalog.entries:
            for key, name in {name.casefold(): name for name in entry.tags}.items():
                if key not in tags:
                    tags[key] = Tag(name, free_page(f"{self.pages['tags']}/{short_slug(key)}", key, self.taken))
                    self.taken.add(tags[key].page)
                tags[key].entries.append(entry)
        return tags

    @cached_property
    def findings(self) -> list[Problem]:
        """The health findings that say nothing of an unpublished source, not even its name."""
        withheld, tree = self.health.instructions.withheld, self.loaded.tree

        def is_public(problem: Problem) -> bool:
            if problem.code in ("unpublished-link", "unclear-privacy") or problem.path in withheld:
                return False
            if problem.code == "ambiguous-link" and any(path in problem.message for path in withheld):
                return False
            return problem.path == "." or not tree.why_unpublished(problem.path)

        # What git said may hold paths of this machine.
        quiet = Tree(tree.disk, tree.options, masked=True)
        public = filter(is_public, self.health.problems)
        return [replace(one, message=quiet.mask(one.message, ".")) if one.path == "." else one for one in public]

    @cached_property
    def waiting(self) -> list[tuple[Entry, Waiting]]:
        return review.waiting(self.catalog)

    def shows(self, section: str) -> bool:
        return section in self.loaded.tree.options.sections

    def here(self, folder: str) -> Here:
        return Here(folder, self.settings.directory_urls)

    def render(self, template: str, here: Here, **values: Any) -> str:
        return self.templates.get_template(f"learnsite/{template}.html").render(site=self, here=here, **values)

    def file_url(self, path: str, line: int = 1) -> str | None:
        """Where the repository's host shows a line of a file."""
        forge, disk = self.settings.forge, self.loaded.tree.disk
        if forge is None or disk.item(path) is None or disk.ignores.covers(path) or disk.ignores.is_nested(path):
            return None
        return forge.file(path, f"L{line}" if line > 1 else "")

    def promotions(self, entry: Entry, here: Here) -> list[tuple[str, str | None]]:
        """Each path that a learning was promoted to, with its link. An unpublished one is not even named."""
        targets = links.promotions(entry, self.loaded.resolver)
        return [(path, self.renderer.href(t, here)) for path, t in targets if t.fault != "unpublished"]
