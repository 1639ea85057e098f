"""The table of places that can take a lesson, and the choice among a repository's places."""

from __future__ import annotations

import posixpath
import re

from learnsite.authoring.lesson import Lesson
from learnsite.authoring.places import folders, lessons_files, systems
from learnsite.authoring.places.place import Place, Repository
from learnsite.errors import FieldError
from learnsite.text.paths import is_inside, is_markdown

__all__ = ["Repository", "write"]

# Each yields the places of one kind. Of two that are equally good, the earlier is used.
_FINDERS = (
    systems.of_rota,
    systems.of_atl,
    systems.of_canon,
    systems.of_vault,
    lessons_files.find,
    folders.find,
)
# What follows a package's own folder on the way to its lessons.
_BELOW_A_PACKAGE = re.compile(
    r"(^|/)(\.|(tasks|docs?|notes|solutions|wiki|lessons|learnings)\b|[^/]+\.md$).*", re.IGNORECASE
)


def write(repository: Repository, lesson: Lesson, to: str | None) -> None:
    """Draft a lesson into the file or folder `to`, or else into the best of the places."""
    found = [place for find in _FINDERS for place in find(repository, lesson)]
    if to is not None:
        place = _named(repository, found, to)
    elif found:
        place = max(found, key=lambda place: _merit(place, lesson))
    else:
        # What lies in a site's `docs_dir` is a page of that site, and no note.
        is_sites_own = repository.tree.options.docs_dir == "docs"
        place = folders.at(repository, "solutions" if is_sites_own else "docs/solutions")
    place.write(lesson)


def _merit(place: Place, lesson: Lesson) -> tuple[float, ...]:
    """Return a place's sort key. The package that a lesson is about beats the root."""
    package = _BELOW_A_PACKAGE.sub("", place.path)
    is_near = any(glob.startswith(f"{package}/") for glob in lesson.paths)
    nearness = len(package) if is_near or not package else -1
    return nearness, place.is_for_lessons, place.size


def _named(repository: Repository, found: list[Place], typed: str) -> Place:
    root = repository.tree.source.root.as_posix()
    path = posixpath.normpath(typed.strip().replace("\\", "/").removeprefix(f"{root}/"))
    if path == "." or not is_inside(path) or ".git" in path.lower().split("/"):
        raise FieldError("to", f"{typed!r} is no file or folder below the repository's root.")
    path = repository.tree.find("", path) or path
    inside = [place for place in found if f"{place.path}/".startswith(f"{path}/")]
    if inside and (inside[0].path == path or path.startswith(".")):  # `.rota` means its file
        return inside[0]
    item = repository.tree.source.item(path)
    if not (is_markdown(path) or (item and not item.is_folder)):
        return folders.at(repository, path)
    if item is None and lessons_files.may_be(path):
        return lessons_files.at(repository, path)
    raise FieldError("to", f"{typed!r} is no file of lessons, such as tasks/lessons.md.")
