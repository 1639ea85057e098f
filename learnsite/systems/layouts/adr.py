"""Decision records, as written by adr-tools, MADR and log4brains, or by hand."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from dataclasses import replace

from learnsite.model.entry import Entry
from learnsite.source.tree import Tree
from learnsite.systems.layouts.layout import package_of
from learnsite.systems.layouts.note_folders import NoteFolders, Place
from learnsite.text.paths import name_of

_FOLDER = re.compile(r"adrs?|(architecture[-_])?decisions|decision[-_]records")
_LOG4BRAINS_FOLDER = re.compile(r"""^[\s-]*adrFolder:\s*["']?([^"'#\n]+)""", re.MULTILINE)
_NUMBER_IN_TITLE = re.compile(r"(ADR[-_ ]?\d+\s*[-–—:.]?|\d+\s*[.:–—]|\d+ -)\s+", re.IGNORECASE)


def _places(tree: Tree) -> Iterator[Place]:
    declared = [
        tree.peek(tree.find("", ".adr-dir")),
        *_LOG4BRAINS_FOLDER.findall(tree.peek(tree.find("", ".log4brains.yml"))),
    ]
    paths = [posixpath.normpath(path.strip()) for path in declared if path.strip()]
    paths += tree.source.survey.folders_matching(_FOLDER)
    for folder in dict.fromkeys(tree.folder("", path) for path in paths):
        if folder:
            yield Place(folder, "decision", prefix=package_of(folder, name_of(folder)))


def _refined(entry: Entry, place: Place) -> Entry:
    """Strip the number from the title, since it is shown beside it. Add the file's name as an id.

    log4brains has no numbers, and uses the file's name as the id.
    """
    number = _NUMBER_IN_TITLE.match(entry.title) if entry.own_id else None
    title = entry.title[number.end() :] if number else entry.title
    return replace(entry, title=title, other_ids=(name_of(entry.key),))


LAYOUT = NoteFolders("adr", _places, skips=("readme.md", "index.md"), refine=_refined)
