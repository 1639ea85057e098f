"""The root's instruction files and their imports, which agents load in every session."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from learnsite.cache import cached
from learnsite.catalog.links.resolver import Resolver
from learnsite.model.catalog import Load
from learnsite.model.entry import Entry
from learnsite.model.hosts import AGENTS_MD, CLAUDE, CLAUDE_MD
from learnsite.model.problem import Problem
from learnsite.source.note import Note
from learnsite.source.tree import Tree
from learnsite.systems import instruction_files
from learnsite.systems.notes import managed_blocks
from learnsite.text.markdown.claude_imports import imports_in
from learnsite.text.markdown.document import parse

_FILES = (CLAUDE_MD, f".claude/{CLAUDE_MD}", AGENTS_MD)
_AFTER_A_PATH = re.compile(r"(?<=\.md)[^\w/-].*|(?<=\w)\W+$")  # as in `@a.md's` and `@README.`


@dataclass
class Result:
    """What `examine` found."""

    tree: Tree  # the fork that read the files, with its problems
    files: list[str] = field(default_factory=list)  # the root's files, and their imports
    # For each file, an entry that stands in where its layout is not read.
    stand_ins: list[Entry] = field(default_factory=list)
    cited: set[str] = field(default_factory=set)  # the sources linked outside the managed blocks


def examine(resolver: Resolver) -> Result:
    """Read the root's instruction files and their imports, for every agent."""
    found = Result(resolver.tree.fork())
    tree = found.tree
    seen = set()
    pending = [path for name in _FILES if (path := tree.find("", name))]
    for path in pending:  # imports are appended during the loop
        real = tree.source.real(path) or path
        note = None if real in seen else tree.note(real)
        seen.add(real)
        if note is None:
            continue
        entry = _stand_in(note)
        found.files.append(path)
        found.stand_ins.append(entry)
        imported = (one.path for one in imports_in(note.path, note.text))
        # Any other `@name` may be a user's handle.
        pending += (
            one for one in imported if one.lower().endswith(".md") and tree.source.item(one)
        )
        targets = (resolver.resolve(entry, one) for one in parse(entry.body).references)
        found.cited.update(target.entry.source for target in targets if target.entry)
    return found


@cached
def _stand_in(note: Note) -> Entry:
    """Return an entry for a file's own words. A managed block may list thousands of notes."""
    body = managed_blocks.written_part(note.path, note.body)
    return Entry(
        "", "instruction", "", "", note.path, body=body, body_line=note.body_line, whole_file=True
    )


def broken_imports(tree: Tree, loads: Sequence[Load]) -> Iterator[Problem]:
    """Yield a problem for each import that Claude Code misses because punctuation follows it."""
    for load in loads:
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
