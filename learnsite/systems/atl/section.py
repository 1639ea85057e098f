"""`## Knowledge Base` and `## Accumulated Learnings`: one entry for each member of an owner.

An entry is matched by the file that it links to. Which entries exist and what they say is derived.
Their order, headings, arrows and separators, and any prose around them, are someone's work and
stay.
"""

from __future__ import annotations

from learnsite.cache import cached
from learnsite.model.problem import Refusal
from learnsite.systems.atl.section_form import Form, exact
from learnsite.systems.atl.section_items import (
    Item,
    end_of_prose,
    items_in,
    members_linked,
    sections_of,
)
from learnsite.systems.atl.section_revision import revise
from learnsite.text import blocks
from learnsite.text.outline import Outline

Summaries = tuple[tuple[str, str], ...]  # each member's link, with its summary


@cached
def update(text: str, form: Form, members: Summaries, gone: frozenset[str], reset: bool) -> str:
    """Return the text with its section up to date. `gone` holds the links of deleted members."""
    summaries = dict(members)
    outline = Outline(text)
    found = sections_of(outline, form)
    if not found:
        return _with_new_section(outline, form, summaries)
    section, *repeated = found
    if repeated:
        message = f"'## {form.title}' repeats the section on line {section.start + 1}."
        raise Refusal("broken-markers", message, "Merge the two sections.", repeated[0].start + 1)
    if reset:
        end = end_of_prose(outline, section)
        return outline.replaced(section.start, end, exact(form, summaries))
    return revise(outline, section, form, summaries, gone)


@cached
def unmatched_links(text: str, form: Form, members: Summaries) -> list[str]:
    """Return the links of the entries that stand for none of these members."""
    known = {link.casefold() for link, _ in members}
    return [item.link for item in entries(text, form) if item.link.casefold() not in known]


def entries(text: str, form: Form) -> list[Item]:
    """Return the entries of the section, or of each one if it is repeated."""
    outline = Outline(text)
    sections = sections_of(outline, form)
    return [item for section in sections for item in items_in(outline, section, form)]


def for_display(text: str, form: Form, members: Summaries) -> str:
    """Return the text with exactly these members, even where the file could not be rewritten."""
    summaries = dict(members)
    if not summaries and form.folder not in text.lower():
        return text
    outline = Outline(text)
    found = sections_of(outline, form)
    if not found:
        return _with_new_section(outline, form, summaries)
    for section in reversed(found):  # from the end, so that the lines above keep their numbers
        outline = Outline(revise(outline, section, form, summaries, gone=None))
    return _without_other_members(outline, form, summaries)


def _with_new_section(outline: Outline, form: Form, summaries: dict[str, str]) -> str:
    if not summaries:
        return "\n".join(outline.lines)
    return blocks.insert(outline, exact(form, summaries))


def _without_other_members(outline: Outline, form: Form, summaries: dict[str, str]) -> str:
    """Return the text with each line blanked that tells of a member which is not shown."""
    shown = {link.casefold() for link in summaries}
    lines = list(outline.lines)
    for section in sections_of(outline, form):
        for number, line in outline.prose(section.body, section.end):
            if any(link.casefold() not in shown for link in members_linked(line, form)):
                lines[number] = ""
    return "\n".join(lines)
