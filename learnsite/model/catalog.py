"""All that is known of a repository, with every link followed."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from collections.abc import Set as AbstractSet
from dataclasses import dataclass
from typing import Literal, NamedTuple

from learnsite.model.entry import Entry, RelationType
from learnsite.model.history import Commit, History
from learnsite.model.hosts import Host, When
from learnsite.model.past import Departure, Version
from learnsite.model.problem import Problem

Fault = Literal["missing", "no-anchor", "ambiguous", "unpublished", "outside"]
TargetKey = tuple[Entry | str, str, str]


class Target(NamedTuple):
    """Where a reference leads: to one of the first five at most. With none, it shows as text."""

    entry: Entry | None = None
    section: str | None = None
    file: str | None = None  # a file or folder of the repository
    commit: Commit | None = None
    url: str | None = None
    fragment: str = ""
    fault: Fault | None = None
    tried: tuple[str, ...] = ()  # the missing paths, or the notes that it could mean
    unmatched: str = ""  # the end of a mention that is longer than the id it starts with


NOWHERE = Target()


class Link(NamedTuple):
    origin: Entry
    target: Entry
    context: str  # the sentence around it


class Related(NamedTuple):
    """A relation whose other entry is there."""

    type: RelationType
    entry: Entry


class Citation(NamedTuple):
    """A file of the repository that is no entry, or a path that was one."""

    path: str
    line: int
    is_aside: bool = False  # an instruction gives it as an example, or in the past tense


class Drift(NamedTuple):
    """Code that has moved on since an entry cited it."""

    path: str  # or a glob
    line: int
    commits: tuple[Commit, ...]  # the newest few
    total: int
    gone: bool = False
    renamed_to: str | None = None
    is_aside: bool = False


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
    excess: str | None  # in words, how it is too long for the agents that load it
    blocks: Mapping[str, int]  # the line of each managed block, by its begin marker


def target_key(origin: Entry, form: str, typed: str) -> TargetKey:
    """Return what decides where a reference leads. Mostly, all of a folder's notes share that."""
    stays_inside = typed.lstrip().startswith(("#", "?"))
    return origin if stays_inside else origin.source.rpartition("/")[0], form, typed


@dataclass(frozen=True, eq=False)
class Catalog:
    """It is finished: whatever follows from it needs neither the disk nor git."""

    entries: Sequence[Entry]
    problems: Sequence[Problem]  # of reading and linking, which a strict build counts
    advice: Sequence[Problem]  # on drift, blocks and instruction files, which it does not
    public_problems: Sequence[Problem]  # those of both that name nothing unpublished

    places: Mapping[str, Sequence[str]]  # where each system has looked, as told to the user
    unread_layouts: Sequence[str]  # those that have files, but are not enabled
    claimed: AbstractSet[str]  # the sources that are ours, published or not
    withheld: Mapping[str, str]  # each unpublished source, with why
    withheld_passages: Mapping[str, Sequence[str]]  # of each published one, why each is left out
    shared_files: Mapping[str, str]  # each `SharedFile`, with its section
    hosted: AbstractSet[str]  # the files that the repository's host has too
    own_pages: Mapping[
        str, str
    ]  # the source of each of the user's pages, with its file in the site
    images: Sequence[str]  # the files that entries show as images
    too_often_embedded: AbstractSet[Entry]  # so that each embed of one shows as a link

    targets: Mapping[TargetKey, Target]
    outgoing: Mapping[Entry, Sequence[Link]]
    incoming: Mapping[Entry, Sequence[Link]]
    citations: Mapping[Entry, Sequence[Citation]]
    promotions: Mapping[Entry, Sequence[tuple[str, Target]]]  # where each learning went, by path
    relations: Mapping[Entry, Sequence[Related]]
    successors: Mapping[Entry, Entry]
    unpublished_values: Mapping[Entry, AbstractSet[str]]  # of properties, which no output shows

    history: History
    subjects: Mapping[Commit, str]  # of the commits whose subject may be shown
    drift: Mapping[Entry, Sequence[Drift]]
    versions: Mapping[Entry, Sequence[Version]]  # newest first; only a site's catalog has any
    departures: Sequence[Departure]  # likewise

    always_loaded: Sequence[Cost]  # by Claude Code
    loads: Sequence[Load]
    hosts: Sequence[Host]  # those that the repository shows signs of
    instruction_files: Sequence[InstructionFile]
    signposted: AbstractSet[str]  # the sources that their own text, or an index, links to
    minor: AbstractSet[Entry]  # whose faults are only information

    def target(self, origin: Entry, form: str, typed: str) -> Target:
        """Return where one of an entry's references leads."""
        return self.targets.get(target_key(origin, form, typed), NOWHERE)
