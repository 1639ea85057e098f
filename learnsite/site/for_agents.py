"""The site for agents: llms.txt, llms-full.txt, and a Markdown copy beside each page."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from learnsite.model.details import LedgerPeriod
from learnsite.model.entry import Entry
from learnsite.site import labels
from learnsite.site.context import Context
from learnsite.site.markup import title_text
from learnsite.site.page import Download
from learnsite.site.urls import Here
from learnsite.text.document import Reference, parse
from learnsite.text.parser import markdown, plain
from learnsite.text.relink import relink
from learnsite.text.words import as_label, one_line, shorten

_ABOUT = (
    "What this project holds true now, and how it came to it, as its coding agents recorded it."
)


def indexes(site: Context) -> Iterator[Download]:
    """Every link is relative to the file that holds it."""
    root, entries = site.here(""), site.catalog.entries
    head = (
        f"# {one_line(site.settings.name)}\n\n> {one_line(site.settings.description) or _ABOUT}\n"
    )
    yield Download.of_text("llms.txt", partial(_index, site, head, root))
    yield Download.of_text(
        "llms-full.txt",
        lambda: "\n".join(
            [head, *(_markdown(site, e, root, "#") for e in entries if e.layer == "current")]
        ),
    )


def copy(site: Context, shared: list[Entry]) -> Download:
    """Of the entries of one page."""
    first, here = shared[0], site.here(shared[0].page)

    def text() -> str:
        parts = [_markdown(site, entry, here, "##" if entry.anchor else "#") for entry in shared]
        title = (
            [f"# {first.group or labels.SECTIONS[first.section].title}\n"] if first.anchor else []
        )
        return "\n".join([*title, *parts])

    return Download.of_text(f"{first.page}/index.md", text)


def _copy_url(site: Context, entry: Entry, here: Here, fragment: str = "") -> str:
    return (
        here.file(f"{entry.page}/index.md", fragment)
        if site.settings.markdown_copies
        else here.entry(entry, fragment)
    )


def _index(site: Context, head: str, root: Here) -> str:
    sections: dict[str, list[str]] = {}
    for entry in (entry for held in site.by_section.values() for entry in held):
        summary = shorten(plain(entry.summary, code_mark="`"), 240) or labels.KINDS[entry.kind]
        heading = "Optional" if entry.layer == "history" else labels.SECTIONS[entry.section].title
        name, url = (
            as_label(title_text(entry.title)),
            _copy_url(site, entry, root).removeprefix("./"),
        )
        sections.setdefault(heading, []).append(f"- [{name}]({url}): {summary}\n")
    ordered = sorted(sections, key=lambda heading: heading == "Optional")
    return head + "".join(f"\n## {heading}\n\n{''.join(sections[heading])}" for heading in ordered)


def _markdown(site: Context, entry: Entry, here: Here, level: str) -> str:
    facts = [
        labels.KINDS[entry.kind],
        entry.status,
        entry.date,
        *(f"{k}: {v}" for k, v in entry.facts.items()),
    ]
    about = " · ".join(filter(None, [*facts, f"`{entry.source}`"]))
    texts = [
        relink(text, partial(_address, site, entry, here))
        for text in (entry.notice, entry.preface, entry.body)
        if text
    ]
    if isinstance(entry.details, LedgerPeriod):
        texts.append(
            "\n".join(
                f"- {event.time} {event.type}: {event.reason}" for event in entry.details.events
            )
        )
    title = [] if parse(entry.body).title and entry.whole_file else [f"{level} {entry.title}"]
    return (
        "\n\n".join(filter(None, [*title, *(text.strip("\n") for text in texts), f"_{about}_"]))
        + "\n"
    )


def _address(
    site: Context, entry: Entry, here: Here, reference: Reference
) -> tuple[str | None, bool]:
    target = site.catalog.target(entry, reference.form, reference.target)
    if reference.form in ("link", "image") and not any(target):
        target = site.catalog.target(
            entry, reference.form, markdown().normalizeLink(reference.target)
        )
    if target.file and (image := site.renderer.images.shown(target.file, here)):
        return image, reference.form == "embed"
    if target.entry:
        fragment = "" if target.fragment.startswith("block-") else target.fragment
        return _copy_url(site, target.entry, here, fragment), False
    return target.url or site.renderer.href(target, here), False
