"""GSD ("get shit done"): a project's documents, and its phases, plans and quick tasks."""

from __future__ import annotations

import re
from collections.abc import Iterator

from learnsite.source.privacy.declarations import Owner, Privacy
from learnsite.source.tree import Tree
from learnsite.systems.layouts.combined import Combined
from learnsite.systems.layouts.features import Features
from learnsite.systems.layouts.gsd import phases, plans
from learnsite.systems.layouts.layout import INSTALLED_COMMANDS
from learnsite.systems.layouts.note_folders import NoteFolders, Place
from learnsite.text.paths import join

NAME = "gsd"

_BOILERPLATE = (
    r"\.[^/]+/(get-shit-done|gsd-core|gsd-local-patches|gsd-pristine)/",
    rf"{INSTALLED_COMMANDS}gsd[-./:]",
    r"\.planning/(.*/)?\.?continue-here[^/]*\.md$",  # one session's note to the next
)
# The documents that are history, by their paths below `.planning/`, each with the reason.
_HISTORY = {
    "milestones(/.*)?": "it records a finished milestone",
    r"v\d[^/]*": "it belongs to one milestone",
    "research/.*": "it is research that was done before the work",
    "(spikes|sketches)/.*": "it records an experiment",
    "(debug|forensics)/(?!knowledge-base$).*": "it records the search for one fault",
    "(todos|seeds)/.*": "it is an idea or a to-do item",
    "(reports|threads|ui-reviews)/.*": "it records one session",
    "(phases|quick)/.*": "it belongs to one piece of work",
}
# A summary repeats its plan.
_SUMMARY = re.compile(r"(.*\.planning/.*)SUMMARY([^/]*)", re.IGNORECASE)
_PRIVACY = Privacy(owners=(Owner(_SUMMARY, (r"\1PLAN\2",), is_lenient=True),))


def _places(tree: Tree) -> Iterator[Place]:
    for project in reversed(phases.projects(tree)):  # a workstream lies inside its project's folder
        place = Place(project.folder, "note", prefix=join(project.package, "planning"))
        current = place._replace(type="project", is_current=True)
        yield current._replace(only="requirements", kind="spec", type=None)
        yield current._replace(only="project|roadmap|state|retrospective|codebase/[^/]*")
        yield from (place._replace(only=only, history_reason=why) for only, why in _HISTORY.items())
        yield place


LAYOUT = Combined(
    NAME,
    parts=(
        Features(NAME, phases.find, noun="phase"),
        Features(NAME, plans.in_phases, about=plans.about, noun="plan"),
        Features(NAME, plans.quick_tasks, about=plans.about, noun="quick task"),
        NoteFolders(NAME, _places),
    ),
    boilerplate=_BOILERPLATE,
    privacy=_PRIVACY,
)
