"""Writing today's journal, in the format that the repository already uses.

In atl's v1 format, each agent has one file per day, divided into sections. In v2, each day has a
single file with a plain list.
"""

from __future__ import annotations

import re
from functools import cached_property
from typing import NamedTuple

from learnsite.edits.draft import Draft
from learnsite.errors import LearnsiteError
from learnsite.source.tree import Tree
from learnsite.systems.atl import project_notes, proposals
from learnsite.systems.atl.capture.learning import WORKFLOW_KINDS
from learnsite.text import dates
from learnsite.text.editing import appending, blocks
from learnsite.text.markdown.outline import Outline
from learnsite.text.strings import one_line

LEARNINGS = "Learnings"
CREATED = "Auto-Created"
STRUCTURAL = proposals.SECTION
NOTES = "Notes for Other Agents"
NO_TOPIC = "note"
REPLACED = "replaced"  # the kind of an item that preserves text replaced in a page

LABELLED = re.compile(
    r"[*`]*(?P<name>[\w.-]+)[*`]*"  # the topic
    r"(?: [(\[](?P<kind>[\w-]+)[)\]])?"  # its kind, in brackets
    r"[*]*(?::| —)[*]* (?P<body>.*)"
)

_FIRST_SECTIONS = (LEARNINGS, CREATED, STRUCTURAL)  # the sections of a new file
_SECTIONS = (*_FIRST_SECTIONS, NOTES)
_KINDS_IN_PLAIN_LIST = (REPLACED, *WORKFLOW_KINDS)  # later runs need to read these back
_TAGS = re.compile(r"\A---\n(?:.*\n)*?tags: \[(?P<tags>.*)\]\n")
_ENDS_IN_LIST = re.compile(r"^(- |  ).*\n\Z", re.MULTILINE)


class Journalled(NamedTuple):
    """A learning as parsed from a journal item."""

    topic: str
    kind: str
    body: str


def texts(tree: Tree) -> list[str]:
    """Return the text of every journal file, with "" for an unreadable file."""
    return [tree.text(path) or "" for path in project_notes.files(tree, "journal")]


class Journal:
    """Adds items to today's journal files in a draft, skipping duplicates."""

    def __init__(self, draft: Draft, today: str) -> None:
        self.draft = draft
        self.today = today
        used = project_notes.folders(draft.tree, "journal") + project_notes.folders(
            draft.tree, "wiki"
        )
        self.root = min(used, default=".atl").partition("/")[0]
        self.has_sections = _uses_sections(project_notes.files(draft.tree, "journal"))

    @cached_property
    def _items(self) -> list[str]:
        """The items of all days, so that a run repeated after midnight adds no duplicates."""
        return [item for text in texts(self.draft.tree) for item in appending.items(text)]

    def learnings(self) -> list[Journalled]:
        """Return each item that has a topic and a body."""
        labelled = filter(None, map(LABELLED.fullmatch, self._items))
        return [Journalled(item["name"], item["kind"] or "", item["body"]) for item in labelled]

    def path(self, agent: str) -> str:
        """Return the path of today's journal file for this agent."""
        if not re.fullmatch(r"\w[\w.-]*", agent):
            raise LearnsiteError(f"'{agent}' cannot name a journal file.")
        stem = f"{self.today}_{agent}" if self.has_sections else self.today
        return f"{self.root}/journal/{stem}.md"

    def has(self, topic: str, kind: str, body: str) -> bool:
        """Return whether the journal already has a learning with this body and topic.

        `NO_TOPIC` matches any topic. The kind is ignored, except that `REPLACED` matches only
        itself.
        """
        wanted = one_line(appending.escape_comments(body))
        return any(
            other.topic == topic or NO_TOPIC in (other.topic, topic)
            for other in self.learnings()
            if other.body == wanted and (other.kind == REPLACED) == (kind == REPLACED)
        )

    def add_learning(self, agent: str, topic: str, kind: str, body: str, mark: str = "") -> bool:
        """Add a learning, unless it is there already. Return whether it was new."""
        if self.has(topic, kind, body):
            return False
        label = f"**{topic}**" if self.has_sections else topic
        if kind and (self.has_sections or kind in _KINDS_IN_PLAIN_LIST):
            label += f" ({kind})"
        first, *rest = appending.as_item(f"{label}: {body}")
        self.add(agent, LEARNINGS, [first + mark, *rest], tag="" if kind == REPLACED else kind)
        return True

    def add(self, agent: str, section: str, lines: list[str], tag: str = "") -> None:
        """Add a list item to today's file, unless the journal of any day already has it."""
        path = self.path(agent)
        (item,) = appending.items("\n".join(lines))
        if item in self._items:
            return
        self._items.append(item)
        text = self.draft.text(path)
        if self.has_sections:
            later = _SECTIONS[_SECTIONS.index(section) + 1 :]
            text = appending.add_under(text or self._new_file(agent), (section,), lines, later)
            text = _with_tag(text, tag)
        elif _ENDS_IN_LIST.search(text):
            text += "\n".join(lines) + "\n"
        else:
            text = blocks.insert(Outline(text or f"# {self.today}\n"), lines)
        self.draft.set(path, text)

    def _new_file(self, agent: str) -> str:
        front_matter = f"---\ndate: {self.today}\nagent: {agent}\ntags: [learning]\n---\n"
        summary = f"\n## Summary\n\nWhat {agent} learned on {self.today}.\n"
        sections = "".join(f"\n## {section}\n\n(none)\n" for section in _FIRST_SECTIONS)
        return front_matter + summary + sections


def _uses_sections(paths: list[str]) -> bool:
    """Return whether the newest dated file is in the v1 format, or there is no such file yet."""
    names = (path.rpartition("/")[2] for path in paths)
    dated = [name for name in names if dates.leading_day(name) and ".local." not in name]
    return not dated or "_" in max(dated)


def _with_tag(text: str, tag: str) -> str:
    found = _TAGS.search(text)
    if not tag or not found or tag in re.split(r"[,\s]+", found["tags"]):
        return text
    end = found.end("tags")
    return f"{text[:end]}, {tag}{text[end:]}"
