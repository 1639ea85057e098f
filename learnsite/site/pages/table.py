"""The table of all page types. To add a page, write a module and a template, and add a row here."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

from learnsite.site.context import Context
from learnsite.site.page import Output
from learnsite.site.pages import (
    assets,
    card,
    catalog_json,
    entries,
    feed,
    file_lookup,
    health,
    hub_json,
    images,
    ledger,
    llms_txt,
    markdown_copies,
    overview,
    review,
    schemas,
    section_lists,
    sidebar_trees,
    tags,
    timeline,
    versions,
)


class PageType(NamedTuple):
    """One type of page, or of other file.

    `outputs` yields the type's files, or nothing if this site has none. After every change,
    `serve` takes the first file to check whether the navigation has changed. So the first must be
    quick to yield: put the work in its `render` or `make`. Unless the first file is at the site
    root, all the others must be in the same top-level folder.

    A type with very many files may also give `in_folder`, which yields at least the files in one
    folder of the site. `serve` then calls only `in_folder`, so such a type must not add a section
    that has no entries.
    """

    outputs: Callable[[Context], Iterator[Output]]
    in_folder: Callable[[Context, str], Iterator[Output]] | None = None


# Order matters. The navigation links to the first page of each section.
# Entry pages come after the lists, because an entry's page replaces a list with the same path.
PAGE_TYPES = (
    PageType(assets.outputs),
    PageType(file_lookup.outputs),
    PageType(schemas.outputs),
    PageType(catalog_json.outputs),
    PageType(card.outputs),
    PageType(hub_json.outputs),
    PageType(llms_txt.outputs),
    PageType(feed.outputs),
    PageType(overview.outputs),
    PageType(section_lists.outputs, section_lists.in_folder),
    PageType(ledger.outputs, ledger.in_folder),
    PageType(timeline.outputs),
    PageType(tags.outputs),
    PageType(review.outputs),
    PageType(health.outputs),
    PageType(entries.outputs, entries.in_folder),
    PageType(versions.outputs, versions.in_folder),
    PageType(markdown_copies.outputs, markdown_copies.in_folder),
    PageType(sidebar_trees.outputs, sidebar_trees.in_folder),
    PageType(images.outputs, images.in_folder),
)
