"""The plain data that passes between the layers. No I/O."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple
from urllib.parse import quote

from learnsite.details import Details
from learnsite.errors import LearnsiteError

Severity = Literal["error", "warning", "info"]
Layer = Literal["current", "history"]

CURRENT_SECTIONS = ("wiki", "notes", "agents", "skills", "knowledge", "decisions", "glossary")
HISTORY_SECTIONS = ("journal", "tickets", "learnings", "ledger", "timeline")
SECTION_OF_KIND = {
    "wiki": "wiki",
    "note": "notes",
    "agent": "agents",
    "child": "agents",
    "skill": "skills",
    "skill-learning": "skills",
    "knowledge": "knowledge",
    "decision": "decisions",
    "term": "glossary",
    "journal": "journal",
    "ticket": "tickets",
    "ticket-doc": "tickets",
    "learning": "learnings",
    "ledger": "ledger",
}
RETIRED_STATUSES = ("deprecated", "retired", "superseded", "archived")


class Refusal(LearnsiteError):
    """A file that cannot be read, or cannot be rewritten safely."""

    def __init__(self, code: str, message: str, remedy: str, line: int = 1) -> None:
        super().__init__(f"{message} {remedy}")
        self.code, self.message, self.remedy, self.line = code, message, remedy, line

    def at(self, path: str) -> Problem:
        path = path.encode(errors="replace").decode()  # a name in another encoding cannot be printed or stored
        return Problem("error", self.code, path, self.line, self.message, self.remedy)


@dataclass(frozen=True, slots=True)
class Problem:
    severity: Severity
    code: str
    path: str
    line: int
    message: str
    remedy: str

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {self.message} {self.remedy} [{self.code}]"


class Heading(NamedTuple):
    level: int
    text: str
    anchor: str
    line: int


@dataclass(frozen=True, slots=True)
class Waiting:
    """Something about an entry that only a person can settle."""

    reason: str
    text: str  # inline Markdown
    line: int
    date: str | None = None  # by default, the entry's
    commands: tuple[str, ...] = ()  # any one of them settles it
    source: str | None = None  # by default, the entry's


@dataclass(slots=True, eq=False)
class Entry:
    """One thing the repository knows: a whole file, or a bullet, row or heading inside one."""

    system: str
    kind: str
    key: str  # its page, below the section; empty for the section's own page
    title: str
    source: str
    line: int = 1
    anchor: str = ""  # set when it shares its page with others
    type: str | None = None
    summary: str = ""  # inline Markdown
    status: str | None = None
    date: str | None = None
    tags: tuple[str, ...] = ()
    historic: bool = False  # history, whatever its kind and status

    body: str = ""  # Markdown
    body_line: int = 1
    notice: str = ""  # Markdown shown above the body, such as what replaced it
    preface: str = ""  # Markdown that stands before it in a shared file
    whole_file: bool = False  # a link to its source leads here
    group: str = ""  # the topic or folder it is listed under
    parent: Entry | None = None
    names: tuple[str, ...] = ()  # what else a wikilink may call it
    paths: tuple[str, ...] = ()  # globs for the code it applies to
    paths_root: str | None = ""  # what those start from, if it is known
    replaces: tuple[str, ...] = ()  # names of the entries it supersedes
    review: str | None = None  # the day it is due to be verified again
    waiting: list[Waiting] = field(default_factory=list)
    facts: dict[str, str] = field(default_factory=dict)  # labelled values shown with it
    details: Details | None = None

    page: str = ""  # its folder in the site, given once every clash is settled
    links: list[str] = field(default_factory=list)

    @property
    def id(self) -> str:
        return f"{self.kind}:{'#'.join(filter(None, (self.key, self.anchor)))}"

    @property
    def section(self) -> str:
        return SECTION_OF_KIND[self.kind]

    @property
    def retired(self) -> bool:
        return self.status in RETIRED_STATUSES

    @property
    def layer(self) -> Layer:
        return "history" if self.historic or self.retired or self.section in HISTORY_SECTIONS else "current"

    @property
    def url(self) -> str:
        return quote(f"{self.page}/") + (f"#{quote(self.anchor)}" if self.anchor else "")


@dataclass(frozen=True, slots=True)
class Edit:
    """A change to one file, as a function of its text, so that it can be planned again.

    The text has LF line ends and no byte-order mark; a file that is to be created starts empty.
    """

    path: str
    block: str
    rewrite: Callable[[str], str]
    creates: bool = False
    after: tuple[str, ...] = ()  # files whose own edits must have been written first


@dataclass(slots=True)
class Catalog:
    entries: list[Entry] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    withheld: dict[str, str] = field(default_factory=dict)  # unpublished source -> why
    indexes: dict[str, str] = field(default_factory=dict)  # source -> the section that stands for it

    @property
    def claimed(self) -> set[str]:
        return {entry.source for entry in self.entries} | self.withheld.keys() | self.indexes.keys()
