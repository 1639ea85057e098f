"""Whether events are stored where they should be, and whether reflections keep clear of raw execution."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import PureWindowsPath

from learnsite.model.problem import Problem, Severity
from learnsite.systems.ledger.days import read_days
from learnsite.systems.ledger.files import Files, Placed, Record
from learnsite.systems.ledger.tally import parts, word
from learnsite.text import secrets

_RUN = 10  # words in a row that count as copied
_LINKABLE = (
    "event_id",
    "checkpoint_ref",
    "checkpoint_range",
    "commit_ref",
    "session_id",
    "ts_utc",
    "run_id",
)


def _everything(files: Files) -> Iterator[Placed]:
    for day in read_days(files, {}):
        yield from (
            (event, path, 1)
            for record, path in day.summaries
            for event in parts(record, "sample_events")
        )
        yield from day.events()


def _runs(text: str) -> Iterator[tuple[str, ...]]:
    words = re.findall(r"\w+", text.lower())
    if len(words) < _RUN and len(text) >= 30:
        yield tuple(words)
    yield from zip(*(words[offset:] for offset in range(_RUN)), strict=False)


def _is_misplaced(record: Record) -> bool:
    place = PureWindowsPath(word(record, "storage_location"))
    outside = bool(place.anchor) or ".." in place.parts or place.parts[:1] == ("~",)
    declared = (
        record.get("storage_scope", "project-local"),
        record.get("storage_compliance_result", "pass"),
    )
    return outside or declared != ("project-local", "pass")


def audit(files: Files) -> Iterator[Problem]:
    """Two passes, so that only the reflections are held in memory."""

    def finding(
        place: tuple[str, int], code: str, message: str, remedy: str, severity: Severity = "error"
    ) -> Problem:
        return Problem(severity, code, *place, message, remedy)

    misplaced = (
        "storage",
        "It is not stored inside the project, or not marked so.",
        "Move it, and mend its storage fields.",
    )
    for path in (*files.compacted.values(), *files.aggregates.values()):
        if _is_misplaced(files.summary(path) or {}):
            yield finding((path, 1), *misplaced)
    runs: dict[tuple[str, ...], list[tuple[str, int]]] = {}
    links: dict[str, list[tuple[str, int]]] = {}
    for event, path, line in _everything(files):
        place = (path, line)
        if _is_misplaced(event):
            yield finding(place, *misplaced)
        if event.get("context_track") != "reflection":
            continue
        if link := word(event, "delta_link_id"):
            links.setdefault(link, []).append(place)
        else:
            yield finding(
                place,
                "unlinked-reflection",
                "This reflection names no execution.",
                "Give it a delta_link_id.",
            )
        if event.get("leakage_audit_result") == "fail":
            yield finding(
                place,
                "failed-audit",
                "Its leakage audit is recorded as failed.",
                "Reword the lesson.",
            )
        for text in (word(event, "text"), word(event, "reason_summary")):
            if secrets.find(text, files.tree.options.allow_secrets):
                yield finding(
                    place,
                    "secret",
                    "This reflection holds a credential.",
                    "Revoke it, and remove it.",
                )
            for run in _runs(text):
                runs.setdefault(run, []).append(place)
    for event, *_ in _everything(files) if runs or links else ():
        if event.get("context_track") != "reflection":
            for key in _LINKABLE:
                links.pop(word(event, key), None)
            for place in (
                place for run in _runs(word(event, "text")) for place in runs.pop(run, ())
            ):
                yield finding(
                    place,
                    "raw-execution-text",
                    "This reflection repeats an execution event.",
                    "State only the lesson.",
                )
    for place in (place for places in links.values() for place in places):
        message = "Its delta_link_id matches no event that is still kept."
        yield finding(
            place, "unlinked-reflection", message, "Check it, unless that has been pruned.", "info"
        )
