"""The section of an agent's or a skill's main file that lists its members.

An agent's is `## Knowledge Base`, and a skill's is `## Accumulated Learnings`.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from learnsite.cache import cached
from learnsite.model.problem import Refusal
from learnsite.source.note import Note
from learnsite.systems.indexes import items, tracing
from learnsite.systems.indexes.form import Form, Sources, Wording
from learnsite.systems.indexes.items import Item, Shape
from learnsite.systems.indexes.reviser import revised
from learnsite.text.editing import blocks
from learnsite.text.editing.index_links import encode_target
from learnsite.text.markdown.outline import Outline

SUMMARY_KEY = "knowledge-base-summary"

_ARROW = "→ "


@dataclass(frozen=True, eq=False)
class Section:
    """The description of one such section: an agent's or a skill's."""

    title: str
    folder: str  # the members' folder, next to the owner's main file
    preamble: tuple[str, ...] = ()

    def places(self, outline: Outline) -> list[range]:
        """Return the line range of each section with this title.

        A range starts at the heading. It excludes trailing blank lines and rules, and stops before
        any marker of a managed block.
        """
        title = re.compile(rf"\W*{self.title}\W*(\(.*\))?", re.IGNORECASE)
        delimiters = [line for _, *lines in blocks.all_blocks(outline) for line in lines]
        found = []
        for one in outline.sections:
            if one.level == 2 and title.fullmatch(one.title):
                end = min([one.end, *(line for line in delimiters if line >= one.body)])
                while end > one.body and items.is_separator(outline.lines[end - 1]):
                    end -= 1
                found.append(range(one.start, end))
        return found


KNOWLEDGE_BASE = Section("Knowledge Base", "children")
LEARNINGS = Section(
    "Accumulated Learnings",
    "learnings",
    ("(Auto-rebuilt by /save-learnings from learnings/*.md frontmatter. Do not edit by hand.)", ""),
)


class _MemberList(Form):
    """The section's index format: a heading, a summary and a `Details` link for each member."""

    shape = Shape.HEADED
    separator = ("",)
    orders = (str,)

    def __init__(self, section: Section, owner_folder: str) -> None:
        self.members = section.folder
        self._start = f"{owner_folder}/"

    def source_at(self, target: str) -> str | None:
        is_member = target.lower().startswith(f"{self.members}/") and ".." not in target.split("/")
        return self._start + target if is_member else None

    def target_of(self, name: str) -> str:
        return encode_target(name.removeprefix(self._start))

    def entry(self, name: str, wording: Wording, like: Item | None = None) -> list[str]:
        arrow = like.tail.partition("[")[0].lstrip("\n *_") if like else _ARROW
        pointer = f"{arrow}[Details]({self.target_of(name)})"
        return [f"### {wording.label}", *filter(None, [wording.summary]), pointer]


@cached
def wording(member: Note) -> Wording:
    """Return a member's heading, which comes from its file's name, and its summary."""
    words = [word[:1].upper() + word[1:] for word in re.split(r"[-_\s]+", member.stem)]
    summary = blocks.escape_line(member.fields.text(SUMMARY_KEY))
    if not items.is_safe_under_heading(summary):
        summary = blocks.escape_line(blocks.without_local_links(summary))
    return Wording(blocks.escape_line(" ".join(words)), summary)


def update(section: Section, owner_folder: str, sources: Sources, reset: bool, text: str) -> str:
    """Return the text of an owner's main file, with its list of members up to date."""
    outline = Outline(text)
    form = _MemberList(section, owner_folder)
    fresh = [f"## {section.title}", "", *section.preamble, *form.entries(sources.wanted)]
    fresh = fresh if sources.wanted else fresh[:-1]
    ranges = section.places(outline)
    if not ranges:
        return blocks.insert(outline, fresh) if sources.wanted else text
    place, *repeated = ranges
    if repeated:
        message = f"'## {section.title}' repeats the section on line {place.start + 1}."
        raise Refusal("broken-markers", message, "Merge the two sections.", repeated[0].start + 1)
    if reset:
        return outline.replaced(place.start, place.stop, fresh)
    return revised(text, place[1:], form, sources)


@dataclass(frozen=True)
class DisplaySources:
    """The `Sources` used to render an owner's page rather than to sync its file.

    Any outdated text under a member's heading counts as an earlier summary and gets replaced, so
    the page never shows a stale one.
    """

    wanted: Mapping[str, Wording]

    def dropped(self, names: Collection[str]) -> Collection[str]:
        return ()

    def earlier(self, name: str, item: Item) -> Sequence[Wording]:
        is_stale = not tracing.contains_wording(item.text, self.wanted[name].summary)
        return [Wording("", item.text)] if is_stale and item.shape is Shape.HEADED else []

    def may_leak(self, name: str, item: Item) -> bool:
        return False
