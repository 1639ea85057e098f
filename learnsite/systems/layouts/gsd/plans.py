"""GSD's plans and quick tasks as tickets. Each is a plan, with its summary as a tab."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import dropwhile

from learnsite.cache import cached
from learnsite.model.entry import Relation
from learnsite.source.note import Note
from learnsite.source.tree import Tree
from learnsite.systems.layouts.gsd import phases, plan_files
from learnsite.systems.layouts.readers import features
from learnsite.systems.layouts.readers.features import About, Feature, Files, Notes
from learnsite.systems.notes import key_below
from learnsite.text import dates
from learnsite.text.markdown.document import parse
from learnsite.text.markdown.outline import Outline
from learnsite.text.markdown.parser import headline
from learnsite.text.paths import join, name_of, without_extension

_SUMMARY = "summary"
# A quick task's folder starts with a count, or with a date and three characters: `260325-r64`.
_QUICK_ID = re.compile(r"(?P<day>\d{6})-[a-z0-9]{3}(?=-|$)|\d+(?=-|$)", re.IGNORECASE)
# What an H1 has before the title, as in `Phase 3, Plan 02: `.
_PLAN_NUMBER_IN_TITLE = re.compile(
    r"(?:(?:phase|plan|quick task)\s+\d[\d.-]*+[,:]?\s*(?:[—–-]\s+)?)+", re.IGNORECASE
)


def in_phases(tree: Tree) -> Iterator[Feature]:
    for project in phases.projects(tree):
        for phase in phases.of_project(tree, project):
            # A finished phase may have dropped a plan, or have one summary for all its plans.
            without_summary = "closed" if phase.is_closed else features.OPEN
            for number, plan, summary in plan_files.in_folder(tree, phase.folder):
                own_id = number if "-" in number else f"{phase.number:0>2}-{number or '01'}"
                about = About(
                    status=features.DONE if summary else without_summary,
                    relations=(Relation("parent", phase.id_of(phase.number)),),
                    title=f"Plan {own_id}",
                    type="plan",
                    own_id=own_id,
                    other_ids=(without_extension(name_of(plan)),) if number else (),
                )
                key = join(project.package, phase.id_prefix + own_id)
                files = Files(plan, {_SUMMARY: summary} if summary else {})
                yield Feature(phase.folder or "", key, about, files)


def quick_tasks(tree: Tree) -> Iterator[Feature]:
    for project in phases.projects(tree):
        for folder in tree.folders(tree.folder(project.folder, "quick")):
            plans = plan_files.in_folder(tree, folder)
            plan = plans[0].plan if plans else None
            others = (path for path in tree.own_markdown(folder) if path != plan)
            numbered = _QUICK_ID.match(name_of(folder))
            number = numbered[0] if numbered else name_of(folder)
            documents = {
                key_below(folder, path).removeprefix(f"{number}-").lower(): path for path in others
            }
            is_done = any(key.endswith(_SUMMARY) for key in documents)
            about = About(
                status=features.DONE if is_done else features.OPEN,
                created=dates.leading_day(f"20{numbered['day']}") if numbered else None,
                title=features.title_of_name(name_of(folder).removeprefix(f"{number}-")),
                type="quick task",
                own_id=f"Quick {number}",
            )
            key = join(project.package, f"quick-{number}")
            yield Feature(folder, key, about, Files(plan, documents))


def about(tree: Tree, feature: Feature, notes: Notes) -> About:
    """Add a plan's title, summary and dependencies, and the day on which it was completed."""
    found = feature.about._replace(closed=plan_files.completed_on(notes.documents.get(_SUMMARY)))
    if notes.main is None:
        return found
    title, summary = _title_and_summary(notes.main)
    # A bare number names a plan of the same phase.
    phase = name_of(feature.key).rpartition("-")[0]
    siblings = tuple(
        Relation("depends-on", f"{phase}-{name:0>2}")
        for name in notes.main.fields.items("depends_on")
        if name.isdecimal()
    )
    return found._replace(
        title=title or found.title, summary=summary, relations=found.relations + siblings
    )


@cached
def _title_and_summary(plan: Note) -> tuple[str, str]:
    """Return a plan's title, from its H1 or else its objective, and that objective's summary."""
    outline = Outline(plan.body)
    tagged = dropwhile(lambda line: not line[1].lstrip().startswith("<objective>"), outline.prose())
    start = next(tagged, (len(outline.lines), ""))[0]
    objective = outline.text(start, len(outline.lines)).partition("</objective>")[0]
    summary = parse(objective.strip().removeprefix("<objective>").strip()).summary
    document = parse(plan.body)
    # An H1 after the objective is part of a template for the summary.
    heading = document.title if document.title and document.headings[0].line <= start + 1 else ""
    numbered = _PLAN_NUMBER_IN_TITLE.match(heading)
    return heading[numbered.end() if numbered else 0 :] or headline(summary), summary
