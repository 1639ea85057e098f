"""Files that hold many lessons: `tasks/lessons.md` and the like, `.learnings/`, Jules' journals."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from functools import partial

from learnsite.authoring import likeness
from learnsite.authoring.lesson import Lesson
from learnsite.authoring.places import lesson_forms
from learnsite.authoring.places.place import Place, Repository
from learnsite.errors import FieldError
from learnsite.systems.layouts import lessons
from learnsite.systems.layouts.lessons import splitting
from learnsite.systems.layouts.lessons.entries import Form, is_archive
from learnsite.systems.layouts.readers.layout import Taken
from learnsite.systems.layouts.table import is_boilerplate
from learnsite.text.editing import blocks
from learnsite.text.markdown.outline import Outline
from learnsite.text.paths import folder_of, name_of

_LOG = "LEARNINGS.md"  # in `.learnings/`, beside the errors and the feature requests
_LOG_ENTRY = """\
## [{id}] best_practice

**Logged**: {day}
**Priority**: medium
**Status**: pending

### Summary
{title}

### Details
{body}"""


def find(repository: Repository, lesson: Lesson) -> Iterator[Place]:
    """Yield each file that has lessons or waits for its first. That leaves out an essay."""
    found = repository.of_system(lessons.LAYOUT.name, "knowledge")
    parts = [entry for entry in found if entry.layer == "current" and not entry.whole_file]
    sizes = Counter(entry.source for entry in parts)
    owners = {entry.source: entry.system for entry in repository.entries}
    near = likeness.nearest(lesson, parts)
    available = Taken(repository.tree.fork(), is_boilerplate=is_boilerplate)
    for path, form in lessons.candidates(repository.tree, available).items():
        if form is Form.LEARNINGS:
            path = repository.tree.find(folder_of(path), _LOG) or f"{folder_of(path)}/{_LOG}"
        elif not sizes[path] and not _is_waiting(repository, path, owners.get(path)):
            continue
        # The files of one folder are one collection, in which the topic decides.
        size = sum(count for other, count in sizes.items() if folder_of(other) == folder_of(path))
        share = 1 if near and near.source == path else sizes[path] / (size + 1)
        write = partial(_write, repository, path, form)
        yield Place(path, size + share, write, is_for_lessons=form is not Form.JULES)


def may_be(path: str) -> bool:
    """Return whether a new file at this path would be read as a file of lessons."""
    return lessons.is_named(path)


def at(repository: Repository, path: str) -> Place:
    return Place(path, 0, partial(_write, repository, path, Form.FREE))


def _is_waiting(repository: Repository, path: str, system: str | None) -> bool:
    """Return whether a file is meant for lessons, and has none yet, or cannot be read just now."""
    if (
        system not in (None, "docs", lessons.LAYOUT.name)
        or is_archive(name_of(path).rpartition(".")[0])
        or not may_be(path)
    ):
        return False
    return system != lessons.LAYOUT.name or splitting.is_blank(Outline(repository.tree.peek(path)))


def _write(repository: Repository, path: str, form: Form, lesson: Lesson) -> None:
    text = repository.draft.text(path)
    if not text.strip() and form is not Form.JULES:
        text = f"# {name_of(path).rpartition('.')[0].capitalize()}\n"
    outline = Outline(text)
    split = splitting.by_shape if form is Form.FREE else splitting.by_headings
    before = split(outline)
    if form is Form.LEARNINGS:
        drafts = iter([_with_log_entry(outline, lesson)])
    else:
        in_file = [one for one in repository.entries if one.source == path and one.anchor]
        near = likeness.nearest(lesson, in_file)
        drafts = lesson_forms.drafts(outline, before, lesson, near.line - 1 if near else None)
    old = lesson_forms.texts_of(outline, before)
    for new_text in drafts:
        new_outline = Outline(new_text)
        new = lesson_forms.texts_of(new_outline, split(new_outline))
        if (new - old).total() == 1 and not old - new:
            repository.draft.set(path, new_text)
            return
    reason = f"it would not read as one lesson in {path}. Shorten it to a paragraph or two."
    raise FieldError("body", reason)


def _with_log_entry(outline: Outline, lesson: Lesson) -> str:
    """Return `.learnings/LEARNINGS.md` with an entry at its end, numbered within its day."""
    prefix = f"LRN-{lesson.day.replace('-', '')}-"
    text = "\n".join(outline.lines)
    last = max(map(int, re.findall(rf"\[{prefix}(\d+)\]", text)), default=0)
    body = lesson_forms.without_headings(lesson.body)
    entry = _LOG_ENTRY.format(id=f"{prefix}{last + 1:03}", **vars(lesson) | {"body": body})
    if lesson.paths:
        files = (f"`{glob}`" if re.search(r"[*_\[]", glob) else glob for glob in lesson.paths)
        entry += f"\n\n### Metadata\n- Related Files: {', '.join(files)}"
    return blocks.insert(outline, [*entry.split("\n"), "", "---"])
