"""Each section's list page, with the order and the headings of its rows."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from learnsite.catalog import tickets
from learnsite.model.details import Knowledge
from learnsite.model.entry import Entry
from learnsite.model.kinds import KINDS
from learnsite.site import labels
from learnsite.site.context import Context
from learnsite.site.page import Output, top_folder
from learnsite.site.parts import agent_load_table, pagination
from learnsite.site.parts.listings import Listing, Row, newest_first, section_row

# The glossary's terms share the section's own page, and the ledger has a module of its own.
_LISTED_ELSEWHERE = ("glossary", "ledger")
_LEARNING_ORDER = ("unpromoted", "promoted", "dismissed")


def outputs(site: Context) -> Iterator[Output]:
    for section in site.by_section:
        yield from _of_section(site, section)


def in_folder(site: Context, folder: str) -> Iterator[Output]:
    for section in site.by_section:
        if site.pages[section] == top_folder(folder):
            yield from _of_section(site, section)


def _of_section(site: Context, section: str) -> Iterator[Output]:
    if section in _LISTED_ELSEWHERE:
        return
    style = _STYLES.get(section, _DEFAULT_STYLE)
    if section == "knowledge" and any(map(_has_hits, site.by_section[section])):
        style = style._replace(columns=("Lesson", "Tier", "Hits", "Date"))
    make_rows = partial(style.rows, site.by_section[section])
    if section == "tickets":
        make_rows = partial(_with_ticket_filters, site, make_rows)
    listing = Listing(section, make_rows, style.layout, style.columns, tools=style.tools)
    if section == "instructions":
        listing.header = "loads"
        listing.make_extras = partial(agent_load_table.table, site)
    yield from pagination.outputs(site, listing)


def _has_hits(entry: Entry) -> bool:
    return isinstance(entry.details, Knowledge) and entry.details.hits is not None


def _by_group(entries: list[Entry]) -> Iterator[Row]:
    def sort_key(entry: Entry) -> tuple[str, str, str]:
        return entry.group.casefold(), entry.layer, entry.title.casefold()

    for entry in sorted(entries, key=sort_key):
        if entry.parent is None:
            yield section_row(entry, entry.group)


def _documents(entries: list[Entry]) -> Iterator[Row]:
    """Yield the current documents by folder, and then those that are history."""
    for layer in labels.LAYERS:
        for row in _by_group([entry for entry in entries if entry.layer == layer]):
            heading = row.group if layer == "current" else f"{labels.LAYERS[layer]}: {row.group}"
            yield replace(row, group=heading.removesuffix(": "))


def _knowledge(entries: list[Entry]) -> Iterator[Row]:
    for entry in sorted(entries, key=lambda entry: entry.group.casefold()):
        yield section_row(entry, entry.group)


def _decisions(entries: list[Entry]) -> Iterator[Row]:
    for entry in sorted(newest_first(entries), key=lambda entry: entry.retired):
        yield section_row(entry, "No longer in force" if entry.retired else "")


def _by_month(entries: list[Entry]) -> Iterator[Row]:
    for entry in newest_first(entries):
        yield section_row(entry, labels.month(entry.date))


def _tickets(entries: list[Entry]) -> Iterator[Row]:
    for entry in newest_first(entries):
        if not KINDS[entry.kind].is_attachment:
            yield section_row(entry)


def _with_ticket_filters(site: Context, rows: Callable[[], Iterator[Row]]) -> Iterator[Row]:
    for row in rows():
        if row.entry:
            readiness = site.standings.readiness(row.entry)
            row.facets.update(
                state=[readiness] if readiness else [], assignee=tickets.assignees(row.entry)
            )
        yield row


def _learnings(entries: list[Entry]) -> Iterator[Row]:
    def sort_key(entry: Entry) -> tuple[int, str]:
        status = entry.status or ""
        if status in _LEARNING_ORDER:
            return _LEARNING_ORDER.index(status), status
        return len(_LEARNING_ORDER), status

    for entry in sorted(newest_first(entries), key=sort_key):
        yield section_row(entry, (entry.status or "").capitalize())


class _Style(NamedTuple):
    """How a section's list is built. `rows` makes the rows, and the rest is passed to `Listing`."""

    rows: Callable[[list[Entry]], Iterator[Row]]
    layout: str = "list"
    columns: tuple[str, ...] = ()
    tools: str = ""


_DEFAULT_STYLE = _Style(_by_group)
_STYLES = {
    "agents": _Style(_by_group, "card"),
    "skills": _Style(_by_group, "card"),
    "knowledge": _Style(_knowledge, "knowledge", ("Lesson", "Status", "Date")),
    "docs": _Style(_documents),
    "decisions": _Style(_decisions),
    "journal": _Style(_by_month),
    "plans": _Style(_by_month),
    "tickets": _Style(
        _tickets, "ticket", ("Id", "Title", "Status", "Type", "Priority", "Date"), "views"
    ),
    "learnings": _Style(_learnings, "learning", ("Ticket", "Finding", "Status", "Date")),
}
