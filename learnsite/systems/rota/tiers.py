"""A bullet's effective tier: the sidecar, with the hits that are still buffered replayed over it."""

from __future__ import annotations

import base64
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from learnsite.model.details import Contradiction
from learnsite.source.tree import Tree
from learnsite.systems.rota.layout import Project, Scope
from learnsite.text import dates, numbers
from learnsite.text.words import count, shorten

SIDECAR, BUFFER, QUEUE = (
    "knowledge-tier.json",
    "knowledge-hits.jsonl",
    "knowledge-contradictions.json",
)
TIERS = ("provisional", "confirmed", "deprecated")

Queue = dict[tuple[str, str], list[Contradiction]]


def queue_key(topic: str, title: str) -> tuple[str, str]:
    return topic, title.strip().lower()


@dataclass
class Tiers:
    """The sidecar's JSON, whole, so that fields we do not know survive a rewrite."""

    data: dict[str, Any] = field(default_factory=lambda: {"version": 1, "entries": {}})
    asked_for: set[str] = field(default_factory=set)

    def key(self, topic: str, title: str) -> str:
        if self.data.get("version") == 2:
            return ".".join(
                base64.urlsafe_b64encode(part.encode()).decode().rstrip("=")
                for part in (topic, title)
            )
        return f"{topic}::{title}"

    def get(self, topic: str, title: str) -> dict[str, Any] | None:
        self.asked_for.add(key := self.key(topic, title))
        record = self.data["entries"].get(key)
        return record if isinstance(record, dict) else None

    def title(self, key: str) -> str:
        if self.data.get("version") != 2:
            return key.rpartition("::")[2]
        try:
            return base64.urlsafe_b64decode(key.rpartition(".")[2] + "==").decode()
        except ValueError:
            return key

    def hit(self, topic: str, title: str, day: str, threshold: int, queue: Queue) -> None:
        record = self.get(topic, title) or {"tier": "provisional", "hits": 0}
        record.update(hits=hits_of(record) + 1, lastSeen=day)
        if (
            tier_of(record) == "provisional"
            and record["hits"] >= threshold
            and queue_key(topic, title) not in queue
        ):
            record["tier"] = "confirmed"
        self.data["entries"][self.key(topic, title)] = record


def tier_of(record: dict[str, Any]) -> str:
    tier = str(record.get("tier")).strip().lower()
    return tier if tier in TIERS else "provisional"


def hits_of(record: dict[str, Any]) -> int:
    return numbers.whole(record.get("hits"))


def effective(tree: Tree, project: Project, scope: Scope, queue: Queue) -> Tiers:
    # Counts give nothing away, and the buffer is git-ignored by design: hiding it would only misstate the tier.
    state = tree.state()
    tiers = _sidecar(state, scope)
    for hit in _buffered(state, scope, tiers.data.get("foldedBuffer")):
        if isinstance(hit, dict) and all(
            isinstance(hit.get(key), str) and hit[key] for key in ("topic", "title")
        ):
            with suppress(UnicodeError):
                tiers.hit(
                    hit["topic"], hit["title"], str(hit.get("date", "")), project.threshold, queue
                )
    tiers.asked_for.clear()
    return tiers


def report_orphans(tree: Tree, scope: Scope, tiers: Tiers) -> None:
    """After every bullet has asked for its record. One finding a file: real ones hold hundreds."""
    orphans = [key for key in tiers.data["entries"] if key not in tiers.asked_for]
    path = tree.find(scope.folder, SIDECAR)
    if orphans and path and (text := tree.text(path)):
        line = text.count("\n", 0, max(0, text.find(json.dumps(orphans[0])))) + 1
        named = ", ".join(f"'{shorten(tiers.title(key), 60)}'" for key in orphans[:3]) + ", …" * (
            len(orphans) > 3
        )
        message = f"No bullet matches {count(len(orphans), 'tier record')}: {named}."
        tree.report(
            "info",
            "orphan-tier",
            path,
            line,
            message,
            "Re-key those whose bullet moved, and delete the rest.",
        )


def _sidecar(tree: Tree, scope: Scope) -> Tiers:
    path = tree.find(scope.folder, SIDECAR)
    data = tree.json(path)
    if not path or not data:
        return Tiers()
    if data.get("version") not in (None, 1, 2) or not isinstance(
        data.setdefault("entries", {}), dict
    ):
        message = "This is not a tier file of version 1 or 2, so its bullets read as provisional."
        tree.report(
            "error",
            "unknown-version",
            path,
            1,
            message,
            "Upgrade learnsite, or restore the file from git.",
        )
        return Tiers()
    return Tiers(data)


def buffers(tree: Tree, scope: Scope) -> list[str]:
    """Those being folded, then the live one."""
    folding = re.compile(rf".*/{re.escape(BUFFER)}\.\w+\.folding")
    live = tree.find(scope.folder, BUFFER)
    return [*filter(folding.fullmatch, tree.files(scope.folder)), *([live] if live else [])]


def _buffered(tree: Tree, scope: Scope, folded: object) -> Iterator[object]:
    if isinstance(folded, dict):
        yield from folded["pending"] if isinstance(folded.get("pending"), list) else []
        folded = folded.get("name")
    for path in buffers(tree, scope):
        if path.rpartition("/")[2] != folded:
            for line in (tree.text(path) or "").split("\n"):
                with suppress(ValueError, RecursionError):  # rota skips a torn line too
                    yield json.loads(line)


def contradictions(tree: Tree, project: Project) -> Queue:
    path = tree.find(project.folder, QUEUE)
    state = tree.state()
    data = state.json(path)
    if path is None:
        return {}
    if data.get("version") not in (None, 1) or not isinstance(data.get("pending", []), list):
        message = "This is not a contradiction queue of version 1, so it was skipped."
        tree.report(
            "error",
            "unknown-version",
            path,
            1,
            message,
            "Upgrade learnsite, or restore the file from git.",
        )
        return {}
    queue: Queue = {}
    shown = tree.allows(path)  # an unpublished queue still blocks promotion, but its text stays out
    for item in data.get("pending", []):
        if isinstance(item, dict):
            pending = queue.setdefault(
                queue_key(str(item.get("topic")), str(item.get("title"))), []
            )
            if shown:
                logged = dates.leading_day(str(item.get("loggedAt")))
                pending.append(Contradiction(str(item.get("correctionText", "")), logged))
    return queue
