"""llms.txt and llms-full.txt. Every link in them is relative to the site root."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from urllib.parse import quote

from learnsite.model.entry import Entry
from learnsite.site import labels
from learnsite.site.context import Context
from learnsite.site.page import Output, StaticFile
from learnsite.site.render import as_markdown
from learnsite.site.render.inline import title_text
from learnsite.text.markdown.parser import plain
from learnsite.text.strings import as_label, one_line, shorten

_ABOUT = (
    "What this project holds true now, and how it came to it, as its coding agents recorded it."
)
_OPTIONAL = "Optional"  # the format's heading for what a reader may skip
_SUMMARY_LENGTH = 240


def outputs(site: Context) -> Iterator[Output]:
    yield StaticFile.of_text("llms.txt", partial(_index, site))
    yield StaticFile.of_text("llms-full.txt", partial(_full_text, site))


def _head(site: Context) -> str:
    about = one_line(site.settings.description) or _ABOUT
    head = f"# {one_line(site.settings.name)}\n\n> {about}\n"
    return "\n".join([head, *as_markdown.commit_notice(site)])


def _members(site: Context, file: str) -> str:
    """Return a hub's list of its members, each with a link to its own file of this name."""
    cards = site.settings.members.cards() if site.settings.members else {}
    lines = "".join(
        f"- [{as_label(name)}]({quote(name)}/{file}): {_summary(card.summary) or card.sizes}\n"
        for name, card in cards.items()
    )
    return lines and f"\n## Repositories\n\n{lines}"


def _summary(markdown: str) -> str:
    return shorten(plain(markdown, code_mark="`"), _SUMMARY_LENGTH)


def _index(site: Context) -> str:
    """Return llms.txt, with a line for each entry: current entries by section, then history."""
    parts = [_head(site), _members(site, "llms.txt")]
    history: list[Entry] = []
    for section, entries in site.by_section.items():
        current = [entry for entry in entries if entry.layer == "current"]
        parts.append(_index_section(site, labels.SECTIONS[section].title, current))
        history += [entry for entry in entries if entry.layer == "history"]
    parts.append(_index_section(site, _OPTIONAL, history))
    return "".join(parts)


def _index_section(site: Context, heading: str, entries: list[Entry]) -> str:
    if not entries:
        return ""
    lines = "".join(_index_line(site, entry) for entry in entries)
    return f"\n## {heading}\n\n{lines}"


def _index_line(site: Context, entry: Entry) -> str:
    name = as_label(title_text(entry.title))
    url = as_markdown.url(site, entry, site.here("")).removeprefix("./")
    return f"- [{name}]({url}): {_summary(entry.summary) or labels.KINDS[entry.kind]}\n"


def _full_text(site: Context) -> str:
    """Return llms-full.txt, with the text of all current entries."""
    top = site.here("")
    current = (entry for entry in site.catalog.entries if entry.layer == "current")
    head = _head(site) + _members(site, "llms-full.txt")
    return "\n".join([head, *(as_markdown.text(site, entry, top) for entry in current)])
