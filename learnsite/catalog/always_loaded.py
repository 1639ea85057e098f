"""The files that agents load in every session: what they cost, and whether their paths exist."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from learnsite.cache import cached
from learnsite.catalog import agent_loads
from learnsite.catalog.resolver import Resolver
from learnsite.model.catalog import Cost, Load
from learnsite.model.entry import Entry
from learnsite.model.problem import Problem, Severity
from learnsite.source.note import Note
from learnsite.source.tree import Tree
from learnsite.systems import instructions
from learnsite.text import blocks
from learnsite.text.document import Reference, parse
from learnsite.text.imports import imports_in
from learnsite.text.outline import Outline

_FILES = (instructions.CLAUDE, f".claude/{instructions.CLAUDE}", instructions.AGENTS)


@dataclass
class AlwaysLoaded:
    tree: Tree  # which holds what reading the files met with
    problems: list[Problem] = field(default_factory=list)
    cited: set[str] = field(default_factory=set)  # the sources linked outside the managed blocks


class _Contents(NamedTuple):
    """What follows from one file's text."""

    imports: list[tuple[Reference, str]]  # each with the path that it names
    references: list[Reference]
    managed: set[int]  # the lines inside blocks
    origin: Entry  # from where its links are followed


class _Missing(NamedTuple):
    reference: Reference
    tried: tuple[str, ...]


def costs(tree: Tree, loads: Sequence[Load]) -> list[Cost]:
    """Return the size of each part of the files that Claude Code loads in every session."""
    always = (load for load in loads if (load.agent, load.when) == (agent_loads.CLAUDE, "always"))
    notes = filter(None, (tree.note(load.path) for load in always))
    return [cost for note in notes for cost in _costs(note)]


def examine(resolver: Resolver) -> AlwaysLoaded:
    """Check the root's instruction files, whichever agent loads them, and those they import."""
    found = AlwaysLoaded(resolver.tree.apart())
    tree = found.tree
    seen = set()
    pending = [path for name in _FILES if (path := tree.find("", name))]
    for path in pending:  # imports join the list as they are met
        real = tree.source.real(path) or path
        note = None if real in seen else tree.note(real)
        seen.add(real)
        if note is None:
            continue
        if excess := instructions.excess(path, note.text):
            message = f"The file has {excess}."
            found.problems.append(Problem("info", "over-budget", real, 1, message, "Shorten it."))
        pending += _examine_file(_contents(note), resolver, found)
    return found


def _examine_file(contents: _Contents, resolver: Resolver, found: AlwaysLoaded) -> list[str]:
    """Add what there is to say of one file, and return the files that it imports."""
    imported = []
    missing = []
    for reference, path in contents.imports:
        if found.tree.source.item(path):
            imported.append(path)
        else:
            missing.append(_Missing(reference, (path,)))
    for reference in contents.references:
        target = resolver.resolve(contents.origin, reference)
        if target.entry and reference.line not in contents.managed:
            found.cited.add(target.entry.source)
        elif target.fault == "missing" and target.tried:
            missing.append(_Missing(reference, target.tried))
    found.problems += _dead_paths(resolver, contents.origin.source, missing)
    return imported


@cached
def _contents(note: Note) -> _Contents:
    outline = Outline(note.text)
    spans = blocks.all_blocks(outline)
    managed = {number for _, begin, end in spans for number in range(begin + 1, end)}
    return _Contents(
        imports=[
            (Reference("link", typed, line, ""), path)
            for typed, path, line in imports_in(note.path, note.text)
            if path.lower().endswith(".md")  # any other may be someone's handle
        ],
        references=_references(outline, managed),
        managed=managed,
        origin=Entry("", "note", "", "", note.path, body=note.text, whole_file=True),
    )


def _references(outline: Outline, managed: set[int]) -> list[Reference]:
    """Return a file's references, in the order of their lines.

    A block may list thousands of notes, and changes with each new one. So each of its lines that
    is a whole list item is parsed apart, which the cache then spares.
    """
    apart = {
        token.map[0]: outline.lines[token.map[0]]
        for token in outline.tokens
        if token.type == "list_item_open" and token.level == 1 and token.map
        if token.map[0] in managed and token.map[1] == token.map[0] + 1
    }
    rest = ("" if number in apart else line for number, line in enumerate(outline.lines))
    found = list(parse("\n".join(rest)).references)
    for number, line in apart.items():
        found += [reference._replace(line=number) for reference in _references_of_item(line)]
    return sorted(found, key=lambda reference: reference.line)


@cached
def _references_of_item(line: str) -> list[Reference]:
    """These are cached apart from `parse`, whose results are pruned while the file is unchanged."""
    return parse(line).references


@cached
def _costs(note: Note) -> list[Cost]:
    """Return the cost of the text outside every block, and then that of each block."""
    outline = Outline(note.text)
    spans = sorted(blocks.all_blocks(outline), key=lambda block: block[1])
    lines = outline.lines[:-1] if outline.lines[-1] == "" else outline.lines

    def cost(block: str | None, numbers: list[int]) -> Cost:
        size = sum(len(lines[number].encode()) + 1 for number in numbers)
        return Cost(note.path, block, numbers[0] + 1, len(numbers), agent_loads.tokens_in(size))

    taken: set[int] = set()
    costs = []
    for name, begin, end in spans:
        if numbers := [number for number in range(begin, end + 1) if number not in taken]:
            costs.append(cost(name, numbers))
            taken.update(numbers)
    rest = [number for number in range(len(lines)) if number not in taken]
    return [cost(None, rest), *costs] if rest else costs


def _dead_paths(resolver: Resolver, path: str, missing: list[_Missing]) -> Iterator[Problem]:
    source = resolver.tree.source
    files = {tried for one in missing for tried in one.tried}
    ignored = source.ignores.would_cover(files | {f"{file}/" for file in files})
    reported = set()
    for reference, tried in missing:
        if tried in reported or ignored & {*tried, f"{tried[0]}/"}:
            continue
        is_certain = reference.form != "mention" or any(map(resolver.history.knew, tried))
        # A path that git never knew may be an example, unless it starts in a real folder.
        top, _, rest = tried[0].partition("/")
        if is_certain or ("." in rest.rpartition("/")[2] and source.item(top)):
            reported.add(tried)
            severity: Severity = "warning" if is_certain else "info"
            message = f"Agents are pointed to {reference.target}, which is not there."
            remedy = "Correct the path, or remove it."
            yield Problem(severity, "dead-path", path, reference.line + 1, message, remedy)
