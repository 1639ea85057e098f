"""What every page is built from."""

from __future__ import annotations

from typing import Any

from learnsite.analysis.addresses import free_page
from learnsite.model import Entry
from learnsite.site import labels, templating
from learnsite.site.markup import Renderer
from learnsite.site.page import Settings
from learnsite.site.urls import Here
from learnsite.workflows.load import Loaded


class Context:
    """Templates see this as `site`."""

    def __init__(self, loaded: Loaded, settings: Settings) -> None:
        self.loaded, self.settings, self.catalog = loaded, settings, loaded.catalog
        self.by_section: dict[str, list[Entry]] = {name: [] for name in labels.SECTIONS}
        self.members: dict[Entry, list[Entry]] = {}
        for entry in self.catalog.entries:
            self.by_section[entry.section].append(entry)
            if entry.parent:
                self.members.setdefault(entry.parent, []).append(entry)
        self.by_section = {name: entries for name, entries in self.by_section.items() if entries}
        taken = loaded.taken
        self.pages = {name: free_page(name, name, taken) for name in ("overview", *labels.SECTIONS)}
        self.renderer = Renderer(loaded.resolver, self.pages, loaded.own_pages, settings.forge)
        self.templates = templating.environment(settings.overrides)

    def here(self, folder: str) -> Here:
        return Here(folder, self.settings.directory_urls)

    def render(self, template: str, here: Here, **values: Any) -> str:
        return self.templates.get_template(f"learnsite/{template}.html").render(site=self, here=here, **values)

    def source_url(self, entry: Entry) -> str | None:
        forge = self.settings.forge
        if forge is None or self.loaded.tree.disk.git.ignores(entry.source):
            return None
        return forge.file(entry.source) + ("" if entry.whole_file or entry.line == 1 else f"?plain=1#L{entry.line}")

    def path_url(self, path: str, here: Here) -> str | None:
        """A link for a path of the repository, if anything stands for it."""
        return self.renderer.href(self.loaded.resolver.path(path), here)
