"""OpenSpec: living specs, and the changes whose deltas made them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from urllib.parse import quote

from learnsite.cache import cached
from learnsite.model.entry import Entry, Relation
from learnsite.source.note import Note
from learnsite.source.reporter import Reporter, cached_reader
from learnsite.source.tree import Tree
from learnsite.systems.layouts.readers import features
from learnsite.systems.layouts.readers.combined import Combined
from learnsite.systems.layouts.readers.features import ARCHIVED, About, Feature, Features, Notes
from learnsite.systems.layouts.readers.layout import INSTALLED_COMMANDS, Layout, Taken, package_of
from learnsite.systems.notes import note_entry
from learnsite.text import dates, frontmatter
from learnsite.text.markdown.document import parse
from learnsite.text.markdown.outline import Outline
from learnsite.text.paths import folder_of, join, name_of
from learnsite.text.strings import title_from_name

NAME = "openspec"

_BOILERPLATE = (r"openspec/agents\.md$", rf"{INSTALLED_COMMANDS}(openspec|opsx)[-./]")
_ARCHIVED_ON = re.compile(r"^\d{4}-\d\d-\d\d-")
_DELTA = re.compile(r"specs/.+/spec", re.IGNORECASE)
_OPERATION = re.compile(r"(added|modified|removed|renamed) requirements", re.IGNORECASE)
_REQUIREMENT = re.compile(r"requirement:\s*(.+)", re.IGNORECASE)
_RENAMED_TO = re.compile(r"TO:\W*requirement:\s*([^`]+)", re.IGNORECASE)
_VERBS = {"added": "Adds", "modified": "Modifies", "removed": "Removes", "renamed": "Renames"}


def _changes(tree: Tree) -> Iterator[Feature]:
    """Yield the active and archived changes. Archiving keeps a change's key, and so its URL."""
    for changes in tree.anywhere("openspec/changes"):
        package = package_of(changes, "openspec/changes")
        archive = tree.folder(changes, "archive")
        for folder in tree.folders(changes):
            if folder != archive:
                yield Feature(folder, join(package, name_of(folder)), About(features.ACTIVE))
        for folder in tree.folders(archive):
            name = name_of(folder)
            about = About(ARCHIVED, closed=dates.leading_day(name))
            yield Feature(folder, join(package, _ARCHIVED_ON.sub("", name)), about)


def _about(tree: Tree, change: Feature, notes: Notes) -> About:
    settings = tree.text(tree.find(change.folder, ".openspec.yaml")) or ""
    above = folder_of(change.folder)
    root = folder_of(folder_of(above) if change.about.status == ARCHIVED else above)
    # A delta does not name the spec that it changes: the two have the same relative path.
    relations = tuple(
        Relation("changes", quote(f"/{root}/{key}.md"), _delta_summary(note.body))
        for key, note in notes.documents.items()
        if _DELTA.fullmatch(key)
    )
    created = frontmatter.of_settings(settings).without(tree.hidden_keys).text("created")
    return change.about._replace(created=dates.leading_day(created), relations=relations)


@cached
def _delta_summary(delta: str) -> str:
    """Summarise a delta, as in `Adds Retries, Timeouts. Removes Polling.`"""
    names: dict[str, list[str]] = {}
    verb = None
    for heading in parse(delta).headings:
        if operation := _OPERATION.match(heading.text):
            verb = _VERBS[operation[1].lower()]
            names.setdefault(verb, [])
        elif verb and (requirement := _REQUIREMENT.match(heading.text)):
            names[verb].append(requirement[1])
    # A rename is a pair of list items, `FROM:` and `TO:`, and has no heading.
    if (renamed := names.get(_VERBS["renamed"])) is not None:
        items = (_RENAMED_TO.match(text) for _, text in Outline(delta).list_items())
        renamed += [item[1].strip() for item in items if item]
    return " ".join(f"{verb} {', '.join(of) or 'requirements'}." for verb, of in names.items())


def _specs(tree: Tree, taken: Taken) -> dict[str, str]:
    """Map the path of each living spec to its key."""
    return {
        path: join(package_of(specs, "openspec/specs"), folder_of(path).removeprefix(f"{specs}/"))
        for specs in tree.anywhere("openspec/specs")
        for path in taken.available(tree.own_markdown(specs))
        if name_of(path).lower() == "spec.md" and folder_of(path) != specs
    }


@cached_reader
def _spec(reporter: Reporter, note: Note, key: str) -> Entry:
    entry = note_entry(reporter, note, NAME, "spec", key)
    title = note.fields.text("title") or parse(entry.body).title or title_from_name(name_of(key))
    return replace(entry, title=title, group=folder_of(key), other_ids=(name_of(key),))


class _LivingSpecs(Layout):
    def files(self, tree: Tree, taken: Taken) -> list[str]:
        return list(_specs(tree, taken))

    def read(self, tree: Tree, taken: Taken) -> Iterator[Entry]:
        specs = [(tree.claim(path), key) for path, key in _specs(tree, taken).items()]
        yield from (_spec(tree, note, key) for note, key in specs if note)


LAYOUT = Combined(
    NAME,
    parts=(
        _LivingSpecs(NAME),
        Features(NAME, _changes, main=("proposal.md",), about=_about, noun="change"),
    ),
    boilerplate=_BOILERPLATE,
    privacy=features.PRIVACY,
)
