"""Which entries link to which, and the links that lead nowhere."""

from __future__ import annotations

import re
from collections.abc import Iterator
from urllib.parse import unquote

from learnsite.analysis.resolver import Resolver, Target
from learnsite.model import Catalog, Entry, Problem, Severity
from learnsite.text.document import Reference, parse

_SUCCESSION = re.compile(r"\b(superseded|replaced)\b.{0,12}\bby\b", re.IGNORECASE)


def references(entry: Entry) -> Iterator[tuple[Reference, int]]:
    """Each with its line in the source."""
    for text in filter(None, (entry.notice, entry.preface)):
        yield from ((reference, entry.line) for reference in parse(text).references)
    yield from ((reference, entry.body_line + reference.line) for reference in parse(entry.body).references)


def connect(catalog: Catalog, resolver: Resolver) -> None:
    """Fill in each entry's links, and add a problem for each link that fails."""
    failed: list[tuple[Entry, Reference, int, Target]] = []
    for entry in catalog.entries:
        linked: dict[str, None] = {}
        for reference, line in references(entry):
            target = resolver.resolve(entry, reference)
            if target.entry and target.entry is not entry:
                linked[target.entry.id] = None
            if target.fault:
                failed.append((entry, reference, line, target))
        entry.links = list(linked)
    missing = {path for *_, target in failed if target.fault == "missing" for path in target.tried}
    ignored = resolver.tree.disk.git.would_ignore(missing)
    catalog.problems += [_problem(*failure, ignored) for failure in failed]


def _problem(entry: Entry, reference: Reference, line: int, target: Target, ignored: set[str]) -> Problem:
    link = f"[[{reference.target}]]" if reference.form in ("wikilink", "embed") else f"'{unquote(reference.target)}'"
    # History may point at what is long gone, but a reader will follow the way to its replacement.
    severity: Severity = "warning" if entry.layer == "current" or _SUCCESSION.search(reference.context) else "info"
    code, remedy = "dead-link", "Correct the link, or remove it."
    if target.fault == "unpublished" or ignored.intersection(target.tried):
        severity, code, remedy = "info", "unpublished-link", "Nothing, if that is meant."
        cause = "leads to something unpublished or git-ignored, so it shows as text"
    elif target.fault == "ambiguous":
        code, remedy = "ambiguous-link", "Add a folder to the link."
        cause = f"could mean {' or '.join(target.tried[:4])}"
    elif target.fault == "no-anchor":
        cause = "names a heading or block that is not there"
    else:
        cause = "leads out of the repository" if target.fault == "outside" else "leads nowhere"
    return Problem(severity, code, entry.source, line, f"The link {link} {cause}.", remedy)
