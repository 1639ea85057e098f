"""Renders an entry as Markdown for agents, with its links rewritten to work on the site."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from learnsite.catalog import properties
from learnsite.model.details import LedgerPeriod, Ticket
from learnsite.model.entry import Entry
from learnsite.site import labels
from learnsite.site.context import Context
from learnsite.site.urls import RelativeLinks
from learnsite.text.editing.blocks import escape_line
from learnsite.text.editing.relink import relink
from learnsite.text.markdown.document import parse
from learnsite.text.markdown.slots import Reference
from learnsite.text.strings import as_literal


def file(entry: Entry) -> str:
    """Return the file in the site that holds the Markdown copy of an entry's page."""
    return f"{entry.page}/index.md"


def url(site: Context, entry: Entry, here: RelativeLinks, fragment: str = "") -> str:
    """Return a link to an entry's Markdown copy, or to its page if the site has no copies."""
    if site.settings.markdown_copies:
        return here.file(file(entry), fragment)
    return here.entry(entry, fragment)


def commit_notice(site: Context) -> list[str]:
    """Return the paragraph that names the commit of a site built with `--at`, or no paragraph."""
    commit = site.options.at
    if commit is None:
        return []
    return [f"This is the knowledge as it stood on {commit.day} (commit {commit.hash}).\n"]


def text(site: Context, entry: Entry, here: RelativeLinks, heading_mark: str = "#") -> str:
    """Return an entry's title, its text, its properties, and a line of facts about it."""
    parts = []
    has_own_title = entry.whole_file and parse(entry.body).title
    if not has_own_title:
        parts.append(f"{heading_mark} {entry.title}")
    parts.append("\n".join(_warnings(site, entry)))
    address = partial(_address, site, entry, here)
    for written in (entry.notice, entry.preface, entry.body, entry.afterword):
        if written:
            parts.append(relink(written, address).strip("\n"))
    if isinstance(entry.details, LedgerPeriod):
        lines = (f"- {event.time} {event.type}: {event.reason}" for event in entry.details.events)
        parts.append("\n".join(lines).strip("\n"))
    parts.append("\n".join(relink(line, address) for line in _property_lines(site, entry)))
    parts.append(f"_{_facts(entry)}_")
    return "\n\n".join(filter(None, parts)) + "\n"


def _warnings(site: Context, entry: Entry) -> Iterator[str]:
    """Yield a quoted list of the entry's failed claims, to stand before its text."""
    for claim in site.catalog.stale(entry):
        yield f"> - Stale: “{as_literal(claim.quote.sentence)}” {claim.evidence}"


def _property_lines(site: Context, entry: Entry) -> Iterator[str]:
    """Yield the published front matter as a Markdown list.

    Header lines are skipped, because the entry's text already contains them.
    """
    for prop in properties.published(site.catalog, entry):
        if prop.is_header_line:
            continue
        if len(prop.values) == 1:
            yield f"- {escape_line(f'{prop.name}: {prop.values[0]}')}"
        else:
            yield f"- {escape_line(prop.name)}:"
            yield from (f"  - {escape_line(value)}" for value in prop.values)


def _facts(entry: Entry) -> str:
    facts = [labels.KINDS[entry.kind], entry.own_id, entry.status, entry.date]
    if isinstance(entry.details, Ticket) and entry.details.progress:
        facts.append(labels.progress(entry.details.progress))
    facts += [f"{label}: {value}" for label, value in entry.facts.items()]
    facts.append(f"`{entry.source}`")
    return " · ".join(filter(None, facts))


def _address(
    site: Context, entry: Entry, here: RelativeLinks, reference: Reference
) -> tuple[str | None, bool]:
    """Return a reference's URL, and whether the reference is an embed of an image."""
    target = site.catalog.target(entry, reference.form, reference.target)
    if target.file and (image := site.images.shown(target.file, here)):
        return image, reference.form == "embed"
    if target.entry:
        # Only the HTML has anchors for blocks.
        fragment = "" if target.fragment.startswith("block-") else target.fragment
        return url(site, target.entry, here, fragment), False
    return target.url or site.renderer.href(target, here), False
