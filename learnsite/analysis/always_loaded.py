"""The files that agents load in every session: what they cost, and whether the paths in them are still there."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from learnsite.analysis.resolver import Resolver
from learnsite.model import Entry, Problem, Severity
from learnsite.systems import instructions
from learnsite.text import blocks
from learnsite.text.document import Reference, parse
from learnsite.text.outline import Outline
from learnsite.text.words import CODE_SPAN

_IMPORT = re.compile(r"(?<!\S)@((?:\.{0,2}/)?[\w.-][\w./-]*\w)")
_BYTES_PER_TOKEN = 4


@dataclass(frozen=True)
class Cost:
    path: str
    block: str | None  # None for the text outside every block
    line: int
    lines: int
    tokens: int


@dataclass
class AlwaysLoaded:
    costs: list[Cost] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    cited: set[str] = field(default_factory=set)  # sources linked outside the managed blocks
    unread: list[Problem] = field(default_factory=list)  # what reading the files met with
    withheld: dict[str, str] = field(default_factory=dict)  # the catalog's, and those of these files


def examine(resolver: Resolver) -> AlwaysLoaded:
    tree, seen = resolver.tree.branch(), set()
    found = AlwaysLoaded(unread=tree.problems, withheld=tree.withheld)
    names = (instructions.CLAUDE, f".claude/{instructions.CLAUDE}", instructions.AGENTS)
    pending = [path for name in names if (path := tree.find("", name))]
    for path in pending:  # imports join the list as they are met
        real = tree.disk.real(path) or path
        note = None if real in seen else tree.note(real)
        seen.add(real)
        if note is None:
            continue
        outline = Outline(note.text)
        spans = sorted(blocks.all_blocks(outline), key=lambda block: block[1])
        found.costs += _costs(real, outline, spans)
        if excess := instructions.excess(path, note.text):
            found.problems.append(Problem("info", "over-budget", real, 1, f"The file has {excess}.", "Shorten it."))
        missing = list(_imports(resolver, real, outline, pending))
        origin = Entry("", "note", "", "", real, body=note.text, whole_file=True)
        for reference in parse(note.text).references:
            target = resolver.resolve(origin, reference)
            if target.entry and not any(begin < reference.line < end for _, begin, end in spans):
                found.cited.add(target.entry.source)
            elif target.fault == "missing" and target.tried:
                missing.append((reference, target.tried))
        found.problems += _dead_paths(resolver, real, missing)
    return found


def _costs(path: str, outline: Outline, spans: list[tuple[str, int, int]]) -> Iterator[Cost]:
    lines = outline.lines[:-1] if outline.lines[-1] == "" else outline.lines

    def cost(block: str | None, numbers: list[int]) -> Cost:
        size = sum(len(lines[number].encode()) + 1 for number in numbers)
        return Cost(path, block, numbers[0] + 1, len(numbers), -(-size // _BYTES_PER_TOKEN))

    taken: set[int] = set()
    parts = []
    for name, begin, end in spans:
        if numbers := [number for number in range(begin, end + 1) if number not in taken]:
            parts.append(cost(name, numbers))
            taken.update(numbers)
    if rest := [number for number in range(len(lines)) if number not in taken]:
        yield cost(None, rest)
    yield from parts


Missing = tuple[Reference, tuple[str, ...]]


def _imports(resolver: Resolver, path: str, outline: Outline, pending: list[str]) -> Iterator[Missing]:
    for number, line in outline.prose():
        for match in _IMPORT.finditer(CODE_SPAN.sub("", line)):
            target = posixpath.normpath(posixpath.join(posixpath.dirname(path), match[1]))
            if target.startswith(("..", "/")) or not target.lower().endswith(".md"):
                continue  # a person's handle, a package, or a file outside the repository
            if resolver.tree.disk.item(target):
                pending.append(target)
            else:
                yield Reference("link", f"@{match[1]}", number, ""), (target,)


def _dead_paths(resolver: Resolver, path: str, missing: list[Missing]) -> Iterator[Problem]:
    disk = resolver.tree.disk
    ignored = disk.ignores.would_cover({tried + end for _, paths in missing for tried in paths for end in ("", "/")})
    reported = set()
    for reference, tried in missing:
        certain = reference.form != "mention" or any(map(resolver.history.knew, tried))
        # A path that git never knew may be an example; it is worth a word only if it starts in a real folder.
        plausible = "/" in tried[0] and "." in tried[0].rpartition("/")[2] and disk.item(tried[0].partition("/")[0])
        if (certain or plausible) and tried not in reported and not ignored & {*tried, f"{tried[0]}/"}:
            reported.add(tried)
            severity: Severity = "warning" if certain else "info"
            message = f"Agents are pointed to {reference.target}, which is not there."
            yield Problem(severity, "dead-path", path, reference.line + 1, message, "Correct the path, or remove it.")
