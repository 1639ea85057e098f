"""The Entry, which is one note or one item inside a note, and the types of its fields."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple
from urllib.parse import quote

from learnsite.model.details import Details
from learnsite.model.kinds import HISTORY_SECTIONS, KINDS, Layer

RETIRED_STATUSES = ("deprecated", "retired", "superseded", "archived", "rejected")

RelationType = Literal[
    "depends-on", "parent", "supersedes", "superseded-by", "changes", "changed-by", "related"
]
# Public output shows each of these as the other entry's relation, in the opposite direction.
REVERSED_RELATIONS: dict[RelationType, RelationType] = {
    "superseded-by": "supersedes",
    "changed-by": "changes",
}


class Relation(NamedTuple):
    """A relation to another entry, as the source declares it. The name is not yet resolved."""

    type: RelationType
    name: str  # an id, a path or a wikilink target
    context: str = ""  # a sentence that describes the relation, if the type is not enough


class Property(NamedTuple):
    """One key of the front matter, or one header line. Its value is text, and not Markdown."""

    name: str  # as typed
    value: str | tuple[str, ...]
    is_relation: bool = False  # if so, a value may name a note as a wikilink would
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


class Check(NamedTuple):
    """The stamp which says that someone checked an entry, and found that it still holds."""

    day: str
    tag: str  # what finds the stamp in git's history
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
    """A failed audit or an open gap. The only way to settle it is to mark it as handled."""

    id: str


class PendingFix(NamedTuple):
    """A failed claim that `check --fix` mends."""


class PendingCheck(NamedTuple):
    """An entry that someone should hold against the code, and then confirm or retire."""

    id: str


Pending = (
    PendingLearning
    | PendingContradiction
    | PendingProposal
    | PendingItem
    | PendingFix
    | PendingCheck
)


@dataclass(frozen=True, slots=True)
class ReviewItem:
    """Something about an entry that only a person can settle."""

    reason: str  # a label
    text: str  # inline Markdown
    line: int
    date: str | None = None  # by default, the entry's
    source: str | None = None  # by default, the entry's
    # The item that a command can settle. If None, the person has to edit the file.
    subject: Pending | None = None


@dataclass(frozen=True, slots=True, eq=False)
class Entry:
    """A whole file, or a bullet, row or heading inside one. Entries compare by identity."""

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
    time: str = ""  # sortable text, used only to order the entries of one day
    created: str | None = None  # the day of creation, if known separately from later changes
    tags: tuple[str, ...] = ()
    # Why it is history whatever its kind and status, as a clause: "it is in the folder `done`".
    history_reason: str = ""
    is_stated_current: bool = False  # `layer: current` overrules that reason, and the entry's kind
    body: str = ""  # Markdown
    body_line: int = 1
    is_on_one_line: bool = False  # it takes one line of its source, even if its body has more
    notice: str = ""  # Markdown shown above the body, such as what replaced it
    preface: str = ""  # Markdown that precedes it in a shared file
    afterword: str = ""  # Markdown that follows it, if it is the last in a shared file
    whole_file: bool = False  # a link to its source leads here
    group: str = ""  # the topic or folder that it is listed under
    parent: Entry | None = None
    names: tuple[str, ...] = ()  # aliases that a wikilink may use
    own_id: str = ""  # the id in its source, such as `BACK-12`, if that is not its key
    other_ids: tuple[str, ...] = ()  # other ids by which prose may mention it
    properties: tuple[Property, ...] = ()
    relations: tuple[Relation, ...] = ()
    paths: tuple[str, ...] = ()  # globs for the code that it applies to
    paths_root: str | None = ""  # the folder that `paths` are relative to; None if unknown
    scope: str | None = None  # the repository under an umbrella that it belongs to
    agent: str | None = None  # who wrote it
    commit: str | None = None  # at which it was written or done
    ticket: str | None = None  # the ticket during which it was learned
    review: str | None = None  # the day on which it is due to be verified again
    checked: Check | None = None
    waiting: tuple[ReviewItem, ...] = ()
    facts: Mapping[str, str] = field(default_factory=dict)  # labelled values, which are only shown
    details: Details | None = None
    page: str = ""  # its folder in the site, assigned when the catalog is loaded

    @property
    def id(self) -> str:
        return f"{self.kind}:{'#'.join(filter(None, (self.key, self.anchor)))}"

    @property
    def shown_id(self) -> str:
        """The id that people know the entry by, such as `BACK-12`, or '' if it has none."""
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
    def is_undecided(self) -> bool:
        """Whether a decision was never taken, as opposed to being in force or retired."""
        return self.status in ("draft", "proposed", "rejected", "withdrawn", "on hold")

    @property
    def is_historical_record(self) -> bool:
        """Whether the entry was written as history, unlike a current entry that was retired."""
        is_history = bool(self.history_reason) or self.section in HISTORY_SECTIONS
        return is_history and not self.is_stated_current

    @property
    def shown_history_reason(self) -> str:
        """Why the entry is history, or "" if it is current or its kind makes that plain."""
        is_plain = self.section in HISTORY_SECTIONS and not KINDS[self.kind].is_attachment
        return "" if is_plain or self.is_stated_current else self.history_reason

    @property
    def layer(self) -> Layer:
        return "history" if self.retired or self.is_historical_record else "current"

    @property
    def url(self) -> str:
        return quote(f"{self.page}/") + (f"#{quote(self.anchor)}" if self.anchor else "")
