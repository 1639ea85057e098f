"""Files of lessons: `tasks/lessons.md` and the like, `.learnings/`, and Jules' journals."""

from __future__ import annotations

import re
from collections.abc import Iterator

from learnsite.model.found import Found, SharedFile
from learnsite.source.tree import Tree
from learnsite.systems.layouts.lessons import entries, labels, splitting
from learnsite.systems.layouts.lessons.entries import NAME, Form
from learnsite.systems.layouts.readers.layout import Layout, Taken
from learnsite.text import frontmatter
from learnsite.text.markdown.outline import Outline
from learnsite.text.paths import folder_of, is_markdown, name_of, without_extension

_NAME = re.compile(r"(lessons|learnings)([-_ ]learn(ed|t))?([-_ .]archived?)?", re.IGNORECASE)
# A course has a folder with just this name too.
_AMBIGUOUS_FOLDER = "lessons"
# In these folders, or in an agent's dot-folder, a folder of lessons is not a course.
_WORK_FOLDER = re.compile(r"tasks|\..+")
_FORMS_BY_FOLDER = {".jules": Form.JULES, ".learnings": Form.LEARNINGS}


class Lessons(Layout):
    def files(self, tree: Tree, taken: Taken) -> list[str]:
        return list(_forms(tree, taken))

    def read(self, tree: Tree, taken: Taken) -> Iterator[Found]:
        claimed = [(tree.claim(path), form) for path, form in _forms(tree, taken).items()]
        for note, form in claimed:
            if note is None:
                continue
            # Jules often guesses the year, so where git knows the file, git dates the lessons.
            is_dated_by_git = form is Form.JULES and bool(tree.source.commits_of(note.path))
            lessons = entries.of_file(tree, note, form, is_dated_by_git)
            if not lessons[0].whole_file:
                yield SharedFile(note.path, "knowledge")
            yield from lessons


def _forms(tree: Tree, taken: Taken) -> dict[str, Form]:
    """Return each file of lessons that is still available, with its form."""
    return {
        path: form
        for path, form in candidates(tree, taken).items()
        if not _is_a_stub(tree.peek(path), is_named(path) or form is Form.LEARNINGS)
    }


def candidates(tree: Tree, taken: Taken) -> dict[str, Form]:
    """Return each available file that is meant for lessons, even if it has none yet."""
    survey = tree.source.survey
    forms = {path: Form.FREE for path in survey.notes if is_markdown(path) and is_named(path)}
    for name, form in _FORMS_BY_FOLDER.items():
        for folder in tree.anywhere(name):
            forms |= dict.fromkeys(_notes_in(tree, folder), form)
    for folder in survey.folders_matching(_NAME):
        if _holds_lessons(tree, folder):
            forms |= dict.fromkeys(_notes_in(tree, folder), Form.FREE)
    return {path: forms[path] for path in taken.available(forms) if not _is_an_index(tree, path)}


def is_named(path: str) -> bool:
    return bool(_NAME.fullmatch(without_extension(name_of(path))))


def _is_a_stub(text: str, is_for_many: bool) -> bool:
    """Return whether a file is empty, or only says that it is for lessons. It stays a document."""
    body = frontmatter.split(text)[1]
    if not is_for_many or len(body) > splitting.LONGEST_STUB:
        return not body.strip()
    return not (splitting.by_shape(Outline(text)) or labels.tells_of_a_mistake(body))


def _notes_in(tree: Tree, folder: str) -> list[str]:
    paths = tree.own_markdown(folder)
    return [path for path in paths if name_of(path).lower() not in ("readme.md", "index.md")]


def _holds_lessons(tree: Tree, folder: str) -> bool:
    """Return whether a folder holds lessons that were learned, and not those of a course."""
    parent = name_of(folder_of(folder))
    if name_of(folder).lower() != _AMBIGUOUS_FOLDER or _WORK_FOLDER.fullmatch(parent):
        return True
    paths = _notes_in(tree, folder)
    labelled = sum(labels.tells_of_a_mistake(tree.peek(path)) for path in paths)
    return labelled * 2 >= len(paths)


def _is_an_index(tree: Tree, path: str) -> bool:
    """Return whether a file, such as `lessons.md`, only lists the folder of the same name."""
    folder = without_extension(path)
    return bool(tree.source.item(folder)) and f"{name_of(folder)}/" in tree.peek(path)


LAYOUT = Lessons(NAME)
