"""The Catalog, which holds everything known about a repository, and the types of its fields."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from collections.abc import Set as AbstractSet
from dataclasses import dataclass
from typing import Literal, NamedTuple

from learnsite.model.claims import Checked, FailedClaim
from learnsite.model.entry import Entry, RelationType
from learnsite.model.history import Commit, History
from learnsite.model.hosts import Host, When
from learnsite.model.past import Arrival, RemovedEntry, Version
from learnsite.model.problem import Problem

Fault = Literal["missing", "no-anchor", "ambiguous", "unpublished", "outside"]
TargetKey = tuple[Entry | str, str, str]


class Target(NamedTuple):
    """Where a reference leads.

    At most one of the first five fields is set. If none is, the reference shows as plain text.
    """

    entry: Entry | None = None
    section: str | None = None
    file: str | None = None  # a file or folder of the repository
    commit: Commit | None = None
    url: str | None = None
    fragment: str = ""
    fault: Fault | None = None
    tried: tuple[str, ...] = ()  # the missing paths, or the candidates of an ambiguous reference
    unmatched: str = ""  # the rest of a mention after the id that matched: `.2` in `BACK-12.2`


NOWHERE = Target()


class Link(NamedTuple):
    origin: Entry
    target: Entry
    context: str  # the sentence around it


class Related(NamedTuple):
    """A relation, resolved to the entry that it names."""

    type: RelationType
    entry: Entry


class Copy(NamedTuple):
    """What an entry repeats. It is a frozen version, a duplicate or a translation of that page."""

    original: Entry
    is_translation: bool


class Citation(NamedTuple):
    """An entry's reference to a repository file that is not an entry, or to a removed path."""

    path: str
    line: int
    typed: str  # as the note writes it


class Drift(NamedTuple):
    """Code that was changed after an entry cited it."""

    path: str  # or a glob
    line: int
    commits: tuple[Commit, ...]  # the newest few
    total: int


@dataclass(frozen=True)
class Cost:
    """The size of one part of a file that agents load in every session. Its fields are public."""

    path: str
    block: str | None  # None for the text outside every block
    line: int
    lines: int
    tokens: int


@dataclass(frozen=True)
class Load:
    """A file that an agent loads, and when. Its fields are public."""

    agent: str  # a host's name
    when: When
    path: str
    paths: tuple[str, ...]  # the globs, if it is loaded by path
    lines: int
    tokens: int


class InstructionFile(NamedTuple):
    """One of the root's instruction files, or a file that one of them imports."""

    path: str
    excess: str | None  # a phrase that says how far it is over the agents' limit, if it is
    blocks: Mapping[str, int]  # the line of each managed block, by its begin marker


def target_key(origin: Entry, form: str, typed: str) -> TargetKey:
    """Return the cache key for resolving a reference.

    The notes of one folder share a key, unless the reference points inside its own note (`#setup`).
    """
    stays_inside = typed.lstrip().startswith(("#", "?"))
    return origin if stays_inside else origin.source.rpartition("/")[0], form, typed


@dataclass(frozen=True, eq=False)
class Catalog:
    """All entries of a repository, with their links, history and problems.

    A catalog is complete: code that uses one needs neither the disk nor git.
    """

    entries: Sequence[Entry]
    problems: Sequence[Problem]  # from reading and linking; a strict build counts these
    advice: Sequence[Problem]  # on claims, drift and blocks; a strict build ignores it
    public_problems: Sequence[Problem]  # the problems and advice that name nothing unpublished

    places: Mapping[str, Sequence[str]]  # where each system looks for files, as shown to the user
    unread_layouts: Sequence[str]  # the layouts that have files but are not enabled
    unread_files: AbstractSet[str]  # the files of those layouts
    reserved: Mapping[str, str]  # each file or folder that holds no notes, with the reason
    claimed: AbstractSet[str]  # the files that a system or layout claimed, published or not
    withheld: Mapping[str, str]  # each unpublished source, with the reason
    # By published source: the reason for each passage that is left out.
    withheld_passages: Mapping[str, Sequence[str]]
    shared_files: Mapping[str, str]  # each `SharedFile`, with its section
    hosted: AbstractSet[str]  # the files that are on the forge too, so that pages can link there
    # The source of each of the user's own MkDocs pages, with its file in the site.
    own_pages: Mapping[str, str]
    images: Sequence[str]  # the files that entries show as images
    too_often_embedded: AbstractSet[Entry]  # embeds of these entries show as links

    targets: Mapping[TargetKey, Target]
    outgoing: Mapping[Entry, Sequence[Link]]
    incoming: Mapping[Entry, Sequence[Link]]
    citations: Mapping[Entry, Sequence[Citation]]
    # The paths that each learning was promoted to.
    promotions: Mapping[Entry, Sequence[tuple[str, Target]]]
    relations: Mapping[Entry, Sequence[Related]]
    successors: Mapping[Entry, Entry]
    copies: Mapping[Entry, Copy]
    unpublished_values: Mapping[Entry, AbstractSet[str]]  # property values that no output shows

    # Only the catalog of a site or of the search index has these two.
    files: frozenset[str]  # every file of the repository; a site must not list them
    definers: Mapping[str, str]  # each distinctive name that one file defines, with that file

    history: History
    subjects: Mapping[Commit, str]  # of the commits whose subject may be shown
    authors: Mapping[Commit, str]  # empty except in `serve`
    claims: Mapping[Entry, Checked]  # of the current entries that make any
    drift: Mapping[Entry, tuple[Drift, ...]]
    versions: Mapping[Entry, Sequence[Version]]  # newest first; only a site's catalog has any
    removed_entries: Sequence[RemovedEntry]  # the removed entries; only a site's catalog has any
    arrivals: Mapping[Entry, Arrival]  # of the entries on the timeline; only a site's catalog

    always_loaded: Sequence[Cost]  # by Claude Code
    loads: Sequence[Load]
    hosts: Sequence[Host]  # the agent hosts that the repository appears to use
    instruction_files: Sequence[InstructionFile]
    # The sources linked from a wiki index, or from an instruction file outside its managed blocks.
    linked_from_indexes: AbstractSet[str]
    low_priority: AbstractSet[Entry]  # the entries whose problems are only `info`

    def original_of(self, entry: Entry) -> Entry:
        """Return the page that an entry is a copy of, or the entry itself if it is no copy."""
        copy = self.copies.get(entry)
        return copy.original if copy else entry

    def stale(self, entry: Entry) -> Sequence[FailedClaim]:
        """Return an entry's failed claims."""
        return self.claims[entry].failed if entry in self.claims else ()

    def target(self, origin: Entry, form: str, typed: str) -> Target:
        """Return where one of an entry's references leads."""
        return self.targets.get(target_key(origin, form, typed), NOWHERE)
