"""The folder index: a block in an instruction file, with one line for each note of a folder.

It belongs to no system. Sync never adds one unless a person asks for it.
"""

from __future__ import annotations

import posixpath
from collections.abc import Iterator
from contextlib import suppress

from learnsite.errors import UsageError
from learnsite.model.edit import Edit
from learnsite.model.hosts import AGENTS_MD, CLAUDE_MD, COPILOT_MD
from learnsite.model.problem import Refusal
from learnsite.source.privacy.policy import View
from learnsite.source.tree import Tree
from learnsite.systems import instruction_files, rule_files
from learnsite.systems.indexes.folder import contents, markers
from learnsite.systems.indexes.folder.contents import BLOCK
from learnsite.systems.indexes.form import Form, Wording
from learnsite.systems.indexes.items import Item
from learnsite.systems.indexes.reviser import revised
from learnsite.text.editing import blocks
from learnsite.text.editing.index_links import encode_target
from learnsite.text.markdown.outline import Outline
from learnsite.text.paths import folder_of, is_markdown, join_link

# The intro does not name the folder, because a site may exclude that folder.
_INTRO = "Read one of these notes when its summary bears on your task."


def edits(tree: Tree, reset: bool) -> Iterator[Edit]:
    """Yield the edit of each instruction file that has an index."""
    if BLOCK in tree.options.blocks:
        for home in _homes(tree):
            if markers.NAME in tree.peek(home).lower():
                yield _edit(tree, home, reset)


def add_index_edit(tree: Tree, folder: str, home: str | None, reset: bool) -> Edit:
    """Return the edit that adds this folder's index to a file, unless the file already has it.

    `home` is the instruction file or rule to add it to, or None for the default.
    """
    if BLOCK not in tree.options.blocks:
        raise UsageError(f"The `blocks` option leaves out {BLOCK}, so it would never be filled.")
    found = tree.folder("", folder) if folder else None
    if found is None or not any(tree.markdown(found)):
        raise UsageError(
            f"'{folder or '.'}' is not a folder of notes below the root. "
            "`learnsite list` shows where notes lie."
        )
    if not markers.can_name(found):
        raise UsageError(f"A delimiter cannot hold the name '{found}'. Rename the folder.")
    home = _checked_home(tree, home) if home is not None else _default_home(tree, found)
    return _edit(tree, home, reset, found)


def _homes(tree: Tree) -> list[str]:
    """Return the files that may contain a folder index: instruction files and rules."""
    # Search a fork, so that an unreadable folder is not reported: it has no known index.
    search_tree = tree.fork(view=View.ALL)
    found_rules = rule_files.find(search_tree, in_packages=True)
    return instruction_files.find_all(search_tree) + [rule.path for rule in found_rules]


def _checked_home(tree: Tree, home: str) -> str:
    found = tree.find("", home)
    if found is None:
        raise UsageError(f"'{home}' is not there, and learnsite creates no instruction file.")
    if tree.source.real(found) not in map(tree.source.real, _homes(tree)):
        raise UsageError(f"'{home}' is no instruction file or rule, so sync would not look there.")
    return found


def _default_home(tree: Tree, folder: str) -> str:
    """Return the file that already has the index, or else the one the knowledge map would use."""
    order = (CLAUDE_MD, AGENTS_MD)
    for path in filter(None, (tree.find("", name) for name in order)):
        with suppress(Refusal):  # the file's own edit reports this problem
            if _has_index(tree.peek(path), folder):
                return path
    homes = instruction_files.files_for_block(tree, "", order, wanted=True)
    home = next(iter(homes), tree.find("", f".claude/{CLAUDE_MD}", COPILOT_MD))
    if home is None:
        raise UsageError(
            f"There is no {CLAUDE_MD} or {AGENTS_MD} to take the index, "
            "and learnsite creates neither. Create one, or name a file with --to."
        )
    return home


def _has_index(text: str, folder: str) -> bool:
    return any(index.folder.casefold() == folder.casefold() for index in markers.find(text))


def _with_block(text: str, folder: str) -> str:
    if _has_index(text, folder):
        return text
    pair = markers.of(folder)
    return blocks.insert(Outline(text), [_INTRO, "", pair.begin, pair.end])


def _edit(tree: Tree, home: str, reset: bool, new_folder: str | None = None) -> Edit:
    """Return the edit that updates all of a file's indexes, and adds one for `new_folder`."""
    start = folder_of(tree.source.real(home) or home)
    wordings: dict[str, Wording] = {}
    contents_by_folder: dict[str, contents.Contents | None] = {}  # `rewrite` runs more than once

    def rewrite(text: str) -> str:
        text = _with_block(text, new_folder) if new_folder else text
        # Go from last to first, so that the remaining blocks keep their line numbers.
        for block in reversed(markers.find(text)):
            if block.folder not in contents_by_folder:
                contents_by_folder[block.folder] = contents.of(tree, block, home)
            if found := contents_by_folder[block.folder]:
                form = _FolderIndex(found.folder, start)
                wordings.update(found.sources.wanted)
                if reset:
                    lines = form.entries(found.sources.wanted)
                    text = Outline(text).replaced(block.begin + 1, block.end, lines)
                else:
                    text = revised(text, range(block.begin + 1, block.end), form, found.sources)
        return text

    return Edit(home, BLOCK, rewrite, wordings=wordings)


class _FolderIndex(Form):
    """The folder index's format: a list of relative links to notes and subfolders."""

    def __init__(self, folder: str, start: str) -> None:
        """Links are relative to the folder `start`."""
        self._folder = folder
        self._start = start

    def name_of(self, item: Item) -> str | None:
        # A subfolder's link with text after it is hand-written, so sync leaves it alone.
        return None if item.text and not is_markdown(item.target) else super().name_of(item)

    def source_at(self, target: str) -> str | None:
        path = join_link(self._start, target)
        return path if target and path.startswith(f"{self._folder}/") else None

    def target_of(self, name: str) -> str:
        target = encode_target(posixpath.relpath(f"/{name}", f"/{self._start}")).replace(":", "%3A")
        return target if is_markdown(name) else f"{target}/"
