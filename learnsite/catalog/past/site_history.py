"""Collecting the history that a site shows: each entry's versions, and the removed entries."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from learnsite.catalog.past import arrivals, removed_notes
from learnsite.catalog.past.note_versions import NoteVersions
from learnsite.catalog.past.shared_file_versions import SharedFileHistory
from learnsite.model.entry import Entry
from learnsite.model.history import Commit
from learnsite.model.kinds import CURRENT_SECTIONS, KINDS
from learnsite.model.past import SHOWN_VERSIONS, Arrival, RemovedEntry, Version
from learnsite.source.privacy.policy import View
from learnsite.source.tree import Tree
from learnsite.text.paths import folder_of


class SiteHistory(NamedTuple):
    versions: dict[Entry, list[Version]]
    removed_entries: list[RemovedEntry]
    private_commits: set[Commit]  # their subjects may be about something unpublished
    arrivals: dict[Entry, Arrival]


def for_site(entries: Sequence[Entry], tree: Tree) -> SiteHistory:
    """Return the history that a site may show. It has earlier text only with `commits: diffs`."""
    options = tree.options
    has_text = options.commits == "diffs"
    is_wanted = tree.view is not View.ALL and (has_text or "timeline" in options.sections)
    if not (is_wanted and tree.source.log.history.commits):
        return SiteHistory({}, [], set(), {})
    removed = removed_notes.find(tree)
    removed_entries = list(removed.removed_entries)
    notes = NoteVersions(
        tree, removed.published_names, {folder_of(entry.source) for entry in entries}
    )
    # A history entry is on the timeline itself, so its versions are needed only for diffs.
    versioned = [entry for entry in entries if has_text or entry.section in CURRENT_SECTIONS]
    versions = {entry: notes.of(entry) for entry in versioned if entry.whole_file}
    private_commits = set(notes.private_commits)
    for file in shared_files(entries, tree):
        removed_entries += file.removed_entries
        private_commits |= file.private_commits
        for entry, found in file.versions.items():
            with_text = SHOWN_VERSIONS if has_text else 0
            versions[entry] = [
                *found[:with_text],
                *(Version(*one[:2]) for one in found[with_text:]),
            ]
    removed_entries = [
        one if has_text and one.commit not in private_commits else one._replace(title="")
        for one in removed_entries
        if KINDS[one.kind].section in CURRENT_SECTIONS
    ]
    in_order = {entry: versions[entry] for entry in entries if versions.get(entry)}
    arrived = arrivals.find(entries, tree, in_order) if "timeline" in options.sections else {}
    return SiteHistory(in_order, removed_entries, private_commits, arrived)


def shared_files(entries: Iterable[Entry], tree: Tree) -> list[SharedFileHistory]:
    """Return the history of each file that is shared by entries of a current section."""
    by_source = defaultdict(list)
    for entry in entries:
        if entry.anchor and entry.section in CURRENT_SECTIONS:
            by_source[entry.source].append(entry)
    return [SharedFileHistory(sharing, tree) for sharing in by_source.values()]
