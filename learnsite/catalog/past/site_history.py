"""The versions of all entries, and those that were removed."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from learnsite.catalog.past import removed_notes
from learnsite.catalog.past.notes import NoteVersions
from learnsite.catalog.past.shared_files import SharedFile
from learnsite.model.entry import Entry
from learnsite.model.history import Commit
from learnsite.model.kinds import CURRENT_SECTIONS, KINDS
from learnsite.model.past import SHOWN_VERSIONS, Departure, Version
from learnsite.source.paths import folder_of
from learnsite.source.privacy.policy import View
from learnsite.source.tree import Tree


class Story(NamedTuple):
    versions: dict[Entry, list[Version]]
    departures: list[Departure]
    silent: set[Commit]  # those whose subject may be about something unpublished


def of_site(entries: Sequence[Entry], tree: Tree) -> Story:
    """Return what a site may tell of the past. Earlier text is in it only with `commits: diffs`."""
    options = tree.options
    has_text = options.commits == "diffs"
    is_wanted = tree.view is not View.ALL and (has_text or "timeline" in options.sections)
    if not (is_wanted and tree.source.log.history.edits):
        return Story({}, [], set())
    left = removed_notes.find(tree)
    departures = list(left.departures)
    notes = NoteVersions(tree, left.published_names, {folder_of(one.source) for one in entries})
    # What is history already tells its own story on the timeline.
    told = [entry for entry in entries if has_text or entry.section in CURRENT_SECTIONS]
    versions = {entry: notes.of(entry) for entry in told if entry.whole_file}
    silent = set(notes.silent)
    for file in shared_files(entries, tree):
        departures += file.departures
        silent |= file.silent
        for entry, found in file.versions.items():
            worded = SHOWN_VERSIONS if has_text else 0
            versions[entry] = [*found[:worded], *(Version(*one[:2]) for one in found[worded:])]
    departures = [
        one if has_text and one.commit not in silent else one._replace(title="")
        for one in departures
        if KINDS[one.kind].section in CURRENT_SECTIONS
    ]
    in_order = {entry: versions[entry] for entry in entries if versions.get(entry)}
    return Story(in_order, departures, silent)


def shared_files(entries: Iterable[Entry], tree: Tree) -> list[SharedFile]:
    """Return the history of each file that some of these entries of current knowledge share."""
    by_source = defaultdict(list)
    for entry in entries:
        if entry.anchor and entry.section in CURRENT_SECTIONS:
            by_source[entry.source].append(entry)
    return [SharedFile(sharing, tree) for sharing in by_source.values()]
