"""A Markdown copy beside each page of entries, for agents."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from learnsite.model.entry import Entry
from learnsite.site import labels
from learnsite.site.context import Context
from learnsite.site.page import Output, StaticFile
from learnsite.site.render import as_markdown


def outputs(site: Context) -> Iterator[Output]:
    for entries in site.by_page.values():
        yield from _of_page(site, entries)


def in_folder(site: Context, folder: str) -> Iterator[Output]:
    if entries := site.by_page.get(folder.casefold()):
        yield from _of_page(site, entries)


def _of_page(site: Context, entries: list[Entry]) -> Iterator[Output]:
    if site.settings.markdown_copies:
        yield StaticFile.of_text(as_markdown.file(entries[0]), partial(_text, site, entries))


def _text(site: Context, entries: list[Entry]) -> str:
    first = entries[0]
    here = site.here(first.page)
    parts = as_markdown.commit_notice(site)
    if first.anchor:
        parts.append(f"# {labels.shared_title(first)}\n")
        parts += (as_markdown.text(site, entry, here, heading_mark="##") for entry in entries)
    else:
        parts.append(as_markdown.text(site, first, here))
    return "\n".join(parts)
