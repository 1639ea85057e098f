"""Which of beads' issues are ready to be started, by the rules of `bd ready`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from datetime import date
from typing import NamedTuple

from learnsite.model.details import Readiness
from learnsite.systems.layouts.readers.json_tickets import Record, records_in, text_of, word_of
from learnsite.text import dates

# Statuses
CLOSED = "closed"
DELETED = "tombstone"  # such an issue still has its text
_BLOCKS_NOTHING = (CLOSED, DELETED, "pinned")

# Types of dependency
BLOCKING = ("blocks", "blocked-by", "conditional-blocks")
PARENT = "parent-child"
WAITS_FOR = "waits-for"  # for the children of the other issue, and not for that issue itself

_NOT_WORK_TYPES = ("merge-request", "gate", "molecule", "message", "agent", "role", "rig")
_NOT_WORK_FLAGS = ("pinned", "ephemeral")


class Dependency(NamedTuple):
    type: str
    target: str
    needs_one_child: bool  # for `waits-for`: one closed child is enough


class Work(NamedTuple):
    """The parts of an issue that decide whether it, or another, is ready."""

    id: str
    status: str
    is_work: bool
    deferred_until: str  # a day, or ""
    dependencies: tuple[Dependency, ...]

    @classmethod
    def of(cls, issue: Record) -> Work:
        is_flagged = any(map(issue.get, _NOT_WORK_FLAGS))
        dependencies = (
            Dependency(
                word_of(one.get("type")),
                text_of(one.get("depends_on_id")),
                needs_one_child="any-children" in str(one.get("metadata")),
            )
            for one in records_in(issue, "dependencies")
        )
        return cls(
            id=text_of(issue["id"]),
            status=word_of(issue.get("status")) or "open",
            is_work=not is_flagged and word_of(issue.get("issue_type")) not in _NOT_WORK_TYPES,
            deferred_until=dates.leading_day(text_of(issue.get("defer_until"))) or "",
            dependencies=tuple(dependencies),
        )

    @property
    def parents(self) -> list[str]:
        return [one.target for one in self.dependencies if one.type == PARENT]


def of_all(issues: Sequence[Work], today: date) -> dict[str, Readiness]:
    """Return the readiness of each issue of one export, by its id."""
    blocked = _blocked(issues)
    deferred = {issue.id for issue in issues if issue.deferred_until > today.isoformat()}

    def readiness(issue: Work) -> Readiness:
        if issue.id in blocked:
            return "blocked"
        is_deferred = not deferred.isdisjoint((issue.id, *issue.parents))
        return (
            "ready" if issue.status == "open" and issue.is_work and not is_deferred else "neither"
        )

    return {issue.id: readiness(issue) for issue in issues}


def _blocked(issues: Sequence[Work]) -> set[str]:
    """Return the ids of the issues that wait for another, and of all their descendants."""
    unfinished = {issue.id: issue for issue in issues if issue.status not in _BLOCKS_NOTHING}
    children: dict[str, list[Work]] = {}
    for issue in issues:
        for parent in issue.parents:
            children.setdefault(parent, []).append(issue)
    pending = [
        issue.id
        for issue in unfinished.values()
        if any(_blocks(one, unfinished, children) for one in issue.dependencies)
    ]
    blocked = set(pending)
    for parent in pending:  # children are appended during the loop
        for child in children.get(parent, ()):
            if child.id in unfinished and child.id not in blocked:
                blocked.add(child.id)
                pending.append(child.id)
    return blocked


def _blocks(
    dependency: Dependency, unfinished: Mapping[str, Work], children: Mapping[str, list[Work]]
) -> bool:
    if dependency.type != WAITS_FOR:
        return dependency.type in BLOCKING and dependency.target in unfinished
    awaited = children.get(dependency.target, [])
    if dependency.needs_one_child and any(child.status == CLOSED for child in awaited):
        return False
    return any(child.id in unfinished for child in awaited)
