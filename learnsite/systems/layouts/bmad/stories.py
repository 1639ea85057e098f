"""Finding BMAD's stories. A story has a file, a row in a sprint file, or both."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from learnsite.source.tree import Tree
from learnsite.systems.layouts.bmad import gates, projects, yaml_files
from learnsite.systems.layouts.bmad.projects import Project
from learnsite.systems.layouts.bmad.story_names import of_heading, of_name, stem_of
from learnsite.systems.layouts.bmad.yaml_files import SprintRow
from learnsite.systems.layouts.readers import features
from learnsite.systems.layouts.readers.features import About, Feature, Files, Listing
from learnsite.systems.notes import status
from learnsite.text import frontmatter
from learnsite.text.markdown.document import parse
from learnsite.text.markdown.outline import Outline
from learnsite.text.markdown.parser import plain
from learnsite.text.paths import folder_of, is_markdown, join, name_of
from learnsite.text.strings import lower_words

_EPIC_KEY = re.compile(r"(.*-)?epic-[^-]+(-retro.*)?|.*-retrospective", re.IGNORECASE)
_SPEC = re.compile(r"(tech-)?spec-", re.IGNORECASE)
_STORY_PARTS = ("story", "user story", "acceptance criteria")
# A file with such a name is about a story, though it may have the story's H1.
_COMPANION = re.compile(r"test-plan|validation|review|report|context|checklist|summary|notes", re.I)


class _Evidence(Enum):
    """How much a file looks like a story."""

    STRONG = auto()
    WEAK = auto()  # it is a story only if no other story has its number
    NONE = auto()


@dataclass
class _Story:
    name: str  # its file's name without the extension, or its key in a sprint file
    path: str | None
    row: SprintRow | None = None
    documents: dict[str, str] = field(default_factory=dict)


class _Outlined(NamedTuple):
    """A story's section in an epic, which is all that it has until its file is written."""

    number: str
    title: str
    listing: Listing


def find(tree: Tree) -> Iterator[Feature]:
    for project in projects.find(tree):
        rows = {
            row.key.lower(): row
            for path in reversed(project.sprint_files)
            for row in yaml_files.sprint_rows(tree, path)
        }
        paths = [path for folder in project.story_folders for path in tree.own_markdown(folder)]
        stories = _stories(tree, paths, rows)
        _attach([*paths, *_qa_files(tree, project)], stories)
        has_fileless = any(story.path is None for story in stories)
        outlined = list(_outlined_in_epics(tree.fork(), project)) if has_fileless else []
        yield from (_feature(tree, project, story, outlined) for story in stories)


def _stories(tree: Tree, paths: Sequence[str], rows: Mapping[str, SprintRow]) -> list[_Story]:
    """Match files and rows: by name, then by number. A number may be used in two sprint files."""
    free_rows = {key: row for key, row in rows.items() if not _EPIC_KEY.fullmatch(key)}
    stories = []
    unlisted: dict[_Evidence, list[str]] = {evidence: [] for evidence in _Evidence}
    for path in paths:
        if row := free_rows.pop(stem_of(path).lower(), None):
            stories.append(_Story(stem_of(path), path, row))
        else:
            unlisted[_evidence(tree, path)].append(path)
    numbers = {of_name(story.name).number for story in stories}
    keys_by_number = {of_name(key).number: key for key in free_rows if of_name(key).number}
    for evidence in (_Evidence.STRONG, _Evidence.WEAK):
        for path in unlisted[evidence]:
            number = of_name(stem_of(path)).number
            if evidence is _Evidence.STRONG or not number or number not in numbers:
                numbers.add(number)
                row = free_rows.pop(keys_by_number.get(number, ""), None)
                stories.append(_Story(stem_of(path), path, row))
    fileless = (row for row in free_rows.values() if of_name(row.key).number and row.status)
    return [*stories, *(_Story(row.key, None, row) for row in fileless)]


def _evidence(tree: Tree, path: str) -> _Evidence:
    """Judge a file that no sprint file lists by its headings, its status and its name."""
    fields, body, _ = frontmatter.split(tree.peek(path))
    document = parse(body)
    if of_heading(document.title).number:
        has_parts = any(heading.text.lower() in _STORY_PARTS for heading in document.headings)
        is_strong = has_parts and not _COMPANION.search(name_of(path))
        return _Evidence.STRONG if is_strong else _Evidence.WEAK
    has_status = fields.text("status") or any(line.key == "status" for line in document.header)
    is_named_so = of_name(stem_of(path)).number or _SPEC.match(name_of(path))
    return _Evidence.WEAK if has_status and is_named_so else _Evidence.NONE


def _qa_files(tree: Tree, project: Project) -> list[str]:
    gate_files = tree.files(tree.folder(project.qa, "gates") if project.qa else None)
    in_yaml = (path for path in gate_files if path.lower().endswith((".yml", ".yaml")))
    return [*in_yaml, *tree.own_markdown(project.qa)]


def _shared_words(one: str, other: str) -> int:
    return len(set(lower_words(one)).intersection(lower_words(other)))


def _attach(paths: Sequence[str], stories: Sequence[_Story]) -> None:
    """Give each story the other files that start with its number, such as its gate."""
    by_number: dict[str, list[_Story]] = {}
    for story in stories:
        by_number.setdefault(of_name(story.name).number, []).append(story)
    own_files = {story.path for story in stories}
    for path in paths:
        name = stem_of(path)
        number, rest = of_name(name)
        if path not in own_files and number and number in by_number:
            story = max(by_number[number], key=lambda one: _shared_words(one.name, name))
            rest = rest.removeprefix(of_name(story.name).rest).strip("-_. ").lower()
            tab = (rest or "notes") if is_markdown(path) else gates.TAB
            story.documents[f"{tab}-{name}" if tab in story.documents else tab] = path


def _outlined_in_epics(tree: Tree, project: Project) -> Iterator[_Outlined]:
    paths = dict.fromkeys(path for folder in project.outputs for path in tree.own_markdown(folder))
    epics = (tree.note(path) for path in paths if "epic" in name_of(path).lower())
    for epic in filter(None, epics):
        outline = Outline(epic.text)
        for section in outline.sections:
            number, title = of_heading(plain(section.title))
            if number:
                body = outline.text(section.body, section.end)
                yield _Outlined(number.lower(), title, Listing(epic.path, section.body, body))


def _feature(tree: Tree, project: Project, story: _Story, outlined: Sequence[_Outlined]) -> Feature:
    number, rest = of_name(story.name)
    about = About(
        title=features.title_of_name(rest or story.name),
        type="story",
        own_id=f"Story {number}" if number else "",
    )
    if row := story.row:
        stated = status.of_header_line(features.screened_value(tree, row.status))
        about = about._replace(status=stated)
    if row and story.path is None:
        about = about._replace(listing=Listing(row.source, row.line))
        # Two sets of epics may each have a story of this number, so the titles must agree too.
        for one in outlined:
            if one.number == number and 2 * _shared_words(one.title, rest) > len(lower_words(rest)):
                about = about._replace(title=one.title, listing=one.listing)
    # A bare number as an id would turn every `1.2` in a note into a link.
    name = f"story-{story.name}" if story.name == number else story.name.replace("/", "-")
    files = Files(story.path, story.documents)
    return Feature(folder_of(story.path or ""), join(project.package, name), about, files)
