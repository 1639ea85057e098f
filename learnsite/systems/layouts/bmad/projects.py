"""Finding BMAD's folders. Each has a default, which the project's configuration may change."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from learnsite.source.tree import Tree
from learnsite.systems.layouts.readers.layout import package_of
from learnsite.text import frontmatter
from learnsite.text.paths import folder_of, join, join_link, name_of

OUTPUT = "_bmad-output"

_CONFIG_4 = ".bmad-core/core-config.yaml"
_CONFIGS_6 = ("_bmad/bmm/config.yaml", ".bmad/bmm/config.yaml")
_STORY_FOLDERS = ("implementation-artifacts", "sprint-artifacts", "stories")
_SPRINT_FILE = re.compile(r"sprint[-_]status.*\.ya?ml", re.IGNORECASE)
_STORY_NAME = re.compile(r"\d+\.\d+.*\.md", re.IGNORECASE)
_STORY_SIGN = "# Dev Agent Record"
# The documents that BMAD keeps among a project's own, each with its kind and its setting.
_DOCUMENTS = (
    ("docs/prd.md", "spec", "prdfile"),
    ("docs/prd", "spec", "prdshardedlocation"),
    ("docs/epics", "spec", ""),
    ("docs/architecture.md", "note", "architecturefile"),
    ("docs/architecture", "note", "architectureshardedlocation"),
)


class Project(NamedTuple):
    package: str
    story_folders: list[str]
    sprint_files: list[str]
    outputs: list[str]  # the other folders in which BMAD wrote everything, the deepest first
    documents: list[tuple[str, str]]  # single documents, each with its kind
    qa: str | None


def find(tree: Tree) -> Iterator[Project]:
    packages = [folder_of(folder) for folder in tree.anywhere(OUTPUT)]
    for config in (_CONFIG_4, *_CONFIGS_6):
        above = map(folder_of, tree.anywhere(config.partition("/")[0]))
        packages += [package for package in above if tree.find(package, config)]
    # Many projects keep what BMAD installs out of git.
    unconfigured: dict[str, list[str]] = {}
    for folder in tree.anywhere(*_STORY_FOLDERS):
        if OUTPUT not in folder.lower() and _holds_stories(tree, folder):
            above_docs = package_of(folder, name_of(folder))
            unconfigured.setdefault(above_docs, []).append(folder)
    claimed: set[str] = set()
    for package in dict.fromkeys([*packages, *unconfigured]):
        found = [folder for folder in unconfigured.get(package, ()) if not _is_in(folder, claimed)]
        if found or package in packages:
            project = _project(tree, package, found)
            claimed.update(project.story_folders)
            yield project


def _is_in(path: str, folders: Iterable[str]) -> bool:
    return any(f"{path}/".startswith(f"{folder}/") for folder in folders)


def _holds_stories(tree: Tree, folder: str) -> bool:
    """Return whether a folder has a sprint file in or beside it, or starts with a BMAD story."""
    if _sprint_files(tree, folder) or _sprint_files(tree, folder_of(folder)):
        return True
    stories = (path for path in tree.files(folder) if _STORY_NAME.fullmatch(name_of(path)))
    return _STORY_SIGN in tree.peek(next(stories, None))


def _sprint_files(tree: Tree, folder: str) -> list[str]:
    paths = (path for path in tree.files(folder) if _SPRINT_FILE.fullmatch(name_of(path)))
    return sorted(paths, key=len)  # the plain name comes first


def _project(tree: Tree, package: str, known_story_folders: list[str]) -> Project:
    settings = _settings(tree, package)

    def folders(*paths: str | None) -> list[str]:
        """Return those that exist, except the package and its `docs`, which are not all BMAD's."""
        found = (tree.folder(package, path) for path in paths if path)
        shared = (package.lower(), join(package, "docs").lower())
        return [path for path in dict.fromkeys(found) if path and path.lower() not in shared]

    has_config_4 = tree.find(package, _CONFIG_4) is not None
    output = settings.get("output_folder")
    named = folders(
        settings.get("devstorylocation", "docs/stories" if has_config_4 else None),
        settings.get("implementation_artifacts"),
        settings.get("sprint_artifacts"),
        *(f"{top}/{name}" for top in (output or OUTPUT, OUTPUT) for name in _STORY_FOLDERS),
    )
    candidates = list(dict.fromkeys([*named, *known_story_folders]))
    story_folders = [path for path in candidates if not _is_in(folder_of(path), candidates)]
    beside = dict.fromkeys([*candidates, *map(folder_of, candidates), *folders(output, OUTPUT)])
    planning = folders(settings.get("planning_artifacts"), f"{OUTPUT}/planning-artifacts")
    documents = [
        (join(package, settings.get(setting, default)), kind)
        for default, kind, setting in _DOCUMENTS
    ]
    # Version 4 writes all its documents to `docs`. Version 6 did too, before it had a folder.
    writes_to_docs = has_config_4 or not (planning or tree.folder(package, OUTPUT))
    return Project(
        package,
        story_folders,
        sprint_files=[path for folder in beside for path in _sprint_files(tree, folder)],
        outputs=list(dict.fromkeys([*planning, *folders(output, OUTPUT)])),
        documents=[
            (join(folder, name_of(path)), kind)
            for path, kind in (documents if writes_to_docs else ())
            if folder_of(path) and (folder := tree.folder("", folder_of(path)))
        ],
        qa=tree.folder(package, settings.get("qalocation", "docs/qa")) if writes_to_docs else None,
    )


def _settings(tree: Tree, package: str) -> dict[str, str]:
    """Return the configured values as paths below the package, by their keys in lower case."""
    typed = {}
    for config in (_CONFIG_4, *_CONFIGS_6):
        settings = frontmatter.of_settings(tree.peek(tree.find(package, config)))
        for key, field in settings.fields.items():
            typed[key] = settings.text(key)
            typed |= {leaf.keys[-1].lower(): leaf.text for leaf in field.leaves or () if leaf.keys}
    paths = {
        key: join_link("", value.replace("\\", "/").removeprefix("{project-root}"))
        for key, value in typed.items()
    }
    return {key: path for key, path in paths.items() if path.partition("/")[0] not in (".", "..")}
