"""The ledger's audit: events are stored in the project, and reflections copy no execution text."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from pathlib import PureWindowsPath
from typing import NamedTuple

from learnsite.model.problem import Problem, Severity
from learnsite.source.config.options import Options
from learnsite.systems.ledger import settled_audits
from learnsite.systems.ledger.days import read_days
from learnsite.systems.ledger.files import Files
from learnsite.systems.ledger.records import Located, Record, objects_at, text_at
from learnsite.text import secrets

_COPIED_WORDS = 10  # this many consecutive words count as copied
_COPIED_LENGTH = 30  # a text with fewer words counts as a whole, if it has this many characters
# The fields of an execution event that a reflection's `delta_link_id` may name.
_LINKABLE_KEYS = (
    "event_id",
    "checkpoint_ref",
    "checkpoint_range",
    "commit_ref",
    "session_id",
    "ts_utc",
    "run_id",
)

_Place = tuple[str, int]  # a path and a line
_Phrase = tuple[str, ...]


class _Finding(NamedTuple):
    code: str
    message: str
    remedy: str
    severity: Severity = "error"

    def at(self, place: _Place) -> Problem:
        path, line = place
        return Problem(self.severity, self.code, path, line, self.message, self.remedy)


_MISPLACED = _Finding(
    "storage",
    "It is not stored inside the project, or not marked so.",
    "Move it, and mend its storage fields.",
)
_UNLINKED = _Finding(
    "unlinked-reflection", "This reflection names no execution.", "Give it a delta_link_id."
)
_DEAD_LINK = _Finding(
    "unlinked-reflection",
    "Its delta_link_id matches no event that is still kept.",
    "Check it, unless that has been pruned.",
    severity="info",
)
_FAILED = _Finding(
    "failed-audit",
    "Its leakage audit is recorded as failed.",
    "Reword the lesson, and settle it as `learnsite review` says.",
)
_SECRET = _Finding("secret", "This reflection holds a credential.", "Revoke it, and remove it.")
_COPIED = _Finding(
    "raw-execution-text", "This reflection repeats an execution event.", "State only the lesson."
)


def audit(files: Files, options: Options, settled_ids: Collection[str]) -> Iterator[Problem]:
    """Yield the ledger's problems. `settled_ids` are the failed audits that a person has resolved.

    The events are read twice, so that only the reflections need to be held in memory.
    """
    for path in [*files.compacted.values(), *files.aggregates.values()]:
        if _is_misplaced(files.summary(path) or {}):
            yield _MISPLACED.at((path, 1))

    reflections = _Reflections(options, settled_ids)
    for event, path, line in _all_events(files):
        if _is_misplaced(event):
            yield _MISPLACED.at((path, line))
        if _is_reflection(event):
            yield from reflections.add(event, (path, line))

    if reflections.phrases or reflections.links:
        for located in _all_events(files):
            if not _is_reflection(located.event):
                yield from reflections.compare_with(located.event)
    for places in reflections.links.values():
        yield from map(_DEAD_LINK.at, places)


class _Reflections:
    """The phrases and links of the reflections, each kept until an execution event matches it."""

    def __init__(self, options: Options, settled_ids: Collection[str]) -> None:
        self._settled_ids = settled_ids
        self.phrases: dict[_Phrase, list[_Place]] = defaultdict(list)
        self.links: dict[str, list[_Place]] = defaultdict(list)
        self._allowed_secrets = options.allow_secrets

    def add(self, reflection: Record, place: _Place) -> list[Problem]:
        """Record a reflection, and return the problems that it has on its own."""
        problems = []
        if link := text_at(reflection, "delta_link_id"):
            self.links[link].append(place)
        else:
            problems.append(_UNLINKED.at(place))
        has_failed = reflection.get("leakage_audit_result") == "fail"
        if has_failed and settled_audits.id_of(reflection) not in self._settled_ids:
            problems.append(_FAILED.at(place))
        for key in ("text", "reason_summary"):
            text = text_at(reflection, key)
            if secrets.find(text, self._allowed_secrets):
                problems.append(_SECRET.at(place))
            for phrase in _phrases(text):
                self.phrases[phrase].append(place)
        return problems

    def compare_with(self, execution: Record) -> list[Problem]:
        """Resolve the links to this event, and return a problem for each reflection copying it."""
        for key in _LINKABLE_KEYS:
            self.links.pop(text_at(execution, key), None)
        return [
            _COPIED.at(place)
            for phrase in _phrases(text_at(execution, "text"))
            for place in self.phrases.pop(phrase, ())
        ]


def _all_events(files: Files) -> Iterator[Located]:
    for day in read_days(files, {}):
        for record, path in day.summaries:
            for event in objects_at(record, "sample_events"):
                yield Located(event, path, 1)
        yield from day.events()


def _phrases(text: str) -> Iterator[_Phrase]:
    """Yield each run of words that would count as copied."""
    words = re.findall(r"\w+", text.lower())
    if len(words) < _COPIED_WORDS and len(text) >= _COPIED_LENGTH:
        yield tuple(words)
    for start in range(len(words) - _COPIED_WORDS + 1):
        yield tuple(words[start : start + _COPIED_WORDS])


def _is_reflection(event: Record) -> bool:
    return event.get("context_track") == "reflection"


def _is_misplaced(record: Record) -> bool:
    """Return whether a record's storage fields say anything but "stored inside the project"."""
    location = PureWindowsPath(text_at(record, "storage_location"))  # accepts both / and \
    if location.anchor or ".." in location.parts or location.parts[:1] == ("~",):
        return True
    scope = record.get("storage_scope", "project-local")
    compliance = record.get("storage_compliance_result", "pass")
    return bool(scope != "project-local" or compliance != "pass")
