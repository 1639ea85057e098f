"""GSD ("get shit done"): a project's documents, and its phases, plans and quick tasks."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from learnsite.model.entry import Entry
from learnsite.source.privacy.declarations import Owner, Privacy
from learnsite.source.tree import Tree
from learnsite.systems.layouts.gsd import phases, plans
from learnsite.systems.layouts.readers.combined import Combined
from learnsite.systems.layouts.readers.features import Features
from learnsite.systems.layouts.readers.layout import INSTALLED_COMMANDS
from learnsite.systems.layouts.readers.note_folders import NoteFolders, Place
from learnsite.text.markdown.parser import plain
from learnsite.text.paths import join, name_of

NAME = "gsd"

_BOILERPLATE = (
    r"\.[^/]+/(get-shit-done|gsd-core|gsd-local-patches|gsd-pristine)/",
    rf"{INSTALLED_COMMANDS}gsd[-./:]",
    r"\.planning/(.*/)?\.?continue-here[^/]*\.md$",  # one session's note to the next
)
# The documents that GSD keeps up to date, by their paths below `.planning/`.
_CURRENT = (
    "project|roadmap|state|retrospective|methodology|(codebase|intel)/[^/]*|debug/knowledge-base"
)
# The documents that are history, each with the reason.
_HISTORY = {
    "milestones(/.*)?": "it records a finished milestone",
    r"v\d[^/]*": "it belongs to one milestone",
    "research/.*": "it is research that was done before the work",
    "(spikes|sketches)/.*": "it records an experiment",
    "(debug|forensics)/.*": "it records the search for one fault",
    "(todos|seeds)/.*": "it is an idea or a to-do item",
    "(reports|threads|ui-reviews)/.*": "it records one session",
    "(phases|quick)/.*": "it belongs to one piece of work",
}
_FOCUS = re.compile(r"^\*\*Current focus\W+(.+)", re.IGNORECASE | re.MULTILINE)
# A summary repeats its plan.
_SUMMARY = re.compile(r"(.*\.planning/.*)SUMMARY([^/]*)", re.IGNORECASE)
_PRIVACY = Privacy(owners=(Owner(_SUMMARY, (r"\1PLAN\2",), is_lenient=True),))


def _places(tree: Tree) -> Iterator[Place]:
    for project in reversed(phases.projects(tree)):  # a workstream lies inside its project's folder
        place = Place(project.folder, "note", prefix=join(project.package, "planning"))
        current = place._replace(type="project", is_current=True)
        yield current._replace(only="requirements", kind="spec", type=None)
        yield current._replace(only=_CURRENT)
        yield from (place._replace(only=only, history_reason=why) for only, why in _HISTORY.items())
        yield place._replace(is_mixed=True)


def _refined(entry: Entry, place: Place) -> Entry:
    """Sum `STATE.md` up by its current focus, and drop its status, which is the milestone's."""
    if not (place.is_current and name_of(entry.key).lower() == "state"):
        return entry
    focus = _FOCUS.search(entry.body)
    summary = f"Current focus: {plain(focus[1])}" if focus else entry.summary
    return replace(entry, status=None, summary=summary)


LAYOUT = Combined(
    NAME,
    parts=(
        Features(NAME, phases.find, noun="phase"),
        Features(NAME, plans.in_phases, about=plans.about, noun="plan"),
        Features(NAME, plans.quick_tasks, about=plans.about, noun="quick task"),
        NoteFolders(NAME, _places, refine=_refined),
    ),
    boilerplate=_BOILERPLATE,
    privacy=_PRIVACY,
)
