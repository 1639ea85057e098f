"""Folders with one note in each file: solved problems, lessons, and a wiki's pages."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial

from learnsite.authoring import likeness
from learnsite.authoring.lesson import Lesson
from learnsite.authoring.places.place import Place, Repository, name_for
from learnsite.model.entry import Entry
from learnsite.systems import wiki_index, wikis
from learnsite.systems.atl.capture import other_wiki
from learnsite.systems.layouts import lessons, solutions
from learnsite.systems.layouts.table import is_boilerplate
from learnsite.systems.notes.fields import USUAL_FIELDS
from learnsite.text import dates
from learnsite.text.markdown.document import parse
from learnsite.text.markdown.parser import plain
from learnsite.text.paths import folder_of, folders_above, name_of
from learnsite.text.strings import key_form, short_slug

_SOLUTIONS = solutions.LAYOUT.name
_WIKI_TOPICS = "concepts"
# A new note gets the value that most of its neighbours have for these keys.
_SHARED_KEYS = (
    *("type", "category", "problem_type", "layout", "lang", "language"),
    *("private", "publish", "confidential"),
)
_PLAIN_VALUE = re.compile(r"[^\W\d][\w-]*")
_NUMBER_IN_NAME = re.compile(r"\d{1,4}(?=[-_])")


def find(repository: Repository, _: Lesson) -> Iterator[Place]:
    sizes = Counter(map(_solutions_folder, repository.of_system(_SOLUTIONS, "solution")))
    for entry in repository.of_system(lessons.LAYOUT.name, "knowledge"):
        if entry.whole_file and entry.layer == "current" and not lessons.is_named(entry.source):
            sizes[folder_of(entry.source)] += 1
    for folder, size in sizes.items():
        yield Place(folder, size, partial(_write, repository, folder))
    for wiki in wikis.project_wikis(repository.tree):
        size = len(_notes_below(repository, wiki.folder))
        write = partial(_write, repository, wiki.folder)
        yield Place(wiki.folder, size, write, is_for_lessons=False)


def at(repository: Repository, folder: str) -> Place:
    """Return any folder as a place. It need not exist."""
    return Place(folder, 0, partial(_write, repository, repository.tree.find("", folder) or folder))


def _solutions_folder(entry: Entry) -> str:
    return next(one for one in folders_above(entry.source) if name_of(one).lower() == _SOLUTIONS)


def _notes_below(repository: Repository, folder: str) -> list[Entry]:
    return [
        entry
        for entry in repository.entries
        if entry.whole_file and entry.layer == "current" and entry.source.startswith(f"{folder}/")
        if not wiki_index.is_index(entry.source)
    ]


def _write(repository: Repository, top: str, lesson: Lesson) -> None:
    notes = _notes_below(repository, top)
    folder = _subfolder(repository, top, notes, lesson)
    siblings = [entry for entry in notes if folder_of(entry.source) == folder]
    neighbours = siblings or notes
    pattern = f"{folder}/{_name_pattern(neighbours, lesson.day)}.md"

    def is_taken(name: str) -> bool:
        path = pattern.replace("\0", name)
        is_special = wiki_index.is_index(path) or is_boilerplate(path) or name in wikis.RESERVED
        return is_special or bool(repository.tree.find("", path))

    path = pattern.replace("\0", name_for(lesson.title, is_taken))
    fields = _fields(lesson, neighbours, siblings if folder != top else ())
    if _SOLUTIONS in top.lower().split("/"):  # the layout is recognised by this key
        fields.setdefault("problem_type", "best_practice")
    if not neighbours:
        fields["date"] = lesson.day
    if lesson.paths:
        fields["paths"] = _quoted(lesson.paths)
    has_heading = "title" not in fields or _most([parse(one.body).title for one in neighbours])
    head = "".join(f"{key}: {value}\n" for key, value in fields.items())
    parts = [head and f"---\n{head}---", has_heading and f"# {lesson.title}", lesson.body]
    repository.draft.set(path, "\n\n".join(part for part in parts if part) + "\n")
    list_in_index(repository, path, lesson)


def _subfolder(repository: Repository, top: str, notes: Sequence[Entry], lesson: Lesson) -> str:
    """Return the folder of a lesson's topic, or of the note most like it, or else `top`."""
    if lesson.topic:
        name = short_slug(lesson.topic)
        return repository.tree.folder(top, name) or f"{top}/{name}"
    if topics := repository.tree.folder(top, _WIKI_TOPICS):
        return topics
    near = likeness.nearest(lesson, notes)
    return folder_of(near.source) if near else top


def _name_pattern(neighbours: Sequence[Entry], day: str) -> str:
    """Return a new file's name, with NUL for its words: dated or numbered, if most others are."""
    names = [name_of(entry.source) for entry in neighbours]
    if _most([dates.leading_day(name) for name in names]):
        return f"{day}-\0"
    numbers = [_NUMBER_IN_NAME.match(name) for name in names]
    if _most(numbers):
        last = max((number[0] for number in numbers if number), key=int)
        return f"{int(last) + 1:0{len(last)}}-\0"
    return "\0"


def _fields(lesson: Lesson, neighbours: Sequence[Entry], peers: Sequence[Entry]) -> dict[str, str]:
    """Return the front matter as YAML values: the keys that most neighbours have, where it can.

    `peers` are the notes of the same category, which alone tell what type of problem it is.
    """
    known = {"title": _quoted(plain(lesson.title, code_mark="`"))}
    known |= dict.fromkeys(USUAL_FIELDS.summary, _quoted(parse(lesson.body).summary))
    known |= dict.fromkeys(USUAL_FIELDS.date, lesson.day)
    fields = {}
    for name, values in _values_by_key(neighbours).items():
        key = key_form(name)
        commonest, uses = Counter(values).most_common(1)[0]
        is_shared = key in _SHARED_KEYS and (peers or key not in ("problem_type", "category"))
        if key in known and 2 * len(values) > len(neighbours):
            fields[name] = known[key]
        elif is_shared and 2 * uses > len(neighbours):
            fields[name] = commonest if _PLAIN_VALUE.fullmatch(commonest) else _quoted(commonest)
    return fields


def _values_by_key(entries: Sequence[Entry]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for entry in entries:
        for one in entry.properties:
            if isinstance(one.value, str) and not one.is_header_line:
                found.setdefault(one.name, []).append(one.value)
    return found


def _quoted(value: str | Sequence[str]) -> str:
    return json.dumps(value, ensure_ascii=False)


def _most(values: Sequence[object]) -> bool:
    return 2 * sum(map(bool, values)) > len(values)


def list_in_index(repository: Repository, page: str, lesson: Lesson) -> None:
    """Draft a line for a new page in the index of its wiki, if it is in a wiki that has one."""
    draft = repository.draft
    for wiki in wikis.project_wikis(draft.tree):
        if wiki.index_file and page.startswith(f"{wiki.folder}/"):
            index = other_wiki.Index(wiki.index_file, draft.text(wiki.index_file))
            learning = {"title": lesson.title, "body": parse(lesson.body).summary or lesson.title}
            draft.set(index.path, other_wiki.index_with_page(draft.tree, index, page, learning, ""))
