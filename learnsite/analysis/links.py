"""Which entries link to which, what else they cite, and the links that lead nowhere."""

from __future__ import annotations

import re
from bisect import insort
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import unquote

from learnsite.analysis.resolver import Resolver, Target
from learnsite.details import Learning, LedgerPeriod
from learnsite.model import Entry, Problem, Severity
from learnsite.repo.tree import is_markdown
from learnsite.text import mentions
from learnsite.text.document import Reference, parse

_SUCCESSION = re.compile(r"\b(superseded|replaced)\b.{0,12}\bby\b", re.IGNORECASE)


@dataclass(frozen=True, slots=True, eq=False)
class Link:
    origin: Entry
    target: Entry
    context: str  # the sentence around it


@dataclass(frozen=True, slots=True)
class Citation:
    """A file of the repository that is no entry, or a path that is not there."""

    path: str
    line: int


Failure = tuple[Reference, int, Target]  # with its line


def references(entry: Entry) -> Iterator[tuple[Reference, int]]:
    """Each with its line in the source."""
    for text in filter(None, (entry.notice, entry.preface)):
        yield from ((reference, entry.line) for reference in parse(text).references)
    yield from ((reference, entry.body_line + reference.line) for reference in parse(entry.body).references)
    lines = [f"{label}: {value}" for label, value in entry.facts.items()]
    if isinstance(entry.details, LedgerPeriod):
        lines += [f"{event.reason} {event.checkpoint}".strip() for event in entry.details.events]
    for line in lines:
        yield from ((Reference("mention", found[0], 0, line), entry.line) for found in mentions.IN_PROSE.finditer(line))


def promotions(entry: Entry, resolver: Resolver) -> Iterator[tuple[str, Target]]:
    """Where a learning went. In a file of many lessons, that is the one which names its ticket."""
    for path in entry.details.targets if isinstance(entry.details, Learning) else ():
        target = resolver.path(*path.split("#", 1))
        lesson = resolver.lessons.get((path, entry.key))
        yield path, Target(lesson) if lesson else target


class Connections:
    """Also fills in each entry's links."""

    def __init__(self, entries: list[Entry], resolver: Resolver) -> None:
        self.incoming: dict[Entry, list[Link]] = {}
        self.outgoing: dict[Entry, list[Link]] = {}
        self.citations: dict[Entry, list[Citation]] = {}
        self.successors: dict[Entry, Entry] = {}
        self.places = {entry: place for place, entry in enumerate(entries)}
        self._resolver = resolver
        self._failures: dict[Entry, list[Failure]] = {}
        for entry in entries:
            self.link(entry)

    def link(self, entry: Entry) -> None:
        """Follow its references; again, if its text has changed."""
        for link in self.outgoing.get(entry, ()):
            self.incoming[link.target].remove(link)
        linked = self._followed(entry)
        for name in entry.replaces:
            if replaced := self._resolver.resolve(entry, Reference("wikilink", name, 0, "")).entry:
                self.successors[replaced] = max(
                    entry, self.successors.get(replaced, entry), key=self.places.__getitem__
                )
                linked.setdefault(replaced, f"Supersedes {name}")
        linked.pop(entry, None)
        entry.links = [other.id for other in linked]
        self.outgoing[entry] = [Link(entry, other, context) for other, context in linked.items()]
        for link in self.outgoing[entry]:
            insort(self.incoming.setdefault(link.target, []), link, key=lambda link: self.places[link.origin])

    def _followed(self, entry: Entry) -> dict[Entry, str]:
        """The entries it leads to, each with the sentence that does. Notes its citations and failures."""
        resolver = self._resolver
        citations, failures = self.citations[entry], self._failures[entry] = list[Citation](), list[Failure]()
        linked = {t.entry: f"Promoted to {path}" for path, t in promotions(entry, resolver) if t.entry}
        for reference, line in references(entry):
            target = resolver.resolve(entry, reference)
            cited = target.tried if target.fault == "missing" else (target.file,) if target.file else ()
            is_link = reference.form != "mention"
            gone = [path for path in cited if target.fault and resolver.history.knew(path)]
            if is_link and any(map(is_markdown, gone)):
                gone = []  # a note, not code: the dead link says all there is to say
            if cited and reference.form != "image" and (gone or not target.fault):
                citations.append(Citation((gone or cited)[0], line))
            if target.entry:
                linked.setdefault(target.entry, reference.context)
            # A link to deleted code is reported as drift, which names the commit.
            if target.fault and is_link and not (gone and entry.layer == "current" and reference.form != "image"):
                failures.append((reference, line, target))
        return linked

    def problems(self) -> list[Problem]:
        """One for each link that fails."""
        failed = [(entry, *failure) for entry, failures in self._failures.items() for failure in failures]
        missing = {path for *_, target in failed if target.fault == "missing" for path in target.tried}
        ignored = self._resolver.tree.disk.ignores.would_cover(missing)
        return [_problem(*failure, ignored) for failure in failed]


def _problem(entry: Entry, reference: Reference, line: int, target: Target, ignored: set[str]) -> Problem:
    link = f"[[{reference.target}]]" if reference.form in ("wikilink", "embed") else f"'{unquote(reference.target)}'"
    # History may point at what is long gone, but a reader will follow the way to its replacement.
    severity: Severity = "warning" if entry.layer == "current" or _SUCCESSION.search(reference.context) else "info"
    code, remedy = "dead-link", "Correct the link, or remove it."
    if target.fault == "unpublished" or (target.fault == "missing" and ignored.intersection(target.tried)):
        severity, code, remedy = "info", "unpublished-link", "Publish it, if that is not meant."
        cause = "leads to something unpublished or git-ignored, so it shows as text"
    elif target.fault == "ambiguous":
        code, remedy = "ambiguous-link", "Add a folder to the link."
        cause = f"could mean {' or '.join(target.tried[:4])}"
    elif target.fault == "no-anchor":
        cause = "names a heading or block that is not there"
    else:
        cause = "leads out of the repository" if target.fault == "outside" else "leads nowhere"
    return Problem(severity, code, entry.source, line, f"The link {link} {cause}.", remedy)
