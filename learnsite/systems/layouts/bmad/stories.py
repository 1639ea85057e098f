"""BMAD's stories as tickets. A story has a file, a row in a sprint file, or both."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from os.path import commonprefix

from learnsite.source.note import Note
from learnsite.source.tree import Tree
from learnsite.systems.layouts import checkboxes, features
from learnsite.systems.layouts.bmad import gates, projects, yaml_files
from learnsite.systems.layouts.bmad.projects import Project
from learnsite.systems.layouts.bmad.yaml_files import SprintRow
from learnsite.systems.layouts.features import About, Feature, Files, Listing, Notes
from learnsite.systems.notes import status
from learnsite.text import dates, frontmatter
from learnsite.text.markdown.document import parse
from learnsite.text.markdown.outline import Outline
from learnsite.text.paths import folder_of, join, name_of, without_extension

# A story's number at the start of a name: `2.10`, `1-4a`, `2.6.1`, `se1-1` or `supp-3`.
_NUMBERED = re.compile(
    r"(?:(?:story|spec)[-_ .])?(?!epic|sprint|20\d\d-)"
    r"(?P<number>(?:[a-z]+\d+|[a-z]+(?=-\d)|\d+[a-z]?)(?:[-._]\d+[a-z]?(?![a-z\d]))+)"
    r"[-_ .]*(?P<rest>.*)",
    re.IGNORECASE,
)
_HEADING = re.compile(
    r"\W*story\s+(?P<number>[\w.-]*\d[\w.-]*?)(\s*[:：—–]|\.? -?)\s*(?P<title>.+)", re.I
)
_NO_STORY = re.compile(r"(.*-)?epic-[^-]+(-retro.*)?|.*-retrospective", re.IGNORECASE)
_SPEC = re.compile(r"(tech-)?spec-", re.IGNORECASE)
# A file with such a name is about a story, though it may have the story's H1.
_COMPANION = re.compile(r"test-plan|validation|review|report|context|checklist|summary|notes", re.I)
_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_ENDS_THE_WORK = re.compile(r"\b(done|completed?|implement(ed|ation)|review)\b", re.IGNORECASE)
_STATUSES = {"inprogress": features.IN_PROGRESS, "in-progress": features.IN_PROGRESS}


@dataclass
class _Story:
    name: str  # its file's name without the extension, or its key in a sprint file
    path: str | None
    row: SprintRow | None = None
    documents: dict[str, str] = field(default_factory=dict)


def find(tree: Tree) -> Iterator[Feature]:
    for project in projects.find(tree):
        rows = {
            row.key.lower(): row
            for path in project.sprint_files
            for row in yaml_files.sprint_rows(tree, path)
        }
        paths = [path for folder in project.story_folders for path in tree.markdown(folder)]
        stories = _stories(tree, paths, rows)
        _attach([*paths, *_qa_files(tree, project)], stories)
        yield from (_feature(tree, project, story) for story in stories)


def _stem(path: str) -> str:
    return re.sub(r"(?i)\.ya?ml$", "", without_extension(name_of(path)))


def _number(name: str) -> str:
    """Return the story number that a name starts with, with dots, or "" if it has none."""
    numbered = _NUMBERED.fullmatch(name)
    return re.sub(r"[-_]", ".", numbered["number"].lower()) if numbered else ""


def _stories(tree: Tree, paths: Sequence[str], rows: Mapping[str, SprintRow]) -> list[_Story]:
    """Match files and rows: by name, then by number. A number may be used in two sprint files."""
    free_rows = {key: row for key, row in rows.items() if not _NO_STORY.fullmatch(key)}
    stories = []
    unlisted = []
    for path in paths:
        if row := free_rows.pop(_stem(path).lower(), None):
            stories.append(_Story(_stem(path), path, row))
        elif _looks_like_a_story(tree, path):
            unlisted.append(path)
    numbers = {_number(story.name) for story in stories}
    row_keys = {_number(key): key for key in free_rows}
    for path in sorted(unlisted, key=_is_named_as_companion):
        number = _number(_stem(path))
        if not (number and number in numbers and _is_named_as_companion(path)):
            numbers.add(number)
            row = free_rows.pop(row_keys.get(number, ""), None) if number else None
            stories.append(_Story(_stem(path), path, row))
    fileless = (row for row in free_rows.values() if _number(row.key) and row.status)
    return [*stories, *(_Story(row.key, None, row) for row in fileless)]


def _is_named_as_companion(path: str) -> bool:
    return _COMPANION.search(name_of(path)) is not None


def _looks_like_a_story(tree: Tree, path: str) -> bool:
    """Return whether a file has a story's H1, or a status and the name of a story or a spec."""
    fields, body, _ = frontmatter.split(tree.peek(path))
    document = parse(body)
    has_status = fields.text("status") or any(line.key == "status" for line in document.header)
    is_named_so = _number(_stem(path)) or _SPEC.match(name_of(path))
    return bool(_HEADING.match(document.title) or (has_status and is_named_so))


def _qa_files(tree: Tree, project: Project) -> list[str]:
    gate_files = tree.files(tree.folder(project.qa, "gates") if project.qa else None)
    in_yaml = (path for path in gate_files if path.lower().endswith((".yml", ".yaml")))
    return [*in_yaml, *tree.markdown(project.qa)]


def _attach(paths: Sequence[str], stories: Sequence[_Story]) -> None:
    """Give each story the other files that start with its number, such as its gate."""
    by_number: dict[str, list[_Story]] = {}
    for story in stories:
        by_number.setdefault(_number(story.name), []).append(story)
    own_files = {story.path for story in stories}
    for path in paths:
        name = _stem(path)
        numbered = _NUMBERED.fullmatch(name)
        if path not in own_files and numbered and _number(name) in by_number:
            story = max(
                by_number[_number(name)], key=lambda one: len(commonprefix([one.name, name]))
            )
            rest = (
                name.removeprefix(story.name).strip("-_. ") if name.startswith(story.name) else ""
            )
            tab = (rest or numbered["rest"] or "notes").lower()
            tab = tab if name == without_extension(name_of(path)) else gates.TAB
            story.documents[f"{tab}-{name}" if tab in story.documents else tab] = path


def _feature(tree: Tree, project: Project, story: _Story) -> Feature:
    numbered = _NUMBERED.fullmatch(story.name)
    about = About(
        title=features.title_of_name((numbered and numbered["rest"]) or story.name),
        type="story",
        own_id=f"Story {_number(story.name)}" if numbered else "",
    )
    if row := story.row:
        stated = status.of_header_line(features.screened_value(tree, row.status))
        listing = None if story.path else Listing(row.source, row.line)
        about = about._replace(status=stated, listing=listing)
    # A bare number as an id would turn every `1.2` in a note into a link.
    name = (
        f"story-{story.name}"
        if numbered and not numbered["rest"] and story.name[0].isdigit()
        else story.name
    )
    key = join(project.package, name.replace("/", "-"))
    return Feature(folder_of(story.path or ""), key, about, Files(story.path, story.documents))


def about(tree: Tree, story: Feature, notes: Notes) -> About:
    """Add what a story's file and its gate say. The file's status lags the sprint file's."""
    gate = notes.documents.get(gates.TAB)
    verdict = gates.verdict(gate) if gate else ""
    found = story.about._replace(facts=(("QA gate", verdict),) if verdict else ())
    if notes.main is None:
        return found._replace(status=_STATUSES.get(found.status or "", found.status))
    document = parse(notes.main.body)
    heading = _HEADING.match(document.title)
    stated = found.status or _own_status(notes.main)
    return found._replace(
        status=_STATUSES.get(stated or "", stated),
        closed=_closed(notes.main) if stated == features.DONE else None,
        title=heading["title"] if heading else document.title or found.title,
        summary=parse(_section(notes.main, "story", "user story")).summary,
        own_id=f"Story {heading['number']}" if heading else found.own_id,
        progress=checkboxes.progress(checkboxes.of_text(_section(notes.main, "tasks"))),
    )


def _own_status(story: Note) -> str | None:
    in_header = (line.value for line in parse(story.body).header if line.key == "status")
    return status.of_header_line(story.fields.text("status") or next(in_header, ""))


def _section(story: Note, *titles: str) -> str:
    """Return the first section whose title is one of these, or goes on as `Tasks / Subtasks`."""
    outline = Outline(story.text)
    for section in outline.sections:
        if re.split(r"\s*[/&:]| and ", section.title.lower())[0] in titles:
            return outline.text(section.body, section.end)
    return ""


def _closed(story: Note) -> str | None:
    """Return the last day on which the story's change log records implementing or reviewing it."""
    rows = filter(_ENDS_THE_WORK.search, _section(story, "change log", "changelog").split("\n"))
    days = (dates.leading_day(day[0]) for day in map(_DAY.search, rows) if day)
    return max(filter(None, days), default=None)
