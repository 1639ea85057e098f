"""The table of the site's sections, and the table of the kinds of entry."""

from __future__ import annotations

from typing import Literal, NamedTuple

Layer = Literal["current", "history"]


class Section(NamedTuple):
    """One top-level section of the site."""

    name: str  # also its folder in the site
    layer: Layer | None  # None for a section about the others, such as Tags
    title: str
    intro: str


class Kind(NamedTuple):
    """One kind of entry, such as a ticket or a decision, and how its entries are treated."""

    name: str
    section: str
    label: str
    nouns: tuple[str, str] | None  # singular and plural, for the overview's counts
    for_folders: bool = False  # the `folders` option accepts this kind
    expects_links: bool = False  # an entry that nothing links to is an orphan
    has_ticket_id: bool = False  # prose may mention an entry by its key
    is_attachment: bool = False  # trails and the timeline show the entry's parent instead
    has_tabs: bool = False  # tabs connect an entry's page and its children's pages
    is_alphabetical: bool = False  # entries that share a page are sorted by title
    is_diary: bool = False  # entries that share a page are newest first; a title may be a date
    has_owner: bool = False  # an entry's key starts with that of its agent, skill or ticket
    is_topic: bool = True  # history that uses an entry's title is taken to be about that entry
    is_lesson: bool = False  # it tells what was learned, so `review` asks when its code has moved
    is_secondary: bool = False  # no agent maintains it: it ranks last, and its problems are minor


_SECTIONS = (
    Section("wiki", "current", "Wiki", "How things work today, by topic."),
    Section("notes", "current", "Notes", "Documents, maps, sources and brainstorms."),
    Section("instructions", "current", "Instructions", "What agents are told, and when."),
    Section("agents", "current", "Agents", "Each agent, and what it has learned."),
    Section("skills", "current", "Skills", "Each skill and command, and what using it has taught."),
    Section("knowledge", "current", "Knowledge", "Short lessons, by topic."),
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
    Section(
        "timeline",
        "history",
        "Timeline",
        "What happened, newest first, by the day on which it reached the main line.",
    ),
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
    Kind(
        "wiki",
        "wiki",
        "Wiki",
        ("page", "pages"),
        for_folders=True,
        expects_links=True,
        is_lesson=True,
    ),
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
    Kind("child", "agents", "Agent knowledge", ("topic", "topics"), has_owner=True, is_lesson=True),
    Kind("skill", "skills", "Skill", ("skill", "skills")),
    Kind(
        "skill-learning",
        "skills",
        "Skill learning",
        ("learning", "learnings"),
        has_owner=True,
        is_lesson=True,
    ),
    Kind(
        "reference",
        "skills",
        "Skill reference",
        ("reference", "references"),
        has_owner=True,
        is_topic=False,
    ),
    Kind("knowledge", "knowledge", "Knowledge", ("lesson", "lessons"), is_lesson=True),
    Kind(
        "solution",
        "solutions",
        "Solution",
        ("solution", "solutions"),
        for_folders=True,
        is_lesson=True,
    ),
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
    Kind(
        "learning",
        "learnings",
        "Learning",
        ("learning", "learnings"),
        has_ticket_id=True,
        is_lesson=True,
    ),
    Kind("ledger", "ledger", "Ledger", None),
)

SECTIONS = {section.name: section for section in _SECTIONS}
KINDS = {kind.name: kind for kind in _KINDS}
CURRENT_SECTIONS = tuple(section.name for section in _SECTIONS if section.layer == "current")
HISTORY_SECTIONS = tuple(section.name for section in _SECTIONS if section.layer == "history")
