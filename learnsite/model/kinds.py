"""The table of the site's sections, and the table of the kinds of entry."""

from __future__ import annotations

from typing import Literal, NamedTuple

Layer = Literal["current", "history"]


class Section(NamedTuple):
    name: str  # also its folder in the site
    layer: Layer | None  # None for one that is about the others
    title: str
    intro: str


class Kind(NamedTuple):
    name: str
    section: str
    label: str
    nouns: tuple[str, str] | None  # what the overview counts it as, one and several
    for_folders: bool = False  # the `folders` option may give it
    expects_links: bool = False  # one that nothing links to is an orphan
    has_ticket_id: bool = False  # prose may mention it by its key
    is_attachment: bool = False  # trails and the timeline show its parent instead
    has_tabs: bool = False  # its page and its members' pages lead to each other by tabs
    is_alphabetical: bool = False  # those that share a page stand in the order of their titles
    is_diary: bool = False  # those that share a page stand newest first, and a title may be a date
    has_owner: bool = False  # its key starts with that of its agent, skill or ticket
    is_topic: bool = True  # history that uses its title is about it
    is_secondary: bool = False  # no agent keeps it up: it ranks last, and its faults are minor


_SECTIONS = (
    Section("wiki", "current", "Wiki", "How things work today, by topic."),
    Section("notes", "current", "Notes", "Documents, maps, sources and brainstorms."),
    Section("instructions", "current", "Instructions", "What agents are told, and when."),
    Section("agents", "current", "Agents", "Each agent, and what it has learned."),
    Section("skills", "current", "Skills", "Each skill, and what using it has taught."),
    Section(
        "knowledge",
        "current",
        "Knowledge",
        "Short lessons by topic. A provisional one is confirmed once it has been used enough.",
    ),
    Section("solutions", "current", "Solutions", "Problems that were solved, and how."),
    Section("specs", "current", "Specs", "What the product must do."),
    Section("decisions", "current", "Decisions", "What was decided, and why."),
    Section("glossary", "current", "Glossary", "The words this project uses."),
    Section("docs", "current", "Docs", "All other documents, by folder."),
    Section("journal", "history", "Journal", "What happened, newest first."),
    Section("tickets", "history", "Tickets", "The work, planned and done."),
    Section("plans", "history", "Plans", "Plans, brainstorms and designs, newest first."),
    Section(
        "learnings", "history", "Learnings", "What tickets taught, and what became of each lesson."
    ),
    Section("ledger", "history", "Ledger", "The agents' events, by week and day."),
    Section("timeline", "history", "Timeline", "All history, newest first."),
    Section("tags", None, "Tags", "Every tag, across all systems."),
    Section("review", None, "Review", "What waits for a person, oldest first."),
    Section(
        "health",
        None,
        "Health",
        "What is broken, stale or unused. `learnsite check` prints the same.",
    ),
)

_KINDS = (
    Kind("wiki", "wiki", "Wiki", ("page", "pages"), for_folders=True, expects_links=True),
    Kind("note", "notes", "Note", ("note", "notes"), for_folders=True, expects_links=True),
    Kind(
        "instruction",
        "instructions",
        "Instruction",
        ("file", "files"),
        for_folders=True,
        is_topic=False,
    ),
    Kind("agent", "agents", "Agent", ("agent", "agents")),
    Kind("child", "agents", "Agent knowledge", ("topic", "topics"), has_owner=True),
    Kind("skill", "skills", "Skill", ("skill", "skills")),
    Kind("skill-learning", "skills", "Skill learning", ("learning", "learnings"), has_owner=True),
    Kind(
        "reference",
        "skills",
        "Skill reference",
        ("reference", "references"),
        has_owner=True,
        is_topic=False,
    ),
    Kind("knowledge", "knowledge", "Knowledge", ("lesson", "lessons")),
    Kind("solution", "solutions", "Solution", ("solution", "solutions"), for_folders=True),
    Kind("spec", "specs", "Spec", ("spec", "specs"), for_folders=True),
    Kind("decision", "decisions", "Decision", ("decision", "decisions"), for_folders=True),
    Kind("term", "glossary", "Term", ("term", "terms"), is_alphabetical=True),
    Kind(
        "doc",
        "docs",
        "Document",
        ("document", "documents"),
        for_folders=True,
        is_topic=False,
        is_secondary=True,
    ),
    Kind("journal", "journal", "Journal", ("entry", "entries"), for_folders=True, is_diary=True),
    Kind(
        "ticket",
        "tickets",
        "Ticket",
        ("ticket", "tickets"),
        for_folders=True,
        has_ticket_id=True,
        has_tabs=True,
    ),
    Kind("ticket-doc", "tickets", "Ticket document", None, is_attachment=True, has_owner=True),
    Kind("plan", "plans", "Plan", ("plan", "plans"), for_folders=True),
    Kind("learning", "learnings", "Learning", ("learning", "learnings"), has_ticket_id=True),
    Kind("ledger", "ledger", "Ledger", None),
)

SECTIONS = {section.name: section for section in _SECTIONS}
KINDS = {kind.name: kind for kind in _KINDS}
CURRENT_SECTIONS = tuple(section.name for section in _SECTIONS if section.layer == "current")
HISTORY_SECTIONS = tuple(section.name for section in _SECTIONS if section.layer == "history")
