"""Changing bullets, their tiers and their contradictions, in place and in rota's own forms."""

from __future__ import annotations

import json
from dataclasses import dataclass
from datetime import UTC, date, datetime
from typing import Any

from learnsite.edits.draft import Draft
from learnsite.errors import LearnsiteError, UsageError
from learnsite.systems.rota import bullets, grammar, knowledge, tiers
from learnsite.systems.rota.layout import Project, Scope
from learnsite.text import blocks
from learnsite.text.outline import Outline

_FIRST_TOPICS = ("architecture", "build & tooling")


def one_line_field(option: str, value: str, forbidden: str = "") -> str:
    text = value.strip()
    bad = next((part for part in ("\n", "-->", "<!--", *forbidden.split()) if part in text), None)
    if bad or not text:
        raise UsageError(
            f"{option}: " + ("it is empty." if not text else f"it cannot hold {bad!r}.")
        )
    return text


def paths_comment(globs: tuple[str, ...]) -> str:
    if bad := [glob for glob in globs if not grammar.is_valid_glob(glob) or glob.startswith("./")]:
        raise UsageError(f"--path: '{bad[0]}' is not a glob from the root, such as src/**/*.py.")
    return (
        f"<!-- paths: {json.dumps(globs, separators=(',', ':'), ensure_ascii=False)} -->"
        if globs
        else ""
    )


def with_topic(text: str, name: str, starts: list[tuple[str, int]], lines: list[str]) -> str:
    """A new topic goes before the first that sorts after it."""

    def order(topic: str) -> tuple[int, str]:
        return (*_FIRST_TOPICS, topic.lower()).index(topic.lower()), topic.lower()

    at = next((start for topic, start in starts if order(topic) > order(name)), None)
    return blocks.insert(Outline(text), [f"## {name}", "", *lines], at)


def with_bullet(text: str, topic: str, title: str, line: str) -> tuple[str, str, str]:
    """The text, and the topic and title as they are stored. A title that is there already changes nothing."""
    topics = grammar.topics(text)
    found = next((one for one in topics if one.name.lower() == topic.lower()), None)
    if found is None:
        return (
            with_topic(text, topic, [(one.name, one.start) for one in topics], [line]),
            topic,
            title,
        )
    if stored := next(
        (b.title for b in found.bullets if b.title and b.title.lower() == title.lower()), None
    ):
        return text, found.name, stored
    lines = text.split("\n")
    at = next((n for n in range(found.start + 1, len(lines)) if lines[n].strip()), None)
    if at is None or lines[at].startswith("## "):
        lines[found.start + 1 : found.start + 1] = [
            "",
            line,
            *([] if lines[found.start + 1 :][:1] == [""] else [""]),
        ]
    elif found.bullets:  # below the topic's introduction, if it has one
        lines.insert(found.bullets[0].start, line)
    else:
        end = found.start + len(found.prose) + 1
        last = max(number for number in range(at, end) if lines[number].strip())
        lines[last + 1 : last + 1] = ["", line, *([""] if last + 1 == end else [])]
    return "\n".join(lines), found.name, title


def _refuse_unclear_key(topic: str, title: str) -> None:
    """A tier record's key is `topic::title`, and rota refuses a bullet whose key it cannot split in one way only."""
    if "::" in f"{topic}:":
        raise UsageError(
            f"--topic: '{topic}' cannot end with ':' or hold '::', or rota could not split its tier key."
        )
    if "::" in f":{title}":
        raise UsageError(
            f"--title: '{title}' cannot start with ':' or hold '::', or rota could not split its tier key."
        )


def _dump(data: dict[str, Any]) -> str:
    return json.dumps(data, indent=2) + "\n"


@dataclass(frozen=True)
class Found:
    scope: Scope
    topic: str
    title: str
    bullet: grammar.Bullet | None = None


class Curator:
    """`scopes` are those to look in; a new bullet goes into the first."""

    def __init__(self, draft: Draft, project: Project, scopes: list[Scope]) -> None:
        self.draft, self.project, self.scopes = draft, project, scopes
        self.today = date.today().isoformat()

    def file(self, scope: Scope, name: str) -> str:
        return self.draft.tree.find(scope.folder, name) or f"{scope.folder}/{name}"

    def _json(self, path: str, empty: dict[str, Any], versions: tuple[int, ...]) -> dict[str, Any]:
        """Whole, so that its version and the fields we do not know survive."""
        text, (_, key) = self.draft.text(path), empty
        try:
            data = json.loads(text) if text.strip() else empty
            if data.get("version") in (None, *versions) and isinstance(
                data.setdefault(key, empty[key]), type(empty[key])
            ):
                return dict(data)
        except (ValueError, AttributeError):
            pass
        raise LearnsiteError(
            f"{path} is damaged or of an unknown version, so nothing was written. Restore it from git."
        )

    def _set_record(self, found: Found, **fields: object) -> None:
        path = self.file(found.scope, tiers.SIDECAR)
        stored = tiers.Tiers(self._json(path, {"version": 1, "entries": {}}, (1, 2)))
        old = stored.get(found.topic, found.title)
        if old is None and stored.data.get("version") != 2:
            _refuse_unclear_key(found.topic, found.title)
        new = (old or {"tier": "provisional", "hits": 0, "lastSeen": self.today}) | fields
        if fields.get("hits"):
            new["hits"] = tiers.hits_of(old or {}) + 1
        if new != old:
            stored.data["entries"][stored.key(found.topic, found.title)] = new
            self.draft.set(path, _dump(stored.data))

    def find(self, topic: str, title: str) -> Found:
        topics = [
            (scope, one)
            for scope in self.scopes
            for one in grammar.topics(self.draft.text(self.file(scope, knowledge.FILE)))
        ]
        named = [
            (scope, one)
            for scope, one in topics
            if one.name.lower() == topic.strip().lower() and not one.is_glossary
        ]
        if not named:
            raise UsageError(
                f"--topic: there is no '{topic}'. Topics: {', '.join(one.name for _, one in topics) or 'none'}."
            )
        listed = ((scope, one.name, b) for scope, one in named for b in one.bullets)
        found = [
            Found(s, t, b.title, b)
            for s, t, b in listed
            if b.title and b.title.lower() == title.strip().lower()
        ]
        if len(found) != 1:
            raise UsageError(
                f"--title: '{title}' "
                + ("is ambiguous; give --repo." if found else f"is not in '{topic}'.")
            )
        return found[0]

    def add(
        self, topic: str, title: str, body: str, globs: tuple[str, ...]
    ) -> dict[str, str] | None:
        topic, title = one_line_field("--topic", topic), one_line_field("--title", title, "*")
        _refuse_unclear_key(topic, title)
        if topic.lower() == grammar.GLOSSARY.lower():
            raise UsageError("--topic: the glossary takes terms, from `learnsite knowledge term`.")
        parts = (
            f"- **{title}** —",
            one_line_field("--body", body),
            paths_comment(globs),
            f"<!-- {self.today} -->",
        )
        path = self.file(self.scopes[0], knowledge.FILE)
        text, topic, title = with_bullet(
            self.draft.text(path) or "# Knowledge\n", topic, title, " ".join(filter(None, parts))
        )
        known = text == self.draft.text(path)
        self.draft.set(path, text)
        self._set_record(Found(self.scopes[0], topic, title))
        return (
            {"note": "That title is there already, and keeps its text. `amend` changes it."}
            if known
            else None
        )

    def hit(self, topic: str, title: str) -> dict[str, Any]:
        """Into the sidecar, which every version of rota reads and git tracks. Buffered hits stay, and still count."""
        found, tree = self.find(topic, title), self.draft.tree
        queue = tiers.contradictions(tree, self.project)
        state = tiers.effective(tree, self.project, found.scope, queue)
        state.hit(found.topic, found.title, self.today, self.project.threshold, queue)
        record = state.get(found.topic, found.title) or {}
        self._set_record(found, tier=tiers.tier_of(record), hits=1, lastSeen=self.today)
        return {"tier": tiers.tier_of(record), "hits": record["hits"]}

    def set_tier(self, topic: str, title: str, tier: str) -> None:
        self._set_record(self.find(topic, title), tier=tier)

    def amend(self, topic: str, title: str, body: str, *, replace: bool) -> None:
        found, body = self.find(topic, title), one_line_field("--body", body)
        path = self.file(found.scope, knowledge.FILE)
        assert found.bullet
        start, old = found.bullet.start, found.bullet.lines[: bullets.body_length(found.bullet)]
        new = bullets.with_replacement(old, body) if replace else bullets.with_addition(old, body)
        self.draft.set(path, Outline(self.draft.text(path)).replaced(start, start + len(old), new))

    def queue(self) -> tuple[str, dict[str, Any]]:
        path = self.file(self.project.scopes[0], tiers.QUEUE)
        return path, self._json(path, {"version": 1, "pending": []}, (1,))

    def contradict(self, topic: str, title: str, text: str) -> None:
        found, (path, data) = self.find(topic, title), self.queue()
        item = {"topic": found.topic, "title": found.title, "correctionText": text.strip()}
        if not any(
            isinstance(other, dict) and item.items() <= other.items() for other in data["pending"]
        ):
            data["pending"].append(item | {"loggedAt": f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}"})
            self.draft.set(path, _dump(data))

    def resolve(self, topic: str, title: str, verdict: str) -> None:
        """The tier is written ahead of the queue, so that a run which is cut off can be repeated."""
        path, data = self.queue()
        wanted = (topic.strip().lower(), title.strip().lower())
        pairs = [
            (str(i.get("topic")).lower(), str(i.get("title")).strip().lower())
            if isinstance(i, dict)
            else None
            for i in data["pending"]
        ]
        if wanted not in pairs:
            self.find(topic, title)
        elif verdict != "defer":
            if verdict == "demote":
                self.set_tier(topic, title, "deprecated")
            data["pending"] = [
                item for item, pair in zip(data["pending"], pairs, strict=True) if pair != wanted
            ]
            self.draft.set(path, _dump(data))
