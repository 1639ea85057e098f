"""One thing that a repository knows."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple
from urllib.parse import quote

from learnsite.model.details import Details
from learnsite.model.kinds import HISTORY_SECTIONS, KINDS, Layer

RETIRED_STATUSES = ("deprecated", "retired", "superseded", "archived", "rejected")

# In public, `superseded-by` is the other entry's `supersedes`.
RelationType = Literal["depends-on", "parent", "supersedes", "superseded-by", "changes", "related"]


class Relation(NamedTuple):
    """What an entry declares about another."""

    type: RelationType
    name: str  # an id, a path or what a wikilink would say
    context: str = ""  # a sentence on it, where the type says too little


class Property(NamedTuple):
    """One key of the front matter, or one header line. Its value is text, and not Markdown."""

    name: str  # as typed
    value: str | tuple[str, ...]
    is_relation: bool = False  # so a value may name a note as a wikilink would
    is_repeated: bool = False  # the page shows it elsewhere, such as in the title
    is_header_line: bool = False

    @property
    def values(self) -> tuple[str, ...]:
        return (self.value,) if isinstance(self.value, str) else self.value


class Heading(NamedTuple):
    level: int
    text: str
    anchor: str
    line: int


class PendingLearning(NamedTuple):
    ticket: str


class PendingContradiction(NamedTuple):
    topic: str
    title: str
    scope: str | None  # the repository under an umbrella


class PendingProposal(NamedTuple):
    id: str


class PendingItem(NamedTuple):
    """A failed audit or an open gap, of which there is only to say that it has been seen to."""

    id: str


Pending = PendingLearning | PendingContradiction | PendingProposal | PendingItem


@dataclass(frozen=True, slots=True)
class Waiting:
    """Something about an entry that only a person can settle."""

    reason: str  # a label
    text: str  # inline Markdown
    line: int
    date: str | None = None  # by default, the entry's
    source: str | None = None  # likewise
    # What a command can settle. Without it, the person edits the file.
    subject: Pending | None = None


@dataclass(frozen=True, slots=True, eq=False)
class Entry:
    """A whole file, or a bullet, row or heading inside one. Two entries are never equal."""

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
    time: str = ""  # of that date, as a text that sorts; only to order the entries of one day
    created: str | None = None  # the day, if it is known apart from later changes
    tags: tuple[str, ...] = ()
    historic: bool = False  # it is history, whatever its kind and status
    body: str = ""  # Markdown
    body_line: int = 1
    is_on_one_line: bool = False  # of its source, however many lines its body has
    notice: str = ""  # Markdown shown above the body, such as what replaced it
    preface: str = ""  # Markdown that stands before it in a shared file
    whole_file: bool = False  # a link to its source leads here
    group: str = ""  # the topic or folder that it is listed under
    parent: Entry | None = None
    names: tuple[str, ...] = ()  # what else a wikilink may call it
    own_id: str = ""  # what its source calls it, such as `BACK-12`, where that is not its key
    other_ids: tuple[str, ...] = ()  # what else prose may call it
    properties: tuple[Property, ...] = ()
    relations: tuple[Relation, ...] = ()
    paths: tuple[str, ...] = ()  # globs for the code that it applies to
    paths_root: str | None = ""  # what those start from, if that is known
    scope: str | None = None  # the repository under an umbrella that it belongs to
    agent: str | None = None  # who wrote it
    commit: str | None = None  # at which it was written or done
    ticket: str | None = None  # that taught it
    review: str | None = None  # the day on which it is due to be verified again
    waiting: tuple[Waiting, ...] = ()
    facts: Mapping[str, str] = field(default_factory=dict)  # labelled values, which are only shown
    details: Details | None = None
    page: str = ""  # its folder in the site, which linking gives it

    @property
    def id(self) -> str:
        return f"{self.kind}:{'#'.join(filter(None, (self.key, self.anchor)))}"

    @property
    def shown_id(self) -> str:
        """The id that people know it by, if it has one."""
        if self.own_id or not KINDS[self.kind].has_ticket_id:
            return self.own_id
        return self.key.rpartition("/")[2]

    @property
    def section(self) -> str:
        return KINDS[self.kind].section

    @property
    def retired(self) -> bool:
        return self.status in RETIRED_STATUSES

    @property
    def tells_of_the_past(self) -> bool:
        """Whether it was history from the start, unlike current truth that has been retired."""
        return self.historic or self.section in HISTORY_SECTIONS

    @property
    def layer(self) -> Layer:
        return "history" if self.retired or self.tells_of_the_past else "current"

    @property
    def url(self) -> str:
        return quote(f"{self.page}/") + (f"#{quote(self.anchor)}" if self.anchor else "")
