"""Collecting the input of a capture: unprocessed markers in transcripts, or a JSON list."""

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
from learnsite.systems import json_input
from learnsite.systems.atl.capture import markers, state, transcripts
from learnsite.systems.atl.capture.journal import Journal
from learnsite.systems.atl.capture.learning import KINDS, Learning

_OWNER_FIELDS = ("agent", "skill")
_YAML_BLOCK_INDICATORS = ("|", ">")  # YAML's indicators of a value that starts on the next line


@dataclass(frozen=True)
class Batch:
    """The learnings for one capture, and what is needed to update the state file afterwards."""

    learnings: list[Learning]
    state_file: Path
    origin: str | None = None  # the JSON input's name in error messages; None for markers
    transcripts: int = 0  # how many were read
    newest_ns: int | None = None  # all transcripts modified up to this time have been read


def handed_in(options: Options, data: bytes, origin: str, state_file: Path | None) -> Batch:
    """Return a batch of the learnings in a JSON document, validated against their schema."""
    given = json_input.parse(data, origin)
    if isinstance(given, dict) and "learnings" in given:
        given = given["learnings"]
    learnings = json_input.validate(given, "learnings", origin, options)
    return Batch(learnings, state_file or state.default_file(), origin=origin)


def pending(
    options: Options, given: list[Path] | None = None, state_file: Path | None = None
) -> Batch:
    """Return a batch of the unprocessed markers in the given transcripts, or in all new ones."""
    state_file = state_file or state.default_file()
    checkouts = [options.root, *Git(options.root).linked_checkouts()]
    states = [state.read(state_file, checkout) for checkout in checkouts]
    processed = {marker for known in states for marker in known.processed}
    unread = transcripts.modified_since(checkouts, states[0].since_ns)
    files = unread if given is None else given
    try:
        newest_ns = _read_until(files, unread)  # first, since a transcript may grow meanwhile
        found = _distinct_markers(files)
    except OSError as error:
        reason = f"cannot read {error.filename}: {error.strerror}."
        raise FieldError("transcripts", reason) from None
    new = [marker for marker in found if _is_new(options, marker, processed)]
    return Batch(
        learnings=[_normalized(marker) for marker in json_input.redacted(new, options)],
        state_file=state_file,
        transcripts=len(files),
        newest_ns=newest_ns,
    )


def _read_until(files: list[Path], unread: list[Path]) -> int | None:
    """Return the modification time up to which reading `files` leaves no transcript unread.

    The time stays before any `unread` transcript that is not in `files`, so that the next run still
    finds that transcript. Return None if no file is that old.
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
    # Markers with `body: |` and the same topic and kind share a hash, so check the journal.
    return _has_ambiguous_hash(marker) and not _is_journalled(options, marker)


def _has_ambiguous_hash(marker: Learning) -> bool:
    topic = marker["topic"] or ""
    kind = marker["kind"] or ""
    return any(
        marker["marker"] == markers.v1_hash(topic, kind, sign) for sign in _YAML_BLOCK_INDICATORS
    )


def _is_journalled(options: Options, marker: Learning) -> bool:
    draft = Draft(Tree(WorkTree(options.root), options))
    journal = Journal(draft, date.today().isoformat())
    return journal.has(marker["topic"], "", json_input.redacted(marker["body"], options))


def _normalized(marker: Learning) -> Learning:
    """Return a copy of a marker without an invalid kind, agent or skill.

    Nothing validates a marker when it is written. The copy fits the learnings schema, so it can be
    passed back with `--from`.
    """
    normalized = {key: value for key, value in marker.items() if key not in _OWNER_FIELDS}
    for key in _OWNER_FIELDS:
        name = (marker.get(key) or "").lower()
        if markers.TOPIC.fullmatch(name):
            normalized[key] = name
    kind = (marker.get("kind") or "").lower()
    normalized["kind"] = kind if kind in KINDS else None
    return normalized
