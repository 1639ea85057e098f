"""`## Knowledge Base` and `## Accumulated Learnings`: one entry for each member, matched by the file it links to.

Which entries exist and what they say is derived. Their order, headings, arrows and separators, and any prose around
them, are someone's work and stay.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

from learnsite.cache import cached
from learnsite.model.problem import Refusal
from learnsite.systems.atl import entry_text
from learnsite.systems.atl.entry_text import Item
from learnsite.systems.atl.links import LINK, decode_target, encode_target
from learnsite.text import blocks
from learnsite.text.outline import Outline, Section


@dataclass(frozen=True)
class Form:
    title: str
    folder: str
    preamble: tuple[str, ...] = ()


KNOWLEDGE_BASE = Form("Knowledge Base", "children")
LEARNINGS = Form(
    "Accumulated Learnings",
    "learnings",
    ("(Auto-rebuilt by /save-learnings from learnings/*.md frontmatter. Do not edit by hand.)", ""),
)

Gone = Callable[[list[str]], set[str]]

_POINTER = re.compile(rf"\s*([-=>→⇒➜—–]*\s*){LINK}\s*")
_LISTED = re.compile(rf"\s*(?:[-*+]\s|\d+[.)]\s|\|).*?{LINK}")
_ENDS_IN_POINTER = re.compile(rf"(^|[>→⇒➜])[\s*_]*{LINK}[\s*_.]*$")
_RULE = re.compile(r"\s*([-*_])(\s*\1){2,}\s*")


def update(
    text: str, form: Form, summaries: dict[str, str], gone: Gone, *, reset: bool = False
) -> str:
    """Bring the section up to date. `summaries` is by link; `gone` says which other links lead nowhere now."""
    outline = Outline(text)
    found = _sections(outline, form)
    if len(found) > 1:
        message = f"'## {form.title}' repeats the section on line {found[0].start + 1}."
        raise Refusal("broken-markers", message, "Merge the two sections.", found[1].start + 1)
    if not found:
        return blocks.insert(outline, exact(form, summaries)) if summaries else text
    if reset:
        return outline.replaced(
            found[0].start, _end_of_prose(outline, found[0]), exact(form, summaries)
        )
    return _revise(outline, found[0], form, summaries, gone)


@cached
def for_display(text: str, form: Form, members: tuple[tuple[str, str], ...]) -> str:
    """The text with exactly these links and summaries, even where the file could not be rewritten."""
    summaries = dict(members)
    if not summaries and form.folder not in text.lower():
        return text
    outline = Outline(text)
    found = _sections(outline, form)
    for section in reversed(found):  # from the end, so that the lines above keep their numbers
        text = _revise(
            outline if section is found[-1] else Outline(text), section, form, summaries, None
        )
    shown = {link.casefold() for link in summaries}
    outline = Outline(text) if found else outline
    for section in _sections(outline, form):  # prose that tells of a member which is not shown
        for number, line in outline.prose(section.body, section.end):
            if any(link.casefold() not in shown for link in _members_linked(line, form)):
                outline.lines[number] = ""
    return "\n".join(outline.lines) if found else update(text, form, summaries, set)


def entries(text: str, form: Form) -> list[Item]:
    outline = Outline(text)
    return [item for section in _sections(outline, form) for item in _items(outline, section, form)]


def exact(form: Form, summaries: dict[str, str]) -> list[str]:
    """The whole section as the specification writes it."""
    entries = [
        line for link in sorted(summaries) for line in [*_entry(link, summaries[link], "→ "), ""]
    ]
    return [f"## {form.title}", "", *form.preamble, *entries][:-1]


def _sections(outline: Outline, form: Form) -> list[Section]:
    title = re.compile(rf"\W*{form.title}\W*(\(.*\))?", re.IGNORECASE)
    return [
        section
        for section in outline.sections
        if section.level == 2 and title.fullmatch(section.title)
    ]


def _heading(link: str) -> str:
    words = re.split(r"[-_\s]+", link.rpartition("/")[2].rpartition(".")[0])
    return "### " + blocks.inert(" ".join(word[:1].upper() + word[1:] for word in words))


def _entry(link: str, summary: str, arrow: str) -> list[str]:
    return [
        _heading(link),
        *([_summary_line(summary)] if summary else []),
        f"{arrow}[Details]({encode_target(link)})",
    ]


def _members_linked(line: str, form: Form) -> list[str]:
    links = (decode_target(match["target"]) for match in re.finditer(LINK, line))
    return [
        link
        for link in links
        if link.lower().startswith(f"{form.folder}/") and ".." not in link.split("/")
    ]


def _items(outline: Outline, section: Section, form: Form) -> list[Item]:
    headings = [s for s in outline.sections if section.start < s.start < section.end]
    items: list[Item] = []
    for heading, following in pairwise([section, *headings, None]):
        assert heading
        end = following.start if following else section.end
        linking = [
            (n, line, links)
            for n, line in outline.prose(heading.body, end)
            if (links := _members_linked(line, form))
        ]
        closing = [
            found
            for found in linking
            if _ENDS_IN_POINTER.search(found[1]) and not _LISTED.match(found[1])
        ]
        if heading is not section and len(closing) == 1:  # with several, the heading is a group's
            number, line, links = closing[0]
            pointer = _POINTER.fullmatch(line)
            items.append(
                Item(
                    links[-1],
                    heading.start,
                    heading.body,
                    number + 1,
                    pointer[1] if pointer else None,
                )
            )
            linking = [found for found in linking if found[0] > number]
        for number, line, links in linking:
            if (_POINTER.fullmatch(line) or _LISTED.match(line)) and not (
                items and number < items[-1].end
            ):
                last = number + 1
                while last < end and re.match(r"\s+(?![-*+]\s)\S", outline.lines[last]):
                    last += 1
                items.append(Item(links[0], number, number, last, None))
    return items


def _summary_line(summary: str) -> str:
    line = blocks.inert(summary)
    # Or it would read as an entry of its own.
    return (
        blocks.inert(blocks.without_local_links(line))
        if _ENDS_IN_POINTER.search(line) or _LISTED.match(line)
        else line
    )


def _revise(
    outline: Outline, section: Section, form: Form, summaries: dict[str, str], gone: Gone | None
) -> str:
    """Without `gone` it is for display: an entry whose member is not shown goes whole, prose and all."""
    lines, items = outline.lines, _items(outline, section, form)
    by_name = {link.casefold(): link for link in summaries}
    links = {
        item: item.link if item.link in summaries else by_name.get(item.link.casefold())
        for item in items
    }
    unknown = [item.link for item in items if links[item] is None]
    removed = gone(unknown) if gone else set(unknown)
    added = {link: summaries[link] for link in sorted(summaries.keys() - set(links.values()))}
    renamed = (
        _renamed(outline, [item for item in items if item.link in removed], added) if gone else {}
    )

    def revised(item: Item) -> tuple[str, list[str]]:
        """Return the entry's link and its lines, of which a removed one may have none left."""
        if item in renamed:
            return renamed[item], _relinked(lines, item, renamed[item])
        if item.link in removed:
            return item.link, entry_text.without_summary(outline, item) if gone else []
        summary = _summary_line(summaries.get(links[item] or "", ""))
        return item.link, entry_text.with_summary(outline, item, summary)

    # The section as alternating runs: what stands before an entry, then the entry.
    start = items[0].start if items else _end_of_prose(outline, section)
    end = items[-1].end if items else start
    gaps = [[], *(lines[before.end : after.start] for before, after in pairwise(items))]
    runs = [
        (link, gap, entry) for (link, entry), gap in zip(map(revised, items), gaps, strict=False)
    ]
    separator = next((gap for gap in reversed(gaps) if gap and _is_separator(gap)), [""])
    arrow = next((item.arrow for item in reversed(items) if item.arrow is not None), "→ ")
    in_order = [item.link for item in items] == sorted(item.link for item in items)
    new = {
        link: _entry(link, summary, arrow)
        for link, summary in added.items()
        if link not in renamed.values()
    }
    if in_order:  # so a renamed entry moves to its new place
        new |= {link: entry for link, _, entry in runs if link in added}
    runs = _without_empty([(link, gap, [] if link in new else entry) for link, gap, entry in runs])
    for link in sorted(new):
        at = bisect_left(runs, link, key=lambda run: run[0]) if in_order else len(runs)
        runs.insert(at, (link, separator if at else [], new[link]))
        if at == 0 and len(runs) > 1:
            runs[1] = (runs[1][0], runs[1][1] or separator, runs[1][2])

    body = [line for _, gap, entry in runs for line in (*gap, *entry)]
    if body and not items:
        body = ["", *body, *([""] if end < len(lines) and lines[end].strip() else [])]
    elif items and not body and not lines[start - 1].strip():
        start -= 1
    return outline.replaced(start, end, body)


Run = tuple[str, list[str], list[str]]


def _renamed(outline: Outline, removed: list[Item], added: dict[str, str]) -> dict[Item, str]:
    """Return the new link of each entry whose member has only moved, as its summary shows."""
    if len(removed) == 1 and list(added.values()) == [
        ""
    ]:  # with no summary, the entry's text is the only copy
        return dict(zip(removed, added, strict=True))
    found: dict[Item, str] = {}
    for item in removed:
        free = (link for link, summary in added.items() if summary and link not in found.values())
        if link := next(
            (link for link in free if entry_text.holds(outline, item, _summary_line(added[link]))),
            None,
        ):
            found[item] = link
    return found


def _relinked(lines: list[str], item: Item, link: str) -> list[str]:
    """Return an entry's lines for its member's new name. A heading of someone's own stays."""

    def retarget(found: re.Match[str]) -> str:
        is_own = decode_target(found["target"]) == item.link
        return f"[{found['label']}]({encode_target(link)})" if is_own else found[0]

    entry = [re.sub(LINK, retarget, line) for line in lines[item.start : item.end]]
    return [_heading(link), *entry[1:]] if entry[0] == _heading(item.link) else entry


def _without_empty(runs: list[Run]) -> list[Run]:
    """Drop emptied entries with their separators, but never prose or a group heading that stood between them."""
    kept: list[Run] = []
    carried: list[str] = []
    for link, gap, entry in runs:
        if not entry:
            carried += [] if _is_separator(gap) else gap
        else:
            plain = _is_separator(gap)
            kept.append((link, carried + ([] if plain and (carried or not kept) else gap), entry))
            carried = []
    while carried and not carried[-1].strip():
        carried.pop()
    return [*kept, ("\uffff", carried, [])] if carried else kept


def _is_separator(gap: list[str]) -> bool:
    return all(not line.strip() or _RULE.fullmatch(line) for line in gap)


def _end_of_prose(outline: Outline, section: Section) -> int:
    """Where a first entry goes: after the preamble, before a closing rule or another tool's block."""
    markers = (line for _, *lines in blocks.all_blocks(outline) for line in lines)
    end = min((line for line in markers if section.body <= line < section.end), default=section.end)
    while end > section.body and _is_separator([outline.lines[end - 1]]):
        end -= 1
    return end
