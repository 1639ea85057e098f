"""Writing the day's journal, in the form that the repository already uses."""

from __future__ import annotations

import re
from functools import cached_property

from learnsite.edits.draft import Draft
from learnsite.errors import LearnsiteError
from learnsite.systems.atl import pages
from learnsite.text import blocks, dates, prose
from learnsite.text.outline import Outline
from learnsite.text.words import one_line

LEARNINGS, CREATED, STRUCTURAL, NOTES = SECTIONS = (
    "Learnings",
    "Auto-Created",
    "User-Approved Structural Changes",
    "Notes for Other Agents",
)
NO_TOPIC = "note"
LABELLED = re.compile(
    r"[*`]*(?P<name>[\w.-]+)[*`]*(?: [(\[](?P<kind>[\w-]+)[)\]])?[*]*(?::| —)[*]* (?P<body>.*)"
)


class Journal:
    def __init__(self, draft: Draft, today: str) -> None:
        self.draft, self.today = draft, today
        used = pages.folders(draft.tree, "journal") + pages.folders(draft.tree, "wiki")
        self.root = min(used, default=".atl").partition("/")[0]
        self.files = [
            path
            for folder in pages.folders(draft.tree, "journal")
            for path in draft.tree.markdown(folder)
        ]
        names = [
            name
            for path in self.files
            if dates.leading_day(name := path.rpartition("/")[2]) and ".local." not in name
        ]
        self.has_sections = "_" in max(
            names, default="_"
        )  # v1; v2 names its files by the date alone

    @cached_property
    def items(self) -> list[str]:
        """Of every day, so that a run which is repeated after midnight doubles nothing."""
        return [
            item for path in self.files for item in prose.items(self.draft.tree.text(path) or "")
        ]

    def learnings(self) -> list[tuple[str, str, str]]:
        """Topic, kind and body of each item that has them."""
        labelled = filter(None, map(LABELLED.fullmatch, self.items))
        return [(found["name"], found["kind"] or "", found["body"]) for found in labelled]

    def path(self, agent: str) -> str:
        if not re.fullmatch(r"\w[\w.-]*", agent):
            raise LearnsiteError(f"'{agent}' cannot name a journal file.")
        return f"{self.root}/journal/{self.today}{f'_{agent}' if self.has_sections else ''}.md"

    def learn(self, agent: str, topic: str, kind: str, body: str, mark: str = "") -> bool:
        """False if it is there already; one that had no topic then counts for any."""
        wanted = one_line(prose.contained(body))
        same = (
            t
            for t, k, b in self.learnings()
            if b == wanted and (k == "replaced") == (kind == "replaced")
        )
        if any(other == topic or NO_TOPIC in (other, topic) for other in same):
            return False
        label = f"**{topic}**" if self.has_sections else topic
        told = (
            f" ({kind})"
            if kind and (self.has_sections or kind in ("replaced", "pattern", "workflow"))
            else ""
        )
        first, *rest = prose.as_item(f"{label}{told}: {body}")
        self.add(agent, LEARNINGS, [first + mark, *rest], tag=kind if kind != "replaced" else "")
        return True

    def add(self, agent: str, section: str, lines: list[str], tag: str = "") -> None:
        path, (item,) = self.path(agent), prose.items("\n".join(lines))
        if item in self.items:
            return
        self.items.append(item)
        text = self.draft.text(path)
        if self.has_sections:
            text = prose.add_under(
                text or self._new(agent), (section,), lines, SECTIONS[SECTIONS.index(section) + 1 :]
            )
            tags = re.search(r"\A---\n(?:.*\n)*?tags: \[(.*)\]\n", text)
            if tag and tags and tag not in re.split(r"[,\s]+", tags[1]):
                text = f"{text[: tags.end(1)]}, {tag}{text[tags.end(1) :]}"
        elif re.search(r"(?m)^(- |  ).*\n\Z", text):
            text += "\n".join([*lines, ""])
        else:
            text = blocks.insert(Outline(text or f"# {self.today}\n"), lines)
        self.draft.set(path, text)

    def _new(self, agent: str) -> str:
        head = f"---\ndate: {self.today}\nagent: {agent}\ntags: [learning]\n---\n"
        head += f"\n## Summary\n\nWhat {agent} learned on {self.today}.\n"
        return head + "".join(f"\n## {section}\n\n(none)\n" for section in SECTIONS[:3])
