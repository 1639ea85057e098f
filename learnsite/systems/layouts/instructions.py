"""Instruction files, such as CLAUDE.md and AGENTS.md, at any depth."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from learnsite.model.entry import Entry
from learnsite.source.note import Note
from learnsite.source.reporter import Reporter, cached_reader
from learnsite.source.tree import Tree
from learnsite.systems import instruction_files
from learnsite.systems.layouts.readers.layout import Layout, Taken
from learnsite.systems.notes import note_entry
from learnsite.text.markdown.document import parse
from learnsite.text.markdown.summary import opens_a_tools_block
from learnsite.text.paths import name_of, without_extension

NAME = "instructions"


class Instructions(Layout):
    def files(self, tree: Tree, taken: Taken) -> list[str]:
        """Return each file once, by its real path, since they are often symlinks to each other."""
        paths = (path for path in instruction_files.find_all(tree) if tree.allows(path))
        return taken.available(dict.fromkeys(tree.source.real(path) or path for path in paths))

    def read(self, tree: Tree, taken: Taken) -> Iterator[Entry]:
        for note in list(filter(None, map(tree.claim, self.files(tree, taken)))):
            if note.text.strip():
                yield _entry(tree, note)


@cached_reader
def _entry(reporter: Reporter, note: Note) -> Entry:
    entry = note_entry(reporter, note, NAME, "instruction", without_extension(note.path))
    title = note.fields.text("title") or _own_title(entry.body)
    is_generic = title.casefold() in ("", name_of(note.path).casefold(), note.stem.casefold())
    folder = instruction_files.scope_folder(note.path)
    return replace(
        entry,
        title=note.path if is_generic else title,
        group=folder,
        paths=(f"{instruction_files.as_glob(folder)}/**",) if folder else (),
    )


def _own_title(body: str) -> str:
    """Return the H1, or "" if it heads a block that a tool generates alike in every file."""
    document = parse(body)
    if not document.title:
        return ""
    above = body.split("\n")[: document.headings[0].line]
    last_line = next(filter(str.strip, reversed(above)), "")
    return "" if opens_a_tools_block(last_line) else document.title


LAYOUT = Instructions(NAME)
