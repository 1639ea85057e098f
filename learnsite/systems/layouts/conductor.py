"""Conductor: the product's definition, and a track for each piece of work."""

from __future__ import annotations

import re
from collections.abc import Iterator
from urllib.parse import unquote

from learnsite.cache import cached
from learnsite.model.entry import Entry
from learnsite.model.found import Reserved
from learnsite.source.note import Note
from learnsite.source.privacy.declarations import Owner, Privacy
from learnsite.source.tree import Tree
from learnsite.systems.layouts.readers import checkboxes, features
from learnsite.systems.layouts.readers.combined import Combined
from learnsite.systems.layouts.readers.features import ARCHIVED, About, Feature, Features, Notes
from learnsite.systems.layouts.readers.layout import INSTALLED_COMMANDS
from learnsite.systems.layouts.readers.note_folders import NoteFolders, Place
from learnsite.text import dates
from learnsite.text.markdown.outline import Outline
from learnsite.text.markdown.parser import plain
from learnsite.text.paths import folder_of, join, name_of

NAME = "conductor"

_REGISTRY = "tracks.md"
_TRACK_TITLE = re.compile(r"(?:track\s*:\s*)?(?P<title>.*?)(?:\s*\blink\s*:.*)?", re.IGNORECASE)
_TRACK_PATH = re.compile(r"\b(?:tracks|archive)/(?P<id>[^/\s()\[\]`*]+)", re.IGNORECASE)
_DAY_IN_ID = re.compile(r"(?<!\d)20\d{6}(?!\d)")
_NEW = "new"  # every track starts with this status in its metadata, and most keep it for ever
_CANCELLED = "cancelled"
_TRACK_FOLDER = re.compile(r"((?:.*/)?conductor/(?:tracks|archive)/[^/]+)/", re.IGNORECASE)
_PRIVACY = Privacy(owners=(Owner(_TRACK_FOLDER, (r"\1/spec.md", r"\1/plan.md"), is_lenient=True),))


def _roots(tree: Tree) -> list[str]:
    return [folder for folder in tree.anywhere(NAME) if tree.find(folder, _REGISTRY)]


def _track_folders(tree: Tree, root: str) -> Iterator[tuple[str, str | None]]:
    yield from features.folders_with_archive(tree, tree.folder(root, "tracks"))
    yield from ((folder, ARCHIVED) for folder in tree.folders(tree.folder(root, "archive")))


def _tracks(tree: Tree) -> Iterator[Feature]:
    """Yield the tracks. A track's location outranks the registry, whose links may be dead."""
    for root in _roots(tree):
        registry = tree.fork().note(tree.find(root, _REGISTRY))
        registered = _registered(registry) if registry else {}
        for folder, status in _track_folders(tree, root):
            about = registered.get(name_of(folder).lower(), About())
            key = join(folder_of(root), name_of(folder))
            yield Feature(folder, key, about._replace(status=status or about.status))


@cached
def _registered(registry: Note) -> dict[str, About]:
    """Map the id of each track in the registry to its title and status.

    A track is a list item or a heading with a checkbox. Its link comes before the next track.
    """
    outline = Outline(registry.text)
    items = [*outline.list_items(), *((one.start, one.title) for one in outline.sections)]
    boxes = list(filter(None, (checkboxes.at_start(text, line) for line, text in sorted(items))))
    ends = [*(box.line for box in boxes[1:]), len(outline.lines)]
    found = {}
    for box, end in zip(boxes, ends, strict=False):
        link = _TRACK_PATH.search(outline.text(box.line, end))
        title = _TRACK_TITLE.fullmatch(plain(box.text))
        if link and title:
            about = About(_status_of(box), title=title["title"].rstrip("."))
            found[unquote(link["id"]).lower()] = about
    return found


def _status_of(box: checkboxes.Checkbox) -> str:
    if box.is_ticked:
        return features.DONE
    return {"~": features.IN_PROGRESS, "-": _CANCELLED}.get(box.mark, features.OPEN)


def _about(tree: Tree, track: Feature, notes: Notes) -> About:
    """Add what a track's `metadata.json` says."""
    metadata = features.json_texts(tree, tree.find(track.folder, "metadata.json"))
    created, changed, closed = (
        dates.leading_day(metadata.get(key, ""))
        for key in ("created_at", "updated_at", "completed_at")
    )
    day_in_id = _DAY_IN_ID.search(name_of(track.folder))
    stated = metadata.get("status", _NEW).lower().replace("_", " ")
    status = track.about.status or (None if stated == _NEW else stated)
    return track.about._replace(
        status=status,
        facts=(("Outcome", stated),) if stated == _CANCELLED != status else (),
        type=metadata.get("type", "").lower() or None,
        summary=metadata.get("description", ""),
        created=created or (dates.leading_day(day_in_id[0]) if day_in_id else None),
        changed=None if changed == created else changed,  # both are set when the track is made
        closed=closed,
    )


def _places(tree: Tree) -> Iterator[Place]:
    for root in _roots(tree):
        place = Place(root, "note", prefix=root)
        yield place._replace(only="product(-guidelines)?", kind="spec", is_current=True)
        yield place._replace(only="tech-stack|tracks", type="project", is_current=True)
        yield place._replace(only="archive/.*", history_reason="it is in Conductor's archive")
        yield place._replace(is_mixed=True)


def _refined(entry: Entry, place: Place) -> Entry:
    """Retitle `product.md`, which opens with a heading over the user's first prompt."""
    is_prompt = entry.title.lower() == "initial concept"
    return features.with_title(entry, "Product definition") if is_prompt else entry


def _installed(tree: Tree) -> Iterator[Reserved]:
    """Yield what Conductor installs. Outside its folder, files of these names are real notes."""
    for root in _roots(tree):
        for name in ("workflow.md", "code_styleguides"):
            if path := tree.find(root, name):
                yield Reserved(path, "installed by Conductor")
        for folder in (root, *(track for track, _ in _track_folders(tree, root))):
            if path := tree.find(folder, "index.md"):
                yield Reserved(path, "a list of files that Conductor generates")


LAYOUT = Combined(
    NAME,
    parts=(
        Features(NAME, _tracks, ("spec.md", "plan.md"), "plan.md", about=_about, noun="track"),
        NoteFolders(NAME, _places, refine=_refined),
    ),
    leaves_out=_installed,
    boilerplate=(
        rf"{INSTALLED_COMMANDS}conductor[-_/:.](setup|new[-_]?track|implement|status|revert|review)\b",
    ),
    privacy=_PRIVACY,
)
