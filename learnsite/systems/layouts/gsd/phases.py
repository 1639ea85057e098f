"""Finding GSD's projects, and their phases: in folders, in the roadmap, or in both."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from learnsite.model.details import Progress
from learnsite.model.entry import Relation
from learnsite.source.tree import Tree
from learnsite.systems.layouts.gsd import plan_files, roadmap
from learnsite.systems.layouts.gsd.plan_files import PlanFiles
from learnsite.systems.layouts.gsd.roadmap import NUMBER, Listed
from learnsite.systems.layouts.readers import features
from learnsite.systems.layouts.readers.features import About, Feature, Files
from learnsite.systems.notes import key_below
from learnsite.text.paths import folder_of, is_markdown, join, name_of

_ROADMAP = "ROADMAP.md"
# A project may put its own code first, as in `CK-01-setup`.
_FOLDER_NAME = re.compile(rf"(?:[a-z]{{1,6}}-)?(?P<number>{NUMBER})(?:-(?P<slug>.*))?", re.I)
_ARCHIVE_NAME = re.compile(r"(?P<milestone>.+)-phases", re.IGNORECASE)
# The status of a phase whose plans are all done, by the status of its verification.
_BY_VERIFICATION = {"gaps_found": features.IN_PROGRESS, "human_needed": "needs review"}


class Project(NamedTuple):
    folder: str  # `.planning`, or one of its workstreams
    package: str  # the start of its entries' keys


class Phase(NamedTuple):
    project: Project
    number: str  # without padding
    folder: str | None  # None until work on it starts
    listed: Listed | None
    milestone: str = ""  # set if it was archived with that milestone
    id_prefix: str = ""  # set if a later milestone counts from 1 again

    def id_of(self, number: str) -> str:
        """Return the id of the phase that has this number in the same milestone."""
        return f"{self.id_prefix}phase-{number}"

    @property
    def is_closed(self) -> bool:
        """Whether the project has declared it finished, whatever its files say."""
        return bool(self.milestone or (self.listed and self.listed.is_ticked))


def projects(tree: Tree) -> list[Project]:
    found = []
    for folder in tree.anywhere(".planning"):
        streams = tree.folders(tree.folder(folder, "workstreams"))
        # Between two milestones, there is no roadmap.
        has_work = streams or tree.find(folder, _ROADMAP, "MILESTONES.md")
        if has_work and tree.find(folder, "PROJECT.md", "STATE.md"):
            package = folder_of(folder)
            found.append(Project(folder, package))
            found += [Project(stream, join(package, name_of(stream))) for stream in streams]
    return found


def of_project(tree: Tree, project: Project) -> list[Phase]:
    """Return a project's phases: the live ones, then the archived ones."""
    listed = _listed_in(tree, tree.find(project.folder, _ROADMAP))
    archived = list(_archived(tree, project))
    folders = list(_numbered_folders(tree, tree.folder(project.folder, "phases")))
    # The roadmap goes on listing archived phases, with a tick or under the same title.
    titles = {(phase.number, phase.listed.title) for phase in archived if phase.listed}
    taken = {number for number, _ in folders}
    for phase in archived:
        one = listed.get(phase.number)
        if one and (one.is_ticked or not phase.listed or (phase.number, one.title) in titles):
            taken.add(phase.number)
    live = [
        *(Phase(project, number, folder, listed.get(number)) for number, folder in folders),
        *(Phase(project, number, None, listed[number]) for number in listed if number not in taken),
    ]
    shipped = _shipped(tree, project)
    live = [_with_shipped_details(phase, shipped) for phase in live]
    return [*live, *_with_unique_ids(archived, live)]


def _listed_in(tree: Tree, path: str | None) -> Mapping[str, Listed]:
    note = tree.fork().note(path)
    return roadmap.phases(note) if note else {}


def _numbered_folders(tree: Tree, parent: str | None) -> Iterator[tuple[str, str]]:
    for folder in tree.folders(parent):
        if name := _FOLDER_NAME.fullmatch(name_of(folder)):
            yield roadmap.plain_number(name["number"]), folder


def _archived(tree: Tree, project: Project) -> Iterator[Phase]:
    milestones = tree.folder(project.folder, "milestones")
    for archive in tree.folders(milestones):
        if name := _ARCHIVE_NAME.fullmatch(name_of(archive)):
            milestone = name["milestone"]
            listed = _listed_in(tree, tree.find(folder_of(archive), f"{milestone}-{_ROADMAP}"))
            for number, folder in _numbered_folders(tree, archive):
                yield Phase(project, number, folder, listed.get(number), milestone)


def _shipped(tree: Tree, project: Project) -> dict[tuple[str, str], Listed]:
    """Return the phases that have a section in an archived roadmap, by number and title."""
    paths = tree.files(tree.folder(project.folder, "milestones"))
    return {
        (number, listed.title): listed
        for path in paths
        if path.upper().endswith(_ROADMAP.upper())
        for number, listed in _listed_in(tree, path).items()
        if listed.listing.body
    }


def _with_shipped_details(phase: Phase, shipped: Mapping[tuple[str, str], Listed]) -> Phase:
    """Restore the section of a shipped phase, which the live roadmap has shrunk to one line."""
    listed = phase.listed
    if listed is None or listed.listing.body or (phase.number, listed.title) not in shipped:
        return phase
    full = shipped[phase.number, listed.title]
    return phase._replace(listed=listed._replace(listing=full.listing, depends_on=full.depends_on))


def _with_unique_ids(archived: list[Phase], live: list[Phase]) -> Iterator[Phase]:
    """Put its name before the ids of each milestone that shares a number with another."""
    milestones: dict[str, set[str]] = {}
    for phase in (*live, *archived):
        milestones.setdefault(phase.number, set()).add(phase.milestone)
    clashing = {name for names in milestones.values() if len(names) > 1 for name in names}
    for phase in archived:
        prefix = f"{phase.milestone}-" if phase.milestone in clashing else ""
        yield phase._replace(id_prefix=prefix)


def find(tree: Tree) -> Iterator[Feature]:
    """Yield each phase. Its documents are the files of its folder that belong to no plan."""
    unreported = tree.fork()
    for project in projects(tree):
        for phase in of_project(tree, project):
            plans = plan_files.in_folder(tree, phase.folder)
            of_plans = {path for plan in plans for path in (plan.plan, plan.summary)}
            paths = [path for path in tree.own_markdown(phase.folder) if path not in of_plans]
            documents = _by_tab(phase, [*paths, *_loose_files(tree, phase)])
            about = _about(unreported, phase, plans, documents.get("verification"))
            key = join(project.package, phase.id_of(phase.number))
            yield Feature(phase.folder or project.folder, key, about, Files(None, documents))


def _loose_files(tree: Tree, phase: Phase) -> Iterator[str]:
    """Yield the phase's documents that lie beside the phases' folders, such as `25-CONTEXT.md`."""
    parent = None if phase.milestone else tree.folder(phase.project.folder, "phases")
    for path in filter(is_markdown, tree.files(parent)):
        name = _FOLDER_NAME.fullmatch(name_of(path))
        if name and roadmap.plain_number(name["number"]) == phase.number:
            yield path


def _by_tab(phase: Phase, paths: list[str]) -> dict[str, str]:
    """Key documents by their names without the phase's number: `02-UAT.md` is `uat`."""
    documents: dict[str, str] = {}
    for path in paths:
        name = key_below(phase.folder, path).removeprefix(f"{phase.project.folder}/phases/")
        numbered = _FOLDER_NAME.fullmatch(name)
        short = ((numbered and numbered["slug"]) or name).lower()
        documents[name if short in documents else short] = path
    return documents


def _about(tree: Tree, phase: Phase, plans: list[PlanFiles], verification: str | None) -> About:
    progress = Progress(sum(bool(plan.summary) for plan in plans), len(plans)) if plans else None
    report = tree.note(verification)
    status = _status(phase, progress, report.fields.text("status").lower() if report else "")
    listed = phase.listed
    days = [plan_files.completed_on(tree.note(plan.summary)) for plan in plans]
    closed = max(filter(None, [*days, listed.completed if listed else None]), default=None)
    name = name_of(phase.folder or "")
    named = _FOLDER_NAME.fullmatch(name)
    own_id = f"Phase {phase.number}"
    by_name = features.title_of_name(named["slug"]) if named and named["slug"] else own_id
    depends_on = listed.depends_on if listed else ()
    return About(
        status=status,
        closed=closed if status == features.DONE else None,
        relations=tuple(Relation("depends-on", phase.id_of(number)) for number in depends_on),
        title=listed.title if listed else by_name,
        type="phase",
        own_id=own_id,
        other_ids=(name,) if name and tree.allows(f"{phase.folder}/") else (),
        progress=progress,
        facts=(("Milestone", phase.milestone),) if phase.milestone else (),
        listing=listed.listing if listed else None,
    )


def _status(phase: Phase, progress: Progress | None, verification: str) -> str:
    """Return a phase's status. An empty box in the roadmap proves nothing, since the boxes lag."""
    if phase.is_closed:
        return features.DONE
    if progress and progress.is_complete:
        return _BY_VERIFICATION.get(verification, features.DONE)
    return features.IN_PROGRESS if progress and progress.done else features.OPEN
