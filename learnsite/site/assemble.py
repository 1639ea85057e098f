"""Assembling the site from a catalog of published entries."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

from learnsite.model.catalog import Catalog
from learnsite.model.entry import Entry
from learnsite.model.problem import Problem
from learnsite.site.context import Context
from learnsite.site.page import Output, Settings, Site, index_file, top_folder
from learnsite.site.pages.table import PAGE_TYPES, PageType
from learnsite.site.render.images import Images
from learnsite.site.search import entry_records
from learnsite.site.search.search_record import Record, record_name
from learnsite.source.config.options import Options
from learnsite.source.protocol import Source


class Assembly:
    """The site's files and search records, computed lazily so that one page is quick to get."""

    def __init__(
        self, catalog: Catalog, options: Options, settings: Settings, source: Source
    ) -> None:
        """Only images are read from the source."""
        self.catalog = catalog
        self._site = Context(catalog, options, settings, Images(catalog, options, source))

    def whole(self) -> Site:
        """Return the site with all its outputs listed, but not yet rendered."""
        catalog = self.catalog
        by_file = {
            output.file: output
            for page_type in PAGE_TYPES
            for output in page_type.outputs(self._site)
        }
        problems = [*catalog.problems, *self._site.images.problems()]
        if not (catalog.entries or self._site.settings.members):
            problems.append(_nothing_published(catalog, self._site.options))
        claimed = set(catalog.claimed)
        shown = {entry.source for entry in catalog.entries} | catalog.shared_files.keys()
        return Site(
            outputs=list(by_file.values()),
            problems=self._site.options.without_ignored(problems),
            claimed=claimed,
            withheld=claimed - shown,
        )

    def find(self, file: str) -> Output | None:
        """Return one file of the site, without listing them all."""
        return next((output for output in self._candidates(file) if output.file == file), None)

    def outline(self) -> tuple[object, ...]:
        """Return the site structure that any page may show: the sections and the fixed files.

        The server compares it between changes, to see whether the navigation has changed.
        """
        return list(self._site.by_section), list(self._first_files.values())

    def names(self) -> Iterator[tuple[str, object]]:
        """Yield the page of each entry and tag, with the values that links to it may show."""
        for entry in self.catalog.entries:
            yield entry.page, (entry.title, entry.group, entry.source)
        for tag in self._site.tags.values():
            yield tag.page, tag.name

    def records(self) -> Iterator[Record]:
        """Yield the search record of each entry."""
        return (entry_records.record(self._site, entry) for entry in self.catalog.entries)

    def record(self, name: str) -> Record | None:
        """Return the record that has this name, if there is one."""
        entry = self._by_record_name.get(name)
        return entry_records.record(self._site, entry) if entry else None

    @cached_property
    def _by_record_name(self) -> dict[str, Entry]:
        entries = self.catalog.entries
        return {record_name(index_file(entry.page), entry.anchor): entry for entry in entries}

    @cached_property
    def _first_files(self) -> dict[PageType, str]:
        """The first file of each page type, excluding types with `in_folder` or with no files."""
        found = {}
        for page_type in PAGE_TYPES:
            if page_type.in_folder:
                continue
            if first := next(page_type.outputs(self._site), None):
                found[page_type] = first.file
        return found

    def _candidates(self, file: str) -> Iterator[Output]:
        """Yield every output that could be this file."""
        folder = file.rpartition("/")[0]
        for page_type in reversed(PAGE_TYPES):
            if page_type.in_folder:
                yield from page_type.in_folder(self._site, folder)
        for page_type, first in self._first_files.items():
            if top_folder(first.rpartition("/")[0]) in ("", top_folder(folder)):
                yield from page_type.outputs(self._site)


def _nothing_published(catalog: Catalog, options: Options) -> Problem:
    """Return the warning for a site with no entries, with a hint on how to publish some."""
    if catalog.unread_layouts:
        remedy = f"Give the plugin the option `{options.line_enabling(catalog.unread_layouts)}`."
    elif catalog.withheld:
        remedy = "Every note is git-ignored, private, excluded or outside `sections`."
    else:
        remedy = "To publish a folder of Markdown, give the plugin the option `folders: [NAME]`."
    return Problem("warning", "nothing-published", ".", 1, "Found nothing to publish.", remedy)
