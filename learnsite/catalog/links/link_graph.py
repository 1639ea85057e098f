"""Building the link graph: links between entries, citations of files, and dead links."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, field
from typing import NamedTuple
from urllib.parse import unquote

from learnsite.cache import cached_for_reloads
from learnsite.catalog import properties
from learnsite.catalog.links.resolver import Resolver
from learnsite.model.catalog import Citation, Link, Related, Target, TargetKey, target_key
from learnsite.model.details import Learning, LedgerPeriod
from learnsite.model.entry import REVERSED_RELATIONS, Entry, Relation
from learnsite.model.problem import Problem, Severity
from learnsite.source.protocol import MAX_EXPANSION, MEGABYTE
from learnsite.systems.notes import managed_blocks
from learnsite.systems.notes.status import NOT_IN_FORCE
from learnsite.text import intent
from learnsite.text.markdown import mentions
from learnsite.text.markdown.document import parse, part_of
from learnsite.text.markdown.slots import Reference
from learnsite.text.paths import IMAGES, is_markdown
from learnsite.text.privacy import hidden
from learnsite.text.strings import shorten, title_from_name

_SUCCESSION = re.compile(r"\b(superseded|replaced)\b.{0,12}\bby\b", re.IGNORECASE)
_HOME = re.compile(r"/(Users|home)/[^/]+/")
_MAX_LISTED_CANDIDATES = 4
_CONTEXT_LENGTH = 160
# The text of a backlink, for each type of relation.
_BACKLINK_TEXTS = {
    "depends-on": "Depends on {}",
    "parent": "Part of {}",
    "supersedes": "Supersedes {}",
    "superseded-by": "Superseded by {}",
    "changes": "Changes {}",
    "changed-by": "Amended by {}",
    "related": "Related to {}",
}


class Located(NamedTuple):
    """A reference with its line in the source and its cache key."""

    reference: Reference
    line: int  # in the entry's source
    key: TargetKey
    required_id: str = ""  # for a hyphenated word: the id that must exist for it to be a link


class _Failure(NamedTuple):
    entry: Entry
    located: Located
    target: Target


@dataclass
class Links:
    """The results of `follow`. `Catalog` describes the fields that it shares."""

    outgoing: dict[Entry, list[Link]] = field(default_factory=dict)
    incoming: dict[Entry, list[Link]] = field(default_factory=dict)
    citations: dict[Entry, list[Citation]] = field(default_factory=dict)
    promotions: dict[Entry, list[tuple[str, Target]]] = field(default_factory=dict)
    relations: dict[Entry, list[Related]] = field(default_factory=dict)
    successors: dict[Entry, Entry] = field(default_factory=dict)
    unpublished_values: dict[Entry, set[str]] = field(default_factory=dict)
    images: dict[str, None] = field(default_factory=dict)  # a set that keeps its order
    too_often_embedded: set[Entry] = field(default_factory=set)
    problems: list[Problem] = field(default_factory=list)
    private_problems: set[Problem] = field(default_factory=set)  # they name something unpublished


def follow(entries: Sequence[Entry], resolver: Resolver, minor: Set[Entry]) -> Links:
    """Resolve every reference of every entry. Dead links in `minor` entries are only `info`."""
    links = Links()
    failures: list[_Failure] = []
    embedded: Counter[Entry] = Counter()  # how many characters of each entry embeds repeat
    known_ids = resolver.ids.known
    for entry in entries:
        contexts = _record_promotions(entry, resolver, links)
        for relation, other in related(entry, resolver):
            name = other.shown_id or other.title
            contexts.setdefault(
                other, relation.context or _BACKLINK_TEXTS[relation.type].format(name)
            )
            _record_relation(entry, relation, other, links)
        for located in references(entry):
            if (
                located.required_id and located.required_id not in known_ids
            ):  # most words are not ids
                continue
            target = resolver.targets.get(located.key) or resolver.resolve(entry, located.reference)
            if target.entry is not None and target.entry not in contexts:
                contexts[target.entry] = located.reference.context
            if target.entry and located.reference.form in ("embed", "image") and not target.fault:
                embedded[target.entry] += _embedded_length(target.entry, target.fragment)
            if (target.file or target.fault) and _record_file(
                entry, located, target, resolver, links
            ):
                failures.append(_Failure(entry, located, target))
        _follow_properties(entry, resolver, contexts, links)
        contexts.pop(entry, None)
        links.outgoing[entry] = [Link(entry, other, context) for other, context in contexts.items()]
        for link in links.outgoing[entry]:
            links.incoming.setdefault(link.target, []).append(link)
    _report(failures, resolver, links, minor)
    _limit_embeds(embedded, links)
    return links


def _embedded_length(entry: Entry, fragment: str) -> int:
    part = part_of(entry.body, fragment)
    return len(part) + hidden.find(part).expansion


def _limit_embeds(embedded: Counter[Entry], links: Links) -> None:
    for entry in (entry for entry, length in embedded.items() if length > MAX_EXPANSION):
        message = (
            f"Its embeds repeat over {MAX_EXPANSION // MEGABYTE} MB of text, so they show as links."
        )
        remedy = "Embed a section of it, or link to it."
        links.problems.append(
            Problem("warning", "too-large", entry.source, entry.line, message, remedy)
        )
        links.too_often_embedded.add(entry)


def related(entry: Entry, resolver: Resolver) -> Iterator[tuple[Relation, Entry]]:
    """Yield each of an entry's relations that resolves to another entry, with that entry."""
    for relation in entry.relations:
        other = resolver.resolve(entry, Reference("relation", relation.name, 0, "")).entry
        if other is not None and other is not entry:
            yield relation, other


def _record_relation(entry: Entry, relation: Relation, other: Entry, links: Links) -> None:
    stated = Related(relation.type, other)
    if relation.type in REVERSED_RELATIONS:
        entry, stated = other, Related(REVERSED_RELATIONS[relation.type], entry)
    if stated not in links.relations.setdefault(entry, []):
        links.relations[entry].append(stated)
    if stated.type == "supersedes" and entry.status not in NOT_IN_FORCE:
        links.successors[stated.entry] = entry


def _follow_properties(
    entry: Entry, resolver: Resolver, contexts: dict[Entry, str], links: Links
) -> None:
    """Record the entries that an entry's properties link to, and the unpublished values.

    A property that names a file is not a citation, and one that resolves to nothing is plain text.
    """
    named: list[tuple[Entry, str, str]] = []
    unpublished = set()
    for name, located in _property_references(entry):
        target = resolver.targets.get(located.key) or resolver.resolve(entry, located.reference)
        if target.entry is not None:
            named.append((target.entry, name, located.reference.context))
        elif target.fault == "unpublished":
            unpublished.add(located.reference.context)
    if unpublished:
        links.unpublished_values[entry] = unpublished
    for other, name, value in named:
        if value not in unpublished:
            contexts.setdefault(
                other, f"{title_from_name(name)}: {shorten(value, _CONTEXT_LENGTH)}"
            )


@cached_for_reloads
def _property_references(entry: Entry) -> list[tuple[str, Located]]:
    return [
        (prop.name, Located(found, entry.line, target_key(entry, found.form, found.target)))
        for prop in entry.properties
        for value in prop.values
        if prop.is_relation or not prop.is_repeated or "[" in value  # a status may hold a link
        for found in properties.references(value, prop.is_relation)
    ]


@cached_for_reloads
def references(entry: Entry) -> list[Located]:
    """Return every possible reference in an entry's Markdown, facts and ledger events."""
    found = []
    mentioned = set()
    for reference, line in every_reference(entry):
        if reference.form == "mention":  # only the first mention of a name counts
            if reference.target in mentioned:
                continue
            mentioned.add(reference.target)
        key = target_key(entry, reference.form, reference.target)
        found.append(Located(reference, line, key, _required_id(reference)))
    return found


def _required_id(reference: Reference) -> str:
    """Return the normalised id that a hyphenated word would be, or '' for any other reference."""
    name = reference.target
    is_word = reference.form == "mention" and "-" in name and not mentions.may_be_path(name)
    return mentions.normalise_id(name) if is_word else ""


def every_reference(entry: Entry) -> Iterator[tuple[Reference, int]]:
    """Yield each of an entry's references with its line in the source, including duplicates."""
    for text in filter(None, (entry.notice, entry.preface, entry.afterword)):
        for reference in parse(text).references:
            yield reference, entry.line
    for reference in parse(entry.body).references:
        yield reference, entry.line if entry.is_on_one_line else entry.body_line + reference.line
    lines = [f"{label}: {value}" for label, value in entry.facts.items()]
    if isinstance(entry.details, LedgerPeriod):
        lines += [f"{event.reason} {event.checkpoint}".strip() for event in entry.details.events]
    for line in lines:
        for found in mentions.IN_PROSE.finditer(line):
            yield Reference("mention", found[0], 0, line), entry.line


def _record_promotions(entry: Entry, resolver: Resolver, links: Links) -> dict[Entry, str]:
    """Record where a learning was promoted to. Return the target entries, with backlink text."""
    if not isinstance(entry.details, Learning):
        return {}
    targets = [(path, resolver.promotion(entry, path)) for path in entry.details.targets]
    links.promotions[entry] = targets
    return {target.entry: f"Promoted to {path}" for path, target in targets if target.entry}


def _record_file(
    entry: Entry, located: Located, target: Target, resolver: Resolver, links: Links
) -> bool:
    """Record an image or a citation of code. Return whether the reference is a broken link."""
    form = located.reference.form
    if target.file and form in ("image", "embed") and target.file.lower().endswith(IMAGES):
        links.images[target.file] = None
    if form == "image":
        return target.fault is not None
    gone = list(filter(resolver.history.knew, target.tried)) if target.fault == "missing" else []
    if form != "mention" and any(map(is_markdown, gone)):
        gone = []  # a removed note is reported as a dead link, not as drift
    cited = gone[0] if gone else target.file
    if cited and not is_in_managed_block(entry, located.reference):
        citation = Citation(cited, located.line, located.reference.target)
        links.citations.setdefault(entry, []).append(citation)
    return target.fault is not None and form != "mention"


def is_in_managed_block(entry: Entry, reference: Reference) -> bool:
    """Return whether a reference is in a managed block, whose text comes from other notes."""
    return reference.line in managed_blocks.lines_in(entry.source, entry.body)


def _is_aside(entry: Entry, reference: Reference) -> bool:
    """Return whether an instruction file gives the path as an example, or in the past tense."""
    if entry.kind != "instruction":
        return False
    before, _, after = reference.context.partition(reference.label or reference.target)
    return intent.classify(before, after) is intent.Intent.ASIDE


def _report(failures: list[_Failure], resolver: Resolver, links: Links, minor: Set[Entry]) -> None:
    """Add a problem for each broken link, and mark those that a site must not show."""
    missing = (failure.target for failure in failures if failure.target.fault == "missing")
    tried = {path for target in missing for path in target.tried}
    ignored = resolver.tree.source.ignores.ignored_among(tried)
    for failure in failures:
        fault, tried_paths = failure.target.fault, failure.target.tried
        is_ignored = fault == "missing" and not ignored.isdisjoint(tried_paths)
        is_unpublished = is_ignored or fault == "unpublished"
        problem = _problem(
            failure, is_unpublished, _severity(failure, is_unpublished, minor, resolver)
        )
        links.problems.append(problem)
        if is_ignored:  # so that no page shows its path
            resolver.targets[failure.located.key] = Target(fault="unpublished")
        if is_unpublished or any(path in resolver.tree.withheld for path in tried_paths):
            links.private_problems.add(problem)


def _severity(
    failure: _Failure, is_unpublished: bool, minor: Set[Entry], resolver: Resolver
) -> Severity:
    entry, (reference, *_), target = failure
    gone = list(filter(resolver.history.knew, target.tried)) if target.fault == "missing" else []
    is_drift = gone and reference.form != "image" and not any(map(is_markdown, gone))
    if is_unpublished or is_drift or entry in minor or _is_aside(entry, reference):
        return "info"
    # Dead links are normal in history, but readers do follow a "superseded by" link.
    matters = entry.layer == "current" or _SUCCESSION.search(reference.context)
    return "warning" if matters else "info"


def _problem(failure: _Failure, is_unpublished: bool, severity: Severity) -> Problem:
    entry, (reference, line, *_), target = failure
    name = _name_of_target(failure)
    code, remedy = "dead-link", "Correct the link, or remove it."
    if is_unpublished:
        code, remedy = "unpublished-link", "Publish it, if that is not meant."
        cause = "leads to something unpublished or git-ignored, so it shows as text"
    elif target.fault == "ambiguous":
        code, remedy = "ambiguous-link", "Add a folder to the link."
        cause = f"could mean {' or '.join(target.tried[:_MAX_LISTED_CANDIDATES])}"
    elif target.fault == "no-anchor":
        cause = "names a heading or block that is not there"
    elif target.fault == "outside":
        cause = "leads out of the repository"
    elif home := _HOME.match(reference.target):
        name = home[0]  # group by home folder, since one replacement fixes them all
        cause, remedy = "is a path on someone's own machine", "Write it from the repository's root."
    else:
        cause = "leads nowhere"
    is_wikilink = reference.form in ("wikilink", "embed")
    link = f"[[{reference.target}]]" if is_wikilink else f"'{unquote(reference.target)}'"
    return Problem(severity, code, entry.source, line, f"The link {link} {cause}.", remedy, name)


def _name_of_target(failure: _Failure) -> str:
    """Return a broken link's target in a form that does not depend on the linking note's folder."""
    _, (reference, *_), target = failure
    typed = unquote(reference.target)
    if target.entry:
        return f"{target.entry.source}#{typed.partition('#')[2]}"
    if target.fault == "missing" and target.tried:
        return target.tried[0]
    return typed.partition("#")[0]
