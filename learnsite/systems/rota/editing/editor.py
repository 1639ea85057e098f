"""Editing a project's knowledge and decision files, in rota's own formats."""

from __future__ import annotations

import json
from collections.abc import Sequence
from datetime import UTC, date, datetime
from typing import Any, NamedTuple

from learnsite.edits.draft import Draft
from learnsite.errors import FieldError, LearnsiteError
from learnsite.systems.rota import contradictions, knowledge_parser, tiers
from learnsite.systems.rota.editing import bullet_edits
from learnsite.systems.rota.editing.decision_edits import Decision, with_decision, with_retired
from learnsite.systems.rota.editing.term_edits import Term, with_term
from learnsite.systems.rota.editing.validation import (
    one_line_field,
    paths_comment,
    refuse_ambiguous_key,
)
from learnsite.systems.rota.layout import DECISIONS, KNOWLEDGE, QUEUE, SIDECAR, Project, Scope
from learnsite.text.markdown.outline import Outline

_NEW_KNOWLEDGE = "# Knowledge\n"
_NEW_DECISIONS = "# Decisions\n"


class AmbiguousTitle(FieldError):
    """Raised when several bullets match a topic and title. The caller appends a remedy."""

    def __init__(self, title: str) -> None:
        super().__init__("title", f"'{title}' is ambiguous")


class TierAndHits(NamedTuple):
    """A bullet's tier and hit count, including buffered hits."""

    tier: str
    hits: int


class _BulletId(NamedTuple):
    """Identifies a bullet by its scope, topic and title, spelled as in the file."""

    scope: Scope
    topic: str
    title: str


class KnowledgeEditor:
    """Makes changes to rota's files in a draft.

    Existing bullets are looked up in all of `scopes`. New bullets and terms go in the first.
    """

    def __init__(self, draft: Draft, project: Project, scopes: Sequence[Scope]) -> None:
        self._draft = draft
        self._project = project
        self._scopes = scopes
        self._today = date.today().isoformat()

    # The Markdown files

    def add(self, topic: str, title: str, body: str, globs: tuple[str, ...]) -> bool:
        """Add a provisional bullet, and return whether it is new. An existing one is not edited."""
        topic = one_line_field("topic", topic)
        title = one_line_field("title", title, forbidden="*")
        refuse_ambiguous_key(topic, title)
        if topic.lower() == knowledge_parser.GLOSSARY.lower():
            raise FieldError("topic", "the glossary takes terms, from `learnsite knowledge term`.")
        line = f"- **{title}** — {one_line_field('body', body)}"
        if globs:
            line += f" {paths_comment(globs)}"
        line += f" <!-- {self._today} -->"

        scope = self._scopes[0]
        path = self._path(scope, KNOWLEDGE)
        before = self._draft.text(path)
        added = bullet_edits.with_bullet(before or _NEW_KNOWLEDGE, topic, title, line)
        self._draft.set(path, added.text)
        self._update_record(_BulletId(scope, added.topic, added.title))
        return added.text != before

    def amend(self, topic: str, title: str, body: str, *, replace: bool) -> None:
        """Append to a bullet's body, or replace the body if `replace` is set."""
        bullet_id, bullet = self._find(topic, title)
        body = one_line_field("body", body)
        old = bullet.lines[: bullet_edits.body_length(bullet.lines)]
        if replace:
            new = bullet_edits.with_replacement(old, body)
        else:
            new = bullet_edits.with_addition(old, body)
        path = self._path(bullet_id.scope, KNOWLEDGE)
        outline = Outline(self._draft.text(path))
        self._draft.set(path, outline.replaced(bullet.start, bullet.start + len(old), new))

    def define(self, term: Term) -> None:
        path = self._path(self._scopes[0], KNOWLEDGE)
        self._draft.set(path, with_term(self._draft.text(path) or _NEW_KNOWLEDGE, term))

    def decide(self, decision: Decision) -> None:
        path = self._path(self._project.root_scope, DECISIONS)
        self._draft.set(path, with_decision(self._draft.text(path) or _NEW_DECISIONS, decision))

    def retire_decision(self, line: int, reason: str) -> None:
        """Give the decision that starts on this line, counting from 1, a status of retired."""
        path = self._path(self._project.root_scope, DECISIONS)
        self._draft.set(path, with_retired(self._draft.text(path), line - 1, reason))

    # The sidecar

    def deprecate_at(self, path: str, line: int) -> None:
        """Deprecate the bullet that starts on this line, unless it has no title and so no tier."""
        scope = next(one for one in self._project.scopes if self._path(one, KNOWLEDGE) == path)
        for topic in knowledge_parser.topics(self._draft.text(path)):
            for bullet in topic.bullets:
                if bullet.start == line - 1 and bullet.title:
                    bullet_id = _BulletId(scope, topic.name, bullet.title)
                    self._update_record(bullet_id, tier=tiers.DEPRECATED)

    def hit(self, topic: str, title: str) -> TierAndHits:
        """Record one use of a bullet, and return its new tier and hit count.

        The hit goes in the sidecar, which every version of rota reads and git tracks. Buffered hits
        stay in their buffer, and count towards the result.
        """
        bullet_id, _ = self._find(topic, title)
        queue = contradictions.read(self._draft.tree, self._project)
        effective = tiers.effective(self._draft.tree, self._project, bullet_id.scope, queue)
        record = effective.add_hits(
            bullet_id.topic, bullet_id.title, 1, self._project.threshold, queue
        )
        result = TierAndHits(tiers.tier_of(record), tiers.hits_of(record))

        sidecar = self._sidecar(bullet_id.scope)
        stored_hits = tiers.hits_of(
            sidecar.get(sidecar.key(bullet_id.topic, bullet_id.title)) or {}
        )
        self._update_record(bullet_id, tier=result.tier, hits=stored_hits + 1, lastSeen=self._today)
        return result

    def set_tier(self, topic: str, title: str, tier: str) -> None:
        bullet_id, _ = self._find(topic, title)
        self._update_record(bullet_id, tier=tier)

    def _sidecar(self, scope: Scope) -> tiers.Sidecar:
        path = self._path(scope, SIDECAR)
        return tiers.Sidecar(self._read_json(path, tiers.VERSIONS, "entries", dict))

    def _update_record(self, bullet_id: _BulletId, **fields: object) -> None:
        """Set fields of a bullet's sidecar record, creating the record if needed."""
        sidecar = self._sidecar(bullet_id.scope)
        key = sidecar.key(bullet_id.topic, bullet_id.title)
        old = sidecar.get(key)
        if old is None and not sidecar.has_encoded_keys:
            refuse_ambiguous_key(bullet_id.topic, bullet_id.title)
        new = (old or {"tier": tiers.PROVISIONAL, "hits": 0, "lastSeen": self._today}) | fields
        if new != old:
            sidecar.put(key, new)
            self._write_json(self._path(bullet_id.scope, SIDECAR), sidecar.data)

    # The queue of contradictions

    def contradict(self, topic: str, title: str, text: str) -> None:
        """Queue a contradiction of a bullet, unless an identical one is already queued."""
        bullet_id, _ = self._find(topic, title)
        path = self._path(self._project.root_scope, QUEUE)
        queue = self._read_queue(path)
        item = {"topic": bullet_id.topic, "title": bullet_id.title, "correctionText": text.strip()}
        for other in queue["pending"]:
            if isinstance(other, dict) and item.items() <= other.items():
                return
        queue["pending"].append(item | {"loggedAt": f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}"})
        self._write_json(path, queue)

    def resolve(self, topic: str, title: str, verdict: str) -> None:
        """Settle a bullet's contradictions with `demote` or `keep`, or leave them with `defer`."""
        path = self._path(self._project.root_scope, QUEUE)
        queue = self._read_queue(path)
        others = [item for item in queue["pending"] if not _is_about(item, topic, title)]
        if len(others) == len(queue["pending"]):
            self._find(topic, title)  # there is nothing to settle, but a wrong name is an error
            return
        if verdict == "defer":
            return
        # The tier is written before the queue, so that an interrupted run can be repeated.
        if verdict == "demote":
            self.set_tier(topic, title, tiers.DEPRECATED)
        queue["pending"] = others
        self._write_json(path, queue)

    def _read_queue(self, path: str) -> dict[str, Any]:
        return self._read_json(path, contradictions.VERSIONS, "pending", list)

    # Shared helpers

    def _path(self, scope: Scope, file: str) -> str:
        """Return a file's path as it is spelled, or the path at which to create it."""
        return self._draft.tree.find(scope.folder, file) or f"{scope.folder}/{file}"

    def _find(self, topic: str, title: str) -> tuple[_BulletId, knowledge_parser.Bullet]:
        """Return the bullet with this topic and title, ignoring case.

        Raise FieldError unless there is exactly one.
        """
        found = [
            (_BulletId(scope, named.name, bullet.title), bullet)
            for scope, named in self._find_topics(topic)
            for bullet in named.bullets
            if bullet.title and bullet.has_title(title.strip())
        ]
        if not found:
            raise FieldError("title", f"'{title}' is not in '{topic}'.")
        if len(found) > 1:
            raise AmbiguousTitle(title)
        return found[0]

    def _find_topics(self, name: str) -> list[tuple[Scope, knowledge_parser.Topic]]:
        """Return the topics with this name in all scopes, excluding the glossary.

        Raise FieldError if there are none.
        """
        found = []
        all_names = []
        for scope in self._scopes:
            for topic in knowledge_parser.topics(self._draft.text(self._path(scope, KNOWLEDGE))):
                all_names.append(topic.name)
                if topic.name.lower() == name.strip().lower() and not topic.is_glossary:
                    found.append((scope, topic))
        if not found:
            listed = ", ".join(all_names) or "none"
            raise FieldError("topic", f"there is no '{name}'. Topics: {listed}.")
        return found

    def _read_json(
        self, path: str, versions: Sequence[int | None], key: str, container: type
    ) -> dict[str, Any]:
        """Return a file's whole JSON object, so its version and unknown fields survive a rewrite.

        The value at `key` must be of type `container`, and defaults to an empty one.
        """
        text = self._draft.text(path)
        try:
            data = json.loads(text) if text.strip() else {"version": 1}
        except ValueError:
            raise _damaged_file_error(path) from None
        if not isinstance(data, dict) or data.get("version") not in versions:
            raise _damaged_file_error(path)
        if not isinstance(data.setdefault(key, container()), container):
            raise _damaged_file_error(path)
        return data

    def _write_json(self, path: str, data: dict[str, Any]) -> None:
        self._draft.set(path, json.dumps(data, indent=2) + "\n")


def _is_about(item: object, topic: str, title: str) -> bool:
    """Return whether a queue item has this topic and title, ignoring case."""
    if not isinstance(item, dict):
        return False
    same_topic = str(item.get("topic")).lower() == topic.strip().lower()
    same_title = str(item.get("title")).strip().lower() == title.strip().lower()
    return same_topic and same_title


def _damaged_file_error(path: str) -> LearnsiteError:
    return LearnsiteError(
        f"{path} is damaged or of an unknown version, so nothing was written. Restore it from git."
    )
