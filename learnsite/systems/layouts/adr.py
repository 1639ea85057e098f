"""Decision records, as written by adr-tools, MADR and log4brains, or by hand."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from learnsite.model.entry import Entry
from learnsite.source.tree import Tree
from learnsite.systems.layouts.readers.layout import package_of
from learnsite.systems.layouts.readers.note_folders import NoteFolders, Place
from learnsite.text.paths import folder_of, join_link, name_of
from learnsite.text.strings import title_from_name

_FOLDER = re.compile(r"adrs?|(architecture[-_])?decisions|decision[-_]records")
_LOG4BRAINS_FOLDER = re.compile(r"""^[\s-]*adrFolder:\s*["']?([^"'#\n]+)""", re.MULTILINE)
_NUMBER_IN_TITLE = re.compile(r"(ADR[-_ ]?\d+\s*[-–—:.]?|\d+\s*[.:–—]|\d+ -)\s+", re.IGNORECASE)
_NUMBER_IN_NAME = re.compile(r"^(adr[-_ ]?)?(\d{4}-\d\d-\d\d|\d+)[-_. ]+(?=\w)", re.IGNORECASE)


def _places(tree: Tree) -> Iterator[Place]:
    survey = tree.source.survey
    declared = [(folder_of(path), tree.peek(path)) for path in survey.settings_named(".adr-dir")]
    log4brains = tree.peek(tree.find("", ".log4brains.yml"))
    declared += [("", path) for path in _LOG4BRAINS_FOLDER.findall(log4brains)]
    paths = [join_link(package, path.strip()) for package, path in declared if path.strip()]
    paths += survey.folders_matching(_FOLDER)
    folders = dict.fromkeys(filter(None, (tree.folder("", path) for path in paths)))
    # Symlinks come last, so that a folder with two names is read under its real one.
    for folder in sorted(folders, key=lambda folder: tree.source.real(folder) != folder):
        yield Place(folder, "decision", prefix=package_of(folder, name_of(folder)))


def _refined(entry: Entry, place: Place) -> Entry:
    """Strip the number from the title, since it is shown beside it. Add the file's name as an id.

    log4brains has no numbers, and uses the file's name as the id.
    """
    name, title = name_of(entry.key), entry.title
    if title == title_from_name(name):  # it has no H1
        title = title_from_name(_NUMBER_IN_NAME.sub("", name))
    elif entry.own_id and (number := _NUMBER_IN_TITLE.match(title)):
        title = title[number.end() :]
    return replace(entry, title=title, other_ids=(name,))


LAYOUT = NoteFolders(
    "adr",
    _places,
    skips=("readme.md", "index.md"),
    refine=_refined,
    # MADR's templates come in several lengths and languages.
    boilerplate=(
        r"(0+[-_])?m?adr[-_]template[-_.][\w.-]*md$",
        r"(adrs?|decisions)/_?template([-_.](bare|minimal|short|long|full))+\.md$",
    ),
)
