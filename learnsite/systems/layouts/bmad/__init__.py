"""The BMAD method, versions 4 and 6: planning documents, and stories with their QA gates."""

from __future__ import annotations

import re
from collections.abc import Iterator

from learnsite.source.tree import Tree
from learnsite.systems.layouts.bmad import gates, projects, stories, story_facts
from learnsite.systems.layouts.readers.combined import Combined
from learnsite.systems.layouts.readers.features import Features
from learnsite.systems.layouts.readers.layout import INSTALLED_COMMANDS
from learnsite.systems.layouts.readers.note_folders import NoteFolders, Place
from learnsite.text.paths import folder_of, join, name_of, without_extension

NAME = "bmad"

_BOILERPLATE = (
    r"[._]bmad(?!-output/)(-[^/]*)?/",  # what BMAD installs, but not what its agents write
    rf"{INSTALLED_COMMANDS}bmad(?![a-z])",
    r"\.[^/]+/(rules|chatmodes)/bmad(?![a-z])",
)
# The documents that are history, by a word in their paths, each with the reason.
_HISTORY = {
    "retro|retrospectives?": "it is a retrospective",
    "report|readiness|test-summary|test-artifacts": "it is a report",
    "change-proposals?": "it proposed a change of course",
    "research": "it is research that was done before the work",
    "brainstorm|brainstorming": "it is a brainstorm",
}


def _with_word(words: str) -> str:
    return rf"(.*[\W_])?({words})([\W_].*)?"


def _places(tree: Tree) -> Iterator[Place]:
    for project in projects.find(tree):
        prefix = join(project.package, NAME)
        for path, kind in project.documents:  # each is a file, a folder of its shards, or both
            named = rf"{re.escape(without_extension(name_of(path)))}(/.*)?"
            type_ = "project" if kind == "note" else None
            yield Place(folder_of(path), kind, prefix, type_, only=named)
        if project.qa:
            yield Place(project.qa, "note", f"{prefix}/qa", history_reason="it is a QA record")
        for folder in (*project.story_folders, *project.outputs):
            is_top = name_of(folder).lower() == projects.OUTPUT
            place = Place(folder, "note", prefix if is_top else f"{prefix}/{name_of(folder)}")
            yield from _by_name(place, holds_stories=folder in project.story_folders)


def _by_name(place: Place, *, holds_stories: bool) -> Iterator[Place]:
    """Yield a folder's place once for each sort of document. The first that matches is used."""
    # An epic may be about reports or research, so of an epic only a retrospective is history.
    for words, reason in _HISTORY.items():
        no_epic = "" if words.startswith("retro") else r"(?!(.*/)?epic-\d[^/]*$)"
        yield place._replace(only=no_epic + _with_word(words), history_reason=reason)
    if holds_stories:
        yield place._replace(history_reason="it is a working note of a sprint")
    yield place._replace(only=_with_word("architecture|context|brief"), type="project")
    yield place._replace(only=_with_word("prds?|gdd|epics?|ux|specs?"), kind="spec")
    yield place._replace(type="project", is_mixed=True)


LAYOUT = Combined(
    NAME,
    parts=(
        Features(NAME, stories.find, about=story_facts.about, noun="story", as_note=gates.as_note),
        NoteFolders(NAME, _places),
    ),
    boilerplate=_BOILERPLATE,
)
