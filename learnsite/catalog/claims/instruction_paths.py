"""Checking the paths and imports that instruction files name."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from learnsite.cache import cached
from learnsite.catalog.claims import dead_paths
from learnsite.catalog.claims.dead_paths import Pointer
from learnsite.catalog.health import agent_loads
from learnsite.catalog.links import link_graph
from learnsite.catalog.links.resolver import Resolver
from learnsite.model.catalog import NOWHERE
from learnsite.model.entry import Entry
from learnsite.model.hosts import AGENTS_MD, CLAUDE, CLAUDE_MD
from learnsite.model.problem import Problem
from learnsite.source.note import Note
from learnsite.source.tree import Tree
from learnsite.systems import instruction_files
from learnsite.text.editing import blocks
from learnsite.text.markdown.claude_imports import imports_in
from learnsite.text.markdown.document import parse
from learnsite.text.markdown.outline import Outline
from learnsite.text.markdown.slots import Reference

_FILES = (CLAUDE_MD, f".claude/{CLAUDE_MD}", AGENTS_MD)
_AFTER_A_PATH = re.compile(r"(?<=\.md)[^\w/-].*|(?<=\w)\W+$")  # as in `@a.md's` and `@README.`


@dataclass
class Result:
    """What `examine` found."""

    tree: Tree  # the fork that read the files, with its problems
    files: list[str] = field(default_factory=list)  # the root's files, and their imports
    problems: list[Problem] = field(default_factory=list)
    cited: set[str] = field(default_factory=set)  # the sources linked outside the managed blocks


class _Contents(NamedTuple):
    """The imports and references parsed from one instruction file."""

    imports: list[tuple[Reference, str]]  # each with the path that it names
    references: list[Reference]
    managed: set[int]  # the lines inside blocks
    origin: Entry  # a stand-in entry, from which the file's links are resolved


def examine(resolver: Resolver, entries: Sequence[Entry]) -> Result:
    """Check the paths in the root's instruction files and their imports, for every agent.

    In other instruction and rule files, check only the paths that an agent is told to read.
    """
    found = Result(resolver.tree.fork())
    tree = found.tree
    seen = set()
    pointers: list[Pointer] = []
    pending = [path for name in _FILES if (path := tree.find("", name))]
    for path in pending:  # imports are appended during the loop
        real = tree.source.real(path) or path
        note = None if real in seen else tree.note(real)
        seen.add(real)
        if note is None:
            continue
        found.files.append(path)
        imports = list(_imports(_contents(note), tree))
        pending += (pointer.paths[0] for pointer in imports if pointer.exists)
        pointers += [*imports, *_pointers(_contents(note), resolver, found.cited)]
    found.problems += dead_paths.find(pointers, tree)
    found.problems += _broken_imports(tree.fork(), entries)

    others = [
        entry for entry in entries if entry.kind == "instruction" and entry.source not in seen
    ]
    found.problems += dead_paths.find(
        list(_pointers_in_entries(others, resolver)), tree, only_to_read=True
    )
    return found


def _broken_imports(tree: Tree, entries: Sequence[Entry]) -> Iterator[Problem]:
    """Yield a problem for each import that Claude Code misses because punctuation follows it."""
    for load in agent_loads.find(tree, entries):
        if load.agent != CLAUDE.name or load.when == "on-demand":
            continue
        for typed, path, line in instruction_files.imports_of(tree, load.path):
            meant = _AFTER_A_PATH.sub("", path)
            item = None if tree.source.item(path) else tree.source.item(meant)
            if item and not item.is_folder:
                extra = path.removeprefix(meant)
                message = f"The import {typed} loads nothing: '{extra}' counts as part of its path."
                remedy = "Put a space after the path, or end the line there."
                yield Problem("warning", "dead-path", load.path, line + 1, message, remedy, meant)


def _imports(contents: _Contents, tree: Tree) -> Iterator[Pointer]:
    for reference, path in contents.imports:
        exists = tree.source.item(path) is not None
        yield Pointer(contents.origin.source, reference.line + 1, reference, (path,), exists, True)


def _pointers(contents: _Contents, resolver: Resolver, cited: set[str]) -> Iterator[Pointer]:
    """Yield the paths that a file names, and add the entries among them to `cited`."""
    for reference in contents.references:
        target = resolver.resolve(contents.origin, reference)
        if target.entry and reference.line in contents.managed:
            continue
        if reference.form == "mention" and link_graph.is_in_managed_block(
            contents.origin, reference
        ):
            continue  # it is another note's summary
        if target.entry:
            cited.add(target.entry.source)
        if pointer := Pointer.at(contents.origin.source, reference.line + 1, reference, target):
            yield pointer


def _pointers_in_entries(entries: Sequence[Entry], resolver: Resolver) -> Iterator[Pointer]:
    for entry in entries:
        for located in link_graph.references(entry):
            if link_graph.is_in_managed_block(entry, located.reference):
                continue
            target = resolver.targets.get(located.key, NOWHERE)
            if pointer := Pointer.at(entry.source, located.line, located.reference, target):
                yield pointer


@cached
def _contents(note: Note) -> _Contents:
    outline = Outline(note.text)
    spans = blocks.all_blocks(outline)
    managed = {number for _, begin, end in spans for number in range(begin + 1, end)}
    return _Contents(
        imports=[
            (Reference("link", typed, line, ""), path)
            for typed, path, line in imports_in(note.path, note.text)
            if path.lower().endswith(".md")  # any other `@name` may be a user's handle
        ],
        references=_references(outline, managed),
        managed=managed,
        origin=Entry("", "note", "", "", note.path, body=note.text, whole_file=True),
    )


def _references(outline: Outline, managed: set[int]) -> list[Reference]:
    """Return a file's references, in line order.

    A managed block may list thousands of notes, and changes with each new one. So each one-line
    list item in a block is parsed separately, and the unchanged items come from the cache.
    """
    item_lines = {
        token.map[0]: outline.lines[token.map[0]]
        for token in outline.tokens
        if token.type == "list_item_open" and token.level == 1 and token.map
        if token.map[0] in managed and token.map[1] == token.map[0] + 1
    }
    rest = ("" if number in item_lines else line for number, line in enumerate(outline.lines))
    found = list(parse("\n".join(rest)).references)
    for number, line in item_lines.items():
        found += [reference._replace(line=number) for reference in _references_of_item(line)]
    return sorted(found, key=lambda reference: reference.line)


@cached
def _references_of_item(line: str) -> list[Reference]:
    """Return the references in a one-line list item.

    This has its own cache, because the results of `parse` are pruned while the file is unchanged.
    """
    return parse(line).references
