"""The folder index: a block in an instruction file, with one line for each note of a folder.

It belongs to no system, and stands only where a person has put it.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from learnsite.errors import UsageError
from learnsite.model.edit import Edit
from learnsite.model.problem import Refusal
from learnsite.source.paths import folder_of
from learnsite.source.tree import Tree
from learnsite.systems import instructions, rules, sources
from learnsite.systems.folder_index import contents, markers, revision
from learnsite.systems.folder_index.contents import Contents
from learnsite.text import blocks
from learnsite.text.outline import Outline

BLOCK = "folder-index"

# It does not name the folder, which a site may exclude.
_INTRO = "Read one of these notes when its summary bears on your task."


def edits(tree: Tree, reset: bool) -> Iterator[Edit]:
    """Yield the edit of each instruction file that has an index."""
    if BLOCK in tree.options.blocks:
        for home in _homes(tree):
            if markers.NAME in tree.peek(home).lower():
                yield Edit(home, BLOCK, _Rewriter(tree, home, reset).rewrite)


def addition(tree: Tree, folder: str, home: str | None, reset: bool) -> Edit:
    """Return the edit that gives a file this folder's index, unless it has that already."""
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
    home = _checked_home(tree, home) if home is not None else _usual_home(tree, found)
    rewriter = _Rewriter(tree, home, reset)
    return Edit(home, BLOCK, lambda text: rewriter.rewrite(_with_block(text, found)))


def _homes(tree: Tree) -> list[str]:
    scout = tree.scout()  # what merely cannot be searched has no index that is known of
    found_rules = rules.find(scout, in_packages=True)
    return instructions.everywhere(scout) + [rule.path for rule in found_rules]


def _checked_home(tree: Tree, home: str) -> str:
    found = tree.find("", home)
    if found is None:
        raise UsageError(f"'{home}' is not there, and learnsite creates no instruction file.")
    if tree.source.real(found) not in map(tree.source.real, _homes(tree)):
        raise UsageError(f"'{home}' is no instruction file or rule, so sync would not look there.")
    return found


def _usual_home(tree: Tree, folder: str) -> str:
    """Return the file that has the index already, or else the one that the map would go in."""
    order = (instructions.CLAUDE, instructions.AGENTS)
    for path in filter(None, (tree.find("", name) for name in order)):
        with suppress(Refusal):  # which the file's own edit reports
            if _has_index(tree.peek(path), folder):
                return path
    homes = instructions.homes(tree, "", order, wanted=True)
    home = next(iter(homes), tree.find("", f".claude/{instructions.CLAUDE}", instructions.COPILOT))
    if home is None:
        raise UsageError(
            f"There is no {instructions.CLAUDE} or {instructions.AGENTS} to take the index, "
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


@dataclass
class _Rewriter:
    """It rewrites one file's indexes. It reads each folder once, however often it is asked."""

    tree: Tree
    home: str
    reset: bool
    _contents: dict[str, Contents | None] = field(default_factory=dict)

    def rewrite(self, text: str) -> str:
        # From the last, so that the lines of the others stay where they were found.
        for block in reversed(markers.find(text)):
            if block.folder not in self._contents:
                self._contents[block.folder] = contents.of(self.tree, block, self.home)
            if found := self._contents[block.folder]:
                text = self._revised(text, block, found)
        return text

    def _revised(self, text: str, block: markers.Index, found: Contents) -> str:
        outline = Outline(text)
        inside = range(block.begin + 1, block.end)
        start = folder_of(self.tree.source.real(self.home) or self.home)
        if self.reset:
            lines = revision.exact(found.wanted, start)
        else:
            listed = revision.listed(outline, inside, start, found.folder)
            unknown = [path for path in listed if path not in found.wanted]
            gone = sources.gone(self.tree, unknown)
            lines = revision.revised(outline, inside, start, found, gone)
        return outline.replaced(inside.start, inside.stop, lines)
