"""The learnings that a capture starts from: pending markers, or a list that was handed in."""

from __future__ import annotations

import math
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from learnsite.edits.draft import Draft
from learnsite.errors import FieldError
from learnsite.source.config.options import Options
from learnsite.source.git.command import Git
from learnsite.source.tree import Tree
from learnsite.source.worktree import WorkTree
from learnsite.systems import inputs
from learnsite.systems.atl.capture import markers, state, transcripts
from learnsite.systems.atl.capture.journal import Journal
from learnsite.systems.atl.capture.learning import KINDS, Learning

_OWNER_FIELDS = ("agent", "skill")
_BLOCK_SIGNS = ("|", ">")  # with which YAML starts a value on the next line


@dataclass(frozen=True)
class Batch:
    learnings: list[Learning]
    state_file: Path
    origin: str | None = None  # what errors call the list, if it was handed in
    transcripts: int = 0  # how many were read
    newest_ns: int | None = None  # the time up to which all transcripts have then been read


def handed_in(options: Options, data: bytes, origin: str, state_file: Path | None) -> Batch:
    """Return the learnings in this JSON, checked against their schema."""
    given = inputs.parse(data, origin)
    if isinstance(given, dict) and "learnings" in given:
        given = given["learnings"]
    learnings = inputs.checked(given, "learnings", origin, options)
    return Batch(learnings, state_file or state.default_file(), origin=origin)


def pending(
    options: Options, given: list[Path] | None = None, state_file: Path | None = None
) -> Batch:
    """Return the unprocessed markers of the given transcripts, or else of all new ones."""
    state_file = state_file or state.default_file()
    checkouts = [options.root, *Git(options.root).linked_checkouts()]
    states = [state.read(state_file, checkout) for checkout in checkouts]
    processed = {marker for known in states for marker in known.processed}
    unread = transcripts.modified_since(checkouts, states[0].since_ns)
    files = unread if given is None else given
    try:
        newest_ns = _read_until(files, unread)  # before they can grow
        found = _distinct_markers(files)
    except OSError as error:
        reason = f"cannot read {error.filename}: {error.strerror}."
        raise FieldError("transcripts", reason) from None
    new = [marker for marker in found if _is_new(options, marker, processed)]
    return Batch(
        learnings=[_tidy(marker) for marker in inputs.redacted(new, options)],
        state_file=state_file,
        transcripts=len(files),
        newest_ns=newest_ns,
    )


def _read_until(files: list[Path], unread: list[Path]) -> int | None:
    """Return the time up to which every transcript is read once these are.

    An older one that is not among them must not be passed over.
    """
    taken = {file.resolve() for file in files}
    passed_over = (file for file in unread if file.resolve() not in taken)
    limit = min((file.stat().st_mtime_ns for file in passed_over), default=math.inf)
    times = (file.stat().st_mtime_ns for file in files)
    return max((time for time in times if time < limit), default=None)


def _distinct_markers(files: list[Path]) -> list[Learning]:
    found = {}
    for file in files:
        for marker in markers.in_transcript(file):
            found[marker["marker"], marker["body"]] = marker
    return list(found.values())


def _is_new(options: Options, marker: Learning, processed: set[str]) -> bool:
    if marker["marker"] not in processed:
        return True
    # Every `body: |` of one topic has the same hash, so for those only the journal can tell.
    return _shares_hash(marker) and not _is_journalled(options, marker)


def _shares_hash(marker: Learning) -> bool:
    topic = marker["topic"] or ""
    kind = marker["kind"] or ""
    return any(marker["marker"] == markers.v1_hash(topic, kind, sign) for sign in _BLOCK_SIGNS)


def _is_journalled(options: Options, marker: Learning) -> bool:
    draft = Draft(Tree(WorkTree(options.root), options))
    journal = Journal(draft, date.today().isoformat())
    return journal.has(marker["topic"], "", inputs.redacted(marker["body"], options))


def _tidy(marker: Learning) -> Learning:
    """Return a marker that the schema of learnings accepts, so that it can be handed in again.

    Nothing checks a marker's fields when it is written.
    """
    tidy = {key: value for key, value in marker.items() if key not in _OWNER_FIELDS}
    for key in _OWNER_FIELDS:
        name = (marker.get(key) or "").lower()
        if markers.TOPIC.fullmatch(name):
            tidy[key] = name
    kind = (marker.get("kind") or "").lower()
    tidy["kind"] = kind if kind in KINDS else None
    return tidy
